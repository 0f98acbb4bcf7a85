// Edits the scripts that build extensions, so that they ask support/python/python_build.py.
//
// No flag is edited: that helper gives the build hip-cc for its nvcc.

#ifndef HIPSHIFT_BUILD_PYTHON_EDITOR_H
#define HIPSHIFT_BUILD_PYTHON_EDITOR_H

#include "Build/Python/Modules.h"
#include "hipshift/Build/Build.h"

namespace hipshift::python {

enum class Role : uint8_t {
  Program, ///< It compiles as it runs, or only asks about the toolkit.
  Setup,   ///< It runs setuptools, or is imported by a script that does.
};

/// What the edited scripts ask of the helper.
struct HelperNeeds {
  bool Any = false;
  bool UsesTorch = false;
  std::set<std::string> ToolkitVariables{"CUDA_HOME", "CUDA_PATH"};
  std::set<std::string> CarrierFolders;
};

/// Without a name that the helper answers for, the script is edited only if it is Required.
void editScript(const File &Script, Modules &Project, Role Does, bool Required, HelperNeeds &Needs,
                Findings &Out);

/// Adds the helper and hip-cc. The port's support headers must be in Out already.
void addHelper(const BuildContext &Context, const HelperNeeds &Needs, Findings &Out);

/// Reports the CUDA code in a Python or Cython file, but for the strings that hold one of Ported.
void reportCudaInStrings(const File &Script, Modules &Project, const std::set<Span> &Ported,
                         const Mappings &Tables, Findings &Out);

} // namespace hipshift::python

#endif
