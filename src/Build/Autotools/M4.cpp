#include "M4.h"
#include "Build/Probes.h"
#include "hipshift/Core/Resources.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace hipshift::autotools {
namespace {

constexpr size_t MostBytes = size_t{16} << 20;
constexpr unsigned MostDepth = 200;

bool isNameCharacter(char C) { return isAlnum(C) || C == '_'; }

bool isAutoconfName(StringRef Name) {
  Name = Name.ltrim('_');
  return any_of(std::array{"AC_", "AH_", "AM_", "AS_", "AU_", "AX_", "LT_", "PKG_CHECK", "PKG_PROG",
                           "PKG_INSTALL", "PKG_PREREQ", "m4_"},
                [&](StringRef Prefix) { return Name.starts_with(Prefix); }) &&
         !Name.ends_with("FLAGS");
}

bool definesMacro(StringRef Name) {
  return is_contained({"define", "m4_define", "m4_defun", "AC_DEFUN", "AC_DEFUN_ONCE"}, Name);
}

/// The length of the quotation, comment, name or single character that Text starts with. For a
/// quotation that does not end it is npos.
size_t tokenSize(StringRef Text) {
  if (Text[0] == '[') {
    size_t Open = 0;
    for (size_t At = 0; At != StringRef::npos; At = Text.find_first_of("[]", At + 1)) {
      Open += Text[At] == '[' ? 1 : -1;
      if (Open == 0)
        return At + 1;
    }
    return StringRef::npos;
  }
  StringRef Name = Text.take_while(isNameCharacter);
  if (Text[0] == '#' || Name == "dnl")
    return std::min(Text.find('\n'), Text.size());
  return std::max<size_t>(Name.size(), 1);
}

std::string shellWord(StringRef Text, bool Expands) {
  if (!Expands)
    return "'" + join(split(Text, '\''), "'\\''") + "'";
  std::string Result = "\"";
  for (size_t At = 0; At < Text.size(); ++At)
    Result += (Text[At] == '"' && (At == 0 || Text[At - 1] != '\\') ? "\\" : "") +
              std::string(1, Text[At]);
  return Result + '"';
}

class Expander {
public:
  explicit Expander(M4Finder Find) : Find(Find) {}

  std::string expand(StringRef Text) {
    push(Text);
    std::string Out;
    while (!Input.empty() && !GaveUp)
      step(Out);
    return Out;
  }

  void learn(StringRef Library) {
    for (const M4Piece &Piece : parseM4(Library).Pieces)
      if (definesMacro(Piece.Macro))
        expand(Piece.Text);
  }

  bool IsReady = false; ///< It knows the table's macros.
  bool GaveUp = false;

private:
  using Words = std::vector<std::string>;

  void push(StringRef Text) {
    Input.append(Text.rbegin(), Text.rend());
    GaveUp |= (Pushed += Text.size() + 1) > MostBytes;
  }

  char take() {
    char Next = Input.back();
    Input.pop_back();
    return Next;
  }

  bool at(char Wanted) const { return !Input.empty() && Input.back() == Wanted; }

  void step(std::string &Out) {
    if (at('[')) {
      take();
      for (unsigned Open = 1; !Input.empty();) {
        char Next = take();
        Open += (Next == '[') - (Next == ']');
        if (Open == 0)
          return;
        Out += Next;
      }
    } else if (at('#')) {
      while (!Input.empty() && !at('\n'))
        Out += take();
    } else if (!isNameCharacter(Input.back())) {
      Out += take();
    } else {
      std::string Name;
      while (!Input.empty() && isNameCharacter(Input.back()))
        Name += take();
      call(Name, Out);
    }
  }

  bool isMacro(StringRef Name, StringRef Before) const {
    if (Macros.contains(Name))
      return true;
    if (!at('('))
      return isAutoconfName(Name) && !at('=') && !Before.ends_with("$") && !Before.ends_with("{");
    // One of a package that is not in the tree, as opposed to a function of the shell or of C.
    return isAutoconfName(Name) || Name.starts_with("hipshift_m4") ||
           is_contained({"define", "ifelse", "ifdef", "include", "sinclude"}, Name) ||
           (Name.contains('_') && none_of(Name, isLower) && !StringRef(Input).ends_with(")("));
  }

  void call(const std::string &Name, std::string &Out) {
    if (Name == "dnl") {
      while (!Input.empty() && take() != '\n')
        continue;
    } else if (!isMacro(Name, Out)) {
      Out += Name;
    } else {
      Words Given = at('(') ? arguments() : Words();
      auto Known = Macros.find(Name);
      push(Known == Macros.end() ? builtIn(Name, Given) : filled(Known->second, Given));
    }
  }

  Words arguments() {
    SaveAndRestore Deeper(Depth, Depth + 1);
    GaveUp |= Depth > MostDepth;
    Words Given;
    for (unsigned Open = 0; !Input.empty() && !GaveUp;) {
      if (Given.empty() || (Open == 0 && at(','))) {
        take();
        Given.emplace_back();
        while (!Input.empty() && isSpace(Input.back()))
          take();
      } else if (Open == 0 && at(')')) {
        take();
        break;
      } else {
        Open += at('(') - at(')');
        step(Given.back());
      }
    }
    return Given;
  }

