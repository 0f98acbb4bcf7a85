// The calls that compile or write sources: build targets, custom targets, generators and
// configured files.

#include "Build/Make/Programs.h"
#include "Interpreter.h"
#include "hipshift/Build/NvccFlags.h"
#include "hipshift/Project/Discover.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::meson {
namespace {

/// What a target has from its own arguments and from its dependencies.
struct Ingredients {
  std::vector<Value> Sources;
  std::vector<std::string> Flags;
  std::set<size_t> Links;
  std::set<const void *> Visited;

  void add(const Value &Named, const Value &Own, const Value &Includes) {
    append_range(Sources, Own.flattened());
    for (const Value &Item : Includes.flattened())
      for (const Value &Folder : Item.Is == Type::Includes ? Item.items() : ArrayRef(Item))
        Flags.push_back("-I" + Folder.Text);
    append_range(Flags, Named.at("compile_args").words());
    for (StringRef Key : {"link_with", "link_whole", "objects"})
      for (const Value &Item : Named.at(Key).flattened())
        if (Item.Is == Type::Target)
          Links.insert(static_cast<size_t>(Item.Number));
    addDependencies(Named.at("dependencies"));
  }

  void addDependencies(const Value &All) {
    for (const Value &Item : All.flattened())
      if (Item.Is == Type::Dependency && Visited.insert(Item.Shared.get()).second)
        add(Item, Item.at("sources"), Item.at("include_directories"));
  }
};

std::string replaced(StringRef Text, StringRef Old, StringRef New) {
  return join(split(Text, Old), New);
}

std::string withNameOf(StringRef Input, StringRef Pattern) {
  return replaced(replaced(Pattern, "@BASENAME@", sys::path::stem(Input)), "@PLAINNAME@",
                  sys::path::filename(Input));
}

StringRef languageOf(StringRef Path) {
  FileKind Kind = classifyName(Path).Kind;
  return Kind == FileKind::CudaSource  ? "cuda"
         : Kind == FileKind::CxxSource ? "cpp"
         : Kind == FileKind::CSource   ? "c"
                                       : "";
}

} // namespace

bool isTargetFunction(StringRef Name) {
  return is_contained({"executable", "library", "static_library", "shared_library", "shared_module",
                       "both_libraries", "build_target", "extension_module"},
                      Name);
}

const File *Interpreter::sourceAt(StringRef Path) const {
  auto Copy = Shared.Copies.find(Path.str());
  const File *Found = Copy == Shared.Copies.end() ? Tree.Machine.find(make::Tree::resolve("", Path))
                                                  : &Tree.Files[Copy->second];
  return Found && Found->isCode() ? Found : nullptr;
}

void Interpreter::addUnits(ArrayRef<std::string> Words, bool ByNvcc, ArrayRef<std::string> Sources,
                           Target &Into) {
  std::vector<std::string> All = Words;
  append_range(All, Sources);
  CompileCommand Line =
      readCompileCommand(All, ByNvcc ? FlagDialect::Nvcc : FlagDialect::Gcc, "", Tree.Tables);
  for (std::string &Path :
       concat<std::string>(Line.Flags.IncludeFolders, Line.Flags.ForcedIncludes))
    Path = make::Tree::resolve("", Path);
  erase_if(Line.Flags.IncludeFolders, [](StringRef Path) { return Path.starts_with(BuildRoot); });
  Into.AsksForRdc |= Line.Rdc;
  for (const CompileCommand::Input &Input : Line.Inputs) {
    const File *Source = Input.Lang ? sourceAt(Input.Path) : nullptr;
    Into.Complete &= Source || !Input.Lang;
    if (!Source)
      continue;
    Into.Sources.push_back(Source->Id);
    raiseStandard(Shared.Result.Units.emplace_back(Unit{Source->Id, *Input.Lang, Line.Flags}));
  }
}

