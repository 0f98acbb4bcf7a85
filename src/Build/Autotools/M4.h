// The syntax of m4 with Autoconf's quotes, without loss, and as much of its expansion as turns a
// configure.ac into a plain shell script.

#ifndef HIPSHIFT_BUILD_AUTOTOOLS_M4_H
#define HIPSHIFT_BUILD_AUTOTOOLS_M4_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace hipshift::autotools {

/// A piece of the text's top level.
struct M4Piece {
  llvm::StringRef Text;
  llvm::StringRef Macro = {};                  ///< Empty unless it names one, as `AC_INIT` does.
  std::vector<llvm::StringRef> Arguments = {}; ///< With their quotes.
};

struct M4Syntax {
  std::vector<M4Piece> Pieces; ///< They cover all the text, whatever its bytes.
  /// A quote or an argument list that does not end.
  std::optional<llvm::StringRef> Unclosed;

  std::string print() const;
};

M4Syntax parseM4(llvm::StringRef Text);

/// The text of a file that `m4_include` names. Empty if there is none.
using M4Finder = llvm::function_ref<llvm::StringRef(llvm::StringRef Path)>;

/// Expands Text with the macros of mappings/build/autoconf.m4, and those that Libraries define.
/// Other macros of Autoconf's expand to nothing. Absent if the expansion does not end.
std::optional<std::string> expandM4(llvm::StringRef Text, llvm::ArrayRef<llvm::StringRef> Libraries,
                                    M4Finder Find);

} // namespace hipshift::autotools

#endif
