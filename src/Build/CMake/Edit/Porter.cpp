#include "Porter.h"
#include "Build/CMake/CMake.h"
#include "Build/CMake/Evaluate/Projects.h"
#include "Build/CMake/Names.h"
#include "Editor.h"
#include "hipshift/Build/BuildSystem.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

bool isModulePart(const File &Each) {
  return StringRef(Each.Path).starts_with((SupportFolder + "/").str());
}

const Command *findCommand(const Script &In, StringRef Name) {
  auto Found = find_if(In.Commands, [&](const Command &Each) { return Each.Name == Name; });
  return Found == In.Commands.end() ? nullptr : &*Found;
}

/// The first and last command of the outermost block around Inner, or Inner itself.
std::pair<const Command *, const Command *> statementOf(const Script &In, const Command &Inner) {
  for (const Command *First = In.Commands.data();;) {
    const Command *Last = First->opensBlock() ? &In.Commands[First->End] : First;
    if (&Inner <= Last)
      return {First, Last};
    First = Last + 1;
  }
}

class Porter {
public:
  Porter(const BuildContext &Context, const Workspace &Tree, ArrayRef<Project> Projects,
         bool TriesShort, Findings &Out)
      : Context(Context), Files(Context.Files), Out(Out), Tree(Tree), Projects(Projects) {
    if (TriesShort && all_of(Projects, [](const Project &P) { return P.Settings.empty(); }))
      Needs.Text.emplace();
    for (const Project &Each : Projects) {
      Reached.insert(Each.Declared.Reached.begin(), Each.Declared.Reached.end());
      if (Each.HasOwnHipBuild)
        OwnHipBuilds.insert(folderOf(Each.Top->Path));
    }
  }

  std::vector<PortedBuild> run() {
    std::vector<const Script *> Editable = editableScripts();
    NameUses Known = findNameUses(Editable, Files, Context.Tables);
    for (const Target &Each : Context.Model.Targets)
      Known.Targets.insert(Each.Name);
    Editing Job{Context, Tree, Known, Needs, Out, mendsHip(Editable)};
    if (Job.MendsHip)
      Needs.Text.reset();
    Job.Short = Needs.Text.has_value();
    for (const Project &Next : Projects) {
      const Configuration &Declared = Next.Declared;
      Job.EarlySearches.insert(Declared.EarlySearches.begin(), Declared.EarlySearches.end());
      for (const auto &[Where, Names] : Declared.ComputedNames)
        Job.ComputedNames[Where].insert(Names.begin(), Names.end());
      Needs.Aliases.insert(Declared.ComputedTargets.begin(), Declared.ComputedTargets.end());
      Job.CompiledWrites.insert(Declared.Steps.WrittenCode.begin(),
                                Declared.Steps.WrittenCode.end());
    }
    edit(Editable, Job);
    for (const File &Each : Files)
      if (Each.Kind == FileKind::CMakePresets && !inOwnHipBuild(Each))
        editPresets(Each, Job);
    bool Included = false;
    for (const Project &Each : Projects) {
      reportSettings(Each);
      reportLostCode(Tree, Each, Out);
      Included |= includeModuleIn(Each, Job.MendsHip);
    }
    if (Included)
      addModule(Context, Needs, Out);
    return builds();
  }

  bool isShort() const { return shortModule(Context, Needs).has_value(); }

private:
  ArrayRef<const File *> filesOf(const File &Top) const {
    return Tree.Paths.under(folderOf(Top.Path));
  }

  bool inOwnHipBuild(const File &Each) const {
    return any_of(foldersAbove(Each.Path),
                  [&](StringRef Folder) { return OwnHipBuilds.count(Folder); });
  }

  /// A toolchain file for another machine describes that machine's CUDA, not this one's ROCm.
  bool isCrossToolchain(const Script &Each) const {
    return !isListsFile(*Each.Source) && !Reached.count(Each.Source->Id) &&
           any_of(Each.Commands, [](const Command &Call) {
             return Call.Name == "set" && Call.text(0) == "CMAKE_SYSTEM_NAME";
           });
  }

