// Make's variables, and the expansion of references to them and to its functions.
//
// Expansion always ends: past a depth, a value's size and a total size, references expand to
// nothing.

#ifndef HIPSHIFT_BUILD_MAKE_VARIABLES_H
#define HIPSHIFT_BUILD_MAKE_VARIABLES_H

#include "Tree.h"
#include <functional>

namespace hipshift::make {

/// A variable changes only by an assignment whose origin is at least its own.
enum class Origin : uint8_t { Default, Environment, Makefile, CommandLine, Override };

struct Variable {
  std::string Value;
  bool Recursive = true;
  Origin From = Origin::Makefile;
};

using WordList = llvm::SmallVector<llvm::StringRef>;
WordList splitWords(llvm::StringRef Text);
/// What `%` stands for if Word matches Pattern.
std::optional<llvm::StringRef> matchStem(llvm::StringRef Pattern, llvm::StringRef Word);
std::string withStem(llvm::StringRef Pattern, llvm::StringRef Stem);

class Variables {
public:
  Variables(const Tree &Project, llvm::StringRef Folder);

  std::string expand(llvm::StringRef Text);
  std::string valueOf(llvm::StringRef Name);
  void assign(llvm::StringRef Name, llvm::StringRef Operator, llvm::StringRef Value, Origin From);

  bool isExhausted() const { return Budget < 0; }

  /// Gives variables other values until it ends.
  class Scope {
  public:
    explicit Scope(Variables &Owner) : Owner(Owner) {}
    Scope(const Scope &) = delete;
    ~Scope();
    void save(llvm::StringRef Name);
    void bind(llvm::StringRef Name, llvm::StringRef Value);

  private:
    Variables &Owner;
    std::vector<std::pair<std::string, std::optional<Variable>>> Saved;
  };

  std::map<std::string, Variable, std::less<>> Table;
  /// What `$(eval)` and `$(error)` do, if anything.
  std::function<void(llvm::StringRef Text)> OnEval;
  std::function<void()> OnError;
  /// Told of each command of `$(shell)`, and of each limit that is met.
  std::function<void(llvm::StringRef Script)> OnShell;
  std::function<void(const llvm::Twine &What, bool IsSerious)> OnLimit;

private:
  std::string expand(const Reference &Ref);
  std::string runShell(llvm::StringRef Script) const;
  /// Value, or nothing if it is too long.
  std::string bounded(std::string Value) const;
  /// The functions that decide which of their arguments are expanded. Absent for the others.
  std::optional<std::string> callControl(const Reference &Ref);
  std::string call(llvm::StringRef Function, llvm::ArrayRef<std::string> Arguments);
  std::optional<std::string> describeVariable(llvm::StringRef Function, llvm::StringRef Name) const;

  const Tree &Project;
  std::string Folder;
  std::set<std::string> Expanding;
  unsigned Depth = 0;
  int64_t Budget = int64_t{32} << 20;
};

} // namespace hipshift::make

#endif
