// Records which text the preprocessor took, which macros it used and which headers it lacked.

#include "CollectContext.h"
#include "Collectors.h"
#include "hipshift/Core/Facts/Coverage.h"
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
  explicit Listener(CollectContext &Unit) : Unit(Unit) {}

  void LexedFileChanged(FileID Id, LexedFileChangeReason Reason, SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    FileId Own = Unit.fileOf(Id);
    if (Reason != LexedFileChangeReason::EnterFile || Own == NoFile)
      return;
    Unrecorded[Id] = {Own, 0, Unit.sources().getFileIDSize(Id)};
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation EndIf) override {
    auto Found = Unrecorded.find(Unit.sources().getFileID(Range.getBegin()));
    if (Found == Unrecorded.end())
      return;
    Span Skipped = Unit.between(Range.getBegin(), EndIf);
    Span &Rest = Found->second;
    // The condition was read, so its line counts as compiled.
    StringRef Text = Unit.sources().getBufferData(Found->first);
    Unit.add<CompiledText>({Rest.File, Rest.Begin, nextLineStart(Text, Skipped.Begin) - 1});
    Rest.Begin = Skipped.End;
  }

  void EndOfMainFile() override {
    for (const auto &[Id, Rest] : Unrecorded)
      Unit.add<CompiledText>(Rest);
  }

  void MacroExpands(const Token &, const MacroDefinition &Macro, SourceRange,
                    const MacroArgs *) override {
    const MacroInfo *Info = Macro.getMacroInfo();
    if (Info && Expanded.insert(Info).second && Unit.inProject(Info->getDefinitionLoc()))
      Unit.add<MacroUsed>(Unit.spelled(Info->getDefinitionLoc()));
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
    Unit.add<MissingInclude>(Where.valid() ? Where : Span{Unit.Job.What.File, 0, 0}, Name);
    return true;
  }

private:
  CollectContext &Unit;
  /// For each inclusion of a project file, the text after the last part that was skipped.
  llvm::DenseMap<FileID, Span> Unrecorded;
  llvm::DenseSet<const MacroInfo *> Expanded;
};

} // namespace

std::unique_ptr<PPCallbacks> watchPreprocessor(CollectContext &Unit) {
  return std::make_unique<Listener>(Unit);
}

} // namespace hipshift
