// The steps of `verify`, which `port --verify` takes too.

#ifndef HIPSHIFT_DRIVER_COMMANDS_BUILDPLAN_H
#define HIPSHIFT_DRIVER_COMMANDS_BUILDPLAN_H

#include "Driver/Commands/Console.h"
#include "hipshift/Build/Build.h"
#include "hipshift/Store/State.h"

namespace hipshift {

struct BuildPlan {
  std::string Shown; ///< The port, as the user named it.
  std::string Root;
  Commands Steps;
  /// Where the programs will be, besides the port itself.
  std::vector<std::string> BuildFolders;
  std::vector<std::string> Architectures;
  std::string Environment; ///< Shell commands that set it up.

  /// The file that gets all that the steps print.
  std::string log() const { return Shown + "/" + StateFolder.str() + "/verify.log"; }
};

llvm::Expected<BuildPlan> planBuild(const Request &Asked, const BuildRecord &Recorded);
/// Each makes the next build compile every source: the first one by Meson, the second one by Make.
void cleanBeforeNinja(BuildPlan &Plan);
llvm::Error touchSources(const std::string &Root);
/// Returns whether every step succeeded.
llvm::Expected<bool> runBuild(const BuildPlan &Plan, const Console &Screen);
/// Explains a build that failed, or checks the programs of one that did not.
llvm::Expected<Exit> judgeBuild(const BuildPlan &Plan, bool Succeeded, const Manifest &Stored,
                                const Console &Screen);

} // namespace hipshift

#endif
