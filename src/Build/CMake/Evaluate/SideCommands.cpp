// The commands that copy, write, generate or download sources, and those that run scripts.

#include "Build/CMake/Names.h"
#include "Build/SidePrograms.h"
#include "Configuration.h"
#include "hipshift/Project/CudaSigns.h"
#include "hipshift/Project/Discover.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

Values from(Values Args, StringRef Keyword) {
  Values Rest = Args.drop_until([&](StringRef Word) { return Word == Keyword; });
  return Rest.drop_front(!Rest.empty());
}

bool holdsCuda(Values Args) {
  return any_of(Args, [](StringRef Text) { return findCudaCode(Text, CudaCode::Unportable); });
}

class SideCommandReader {
public:
  SideCommandReader(const Command &Call, Interpreter &State, Configuration &Out)
      : Call(Call), State(State), Out(Out) {}

  void read(Values Args) {
    StringRef Name = Call.Name;
    if (Name == "file" && Args.size() > 2)
      readFile(Args[0], Args.drop_front());
    else if (Name == "add_custom_command" || Name == "execute_process")
      readCommands(Args);
    else if (Name == "add_custom_target")
      readCustomTarget(Args);
    else if (Name == "fetchcontent_declare" || Name == "externalproject_add")
      addDownload(Args[0], Args);
    else if (Name == "cpmaddpackage" || Name == "cpmfindpackage")
      readCpm(Args);
    else if (Name.starts_with("check_") && Name.contains("source_") && holdsCuda(Args) &&
             Call.text(Name.starts_with("check_source_")).contains("${"))
      Out.Steps.WrittenCode.push_back(Call.NameSpan);
  }

private:
  const File *find(StringRef Path) const { return State.fileAt(State.absolute(Path)); }

  std::string inBuildFolder(StringRef Path) const {
    return joinPaths(State.get("CMAKE_CURRENT_BINARY_DIR"), Path);
  }

  void addCopy(StringRef From, StringRef To) {
    const File *Source = find(From);
    if (Source && Source->isCode() && !find(inBuildFolder(To)) &&
        classifyName(To).Kind <= FileKind::Header)
      Out.Configured[inBuildFolder(To)] = Source->Id;
  }

  void addDownload(StringRef Name, Values Args) {
    // One that names a folder and no address is in the tree, and so is ported.
    if (Name.empty() || any_of(Args, [](StringRef Word) {
          return Word == "URL" || Word.ends_with("_REPOSITORY") || Word == "DOWNLOAD_COMMAND";
        }))
      Out.Steps.addDownload(Call.NameSpan, Name, Args, [&](StringRef Path) { return find(Path); });
  }

  void readCpm(Values Args) {
    if (Args.size() > 1)
      return addDownload(from(Args, "NAME").empty() ? "" : from(Args, "NAME")[0], Args);
    // As in `gh:owner/name@1.0`.
    StringRef Address = StringRef(Args[0]).take_until([](char C) { return C == '@' || C == '#'; });
    addDownload(sys::path::stem(Address), {"URL"});
  }

  void readFile(StringRef Mode, Values Args) {
    Values Output = from(Args, "OUTPUT"), Input = from(Args, "INPUT");
    if (is_contained({"COPY_FILE", "RENAME", "CREATE_LINK"}, Mode))
      addCopy(Args[0], Args[1]);
    else if (Mode == "GENERATE" && !Input.empty() && !Output.empty())
      addCopy(Input[0], Output[0]);
    else if (Mode == "DOWNLOAD" || Mode == "ARCHIVE_EXTRACT")
      addDownload("", Args);
    else if ((Mode == "WRITE" || Mode == "APPEND") && holdsCuda(Args))
      Out.WrittenCuda.emplace(State.absolute(Args[0]), Call.NameSpan);
    else if (!Output.empty() && holdsCuda(Args))
      Out.WrittenCuda.emplace(inBuildFolder(Output[0]), Call.NameSpan);
  }

  /// Such a target is in the default build if it says so, or if it makes files for another.
  void readCustomTarget(Values Args) {
    if (is_contained(Args, "ALL") || is_contained(Args, "BYPRODUCTS"))
      readCommands(Args);
    else
      Out.CustomTargets[Args[0]] = {&Call, Args};
  }

  void readCommand(Values Words) {
    // ${CMAKE_COMMAND} has no value here, so such a command starts with its option.
    if (Words.size() > 1 && Words[0] == "-E")
      Words = Words.drop_front();
    if (Words.size() == 3 &&
        (StringRef(Words[0]).starts_with("copy") || StringRef(Words[0]).starts_with("create_") ||
         sideProgramNamed(Words[0]) == SideProgram::Copier))
      addCopy(Words[1], Words[2]);
    // So does one of ${GIT_EXECUTABLE}.
    List Named = Words;
    if (!Words.empty() && Words[0] == "clone")
      Named.insert(Named.begin(), "git");
    Out.Steps.addCommand(Call.NameSpan, Named, Call.Name == "execute_process",
                         [&](StringRef Path) { return find(Path); });
  }

  void readCommands(Values Args) {
    for (Values Rest = from(Args, "COMMAND"); !Rest.empty(); Rest = from(Rest, "COMMAND"))
      readCommand(Rest.take_until(isCustomCommandKeyword));
    // What a command makes of a template is taken to be that template, filled in.
    for (const std::string &Output : from(Args, "OUTPUT").take_until(isCustomCommandKeyword))
      for (const std::string &Word : Args)
        if (const File *Source = find(Word); Source && Source->IsTemplate)
          addCopy(Word, Output);
  }

  const Command &Call;
  Interpreter &State;
  Configuration &Out;
};

} // namespace

void readSideCommand(const Command &Call, Values Args, Interpreter &State, Configuration &Out) {
  SideCommandReader(Call, State, Out).read(Args);
  if (Call.Name != "add_dependencies" || !Out.target(Args[0]))
    return;
  for (const std::string &Name : Args.drop_front())
    if (auto Needed = Out.CustomTargets.extract(Name)) {
      auto &[Declared, Own] = Needed.mapped();
      Own.emplace_back("ALL");
      SideCommandReader(*Declared, State, Out).read(Own);
    }
}

void findWrittenSources(Configuration &Out) {
  std::set<StringRef> Compiled;
  for (DeclaredTarget &Target : Out.Targets)
    for (const std::string &Source : Target.Props["SOURCES"])
      Compiled.insert(sys::path::filename(Source));
  for (const auto &[Path, Where] : Out.WrittenCuda)
    if (Compiled.count(sys::path::filename(Path)) || classifyName(Path).Kind == FileKind::Header)
      Out.Steps.WrittenCode.push_back(Where);
}

} // namespace hipshift::cmake
