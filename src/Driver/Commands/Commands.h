// The commands, and what they share.
//
// A command returns an error when it can do nothing at all. Trouble with one file among several is
// a diagnostic, and shows in the exit code.

#ifndef HIPSHIFT_DRIVER_COMMANDS_COMMANDS_H
#define HIPSHIFT_DRIVER_COMMANDS_COMMANDS_H

#include "Request.h"
#include "hipshift/Driver/Pipeline.h"
#include "hipshift/Report/Terminal.h"
#include "hipshift/Store/Disk.h"

namespace hipshift {

/// An error for which the program exits with Exit::BadUsage.
class UsageError : public llvm::ErrorInfo<UsageError, llvm::StringError> {
public:
  static char ID;
  explicit UsageError(const llvm::Twine &Message)
      : ErrorInfo(Message, llvm::inconvertibleErrorCode()) {}
};

inline llvm::Error usageError(const llvm::Twine &Message) {
  return llvm::make_error<UsageError>(Message);
}

/// Standard error. Each call is one write, so that runs side by side do not mix their lines.
class Console {
public:
  explicit Console(const Request &Asked);

  TerminalStyle style() const { return Style; }
  void report(const FileSet &Files, llvm::ArrayRef<Diagnostic> Diagnostics) const;
  /// Prints whole lines, unless the user asked for quiet.
  void tell(const llvm::Twine &Lines) const;
  /// Draws only on a terminal.
  void progress(llvm::StringRef Stage, size_t Done, size_t Total) const;

private:
  TerminalStyle Style;
  bool Quiet;
  bool IsTerminal;
};

/// The command line's settings over those of hipshift.toml, which is looked for in Folder and, if
/// Upwards, in the folders above it.
llvm::Expected<Settings> loadSettings(const Request &Asked, llvm::StringRef Folder, bool Upwards);
llvm::Expected<std::vector<std::string>> checkedArchitectures(const Settings &Chosen);
llvm::Expected<PortOptions> makePortOptions(const Settings &Chosen, const Console &Screen);

/// Runs the pipeline, and joins its diagnostics to those Found before it.
llvm::Expected<Port> makePort(FileSet Files, std::vector<Diagnostic> Found,
                              const PortOptions &Options, const Settings &Chosen);
Exit exitCodeFor(llvm::ArrayRef<Diagnostic> Diagnostics, const Settings &Chosen);

llvm::Expected<FolderLock> lockFolder(const std::string &Folder, const Console &Screen);
/// Is this a stream such as /dev/stdout or a pipe, which is written to and never replaced?
bool isDevice(llvm::StringRef Path);
/// Writes a file or device that the user named for output.
llvm::Error writeNamedFile(llvm::StringRef Path, llvm::StringRef Text,
                           std::optional<unsigned> Mode = {});

/// A project that was read and ported in memory.
struct PortedTree {
  Port Made;
  Settings Chosen;
  std::vector<std::string> Architectures;
  std::vector<std::string> Only;
  std::vector<std::string> Unreadable;
  std::vector<std::string> BuildFolders;
};

/// Output is the port's own folder, resolved, if there is one.
llvm::Expected<PortedTree> portTree(const Request &Asked, const Console &Screen,
                                    llvm::StringRef Output = {});
/// Is Path the folder itself, or inside it?
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

llvm::Expected<Exit> runPort(const Request &Asked);
llvm::Expected<Exit> runUndo(const Request &Asked);
llvm::Expected<Exit> runConvert(const Request &Asked);
llvm::Expected<Exit> runScan(const Request &Asked);
llvm::Expected<Exit> runVerify(const Request &Asked);
llvm::Expected<Exit> runExplain(const Request &Asked);

/// Is this the name of one of hipify's tools or wrapper scripts?
bool isHipifyName(llvm::StringRef Name);
llvm::Expected<Exit> runHipify(llvm::StringRef Name, llvm::ArrayRef<std::string> Arguments);

} // namespace hipshift

#endif
