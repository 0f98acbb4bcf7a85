// nvcc gives a specialisation or an explicit instantiation the execution spaces of its template.
// Clang wants them to agree, and keeps no declaration of one that does not. So its own spaces are
// read from its tokens, and each side gets those that only the other has.

#include "Cures.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace hipshift {
namespace {

enum Space : unsigned { Host = 1, Device = 2, Global = 4 };

/// What stands between a declaration's `template` or `template <>` and its name.
struct Head {
  SourceLocation Start;
  unsigned Spaces = 0;
};

unsigned spacesInWord(const Preprocessor &Macros, StringRef Word, unsigned Depth = 0) {
  constexpr unsigned DeepestMacro = 8;
  unsigned Spaces = llvm::StringSwitch<unsigned>(Word)
                        .Case("__host__", Host)
                        .Case("__device__", Device)
                        .Case("__global__", Global)
                        .Default(0);
  const MacroInfo *Macro = Macros.getMacroInfo(Macros.getIdentifierInfo(Word));
  if (Spaces == 0 && Macro && Depth < DeepestMacro)
    for (const Token &Part : Macro->tokens())
      if (const IdentifierInfo *Name = Part.getIdentifierInfo())
        Spaces |= spacesInWord(Macros, Name->getName(), Depth + 1);
  return Spaces;
}

/// Absent if the name is not that of a specialisation or an explicit instantiation.
std::optional<Head> headBefore(const CollectContext &Unit, SourceLocation Name) {
  const SourceManager &Sources = Unit.sources();
  // A name that is pasted, or is a macro's argument, has its head in the macro.
  while (Name.isMacroID() && (Sources.isMacroArgExpansion(Name) ||
                              Sources.isWrittenInScratchSpace(Sources.getSpellingLoc(Name))))
    Name = Sources.getImmediateExpansionRange(Name).getBegin();
  auto Before = [&](SourceLocation Where) {
    return Lexer::findPreviousToken(Where, Sources, Unit.Compiler.getLangOpts(), false);
  };
  auto IsTemplate = [](const std::optional<Token> &Word) {
    return Word && Word->is(tok::raw_identifier) && Word->getRawIdentifier() == "template";
  };
  Head Found{Sources.getSpellingLoc(Name)};
  for (std::optional<Token> Next = Before(Found.Start);
       Next && !Next->isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::hash);
       Next = Before(Found.Start)) {
    const std::optional<Token> Earlier = Before(Next->getLocation());
    if (IsTemplate(Next))
      return Sources.getCharacterData(Found.Start)[0] == '<' ? std::nullopt : std::optional(Found);
    if (Next->is(tok::greater) && Earlier && Earlier->is(tok::less) &&
        IsTemplate(Before(Earlier->getLocation())))
      return Found;
    if (Next->is(tok::raw_identifier))
      Found.Spaces |= spacesInWord(Unit.Compiler.getPreprocessor(), Next->getRawIdentifier());
    Found.Start = Next->getLocation();
  }
  return std::nullopt;
}

/// Clang's note has only the place of the name.
const FunctionDecl *functionAt(const CollectContext &Unit, const DeclContext &Scope,
                               SourceLocation Name) {
  for (const Decl *Member : Scope.noload_decls()) {
    if (!Unit.inProject(Member->getLocation()))
      continue;
    if (const FunctionDecl *Function = Member->getAsFunction()) {
      if (Function->getLocation() == Name)
        return Function;
      continue;
    }
    if (const auto *Class = dyn_cast<ClassTemplateDecl>(Member))
      Member = Class->getTemplatedDecl();
    if (const auto *Inner = dyn_cast<DeclContext>(Member))
      if (const FunctionDecl *Function = functionAt(Unit, *Inner, Name))
        return Function;
  }
  return nullptr;
}

template <typename Attribute> bool spells(const FunctionDecl &Function) {
  return any_of(Function.specific_attrs<Attribute>(),
                [](const Attribute *Own) { return !Own->isImplicit(); });
}

void addMissing(CollectContext &Unit, SourceRange Head, unsigned Missing) {
  if (Missing)
    Unit.add<MissingSpace>(Unit.spelled(Head).start(), (Missing & Host) != 0,
                           (Missing & Device) != 0, (Missing & Global) != 0);
}

} // namespace

void findSpaceCures(CollectContext &Unit, const ClangReport &Error, ArrayRef<ClangReport> Notes) {
  const ClangReport *Note = find_if(Notes, [&](const ClangReport &Candidate) {
    return Candidate.Id == (Error.Id == diag::err_cuda_ovl_target
                                ? unsigned{diag::note_previous_declaration}
                                : unsigned{diag::note_cuda_ovl_candidate_target_mismatch});
  });
  const std::optional<Head> Own = headBefore(Unit, Error.Where);
  const FunctionDecl *Template =
      Own && Note != Notes.end()
          ? functionAt(Unit, *Unit.context().getTranslationUnitDecl(), Note->Where)
          : nullptr;
  if (!Template)
    return;
  if (Template->hasAttr<CUDAGlobalAttr>())
    return addMissing(Unit, Own->Start, Own->Spaces ? 0U : Global);
  const unsigned Theirs = (spells<CUDAHostAttr>(*Template) ? Host : 0U) |
                          (spells<CUDADeviceAttr>(*Template) ? Device : 0U);
  const unsigned Merged = Own->Spaces | (Theirs ? Theirs : Host);
  if (Merged == Host || (Merged & Global))
    return;
  addMissing(Unit, Own->Start, Merged & ~Own->Spaces);
  addMissing(Unit, {Template->getInnerLocStart(), Template->getLocation()}, Merged & ~Theirs);
}

} // namespace hipshift
