// Stands for the programs that configure runs, on a Linux machine with the toolkit.

#include "Evaluation.h"
#include "Words.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::autotools {
namespace {

using Words = ArrayRef<std::string>;

/// The toolkit that a port's configure finds. Any other is only on NVIDIA's machine.
constexpr StringLiteral StandIn = "/opt/cuda-0";

/// A script with the paths that a port edits.
std::string withStandIn(StringRef Script) {
  std::string Edited;
  const char *Done = Script.begin();
  forEachWord(Script, [&](StringRef Word, StringRef Before, StringRef After) {
    if (StringRef Root = rootInScript(Word, Before, After); !Root.empty() && Root.begin() >= Done) {
      Edited.append(Done, Root.begin()).append(StandIn);
      Done = Root.end();
    }
  });
  return Edited.append(Done, Script.end());
}

std::string shellName(StringRef Text) {
  std::string Name = Text.str();
  std::replace_if(Name.begin(), Name.end(), [](char C) { return !isAlnum(C); }, '_');
  return Name;
}

SmallVector<StringRef> wordsIn(StringRef Text, StringRef Separators = " \t\r\n\\") {
  SmallVector<StringRef> All;
  SplitString(Text, All, Separators);
  return All;
}

/// A version that no filter was followed for is taken to be new enough.
bool compare(StringRef Left, StringRef Operator, StringRef Right) {
  int64_t A = 0, B = 0;
  if (!to_integer(Left.trim(), A, 10))
    A = INT64_MAX;
  if (!to_integer(Right.trim(), B, 10))
    B = INT64_MAX;
  return StringSwitch<bool>(Operator)
      .Cases({"=", "=="}, Left == Right)
      .Case("!=", Left != Right)
      .Case("-eq", A == B)
      .Case("-ne", A != B)
      .Case("-ge", A >= B)
      .Case("-gt", A > B)
      .Case("-le", A <= B)
      .Case("-lt", A < B)
      .Default(false);
}

class Programs {
public:
  Programs(const make::Tree &Machine, const Mappings &Tables, StringRef Folder, Vendor Kind,
           Configuration &Result)
      : Machine(Machine), Tables(Tables), Folder(Folder), Kind(Kind), Result(Result) {}

  bool run(Words All, std::string &Stream) {
    StringRef Name = sys::path::filename(All.front());
    Words Given = All.drop_front();
    if (Name.consume_front("hipshift_"))
      return runOwn(Name, Given, Stream = "");
    if (Name == "test" || Name == "[" || Name == "[[")
      return test(Given.drop_back(Name != "test" && !Given.empty()));
    Result.Stops += Name == "exit" && !HasFinished;
    if (Name == "grep" || Name == "egrep") {
      // A list of the machine's devices or libraries has NVIDIA's only there.
      if (std::exchange(ListsMachine, false) && namesGpu(join(Given, " ")))
        Stream = answer({Kind == Vendor::Nvidia, true}, Given.back()) ? "nvidia" : "";
      return !Stream.empty();
    }
    // A filter is taken to keep the part of the text that matters.
    if (is_contained({"sed", "awk", "cut", "tr", "head", "tail", "sort", "uniq", "xargs"}, Name))
      return true;
    make::Program Tool = make::programNamed(Name);
    ListsMachine = Tool == make::Program::SystemQuery;
    if (Name == "which" || Name == "command" || Name == "type")
      return !Given.empty() && find(Given.back(), "", Stream = "");
    if (Probed Found = probeProgram(Kind, Name); Found.IsNvidiaOnly)
      return !Stream.assign(answer(Found, Name) ? "8.0" : "").empty();
    if (Name == "echo")
      Stream = join(Given, " ") + "\n";
    else if (Tool == make::Program::Nvcc)
      Stream = "13.0";
    else
      Stream = Machine.answer(Folder, join(All, " "));
    return Name != "false" && Name != "no";
  }

private:
  bool answer(Probed Found, StringRef Name) {
    if (Found.IsNvidiaOnly && Result.NvidiaProbe.empty())
      Result.NvidiaProbe = Name;
    return Found.Found;
  }

