// The edits that any argument may need, whatever its command.

#include "Build/CMake/Names.h"
#include "Editor.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

using Groups = ArrayRef<StringRef>;
using Replacement = std::optional<std::string>;

/// Replaces each match for which the function gives a text.
void replaceMatches(std::string &Text, const Regex &Pattern,
                    function_ref<Replacement(Groups)> New) {
  std::string Result;
  StringRef Rest = Text;
  for (SmallVector<StringRef> Found; Pattern.match(Rest, &Found) && !Found[0].empty();) {
    Result.append(Rest.begin(), Found[0].begin());
    Result += New(Found).value_or(Found[0].str());
    Rest = Rest.drop_front(Found[0].end() - Rest.begin());
  }
  Text = Result + Rest.str();
}

class NameEditor : CommandPass {
public:
  using CommandPass::CommandPass;

  void run() {
    std::optional<Assignment> Made = assignmentIn(Call);
    Links = StringRef(Call.Name).ends_with("link_libraries") ||
            (Made && Made->Literal && Job.Known.LinkItems.count(Call.text(Made->Variable)));
    for (auto [Index, Arg] : enumerate(Each.Args)) {
      if (Arg.Removed || Call.Args[Index].Kind == TokenKind::Bracket)
        continue;
      bool WasEmpty = Arg.Text.empty();
      edit(Arg.Text, Index);
      if (Arg.Text.empty() && !WasEmpty)
        Arg.Removed = Links || !Arg.Quoted;
      if (Links && Index > 1 && Arg.Text != Call.text(Index) && !Each.Args[Index - 1].Removed &&
          Arg.Text == Each.Args[Index - 1].Text)
        Arg.Removed = true;
    }
    // Two libraries may both have become the same one, or none.
    if (Call.Name == "target_link_libraries" && Each.changed())
      Each.Removed = all_of(drop_begin(Each.Args), [](const DraftArgument &Arg) {
        return Arg.Removed || is_contained<StringRef>({"PRIVATE", "PUBLIC", "INTERFACE"}, Arg.Text);
      });
  }

private:
  void edit(std::string &Text, size_t Index) {
    bool Prose = Call.Name == "message" || Call.Name == "option" ||
                 (Index > 0 && Call.text(Index - 1) == "COMMENT");
    if (!Prose && !(Aliased && Call.isBlockClause())) {
      editLibraries(Text, Index);
      editToolkitPaths(Text);
    }
    if (!StringRef(Text).contains_insensitive("cu") && !StringRef(Text).contains("::"))
      return;
    if (!Prose)
      editTargets(Text, Index);
    if (!Aliased && !Prose)
      editLanguage(Text);
    editReferences(Text);
    if (namesVariable(Index))
      Text = variable(Text).value_or(Text);
  }

  bool namesVariable(size_t Index) const {
    if (Name.contains("propert"))
      return Index == 1 && Call.text(0) == "CACHE";
    return Name != "message" && !Name.ends_with("definitions") && !Name.ends_with("_options") &&
           !(Call.Args[Index].Kind == TokenKind::Quoted && Call.isBlockClause());
  }

  /// The new name of a variable. If it keeps its name and needs a value, it gets an alias.
  Replacement variable(StringRef Name) {
    const BuildName *Row = findVariable(Name);
    if (!Row) {
      if (libraryOfVariable(Name, Tables))
        Each.Aliases.insert(Name.str());
      return std::nullopt;
    }
    bool OfModule = Row->Target.starts_with("HIPSHIFT_");
    if (!Row->Target.empty() && !Aliased && !Job.Known.Pinned.count(Name) &&
        !(OfModule && Installed))
      return Row->targetFor(Name);
    if (!Row->Value.empty())
      Each.Aliases.insert(Name.str());
    return std::nullopt;
  }

