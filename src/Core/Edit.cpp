#include "hipshift/Core/Edit.h"

using namespace llvm;

namespace hipshift {

// At one offset: wraps close from the inside out, then come plain insertions, then wraps open from
// the outside in, and last comes the replacement of what follows.
constexpr int64_t Band = int64_t{1} << 40;

Edit Edit::replace(Span Where, const Twine &Text) { return {Where, {Piece{Text.str()}}, 2 * Band}; }

Edit Edit::replace(Span Where, ArrayRef<Piece> Pieces) {
  return {Where, {Pieces.begin(), Pieces.end()}, 2 * Band};
}

Edit Edit::insert(FileId File, uint32_t Offset, const Twine &Text) {
  return {{File, Offset, Offset}, {Piece{Text.str()}}, 0};
}

Edit Edit::before(Span Wrapped, const Twine &Text) {
  return {Wrapped.start(), {Piece{Text.str()}}, Band - Wrapped.size()};
}

Edit Edit::after(Span Wrapped, const Twine &Text) {
  return {Wrapped.finish(), {Piece{Text.str()}}, Wrapped.size() - Band};
}

} // namespace hipshift
