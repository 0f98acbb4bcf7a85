// The net under all rules: whatever Clang still rejects in the final text is manual work.

#include "Coverage.h"
#include "DeadArms.h"
#include "Rules/Names/NameFinder.h"
#include "Stages.h"
#include "Trust.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/Facts/Errors.h"
#include "hipshift/Core/Facts/Names.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Project/PythonEnvironment.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {
namespace {

class Checker {
public:
  Checker(const RuleContext &Context, Findings &Out)
      : Context(Context), Out(Out), Trusted(Context, Out.Changes) {
    for (const Diagnostic &Said : Out.Diagnostics) {
      if (Said.Level != Severity::Error || !Said.Where.valid())
        continue;
      Explained.insert(Context.lineOf(Said.Where));
      if (Said.Id == Rule::UnknownName)
        UnknownNames.insert(Context.Files.text(Said.Where));
      for (const Note &Other : Said.Notes)
        if (Other.Where.valid())
          Explained.insert(Context.lineOf(Other.Where));
    }
  }

  void run() {
    reportDoubt();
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
    erase_if(Errors, [&](const CompilerError *Error) {
      return !Trusted.holds(*Error) || isExplained(*Error);
    });
    for (const CompilerError *Error : Errors)
      if (Error->Kind == ErrorKind::ErrorDirective)
        Stops.try_emplace(checkOf(*Error), Error);
    for (const CompilerError *Error : Errors)
      sortIn(*Error);
    for (const Cause &Each : make_second_range(Causes))
      report(Each);
  }

private:
  /// The errors that one mend would end.
  struct Cause {
    std::vector<const CompilerError *> Errors;
    Span Condition; ///< The `#if` that decided them, if one did.
  };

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
    if (Explained.contains(Context.lineOf(Where)) || !Unit.Built)
      return;
    if (Missing.OlderRocm) {
      if (!Trusted.lacksHeader({Missing.Unit, Missing.Variant, 0}))
        Out.error(Rule::NeedsNewerRocm, Where,
                  releaseOf(Missing) + " has no '" + Missing.Header + "'" + adviceFor(Missing));
      return;
    }
    const HeaderRow *Row = Context.Tables.findHeader(Missing.Header);
    if (any_of(Unit.Flags.ForcedIncludes,
               [&](StringRef Path) { return StringRef(Missing.Header).ends_with(Path); }))
      Out.warning(Rule::Unchecked, {},
                  "cannot find '" + Missing.Header +
                      "', which the build's -include flag names, so the sources with that flag are "
                      "not fully checked; name its folder with -I");
    else if (Row && !is_contained(Row->targetsFor(Missing.Header), Missing.Header))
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

  /// One warning stands for all the checks that a configured header may have spoilt.
  void reportDoubt() {
    for (const CompilerError *Error : make_second_range(Trusted.doubts()))
      if (Context.Code.variantOf(*Error).Built && !isExplained(*Error))
        return void(Out.warning(Rule::Unchecked, Error->Where,
                                "Clang rejects this, perhaps for a value that hipshift guessed in "
                                "a configured header, so its sources are not fully checked; 'port "
                                "--verify' uses the real values: " +
                                    Error->Message));
  }

  const UndeclaredName *undeclaredAt(const CompilerError &Error) const {
    ArrayRef<UndeclaredName> Found = Context.Facts.at<UndeclaredName>(Error.Where);
    return Error.Kind == ErrorKind::UndeclaredName && !Found.empty() ? &Found.front() : nullptr;
  }

  bool isExplained(const CompilerError &Error) const {
    const UndeclaredName *Lacked = undeclaredAt(Error);
    return Error.Kind != ErrorKind::InFlags &&
           (Explained.contains(Context.lineOf(Error.Where)) ||
            (Lacked && UnknownNames.contains(Lacked->Name)) || any_of(Error.Uses, [&](Span Use) {
              return Use.valid() && Explained.contains(Context.lineOf(Use));
            }));
  }

  /// Gives the error to its cause: a flag, a condition, a missing name, or else its own line.
  void sortIn(const CompilerError &Error) {
    const UnitVariant &Unit = Context.Code.variantOf(Error);
    if (Error.Kind == ErrorKind::InFlags && Unit.Built)
      return Causes[{Span(), Error.Message}].Errors.push_back(&Error);
    if (!Reported.insert(Context.lineOf(Error.Where)).second)
      return;
    if (!Unit.Built)
      return reportUnder(Unit.Settings.front(), Error);
    // Nothing after an `#error` was meant to compile.
    const CompilerError *Stop = Stops.lookup(checkOf(Error));
    const UndeclaredName *Lacked = undeclaredAt(Error);
    Span Condition;
    if (Stop)
      Condition = conditionAround(Context, Stop->Where);
    else if (Lacked && !Error.OlderRocm)
      Condition = conditionThatHides(Context, *Context.Code.findUnit(Error.Unit), Lacked->Name);
    bool IsSilenced = Context.Covered.isAllowed(Error.Where, Rule::CompileError) ||
                      !Context.isShared(Error.Where);
    std::pair<Span, std::string> Key{Error.Where, ""};
    if (!IsSilenced && (Condition.valid() || Stop))
      Key.first = Condition.valid() ? Condition : Stop->Where;
    else if (!IsSilenced && Lacked)
      Key = {Span(), Lacked->Scope.value_or("") + "::" + Lacked->Name + utostr(Error.OlderRocm)};
    Cause &Shared = Causes[Key];
    Shared.Condition = IsSilenced ? Span() : Condition;
    Shared.Errors.insert(&Error == Stop ? Shared.Errors.begin() : Shared.Errors.end(), &Error);
  }

