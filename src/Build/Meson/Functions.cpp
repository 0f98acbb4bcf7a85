// Meson's functions for projects, options and searches.

#include "Build/Make/Programs.h"
#include "Interpreter.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "hipshift/Core/Findings.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace hipshift::meson {

/// `NAME=VALUE` for each of the options in a list or a dictionary.
static std::vector<std::string> settingsIn(const Value &Given) {
  if (Given.Is != Type::Dictionary)
    return Given.words();
  std::vector<std::string> All;
  for (ArrayRef<Value> Rest = Given.items(); Rest.size() >= 2; Rest = Rest.drop_front(2))
    All.push_back(Rest[0].Text + "=" + Rest[1].printed().value_or(""));
  return All;
}

static Value missing(const Value &Named, Type Is) {
  if (Named.at("disabler").isTrue())
    return {Type::Unknown, "", 0, nullptr, nullptr, Disabler};
  return {Is};
}

Value Interpreter::newStore(Variables Contents) {
  Shared.Stores.push_back(std::move(Contents));
  return {Type::Store, "", static_cast<int64_t>(Shared.Stores.size() - 1)};
}

void Interpreter::declareOption(const Arguments &Given) {
  std::string Name = Given.at(0).Text;
  std::string Kind = Given.Named.at("type").Text;
  const Value *Stated = Given.Named.find("value");
  std::vector<std::string> Choices = Given.Named.at("choices").words();
  Value &Own = Options[Name];
  if (Kind == "boolean") {
    Own = Value::boolean(!Stated || Stated->isTrue() || Stated->Text == "true");
    Choices = {"true", "false"};
  } else if (Kind == "feature") {
    Own = {Type::Feature, Stated ? Stated->Text : "auto"};
    Choices = {"enabled", "disabled"};
  } else if (Stated) {
    Own = *Stated;
  } else {
    Own = Kind == "array" ? Given.Named.at("choices")
                          : Value::string(Choices.empty() ? "" : Choices.front());
  }
  for (const std::string &Choice : Choices)
    if (Root == Shared.Asked.Folder && Choice != Own.printed().value_or(Own.Text) &&
        !is_contained(Own.words(), Choice) && !StringRef(Name).ends_with("USE_HIP"))
      Shared.Result.Choices.emplace_back(Name, Choice);
}

void Interpreter::setOption(StringRef Name, StringRef Text) {
  Value Old = option(Name);
  Value &Own = Options[Name.str()];
  if (Old.Is == Type::Boolean)
    Own = Value::boolean(Text == "true");
  else if (Old.Is == Type::List)
    Own = callPlainMethod(Value::string(Text), "split", Value::string(","));
  else if (Old.Is == Type::Integer)
    Own = callPlainMethod(Value::string(Text), "to_int", {});
  else
    Own = {Old.Is == Type::Feature ? Type::Feature : Type::String, Text.str()};
}

Value Interpreter::option(StringRef Name) const {
  if (auto Found = Options.find(Name); Found != Options.end()) {
    Value Copy = Found->second;
    Copy.Origin = nullptr;
    return Copy;
  }
  if (Name == "debug")
    return Value::boolean(StringRef(option("buildtype").Text).starts_with("debug"));
  if (Name.ends_with("_std"))
    return Value::string("none");
  return StringSwitch<Value>(Name)
      .Case("buildtype", Value::string("debug"))
      .Case("default_library", Value::string("shared"))
      .Case("b_ndebug", Value::string("false"))
      .Case("prefix", Value::string("/usr/local"))
      .Case("cuda_ccbindir", Value::string(""))
      .Cases({"werror", "b_lto", "b_coverage"}, Value::boolean(false))
      .EndsWith("dir", Value::string(Name.drop_back(std::min<size_t>(3, Name.size()))))
      .Default({});
}

void Interpreter::startProject(const Arguments &Given) {
  for (StringRef Setting : settingsIn(Given.Named.at("default_options")))
    setOption(Setting.split('=').first.trim(), Setting.split('=').second.trim());
  for (const auto &[Name, Text] : Shared.Asked.Given)
    if (Root == Shared.Asked.Folder || Options.count(Name))
      setOption(Name, Text);
  Options["project name"] = Given.at(0);
  Options["project version"] = Given.Named.at("version");
  if (const Value *Other = Given.Named.find("subproject_dir"))
    SubprojectFolder = Other->Text;
}

Value Interpreter::subproject(StringRef Name, Span Where) {
  std::string Own = joinPaths(joinPaths(Shared.Asked.Folder, SubprojectFolder), Name);
  if (!Tree.find(Own)) {
    if (Tree.Files.find(Own + ".wrap"))
      Shared.Result.Steps.Downloads.push_back({Where, Name.str(), {}, NoFile});
    return {};
  }
  if (Shared.Subprojects.try_emplace(Own).second)
    Shared.Subprojects[Own] = Interpreter(Shared, Own).run();
  return Shared.Subprojects[Own];
}

