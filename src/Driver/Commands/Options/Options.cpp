#include "Options.h"
#include "Driver/Commands/Commands.h"
#include "hipshift/Core/Resources.h"
#include "hipshift/Store/Disk.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hipshift {

Expected<std::vector<std::string>> checkedArchitectures(const Settings &Chosen) {
  std::vector<std::string> Names;
  for (const std::string &List : Chosen.Architectures) {
    SmallVector<StringRef> Words;
    SplitString(List, Words, ",; ");
    for (StringRef Name : Words) {
      if (!Regex("^gfx([0-9][0-9a-f]{2,3}|[0-9]+(-[0-9]+)?-generic)(:[a-z]+[+-])*$").match(Name))
        return usageError("--offload-arch: '" + Name +
                          "' is not an AMD GPU; name one such as gfx90a, gfx942 or gfx1100");
      if (!is_contained(Names, Name))
        Names.push_back(Name.str());
    }
  }
  return Names;
}

static Expected<BuildOptions> makeBuildOptions(const Settings &Chosen) {
  BuildOptions Options;
  if (Error Bad = checkedArchitectures(Chosen).moveInto(Options.Architectures))
    return Bad;
  if (!Chosen.RocmVersion.empty()) {
    if (Options.Rocm.tryParse(Chosen.RocmVersion))
      return usageError("--rocm-version: '" + Chosen.RocmVersion + "' is not a version like 6.4");
    if (Options.Rocm == VersionTuple(6) && !Options.Rocm.getMinor())
      Options.Rocm = VersionTuple(6, 4);
    if (Options.Rocm < VersionTuple(6, 4))
      return usageError("--rocm-version: ports need ROCm 6.4 or later, not " + Chosen.RocmVersion);
  }
  Options.KeepCuda = Chosen.KeepCuda.value_or(false);
  Options.FullSupport = Chosen.FullSupport.value_or(false);
  if (!Chosen.Switch.empty()) {
    if (!Regex("^[A-Za-z_][A-Za-z0-9_]*$").match(Chosen.Switch))
      return usageError("--hip-switch: '" + Chosen.Switch + "' is not an identifier");
    Options.Switch = Chosen.Switch;
  }
  return Options;
}

static Error checkNamedThings(const Settings &Chosen) {
  for (const auto &[Option, Path] : {std::pair("--rocm-path", Chosen.RocmPath),
                                     {"--cuda-path", Chosen.CudaPath},
                                     {"-p", Chosen.CompileCommands}})
    if (!Path.empty() && !sys::fs::exists(Path))
      return usageError(Twine(Option) + ": '" + Path + "' does not exist");
  for (const std::string &Name : Chosen.Allowed)
    if (!findRule(Name))
      return usageError("--allow: there is no rule '" + Name + "'");
  return Error::success();
}

Expected<PortOptions> makePortOptions(const Settings &Chosen, const Console &Screen) {
  PortOptions Options;
  if (Error Bad = checkNamedThings(Chosen))
    return Bad;
  if (Error Bad = makeBuildOptions(Chosen).moveInto(Options.Build))
    return Bad;
  for (const std::string &Folder : Chosen.IncludeFolders)
    if (Error Bad = resolvePath(Folder).moveInto(Options.Flags.IncludeFolders.emplace_back()))
      return Bad;
  for (const std::string &Header : Chosen.ForcedIncludes) {
    std::string &Forced = Options.Flags.ForcedIncludes.emplace_back(Header);
    if (sys::fs::exists(Header))
      if (Error Bad = resolvePath(Header).moveInto(Forced))
        return Bad;
  }
  Options.Flags.Defines = Chosen.Defines;
  Options.Flags.Standard = Chosen.Standard;
  Options.RocmPath = Chosen.RocmPath;
  Options.CudaPath = Chosen.CudaPath;
  Options.CompileCommands = Chosen.CompileCommands;
  Options.Observed = {Chosen.BuiltIn, Chosen.BuiltCommands};
  Options.MappingFiles = Chosen.Mappings;
  Options.Lexical = Chosen.Lexical.value_or(false);
  Options.Jobs = Chosen.Jobs.value_or(Options.Jobs);
  Options.ParseSeconds = Chosen.ParseSeconds.value_or(Options.ParseSeconds);
  if (SmallString<128> Cache; Chosen.Cache.value_or(true) && sys::path::cache_directory(Cache))
    Options.CacheFolder = joinPaths(Cache, "hipshift");
  Options.TraceParts = Chosen.TraceParts;
  Options.Progress = Screen.progressMeter();
  if (Chosen.DumpFacts)
    Options.DumpFacts = [Clear = Options.Progress](StringRef Lines) {
      Clear("", 0, 0);
      errs() << Lines;
    };
  return Options;
}

Expected<Port> makePort(FileSet Files, std::vector<Diagnostic> Earlier, const PortOptions &Options,
                        const Settings &Chosen) {
  Expected<Port> Made = runPipeline(std::move(Files), Options);
  Options.Progress("", 0, 0);
  if (!Made)
    return usageError(toString(Made.takeError()));
  append_range(Made->Diagnostics, Earlier);
  sortDiagnostics(Made->Diagnostics);
  erase_if(Made->Diagnostics, [&](const Diagnostic &Found) {
    bool IsSilenced =
        Found.Level != Severity::Failure && is_contained(Chosen.Allowed, nameOf(Found.Id));
    if (IsSilenced && Found.Level == Severity::Error)
      ++Made->SilencedErrors[Found.Id];
    return IsSilenced;
  });
  return Made;
}

static bool hasLevel(ArrayRef<Diagnostic> Diagnostics, Severity Level) {
  return any_of(Diagnostics, [&](const Diagnostic &Found) { return Found.Level == Level; });
}

Exit exitCodeFor(ArrayRef<Diagnostic> Diagnostics) {
  return hasLevel(Diagnostics, Severity::Failure) ? Exit::Failed : Exit::Done;
}

Exit exitCodeFor(const Port &Made, const Settings &Chosen) {
  if (hasLevel(Made.Diagnostics, Severity::Failure))
    return Exit::Failed;
  bool IsUnchecked = Chosen.Strict.value_or(false) && Made.UncheckedBuiltUnits > 0;
  return IsUnchecked || hasLevel(Made.Diagnostics, Severity::Error) ? Exit::ManualWork : Exit::Done;
}

} // namespace hipshift
