// Records which text the preprocessor took, which macros it used and which headers it lacked.

#include "Collectors.h"
#include "Parse.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/MacroInfo.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace hipshift {
namespace {

class Listener : public PPCallbacks {
public:
  explicit Listener(Parse &Unit) : Unit(Unit) {}

  void LexedFileChanged(FileID Id, LexedFileChangeReason Reason, SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    FileId Own = Unit.fileOf(Id);
    if (Reason != LexedFileChangeReason::EnterFile || Own == NoFile)
      return;
    Open[Id] = Unit.Facts.size();
    Unit.add(FactKind::Compiled, {Own, 0, Unit.sources().getFileIDSize(Id)});
  }

  /// Cuts the skipped text out of what the file's latest fact claims.
  void SourceRangeSkipped(SourceRange Range, SourceLocation EndIf) override {
    auto Latest = Open.find(Unit.sources().getFileID(Range.getBegin()));
    if (Latest == Open.end())
      return;
    Span Skipped = Unit.between(Range.getBegin(), EndIf);
    Span Rest = Unit.Facts[Latest->second].Where;
    // The condition was read, so its line counts as compiled.
    StringRef Text = Unit.sources().getBufferData(Latest->first);
    Unit.Facts[Latest->second].Where.End = nextLineStart(Text, Skipped.Begin) - 1;
    Rest.Begin = Skipped.End;
    Latest->second = Unit.Facts.size();
    Unit.add(FactKind::Compiled, Rest);
  }

  void MacroExpands(const Token &, const MacroDefinition &Macro, SourceRange,
                    const MacroArgs *) override {
    const MacroInfo *Info = Macro.getMacroInfo();
    if (Info && Expanded.insert(Info).second && Unit.inProject(Info->getDefinitionLoc()))
      Unit.add(FactKind::MacroUsed, Unit.spelled(Info->getDefinitionLoc()));
  }

  /// A missing header would end the parse; skipping it leaves the facts about everything else.
  bool FileNotFound(StringRef Name) override {
    Span Where;
    if (auto *Current = Unit.Compiler.getPreprocessor().getCurrentFileLexer()) {
      SourceLocation Here = static_cast<Lexer *>(Current)->getSourceLocation().getLocWithOffset(-1);
      while (Here.isValid() && !Unit.inProject(Here))
        Here = Unit.sources().getIncludeLoc(Unit.sources().getFileID(Here));
      Where = Here.isValid() ? Unit.between(Here, Here) : Span();
    }
    Unit.add(FactKind::MissingInclude, Where.valid() ? Where : Span{Unit.Job.What.File, 0, 0},
             Name);
    return true;
  }

private:
  Parse &Unit;
  llvm::DenseMap<FileID, size_t> Open;
  llvm::DenseSet<const MacroInfo *> Expanded;
};

} // namespace

std::unique_ptr<PPCallbacks> watchPreprocessor(Parse &Unit) {
  return std::make_unique<Listener>(Unit);
}

} // namespace hipshift
