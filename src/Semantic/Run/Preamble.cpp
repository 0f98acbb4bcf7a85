#include "Preamble.h"
#include "FrontEnd.h"
#include "hipshift/Core/TimeTrace.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace hipshift {
namespace {

class IncludeRecorder : public PPCallbacks {
public:
  IncludeRecorder(const SourceManager &Sources, Preamble &Result)
      : Sources(Sources), Result(Result) {
    for (auto [Index, Header] : llvm::enumerate(Result.Headers))
      Indices[Header.Inode] = Index;
  }

  void MacroDefined(const Token &, const MacroDirective *Macro) override {
    const MacroInfo &Info = *Macro->getMacroInfo();
    for (const Token &Each : Info.tokens())
      if (const IdentifierInfo *Word = Each.getIdentifierInfo();
          Word && Info.getParameterNum(Word) < 0)
        Result.MacroWords.push_back(llvm::xxh3_64bits(Word->getName()));
  }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef, bool, CharSourceRange,
                          OptionalFileEntryRef Included, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (!Included)
      return;
    uint32_t To = indexOf(*Included);
    FileID From = Sources.getFileID(Hash);
    if (OptionalFileEntryRef Includer = Sources.getFileEntryRefForID(From);
        Includer && From != Sources.getMainFileID()) {
      uint32_t Index = indexOf(*Includer);
      Result.Includes[Index].push_back(To);
    } else if (From != Sources.getMainFileID()) {
      Result.Forced.push_back(To);
    }
  }

private:
  uint32_t indexOf(FileEntryRef Header) {
    auto [Entry, IsNew] =
        Indices.try_emplace(Header.getUniqueID().getFile(), Result.Headers.size());
    if (IsNew) {
      Result.Headers.push_back({Header.getName().str(), Header.getUniqueID().getFile()});
      Result.Includes.emplace_back();
    }
    return Entry->second;
  }

  const SourceManager &Sources;
  Preamble &Result;
  llvm::DenseMap<uint64_t, uint32_t> Indices;
};

/// The end of every unit would load each function on Sema's list to look for errors that were put
/// off. The headers have none, and functions that the unit instantiates get on the list then.
class NothingDeferred : public SemaConsumer {
  void InitializeSema(Sema &New) override { Own = &New; }
  void HandleTranslationUnit(ASTContext &) override { Own->DeclsToCheckForDeferredDiags.clear(); }

  Sema *Own = nullptr;
};

/// An error with no place in the text is about the output, or about the machine.
class ErrorWatcher : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level Level, const clang::Diagnostic &Info) override {
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    InText |= Level >= DiagnosticsEngine::Error && Info.getLocation().isValid();
  }

  bool InText = false;
};

class Precompile : public GeneratePCHAction {
public:
  explicit Precompile(Preamble &Result) : Result(Result) {}

  bool BeginSourceFileAction(CompilerInstance &Compiler) override {
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<IncludeRecorder>(Compiler.getSourceManager(), Result));
    return GeneratePCHAction::BeginSourceFileAction(Compiler);
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef Input) override {
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(std::make_unique<NothingDeferred>());
    Consumers.push_back(GeneratePCHAction::CreateASTConsumer(Compiler, Input));
    return Consumers.back() ? std::make_unique<MultiplexConsumer>(std::move(Consumers)) : nullptr;
  }

  void EndSourceFileAction() override {
    for (const auto &Word : getCompilerInstance().getPreprocessor().getIdentifierTable())
      Result.Words.push_back(llvm::xxh3_64bits(Word.getKey()));
    for (std::vector<uint64_t> *Hashes : {&Result.Words, &Result.MacroWords}) {
      llvm::sort(*Hashes);
      Hashes->erase(llvm::unique(*Hashes), Hashes->end());
    }
    GeneratePCHAction::EndSourceFileAction();
  }

private:
  Preamble &Result;
};

} // namespace

std::optional<Preamble> buildPreamble(std::vector<std::string> Arguments, StringRef Text,
                                      Preamble Below, const std::string &Output,
                                      const IntrusiveRefCntPtr<Overlay> &Files) {
  llvm::TimeTraceScope Traced("Precompile", Text);
  Preamble Result = std::move(Below);
  Result.Below = std::exchange(Result.Compiled, {}).Path;
  std::string Name = "/hipshift-preamble-" + llvm::utostr(Result.Headers.size()) + ".h";
  Arguments.push_back(Name);
  std::shared_ptr<CompilerInvocation> Invocation = makeInvocation(Arguments, *Files);
  if (!Invocation)
    return std::nullopt;
  usePrecompiled(*Invocation, Result.Below);
  Invocation->getFrontendOpts().ProgramAction = frontend::GeneratePCH;
  Invocation->getFrontendOpts().OutputFile = Output;
  // With no times in it, it also serves for the same headers on another machine.
  Invocation->getFrontendOpts().IncludeTimestamps = false;
  Invocation->getLangOpts().PCHInstantiateTemplates = true;
  Invocation->getPreprocessorOpts().addRemappedFile(
      Name, llvm::MemoryBuffer::getMemBufferCopy(Text).release());

  CompilerInstance Compiler(std::move(Invocation));
  Compiler.setVirtualFileSystem(Files);
  ErrorWatcher Errors;
  Compiler.createDiagnostics(&Errors, /*ShouldOwnClient=*/false);
  Precompile Action(Result);
  bool Succeeded = Compiler.ExecuteAction(Action);
  Files->forget(Result.Below);
  if (Succeeded) {
    Result.Compiled = Files->observe(Output, /*WithText=*/true);
    Succeeded = Result.Compiled.Found == Observation::Text;
  }
  if (!Files->trouble().empty() || (!Succeeded && !Errors.InText))
    return std::nullopt;
  return Result;
}

} // namespace hipshift
