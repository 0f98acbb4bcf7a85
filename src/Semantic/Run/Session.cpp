#include "Session.h"
#include "Audit.h"
#include "FrontEnd.h"
#include "IncludeOrder.h"
#include "Postponer.h"
#include "ReleaseAudit.h"
#include "Semantic/Collect/Collectors.h"
#include "hipshift/Core/Facts/Errors.h"
#include "hipshift/Core/TimeTrace.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/Stack.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hipshift {
namespace {

/// Clang orders the places in buffers of this name before those of the main file.
constexpr llvm::StringLiteral BuiltIn = "<built-in>";

/// Shows the audit the places that errors rest on, and passes everything on.
class WatchedDiagnostics : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level Level, const clang::Diagnostic &Info) override {
    if (Level != DiagnosticsEngine::Note)
      InError = Level >= DiagnosticsEngine::Error;
    if (Auditor && InError)
      Auditor->relyOn(Info.getLocation());
    Errors += Level >= DiagnosticsEngine::Error;
    Fatal |= Level == DiagnosticsEngine::Fatal;
    SpecialisedLate |= Info.getID() == diag::err_specialization_after_instantiation;
    Next->HandleDiagnostic(Level, Info);
  }

  std::unique_ptr<DiagnosticConsumer> Next;
  Audit *Auditor = nullptr;
  unsigned Errors = 0;
  bool Fatal = false;
  bool SpecialisedLate = false;

private:
  bool InError = false;
};

class WatchedTemplates : public ASTConsumer {
public:
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *Function) override {
    if (Library)
      Library->consider(*Function);
  }

  void HandleTagDeclDefinition(TagDecl *Tag) override {
    const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Tag);
    const Decl *Template =
        Instance ? Instance->getSpecializedTemplate()->getCanonicalDecl() : nullptr;
    if (Instance && IsEarly)
      Early.insert(Template);
    else if (isa<ClassTemplatePartialSpecializationDecl>(Tag))
      SpecialisedLate |= Early.contains(Template);
  }

  std::optional<Postponer> Library;
  bool IsEarly = false; ///< Instantiations that a plain parse leaves to the end are being made.
  bool SpecialisedLate = false;

private:
  llvm::DenseSet<const Decl *> Early;
};

/// Only sets Clang up. The session drives the parser itself.
class SetUp : public ASTFrontendAction {
public:
  WatchedTemplates *Templates = nullptr;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    auto Consumer = std::make_unique<WatchedTemplates>();
    Templates = Consumer.get();
    return Consumer;
  }
};

} // namespace

struct Session::State {
  State(const PassContext &Context, ParseJob Like, ArrayRef<const Preamble *> Layers)
      : Context(Context), Job(std::move(Like)), Layers(Layers) {}

  const PassContext &Context;
  ParseJob Job; ///< The collectors refer to this, so finish() puts the unit's own here.
  SmallVector<const Preamble *> Layers;
  IntrusiveRefCntPtr<Overlay> Files = llvm::makeIntrusiveRefCnt<Overlay>(Context.Text);
  std::string Failure;
  std::optional<CompilerInstance> Compiler;
  std::optional<CollectContext> Unit;
  std::optional<Audit> Auditor;
  std::optional<ReleaseAudit> Releases;
  std::optional<IncludeOrder> Order;
  WatchedDiagnostics Diagnostics;
  SetUp Action;
  std::optional<clang::Parser> Reader; ///< Absent if Clang could not be set up.
  Sema::ModuleImportState Imports = Sema::ModuleImportState::NotACXX20Module;
  bool InstantiatedEarly = false;

  std::string mainPath() const {
    return Context.Text.Files.absolutePath(Context.Text.Files[Job.What.File].Path);
  }
  const Token &token() const { return Reader->getCurToken(); }
  bool isSound() const {
    return Reader && !Diagnostics.Fatal && Files->trouble().empty() && Order->holds();
  }
  void start();
  void enter(FileID Id);
  void parseUntil(llvm::function_ref<bool()> Stops);
  bool parseUnit();
  bool hasFactOfUnit();
  bool mayHaveMisled() const;
  PassResult failure() const;
  PassResult collect();
};

