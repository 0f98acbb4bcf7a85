#include "References.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

/// Takes `include` from the front of a line, if that is its first word.
static bool consumeInclude(StringRef &Line) {
  StringRef Rest = Line.ltrim(" \t-s");
  if (!Rest.consume_front("include") || Rest.empty() || !StringRef(" \t\"<").contains(Rest[0]))
    return false;
  Line = Rest;
  return true;
}

static void addWords(StringRef Text, ReferenceKind Kind, std::vector<Reference> &Found) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words, " \t\r\"'<>(){}=,;:|\\");
  StringRef Previous;
  for (StringRef Word : Words) {
    StringRef Path = Word;
    if (!Path.consume_front("-I"))
      Path.consume_front("-L");
    if (Path = Path.trim('/'); !Path.empty() && !Path.contains('$'))
      Found.push_back({Path, Previous == "-o" ? ReferenceKind::Target : Kind});
    Previous = Word;
  }
}

/// Start is the first line of the statement that Line belongs to.
static void addMakeLine(StringRef Line, StringRef Start, std::vector<Reference> &Found) {
  StringRef Program = getToken(Start.ltrim(" \t@-")).first;
  if (is_contained({"rm", "$(RM)", "${RM}", "echo"}, Program))
    return;
  if (StringRef Rest = Line; consumeInclude(Rest))
    return addWords(Rest, ReferenceKind::Include, Found);
  size_t Colon = Start.find(':');
  if (Start.starts_with("\t") || Colon == StringRef::npos || Start.find('=') <= Colon + 2)
    return addWords(Line, ReferenceKind::Mention, Found);
  if (Line.data() == Start.data()) {
    addWords(Line.take_front(Colon), ReferenceKind::Target, Found);
    Line = Line.drop_front(Colon);
  }
  addWords(Line, ReferenceKind::Input, Found);
}

std::vector<Reference> findReferences(const File &From) {
  std::vector<Reference> Found;
  StringRef Start;
  bool Continues = false;
  for (StringRef Line : split(StringRef(From.Text).drop_front(From.contentStart()), '\n')) {
    if (From.isCode()) {
      Line = Line.ltrim(" \t");
      if (Line.consume_front("#") && consumeInclude(Line))
        Found.push_back({getToken(Line.ltrim(" \t\"<"), "\">\r").first, ReferenceKind::Include});
      continue;
    }
    Line = Line.split('#').first;
    if (!std::exchange(Continues, Line.rtrim().ends_with("\\")))
      Start = Line;
    if (From.Kind == FileKind::Makefile)
      addMakeLine(Line, Start, Found);
    else if (From.Kind == FileKind::CMake && !Line.ltrim().starts_with_insensitive("message"))
      addWords(Line, ReferenceKind::Input, Found);
    else if (From.Kind == FileKind::OtherBuild || From.Kind == FileKind::ShellScript)
      addWords(Line, ReferenceKind::Mention, Found);
  }
  return Found;
}

} // namespace hipshift
