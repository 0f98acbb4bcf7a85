// The net under all rules: whatever Clang still rejects in the final text is manual work.

#include "Stages.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/Facts/Errors.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Project/PythonEnvironment.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {
namespace {

class Checker {
public:
  Checker(const RuleContext &Context, Findings &Out) : Context(Context), Out(Out) {
    for (const Diagnostic &Said : Out.Diagnostics) {
      if (Said.Level != Severity::Error || !Said.Where.valid())
        continue;
      Explained.insert(lineOf(Said.Where));
      for (const Note &Other : Said.Notes)
        if (Other.Where.valid())
          Explained.insert(lineOf(Other.Where));
    }
    if (!Context.Facts.of<CompilerError>().empty())
      for (const Change &Made : Out.Changes)
        Edited.insert(lineOf(Made.Edits.front().Where));
  }

  void run() {
    for (const MissingInclude &Missing : Context.Facts.of<MissingInclude>())
      Incomplete.insert(checkOf(Missing));
    // What stands in for a configured header is a guess.
    for (const ProjectUnit &Unit : Context.Code.Units)
      if (any_of(Unit.Closure, [&](FileId Id) { return Context.Files[Id].IsTemplate; }))
        WithStandIns.insert(Unit.File);
    for (const MissingInclude &Missing : Context.Facts.of<MissingInclude>())
      reportMissing(Missing);
    // The default build on the newest release speaks first, and the others add only what is new.
    std::vector<const CompilerError *> Errors;
    append_range(Errors, make_pointer_range(Context.Facts.of<CompilerError>()));
    auto RankOf = [&](const CompilerError *Error) {
      return std::tuple(!Context.Code.variantOf(*Error).Built, Error->OlderRocm != 0, Error);
    };
    llvm::sort(Errors, [&](const CompilerError *A, const CompilerError *B) {
      return RankOf(A) < RankOf(B);
    });
    for (const CompilerError *Error : Errors)
      if (isTrusted(*Error) && !Explained.contains(lineOf(Error->Where)) &&
          none_of(Error->Uses,
                  [&](Span Use) { return Use.valid() && Explained.contains(lineOf(Use)); }))
        report(*Error);
  }

private:
  using CheckId = std::tuple<FileId, uint16_t, uint8_t>;
  static CheckId checkOf(const Fact &Found) { return {Found.Unit, Found.Variant, Found.OlderRocm}; }

  std::pair<FileId, uint32_t> lineOf(Span Where) const {
    return {Where.File, lineStart(Context.Files[Where.File].Text, Where.Begin)};
  }

  static std::string releaseOf(const Fact &Found) { return "ROCm " + utostr(Found.OlderRocm); }
  static std::string adviceFor(const Fact &Found) {
    return "; write it another way, or pass --rocm-version " + utostr(Found.OlderRocm + 1) +
           ".0 if the port need not build on older releases";
  }

  void reportMissing(const MissingInclude &Missing) {
    const ScannedFile &Scan = Context.scan(Missing.Where.File);
    // The fact is at the end of the directive.
    Span Where = Missing.Where;
    const UnitVariant &Unit = Context.Code.variantOf(Missing);
    for (const Include &Line : Scan.Includes)
      if (Line.Where.Begin <= Missing.Where.Begin + 1 &&
          Missing.Where.Begin < Scan.Directives[Line.Directive].Lines.End)
        Where = Line.Where;
    if (Explained.contains(lineOf(Where)) || !Unit.Built)
      return;
    if (Missing.OlderRocm) {
      if (!Incomplete.contains({Missing.Unit, Missing.Variant, 0}))
        Out.error(Rule::NeedsNewerRocm, Where,
                  releaseOf(Missing) + " has no '" + Missing.Header + "'" + adviceFor(Missing));
      return;
    }
    const HeaderRow *Row = Context.Tables.findHeader(Missing.Header);
    if (Row && !is_contained(Row->targetsFor(Missing.Header), Missing.Header))
      Out.error(Rule::CompileError, Where,
                "this build includes CUDA's '" + Missing.Header +
                    "' through a macro or from text that is not ported; include HIP's header here");
    else if (isTorchHeader(Missing.Header) && findTorchHeaders().empty())
      reportMissingTorch(Where);
    else if (Unit.Flags.FoldersAreKnown && !Row && Context.Files.text(Where) == Missing.Header)
      Out.error(Rule::MissingHeader, Where,
                "the build stops here: '" + Missing.Header +
                    "' is in none of the folders that it searches; install it, or name its folder "
                    "with -I");
    else
      Out.warning(Rule::Unchecked, Where,
                  "cannot find '" + Missing.Header +
                      "', so the files that include "
                      "it are not fully checked; name its folder with -I");
  }

