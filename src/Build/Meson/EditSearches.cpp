// Each edit goes by the values that an expression was seen to have, and not by its spelling.

#include "Build/Make/Programs.h"
#include "Draft.h"
#include "hipshift/Build/NvccFlags.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Project/CudaSigns.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::meson {
namespace {

bool isNvccName(StringRef Word) {
  return !Word.contains(' ') && make::isNvcc(make::programNamed(Word));
}

bool isOptional(const Node &Call) {
  const Node *Required = Call.keyword("required");
  return Required && Required->Text != "true";
}

class SearchEditor {
public:
  explicit SearchEditor(Draft &Edits)
      : Edits(Edits), Notes(Edits.Notes), Tables(Edits.Context.Tables), Out(Edits.Out) {}

  /// nvcc's name is edited where it is spelled, which may be far from the command.
  void editCommands(const Node &Call) {
    if (!Call.calls("custom_target") && !Call.calls("run_target") && !Call.calls("generator") &&
        !Call.calls("run_command") && !Call.calls("configure_file"))
      return;
    std::vector<const Node *> Parts{Call.keyword("command"), Call.keyword("arguments")};
    if (Call.calls("generator") || Call.calls("run_command"))
      append_range(Parts, Call.positional());
    std::set<std::string> Reported;
    for (const Node *Part : Parts)
      for (const Value &Sample : Notes.of(Part).Samples)
        for (const Value &Word : Sample.flattened())
          if (Word.Is == Type::String && Reported.insert(Word.Text).second)
            editCommandWord(Call, Word);
  }

  void visit(const Node &Next) {
    if (Edits.isReplaced(Next) || Edits.isSwitched(Next) || editToolkitWord(Next))
      return;
    for (const Node *Part : Next.Parts)
      visit(*Part);
    if (Next.Is == Form::Call)
      editCall(Next);
    else if (Next.Is == Form::Method)
      editMethod(Next);
  }

private:
  void refuse(const Node &Where, const Twine &Message) {
    Out.error(Rule::MesonUnsupported, Where.Where, Message);
  }

  void editCommandWord(const Node &Call, const Value &Word) {
    if (isNvccName(Word.Text) && Word.Origin && Word.Origin->Is != Form::Name &&
        !Edits.Context.Files.text(Word.Origin->Where).starts_with("hipshift_") &&
        all_of(Notes.of(Word.Origin).Samples,
               [](const Value &Own) { return isNvccName(Own.Text); }))
      return Edits.replace(*Word.Origin, "hipshift_cc");
    SmallVector<StringRef> Names;
    SplitString(Word.Text, Names, " \t\n\"'();|&");
    for (StringRef Name : Names) {
      make::Program Kind = make::programNamed(Name);
      if (Kind == make::Program::Nvcc && Names.size() > 1)
        Out.error(Rule::UnportedCommand, Call.Where,
                  "this shell command runs nvcc, or looks for it; put hipshift_cc in its place");
      else if (Kind == make::Program::GpuQuery || Kind == make::Program::Nvidia)
        reportProgram(Call, Name, !Call.calls("run_target"));
    }
  }

  void reportProgram(const Node &Call, StringRef Name, bool IsNeeded) {
    bool IsQuery = make::programNamed(Name) == make::Program::GpuQuery;
    Out.error(IsQuery ? Rule::ToolkitProbe : Rule::NvidiaProgram, Call.Where,
              "'" + Name + "' is NVIDIA's, and an AMD machine lacks it: " + make::adviceFor(Name))
        .Level = IsNeeded ? Severity::Error : Severity::Warning;
  }

  /// The expression for a path in the toolkit, or for a flag that names one or a library.
  std::optional<std::string> rocmWord(StringRef Word) {
    if (const Library *Linked =
            Word.starts_with("-l") ? Tables.findLinkedLibrary(Word.substr(2)) : nullptr)
      return is_contained(Linked->Libs, Word.substr(2))
                 ? std::nullopt
                 : std::optional(
                       quoted("-l" + (Linked->Libs.empty() ? "amdhip64" : Linked->Libs[0]).str()));
    StringRef Flag = Word.starts_with("-") ? Word.take_front(Word.find('/')) : "";
    std::optional<std::string> Part = toolkitPart(Word.substr(Flag.size()));
    if (!Part)
      return std::nullopt;
    if (isNvccName(*Part))
      return "hipshift_cc";
    std::string Inside;
    const Library *Linked = toolkitLibrary(Tables, sys::path::filename(*Part).split('.').first);
    if (std::optional<StringRef> Known = rocmPart(*Part))
      Inside = *Known;
    else if (Linked && !Linked->Libs.empty())
      Inside = ("lib/lib" + Linked->Libs[0] + ".so").str();
    else
      return std::nullopt;
    Inside += Word.ends_with("/") && !Inside.empty() ? "/" : "";
    return (Flag.empty() ? "" : quoted(Flag) + " + ") + "hipshift_rocm" +
           (Inside.empty() && !Word.ends_with("/") ? "" : " + " + quoted("/" + Inside));
  }

