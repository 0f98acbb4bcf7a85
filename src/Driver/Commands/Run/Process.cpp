// LLVM's ExecuteAndWait cannot set the folder, and loses the number of a signal.

#include "Process.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace hipshift {

static std::vector<char *> pointersTo(std::vector<std::string> &Words) {
  std::vector<char *> Pointers;
  Pointers.reserve(Words.size() + 1);
  for (std::string &Word : Words)
    Pointers.push_back(Word.data());
  Pointers.push_back(nullptr);
  return Pointers;
}

static Expected<pid_t> spawn(Invocation Call, const sigset_t &Blocked) {
  std::vector<std::string> Environment;
  for (char **Entry = environ; *Entry; ++Entry)
    if (!Call.Variables.count(StringRef(*Entry).split('=').first.str()))
      Environment.emplace_back(*Entry);
  for (const auto &[Name, Value] : Call.Variables)
    Environment.push_back(Name + "=" + Value);

  // Nor can posix_spawn set it before glibc 2.29.
  if (!Call.Folder.empty())
    Call.Words.insert(Call.Words.begin(),
                      {"/bin/sh", "-c", R"(cd -- "$0" && exec "$@")", Call.Folder});
  sigset_t Restored; // hipshift ignores it for its own sake.
  sigemptyset(&Restored);
  sigaddset(&Restored, SIGXFSZ);
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setsigmask(&Attributes, &Blocked);
  posix_spawnattr_setsigdefault(&Attributes, &Restored);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t Child = 0;
  int Failure = posix_spawnp(&Child, Call.Words.front().c_str(), nullptr, &Attributes,
                             pointersTo(Call.Words).data(), pointersTo(Environment).data());
  posix_spawnattr_destroy(&Attributes);
  if (Failure)
    return createStringError("cannot run '" + Call.Words.front() + "': " + sys::StrError(Failure));
  return Child;
}

Expected<int> runAndWatch(const Invocation &Call, function_ref<void()> Meanwhile) {
  sigset_t Awaited, Before;
  sigemptyset(&Awaited);
  for (int Signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM})
    sigaddset(&Awaited, Signal);
  pthread_sigmask(SIG_BLOCK, &Awaited, &Before);
  scope_exit Unblock([&] { pthread_sigmask(SIG_SETMASK, &Before, nullptr); });
  Expected<pid_t> Child = spawn(Call, Before);
  if (!Child)
    return Child.takeError();
  for (;; Meanwhile()) {
    constexpr timespec Interval{0, 250'000'000};
    siginfo_t Sender;
    int Signal = sigtimedwait(&Awaited, &Sender, &Interval);
    // What the terminal sends has reached the command already.
    if (Signal > 0 && Signal != SIGCHLD && Sender.si_code != SI_KERNEL)
      kill(*Child, Signal);
    int Status = 0;
    pid_t Ended = waitpid(*Child, &Status, WNOHANG);
    if (Ended < 0)
      return createStringError("cannot wait for '" + Call.Words.front() + "': " + sys::StrError());
    if (Ended)
      return WIFSIGNALED(Status) ? 128 + WTERMSIG(Status) : WEXITSTATUS(Status);
  }
}

} // namespace hipshift
