#include "EarlierSettings.h"
#include "Build/CMake/Syntax/Syntax.h"
#include "ShortForm.h"
#include "hipshift/Core/Read.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {
namespace {

/// One statement of a file of settings. Its members are views of that file.
struct Setting {
  std::string Key;
  StringRef Text;
  std::vector<StringRef> Values;
  bool IsList = false; ///< Its text then ends with the bracket that closes the list.
};

std::vector<Setting> readCMake(const File &Module) {
  std::vector<Setting> Settings;
  cmake::Script Parsed = cmake::parse(Module);
  StringRef Text = Module.Text;
  for (size_t Index = 0; Index < Parsed.Commands.size(); ++Index) {
    const cmake::Command &Call = Parsed.Commands[Index];
    Index = Call.opensBlock() ? Call.End : Index;
    Setting &Read = Settings.emplace_back();
    Read.Key = Call.Name + " " + Call.text(0).str();
    Read.Text = Text.slice(Call.Where.Begin, Parsed.Commands[Index].Where.End);
    for (const cmake::Argument &Value : drop_begin(Call.Args, !Call.Args.empty()))
      if (!Value.Text.empty())
        Read.Values.push_back(Text.slice(Value.Where.Begin, Value.Where.End));
    Read.IsList = is_contained({"set HIPSHIFT_HIP_FLAGS", "set HIPSHIFT_HOST_FLAGS",
                                "set HIPSHIFT_LIBRARIES"},
                               Read.Key) ||
                  Call.Name == "hipshift_sources";
  }
  return Settings;
}

std::vector<Setting> readShell(const File &Script) {
  std::vector<Setting> Settings;
  for (StringRef Line : split(Script.Text, '\n')) {
    auto [Name, Value] = Line.split('=');
    if (Name == Line || !all_of(Name, [](char C) { return isAlpha(C) || C == '_'; }))
      continue;
    Setting &Read = Settings.emplace_back(Setting{Name.str(), Line, {}});
    Read.IsList =
        Name != "default_hip_flags" && Value.consume_front("(") && Value.consume_back(")");
    while (!(Value = Value.ltrim()).empty()) {
      bool IsQuoted = false;
      Read.Values.push_back(Value.take_until([&](char C) {
        IsQuoted ^= C == '\'';
        return C == ' ' && !IsQuoted;
      }));
      Value = Value.drop_front(Read.Values.back().size());
    }
  }
  return Settings;
}

std::vector<StringRef> lackedBy(const Setting &Lacking, const Setting &Having) {
  std::vector<StringRef> Values;
  copy_if(Having.Values, std::back_inserter(Values),
          [&](StringRef Value) { return !is_contained(Lacking.Values, Value); });
  return Values;
}

/// The text of a setting that both files have. It is the old one's unless the new one asks for
/// more.
std::string joinSetting(const Setting &Old, const Setting &New) {
  if (New.IsList) {
    std::vector<StringRef> Gained = lackedBy(Old, New);
    if (Gained.empty() || Old.Values.empty())
      return (Gained.empty() ? Old : New).Text.str();
    return (Old.Text.drop_back() + " " + join(Gained, " ") + ")").str();
  }
  bool IsLower = StringRef(New.Key).ends_with_insensitive("standard") && New.Values < Old.Values;
  return (New.Values.empty() || IsLower ? Old : New).Text.str();
}

/// A short form holds the build logic too, which is written afresh.
bool isLogic(const Setting &Read) {
  StringRef Name = Read.Key;
  Name.consume_front("set HIPSHIFT_");
  return !is_contained({"default_architectures", "hip_flags", "host_flags", "libraries",
                        "minimum_standard", "project_hip_flags", "project_host_flags",
                        "extra_libraries", "lowest_standard"},
                       StringRef(Name.lower()));
}

/// Nothing if New asks for no more than Old has.
std::optional<std::string> joinFiles(const File &Old, const File &New,
                                     function_ref<std::vector<Setting>(const File &)> Read) {
  std::vector<Setting> Earlier = Read(Old);
  bool WasShort = isShortForm(Old.Text);
  if (WasShort)
    erase_if(Earlier, isLogic);
  std::vector<Setting> Wanted = Read(New);
  auto Find = [](ArrayRef<Setting> Among, const Setting &Like) {
    const Setting *Found = find_if(Among, [&](const Setting &Own) { return Own.Key == Like.Key; });
    return Found == Among.end() ? nullptr : Found;
  };
  // The module reads its own variables as soon as it is included.
  std::string First;
  std::string Last;
  for (const Setting &Kept : Earlier)
    if (!Find(Wanted, Kept))
      (WasShort || StringRef(Kept.Key).starts_with("set HIPSHIFT_") ? First : Last) +=
          Kept.Text.str() + "\n";
  bool Gains = false;
  std::string Text;
  const char *Copied = New.Text.data();
  for (const Setting &Next : Wanted) {
    const Setting *Before = Find(Earlier, Next);
    std::string Joined = Before ? joinSetting(*Before, Next) : Next.Text.str();
    Gains |= !Before || Joined != Before->Text;
    Text.append(Copied, Next.Text.begin()).append(std::exchange(First, {})).append(Joined);
    Copied = Next.Text.end();
  }
  Text += Copied + Last;
  // A kept setting may have moved.
  auto LinesOf = [](StringRef All) {
    auto Lines = split(All, '\n');
    return std::multiset<StringRef>(Lines.begin(), Lines.end());
  };
  return Gains && LinesOf(Text) != LinesOf(Old.Text) ? std::optional(Text) : std::nullopt;
}

} // namespace

void keepEarlierSettings(const FileSet &Files, Findings &Out) {
  bool HasEarlier = false;
  bool Gains = false;
  for (auto [Name, Read] : {std::pair("Hipshift.cmake", &readCMake),
                            {"hip-settings.sh", &readShell},
                            {"hip-cc", &readShell}}) {
    auto Generated = Out.NewFiles.find(joinPaths(SupportFolder, Name));
    if (Generated == Out.NewFiles.end() ||
        (Name == StringRef("hip-cc") && !isShortForm(Generated->second.Text)))
      continue;
    const File *Existing = Files.find(Generated->first);
    if (!Existing && Read == &readShell) // The short hip-cc holds its own settings.
      Existing = Files.find(joinPaths(SupportFolder, "hip-cc"));
    if (!Existing)
      continue;
    File Old = *Existing;
    if (Error Bad = readWhole(Files.absolutePath(Old.Path)).moveInto(Old.Text)) {
      Out.Diagnostics.push_back(Diagnostic::about(Severity::Failure, Rule::UnreadableFile,
                                                  Old.DisplayPath, toString(std::move(Bad))));
      continue;
    }
    File New = Old;
    New.Text = Generated->second.Text;
    std::optional<std::string> Joined = joinFiles(Old, New, Read);
    Generated->second.Text = Joined.value_or(Old.Text);
    HasEarlier = true;
    Gains |= Joined.has_value();
  }
  for (auto It = Out.NewFiles.begin(); HasEarlier && !Gains && It != Out.NewFiles.end();)
    It = Files.find(It->first) && !StringRef(It->first).ends_with(".h") ? Out.NewFiles.erase(It)
                                                                        : std::next(It);
}

} // namespace hipshift
