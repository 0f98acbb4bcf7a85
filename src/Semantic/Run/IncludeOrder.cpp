#include "IncludeOrder.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace hipshift {

class IncludeOrder::Listener : public PPCallbacks {
public:
  explicit Listener(IncludeOrder &Own) : Own(Own) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool, CharSourceRange,
                          OptionalFileEntryRef Header, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (Own.InHeader && !Own.Header)
      Own.Header = Header;
  }

  void LexedFileChanged(FileID Id, LexedFileChangeReason Reason, SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    const FileEntry *File = Own.Words.getSourceManager().getFileEntryForID(Id);
    if (Reason != LexedFileChangeReason::EnterFile || !File)
      return;
    Own.ReadAgain |= Own.Guarded.contains(File);
    if (Own.InHeader)
      Own.LastThatRead = Own.Ahead;
  }

private:
  IncludeOrder &Own;
};

IncludeOrder::IncludeOrder(Preprocessor &Words) : Words(Words) {
  Words.addPPCallbacks(std::make_unique<Listener>(*this));
}

void IncludeOrder::startHeader() {
  ++Ahead;
  InHeader = true;
  Header = std::nullopt;
}

bool IncludeOrder::endHeader(const LeadingInclude &Read) {
  InHeader = false;
  if (Header && Read.IsStandard)
    return holds();
  if (!Header || !Words.getHeaderSearchInfo().isFileMultipleIncludeGuarded(*Header))
    return false;
  Guarded.insert(&Header->getFileEntry());
  return holds();
}

bool IncludeOrder::isUndisturbed(const LeadingInclude &Header) const {
  if (Header.Path.empty() || LastThatRead <= Header.FirstInside)
    return true;
  const IdentifierTable &Names = Words.getIdentifierTable();
  OptionalFileEntryRef File = Words.getFileManager().getOptionalFileRef(Header.Path);
  return File && !Words.alreadyIncluded(*File) &&
         (Header.Guard.empty() || Names.find(Header.Guard) == Names.end());
}

} // namespace hipshift
