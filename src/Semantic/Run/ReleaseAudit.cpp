#include "ReleaseAudit.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace hipshift {

/// Text must be part of a buffer that ends in a zero byte at BufferEnd.
static void forEachToken(StringRef Text, const char *BufferEnd, const LangOptions &Language,
                         llvm::function_ref<void(StringRef)> Visit) {
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), BufferEnd);
  for (Token Next;
       Raw.LexFromRawLexer(Next), Next.isNot(tok::eof) && Raw.getBufferLocation() <= Text.end();)
    Visit({Raw.getBufferLocation() - Next.getLength(), Next.getLength()});
}

/// The tokens between spaces, so that layout and comments do not count.
static std::string spaced(StringRef Text, const char *BufferEnd, const LangOptions &Language) {
  std::string Tokens = " ";
  forEachToken(Text, BufferEnd, Language, [&](StringRef Spelling) {
    Spelling = Spelling.ltrim("\\\r\n");
    Tokens.append(Spelling.data(), Spelling.size()).push_back(' ');
  });
  return Tokens;
}

class ReleaseAudit::Listener : public PPCallbacks {
public:
  explicit Listener(ReleaseAudit &Own) : Own(Own) {}

  void LexedFileChanged(FileID Id, LexedFileChangeReason Reason, SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile && Own.Unit.fileOf(Id) != NoFile)
      Own.checkWords(Own.Unit.sources().getBufferData(Id));
  }
  void InclusionDirective(SourceLocation Hash, const Token &, StringRef, bool, CharSourceRange,
                          OptionalFileEntryRef Header, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (Header && Own.Unit.inProject(Hash))
      Own.include(joinPaths("", Header->getName()));
  }
  void MacroDefined(const Token &Name, const MacroDirective *) override {
    if (Own.Unit.inProject(Name.getLocation()))
      Own.checkOwnName(Name.getIdentifierInfo()->getName());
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
    const MacroInfo *Info = Macro.getMacroInfo();
    if (Info && Own.Unit.inProject(Name.getLocation()) && Seen.insert(Info).second)
      Own.use({Info->getDefinitionLoc(), Info->getDefinitionEndLoc()});
  }

  ReleaseAudit &Own;
  llvm::DenseSet<const MacroInfo *> Seen;
};

class ReleaseAudit::References : public ProjectVisitor {
public:
  explicit References(ReleaseAudit &Own) : ProjectVisitor(Own.Unit), Own(Own) {}

  bool VisitNamedDecl(NamedDecl *D) override {
    if (D->getIdentifier() && D->getDeclContext()->getRedeclContext()->isFileContext() &&
        !isa<ParmVarDecl>(D) && !D->isTemplateParameter() && !D->isImplicit())
      Own.checkOwnName(D->getName());
    return !Own.Differs;
  }
  bool VisitDeclRefExpr(DeclRefExpr *E) override { return use(E->getDecl()); }
  bool VisitMemberExpr(MemberExpr *E) override { return use(E->getMemberDecl()); }
  bool VisitCXXConstructExpr(CXXConstructExpr *E) override {
    return use(E->getConstructor()->getParent());
  }
  bool VisitInitListExpr(InitListExpr *E) override {
    return E->getType().isNull() || use(E->getType()->getAsRecordDecl());
  }
  bool VisitTagTypeLoc(TagTypeLoc Type) override { return use(Type.getDecl()); }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Type) override { return use(Type.getDecl()); }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc Type) override {
    return use(Type.getTypePtr()->getTemplateName().getAsTemplateDecl());
  }

