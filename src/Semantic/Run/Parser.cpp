#include "hipshift/Semantic/Parser.h"
#include "FrontEnd.h"
#include "PassQueue.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

struct Parser::State {
  State(ParserOptions Given, Toolchain Found)
      : Options(std::move(Given)), Tools(std::move(Found)), Store(Options.CacheFolder) {}

  ParserOptions Options;
  Toolchain Tools;
  Cache Store;
  Preambles Shared{Tools, Store};
  std::vector<ReleaseGap> Gaps;
  /// Covers what all parses share: this program, the system's folders and the gaps.
  std::string CommonKey;
  bool ParsedAny = false;
  /// How often each key was asked for. Such parses differ only in a generated header, and each
  /// needs an entry of its own.
  StringMap<unsigned> Attempts;
  /// What a check could not share in one draft, it is not offered in the next.
  struct Limit : Sharing {
    const Preambles::Layer *Top = nullptr; ///< Of smaller layers, in place of its usual ones.
  };
  std::map<std::tuple<FileId, uint16_t, Side, unsigned>, Limit> Limits;

  std::string askWorker(function_ref<std::string()> Work) const;
  void prepare(Freshness &Fresh);
  void findGaps(Freshness &Fresh);
  bool isNewest(const Check &What) const { return What.Rocm == Tools.Releases.front().Major; }
  std::string nextKey(const Draft &Text, const ParseJob &Job);
  std::optional<PassResult> cached(const std::string &Key, Freshness &Fresh) const;
  std::string store(PassResult Found, const std::string &Key) const;
  Limit &limitOf(const ParseJob &Job);
  void narrow(const ParseJob &Job, const Preambles::Layer &Top, Sharing Allowed, Freshness &Fresh);
  void runPasses(Freshness &Fresh, ArrayRef<const ParseJob *> Jobs, ArrayRef<std::string> Keys,
                 function_ref<void(size_t Index, StringRef Result)> Done);
  ParseResult conclude(PassResult Found, const ParseJob &Job, const Draft &Text) const;
};

/// Empty if the worker failed. That only costs time, and a parse then names the cause.
std::string Parser::State::askWorker(function_ref<std::string()> Work) const {
  return expectedToOptional(runInWorker(Work, Options)).value_or("");
}

void Parser::State::findGaps(Freshness &Fresh) {
  std::vector<std::string> Words = {"gaps", Tools.Program, Tools.ResourceFolder,
                                    Tools.SystemFolders};
  for (const Release &Rocm : Tools.Releases)
    Words.push_back(Rocm.Root);
  std::string Key = Cache::key(Words);
  std::optional<ReleaseGaps> Found = Wire::read<ReleaseGaps>(Store.load(Key).value_or(""));
  if (!Found || !Fresh.allHold(Found->Seen)) {
    std::string Bytes = askWorker([&] {
      std::optional<ReleaseGaps> New = findReleaseGaps(Tools, Fresh.draft());
      return New ? Wire::write(std::move(*New)) : "";
    });
    Found = Wire::read<ReleaseGaps>(Bytes);
    if (Found)
      Store.store(Key, Bytes);
  }
  if (Found)
    Gaps = std::move(Found->ToOlder);
}

void Parser::State::prepare(Freshness &Fresh) {
  if (Store.enabled())
    Tools.SystemFolders = askWorker([&] { return findSystemFolders(Tools, Fresh.draft()); });
  if (Tools.SystemFolders.empty() || Tools.Program.empty())
    Store = Cache("");
  if (Tools.Releases.size() > 1)
    findGaps(Fresh);
  CommonKey = Cache::key({Tools.Program, Tools.SystemFolders, Wire::write(Gaps)});
}

std::string Parser::State::nextKey(const Draft &Text, const ParseJob &Job) {
  std::vector<std::string> Words = {CommonKey,
                                    Text.Files.absolutePath(Text.Files[Job.What.File].Path),
                                    utostr(Job.Digest), utostr(Job.MayPostpone)};
  append_range(Words, Tools.sharedArguments(Job.What));
  append_range(Words, Tools.ownArguments(Job));
  for (const auto *Names : {&Job.Watched.Names, &Job.Watched.Callees, &Job.Watched.Members})
    Words.push_back(join(*Names, " "));
  std::string Key = Cache::key(Words);
  return Key + "-" + utostr(++Attempts[Key]);
}

