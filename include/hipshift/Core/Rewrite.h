// Applies changes to files, and maps places in the result back to the original.
//
// The result does not depend on the order of the changes. Equal edits count once. An edit inside
// text that another removes is moot, and a rename gives way to any other edit of the same bytes.
// Every other overlap keeps one change whole and reports the other.

#ifndef HIPSHIFT_CORE_REWRITE_H
#define HIPSHIFT_CORE_REWRITE_H

#include "hipshift/Core/Diagnostic.h"
#include "hipshift/Core/Edit.h"
#include <map>

namespace hipshift {

class EditedText {
public:
  /// A run of the new text: a copy of the original from Source.Begin on, or what replaced Source.
  struct Segment {
    uint32_t Begin = 0;
    Span Source;
    bool Copied = false;
  };

  std::string Text;
  std::vector<Segment> Segments;

  /// The original bytes behind [Begin, End). New text stands for all that it replaced.
  Span original(uint32_t Begin, uint32_t End) const;
};

struct Rewrite {
  /// Only the files that have an edit.
  std::map<FileId, EditedText> Texts;
  std::vector<Diagnostic> Conflicts;

  llvm::StringRef textOf(const File &Original) const;
  Span original(Span Edited) const;
};

Rewrite applyChanges(const FileSet &Files, llvm::ArrayRef<Change> Changes);

} // namespace hipshift

#endif
