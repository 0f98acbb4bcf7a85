// The two halves of the Make build system: reading and editing. docs/makefiles.md has the rules.

#ifndef HIPSHIFT_BUILD_MAKE_MAKE_H
#define HIPSHIFT_BUILD_MAKE_MAKE_H

#include "Build/Make/Evaluate/Evaluation.h"
#include "hipshift/Build/BuildSystem.h"

namespace hipshift::make {

/// Evaluates the tree's Makefiles. Adds their targets to Model, and those of their units and of
/// the scripts' that it lacks.
std::vector<Evaluation> readMake(const Tree &Project, const Mappings &Tables, BuildModel &Model);

/// Adds the optional units of one evaluation: those of its other goals, and under its switches.
void readMakeOptions(const Tree &Project, const Mappings &Tables, const Evaluation &Default,
                     BuildModel &Model);

/// Ports the Makefiles and the scripts. Returns the Makefiles that compile for the GPU, which are
/// none for a tree with scripts alone.
std::vector<PortedBuild> portMake(const BuildContext &Context, const Tree &Project,
                                  llvm::ArrayRef<Evaluation> Runs, Findings &Out);

} // namespace hipshift::make

#endif
