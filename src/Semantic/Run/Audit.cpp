#include "Audit.h"
#include "hipshift/Scan/ScannedFile.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace hipshift {

class Audit::Listener : public PPCallbacks {
public:
  explicit Listener(Audit &Own) : Own(Own) {}

  void InclusionDirective(SourceLocation, const clang::Token &, StringRef, bool, CharSourceRange,
                          OptionalFileEntryRef Header, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (Header)
      Own.note(Included{*Header});
  }

  void MacroDefined(const clang::Token &Name, const MacroDirective *Macro) override {
    const SourceManager &Sources = Own.Unit.sources();
    bool Users = Own.Unit.inProject(Name.getLocation()) ||
                 (Sources.isWrittenInCommandLineFile(Name.getLocation()) && !Macro->getPrevious());
    if (Users && llvm::binary_search(Own.Shared.Words,
                                     llvm::xxh3_64bits(Name.getIdentifierInfo()->getName())))
      Own.note(MacroChanged{Name.getIdentifierInfo(), Macro->getMacroInfo()});
  }
  void MacroUndefined(const clang::Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    Own.note(MacroChanged{Name.getIdentifierInfo(), nullptr});
  }

  void MacroExpands(const clang::Token &Name, const MacroDefinition &Macro, SourceRange,
                    const MacroArgs *) override {
    use(Name, Macro);
  }
  void Defined(const clang::Token &Name, const MacroDefinition &Macro, SourceRange) override {
    use(Name, Macro);
  }
  void Ifdef(SourceLocation, const clang::Token &Name, const MacroDefinition &Macro) override {
    use(Name, Macro);
  }
  void Ifndef(SourceLocation, const clang::Token &Name, const MacroDefinition &Macro) override {
    use(Name, Macro);
  }

private:
  void use(const clang::Token &Name, const MacroDefinition &Macro) {
    if (!Macro || !Own.Unit.inProject(Own.Unit.sources().getSpellingLoc(Name.getLocation())))
      return;
    // Several headers define such macros as INFINITY alike, and any of them will do.
    const MacroInfo &Latest = *Macro.getMacroInfo();
    ReliedOn Use;
    for (const MacroDirective *Line = Macro.getLocalDirective(); Line; Line = Line->getPrevious())
      if (const auto *Definition = dyn_cast<DefMacroDirective>(Line);
          Definition && haveSameTokens(*Definition->getInfo(), Latest)) {
        uint32_t Header = Own.headerAt(Definition->getInfo()->getDefinitionLoc());
        if (!Own.isUnincluded(Header))
          return;
        Use.OneOf.push_back(Header);
      }
    if (!Use.OneOf.empty())
      Own.note(Use);
  }

  bool haveSameTokens(const MacroInfo &A, const MacroInfo &B) const {
    const Preprocessor &Words = Own.Unit.Compiler.getPreprocessor();
    auto IsSame = [&](const clang::Token &First, const clang::Token &Second) {
      return Words.getSpelling(First) == Words.getSpelling(Second);
    };
    return &A == &B || (A.isFunctionLike() == B.isFunctionLike() && A.params() == B.params() &&
                        llvm::equal(A.tokens(), B.tokens(), IsSame));
  }

  Audit &Own;
};

class Audit::References : public ProjectVisitor {
public:
  explicit References(Audit &Own) : ProjectVisitor(Own.Unit), Own(Own) {}

  bool VisitDeclRefExpr(DeclRefExpr *E) override { return use(E->getFoundDecl()); }
  bool VisitMemberExpr(MemberExpr *E) override { return use(E->getMemberDecl()); }
  bool VisitCXXConstructExpr(CXXConstructExpr *E) override { return use(E->getConstructor()); }
  bool VisitTagTypeLoc(TagTypeLoc Type) override { return use(Type.getDecl()); }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Type) override { return use(Type.getDecl()); }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc Type) override {
    return use(Type.getTypePtr()->getTemplateName().getAsTemplateDecl());
  }

private:
  bool use(const Decl *Used) {
    if (!Used || !Used->isFromASTFile() || !Seen.insert(Used).second)
      return true;
    auto IsVisible = [&](const Decl *Each) {
      return !Own.isUnincluded(Own.headerAt(Each->getLocation()));
    };
    if (none_of(Used->redecls(), IsVisible))
      Own.relyOn(Used->getCanonicalDecl()->getLocation());
    return true;
  }

  Audit &Own;
  llvm::DenseSet<const Decl *> Seen;
};

