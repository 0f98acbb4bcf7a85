#include "hipshift/Mappings/Mappings.h"
#include "hipshift/Core/Read.h"
#include "hipshift/Core/Resources.h"
#include "hipshift/Mappings/NameGroups.h"
#include "hipshift/Mappings/Recipe.h"
#include "hipshift/Mappings/Table.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <array>
#include <cstring>
#include <deque>

using namespace llvm;

namespace hipshift {

constexpr std::array<StringRef, 7> KindNames = {"function", "type",  "enumerator", "macro",
                                                "variable", "field", "namespace"};
constexpr std::array<StringRef, 4> StatusNames = {"exact", "renumbered", "differs", "unsupported"};
constexpr std::array<StringRef, 8> NameColumns = {"name",     "kind",   "target", "status",
                                                  "versions", "header", "recipe", "note"};
constexpr std::array<StringRef, 6> HeaderColumns = {"name",   "target",  "status",
                                                    "guards", "implies", "note"};
constexpr std::array<StringRef, 11> LibraryColumns = {
    "library", "title",        "counterpart", "status",  "implicit", "cuda-libs",
    "package", "cmake-target", "libs",        "defines", "note"};

StringRef spelling(NameKind Kind) { return KindNames[static_cast<size_t>(Kind)]; }
StringRef spelling(Status Value) { return StatusNames[static_cast<size_t>(Value)]; }

template <typename Enum>
static Error parseChoice(StringRef Cell, ArrayRef<StringRef> Choices, Enum &Value) {
  const auto *Found = find(Choices, Cell);
  if (Found == Choices.end())
    return createStringError("'" + Cell + "' is not one of: " + join(Choices, ", "));
  Value = static_cast<Enum>(Found - Choices.begin());
  return Error::success();
}

static Expected<NameRow> parseName(Cells Row, const Library &Owner) {
  NameRow Name{Row[0], {}, Row[2], {}, {}, Row[5], Row[6], Row[7], &Owner};
  if (Error Bad = parseChoice(Row[1], KindNames, Name.Kind))
    return Bad;
  if (Error Bad = parseChoice(Row[3], StatusNames, Name.State))
    return Bad;
  StringRef Versions = Row[4];
  if (!Versions.empty() && (!Versions.consume_front("rocm>=") || Name.Since.tryParse(Versions)))
    return createStringError("'" + Row[4] + "' is no version; write '-' or 'rocm>=7.0'");
  if (Name.Name.empty() || Name.Name.contains(' ') ||
      (Name.Kind == NameKind::Field) != Name.Name.contains('.'))
    return createStringError("'" + Name.Name + "' is no name of a " + Row[1]);
  if (Name.Kind != NameKind::Field && !Name.Recipe.empty())
    if (Error Bad = parseRecipe(Name.Recipe).takeError())
      return Bad;
  return Name;
}

/// What the `*` of Pattern matches in Text.
static std::optional<StringRef> matchStar(StringRef Pattern, StringRef Text) {
  auto [Front, Back] = Pattern.split('*');
  if (Text.consume_front(Front) && Text.consume_back(Back))
    return Text;
  return std::nullopt;
}

namespace {

/// The rows whose names have a `*`.
template <typename Row> class Patterns {
public:
  void add(const Row &New) {
    StringRef Front = New.Name.split('*').first;
    (Front.size() < KeySize ? Short : ByFront[Front.take_front(KeySize)]).push_back(&New);
  }

  /// The most specific that matches.
  const Row *find(StringRef Text) const {
    const Row *Best = nullptr;
    auto Try = [&](ArrayRef<const Row *> Rows) {
      for (const Row *Each : Rows)
        if (matchStar(Each->Name, Text) && (!Best || Each->Name.size() >= Best->Name.size()))
          Best = Each;
    };
    Try(Short);
    if (auto Found = ByFront.find(Text.take_front(KeySize)); Found != ByFront.end())
      Try(Found->second);
    return Best;
  }

private:
  static constexpr size_t KeySize = 3;
  DenseMap<StringRef, std::vector<const Row *>> ByFront;
  std::vector<const Row *> Short;
};

/// A row's key is its first byte, from which its name runs to a tab.
struct RowKey : DenseMapInfo<const char *> {
  static StringRef nameAt(const char *Line) { return {Line, std::strcspn(Line, "\t")}; }
  static bool isRow(const char *Key) { return Key != getEmptyKey() && Key != getTombstoneKey(); }

