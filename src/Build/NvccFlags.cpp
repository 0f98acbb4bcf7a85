#include "hipshift/Build/NvccFlags.h"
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
          enumerator<FlagRole>(Row[4], {"", "arch", "compiler", "file", "host", "language",
                                        "library", "linker", "rdc", "step"}),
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

/// Splits at those Separators that are not escaped, quoted or inside a reference.
Words splitList(StringRef List, StringRef Separators) {
  Words Items(1);
  std::string Closers;
  for (size_t I = 0; I < List.size(); ++I) {
    char Next = List[I];
    size_t Bracket = StringRef("({<").find(Next);
    if (List.substr(I).starts_with("\\,")) {
      Next = List[++I];
    } else if (!Closers.empty() && Next == Closers.back()) {
      Closers.pop_back();
    } else if (Next == '"') {
      Closers += Next;
    } else if (Bracket != StringRef::npos && I > 0 && List[I - 1] == '$') {
      Closers += ")}>"[Bracket];
    } else if (Closers.empty() && Separators.contains(Next)) {
      Items.emplace_back();
      continue;
    }
    Items.back() += Next;
  }
  erase(Items, "");
  return Items;
}

/// Finds the flag that starts at Option.First, and its value.
void recognise(ArrayRef<std::string> All, NvccOption &Option) {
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
    if (!Joined)
      return;
    Flag = findFlag(Word.take_front(2));
    Option.Value = Word.drop_front(2).str();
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
    Words Items = splitList(Option.Value, ", \t");
    // A variable that is not a flag's value may bring commas and more flags.
    auto Unknown = [](StringRef Item) {
      StringRef Known = Item.split('$').first;
      bool IsValue =
          Known.size() >= 2 && Known[0] == '-' &&
          (Known.size() == 2 || Known.contains('=') || StringRef("DILU").contains(Known[1]));
      return Known != Item && !IsValue;
    };
    return any_of(Items, Unknown) ? std::nullopt : std::optional(translateHostFlags(Items));
  }
  if (Flag.Takes != FlagValue::List) {
    auto IsForValue = [&](const NvccFlag &Row) {
      return Row.Name.contains('=') && Row.Name.split('=').first == Flag.Name;
    };
    if (Hidden && any_of(nvccFlags(), IsForValue) && !Option.is("--std") && !Option.is("--machine"))
      return std::nullopt;
    fillIn(*rowFor(&Flag, Option.Value), Option.Value, Result);
    return Result;
  }
  bool ForLinker = Flag.Role == FlagRole::Linker;
  for (const std::string &Item : splitList(Option.Value, ForLinker ? ", \t" : ",")) {
    if (ForLinker && Item[0] == '$')
      return std::nullopt;
    if (Flag.Role == FlagRole::Library)
      translateLibrary(Item, Tables, Result);
    else
      fillIn(*rowFor(&Flag, Item), Item, Result);
  }
  return Result;
}

StringRef sideOf(StringRef Flag) {
  for (const HostFlag &Row : reverse(hostFlags()))
    if (matchesName(Row.Name, Flag))
      return Row.Side;
  return "both";
}

} // namespace

ArrayRef<NvccFlag> nvccFlags() {
  static const std::vector<NvccFlag> Rows = readRows(
      "nvcc-flags.tsv", {"flag", "short", "takes", "status", "role", "hip", "note"}, flagFrom);
  return Rows;
}

ArrayRef<HostFlag> hostFlags() {
  static const std::vector<HostFlag> Rows =
      readRows("host-flags.tsv", {"flag", "side", "note"},
               [](Cells Row) { return HostFlag{Row[0], Row[1]}; });
  return Rows;
}

std::vector<std::string> translateHostFlags(ArrayRef<std::string> Flags) {
  Words Result;
  for (const std::string &Flag : Flags) {
    StringRef Side = sideOf(Flag);
    if (Side == "host")
      Result.emplace_back("-Xarch_host");
    if (Side != "none")
      Result.push_back(Flag);
  }
  return Result;
}

std::vector<NvccOption> translateNvccFlags(ArrayRef<std::string> All, const Mappings &Tables) {
  std::vector<NvccOption> Options;
  for (size_t Next = 0; Next < All.size(); Next += Options.back().Count) {
    NvccOption &Option = Options.emplace_back();
    Option.First = Next;
    if (StringRef(All[Next]).starts_with("-Xarch_") && Next + 1 < All.size())
      Option.Count = 2; // What follows is Clang's already.
    else
      recognise(All, Option);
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
