// Turns Clang's errors and warnings into facts, each at the place in the project that led to it.

#include "Cures.h"
#include "Semantic/Collect/Collectors.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace hipshift {
namespace {

class Recorder : public DiagnosticConsumer {
public:
  explicit Recorder(CollectContext &Unit) : Unit(Unit) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level, const clang::Diagnostic &Info) override {
    if (Level != DiagnosticsEngine::Note)
      finish();
    Group.emplace_back(Level, Info,
                       Unit.Compiler.hasSema() ? Unit.Compiler.getSema().CurContext : nullptr);
  }

  /// The collectors run next, and read these facts.
  void EndSourceFile() override { finish(); }

  /// Handles the diagnostic whose notes have now all arrived.
  void finish() override {
    if (Group.empty())
      return;
    const ClangReport &Own = Group.front();
    if (Own.IsError)
      addError(Own, findCure(Unit, Group));
    else if (Unit.inProject(Own.Where) ||
             (Own.Where.isValid() && Unit.Job.What.Flags.WarningsAreErrors))
      addWarning(Own);
    Group.clear();
  }

private:
  void addWarning(const ClangReport &Own) {
    if (Own.Id == diag::warn_falloff_nonvoid)
      return Unit.add<MissingReturn>(Unit.spelled(Own.Where));
    StringRef Flag =
        Unit.Compiler.getDiagnostics().getDiagnosticIDs()->getWarningOptionForDiag(Own.Id);
    const bool NamesHip = Own.name(0).starts_with("hip");
    Span Where = Unit.used(Own.Where);
    if (!Flag.empty() && Warned.emplace(Flag, NamesHip).second)
      Unit.add<CompilerWarning>(Where.valid() ? Where : Span{Unit.Job.What.File, 0, 0}, Flag,
                                NamesHip);
  }

  /// An error in a system header is reported where the project's code led to it.
  void addError(const ClangReport &Own, ErrorKind Kind) {
    SmallVector<SourceLocation> Places;
    for (const ClangReport &Report : Group)
      if (Unit.inProject(Report.Where) &&
          (&Report == &Own || !Unit.inProject(Own.Where) || Report.isInstantiationNote()))
        Places.push_back(Report.Where);
    if (Places.empty() && Own.Where.isValid())
      Places.push_back(includeThatLedTo(Own.Where));
    if (!Unit.isHip() && Own.Where.isValid() && !Unit.inProject(Own.Where) &&
        Unit.sources().getFilename(Unit.sources().getExpansionLoc(Own.Where)).contains("/roc"))
      Unit.add<NeedsHipCompiler>({Unit.Job.What.File, 0, 0});
    Span Where = Places.empty() ? Span() : Unit.spelled(Places.front());
    if (!Where.valid() && !Places.empty())
      Where = Unit.used(Places.front());
    std::string Message = messageWithReason();
    if (Own.Id == diag::err_pp_hash_error)
      Kind = ErrorKind::ErrorDirective;
    if (!Where.valid()) {
      Where = {Unit.Job.What.File, 0, 0};
      // No line of the project leads here, so a flag does.
      if (Places.empty() || Places.front().isInvalid()) {
        Kind = ErrorKind::InFlags;
        Message += describeOutside(Own.Where);
      }
    }
    std::vector<Span> Uses;
    for (SourceLocation Place : Places)
      if (Span Use = Unit.used(Place); Use.valid() && Use != Where)
        Uses.push_back(Use);
    constexpr size_t MostNotes = 3;
    std::vector<std::string> Notes;
    std::vector<Span> NotePlaces;
    for (const ClangReport &Note : llvm::drop_begin(Group)) {
      if (Notes.size() == MostNotes || Note.isInstantiationNote() ||
          StringRef(Message).contains(Note.Message))
        continue;
      NotePlaces.push_back(Unit.inProject(Note.Where) ? Unit.spelled(Note.Where) : Span());
      Notes.push_back(Note.Message +
                      (NotePlaces.back().valid() ? "" : describeOutside(Note.Where)));
    }
    Unit.add<CompilerError>(Where, Kind, Message, Uses, Own.namesHip(), isInRocm(Own.Where), Notes,
                            NotePlaces);
  }

  StringRef fileOf(SourceLocation Where) const {
    return Where.isValid() ? Unit.sources().getFilename(Unit.sources().getExpansionLoc(Where)) : "";
  }

  bool isInRocm(SourceLocation Where) const {
    StringRef Folder = fileOf(Where).rsplit("/include/").second;
    return !Unit.inProject(Where) &&
           (Folder.starts_with("hip") || Folder.starts_with("roc") ||
            Folder.starts_with("thrust/") || fileOf(Where).contains("/hipshift/"));
  }

  /// Names a place outside the project, in words that do not depend on where things are installed.
  std::string describeOutside(SourceLocation Where) const {
    if (Where.isInvalid())
      return "";
    if (StringRef Path = fileOf(Where); !Path.empty())
      return ", in " + llvm::sys::path::filename(Path).str();
    // Clang reads the flags as lines of a file of its own.
    auto [Id, Offset] = Unit.sources().getDecomposedExpansionLoc(Where);
    StringRef Text = Unit.sources().getBufferData(Id);
    return ", in '" + Text.substr(Text.rfind('\n', Offset) + 1).split('\n').first.str() + "'";
  }

  /// Why a call has no candidate is in the notes. Of many candidates, none is more likely meant.
  std::string messageWithReason() const {
    constexpr size_t MostReasons = 2;
    SmallVector<StringRef> Reasons;
    for (const ClangReport &Note : llvm::drop_begin(Group))
      if (llvm::is_contained({diag::note_ovl_candidate_bad_target,
                              diag::note_ovl_candidate_bad_conv, diag::note_ovl_candidate_arity,
                              diag::note_ovl_candidate_arity_one,
                              diag::note_ovl_candidate_substitution_failure,
                              diag::note_ovl_candidate_explicit_arg_mismatch_named,
                              diag::note_ovl_candidate_inconsistent_deduction},
                             Note.Id))
        Reasons.push_back(Note.Message);
    const std::string &Message = Group.front().Message;
    return Reasons.empty() || Reasons.size() > MostReasons
               ? Message
               : Message + " (" + llvm::join(Reasons, "; ") + ")";
  }

  SourceLocation includeThatLedTo(SourceLocation Where) const {
    while (Where.isValid() && !Unit.inProject(Where))
      Where = Unit.sources().getIncludeLoc(
          Unit.sources().getFileID(Unit.sources().getExpansionLoc(Where)));
    return Where;
  }

  CollectContext &Unit;
  std::vector<ClangReport> Group;
  std::set<std::pair<StringRef, bool>> Warned;
};

} // namespace

std::unique_ptr<DiagnosticConsumer> watchDiagnostics(CollectContext &Unit) {
  return std::make_unique<Recorder>(Unit);
}

} // namespace hipshift
