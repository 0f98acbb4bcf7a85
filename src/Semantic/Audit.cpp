#include "Audit.h"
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

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool, CharSourceRange,
                          OptionalFileEntryRef Header, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (Header)
      Own.include(*Header);
  }

  void MacroDefined(const Token &Name, const MacroDirective *Macro) override {
    const SourceManager &Sources = Own.Unit.sources();
    bool Users = Own.Unit.inProject(Name.getLocation()) ||
                 (Sources.isWrittenInCommandLineFile(Name.getLocation()) && !Macro->getPrevious());
    if (Users && llvm::binary_search(Own.Shared.Words,
                                     llvm::xxh3_64bits(Name.getIdentifierInfo()->getName())))
      Own.Meddling.insert(Name.getIdentifierInfo());
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &, const MacroDirective *) override {
    Own.Meddling.erase(Name.getIdentifierInfo());
  }

  void MacroExpands(const Token &Name, const MacroDefinition &Macro, SourceRange,
                    const MacroArgs *) override {
    use(Name, Macro);
  }
  void Defined(const Token &Name, const MacroDefinition &Macro, SourceRange) override {
    use(Name, Macro);
  }
  void Ifdef(SourceLocation, const Token &Name, const MacroDefinition &Macro) override {
    use(Name, Macro);
  }
  void Ifndef(SourceLocation, const Token &Name, const MacroDefinition &Macro) override {
    use(Name, Macro);
  }

private:
  void use(const Token &Name, const MacroDefinition &Macro) {
    if (Macro && Own.Unit.inProject(Own.Unit.sources().getSpellingLoc(Name.getLocation())))
      Own.relyOn(Macro.getMacroInfo()->getDefinitionLoc());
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
    if (Used && Used->isFromASTFile() && Seen.insert(Used).second)
      Own.Sound &= any_of(Used->redecls(),
                          [&](const Decl *Each) { return Own.isIncluded(Each->getLocation()); });
    return Own.Sound;
  }

  Audit &Own;
  llvm::DenseSet<const Decl *> Seen;
};

Audit::Audit(Parse &Unit, const Preamble &Shared)
    : Unit(Unit), Shared(Shared), Included(Shared.Headers.size()) {
  for (auto [Index, Header] : llvm::enumerate(Shared.Headers))
    ByInode[Header.Inode] = Index;
  markIncluded(Shared.Forced);
}

std::unique_ptr<PPCallbacks> Audit::watchPreprocessor() {
  return std::make_unique<Listener>(*this);
}

void Audit::checkAst() { References(*this).run(); }

bool Audit::isIncluded(SourceLocation Where) {
  const SourceManager &Sources = Unit.sources();
  if (Where.isInvalid() || !Sources.isLoadedSourceLocation(Where))
    return true;
  OptionalFileEntryRef Header =
      Sources.getFileEntryRefForID(Sources.getFileID(Sources.getExpansionLoc(Where)));
  auto Found = Header ? ByInode.find(Header->getUniqueID().getFile()) : ByInode.end();
  return Found == ByInode.end() || Included[Found->second];
}

void Audit::include(FileEntryRef Header) {
  auto Found = ByInode.find(Header.getUniqueID().getFile());
  if (Found == ByInode.end() || Included[Found->second])
    return;
  Sound &= Meddling.empty();
  markIncluded(Found->second);
}

void Audit::markIncluded(ArrayRef<uint32_t> Headers) {
  SmallVector<uint32_t> Pending(Headers);
  while (!Pending.empty()) {
    uint32_t Next = Pending.pop_back_val();
    if (!Included[Next])
      llvm::append_range(Pending, Shared.Includes[Next]);
    Included.set(Next);
  }
}

} // namespace hipshift
