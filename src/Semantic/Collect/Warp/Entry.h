// One kernel or device function under analysis, and the checks that are made of it.

#ifndef HIPSHIFT_SEMANTIC_WARP_ENTRY_H
#define HIPSHIFT_SEMANTIC_WARP_ENTRY_H

#include "Semantic/Collect/CollectContext.h"
#include "Trace.h"
#include "clang/AST/Attr.h"

namespace hipshift::warp {

/// A kernel, or a device function whose callers this unit may not have.
class Entry {
public:
  Entry(CollectContext &Unit, Values &Sources, Summaries &Contents,
        const clang::FunctionDecl &Function, BlockShape Shape, bool CalledHere)
      : Unit(Unit), Sources(Sources), Function(Function), Steps(Sources, Contents, Function),
        Threads(Sources, Shape), CalledHere(CalledHere) {}

  CollectContext &Unit;
  Values &Sources;
  const clang::FunctionDecl &Function;
  const Trace Steps;
  Block Threads;
  /// Set by a check that finds two warps of a wavefront to need each other.
  bool NeedsSpreading = false;

  bool isKernel() const { return Function.hasAttr<clang::CUDAGlobalAttr>(); }
  /// How At, which is in that frame, is reached.
  Route routeTo(const clang::Stmt &At, const Frame *In) const;
  void addDependence(const clang::Stmt &At, const Frame *In, Rendezvous Kind, Crowd Nearest,
                     llvm::StringRef Callee);

private:
  const bool CalledHere;
};

void checkSpins(Entry &Start);
void checkSplitMeetings(Entry &Start);
void checkExchanges(Entry &Start);

/// The statements around a lock that the lanes can run one at a time, if there are such.
std::optional<CriticalSection> sectionOf(const Entry &Start, const Event &Lock);

} // namespace hipshift::warp

#endif
