// Meson has no language for HIP, so a generator compiles a target's GPU sources. The target also
// gets an empty C++ source that carries its `cuda_args`. From the command that Meson makes for that
// source, the generator learns the target's include folders and its dependencies' flags.

#include "Draft.h"
#include "hipshift/Build/NvccFlags.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::meson {
namespace {

/// The lines that one of the module's commands prints.
std::string linesOf(StringRef Command, StringRef Arguments) {
  return ("run_command(" + Command + ", " + Arguments + ", check: true).stdout().split('\\n')")
      .str();
}

class TargetEditor {
public:
  TargetEditor(ArrayRef<const Syntax *> Files, Draft &Edits)
      : Edits(Edits), Notes(Edits.Notes), Context(Edits.Context) {
    for (const Syntax *Text : Files)
      collect(Text->root());
    for (const Node *Call : Calls)
      for (const Node *Sources : sourcesOf(*Call))
        markSources(*Sources);
  }

  void run() {
    for (const Node *Call : Calls) {
      if (Call->Text == "declare_dependency" || isTargetFunction(Call->Text))
        editTarget(*Call);
      else
        editArguments(*Call);
    }
  }

private:
  void collect(const Node &Next) {
    if (Edits.isSwitched(Next))
      return;
    for (const Node *Part : Next.Parts)
      collect(*Part);
    const Node *Outer = Next.Parent;
    if (Next.Is == Form::Assignment)
      Assignments[Next.Parts[0]->Text].push_back(Next.Parts[1]);
    else if (Next.Is == Form::Name && Outer->Is == Form::Foreach && Outer->Parts.end()[-2] != &Next)
      LoopVariables.insert(Next.Text);
    else if (Next.Is == Form::Name && (Outer->Parts[0] != &Next ||
                                       (Outer->Is != Form::Assignment && Outer->Is != Form::Pair)))
      Uses[Next.Text].push_back(&Next);
    else if ((Next.Is == Form::Call || Next.Is == Form::Method) &&
             (isTargetFunction(Next.Text) || Next.Text == "declare_dependency" ||
              StringRef(Next.Text).starts_with("add_project_") ||
              StringRef(Next.Text).starts_with("add_global_")))
      Calls.push_back(&Next);
  }

  static std::vector<const Node *> sourcesOf(const Node &Call) {
    std::vector<const Node *> All;
    if (isTargetFunction(Call.Text) && !Call.positional().empty())
      append_range(All, Call.positional().drop_front());
    if (const Node *Named = Call.keyword("sources"))
      All.push_back(Named);
    return All;
  }

  /// The expressions whose items are all the items of this one.
  ArrayRef<const Node *> piecesOf(const Node &Whole) const {
    bool IsSum =
        Whole.Is == Form::Binary && Whole.Text == "+" &&
        any_of(Notes.of(&Whole).Samples, [](const Value &Own) { return Own.Is == Type::List; });
    if (IsSum || Whole.Is == Form::Array || Whole.Is == Form::Brackets)
      return Whole.Parts;
    return Whole.Is == Form::Ternary ? ArrayRef(Whole.Parts).drop_front()
                                     : ArrayRef<const Node *>();
  }

  void markSources(const Node &Whole) {
    for (SmallVector<const Node *> Pending{&Whole}; !Pending.empty();) {
      const Node *Next = Pending.pop_back_val();
      if (!AreSources.insert(Next).second)
        continue;
      append_range(Pending,
                   Next->Is == Form::Name ? ArrayRef(Assignments[Next->Text]) : piecesOf(*Next));
    }
  }

  StringRef folderOf(const Node &Own) const {
    return sys::path::parent_path(Context.Files[Own.Where.File].Path);
  }

  /// Can a variable hold objects in the place of its GPU sources?
  bool isOnlySources(const std::string &Name) {
    return !LoopVariables.count(Name) && !Assignments[Name].empty() &&
           all_of(Uses[Name], [&](const Node *Use) {
             return AreSources.count(Use) && all_of(Assignments[Name], [&](const Node *Given) {
                      constexpr uint8_t Both = GpuSource | Relative;
                      return (Notes.of(Given).Contents & Both) != Both ||
                             folderOf(*Given) == folderOf(*Use);
                    });
           });
  }

