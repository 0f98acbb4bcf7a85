#include "hipshift/Build/NvccFlags.h"
#include "ClangFlags.h"
#include "Tables.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace hipshift {
namespace {

using Words = std::vector<std::string>;

NvccFlag flagFrom(Cells Row) {
  return {Row[0],
          Row[1],
          enumerator<FlagValue>(Row[2], {"", "value", "list"}),
          enumerator<Status>(Row[3], {"exact", "renumbered", "differs", "unsupported"}),
          enumerator<FlagRole>(Row[4], {"", "arch", "compiler", "file", "forward", "host",
                                        "language", "library", "linker", "path", "rdc", "step"}),
          Row[5],
          Row[6]};
}

const NvccFlag *findFlag(StringRef Spelling) {
  static const StringMap<const NvccFlag *> BySpelling = [] {
    StringMap<const NvccFlag *> Index;
    for (const NvccFlag &Flag : nvccFlags())
      for (StringRef Name : {Flag.Name, Flag.Short})
        Index.try_emplace(Name, &Flag);
    return Index;
  }();
  return BySpelling.lookup(Spelling);
}

/// The row for one value of a flag, or the flag's own.
const NvccFlag *rowFor(const NvccFlag *Flag, StringRef Value) {
  const NvccFlag *Own = findFlag((Flag->Name + "=" + Value).str());
  return Own ? Own : Flag;
}

/// The length of the `$(...)`, `${...}` or `$<...>` that Text starts with, or 0.
size_t referenceLength(StringRef Text) {
  size_t Bracket =
      Text.size() > 1 && Text[0] == '$' ? StringRef("({<").find(Text[1]) : StringRef::npos;
  if (Bracket == StringRef::npos)
    return 0;
  for (size_t I = 1, Depth = 0; I < Text.size(); ++I) {
    Depth += Text[I] == Text[1];
    if (Text[I] == ")}>"[Bracket] && --Depth == 0)
      return I + 1;
  }
  return Text.size();
}

/// Splits at commas as nvcc does: a backslash protects the next character and goes, and double
/// quotes protect commas and stay.
Words splitList(StringRef List) {
  Words Items(1);
  for (bool Quoted = false; !List.empty();) {
    bool Escaped = List.consume_front("\\");
    StringRef Next = List.take_front(std::max<size_t>(1, referenceLength(List)));
    List = List.drop_front(Next.size());
    Quoted ^= !Escaped && Next == "\"";
    if (Next == "," && !Escaped && !Quoted)
      Items.emplace_back();
    else
      Items.back() += Next;
  }
  erase(Items, "");
  return Items;
}

/// The words that the host compiler or the linker gets, as nvcc pastes a list into a command line
/// for the shell.
Words splitForShell(StringRef List) {
  std::string Line = join(splitList(List), " ");
  Words Items(1);
  StringRef Quote;
  for (StringRef Rest = Line; !Rest.empty();) {
    bool MayEscape =
        Quote.empty() || (Quote == "\"" && Rest.size() > 1 && StringRef("\"\\").contains(Rest[1]));
    bool Escaped = MayEscape && Rest.consume_front("\\");
    StringRef Next = Rest.take_front(std::max<size_t>(1, referenceLength(Rest)));
    Rest = Rest.drop_front(Next.size());
    if (!Escaped && (Quote.empty() ? Next == "\"" || Next == "'" : Next == Quote))
      Quote = Quote.empty() ? Next : "";
    else if (!Escaped && Quote.empty() && isSpace(Next[0]))
      Items.emplace_back();
    else
      Items.back() += Next;
  }
  erase(Items, "");
  return Items;
}

/// Is this a flag of Clang's or GCC's whose value is the next word?
bool takesForeignValue(StringRef Word) {
  return Word.starts_with("-Xarch_") ||
         is_contained({"-Xclang", "-Xpreprocessor", "-mllvm", "-MQ", "-idirafter", "-iquote",
                       "-isysroot", "--param"},
                      Word);
}

/// Finds the flag that starts at Option.First, and its value.
void recognise(ArrayRef<std::string> All, UnknownFlags Unknown, NvccOption &Option) {
  StringRef Word = All[Option.First];
  if (!Word.starts_with("-"))
    return;
  auto [Name, Attached] = Word.split('=');
  const NvccFlag *Flag = findFlag(Name);
  if (Flag && Name != Word) {
    if (Flag->Takes == FlagValue::None)
      return;
    Option.Value = Attached.str();
  } else if (Flag && Flag->Takes != FlagValue::None) {
    bool HasValue = Option.First + 1 < All.size();
    // These two are also GCC's flags, which take no value.
    if (Word == "-O" && !(HasValue && isDigit(All[Option.First + 1][0])))
      return;
    if (Word == "-Werror" &&
        !(HasValue && rowFor(Flag, StringRef(All[Option.First + 1]).split(',').first) != Flag))
      return;
    Option.Deferred = !HasValue;
    if (HasValue)
      Option.Value = All[Option.First + Option.Count++];
  } else if (!Flag) {
    bool Joined = Word.size() > 2 && (StringRef("DILOUl").contains(Word[1]) ||
                                      (Word[1] == 't' && isDigit(Word[2])) || Word == "-m32");
    if (Joined) {
      Flag = findFlag(Word.take_front(2));
      Option.Value = Word.drop_front(2).str();
    } else if (Unknown == UnknownFlags::GoToHost &&
               (Word.starts_with("-f") || Word.starts_with("-m"))) {
      Flag = findFlag("--compiler-options");
      Option.Value = join(split(Word, ','), "\\,");
    }
  }
  Option.Flag = Flag;
}

void fillIn(const NvccFlag &Flag, StringRef Value, Words &Out) {
  for (StringRef Word : wordsOf(Flag.Hip))
    Out.push_back(Word.consume_back("$1") ? (Word + Value).str() : Word.str());
}

void translateLibrary(StringRef Name, const Mappings &Tables, Words &Out) {
  const Library *Linked = Tables.findLinkedLibrary(Name);
  if (!Linked)
    return Out.push_back(("-l" + Name).str());
  for (StringRef Counterpart : Linked->Libs)
    Out.push_back(("-l" + Counterpart).str());
}

/// Absent if the build must do it.
std::optional<Words> translate(const NvccOption &Option, const Mappings &Tables) {
  const NvccFlag &Flag = *Option.Flag;
  bool Hidden = StringRef(Option.Value).contains('$');
  Words Result;
  if (Flag.Role == FlagRole::File)
    return std::nullopt;
  if (Flag.Role == FlagRole::Host) {
    Words Items = splitForShell(Option.Value);
    // A variable that is not a flag's value may bring commas and more flags.
    auto Unknown = [](StringRef Item) {
      StringRef Known = Item.split('$').first;
      bool IsValue =
          Known.size() >= 2 && Known[0] == '-' &&
          (Known.size() == 2 || Known.contains('=') || StringRef("DILU").contains(Known[1]));
      return Known != Item && !IsValue;
    };
    // Quotes around a reference protect text that is not known yet.
    bool Protects = Hidden && Option.Value.find_first_of("\"'") != std::string::npos;
    return Protects || any_of(Items, Unknown) ? std::nullopt
                                              : std::optional(translateHostFlags(Items));
  }
  if (Flag.Takes != FlagValue::List) {
    auto IsForValue = [&](const NvccFlag &Row) {
      return Row.Name.contains('=') && Row.Name.split('=').first == Flag.Name;
    };
    if (Hidden && any_of(nvccFlags(), IsForValue) && !Option.is("--std") &&
        !Option.is("--machine") && !Option.is("--optimize"))
      return std::nullopt;
    fillIn(*rowFor(&Flag, Option.Value), Option.Value, Result);
    return Result;
  }
  bool ForLinker = Flag.Role == FlagRole::Linker;
  for (std::string &Item : ForLinker ? splitForShell(Option.Value) : splitList(Option.Value)) {
    if (Flag.Role == FlagRole::Path && !Hidden)
      erase(Item, '"');
    if (ForLinker && Item[0] == '$')
      return std::nullopt;
    if (Flag.Role == FlagRole::Library)
      translateLibrary(Item, Tables, Result);
    else
      fillIn(*rowFor(&Flag, Item), Item, Result);
  }
  return Result;
}

/// A flag that nvcc hands to its host compiler.
struct HostFlag {
  StringRef Name; ///< A final `*` matches any text.
  StringRef Side; ///< Which of Clang's passes get it: `both`, `host` or `none`.
  StringRef Hip;  ///< Empty if Clang spells it the same.
};

HostFlag hostRowFor(StringRef Flag) {
  static const std::vector<HostFlag> Rows =
      readRows("host-flags.tsv", {"flag", "side", "hip", "note"},
               [](Cells Row) { return HostFlag{Row[0], Row[1], Row[2]}; });
  if (auto Own = find_if(Rows, [&](const HostFlag &Row) { return Row.Name == Flag; });
      Own != Rows.end())
    return *Own;
  // They are sorted, so the longest match is the last.
  for (const HostFlag &Row : reverse(Rows))
    if (matchesName(Row.Name, Flag))
      return Row;
  return {Flag, "both", ""};
}

} // namespace

