// The methods of Meson's objects.

#include "Interpreter.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::meson {

/// The host compiler is taken to be a current GCC that accepts what it is given.
Value Interpreter::askCompiler(const Value &Self, const Arguments &Given) {
  StringRef Name = Given.Call.Text;
  std::string First = Given.at(0).Text;
  Vendor Machine = Shared.Asked.Machine;
  bool IsCuda = Self.Text == "cuda";
  if (Name == "has_header" || Name == "check_header")
    return Value::boolean(answer(probeHeader(Tree.Tables, Machine, First), Given));
  if (Name == "has_function" || Name == "has_header_symbol")
    return Value::boolean(
        answer(probeFunction(Tree.Tables, Machine, Given.at(Name != "has_function").Text), Given));
  if (Name == "find_library") {
    bool Found =
        answer(probeOptionalLibrary(Tree.Tables, Machine, First), Given) || Given.isRequired();
    Shared.Result.UsesToolkit |= Found && toolkitLibrary(Tree.Tables, First);
    return {Type::Dependency, First, Found};
  }
  if (Name.starts_with("get_supported"))
    return Value::list(Given.from(0).flattened());
  if (Name.starts_with("first_supported"))
    return Value::list({indexed(Value::list(Given.from(0).flattened()), Value::integer(0))});
  if (Name.starts_with("has_") || Name == "compiles" || Name == "links")
    return Value::boolean(true);
  return StringSwitch<Value>(Name)
      .Cases({"get_id", "get_argument_syntax"}, Value::string(IsCuda ? "nvcc" : "gcc"))
      .Case("version", Value::string(IsCuda ? StringRef(ToolkitVersion) : "12.2.0"))
      .Case("cmd_array", Value::list({Value::string(IsCuda ? "nvcc" : "c++")}))
      .Default({});
}

static Value askFileSystem(const make::Tree &Machine, StringRef Folder, StringRef Name,
                           const Value &Path, const Value &Other) {
  if (!Path.printed())
    return Value::unknownText();
  StringRef Text = Path.Text;
  if (Name == "exists" || Name == "is_file" || Name == "is_dir")
    return Value::boolean(
        Machine.exists(make::Tree::resolve(Path.Is == Type::File ? "" : Folder, Text)));
  return StringSwitch<Value>(Name)
      .Case("name", Value::string(sys::path::filename(Text)))
      .Case("stem", Value::string(sys::path::stem(Text)))
      .Case("parent", Value::string(sys::path::parent_path(Text)))
      .Case("as_posix", Value::string(Text))
      .Case("is_absolute", Value::boolean(Text.starts_with("/")))
      .Case("replace_suffix",
            Value::string(Text.drop_back(sys::path::extension(Text).size()).str() + Other.Text))
      .Default(Value::unknownText());
}

Value Interpreter::askObject(const Value &Self, const Arguments &Given) {
  StringRef Name = Given.Call.Text;
  if (Self.Text == "generator" || Self.Text == "hipshift compiler")
    return generate(Self, Given);
  if (Self.Text == "fs")
    return askFileSystem(Tree.Machine, Folder, Name, Given.at(0), Given.at(1));
  if (Self.Text == "command")
    return Name == "returncode" ? Value::integer(!Self.Number)
           : Name == "stdout"   ? Self.items().front()
                                : Value::unknownText();
  if (Name == "override_dependency")
    Vars["dependency " + Given.at(0).Text] = Given.at(1);
  if (Name == "source_set")
    return newStore();
  if (Name == "extension_module")
    return addTarget(Given);
  auto Source = [](StringRef Path) { return Value::string(make::Tree::absolute(Path, "")); };
  auto Build = [](StringRef Path) { return Value::string(joinPaths(BuildRoot, Path)); };
  return StringSwitch<Value>(Name)
      .Case("get_compiler", {Type::Compiler, Given.at(0).Text})
      .Case("current_source_dir", Source(Folder))
      .Case("project_source_root", Source(Root))
      .Cases({"source_root", "global_source_root"}, Source(Shared.Asked.Folder))
      .Case("current_build_dir", Build(Folder))
      .Cases({"build_root", "global_build_root", "project_build_root"}, Build(Root))
      .Case("project_name", option("project name"))
      .Case("project_version", option("project version"))
      .Case("version", Value::string("1.0.0"))
      .Case("is_subproject", Value::boolean(Root != Shared.Asked.Folder))
      .Cases({"is_cross_build", "is_unity"}, Value::boolean(false))
      .Cases({"can_run_host_binaries", "found"}, Value::boolean(true))
      .Case("system", Value::string("linux"))
      .Cases({"cpu", "cpu_family"}, Value::string("x86_64"))
      .Case("endian", Value::string("little"))
      .Case("find_installation", {Type::Object, "python"})
      .Case("nvcc_arch_flags", Value::list({}))
      .Default({});
}

Value Interpreter::useStore(const Value &Self, const Arguments &Given) {
  StringRef Name = Given.Call.Text;
  Variables &Own = Shared.Stores[Self.Number];
  std::string Key = Given.at(0).Text;
  Value Second = Given.at(1);
  if (Name == "set" || Name == "set10" || Name == "set_quoted")
    Own[Key] = Name == "set"     ? Second
               : Name == "set10" ? Value::integer(Second.Number != 0)
                                 : Value::string('"' + Second.Text + '"');
  else if (Name == "get" || Name == "get_variable")
    return Own.count(Key) ? Own[Key] : Second;
  else if (Name == "has" || Name == "found")
    return Value::boolean(Name == "found" || Own.count(Key));
  else if (Name == "add") // A source set is taken to want all that it may hold.
    Own["sources"] =
        applyOperator("+", Own.count("sources") ? Own["sources"] : Value::list({}),
                      filesOf(Value::list({Given.from(0), Given.Named.at("if_true")})));
  else if (Name == "sources" || Name == "all_sources")
    return Own["sources"];
  return Name == "apply" ? Self : Value();
}

Value Interpreter::callMethod(const Value &Self, const Arguments &Given) {
  StringRef Name = Given.Call.Text;
  switch (Self.Is) {
  case Type::Compiler:
    return askCompiler(Self, Given);
  case Type::Object:
    return askObject(Self, Given);
  case Type::Store:
    return useStore(Self, Given);
  case Type::Dependency:
  case Type::Program:
    if (Name == "found")
      return Value::boolean(Self.Number);
    if (Name == "version" && (Self.Text == "cuda" || toolkitPart(Self.Text)))
      return Value::string(ToolkitVersion);
    if (Name == "path" || Name == "full_path")
      return Value::string(Self.Text);
    return Name == "partial_dependency" || Name == "as_system" ? Self : Value::unknownText();
  case Type::Target:
    return Name.starts_with("get_") || Name.starts_with("extract_") ? Self : Value::unknownText();
  case Type::Generated:
  case Type::File:
    return Name == "to_list" ? Value::list({Self}) : Value::unknownText();
  default:
    Value Result = callPlainMethod(Self, Name, Given.Positional);
    Result.Contents |= Self.Contents & AnyPath;
    return Result;
  }
}

} // namespace hipshift::meson