bool Interpreter::answer(Probed Found, const Arguments &Given) {
  if (Found.IsNvidiaOnly && !Given.isDisabled() && !Shared.Result.NvidiaProbe.valid())
    Shared.Result.NvidiaProbe = Given.Call.Where;
  return !Given.isDisabled() && Found.Found;
}

Value Interpreter::findDependency(const Arguments &Given) {
  std::string Name = Given.at(0).Text;
  if (Given.isDisabled() || Name.empty())
    return missing(Given.Named, Type::Dependency);
  auto WithFlags = [&](StringRef Flags) {
    Value Words = callPlainMethod(Value::string(Flags), "split", {});
    return Value::of(Type::Dependency, {Value::string("compile_args"), Words}, Name, 1);
  };
  std::string Lower = StringRef(Name).lower();
  if (Lower == "cudatoolkit" || Lower == "hipshift-rocm" || toolkitLibrary(Tree.Tables, Lower)) {
    Probed Found = toolkitLibrary(Tree.Tables, Lower)
                       ? probeOptionalLibrary(Tree.Tables, Shared.Asked.Machine, Lower)
                       : Probed{true};
    if (!answer(Found, Given) && !Given.isRequired())
      return missing(Given.Named, Type::Dependency);
    Shared.Result.UsesToolkit = true;
    return Value::of(Type::Dependency, {}, "cuda", 1);
  }
  if (Name == "threads" || Name == "openmp")
    return WithFlags(Name == "openmp" ? "-fopenmp" : "");
  const InstalledPackages &Installed = Tree.Machine.installed();
  if (auto Flags = Lower == "mpi" ? Installed.ask({"mpicxx", "-show"})
                                  : Installed.ask({"pkg-config", "--cflags", Name}))
    return WithFlags(*Flags);
  std::vector<std::string> Fallback = Given.Named.at("fallback").words();
  Value Own = Fallback.empty() && !Given.isRequired()
                  ? Value()
                  : subproject(Fallback.empty() ? Name : Fallback[0], Given.Call.Where);
  if (Own.Is == Type::Store)
    if (Variables &Theirs = Shared.Stores[Own.Number];
        Theirs.count(Fallback.size() > 1 ? Fallback[1] : "dependency " + Name))
      return Theirs[Fallback.size() > 1 ? Fallback[1] : "dependency " + Name];
  return Given.isRequired() ? WithFlags("") : missing(Given.Named, Type::Dependency);
}

Value Interpreter::findProgram(const Arguments &Given) {
  for (const std::string &Name : Given.from(0).words()) {
    if (make::isNvcc(make::programNamed(Name)))
      return {Type::Program, (UsualToolkitRoot + "/bin/nvcc").str(), !Given.isDisabled()};
    if (const File *Script = Tree.Machine.find(make::Tree::resolve(Folder, Name)))
      return {Type::Program, make::Tree::absolute("", Script->Path), !Given.isDisabled()};
    if (answer(probeProgram(Shared.Asked.Machine, Name), Given) || Given.isRequired())
      return {Type::Program, Name, 1};
  }
  return missing(Given.Named, Type::Program);
}

/// The result holds what the command prints, and Number says whether it succeeds.
Value Interpreter::runCommand(const Arguments &Given) {
  if (std::vector<Value> All = Given.from(0).flattened();
      !All.empty() && All[0].Text == "hipshift flags")
    return Value::of(Type::Object, {Value::of(Type::Object, All, "flags")}, "command", 1);
  std::vector<std::string> Words = Given.from(0).words();
  Shared.Result.Steps.addCommand(Given.Call.Where, Words, true, [&](StringRef Path) {
    return Tree.Machine.find(make::Tree::resolve(Folder, Path));
  });
  std::string Line = Words.size() == 3 && Words[1] == "-c" ? Words[2] : join(Words, " ");
  SmallVector<StringRef> Names;
  SplitString(Line, Names, " \t\"'${}()[]:,|;");
  Value Printed = Value::unknownText();
  bool Succeeds = true;
  if (auto *Query = find_if(
          Names,
          [&](StringRef Name) { return make::programNamed(Name) == make::Program::GpuQuery; });
      Query != Names.end()) {
    Succeeds = answer(probeProgram(Shared.Asked.Machine, *Query), Given);
  } else if (!Names.empty() && make::isNvcc(make::programNamed(Names.front()))) {
    Printed = Value::string(CompilerBanner);
  } else if (any_of(Names,
                    [](StringRef Name) { return Name != "CUDA" && isToolkitVariable(Name); })) {
    Printed = Value::string(UsualToolkitRoot);
  } else if (std::string Text = Tree.Machine.answer(Folder, Line); !Text.empty()) {
    if (is_contained({"ls", "find"}, Names.front()))
      replace(Text, ' ', '\n');
    Printed = Value::string(Text);
    Printed.Contents = AnyPath;
  }
  return Value::of(Type::Object, {Printed}, "command", Succeeds);
}

void Interpreter::addFlags(const Arguments &Given, FlagsByLanguage &To) {
  for (const std::string &Name : Given.Named.at("language").words())
    append_range(To[Name], Given.from(0).words());
}

