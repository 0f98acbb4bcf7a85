// Follows one Meson project, or one subproject. Interpreter.cpp has the language, Functions.cpp and
// Methods.cpp what is built into it, and Targets.cpp the calls that compile.

#ifndef HIPSHIFT_BUILD_MESON_INTERPRETER_H
#define HIPSHIFT_BUILD_MESON_INTERPRETER_H

#include "Evaluation.h"

namespace hipshift::meson {

/// Stands for the absolute path of the build folder.
constexpr llvm::StringLiteral BuildRoot = "/hipshift-build";

using Variables = std::map<std::string, Value, std::less<>>;
using FlagsByLanguage = std::map<std::string, std::vector<std::string>, std::less<>>;

/// What a project shares with its subprojects.
struct Session {
  const Workspace &Tree;
  const Request &Asked;
  Survey *Notes;
  Evaluation Result = {};
  std::deque<Variables> Stores = {};
  std::map<std::string, Value> Subprojects = {};
  std::map<std::string, FileId> Copies = {}; ///< The templates of files in the build folder.
  FlagsByLanguage GlobalFlags = {};
  std::vector<std::string> HeaderMacros = {}; ///< What the headers that Meson writes define.
  size_t Work = 0;
  unsigned Depth = 0;
  bool GaveUp = false;
};

class Interpreter {
public:
  Interpreter(Session &Shared, llvm::StringRef Root)
      : Shared(Shared), Tree(Shared.Tree), Root(Root), Folder(Root) {}

  /// Returns the project's variables, as a store.
  Value run();

private:
  struct Arguments {
    const Node &Call;
    std::vector<Value> Positional;
    Value Named; ///< A dictionary.

    Value at(size_t Index) const { return Index < Positional.size() ? Positional[Index] : Value(); }
    Value from(size_t Index) const;
    /// Neither a feature nor `required: false` lets it be missing.
    bool isRequired(bool ByDefault = true) const;
    bool isDisabled() const { return Named.at("required").Text == "disabled"; }
  };
  enum class Flow : uint8_t { Next, Continue, Break, Done };

  bool takesAllArms() const { return Shared.Asked.Runs != Arms::Taken; }
  void giveUp(Span Where, const llvm::Twine &What);
  void enter(llvm::StringRef Other, Span Where);
  void execute(const Node &Statement);
  void branch(const Node &If);
  void loop(const Node &Foreach);
  Value evaluate(const Node &Expression);
  Value compute(const Node &Expression);
  Value choose(const Node &Expression);
  void classify(Value &Made) const;
  Arguments argumentsOf(const Node &Call);

  Value call(const Arguments &Given);
  Value callBuilder(const Arguments &Given);
  void startProject(const Arguments &Given);
  void declareOption(const Arguments &Given);
  void setOption(llvm::StringRef Name, llvm::StringRef Text);
  Value option(llvm::StringRef Name) const;
  Value subproject(llvm::StringRef Name, Span Where);
  Value findDependency(const Arguments &Given);
  Value findProgram(const Arguments &Given);
  Value runCommand(const Arguments &Given);
  Value newStore(Variables Contents = {});
  bool answer(Probed Found, const Arguments &Given);
  void addFlags(const Arguments &Given, FlagsByLanguage &To);
  Value filesOf(const Value &Names) const;
  const File *sourceAt(llvm::StringRef Path) const;

  Value callMethod(const Value &Self, const Arguments &Given);
  Value askCompiler(const Value &Self, const Arguments &Given);
  Value askObject(const Value &Self, const Arguments &Given);
  Value useStore(const Value &Self, const Arguments &Given);

  Value addTarget(const Arguments &Given);
  Value addCustomTarget(const Arguments &Given);
  Value generate(const Value &Generator, const Arguments &Given);
  Value configureFile(const Arguments &Given);
  Value runRule(const Value &Command, const Value &Inputs, const Value &Outputs, Span Where);
  void addUnits(llvm::ArrayRef<std::string> Words, bool ByNvcc, llvm::ArrayRef<std::string> Sources,
                Target &Into);

  Session &Shared;
  const Workspace &Tree;
  std::string Root;
  std::string Folder;
  Variables Vars;
  Variables Options;
  FlagsByLanguage ProjectFlags;
  std::vector<Value> ProjectDependencies;
  std::string SubprojectFolder = "subprojects";
  std::set<std::string> Entered; ///< The folders that are being read.
  Flow State = Flow::Next;
};

} // namespace hipshift::meson

#endif
