#include "Survey.h"
#include "hipshift/Core/Resources.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <map>

using namespace llvm;

namespace hipshift {

constexpr StringLiteral SchemaAddress =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

static std::string uriPath(StringRef Path) {
  std::string Uri;
  for (char Byte : Path)
    Uri += isAlnum(Byte) || StringRef("/-._~").contains(Byte) ? std::string(1, Byte)
                                                              : "%" + toHex(StringRef(&Byte, 1));
  return Uri;
}

/// SARIF reads braces as placeholders, and square brackets as links.
static json::Object message(StringRef Text) {
  std::string Escaped;
  for (char Byte : validUtf8(Text)) {
    if (Byte == '{' || Byte == '}')
      Escaped += Byte;
    else if (Byte == '[' || Byte == ']')
      Escaped += '\\';
    Escaped += Byte;
  }
  return json::Object{{"text", Escaped}};
}

/// SARIF counts characters, not bytes.
static LineColumn position(LineIndex &Lines, Span At) {
  LineColumn Place = Lines.find(At.File, At.Begin);
  std::string Before = validUtf8(Lines.lineOf(At).take_front(Place.Column - 1));
  Place.Column = 1 + count_if(Before, [](char Byte) { return (Byte & 0xC0) != 0x80; });
  return Place;
}

static json::Object location(const Port &Made, LineIndex &Lines, StringRef Path, Span Where) {
  json::Object Artifact{{"uri", uriPath(Path)}};
  if (Made.Files.root() != "/" && !Path.starts_with("/"))
    Artifact["uriBaseId"] = "SRCROOT";
  json::Object Physical{{"artifactLocation", std::move(Artifact)}};
  if (Where.valid()) {
    LineColumn Start = position(Lines, Where);
    LineColumn End = position(Lines, Where.finish());
    Physical["region"] = json::Object{{"startLine", Start.Line},
                                      {"startColumn", Start.Column},
                                      {"endLine", End.Line},
                                      {"endColumn", End.Column}};
  }
  return json::Object{{"physicalLocation", std::move(Physical)}};
}

static json::Object result(const Port &Made, LineIndex &Lines, const Diagnostic &Each) {
  json::Object Result{{"ruleId", nameOf(Each.Id)},
                      {"level", severityName(Each.Level)},
                      {"message", message(Each.Message)}};
  if (std::string Path = reportPath(Made, Each); !Path.empty())
    Result["locations"] = json::Array{location(Made, Lines, Path, Each.Where)};
  json::Array Related;
  for (const Note &Also : Each.Notes) {
    json::Object Place = Also.Where.valid()
                             ? location(Made, Lines, reportPath(Made, Also.Where.File), Also.Where)
                             : json::Object();
    Place["id"] = Related.size();
    Place["message"] = message(Also.Message);
    Related.push_back(std::move(Place));
  }
  if (!Related.empty())
    Result["relatedLocations"] = std::move(Related);
  return Result;
}

static json::Object descriptor(Rule Id) {
  StringRef Text = pageOf(Id);
  std::string Paragraph = describeRule(Id);
  StringRef Sentence = StringRef(Paragraph).split(". ").first.rtrim('.');
  return json::Object{{"id", nameOf(Id)},
                      {"shortDescription", message(Sentence.str() + ".")},
                      {"fullDescription", message(Paragraph)},
                      {"help", json::Object{{"text", Text}, {"markdown", Text}}}};
}

void printSarifReport(raw_ostream &Out, const Port &Made) {
  LineIndex Lines(Made.Files);
  std::map<StringRef, size_t> Indices;
  json::Array Rules;
  json::Array Results;
  for (const Diagnostic &Each : Made.Diagnostics) {
    if (Indices.try_emplace(nameOf(Each.Id), Rules.size()).second)
      Rules.push_back(descriptor(Each.Id));
    json::Object Result = result(Made, Lines, Each);
    Result["ruleIndex"] = Indices[nameOf(Each.Id)];
    Results.push_back(std::move(Result));
  }
  json::Object Driver{
      {"name", "hipshift"}, {"version", toolVersion()}, {"rules", std::move(Rules)}};
  json::Object Root{{"uri", "file://" + uriPath(Made.Files.root().rtrim('/')) + "/"}};
  json::Object Run{{"tool", json::Object{{"driver", std::move(Driver)}}},
                   {"originalUriBaseIds", json::Object{{"SRCROOT", std::move(Root)}}},
                   {"columnKind", "unicodeCodePoints"},
                   {"results", std::move(Results)}};
  json::Object Log{
      {"$schema", SchemaAddress}, {"version", "2.1.0"}, {"runs", json::Array{std::move(Run)}}};
  Out << formatv("{0:2}\n", json::Value(std::move(Log)));
}

} // namespace hipshift