  /// What a link line calls ROCm's library. Imported targets exist only after find_package.
  std::string linkName(const Library &Linked, bool Imported) const {
    if (Imported && !Linked.CMakeTarget.empty() && (Installed || !Job.Known.Finders.empty()))
      return Linked.CMakeTarget.str();
    return join(Linked.Libs, ";");
  }

  void editReferences(std::string &Text) {
    static const Regex Reference("(\\$\\{|@|-D)((CMAKE_)?CUDA[A-Za-z0-9_]*)(\\}?)");
    replaceMatches(Text, Reference, [&](Groups Found) -> Replacement {
      StringRef Name = Found[2];
      if (Found[1] == "-D" && Found[3].empty())
        return std::nullopt;
      const Library *Linked = libraryOfVariable(Name, Tables);
      if (Linked && Links && !Aliased && !Found[4].empty() && !Job.Known.Assigned.count(Name))
        return linkName(*Linked, /*Imported=*/true);
      // What is filled into a template is a variable of the project's own build.
      if (Found[1] == "@" && Job.Context.Options.KeepCuda)
        return std::nullopt;
      Replacement New = variable(Name);
      return New ? Replacement((Found[1] + *New + Found[4]).str()) : std::nullopt;
    });
  }

  void editTargets(std::string &Text, size_t Index) {
    static const Regex Imported("[A-Za-z0-9_]+::[A-Za-z0-9_]+");
    bool Tested = Index > 0 && Call.isBlockClause() && Call.text(Index - 1) == "TARGET";
    replaceMatches(Text, Imported, [&](Groups Found) -> Replacement {
      StringRef Name = Found[0];
      const BuildName *Row = findBuildName(Name, BuildNameKind::Target);
      if ((!Row && !Name.starts_with("CUDA::")) || Job.Known.Targets.count(Name))
        return std::nullopt;
      const Library *Linked = Tables.findLinkedLibrary(Name.split("::").second);
      bool Exists = Row || (Linked && !Linked->Libs.empty());
      if (Aliased && (Exists || !Tested))
        Each.Aliases.insert(Name.str());
      if (Aliased || (Tested && !Exists))
        return std::nullopt;
      // Uses of a library that ROCm lacks are errors in the sources.
      std::string New = Row ? Row->Target.str() : Linked ? linkName(*Linked, true) : "";
      return Tested && !StringRef(New).contains("::") ? "hip::host" : New;
    });
  }

  static void editLanguage(std::string &Text) {
    static const Regex WithId("(COMPILE|LINK)_LANG_AND_ID:CUDA,[A-Za-z,]*NVIDIA[A-Za-z,]*>");
    static const Regex Language("((COMPILE|LINK)_LANGUAGE:([A-Za-z]+,)*)CUDA([,>])");
    static const Regex Id("CUDA_COMPILER_ID:[A-Za-z,]*NVIDIA[A-Za-z,]*>");
    static const Regex Asked("\\$<(CUDA_COMPILER_(ID|VERSION))>");
    static const Regex Standard("(^|[;:])cuda_std_(03)?");
    replaceMatches(Text, WithId, [](Groups Found) { return (Found[1] + "_LANGUAGE:HIP>").str(); });
    replaceMatches(Text, Language,
                   [](Groups Found) { return (Found[1] + "HIP" + Found[4]).str(); });
    replaceMatches(Text, Id, [](Groups) { return "HIP_COMPILER_ID:Clang>"; });
    replaceMatches(Text, Asked, [](Groups Found) {
      return findVariable("CMAKE_" + Found[1].str())->Value.str();
    });
    replaceMatches(Text, Standard, [](Groups Found) {
      return (Found[1] + "hip_std_" + (Found[2].empty() ? "" : "98")).str();
    });
  }

  const Library *foreignLibrary(StringRef Name) const {
    const Library *Linked = Tables.findLinkedLibrary(Name);
    return Linked && !Job.Known.Targets.count(Name) ? Linked : nullptr;
  }

