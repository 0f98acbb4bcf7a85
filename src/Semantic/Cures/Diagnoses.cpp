// Turns Clang's errors and warnings into facts, each at the place in the project that led to it.

#include "Cures.h"
#include "Semantic/Collect/Collectors.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace hipshift {
namespace {

class Recorder : public DiagnosticConsumer {
public:
  explicit Recorder(Parse &Unit) : Unit(Unit) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level, const clang::Diagnostic &Info) override {
    if (Level != DiagnosticsEngine::Note)
      finish();
    SmallString<256> Message;
    Info.FormatDiagnostic(Message);
    Group.push_back({Info.getID(),
                     Level >= DiagnosticsEngine::Error,
                     Info.getLocation(),
                     std::string(Message),
                     {Info.getRanges().begin(), Info.getRanges().end()},
                     {Info.getFixItHints().begin(), Info.getFixItHints().end()},
                     Unit.Compiler.hasSema() ? Unit.Compiler.getSema().CurContext : nullptr});
  }

  /// Handles the diagnostic whose notes have now all arrived.
  void finish() override {
    if (Group.empty())
      return;
    const ClangReport &Own = Group.front();
    if (Own.IsError)
      addError(Own, findCure(Unit, Group));
    else if (Unit.inProject(Own.Where))
      addWarning(Own);
    Group.clear();
  }

private:
  void addWarning(const ClangReport &Own) {
    if (Own.Id == diag::warn_falloff_nonvoid)
      return void(Unit.add(FactKind::MissingReturn, Unit.spelled(Own.Where)));
    StringRef Flag =
        Unit.Compiler.getDiagnostics().getDiagnosticIDs()->getWarningOptionForDiag(Own.Id);
    if (!Flag.empty() && Warned.insert((Flag + Own.quoted().take_front(3)).str()).second)
      Unit.add(FactKind::CompilerWarning, Unit.used(Own.Where), Flag, Own.quoted());
  }

  /// An error in a system header is reported where the project's code led to it.
  void addError(const ClangReport &Own, StringRef Category) {
    SmallVector<SourceLocation> Places;
    for (const ClangReport &Each : Group)
      if (Unit.inProject(Each.Where) && (&Each == &Own || !Unit.inProject(Own.Where) ||
                                         StringRef(Each.Message).starts_with("in instantiation")))
        Places.push_back(Each.Where);
    if (Places.empty() && Own.Where.isValid())
      Places.push_back(includeThatLedTo(Own.Where));
    if (!Unit.isHip() && Own.Where.isValid() && !Unit.inProject(Own.Where) &&
        Unit.sources().getFilename(Unit.sources().getExpansionLoc(Own.Where)).contains("/roc"))
      Unit.add(FactKind::NeedsHipCompiler, {Unit.Job.What.File, 0, 0});
    Span Where = Places.empty() ? Span() : Unit.spelled(Places.front());
    if (!Where.valid() && !Places.empty())
      Where = Unit.used(Places.front());
    Fact &Error =
        Unit.add(FactKind::CompilerError, Where.valid() ? Where : Span{Unit.Job.What.File, 0, 0},
                 Category, Own.Message);
    for (SourceLocation Each : Places)
      if (Span Use = Unit.used(Each); Use.valid() && Use != Error.Where)
        Error.Related.push_back(Use);
  }

  SourceLocation includeThatLedTo(SourceLocation Where) const {
    while (Where.isValid() && !Unit.inProject(Where))
      Where = Unit.sources().getIncludeLoc(
          Unit.sources().getFileID(Unit.sources().getExpansionLoc(Where)));
    return Where;
  }

  Parse &Unit;
  std::vector<ClangReport> Group;
  llvm::StringSet<> Warned;
};

} // namespace

std::unique_ptr<DiagnosticConsumer> watchDiagnostics(Parse &Unit) {
  return std::make_unique<Recorder>(Unit);
}

} // namespace hipshift
