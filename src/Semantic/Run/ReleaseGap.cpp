#include "ReleaseGap.h"
#include "FrontEnd.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace hipshift {
namespace {

/// What including the runtime header of one release brings in.
struct Runtime {
  struct Name {
    unsigned Calls = 0; ///< How often a bracket follows it in HIP's headers: its overloads.
    bool IsHips = false;
  };

  std::string Folder;
  std::map<std::string, std::set<std::string>> Includes; ///< For every header.
  llvm::StringMap<Name> Names;                           ///< As `::NAMESPACE::NAME`.
  llvm::StringSet<> Macros;
};

class DirectiveRecorder : public PPCallbacks {
public:
  DirectiveRecorder(const SourceManager &Sources, Runtime &Result)
      : Sources(Sources), Result(Result) {}

  void MacroDefined(const Token &Name, const MacroDirective *) override {
    Result.Macros.insert(Name.getIdentifierInfo()->getName());
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &, const MacroDirective *) override {
    Result.Macros.erase(Name.getIdentifierInfo()->getName());
  }
  void InclusionDirective(SourceLocation Hash, const Token &, StringRef, bool, CharSourceRange,
                          OptionalFileEntryRef Included, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (!Included)
      return;
    std::string Path = joinPaths("", Included->getName());
    Result.Includes.try_emplace(Path);
    Result.Includes[joinPaths("", Sources.getFilename(Hash))].insert(Path);
  }

private:
  const SourceManager &Sources;
  Runtime &Result;
};

/// Notes the words that stand directly in a namespace: those of declarations, outside any body,
/// class or round brackets.
class Survey : public PreprocessorFrontendAction {
public:
  explicit Survey(Runtime &Result) : Result(Result) {}

  void ExecuteAction() override {
    Preprocessor &Words = getCompilerInstance().getPreprocessor();
    Words.addPPCallbacks(std::make_unique<DirectiveRecorder>(Words.getSourceManager(), Result));
    Words.IgnorePragmas();
    Words.EnterMainSourceFile();
    for (Token Next; Words.Lex(Next), Next.isNot(tok::eof);)
      read(Next, Words.getSourceManager());
  }

private:
  void read(const Token &Next, const SourceManager &Sources) {
    if (Runtime::Name *Before = std::exchange(Latest, nullptr); Before && Next.is(tok::l_paren))
      ++Before->Calls;
    bool AfterString = std::exchange(WasString, Next.is(tok::string_literal));
    if (Hidden > 0 || Next.is(tok::l_paren)) {
      Hidden += Next.isOneOf(tok::l_paren, tok::l_brace) - Next.isOneOf(tok::r_paren, tok::r_brace);
    } else if (Next.isOneOf(tok::kw_namespace, tok::kw_enum)) {
      Opening = Scopes.back();
      NamesScope = Next.is(tok::kw_namespace);
    } else if (Next.is(tok::l_brace)) {
      if (Opening || AfterString)
        Scopes.push_back(Opening.value_or(Scopes.back()));
      else
        Hidden = 1;
      Opening.reset();
    } else if (Next.is(tok::semi)) {
      Opening.reset();
    } else if (Next.is(tok::r_brace) && Scopes.size() > 1) {
      Scopes.pop_back();
    } else if (Next.is(tok::identifier)) {
      std::string Name = Scopes.back() + "::" + Next.getIdentifierInfo()->getName().str();
      Runtime::Name &Own = Result.Names[Name];
      if (Sources.getFilename(Sources.getExpansionLoc(Next.getLocation()))
              .starts_with(Result.Folder)) {
        Own.IsHips = true;
        Latest = &Own;
      }
      if (Opening && NamesScope)
        Opening = Name;
    }
  }