  std::vector<const Script *> editableScripts() {
    std::vector<const Script *> Editable;
    for (const auto &[Id, Each] : Tree.All) {
      const File &Source = *Each.Source;
      if (isModulePart(Source) || isVendoredModule(Source) || inOwnHipBuild(Source) ||
          isCrossToolchain(Each))
        continue;
      // Files of other kinds are called *.cmake too, when they are templates for configure_file.
      if (!Each.Error)
        Editable.push_back(&Each);
      else if ((isListsFile(Source) && !Source.IsTemplate) || mentionsCuda(Source))
        Out.error(Rule::CmakeSyntax, Each.Error->Where,
                  Each.Error->Message +
                      ", so the file is copied unchanged; mend it and port again");
    }
    return Editable;
  }

  static bool mentionsCuda(const File &Source) {
    return StringRef(Source.Text).contains("CUDA") &&
           !StringRef(Source.Text).contains("#cmakedefine");
  }

  /// Is this a build for HIP whose device code crosses units, but which does not link it?
  bool mendsHip(ArrayRef<const Script *> Editable) const {
    if (Files.find(EntryModule) ||
        any_of(Projects, [](const Project &P) { return P.Declared.UsesCuda; }) ||
        none_of(Context.Sources, [](const auto &Source) { return Source.second.NeedsRdc; }))
      return false;
    bool Compiles = false, Links = false;
    bool FindHip = any_of(Editable, [](const Script *Each) {
      return findCommand(*Each, "hip_add_library") || findCommand(*Each, "hip_add_executable");
    });
    for (const Script *Each : Editable)
      for (const Command &Call : Each->Commands) {
        StringRef Text = Files.text(Call.Where);
        if (!Text.contains("-fgpu-rdc"))
          continue;
        bool Linking = Text.contains_insensitive("link");
        bool Both = !FindHip && !Linking && assignmentIn(Call);
        Links |= Linking || Both;
        Compiles |= FindHip ? Text.contains("HIPCC_") || Text.contains("CLANG_") : !Linking;
      }
    return !Compiles || !Links;
  }

  /// The commands that an earlier port left for CUDA alone.
  std::set<size_t> cudaArms(const Script &Each) const {
    std::set<size_t> Indices;
    for (const Command &Call : Each.Commands)
      if (Context.Options.KeepCuda && Call.Name == "if" && !Call.Args.empty() &&
          Call.Args.back().Text.trim('@') == Context.Options.Switch)
        for (size_t Index = Call.has("NOT") ? &Call - Each.Commands.data() : Call.Next;
             Index < Call.End; ++Index)
          Indices.insert(Index);
    return Indices;
  }

  void edit(ArrayRef<const Script *> Editable, Editing &Job) {
    std::vector<std::vector<Draft>> Drafts(Editable.size());
    for (auto [Each, Into] : zip(Editable, Drafts)) {
      std::set<size_t> Skipped = cudaArms(*Each);
      for (auto [Index, Call] : enumerate(Each->Commands))
        if (!Skipped.count(Index))
          editFlags(Into.emplace_back(*Each, Call), Job);
    }
    // A project that knows HIP, as a port does, says CUDA where it means CUDA.
    bool HasOwnHip = any_of(Projects, [](const Project &P) { return P.Declared.UsesHip; }) ||
                     none_of(Projects, [](const Project &P) { return P.Declared.UsesCuda; });
    for (auto [Each, Own] : zip(Editable, Drafts)) {
      for (Draft &Next : Own) {
        bool HasNewFlags = Next.changed();
        editQuestions(Next, Job);
        editSearches(Next, Job);
        editPrograms(Next, Job);
        editCommand(Next, Job);
        editNames(Next, Job);
        if (!HasOwnHip)
          editMessage(Next, Job);
        // Such a command cannot stand under the switch, so the module must translate its flags.
        if (Context.Options.KeepCuda && HasNewFlags &&
            (Next.ForBoth || Next.Original.isBlockClause()))
          Needs.Text.reset();
        if (Needs.Text)
          Next.printAll(*Needs.Text);
      }
      size_t Before = Out.Changes.size();
      if (!Context.Options.KeepCuda)
        applyDrafts(Own, Out);
      else if (!Own.empty())
        applyDraftsUnder(switchIn(Own.front()), Own, Out);
      for (const Draft &Next : Own)
        if (!Next.Removed && !Next.Aliases.empty()) {
          Needs.Aliases.insert(Next.Aliases.begin(), Next.Aliases.end());
          UsesModule.insert(Each->Source->Id);
        }
      if (Out.Changes.size() > Before)
        UsesModule.insert(Each->Source->Id);
    }
    for (const std::string &Name : Job.Known.Pinned)
      if (!findVariable(Name)->Value.empty())
        Needs.Aliases.insert(Name);
  }

