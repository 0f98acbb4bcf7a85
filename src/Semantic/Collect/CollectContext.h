// What the collectors of facts share while Clang parses one unit.
//
// Spans here are in the draft. They are mapped back to the original after the worker has ended.

#ifndef HIPSHIFT_SEMANTIC_COLLECTCONTEXT_H
#define HIPSHIFT_SEMANTIC_COLLECTCONTEXT_H

#include "hipshift/Semantic/Parser.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceLocation.h"
#include "clang/Frontend/CompilerInstance.h"

namespace hipshift {

class Overlay;

class CollectContext {
public:
  CollectContext(clang::CompilerInstance &Compiler, const Overlay &Files, const ParseJob &Job,
                 bool OnDevice)
      : Compiler(Compiler), Job(Job), OnDevice(OnDevice), Files(Files) {}

  clang::CompilerInstance &Compiler;
  const ParseJob &Job;
  const bool OnDevice;
  FactSet Facts;

  bool isHip() const { return Job.What.Lang == Language::Hip; }
  clang::ASTContext &context() const { return Compiler.getASTContext(); }
  clang::SourceManager &sources() const { return Compiler.getSourceManager(); }

  /// The project's file behind one of Clang's, or NoFile.
  FileId fileOf(clang::FileID Id) const;
  /// Is the code here in a file of the project, or in a macro that such a file uses?
  bool inProject(clang::SourceLocation Where) const;
  /// Where these tokens are written as one run of the project's text: in code, in a macro's
  /// argument or in a macro's body, the innermost that holds them all. Invalid if they are not.
  Span spelled(clang::SourceRange Tokens) const;
  /// The place in code that led to this token: the token itself, or the outermost macro's name.
  Span used(clang::SourceLocation Token) const;
  /// The draft's characters from Begin to End, which are in one file.
  Span between(clang::SourceLocation Begin, clang::SourceLocation End) const;

  /// Adds a fact whose first members have these values. One at an invalid place is dropped, so
  /// callers need not check.
  template <typename T, typename... Values> void add(Span Where, Values &&...Given) {
    T New;
    New.Where = Where;
    assign(New.members(), std::index_sequence_for<Values...>(), std::forward<Values>(Given)...);
    Facts.add(std::move(New));
  }

  /// What several collectors work from, made once by `T(CollectContext &)`.
  template <typename T> const T &shared() {
    std::shared_ptr<const void> &Known = Shared[llvm::getTypeName<T>()];
    if (!Known)
      Known = std::make_shared<T>(*this);
    return *static_cast<const T *>(Known.get());
  }

private:
  template <typename Members, size_t... Indices, typename... Values>
  static void assign([[maybe_unused]] Members To, std::index_sequence<Indices...>,
                     Values &&...Given) {
    ((std::get<Indices>(To) = std::forward<Values>(Given)), ...);
  }

  const Overlay &Files;
  mutable llvm::DenseMap<clang::FileID, FileId> Known;
  std::map<llvm::StringRef, std::shared_ptr<const void>> Shared;
};

/// Visits the project's declarations and the instantiations of its templates, but nothing in
/// system headers.
class ProjectWalker : public clang::DynamicRecursiveASTVisitor {
public:
  explicit ProjectWalker(CollectContext &Unit);
  void walk();
  bool TraverseDecl(clang::Decl *D) override;
  bool TraverseLambdaExpr(clang::LambdaExpr *Lambda) override;

protected:
  CollectContext &Unit;
  /// The innermost function being visited, lambdas aside.
  const clang::FunctionDecl *Function = nullptr;
};

/// Visits the same, several times faster, from a list that is made once for all visitors.
/// Collectors derive from it and override the Visit functions. One that must steer the walk with a
/// Traverse function derives from ProjectWalker.
class ProjectVisitor : public ProjectWalker {
public:
  using ProjectWalker::ProjectWalker;
  void run();

private:
  bool TraverseDecl(clang::Decl *) final { return true; }
  bool TraverseLambdaExpr(clang::LambdaExpr *) final { return true; }
  bool TraverseConstructorInitializer(clang::CXXCtorInitializer *) final { return true; }
};

} // namespace hipshift

#endif