  /// Replaces the largest expression that always names one part of the toolkit.
  bool editToolkitWord(const Node &Next) {
    bool IsOption = Next.calls("get_option");
    if (is_contained({Form::Name, Form::Assignment, Form::Brackets, Form::Ternary}, Next.Is) ||
        (Next.Is == Form::String && (Next.Parent->calls("message") || Next.Parent->calls("error"))))
      return false;
    // An option for another package may have its default in the toolkit, and stays the user's.
    if (StringRef Name = Edits.Context.Files.text(Next.Where);
        IsOption && !namesGpu(Name) && !Name.contains("'cu") && !Name.contains("toolkit"))
      return false;
    std::set<std::optional<std::string>> Results;
    bool IsList = false;
    for (const Value &Sample : Notes.of(&Next).Samples) {
      IsList = IsOption && Sample.Is == Type::List;
      for (const Value &Word : IsList ? Sample.items() : ArrayRef(Sample))
        Results.insert(Word.Is == Type::String ? rocmWord(Word.Text) : std::nullopt);
    }
    if (Results.size() > 1 && Next.Is == Form::Binary && Next.Parts[0]->Text == "-l") {
      Edits.replace(*Next.Parts[1], renamedLibrary(*Next.Parts[1]));
      return true;
    }
    if (Results.size() != 1 || !*Results.begin())
      return false;
    std::string New = Results.begin()->value_or("");
    if (IsList || !StringRef(New).contains(" + "))
      Edits.replace(Next, IsList ? "[" + New + "]" : New);
    else
      Edits.replaceWithOperation(Next, New);
    return true;
  }

  std::string renamedLibrary(const Node &Name) const {
    std::vector<std::string> Pairs;
    std::string Last;
    for (const std::string &Word : Notes.wordsOf(&Name))
      if (const Library *Linked = toolkitLibrary(Tables, Word)) {
        Last = quoted(Linked->Libs.empty() ? "amdhip64" : Linked->Libs[0]);
        Pairs.push_back(quoted(Word) + ": " + Last);
      }
    std::string Old = Edits.text(Name);
    return Name.Is == Form::String ? Last
                                   : "{" + join(Pairs, ", ") + "}.get(" + Old + ", " + Old + ")";
  }

  /// Takes `cuda` out of a list of languages. Returns whether it was there.
  bool removeLanguage(ArrayRef<const Node *> Languages) {
    bool Found = false;
    for (const Node *Item : Languages) {
      if (none_of(Notes.wordsOf(Item),
                  [](StringRef Name) { return Name.equals_insensitive("cuda"); }))
        continue;
      Found = true;
      if (Item->Is == Form::Array)
        removeLanguage(Item->Parts);
      else if (Item->Is == Form::String)
        Edits.remove(*Item);
      else
        Edits.replace(*Item,
                      "' '.join([" + Edits.text(*Item) + "]).replace('cuda', 'cpp').split()");
    }
    return Found;
  }

  void editProject(const Node &Call) {
    Edits.Needs.EnablesCuda =
        removeLanguage(Call.positional().drop_front(!Call.positional().empty()));
    Edits.Needs.CompilesCuda |= Edits.Needs.EnablesCuda;
    const Node *Defaults = Call.keyword("default_options");
    if (!Defaults)
      return;
    for (const Node *Item :
         Defaults->Parts.empty() ? ArrayRef(Defaults) : ArrayRef(Defaults->Parts)) {
      auto [Name, Setting] = StringRef(Item->Text).split('=');
      Setting = Item->Is == Form::Pair ? StringRef(Item->Parts[1]->Text) : Setting;
      if (Name == "cuda_std" && Setting != "none")
        Edits.Needs.Flags.push_back("-std=" + Setting.str());
      if (Name == "cuda_args")
        append_range(Edits.Needs.Flags, shellWords(Setting));
      if (Name.starts_with("cuda_") && !Edits.Context.Options.KeepCuda &&
          (Name == "cuda_std" || Name.ends_with("_args") || Name == "cuda_ccbindir"))
        Edits.remove(Item == Defaults ? *Defaults->Parent : *Item);
    }
  }

