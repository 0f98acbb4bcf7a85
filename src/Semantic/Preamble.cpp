#include "Preamble.h"
#include "FrontEnd.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace hipshift {
namespace {

class IncludeRecorder : public PPCallbacks {
public:
  IncludeRecorder(const SourceManager &Sources, Preamble &Result)
      : Sources(Sources), Result(Result) {}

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
    auto [Entry, IsNew] = Indices.try_emplace(&Header.getFileEntry(), Result.Headers.size());
    if (IsNew) {
      Result.Headers.push_back(FileStamp::of(Header.getName()));
      Result.Includes.emplace_back();
    }
    return Entry->second;
  }

  const SourceManager &Sources;
  Preamble &Result;
  llvm::DenseMap<const FileEntry *, uint32_t> Indices;
};

class Precompile : public GeneratePCHAction {
public:
  explicit Precompile(Preamble &Result) : Result(Result) {}

  bool BeginSourceFileAction(CompilerInstance &Compiler) override {
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<IncludeRecorder>(Compiler.getSourceManager(), Result));
    return GeneratePCHAction::BeginSourceFileAction(Compiler);
  }

  void EndSourceFileAction() override {
    for (const auto &Word : getCompilerInstance().getPreprocessor().getIdentifierTable())
      Result.Words.push_back(llvm::xxh3_64bits(Word.getKey()));
    llvm::sort(Result.Words);
    GeneratePCHAction::EndSourceFileAction();
  }

private:
  Preamble &Result;
};

} // namespace

std::optional<Preamble> buildPreamble(std::vector<std::string> Arguments, StringRef Text,
                                      const std::string &Output) {
  constexpr StringRef Name = "/hipshift-preamble.h";
  Arguments.push_back(Name.str());
  auto Disk = llvm::vfs::getRealFileSystem();
  std::shared_ptr<CompilerInvocation> Invocation = makeInvocation(Arguments, Disk);
  if (!Invocation)
    return std::nullopt;
  Invocation->getFrontendOpts().ProgramAction = frontend::GeneratePCH;
  Invocation->getFrontendOpts().OutputFile = Output;
  Invocation->getLangOpts().PCHInstantiateTemplates = true;
  Invocation->getPreprocessorOpts().addRemappedFile(
      Name, llvm::MemoryBuffer::getMemBufferCopy(Text).release());

  CompilerInstance Compiler(std::move(Invocation));
  Compiler.setVirtualFileSystem(Disk);
  DiagnosticConsumer Counter;
  Compiler.createDiagnostics(&Counter, /*ShouldOwnClient=*/false);
  Preamble Result;
  Precompile Action(Result);
  if (!Compiler.ExecuteAction(Action))
    return std::nullopt;
  Result.Compiled = FileStamp::of(Output);
  return Result;
}

} // namespace hipshift
