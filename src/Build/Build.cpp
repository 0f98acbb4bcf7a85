#include "hipshift/Build/Build.h"

namespace hipshift {

void readBuild(const FileSet &, const Mappings &, BuildModel &) {}

Commands portBuild(const BuildContext &, Findings &) { return {}; }

} // namespace hipshift
