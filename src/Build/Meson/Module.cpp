// Writes the `hipshift/meson.build` of a project, and the options that it reads.

#include "Build/HipCc.h"
#include "Draft.h"
#include "hipshift/Core/Resources.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::meson {
namespace {

template <typename Range> std::string list(const Range &Words) {
  return "[" + join(map_range(Words, meson::quoted), ", ") + "]";
}

void addMacros(const std::set<std::string> &Flags, std::set<std::string> &Macros) {
  for (StringRef Flag : Flags)
    if (Flag.consume_front("-D") || Flag.consume_front("-U"))
      Macros.insert(Flag.split('=').first.str());
}

/// Those that the project gives to C++ sources by name, and that no dependency gives to all.
std::set<std::string> hostMacros(ArrayRef<const Syntax *> Files, const Survey &Notes) {
  std::set<std::string> OfHost, OfAll;
  for (const Syntax *Text : Files)
    Text->root().walk([&](const Node &Call) {
      if (Call.Is == Form::Dictionary || Call.Is == Form::Call || Call.Is == Form::Method) {
        addMacros(Notes.wordsOf(Call.keyword("cpp_args")), OfHost);
        addMacros(Notes.wordsOf(Call.keyword("compile_args")), OfAll);
      }
      if (Call.calls("add_project_arguments") || Call.calls("add_global_arguments"))
        for (const Node *Flags : Call.positional())
          if (Notes.wordsOf(Call.keyword("language")).count("cpp"))
            addMacros(Notes.wordsOf(Flags), OfHost);
    });
  for (const std::string &Name : OfAll)
    OfHost.erase(Name);
  return OfHost;
}

/// Relocatable device code and Clang's OpenMP need more of a link than a host compiler does.
bool needsLinkStep(ArrayRef<const Syntax *> Files) {
  return any_of(Files, [](const Syntax *Text) {
    StringRef All = Text->Source.Text;
    return All.contains("rdc") || All.contains("'-dc'") || All.contains("device-c") ||
           All.contains("openmp");
  });
}

void addOptions(const Workspace &Tree, StringRef Folder, const BuildOptions &Options,
                Findings &Out) {
  const Syntax *Old = Tree.optionsIn(Folder);
  std::string Text;
  auto Add = [&](StringRef Name, StringRef Kind, StringRef Default, StringRef Meaning) {
    if (!Old || !StringRef(Old->Source.Text).contains(quoted(Name)))
      Text +=
          ("option(" + quoted(Name) + ", type: '" + Kind + "', value: " + Default +
           ", yield: true, description: '" + Meaning + "')" + (Old ? Old->Source.lineEnd() : "\n"))
              .str();
  };
  if (Options.KeepCuda)
    Add(Options.Switch, "boolean", "false", "Build for AMD GPUs");
  Add("hip_architectures", "string", "''", "The AMD GPUs to build for, as gfx90a,gfx1100");
  Add("rocm_path", "string", "''", "Where ROCm is");
  if (!Old) {
    Out.NewFiles[joinPaths(Folder, "meson_options.txt")] = {Text};
  } else if (!Text.empty() && !Old->Error) {
    StringRef All = Old->Source.Text;
    Out.change(
        Rule::Meson, ChangeKind::Portable,
        Edit::after(Old->root().Where,
                    (All.empty() || All.ends_with("\n") ? "" : Old->Source.lineEnd()) + Text));
  }
}

} // namespace

void addModule(const Workspace &Tree, const Syntax &Top, ArrayRef<const Syntax *> Files,
               const Draft &Edits) {
  const BuildContext &Context = Edits.Context;
  Findings &Out = Edits.Out;
  StringRef Folder = sys::path::parent_path(Top.Source.Path);
  std::string Own = joinPaths(Folder, SupportFolder);
  addHipCc(Context, Out);
  addLinkStep(Out);
  Out.NewFiles[joinPaths(SupportFolder, "hip-meson.py")] = {
      resource("support/meson/hip-meson.py").str(), true};
  addOptions(Tree, Folder, Context.Options, Out);
  // The edits that an earlier port made are gone from the text, and only its module knows of them.
  if (StringRef(Top.Source.Text).contains("subdir('hipshift')"))
    return;
  const Node &Project = *Top.root().Parts.front();
  uint32_t LineEnd = nextLineStart(Top.Source.Text, Project.Where.End);
  StringRef End = Top.Source.lineEnd();
  Out.change(
      Rule::Meson, ChangeKind::Portable,
      Edit::insert(Top.Source.Id, LineEnd,
                   (Top.Source.Text[LineEnd - 1] == '\n' ? "" : End) + "subdir('hipshift')" + End));

  std::vector<std::string> Promoted, Libraries;
  for (const auto &[Id, Needs] : Context.Sources)
    if (Needs.Promoted)
      Promoted.push_back(Context.Files[Id].Path);
  for (const std::string &Name : Edits.Needs.Libraries)
    if (Name != "amdhip64")
      Libraries.push_back("-l" + Name);
  bool Rdc = addsRdc(Context);
  std::string Text = resource("support/meson/module.build").str();
  auto Set = [&](StringRef Name, const std::string &Value) {
    setLine(Text, ("hipshift_" + Name + " = ").str(), Value);
  };
  auto Truth = [](bool Holds) { return Holds ? "true" : "false"; };
  Set("on",
      Context.Options.KeepCuda ? "get_option(" + quoted(Context.Options.Switch) + ")" : "true");
  Set("script", quoted(pathFrom(Own, joinPaths(SupportFolder, "hip-meson.py"))));
  Set("is_required", Truth(Edits.Needs.EnablesCuda));
  Set("libraries", list(Libraries));
  Set("default_flags", list(Edits.Needs.Flags));
  Set("hip_sources", list(Promoted));
  Set("host_macros", list(hostMacros(Files, Edits.Notes)));
  Set("adds_rdc", Truth(Rdc));
  Set("has_link_step", Truth(Rdc || (Edits.Needs.CompilesCuda && needsLinkStep(Files))));
  Out.NewFiles[joinPaths(Own, "meson.build")] = {std::move(Text)};
}

} // namespace hipshift::meson