private:
  /// A struct of C's gains members between releases, which matters only to code that names them.
  static bool isPlain(const TagDecl &Tag) {
    const auto *Class = dyn_cast<CXXRecordDecl>(&Tag);
    return !Class || !Class->hasDefinition() || Class->isCLike();
  }

  /// The part of a declaration that its users depend on.
  static SourceRange interfaceOf(const Decl &D) {
    if (const auto *Tag = dyn_cast<TagDecl>(&D))
      return isPlain(*Tag) ? Tag->getLocation() : Tag->getDefinition()->getSourceRange();
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(&D);
        Alias && Alias->getUnderlyingType()->getAsTagDecl())
      return Alias->getLocation();
    if (const auto *Function = dyn_cast<FunctionDecl>(&D);
        Function && !Function->isTemplateInstantiation())
      if (FunctionTypeLoc Type = Function->getFunctionTypeLoc())
        return {Function->getTypeSpecStartLoc(), Type.getRParenLoc()};
    if (const auto *Function = dyn_cast<FunctionDecl>(&D))
      if (const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern())
        return Pattern->getSourceRange();
    return D.getSourceRange();
  }

  bool use(const Decl *D) {
    if (!D || D->isImplicit() || !Seen.insert(D).second || Unit.inProject(D->getLocation()))
      return !Own.Differs;
    Own.use(interfaceOf(*D));
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
      use(Alias->getUnderlyingType()->getAsTagDecl());
    if (const auto *Owner = dyn_cast<RecordDecl>(D->getDeclContext()))
      use(Owner);
    // What an instantiation does depends on far more than the text of its template.
    const auto *Function = dyn_cast<FunctionDecl>(D);
    if (isa<ClassTemplateSpecializationDecl, TemplateDecl>(D) ||
        (Function && Function->isTemplateInstantiation())) {
      std::string Header = Own.headerAt(D->getLocation());
      Own.Differs |=
          Own.isRocms(Header) && !(Function && StringRef(Header).ends_with("/hip_runtime_api.h"));
    }
    return !Own.Differs;
  }

  ReleaseAudit &Own;
  llvm::DenseSet<const Decl *> Seen;
};

std::unique_ptr<PPCallbacks> ReleaseAudit::watchPreprocessor() {
  return Gaps.empty() ? std::make_unique<PPCallbacks>() : std::make_unique<Listener>(*this);
}

void ReleaseAudit::checkAst() {
  if (Gaps.empty() || Differs)
    return;
  References(*this).run();
  for (const ReleaseGap &Gap : Gaps)
    for (const std::string &Path : Used)
      if (const ReleaseGap::Header *Header = Gap.findHeader(Path))
        Differs |= !Header->InOlder && !Included.count(Path);
}

std::string ReleaseAudit::headerAt(SourceLocation Where) const {
  return joinPaths("", Unit.sources().getFilename(Unit.sources().getExpansionLoc(Where)));
}

StringRef ReleaseAudit::olderTokens(const ReleaseGap &Gap, StringRef Header) {
  std::string Path = Gap.OlderFolder + Header.drop_front(Gap.NewerFolder.size()).str();
  auto [Known, IsNew] = OlderTokens.try_emplace(Path);
  if (IsNew)
    if (auto Text = Files.getBufferForFile(Path))
      Known->second =
          spaced((*Text)->getBuffer(), (*Text)->getBufferEnd(), Unit.Compiler.getLangOpts());
  return Known->second;
}

void ReleaseAudit::include(const std::string &Header) {
  if (isRocms(Header)) {
    for (const ReleaseGap &Gap : Gaps)
      Differs |= !Files.exists(Gap.OlderFolder + Header.substr(Gap.NewerFolder.size()));
  } else if (Included.insert(Header).second) {
    if (const ReleaseGap::Header *Known = Gaps.front().findHeader(Header))
      for (const std::string &Next : Known->Includes)
        include(Next);
  }
}

void ReleaseAudit::checkWords(StringRef Text) {
  if (Differs)
    return;
  llvm::DenseSet<StringRef> Words;
  forEachToken(Text, Text.end(), Unit.Compiler.getLangOpts(),
               [&](StringRef Word) { Words.insert(Word); });
  for (const ReleaseGap &Gap : Gaps)
    Differs |= llvm::any_of(Gap.ChangedWords, [&](StringRef Word) { return Words.contains(Word); });
}

void ReleaseAudit::checkOwnName(StringRef Name) {
  for (const ReleaseGap &Gap : Gaps)
    Differs |= llvm::binary_search(Gap.OlderNames, Name, std::less<StringRef>());
}

void ReleaseAudit::use(SourceRange Text) {
  if (Differs || Text.isInvalid())
    return;
  std::string Header = headerAt(Text.getBegin());
  if (!isRocms(Header))
    return void(Used.insert(std::move(Header)));
  const SourceManager &Sources = Unit.sources();
  const LangOptions &Language = Unit.Compiler.getLangOpts();
  CharSourceRange Range = Sources.getExpansionRange(Text);
  StringRef Spelled = Lexer::getSourceText(Range, Sources, Language);
  if (Spelled.empty())
    return void(Differs = true);
  std::string Tokens =
      spaced(Spelled, Sources.getBufferData(Sources.getFileID(Range.getBegin())).end(), Language);
  for (const ReleaseGap &Gap : Gaps)
    Differs |= !olderTokens(Gap, Header).contains(Tokens);
}

} // namespace hipshift
