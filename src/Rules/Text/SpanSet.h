// Parts of the project's text, kept sorted and disjoint so that a place is found quickly.

#ifndef HIPSHIFT_RULES_TEXT_SPANSET_H
#define HIPSHIFT_RULES_TEXT_SPANSET_H

#include "hipshift/Core/File.h"
#include "llvm/ADT/STLExtras.h"
#include <vector>

namespace hipshift {

class SpanSet {
public:
  /// Spans must come in order. Those that touch become one.
  void append(Span Next) {
    if (!Spans.empty() && Spans.back().File == Next.File && Next.Begin <= Spans.back().End)
      Spans.back().End = std::max(Spans.back().End, Next.End);
    else
      Spans.push_back(Next);
  }

  /// The part in which Where starts. Invalid if there is none.
  Span around(Span Where) const {
    auto After =
        llvm::partition_point(Spans, [&](Span Part) { return !(Where.start() < Part.start()); });
    return After != Spans.begin() && After[-1].contains(Where.start()) ? After[-1] : Span();
  }
  bool contains(Span Where) const { return around(Where).valid(); }

private:
  std::vector<Span> Spans;
};

} // namespace hipshift

#endif
