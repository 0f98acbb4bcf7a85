// One page with no script and no outside resource, so that it can be mailed or kept by CI.

#include "HtmlStyle.h"
#include "Survey.h"
#include "hipshift/Core/LineDiff.h"
#include "hipshift/Core/Resources.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

/// Sections of at most this many entries start unfolded.
constexpr size_t FewEntries = 5;
/// So do the files of a port with at most this many changes.
constexpr size_t FewChanges = 200;

static std::string escaped(StringRef Text) {
  std::string Html;
  raw_string_ostream Out(Html);
  printHTMLEscaped(validUtf8(Text), Out);
  erase_if(Html, [](char C) { return C == '\0' || C == '\r'; });
  return Html;
}

/// Prose in which backquotes set off code.
static std::string prose(StringRef Text) {
  std::string Html;
  bool IsCode = true;
  for (StringRef Part : split(Text, '`')) {
    IsCode = !IsCode;
    Html += IsCode ? "<code>" + escaped(Part) + "</code>" : escaped(Part);
  }
  return Html;
}

/// One side of a comparison, with the words that differ marked.
static std::string marked(ArrayRef<StringRef> Words, ArrayRef<Hunk> Hunks, size_t Hunk::*Begin,
                          size_t Hunk::*End) {
  std::string Html;
  size_t Next = 0;
  for (const Hunk &Each : Hunks) {
    Html += escaped(linesBetween(Words, Next, Each.*Begin));
    if (Each.*Begin != Each.*End)
      Html += "<mark>" + escaped(linesBetween(Words, Each.*Begin, Each.*End)) + "</mark>";
    Next = Each.*End;
  }
  return Html + escaped(linesBetween(Words, Next, Words.size()));
}

namespace {

class HtmlReport {
public:
  HtmlReport(raw_ostream &Out, const Port &Made)
      : Out(Out), Made(Made), Lines(Made.Files), Found(surveyPort(Made)) {}

  void print(StringRef Project);

private:
  void printSummary();
  void printBar(const Counts &Parts, StringRef Attributes);
  template <typename Row>
  void printChart(StringRef Heading, const std::vector<Row> &Rows,
                  function_ref<std::string(const Row &)> Label);
  void printCauses(StringRef Id, StringRef Heading, ArrayRef<Cause> Causes);
  void printPlace(const std::string &Path, Span Where, StringRef Remark);
  void printLibraries();
  void printBuild();
  void printChanges();
  void printSite(const Site &Each);

  raw_ostream &Out;
  const Port &Made;
  LineIndex Lines;
  Survey Found;
};

} // namespace

void HtmlReport::printBar(const Counts &Parts, StringRef Attributes) {
  Out << "<div " << Attributes << " role=\"img\" aria-label=\"" << Parts.Changes << " automatic, "
      << Parts.Warnings << " to review, " << Parts.Errors << " manual\">";
  for (auto [Class, Count] :
       {std::pair("auto", Parts.Changes), {"review", Parts.Warnings}, {"manual", Parts.Errors}})
    if (Count)
      Out << "<i class=\"" << Class << "\" style=\"flex:" << Count << "\"></i>";
  Out << "</div>";
}

void HtmlReport::printSummary() {
  const Totals &Sum = Found.Sum;
  auto Tile = [&](const Twine &Figure, const Twine &Meaning) {
    Out << "<div><b>" << Figure << "</b>" << Meaning << "</div>\n";
  };
  Out << "<div class=\"tiles\">\n";
  Tile(describePercent(Sum.automaticPercent()), "of the port is automatic");
  Tile(Twine(Sum.Changes),
       "changes, in " + Twine(Sum.ChangedFiles) + " of " + counted(Sum.Files, "file"));
  Tile(Twine(Sum.Errors),
       "to port by hand" + (Sum.Errors ? ", with " + counted(Found.Errors.size(), "cause") : ""));
  Tile(Twine(Sum.Warnings), "to review");
  Out << "</div>\n";
  printBar({Sum.Changes, Sum.Errors, Sum.Warnings}, "class=\"bar whole\"");
  Out << "\n<p class=\"legend\"><span><i class=\"auto\"></i>Automatic</span>"
         "<span><i class=\"review\"></i>To review</span>"
         "<span><i class=\"manual\"></i>Manual</span></p>\n";
  if (std::string Unchecked = describeUnchecked(Made); !Unchecked.empty())
    Out << "<p class=\"soft\">" << escaped(Unchecked) << "</p>\n";
}

