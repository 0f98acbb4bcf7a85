#include "Workers.h"
#include "hipshift/Core/TimeTrace.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/raw_ostream.h"
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <new>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

using namespace llvm;

namespace hipshift {
namespace {

constexpr int OutOfMemory = 12;

struct Worker {
  std::function<void(Expected<std::string>)> Done;
  pid_t Process;
  int Pipe;
  std::string Output;
};

Error machineError(const Twine &What) {
  return make_error<MachineError>(What, inconvertibleErrorCode());
}

[[noreturn]] void serve(int Pipe, const ParserOptions &Options, function_ref<std::string()> Work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  clearenv();
  std::set_new_handler([] { _exit(OutOfMemory); });
  install_bad_alloc_error_handler([](void *, const char *, bool) { _exit(OutOfMemory); });
  for (int Signal : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGTRAP, SIGALRM, SIGPROF, SIGINT, SIGTERM})
    std::signal(Signal, SIG_DFL);
  // The limit counts processor time, so that a busy machine gives the same port. The clock only
  // ends a worker that waits.
  constexpr unsigned PatienceFactor = 5;
  itimerval Limit{{}, {static_cast<time_t>(Options.Seconds), 0}};
  setitimer(ITIMER_PROF, &Limit, nullptr);
  alarm(PatienceFactor * Options.Seconds);
  raw_fd_ostream Out(Pipe, /*shouldClose=*/false);
  restartTrace();
  Out << Work();
  saveTracePart(Options.TraceParts);
  Out.flush();
  _exit(Out.has_error() ? 1 : 0);
}

Expected<Worker> start(function_ref<std::string()> Work, const ParserOptions &Options,
                       ArrayRef<Worker> Others) {
  std::array<int, 2> Ends{};
  if (pipe2(Ends.data(), O_CLOEXEC) != 0)
    return machineError("Clang could not be started (" + sys::StrError() + ")");
  pid_t Process = fork();
  if (Process == 0) {
    close(Ends[0]);
    for (const Worker &Other : Others)
      close(Other.Pipe);
    serve(Ends[1], Options, Work);
  }
  std::string Cause = sys::StrError();
  close(Ends[1]);
  if (Process > 0)
    return Worker{{}, Process, Ends[0], {}};
  close(Ends[0]);
  return machineError("Clang could not be started (" + Cause + ")");
}

/// Returns false once the worker has closed its end.
bool receive(Worker &Each) {
  std::array<char, 65536> Buffer;
  ssize_t Size = sys::RetryAfterSignal(-1, ::read, Each.Pipe, Buffer.data(), Buffer.size());
  if (Size > 0)
    Each.Output.append(Buffer.data(), Size);
  return Size > 0;
}

Expected<std::string> finish(Worker &Each, unsigned Seconds) {
  close(Each.Pipe);
  int Status = 0;
  if (sys::RetryAfterSignal(-1, ::waitpid, Each.Process, &Status, 0) < 0)
    return machineError("Clang's worker was lost (" + sys::StrError() + ")");
  if (WIFEXITED(Status) && WEXITSTATUS(Status) == OutOfMemory)
    return machineError("Clang ran out of memory");
  if (WIFSIGNALED(Status) && is_contained({SIGKILL, SIGTERM, SIGXFSZ, SIGXCPU}, WTERMSIG(Status)))
    return machineError(Twine("Clang was ended from outside (") + strsignal(WTERMSIG(Status)) +
                        ")");
  if (WIFSIGNALED(Status) && (WTERMSIG(Status) == SIGALRM || WTERMSIG(Status) == SIGPROF))
    return createStringError("Clang did not finish in " + Twine(Seconds) + " s");
  if (WIFSIGNALED(Status))
    return createStringError(Twine("Clang crashed (") + strsignal(WTERMSIG(Status)) + ")");
  if (WEXITSTATUS(Status) != 0)
    return createStringError("Clang stopped with status " + Twine(WEXITSTATUS(Status)));
  return std::move(Each.Output);
}

} // namespace

size_t workerCount(const ParserOptions &Options) {
  return hardware_concurrency(Options.Jobs).compute_thread_count();
}

Expected<std::string> runInWorker(function_ref<std::string()> Work, const ParserOptions &Options) {
  Expected<Worker> Own = start(Work, Options, {});
  if (!Own)
    return Own.takeError();
  // The worker has a clock of its own, so this process need not be ended for waiting.
  unsigned Left = alarm(0);
  while (receive(*Own)) {
  }
  alarm(Left);
  return finish(*Own, Options.Seconds);
}

void runInWorkers(function_ref<std::optional<Task>()> Next, const ParserOptions &Options) {
  size_t Limit = workerCount(Options);
  std::vector<Worker> Running;
  for (std::optional<Task> Waiting;;) {
    if (!Waiting && Running.size() < Limit)
      Waiting = Next();
    if (Waiting && Running.size() < Limit) {
      if (Expected<Worker> New = start(Waiting->Work, Options, Running)) {
        New->Done = std::move(Waiting->Done);
        Running.push_back(std::move(*New));
        Waiting.reset();
      } else if (Running.empty()) {
        Waiting->Done(New.takeError());
        Waiting.reset();
      } else {
        // The machine has room for no more at once, so this one waits for its turn.
        consumeError(New.takeError());
        Limit = Running.size();
      }
      continue;
    }
    if (Running.empty())
      return;
    std::vector<pollfd> Pipes;
    Pipes.reserve(Running.size());
    for (const Worker &Each : Running)
      Pipes.push_back({Each.Pipe, POLLIN, 0});
    poll(Pipes.data(), Pipes.size(), -1);
    for (size_t Index : reverse(seq(Running.size()))) {
      if (Pipes[Index].revents == 0 || receive(Running[Index]))
        continue;
      Running[Index].Done(finish(Running[Index], Options.Seconds));
      Running.erase(Running.begin() + static_cast<ptrdiff_t>(Index));
    }
  }
}

} // namespace hipshift