Audit::Audit(CollectContext &Unit, const Preamble &Shared)
    : Unit(Unit), Shared(Shared), Reached(Shared.Headers.size()) {
  for (auto [Index, Header] : llvm::enumerate(Shared.Headers))
    ByInode[Header.Inode] = Index;
  markIncluded(Shared.Forced);
}

std::unique_ptr<PPCallbacks> Audit::watchPreprocessor() {
  return std::make_unique<Listener>(*this);
}

void Audit::checkAst() { References(*this).run(); }

void Audit::relyOn(SourceLocation Where) {
  if (uint32_t Header = headerAt(Where); isUnincluded(Header))
    note(ReliedOn{{Header}});
}

void Audit::blame(uint32_t Header, const Twine &Why) {
  if (Header >= Culprit)
    return;
  Culprit = Header;
  Reason = (Shared.Headers[Header].Path + " " + Why).str();
}

void Audit::stopHolding() {
  std::vector<Event> Events = *std::exchange(Holding, std::nullopt);
  if (const auto *Header = Events.empty() ? nullptr : std::get_if<Included>(Events.data()))
    llvm::append_range(Held[&Header->File.getFileEntry()], llvm::drop_begin(Events));
}

void Audit::note(const Event &New) {
  if (Holding) {
    Holding->push_back(New);
  } else if (const auto *Use = std::get_if<ReliedOn>(&New)) {
    if (all_of(Use->OneOf, [&](uint32_t Header) { return isUnincluded(Header); }))
      blame(*llvm::min_element(Use->OneOf), "is used, but not included");
  } else if (const auto *Macro = std::get_if<MacroChanged>(&New)) {
    if (Macro->Definition)
      Meddling[Macro->Name] = Macro->Definition;
    else
      Meddling.erase(Macro->Name);
  } else {
    FileEntryRef File = std::get<Included>(New).File;
    include(File);
    for (const Event &Inside : std::exchange(Held[&File.getFileEntry()], {}))
      note(Inside);
  }
}

uint32_t Audit::headerAt(SourceLocation Where) const {
  const SourceManager &Sources = Unit.sources();
  if (Where.isInvalid() || !Sources.isLoadedSourceLocation(Where))
    return NoHeader;
  OptionalFileEntryRef Header =
      Sources.getFileEntryRefForID(Sources.getFileID(Sources.getExpansionLoc(Where)));
  auto Found = Header ? ByInode.find(Header->getUniqueID().getFile()) : ByInode.end();
  return Found == ByInode.end() ? NoHeader : Found->second;
}

/// What a macro's body names is seen by whichever header uses that macro.
bool Audit::wouldSee(uint32_t Header, StringRef Macro, bool TakesArguments) const {
  auto Text = llvm::MemoryBuffer::getFile(Shared.Headers[Header].Path);
  if (!Text || llvm::binary_search(Shared.MacroWords, llvm::xxh3_64bits(Macro)))
    return true;
  if (!(*Text)->getBuffer().contains(Macro))
    return false;
  File Own;
  Own.Text = (*Text)->getBuffer().str();
  ScannedFile Scan = scanFile(Own);
  return any_of(llvm::seq(Scan.size()), [&](uint32_t Index) {
    if (!Scan.is(Index, Macro))
      return false;
    // A macro that takes arguments is expanded only with them, which another macro may supply.
    const bool IsMember = is_contained({"::", ".", "->"}, Scan.text(Index - 1));
    const bool MayGetArguments = Scan.is(Index + 1, "(") ||
                                 (!IsMember && (Scan.isWord(Index + 1) || Scan.is(Index + 1, ")") ||
                                                Scan.is(Index + 1, ",")));
    return (!TakesArguments || MayGetArguments) &&
           (!Scan.macroAt(Index) || Scan.macroAt(Index)->Name == Index);
  });
}

void Audit::include(FileEntryRef Header) {
  auto Found = ByInode.find(Header.getUniqueID().getFile());
  if (Found == ByInode.end())
    return;
  for (uint32_t New : markIncluded(Found->second))
    for (auto [Macro, Definition] : Meddling)
      if (New < Culprit && wouldSee(New, Macro->getName(), Definition->isFunctionLike()))
        blame(New, "would see the macro " + Macro->getName());
}

std::vector<uint32_t> Audit::markIncluded(ArrayRef<uint32_t> Headers) {
  std::vector<uint32_t> New;
  SmallVector<uint32_t> Pending(Headers);
  while (!Pending.empty()) {
    uint32_t Next = Pending.pop_back_val();
    if (Reached[Next])
      continue;
    Reached.set(Next);
    New.push_back(Next);
    llvm::append_range(Pending, Shared.Includes[Next]);
  }
  return New;
}

} // namespace hipshift