  void editLanguages(const Node &Call) {
    std::set<std::string> Named;
    for (const Node *Item : Call.positional())
      Named.merge(Notes.wordsOf(Item));
    if (!removeLanguage(Call.positional()))
      return;
    Edits.Needs.CompilesCuda = true;
    const Node *Required = Call.keyword("required");
    std::string Search = "find_program(hipshift_cc" +
                         (Required ? ", required: " + Edits.text(*Required) : "") + ").found()";
    if (Named.size() == 1)
      Edits.replace(Call, Search);
    else
      Edits.replaceWithOperation(Call, Edits.text(Call) + " and " + Search);
  }

  void editDependency(const Node &Call) {
    bool IsToolkit = false, IsOther = false;
    std::set<std::string> Names = Notes.wordsOf(Call.keyword("modules"));
    for (const std::string &Spelled : Notes.wordsOf(Call.positional().front())) {
      std::string Name = StringRef(Spelled).lower();
      const Library *Linked = toolkitLibrary(Tables, Name);
      bool Counts = Name == "cudatoolkit" || (Linked && !(isLeftOut(*Linked) && isOptional(Call)));
      (Counts ? IsToolkit : IsOther) = true;
      Names.insert(Name);
    }
    if (IsToolkit && IsOther)
      return refuse(Call, "this looks for the toolkit and for other packages in turn; ask for the "
                          "toolkit in a call of its own");
    if (!IsToolkit)
      return;
    for (StringRef Name : Names)
      if (const Library *Linked = toolkitLibrary(Tables, Name.substr(Name.rfind(':') + 1)))
        for (StringRef Own : Linked->Libs)
          Edits.Needs.Libraries.insert(Own.str());
    Edits.replace(*Call.positional().front(), "'hipshift-rocm'");
    for (const Node *Other : Call.positional().drop_front())
      Edits.remove(*Other);
    Edits.removeKeywords(Call,
                         {"modules", "method", "static", "components", "fallback", "language"});
    if (!Names.count("cuda"))
      Edits.removeKeywords(Call, {"version"});
  }

  void editProgramSearch(const Node &Call) {
    for (const Node *Item : Call.positional())
      for (const std::string &Name : Notes.wordsOf(Item)) {
        if (probeProgram(Vendor::Amd, Name).IsNvidiaOnly)
          return reportProgram(Call, Name, !isOptional(Call));
        if (!isNvccName(Name))
          continue;
        Edits.replace(*Call.positional().front(), "hipshift_cc");
        for (const Node *Other : Call.positional().drop_front())
          Edits.remove(*Other);
        return Edits.removeKeywords(Call, {"dirs", "version"});
      }
  }

  void editCall(const Node &Call) {
    if (Call.positional().empty())
      return;
    const Node &First = *Call.positional().front();
    if (Call.Text == "project")
      editProject(Call);
    else if (Call.Text == "add_languages")
      editLanguages(Call);
    else if (Call.Text == "dependency")
      editDependency(Call);
    else if (Call.Text == "find_program")
      editProgramSearch(Call);
    else if (Call.Text == "get_option" && is_contained({"cuda_std", "cuda_ccbindir"}, First.Text))
      Edits.replace(Call,
                    quoted(Notes.wordsOf(&Call).empty() ? "" : *Notes.wordsOf(&Call).begin()));
    else if (Call.Text == "get_option" && is_contained({"cuda_args", "cuda_link_args"}, First.Text))
      Edits.replace(Call, "[]");
  }

  /// Meson has no object for hip-cc, so the questions to the CUDA compiler get their answers here.
  void editCompilerQuestion(const Node &Call) {
    StringRef Name = Call.Text;
    if (Name == "version" || Name == "get_id")
      Edits.replace(Call, quoted(Name == "version" ? StringRef(ToolkitVersion) : "nvcc"));
    else if (Name == "cmd_array")
      Edits.replace(Call, "[hipshift_cc]");
    else if (Name.starts_with("has_") && Name.contains("argument"))
      Edits.replace(Call, "true");
    else if (Name.starts_with("get_supported") && Name.ends_with("arguments"))
      Edits.replace(Call, "[" + Edits.text(Call.positional()) + "]");
    else if (Name.starts_with("first_supported") && !Call.positional().empty())
      Edits.replace(Call, "[([] + " + Edits.text(*Call.positional().front()) + ")[0]]");
  }

