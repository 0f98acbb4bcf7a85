// Does to a copy of the tree what automake and config.status would, and hands it to Make's reader.

#include "Build/Make/Make.h"
#include "Evaluation.h"
#include "Words.h"
#include "hipshift/Core/Resources.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::autotools {
namespace {

bool isNameCharacter(char C) { return isAlnum(C) || C == '_'; }

class Filler {
public:
  Filler(const Package &Own, const Configuration &Chosen) : Own(Own), Chosen(Chosen) {}

  void fill(const File &Template, StringRef Output) {
    ShellVariables Values = Chosen.Variables;
    StringRef Folder = sys::path::parent_path(Output);
    std::string Top = Folder == Own.Folder ? "." : pathFrom(Folder, Own.Folder);
    for (StringRef Tree : {"srcdir", "builddir"}) {
      Values[Tree.str()] = ".";
      Values["top_" + Tree.str()] = Top;
      Values["abs_" + Tree.str()] = make::Tree::absolute(Folder, "");
      Values["abs_top_" + Tree.str()] = make::Tree::absolute(Own.Folder, "");
    }
    Values["DEFS"] = Chosen.Headers.empty() ? "" : "-DHAVE_CONFIG_H";
    for (const auto &[Name, Text] : Chosen.Macros)
      if (Chosen.Headers.empty() && Text.find_first_of("'\n#$") == std::string::npos)
        Values["DEFS"] += (" '-D" + Twine(Name) + "=" + Text + "'").str();
    for (std::string &Text : make_second_range(Values))
      replace(Text, '\n', ' ');
    StringRef Rest = Template.Text;
    for (size_t At; (At = Rest.find('@')) != StringRef::npos;) {
      StringRef Name = Rest.substr(At + 1).take_while(isNameCharacter);
      bool IsReference = !Name.empty() && Rest.substr(At + 1 + Name.size()).starts_with("@");
      if (IsReference)
        add(Edit::replace(placeOf(Template, Rest.substr(At, Name.size() + 2)),
                          Values.count(Name) ? Values[Name.str()] : ""));
      Rest = Rest.substr(At + 1 + (IsReference ? Name.size() + 1 : 0));
    }
    if (isAutomakeFile(Template))
      addAutomakeRules(Template, Values, Output != Template.Path);
  }

  std::vector<Change> Changes;

private:
  void add(const Edit &New) {
    Changes.push_back({Rule::Autotools, ChangeKind::Portable, {New}, {}});
  }

  void addAutomakeRules(const File &Template, const ShellVariables &Values, bool IsWhole) {
    for (StringRef Line : split(Template.Text, '\n')) {
      auto [Keyword, Name] = getToken(Line = Line.split('#').first.rtrim());
      if (Line.empty() || isSpace(Line[0]) || !is_contained({"if", "else", "endif"}, Keyword))
        continue;
      Name = Name.trim();
      bool Negates = Name.consume_front("!");
      auto Found = Values.find((Name + "_TRUE").str());
      bool Holds = Found == Values.end() ? namesGpu(Name) : Found->second.empty();
      add(Edit::replace(placeOf(Template, Line), Keyword != "if"    ? Keyword
                                                 : Holds != Negates ? "ifeq (1,1)"
                                                                    : "ifeq (1,0)"));
    }
    if (!IsWhole)
      return;
    std::string Head, Tail = "\n";
    for (const auto &[Name, Text] : Values)
      if (Text.find('#') == std::string::npos && Name != "PATH" && !StringRef(Text).ends_with("\\"))
        Head += (Twine(Name) + " = " + Text + "\n").str();
    for (const std::string &Name : primaries()) {
      StringRef Kind = StringRef(Name).ends_with("PROGRAMS")      ? "programs"
                       : StringRef(Name).ends_with("LTLIBRARIES") ? "libraries"
                                                                  : "archives";
      Tail += ("hipshift_" + Kind + " += $(" + Name + ")\n").str();
      if (StringRef(Name).starts_with("check_") || StringRef(Name).starts_with("EXTRA_"))
        Tail += "hipshift_others += $(" + Name + ")\n";
    }
    Span Whole = placeOf(Template, StringRef(Template.Text).substr(Template.contentStart()));
    add(Edit::before(Whole, Head));
    add(Edit::after(Whole, Tail + resource("mappings/build/automake.mk")));
  }

  /// The variables that list what Automake builds. Any of the package's files may set them.
  const std::set<std::string> &primaries() {
    for (const File *Part :
         std::exchange(HasPrimaries, true) ? ArrayRef<const File *>() : ArrayRef(Own.Templates))
      for (StringRef Line : split(Part->Text, '\n'))
        if (StringRef Name = Line.ltrim(' ').take_while(isNameCharacter);
            Name.ends_with("_PROGRAMS") || Name.ends_with("LIBRARIES"))
          Primaries.insert(Name.str());
    return Primaries;
  }

