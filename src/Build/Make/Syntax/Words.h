// Splits shell text into simple commands and words.
//
// This is as much of the shell's syntax as finding a compiler's command line needs. Any text can
// be split; what is unbalanced runs to the end.

#ifndef HIPSHIFT_BUILD_MAKE_WORDS_H
#define HIPSHIFT_BUILD_MAKE_WORDS_H

#include "Build/Make/Programs.h"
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

/// The index of the word that names the program, after assignments and launchers.
size_t programIndex(llvm::ArrayRef<Word> Words);

} // namespace hipshift::make

#endif
