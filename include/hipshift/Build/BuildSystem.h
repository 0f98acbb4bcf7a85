// The builds of a tree: one class for each build system, and the object that runs them all.
//
// A system reads its files once, before the sources are ported, and keeps what it read. It edits
// them last, when the needs of the ported sources are known. No system runs a build.

#ifndef HIPSHIFT_BUILD_BUILDSYSTEM_H
#define HIPSHIFT_BUILD_BUILDSYSTEM_H

#include "hipshift/Build/Build.h"
#include "hipshift/Build/EmbeddedSources.h"
#include "hipshift/Build/SideSteps.h"
#include "hipshift/Build/TemplateValues.h"
#include <memory>

namespace hipshift {

/// A build that no other runs.
struct PortedBuild {
  std::string Folder;      ///< Empty for the root.
  std::set<FileId> Inputs; ///< Its build files and the sources that it compiles.
  Commands Run;
  bool IsFragment = false; ///< It looks like a part of a larger project, which the tree lacks.
};

/// The files and tables that a system is made with must outlive it, and must not change.
class BuildSystem {
public:
  virtual ~BuildSystem() = default;

  /// Does this system port the file? A build file that none claims is reported as manual work.
  virtual bool claims(const File &Candidate) const = 0;
  /// Adds what its builds compile and link to Model, which holds what earlier systems added.
  virtual void read(BuildModel &Model) = 0;
  /// Adds what the project's own options would have it compile. It may be called after read().
  virtual void readOptions(BuildModel &) const {}
  /// Edits its files, and adds the support files that they need. It is called once, after read().
  virtual void port(const BuildContext &Context, Findings &Out) = 0;
  /// Its builds that compile for the GPU, as port() left them.
  virtual std::vector<PortedBuild> buildSteps() const = 0;
  /// What read() saw its default builds do besides compiling.
  virtual SideSteps sideSteps() const { return {}; }
  /// The sources that read() found in the strings of its files.
  virtual std::vector<EmbeddedSource> embeddedSources() const { return {}; }
  /// What read() saw its default builds put into their configured headers.
  virtual TemplateValues templateValues() const { return {}; }
  /// Does the project compile its sources in a way that no step shows, such as when it runs?
  virtual bool buildsWithoutSteps() const { return false; }
};

std::unique_ptr<BuildSystem> createCMakeSystem(const FileSet &Files, const Mappings &Tables);
std::unique_ptr<BuildSystem> createMesonSystem(const FileSet &Files, const Mappings &Tables);
std::unique_ptr<BuildSystem> createAutotoolsSystem(const FileSet &Files, const Mappings &Tables);
/// For Makefiles, and for the shell scripts that call nvcc.
std::unique_ptr<BuildSystem> createMakeSystem(const FileSet &Files, const Mappings &Tables);
/// For setuptools, and for PyTorch's extensions.
std::unique_ptr<BuildSystem> createPythonSystem(const FileSet &Files, const Mappings &Tables);

/// Every build system, for one tree.
class TreeBuilds {
public:
  TreeBuilds(const FileSet &Files, const Mappings &Tables);

  void read(BuildModel &Model);
  void readOptions(BuildModel &Model) const;
  std::vector<EmbeddedSource> embeddedSources() const;
  TemplateValues templateValues() const;
  /// Edits the builds, or makes one if there is none. Returns the commands that build the port.
  Commands port(const BuildContext &Context, Findings &Out);
  /// After port(): does only a separate build read it, which the project's own never runs?
  bool isSetAside(FileId Id) const { return SetAside.count(Id); }

private:
  /// Where several have a build, the commands are those of the first.
  std::vector<std::unique_ptr<BuildSystem>> Systems;
  std::set<FileId> SetAside;
};

} // namespace hipshift

#endif