ArrayRef<NvccFlag> nvccFlags() {
  static const std::vector<NvccFlag> Rows = readRows(
      "nvcc-flags.tsv", {"flag", "short", "takes", "status", "role", "hip", "note"}, flagFrom);
  return Rows;
}

std::vector<std::string> translateHostFlags(ArrayRef<std::string> Flags) {
  Words Result;
  for (const std::string &Flag : Flags) {
    HostFlag Row = hostRowFor(Flag);
    // GCC has hundreds of flags that tune its own passes, and no table keeps up with them.
    if ((Row.Name == "-f*" || Row.Name == "-m*") && !StringRef(Flag).contains('$') &&
        !isClangFlag(Flag))
      continue;
    if (Row.Side == "host")
      Result.emplace_back("-Xarch_host");
    if (Row.Side != "none")
      Result.push_back(Row.Hip.empty() ? Flag : Row.Hip.str());
  }
  return Result;
}

std::vector<NvccOption> translateNvccFlags(ArrayRef<std::string> All, const Mappings &Tables,
                                           UnknownFlags Unknown) {
  for (const std::string &Word : All)
    if (const NvccFlag *Flag = findFlag(Word); Flag && Flag->Role == FlagRole::Forward)
      Unknown = UnknownFlags::GoToHost;
  std::vector<NvccOption> Options;
  for (size_t Next = 0; Next < All.size(); Next += Options.back().Count) {
    NvccOption &Option = Options.emplace_back();
    Option.First = Next;
    if (takesForeignValue(All[Next]) && Next + 1 < All.size())
      Option.Count = 2; // What follows is Clang's already.
    else
      recognise(All, Unknown, Option);
    if (!Option.Flag || Option.Deferred)
      continue;
    ArrayRef<std::string> Original = All.slice(Next, Option.Count);
    std::optional<Words> New = translate(Option, Tables);
    Option.Deferred = !New;
    // Clang also takes `-I dir` and its like in two words.
    bool OnlyJoined = New && Option.Flag->Takes == FlagValue::List && New->size() == 1 &&
                      New->front() == join(Original, "");
    if (New && !OnlyJoined && ArrayRef(*New) != Original)
      Option.Replacement = std::move(New);
    if (Option.Flag->Takes == FlagValue::One)
      Option.Flag = rowFor(Option.Flag, Option.Value);
  }
  return Options;
}

} // namespace hipshift
