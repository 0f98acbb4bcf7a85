#include "SimulatorLog.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Simulator/Channel.h"
#include "hipshift/Store/Disk.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hipshift {

static std::optional<Rule> ruleOf(sim::Finding Kind) {
  switch (Kind) {
  case sim::Finding::NotSimulated:
    return Rule::NotSimulated;
  case sim::Finding::DeviceFault:
    return Rule::DeviceFault;
  case sim::Finding::OutOfBounds:
    return Rule::OutOfBounds;
  case sim::Finding::MisalignedAccess:
    return Rule::MisalignedAccess;
  case sim::Finding::UseAfterFree:
    return Rule::UseAfterFree;
  case sim::Finding::StackOverrun:
    return Rule::StackOverrun;
  case sim::Finding::UnsetMemory:
    return Rule::UnsetMemory;
  case sim::Finding::SharedRace:
    return Rule::SharedRace;
  case sim::Finding::GlobalRace:
    return Rule::GlobalRace;
  case sim::Finding::DivergentBarrier:
    return Rule::DivergentBarrier;
  case sim::Finding::EndlessWait:
    return Rule::EndlessWait;
  case sim::Finding::MissingWait:
    return Rule::MissingWait;
  case sim::Finding::LostAtomic:
    return Rule::LostAtomic;
  }
  return std::nullopt;
}

/// `path:line`, or nothing.
static std::string describePlace(const json::Object &Remark) {
  std::optional<StringRef> Path = Remark.getString("path");
  return Path ? Path->str() + ":" + itostr(Remark.getInteger("line").value_or(0)) : "";
}

SimulatorLog::SimulatorLog(std::string Path, const std::string &Root, std::set<Rule> Allowed,
                           const Console &Screen)
    : Path(std::move(Path)), Allowed(std::move(Allowed)), Screen(Screen) {
  Found.Files = FileSet(Root);
}

Span SimulatorLog::findPlace(const json::Object &Remark) {
  SmallString<256> Source;
  if (sys::fs::real_path(Remark.getString("path").value_or(""), Source) ||
      !sys::fs::is_regular_file(Source))
    return {};
  std::string Name = Found.Files.relativePath(Source).value_or(Source.str().str());
  const File *Known = Found.Files.find(Name);
  if (!Known) {
    ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getFile(Source);
    if (!Text)
      return {};
    File Added;
    Added.Path = Added.DisplayPath = Name;
    Added.Text = (*Text)->getBuffer();
    Known = &Found.Files[Found.Files.add(std::move(Added))];
  }
  StringRef Text = Known->Text;
  uint32_t Start = 0;
  for (int64_t Line = Remark.getInteger("line").value_or(1); Line > 1 && Start < Text.size();
       --Line)
    Start = nextLineStart(Text, Start);
  if (Start == Text.size())
    return {}; // The file has changed since the build.
  size_t Column = std::max<int64_t>(Remark.getInteger("column").value_or(1), 1);
  uint32_t Begin = std::min<size_t>(Start + Column, nextLineStart(Text, Start)) - 1;
  return {Known->Id, Begin, Begin};
}

Error SimulatorLog::addFinding(int64_t Number, const json::Array &Remarks) {
  std::optional<Rule> Id = ruleOf(static_cast<sim::Finding>(Number));
  if (!Id || Remarks.empty() ||
      any_of(Remarks, [](const json::Value &Remark) { return !Remark.getAsObject(); }))
    return createStringError("a finding has an unknown form");
  Diagnostic Made;
  Made.Id = *Id;
  std::string Identity = itostr(Number);
  for (const json::Value &Item : Remarks) {
    const json::Object &Remark = *Item.getAsObject();
    std::string Text = Remark.getString("text").value_or("").str();
    std::string Place = describePlace(Remark);
    Span Where = findPlace(Remark);
    if (&Item == &Remarks.front()) {
      Made.Message = Text;
      Made.Where = Where;
      Made.Path = Where.valid() ? "" : Place;
      Identity += Place.empty() ? Text : "";
    } else {
      Made.note(Where, Where.valid() || Place.empty() ? Text : Place + ": " + Text);
    }
    Identity += "\n" + Place;
  }
  if (Allowed.count(*Id) || !Seen.insert(Identity).second)
    return Error::success();
  clearProgress();
  Screen.report(Found.Files, Made);
  Found.Diagnostics.push_back(std::move(Made));
  return Error::success();
}

void SimulatorLog::showProgress(const json::Object &Entry) {
  constexpr size_t NameBytes = 32;
  constexpr std::chrono::seconds BetweenLines(30);
  std::string Name = printable(Entry.getString("kernel").value_or("").take_front(NameBytes));
  size_t Done = Entry.getInteger("done").value_or(0), Total = Entry.getInteger("total").value_or(0);
  auto Now = std::chrono::steady_clock::now();
  // Between kernels the program may print, so only a running kernel has a line that changes.
  if (Screen.isTerminal() && Done < Total) {
    Screen.progress(Name + ", blocks", Done, Total);
    ShowsProgress = true;
    LastProgressLine = Now;
    return;
  }
  clearProgress();
  if (Now - LastProgressLine < BetweenLines)
    return;
  Screen.tell("hipshift: launch " + Twine(Entry.getInteger("launch").value_or(0)) + ", of " + Name +
              ", has run " + Twine(Done) + " of " + counted(Total, "block") + "\n");
  LastProgressLine = Now;
}

void SimulatorLog::clearProgress() {
  if (std::exchange(ShowsProgress, false))
    Screen.progress("", 1, 1);
}

Error SimulatorLog::readEntry(StringRef Line) {
  Expected<json::Value> Parsed = json::parse(Line);
  if (!Parsed)
    return Parsed.takeError();
  const json::Object *Entry = Parsed->getAsObject();
  if (!Entry)
    return createStringError("an entry is no object");
  if (const json::Array *Remarks = Entry->getArray("remarks"))
    return addFinding(Entry->getInteger("finding").value_or(-1), *Remarks);
  showProgress(*Entry);
  return Error::success();
}

Error SimulatorLog::showNews() {
  auto Log = readFile(Path);
  if (!Log)
    return Log.takeError();
  for (StringRef Rest = (*Log)->getBuffer().substr(BytesRead); Rest.contains('\n');) {
    auto [Line, After] = Rest.split('\n');
    BytesRead += Line.size() + 1;
    Rest = After;
    if (Error Bad = readEntry(Line))
      return createFileError(Path, std::move(Bad));
  }
  return Error::success();
}

} // namespace hipshift