std::optional<PassResult> Parser::State::cached(const std::string &Key, Freshness &Fresh) const {
  std::optional<PassResult> Found = Wire::read<PassResult>(Store.load(Key).value_or(""));
  if (!Found || !Fresh.allHold(Found->Sources) || !Fresh.allHold(Found->Seen))
    return std::nullopt;
  // Files are numbered anew in each run.
  std::map<FileId, FileId> Ids{{NoFile, NoFile}};
  for (const Observation &Then : Found->Seen)
    if (Then.File != NoFile)
      Ids[Then.File] = Fresh.look(Then.Path).File;
  Found->Facts.mapPlaces([&](Span Place) {
    auto Now = Ids.find(Place.File);
    return Now == Ids.end() ? Span() : Span{Now->second, Place.Begin, Place.End};
  });
  return Found;
}

std::string Parser::State::store(PassResult Found, const std::string &Key) const {
  bool Lasts = Found.Failure.empty();
  std::string Bytes = Wire::write(std::move(Found));
  if (Lasts)
    Store.store(Key, Bytes);
  return Bytes;
}

/// Moves a pass's facts to the original text.
ParseResult Parser::State::conclude(PassResult Found, const ParseJob &Job,
                                    const Draft &Text) const {
  ParseResult Result;
  Result.Failure = std::move(Found.Failure);
  Result.MachineFailed = Found.MachineFailed;
  Result.Postponed = Found.Postponed;
  // Without the gaps, nothing is known to be the same.
  Result.OlderRocmMayDiffer = Found.OlderRocmMayDiffer || Gaps.empty();
  for (const Observation &Read : Found.Seen)
    if (Read.Generated)
      Result.Generated.insert(joinPaths("", Read.Path));
  Result.Facts = std::move(Found.Facts);
  Result.Facts.mapPlaces([&](Span Place) { return Text.Edited.original(Place); });
  Fact Origin;
  Origin.Unit = Job.What.File;
  Origin.OnDevice = Job.What.Pass == Side::Device;
  Origin.Variant = Job.Variant;
  Origin.OlderRocm = isNewest(Job.What) ? 0 : Job.What.Rocm;
  Result.Facts.setOrigin(Origin);
  return Result;
}

Parser::Parser(std::unique_ptr<State> Data) : Data(std::move(Data)) {}
Parser::Parser(Parser &&) noexcept = default;

Parser::~Parser() {
  if (Data && Data->ParsedAny)
    Data->Store.prune(/*GrewMuch=*/Data->Shared.builtAny());
}

Expected<Parser> Parser::create(ParserOptions Options) {
  Expected<Toolchain> Tools = Toolchain::find(Options);
  if (!Tools)
    return Tools.takeError();
  return Parser(std::make_unique<State>(std::move(Options), std::move(*Tools)));
}

std::vector<unsigned> Parser::releases() const {
  std::vector<unsigned> Majors;
  for (const Release &Rocm : Data->Tools.Releases)
    Majors.push_back(Rocm.Major);
  return Majors;
}

Parser::State::Limit &Parser::State::limitOf(const ParseJob &Job) {
  Limit All{{std::numeric_limits<unsigned>::max(), /*Includes=*/!Options.CacheFolder.empty()}};
  return Limits.try_emplace({Job.What.File, Job.Variant, Job.What.Pass, Job.What.Rocm}, All)
      .first->second;
}

void Parser::State::narrow(const ParseJob &Job, const Preambles::Layer &Top, Sharing Allowed,
                           Freshness &Fresh) {
  Limit &Own = limitOf(Job);
  if (Allowed.Layers == 0 && !Allowed.Culprit.empty())
    if (const Preambles::Layer *Smaller =
            Shared.requestWithout(Own.Top ? *Own.Top : Top, Allowed.Culprit, Job, Fresh)) {
      Own.Top = Smaller;
      Allowed.Layers = Smaller->height();
    }
  Own.narrowTo(std::move(Allowed));
}

