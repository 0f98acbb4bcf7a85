// What the interpreter knows of Python's library, of setuptools and of PyTorch.

#include "Build/Tables.h"
#include "Interpreter.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "hipshift/Project/PythonEnvironment.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::python {

/// The answer that mappings/build/python-answers.tsv has for a name, or for a call of it.
static std::optional<StringRef> answerFor(StringRef Name) {
  static const auto Rows = readRows("python-answers.tsv", {"name", "answer"},
                                    [](Cells Row) { return std::pair(Row[0], Row[1]); });
  for (auto [Known, Answer] : Rows)
    if (Known == Name)
      return Answer;
  return std::nullopt;
}

Value Interpreter::constant(StringRef Name) {
  std::optional<StringRef> Answer = answerFor(Name);
  if (!Answer)
    return {};
  int64_t Integer = 0;
  if (!Answer->getAsInteger(10, Integer))
    return Value::number(Integer);
  if (Answer == "8,0")
    return list({Value::number(8), Value::number(0)});
  return Answer == "None" ? Value::none() : string(*Answer);
}

Value Interpreter::noteBuild(Builder By, const Arguments &Given, Span Where) {
  StringRef Parameters =
      By == Builder::TorchInline
          ? "name cpp_sources cuda_sources"
          : (By == Builder::TorchLoad ? "name sources extra_cflags extra_cuda_cflags"
                                      : "name sources include_dirs define_macros");
  Value Made = object(&Script, nullptr);
  Made.Names->Names = Given.Named;
  for (auto [Name, Argument] : zip(to_vector(split(Parameters, ' ')), Given.Positional))
    Made.Names->Names[Name] = Argument;
  // The script may add to these afterwards.
  for (StringRef Name : {"include_dirs", "define_macros", "extra_compile_args"})
    Made.Names->Names.try_emplace(Name, list());
  Calls.push_back({By, Where, Made.Names});
  return By == Builder::Setuptools || By == Builder::TorchSetup ? Made : Value();
}

void Interpreter::noteCommand(const Value &Command, Span Where) {
  Value Words = Command.isText() ? callMethod(string(*Command.Chars), "split", {}) : Command;
  if (Words.What == Value::List && !Words.Items->empty() &&
      sys::path::filename(Words.Items->front().text()) == "nvcc")
    noteBuild(Builder::Command, {{}, {{"sources", list(*Words.Items)}}}, Where);
}

Value Interpreter::callBuiltin(StringRef Name, const Arguments &Given) {
  Value First = Given.get(0);
  if (Name == "str")
    return string(First.spelled());
  if (Name == "open")
    return First.isText() ? string(*First.Chars, Value::Path) : Value();
  if (is_contained({"list", "tuple", "set", "sorted", "reversed"}, Name))
    return Given.Positional.empty() ? list() : list(First.elements());
  if (Name == "dict") {
    Value Made = list({}, Value::Dict);
    collectionMethod(Made, "update", Given);
    return Made;
  }
  if (Name == "len" && First.What == Value::List)
    return Value::number(static_cast<int64_t>(First.Items->size()));
  if (Name == "bool" && First.truth())
    return Value::number(*First.truth());
  if (int64_t Integer = 0; Name == "int" && !First.text().getAsInteger(10, Integer))
    return Value::number(Integer);
  if (Name == "int" && First.What == Value::Number)
    return First;
  if (Name != "map" && Name != "filter")
    return {};
  std::vector<Value> Made;
  for (const Value &Item : Given.get(1).elements()) {
    Value Result = First.What == Value::Function   ? invoke(First, {{Item}, {}})
                   : First.What == Value::External ? callExternal(First.text(), {{Item}, {}}, {})
                                                   : Item;
    if (Name == "map" || Result.truth() != false)
      Made.push_back(Name == "map" ? Result : Item);
  }
  return list(std::move(Made));
}

Value Interpreter::callExternal(StringRef Name, const Arguments &Given, Span Where) {
  auto [Module, Function] = Name.rsplit('.');
  Value First = Given.get(0);
  if (Function.empty())
    return callBuiltin(Name, Given);
  if (Module == TorchBuilder && Function.ends_with("Extension") && Function != "BuildExtension")
    return noteBuild(Builder::TorchSetup, Given, Where);
  if (Module == TorchBuilder && (Function == "load" || Function == "load_inline"))
    return noteBuild(Function == "load" ? Builder::TorchLoad : Builder::TorchInline, Given, Where);
  if (Function == "Extension" || Function == "Pybind11Extension")
    return noteBuild(Builder::Setuptools, Given, Where);
  if (Module == "subprocess" || Name == "os.system" || Name == "os.popen")
    noteCommand(Given.get(0, "args"), Where);
  if (Name == "os.getenv" || Name == "os.environ.get")
    return isToolkitVariable(First.text()) ? string(UsualToolkitRoot) : Given.get(1, "default");
  if (Name == "shutil.which" && First.text() == "nvcc")
    return string(UsualToolkitRoot + "/bin/nvcc");
  if (Name == "shlex.split")
    return callMethod(First, "split", {});
  if (is_contained({"textwrap.dedent", "copy.copy", "copy.deepcopy", "Cython.Build.cythonize"},
                   Name))
    return First;
  // A script that is ported already loads the helper, whose names stand for PyTorch's.
  if (Name == "runpy.run_path" &&
      (First.text().ends_with("/python_build.py") || First.text().ends_with(CarrierName)))
    return list({string("start"), external(SupportFolder + ".start")}, Value::Dict);
  if (Module == SupportFolder)
    return Function == "start" ? external(SupportFolder) : First;
  if (Name == "os.fspath")
    return string(First.spelled());
  if (Module == "os.path")
    return pathFunction(Function, First.isText() ? string(*First.Chars) : string(First.spelled()),
                        {ArrayRef(Given.Positional).drop_front(!Given.Positional.empty()), {}});
  if (Module == "pathlib")
    return Given.Positional.empty() ? string(".", Value::Path)
                                    : joinPath(Given.Positional, Value::Path);
  if (Name == "os.getcwd" || Name == "pathlib.Path.cwd")
    return pathFunction("abspath", string(".", Module == "os" ? Value::String : Value::Path), {});
  if (Module == "glob")
    return glob(First, Value::String);
  if (Name == "os.walk")
    return walkFolder(First);
  if (Name == "os.listdir") {
    Value Found = pathFunction("iterdir", First, {});
    return callBuiltin("map", {{external("os.path.basename"), Found}, {}});
  }
  if (Name == "numpy.get_include" || Name == "pybind11.get_include")
    if (std::optional<std::string> Folder = findPackageHeaders(Module))
      return string(*Folder);
  return constant((Name + "()").str());
}

} // namespace hipshift::python
