// Translates nvcc's flags where they are written, in the form that their place needs.

#include "Build/CMake/Evaluate/Interpreter.h"
#include "Build/CMake/Names.h"
#include "Build/CMake/Syntax/Expression.h"
#include "Editor.h"
#include "FlagRuns.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

/// Apple's compilers have an `-arch` too.
bool namesNvidiaGpu(StringRef Value) {
  return Value.contains("sm_") || Value.contains("compute_") || Value == "native";
}

bool isOnlyNvccs(const NvccOption &Option) {
  return Option.Flag && (findBuildName(Option.Flag->Name.split('=').first, BuildNameKind::Flag) ||
                         (Option.has(FlagRole::Arch) && namesNvidiaGpu(Option.Value)));
}

/// nvcc hands an option for all languages to its host compiler. Would this one harm Clang's device
/// pass?
bool mustStayOnHost(const FlagWord &Word) {
  StringRef Flag = Word.Text;
  return Flag == "-Ofast" || (Flag.starts_with("-f") &&
                              (Flag.contains("math") || translateHostFlags(Word.Text).empty()));
}

/// Does a translation only take out backslashes that CMake or the shell uses up before nvcc runs?
bool hasOnlyOuterEscapes(ArrayRef<FlagWord> Words, Values New) {
  std::string Bare;
  for (const FlagWord &Word : Words) {
    if (StringRef(Word.Text).contains(std::string(Word.Spaced ? 4 : 2, '\\')))
      return false;
    Bare += Word.Text;
  }
  erase(Bare, '\\');
  std::string Translated = New.size() == 1 ? New[0] : "";
  erase(Translated, '\\');
  return StringRef(Words.back().Text).contains('\\') && Bare == Translated;
}

/// The list items for these words: CMake drops a repeated option unless `SHELL:` ties it to its
/// value.
List listItems(Values Words, FlagStyle Style) {
  List Items;
  for (size_t I = 0; I < Words.size(); ++I) {
    StringRef Word = Words[I];
    bool TakesValue = Word.starts_with("-X") || is_contained({"-include", "-isystem", "-x"}, Word);
    if (Style == FlagStyle::Options && TakesValue && I + 1 < Words.size())
      Items.push_back(("SHELL:" + Word + " " + Words[++I]).str());
    else
      Items.push_back(Word.str());
  }
  return Items;
}

/// Takes out conditions and `SHELL:` marks that are left with nothing in them.
void removeEmptyParts(std::string &Text) {
  for (size_t At = Text.size(); At-- > 0;) {
    StringRef Rest = StringRef(Text).substr(At);
    size_t Length = 0;
    if (Rest == "SHELL:" || Rest.starts_with("SHELL:;") || Rest.starts_with("SHELL:>"))
      Length = strlen("SHELL:");
    else if (size_t Whole = Rest.starts_with("$<") ? expressionLength(Rest) : StringRef::npos;
             Whole != StringRef::npos && Rest.take_front(Whole).ends_with(":>") &&
             (Rest.starts_with("$<$<") || Rest.starts_with("$<BUILD_") ||
              Rest.starts_with("$<DEV")))
      Length = Whole;
    if (Length && Rest.substr(Length).starts_with(";"))
      ++Length;
    else if (Length && At > 0 && Text[At - 1] == ';')
      --At, ++Length;
    Text.erase(At, Length);
  }
}

bool isSeveral(const DraftArgument &Arg) {
  return !Arg.Quoted && Arg.Text.find_first_of(" \"") != std::string::npos;
}

class FlagEditor : CommandPass {
public:
  using CommandPass::CommandPass;

  void run() {
    std::vector<FlagRun> Runs = flagRunsIn(Call, Job.Known);
    bool Telling = any_of(Runs, [&](const FlagRun &Run) {
      return Run.For == Reach::AnyCompiler && any_of(translate(Run), isOnlyNvccs);
    });
    // The module cannot translate the C++ compiler's flags before CMake tries them out.
    Edits = !Aliased || Job.Short || Call.has("CMAKE_CXX_FLAGS");
    for (const FlagRun &Run : Runs)
      if (Run.For == Reach::Nvcc || (Run.For == Reach::AnyCompiler && Telling))
        for (const NvccOption &Option : translate(Run))
          edit(Run, Option);
    for (const FlagRun &Run : Runs)
      if (Run.For == Reach::AnyCompiler && Run.Style == FlagStyle::Options)
        Job.Needs.Translator |= any_of(Run.Words, mustStayOnHost);
    if (!Changes.empty())
      finish();
    noteLeftovers();
    noteEmptied();
  }

private:
  struct Change {
    FlagWord Word;
    std::string Text;
    bool SeveralArguments = false;
  };

