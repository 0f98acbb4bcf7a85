#include "Leftovers.h"
#include "Build/Autotools/Package.h"
#include "Build/Make/Scripts.h"
#include "HipCc.h"
#include "SidePrograms.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Project/CudaSigns.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {
namespace {

Span placeOf(const File &In, StringRef Part) {
  auto Begin = static_cast<uint32_t>(Part.begin() - In.Text.data());
  return {In.Id, Begin, static_cast<uint32_t>(Begin + Part.size())};
}

bool knowsHip(StringRef Text) {
  return Text.contains("hip/hip_runtime") || Text.contains("__HIP_PLATFORM_") ||
         Text.contains("__HIPCC__");
}

/// Adds what the shell scripts that the build runs do in their turn, whichever branches they take.
void followScripts(const FileSet &Files, SideSteps &Steps) {
  std::set<FileId> Followed;
  for (size_t Next = 0; Next < Steps.Scripts.size(); ++Next) {
    ScriptRun Run = Steps.Scripts[Next];
    const File &Script = Files[Run.Script];
    if (Script.Kind != FileKind::ShellScript || !Followed.insert(Script.Id).second)
      continue;
    StringRef Folder = sys::path::parent_path(Script.Path);
    auto Find = [&](StringRef Path) {
      // A variable at the start most often holds the script's own folder.
      if (Path.starts_with("$"))
        Path = Path.split('/').second;
      const File *Beside = Files.find(joinPaths(Folder, Path));
      return Beside ? Beside : Files.find(joinPaths("", Path));
    };
    for (const make::Command &Line : make::splitCommands(Script.Text, make::Reader::Shell))
      Steps.addCommand(placeOf(Script, Line.text()), Line.texts(make::programIndex(Line.Words)),
                       Run.IsProbe, Find);
  }
}

void reportScript(const File &Script, const ScriptRun &Run, Findings &Out) {
  StringRef Text = Script.Text;
  if (knowsHip(Text))
    return;
  Diagnostic *New = nullptr;
  if (std::optional<StringRef> Code = findCudaCode(Text, CudaCode::Unportable))
    New = &Out.error(Rule::GeneratedCuda, placeOf(Script, *Code),
                     "the CUDA code in this script is not ported; move it to a file of its own, or "
                     "write it as HIP");
  else if (std::optional<StringRef> Line = findInScript(Text, R"(["'/]nvcc["' ])");
           Line && Script.Kind == FileKind::Other && !Run.GetsCompiler && !Text.contains("hip-cc"))
    New = &Out.error(Rule::GeneratedCuda, placeOf(Script, *Line),
                     "this script runs nvcc, or looks for it; name hipshift/hip-cc instead");
  if (New && Run.Where.valid())
    New->note(Run.Where, "the build runs it here");
}

class DownloadChecker {
public:
  DownloadChecker(const BuildContext &Context, Findings &Out) : Context(Context), Out(Out) {}

  void check(ArrayRef<Download> Downloads) {
    if (!Downloads.empty())
      findMissingHeaders();
    std::set<std::string> Names, Reported;
    for (const Download &Next : Downloads)
      Names.insert(Next.Name);
    for (const Download &Next : Downloads) {
      std::string Sign = signOfCuda(Next, Names.size() == 1);
      if (Sign.empty() || !Reported.insert(Next.Name).second)
        continue;
      StringRef Advice = knownProject(Next).value_or("");
      Out.error(Rule::FetchedCuda, Next.Where,
                "'" + Next.Name + "' arrives when the build runs and is not ported, but " + Sign +
                    "; " + (Advice.empty() ? "put a copy in the tree and port again" : Advice));
    }
  }

private:
  /// The `.cuh` files that compiled sources include, and that no file of the tree is.
  void findMissingHeaders() {
    StringSet<> Present;
    for (const File &Known : Context.Files)
      Present.insert(sys::path::filename(Known.Path));
    for (const ConfiguredFile &Made : Context.Model.Configured)
      Present.insert(sys::path::filename(Made.Name));
    std::set<FileId> Compiled;
    for (const Unit &Source : Context.Model.Units) {
      ArrayRef<FileId> Closure = Context.needsOf(Source.File).Closure;
      Compiled.insert(Closure.begin(), Closure.end());
    }
    for (FileId Id : Compiled)
      for (StringRef Line : split(Context.Files[Id].Text, '\n')) {
        Line = Line.ltrim("# \t");
        if (!Line.consume_front("include"))
          continue;
        StringRef Name =
            Line.ltrim(" \t<\"").take_until([](char C) { return C == '>' || C == '"'; });
        if (Name.ends_with(".cuh") && !Present.contains(sys::path::filename(Name)) &&
            !Context.Tables.findHeader(Name))
          MissingHeaders.insert(Name);
      }
  }

