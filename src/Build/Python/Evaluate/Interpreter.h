// Follows a script to learn what it compiles, and with which flags. Nothing is run.
//
// The script is read as on Linux with CUDA 13 and an empty environment. Where a condition is not
// known, both arms are followed, the first one last. The result only guides the check: the ported
// build translates whatever flags it really gets.

#ifndef HIPSHIFT_BUILD_PYTHON_INTERPRETER_H
#define HIPSHIFT_BUILD_PYTHON_INTERPRETER_H

#include "Build/Python/Modules.h"
#include "Value.h"
#include <deque>
#include <set>

namespace hipshift::python {

enum class Builder : uint8_t { Setuptools, TorchSetup, TorchLoad, TorchInline, Command };

/// A call that compiles, with its arguments by the names that `setuptools.Extension` or `load`
/// gives them. A command's words are its `sources`.
struct BuildCall {
  Builder By = Builder::Command;
  Span Where;
  const Scope *Given = nullptr;

  Value get(llvm::StringRef Name) const;
};

class Interpreter {
public:
  Interpreter(Modules &Project, const File &Script);

  /// They last as long as the interpreter.
  const std::vector<BuildCall> &calls() const { return Calls; }
  /// The script, and the project's modules that it imports.
  std::vector<FileId> modules() const;
  /// The path in the tree that the script means, or else an absolute one.
  std::string resolve(llvm::StringRef Path) const;

private:
  /// How a block ends. After an unknown condition, the code that follows may run all the same.
  enum class Flow : uint8_t { Goes, Continues, Breaks, Returns };
  struct Frame {
    Scope *Names = nullptr;
    Value Result;
  };

  /// False once the script has had its share of work.
  bool spend(size_t Work = 1);
  Value string(Text Chars, Value::Type What = Value::String);
  Value string(const llvm::Twine &Chars, Value::Type What = Value::String);
  Value list(std::vector<Value> Items = {}, Value::Type What = Value::List);
  Value external(const llvm::Twine &Name);
  Value object(const File *In, Scope *Outer);

  // Statements.cpp
  Value load(const File &Module);
  Value importModule(llvm::StringRef Name, const File &From);
  void import(const Node &Statement, Scope &Names);
  Flow run(const Node &Statement, Frame &Now);
  Flow runIf(const Node &Statement, Frame &Now);
  Flow runFor(const Node &Statement, Frame &Now);
  void runAssign(const Node &Statement, Scope &Names);
  void assign(const Node &Target, Value New, Scope &Names);
  void setEntry(const Value &Dict, Value Key, Value New);
  Value invoke(const Value &Function, Arguments Given);

  // Expressions.cpp
  Value evaluate(const Node &Expression, Scope &Names);
  Value lookUp(llvm::StringRef Name, Scope &Names);
  Value literals(const Node &String, Scope &Names);
  Value display(const Node &Expression, Scope &Names);
  void comprehend(const Node &Expression, size_t Clause, Scope &Names, const Value &Into);
  Value chain(const Node &Expression, Scope &Names);
  Value operate(llvm::StringRef Operator, const Value &Left, const Value &Right);
  Value member(const Value &Object, llvm::StringRef Name);
  Value subscript(const Node &Expression, Scope &Names);
  Value call(const Node &Expression, Scope &Names);

  // Methods.cpp
  Value callMethod(const Value &Object, llvm::StringRef Name, const Arguments &Given);
  Value stringMethod(const Value &Object, llvm::StringRef Name, const Arguments &Given);
  Value collectionMethod(const Value &Object, llvm::StringRef Name, const Arguments &Given);
  Value format(const Text &Pattern, const Arguments &Given);
  Value formatWithPercent(const Text &Pattern, const Value &Given);

  // Library.cpp
  Value constant(llvm::StringRef Name);
  Value callExternal(llvm::StringRef Name, const Arguments &Given, Span Where);
  Value callBuiltin(llvm::StringRef Name, const Arguments &Given);
  Value noteBuild(Builder By, const Arguments &Given, Span Where);
  void noteCommand(const Value &Command, Span Where);

  // Paths.cpp
  /// Does what `os.path.NAME` or `Path.NAME` does.
  Value pathFunction(llvm::StringRef Name, const Value &Path, const Arguments &Given);
  Value joinPath(llvm::ArrayRef<Value> Parts, Value::Type What);
  Value glob(const Value &Pattern, Value::Type What);
  Value walkFolder(const Value &Top);

  Modules &Project;
  const File &Script;
  const bool RunsInOwnFolder = isSetupScript(Script);
  std::vector<BuildCall> Calls;
  std::map<FileId, Value> Loaded;
  std::vector<Value> Defined;
  std::set<const Node *> Invoked;
  size_t Spent = 0;
  unsigned Depth = 0;
  std::deque<Text> Texts;
  std::deque<std::vector<Value>> Lists;
  std::deque<Scope> Scopes;
};

} // namespace hipshift::python

#endif