  std::string switchIn(const Draft &Each) const {
    const std::string &Switch = Context.Options.Switch;
    return Editing::isInstalled(Each) && Each.Owner.Source->IsTemplate ? "@" + Switch + "@"
                                                                       : Switch;
  }

  static std::string flagsOf(const Project &Each) {
    return join(
        map_range(Each.Settings, [](const Setting &S) { return "-D" + S.Name + "=" + S.Value; }),
        " ");
  }

  void reportSettings(const Project &Each) {
    if (Each.Settings.empty())
      return;
    Span Where = Each.Settings.front().Where;
    if (!Each.HasOwnHipBuild) {
      Out.warning(Rule::CmakeGpuOff, Where,
                  "by default the build leaves out the GPU code; configure with " + flagsOf(Each));
      return;
    }
    bool Switches = Each.CudaIsDefault && !Context.Options.KeepCuda &&
                    all_of(Each.Settings, [](const Setting &S) { return S.Default.valid(); });
    if (!Switches) {
      Out.warning(
          Rule::CmakeOwnHipBuild, Where,
          "the project has a HIP build of its own, which is left as it is; configure with " +
              flagsOf(Each));
      return;
    }
    for (const Setting &Next : Each.Settings)
      Out.change(EditRule, ChangeKind::Portable, Edit::replace(Next.Default, quote(Next.Value)));
  }

  bool anySourceUnder(const File &Top, function_ref<bool(const SourceNeeds &)> Test) const {
    return any_of(filesOf(Top), [&](const File *Each) { return Test(Context.needsOf(Each->Id)); });
  }

  BuildModel modelOf(const Project &Each) const {
    BuildModel Model;
    describe(Each.Declared, Files, Context.Tables, Model);
    return Model;
  }

  /// Does a target of the project compile device code?
  bool compilesDeviceCode(const Project &Each) const {
    return any_of(modelOf(Each).Targets, [&](const Target &Made) {
      return any_of(Made.Sources,
                    [&](FileId Id) { return Context.needsOf(Id).Lang == Language::Hip; });
    });
  }

  bool needsModule(const File &Top, const std::set<FileId> &Included) const {
    return any_of(Included, [&](FileId Id) { return UsesModule.count(Id); }) ||
           any_of(filesOf(Top), [&](const File *Each) { return UsesModule.count(Each->Id); });
  }

  bool includeModuleIn(const Project &Each, bool MendsHip) {
    const File &Top = *Each.Top;
    if (!Each.HasOwnHipBuild && inOwnHipBuild(Top))
      return false;
    bool UsesHip = anySourceUnder(Top, [](const SourceNeeds &Source) { return Source.UsesHip; });
    bool WorksAlready = Each.Declared.UsesHip && !Each.Declared.UsesCuda && !MendsHip &&
                        !Context.UsesSupportHeaders && !StringRef(Top.Text).contains(EntryModule);
    if (!needsModule(Top, Each.Declared.Reached) && !MendsHip && (WorksAlready || !UsesHip))
      return false;
    bool Device = compilesDeviceCode(Each);
    if (Device)
      Needs.ExpectsKernels.push_back(Top.Path);
    // Where the reader found no device code, a file that it did not follow may still add some.
    Device |= Each.Declared.NvccCommands.empty() &&
              anySourceUnder(Top, [](const SourceNeeds &Source) { return Source.HasKernels; });
    insertInclude(Tree.All.at(Top.Id),
                  Device && !Each.Declared.EnabledAtTop && !Each.HasOwnHipBuild);
    // A project inside it can be a top too.
    for (FileId Id : Each.Declared.Reached)
      if (const Script &Inner = Tree.All.at(Id);
          Id != Top.Id && isListsFile(Files[Id]) && findCommand(Inner, "project") &&
          findCommand(Inner, "cmake_minimum_required") && needsModule(Files[Id], {}))
        insertInclude(Inner, Needs.Commands);
    return true;
  }

