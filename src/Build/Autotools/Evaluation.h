// What `./configure && make` would run for one package, found without running anything.

#ifndef HIPSHIFT_BUILD_AUTOTOOLS_EVALUATION_H
#define HIPSHIFT_BUILD_AUTOTOOLS_EVALUATION_H

#include "Build/Make/Evaluate/Evaluation.h"
#include "Build/Probes.h"
#include "Package.h"
#include "Shell.h"

namespace hipshift::autotools {

/// Starts the names of the compilers that configure chooses, to tell them from those that a
/// Makefile spells itself.
constexpr llvm::StringLiteral ConfiguredCompiler = "configured-";

/// What configure decides.
struct Configuration {
  ShellVariables Variables;
  std::map<std::string, std::string> Macros;
  /// What it writes, each as `OUTPUT` or `OUTPUT:TEMPLATE`, from the package's folder.
  std::vector<std::string> Files, Headers;
  std::vector<std::string> Options; ///< As `--with-cuda`.
  size_t Stops = 0;                 ///< The errors that are reached.
  std::string NvidiaProbe; ///< The first thing that it looks for and only NVIDIA's machine has.
  bool GaveUp = false;
};

/// The variables that hold the toolkit's folder, and that configure may read from its environment.
std::set<std::string> toolkitVariables(const Package &Own);

/// Script is what configure.ac expands to. Given are configure's arguments.
Configuration configure(const make::Tree &Machine, const Mappings &Tables, const Package &Own,
                        llvm::StringRef Script, llvm::ArrayRef<std::string> Given, Vendor Kind);

/// All places are in the original files.
struct Evaluation {
  Configuration Chosen;
  std::vector<make::Evaluation> Runs;
  BuildModel Model;
  /// Those of the Makefiles, once they are filled in.
  std::map<FileId, std::pair<Span, std::string>> SyntaxErrors = {};
};

/// Fills in the package's Makefiles, and reads them.
Evaluation readMakefiles(const FileSet &Files, const Mappings &Tables, const Package &Own,
                         Configuration Chosen);

} // namespace hipshift::autotools

#endif
