// Follows symbols from unit to unit, to find what needs relocatable device code and what no linker
// can resolve.
//
// It reports only what it is sure of: a symbol is undefined only in a program whose every source
// and library is known and was parsed without an error.

#ifndef HIPSHIFT_LINK_LINK_H
#define HIPSHIFT_LINK_LINK_H

#include "hipshift/Core/FactSet.h"
#include "hipshift/Core/Findings.h"
#include "hipshift/Core/Port.h"
#include "hipshift/Project/BuildModel.h"

namespace hipshift {

struct LinkInputs {
  const FileSet &Files;
  const FactSet &Facts;
  llvm::ArrayRef<Target> Targets;
  std::set<FileId> Units;
  std::set<FileId> HipUnits;
  std::set<FileId> Mains;
  /// The port writes the build, so each `main` is a program and the tree holds all its code.
  bool GeneratesBuild = false;
};

struct LinkResult {
  /// The units that use or define a device symbol that crosses units.
  std::set<FileId> NeedsRdc;
  /// For each unit, the others that define what it uses.
  std::map<FileId, std::set<FileId>> Calls;
  std::vector<DeviceLink> DeviceLinks;
};

/// Out gets the diagnostics, and the edits that sources need in order to link.
LinkResult analyseLinks(const LinkInputs &In, Findings &Out);

} // namespace hipshift

#endif