Value Interpreter::addTarget(const Arguments &Given) {
  Ingredients All;
  All.Flags = {"-I" + joinPaths(make::ProjectRoot, Folder)};
  All.add(Given.Named, filesOf(Value::list({Given.from(1), Given.Named.at("sources")})),
          Value::list({filesOf(Given.Named.at("include_directories"))}));
  All.addDependencies(Value::list(ProjectDependencies));
  for (std::string &Flag : All.Flags)
    if (Flag == "-I")
      Flag += ".";
  StringRef Function = Given.Call.Text;
  bool IsStatic = Function == "static_library" ||
                  (Function == "library" && option("default_library").Text == "static");
  Target New{Given.at(0).Text,
             Function == "executable" ? TargetKind::Executable
             : IsStatic               ? TargetKind::StaticLibrary
                                      : TargetKind::SharedLibrary,
             Given.Call.Where,
             {},
             {All.Links.begin(), All.Links.end()}};
  SeenTarget Unnoted;
  SeenTarget &Own = Shared.Notes ? Shared.Notes->Targets[&Given.Call] : Unnoted;
  FlagsByLanguage Sources;
  std::vector<std::string> OfEarlierPort;
  std::map<std::string, std::string> ByName;
  for (const Value &Item : All.Sources) {
    Own.HasGpuCode |= (Item.Contents & GpuSource) != 0;
    New.Complete &= Item.Is != Type::Unknown;
    if (Item.Is == Type::Object && Item.Text == "flags")
      OfEarlierPort = Value::list(Item.items()).words();
    // What a custom target compiled is part of this target, with its own flags.
    if (Item.Is == Type::Generated && Item.Number > 0)
      New.Links.push_back(static_cast<size_t>(Item.Number - 1));
    bool HasParts = Item.Is == Type::Generated || Item.Text == "compiled";
    for (const Value &Path : HasParts ? Item.items() : ArrayRef(Item)) {
      Sources[languageOf(Path.Text).str()].push_back(make::Tree::absolute("", Path.Text));
      if (Item.Is == Type::Generated && classifyName(Path.Text).Kind == FileKind::Header)
        Own.Headers.push_back(Item);
      if (!(Path.Contents & GpuSource))
        continue;
      if (const File *Source = sourceAt(Path.Text))
        Own.GpuSources.insert(Source->Id);
      Own.HasNamesakes |=
          ByName.try_emplace(sys::path::filename(Path.Text).str(), Path.Text).first->second !=
          Path.Text;
    }
  }
  std::string Ndebug = option("b_ndebug").printed().value_or("");
  if (Ndebug == "true" || (Ndebug == "if-release" && option("buildtype").Text == "release"))
    All.Flags.emplace_back("-DNDEBUG");
  for (std::string Name : {"cuda", "cpp", "c"}) {
    std::vector<std::string> Words = All.Flags;
    for (std::string &Word : Words) // Meson keeps nvcc from taking these for lists.
      if (Name == "cuda")
        Word = replaced(replaced(Word, "\\", "\\\\"), ",", "\\,");
    std::string Standard = option(Name + "_std").Text;
    for (StringRef Setting : Given.Named.at("override_options").words())
      if (Setting.consume_front(Name + "_std="))
        Standard = Setting;
    if (Standard != "none")
      Words.push_back("-std=" + StringRef(Standard).split(',').first.str());
    append_range(Words, concat<std::string>(Shared.GlobalFlags[Name], ProjectFlags[Name]));
    append_range(Words, Given.Named.at(Name + "_args").words());
    if (Name == "cuda")
      append_range(Words, OfEarlierPort);
    if (!Sources[Name].empty())
      addUnits(Words, Name == "cuda", Sources[Name], New);
  }
  Shared.Result.Targets.push_back(std::move(New));
  return {Type::Target, "", static_cast<int64_t>(Shared.Result.Targets.size() - 1)};
}

