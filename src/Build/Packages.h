// Finds the headers of the packages that are installed on this machine, for the check to read.
//
// Nothing of the project's is run: only installed programs that print flags, such as pkg-config,
// and only with arguments that ask. CUDA's packages count as absent, so that a port is the same
// whether or not they are installed.

#ifndef HIPSHIFT_BUILD_PACKAGES_H
#define HIPSHIFT_BUILD_PACKAGES_H

#include "hipshift/Core/File.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>
#include <set>
#include <vector>

namespace hipshift {

class InstalledPackages {
public:
  using Folders = std::vector<std::string>;

  explicit InstalledPackages(const FileSet &Files) : Files(Files) {}

  /// What a query such as `pkg-config --cflags x` or `mpicxx -show` prints. Absent if it fails, or
  /// is no such query.
  std::optional<std::string> ask(llvm::ArrayRef<std::string> Command) const;
  /// The include folders that such a query prints.
  std::optional<Folders> foldersFrom(llvm::ArrayRef<std::string> Command) const;

  /// The include folders of the package that CMake's `find_package` would find, with those of the
  /// packages that it needs. Hints are prefixes, or the folder of its configuration.
  std::optional<Folders> findCMakePackage(llvm::StringRef Name,
                                          llvm::ArrayRef<std::string> Hints) const;

  /// The prefixes of the environment and of the system.
  static Folders prefixes();

private:
  std::optional<std::string> run(llvm::ArrayRef<std::string> Command) const;
  bool readConfiguration(llvm::StringRef Name, llvm::ArrayRef<std::string> Hints,
                         std::set<std::string> &Seen, Folders &Out) const;

  const FileSet &Files;
  // A project is read several times, and asks the same each time.
  mutable std::map<std::vector<std::string>, std::optional<std::string>> Answers;
  mutable std::map<std::vector<std::string>, std::optional<Folders>> Found;
};

} // namespace hipshift

#endif
