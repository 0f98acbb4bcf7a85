// Sources that a build keeps in the strings of a script, as for PyTorch's `load_inline`.
//
// Each joins the tree as a file of its own while the sources are ported. Its edits and diagnostics
// are then moved to the strings that it came from, and the file is dropped.

#ifndef HIPSHIFT_BUILD_EMBEDDEDSOURCES_H
#define HIPSHIFT_BUILD_EMBEDDEDSOURCES_H

#include "hipshift/Core/Findings.h"
#include "hipshift/Core/Port.h"
#include "hipshift/Project/BuildModel.h"

namespace hipshift {

/// Where one byte of a string's value is spelled.
struct ByteOrigin {
  Span Where;              ///< Not valid for a byte that the script computes.
  llvm::StringRef Opening; ///< The prefix and the quote of its literal, in the script's text.
  bool DoublesBraces = false;
  bool DoublesPercent = false;
};

struct EmbeddedSource {
  File Own;
  std::vector<ByteOrigin> Origins; ///< One for each byte of its text.
  Span Use;                        ///< The call that compiles it.
  Language Lang = Language::Hip;
  CompileFlags Flags;
};

class EmbeddedSources {
public:
  /// Adds the sources to the files and to the model.
  EmbeddedSources(std::vector<EmbeddedSource> Sources, FileSet &Files, BuildModel &Model);

  void moveToScripts(const FileSet &Files, Findings &Found) const;
  void dropFrom(Port &Result) const;

private:
  bool holds(Span Where) const {
    return Where.File >= First && Where.File - First < Sources.size();
  }

  std::vector<EmbeddedSource> Sources;
  FileId First;
};

} // namespace hipshift

#endif
