#include "hipshift/Semantic/Parser.h"
#include "FrontEnd.h"
#include "Preambles.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace hipshift {

struct Parser::State {
  State(ParserOptions Given, Toolchain Found)
      : Options(std::move(Given)), Tools(std::move(Found)), Store(Options.CacheFolder) {}

  ParserOptions Options;
  Toolchain Tools;
  Cache Store;
  Preambles Shared{Tools, Store};
  bool ParsedAny = false;
  /// How often each unit was asked for. Its parses may differ only in a generated header, and each
  /// needs an entry of its own.
  DenseMap<FileId, unsigned> Attempts;

  std::string draftKey(const Draft &Text) const;
  std::string passKey(const std::string &DraftKey, const Pass &Run) const;
  std::optional<PassResult> cached(const Draft &Text, const std::string &Key) const;
  std::string runAndStore(const Draft &Text, const Pass &Run, const Preambles::Layer &Top,
                          const std::string &Key) const;
};

/// Covers what all parses share: this program, HIP's headers, and which files there are.
std::string Parser::State::draftKey(const Draft &Text) const {
  std::vector<std::string> Words = {Wire::write(FileStamp::of(Tools.Executable)),
                                    Wire::write(FileStamp::of(Tools.versionHeader())),
                                    Text.Files.root().str()};
  for (const File &Each : Text.Files)
    Words.push_back(Each.Path);
  append_range(Words, make_first_range(Text.Generated));
  return Cache::key(Words);
}

std::string Parser::State::passKey(const std::string &DraftKey, const Pass &Run) const {
  std::vector<std::string> Words = {DraftKey, utostr(Run.Job->What.File)};
  append_range(Words, Tools.sharedArguments(Run));
  append_range(Words, Tools.ownArguments(Run));
  const Watch &Watched = Run.Job->Watched;
  for (const auto *Names : {&Watched.Names, &Watched.Callees, &Watched.Members})
    Words.push_back(join(*Names, " "));
  Words.push_back(utostr(Run.Job->Digest) + " " + utostr(Attempts.lookup(Run.Job->What.File)));
  return Cache::key(Words);
}

std::optional<PassResult> Parser::State::cached(const Draft &Text, const std::string &Key) const {
  std::optional<PassResult> Found = Wire::read<PassResult>(Store.load(Key).value_or(""));
  auto Unchanged = [&](const PassResult::Input &Each) {
    return Each.File < Text.Files.size() &&
           xxh3_64bits(Text.Edited.textOf(Text.Files[Each.File])) == Each.Digest;
  };
  auto SameText = [&](const PassResult::GeneratedInput &Each) {
    auto Made = Text.Generated.find(Each.Path);
    return Made != Text.Generated.end() && xxh3_64bits(Made->second) == Each.Digest;
  };
  if (Found && all_of(Found->Inputs, Unchanged) && all_of(Found->Generated, SameText) &&
      all_of(Found->Outside, std::mem_fn(&FileStamp::isCurrent)))
    return Found;
  return std::nullopt;
}

std::string Parser::State::runAndStore(const Draft &Text, const Pass &Run,
                                       const Preambles::Layer &Top, const std::string &Key) const {
  PassResult Found = runPass(Tools, Text, Run, Top.usable());
  bool Lasts = Found.Failure.empty();
  std::string Bytes = Wire::write(std::move(Found));
  if (Lasts)
    Store.store(Key, Bytes);
  return Bytes;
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

/// Moves a pass's facts to the original text.
static void addFacts(PassResult Found, const Pass &Run, const Draft &Text, ParseResult &Result) {
  if (!Found.Failure.empty())
    Result.Failure = std::move(Found.Failure);
  for (PassResult::GeneratedInput &Each : Found.Generated)
    Result.Generated.insert(std::move(Each.Path));
  Found.Facts.mapPlaces([&](Span Place) { return Text.Edited.original(Place); });
  Found.Facts.setOrigin(Run.Job->What.File, Run.OnDevice);
  Result.Facts.merge(std::move(Found.Facts));
}

std::vector<ParseResult> Parser::parse(const Draft &Text, ArrayRef<ParseJob> Jobs,
                                       const std::function<void(size_t, size_t)> &Progress) {
  std::vector<ParseResult> Results(Jobs.size());
  auto ResultOf = [&](const Pass &Run) -> ParseResult & { return Results[Run.Job - Jobs.data()]; };
  std::string DraftKey = Data->draftKey(Text);
  for (const ParseJob &Job : Jobs)
    ++Data->Attempts[Job.What.File];
  std::vector<Pass> Pending;
  for (const ParseJob &Job : Jobs)
    for (int Device = 0; Device <= (Job.What.Lang == Language::Hip); ++Device) {
      Pass Run{&Job, Device == 1};
      if (std::optional<PassResult> Found = Data->cached(Text, Data->passKey(DraftKey, Run)))
        addFacts(std::move(*Found), Run, Text, ResultOf(Run));
      else
        Pending.push_back(Run);
    }
  // The costliest first, so that no core is left alone with one at the end.
  llvm::sort(Pending, [](const Pass &A, const Pass &B) {
    return std::pair(!A.Job->Layers.empty(), A.Job->Size) >
           std::pair(!B.Job->Layers.empty(), B.Job->Size);
  });
  std::vector<Task> Tasks;
  for (const Pass &Run : Pending)
    Data->Shared.request(Run, Tasks);

  size_t Finished = 0;
  for (const Pass &Run : Pending) {
    const Preambles::Layer &Top = Data->Shared.request(Run, Tasks);
    auto Work = [&] { return Data->runAndStore(Text, Run, Top, Data->passKey(DraftKey, Run)); };
    auto Done = [&](Expected<std::string> Bytes) {
      ParseResult &Result = ResultOf(Run);
      if (!Bytes)
        Result.Failure = toString(Bytes.takeError());
      else if (std::optional<PassResult> Found = Wire::read<PassResult>(*Bytes))
        addFacts(std::move(*Found), Run, Text, Result);
      else
        Result.Failure = "Clang's worker gave no answer";
      if (Progress)
        Progress(++Finished, Pending.size());
    };
    Tasks.push_back({Work, Done, Top.Building});
  }
  Data->ParsedAny |= !Tasks.empty();
  runInWorkers(Tasks, Data->Options.Jobs, Data->Options.Seconds);
  return Results;
}

} // namespace hipshift