  static std::optional<StringRef> knownProject(const Download &Fetched) {
    std::optional<StringRef> Found = findCudaProject(Fetched.Name);
    for (StringRef Word : Fetched.Arguments)
      if (!Found && !Word.starts_with("-"))
        Found = findCudaProject(Word);
    return Found;
  }

  static bool switchesCudaOn(StringRef Option) {
    auto [Name, Value] = Option.split('=');
    bool Negated = Name.contains_insensitive("disable") || Name.contains_insensitive("without") ||
                   Name.contains_insensitive("no_");
    bool IsOff = is_contained<StringRef>({"OFF", "0", "NO", "FALSE"}, Value.upper());
    return Name.starts_with("-") && Name.contains_insensitive("cuda") && !Negated && !IsOff;
  }

  /// Whether an archive has CUDA code, and none for HIP. Absent if its contents do not show.
  std::optional<bool> archiveHoldsCuda(const File &Archive) {
    constexpr size_t MostBytes = size_t{256} << 20;
    size_t Bytes = 0;
    bool IsTar = false, HasCuda = false, HasHip = false;
    Error Failed = streamLines(Context.Files.absolutePath(Archive.Path), [&](StringRef Line) {
      IsTar = IsTar || Line.contains("ustar");
      // A member's first line follows the padding of its header.
      Line = Line.substr(Line.rfind('\0') + 1);
      HasCuda = HasCuda || findCudaCode(Line, CudaCode::Unportable);
      HasHip = knowsHip(Line);
      return !HasHip && (Bytes += Line.size() + 1) < MostBytes;
    });
    if (Failed)
      Out.warning(Rule::UnreadableFile, {Archive.Id, 0, 0},
                  "cannot search the archive for CUDA: " + toString(std::move(Failed)));
    return IsTar ? std::optional(HasCuda && !HasHip) : std::nullopt;
  }

  /// Why the download is taken to hold CUDA. Empty if it is not.
  std::string signOfCuda(const Download &Fetched, bool IsOnlyOne) {
    if (Fetched.Archive != NoFile)
      if (std::optional<bool> Holds = archiveHoldsCuda(Context.Files[Fetched.Archive]))
        return *Holds ? "its archive holds CUDA code" : "";
    if (knownProject(Fetched))
      return "it is a CUDA project";
    if (auto Option = find_if(Fetched.Arguments, switchesCudaOn); Option != Fetched.Arguments.end())
      return "it is built with " + *Option;
    for (StringRef Header : MissingHeaders)
      if (IsOnlyOne || Header.contains_insensitive(Fetched.Name))
        return ("the sources include '" + Header + "', which the tree lacks").str();
    return "";
  }

  const BuildContext &Context;
  Findings &Out;
  std::set<StringRef> MissingHeaders;
};

} // namespace

void portLeftovers(const BuildContext &Context, SideSteps Steps, Findings &Out) {
  erase_if(Steps.Scripts, [&](const ScriptRun &Run) {
    return autotools::isGeneratedScript(Context.Files[Run.Script]);
  });
  followScripts(Context.Files, Steps);
  std::set<FileId> Reported, Ported;
  for (const ScriptRun &Run : Steps.Scripts) {
    const File &Script = Context.Files[Run.Script];
    if (Reported.insert(Script.Id).second)
      reportScript(Script, Run, Out);
    if (Run.IsProbe && Ported.insert(Script.Id).second && make::portProbe(Context, Script, Out))
      addHipCc(Context, Out);
  }
  for (Span Where : Steps.WrittenCode)
    Out.error(Rule::GeneratedCuda, Where,
              "the CUDA code that this command writes is not ported; move it to a file of its own, "
              "or write it as HIP");
  DownloadChecker(Context, Out).check(Steps.Downloads);
  for (const ReaderLimit &Limit : Steps.Limits)
    Out.error(Rule::BuildLimit, Limit.Where,
              Limit.What + ", so the build is not followed in full, and its port is not checked")
        .Level = Limit.IsSerious ? Severity::Error : Severity::Warning;
}

} // namespace hipshift
