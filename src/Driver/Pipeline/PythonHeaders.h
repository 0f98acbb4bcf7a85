// Lets the check read PyTorch's and Python's headers, whichever build system compiles the unit.

#ifndef HIPSHIFT_DRIVER_PYTHONHEADERS_H
#define HIPSHIFT_DRIVER_PYTHONHEADERS_H

#include "hipshift/Project/Project.h"
#include "hipshift/Semantic/Parser.h"

namespace hipshift {

void addPythonHeaders(const ProjectUnit &Unit, ParseJob &Job);

/// The headers that only a ROCm build of PyTorch has, by their names, made from those for CUDA that
/// every build has. There are none if the installed build is for ROCm.
std::map<std::string, std::string> rocmTorchHeaders(const Mappings &Tables);

} // namespace hipshift

#endif