  /// Says whether the port, the flags of the check or the original is at fault.
  std::string blame(const Cause &Found) const {
    const CompilerError &Error = *Found.Errors.front();
    const CompileFlags &Flags = Context.Code.variantOf(Error).Flags;
    auto IsCudas = [](StringRef Name) { return looksLikeCuda(Name) || Name.starts_with("__"); };
    constexpr StringLiteral Cure = "pass the -D or -I that is lacking, or use 'port --verify'";
    if (Found.Condition.valid()) {
      const ScannedFile &Scan = Context.scan(Found.Condition.File);
      TokenRange Words = Scan.tokensIn(Found.Condition);
      for (uint32_t Index = Words.First; Index < Words.End; ++Index)
        if (Scan.text(Index).starts_with("__") && !Scan.is(Index, "__has_include"))
          return "the port is at fault if HIP gives '" + Scan.text(Index).str() +
                 "' another value than CUDA did, so let the condition allow for __HIPCC__";
      if (!Flags.Observed)
        return "the flags that hipshift guessed for the build may be at fault: " + Cure.str();
    }
    const UndeclaredName *Lacked = undeclaredAt(Error);
    if (Error.NamesHip || Error.InRocm || (Lacked && IsCudas(Lacked->Name)))
      return "the port is at fault, as HIP's headers differ from CUDA's here";
    if (!Lacked && Trusted.isLineEdited(Error.Where))
      return "the port may be at fault, as it changed this line";
    if ((Lacked || Error.Kind == ErrorKind::ErrorDirective) && !Flags.Observed &&
        !Flags.FoldersAreKnown)
      return "the flags that hipshift guessed for the build may be at fault: " + Cure.str();
    return "the original is at fault: it is wrong, or only nvcc accepts it";
  }

  void report(const Cause &Found) {
    constexpr size_t MostPlaces = 3;
    const CompilerError &Error = *Found.Errors.front();
    if (Error.Kind == ErrorKind::InFlags) {
      Out.error(Rule::CompileError, {},
                "HIP's compiler rejects a flag of " + Context.Files[Error.Unit].DisplayPath + ": " +
                    Error.Message + "; mend the flag in the build, or in the options to hipshift");
      return;
    }
    size_t More = Found.Errors.size() - 1;
    std::string Others = More == 0   ? ""
                         : More == 1 ? " (1 more line fails for this cause)"
                                     : " (" + utostr(More) + " more lines fail for this cause)";
    bool AtCondition = Found.Condition.valid() && Error.Kind != ErrorKind::ErrorDirective;
    Diagnostic &Made =
        Error.OlderRocm
            ? Out.error(Rule::NeedsNewerRocm, Error.Where,
                        "only " + releaseOf(Error) + " rejects this (" + Error.Message + ")" +
                            Others + adviceFor(Error))
            : Out.error(Rule::CompileError, AtCondition ? Found.Condition : Error.Where,
                        (AtCondition ? "this condition leaves out a declaration, so " : "") +
                            ("HIP's compiler rejects the ported code: " + Error.Message) + Others +
                            "; " + blame(Found));
    if (Found.Condition.valid() && !AtCondition)
      Made.note(Found.Condition, "this condition leads there");
    if (!Error.Uses.empty() && Error.Uses.front().valid())
      Made.note(Error.Uses.front(), "reached from here");
    for (auto [Where, Text] : zip(Error.NotePlaces, Error.Notes))
      Made.note(Where, Text);
    for (const CompilerError *Other :
         ArrayRef(Found.Errors).drop_front(!AtCondition).take_front(MostPlaces))
      Made.note(Other->Where, Other->Message);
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
  const Trust Trusted;
  DenseSet<std::pair<FileId, uint32_t>> Explained;
  DenseSet<std::pair<FileId, uint32_t>> Reported;
  DenseSet<StringRef> UnknownNames;
  DenseMap<CheckId, const CompilerError *> Stops; ///< The first `#error` of each check.
  MapVector<std::pair<Span, std::string>, Cause, std::map<std::pair<Span, std::string>, unsigned>>
      Causes;
  bool MissesTorch = false;
  std::map<StringRef, size_t> BySetting; ///< The index of its warning.
};

} // namespace

void reportCompilerErrors(const RuleContext &Context, Findings &Out) {
  Checker(Context, Out).run();
}

} // namespace hipshift
