#include "Simulator/Runtime/Waits.h"
#include "Simulator/Check/Checks.h"
#include "Simulator/Runtime/Api.h"
#include "llvm/Support/xxhash.h"
#include <algorithm>
#include <sys/mman.h>
#include <ucontext.h>

namespace hipshift::sim {
namespace {

u64 pageOf(u64 Address) { return Address / PageBytes * PageBytes; }

/// Zero if the program has given the memory back to the system.
u64 hashOf(u64 Begin, u64 End) {
  if (msync(bytesAt(pageOf(Begin)), End - pageOf(Begin), MS_ASYNC))
    return 0;
  return llvm::xxh3_64bits({bytesAt(Begin), End - Begin});
}

} // namespace

void StreamClock::join(const StreamClock &Other) {
  for (auto [Stream, Count] : Other)
    (*this)[Stream] = std::max((*this)[Stream], Count);
}

bool StreamClock::covers(u64 Stream, u64 Count) const {
  auto Entry = find(Stream);
  return Entry != end() && Entry->second >= Count;
}

Waits::Waits() {
  std::atexit([] { the<Waits>().reportNeverAwaited(); });
}

void Waits::reportNeverAwaited() {
  std::unique_lock Lock(the<std::recursive_mutex>(), std::try_to_lock);
  if (!Lock)
    return;
  protect(PROT_READ | PROT_WRITE);
  for (const Unfinished &Entry : std::exchange(Entries, {}))
    if (Entry.Kind == Unfinished::CopyToPageable)
      report(Finding::MissingWait,
             {{"the program never waits for this asynchronous copy, so its result may never arrive",
               Entry.Call.place()}});
}

void Waits::protect(int Access) {
  for (const Unfinished &Entry : Entries)
    if (Entry.PagesBegin < Entry.PagesEnd)
      mprotect(bytesAt(Entry.PagesBegin), Entry.PagesEnd - Entry.PagesBegin, Access);
}

void Waits::run(u64 Stream, const StreamClock &Clock, const std::function<void()> &Work) {
  if (!Depth++)
    protect(PROT_READ | PROT_WRITE);
  u64 OuterStream = std::exchange(this->Stream, Stream);
  StreamClock OuterClock = std::exchange(this->Clock, Clock);
  HasCall = false;
  Work();
  this->Stream = OuterStream;
  this->Clock = std::move(OuterClock);
  if (!--Depth)
    protect(PROT_NONE);
}

void Waits::add(Unfinished Entry) {
  Entry.Stream = Stream;
  Entry.Count = Clock[Stream];
  if (Entry.Kind != Unfinished::KernelWrite) {
    if (!std::exchange(HasCall, true))
      Call = HostTrace::take();
    Entry.Call = Call;
  }
  // The system cannot read a closed page either, so a copy closes none that it shares.
  const MemoryRegion *Region = Entry.Region;
  bool OwnsPages = Region && !Region->Mapping.empty();
  bool Widens = OwnsPages && Entry.Kind == Unfinished::KernelWrite;
  bool ReachesEnd = OwnsPages && Entry.End == Region->Start + Region->Size;
  if (Entry.Kind != Unfinished::CopyFromPageable) {
    Entry.PagesBegin = Widens ? pageOf(Entry.Begin) : roundUp(Entry.Begin, PageBytes);
    Entry.PagesEnd = Widens || ReachesEnd ? roundUp(Entry.End, PageBytes) : pageOf(Entry.End);
  }
  if (Entry.PagesBegin < Entry.PagesEnd && !std::exchange(HandlesFaults, true)) {
    struct sigaction Action = {};
    Action.sa_sigaction = onFault;
    Action.sa_flags = SA_SIGINFO | SA_NODEFER;
    sigaction(SIGSEGV, &Action, &Previous);
  }
  Entries.push_back(std::move(Entry));
  // Every entry costs each later call some time, so the oldest are taken as finished.
  constexpr size_t MostEntries = 32;
  if (Entries.size() > MostEntries) {
    finish(Entries.front());
    Entries.pop_front();
  }
}

void Waits::finish(Unfinished &Entry) {
  if (Entry.Kind < Unfinished::CopyToPageable)
    return;
  if (hashOf(Entry.Begin, Entry.End) != Entry.Hash)
    report(Finding::MissingWait,
           {{format("the host changes or frees the %s of this asynchronous copy before it has "
                    "waited for it",
                    Entry.Kind == Unfinished::CopyToPageable ? "destination" : "source"),
             Entry.Call.place()}});
  else
    std::ranges::copy(Entry.Data, bytesAt(Entry.Begin));
}

template <class Predicate> void Waits::finishIf(Predicate Matches) {
  if (std::ranges::none_of(Entries, Matches))
    return;
  if (!Depth)
    protect(PROT_READ | PROT_WRITE);
  std::erase_if(Entries, [&](Unfinished &Entry) {
    if (!Matches(Entry))
      return false;
    finish(Entry);
    return true;
  });
  if (!Depth)
    protect(PROT_NONE);
}

void Waits::waitFor(const StreamClock &Awaited, bool Blocks) {
  if (InCallback && Blocks && Awaited.covers(Stream, Clock[Stream]))
    stop(Finding::EndlessWait,
         {{"this call waits for a stream from inside that stream's own callback, which never ends",
           HostTrace::take().place()}});
  finishIf([&](const Unfinished &Entry) { return Awaited.covers(Entry.Stream, Entry.Count); });
}

void Waits::forget(const MemoryRegion &Region) {
  finishIf([&](const Unfinished &Entry) { return Entry.Region == &Region; });
}

void Waits::noteLaunch(const LaunchChecks &Launch) {
  if (Launch.SignalsHost)
    return waitFor(Clock, false);
  for (const auto &[Region, Span] : Launch.HostVisibleWrites) {
    // A loop of launches writes the same span again and again.
    finishIf([&](const Unfinished &Entry) {
      return Entry.Region == Region && Entry.Begin >= Span.first && Entry.End <= Span.second &&
             Entry.Stream == Stream;
    });
    add({Unfinished::KernelWrite, Span.first, Span.second, Region, Launch.FirstBlock,
         Launch.EndBlock});
  }
}

void Waits::noteLibraryWrite(const MemoryRegion &Region, u64 Start, u64 Size) {
  add({Unfinished::LibraryWrite, Start, Start + Size, &Region});
}

void Waits::copy(u8 *To, const u8 *From, u64 Size) {
  // An earlier copy of the same bytes comes first.
  finishIf([&](const Unfinished &Entry) {
    auto Overlaps = [&](const u8 *Start) {
      return Entry.Begin < u64(Start) + Size && u64(Start) < Entry.End;
    };
    return Entry.Kind >= Unfinished::CopyToPinned &&
           (Overlaps(To) || (Entry.Kind == Unfinished::CopyToPageable && Overlaps(From)));
  });
  checkCopy(To, From, Size);
  const MemoryRegion *Target = the<MemoryMap>().find(To), *Source = the<MemoryMap>().find(From);
  if (Blocking || !the<Options>().Checks || (!Target && !Source)) {
    std::memmove(To, From, Size);
    return;
  }
  u64 Begin = u64(Target ? From : To), End = Begin + Size;
  if (!Target) {
    fillJunk(To, Size);
    add({.Kind = Unfinished::CopyToPageable,
         .Begin = Begin,
         .End = End,
         .Data = {From, From + Size},
         .Hash = hashOf(Begin, End)});
    return;
  }
  std::memmove(To, From, Size);
  if (!Source)
    add({.Kind = Unfinished::CopyFromPageable,
         .Begin = Begin,
         .End = End,
         .Hash = hashOf(Begin, End)});
  // HIP copies between two buffers of the host before the call returns.
  else if (Target->isHostVisible() && !Source->isHostVisible())
    add({Unfinished::CopyToPinned, u64(To), u64(To) + Size, Target});
}

void Waits::callHost(const std::function<void()> &Callback) {
  // The callback sees the stream's results, and may tell any other thread that they are there.
  waitFor(Clock, false);
  bool WasInCallback = std::exchange(InCallback, true);
  Callback();
  InCallback = WasInCallback;
}

bool Waits::handleTouch(u64 Address, u64 Instruction, bool Writes) {
  auto Lock = lockRuntime();
  auto Closes = [&](const Unfinished &Entry) {
    return Address >= Entry.PagesBegin && Address < Entry.PagesEnd;
  };
  if (std::ranges::none_of(Entries, Closes)) {
    // Another thread may have opened the page while this one waited for the lock.
    static thread_local u64 Retried = 0;
    return std::exchange(Retried, Address) != Address;
  }
  protect(PROT_READ | PROT_WRITE);
  bool Reported = false;
  for (Unfinished &Entry : std::views::reverse(Entries)) {
    if (!Closes(Entry))
      continue;
    const sim::Instruction *Store =
        Entry.Kind == Unfinished::KernelWrite
            ? findWriter(*Entry.Region, Address, Entry.FirstBlock, Entry.EndBlock)
            : nullptr;
    bool Copied =
        Entry.Kind != Unfinished::KernelWrite && Address >= Entry.Begin && Address < Entry.End;
    if ((Store || Copied) && !std::exchange(Reported, true)) {
      const char *Writer = Store                                    ? "kernel"
                           : Entry.Kind == Unfinished::LibraryWrite ? "library call"
                                                                    : "copy";
      std::vector<Remark> Remarks{
          {format("the host %s this memory before it has waited for the %s that writes it",
                  Writes ? "writes" : "reads", Writer),
           HostTrace::takeFrom(Instruction).place()}};
      if (SourcePlace Place = Store ? Store->place() : Entry.Call.place(); Place.Line)
        Remarks.push_back(
            {Store ? "the kernel writes it here" : format("the %s starts here", Writer), Place});
      report(Finding::MissingWait, Remarks);
    }
    // One touch is enough, whether it was a fault or was of other bytes in those pages.
    Entry.PagesEnd = Entry.PagesBegin;
  }
  protect(PROT_NONE);
  return true;
}

void Waits::onFault(int, siginfo_t *Info, void *Context) {
  constexpr greg_t WriteBit = 2;
  const greg_t *Registers = static_cast<ucontext_t *>(Context)->uc_mcontext.gregs;
  int SavedErrno = errno;
  Waits &Self = the<Waits>();
  bool Handled =
      Info->si_code == SEGV_ACCERR &&
      Self.handleTouch(u64(Info->si_addr), Registers[REG_RIP], Registers[REG_ERR] & WriteBit);
  if (!Handled) {
    // The fault is the program's own. It comes again, and goes where it would have gone.
    sigaction(SIGSEGV, &Self.Previous, nullptr);
    if (Info->si_code <= 0)
      raise(SIGSEGV);
  }
  errno = SavedErrno;
}

} // namespace hipshift::sim
