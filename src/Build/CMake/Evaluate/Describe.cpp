// Turns a configuration into units and targets, by following usage requirements.

#include "Build/CMake/Syntax/Expression.h"
#include "Usage.h"
#include "hipshift/Build/NvccFlags.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "hipshift/Project/Discover.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

StringRef valueOf(const Properties &Props, StringRef Name) {
  Values All = valuesOf(Props, Name);
  return All.empty() ? StringRef() : StringRef(All.front());
}

class Describer {
public:
  Describer(const Configuration &Declared, const FileSet &Files, const Mappings &Tables,
            BuildModel &Model)
      : Declared(Declared), Files(Files), Tables(Tables), Model(Model) {}

  void run() {
    for (const auto &[Path, Template] : Declared.Configured) {
      StringRef Name = Path;
      if (Name.consume_front(BuildRoot))
        Model.Configured.push_back({Template, Name.ltrim('/').str()});
      else if (std::optional<std::string> Inside = Files.relativePath(Path))
        Model.Configured.push_back({Template, *Inside});
    }
    size_t Next = Model.Targets.size();
    for (const DeclaredTarget &Each : Declared.Targets)
      Indices.push_back(Each.Kind ? std::optional(Next++) : std::nullopt);
    findBuilt();
    for (const DeclaredTarget &Each : Declared.Targets)
      if (Each.Kind)
        describe(Each);
    for (const List &Words : Declared.NvccCommands) {
      CompileCommand Call = readCompileCommand(Words, FlagDialect::Nvcc, BuildRoot, Tables);
      for (const CompileCommand::Input &Input : Call.Inputs)
        if (const File *Source = fileAt(Input.Path); Source && Input.Lang)
          addUnit(*Source, *Input.Lang, Call.Flags, "");
    }
  }

private:
  using Targets = SmallSetVector<const DeclaredTarget *, 8>;

  const DeclaredTarget *target(StringRef Name) const {
    auto Found = Declared.TargetsByName.find(Name);
    return Found == Declared.TargetsByName.end() ? nullptr : &Declared.Targets[Found->second];
  }

  /// The targets of the default build: those that are not excluded, and all that they need.
  void findBuilt() {
    for (const DeclaredTarget &Made : Declared.Targets)
      if ((Made.Kind && isOff(valueOf(Made.Props, "EXCLUDE_FROM_ALL"))) ||
          Declared.CustomWords.count(Made.Name))
        Built.insert(&Made);
    if (Built.size() == Declared.Targets.size())
      return;
    for (size_t Next = 0; Next < Built.size(); ++Next)
      for (const char *Property : {"LINK_LIBRARIES", "INTERFACE_LINK_LIBRARIES", "SOURCES",
                                   "INTERFACE_SOURCES", "MANUALLY_ADDED_DEPENDENCIES"})
        for (const std::string &Item : evaluated(valuesOf(Built[Next]->Props, Property), "CXX")) {
          StringRef Name = Item;
          Name.consume_front("objects:");
          if (const DeclaredTarget *Needed = target(Name))
            Built.insert(Needed);
        }
  }

  const File *fileAt(const std::string &Path) const {
    if (auto Made = Declared.Configured.find(Path); Made != Declared.Configured.end())
      return &Files[Made->second];
    std::optional<std::string> Inside = Files.relativePath(joinPaths("", Path));
    return Inside ? Files.find(*Inside) : nullptr;
  }

  /// Could this library from outside the project hold device code?
  bool mayHoldDeviceCode(StringRef Name) const {
    Name.consume_front("-l");
    return !Name.starts_with("-") && !Tables.findLinkedLibrary(Name) &&
           !is_contained({"CUDA", "hip", "roc", "Threads", "OpenMP", "m", "dl", "rt", "pthread"},
                         Name.split("::").first);
  }

  std::string standardOf(const DeclaredTarget &Of, const Dependencies &Used, Language Lang) const {
    bool Device = Lang == Language::Hip;
    StringRef Number = valueOf(Of.Props, "CXX_STANDARD");
    for (const char *Name : {"HIP_STANDARD", "CUDA_STANDARD"})
      if (Device && !valueOf(Of.Props, Name).empty())
        Number = valueOf(Of.Props, Name);
    List Features = Requirements.gather(Of, Used, "COMPILE_FEATURES");
    for (StringRef Feature : Features) {
      auto [Family, Wanted] = Feature.split("_std_");
      if (Family != "c" && (Device || Family == "cxx") && Wanted != "98" &&
          Wanted > (Number.empty() ? "17" : Number))
        Number = Wanted;
    }
    return Number.empty() || Lang == Language::C ? "" : ("-std=gnu++" + Number).str();
  }

