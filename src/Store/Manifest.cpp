#include "hipshift/Store/Manifest.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace hipshift {

constexpr StringLiteral KindNames[] = {"file", "link", "folder"};
constexpr StringLiteral PhaseNames[] = {"finished", "applying", "undoing"};

/// File names are bytes, but JSON's strings are Unicode.
static json::Value fromBytes(const std::string &Bytes) {
  return json::isUTF8(Bytes) ? json::Value(Bytes) : json::Object{{"hex", toHex(Bytes)}};
}

static json::Value fromWords(ArrayRef<std::string> Words) {
  return json::Array(map_range(Words, fromBytes));
}

static json::Object fromEntry(const std::string &Path, const Entry &Generated) {
  json::Object Row{{"path", fromBytes(Path)},
                   {"kind", KindNames[static_cast<int>(Generated.Kind)]},
                   {"digest", Generated.Digest},
                   {"mode", Generated.Mode}};
  if (Generated.HasBase)
    Row["base"] = true;
  json::Array Earlier;
  for (const EarlierVersion &Version : Generated.Earlier)
    Earlier.push_back(Version.OnDisk == Version.Generated
                          ? json::Array{Version.OnDisk}
                          : json::Array{Version.OnDisk, Version.Generated});
  if (!Earlier.empty())
    Row["earlier"] = std::move(Earlier);
  return Row;
}

static json::Value fromReplacement(const Replacement &File) {
  return json::Object{{"path", fromBytes(File.Path)}, {"before", File.Before},
                      {"after", File.After},          {"mode", File.Mode},
                      {"origin", File.Origin},        {"added", File.IsAdded}};
}

std::string printHeading(const Manifest &Data) {
  std::string Text;
  raw_string_ostream Stream(Text);
  json::OStream Out(Stream, /*IndentSize=*/1);
  Out.object([&] {
    Out.attribute("format", StateFormat);
    Out.attribute("architectures", fromWords(Data.Build.Architectures));
    Out.attribute("commands", json::Array(map_range(Data.Build.Commands, fromWords)));
  });
  return Text + "\n";
}

std::string printFiles(const Manifest &Data, bool Local) {
  std::string Text;
  raw_string_ostream Out(Text);
  for (const auto &[Path, Generated] : Data.Files) {
    if (Generated.IsLocal != Local)
      continue;
    json::Object Row = fromEntry(Path, Generated);
    if (Generated.HasBase)
      Row.erase("digest");
    // Git merges changes to two records only if an unchanged line stands between them.
    Out << json::Value(std::move(Row)) << "\n\n";
  }
  return Text;
}

std::string printJournal(const Manifest &Data) {
  if (Data.Pending.empty() && Data.Runs.empty())
    return {};
  std::string Text;
  raw_string_ostream Stream(Text);
  json::OStream Out(Stream, /*IndentSize=*/1);
  Out.objectBegin();
  Out.attributeArray("pending", [&] {
    for (const auto &[Path, Write] : Data.Pending) {
      json::Object Row = fromEntry(Path, Write.Generated);
      Row["written"] = Write.Written;
      Row["local"] = Write.Generated.IsLocal;
      Out.value(std::move(Row));
    }
  });
  Out.attributeArray("runs", [&] {
    for (const std::vector<Replacement> &Run : Data.Runs)
      Out.value(json::Array(map_range(Run, fromReplacement)));
  });
  Out.attribute("lastRun", PhaseNames[static_cast<int>(Data.LastRun)]);
  Out.objectEnd();
  return Text + "\n";
}

namespace {

/// Reads members, and remembers the first that is missing or malformed.
class Reader {
public:
  static const json::Value *find(const json::Value &From, StringRef Key) {
    return From.getAsObject() ? From.getAsObject()->get(Key) : nullptr;
  }
  const json::Value &member(const json::Value &From, StringRef Key) {
    const json::Value *Found = find(From, Key);
    expect(Found != nullptr, Key);
    return Found ? *Found : Null;
  }
  static bool flag(const json::Value &Row, StringRef Key) {
    const json::Value *Found = find(Row, Key);
    return Found && Found->getAsBoolean() == true;
  }
  /// A digest may become the name of a file.
  std::string digest(const json::Value &From) {
    std::string Digest = bytes(From);
    expect(all_of(Digest, isHexDigit), "digest");
    return Digest;
  }
  const json::Array &array(const json::Value &From) {
    expect(From.getAsArray() != nullptr, "list");
    return From.getAsArray() ? *From.getAsArray() : Empty;
  }
  std::string bytes(const json::Value &From) {
    if (std::optional<StringRef> Text = From.getAsString())
      return Text->str();
    std::string Bytes;
    expect(tryGetFromHex(member(From, "hex").getAsString().value_or("?"), Bytes), "hex");
    return Bytes;
  }
  std::vector<std::string> words(const json::Value &From) {
    std::vector<std::string> Words;
    for (const json::Value &Word : array(From))
      Words.push_back(bytes(Word));
    return Words;
  }
  std::string path(const json::Value &Row) {
    std::string Path = bytes(member(Row, "path"));
    for (StringRef Part : split(Path, '/'))
      expect(!is_contained({"", ".", "..", ".git", ".hipshift"}, Part) && !Part.contains('\0'),
             "path");
    return Path;
  }
  unsigned mode(const json::Value &Row) {
    int64_t Mode = member(Row, "mode").getAsInteger().value_or(-1);
    expect(Mode >= 0 && Mode <= 0777, "mode");
    return Mode;
  }
  template <typename Enum>
  Enum choice(const json::Value &Row, StringRef Key, ArrayRef<StringLiteral> Names) {
    const auto *Found = llvm::find(Names, bytes(member(Row, Key)));
    expect(Found != Names.end(), Key);
    return static_cast<Enum>(Found - Names.begin());
  }
  Entry entry(const json::Value &Row) {
    Entry Read{choice<EntryKind>(Row, "kind", KindNames),
               {},
               mode(Row),
               flag(Row, "base"),
               flag(Row, "local")};
    if (!Read.HasBase || find(Row, "digest"))
      Read.Digest = digest(member(Row, "digest"));
    if (const json::Value *Earlier = find(Row, "earlier"))
      for (const json::Value &Version : array(*Earlier))
        if (const json::Array &Digests = array(Version); !Digests.empty())
          Read.Earlier.push_back({digest(Digests.front()), digest(Digests.back())});
    return Read;
  }
  Error result() const {
    return Fault.empty() ? Error::success()
                         : createStringError("has a missing or bad '" + Fault + "'");
  }
  void expect(bool Holds, StringRef What) {
    if (!Holds && Fault.empty())
      Fault = What.str();
  }

private:
  std::string Fault;
  const json::Value Null = nullptr;
  const json::Array Empty = {};
};

} // namespace

