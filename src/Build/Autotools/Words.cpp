#include "Words.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::autotools {

Span placeOf(const File &In, StringRef Part) {
  auto Begin = static_cast<uint32_t>(Part.begin() - In.Text.data());
  return {In.Id, Begin, static_cast<uint32_t>(Begin + Part.size())};
}

static bool isPathCharacter(char C) { return isAlnum(C) || StringRef("_-+./*").contains(C); }

void forEachWord(StringRef Text, WordVisitor Visit) {
  for (StringRef Line : split(Text, '\n')) {
    if (Line.ltrim().starts_with("#") && !Line.contains("include"))
      continue;
    for (StringRef Rest = Line; !(Rest = Rest.drop_until(isPathCharacter)).empty();) {
      StringRef Word = Rest.take_while(isPathCharacter);
      StringRef Before = Line.drop_back(Rest.size());
      Rest = Rest.substr(Word.size());
      if (Word == "dnl" || Before.ends_with(" # "))
        break;
      Visit(Word, Before, Rest);
    }
  }
}

StringRef toolkitRootIn(StringRef Word, StringRef Before, StringRef After) {
  if (Word.starts_with("-") && !Before.ends_with("HIPSHIFT_TOOLKIT:"))
    Word = Word.substr(Word.find('/'));
  else if (Before.ends_with(")") || Before.ends_with("}") || Before.ends_with("@"))
    return {};
  if (!Word.starts_with("/"))
    return {};
  for (size_t End = 0; End != StringRef::npos;) {
    StringRef Root = Word.take_front(End = Word.find('/', End + 1));
    if (!toolkitPart(Root.rtrim("*.")))
      continue;
    if (Root.size() < Word.size() || !Root.ends_with("-") || !After.starts_with("$"))
      return Root.rtrim('.');
    return {
        Root.data(),
        Root.size() +
            After.take_until([](char C) { return StringRef("/ \t\r\"':]").contains(C); }).size()};
  }
  return {};
}

StringRef rootInScript(StringRef Word, StringRef Before, StringRef After) {
  StringRef Root = toolkitRootIn(Word, Before, After);
  if (Root.empty() && Word.starts_with("/usr/") && !Before.ends_with("}") &&
      Word.consume_back("/bin/nvcc"))
    return Word;
  return Root;
}

} // namespace hipshift::autotools
