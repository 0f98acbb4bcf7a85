// Splits shell text into simple commands and words, and tells which program a command runs.
//
// This is as much of the shell's syntax as finding a compiler's command line needs. Any text can
// be split; what is unbalanced runs to the end.

#ifndef HIPSHIFT_BUILD_MAKE_WORDS_H
#define HIPSHIFT_BUILD_MAKE_WORDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace hipshift::make {

/// Who reads the text first, and so what `$` and `#` mean in it.
enum class Reader : uint8_t { Make, Shell };

struct Word {
  llvm::StringRef Raw;
  std::string Text; ///< Without its quotes. References are kept as they are spelled.

  bool isQuoted() const { return Raw != Text; }
};

struct Command {
  std::vector<Word> Words; ///< Never empty. Redirections are left out.
  llvm::StringRef Before;  ///< The operator before it, as `&&` or `|`.

  llvm::StringRef text() const;
  std::vector<std::string> texts(size_t From = 0) const;
};

std::vector<Command> splitCommands(llvm::StringRef Text, Reader By);

/// The commands inside each `$(...)` or pair of backquotes of a shell word.
std::vector<llvm::StringRef> substitutedCommands(llvm::StringRef Raw);

/// The length of `NAME=` if the word starts so, or zero.
size_t assignedNameSize(llvm::StringRef Word);

/// The kinds of mappings/build/programs.tsv.
enum class Program : uint8_t {
  Unknown,
  Nvcc,
  Wrapper, ///< A script that hands all C++ to nvcc.
  Driver,  ///< The port's own hip-cc.
  Hipcc,
  Host,
  Archiver,
  Make,
  Launcher, ///< Runs the command that follows it.
  Printer,
  Finder,
  GpuQuery,
  SystemQuery,
  Nvidia, ///< A program of NVIDIA's that a port cannot stand in for.
};

Program programNamed(llvm::StringRef Path);
/// What to do about a query, or a program of NVIDIA's.
llvm::StringRef adviceFor(llvm::StringRef Path);

inline bool isNvcc(Program Kind) { return Kind == Program::Nvcc; }

inline bool takesNvccFlags(Program Kind) {
  return Kind == Program::Nvcc || Kind == Program::Wrapper || Kind == Program::Driver;
}

/// The index of the word that names the program, after assignments and launchers.
size_t programIndex(llvm::ArrayRef<Word> Words);

} // namespace hipshift::make

#endif
