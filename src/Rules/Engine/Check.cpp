// The net under all rules: whatever Clang still rejects in the final text is manual work.

#include "Stages.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/Facts/Errors.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/DenseSet.h"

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
      reportMissing(Missing);
    for (const ProjectUnit &Unit : Context.Code.Units)
      if (any_of(Unit.Closure, [&](FileId Id) { return Context.Files[Id].IsTemplate; }))
        Incomplete.insert(Unit.File);
    for (const CompilerError &Error : Context.Facts.of<CompilerError>())
      if (isTrusted(Error) && !Explained.contains(lineOf(Error.Where)) &&
          none_of(Error.Uses,
                  [&](Span Use) { return Use.valid() && Explained.contains(lineOf(Use)); }))
        report(Error);
  }

private:
  std::pair<FileId, uint32_t> lineOf(Span Where) const {
    return {Where.File, lineStart(Context.Files[Where.File].Text, Where.Begin)};
  }

  void reportMissing(const MissingInclude &Missing) {
    Incomplete.insert(Missing.Unit);
    const ScannedFile &Scan = Context.scan(Missing.Where.File);
    // The fact is at the end of the directive.
    Span Where = Missing.Where;
    const ProjectUnit &Unit = *Context.Code.findUnit(Missing.Unit);
    for (const Include &Line : Scan.Includes)
      if (Line.Where.Begin <= Missing.Where.Begin + 1 &&
          Missing.Where.Begin < Scan.Directives[Line.Directive].Lines.End)
        Where = Line.Where;
    if (Explained.contains(lineOf(Where)) || !Unit.Built)
      return;
    const HeaderRow *Row = Context.Tables.findHeader(Missing.Header);
    if (Row && !is_contained(Row->targetsFor(Missing.Header), Missing.Header))
      Out.error(Rule::CompileError, Where,
                "this build includes CUDA's '" + Missing.Header +
                    "' through a macro or from text that is not ported; include HIP's header here");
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

  /// Errors that follow from a missing header, or that g++ would not raise, prove nothing.
  bool isTrusted(const CompilerError &Error) const {
    const ProjectUnit &Unit = *Context.Code.findUnit(Error.Unit);
    if (!Unit.Built)
      return false;

    if (Incomplete.contains(Error.Unit))
      return Error.Kind == ErrorKind::WrongExecutionSpace;
    return Unit.Lang == Language::Hip || Error.Kind == ErrorKind::UndeclaredName ||
           Error.NamesHip || Edited.contains(lineOf(Error.Where));
  }

  void report(const CompilerError &Error) {
    if (!Reported.insert(lineOf(Error.Where)).second)
      return;
    Diagnostic &Made = Out.error(Rule::CompileError, Error.Where,
                                 "HIP's compiler rejects the ported code: " + Error.Message);
    if (!Error.Uses.empty() && Error.Uses.front().valid())
      Made.note(Error.Uses.front(), "reached from here");
  }

  const RuleContext &Context;
  Findings &Out;
  DenseSet<std::pair<FileId, uint32_t>> Explained;
  DenseSet<std::pair<FileId, uint32_t>> Edited;
  DenseSet<std::pair<FileId, uint32_t>> Reported;
  DenseSet<FileId> Incomplete;
};

} // namespace

void reportCompilerErrors(const RuleContext &Context, Findings &Out) {
  Checker(Context, Out).run();
}

} // namespace hipshift
