// Brings the port's sources to their final text.
//
// The rules make a draft, Clang parses it, and its facts go into the next draft. A check is
// repeated whenever text that it compiles has changed, so its last parse is that of the result.

#ifndef HIPSHIFT_DRIVER_PIPELINE_DRAFTS_H
#define HIPSHIFT_DRIVER_PIPELINE_DRAFTS_H

#include "hipshift/Build/TemplateValues.h"
#include "hipshift/Driver/Pipeline.h"
#include "hipshift/Rules/Engine.h"

namespace hipshift {

/// What every stage of one port works from.
struct PortInputs {
  const FileSet &Files;
  const Mappings &Tables;
  const BuildModel &Model;
  const Project &Code;
  const PortOptions &Options;
  TemplateValues Templates;
};

struct FinalSources {
  RuleResult Ruled;
  FactSet Facts;
  /// These are as in Port.
  unsigned UncheckedUnits = 0;
  std::set<FileId> UncheckedBuiltUnits;
  std::vector<std::string> UncheckedSettings;

  /// What the unit's files use, taken together.
  FileUses usesOf(const ProjectUnit &Unit) const;
  /// Hip also for a host unit whose headers only the HIP compiler accepts.
  Language languageOf(FileId Unit, Language Given) const;
};

llvm::Expected<FinalSources> settleSources(const PortInputs &In);

} // namespace hipshift

#endif
