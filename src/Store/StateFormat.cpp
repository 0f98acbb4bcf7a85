// The manifest as JSON.

#include "hipshift/Store/State.h"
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
  return json::Object{{"path", fromBytes(Path)},
                      {"kind", KindNames[static_cast<int>(Generated.Kind)]},
                      {"digest", Generated.Digest},
                      {"mode", Generated.Mode}};
}

static json::Value fromReplacement(const Replacement &Each) {
  return json::Object{{"path", fromBytes(Each.Path)},
                      {"before", Each.Before},
                      {"after", Each.After},
                      {"mode", Each.Mode}};
}

std::string printManifest(const Manifest &Data) {
  std::string Text;
  raw_string_ostream Stream(Text);
  json::OStream Out(Stream, /*IndentSize=*/1);
  Out.objectBegin();
  Out.attribute("format", StateFormat);
  Out.attribute("architectures", fromWords(Data.Build.Architectures));
  Out.attribute("commands", json::Array(map_range(Data.Build.Commands, fromWords)));
  Out.attributeArray("files", [&] {
    for (const auto &[Path, Generated] : Data.Files)
      Out.value(fromEntry(Path, Generated));
  });
  Out.attributeArray("pending", [&] {
    for (const auto &[Path, Write] : Data.Pending) {
      json::Object Row = fromEntry(Path, Write.Generated);
      Row["written"] = Write.Written;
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
  std::string Fault;

  const json::Value &member(const json::Value &From, StringRef Key) {
    const json::Value *Found = From.getAsObject() ? From.getAsObject()->get(Key) : nullptr;
    expect(Found != nullptr, Key);
    return Found ? *Found : Null;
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
    const auto *Found = find(Names, bytes(member(Row, Key)));
    expect(Found != Names.end(), Key);
    return static_cast<Enum>(Found - Names.begin());
  }
  Entry entry(const json::Value &Row) {
    return {choice<EntryKind>(Row, "kind", KindNames), bytes(member(Row, "digest")), mode(Row)};
  }
  void expect(bool Holds, StringRef What) {
    if (!Holds && Fault.empty())
      Fault = What.str();
  }

private:
  const json::Value Null = nullptr;
  const json::Array Empty = {};
};

} // namespace

static Manifest readVersion1(const json::Value &Top, Reader &Read) {
  Manifest Data;
  Data.Build.Architectures = Read.words(Read.member(Top, "architectures"));
  for (const json::Value &Command : Read.array(Read.member(Top, "commands")))
    Read.expect(!Data.Build.Commands.emplace_back(Read.words(Command)).empty(), "commands");
  for (const json::Value &Row : Read.array(Read.member(Top, "files")))
    Data.Files[Read.path(Row)] = Read.entry(Row);
  for (const json::Value &Row : Read.array(Read.member(Top, "pending")))
    Data.Pending[Read.path(Row)] = {Read.entry(Row), Read.bytes(Read.member(Row, "written"))};
  for (const json::Value &Run : Read.array(Read.member(Top, "runs"))) {
    Data.Runs.emplace_back();
    for (const json::Value &Row : Read.array(Run))
      Data.Runs.back().push_back({Read.path(Row), Read.bytes(Read.member(Row, "before")),
                                  Read.bytes(Read.member(Row, "after")), Read.mode(Row)});
  }
  Data.LastRun = Read.choice<Phase>(Top, "lastRun", PhaseNames);
  Read.expect(Data.LastRun == Phase::Finished || !Data.Runs.empty(), "lastRun");
  return Data;
}

Expected<Manifest> parseManifest(StringRef Text) {
  Expected<json::Value> Top = json::parse(Text);
  if (!Top)
    return createStringError("is not JSON: " + toString(Top.takeError()));
  Reader Read;
  int64_t Format = Read.member(*Top, "format").getAsInteger().value_or(0);
  if (Format > StateFormat)
    return createStringError(std::make_error_code(std::errc::not_supported),
                             "has format " + Twine(Format) + ", but this hipshift reads format " +
                                 Twine(StateFormat));
  Read.expect(Format == StateFormat, "format");
  Manifest Data = readVersion1(*Top, Read);
  if (!Read.Fault.empty())
    return createStringError("has a missing or bad '" + Read.Fault + "'");
  return Data;
}

} // namespace hipshift