  /// The flags of a C++ compiler that is really nvcc or hipcc.
  std::optional<List> cxxAsDevice(const Folder &Home) {
    StringRef Ported = valueOf(Home.Props, "HIPSHIFT_CXX_AS_HIP");
    if (!Ported.empty())
      return shellWords(Ported);
    auto [Known, IsNew] = Wrappers.try_emplace(valueOf(Home.Props, "CMAKE_CXX_COMPILER"));
    if (IsNew)
      Known->second = wrapperFlags(Known->first, Files);
    return Known->second;
  }

  List wordsFor(const DeclaredTarget &Of, const Dependencies &Used, const Properties &Own,
                Language Lang) {
    const Folder &Home = Declared.Folders[Of.Home];
    std::optional<List> Wrapper = Lang == Language::Hip ? cxxAsDevice(Home) : std::nullopt;
    std::string Name = Lang == Language::C                ? "C"
                       : Lang == Language::Cxx || Wrapper ? "CXX"
                                                          : "CUDA";
    auto ItemsOf = [&](const std::string &Property) {
      List Items = Requirements.gather(Of, Used, Property);
      append_range(Items, valuesOf(Own, Property));
      return evaluated(Items, Name);
    };
    List Words = Wrapper.value_or(List());
    append_range(Words, shellWords(valueOf(Home.Props, "CMAKE_" + Name + "_FLAGS")));
    if (Lang == Language::Hip) {
      append_range(Words, shellWords(valueOf(Home.Props, "CMAKE_HIP_FLAGS")));
      append_range(Words, ItemsOf("DEVICE_FLAGS"));
    }
    append_range(Words, shellWords(standardOf(Of, Used, Lang)));
    for (const std::string &Folder : ItemsOf("INCLUDE_DIRECTORIES"))
      append_values(Words, "-I", joinPaths(Home.Source, Folder));
    for (StringRef Definition : ItemsOf("COMPILE_DEFINITIONS"))
      Words.push_back((Definition.starts_with("-D") ? "" : "-D") + escapeCommas(Definition, Lang));
    append_range(Words, shellWords(join(ItemsOf("COMPILE_FLAGS"), " ")));
    for (StringRef Option : ItemsOf("COMPILE_OPTIONS")) {
      bool Several = Option.consume_front("SHELL:") || Option.contains(" -");
      append_range(Words, Several ? shellWords(Option) : List{Option.str()});
    }
    return Words;
  }

  /// nvcc would split a definition at its commas, and drop its backslashes.
  static std::string escapeCommas(StringRef Definition, Language Lang) {
    if (Lang != Language::Hip)
      return Definition.str();
    return join(split(join(split(Definition, '\\'), "\\\\"), ','), "\\,");
  }

  std::optional<Language> languageOf(FileKind Kind, const Properties &Own, const Folder &Home,
                                     const List &Foreign) {
    StringRef Named = valueOf(Own, "LANGUAGE");
    if (!isOff(valueOf(Own, "HEADER_FILE_ONLY")))
      return std::nullopt;
    if (Named == "CUDA" || Named == "HIP" || Own.count("CUDA_SOURCE_PROPERTY_FORMAT") ||
        Own.count("HIP_SOURCE_PROPERTY_FORMAT") || (Named.empty() && Kind == FileKind::CudaSource))
      return Language::Hip;
    if (Named == "CXX" || (Named.empty() && Kind == FileKind::CxxSource))
      return cxxAsDevice(Home) || is_contained(Foreign, "hip::device") ? Language::Hip
                                                                       : Language::Cxx;
    if (Named == "C" || Kind == FileKind::CSource)
      return Language::C;
    return std::nullopt;
  }

  void addUnit(const File &Source, Language Lang, CompileFlags Flags, const std::string &Setting) {
    for (const std::string &Folder : Declared.PackageFolders)
      if (!is_contained(Flags.IncludeFolders, Folder))
        Flags.IncludeFolders.push_back(Folder);
    for (List *Paths : {&Flags.IncludeFolders, &Flags.ForcedIncludes}) {
      erase_if(*Paths,
               [](StringRef Path) { return Path.starts_with(BuildRoot) || toolkitPart(Path); });
      for (std::string &Path : *Paths)
        Path = Files.relativePath(Path).value_or(Path);
    }
    if (Seen.emplace(Source.Id, Lang, Flags.Defines, Flags.IncludeFolders, Flags.ForcedIncludes,
                     Flags.Standard, Setting)
            .second)
      raiseStandard(Model.Units.emplace_back(Unit{Source.Id, Lang, std::move(Flags), Setting}));
  }

