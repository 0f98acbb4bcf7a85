// What the user asked for, as plain values.

#ifndef HIPSHIFT_DRIVER_COMMANDS_REQUEST_H
#define HIPSHIFT_DRIVER_COMMANDS_REQUEST_H

#include "llvm/ADT/ArrayRef.h"
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace hipshift {

/// `run` also passes on the status of its command, which may be any other number.
enum class Exit : uint8_t {
  Done = 0,
  Failed = 1,
  BadUsage = 2,
  ManualWork = 3,
  OutOfDate = 4,
  CannotTell = 77
};

/// The options that hipshift.toml may also hold. An empty one was not given.
struct Settings {
  std::vector<std::string> Architectures;
  std::vector<std::string> IncludeFolders;
  std::vector<std::string> ForcedIncludes;
  std::vector<std::string> Defines;
  std::vector<std::string> Excludes;
  std::vector<std::string> KeptIgnored; ///< Globs for ignored files that are part of the project.
  std::vector<std::string> Mappings;
  std::vector<std::string> Allowed; ///< Rules whose diagnostics are not shown.
  std::string Standard;
  std::string RocmVersion;
  std::string RocmPath;
  std::string CudaPath;
  std::string CompileCommands;
  /// Under `port --verify`: where the port was built, and a list of that build's commands.
  std::string BuiltIn;
  std::string BuiltCommands;
  std::string Switch;
  std::optional<bool> KeepCuda;
  std::optional<bool> FullSupport;
  std::optional<bool> Lexical;
  std::optional<bool> Strict;
  std::optional<bool> Cache;
  std::optional<unsigned> Jobs;
  std::optional<unsigned> ParseSeconds;
  bool DumpFacts = false;                  ///< Only from the command line.
  std::string TraceParts;                  ///< Under --time-trace, the folder for the workers.
  std::vector<std::string> AllowedByFile;  ///< Those of Allowed that File names.
  std::vector<std::string> ExcludedByFile; ///< Likewise of Excludes.
  std::string File;                        ///< The hipshift.toml that was read, if one was.
};

enum class Command : uint8_t { Port, Undo, Convert, Scan, Verify, Run, Explain };

struct Request {
  Command Which = Command::Port;
  std::vector<std::string> Inputs;
  std::string Output;
  Settings Given;
  std::string ConfigFile;
  bool NoConfig = false;

  bool InPlace = false;
  bool Diff = false;
  bool Check = false;
  bool Verify = false;
  bool Force = false;
  std::vector<std::string> Only;

  std::string SupportFolder;
  std::string Depfile;
  std::string StdinName = "stdin.cu";
  bool LaunchMacro = false;

  std::string Format = "text";
  std::string BuildFolder;

  bool Simulate = false;
  bool Unchecked = false;
  std::string Emulator;
  std::string RunCommand; ///< For a shell, after `verify` has built.
  std::string SarifFile;

  std::string TraceFile;
  std::string Colour = "auto";
  bool Quiet = false;
  bool Verbose = false;
  bool Silent = false; ///< Not even diagnostics. For a run that is one step of another.
};

/// Gives an exit code if it has answered by itself, with help or with a complaint.
std::variant<Request, Exit> parseCommandLine(llvm::ArrayRef<std::string> Arguments);

} // namespace hipshift

#endif