template <typename Row>
void HtmlReport::printChart(StringRef Heading, const std::vector<Row> &Rows,
                            function_ref<std::string(const Row &)> Label) {
  if (Rows.empty())
    return;
  auto Size = [](const Counts &Each) { return Each.Changes + Each.Warnings + Each.Errors; };
  unsigned Largest = 1;
  for (const Row &Each : Rows)
    Largest = std::max(Largest, Size(Each));
  Out << "<h2 id=\"" << Heading.lower() << "s\">By " << Heading.lower()
      << "</h2>\n<table>\n<tr><th>" << Heading
      << "<th class=\"count\">Automatic<th class=\"count\">Review<th class=\"count\">Manual"
         "<th class=\"chart\">\n";
  for (const Row &Each : Rows) {
    Out << "<tr><td>" << Label(Each);
    for (unsigned Count : {Each.Changes, Each.Warnings, Each.Errors})
      Out << "<td class=\"count\">" << (Count ? utostr(Count) : "");
    Out << "<td class=\"chart\">";
    printBar(Each, "class=\"bar\" style=\"width:" + utostr(100ULL * Size(Each) / Largest) + "%\"");
    Out << '\n';
  }
  Out << "</table>\n";
}

void HtmlReport::printPlace(const std::string &Path, Span Where, StringRef Remark) {
  constexpr size_t ContextBytes = 200;
  Out << "<div class=\"place\"><code class=\"soft\">" << escaped(Path);
  LineColumn At = Where.valid() ? Lines.find(Where.File, Where.Begin) : LineColumn();
  if (Where.valid())
    Out << ':' << At.Line << ':' << At.Column;
  Out << "</code> " << escaped(Remark);
  if (Where.valid()) {
    StringRef Line = Lines.lineOf(Where);
    StringRef Rest = Line.substr(At.Column - 1, ContextBytes);
    Out << "<pre>" << escaped(Line.take_front(At.Column - 1).take_back(ContextBytes).ltrim())
        << "<mark>" << escaped(Rest.take_front(Where.size())) << "</mark>"
        << escaped(Rest.substr(Where.size())) << "</pre>";
  }
  Out << "</div>\n";
}

void HtmlReport::printCauses(StringRef Id, StringRef Heading, ArrayRef<Cause> Causes) {
  Out << "<h2 id=\"" << Id << "\">" << Heading << "</h2>\n";
  if (Causes.empty())
    Out << "<p class=\"soft\">None.</p>\n";
  for (const Cause &Places : Causes) {
    const Diagnostic &First = *Places.front();
    bool Open = Causes.size() <= FewEntries && Places.size() <= FewEntries;
    Out << "<details class=\"" << severityName(First.Level) << (Open ? "\" open>" : "\">")
        << "<summary><b>" << Places.size() << " &times;</b> " << escaped(First.Message)
        << " <code class=\"soft\">" << nameOf(First.Id) << "</code></summary>\n<p class=\"soft\">"
        << prose(describeRule(First.Id)) << "</p>\n";
    for (const Diagnostic *Each : Places) {
      if (std::string Path = reportPath(Made, *Each); !Path.empty())
        printPlace(Path, Each->Where, "");
      for (const Note &Also : Each->Notes)
        printPlace(Also.Where.valid() ? reportPath(Made, Also.Where.File) : "", Also.Where,
                   Also.Message);
    }
    Out << "</details>\n";
  }
}

void HtmlReport::printLibraries() {
  if (Made.Libraries.empty())
    return;
  Out << "<h2>Libraries and features</h2>\n<table>\n"
         "<tr><th>CUDA<th>On AMD<th class=\"count\">Uses\n";
  for (const LibraryUse &Each : Found.Libraries)
    Out << "<tr><td>" << escaped(Each.Title) << "<td>" << (Each.Supported ? "" : "<b>")
        << escaped(describeCounterpart(Each)) << (Each.Supported ? "" : "</b>")
        << "<td class=\"count\">" << Each.Sites << '\n';
  Out << "</table>\n";
}