  Runtime &Result;
  std::vector<std::string> Scopes{""};
  std::optional<std::string> Opening; ///< The scope that the next `{` opens, if it is seen into.
  bool NamesScope = false;
  bool WasString = false;
  int Hidden = 0; ///< The depth of brackets that are not.
  Runtime::Name *Latest = nullptr;
};

std::optional<Runtime> survey(const Toolchain &Tools, const Release &Rocm, const Draft &Text,
                              std::vector<Observation> &Seen) {
  constexpr llvm::StringLiteral Name = "/hipshift-runtime.h";
  std::vector<std::string> Arguments =
      Tools.sharedArguments({NoFile, Language::Hip, {}, DefaultGpu.str(), Rocm.Major, Side::Host});
  Arguments.emplace_back(Name);
  auto Files = llvm::makeIntrusiveRefCnt<Overlay>(Text);
  std::shared_ptr<CompilerInvocation> Invocation = makeInvocation(Arguments, *Files);
  if (!Invocation)
    return std::nullopt;
  Invocation->getPreprocessorOpts().addRemappedFile(
      Name, llvm::MemoryBuffer::getMemBuffer("#include <hip/hip_runtime.h>\n").release());
  CompilerInstance Compiler(std::move(Invocation));
  Compiler.setVirtualFileSystem(Files);
  DiagnosticConsumer Counter;
  Compiler.createDiagnostics(&Counter, /*ShouldOwnClient=*/false);
  Runtime Result{Rocm.Root + "/include/", {}, {}, {}};
  Survey Action(Result);
  if (!Compiler.ExecuteAction(Action) || !Files->trouble().empty())
    return std::nullopt;
  llvm::append_range(Seen, Files->observations());
  return Result;
}

ReleaseGap compare(const Runtime &Newer, const Runtime &Older) {
  ReleaseGap Gap{Newer.Folder, Older.Folder, {}, {}, {}};
  for (const auto &[Path, Includes] : Newer.Includes)
    Gap.Headers.push_back(
        {Path, Older.Includes.count(Path) > 0, {Includes.begin(), Includes.end()}});
  std::set<StringRef> OlderNames;
  std::set<StringRef> Changed;
  for (const auto &[Name, Own] : Older.Names) {
    auto Other = Newer.Names.find(Name);
    if (Other == Newer.Names.end())
      OlderNames.insert(Name.rsplit("::").second);
    else if (Own.IsHips && Own.Calls > Other->second.Calls)
      Changed.insert(Name.rsplit("::").second);
  }
  // Names in a namespace of HIP's are its own business, and are common words.
  for (const auto &[Name, Own] : Newer.Names)
    if (Own.IsHips && Name.rfind("::") == 0 && !Older.Names.contains(Name) && Name.size() > 2 &&
        (Own.Calls > 0 || Name.contains_insensitive("hip")))
      Changed.insert(Name.drop_front(2));
  for (StringRef Macro : Older.Macros.keys())
    if (!Newer.Macros.contains(Macro))
      Changed.insert(Macro);
  Gap.OlderNames = {OlderNames.begin(), OlderNames.end()};
  Gap.ChangedWords = {Changed.begin(), Changed.end()};
  return Gap;
}

} // namespace

const ReleaseGap::Header *ReleaseGap::findHeader(StringRef Path) const {
  auto Found =
      llvm::partition_point(Headers, [&](const Header &Other) { return Other.Path < Path; });
  return Found != Headers.end() && Found->Path == Path ? &*Found : nullptr;
}

std::optional<ReleaseGaps> findReleaseGaps(const Toolchain &Tools, const Draft &Text) {
  ReleaseGaps Result;
  std::optional<Runtime> Newest = survey(Tools, Tools.Releases.front(), Text, Result.Seen);
  for (const Release &Rocm : llvm::drop_begin(Tools.Releases)) {
    std::optional<Runtime> Older = survey(Tools, Rocm, Text, Result.Seen);
    if (!Newest || !Older)
      return std::nullopt;
    Result.ToOlder.push_back(compare(*Newest, *Older));
  }
  return Result;
}

} // namespace hipshift
