#include "hipshift/Rules/Engine.h"
#include "Coverage.h"
#include "Placement.h"
#include "Rules/KeepCuda/KeepCuda.h"
#include "Rules/Names/NameFinder.h"
#include "Rules/Runtime/RunTimeSources.h"
#include "Rules/Texture/SoftwareTextures.h"
#include "Stages.h"
#include "hipshift/Core/TimeTrace.h"

using namespace llvm;

namespace hipshift {

#define RULE(Name) void Name(const RuleContext &Context, Findings &Out);
#include "Rules.def"

const NameUse *RuleContext::nameAt(Span Where) const {
  const NameUse *Found = partition_point(
      Names, [&](const NameUse &Use) { return Use.span().start() < Where.start(); });
  return Found != Names.end() && Found->span().start() == Where.start() ? Found : nullptr;
}

ArrayRef<NameUse> RuleContext::namesIn(FileId Id) const {
  return {partition_point(Names, [&](const NameUse &Use) { return Use.In->id() < Id; }),
          partition_point(Names, [&](const NameUse &Use) { return Use.In->id() <= Id; })};
}

bool RuleContext::isShared(Span Where) const {
  return Covered.regionAt(Where) == Region::Shared && !Covered.isKept(Where);
}

bool RuleContext::isCompiled(Span Where) const { return Covered.isCompiled(Where); }

bool RuleContext::isUntyped(Span Where) const {
  return Options.EditUntyped && Now != Stage::Draft && !Covered.types().contains(Where);
}

struct RuleEngine::State {
  const FileSet &Files;
  const Mappings &Tables;
  const Project &Code;
  const RuleOptions &Options;
  NameFinder Finder;
  SoftwareRows Textures = {};
};

RuleEngine::RuleEngine(const FileSet &Files, const Mappings &Tables, const Project &Code,
                       const RuleOptions &Options)
    : Data(new State{Files, Tables, Code, Options, NameFinder(Tables, Code)}) {}

RuleEngine::~RuleEngine() = default;

/// The library that an include brings in, whether it names CUDA's header or already HIP's.
static const Library *libraryOf(const Mappings &Tables, StringRef Header) {
  if (const HeaderRow *Row = Tables.findHeader(Header))
    return Row->Owner;
  StringRef Folder = Header.split('/').first;
  if (Header == "hip/hiprtc.h")
    Folder = "hiprtc";
  for (const Library *Known : Tables.libraries())
    if (Header.contains('/') &&
        (Folder == "hip" ? Known->Name == "runtime" : is_contained(Known->Libs, Folder)))
      return Known;
  return nullptr;
}

static void recordUses(const RuleContext &Context, RuleResult &Result) {
  for (const NameUse &Use : Context.Names)
    ++Result.Uses[Use.In->id()].Sites[Use.Row->Owner];
  for (const Source &In : Context.Code.Sources)
    for (auto [Line, Own] : zip(In.Scan.Includes, In.Included)) {
      if (Own != NoFile || Context.Covered.regionAt(Line.Where) == Region::NvidiaOnly)
        continue;
      if (size_t Support = Line.Name.find("hipshift/"); Support != StringRef::npos)
        Result.Uses[In.id()].Headers.insert(Line.Name.substr(Support).str());
      const Library *Used = libraryOf(Context.Tables, Line.Name);
      if (const HeaderRow *Row = Context.Tables.findHeader(Line.Name);
          Row && Row->State != Status::Unsupported)
        for (const std::string &Header : Row->targetsFor(Line.Name))
          Result.Uses[In.id()].Headers.insert(Header);
      else if (Used)
        Result.Uses[In.id()].Headers.insert(Line.Name.str());
      if (Used && Used->Supported && Context.isCompiled(Line.Where))
        Result.Uses[In.id()].Libraries.insert(Used);
    }
  for (const Change &Made : Result.Found.Changes)
    if (FileId Id = Made.Edits.front().Where.File; Context.Code.find(Id) && !Made.Headers.empty())
      Result.Uses[Id].Headers.insert(Made.Headers.begin(), Made.Headers.end());
}

RuleResult RuleEngine::run(const FactSet &Facts, Stage Now) const {
  TimeTraceScope All("Rules");
  RuleResult Result;
  Findings &Out = Result.Found;
  Coverage Covered(Data->Tables, Data->Code, Facts);
  std::vector<NameUse> Names = Data->Finder.find(Facts, Now, Covered, Result);
  RuleContext Context{Data->Files, Data->Tables, Data->Code, Data->Options,
                      Facts,       Now,          Covered,    Names};
  const TexturePlan Textures = planTextures(Context);
  if (Textures.InSoftware)
    Data->Textures.replaceRows(Names);

#define RULE(Name)                                                                                 \
  {                                                                                                \
    TimeTraceScope Traced(#Name);                                                                  \
    Name(Context, Out);                                                                            \
  }
#include "Rules.def"
  portTextureReferences(Context, Textures, Out);
  reportRefusedTextures(Context, Textures, Out);

  keepToSharedText(Context, Out);
  portRunTimeSources(Context, Out);
  deleteUnusedFunctions(Context, Out);
  reportCompilerErrors(Context, Out);
  Result.ArmFallbacks = findArmFallbacks(Context, Out);
  reportArmFallbacks(Context, Out);
  reportToolkitNames(Context, Out);
  softenUnbuilt(Context, Out);
  if (Data->Options.KeepCuda) {
    useHipNames(Context, Out);
    aliasRenames(Context, Out);
  }
  placeHeaders(Context, Out);
  if (Data->Options.KeepCuda)
    fenceHipChanges(Context, Out);
  recordUses(Context, Result);
  countUnchecked(Context, Result);
  return Result;
}

} // namespace hipshift
