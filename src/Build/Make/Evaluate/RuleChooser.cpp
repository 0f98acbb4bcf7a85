#include "RuleChooser.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::make {
namespace {

constexpr unsigned MaxChain = 2;

const std::vector<MakeRule> &builtInRules() {
  static const std::vector<MakeRule> Rules = [] {
    auto Make = [](const char *Target, const char *Source, StringRef Recipe) {
      return MakeRule{{Target}, {}, {Source}, {}, {{Recipe, {}}}};
    };
    StringRef CompileCxx = "$(CXX) $(CXXFLAGS) $(CPPFLAGS) -c -o $@ $<";
    StringRef LinkCxx = "$(CXX) $(CXXFLAGS) $(CPPFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@";
    return std::vector{
        Make("%.o", "%.c", "$(CC) $(CFLAGS) $(CPPFLAGS) -c -o $@ $<"),
        Make("%.o", "%.cc", CompileCxx),
        Make("%.o", "%.C", CompileCxx),
        Make("%.o", "%.cpp", CompileCxx),
        Make("%", "%.o", "$(CC) $(LDFLAGS) $^ $(LDLIBS) -o $@"),
        Make("%", "%.c", "$(CC) $(CFLAGS) $(CPPFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@"),
        Make("%", "%.cc", LinkCxx),
        Make("%", "%.cpp", LinkCxx)};
  }();
  return Rules;
}

std::optional<Choice> match(const MakeRule &Pattern, StringRef Target) {
  for (StringRef Own : Pattern.Targets) {
    StringRef Name = Own.contains('/') ? Target : sys::path::filename(Target);
    std::optional<StringRef> Stem = matchStem(Own, Name);
    if (!Stem || Stem->empty())
      continue;
    std::string Folder = Target.drop_back(Name.size()).str();
    Choice Found{&Pattern, Folder + Stem->str(), {}};
    for (StringRef Needed : Pattern.Prerequisites)
      Found.Prerequisites.push_back((Needed.contains('%') ? Folder : "") + withStem(Needed, *Stem));
    return Found;
  }
  return std::nullopt;
}

} // namespace

RuleChooser::RuleChooser(const Tree &Project, StringRef Folder, Database &Data,
                         const Copies &Copied)
    : Project(Project), Folder(Folder), Data(Data), Copied(Copied) {
  for (const MakeRule &Each : Data.Rules) {
    if (Each.isPattern() && !Each.Recipe.empty())
      Patterns.push_back(&Each);
    for (const std::string &Target : Each.Targets)
      if (!Each.isPattern())
        Explicit[Target].push_back(&Each);
  }
  append_range(Patterns, make_pointer_range(builtInRules()));
  WordList Folders;
  std::string Listed = Data.Vars.valueOf("VPATH");
  SplitString(Listed, Folders, " \t:");
  for (StringRef Each : Folders)
    Data.SearchPaths.emplace_back("%", Each);
}

std::optional<std::string> RuleChooser::search(const std::string &Name) const {
  if (std::string Path = Tree::resolve(Folder, Name); Project.exists(Path) || Copied.count(Path))
    return Name;
  for (const auto &[Pattern, Searched] : Data.SearchPaths)
    if (std::string Path = joinPaths(Searched, Name);
        matchStem(Pattern, Name) && Project.exists(Tree::resolve(Folder, Path)))
      return Path;
  return std::nullopt;
}

/// Only the first prerequisite decides, as the others may be made in ways that are not seen.
Choice RuleChooser::choosePattern(StringRef Target, unsigned Chain) const {
  for (unsigned Length = 0; Length <= Chain; ++Length) {
    Choice Best;
    for (const MakeRule *Pattern : Patterns) {
      std::optional<Choice> Found = match(*Pattern, Target);
      bool MatchesAnything = Pattern->Targets.front() == "%";
      if (!Found || (Best.Maker && Best.Stem.size() <= Found->Stem.size()) ||
          (MatchesAnything && (Chain < MaxChain || search(Target.str()))))
        continue;
      StringRef Source = Found->Prerequisites.empty() ? "" : StringRef(Found->Prerequisites[0]);
      if (Source.empty() || Explicit.count(Source.str()) || search(Source.str()) ||
          (Length > 0 && choosePattern(Source, Length - 1).Maker))
        Best = std::move(*Found);
    }
    if (Best.Maker)
      return Best;
  }
  return {};
}

Choice RuleChooser::choose(const std::string &Target, Names &OrderOnly) const {
  Choice Result;
  if (auto Found = Explicit.find(Target); Found != Explicit.end()) {
    for (const MakeRule *Each : Found->second) {
      StringRef Stem = matchStem(Each->StaticPattern, Target).value_or("");
      Names Own;
      for (const std::string &Needed : Each->Prerequisites)
        Own.push_back(Each->StaticPattern.empty() ? Needed : withStem(Needed, Stem));
      Names &All = Result.Prerequisites;
      All.insert(Each->Recipe.empty() ? All.end() : All.begin(), Own.begin(), Own.end());
      append_range(OrderOnly, Each->OrderOnly);
      if (!Each->Recipe.empty()) {
        Result.Maker = Each;
        Result.Stem = Stem.empty() ? StringRef(Target).rsplit('.').first : Stem;
      }
    }
  }
  if (Result.Maker)
    return Result;
  Choice Implicit = choosePattern(Target, MaxChain);
  append_range(Implicit.Prerequisites, Result.Prerequisites);
  return Implicit;
}

} // namespace hipshift::make
