// The only file that includes CLI11, which is slow to compile.

#include "Request.h"
#include "hipshift/Core/Resources.h"
#include "llvm/Support/raw_ostream.h"
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace hipshift {
namespace {

/// One heading of one command's help.
class Options {
public:
  Options(CLI::App &Owner, std::string Heading) : Owner(Owner), Heading(std::move(Heading)) {}

  CLI::Option *flag(const char *Name, bool &Value, const char *Help) {
    return Owner.add_flag_callback(Name, [&Value] { Value = true; }, Help)->group(Heading);
  }
  /// `--NAME` and `--no-NAME`, so that the command line can overrule hipshift.toml.
  void toggle(const std::string &Name, std::optional<bool> &Value, const char *Help) {
    Owner.add_flag_callback("--" + Name, [&Value] { Value = true; }, Help)->group(Heading);
    Owner.add_flag_callback("--no-" + Name, [&Value] { Value = false; })->group("");
  }
  CLI::Option *text(const char *Name, const char *Type, std::string &Value, const char *Help) {
    return Owner.add_option(Name, Value, Help)->type_name(Type)->group(Heading)->take_last();
  }
  CLI::Option *choice(const char *Name, const std::vector<std::string> &Choices, std::string &Value,
                      const char *Help) {
    return text(Name, "", Value, Help)
        ->check(CLI::IsMember(Choices))
        ->option_text(CLI::detail::join(Choices, "|"));
  }
  CLI::Option *list(const char *Name, const char *Type, std::vector<std::string> &Values,
                    const char *Help) {
    return Owner.add_option(Name, Values, Help)
        ->option_text(Type)
        ->group(Heading)
        ->allow_extra_args(false);
  }
  void number(const char *Name, const char *Type, std::optional<unsigned> &Value,
              const char *Help) {
    Owner.add_option_function<unsigned>(
             Name, [&Value](unsigned Given) { Value = Given; }, Help)
        ->check(CLI::Range(1, 1000000))
        ->option_text(Type)
        ->group(Heading)
        ->take_last();
  }

private:
  CLI::App &Owner;
  std::string Heading;
};

} // namespace

static CLI::App &addCommand(CLI::App &Program, Request &Asked, Command Which, const char *Name,
                            const char *Help) {
  CLI::App &Added = *Program.add_subcommand(Name, Help)->group("Commands");
  Added.parse_complete_callback([&Asked, Which] { Asked.Which = Which; });
  return Added;
}

static CLI::Option *addOperand(CLI::App &Owner, Request &Asked, const char *Name,
                               const char *Help) {
  auto Add = [&Asked](const std::string &Given) { Asked.Inputs.push_back(Given); };
  return Owner.add_option_function<std::string>(Name, Add, Help)->option_text(" ")->required();
}

static void addMessageOptions(CLI::App &Owner, Request &Asked) {
  Options Add(Owner, "Messages");
  Add.flag("-q,--quiet", Asked.Quiet, "Print only diagnostics");
  Add.flag("-v,--verbose", Asked.Verbose, "Print every diagnostic in full");
  Add.choice("--color", {"auto", "always", "never"}, Asked.Colour, "When to use colour");
}

static void addTargetOptions(CLI::App &Owner, Settings &Given) {
  Options Add(Owner, "Target");
  Add.list("--offload-arch", "GPU", Given.Architectures,
           "Build for this GPU, such as gfx90a; repeatable");
  Add.text("--rocm-version", "X.Y", Given.RocmVersion, "Port for this ROCm, not for 6.4 and 7");
  Add.toggle("keep-cuda", Given.KeepCuda, "Keep CUDA's names and build, and add a HIP build");
  Add.text("--hip-switch", "NAME", Given.Switch, "The setting that selects that build (USE_HIP)");
  Add.toggle("full-build-support", Given.FullSupport,
             "Add all the build logic, not only what the project uses");
  Add.list("--mappings", "FILE", Given.Mappings, "Add or replace table rows; repeatable");
}

static void addParseOptions(CLI::App &Owner, Settings &Given) {
  Options Add(Owner, "Parsing");
  Add.text("-p", "BUILD", Given.CompileCommands, "Take flags from BUILD/compile_commands.json");
  Add.list("-I", "DIR", Given.IncludeFolders, "Search DIR for headers; repeatable");
  Add.list("-D", "NAME[=VALUE]", Given.Defines, "Define a macro; repeatable");
  Add.text("--std", "STANDARD", Given.Standard, "Parse as this C++ standard, such as c++20");
  Add.text("--rocm-path", "DIR", Given.RocmPath, "Parse with this ROCm, not the bundled headers");
  Add.text("--cuda-path", "DIR", Given.CudaPath, "A CUDA toolkit that may add diagnostics");
  Add.toggle("lexical", Given.Lexical, "Skip Clang's parse: fastest, but unchecked");
  Add.number("-j,--jobs", "N", Given.Jobs, "Parse N files at once (one for each core)");
  Add.number("--parse-timeout", "SECONDS", Given.ParseSeconds, "Give up on one parse (120)");
  Add.flag("--dump-facts", Given.DumpFacts, "Print what the parses found, to standard error");
  Owner
      .add_flag_callback(
          "--no-cache", [&Given] { Given.Cache = false; },
          "Neither read nor write the cache of parses")
      ->group("Parsing");
}

static void addSharedOptions(CLI::App &Owner, Request &Asked) {
  Options Add(Owner, "Options");
  Add.text("--time-trace", "FILE", Asked.TraceFile, "Write where the time goes to FILE, as JSON");
  Add.toggle("strict", Asked.Given.Strict, "Also exit 3 if built code could not be checked");
  Add.list("--allow", "RULE", Asked.Given.Allowed, "Silence this rule everywhere; repeatable");
  Add.text("--config", "FILE", Asked.ConfigFile, "Read FILE in place of hipshift.toml");
  Add.flag("--no-config", Asked.NoConfig, "Ignore hipshift.toml");
  addTargetOptions(Owner, Asked.Given);
  addParseOptions(Owner, Asked.Given);
  addMessageOptions(Owner, Asked);
}

static void addTreeOptions(CLI::App &Owner, Request &Asked) {
  addOperand(Owner, Asked, "SRC", "The project's top folder");
  Options Add(Owner, "Options");
  Add.list("--only", "PATH...", Asked.Only, "Port these files or folders alone")
      ->allow_extra_args();
  Add.list("--exclude", "GLOB", Asked.Given.Excludes, "Leave these files unported; repeatable");
  Add.list("--keep-ignored", "GLOB", Asked.Given.KeptIgnored,
           "Take in these files, though git ignores them; repeatable");
  addSharedOptions(Owner, Asked);
}

static void addPort(CLI::App &Program, Request &Asked) {
  CLI::App &Port = addCommand(Program, Asked, Command::Port, "port",
                              "Port a project: its sources, headers and build files");
  Options Add(Port, "Options");
  Add.text("-o,--output", "OUT", Asked.Output, "Write the port to OUT, or bring it up to date");
  Add.flag("--in-place", Asked.InPlace, "Rewrite SRC itself; 'hipshift undo' takes it back");
  Add.flag("--diff", Asked.Diff, "Print a patch for 'git apply', and write nothing");
  Add.flag("--check", Asked.Check, "Write nothing, and exit 4 if the port is out of date");
  Add.flag("--force", Asked.Force, "Update OUT even if it is the port of another project");
  Add.flag("--verify", Asked.Verify, "Build the port, and port again with the real flags");
  addTreeOptions(Port, Asked);
  Port.footer("Example:\n  hipshift port my-project -o my-project-hip --offload-arch=gfx90a");
}

static void addConvert(CLI::App &Program, Request &Asked) {
  CLI::App &Convert = addCommand(Program, Asked, Command::Convert, "convert",
                                 "Convert single files, to standard output by default");
  Convert.add_option("FILE", Asked.Inputs, "Sources or headers; - is standard input")
      ->option_text("...")
      ->required();
  Options Add(Convert, "Options");
  Add.text("-o,--output", "PATH", Asked.Output, "Write to this file, or into this folder");
  Add.flag("--in-place", Asked.InPlace, "Rewrite the files; 'hipshift undo' takes it back");
  Add.text("--support-dir", "DIR", Asked.SupportFolder, "Put support headers in DIR/hipshift");
  Add.text("--depfile", "FILE", Asked.Depfile, "Write a Make rule that lists what was read");
  Add.text("--stdin-name", "NAME", Asked.StdinName, "The name of standard input (stdin.cu)");
  Add.flag("--launch-macro", Asked.LaunchMacro, "Write hipLaunchKernelGGL in place of <<< >>>");
  addSharedOptions(Convert, Asked);
  Convert.footer("Example:\n  hipshift convert kernel.cu -o kernel.hip");
}

static void addScan(CLI::App &Program, Request &Asked) {
  CLI::App &Scan = addCommand(Program, Asked, Command::Scan, "scan",
                              "Report what a port would do and leave, and write no port");
  Options Add(Scan, "Options");
  Add.choice("--format", {"text", "json", "sarif", "html"}, Asked.Format, "The report's form");
  Add.text("-o,--output", "FILE", Asked.Output, "Write the report here, not to standard output");
  addTreeOptions(Scan, Asked);
  Scan.footer("Example:\n  hipshift scan my-project --format html -o report.html");
}

static void addRunOptions(CLI::App &Owner, Request &Asked) {
  Options Add(Owner, "Running");
  Add.flag("--simulate", Asked.Simulate, "Use the simulator, even if there is a GPU");
  Add.text("--emulator", "COMMAND", Asked.Emulator, "Hand the command to this emulator instead");
  Add.flag("--no-checks", Asked.Unchecked, "Simulate faster, and find only what stops a program");
  Add.list("--allow", "RULE", Asked.Given.Allowed, "Silence this rule; repeatable");
  Add.text("--sarif", "FILE", Asked.SarifFile, "Simulate, and write the findings here as SARIF");
}

static void addRun(CLI::App &Program, Request &Asked) {
  CLI::App &Run = addCommand(Program, Asked, Command::Run, "run",
                             "Run ported programs, on the GPU or else on the simulator");
  // The words are taken as they are. As an option's values, CLI11 would split `[a,b]`.
  Run.prefix_command();
  Run.final_callback([&Run, &Asked] {
    Asked.Inputs = Run.remaining();
    if (!Asked.Inputs.empty() && Asked.Inputs.front().rfind('-', 0) == 0)
      throw CLI::ExtrasError({Asked.Inputs.front()});
  });
  addRunOptions(Run, Asked);
  Options Add(Run, "Running");
  Add.list("--offload-arch", "GPU", Asked.Given.Architectures,
           "Simulate gfx90a, gfx942 or gfx1100");
  Add.number("-j,--jobs", "N", Asked.Given.Jobs, "Simulate N blocks at once (one for each core)");

  addMessageOptions(Run, Asked);
  Run.footer("The command follows the options: a program, or a script or test driver that starts "
             "some.\n\nExample:\n  hipshift run -- ctest --test-dir build");
}

static void addVerify(CLI::App &Program, Request &Asked) {
  CLI::App &Verify = addCommand(Program, Asked, Command::Verify, "verify",
                                "Build a port with the HIP toolchain, and explain what fails");
  addOperand(Verify, Asked, "OUT", "The port's top folder");
  Options Add(Verify, "Options");
  Add.list("--offload-arch", "GPU", Asked.Given.Architectures,
           "Build for this GPU, not the port's default; repeatable");
  Add.text("--rocm-path", "DIR", Asked.Given.RocmPath, "Build with this ROCm");
  Add.list("-D", "NAME=VALUE", Asked.Given.Defines, "Pass a setting to CMake or Make; repeatable");
  Add.text("--build-dir", "DIR", Asked.BuildFolder, "Where CMake builds");
  Add.number("-j,--jobs", "N", Asked.Given.Jobs, "Run N jobs at once (one for each core)");
  CLI::Option *Run = Options(Verify, "Running")
                         .text("--run", "COMMAND", Asked.RunCommand,
                               "Build with line tables, and then run this command");
  addRunOptions(Verify, Asked);
  for (const char *Name : {"--simulate", "--emulator", "--no-checks", "--sarif", "--allow"})
    Verify.get_option(Name)->needs(Run);
  addMessageOptions(Verify, Asked);
}

static void addSmallCommands(CLI::App &Program, Request &Asked) {
  addOperand(addCommand(Program, Asked, Command::Explain, "explain",
                        "Say what a CUDA name maps to, or what a diagnostic means"),
             Asked, "NAME", "A CUDA name, header or library, or a rule's id");
  Options(*Program.get_subcommand("explain"), "Options")
      .list("--mappings", "FILE", Asked.Given.Mappings, "Add or replace table rows; repeatable");
  CLI::App &Undo =
      addCommand(Program, Asked, Command::Undo, "undo", "Take back the last --in-place run");
  Undo.add_option("PATH", Asked.Inputs, "A project's top folder, or single files")
      ->option_text("...")
      ->required();
  addMessageOptions(Undo, Asked);
  // These two have flags of their own kind, and never come this way.
  Program.add_subcommand("hipify-perl", "Take the flags of hipify-perl")->group("Commands");
  Program.add_subcommand("hipify-clang", "Take the flags of hipify-clang")->group("Commands");
}

static std::string complaint(const CLI::App &Program, const CLI::ParseError &Bad) {
  std::vector<CLI::App *> Chosen = Program.get_subcommands();
  if (!Chosen.empty())
    return Bad.what() + ("\nTry 'hipshift " + Chosen.front()->get_name() + " --help'.");
  std::vector<std::string> Unknown = Program.remaining();
  return (Unknown.empty() ? "no command was given" : "'" + Unknown.front() + "' is no command") +
         "\nTry 'hipshift --help'.";
}

std::variant<Request, Exit> parseCommandLine(llvm::ArrayRef<std::string> Arguments) {
  Request Asked;
  CLI::App Program("Ports CUDA projects to HIP, so that they build for AMD GPUs.", "hipshift");
  Program.get_formatter()->column_width(32);
  Program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  Program.get_formatter()->label("Positionals", "Arguments");
  Program.set_help_flag("-h,--help", "Print this help");
  Program.set_version_flag("--version", "hipshift " + toolVersion().str(), "Print the version");
  Program.require_subcommand(1);
  addPort(Program, Asked);
  addConvert(Program, Asked);
  addScan(Program, Asked);
  addVerify(Program, Asked);
  addRun(Program, Asked);
  addSmallCommands(Program, Asked);
  Program.footer("Exit codes:\n"
                 "  0  Output written\n"
                 "  1  I/O or internal failure, a merge conflict, or a build that fails\n"
                 "  2  Bad usage\n"
                 "  3  Output written, and manual work is left\n"
                 "  4  --check found the port out of date\n"
                 "  run exits as its command does, or 3 if the simulator found a fault,\n"
                 "  or 77 if it cannot tell\n\n"
                 "'hipshift COMMAND --help' lists a command's options.");
  llvm::ArrayRef<std::string> Words;
  if (!Arguments.empty() && Arguments.front() == "run") {
    Words = Arguments.drop_until([](const std::string &Word) { return Word == "--"; });
    Arguments = Arguments.drop_back(Words.size());
  }
  try {
    Program.parse(std::vector<std::string>(Arguments.rbegin(), Arguments.rend()));
  } catch (const CLI::Success &Answer) {
    std::ostringstream Text;
    Program.exit(Answer, Text, Text);
    llvm::outs() << Text.str();
    return Exit::Done;
  } catch (const CLI::ParseError &Bad) {
    llvm::errs() << "hipshift: error: " << complaint(Program, Bad) << '\n';
    return Exit::BadUsage;
  }
  // A `--` that follows the command's name is one of the command's own words.
  llvm::append_range(Asked.Inputs, Words.drop_front(Asked.Inputs.empty() && !Words.empty()));
  return Asked;
}

} // namespace hipshift