  bool exists(StringRef Path) {
    StringRef Name = sys::path::filename(Path);
    Probed OfNvidia{Kind == Vendor::Nvidia, true};
    std::optional<std::string> Part = toolkitPart(Path);
    if (!Path.starts_with(StandIn) && (Part || Path == "/usr/bin/nvcc"))
      return answer(OfNvidia, Name);
    if (Part == "bin/nvcc")
      return true;
    if (Part && (rocmPart(*Part) || Name.starts_with("version.")))
      return true;
    if (StringRef Stem = Name.split('.').first;
        Name.starts_with("lib") && toolkitLibrary(Tables, Stem))
      return answer(Part ? probeLibrary(Tables, Kind, Stem) : OfNvidia, Name);
    if (Path.starts_with("/") && ownerOfHeader(Tables, Name))
      return answer(Part ? probeHeader(Tables, Kind, Name) : OfNvidia, Name);
    if (Part ||
        (Path.starts_with("/") && !Path.starts_with(make::ProjectRoot) && Path.contains("nvidia")))
      return answer(OfNvidia, Name);
    return !Path.empty() && Machine.exists(make::Tree::resolve(Folder, Path));
  }

  bool test(Words Given) {
    for (StringRef Joiner : {"-o", "-a"})
      for (size_t At = 1; At + 1 < Given.size() && Given.size() < 200; ++At)
        if (Given[At] == Joiner)
          return Joiner == "-o" ? test(Given.take_front(At)) || test(Given.drop_front(At + 1))
                                : test(Given.take_front(At)) && test(Given.drop_front(At + 1));
    if (Given.size() > 1 && Given.size() <= 4 && Given.front() == "!")
      return !test(Given.drop_front());
    if (Given.size() == 3)
      return compare(Given[0], Given[1], Given[2]);
    if (Given.size() != 2)
      return Given.size() == 1 && !Given[0].empty();
    return Given[0] == "-z" || Given[0] == "-n" ? Given[1].empty() == (Given[0] == "-z")
                                                : exists(Given[1]);
  }

  bool find(StringRef Names, StringRef Path, std::string &Found) {
    bool SeesToolkit = Path.empty() || any_of(wordsIn(Path, ": "), [](StringRef Place) {
                         return Place.starts_with(StandIn) && toolkitPart(Place) == "bin";
                       });
    for (StringRef Name : wordsIn(Names)) {
      bool IsNvcc = make::isNvcc(make::programNamed(Name));
      if ((IsNvcc && SeesToolkit) ||
          answer(IsNvcc ? Probed{Kind == Vendor::Nvidia, true} : probeProgram(Kind, Name), Name)) {
        Found = IsNvcc ? (StandIn + "/bin/nvcc").str() : Name.str();
        return true;
      }
    }
    return false;
  }

  bool has(Words Given) {
    bool Found = answer((Given[0] == "header" ? probeHeader
                         : Given[0] == "lib"  ? probeLibrary
                                              : probeFunction)(Tables, Kind, Given[1]),
                        Given[1]);
    if (Found && Given.size() > 2)
      Found = answer(probeFunction(Tables, Kind, Given[2]), Given[2]);
    Result.Variables[shellName("ac_cv_" + join(Given, "_"))] = Found ? "yes" : "no";
    return Found;
  }

  bool findPackage(StringRef Modules, std::string &Flags) {
    return all_of(wordsIn(Modules, " \t\r\n,<>="), [&](StringRef Name) {
      if (toolkitLibrary(Tables, Name))
        return answer(probeLibrary(Tables, Kind, Name), Name);
      std::optional<std::string> Own =
          isDigit(Name[0]) ? "" : Machine.installed().ask({"pkg-config", "--cflags", Name.str()});
      Flags += Own.value_or("") + " ";
      return Own.has_value();
    });
  }