  void editLibrarySearch(const Node &Call, const Node &Name) {
    if (none_of(Notes.wordsOf(&Name), [&](StringRef Word) {
          const Library *Linked = toolkitLibrary(Tables, Word);
          return Linked && !(isLeftOut(*Linked) && isOptional(Call));
        }))
      return;
    const Node *Folders = Call.keyword("dirs");
    std::string Rocm = "hipshift_rocm + '/lib'";
    Edits.replace(Name, renamedLibrary(Name) + (Folders ? "" : ", dirs: " + Rocm));
    if (Folders)
      Edits.replace(*Folders, Name.Is == Form::String
                                  ? Rocm
                                  : "[" + Rocm + ", " + Edits.text(*Folders) + "]");
    Edits.removeKeywords(Call, {"static", "has_headers", "header_include_directories"});
  }

  /// Answers a search for one of the toolkit's headers or functions.
  void editPartSearch(const Node &Call) {
    std::set<std::string> Answers;
    bool IsOther = false;
    const Node *Asked =
        Call.positional()[Call.Text == "has_header_symbol" && Call.positional().size() > 1];
    for (const std::string &Name : Notes.wordsOf(Asked)) {
      bool IsHeader = ownerOfHeader(Tables, Name);
      if (!IsHeader && !ownerOfFunction(Tables, Name))
        IsOther = true;
      else
        Answers.insert((IsHeader ? probeHeader : probeFunction)(Tables, Vendor::Amd, Name).Found
                           ? "hipshift_found"
                           : "false");
    }
    if (Answers.size() == 1 && !IsOther)
      Edits.replace(Call, *Answers.begin());
    else if (!Answers.empty())
      refuse(Call, "this looks for parts of the toolkit among other things; ask for each in a "
                   "call of its own");
  }

  void editMethod(const Node &Call) {
    StringRef Name = Call.Text;
    ArrayRef<Value> Selves = Notes.of(Call.Parts[0]).Samples;
    auto IsCuda = [](const Value &Self) {
      return Self.Is == Type::Compiler && Self.Text == "cuda";
    };
    bool OfCuda = !Selves.empty() && all_of(Selves, IsCuda);
    const Node *First = Call.positional().empty() ? nullptr : Call.positional().front();
    std::set<std::string> Words = Notes.wordsOf(First);
    if (Name == "get_compiler" && Words.count("cuda")) {
      Edits.replace(*First, First->Is == Form::String
                                ? "'cpp'"
                                : "(" + Edits.text(*First) + ").replace('cuda', 'cpp')");
    } else if (Name == "nvcc_arch_flags" || Name == "nvcc_arch_readable") {
      Edits.replace(Call, Name == "nvcc_arch_flags" ? "[]" : "hipshift_architectures");
    } else if (Name == "find_library" && First) {
      editLibrarySearch(Call, *First);
    } else if (First &&
               is_contained({"has_header", "check_header", "has_function", "has_header_symbol"},
                            Name)) {
      editPartSearch(Call);
    } else if (is_contained(
                   {"compiles", "links", "run", "get_define", "has_member", "has_type", "sizeof"},
                   Name)) {
      Words.merge(Notes.wordsOf(Call.keyword("prefix")));
      if (OfCuda || any_of(Words, [](StringRef Code) {
            return findCudaCode(Code, CudaCode::Any).has_value();
          }))
        Out.error(Rule::ToolkitProbe, Call.Where,
                  "this test compiles CUDA code, and fails on an AMD machine; put its result in "
                  "its place, or hipshift_found");
    } else if (is_contained({"exists", "is_file", "is_dir"}, Name) &&
               any_of(Words, [](StringRef Path) { return toolkitPart(Path).has_value(); })) {
      Edits.replace(Call, "hipshift_found");
    } else if (Name == "version" && any_of(Selves, [](const Value &Self) {
                 return Self.Is == Type::Program && isNvccName(Self.Text);
               })) {
      Edits.replace(Call, quoted(ToolkitVersion));
    } else if (OfCuda) {
      editCompilerQuestion(Call);
    }
  }

  Draft &Edits;
  const Survey &Notes;
  const Mappings &Tables;
  Findings &Out;
};

} // namespace

void editSearches(ArrayRef<const Syntax *> Files, Draft &Edits) {
  SearchEditor Editor(Edits);
  for (const Syntax *Text : Files)
    Text->root().walk([&](const Node &Next) { Editor.editCommands(Next); });
  for (const Syntax *Text : Files)
    Editor.visit(Text->root());
}

} // namespace hipshift::meson
