// Edits the cache variables and the environment of CMakePresets.json, and keeps its layout.

#include "Build/CMake/Evaluate/Interpreter.h"
#include "Build/CMake/Names.h"
#include "Editor.h"
#include "hipshift/Build/NvccFlags.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

/// The strings, brackets and other words of a valid JSON text.
std::vector<StringRef> jsonTokens(StringRef Text) {
  std::vector<StringRef> Tokens;
  while (!(Text = Text.ltrim()).empty()) {
    size_t Length = 1;
    if (Text[0] == '"') {
      while (Text[Length] != '"')
        Length += Text[Length] == '\\' ? 2 : 1;
      ++Length;
    } else if (!StringRef("{}[]:,").contains(Text[0])) {
      Length = Text.find_first_of("{}[]:, \t\r\n");
    }
    Tokens.push_back(Text.take_front(Length));
    Text = Text.substr(Length);
  }
  return Tokens;
}

class PresetEditor {
public:
  PresetEditor(const File &Presets, Editing &Job)
      : Presets(Presets), Job(Job),
        Tokens(jsonTokens(StringRef(Presets.Text).substr(Presets.contentStart()))) {}

  void run() {
    for (size_t Index = 0; Index + 2 < Tokens.size(); ++Index)
      if ((Tokens[Index] == "\"cacheVariables\"" || Tokens[Index] == "\"environment\"") &&
          Tokens[Index + 2] == "{")
        editObject(Index + 2);
  }

private:
  Span between(const char *Begin, const char *End) const {
    return {Presets.Id, static_cast<uint32_t>(Begin - Presets.Text.data()),
            static_cast<uint32_t>(End - Presets.Text.data())};
  }

  void replace(const char *Begin, const char *End, const Twine &Text) {
    Job.Out.change(EditRule, ChangeKind::Portable, Edit::replace(between(Begin, End), Text));
  }

  /// The index of the last token of the value that starts at First.
  size_t endOfValue(size_t First) const {
    for (int Depth = 0;; ++First) {
      Depth +=
          StringRef("{[").contains(Tokens[First][0]) - StringRef("}]").contains(Tokens[First][0]);
      if (!Depth)
        return First;
    }
  }

  void translate(StringRef Value, bool IsList) {
    SmallVector<StringRef> Pieces;
    SplitString(Value.drop_front().drop_back(), Pieces, " ;");
    List Words(Pieces.begin(), Pieces.end()), New;
    for (const NvccOption &Option : translateNvccFlags(Words, Job.Context.Tables)) {
      if (Option.Deferred || (Option.Replacement && StringRef(Option.Value).contains('\\'))) {
        Job.Out.error(Rule::CmakeUnsupported, between(Value.begin(), Value.end()),
                      "'" + Words[Option.First] + "' could not be translated; write Clang's flags");
        return;
      }
      append_range(New, Option.Replacement ? Values(*Option.Replacement)
                                           : Values(Words).slice(Option.First, Option.Count));
    }
    if (New != Words)
      replace(Value.begin() + 1, Value.end() - 1, join(New, IsList ? ";" : " "));
  }

  /// Edits the member whose name is at Key and whose value ends at Last. False if it is to go.
  bool editMember(size_t Key, size_t Last) {
    StringRef Name = Tokens[Key].drop_front().drop_back();
    if (Name == "CUDACXX" || Name == "CUDAARCHS" || Name == "CUDAHOSTCXX")
      return false;
    bool FromEnvironment = Name == "CUDAFLAGS";
    const BuildName *Row = findVariable(FromEnvironment ? "CMAKE_CUDA_FLAGS" : Name);
    if (!Row || Row->Action != BuildAction::Rename)
      return !Row || Row->Action != BuildAction::Drop;
    replace(Name.begin(), Name.end(), FromEnvironment ? "HIPFLAGS" : Row->targetFor(Name));
    if (Row->Kind == BuildNameKind::FlagString || Row->Kind == BuildNameKind::FlagList)
      for (size_t Index = Key + 2; Index <= Last; ++Index)
        if (Tokens[Index][0] == '"' && (Index == Key + 2 || Tokens[Index - 2] == "\"value\""))
          translate(Tokens[Index], Row->Kind == BuildNameKind::FlagList);
    return true;
  }

  void editObject(size_t Open) {
    bool KeptAny = false;
    for (size_t Key = Open + 1; Tokens[Key][0] == '"';) {
      size_t Last = endOfValue(Key + 2);
      bool More = Tokens[Last + 1] == ",";
      if (editMember(Key, Last))
        KeptAny = true;
      else if (KeptAny)
        replace(Tokens[Key - 1].begin(), Tokens[Last].end(), "");
      else
        replace(Tokens[Key - 1].end(), Tokens[Last + More].end(), "");
      if (!More)
        break;
      Key = Last + 2;
    }
  }

  const File &Presets;
  Editing &Job;
  std::vector<StringRef> Tokens;
};

} // namespace

void editPresets(const File &Presets, Editing &Job) {
  StringRef Text = StringRef(Presets.Text).substr(Presets.contentStart());
  if (Job.Context.Options.KeepCuda || !Text.contains("CUDA"))
    return;
  if (Error Problem = json::parse(Text).takeError()) {
    Job.Out.error(Rule::CmakeSyntax, Span{Presets.Id, 0, 0},
                  "this is not JSON (" + toString(std::move(Problem)) +
                      "), so it is copied unchanged; mend it and port again");
    return;
  }
  PresetEditor(Presets, Job).run();
}

} // namespace hipshift::cmake