void HtmlReport::printBuild() {
  Out << "<h2 id=\"build\">Build</h2>\n";
  for (const std::vector<std::string> &Command : Made.BuildCommands)
    Out << "<pre>" << escaped(shellCommand(Command)) << "</pre>\n";
  if (Made.DeviceLinks.empty())
    Out << "<p class=\"soft\">No target was found to need relocatable device code.</p>\n";
  for (const DeviceLink &Each : Made.DeviceLinks)
    Out << "<p><b>" << escaped(Each.Target)
        << "</b> has relocatable device code: " << escaped(describeDeviceLink(Made, Each))
        << ".</p>\n";
  if (!Found.Added.empty())
    Out << "<details><summary>" << counted(Found.Added.size(), "new file") << "</summary><pre>"
        << escaped(join(Found.Added, "\n")) << "</pre></details>\n";
}

void HtmlReport::printSite(const Site &Each) {
  std::vector<StringRef> Old = splitWords(Each.Before.rtrim("\r\n"));
  std::vector<StringRef> New = splitWords(Each.After.rtrim("\r\n"));
  std::vector<Hunk> Hunks = diffLines(Old, New);
  Out << "<div class=\"site\"><div class=\"soft\">Line " << Each.Line
      << (Each.Rules.empty() ? "" : ": ") << join(Each.Rules, ", ")
      << "</div><pre class=\"before\">" << marked(Old, Hunks, &Hunk::OldBegin, &Hunk::OldEnd)
      << "</pre><pre class=\"after\">" << marked(New, Hunks, &Hunk::NewBegin, &Hunk::NewEnd)
      << "</pre></div>\n";
}

void HtmlReport::printChanges() {
  Out << "<h2 id=\"changes\">Every change, before and after</h2>\n";
  if (!Found.Sum.ChangedFiles)
    Out << "<p class=\"soft\">None.</p>\n";
  for (auto [Index, Each] : enumerate(Found.Files)) {
    if (Each.Sites.empty())
      continue;
    // A link to an element inside folded details unfolds them.
    Out << (Found.Sum.Changes <= FewChanges ? "<details open>" : "<details>") << "<summary><code>"
        << escaped(Each.Path) << "</code> <span class=\"soft\">"
        << counted(Each.Sites.size(), "site") << "</span></summary>\n<div id=\"file-" << Index
        << "\" class=\"sites\">\n<div class=\"site sides\"><b>Before</b><b>After</b></div>\n";
    for (const Site &Changed : Each.Sites)
      printSite(Changed);
    Out << "</div></details>\n";
  }
}

void HtmlReport::print(StringRef Project) {
  std::string Title = "Porting " + escaped(Project) + " to HIP";
  Out << "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
         "<meta http-equiv=\"Content-Security-Policy\" "
         "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
      << "<title>" << Title << "</title>\n<style>" << HtmlStyle << "</style>\n<h1>" << Title
      << "</h1>\n<nav><a href=\"#manual\">Manual work</a><a href=\"#review\">To review</a>"
         "<a href=\"#build\">Build</a><a href=\"#changes\">Every change</a></nav>\n";
  printSummary();
  printLibraries();
  printChart<RuleSurvey>("Rule", Found.Rules, [](const RuleSurvey &Each) {
    return "<code title=\"" + escaped(describeRule(Each.Id)) + "\">" + nameOf(Each.Id).str() +
           "</code>";
  });
  printCauses("manual", "Manual work", Found.Errors);
  printCauses("review", "To review", Found.Warnings);
  printBuild();
  printChart<FileSurvey>("File", Found.Files, [&](const FileSurvey &Each) {
    std::string Name = "<code>" + escaped(Each.Path) + "</code>";
    std::string Anchor = "#file-" + utostr(&Each - Found.Files.data());
    return Each.Sites.empty() ? Name : "<a href=\"" + Anchor + "\">" + Name + "</a>";
  });
  printChanges();
  Out << "<footer>Made by hipshift " << toolVersion() << "</footer>\n</html>\n";
}

void printHtmlReport(raw_ostream &Out, const Port &Made, StringRef Project) {
  HtmlReport(Out, Made).print(Project);
}

} // namespace hipshift