  static unsigned getHashValue(StringRef Name) { return xxh3_64bits(Name); }
  static unsigned getHashValue(const char *Line) { return getHashValue(nameAt(Line)); }
  static bool isEqual(StringRef Name, const char *Line) {
    return isRow(Line) && Name.starts_with(StringRef(Line, 1)) && Name == nameAt(Line);
  }
  static bool isEqual(const char *A, const char *B) {
    return A == B || (isRow(A) && isRow(B) && isEqual(nameAt(A), B));
  }
};

} // namespace

std::vector<std::string> HeaderRow::targetsFor(StringRef Included) const {
  std::vector<std::string> Targets;
  for (StringRef Word : wordsOf(Target)) {
    auto [Front, Back] = Word.split('*');
    StringRef Middle = Word.contains('*') ? matchStar(Name, Included).value_or("") : "";
    Targets.push_back((Front + Middle + Back).str());
  }
  return Targets;
}

struct Mappings::Tables {
  std::deque<Library> Libraries;
  std::deque<NameRow> Names;
  std::deque<HeaderRow> Headers;
  /// Null for an embedded row that nobody has asked for. A run needs few of them, and reading all
  /// would be half of the time that a small file takes.
  DenseMap<const char *, const NameRow *, RowKey> NameIndex;
  std::vector<std::pair<StringRef, const Library *>> NameTexts;
  DenseSet<StringRef> NameParts;
  DenseMap<StringRef, SmallVector<const NameRow *, 1>> FieldIndex;
  DenseMap<StringRef, const HeaderRow *> HeaderIndex;
  DenseMap<StringRef, IncludeGuard> IncludeGuards;
  Patterns<NameRow> NamePatterns;
  Patterns<HeaderRow> HeaderPatterns;
  std::deque<std::string> UserTexts;

  const NameRow *find(StringRef Name) {
    auto Found = NameIndex.find_as(Name);
    if (Found == NameIndex.end())
      return nullptr;
    if (!Found->second)
      Found->second = &Names.emplace_back(readEmbedded(Found->first));
    return Found->second;
  }

  /// The tests have shown every embedded row to be sound.
  NameRow readEmbedded(const char *Line) const {
    auto [Text, Owner] = *find_if(NameTexts, [&](const auto &Each) {
      return !std::less()(Line, Each.first.begin()) && std::less()(Line, Each.first.end());
    });
    StringRef Rest = Text.drop_front(Line - Text.begin());
    Expected<NameRow> Row = parseName(cellsOf(Rest.split('\n').first), *Owner);
    if (!Row)
      reportFatalInternalError(Row.takeError());
    return *Row;
  }

  void indexNames(StringRef Text, const Library &Owner) {
    NameTexts.emplace_back(Text, &Owner);
    bool IsHeading = true;
    for (StringRef Line : split(Text, '\n')) {
      if (Line.empty() || Line.starts_with("#") || std::exchange(IsHeading, false))
        continue;
      // Every row has a tab, so the search ends inside it.
      if (Line[std::strcspn(Line.begin(), "\t*.:")] == '\t')
        NameIndex.try_emplace(Line.begin(), nullptr);
      else
        add(readEmbedded(Line.begin()));
    }
  }

  void add(NameRow Row) {
    const NameRow *Replaced = find(Row.Name);
    if (Replaced && Row.Owner->Name == "user")
      Row.Owner = Replaced->Owner;
    const NameRow &Added = Names.emplace_back(Row);
    NameIndex[Row.Name.data()] = &Added;
    if (Row.Name.ends_with("*")) {
      NamePatterns.add(Added);
      if (Row.Name.contains(':'))
        NameParts.insert(Row.Name.split("::").first);
    } else if (Row.Kind == NameKind::Field) {
      addField(Added, Replaced);
    } else if (Row.Name.contains(':')) {
      NameParts.insert(Row.Name.split("::").first);
      NameParts.insert(Row.Name.rsplit("::").second);
    }
  }

  void addField(const NameRow &Row, const NameRow *Replaced) {
    StringRef Member = Row.Name.rsplit('.').second;
    if (Replaced)
      erase(FieldIndex[Member], Replaced);
    if (Row.State >= Status::Differs || !Row.Recipe.empty() || !Row.Since.empty() ||
        (Row.Target != Member && !Row.Target.ends_with(("." + Member).str())))
      FieldIndex[Member].push_back(&Row);
  }

  Error readNames(StringRef Path, StringRef Text, const Library &Owner) {
    return readTable(Path, Text, NameColumns, [&](Cells Row) -> Error {
      Expected<NameRow> Name = parseName(Row, Owner);
      if (Name)
        add(*Name);
      return Name.takeError();
    });
  }

  Error readHeaders(StringRef Path, StringRef Text, const Library &Owner) {
    return readTable(Path, Text, HeaderColumns, [&](Cells Row) -> Error {
      HeaderRow Header{Row[0], Row[1], {}, Row[3], Row[4], Row[5], &Owner};
      if (Error Bad = parseChoice(Row[2], StatusNames, Header.State))
        return Bad;
      HeaderIndex[Header.Name] = &Headers.emplace_back(Header);
      if (Header.Name.contains('*'))
        HeaderPatterns.add(Headers.back());
      for (StringRef Pair : wordsOf(Header.Guards))
        IncludeGuards[Pair.split('=').first] = {Pair.split('=').second, &Owner};
      return Error::success();
    });
  }

