#include "Check.h"
#include "Needs.h"
#include "WordEdits.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::make {

static Span placeOf(const Invocation &Each) {
  return Each.Where.valid() ? Each.Where : Span{Each.Entry, 0, 0};
}

/// What is wrong with a command of the ported build, if anything.
static std::string faultOf(const BuildContext &Context, const Evaluation &Ported, size_t Index) {
  const Invocation &Each = Ported.Invocations[Index];
  if (Each.Tool == Program::Nvcc)
    return ("this command still runs nvcc; run " + MakeSpellings.Compiler + " instead").str();
  if (Each.Tool == Program::Wrapper && none_of(Context.Files, [&](const File &Script) {
        return sys::path::filename(Script.Path) == sys::path::filename(Each.Name);
      }))
    return ("'" + Each.Name + "' is outside the project and runs nvcc; run " +
            MakeSpellings.Compiler + " -x hip instead")
        .str();
  if (!takesNvccFlags(Each.Tool) && Each.Line.Links && !Each.ToolkitLibraries.empty())
    return "this command still links -l" + Each.ToolkitLibraries.front() +
           "; name ROCm's library instead, and add " + MakeSpellings.Libraries.str();
  Lacks Missing = lacksOf(Context, Ported, Index);
  std::string Command = "the command that makes '" + Each.Line.Output + "' ";
  if (Missing.HipCompiler)
    return Command + "must be run by " + MakeSpellings.Compiler.str();
  if (Missing.any())
    return Command + "needs " +
           (Missing.Rdc       ? StringRef("-fgpu-rdc")
            : Missing.Runtime ? MakeSpellings.Libraries
                              : MakeSpellings.HostFlags)
               .str();
  return "";
}

/// The first test that goes another way than it did.
static Span turningPoint(const Evaluation &Original, const Evaluation &Ported) {
  std::set<std::tuple<FileId, uint32_t, bool>> Outcomes;
  for (auto [Where, Held] : Ported.Decisions)
    Outcomes.emplace(Where.File, Where.End, Held);
  for (auto [Where, Held] : Original.Decisions)
    if (Outcomes.count({Where.File, Where.End, !Held}) &&
        !Outcomes.count({Where.File, Where.End, Held}))
      return Where;
  return {};
}

static void checkGpuPath(const BuildContext &Context, const Evaluation &Original,
                         const Evaluation &Ported, Findings &Out) {
  std::map<FileId, bool> ByDefault;
  for (const Invocation &Each : Ported.Invocations)
    for (const Unit &Source : Each.Units)
      if (Source.Lang == Language::Hip)
        ByDefault[Source.File] |= Each.InDefaultGoal;
  Span Test = turningPoint(Original, Ported);
  StringRef Cure = "; make it depend on $(HIPSHIFT_CC_FOUND), or on a file in $(ROCM_PATH)";
  if (Ported.Stops.size() > Original.Stops.size()) {
    Out.error(Rule::GpuPathOff, Test.valid() ? Test : Ported.Stops.front(),
              "without the CUDA Toolkit, this stops the build" + Cure);
    return;
  }
  for (const Invocation &Each : Original.Invocations) {
    for (const Unit &Source : Each.Units) {
      auto Found = ByDefault.find(Source.File);
      if (Source.Lang != Language::Hip ||
          (Found != ByDefault.end() && (Found->second || !Each.InDefaultGoal)))
        continue;
      Out.error(Rule::GpuPathOff, Test.valid() ? Test : placeOf(Each),
                "without the CUDA Toolkit, this leaves '" + Context.Files[Source.File].Path +
                    "' out of the build" + Cure);
      return;
    }
  }
}

void checkPort(const BuildContext &Context, const Evaluation &Original, const Evaluation &Ported,
               Findings &Out) {
  checkGpuPath(Context, Original, Ported, Out);
  std::set<Span> Reported;
  for (auto [Index, Each] : enumerate(Ported.Invocations))
    if (std::string Fault = faultOf(Context, Ported, Index);
        !Fault.empty() && Reported.insert(placeOf(Each)).second)
      Out.error(Rule::UnportedCommand, placeOf(Each), Fault);
}

void reportPrograms(ArrayRef<Invocation> Invocations, Findings &Out) {
  std::set<Span> Reported;
  for (const Invocation &Each : Invocations) {
    if ((Each.Tool != Program::Nvidia && Each.Tool != Program::Unknown) ||
        !Reported.insert(placeOf(Each)).second)
      continue;
    Diagnostic &New =
        Each.Tool == Program::Nvidia
            ? Out.error(Rule::NvidiaProgram, placeOf(Each),
                        "'" + Each.Name + "' is NVIDIA's: " + adviceFor(Each.Name))
            : Out.error(Rule::UnportedCommand, placeOf(Each),
                        "this command compiles CUDA with a program that the project does not set; "
                        "make it run hipshift/hip-cc");
    if (!Each.InDefaultGoal)
      New.Level = Severity::Warning;
  }
}

} // namespace hipshift::make