void Session::State::start() {
  std::vector<std::string> Arguments = Context.Tools.sharedArguments(Job.What);
  llvm::append_range(Arguments, Toolchain::ownArguments(Job));
  Arguments.push_back(mainPath());
  std::shared_ptr<CompilerInvocation> Invocation = makeInvocation(Arguments, *Files);
  if (!Invocation) {
    Failure = "Clang rejects a flag: " + complaintAbout(Arguments, *Files);
    return;
  }
  if (!Layers.empty())
    usePrecompiled(*Invocation, Layers.back()->Compiled.Path);
  FrontendInputFile &Input = Invocation->getFrontendOpts().Inputs.front();
  Input = FrontendInputFile(llvm::MemoryBufferRef("", BuiltIn), Input.getKind());

  noteBottomOfStack();
  Compiler.emplace(std::move(Invocation)).setVirtualFileSystem(Files);
  Unit.emplace(*Compiler, *Files, Job, Job.What.Pass == Side::Device);
  if (!Layers.empty())
    Diagnostics.Auditor = &Auditor.emplace(*Unit, *Layers.back());
  Diagnostics.Next = watchDiagnostics(*Unit);
  Compiler->createDiagnostics(&Diagnostics, /*ShouldOwnClient=*/false);
  if (!Compiler->createTarget() || !Action.BeginSourceFile(*Compiler, Input))
    return;
  if (Job.MayPostpone)
    Action.Templates->Library.emplace(Context.Tools.release(Job.What.Rocm).Root + "/include/");

  Preprocessor &Words = Compiler->getPreprocessor();
  // Clang takes a late folder for the system's, and would hide the faults of its headers.
  std::vector<std::string> Own = Job.InferredFolders;
  // The support headers are clean under the usual warnings only.
  auto IsUsual = [](StringRef Flag) { return Flag == "-Wall" || Flag == "-Wextra"; };
  if (Job.What.Flags.WarningsAreErrors && !llvm::all_of(Job.What.Flags.Warnings, IsUsual))
    llvm::append_range(Own, Job.LateFolders);
  for (DirectoryLookup &Folder : Words.getHeaderSearchInfo().search_dir_range())
    if (Folder.isNormalDir() && is_contained(Own, Folder.getName()))
      Folder = DirectoryLookup(*Folder.getDirRef(), SrcMgr::C_User, /*isFramework=*/false);
  bool IsNewest = Job.What.Rocm == Context.Tools.Releases.front().Major;
  Releases.emplace(*Unit, *Files, IsNewest ? Context.Gaps : ArrayRef<ReleaseGap>());
  Words.addPPCallbacks(watchPreprocessor(*Unit));
  Words.addPPCallbacks(Releases->watchPreprocessor());
  if (Auditor)
    Words.addPPCallbacks(Auditor->watchPreprocessor());
  Order.emplace(Words);

  Compiler->createSema(TU_Complete, nullptr);
  Reader.emplace(Words, Compiler->getSema(), /*SkipFunctionBodies=*/false);
  Words.EnterMainSourceFile();
  if (ExternalASTSource *Precompiled = Compiler->getASTContext().getExternalSource())
    Precompiled->StartTranslationUnit(Action.Templates);
  Reader->Initialize();
  Compiler->getSema().ActOnStartOfTranslationUnit();
  parseUntil([&] { return token().is(tok::eof); }); // The forced includes.
}

/// The parser stands at the end of the last buffer. It ends the unit only if it parses that end.
void Session::State::enter(FileID Id) {
  Compiler->getPreprocessor().EnterSourceFile(Id, nullptr, {});
  Reader->ConsumeToken();
}

void Session::State::parseUntil(llvm::function_ref<bool()> Stops) {
  EnterExpressionEvaluationContext Evaluated(
      Compiler->getSema(), Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
  for (clang::Parser::DeclGroupPtrTy Parsed;
       !Stops() && !Reader->ParseTopLevelDecl(Parsed, Imports);) {
  }
  Diagnostics.Next->finish();
}

bool Session::State::parseUnit() {
  Preprocessor &Words = Compiler->getPreprocessor();
  SourceManager &Sources = Compiler->getSourceManager();
  OptionalFileEntryRef File = Words.getFileManager().getOptionalFileRef(mainPath(), true);
  if (!File)
    return false;
  Sources.setMainFileID(Sources.createFileID(*File, {}, SrcMgr::C_User));
  if (!Sources.getBufferOrNone(Sources.getMainFileID()))
    return false;
  Words.markIncluded(*File);
  enter(Sources.getMainFileID());
  // What the audit rejects must be parsed again anyway.
  parseUntil([&] { return Auditor && !Auditor->sound(); });
  Words.EndSourceFile();
  return true;
}

/// What has no place in a header of the project's belongs at the line that includes it.
bool Session::State::hasFactOfUnit() {
  bool Any = false;
  Unit->Facts.mapPlaces([&](Span Place) {
    Any |= Place.File == Job.What.File;
    return Place;
  });
  return Any;
}

/// Could an error be one that a plain parse does not have, or has at another place?
bool Session::State::mayHaveMisled() const {
  if (Diagnostics.Errors == 0)
    return false;
  if (InstantiatedEarly && (Diagnostics.SpecialisedLate || Action.Templates->SpecialisedLate))
    return true;
  return Order->size() > 0 && !Unit->Facts.at<CompilerError>({Job.What.File, 0, 0}).empty();
}

PassResult Session::State::failure() const {
  PassResult Result;
  Result.MachineFailed = !Files->trouble().empty();
  Result.Failure = Result.MachineFailed ? "Clang could not read " + Files->trouble()
                   : Failure.empty()    ? "Clang could not read it"
                                        : Failure;
  return Result;
}

PassResult Session::State::collect() {
  PassResult Result;
  collectFromAst(*Unit);
  Releases->checkAst();
  Result.Facts = std::move(Unit->Facts);
  Result.OlderRocmMayDiffer = Releases->mayDiffer();
  for (const Preamble *Layer : Layers)
    Files->forget(Layer->Compiled.Path);
  Result.Seen = Files->observations();
  if (!Layers.empty())
    Result.Sources = Layers.back()->Sources;
  return Files->trouble().empty() ? std::move(Result) : failure();
}

Session::Session(const PassContext &Context, const ParseJob &Like,
                 ArrayRef<const Preamble *> Layers)
    : Data(std::make_unique<State>(Context, Like, Layers)) {
  llvm::TimeTraceScope Traced("Start Clang");
  Data->start();
}

Session::~Session() { llvm::BuryPointer(std::move(Data)); }

bool Session::include(const LeadingInclude &Next) {
  llvm::TimeTraceScope Traced("Shared include", Next.Operand);
  State &Own = *Data;
  if (!Own.isSound() || !Own.Order->isUndisturbed(Next))
    return false;
  // The parser looks ahead, and must not see the end of the buffer while it does.
  std::string Line = "#include " + Next.Operand + "\n";
  SourceManager &Sources = Own.Compiler->getSourceManager();
  FileID Id = Sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(Line + ";;;\n", BuiltIn));
  Own.Order->startHeader();
  if (Own.Auditor)
    Own.Auditor->startHolding();
  Own.enter(Id);
  Own.parseUntil([&] {
    return Own.token().is(tok::eof) || Sources.isInFileID(Own.token().getLocation(), Id);
  });
  // A header that ends inside a declaration has taken a semicolon.
  if (Own.token().getLocation() != Sources.getComposedLoc(Id, Line.size()))
    return false;
  while (Own.token().is(tok::semi))
    Own.Reader->ConsumeToken();
  if (Own.Auditor)
    Own.Auditor->stopHolding();
  return Own.Order->endHeader(Next) && Own.isSound() && !Own.hasFactOfUnit();
}

