// Follows the `for` loops of shell text, as recipes and scripts use to visit sources and folders.

#ifndef HIPSHIFT_BUILD_MAKE_SHELLLOOPS_H
#define HIPSHIFT_BUILD_MAKE_SHELLLOOPS_H

#include "Build/Make/Evaluate/Tree.h"
#include "Words.h"

namespace hipshift::make {

/// Visits simple commands, those in a `for` loop once for each item. Every branch is taken.
class LoopUnroller {
public:
  /// Gets a command's index, and its text with the loops' variables filled in.
  using Visitor = llvm::function_ref<void(size_t Index, llvm::StringRef Text)>;
  /// Gives what the words after `in` stand for.
  using Expander = llvm::function_ref<std::vector<std::string>(llvm::StringRef Words)>;

  LoopUnroller(llvm::ArrayRef<Command> Commands, Expander ItemsOf, Visitor Visit)
      : Commands(Commands), ItemsOf(ItemsOf), Visit(Visit) {}

  void run() { run(0, Commands.size()); }

private:
  void run(size_t First, size_t Last);
  void repeat(llvm::ArrayRef<Word> Head, size_t First, size_t Last);
  size_t endOfLoop(size_t Head, size_t Last) const;
  std::string filledIn(llvm::StringRef Text) const;

  llvm::ArrayRef<Command> Commands;
  Expander ItemsOf;
  Visitor Visit;
  std::map<std::string, std::string, std::less<>> Bound;
  unsigned Depth = 0;
  size_t Rounds = 0;
};

/// The words of Text, with each pattern replaced by the paths that it matches.
std::vector<std::string> globbedWords(const Tree &Project, llvm::StringRef Folder,
                                      llvm::StringRef Text);

/// Where `cd Target` leads. The end of a subshell is not seen, so a folder that is only found from
/// where the shell started is taken to be that one.
std::string changeFolder(const Tree &Project, llvm::StringRef Start, llvm::StringRef Current,
                         llvm::StringRef Target);

} // namespace hipshift::make

#endif
