#include "FrontEnd.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace hipshift {

static std::unique_ptr<CompilerInvocation> runDriver(ArrayRef<std::string> Arguments,
                                                     Overlay &Files, DiagnosticConsumer &Listener) {
  std::vector<const char *> Words;
  for (const std::string &Word : Arguments)
    Words.push_back(Word.c_str());
  DiagnosticOptions Plain;
  CreateInvocationOptions Options;
  Options.Diags =
      CompilerInstance::createDiagnostics(Files, Plain, &Listener, /*ShouldOwnClient=*/false);
  Options.VFS = &Files;
  return createInvocation(Words, std::move(Options));
}

std::shared_ptr<CompilerInvocation> makeInvocation(ArrayRef<std::string> Arguments,
                                                   Overlay &Files) {
  IgnoringDiagConsumer Quiet;
  std::shared_ptr<CompilerInvocation> Invocation = runDriver(Arguments, Files, Quiet);
  Files.forgetAll();
  if (Invocation) {
    // The worker ends with the parse, and Clang must not print its count of errors.
    Invocation->getFrontendOpts().DisableFree = true;
    Invocation->getDiagnosticOpts().ShowCarets = false;
  }
  return Invocation;
}

std::string complaintAbout(ArrayRef<std::string> Arguments, Overlay &Files) {
  TextDiagnosticBuffer Said;
  runDriver(Arguments, Files, Said);
  return Said.err_begin() == Said.err_end() ? "it gives no reason" : Said.err_begin()->second;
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

} // namespace hipshift
