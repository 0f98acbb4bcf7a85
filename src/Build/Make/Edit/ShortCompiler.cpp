#include "ShortCompiler.h"
#include "Build/HipCc.h"
#include "Build/ShortForm.h"
#include "WordEdits.h"
#include "hipshift/Build/DefaultFlags.h"
#include "hipshift/Core/Resources.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <fnmatch.h>

using namespace llvm;

namespace hipshift::make {
namespace {

using Words = std::vector<std::string>;

/// Does the script's `case` take these words? Its own patterns say, so that the two cannot differ.
bool takes(StringRef Script, Words Left) {
  SmallVector<StringRef> Arms;
  Script.split("  case $word in\n").second.split("  esac\n").first.split(Arms, ";;\n");
  for (size_t Index = 0; Index < Left.size(); ++Index) {
    const StringRef *Arm = find_if(Arms, [&](StringRef Text) {
      return any_of(split(Text.split(") ").first, '|'), [&](StringRef Pattern) {
        return fnmatch(Pattern.trim(" \\\n").trim('\'').str().c_str(), Left[Index].c_str(), 0) == 0;
      });
    });
    if (Arm == Arms.end() || Arm->contains(") fail"))
      return false;
    if (Arm->contains("\"$word$1\"") && Index + 1 < Left.size())
      Left[Index + 1].insert(0, Left[Index]);
    else if (Arm->contains("#--optimize=") && Index + 1 < Left.size())
      Left[Index + 1] = join(split(Left[Index + 1], "--optimize="), "-O");
    else if (Arm->contains("shift") || Arm->contains("$word=$1"))
      ++Index;
  }
  return true;
}

/// Gathers what the script must take, as arms of its `case`.
class FlagArms {
public:
  explicit FlagArms(const Mappings &Tables) : Tables(Tables) {}

  /// Returns false for flags that only the full form can translate.
  bool add(ArrayRef<std::string> Given, const PossibleValues *Values = nullptr) {
    return all_of(translateNvccFlags(Given, Tables), [&](const NvccOption &Option) {
      return add(Option, Given.slice(Option.First, Option.Count), Values);
    });
  }

  std::string print() const {
    std::string Text = arm(Valued, R"(set -- "$word=$1" "${@:2}" )") + arm(Dropped, "");
    for (const auto &[Flags, Spellings] : Replaced)
      Text += arm(Spellings, "set -- " + Flags + " \"$@\" ");
    return Text;
  }

  /// Runs of words that the script's own arms must take.
  std::set<Words> Plain;

private:
  static std::string arm(const std::set<std::string> &Patterns, const std::string &Body) {
    Words Items;
    for (const std::string &Pattern : Patterns)
      Items.push_back((Items.empty() ? "" : "| ") + Pattern);
    return "    " + wrapWords(Items, 4, " \\\n      ") + ") " + Body + ";;\n";
  }

  static bool ignoresValue(const NvccFlag &Flag) {
    return Flag.Takes != FlagValue::None && Flag.Hip.empty() &&
           (Flag.Role == FlagRole::Plain || Flag.Role == FlagRole::Arch) &&
           none_of(nvccFlags(), [&](const NvccFlag &Other) {
             return Other.Name.contains('=') &&
                    Other.Name.split('=').first == Flag.Name.split('=').first;
           });
  }

  bool addHostFlags(StringRef Value, const PossibleValues *Values) {
    for (const std::string &Text : Values ? Values->of(Value) : Words{Value.str()}) {
      SmallVector<StringRef> Flags;
      SplitString(Text, Flags, ", \t");
      // The script reads them as its own flags, which must not give them another meaning.
      if (Text.find_first_of("$`\"'\\") != std::string::npos ||
          any_of(Flags, [](StringRef Flag) { return Flag == "-G" || Flag.starts_with("-l"); }))
        return false;
      Plain.emplace(Flags.begin(), Flags.end());
    }
    return true;
  }

