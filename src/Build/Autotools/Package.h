// Finds the files of each Autoconf project in a tree, by their names and their text alone.

#ifndef HIPSHIFT_BUILD_AUTOTOOLS_PACKAGE_H
#define HIPSHIFT_BUILD_AUTOTOOLS_PACKAGE_H

#include "hipshift/Core/File.h"
#include <set>
#include <vector>

namespace hipshift::autotools {

/// All that one `configure` reads and fills in.
struct Package {
  std::string Folder;
  const File *Source = nullptr; ///< configure.ac. It or the next is there.
  const File *Script = nullptr; ///< A shipped configure.
  std::vector<const File *> Macros;
  /// The files whose `@NAME@` it fills in, and the Makefile.am that become such files.
  std::vector<const File *> Templates;
  /// The hand-written Makefiles that include what it makes, or that those include.
  std::vector<const File *> Companions;
  /// What an earlier run of it left.
  std::vector<const File *> Outputs;

  const File &first() const { return Source ? *Source : *Script; }
  std::vector<const File *> files() const;
};

std::vector<Package> findPackages(const FileSet &Files);

/// The Makefiles that belong to a package, and so not to the Make build system.
std::set<FileId> configuredMakefiles(const FileSet &Files);

bool isAutomakeFile(const File &Candidate);
/// Did Autoconf, Libtool or configure write this script?
bool isGeneratedScript(const File &Candidate);
/// Libtool's macros know of nvcc, in every package that has them. That does not count.
bool speaksOfCuda(const File &Part);

} // namespace hipshift::autotools

#endif
