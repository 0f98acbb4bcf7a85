// Finds the words of shell, m4 and Make text that name the toolkit, with no regard to its syntax.

#ifndef HIPSHIFT_BUILD_AUTOTOOLS_WORDS_H
#define HIPSHIFT_BUILD_AUTOTOOLS_WORDS_H

#include "hipshift/Core/File.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace hipshift::autotools {

Span placeOf(const File &In, llvm::StringRef Part);

/// Before and After are the rest of the word's line.
using WordVisitor =
    llvm::function_ref<void(llvm::StringRef Word, llvm::StringRef Before, llvm::StringRef After)>;

/// Visits the names and the paths that are outside comments.
void forEachWord(llvm::StringRef Text, WordVisitor Visit);

/// The toolkit's folder in a word such as `-L/usr/local/cuda/lib64`, with any reference to a
/// version that ends it. Empty if there is none.
llvm::StringRef toolkitRootIn(llvm::StringRef Word, llvm::StringRef Before, llvm::StringRef After);
/// The same for a script, in which `/usr` counts too if it is the start of nvcc's path.
llvm::StringRef rootInScript(llvm::StringRef Word, llvm::StringRef Before, llvm::StringRef After);

} // namespace hipshift::autotools

#endif
