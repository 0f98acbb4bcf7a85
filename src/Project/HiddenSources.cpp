#include "HiddenSources.h"
#include "hipshift/Project/CudaSigns.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <fnmatch.h>

using namespace llvm;

namespace hipshift {
namespace {

bool isNameCharacter(char C) { return isAlnum(C) || C == '_'; }

/// The length of the reference to a variable that Text starts with, in any of the languages, or 0.
size_t variableLength(StringRef Text) {
  if (Text.starts_with("%") || Text.starts_with("*") || Text.starts_with("$*"))
    return 1 + Text.starts_with("$");
  StringRef Rest = Text;
  Rest.consume_front("$");
  size_t Bracket = StringRef("{@(").find(Rest.empty() ? ' ' : Rest[0]);
  if (Bracket == StringRef::npos || (Rest == Text && Rest[0] == '('))
    return Rest.size() == Text.size() ? 0 : 1 + Rest.take_while(isNameCharacter).size();
  Rest = Rest.drop_front().drop_while(isNameCharacter);
  return Rest.consume_front(StringRef("}@)").substr(Bracket, 1)) ? Text.size() - Rest.size() : 0;
}

/// Counts what tells a source from prose that quotes one.
struct Tally {
  size_t Lines = 0;
  size_t CodeLines = 0;
  bool HasCuda = false;
  bool HasDeviceCode = false;
  bool HasPlaceholder = false;
  bool InComment = false;

  void add(StringRef Line) {
    static const Regex Placeholder(
        R"(@[A-Za-z_]+@|\$[{(]?[A-Za-z_]|\{[{%] *[A-Za-z_]|<%|%[A-Z_]+%)");
    static const Regex Directive("^# *(include|define|if|el|endif|pragma|undef)");
    Line = Line.trim();
    bool IsComment = InComment || Line.starts_with("/*") || Line.starts_with("//");
    if (InComment || Line.starts_with("/*"))
      InComment = !Line.contains("*/");
    Line = Line.split("//").first.rtrim();
    if (IsComment || Line.empty())
      return;
    ++Lines;
    CodeLines += StringRef(";{}(),>\\").contains(Line.back()) ||
                 (Line.starts_with("#") && Directive.match(Line));
    // Most lines that come here are rows of numbers.
    if (none_of(Line,
                [](char C) { return (isAlpha(C) && toLower(C) != 'e') || C == '<' || C == '_'; }))
      return;
    HasCuda = HasCuda || findCudaCode(Line, CudaCode::Any);
    HasDeviceCode |=
        Line.contains("__global__") || Line.contains("<<<") || Line.contains("__device__");
    HasPlaceholder = HasPlaceholder ||
                     (Line.find_first_of("@${%") != StringRef::npos && Placeholder.match(Line));
  }

  bool isCudaSource() const { return HasCuda && 3 * CodeLines >= 2 * Lines; }
};

} // namespace

void NamedFiles::addWord(StringRef Word) {
  if (!Word.contains('*'))
    Names.insert(Word);
  else if (Word.contains('.') && count_if(Word, isAlnum) >= 2)
    Patterns.insert(Word);
}

void NamedFiles::addText(StringRef Text) {
  // Python names a file by its module.
  for (StringRef Line : split(Text, '\n'))
    if (Line = Line.ltrim(); Line.starts_with("import ") || Line.starts_with("from ")) {
      SmallVector<StringRef> Modules;
      SplitString(Line, Modules, " \t\r.,()");
      for (StringRef Module : Modules)
        Names.insert((Module + ".py").str());
    }
  std::string Word;
  while (!Text.empty()) {
    size_t Variable = variableLength(Text);
    if (Variable) {
      Word += StringRef(Word).ends_with("*") ? "" : "*";
    } else if (isNameCharacter(Text[0]) || StringRef(".+-").contains(Text[0]) ||
               !isASCII(Text[0])) {
      Word += Text[0];
    } else {
      addWord(std::exchange(Word, {}));
    }
    Text = Text.drop_front(std::max<size_t>(Variable, 1));
  }
  addWord(Word);
}

bool NamedFiles::contains(StringRef Path) const {
  if (Path.consume_back("/__init__.py"))
    return Names.contains((sys::path::filename(Path) + ".py").str()) || contains("__init__.py");
  // A name with blanks is known by its last word.
  std::string Name = Path.substr(Path.find_last_of("/ ") + 1).str();
  auto [Stem, Suffix] = StringRef(Name).rsplit('.');
  // As in `$(SOURCE).$(BACKEND)`, where each half is spelled somewhere else.
  bool HalfIsNamed =
      classifyName(Stem).Kind <= FileKind::Header && !Suffix.empty() && Names.contains(Suffix);
  return Names.contains(Name) || HalfIsNamed || any_of(Patterns.keys(), [&](StringRef Pattern) {
           return fnmatch(Pattern.str().c_str(), Name.c_str(), 0) == 0;
         });
}

Expected<HiddenContent> examineFile(StringRef Path, NamedFiles &Named) {
  Classification ByName = classifyName(Path);
  HiddenContent Found;
  Tally Seen;
  bool IsScript = ByName.IsScript, IsFirst = true, IsText = true;
  Error Failed = streamLines(Path, [&](StringRef Line) {
    IsScript |= std::exchange(IsFirst, false) && Line.starts_with("#!");
    // Autoconf's macros hold test programs, but are no sources.
    IsText = !Line.contains('\0') && !Line.contains("AC_DEFUN");
    if (IsText && IsScript) {
      Named.addText(Line);
      Found.IsCudaScript =
          Found.IsCudaScript || Line.contains("nvcc") || findCudaCode(Line, CudaCode::Unportable);
    } else if (IsText) {
      Seen.add(Line);
    }
    // Data shows what it is long before its end.
    constexpr size_t EnoughLines = 2000;
    return IsText && (Seen.Lines < EnoughLines || 2 * Seen.CodeLines > Seen.Lines);
  });
  if (Failed)
    return Failed;
  if (!IsText)
    return HiddenContent();
  if (IsScript || !Seen.isCudaSource())
    return Found;
  FileKind Inner = classifyName(sys::path::stem(Path)).Kind;
  Found.Class.Kind = Inner <= FileKind::Header ? Inner
                     : Seen.HasDeviceCode      ? FileKind::CudaSource
                                               : FileKind::CxxSource;
  Found.Class.IsTemplate = ByName.IsTemplate || Seen.HasPlaceholder;
  return Found;
}

} // namespace hipshift
