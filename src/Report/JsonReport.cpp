#include "Survey.h"
#include "hipshift/Core/Resources.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace hipshift {

/// Goes up when a member is removed or changes its meaning.
constexpr int JsonReportVersion = 1;

namespace {

class JsonReport {
public:
  JsonReport(raw_ostream &Stream, const Port &Made)
      : Out(Stream, /*IndentSize=*/2), Made(Made), Lines(Made.Files), Found(surveyPort(Made)) {}

  void print(StringRef Project);

private:
  void text(StringRef Key, StringRef Value) { Out.attribute(Key, validUtf8(Value)); }
  template <typename Range> void texts(StringRef Key, const Range &Values) {
    Out.attribute(Key, json::Array(map_range(Values, validUtf8)));
  }
  template <typename Range> void objects(StringRef Key, const Range &Items) {
    Out.attributeArray(Key, [&] {
      for (const auto &Item : Items)
        Out.object([&] { members(Item); });
    });
  }

  void members(Span Where);
  void members(const Totals &Sum);
  void members(const Counts &Each);
  void members(const LibraryUse &Each);
  void members(const RuleSurvey &Each);
  void members(const FileSurvey &Each);
  void members(const Site &Each);
  void members(const Diagnostic &Each);
  void members(const Note &Each);
  void members(const DeviceLink &Each);

  json::OStream Out;
  const Port &Made;
  LineIndex Lines;
  Survey Found;
};

} // namespace

void JsonReport::members(Span Where) {
  if (!Where.valid())
    return;
  auto [Line, Column] = Lines.find(Where.File, Where.Begin);
  text("path", reportPath(Made, Where.File));
  Out.attribute("line", Line);
  Out.attribute("column", Column);
}

void JsonReport::members(const Totals &Sum) {
  Out.attribute("files", Sum.Files);
  Out.attribute("changedFiles", Sum.ChangedFiles);
  Out.attribute("addedFiles", Sum.AddedFiles);
  members(Counts{Sum.Changes, Sum.Errors, Sum.Warnings});
  Out.attributeBegin("automaticPercent");
  Out.rawValue([&](raw_ostream &Raw) { Raw << format("%.1f", Sum.automaticPercent()); });
  Out.attributeEnd();
  Out.attribute("units", Made.Units);
  Out.attribute("uncheckedUnits", Made.UncheckedUnits);
  Out.attribute("uncheckedArms", Made.UncheckedArms);
  Out.attribute("untypedPlaces", Made.UntypedPlaces);
  Out.attribute("uncheckedSettings", Made.UncheckedSettings);
}

void JsonReport::members(const Counts &Each) {
  Out.attribute("changes", Each.Changes);
  Out.attribute("errors", Each.Errors);
  Out.attribute("warnings", Each.Warnings);
}

void JsonReport::members(const LibraryUse &Each) {
  text("name", Each.Name);
  text("title", Each.Title);
  text("counterpart", Each.Counterpart);
  Out.attribute("supported", Each.Supported);
  Out.attribute("uses", Each.Sites);
}

void JsonReport::members(const RuleSurvey &Each) {
  text("id", nameOf(Each.Id));
  members(static_cast<const Counts &>(Each));
}

void JsonReport::members(const FileSurvey &Each) {
  text("path", Each.Path);
  members(static_cast<const Counts &>(Each));
  objects("sites", Each.Sites);
}

void JsonReport::members(const Site &Each) {
  Out.attribute("line", Each.Line);
  texts("rules", Each.Rules);
  text("before", Each.Before);
  text("after", Each.After);
}

void JsonReport::members(const Diagnostic &Each) {
  text("severity", severityName(Each.Level));
  text("rule", nameOf(Each.Id));
  text("message", Each.Message);
  if (!Each.Where.valid() && !Each.Path.empty())
    text("path", reportPath(Made, Each));
  members(Each.Where);
  objects("notes", Each.Notes);
}

void JsonReport::members(const Note &Each) {
  text("message", Each.Message);
  members(Each.Where);
}

void JsonReport::members(const DeviceLink &Each) {
  text("target", Each.Target);
  Out.attribute("askedByBuild", Each.AskedByBuild);
  if (!Each.Symbol.empty())
    text("symbol", Each.Symbol);
  if (Each.Use.valid())
    Out.attributeObject("use", [&] { members(Each.Use); });
  if (Each.Definition.valid())
    Out.attributeObject("definition", [&] { members(Each.Definition); });
}

void JsonReport::print(StringRef Project) {
  Out.object([&] {
    Out.attribute("version", JsonReportVersion);
    text("hipshift", toolVersion());
    text("project", Project);
    Out.attributeObject("summary", [&] { members(Found.Sum); });
    objects("libraries", Made.Libraries);
    objects("rules", Found.Rules);
    objects("diagnostics", Made.Diagnostics);
    objects("deviceLinks", Made.DeviceLinks);
    Out.attributeObject("build", [&] {
      texts("commands", map_range(Made.BuildCommands, shellCommand));
      texts("hipFlags", Made.HipFlags);
      texts("hostFlags", Made.HostFlags);
      texts("linkFlags", Made.LinkFlags);
    });
    texts("addedFiles", Found.Added);
    objects("files", Found.Files);
  });
}

void printJsonReport(raw_ostream &Out, const Port &Made, StringRef Project) {
  JsonReport(Out, Made).print(Project);
  Out << '\n';
}

} // namespace hipshift