Value Interpreter::filesOf(const Value &Names) const {
  std::vector<Value> All = Names.flattened();
  for (Value &Item : All) {
    if (Item.Is == Type::String)
      Item = {Type::File, make::Tree::resolve(Folder, Item.Text), 0, nullptr, Item.Origin};
    classify(Item);
  }
  Value Result = Value::list(std::move(All));
  Result.Contents |= Names.Contents & AnyPath;
  return Result;
}

/// The functions that declare what is built.
Value Interpreter::callBuilder(const Arguments &Given) {
  StringRef Name = Given.Call.Text;
  if (isTargetFunction(Name))
    return addTarget(Given);
  if (Name == "custom_target")
    return addCustomTarget(Given);
  if (Name == "configure_file")
    return configureFile(Given);
  if (Name == "vcs_tag")
    return Value::of(Type::Generated, {configureFile(Given)});
  if (Name == "generator")
    return Value::of(Type::Object, {Given.at(0), Given.Named}, "generator");
  if (Name == "include_directories")
    return Value::of(Type::Includes, filesOf(Given.from(0)).flattened());
  if (Name == "declare_dependency") {
    std::vector<Value> Entries = Given.Named.items();
    for (StringRef Key : {"sources", "include_directories"})
      append_values(Entries, Value::string(Key), filesOf(Given.Named.at(Key)));
    return Value::of(Type::Dependency, std::move(Entries), "", 1);
  }
  if (Name == "add_project_arguments" || Name == "add_global_arguments")
    addFlags(Given, Name == "add_project_arguments" ? ProjectFlags : Shared.GlobalFlags);
  if (Name == "add_project_dependencies")
    ProjectDependencies.push_back(Given.from(0));
  return {};
}

Value Interpreter::call(const Arguments &Given) {
  StringRef Name = Given.Call.Text;
  std::string First = Given.at(0).Text;
  if (Name == "project") {
    startProject(Given);
  } else if (Name == "option") {
    declareOption(Given);
  } else if (Name == "subdir" && First == SupportFolder) {
    // The project was ported before. These have the meanings of what they replaced.
    Vars["hipshift_hip"] = {Type::Object, "hipshift compiler"};
    Vars["hipshift_flags"] = Value::list({{Type::Object, "hipshift flags"}});
    Vars["hipshift_found"] = Value::boolean(true);
    Vars["hipshift_cc"] = Value::string("nvcc");
  } else if (Name == "subdir") {
    if (takesAllArms() || all_of(Given.Named.at("if_found").flattened(),
                                 [](const Value &Needed) { return Needed.Number; }))
      enter(joinPaths(Folder, First), Given.Call.Where);
  } else if (Name == "subdir_done" && !takesAllArms()) {
    State = Flow::Done;
  } else if (Name == "error") {
    ++Shared.Result.Stops;
  } else if (Name == "set_variable") {
    Vars[First] = Given.at(1);
  } else if (Name == "get_variable") {
    return Vars.count(First) ? Vars[First] : Given.at(1);
  } else if (Name == "is_variable" || Name == "is_disabler") {
    return Value::boolean(Name == "is_variable" ? Vars.count(First) > 0
                                                : (Given.at(0).Contents & Disabler) != 0);
  } else if (Name == "disabler") {
    return {Type::Unknown, "", 0, nullptr, nullptr, Disabler};
  } else if (Name == "get_option") {
    return option(First);
  } else if (Name == "files") {
    return filesOf(Given.from(0));
  } else if (Name == "join_paths") {
    Value Path = Value::string("");
    for (const Value &Part : Given.from(0).flattened())
      Path = applyOperator("/", Path, Part);
    return Path;
  } else if (Name == "range") {
    constexpr size_t MostRounds = 10'000;
    std::vector<Value> Numbers;
    bool HasStart = Given.Positional.size() > 1;
    for (int64_t Next = HasStart ? Given.at(0).Number : 0;
         Next < Given.at(HasStart).Number && Numbers.size() < MostRounds;
         Next += std::clamp<int64_t>(Given.at(2).Number, 1, MostRounds))
      Numbers.push_back(Value::integer(Next));
    return Value::list(std::move(Numbers));
  } else if (Name == "add_languages") {
    return Value::boolean(!Given.isDisabled());
  } else if (Name == "import") {
    return {Type::Object,
            StringRef(First).substr(StringRef(First).starts_with("unstable") ? 9 : 0).str()};
  } else if (Name == "configuration_data") {
    Value Store = newStore();
    for (ArrayRef<Value> Rest = Given.Positional.empty() ? ArrayRef<Value>()
                                                         : Given.Positional[0].items();
         Rest.size() >= 2; Rest = Rest.drop_front(2))
      Shared.Stores.back()[Rest[0].Text] = Rest[1];
    return Store;
  } else if (Name == "subproject") {
    return Given.isDisabled() ? Value() : subproject(First, Given.Call.Where);
  } else if (Name == "dependency") {
    return findDependency(Given);
  } else if (Name == "find_program") {
    return findProgram(Given);
  } else if (Name == "run_command") {
    return runCommand(Given);
  }
  return callBuilder(Given);
}

} // namespace hipshift::meson