  bool mayBeEmpty(const Node &Whole) {
    bool Found = Notes.of(&Whole).MayBeEmpty;
    Whole.walk([&](const Node &Part) {
      if (Part.Is == Form::Name)
        Found |= any_of(Assignments[Part.Text],
                        [&](const Node *Given) { return Notes.of(Given).MayBeEmpty; });
    });
    return Found;
  }

  bool mayHoldGpuCode(const Node &Whole) const {
    uint8_t Contents = Notes.of(&Whole).Contents;
    return (Contents & GpuSource) || ((Contents & AnyPath) && Edits.Needs.CompilesCuda &&
                                      !Context.Files.text(Whole.Where).contains("hipshift_"));
  }

  bool isAllGpuCode(const Node &Whole) {
    return (Notes.of(&Whole).Contents & (GpuSource | OtherPath | AnyPath)) == GpuSource &&
           all_of(Notes.of(&Whole).Samples,
                  [](const Value &Sample) {
                    return all_of(Sample.flattened(),
                                  [](const Value &Item) { return Item.Contents & GpuSource; });
                  }) &&
           !mayBeEmpty(Whole);
  }

  std::string compiled(StringRef Sources, const Node &Whole) const {
    bool KeepsFolders = HasNamesakes && !(Notes.of(&Whole).Contents & Product);
    return (Generator + ".process(" + Sources +
            (KeepsFolders ? ", preserve_path_from: meson.project_source_root())" : ")"))
        .str();
  }

  /// A generator takes the items of a list, or the names that `files` does, as they are.
  std::string argumentsFor(const Node &Whole) const {
    std::string Text = Edits.text(Whole);
    if ((Whole.Is != Form::Array && !Whole.calls("files")) || StringRef(Text).contains('#'))
      return Text;
    return StringRef(Text).substr(Text.find_first_of("([") + 1).drop_back().rtrim(", \t\r\n").str();
  }

  /// An operand or a variable that was a list must stay one.
  void replaceSources(const Node &Whole, const std::string &Items, bool AreSeveral) {
    Form Outer = Whole.Parent->Is;
    bool IsItem = Outer == Form::Call || Outer == Form::Method || Outer == Form::Array;
    bool WasList =
        any_of(Notes.of(&Whole).Samples, [](const Value &Own) { return Own.Is != Type::String; });
    Edits.replace(Whole, !IsItem && (AreSeveral || WasList) ? "[" + Items + "]" : Items);
  }

  bool splitFiles(const Node &Call) {
    std::vector<const Node *> ForGpu;
    for (const Node *Item : Call.Parts)
      if (isAllGpuCode(*Item))
        ForGpu.push_back(Item);
      else if (mayHoldGpuCode(*Item))
        return false;
    std::string Objects = compiled(Edits.text(ForGpu), Call);
    for (const Node *Item : ForGpu)
      Edits.remove(*Item);
    replaceSources(Call, Edits.text(Call) + "," + Edits.newLine(Call) + "  " + Objects, true);
    return true;
  }

  void editSources(const Node &Whole) {
    for (SmallVector<const Node *> Pending{&Whole}; !Pending.empty();) {
      const Node &Next = *Pending.pop_back_val();
      if (!mayHoldGpuCode(Next) || !Edited.insert(&Next).second)
        continue;
      bool HoldsProducts = Notes.of(&Next).Contents & Product;
      bool IsVariable = Next.Is == Form::Name;
      bool IsShared =
          any_of(Assignments[Next.Text], [&](const Node *Given) { return Edited.count(Given); });
      // Once a variable holds objects, each use of it must be left as it is.
      if (IsVariable &&
          (isOnlySources(Next.Text) || IsShared ||
           (HoldsProducts && !isAllGpuCode(Next) && !Assignments[Next.Text].empty()))) {
        append_range(Pending, Assignments[Next.Text]);
      } else if (!piecesOf(Next).empty() && !(isAllGpuCode(Next) && !namesVariable(Next))) {
        append_range(Pending, piecesOf(Next));
      } else if (isAllGpuCode(Next)) {
        replaceSources(Next, compiled(argumentsFor(Next), Next), false);
      } else if (Next.calls("files") && splitFiles(Next)) {
        continue;
      } else if (!HoldsProducts) { // Only the real build can tell them apart.
        std::string All = Edits.text(Next);
        replaceSources(Next,
                       linesOf("hipshift_host_sources", All) + "," + Edits.newLine(Next) + "  " +
                           compiled(linesOf("hipshift_gpu_sources", All), Next),
                       true);
      } else {
        Edits.Out.error(Rule::MesonUnsupported, Next.Where,
                        "this mixes GPU sources with what the build makes, and they cannot be told "
                        "apart; hand the GPU sources to hipshift_hip.process()");
      }
    }
  }

