// Chooses the rule that makes a target, as make does: its own, a pattern's or a built-in one.

#ifndef HIPSHIFT_BUILD_MAKE_RULECHOOSER_H
#define HIPSHIFT_BUILD_MAKE_RULECHOOSER_H

#include "Database.h"

namespace hipshift::make {

using Names = std::vector<std::string>;

struct Choice {
  const MakeRule *Maker = nullptr;
  std::string Stem;
  Names Prerequisites;
};

class RuleChooser {
public:
  using ByTarget = std::map<std::string, std::vector<const MakeRule *>>;

  /// Copied may grow while this is in use.
  RuleChooser(const Tree &Project, llvm::StringRef Folder, Database &Data, const Copies &Copied);

  const ByTarget &explicitRules() const { return Explicit; }
  Choice choose(const std::string &Target, Names &OrderOnly) const;
  /// The name under which a file of the project is found, through the search paths.
  std::optional<std::string> search(const std::string &Name) const;

private:
  Choice choosePattern(llvm::StringRef Target, unsigned Chain) const;

  const Tree &Project;
  llvm::StringRef Folder;
  const Database &Data;
  const Copies &Copied;
  ByTarget Explicit;
  std::vector<const MakeRule *> Patterns;
};

} // namespace hipshift::make

#endif
