#include "FrontEnd.h"
#include "Audit.h"
#include "Overlay.h"
#include "Semantic/Collect/Collectors.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace hipshift {
namespace {

/// Shows the audit the places that errors rest on, and passes everything on.
class AuditedDiagnostics : public DiagnosticConsumer {
public:
  AuditedDiagnostics(DiagnosticConsumer &Next, Audit *Auditor) : Next(Next), Auditor(Auditor) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level, const clang::Diagnostic &Info) override {
    if (Level != DiagnosticsEngine::Note)
      InError = Level >= DiagnosticsEngine::Error;
    if (Auditor && InError)
      Auditor->relyOn(Info.getLocation());
    Fatal |= Level == DiagnosticsEngine::Fatal;
    Next.HandleDiagnostic(Level, Info);
  }

  void EndSourceFile() override { Next.EndSourceFile(); }

  bool Fatal = false;

private:
  DiagnosticConsumer &Next;
  Audit *Auditor;
  bool InError = false;
};

class Collect : public ASTFrontendAction {
public:
  Collect(CollectContext &Unit, Audit *Auditor) : Unit(Unit), Auditor(Auditor) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
    Compiler.getPreprocessor().addPPCallbacks(watchPreprocessor(Unit));
    if (Auditor)
      Compiler.getPreprocessor().addPPCallbacks(Auditor->watchPreprocessor());
    return std::make_unique<ASTConsumer>();
  }

  void EndSourceFileAction() override {
    if (Auditor)
      Auditor->checkAst();
    if (!Auditor || Auditor->sound())
      collectFromAst(Unit);
    Finished = true;
  }

  bool Finished = false;

private:
  CollectContext &Unit;
  Audit *Auditor;
};

void recordInputs(const Overlay &Files, const Draft &Text, PassResult &Result) {
  for (const auto &[Path, Id] : Files.opened()) {
    if (auto Made = Text.Generated.find(Path); Made != Text.Generated.end())
      Result.Generated.push_back({Path, llvm::xxh3_64bits(Made->second)});
    else if (Id == NoFile)
      Result.Outside.push_back(FileStamp::of(Path));
    else
      Result.Inputs.push_back({Id, llvm::xxh3_64bits(Text.Edited.textOf(Text.Files[Id]))});
  }
  // A header that is missing today may be installed tomorrow.
  if (!Result.Facts.of<MissingInclude>().empty())
    for (const std::string &Path : Files.absent())
      Result.Outside.push_back(FileStamp::of(Path));
}

} // namespace

std::shared_ptr<CompilerInvocation>
makeInvocation(ArrayRef<std::string> Arguments, IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files) {
  std::vector<const char *> Words;
  for (const std::string &Each : Arguments)
    Words.push_back(Each.c_str());
  DiagnosticOptions Quiet;
  CreateInvocationOptions Options;
  Options.Diags = CompilerInstance::createDiagnostics(*Files, Quiet, new IgnoringDiagConsumer);
  Options.VFS = std::move(Files);
  std::shared_ptr<CompilerInvocation> Invocation = createInvocation(Words, std::move(Options));
  if (Invocation) {
    // The worker ends with the parse, and Clang must not print its count of errors.
    Invocation->getFrontendOpts().DisableFree = true;
    Invocation->getDiagnosticOpts().ShowCarets = false;
  }
  return Invocation;
}

void usePrecompiled(CompilerInvocation &Invocation, const std::string &Path) {
  Invocation.getPreprocessorOpts().ImplicitPCHInclude = Path;
  // The preamble's stamps and the audit do that job.
  Invocation.getPreprocessorOpts().DisablePCHOrModuleValidation =
      DisableValidationForModuleKind::PCH;
}

PassResult runPass(const Toolchain &Tools, const Draft &Text, const Pass &Run,
                   ArrayRef<const Preamble *> Layers) {
  std::vector<std::string> Arguments = Tools.sharedArguments(Run);
  llvm::append_range(Arguments, Tools.ownArguments(Run));
  Arguments.push_back(Text.Files.absolutePath(Text.Files[Run.Job->What.File].Path));
  PassResult Result;
  std::shared_ptr<CompilerInvocation> Invocation =
      makeInvocation(Arguments, llvm::vfs::getRealFileSystem());
  if (!Invocation) {
    Result.Failure = "Clang rejects its flags: " + llvm::join(Arguments, " ");
    return Result;
  }
  const Preamble *Shared = Layers.empty() ? nullptr : Layers.back();
  if (Shared)
    usePrecompiled(*Invocation, Shared->Compiled.Path);

  auto Files = llvm::makeIntrusiveRefCnt<Overlay>(Text);
  CompilerInstance Compiler(std::move(Invocation));
  Compiler.setVirtualFileSystem(Files);
  CollectContext Unit(Compiler, *Files, *Run.Job, Run.OnDevice);
  std::unique_ptr<Audit> Auditor = Shared ? std::make_unique<Audit>(Unit, *Shared) : nullptr;
  std::unique_ptr<DiagnosticConsumer> Recorder = watchDiagnostics(Unit);
  AuditedDiagnostics Diagnostics(*Recorder, Auditor.get());
  Compiler.createDiagnostics(&Diagnostics, /*ShouldOwnClient=*/false);
  Collect Action(Unit, Auditor.get());
  Compiler.ExecuteAction(Action);
  Recorder->finish();

  if (Auditor && (!Action.Finished || Diagnostics.Fatal))
    return runPass(Tools, Text, Run, {});
  if (Auditor && !Auditor->sound())
    return runPass(Tools, Text, Run,
                   Layers.take_while([&](const Preamble *Each) { return Auditor->allows(*Each); }));
  if (!Action.Finished)
    Result.Failure = "Clang could not read it";

  Result.Facts = std::move(Unit.Facts);
  recordInputs(*Files, Text, Result);
  return Result;
}

} // namespace hipshift