  static std::string allQuoted(ArrayRef<std::string> Given) {
    return Given.empty() ? "" : "[" + join(Given, "],[") + "]";
  }

  static std::string filled(StringRef Body, const Words &Given) {
    std::string Text;
    while (!Body.empty() && Text.size() <= MostBytes) {
      char Next = Body[0] == '$' && Body.size() > 1 ? Body[1] : ' ';
      bool IsNumber = Next >= '1' && Next <= '9';
      bool IsList = Next == '@' || Next == '*' || Next == '#';
      if (IsNumber)
        Text += size_t(Next - '1') < Given.size() ? Given[Next - '1'] : "";
      else if (IsList)
        Text += Next == '#'   ? utostr(Given.size())
                : Next == '@' ? allQuoted(Given)
                              : join(Given, ",");
      else
        Text += Body[0];
      Body = Body.drop_front(IsNumber || IsList ? 2 : 1);
    }
    return Text;
  }

  std::string builtIn(StringRef Name, Words Given) {
    if (Name == "m4_shift")
      return allQuoted(ArrayRef(Given).drop_front(!Given.empty()));
    if (Name == "m4_if" || Name == "ifelse") {
      ArrayRef<std::string> Rest = Given;
      for (; Rest.size() >= 3; Rest = Rest.drop_front(3))
        if (Rest[0] == Rest[1])
          return Rest[2];
      return Rest.empty() || Given.size() == 1 ? "" : Rest[0];
    }
    Given.resize(3);
    if (definesMacro(Name)) {
      // Autoconf's and its archive's own macros use more of m4 than is known here.
      if (!IsReady || !isAutoconfName(Given[0]) ||
          (mayUseCuda(Given[1]) && !StringRef(Given[0]).contains("LT_")))
        Macros[Given[0]] = Given[1];
      return "";
    }
    if (Name == "m4_ifdef" || Name == "ifdef")
      return Given[Macros.contains(Given[0]) ? 1 : 2];
    if (Name.ends_with("include"))
      return Find(Given[0]).str();
    if (Name == "hipshift_m4_literal" || Name == "hipshift_m4_text")
      return "[" + shellWord(Given[0], Name == "hipshift_m4_text") + "]";
    if (Name == "m4_toupper" || Name == "m4_tolower")
      return Name == "m4_toupper" ? StringRef(Given[0]).upper() : StringRef(Given[0]).lower();
    if (Name != "AS_TR_SH" && Name != "AS_TR_CPP")
      return "";
    std::string Plain = StringRef(Given[0]).trim().str();
    std::replace_if(Plain.begin(), Plain.end(), [](char C) { return !isAlnum(C); }, '_');
    return Name == "AS_TR_CPP" ? StringRef(Plain).upper() : Plain;
  }

  M4Finder Find;
  StringMap<std::string> Macros;
  std::string Input; ///< Backwards, so that an expansion is cheap to put in front.
  size_t Pushed = 0;
  unsigned Depth = 0;
};

} // namespace

std::string M4Syntax::print() const {
  std::string Text;
  for (const M4Piece &Piece : Pieces)
    Text += Piece.Text;
  return Text;
}

M4Syntax parseM4(StringRef Text) {
  M4Syntax Result;
  auto Measure = [&](size_t At) {
    size_t Size = tokenSize(Text.substr(At));
    if (Size == StringRef::npos && !Result.Unclosed)
      Result.Unclosed = Text.substr(At, 1);
    return std::min(Size, Text.size() - At);
  };
  while (!Text.empty()) {
    size_t Size = Measure(0);
    M4Piece New{Text.take_front(Size)};
    if (isAutoconfName(New.Text) || definesMacro(New.Text))
      New.Macro = New.Text;
    if (!New.Macro.empty() && Text.substr(Size).starts_with("(")) {
      size_t Start = ++Size;
      for (unsigned Open = 1; Open > 0; Size += Measure(Size)) {
        if (Size == Text.size()) {
          Result.Unclosed = Result.Unclosed.value_or(New.Macro);
          break;
        }
        Open += (Text[Size] == '(') - (Text[Size] == ')');
        if (Open == 0 || (Open == 1 && Text[Size] == ','))
          New.Arguments.push_back(Text.slice(std::exchange(Start, Size + 1), Size));
      }
    }
    New.Text = Text.take_front(Size);
    Text = Text.drop_front(Size);
    Result.Pieces.push_back(std::move(New));
  }
  return Result;
}

std::optional<std::string> expandM4(StringRef Text, ArrayRef<StringRef> Libraries, M4Finder Find) {
  Expander Macros(Find);
  Macros.expand(resource("mappings/build/autoconf.m4"));
  Macros.IsReady = true;
  for (StringRef Library : Libraries)
    Macros.learn(Library);
  std::string Script = Macros.expand(Text);
  for (auto [Escape, Meaning] :
       {std::pair("@<:@", "["), {"@:>@", "]"}, {"@S|@", "$"}, {"@%:@", "#"}, {"@&t@", ""}})
    Script = join(split(Script, Escape), Meaning);
  return Macros.GaveUp ? std::nullopt : std::optional(Script);
}

} // namespace hipshift::autotools