  std::vector<NvccOption> translate(const FlagRun &Run) const {
    return translateNvccFlags(Run.texts(), Tables,
                              Run.For == Reach::Nvcc ? UnknownFlags::GoToHost : UnknownFlags::Stay);
  }

  void report(const NvccOption &Option, const FlagWord &Word) {
    const Argument &In = Call.Args[Word.Arg];
    Span Where = In.spanOf(In.Text.slice(Word.Begin, Word.End));
    if (Option.Flag->State == Status::Unsupported)
      Job.Out.error(Rule::CmakeUnsupported, Where,
                    "'" + Word.Text + "' has no counterpart: " + Option.Flag->Note);
    else if (Option.Flag->State == Status::Differs)
      Job.Out.warning(Rule::CmakeDiffers, Where, "'" + Word.Text + "': " + Option.Flag->Note);
  }

  void edit(const FlagRun &Run, const NvccOption &Option) {
    ArrayRef<FlagWord> Words = ArrayRef(Run.Words).slice(Option.First, Option.Count);
    if (Option.Flag)
      report(Option, Words.front());
    std::optional<List> New = Option.Replacement;
    Job.Needs.Translator |= Option.Deferred;
    if (!New || !Edits || Option.Flag->State == Status::Unsupported ||
        hasOnlyOuterEscapes(Words, *New))
      return;
    // CMake chooses the step itself, and hands a language's flags to its link too.
    if (Run.Style == FlagStyle::String || Run.Style == FlagStyle::Options)
      erase(*New, "-c");
    const FlagWord &Last = Words.back();
    // Quotes and escapes pass through CMake and a shell first, so only the build knows the words.
    bool Unsure = (!New->empty() && Option.Value.find_first_of("\"'\\") != std::string::npos) ||
                  any_of(*New, [](StringRef Word) { return Word.contains(' '); }) ||
                  (New->size() > 1 && Run.Style == FlagStyle::Unknown && !Last.Spaced);
    Job.Needs.Translator |= Unsure;
    if (Unsure)
      return;
    for (const FlagWord &Word : Words.drop_back())
      Changes.push_back({Word, ""});
    Changes.push_back(spell(Run, Last, *New));
  }

  Change spell(const FlagRun &Run, const FlagWord &Word, Values New) const {
    if (Word.Spaced)
      return {Word, join(New, " ")};
    List Items = listItems(New, Run.Style);
    if (Run.OneArgument || Items.size() < 2 || Word.End - Word.Begin < Call.text(Word.Arg).size())
      return {Word, joinList(Items)};
    for (std::string &Item : Items)
      if (Each.Args[Word.Arg].Quoted || StringRef(Item).contains(' '))
        Item = '"' + Item + '"';
    return {Word, join(Items, " "), true};
  }

  void apply(const Change &Next) {
    DraftArgument &Arg = Each.Args[Next.Word.Arg];
    size_t Begin = Next.Word.Begin, End = Next.Word.End;
    auto Separates = [](char C) { return C == ' ' || C == '\t' || C == ';'; };
    if (Next.Text.empty()) {
      // A blank at the start of a string joins it to what it is appended to.
      if (End < Arg.Text.size() && Separates(Arg.Text[End]))
        ++End;
      else if (Begin > 0 && Separates(Arg.Text[Begin - 1]))
        --Begin;
    }
    Arg.Text.replace(Begin, End - Begin, Next.Text);
    if (Next.SeveralArguments)
      Arg.Quoted = false;
    else if (Next.Text.find_first_of(" ;") != std::string::npos)
      Arg.Quoted = true;
  }

  void finish() {
    sort(Changes, [](const Change &A, const Change &B) { return A.Word.Begin > B.Word.Begin; });
    for (const Change &Next : Changes)
      apply(Next);
    for (const Change &Next : Changes) {
      DraftArgument &Arg = Each.Args[Next.Word.Arg];
      removeEmptyParts(Arg.Text);
      Arg.Removed = StringRef(Arg.Text).trim().empty();
    }
    mendConditions();
    removeIfIdle();
  }

