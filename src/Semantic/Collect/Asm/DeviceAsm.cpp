// Finds the assembly in device code, wherever its text came from.

#include "Semantic/Collect/CollectContext.h"
#include "Semantic/Collect/HipLibrary.h"
#include "hipshift/Core/Facts/Device.h"
#include "clang/AST/Stmt.h"

using namespace clang;

namespace hipshift {
namespace {

class Collector : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  /// A function for both sides is compiled for the device only if device code calls it.
  bool VisitGCCAsmStmt(GCCAsmStmt *Asm) override {
    if (Function && !runsOnHost(*Function))
      if (const Span Use = Unit.used(Asm->getAsmLoc()); Use.valid())
        Unit.add<DeviceAsm>(Unit.spelled(Asm->getAsmLoc()), Asm->getAsmString(), Use);
    return true;
  }
};

} // namespace

void collectDeviceAsm(CollectContext &Unit) {
  if (Unit.OnDevice)
    Collector(Unit).run();
}

} // namespace hipshift
