// Reads a project again under each setting that it offers its users, one at a time.

#include "Projects.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace hipshift::cmake {

/// Each switch the other way, and each value that a cache variable lists or is compared with.
static std::vector<Setting> offeredSettings(const Project &Default) {
  StringSet<> Seen;
  std::vector<Setting> Offered;
  auto Add = [&](const Setting &New) {
    bool IsSet = any_of(Default.Settings, [&](const Setting &Old) { return Old.Name == New.Name; });
    if (!IsSet && !New.Value.empty() && !StringRef(New.Name).starts_with("CMAKE_") &&
        Seen.insert(New.Name + "=" + New.Value).second)
      Offered.push_back(New);
  };
  for (const Setting &Option : Default.Declared.Options) {
    Add(Option);
    for (const Setting &Compared : Default.Declared.Choices)
      if (Option.Value.empty() && Compared.Name == Option.Name)
        Add(Compared);
  }
  return Offered;
}

void describeOptions(const Workspace &Tree, const Project &Default, const Mappings &Tables,
                     BuildModel &Model) {
  if (!Default.Declared.UsesCuda || Default.HasOwnHipBuild)
    return;
  std::vector<Setting> Offered = offeredSettings(Default);
  if (Offered.empty())
    return;
  BuildModel Plain;
  describe(Default.Declared, Tree.Files, Tables, Plain);
  for (auto [Index, Option] : enumerate(Offered)) {
    std::string Flag = "-D" + Option.Name + "=" + Option.Value;
    if (Index >= MostSettings) {
      Model.UnreadSettings.push_back(Flag);
      continue;
    }
    std::vector<Setting> Settings = Default.Settings;
    Settings.push_back(Option);
    Configuration Declared = configure(Tree, *Default.Top, Settings);
    // A build for no GPU, or for HIP by the project's own means, is not what is being ported.
    if (!Declared.UsesCuda || Declared.UsesHip != Default.Declared.UsesHip)
      continue;
    BuildModel Other;
    describe(Declared, Tree.Files, Tables, Other);
    erase_if(Other.Units, [](const Unit &Source) { return !Source.Setting.empty(); });
    addOptionalUnits(Flag, Plain.Units, std::move(Other.Units), Model);
  }
}

} // namespace hipshift::cmake