static Expected<json::Value> parseJson(StringRef Text) {
  Expected<json::Value> Top = json::parse(Text);
  if (!Top)
    return createStringError("is not JSON: " + toString(Top.takeError()));
  return Top;
}

static void readJournal(const json::Value &Top, Reader &Read, Manifest &Data) {
  for (const json::Value &Row : Read.array(Read.member(Top, "pending")))
    Data.Pending[Read.path(Row)] = {Read.entry(Row), Read.digest(Read.member(Row, "written"))};
  for (const json::Value &Run : Read.array(Read.member(Top, "runs"))) {
    Data.Runs.emplace_back();
    for (const json::Value &Row : Read.array(Run))
      Data.Runs.back().push_back({Read.path(Row), Read.digest(Read.member(Row, "before")),
                                  Read.digest(Read.member(Row, "after")), Read.mode(Row),
                                  Data.Format == 1 ? "" : Read.digest(Read.member(Row, "origin")),
                                  Reader::flag(Row, "added")});
  }
  Data.LastRun = Read.choice<Phase>(Top, "lastRun", PhaseNames);
  Read.expect(Data.LastRun == Phase::Finished || !Data.Runs.empty(), "lastRun");
}

Error parseHeading(StringRef Text, Manifest &Data) {
  Expected<json::Value> Top = parseJson(Text);
  if (!Top)
    return Top.takeError();
  Reader Read;
  int64_t Format = Read.member(*Top, "format").getAsInteger().value_or(0);
  if (Format > StateFormat)
    return createStringError(std::make_error_code(std::errc::not_supported),
                             "has format " + Twine(Format) + ", but this hipshift reads format " +
                                 Twine(StateFormat));
  Read.expect(Format > 0, "format");
  Data.Format = Format;
  Data.Build.Architectures = Read.words(Read.member(*Top, "architectures"));
  for (const json::Value &Command : Read.array(Read.member(*Top, "commands")))
    Read.expect(!Data.Build.Commands.emplace_back(Read.words(Command)).empty(), "commands");
  if (Format == 1) {
    for (const json::Value &Row : Read.array(Read.member(*Top, "files")))
      Data.Files[Read.path(Row)] = Read.entry(Row);
    readJournal(*Top, Read, Data);
  }
  return Read.result();
}

/// Where two branches changed one file, git's merge keeps the records of both.
static void joinRecords(Entry &First, const Entry &Second) {
  std::vector<EarlierVersion> Versions = Second.Earlier;
  if (!Second.HasBase && Second.Digest != First.Digest)
    Versions.push_back({Second.Digest, Second.Digest});
  for (const EarlierVersion &Version : Versions)
    if (!is_contained(First.Earlier, Version))
      First.Earlier.push_back(Version);
  First.HasBase |= Second.HasBase;
}

Error parseFiles(StringRef Text, bool Local, Manifest &Data) {
  Reader Read;
  for (StringRef Line : split(Text, '\n')) {
    if (Line.trim().empty())
      continue;
    Expected<json::Value> Row = parseJson(Line);
    if (!Row)
      return Row.takeError();
    Entry Generated = Read.entry(*Row);
    Generated.IsLocal = Local;
    if (auto [Known, IsNew] = Data.Files.try_emplace(Read.path(*Row), Generated); !IsNew)
      joinRecords(Known->second, Generated);
  }
  return Read.result();
}

Error parseJournal(StringRef Text, Manifest &Data) {
  Expected<json::Value> Top = parseJson(Text);
  if (!Top)
    return Top.takeError();
  Reader Read;
  readJournal(*Top, Read, Data);
  return Read.result();
}

} // namespace hipshift
