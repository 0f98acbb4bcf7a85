#include "RunTimeSources.h"
#include "Rules/Text/Literals.h"
#include "hipshift/Core/Resources.h"
#include "hipshift/Core/Rewrite.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

constexpr StringLiteral EmbeddedHeaders = "rtc_headers.h";
/// support/rtc.h includes this in every program, if it is among the embedded headers.
constexpr StringLiteral CommonIncludes = "hipshift/rtc_includes.h";

static bool usesNvrtc(const Mappings &Tables, const Project &Code) {
  const Library *Nvrtc = Tables.findLibrary("nvrtc");
  return any_of(Code.Units, [&](const ProjectUnit &Unit) {
    return Unit.Built && Unit.Libraries.contains(Nvrtc);
  });
}

static void addWithIncludes(const Project &Code, FileId Id, std::set<FileId> &Files) {
  if (Id != NoFile && Files.insert(Id).second)
    for (FileId Included : Code[Id].Included)
      addWithIncludes(Code, Included, Files);
}

std::set<FileId> findRunTimeFiles(const Mappings &Tables, const Project &Code) {
  std::set<FileId> Files;
  if (!usesNvrtc(Tables, Code))
    return Files;
  StringMap<SmallVector<FileId, 1>> Namers;
  for (const Source &In : Code.Sources)
    if (In.InBuiltUnit)
      for (const Literal &String : findLiterals(In.Scan))
        Namers[sys::path::filename(String.text())].push_back(In.id());
  for (const Source &In : Code.Sources) {
    const File &Own = In.file();
    bool MayHoldKernels = Own.Kind == FileKind::CudaSource || Own.Kind == FileKind::Header;
    if (MayHoldKernels && any_of(Namers.lookup(sys::path::filename(Own.Path)),
                                 [&](FileId Namer) { return Namer != Own.Id; }))
      addWithIncludes(Code, Own.Id, Files);
  }
  return Files;
}

/// A CUDA file that nothing builds may be named on the command line, so it counts too.
static std::set<FileId> findPossibleRunTimeFiles(const RuleContext &Context) {
  std::set<FileId> Files = findRunTimeFiles(Context.Tables, Context.Code);
  for (const Source &In : Context.Code.Sources)
    if (In.file().Kind == FileKind::CudaSource && !In.InBuiltUnit)
      addWithIncludes(Context.Code, In.id(), Files);
  return Files;
}

static bool hasWord(StringRef Text, function_ref<bool(StringRef)> Is) {
  const auto IsInWord = [](char Letter) { return isAlnum(Letter) || Letter == '_'; };
  for (; !(Text = Text.drop_until(IsInWord)).empty(); Text = Text.drop_while(IsInWord))
    if (Is(Text.take_while(IsInWord)))
      return true;
  return false;
}

bool runTimeKernelsMayName(const RuleContext &Context, function_ref<bool(StringRef)> Is) {
  bool SawKernel = false;
  const auto Names = [&](StringRef Text) {
    SawKernel |= Text.contains("__global__");
    return hasWord(Text, Is);
  };
  for (FileId Id : findPossibleRunTimeFiles(Context))
    if (Names(Context.Files[Id].Text))
      return true;
  for (const Source &In : Context.Code.Sources)
    for (const Literal &String : findLiterals(In.Scan))
      if (Names(String.text()))
        return true;
  return !SawKernel;
}

namespace {

/// The text of a string as a source file of its own.
File cudaFile(StringRef Text) {
  File Made;
  Made.Id = 0;
  Made.Path = "string.cu";
  Made.Kind = FileKind::CudaSource;
  Made.Text = Text;
  return Made;
}

class RunTimePorter {
public:
  RunTimePorter(const RuleContext &Context, Findings &Out) : Context(Context), Out(Out) {}

  void run() {
    readFiles();
    for (const Source &In : Context.Code.Sources)
      for (const Literal &String : findLiterals(In.Scan))
        if (Context.isShared(In.Scan.span(String.Tokens)) && isDeviceCode(String.text()))
          portLiteral(String);
    if (!SawKernel)
      reportUnseen();
    embedHeaders();
  }

private:
  /// A message may have the words of device code too, but not its punctuation.
  bool isDeviceCode(StringRef Text) const {
    bool HasStatements = Text.find_first_of("{}#") != StringRef::npos || Text.contains(";\n") ||
                         Text.rtrim().ends_with(";");
    if (!HasStatements && !Text.contains("__"))
      return false;
    File Own = cudaFile(Text);
    ScannedFile Scan = scanFile(Own);
    for (uint32_t Index = 0; Index < Scan.size(); ++Index) {
      StringRef Word = Scan.text(Index);
      bool OnlyOnDevice =
          is_contained({"__global__", "__device__", "__shared__", "threadIdx", "warpSize", "asm"},
                       Word) ||
          (Word.starts_with("__") && Context.Tables.findName(Word));
      if (OnlyOnDevice && (HasStatements || Scan.is(Index + 1, "(") || Scan.is(Index + 1, "void")))
        return true;
    }
    return any_of(Scan.Includes,
                  [&](const Include &Line) { return Context.Tables.findHeader(Line.Name); });
  }

  void readFiles() {
    const std::set<FileId> Files = findPossibleRunTimeFiles(Context);
    for (FileId Id : Files)
      SawKernel |= StringRef(Context.Files[Id].Text).contains("__global__");
    for (const Change &Made : Out.Changes)
      if (Span Where = Made.Edits.front().Where; Files.count(Where.File)) {
        need(Made);
        if (Context.Options.KeepCuda && !addsInclude(Made))
          refuseForBoth(Where);
      }
  }

