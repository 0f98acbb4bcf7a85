// Edits to the original text, and the changes that group them.
//
// Edits name places in the original file, so they can be made in any order and by rules that know
// nothing of each other. An edit may quote text that it replaces; other edits inside a quotation
// still apply, which is how arguments move without losing their own renames.

#ifndef HIPSHIFT_CORE_EDIT_H
#define HIPSHIFT_CORE_EDIT_H

#include "hipshift/Core/File.h"
#include "hipshift/Core/Rule.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"
#include <string>
#include <vector>

namespace hipshift {

/// New text, followed by a quotation of the original if Quote is valid.
struct Piece {
  std::string Text;
  Span Quote = {};
};

struct Edit {
  Span Where;
  llvm::SmallVector<Piece, 1> Pieces;
  /// Orders insertions at one offset, so that wraps nest. Lower comes first.
  int64_t Order = 0;

  static Edit replace(Span Where, const llvm::Twine &Text);
  /// Every quotation must lie inside Where.
  static Edit replace(Span Where, llvm::ArrayRef<Piece> Pieces);
  static Edit remove(Span Where) { return replace(Where, ""); }
  static Edit insert(FileId File, uint32_t Offset, const llvm::Twine &Text);
  /// The two halves of a wrap. Either may also be used alone.
  static Edit before(Span Wrapped, const llvm::Twine &Text);
  static Edit after(Span Wrapped, const llvm::Twine &Text);
};

enum class ChangeKind : uint8_t {
  Rename,   ///< A CUDA name or header becomes HIP's. An alias could do the same.
  Portable, ///< The result is also valid CUDA, with the same meaning.
  HipOnly,  ///< The result is right only under HIP.
};

/// Edits that apply together or not at all.
struct Change {
  Rule Id{};
  ChangeKind Kind = ChangeKind::Portable;
  llvm::SmallVector<Edit, 1> Edits;
  /// Headers that the new text needs, such as `hipshift/warp.h` or `cstring`.
  std::vector<std::string> Headers;

  Change &needs(llvm::StringRef Header) {
    Headers.push_back(Header.str());
    return *this;
  }
};

} // namespace hipshift

#endif