  /// The commands of mappings/build/autoconf.m4.
  bool runOwn(StringRef Name, Words Given, std::string &Printed) {
    std::string First = Given.empty() ? "" : StringRef(Given[0]).trim().str();
    std::string Second = Given.size() < 2 ? "" : Given[1];
    if (Name == "has")
      return Given.size() > 1 && has(Given);
    if (Name == "find" || Name == "package")
      return Name == "find" ? find(First, Second, Printed) : findPackage(First, Printed);
    if (Name == "define")
      Result.Macros[First] = Second;
    if (Name == "have")
      Result.Macros["HAVE_" + StringRef(shellName(First)).upper()] = "1";
    if (std::string Option = "--" + First + "-" + Second;
        Name == "option" && !is_contained(Result.Options, Option))
      Result.Options.push_back(Option);
    if (Name == "files" || Name == "headers")
      for (StringRef Path : wordsIn(First))
        (Name == "files" ? Result.Files : Result.Headers).push_back(Path.str());
    HasFinished |= Name == "output";
    return true;
  }

  const make::Tree &Machine;
  const Mappings &Tables;
  StringRef Folder;
  Vendor Kind;
  Configuration &Result;
  bool ListsMachine = false;
  bool HasFinished = false;
};

ShellVariables startingVariables(const Package &Own) {
  std::string Root = StandIn.str();
  std::string Compiler = ConfiguredCompiler.str();
  ShellVariables All{{"PATH", Root + "/bin:/usr/bin"},
                     {"PATH_SEPARATOR", ":"},
                     {"SHELL", "sh"},
                     {"srcdir", "."},
                     {"prefix", "/usr/local"},
                     {"host", "x86_64-pc-linux-gnu"},
                     {"host_os", "linux-gnu"},
                     {"host_cpu", "x86_64"},
                     {"build_os", "linux-gnu"},
                     {"build_cpu", "x86_64"},
                     {"target_os", "linux-gnu"},
                     {"target_cpu", "x86_64"},
                     {"cross_compiling", "no"},
                     {"GCC", "yes"},
                     {"GXX", "yes"},
                     {"CC", Compiler + "gcc"},
                     {"CXX", Compiler + "g++"},
                     {"FC", Compiler + "gfortran"},
                     {"AR", "ar"},
                     {"OBJEXT", "o"},
                     {"LIBTOOL", "libtool"},
                     // By this, the reader sees which compiles get the flags that a port adds.
                     {"CPPFLAGS", ("-D" + make::PlatformMacro).str()},
                     // What an earlier port wrote.
                     {"HIPSHIFT_TOOLKIT", Root},
                     {"HIPSHIFT_CC", "nvcc"},
                     {"HIPSHIFT_nvcc", "nvcc"},
                     {"HIPSHIFT_LIBS", "-lcudart"}};
  for (const std::string &Name : toolkitVariables(Own))
    All[Name] = Root;
  if (!Own.Source)
    All["NVCC"] = "nvcc";
  return All;
}

} // namespace

std::set<std::string> toolkitVariables(const Package &Own) {
  std::set<std::string> Names;
  for (const File *Part : Own.files())
    if (mayUseCuda(Part->Text))
      for (StringRef Word : wordsIn(Part->Text, " \t\r\n$(){}[]\"'/=:,;@-"))
        if (Word.starts_with("CUDA") && Word != "CUDA" && isToolkitVariable(Word))
          Names.insert(Word.str());
  return Names;
}

Configuration configure(const make::Tree &Machine, const Mappings &Tables, const Package &Own,
                        StringRef Script, ArrayRef<std::string> Given, Vendor Kind) {
  Configuration Result;
  Result.Variables = startingVariables(Own);
  for (StringRef Argument : Given) {
    auto [Name, Value] = Argument.ltrim('-').split('=');
    Result.Variables[shellName(Name)] = Value.empty()     ? "yes"
                                        : Value == "rocm" ? StringRef(StandIn)
                                                          : Value;
  }
  Programs Commands(Machine, Tables, Own.Folder, Kind, Result);
  Result.GaveUp =
      !followShell(withStandIn(Script), Result.Variables,
                   [&](Words All, std::string &Stream) { return Commands.run(All, Stream); });
  return Result;
}

} // namespace hipshift::autotools
