// Finds the places where the project uses the toolkit's names.
//
// A name that the project also declares, other than inside a function, is contested. A draft leaves
// it as it is so that Clang can say whose each use is; where no parse reaches, scopes decide.

#ifndef HIPSHIFT_RULES_NAMEFINDER_H
#define HIPSHIFT_RULES_NAMEFINDER_H

#include "Rules/Engine/Rule.h"
#include "llvm/ADT/StringMap.h"

namespace hipshift {

/// Does the spelling alone show that a name is NVIDIA's?
bool looksLikeCuda(llvm::StringRef Name);

class NameFinder {
public:
  NameFinder(const Mappings &Tables, const Project &Code);

  /// Also adds to Result what a parse should be asked, and any use that is two names at once.
  std::vector<NameUse> find(const FactSet &Facts, Stage Now, const Coverage &Covered,
                            RuleResult &Result) const;

private:
  struct Candidate {
    NameUse Use;
    bool Declared = false;
    bool ByScopeOwn = false; ///< A class or namespace around it declares the name.
  };
  /// What the project's declarations of one name say about it.
  struct Claim {
    bool Contested = false;
    bool Global = false;
    bool BesideToolkit = false;    ///< A global one, in a file that also sees the toolkit's.
    bool AliasedForHip = false;    ///< Its hand-written HIP code defines a macro of this name.
    std::vector<Span> Definitions; ///< Other macros of this name.
  };
  class FileReader;

  /// Can the project's overloads and stand-ins simply be renamed along with the toolkit's name?
  static bool renamesPlainly(const NameRow &Row);
  void readNamespaces(const ScannedFile &Scan);
  bool isToolkits(const Candidate &Mention, const FactSet &Facts, Stage Now,
                  RuleResult &Result) const;
  llvm::StringRef typeOfObject(const NameUse &Use) const;
  bool isProjectsMember(llvm::StringRef Name) const;

  void addField(NameUse Use, const FactSet &Facts, bool Untyped, std::vector<NameUse> &Uses) const;

  const Mappings &Tables;
  const Project &Code;
  std::vector<Candidate> Candidates;
  llvm::StringMap<Claim> Claims;
  llvm::StringMap<std::string> Aliases; ///< Of the toolkit's namespaces.
  std::set<std::string> Opened;         ///< Those that a using-directive names.
  /// Where a file declares a variable, found when first asked.
  mutable llvm::DenseMap<std::pair<FileId, llvm::StringRef>, llvm::SmallVector<uint32_t, 2>>
      Declarators;
  mutable llvm::StringMap<bool> ProjectsMembers; ///< Likewise.
};

} // namespace hipshift

#endif