  /// Where a condition was spread over several arguments, joins the ends that have lost their
  /// flags.
  void mendConditions() {
    DraftArgument *Previous = nullptr;
    for (DraftArgument &Arg : Each.Args) {
      if (Arg.Removed)
        continue;
      bool Joins = Previous && (StringRef(Arg.Text).starts_with(">") ||
                                (StringRef(Previous->Text).starts_with("$<") &&
                                 StringRef(Previous->Text).ends_with(":")));
      if (!Joins || isSeveral(*Previous) || isSeveral(Arg)) {
        Previous = &Arg;
        continue;
      }
      Previous->Text += Arg.Text;
      Previous->Quoted |= Arg.Quoted;
      removeEmptyParts(Previous->Text);
      Arg.Removed = true;
      if (Previous->Text.empty())
        std::exchange(Previous, nullptr)->Removed = true;
    }
  }

  void removeIfIdle() {
    if (std::optional<Assignment> Made = assignmentIn(Call))
      return removeIdleAssignment(*Made);
    if (Call.has("PROPERTIES")) {
      for (size_t Index = Call.find("PROPERTIES") + 2; Index < Count; ++Index)
        Each.Args[Index - 1].Removed |= Each.Args[Index].Removed;
      Each.Removed = Each.noneLeft(Call.find("PROPERTIES") + 1, Count);
    } else if (Call.has("OPTIONS")) {
      Each.Args[Call.find("OPTIONS")].Removed = Each.noneLeft(Call.find("OPTIONS") + 1, Count);
    } else if (Call.has("PROPERTY")) {
      Each.Removed = Each.noneLeft(Call.find("PROPERTY") + 2, Count);
    } else {
      Each.Removed = all_of(drop_begin(Each.Args, StringRef(Call.Name).starts_with("target_")),
                            [](const DraftArgument &Arg) {
                              return Arg.Removed ||
                                     is_contained<StringRef>(
                                         {"PRIVATE", "PUBLIC", "INTERFACE", "BEFORE"}, Arg.Text);
                            });
    }
  }

  void removeIdleAssignment(const Assignment &Made) {
    std::string Left;
    for (const DraftArgument &Arg : ArrayRef(Each.Args).slice(Made.First, Made.Last - Made.First))
      if (!Arg.Removed)
        Left += Arg.Text;
    bool Plain = Call.Name == "set" && Made.Last == Each.Args.size();
    StringRef Variable = Call.text(Made.Variable);
    if (Call.Name == "set" || Call.text(0) == "CONCAT"
            ? Plain && StringRef(Left).trim(" ;") == "${" + Variable.str() + "}"
            : Left.empty())
      Each.Removed = true;
    else if (Left.empty())
      Each.Args[Made.First] = {"", true};
  }

  void noteEmptied() {
    auto MayBeEmpty = [&](const DraftArgument &Arg) {
      StringRef Text = Arg.Text;
      return Arg.Removed || Text.empty() ||
             (Text.consume_front("${") && Text.consume_back("}") && Job.Emptied.count(Text));
    };
    std::optional<Assignment> Made = assignmentIn(Call);
    if (Name == "cuda_select_nvcc_arch_flags" && !Aliased)
      Job.Emptied.emplace(Call.text(0));
    if (!Made || !Made->Literal)
      return;
    auto Value = ArrayRef(Each.Args).slice(Made->First, Made->Last - Made->First);
    bool WasEmpty = Made->Last <= Made->First + 1 && Call.text(Made->First).empty();
    if (Each.Removed || (!Value.empty() && !WasEmpty && all_of(Value, MayBeEmpty)))
      Job.Emptied.emplace(Call.text(Made->Variable));
  }

  /// Flags in other places, such as the arguments of a function, may still reach the compiler.
  void noteLeftovers() {
    if (Each.Removed || Call.Name == "message" || Call.Name == "option" || Call.isBlockClause())
      return;
    for (const DraftArgument &Arg : Each.Args) {
      SmallVector<StringRef> Words;
      SplitString(Arg.Text, Words, " \t\r\n;:,>\"");
      for (StringRef Word : Words)
        if (!Arg.Removed && Word.starts_with("-"))
          Job.Needs.Translator |= isOnlyNvccs(translateNvccFlags(Word.str(), Tables)[0]);
    }
  }

  bool Edits = true;
  std::vector<Change> Changes;
};

} // namespace

void editFlags(Draft &Each, Editing &Job) { FlagEditor(Each, Job).run(); }

} // namespace hipshift::cmake
