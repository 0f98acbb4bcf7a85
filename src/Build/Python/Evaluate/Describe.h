// Turns the calls that a script makes into units and targets.

#ifndef HIPSHIFT_BUILD_PYTHON_DESCRIBE_H
#define HIPSHIFT_BUILD_PYTHON_DESCRIBE_H

#include "Build/Python/Modules.h"
#include "hipshift/Build/EmbeddedSources.h"
#include "hipshift/Mappings/Mappings.h"
#include <set>

namespace hipshift::python {

/// A macro whose value only the run knows.
struct UnknownMacro {
  std::string Name;
  Span Where;
  FileId Source = NoFile; ///< The one that gets it, unless that is embedded.
};

/// What one script builds.
struct ScriptBuild {
  FileId Script = NoFile;
  std::vector<FileId> Modules; ///< It, and those that it imports.
  std::set<FileId> Sources;
  /// Those that setuptools gives to the host compiler, whatever they hold, by their extension.
  std::map<FileId, Span> HostSources;
  std::vector<EmbeddedSource> Embedded;
  std::vector<UnknownMacro> UnknownMacros;
  std::vector<Diagnostic> Remarks;
  bool CompilesForGpu = false;
  bool CompilesAtRunTime = false;
};

ScriptBuild readScript(Modules &Project, const File &Script, const Mappings &Tables,
                       BuildModel &Model);

} // namespace hipshift::python

#endif