bool Session::hasPendingTemplates() const {
  return Data->isSound() && !Data->Compiler->getSema().PendingInstantiations.empty();
}

bool Session::instantiate() {
  llvm::TimeTraceScope Traced("Shared instantiations");
  State &Own = *Data;
  unsigned Before = Own.Diagnostics.Errors;
  llvm::SaveAndRestore Early(Own.Action.Templates->IsEarly, true);
  // With this, a template that has no definition yet stays in the queue.
  LangOptions &Language = Own.Compiler->getLangOpts();
  Language.PCHInstantiateTemplates = true;
  Own.Compiler->getSema().PerformPendingInstantiations(/*LocalOnly=*/false, /*AtEndOfTU=*/false);
  Language.PCHInstantiateTemplates = false;
  Own.Diagnostics.Next->finish();
  Own.InstantiatedEarly = true;
  // An error may be for want of something that a unit declares later.
  return Own.Diagnostics.Errors == Before && Own.isSound();
}

std::variant<PassResult, Sharing>
Session::finish(const ParseJob &Job, ArrayRef<LeadingInclude> Leading, const Sharing &Allowed) {
  State &Own = *Data;
  Own.Job = Job;
  llvm::TimeTraceScope Traced("Check", [&] {
    return llvm::formatv("{0}, {1}, ROCm {2}, {3} layers, {4} shared includes{5}",
                         Own.Context.Text.Files[Job.What.File].Path,
                         Job.What.Pass == Side::Device ? Job.What.Gpu : "host", Job.What.Rocm,
                         Own.Layers.size(), Own.Order ? Own.Order->size() : 0,
                         Allowed.Reason.empty() ? "" : "; fewer, as " + Allowed.Reason)
        .str();
  });
  Sharing Alone{static_cast<unsigned>(Own.Layers.size()), /*Includes=*/false};
  size_t Ahead = Own.Order ? Own.Order->size() : 0;
  auto IsUndisturbed = [&](const LeadingInclude &Open) { return Own.Order->isUndisturbed(Open); };
  if (Ahead > 0 && !(IsUndisturbed({{}, Own.mainPath(), {}, 0}) &&
                     all_of(Leading.drop_front(Ahead), IsUndisturbed)))
    return Alone;

  bool Finished = Own.Reader && Own.parseUnit();
  if (Own.Auditor && (!Finished || Own.Diagnostics.Fatal))
    return Sharing();
  if (!Finished)
    return Own.failure();
  if (!Own.Order->holds() || Own.mayHaveMisled())
    return Alone;
  bool Postponed = Own.Action.Templates->Library && Own.Action.Templates->Library->finish();
  if (Own.Auditor) {
    if (Own.Auditor->sound())
      Own.Auditor->checkAst();
    auto IsAllowed = [&](const Preamble *Layer) { return Own.Auditor->allows(*Layer); };
    if (!Own.Auditor->sound())
      return Sharing{static_cast<unsigned>(ArrayRef(Own.Layers).take_while(IsAllowed).size()),
                     /*Includes=*/true, Own.Auditor->reason(), Own.Auditor->culprit()};
  }
  PassResult Result = Own.collect();
  Result.Postponed = Postponed;
  return Result;
}

} // namespace hipshift