  static bool namesVariable(const Node &Whole) {
    bool Found = false;
    Whole.walk([&](const Node &Part) { Found |= Part.Is == Form::Name; });
    return Found;
  }

  /// The variables that hold the generated headers which a target's GPU sources include.
  std::set<std::string> headersFor(const Node &Call, const SeenTarget &Own) {
    std::set<std::string> Names;
    std::set<const Node *> Done;
    for (const Value &Made : Own.Headers) {
      bool IsIncluded = any_of(Made.items(), [&](const Value &Header) {
        return any_of(Own.GpuSources, [&](FileId Source) {
          return any_of(Context.needsOf(Source).Closure, [&](FileId Id) {
            return StringRef(Context.Files[Id].Text).contains(sys::path::filename(Header.Text));
          });
        });
      });
      if (!IsIncluded || !Done.insert(Made.Origin).second)
        continue;
      if (Made.Origin->Is == Form::Call && Made.Origin->Parent->Is == Form::Assignment &&
          Made.Origin->Parent->Text == "=")
        Names.insert(Made.Origin->Parent->Parts[0]->Text);
      else
        Edits.Out
            .error(Rule::MesonUnsupported, Call.Where,
                   "a GPU source of this target includes a generated header, and could be "
                   "compiled before it; make the header by a custom_target() that a variable holds")
            .note(Made.Origin->Where, "the header is made here");
    }
    return Names;
  }

  /// The link is the host compiler's now, which refuses nvcc's flags.
  bool hasNvccFlags(const Node *Flags) const {
    return any_of(Notes.of(Flags).Samples, [&](const Value &Sample) {
      return any_of(translateNvccFlags(Sample.words(), Context.Tables),
                    [](const NvccOption &Option) {
                      return Option.Flag && Option.Replacement && !Option.has(FlagRole::Library);
                    });
    });
  }

  void reportFlags(const Node *Flags) {
    std::set<StringRef> Reported;
    for (const Value &Sample : Notes.of(Flags).Samples)
      for (const NvccOption &Option : translateNvccFlags(Sample.words(), Context.Tables))
        if (Option.Flag && Option.Flag->State != Status::Exact &&
            Reported.insert(Option.Flag->Name).second)
          Edits.Out
              .error(Rule::NvccFlag, Flags->Where,
                     "'" + Option.Flag->Name + "': " + Option.Flag->Note)
              .Level = Option.Flag->State == Status::Differs ? Severity::Warning : Severity::Error;
  }

  std::string flagsOf(const Node &Call) {
    std::string Flags;
    if (const Node *Overrides = Call.keyword("override_options")) {
      for (StringRef Setting : Notes.wordsOf(Overrides))
        if (Setting.consume_front("cuda_std=") && Setting != "none")
          Flags += ", " + quoted("-std=" + Setting.str());
      for (const Node *Item : Overrides->Parts)
        if (Item->Is == Form::String && StringRef(Item->Text).starts_with("cuda_"))
          Edits.remove(*Item);
    }
    if (const Node *Own = Call.keyword("cuda_args")) {
      reportFlags(Own);
      Flags += ", " + Edits.text(*Own);
      Edits.remove(*Own->Parent);
    } else if (const Node *Others = Call.keyword("kwargs")) {
      Flags += ", " + Edits.text(*Others) + ".get('cuda_args', [])";
    }
    return Flags;
  }

