#include "hipshift/Semantic/Parser.h"
#include "FrontEnd.h"
#include "Preambles.h"
#include "llvm/ADT/DenseMap.h"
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

  std::string askWorker(std::function<std::string()> Work) const;
  void prepare(Freshness &Fresh);
  void findGaps(Freshness &Fresh);
  bool isNewest(const Check &What) const { return What.Rocm == Tools.Releases.front().Major; }
  std::string nextKey(const Draft &Text, const ParseJob &Job);
  std::optional<PassResult> cached(const std::string &Key, Freshness &Fresh) const;
  std::string runAndStore(const Draft &Text, const ParseJob &Job, const Preambles::Layer &Top,
                          const std::string &Key) const;
  ParseResult conclude(PassResult Found, const ParseJob &Job, const Draft &Text) const;
};

/// Empty if the worker failed. That only costs time, and a parse then names the cause.
std::string Parser::State::askWorker(std::function<std::string()> Work) const {
  std::string Answer;
  auto Done = [&](Expected<std::string> Bytes) {
    Answer = expectedToOptional(std::move(Bytes)).value_or("");
  };
  runInWorkers({{std::move(Work), Done, std::nullopt}}, Options);
  return Answer;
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
  std::vector<std::string> Words = {
      CommonKey, Text.Files.absolutePath(Text.Files[Job.What.File].Path), utostr(Job.Digest)};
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

std::string Parser::State::runAndStore(const Draft &Text, const ParseJob &Job,
                                       const Preambles::Layer &Top, const std::string &Key) const {
  PassResult Found = runPass(Tools, Text, Job, Top.usable(),
                             isNewest(Job.What) ? ArrayRef(Gaps) : ArrayRef<ReleaseGap>());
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

static PassResult readAnswer(Expected<std::string> Bytes) {
  PassResult Failed;
  if (!Bytes) {
    Failed.MachineFailed = Bytes.errorIsA<MachineError>();
    Failed.Failure = toString(Bytes.takeError());
    return Failed;
  }
  Failed.Failure = "Clang's worker gave no answer";
  return Wire::read<PassResult>(*Bytes).value_or(std::move(Failed));
}

std::vector<ParseResult> Parser::parse(const Draft &Text, ArrayRef<ParseJob> Jobs,
                                       const std::function<void(size_t, size_t)> &Progress) {
  Freshness Fresh(Text, Data->Store);
  if (Data->CommonKey.empty())
    Data->prepare(Fresh);
  std::vector<ParseResult> Results(Jobs.size());
  std::vector<std::string> Keys;
  std::vector<size_t> Pending;
  for (auto [Index, Job] : enumerate(Jobs)) {
    Keys.push_back(Data->nextKey(Text, Job));
    if (std::optional<PassResult> Found = Data->cached(Keys.back(), Fresh))
      Results[Index] = Data->conclude(std::move(*Found), Job, Text);
    else
      Pending.push_back(Index);
  }
  // The costliest first, so that no core is left alone with one at the end.
  auto CostOf = [&](size_t Index) {
    return std::pair(!Jobs[Index].Layers.empty(), Jobs[Index].Size);
  };
  llvm::sort(Pending, [&](size_t A, size_t B) { return CostOf(A) > CostOf(B); });
  std::vector<Task> Tasks;
  std::vector<const Preambles::Layer *> Tops(Jobs.size());
  for (size_t Index : Pending)
    Tops[Index] = &Data->Shared.request(Jobs[Index], Fresh, Tasks);

  size_t Finished = 0;
  for (size_t Index : Pending) {
    auto Work = [&, Index] {
      return Data->runAndStore(Text, Jobs[Index], *Tops[Index], Keys[Index]);
    };
    auto Done = [&, Index](Expected<std::string> Bytes) {
      Results[Index] = Data->conclude(readAnswer(std::move(Bytes)), Jobs[Index], Text);
      if (Progress)
        Progress(++Finished, Pending.size());
    };
    Tasks.push_back({Work, Done, Tops[Index]->Building});
  }
  Data->ParsedAny |= !Tasks.empty();
  runInWorkers(Tasks, Data->Options);
  return Results;
}

} // namespace hipshift