/// Number is one more than the index of a target with what nvcc compiled, if it did.
Value Interpreter::runRule(const Value &Command, const Value &Inputs, const Value &Outputs,
                           Span Where) {
  std::vector<std::string> Read, Words;
  for (const Value &Item : filesOf(Inputs).flattened())
    for (const Value &Path : Item.Is == Type::Generated ? Item.items() : ArrayRef(Item))
      Read.push_back(make::Tree::absolute("", Path.Text));
  std::vector<Value> Made;
  for (const std::string &Name : Outputs.words()) {
    std::string Path =
        joinPaths(joinPaths(BuildRoot, Folder), withNameOf(Read.empty() ? "" : Read[0], Name));
    classify(Made.emplace_back(Value{Type::File, Path}));
    // A source that is made of one other is taken to be a copy of it.
    if (const File *Original = Read.size() == 1 ? sourceAt(Read[0]) : nullptr;
        Original && classifyName(Path).Kind <= FileKind::Header)
      Shared.Copies[Path] = Original->Id;
  }
  for (const Value &Item : Command.flattened()) {
    size_t Index = 0;
    StringRef Word = Item.Text;
    if (Word == "@INPUT@")
      append_range(Words, Read);
    else if (Word.consume_front("@INPUT") && to_integer(Word.rtrim('@'), Index) &&
             Index < Read.size())
      Words.push_back(Read[Index]);
    else if (Item.Is == Type::File)
      Words.push_back(make::Tree::absolute("", Item.Text));
    else if (Item.Is == Type::String || Item.Is == Type::Program)
      Words.push_back(
          replaced(replaced(Item.Text, "@CURRENT_SOURCE_DIR@", make::Tree::absolute(Folder, "")),
                   "@SOURCE_ROOT@", make::Tree::absolute(Shared.Asked.Folder, "")));
  }
  Shared.Result.Steps.addCommand(Where, Words, false, [&](StringRef Path) {
    return Tree.Machine.find(make::Tree::resolve(Folder, Path));
  });
  auto Compiler =
      find_if(Words, [](StringRef Word) { return make::isNvcc(make::programNamed(Word)); });
  if (Compiler == Words.end())
    return Value::of(Type::Generated, std::move(Made));
  Target New{Made.empty() ? "" : sys::path::filename(Made[0].Text).str(),
             TargetKind::ObjectLibrary,
             Where,
             {},
             {}};
  addUnits(std::vector(Compiler + 1, Words.end()), true, {}, New);
  Shared.Result.Targets.push_back(std::move(New));
  return Value::of(Type::Generated, std::move(Made), "",
                   static_cast<int64_t>(Shared.Result.Targets.size()));
}

Value Interpreter::addCustomTarget(const Arguments &Given) {
  return runRule(Given.Named.at("command"), Given.Named.at("input"), Given.Named.at("output"),
                 Given.Call.Where);
}

Value Interpreter::generate(const Value &Generator, const Arguments &Given) {
  std::vector<Value> Inputs = filesOf(Given.from(0)).flattened(), Made;
  if (Generator.items().empty())
    return Value::of(Type::Object, std::move(Inputs), "compiled");
  const Value &Named = Generator.items()[1];
  std::vector<Value> Command{Generator.items()[0]};
  for (const Value &Word : Named.at("arguments").flattened())
    Command.push_back(Word.Text == "@EXTRA_ARGS@" ? Given.Named.at("extra_args") : Word);
  for (const Value &Input : Inputs)
    Made.push_back(runRule(Value::list(Command), Input, Named.at("output"), Given.Call.Where));
  for (Value &Own : Made)
    Own.Origin = &Given.Call;
  return Value::list(std::move(Made));
}

Value Interpreter::configureFile(const Arguments &Given) {
  Value Inputs = Given.Named.at("input");
  Value Made =
      runRule(Given.Named.at("command"), Inputs, Given.Named.at("output"), Given.Call.Where);
  if (Made.items().empty())
    return {};
  const Value &Output = Made.items().front();
  auto Copy = Shared.Copies.find(Output.Text);
  const Value *Data = Given.Named.find("configuration");
  if (Copy != Shared.Copies.end() || (Data && Inputs.isEmptyList()))
    Shared.Result.Configured.push_back(
        {Copy == Shared.Copies.end() ? Given.Call.Where.File : Copy->second,
         StringRef(Output.Text).substr(BuildRoot.size() + 1).str()});
  if (!Data || classifyName(Output.Text).Kind != FileKind::Header)
    return Output;
  Variables Entries = Data->Is == Type::Store ? Shared.Stores[Data->Number] : Variables();
  for (ArrayRef<Value> Rest = Data->items(); Rest.size() >= 2; Rest = Rest.drop_front(2))
    Entries[Rest[0].Text] = Rest[1];
  for (const auto &[Name, Own] : Entries)
    if ((Own.Is != Type::Boolean || Own.Number) &&
        (Copy == Shared.Copies.end() ||
         StringRef(Tree.Files[Copy->second].Text).contains("mesondefine " + Name)))
      Shared.HeaderMacros.push_back(Name + "=" +
                                    (Own.Is == Type::Boolean ? "" : Own.printed().value_or("1")));
  return Output;
}

} // namespace hipshift::meson
