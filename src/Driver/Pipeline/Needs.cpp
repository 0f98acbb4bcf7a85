#include "Needs.h"
#include "Jobs.h"
#include "Unchecked.h"
#include "hipshift/Build/DefaultFlags.h"
#include "hipshift/Link/Link.h"
#include "hipshift/Mappings/Dialect.h"
#include "hipshift/Scan/Syntax.h"

using namespace llvm;

namespace hipshift {

static bool definesMain(const ScannedFile &Scan) {
  return any_of(Scan.Scopes, [&](const Scope &Each) {
    return Each.Kind == ScopeKind::Function && Each.Parent == None &&
           containsAny(Scan, Each.Head, {"main"});
  });
}

BuildContext describeNeeds(const PortInputs &In, const FinalSources &Sources) {
  BuildContext Context{In.Files, In.Tables, In.Model, In.Options.Build, {}, {}, {}, false};
  std::map<FileId, bool> HasKernel;
  for (const Source &Each : In.Code.Sources)
    HasKernel[Each.id()] = Each.Scan.mentions({"__global__"});
  LibrarySet Libraries;
  for (const ProjectUnit &Unit : In.Code.Units) {
    FileUses Uses = Sources.usesOf(Unit);
    SourceNeeds &Needs = Context.Sources[Unit.File];
    Needs.Lang = Sources.languageOf(Unit.File, Unit.Lang);
    Needs.UsesHip = Needs.Lang == Language::Hip || any_of(Uses.Headers, [](StringRef Header) {
                      return Header.contains('/') || !findSystemHeader(Header);
                    });
    Needs.HasKernels = Needs.Lang == Language::Hip &&
                       any_of(Unit.Closure, [&](FileId Id) { return HasKernel[Id]; });
    Needs.HasMain = definesMain(In.Code[Unit.File].Scan);
    Needs.IncludeFolders = Unit.InferredFolders;
    Needs.Closure = Unit.Closure;
    // In a project that is ported file by file, a header may be all that is HIP so far.
    bool PartlyHip =
        any_of(Unit.Closure, [&](FileId Id) { return In.Code[Id].Whole == Region::HipOnly; });
    for (const Library *Each : Uses.Libraries)
      if (Unit.Libraries.contains(Each) || PartlyHip || !In.Code.HipSwitches.empty())
        Needs.Libraries.insert(Each->Name.str());
    // A configured header is partly a guess, so an arm that the parse left out may be compiled.
    // A library of headers costs nothing then, and may need a newer C++.
    if (Needs.Lang == Language::Hip &&
        any_of(Unit.Closure, [&](FileId Id) { return In.Files[Id].IsTemplate; }))
      for (const Library *Each : Unit.Libraries)
        if (Each->Supported && Each->Libs.empty())
          Needs.Libraries.insert(Each->Name.str());
    Libraries.insert_range(Unit.Libraries);
    Context.UsesSupportHeaders |=
        any_of(Uses.Headers, [](StringRef Header) { return Header.starts_with("hipshift/"); });
  }
  const Findings &Found = Sources.Ruled.Found;
  for (const std::string &Define : portDefines(In, Libraries))
    Context.HipFlags.push_back("-D" + Define);
  Context.HostFlags = Context.HipFlags;
  append_range(Context.HipFlags, Found.HipFlags);
  append_range(Context.HostFlags, Found.HostFlags);
  return Context;
}

std::vector<DeviceLink> linkUnits(const PortInputs &In, FinalSources &Sources,
                                  BuildContext &Needs) {
  // What is linked is the default build, and no release of ROCm changes a project's symbols.
  Sources.Facts.removeIf(
      [&](const Fact &Found) { return Found.OlderRocm || isFromOption(In.Code, Found); });
  LinkInputs Units{In.Files, Sources.Facts, In.Model.Targets, {}, {}, {}, false};
  Units.GeneratesBuild =
      In.Options.PortBuildFiles && In.Model.Units.empty() && !hasBuildFile(In.Files);
  for (const auto &[Id, Each] : Needs.Sources) {
    Units.Units.insert(Id);
    if (Each.Lang == Language::Hip)
      Units.HipUnits.insert(Id);
    if (Each.HasMain)
      Units.Mains.insert(Id);
  }
  LinkResult Linked = analyseLinks(Units, Sources.Ruled.Found);
  for (auto &[Id, Each] : Needs.Sources) {
    Each.NeedsRdc = Linked.NeedsRdc.count(Id);
    Each.Calls.assign(Linked.Calls[Id].begin(), Linked.Calls[Id].end());
  }
  return std::move(Linked.DeviceLinks);
}

void describeFlags(const BuildContext &Needs, const FinalSources &Sources, Port &Result) {
  std::map<StringRef, unsigned> Sites;
  for (const auto &[Id, Uses] : Sources.Ruled.Uses)
    for (auto [Used, Count] : Uses.Sites)
      Sites[Used->Name] += Count;
  for (auto [Name, Count] : Sites) {
    const Library &Used = *Needs.Tables.findLibrary(Name);
    Result.Libraries.push_back(
        {Name.str(), Used.Title.str(), Used.Counterpart.str(), Used.Supported, Count});
  }

  if (any_of(make_second_range(Needs.Sources),
             [](const SourceNeeds &Source) { return Source.Lang == Language::Hip; }))
    Result.HipFlags = standaloneHipFlags();
  append_range(Result.HipFlags, Needs.HipFlags);
  Result.HostFlags = {"-D__HIP_PLATFORM_AMD__"};
  append_range(Result.HostFlags, Needs.HostFlags);
  std::set<std::string> Linked;
  for (const auto &[Id, Uses] : Sources.Ruled.Uses)
    for (const Library *Used : Uses.Libraries)
      for (StringRef Name : Used->Libs)
        Linked.insert(("-l" + Name).str());
  Result.LinkFlags.assign(Linked.begin(), Linked.end());
  if (any_of(Needs.Sources, [](const auto &Each) { return Each.second.NeedsRdc; })) {
    Result.HipFlags.emplace_back("-fgpu-rdc");
    append_range(Result.LinkFlags, ArrayRef<std::string>{"-fgpu-rdc", "--hip-link"});
    // That link generates the device code.
    copy_if(Needs.HipFlags, std::back_inserter(Result.LinkFlags),
            [](StringRef Flag) { return Flag.starts_with("-mllvm="); });
  }
}

} // namespace hipshift