  void insertLine(const Script &Into, uint32_t Offset, const std::string &Text) {
    const File &Source = *Into.Source;
    bool AtLineStart = Offset == Source.contentStart() || Source.Text[Offset - 1] == '\n';
    Out.change(EditRule, ChangeKind::Portable,
               Edit::insert(Source.Id, Offset,
                            (AtLineStart ? "" : Source.lineEnd()) + Text + Source.lineEnd()));
  }

  /// The start of the line after a command, unless a bracket comment carries that line on.
  static uint32_t lineAfter(const Script &In, const Command &Call) {
    uint32_t End = nextLineStart(In.Source->Text, Call.Where.End);
    return StringRef(In.Source->Text).slice(Call.Where.End, End).contains("#[") ? Call.Where.End
                                                                                : End;
  }

  void insertInclude(const Script &Top, bool EnableHip) {
    const File &Source = *Top.Source;
    if (Top.Commands.empty() || StringRef(Source.Text).contains(EntryModule) ||
        !Including.insert(Source.Id).second)
      return;
    const Command &First = Top.Commands.front();
    uint32_t Offset = First.Name == "cmake_minimum_required"
                          ? lineAfter(Top, First)
                          : First.Where.Begin - indentOf(Top, First).size();
    std::string Path = pathFrom(folderOf(Source.Path), EntryModule);
    std::string Text = "include(" + quote(Path) + ")";
    const Command *Named = findCommand(Top, "project");
    if (EnableHip && Needs.Text)
      Needs.Text->emplace_back("hipshift_enable_hip()");
    if (EnableHip && !Named)
      Text += Source.lineEnd().str() + "hipshift_enable_hip()";
    insertLine(Top, Offset, Text);
    if (EnableHip && Named)
      insertLine(Top, lineAfter(Top, *statementOf(Top, *Named).second), "hipshift_enable_hip()");
  }

  std::vector<PortedBuild> builds() const {
    std::vector<PortedBuild> Result;
    for (const Project &Each : Projects) {
      if (!Each.Declared.UsesCuda && !Each.Declared.UsesHip && !Including.count(Each.Top->Id))
        continue;
      PortedBuild New{folderOf(Each.Top->Path).str(), Each.Declared.Reached, {}};
      for (const Unit &Source : modelOf(Each).Units)
        New.Inputs.insert(Source.File);
      const Script &Top = Tree.All.at(Each.Top->Id);
      New.IsFragment = !findCommand(Top, "project") && !findCommand(Top, "cmake_minimum_required");
      List Settings;
      for (const Setting &Next : Each.Settings)
        Settings.push_back(Next.Name + "=" + Next.Value);
      // The project at the root comes first, and stands for the tree.
      if (Result.empty() || !Result.front().Folder.empty())
        New.Run = cmakeCommands(New.Folder, Settings, Context.Options);
      Result.push_back(std::move(New));
    }
    return Result;
  }

  const BuildContext &Context;
  const FileSet &Files;
  Findings &Out;
  const Workspace &Tree;
  ArrayRef<Project> Projects;
  std::set<FileId> Reached;
  std::set<StringRef> OwnHipBuilds; ///< Their folders.
  ModuleNeeds Needs;
  std::set<FileId> UsesModule;
  std::set<FileId> Including;
};

} // namespace

std::vector<PortedBuild> portProjects(const BuildContext &Context, const Workspace &Tree,
                                      ArrayRef<Project> Projects, Findings &Out) {
  // Where CUDA is kept, the edits depend on the module's form, and its form on the edits.
  bool TriesShort = true;
  if (Context.Options.KeepCuda) {
    Findings Unused;
    Porter Trial(Context, Tree, Projects, /*TriesShort=*/true, Unused);
    Trial.run();
    TriesShort = Trial.isShort();
  }
  return Porter(Context, Tree, Projects, TriesShort, Out).run();
}

} // namespace hipshift::cmake