  void reportMissingTorch(Span Where) {
    if (!std::exchange(MissesTorch, true))
      Out.warning(Rule::Unchecked, Where,
                  "the active Python environment has no PyTorch, so the files that include its "
                  "headers get only the edits that are safe without a check; activate one with any "
                  "build of PyTorch, and port again");
  }

  /// Errors that follow from a missing header, or that g++ would not raise, prove nothing.
  bool isTrusted(const CompilerError &Error) const {
    const UnitVariant &Unit = Context.Code.variantOf(Error);
    if (!Unit.Built && Unit.Settings.empty())
      return false;
    if (Incomplete.contains(checkOf(Error)) ||
        (WithStandIns.contains(Error.Unit) && !Unit.Flags.Observed))
      return Error.Kind == ErrorKind::WrongExecutionSpace && !mayLackSpace(Error);
    return Unit.Lang == Language::Hip || Error.Kind == ErrorKind::UndeclaredName ||
           Error.NamesHip || Edited.contains(lineOf(Error.Where));
  }

  /// An undeclared word in the function's head may be a macro for `__global__` or `__device__`.
  bool mayLackSpace(const CompilerError &Error) const {
    const ScannedFile &Scan = Context.scan(Error.Where.File);
    const Scope *Function = Scan.functionAt(Scan.tokenAt(Error.Where.Begin));
    return Function && !Function->Head.empty() &&
           !Context.Facts.within<CompilerError>(Scan.span(Function->Head)).empty();
  }

  void report(const CompilerError &Error) {
    if (!Reported.insert(lineOf(Error.Where)).second)
      return;
    if (const UnitVariant &Unit = Context.Code.variantOf(Error); !Unit.Built)
      return reportUnder(Unit.Settings.front(), Error);
    Diagnostic &Made = Error.OlderRocm
                           ? Out.error(Rule::NeedsNewerRocm, Error.Where,
                                       "only " + releaseOf(Error) + " rejects this (" +
                                           Error.Message + ")" + adviceFor(Error))
                           : Out.error(Rule::CompileError, Error.Where,
                                       "HIP's compiler rejects the ported code: " + Error.Message);
    if (!Error.Uses.empty() && Error.Uses.front().valid())
      Made.note(Error.Uses.front(), "reached from here");
  }

  /// One warning stands for all the errors of a setting, and has the first few others as notes.
  void reportUnder(StringRef Setting, const CompilerError &Error) {
    constexpr size_t MostNotes = 3;
    auto [Known, IsNew] = BySetting.try_emplace(Setting, Out.Diagnostics.size());
    if (IsNew)
      Out.warning(Rule::CompileError, Error.Where,
                  "with " + Setting + ", HIP's compiler rejects the ported code: " + Error.Message);
    else if (Diagnostic &First = Out.Diagnostics[Known->second]; First.Notes.size() < MostNotes)
      First.note(Error.Where, Error.Message);
  }

  const RuleContext &Context;
  Findings &Out;
  DenseSet<std::pair<FileId, uint32_t>> Explained;
  DenseSet<std::pair<FileId, uint32_t>> Edited;
  DenseSet<std::pair<FileId, uint32_t>> Reported;
  DenseSet<CheckId> Incomplete;
  DenseSet<FileId> WithStandIns;
  bool MissesTorch = false;
  std::map<StringRef, size_t> BySetting; ///< The index of its warning.
};

} // namespace

void reportCompilerErrors(const RuleContext &Context, Findings &Out) {
  Checker(Context, Out).run();
}

} // namespace hipshift