  void editTarget(const Node &Call) {
    auto Found = Notes.Targets.find(&Call);
    SeenTarget Own = Found == Notes.Targets.end() ? SeenTarget() : Found->second;
    std::vector<std::string> Headers;
    for (const std::string &Name : headersFor(Call, Own))
      Headers.push_back("get_variable(" + quoted(Name) + ", [])");
    Generator = Headers.empty() ? "hipshift_hip"
                                : "generator(hipshift_tool, kwargs: hipshift_rule, depends: [" +
                                      join(Headers, ", ") + "])";
    HasNamesakes = Own.HasNamesakes;
    for (const Node *Sources : sourcesOf(Call)) {
      Own.HasGpuCode |= mayHoldGpuCode(*Sources);
      editSources(*Sources);
    }
    if (const Node *Flags = Call.keyword("link_args");
        Flags && Edits.Needs.CompilesCuda && hasNvccFlags(Flags))
      Edits.replace(*Flags, linesOf("hipshift_link_flags", Edits.text(*Flags)));
    if (const Node *Linker = Call.keyword("link_language"); Linker && Linker->Text == "cuda")
      Edits.replace(*Linker, "'cpp'");
    if (!Own.HasGpuCode || Call.positional().empty() ||
        Context.Files.text(Call.Where).contains("hipshift_flags"))
      return;
    for (const Value &Others : Notes.of(Call.keyword("kwargs")).Samples)
      if (Others.at("sources").Contents & GpuSource)
        Edits.Out.error(Rule::MesonUnsupported, Call.Where,
                        "GPU sources reach this target through 'kwargs'; pass them as its sources");
    const Node &Last = *Call.positional().back();
    Edits.replace(Last, Edits.text(Last) + "," + Edits.newLine(Call) +
                            "  run_command(hipshift_flags" + flagsOf(Call) +
                            ", check: true).stdout()");
  }

  /// For `add_project_arguments` and its relatives.
  void editArguments(const Node &Call) {
    const Node *Languages = Call.keyword("language");
    std::set<std::string> Named = Notes.wordsOf(Languages);
    if (!Named.count("cuda") || Call.Parent->Is != Form::Block || Call.positional().empty())
      return;
    StringRef Name = Call.Text;
    std::string Given = Edits.text(Call.positional());
    std::string New;
    if (Name.ends_with("dependencies"))
      New = (Name + "(" + Given + ", language: 'cpp')").str();
    else if (Name.contains("link"))
      New = (Name + "(" + linesOf("hipshift_link_flags", Given) + ", language: hipshift_languages)")
                .str();
    else if (Name.contains("global"))
      New = "run_command(hipshift_global_flags, " + Given + ", check: true)";
    else
      New = "hipshift_flags += [" + Given + "]";
    if (!Name.contains("link"))
      for (const Node *Flags : Call.positional())
        reportFlags(Flags);
    std::string Break = Edits.newLine(Call);
    if (Languages->Is != Form::String && Languages->Is != Form::Array)
      New = "if 'cuda' in [] + " + Edits.text(*Languages) + Break + "  " + New + Break + "endif";
    for (const Node *Item :
         Languages->Is == Form::Array ? ArrayRef(Languages->Parts) : ArrayRef<const Node *>())
      if (Item->Text == "cuda")
        Edits.remove(*Item);
    Edits.replace(Call, Named.size() == 1 ? New : Edits.text(Call) + Break + New);
  }

  Draft &Edits;
  const Survey &Notes;
  const BuildContext &Context;
  std::vector<const Node *> Calls;
  std::map<std::string, std::vector<const Node *>> Assignments; ///< The values of each variable.
  std::map<std::string, std::vector<const Node *>> Uses;
  std::set<std::string> LoopVariables;
  std::set<const Node *> AreSources;
  std::set<const Node *> Edited;
  // These two are for the target that is being edited.
  std::string Generator;
  bool HasNamesakes = false;
};

} // namespace

void editTargets(ArrayRef<const Syntax *> Files, Draft &Edits) { TargetEditor(Files, Edits).run(); }

} // namespace hipshift::meson
