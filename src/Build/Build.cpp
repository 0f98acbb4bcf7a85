#include "hipshift/Build/Build.h"
#include "hipshift/Build/Make.h"

namespace hipshift {

void readBuild(const FileSet &Files, const Mappings &Tables, BuildModel &Model) {
  readMake(Files, Tables, Model);
}

Commands portBuild(const BuildContext &Context, Findings &Out) {
  reportOtherBuilds(Context, Out);
  return portMake(Context, Out);
}

} // namespace hipshift