  static bool addsInclude(const Change &Made) {
    return Made.Id == Rule::Include && Made.Edits.front().Where.size() == 0;
  }

  void need(const Change &Made) {
    for (StringRef Header : Made.Headers)
      if (Header.starts_with("hipshift/"))
        Needed.insert(Header.str());
  }

  void refuseForBoth(Span Where) {
    if (Refused.insert(Where.File).second)
      Out.error(Rule::RunTimeSource, Where,
                "NVRTC and hipRTC need different text here, and neither sees the aliases of "
                "--keep-cuda; write both under '#ifdef __HIPCC_RTC__'");
  }

  /// Runs every rule on the text as a file of its own. It may be one piece of a source, where no
  /// directive can be added, so its headers are included for it by support/rtc.h.
  void portLiteral(const Literal &String) {
    SawKernel |= String.text().contains("__global__");
    FileSet Files(Context.Files.root().str());
    FileId Id = Files.add(cudaFile(String.text()));
    Project Code = analyseProject(Files, Context.Tables, {}, {}, /*Jobs=*/1);
    RuleOptions Options = Context.Options;
    Options.ForHiprtc = true;
    Options.KeepCuda = false;
    // Under --keep-cuda any edit here is manual work, which a precaution should not cause.
    Options.EditUntyped = !Context.Options.KeepCuda;
    RuleEngine Engine(Files, Context.Tables, Code, Options);
    FactSet Facts;
    RuleResult Ruled = Engine.run(Facts, Stage::Lexical);
    for (; !Ruled.ArmFallbacks.empty(); Ruled = Engine.run(Facts, Stage::Lexical))
      Facts.merge(std::move(Ruled.ArmFallbacks));

    Findings &Found = Ruled.Found;
    for (const Change &Made : Found.Changes)
      need(Made);
    erase_if(Found.Changes, addsInclude);
    Rewrite Edited = applyChanges(Files, Found.Changes);
    for (Diagnostic &Made : concat<Diagnostic>(Found.Diagnostics, Edited.Conflicts))
      report(String, std::move(Made));
    if (Edited.textOf(Files[Id]) == String.text())
      return;
    if (Context.Options.KeepCuda)
      return refuseForBoth(String.place(0, 0));
    Out.change(Rule::RunTimeSource, ChangeKind::HipOnly, editsFor(String, Edited.Texts.at(Id)));
  }

  void report(const Literal &String, Diagnostic Made) {
    Made.Where = String.place(Made.Where.Begin, Made.Where.End);
    for (Note &Extra : Made.Notes)
      Extra.Where = String.place(Extra.Where.Begin, Extra.Where.End);
    Out.Diagnostics.push_back(std::move(Made));
  }

  /// Text that was copied in its old order stays; what lies between two such runs is replaced.
  static std::vector<Edit> editsFor(const Literal &String, const EditedText &New) {
    std::vector<Edit> Edits;
    uint32_t OldDone = 0, NewDone = 0;
    auto ReplaceUpTo = [&](uint32_t OldEnd, uint32_t NewEnd) {
      if (OldDone != OldEnd || NewDone != NewEnd)
        append_range(Edits,
                     String.replace(OldDone, OldEnd, StringRef(New.Text).slice(NewDone, NewEnd)));
    };
    for (const EditedText::Segment &Run : New.Segments)
      if (Run.Copied && Run.Source.Begin >= OldDone) {
        ReplaceUpTo(Run.Source.Begin, Run.Begin);
        OldDone = Run.Source.End;
        NewDone = Run.Begin + Run.Source.size();
      }
    ReplaceUpTo(String.text().size(), New.Text.size());
    return Edits;
  }

  void reportUnseen() {
    for (const NameUse &Use : Context.Names)
      if (Use.Row->Name == "nvrtcCreateProgram")
        Out.warning(Rule::RunTimeSource, Use.span(),
                    "no file or string of the project holds the kernels that this compiles, so "
                    "they are not ported; run 'hipshift convert' on them");
  }

  static std::string entryFor(StringRef Path, StringRef Text) {
    std::string Entry = "HIPSHIFT_RTC_HEADER(\"" + escapeForLiteral(Path) + "\",";
    for (StringRef Line : split(Text.rtrim(), '\n'))
      Entry += "\n  \"" + escapeForLiteral(Line) + "\\n\"";
    return Entry + ")\n";
  }

  void embedHeaders() {
    if (Needed.empty() || Context.Options.KeepCuda)
      return;
    std::string Includes;
    for (const std::string &Header : Needed)
      Includes += "#include <" + Header + ">\n";
    std::string Text =
        resource(("support/" + EmbeddedHeaders).str()).str() + entryFor(CommonIncludes, Includes);
    Findings Closure;
    addSupportHeaders(Needed, Closure);
    for (const auto &[Path, Header] : Closure.NewFiles)
      Text += entryFor(Path, Header.Text);
    Out.NewFiles[joinPaths(SupportFolder, EmbeddedHeaders)] = {Text};
  }

  const RuleContext &Context;
  Findings &Out;
  std::set<std::string> Needed;
  std::set<FileId> Refused;
  bool SawKernel = false;
};

} // namespace

void portRunTimeSources(const RuleContext &Context, Findings &Out) {
  if (usesNvrtc(Context.Tables, Context.Code))
    RunTimePorter(Context, Out).run();
}

} // namespace hipshift
