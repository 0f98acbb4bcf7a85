// Makefiles that share variables, through `include` or a sub-make, and where each variable ends up.
//
// Conditions are ignored here: every arm counts, because users may take any of them.

#ifndef HIPSHIFT_BUILD_MAKE_FAMILY_H
#define HIPSHIFT_BUILD_MAKE_FAMILY_H

#include "Build/Make/Evaluate/Evaluation.h"
#include "CommandEditor.h"

namespace hipshift::make {

/// A piece of text that is expanded as a whole.
struct Site {
  enum Role : uint8_t { Value, Recipe, Test, Other };

  Role Kind;
  llvm::StringRef Text;
  const Statement *Owner; ///< The statement of the file that holds it.
  llvm::StringRef Name;   ///< The variable that a value is assigned to.
};

class Family {
public:
  Family(const Tree &Project, const Mappings &Tables, std::vector<const Evaluation *> Runs);

  /// Joins the runs that read a common file.
  static std::vector<Family> group(const Tree &Project, const Mappings &Tables,
                                   llvm::ArrayRef<Evaluation> Runs);

  Destination destinationOf(const Site &Each) const;
  /// Is this text only ever printed, so that it decides nothing?
  bool isOnlyShown(const Site &Each) const;
  /// The arguments of a function that become words of its result.
  static llvm::ArrayRef<llvm::StringRef> passedArguments(const Reference &Call);

  std::vector<const Evaluation *> Runs;
  std::set<FileId> Makefiles; ///< Those that parse.
  std::vector<Site> Sites;
  PossibleValues Values{Reader::Make};
  /// Each place that names a variable, other than to assign to it.
  std::map<llvm::StringRef, std::vector<llvm::StringRef>> Mentions;
  /// Nothing that is not seen here can read the variables.
  bool IsClosed = true;

private:
  void addSites(const Statement &Next, const Statement &Owner, unsigned Depth);
  void addMentions(const Statement &Next);
  void follow(llvm::StringRef Text, Destination To);
  void follow(const Word &Each, Destination To);
  void mark(llvm::StringRef Name, Destination To);

  const Mappings *Tables;
  std::map<llvm::StringRef, std::vector<llvm::StringRef>> Assigned;
  std::map<llvm::StringRef, Destination> Destinations;
  std::set<llvm::StringRef> Consulted; ///< The variables that text other than a recipe reads.
  std::vector<llvm::StringRef> Pending;
};

} // namespace hipshift::make

#endif
