// Stands in for hipify-perl, hipify-clang and their wrapper scripts: their flags, the places where
// they write and their statistics, with hipshift's conversion. docs/hipify.md has the differences.

#include "Driver/Commands/Commands.h"
#include "Driver/Commands/Convert/GeneratedHeaders.h"
#include "Driver/Commands/Options/Options.h"
#include "Driver/Commands/Options/Paths.h"
#include "HipifyFlags.h"
#include "hipshift/Core/Resources.h"
#include "hipshift/Project/Discover.h"
#include "hipshift/Project/Load.h"
#include "hipshift/Report/Reports.h"
#include "hipshift/Scan/ScannedFile.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

namespace hipshift {
namespace {

enum class Wrapper : uint8_t { None, ConvertInPlace, Examine };

struct FrontEnd {
  StringLiteral Name;
  HipifyTool Tool;
  Wrapper Wraps;
};

constexpr FrontEnd FrontEnds[] = {
    {"hipify-perl", HipifyTool::Perl, Wrapper::None},
    {"hipify-clang", HipifyTool::Clang, Wrapper::None},
    {"hipconvertinplace-perl.sh", HipifyTool::Perl, Wrapper::ConvertInPlace},
    {"hipconvertinplace.sh", HipifyTool::Clang, Wrapper::ConvertInPlace},
    {"hipexamine-perl.sh", HipifyTool::Perl, Wrapper::Examine},
    {"hipexamine.sh", HipifyTool::Clang, Wrapper::Examine},
};

} // namespace

static const FrontEnd *findFrontEnd(StringRef Name) {
  const FrontEnd *Found = find_if(FrontEnds, [&](const auto &Each) { return Each.Name == Name; });
  return Found == std::end(FrontEnds) ? nullptr : Found;
}

bool isHipifyName(StringRef Name) { return findFrontEnd(Name); }

/// Replaces the wrappers' folders with the files in them.
static Error listWrappedFiles(HipifyRequest &Asked, std::vector<Diagnostic> &Problems) {
  if (!is_contained({"all", "sources", "headers"}, Asked.Filter))
    return usageError("-filter takes all, sources or headers, not '" + Asked.Filter + "'");
  for (const std::string &Folder : std::exchange(Asked.Common.Inputs, {})) {
    Expected<Settings> Chosen = loadSettings(Asked.Common, Folder, /*Upwards=*/false);
    if (!Chosen)
      return Chosen.takeError();
    Expected<Discovery> Found =
        discoverTree(Folder, {Chosen->Excludes, "", {}, Chosen->KeptIgnored});
    if (!Found)
      return Found.takeError();
    copy_if(Found->Diagnostics, std::back_inserter(Problems),
            [](const Diagnostic &Each) { return !Each.Where.valid(); });
    for (const File &Each : Found->Files)
      if (Each.isCode() && !Each.IsTemplate && sys::path::extension(Each.Path) != ".hip" &&
          Asked.Filter != (Each.Kind == FileKind::Header ? "sources" : "headers"))
        Asked.Common.Inputs.push_back(Each.DisplayPath);
  }
  return Error::success();
}

static bool isExcluded(const HipifyRequest &Asked, StringRef Input) {
  auto Absolute = [](StringRef Relative) {
    std::error_code Failed; // Without a current folder, only the names are compared.
    return joinPaths(std::filesystem::current_path(Failed).string(), Relative);
  };
  if (Asked.ExcludedFolders.empty() && Asked.ExcludedFiles.empty())
    return false;
  std::string Path = Absolute(Input);
  auto Holds = [&](StringRef Folder) {
    return isWithin(Path, Absolute(Folder)) ||
           StringRef(joinPaths("/", Input)).contains(joinPaths("/", Folder) + "/");
  };
  auto Names = [&](StringRef Name) {
    return Path == Absolute(Name) || StringRef(Path).ends_with(joinPaths("/", Name));
  };
  return any_of(Asked.ExcludedFolders, Holds) || any_of(Asked.ExcludedFiles, Names);
}

static void addLocalHeaders(HipifyRequest &Asked) {
  std::vector<std::string> &Inputs = Asked.Common.Inputs;
  size_t Named = Inputs.size();
  for (size_t At = 0; At < (Asked.LocalHeadersRecursive ? Inputs.size() : Named); ++At) {
    File Includer;
    // The conversion reports a file that cannot be loaded, and needs standard input for itself.
    if (Inputs[At] == "-" || errorToBool(loadText(Includer, Inputs[At]).takeError()))
      continue;
    std::vector<std::string> Folders = Asked.Common.Given.IncludeFolders;
    Folders.insert(Folders.begin(), folderOf(Inputs[At]));
    for (const Include &Line : scanFile(Includer).Includes) {
      auto Holder = find_if(Folders, [&](StringRef Folder) {
        return sys::fs::is_regular_file(joinPaths(Folder, Line.Name));
      });
      if (Line.Angled || Holder == Folders.end())
        continue;
      std::string Header = joinPaths(*Holder, Line.Name);
      if (!isSupportHeader(Header) &&
          none_of(Inputs, [&](StringRef Known) { return sys::fs::equivalent(Known, Header); }))
        Inputs.push_back(Header);
    }
  }
}

/// Where each input goes. Empty for standard output, or for nowhere.
static Expected<std::vector<std::string>> chooseOutputs(HipifyTool Tool, const HipifyRequest &Asked,
                                                        size_t Named) {
  const Request &Common = Asked.Common;
  std::vector<std::string> Paths;
  if (Error Bad = checkKeepsInputs(Asked.StatisticsFile, Common.Inputs, "-inplace"))
    return Bad;
  if (Asked.NoOutput || (Common.Output == "-" && !Common.InPlace))
    return Paths;
  if (Common.InPlace && (!Common.Output.empty() || !Asked.OutputFolder.empty()))
    return usageError("-inplace goes with neither -o nor -o-dir");
  if (!Common.Output.empty() && Named > 1)
    return usageError("-o takes the translation of one file, not of " + Twine(Named));
  if (Common.Output.empty() && (Common.InPlace || Tool == HipifyTool::Clang) &&
      is_contained(Common.Inputs, "-"))
    return usageError("standard input needs -o");
  if (Common.InPlace)
    return Common.Inputs;
  if (Tool == HipifyTool::Perl && Common.Output.empty())
    return Paths;
  Paths = Common.Inputs;
  if (!Asked.OutputFolder.empty())
    if (Error Bad = pathsInside(Asked.OutputFolder, Common.Inputs).moveInto(Paths))
      return Bad;
  for (std::string &Path : Paths)
    Path += ".hip";
  if (!Common.Output.empty())
    Paths.front() =
        Asked.OutputFolder.empty() ? Common.Output : joinPaths(Asked.OutputFolder, Common.Output);
  if (Error Bad = checkKeepsInputs(Paths, Common.Inputs, "-inplace"))
    return Bad;
  return Paths;
}

/// Keeps the original as FILE.prehip. A backup is never replaced: if a later run changes the file
/// again, it takes the first free name of FILE.prehip.1 and so on.
static Error backUp(const File &Original, const std::string &Path, bool WillChange) {
  for (unsigned Number = 0;; ++Number) {
    std::string Backup = Path + ".prehip" + (Number ? "." + utostr(Number) : "");
    if (sys::fs::is_symlink_file(Backup))
      continue;
    if (!sys::fs::exists(Backup))
      return writeFile(Backup, Original.Text, {Original.Mode, "", /*Durable=*/WillChange});
    auto Kept = MemoryBuffer::getFile(Backup);
    if (!WillChange || (Kept && (*Kept)->getBuffer() == Original.Text))
      return Error::success();
  }
}

static void writeOutputs(HipifyTool Tool, const HipifyRequest &Asked, Conversion &Converted,
                         ArrayRef<std::string> Outputs) {
  for (auto [Index, Input] : enumerate(Converted.Inputs)) {
    if (Input == NoFile)
      continue;
    if (Outputs.empty()) {
      // Nothing says where the script puts this text, so it must not depend on other files.
      outs() << selfContainedText(Converted, Input);
      continue;
    }
    const std::string &Path = Outputs[Index];
    bool Changes = Converted.changes(Input);
    if (Changes && Asked.Common.InPlace && sys::fs::is_symlink_file(Path)) {
      Converted.reportCannotWrite(Path, createStringError("this is a link; name the file itself"));
      continue;
    }
    if (Asked.Common.InPlace && Tool == HipifyTool::Perl && !isSupportHeader(Path)) {
      if (Error Bad = backUp(Converted.Made.Files[Input], Path, Changes)) {
        Converted.reportCannotWrite(Path + ".prehip", std::move(Bad));
        continue;
      }
    }
    if (Changes || !Asked.Common.InPlace)
      Converted.write(Input, Path, "");
  }
  outs().flush();
}

static void writeStatistics(const HipifyRequest &Asked, Conversion &Converted) {
  std::vector<FileId> Files = Converted.Inputs;
  erase(Files, NoFile);
  if (Asked.Statistics) {
    buffer_ostream Out(errs());
    printStatistics(Out, Converted.Made, Files);
  }
  if (!Asked.StatisticsCsv && Asked.StatisticsFile.empty())
    return;
  const std::vector<std::string> &Inputs = Asked.Common.Inputs;
  std::string Path = Asked.StatisticsFile;
  if (Path.empty())
    Path = joinPaths(Asked.OutputFolder,
                     (Inputs.size() == 1 ? sys::path::filename(Inputs[0]).str() : "sum_stat") +
                         ".csv");
  std::string Table;
  raw_string_ostream Out(Table);
  printStatisticsCsv(Out, Converted.Made, Files);
  if (Error Bad = writeNamedFile(Path, Table))
    Converted.reportCannotWrite(Path, std::move(Bad));
}

static void report(const HipifyRequest &Asked, Conversion &Converted, const Console &Screen) {
  Port &Made = Converted.Made;
  erase_if(Made.Diagnostics, [&](const Diagnostic &Each) {
    bool Listed = Each.Where.valid() && is_contained(Asked.Whitelist, Made.Files.text(Each.Where));
    return Each.Level != Severity::Failure && (Asked.QuietWarnings || Listed);
  });
  sortDiagnostics(Made.Diagnostics);
  Screen.report(Made.Files, Made.Diagnostics);
  if (Asked.Roc)
    errs() << "hipshift: warning: -roc changes nothing: the port uses hipBLAS and its relatives, "
              "which call the roc* libraries\n";
  // Only the flags that decide what the code means are worth a message.
  erase_if(Made.HipFlags, [](StringRef Flag) { return Flag.starts_with("-Wno-"); });
  if (!Asked.QuietWarnings && !Asked.NoOutput && !Made.HipFlags.empty())
    Screen.tell("Flags for the HIP compiler: " + shellCommand(Made.HipFlags) + "\n");
}

static Expected<Exit> convert(HipifyTool Tool, HipifyRequest &Asked,
                              ArrayRef<Diagnostic> Problems) {
  Console Screen(Asked.Common);
  Asked.Common.Given.KeepCuda = false;
  erase_if(Asked.Common.Inputs, [&](StringRef Input) { return isExcluded(Asked, Input); });
  size_t Named = Asked.Common.Inputs.size();
  if (Named == 0) {
    Screen.report({}, Problems);
    return exitCodeFor(Problems);
  }
  if (Asked.LocalHeaders || Asked.LocalHeadersRecursive)
    addLocalHeaders(Asked);
  Expected<std::vector<std::string>> Outputs = chooseOutputs(Tool, Asked, Named);
  if (!Outputs)
    return Outputs.takeError();
  Expected<Conversion> Converted = convertFiles(Asked.Common, Screen, Tool == HipifyTool::Perl);
  if (!Converted)
    return Converted.takeError();
  append_range(Converted->Made.Diagnostics, Problems);
  if (!Asked.NoOutput)
    writeOutputs(Tool, Asked, *Converted, *Outputs);
  writeStatistics(Asked, *Converted);
  report(Asked, *Converted, Screen);
  return exitCodeFor(Converted->Made.Diagnostics);
}

Expected<Exit> runHipify(StringRef Name, ArrayRef<std::string> Arguments) {
  const FrontEnd &Self = *findFrontEnd(Name);
  StringRef Operand = Self.Wraps == Wrapper::None ? "FILE" : "DIR";
  Expected<HipifyRequest> Asked = parseHipifyFlags(Self.Tool, Arguments);
  if (!Asked)
    return Asked.takeError();
  if (Asked->Help || Asked->Version || Asked->Versions) {
    outs() << "hipshift " << toolVersion() << ", as " << Name << '\n';
    if (Asked->Versions)
      outs() << "Reads CUDA up to 13.0 with Clang " LLVM_VERSION_STRING
                ", and writes for ROCm 6.4 and later\n";
    if (Asked->Help) {
      outs() << "Usage: " << Name << " [FLAGS] " << Operand << "..."
             << (Self.Tool == HipifyTool::Clang ? " [-- CLANG-FLAGS]" : "") << "\n\n";
      printHipifyFlags(outs(), Self.Tool);
    }
    return Exit::Done;
  }
  if (Asked->Common.Inputs.empty() && Self.Wraps == Wrapper::Examine)
    Asked->Common.Inputs = {"."};
  if (Asked->Common.Inputs.empty())
    return usageError(Name + " needs a " + Operand + "; -help lists the flags");
  std::vector<Diagnostic> Problems;
  if (Self.Wraps != Wrapper::None) {
    Asked->Statistics = true;
    (Self.Wraps == Wrapper::Examine ? Asked->NoOutput : Asked->Common.InPlace) = true;
    if (Error Bad = listWrappedFiles(*Asked, Problems))
      return Bad;
  }
  return convert(Self.Tool, *Asked, Problems);
}

} // namespace hipshift
