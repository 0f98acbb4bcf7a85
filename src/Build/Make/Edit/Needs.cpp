#include "Needs.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift::make {

static bool isHip(const BuildContext &Context, const Unit &Source) {
  return Source.Lang == Language::Hip || Context.needsOf(Source.File).Promoted;
}

static void addLinkLacks(const BuildContext &Context, const Evaluation &Run, size_t Index,
                         Lacks &Result) {
  const Invocation &Link = Run.Invocations[Index];
  bool HasHip = false, HasRdc = false, HasDeviceLink = false, HasRuntime = false, HasOpenMP = false;
  Run.forEachContributor(Index, [&](const Invocation &Part) {
    // A shared library that the HIP compiler links is complete in itself.
    bool IsComplete = &Part != &Link && Part.Line.Shared && Part.Tool != Program::Host;
    HasDeviceLink |= Part.Line.DeviceLinkOnly || IsComplete;
    HasRuntime |= is_contained(Part.Line.Libraries, "amdhip64") || IsComplete;
    for (const Unit &Source : Part.Units) {
      HasHip |= isHip(Context, Source);
      HasOpenMP |= isHip(Context, Source) && Part.Line.Flags.OpenMP && !IsComplete;
      HasRdc |= isHip(Context, Source) && (Part.Line.Rdc || Context.needsOf(Source.File).NeedsRdc);
    }
  });
  if (Link.Tool == Program::Hipcc)
    Result.Rdc |= HasRdc && !HasDeviceLink && !Link.Line.Rdc;
  if (Link.Tool != Program::Host)
    return;
  // GCC's OpenMP runtime cannot run what Clang compiled.
  Result.HipCompiler |= (HasRdc && !HasDeviceLink) || HasOpenMP;
  Result.Runtime = HasHip && !HasRuntime && !Result.HipCompiler;
}

Lacks lacksOf(const BuildContext &Context, const Evaluation &Run, size_t Index) {
  const Invocation &Each = Run.Invocations[Index];
  bool HasFlags = is_contained(Each.Line.Flags.Defines, PlatformMacro);
  Lacks Result;
  for (const Unit &Source : Each.Units) {
    const SourceNeeds &Needs = Context.needsOf(Source.File);
    Result.Rdc |= isHip(Context, Source) && Needs.NeedsRdc && !Each.Line.Rdc;
    if (Each.Tool != Program::Host)
      continue;
    Result.HipCompiler |= isHip(Context, Source);
    // A source that is also compiled as CUDA is built here for the CPU alone.
    Result.HostFlags |= Needs.UsesHip && Needs.Lang != Language::Hip && !HasFlags;
  }
  if (Each.Line.Links && !StringRef(Each.Line.Output).ends_with(".o"))
    addLinkLacks(Context, Run, Index, Result);
  Result.HostFlags &= !Result.HipCompiler;
  return Result;
}

} // namespace hipshift::make