  bool add(const NvccOption &Option, ArrayRef<std::string> Own, const PossibleValues *Values) {
    StringRef First = Own.front();
    std::string Name = First.split('=').first.str();
    if (Option.Flag && ignoresValue(*Option.Flag) && Option.Flag->State == Status::Exact) {
      if (Own.size() > 1 || !First.contains('='))
        Valued.insert(Name);
      Dropped.insert(Name + "=*");
      return Name == Option.Flag->Name || Name == Option.Flag->Short;
    }
    if (Option.has(FlagRole::Host)) {
      Valued.insert(Name);
      return addHostFlags(Option.Value, Values);
    }
    // What a command prints cannot be foreseen, but for a package's folders and libraries.
    if (First.starts_with("`") || First.starts_with("$$") || First.starts_with("$(shell "))
      return First.contains("pkg-config");
    if (Option.has(FlagRole::Compiler)) {
      Words Programs = Values ? Values->of(Option.Value) : Words{Option.Value};
      if (!all_of(Programs, [](StringRef Path) {
            return !sys::path::filename(Path).starts_with("mpi") &&
                   (Path.contains("++") || Path.contains("gcc") || Path.starts_with("$"));
          }))
        return false;
    } else if (Option.Flag && !Option.has(FlagRole::Language) && Option.Replacement &&
               join(*Option.Replacement, "") != join(Own, "")) {
      if (Own.size() > 1 || First.contains('$') || Option.has(FlagRole::Step))
        return false;
      (Option.Replacement->empty()
           ? Dropped
           : Replaced[join(map_range(*Option.Replacement, shellQuoted), " ")])
          .insert(shellQuoted(First));
      Plain.insert(*Option.Replacement);
      return true;
    } else if (Option.has(FlagRole::Step) && !Option.is("--version")) {
      return false;
    }
    Plain.insert(Own.vec());
    return true;
  }

  const Mappings &Tables;
  std::set<std::string> Valued;
  std::set<std::string> Dropped{"--offload-arch=*"};
  std::map<std::string, std::set<std::string>> Replaced;
};

std::string settings(const BuildContext &Context) {
  std::string Start = "default_hip_flags=(";
  std::string Text = Start + wrapWords(defaultHipFlags(), Start.size(), "\n  ") + ")\n";
  Text += ("lowest_standard=" + Context.lowestStandard() + "\n").str();
  if (!Context.Options.Architectures.empty())
    Text += "default_architectures=" + shellQuoted(join(Context.Options.Architectures, ",")) + "\n";
  for (const auto &[Name, Items] : {std::pair("project_hip_flags=", Context.HipFlags),
                                    {"project_host_flags=", Context.HostFlags},
                                    {"extra_libraries=", calledLibraries(Context)}})
    if (!Items.empty())
      Text += Name + shellList(Items) + "\n";
  return Text;
}

/// Clang cannot link GCC's objects for link-time optimisation, and OpenMP code needs its runtime.
bool needsFullLink(const Site &Each) {
  return Each.Text.contains("-flto") || Each.Text.contains("openmp");
}

} // namespace

bool addShortCompiler(const BuildContext &Context, const Tree &Ported, ArrayRef<Evaluation> Runs,
                      Findings &Out) {
  FlagArms Arms(Context.Tables);
  Template Script{"support/short/hip-cc"};
  Arms.add(shellWords(resource(Script.Resource).split("#@usual ").second.split('\n').first));
  Arms.Plain.insert(Context.HostFlags);
  for (const Evaluation &Run : Runs) {
    if (Run.MissesAnInclude || !Run.Steps.Scripts.empty())
      return false;
    for (const Invocation &Each : Run.Invocations)
      if (takesNvccFlags(Each.Tool) && !Arms.add(Each.Arguments))
        return false;
  }
  for (const Family &Group : Family::group(Ported, Context.Tables, Runs)) {
    if (any_of(Group.Sites, needsFullLink) || Group.Values.Table.count("NVCC_APPEND_FLAGS") ||
        Group.Values.Table.count("NVCC_PREPEND_FLAGS"))
      return false;
    for (const Words &Run : nvccWordsOf(Context, Ported, Group))
      if (!Arms.add(Run, &Group.Values))
        return false;
  }

  Script.Holds = [&](StringRef Flag) {
    return any_of(Arms.Plain, [&](const Words &Run) { return is_contained(Run, Flag); });
  };
  Script.Values["settings"] = settings(Context);
  Script.Values["flags"] = Arms.print();
  std::string Folders = Context.UsesSupportHeaders ? "-idirafter \"${here%/*}\"" : "";
  if (Context.Options.KeepCuda)
    Folders +=
        (Folders.empty() ? "" : " ") +
        std::string("\"-I$here/cuda\") default_hip_flags+=(-include \"$here/cuda/cuda_runtime.h\"");
  Script.Values["headers"] = Folders.empty() ? "" : "headers+=(" + Folders + ")\n";
  std::string Text = Script.expand().Text;
  if (!all_of(Arms.Plain, [&](const Words &Run) { return takes(Text, Run); }))
    return false;
  Out.NewFiles[joinPaths(SupportFolder, "hip-cc")] = {std::move(Text), true};
  return true;
}

} // namespace hipshift::make