void Parser::State::runPasses(Freshness &Fresh, ArrayRef<const ParseJob *> Jobs,
                              ArrayRef<std::string> Keys,
                              function_ref<void(size_t, StringRef)> Done) {
  PassContext Context{Tools, Fresh.draft(), Gaps};
  PassQueue Queue(Context, workerCount(Options));
  std::vector<const Preambles::Layer *> Tops = Shared.request(Jobs, Fresh);
  auto Enqueue = [&](size_t Index) {
    const Limit &Own = limitOf(*Jobs[Index]);
    Queue.add({Index, Jobs[Index], Own, {}}, Own.Top ? *Own.Top : *Tops[Index]);
  };
  for_each(seq(Jobs.size()), Enqueue);

  auto Conclude = [&](ArrayRef<Pass> Passes, Expected<std::string> Bytes) {
    if (!Bytes && Passes.size() == 1)
      return Done(Passes.front().Index, failedPass(Bytes.takeError()));
    auto Outcomes =
        Wire::read<std::vector<PassOutcome>>(expectedToOptional(std::move(Bytes)).value_or(""));
    if (!Outcomes && Passes.size() == 1)
      return Done(Passes.front().Index, "");
    std::set<size_t> Left;
    for (const Pass &Own : Passes) {
      Left.insert(Own.Index);
      limitOf(*Own.Job).Includes &= Outcomes.has_value();
    }
    for (const PassOutcome &Outcome : std::move(Outcomes).value_or(std::vector<PassOutcome>()))
      if (Outcome.Result.empty())
        narrow(*Jobs[Outcome.Index], *Tops[Outcome.Index], Outcome.Allowed, Fresh);
      else if (Left.erase(Outcome.Index))
        Done(Outcome.Index, Outcome.Result);
    for_each(Left, Enqueue);
  };
  auto Keep = [&](size_t Index, PassResult Found) { return store(std::move(Found), Keys[Index]); };
  auto Next = [&]() -> std::optional<Task> {
    if (std::optional<Task> Precompile = Shared.takeTask())
      return Precompile;
    std::optional<PassQueue::Batch> Taken = Queue.take();
    if (!Taken)
      return std::nullopt;
    auto Own = std::make_shared<PassQueue::Batch>(std::move(*Taken));
    return Task{[&, Own] {
                  return Wire::write(runBatch(Context, Options, Own->Layers, Own->Passes, Keep));
                },
                [&, Own](Expected<std::string> Bytes) { Conclude(Own->Passes, std::move(Bytes)); }};
  };
  runInWorkers(Next, Options);
}

std::vector<ParseResult> Parser::parse(const Draft &Text, ArrayRef<ParseJob> Jobs,
                                       const std::function<void(size_t, size_t)> &Progress) {
  Freshness Fresh(Text, Data->Store);
  if (Data->CommonKey.empty())
    Data->prepare(Fresh);
  std::vector<ParseResult> Results(Jobs.size());
  std::vector<std::string> Keys;
  std::vector<const ParseJob *> Pending;
  for (auto [Job, Result] : zip(Jobs, Results)) {
    std::string Key = Data->nextKey(Text, Job);
    if (std::optional<PassResult> Found = Data->cached(Key, Fresh)) {
      Result = Data->conclude(std::move(*Found), Job, Text);
    } else {
      Keys.push_back(std::move(Key));
      Pending.push_back(&Job);
    }
  }
  size_t Finished = 0;
  Data->ParsedAny |= !Pending.empty();
  Data->runPasses(Fresh, Pending, Keys, [&](size_t Index, StringRef Bytes) {
    PassResult Silent;
    Silent.Failure = "Clang's worker gave no answer";
    Results[Pending[Index] - Jobs.data()] = Data->conclude(
        Wire::read<PassResult>(Bytes).value_or(std::move(Silent)), *Pending[Index], Text);
    if (Progress)
      Progress(++Finished, Pending.size());
  });
  return Results;
}

} // namespace hipshift
