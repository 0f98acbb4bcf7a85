#include "Trust.h"
#include "Rules/Names/NameFinder.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Mappings/Dialect.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace hipshift {

Trust::Trust(const RuleContext &Context, ArrayRef<Change> Changes)
    : Context(Context), Changes(Changes) {
  for (const MissingInclude &Missing : Context.Facts.of<MissingInclude>())
    Incomplete.insert(checkOf(Missing));
  if (Context.Facts.of<CompilerError>().empty())
    return;
  for (const Change &Made : Changes)
    EditedLines.insert(Context.lineOf(Made.Edits.front().Where));
  for (const Source &In : Context.Code.Sources)
    if (In.file().IsTemplate)
      for (const uint32_t Index :
           In.Scan.findAny({"define", "undef", "cmakedefine", "cmakedefine01", "mesondefine"}))
        if (In.Scan.isWord(Index + 1))
          Guessed.insert(In.Scan.text(Index + 1));
  DenseSet<FileId> WithStandIns;
  for (const ProjectUnit &Unit : Context.Code.Units)
    if (any_of(Unit.Closure, [&](FileId Id) { return Context.Files[Id].IsTemplate; }))
      WithStandIns.insert(Unit.File);
  for (const CompilerError &Error : Context.Facts.of<CompilerError>())
    if (WithStandIns.contains(Error.Unit) && !Context.Code.variantOf(Error).Flags.Observed &&
        !lacksHeader(checkOf(Error)) && !isImplicitCall(Error) && mayFollowFromGuess(Error))
      Doubts.try_emplace(checkOf(Error), &Error);
}

/// Does its line, or a condition around it, name a guessed macro? Those that switch the GPU code
/// on are no guess.
bool Trust::dependsOnGuess(Span Where) const {
  if (!Where.valid() || !Context.Code.find(Where.File))
    return false;
  const ScannedFile &Scan = Context.scan(Where.File);
  const auto NamesGuess = [&](TokenRange Words, bool IsCondition) {
    return any_of(seq(Words.First, Words.End), [&](uint32_t Index) {
      const StringRef Word = Scan.text(Index);
      return Guessed.contains(Word) &&
             !(IsCondition && (Word.contains("CUDA") || Word.contains("GPU")));
    });
  };
  for (uint32_t Around = Scan.armAt(Where.Begin); Around != None; Around = Scan.Arms[Around].Parent)
    for (uint32_t Own = Scan.Arms[Around].First; Own <= Around; Own = Scan.Arms[Own].Next)
      if (NamesGuess(Scan.Directives[Scan.Arms[Own].Directive].operands(), /*IsCondition=*/true))
        return true;
  const StringRef Text = Scan.Source->Text;
  return NamesGuess(
      Scan.tokensIn({Where.File, lineStart(Text, Where.Begin), nextLineStart(Text, Where.Begin)}),
      /*IsCondition=*/false);
}

/// A wrong guess leaves out a declaration, takes an arm for another machine, or fills in nonsense.
bool Trust::mayFollowFromGuess(const CompilerError &Error) const {
  return Context.Files[Error.Where.File].IsTemplate || Error.Kind == ErrorKind::InFlags ||
         Error.Kind == ErrorKind::ErrorDirective ||
         (Error.Kind == ErrorKind::UndeclaredName && !Error.NamesHip &&
          !looksLikeCuda(Context.Files.text(Error.Where))) ||
         dependsOnGuess(Error.Where) ||
         any_of(Error.Uses, [&](Span Use) { return dependsOnGuess(Use); });
}

/// Does the first fault of its file break the syntax where the port wrote? Nothing that is missing
/// elsewhere does that.
bool Trust::isInOwnEdit(const CompilerError &Error) const {
  const Span Where = Error.Where;
  return Error.Kind == ErrorKind::Syntax && isLineEdited(Where) &&
         none_of(Context.Facts.of<CompilerError>(),
                 [&](const CompilerError &Other) {
                   return checkOf(Other) == checkOf(Error) && Other.Where.File == Where.File &&
                          Other.Where.Begin < Where.Begin;
                 }) &&
         any_of(Changes, [&](const Change &Made) {
           return any_of(Made.Edits, [&](const Edit &Own) {
             return Own.Where.File == Where.File && Own.Where.Begin == Where.Begin;
           });
         });
}

/// The host's C compiler only warns of a call with no declaration, as it did for the original.
bool Trust::isImplicitCall(const CompilerError &Error) const {
  if (Context.Code.variantOf(Error).Lang != Language::C || Error.NamesHip ||
      Error.Kind != ErrorKind::UndeclaredName || !Context.Code.find(Error.Where.File))
    return false;
  const ScannedFile &Scan = Context.scan(Error.Where.File);
  const uint32_t Token = Scan.tokenAt(Error.Where.Begin);
  const StringRef Name = Scan.text(Token);
  return Scan.is(Token + 1, "(") && !looksLikeCuda(Name) && !Context.Tables.mentions(Name) &&
         !findImplied(Name);
}

/// An undeclared word in the function's head may be a macro for `__global__` or `__device__`.
bool Trust::mayLackSpace(const CompilerError &Error) const {
  const ScannedFile &Scan = Context.scan(Error.Where.File);
  const Scope *Function = Scan.functionAt(Scan.tokenAt(Error.Where.Begin));
  return Function && !Function->Head.empty() &&
         !Context.Facts.within<CompilerError>(Scan.span(Function->Head)).empty();
}

bool Trust::holds(const CompilerError &Error) const {
  const UnitVariant &Unit = Context.Code.variantOf(Error);
  if (!Unit.Built && Unit.Settings.empty())
    return false;
  if (Error.Kind == ErrorKind::InFlags && Unit.Lang == Language::Hip)
    return true;
  if (lacksHeader(checkOf(Error)) || Doubts.count(checkOf(Error)) != 0)
    return (Error.Kind == ErrorKind::WrongExecutionSpace && !mayLackSpace(Error)) ||
           isInOwnEdit(Error);
  return !isImplicitCall(Error) &&
         (Unit.Lang == Language::Hip || Error.Kind == ErrorKind::UndeclaredName || Error.NamesHip ||
          isLineEdited(Error.Where));
}

} // namespace hipshift
