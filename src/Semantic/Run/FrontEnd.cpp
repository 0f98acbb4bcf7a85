#include "FrontEnd.h"
#include "Audit.h"
#include "Overlay.h"
#include "ReleaseAudit.h"
#include "Semantic/Collect/Collectors.h"
#include "hipshift/Core/TimeTrace.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/FormatVariadic.h"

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
  Collect(CollectContext &Unit, Audit *Auditor, ReleaseAudit &Releases)
      : Unit(Unit), Auditor(Auditor), Releases(Releases) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
    Compiler.getPreprocessor().addPPCallbacks(watchPreprocessor(Unit));
    Compiler.getPreprocessor().addPPCallbacks(Releases.watchPreprocessor());
    if (Auditor)
      Compiler.getPreprocessor().addPPCallbacks(Auditor->watchPreprocessor());
    return std::make_unique<ASTConsumer>();
  }

  void EndSourceFileAction() override {
    if (Auditor)
      Auditor->checkAst();
    if (!Auditor || Auditor->sound()) {
      collectFromAst(Unit);
      Releases.checkAst();
    }
    Finished = true;
  }

  bool Finished = false;

private:
  CollectContext &Unit;
  Audit *Auditor;
  ReleaseAudit &Releases;
};

} // namespace

std::shared_ptr<CompilerInvocation> makeInvocation(ArrayRef<std::string> Arguments,
                                                   Overlay &Files) {
  std::vector<const char *> Words;
  for (const std::string &Each : Arguments)
    Words.push_back(Each.c_str());
  DiagnosticOptions Quiet;
  CreateInvocationOptions Options;
  Options.Diags = CompilerInstance::createDiagnostics(Files, Quiet, new IgnoringDiagConsumer);
  Options.VFS = &Files;
  std::shared_ptr<CompilerInvocation> Invocation = createInvocation(Words, std::move(Options));
  Files.forgetAll();
  if (Invocation) {
    // The worker ends with the parse, and Clang must not print its count of errors.
    Invocation->getFrontendOpts().DisableFree = true;
    Invocation->getDiagnosticOpts().ShowCarets = false;
  }
  return Invocation;
}

std::string findSystemFolders(const Toolchain &Tools, const Draft &Text) {
  std::vector<std::string> Arguments = Tools.sharedArguments(
      {NoFile, Language::Cxx, {}, {}, Tools.Releases.front().Major, Side::Host});
  Arguments.emplace_back("/hipshift-probe.cpp");
  auto Files = llvm::makeIntrusiveRefCnt<Overlay>(Text);
  std::shared_ptr<CompilerInvocation> Invocation = makeInvocation(Arguments, *Files);
  std::string Folders;
  if (Invocation && Files->trouble().empty())
    for (const HeaderSearchOptions::Entry &Folder : Invocation->getHeaderSearchOpts().UserEntries)
      if (!StringRef(Folder.Path).starts_with(Tools.Releases.front().Root + "/include"))
        Folders += Folder.Path + "\n";
  return Folders;
}

void usePrecompiled(CompilerInvocation &Invocation, const std::string &Path) {
  Invocation.getPreprocessorOpts().ImplicitPCHInclude = Path;
  // The cache's observations and the audit do that job.
  Invocation.getPreprocessorOpts().DisablePCHOrModuleValidation =
      DisableValidationForModuleKind::PCH;
}

static PassResult failure(const Overlay &Files, const std::string &Cause) {
  PassResult Result;
  Result.MachineFailed = !Files.trouble().empty();
  Result.Failure = Result.MachineFailed ? "Clang could not read " + Files.trouble() : Cause;
  return Result;
}

PassResult runPass(const Toolchain &Tools, const Draft &Text, const ParseJob &Job,
                   ArrayRef<const Preamble *> Layers, ArrayRef<ReleaseGap> Gaps) {
  llvm::TimeTraceScope Traced("Check", [&] {
    return llvm::formatv("{0}, {1}, ROCm {2}, {3} layers", Text.Files[Job.What.File].Path,
                         Job.What.Pass == Side::Device ? Job.What.Gpu : "host", Job.What.Rocm,
                         Layers.size())
        .str();
  });
  std::vector<std::string> Arguments = Tools.sharedArguments(Job.What);
  llvm::append_range(Arguments, Tools.ownArguments(Job));
  Arguments.push_back(Text.Files.absolutePath(Text.Files[Job.What.File].Path));
  auto Files = llvm::makeIntrusiveRefCnt<Overlay>(Text);
  std::shared_ptr<CompilerInvocation> Invocation = makeInvocation(Arguments, *Files);
  if (!Invocation)
    return failure(*Files, "Clang rejects its flags: " + llvm::join(Arguments, " "));
  const Preamble *Shared = Layers.empty() ? nullptr : Layers.back();
  if (Shared)
    usePrecompiled(*Invocation, Shared->Compiled.Path);

  CompilerInstance Compiler(std::move(Invocation));
  Compiler.setVirtualFileSystem(Files);
  CollectContext Unit(Compiler, *Files, Job, Job.What.Pass == Side::Device);
  std::unique_ptr<Audit> Auditor = Shared ? std::make_unique<Audit>(Unit, *Shared) : nullptr;
  std::unique_ptr<DiagnosticConsumer> Recorder = watchDiagnostics(Unit);
  AuditedDiagnostics Diagnostics(*Recorder, Auditor.get());
  Compiler.createDiagnostics(&Diagnostics, /*ShouldOwnClient=*/false);
  ReleaseAudit Releases(Unit, *Files, Gaps);
  Collect Action(Unit, Auditor.get(), Releases);
  Compiler.ExecuteAction(Action);
  Recorder->finish();

  if (Auditor && (!Action.Finished || Diagnostics.Fatal))
    return runPass(Tools, Text, Job, {}, Gaps);
  if (Auditor && !Auditor->sound())
    return runPass(
        Tools, Text, Job,
        Layers.take_while([&](const Preamble *Layer) { return Auditor->allows(*Layer); }), Gaps);
  if (!Action.Finished || !Files->trouble().empty())
    return failure(*Files, "Clang could not read it");

  PassResult Result;
  Result.Facts = std::move(Unit.Facts);
  Result.OlderRocmMayDiffer = Releases.mayDiffer();
  for (const Preamble *Layer : Layers)
    Files->forget(Layer->Compiled.Path);
  Result.Seen = Files->observations();
  if (Shared)
    Result.Sources = Shared->Sources;
  return Result;
}

} // namespace hipshift