  void editLibraries(std::string &Text, size_t Index) {
    static const Regex Flag("(^|[ ;:,])-l([A-Za-z0-9_]+)");
    static const Regex Path("[^ ;<>:]*lib([A-Za-z0-9_]+)\\.(so[.0-9]*|a)($|[ ;>])");
    static const Regex Bare("(^|;|>:)([A-Za-z0-9_]+)($|[;>])");
    replaceMatches(Text, Flag, [&](Groups Found) -> Replacement {
      const Library *Linked = Tables.findLinkedLibrary(Found[2]);
      if (!Linked)
        return std::nullopt;
      return Found[1].str() + (Linked->Libs.empty() ? "" : "-l" + Linked->Libs[0].str());
    });
    replaceMatches(Text, Path, [&](Groups Found) -> Replacement {
      const Library *Linked = foreignLibrary(Found[1]);
      if (!Linked || Linked->Libs.empty() || !Found[0].contains('/'))
        return Linked && Links ? Replacement(linkName(*Linked, false) + Found[3].str())
                               : std::nullopt;
      return ("${HIPSHIFT_ROCM_LIBRARY_DIR}/lib" + Linked->Libs[0] + ".so" + Found[3]).str();
    });
    if (!Links || (Index == 0 && Call.Name != "link_libraries"))
      return;
    replaceMatches(Text, Bare, [&](Groups Found) -> Replacement {
      const Library *Linked = foreignLibrary(Found[2]);
      if (Linked && Aliased)
        Each.Aliases.insert(Found[2].str());
      if (!Linked || Aliased)
        return std::nullopt;
      return (Found[1] + linkName(*Linked, false) + Found[3]).str();
    });
  }

  /// A path in the toolkit as one in ROCm, where Root stands for its folder.
  std::string inRocm(StringRef Root, StringRef Part) {
    if (Part == "bin/nvcc")
      return Job.Needs.nvcc().Text;
    return Part.empty() ? Root.str() : (Root + "/" + rocmPart(Part).value_or(Part)).str();
  }

  void editToolkitPaths(std::string &Text) {
    static const Regex Absolute(
        "(^|[ ;:=,]|-[IL])(/(usr|opt)/([-A-Za-z0-9_./]|\\$\\{[A-Za-z0-9_]*\\})*)");
    static const Regex FromVariable("\\$(ENV)?\\{([A-Za-z_]+)\\}((/[-A-Za-z0-9_.]+)*)");
    if (Installed || !StringRef(Text).contains_insensitive("cuda"))
      return;
    constexpr StringLiteral Rocm = "${HIPSHIFT_ROCM}";
    replaceMatches(Text, FromVariable, [&](Groups Found) -> Replacement {
      const BuildName *Row = findVariable(Found[2]);
      StringRef Part = Found[3].ltrim('/');
      if (!isToolkitVariable(Found[2]) && !(Row && Row->Value == Rocm))
        return std::nullopt;
      if (!Found[1].empty())
        return inRocm(Rocm, Part);
      // The module adds ROCm's own folders, so one that does not exist there does no harm.
      if (Aliased && Part != "bin/nvcc")
        return std::nullopt;
      return inRocm(Found[0].drop_back(Found[3].size()), Part);
    });
    replaceMatches(Text, Absolute, [&](Groups Found) -> Replacement {
      std::optional<std::string> Part = toolkitPart(Found[2]);
      if (!Part)
        return std::nullopt;
      return Found[1].str() + inRocm(Rocm, *Part) + (Found[2].ends_with("/") ? "/" : "");
    });
    StringRef Name = Text;
    if (Call.isBlockClause() && Name.consume_front("ENV{") && isToolkitVariable(Name.rtrim('}')))
      Text = "HIPSHIFT_ROCM";
  }

  bool Installed = Editing::isInstalled(Each);
  bool Links = false; ///< Its arguments are link items.
};

} // namespace

void editNames(Draft &Each, Editing &Job) {
  if (!Each.Removed)
    NameEditor(Each, Job).run();
}

} // namespace hipshift::cmake