  /// A user's file holds names, or headers if its first line names their columns.
  Error readUserFile(StringRef Path, const Library &Owner) {
    Expected<std::string> Read = readWhole(Path);
    if (!Read)
      return Read.takeError();
    StringRef Text = UserTexts.emplace_back(std::move(*Read));
    return Text.contains(join(HeaderColumns, "\t")) ? readHeaders(Path, Text, Owner)
                                                    : readNames(Path, Text, Owner);
  }
};

Mappings::Mappings() : Data(std::make_unique<Tables>()) {}
Mappings::Mappings(Mappings &&) noexcept = default;
Mappings &Mappings::operator=(Mappings &&) noexcept = default;
Mappings::~Mappings() = default;

Expected<Mappings> Mappings::load(ArrayRef<std::string> UserFiles) {
  Mappings Result;
  Tables &Data = *Result.Data;
  readEmbeddedTable("mappings/libraries.tsv", LibraryColumns, [&](Cells Row) {
    Data.Libraries.push_back({Row[0], Row[1], Row[2], Row[3] != "unsupported", Row[4] == "yes",
                              wordsOf(Row[5]), Row[6], Row[7], wordsOf(Row[8]), wordsOf(Row[9]),
                              Row[10]});
  });
  constexpr unsigned ExpectedNames = 12000;
  Data.NameIndex.reserve(ExpectedNames);
  for (StringRef Folder : {"mappings/api/", "mappings/headers/"})
    for (const Resource &Table : resourcesUnder(Folder)) {
      const Library *Owner = Result.findLibrary(sys::path::stem(Table.Path));
      if (!Owner)
        return createStringError(Twine(Table.Path) + " has no row in mappings/libraries.tsv");
      if (Folder == "mappings/api/")
        Data.indexNames(Table.text(), *Owner);
      else if (Error Bad = Data.readHeaders(Table.Path, Table.text(), *Owner))
        return Bad;
    }

  Library &User = Data.Libraries.emplace_back();
  User.Name = "user";
  User.Title = "Your own mappings";
  User.Implicit = true;
  for (const std::string &Path : UserFiles)
    if (Error Bad = Data.readUserFile(Path, User))
      return Bad;
  return Result;
}

const NameRow *Mappings::findName(StringRef Name) const { return Data->find(Name); }

const NameRow *Mappings::findPrefix(StringRef Name) const { return Data->NamePatterns.find(Name); }

bool Mappings::mentions(StringRef Word) const {
  return findName(Word) || Data->NameParts.contains(Word);
}

ArrayRef<const NameRow *> Mappings::findFields(StringRef Member) const {
  auto Found = Data->FieldIndex.find(Member);
  return Found == Data->FieldIndex.end() ? ArrayRef<const NameRow *>() : Found->second;
}

bool Mappings::isToolkitHeader(StringRef Included) const {
  const HeaderRow *Row = findHeader(Included);
  return Row && !isIn(NameGroup::CopiedLibrary, Row->Owner->Name);
}

const HeaderRow *Mappings::findHeader(StringRef Included) const {
  if (const HeaderRow *Exact = Data->HeaderIndex.lookup(Included))
    return Exact;
  return Data->HeaderPatterns.find(Included);
}

const IncludeGuard *Mappings::findIncludeGuard(StringRef Macro) const {
  auto Found = Data->IncludeGuards.find(Macro);
  return Found == Data->IncludeGuards.end() ? nullptr : &Found->second;
}

const Library *Mappings::findLibrary(StringRef Name) const {
  auto Found = find_if(Data->Libraries, [&](const Library &L) { return L.Name == Name; });
  return Found == Data->Libraries.end() ? nullptr : &*Found;
}

const Library *Mappings::findLinkedLibrary(StringRef Name) const {
  auto Found =
      find_if(Data->Libraries, [&](const Library &L) { return is_contained(L.CudaLibs, Name); });
  return Found == Data->Libraries.end() ? nullptr : &*Found;
}

std::vector<const NameRow *> Mappings::names() const {
  std::vector<const NameRow *> Rows;
  for (const char *Line : make_first_range(Data->NameIndex))
    Rows.push_back(findName(RowKey::nameAt(Line)));
  llvm::sort(Rows, [](const NameRow *A, const NameRow *B) { return A->Name < B->Name; });
  return Rows;
}

std::vector<const HeaderRow *> Mappings::headers() const {
  auto Rows = make_pointer_range(Data->Headers);
  return {Rows.begin(), Rows.end()};
}

std::vector<const Library *> Mappings::libraries() const {
  auto Rows = make_pointer_range(Data->Libraries);
  return {Rows.begin(), Rows.end()};
}

} // namespace hipshift
