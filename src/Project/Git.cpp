#include "hipshift/Project/Git.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <unistd.h>

using namespace llvm;

namespace hipshift {

/// A hook that runs hipshift has variables that point git at its own repository and index.
static std::vector<StringRef> gitEnvironment() {
  std::vector<StringRef> Variables{"LC_ALL=C", "GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0"};
  for (char **Variable = environ; *Variable; ++Variable)
    if (StringRef Name = StringRef(*Variable).split('=').first;
        Name != "LC_ALL" && (!Name.starts_with("GIT_") || Name.starts_with("GIT_CONFIG") ||
                             Name == "GIT_CEILING_DIRECTORIES"))
      Variables.emplace_back(*Variable);
  return Variables;
}

Expected<GitFolder::Answer> GitFolder::ask(ArrayRef<StringRef> Arguments) const {
  ErrorOr<std::string> Git = sys::findProgramByName("git");
  if (!Git)
    return createStringError("'" + Folder +
                             "' is in a git repository, but git is not installed to say what it "
                             "ignores; install git, or pass --keep-ignored '*'");
  std::array<SmallString<128>, 2> Paths;
  std::array<FileRemover, 2> Removers;
  for (auto [Path, Remover] : zip(Paths, Removers)) {
    if (std::error_code Failed = sys::fs::createTemporaryFile("hipshift-git", "", Path))
      return createStringError("cannot make a temporary file: " + Failed.message());
    Remover.setFile(Path);
  }
  std::string Trust = "safe.directory=" + Trusted;
  std::vector<StringRef> Command{*Git, "-C", Folder};
  for (StringRef Setting : {"core.fsmonitor=false", "protocol.allow=never"})
    Command.insert(Command.end(), {"-c", Setting});
  if (!Trusted.empty())
    Command.insert(Command.end(), {"-c", Trust});
  append_range(Command, Arguments);
  std::string Trouble;
  Answer Given;
  Given.Code = sys::ExecuteAndWait(*Git, Command, gitEnvironment(),
                                   {StringRef(""), Paths[0].str(), Paths[1].str()}, 0, 0, &Trouble);
  if (Given.Code < 0)
    return createStringError("cannot run git: " + Trouble);
  for (auto [Path, Text] : zip(Paths, std::array{&Given.Output, &Given.Complaint})) {
    auto Buffer = MemoryBuffer::getFile(Path);
    if (!Buffer)
      return createFileError(Path, Buffer.getError());
    *Text = (*Buffer)->getBuffer();
  }
  return Given;
}

static Error gitFailed(StringRef Folder, StringRef Complaint) {
  return createStringError("git cannot read '" + Folder + "': " + Complaint.split('\n').first +
                           "; mend that, or pass --keep-ignored '*'");
}

Expected<std::string> GitFolder::output(ArrayRef<StringRef> Arguments) const {
  Expected<Answer> Given = ask(Arguments);
  if (!Given)
    return Given.takeError();
  if (Given->Code != 0)
    return gitFailed(Folder, Given->Complaint);
  return std::move(Given->Output);
}

Expected<std::optional<GitFolder>> GitFolder::open(StringRef Folder) {
  StringRef Top = Folder;
  while (!Top.empty() && !sys::fs::exists(Top + "/.git"))
    Top = sys::path::parent_path(Top);
  if (Top.empty())
    return std::nullopt;
  GitFolder Opened;
  Opened.Folder = Folder;
  // Git refuses another user's repository, as in a container. This one is the project's own.
  sys::fs::file_status Project;
  sys::fs::file_status Repository;
  if (!sys::fs::status(Folder, Project) && !sys::fs::status(Top + "/.git", Repository) &&
      Project.getUser() == Repository.getUser())
    Opened.Trusted = Top;
  Expected<Answer> Ignored = Opened.ask({"check-ignore", "--quiet", "."});
  if (!Ignored)
    return Ignored.takeError();
  // A submodule that was copied out of its repository keeps a `.git` that leads nowhere.
  if (StringRef(Ignored->Complaint).contains("not a git repository"))
    return std::nullopt;
  if (Ignored->Code > 1)
    return gitFailed(Folder, Ignored->Complaint);
  // A pattern such as `*` also matches the repository's own top.
  Expected<std::string> Prefix =
      Ignored->Code == 0 ? Opened.output({"rev-parse", "--show-prefix"}) : std::string();
  if (!Prefix)
    return Prefix.takeError();
  return StringRef(*Prefix).trim().empty() ? std::optional(Opened) : std::nullopt;
}

Expected<std::vector<std::string>> GitFolder::ignored() const {
  Expected<std::string> List =
      output({"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"});
  if (!List)
    return List.takeError();
  std::vector<std::string> Paths;
  for (StringRef Path : split(*List, '\0'))
    if (!Path.empty() && Path != "./")
      Paths.push_back(Path.rtrim('/').str());
  return Paths;
}

Expected<bool> GitFolder::tracks(StringRef Path) const {
  Expected<std::string> Listed = output({"--literal-pathspecs", "ls-files", "--", Path});
  if (!Listed)
    return Listed.takeError();
  return !Listed->empty();
}

Expected<std::optional<std::string>>
GitFolder::findVersion(StringRef Path, function_ref<bool(StringRef)> IsWanted) const {
  Expected<Answer> Commits =
      ask({"--literal-pathspecs", "rev-list", "--all", "--max-count=100", "--", Path});
  if (!Commits)
    return Commits.takeError();
  SmallVector<StringRef> Revisions{""}; // The index.
  SplitString(Commits->Output, Revisions);
  for (StringRef Revision : Revisions) {
    Expected<Answer> Version = ask({"cat-file", "blob", (Revision + ":./" + Path).str()});
    if (!Version)
      return Version.takeError();
    if (Version->Code == 0 && IsWanted(Version->Output))
      return std::move(Version->Output);
  }
  return std::nullopt;
}

} // namespace hipshift
