// Reads nvcc's command line and translates it for Clang, by mappings/build/nvcc-flags.tsv.
//
// It serves the editors and the readers of build files. Flags that only a running build knows go
// through support/make/nvcc-flags.sh, and one table of tests holds both to the same answers.
//
// Words come with their quotes removed. They may hold references that only the build can expand,
// as `$(X)`, `${X}` or `$<...>`; those are carried over as text and never split.

#ifndef HIPSHIFT_BUILD_NVCCFLAGS_H
#define HIPSHIFT_BUILD_NVCCFLAGS_H

#include "hipshift/Mappings/Mappings.h"
#include "hipshift/Project/BuildModel.h"
#include <optional>

namespace hipshift {

enum class FlagValue : uint8_t { None, One, List };

/// What a build editor must know of a flag beyond its new spelling.
enum class FlagRole : uint8_t {
  Plain,
  Arch,     ///< Names NVIDIA architectures. The editor supplies AMD's.
  Compiler, ///< Names the host compiler.
  File,     ///< Names a file of more flags.
  Forward,  ///< Makes nvcc hand the flags that it does not know to the host compiler.
  Host,     ///< Hands flags to the host compiler.
  Language,
  Library,
  Linker,
  Path, ///< Names a file or folder, which may be in double quotes.
  Rdc,
  Step, ///< Chooses what nvcc makes or does, as `-dlink`, `-fatbin` and `-lib` do.
};

struct NvccFlag {
  llvm::StringRef Name; ///< The long spelling. `--rdc=true` is the row for that one value.
  llvm::StringRef Short;
  FlagValue Takes = FlagValue::None;
  Status State = Status::Exact;
  FlagRole Role = FlagRole::Plain;
  llvm::StringRef Hip; ///< Clang's words, with `$1` for the value. Empty if the flag is dropped.
  llvm::StringRef Note;
};

/// One flag with its value, or one word that is no flag of nvcc's.
struct NvccOption {
  size_t First = 0; ///< It is the words [First, First + Count).
  size_t Count = 1;
  const NvccFlag *Flag = nullptr; ///< Null for an input, a reference or an unknown flag.
  std::string Value;
  /// The words that Clang needs instead, if they differ. Empty to drop the option.
  std::optional<std::vector<std::string>> Replacement;
  /// The translation depends on a reference, or on a value that is not among the words, so only
  /// the build can make it. There is no replacement.
  bool Deferred = false;

  bool is(llvm::StringRef Name) const { return Flag && Flag->Name.split('=').first == Name; }
  bool has(FlagRole Role) const { return Flag && Flag->Role == Role; }
};

llvm::ArrayRef<NvccFlag> nvccFlags();

/// What becomes of a flag that nvcc does not know. CMake has nvcc forward those.
enum class UnknownFlags : uint8_t { Stay, GoToHost };

/// Covers all of Words, in order. Toolkit folders stay as they are: see ToolkitPaths.h. A toolkit
/// library becomes ROCm's, and one that ROCm lacks is dropped, as its uses are errors in sources.
std::vector<NvccOption> translateNvccFlags(llvm::ArrayRef<std::string> Words,
                                           const Mappings &Tables,
                                           UnknownFlags Unknown = UnknownFlags::Stay);

/// Clang's words for flags that nvcc handed to the host compiler, by mappings/build/host-flags.tsv.
std::vector<std::string> translateHostFlags(llvm::ArrayRef<std::string> Flags);

/// What a compiler's command line says about its sources.
struct CompileCommand {
  struct Input {
    std::string Path; ///< As it is spelled.
    /// Absent for objects, libraries and anything else that is not compiled.
    std::optional<Language> Lang;
  };
  CompileFlags Flags; ///< With folders as seen from the project's root, and none of the toolkit's.
  std::vector<Input> Inputs;
  std::vector<std::string> Libraries; ///< The names after `-l`, as ROCm has them.
  std::string Output;
  bool Links = true;
  bool Shared = false;
  bool DeviceLinkOnly = false;
  bool Rdc = false;
};

/// Splits a command line as GCC splits a response file.
std::vector<std::string> shellWords(llvm::StringRef Text);

/// HIP's and the support headers need C++14, which a ported build gives a source that asks for
/// less.
void raiseStandard(Unit &Source);

enum class FlagDialect : uint8_t { Nvcc, Gcc };

/// Reads the words after the compiler's name. Folder is where the command runs, relative to the
/// project's root or absolute. Flags whose values hold references are left out.
CompileCommand readCompileCommand(llvm::ArrayRef<std::string> Words, FlagDialect Dialect,
                                  llvm::StringRef Folder, const Mappings &Tables);

} // namespace hipshift

#endif