  const Package &Own;
  const Configuration &Chosen;
  std::set<std::string> Primaries;
  bool HasPrimaries = false;
};

/// The output and the template of an entry such as `config.h:config.hin`.
std::pair<std::string, std::string> pathsOf(const Package &Own, StringRef Entry) {
  auto [Output, Template] = Entry.split(':');
  return {joinPaths(Own.Folder, Output),
          joinPaths(Own.Folder,
                    Template.empty() ? Output.str() + ".in" : Template.split(':').first.str())};
}

/// For each template that configure fills in, the path of what it makes.
std::map<FileId, std::string> outputsOf(const FileSet &Files, const Package &Own,
                                        const Configuration &Chosen) {
  std::vector<std::string> Entries = Chosen.Files;
  for (const File *Template : Own.Source ? ArrayRef<const File *>() : ArrayRef(Own.Templates))
    Entries.push_back(pathFrom(Own.Folder, StringRef(Template->Path).drop_back(3)));
  std::map<FileId, std::string> Outputs;
  std::set<std::string> Taken;
  for (const std::string &Entry : Entries) {
    auto [Output, Path] = pathsOf(Own, Entry);
    const File *Template = Files.find(Output + ".am");
    Template = Template ? Template : Files.find(Path);
    if (Template && is_contained(Own.Templates, Template) && Taken.insert(Output).second)
      Outputs[Template->Id] = Output;
  }
  for (const File *Fragment : Own.Templates)
    if (isAutomakeFile(*Fragment) && !StringRef(Fragment->Path).ends_with("Makefile.am"))
      Outputs.try_emplace(Fragment->Id, Fragment->Path);
  return Outputs;
}

void addHeaders(const FileSet &Files, const Package &Own, Evaluation &Result) {
  const Configuration &Chosen = Result.Chosen;
  for (const std::string &Entry : concat<const std::string>(Chosen.Headers, Chosen.Files)) {
    auto [Output, Path] = pathsOf(Own, Entry);
    const File *Template = Files.find(Path);
    bool IsCode = Template && Template->isCode();
    if (IsCode || is_contained(Chosen.Headers, Entry))
      Result.Model.Configured.push_back({IsCode ? Template->Id : Own.first().Id, Output});
  }
  for (Unit &Source : Result.Model.Units) {
    erase(Source.Flags.Defines, make::PlatformMacro);
    Source.Flags.FoldersAreKnown = false;
    for (const auto &[Name, Text] : Chosen.Macros)
      if (!Chosen.Headers.empty() && Text.find('\n') == std::string::npos)
        Source.Flags.Defines.push_back((Twine(Name) + "=" + Text).str());
  }
}

} // namespace

Evaluation readMakefiles(const FileSet &Files, const Mappings &Tables, const Package &Own,
                         Configuration Chosen) {
  Evaluation Result{std::move(Chosen), {}, {}};
  std::map<FileId, std::string> Outputs = outputsOf(Files, Own, Result.Chosen);
  Filler Edits(Own, Result.Chosen);
  std::set<StringRef> Made;
  for (const auto &[Id, Output] : Outputs) {
    Edits.fill(Files[Id], Output);
    Made.insert(Output);
  }
  Rewrite Filled = applyChanges(Files, Edits.Changes);
  // The copy has the same ids. Only its Makefiles need their text.
  FileSet Copy(Files.root().str());
  for (const File &Old : Files) {
    auto Output = Outputs.find(Old.Id);
    bool IsRead = (Output != Outputs.end() && !StringRef(Old.Path).ends_with(".pc.in")) ||
                  is_contained(Own.Companions, &Old);
    File New{NoFile,
             Old.Path,
             Old.DisplayPath,
             FileKind::Other,
             Old.IsTemplate && !IsRead,
             false,
             false,
             Old.Mode,
             {}};
    if (IsRead || Old.Kind == FileKind::Link)
      New.Text = Filled.textOf(Old);
    if (IsRead || Old.isCode() || Old.Kind == FileKind::Link)
      New.Kind = IsRead ? FileKind::Makefile : Old.Kind;
    if (Output != Outputs.end())
      New.Path = Output->second;
    else if (Made.count(Old.Path))
      New.Path += "/stale";
    Copy.add(std::move(New));
  }
  make::Tree Project(Copy);
  for (const auto &[Id, Text] : Project.makefiles())
    if (Text.Error)
      Result.SyntaxErrors[Id] = {Filled.original(Project.locate(Text.Error->Where)),
                                 Text.Error->Message};
  Result.Runs = make::readMake(Project, Tables, Result.Model);
  for (Target &Linked : Result.Model.Targets)
    Linked.Where = Linked.Where.valid() ? Filled.original(Linked.Where) : Linked.Where;
  for (make::Evaluation &Run : Result.Runs) {
    auto Restore = [&](Span &Where) { Where = Where.valid() ? Filled.original(Where) : Where; };
    for (make::Invocation &Command : Run.Invocations)
      Restore(Command.Where);
    for (Download &Fetched : Run.Steps.Downloads)
      Restore(Fetched.Where);
    for (ReaderLimit &Limit : Run.Steps.Limits)
      Restore(Limit.Where);
    for_each(Run.Steps.WrittenCode, Restore);
  }
  addHeaders(Files, Own, Result);
  return Result;
}

} // namespace hipshift::autotools
