#include "ShortForm.h"
#include "hipshift/Core/Resources.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

Template::Result Template::expand() const {
  Result Made;
  SmallVector<bool> Arms;
  for (StringRef Line : split(resource(Resource).rtrim('\n'), '\n')) {
    bool IsKept = !is_contained(Arms, false);
    if (Line.consume_front("#@if ")) {
      Arms.push_back(any_of(split(Line, ' '), Holds));
    } else if (Line == "#@else") {
      Arms.back() = !Arms.back();
    } else if (Line == "#@end") {
      Arms.pop_back();
    } else if (IsKept && Line.consume_front("#@deny ")) {
      Made.Denied.push_back(Line);
    } else if (IsKept && Line.consume_front("#@put ")) {
      Made.Text += Values.at(Line.str());
    } else if (IsKept && !Line.starts_with("#@") && !Line.starts_with("# shellcheck")) {
      std::string Filled = Line.str();
      for (const auto &[Name, Value] : Values)
        Filled = join(split(Filled, "@" + Name + "@"), Value);
      Made.Text += Filled + "\n";
    }
  }
  return Made;
}

bool mayBeShort(const BuildContext &Context, StringRef FileOfFullForm) {
  // Only the full forms know which sources are promoted, and where bfloat16's conversions are.
  return !Context.Options.FullSupport &&
         !Context.Files.find(joinPaths(SupportFolder, FileOfFullForm)) &&
         !Context.usesLibrary("bf16") &&
         none_of(Context.Sources, [](const auto &Source) { return Source.second.Promoted; });
}

bool isShortForm(StringRef Text) { return Text.contains("/rocm.sh\""); }

std::vector<std::string> calledLibraries(const BuildContext &Context) {
  std::set<StringRef> Names;
  for (FileId Source : make_first_range(Context.Sources))
    Names.merge(Context.librariesOf(Source));
  return {Names.begin(), Names.end()};
}

std::string wrapWords(ArrayRef<std::string> Words, size_t FirstColumn, StringRef Break) {
  constexpr size_t Width = 132;
  std::string Text;
  size_t Column = FirstColumn;
  for (const std::string &Word : Words) {
    bool Breaks = !Text.empty() && Column + Word.size() >= Width;
    Text += (Breaks ? Break.str() : Text.empty() ? "" : " ") + Word;
    Column = (Breaks ? Break.rsplit('\n').second.size() : Column + 1) + Word.size();
  }
  return Text;
}

void addRocmFinder(const BuildContext &Context, Findings &Out) {
  auto IsShort = [&](StringRef Name) {
    auto Found = Out.NewFiles.find(joinPaths(SupportFolder, Name));
    return Found != Out.NewFiles.end() && isShortForm(Found->second.Text);
  };
  bool ForCMake = IsShort("Hipshift.cmake");
  if (!ForCMake && !IsShort("hip-cc"))
    return;
  Template Finder{"support/short/rocm.sh"};
  Finder.Holds = [&](StringRef Word) {
    return Word == "cmake" ? ForCMake : !calledLibraries(Context).empty();
  };
  Out.NewFiles[joinPaths(SupportFolder, "rocm.sh")].Text = Finder.expand().Text;
}

} // namespace hipshift
