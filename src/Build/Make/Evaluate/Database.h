// The first phase of `make`: reads a Makefile, with what it includes, into variables and rules.

#ifndef HIPSHIFT_BUILD_MAKE_DATABASE_H
#define HIPSHIFT_BUILD_MAKE_DATABASE_H

#include "Evaluation.h"
#include "Variables.h"
#include <deque>

namespace hipshift::make {

struct RecipeLine {
  llvm::StringRef Text;
  Span Cause; ///< The statement of a file that was being read.
};

struct MakeRule {
  std::vector<std::string> Targets;
  std::string StaticPattern;
  std::vector<std::string> Prerequisites;
  std::vector<std::string> OrderOnly;
  std::vector<RecipeLine> Recipe;

  bool isPattern() const { return Targets.front().find('%') != std::string::npos; }
};

struct TargetVariable {
  std::string Target; ///< May be a pattern.
  std::string Name;
  llvm::StringRef Operator;
  std::string Value;
  Origin From;
};

class Database {
public:
  /// Notes in Result what it reads and decides.
  Database(const Tree &Project, llvm::StringRef Folder, Evaluation &Result);
  Database(const Database &) = delete;

  /// Reads a file, which make knows by Name.
  void read(FileId Makefile, llvm::StringRef Name);
  /// Notes what every assignment would give, and the files that skipped arms include.
  void notePossibleValues();

  Variables Vars;
  std::deque<MakeRule> Rules;
  std::vector<TargetVariable> TargetVariables;
  std::vector<std::pair<std::string, std::string>> SearchPaths; ///< A pattern and a folder.
  std::set<std::string> Exported;
  bool ExportsAll = false;
  std::string FirstTarget;
  Span Cause; ///< The statement that is being read, or the recipe that is being expanded.

private:
  void read(const Syntax &Text);
  bool decide(const Statement &Test);
  void execute(const Statement &Next);
  void assign(const Statement &Next);
  void addRule(const Statement &Next);
  void addExpansion(llvm::StringRef Text);
  void applyDirective(const Statement &Next);
  void include(const Statement &Next);
  std::vector<std::pair<FileId, std::string>> includedBy(const Statement &Next);

  const Tree &Project;
  std::string Folder;
  Evaluation &Result;
  std::vector<FileId> Read;
  std::set<FileId> Reading;
  std::deque<std::string> Expansions; ///< Rules point into them.
  MakeRule *OpenRule = nullptr;
  unsigned Depth = 0;
};

} // namespace hipshift::make

#endif