  void addSource(const DeclaredTarget &Of, const Dependencies &Used, const std::string &Name,
                 Target &Out) {
    const Folder &Home = Declared.Folders[Of.Home];
    std::string Path = joinPaths(Home.Source, Name);
    const File *Source = fileAt(Path);
    if (!Source)
      Source = fileAt(joinPaths(Home.Binary, pathFrom(Home.Source, Path)));
    if (!Source || Source->Kind == FileKind::Link || Source->Kind == FileKind::Other) {
      Out.Complete &= sys::path::extension(Path).starts_with(".h");
      return;
    }
    const List &Foreign = Used.Foreign;
    auto Marked = Declared.Sources.find(Path);
    Properties Own = Marked == Declared.Sources.end() ? Properties() : Marked->second;
    // The name in the target decides, whatever the file was copied from.
    std::optional<Language> Lang = languageOf(classifyName(Path).Kind, Own, Home, Foreign);
    if (!Lang || !Source->isCode() || !Listed.emplace(&Of, Source->Id).second)
      return;
    bool Device = Lang == Language::Hip;
    CompileCommand Call =
        readCompileCommand(wordsFor(Of, Used, Own, *Lang),
                           Device ? FlagDialect::Nvcc : FlagDialect::Gcc, Home.Binary, Tables);
    Call.Flags.OpenMP |= is_contained(Foreign, Device                ? "OpenMP::OpenMP_CUDA"
                                               : Lang == Language::C ? "OpenMP::OpenMP_C"
                                                                     : "OpenMP::OpenMP_CXX");
    Call.Flags.WarningsAreErrors |= !isOff(valueOf(Of.Props, "COMPILE_WARNING_AS_ERROR"));
    Out.AsksForRdc |= Call.Rdc || (Device && separable(Of));
    Out.Sources.push_back(Source->Id);
    addUnit(*Source, *Lang, std::move(Call.Flags),
            Built.contains(&Of) ? "" : "the target '" + Of.Name + "'");
  }

  static bool separable(const DeclaredTarget &Of) {
    return !isOff(valueOf(Of.Props, "CUDA_SEPARABLE_COMPILATION")) ||
           !isOff(valueOf(Of.Props, "HIPSHIFT_SEPARABLE_COMPILATION"));
  }

  void describe(const DeclaredTarget &Of) {
    Dependencies Used = Requirements.dependenciesOf(Of);
    Target Out{Of.Name, *Of.Kind, Of.Where, {}, {}, false, Of.Complete};
    Out.Complete &= none_of(Used.Foreign, [&](StringRef Name) { return mayHoldDeviceCode(Name); });
    std::vector<size_t> Linked = Used.Targets;
    std::string Sources = joinList(Requirements.gather(Of, Used, "SOURCES"));
    for (const std::string &Item : splitList(evaluateExpressions(Sources, "CXX", Out.Complete))) {
      StringRef Name = Item;
      if (!Name.consume_front("objects:"))
        addSource(Of, Used, Item, Out);
      else if (auto Objects = Declared.TargetsByName.find(Name);
               Objects != Declared.TargetsByName.end() && !is_contained(Linked, Objects->second))
        Linked.push_back(Objects->second);
    }
    for (size_t Library : Linked)
      if (Indices[Library] && Indices[Library] != Model.Targets.size())
        Out.Links.push_back(*Indices[Library]);
    Model.Targets.push_back(std::move(Out));
  }

  const Configuration &Declared;
  const FileSet &Files;
  const Mappings &Tables;
  BuildModel &Model;
  Usage Requirements{Declared, Files};
  std::vector<std::optional<size_t>> Indices; ///< In the model, of each declared target.
  Targets Built;
  std::set<std::tuple<FileId, Language, List, List, List, std::string, std::string>> Seen;
  std::set<std::pair<const DeclaredTarget *, FileId>> Listed;
  std::map<StringRef, std::optional<List>> Wrappers; ///< By the C++ compiler's path.
};

} // namespace

void describe(const Configuration &Declared, const FileSet &Files, const Mappings &Tables,
              BuildModel &Model) {
  Describer(Declared, Files, Tables, Model).run();
}

std::optional<List> wrapperFlags(StringRef Compiler, const FileSet &Files) {
  StringRef Name = Compiler.substr(Compiler.rfind('/') + 1);
  if (Name.empty())
    return std::nullopt;
  auto Script = find_if(Files, [&](const File &Each) {
    return Each.Kind == FileKind::ShellScript && sys::path::filename(Each.Path) == Name;
  });
  StringRef Text = Script == Files.end() ? StringRef() : StringRef(Script->Text);
  if (!Name.contains("nvcc") && Name != "hipcc" && !Text.contains("nvcc"))
    return std::nullopt;
  List Flags;
  for (StringRef Line : split(Text, '\n')) {
    if (!Line.contains_insensitive("nvcc") || Line.ltrim().starts_with("#") ||
        Line.contains("echo"))
      continue;
    for (const std::string &Word : shellWords(Line))
      if (StringRef Flag = Word;
          Flag.size() > 2 && !Flag.contains('$') &&
          (Flag.starts_with("-D") || Flag.starts_with("-U") || Flag.starts_with("-std=")) &&
          !is_contained(Flags, Word))
        Flags.push_back(Word);
  }
  return Flags;
}

} // namespace hipshift::cmake
