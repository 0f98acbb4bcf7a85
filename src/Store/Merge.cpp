#include "hipshift/Store/Merge.h"
#include "ThreeWay.h"
#include "hipshift/Core/LineDiff.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace hipshift {

constexpr StringLiteral OpeningMarker = "<<<<<<< edited by hand";
constexpr StringLiteral ClosingMarker = ">>>>>>> hipshift";

static void appendConflict(std::string &Result, StringRef Mine, StringRef Theirs) {
  StringRef LineEnd = (Mine.empty() ? Theirs : Mine).contains("\r\n") ? "\r\n" : "\n";
  for (StringRef Part :
       {StringRef(OpeningMarker), Mine, StringRef("======="), Theirs, StringRef(ClosingMarker)}) {
    Result += Part;
    if (!Part.empty() && !Part.ends_with("\n"))
      Result += LineEnd;
  }
}

std::string mergeTexts(StringRef Base, StringRef HandEdited, StringRef Generated) {
  return mergePieces({Base, HandEdited, Generated}, splitLines, Touching::Conflicts,
                     [](const Versions &Disputed) {
                       std::string Both;
                       appendConflict(Both, Disputed.Mine, Disputed.Theirs);
                       return Both;
                     });
}

std::optional<unsigned> findConflict(StringRef Text) {
  size_t At = Text.starts_with(OpeningMarker) ? 0 : Text.find(("\n" + OpeningMarker).str());
  if (At == StringRef::npos)
    return std::nullopt;
  return Text.take_front(At + 1).count('\n') + 1;
}

} // namespace hipshift
