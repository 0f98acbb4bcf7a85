// Runs every stage of a port on files in memory. It writes nothing but its cache.

#ifndef HIPSHIFT_DRIVER_PIPELINE_H
#define HIPSHIFT_DRIVER_PIPELINE_H

#include "hipshift/Build/Build.h"
#include "hipshift/Core/Port.h"
#include "llvm/Support/Error.h"
#include <functional>

namespace hipshift {

/// What a build of an earlier port of the same files showed.
struct ObservedBuild {
  std::string Folder;          ///< That port's, resolved. Empty if there was no build.
  std::string CompileCommands; ///< A file that lists how each source was compiled there.
};

struct PortOptions {
  BuildOptions Build;
  std::string RocmPath;        ///< Parse with this ROCm's headers, not the bundled ones.
  std::string CudaPath;        ///< A toolkit whose headers may add diagnostics.
  std::string CompileCommands; ///< The folder or file that `-p` names.
  ObservedBuild Observed;
  CompileFlags Flags; ///< From the command line, with absolute folders.
  std::vector<std::string> MappingFiles;
  /// If not empty, the paths in the file set that are ported. The others only give facts.
  std::vector<std::string> Only;
  /// Under KeepCuda, the paths of the files that are to have HIP's names all the same.
  std::set<std::string> WithHipNames;
  bool PortBuildFiles = true; ///< False when single files are converted.
  bool LaunchMacro = false;   ///< Write `hipLaunchKernelGGL` in place of `<<< >>>`.
  bool Lexical = false;
  unsigned Jobs = 0; ///< 0 for one on each core.
  unsigned ParseSeconds = 120;
  std::string CacheFolder; ///< Empty for no cache.
  std::string TraceParts;  ///< Where workers leave their parts of a time trace.
  /// Called as units are parsed.
  std::function<void(llvm::StringRef Stage, size_t Done, size_t Total)> Progress;
  /// If set, called once with the facts that the final text rests on, as lines of text.
  std::function<void(llvm::StringRef Lines)> DumpFacts;
};

/// Fails only if an option names something that cannot be used. Trouble with one file is a
/// diagnostic, and the others are still ported.
llvm::Expected<Port> runPipeline(FileSet Files, const PortOptions &Options);

} // namespace hipshift

#endif
