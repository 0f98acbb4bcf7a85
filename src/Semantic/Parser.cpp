#include "hipshift/Semantic/Parser.h"
#include "FrontEnd.h"
#include "Workers.h"
#include "hipshift/Mappings/Dialect.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace hipshift {

struct Parser::State {
  ParserOptions Options;
  Toolchain Tools;
  Cache Store;
  /// By key. Absent for one that Clang could not build.
  std::map<std::string, std::optional<Preamble>> Preambles;

  std::string preambleText(const Pass &Run) const;
  std::string preambleKey(const Pass &Run) const;
  void preparePreambles(ArrayRef<Pass> Passes);
  std::string draftKey(const Draft &Text) const;
  std::string passKey(const std::string &DraftKey, const Pass &Run) const;
  std::optional<PassResult> cached(const Draft &Text, const std::string &Key) const;
};

/// Empty where precompiling would not pay.
std::string Parser::State::preambleText(const Pass &Run) const {
  if (!Store.enabled() || Run.Job->What.Lang == Language::C)
    return {};
  std::string Text = "#include <hip/hip_runtime.h>\n";
  for (const SystemHeaderRow &Row : systemHeaders())
    if (Row.When == Precompiled::Always)
      Text += ("#include <" + Row.Name + ">\n").str();
  for (const std::string &Header : Run.Job->HeavyHeaders)
    Text += "#include <" + Header + ">\n";
  return Text;
}

std::string Parser::State::preambleKey(const Pass &Run) const {
  std::vector<std::string> Words = Tools.sharedArguments(Run);
  Words.push_back(preambleText(Run));
  Words.emplace_back("preamble 2 of " LLVM_VERSION_STRING);
  return Cache::key(Words);
}

void Parser::State::preparePreambles(ArrayRef<Pass> Passes) {
  std::vector<std::pair<std::string, Pass>> Missing;
  for (const Pass &Run : Passes) {
    auto [Entry, IsNew] = Preambles.try_emplace(preambleKey(Run));
    if (!IsNew || preambleText(Run).empty())
      continue;
    Entry->second = Wire::read<Preamble>(Store.load(Entry->first).value_or(""));
    if (Entry->second && Entry->second->Compiled.isCurrent() &&
        all_of(Entry->second->Headers, std::mem_fn(&FileStamp::isCurrent)))
      continue;
    Entry->second.reset();
    Missing.emplace_back(Entry->first, Run);
  }
  auto Build = [&](size_t Index) {
    const auto &[Key, Run] = Missing[Index];
    std::optional<Preamble> Built =
        buildPreamble(Tools.sharedArguments(Run), preambleText(Run), Store.pathOf(Key + ".pch"));
    return Built ? Wire::write(std::move(*Built)) : std::string();
  };
  runInWorkers(Missing.size(), Options.Jobs, Options.Seconds, Build,
               [&](size_t Index, Expected<std::string> Bytes) {
                 // Without its preamble a unit is parsed in full, which shows the same fault.
                 std::string Built = expectedToOptional(std::move(Bytes)).value_or("");
                 std::optional<Preamble> &Slot = Preambles[Missing[Index].first];
                 Slot = Wire::read<Preamble>(Built);
                 if (Slot)
                   Store.store(Missing[Index].first, Built);
               });
}

/// Covers what all parses share: this program, which files there are, and the generated ones.
std::string Parser::State::draftKey(const Draft &Text) const {
  std::vector<std::string> Words = {Wire::write(FileStamp::of(Tools.Executable)),
                                    Text.Files.root().str()};
  for (const File &Each : Text.Files)
    Words.push_back(Each.Path);
  for (const auto &[Path, Content] : Text.Generated)
    Words.push_back(Path + utostr(xxh3_64bits(Content)));
  return Cache::key(Words);
}

std::string Parser::State::passKey(const std::string &DraftKey, const Pass &Run) const {
  std::vector<std::string> Words = {DraftKey, utostr(Run.Job->What.File)};
  append_range(Words, Tools.sharedArguments(Run));
  append_range(Words, Tools.ownArguments(Run));
  const Watch &Watched = Run.Job->Watched;
  for (const auto *Names : {&Watched.Names, &Watched.Callees, &Watched.Members})
    Words.push_back(join(*Names, " "));
  Words.push_back(utostr(Run.Job->Digest));
  return Cache::key(Words);
}

std::optional<PassResult> Parser::State::cached(const Draft &Text, const std::string &Key) const {
  std::optional<PassResult> Found = Wire::read<PassResult>(Store.load(Key).value_or(""));
  auto Unchanged = [&](const PassResult::Input &Each) {
    return Each.File < Text.Files.size() &&
           xxh3_64bits(Text.Edited.textOf(Text.Files[Each.File])) == Each.Digest;
  };
  if (Found && all_of(Found->Inputs, Unchanged) &&
      all_of(Found->Outside, std::mem_fn(&FileStamp::isCurrent)))
    return Found;
  return std::nullopt;
}

Parser::Parser(std::unique_ptr<State> Data) : Data(std::move(Data)) {}
Parser::Parser(Parser &&) noexcept = default;

Parser::~Parser() {
  if (Data && !Data->Preambles.empty())
    Data->Store.prune();
}

Expected<Parser> Parser::create(ParserOptions Options) {
  Expected<Toolchain> Tools = Toolchain::find(Options);
  if (!Tools)
    return Tools.takeError();
  Cache Store(Options.CacheFolder);
  return Parser(
      std::make_unique<State>(State{std::move(Options), std::move(*Tools), std::move(Store), {}}));
}

/// Moves a pass's facts to the original text.
static void addFacts(PassResult Found, const Pass &Run, const Draft &Text, ParseResult &Result) {
  if (!Found.Failure.empty())
    Result.Failure = std::move(Found.Failure);
  for (Fact &Each : Found.Facts) {
    Each.Where = Text.Edited.original(Each.Where);
    for (Span &Other : Each.Related)
      Other = Text.Edited.original(Other);
    Each.Unit = Run.Job->What.File;
    Each.OnDevice = Run.OnDevice;
    if (Each.Where.valid())
      Result.Facts.push_back(std::move(Each));
  }
}

std::vector<ParseResult> Parser::parse(const Draft &Text, ArrayRef<ParseJob> Jobs,
                                       const std::function<void(size_t, size_t)> &Progress) {
  std::vector<ParseResult> Results(Jobs.size());
  auto ResultOf = [&](const Pass &Run) -> ParseResult & { return Results[Run.Job - Jobs.data()]; };
  std::string DraftKey = Data->draftKey(Text);
  std::vector<Pass> Pending;
  for (const ParseJob &Job : Jobs)
    for (int Device = 0; Device <= (Job.What.Lang == Language::Hip); ++Device) {
      Pass Run{&Job, Device == 1};
      if (std::optional<PassResult> Found = Data->cached(Text, Data->passKey(DraftKey, Run)))
        addFacts(std::move(*Found), Run, Text, ResultOf(Run));
      else
        Pending.push_back(Run);
    }
  // The largest first, so that no core is left alone with one at the end.
  llvm::sort(Pending, [](const Pass &A, const Pass &B) { return A.Job->Size > B.Job->Size; });
  Data->preparePreambles(Pending);

  auto Work = [&](size_t Index) {
    const std::optional<Preamble> &Shared = Data->Preambles[Data->preambleKey(Pending[Index])];
    PassResult Found = runPass(Data->Tools, Text, Pending[Index], Shared ? &*Shared : nullptr);
    // A header that is missing today may be installed tomorrow.
    bool Lasts = Found.Failure.empty() && none_of(Found.Facts, [](const Fact &Each) {
                   return Each.Kind == FactKind::MissingInclude;
                 });
    std::string Bytes = Wire::write(std::move(Found));
    if (Lasts)
      Data->Store.store(Data->passKey(DraftKey, Pending[Index]), Bytes);
    return Bytes;
  };
  size_t Finished = 0;
  auto Done = [&](size_t Index, Expected<std::string> Bytes) {
    ParseResult &Result = ResultOf(Pending[Index]);
    if (!Bytes)
      Result.Failure = toString(Bytes.takeError());
    else if (std::optional<PassResult> Found = Wire::read<PassResult>(*Bytes))
      addFacts(std::move(*Found), Pending[Index], Text, Result);
    else
      Result.Failure = "Clang's worker gave no answer";
    if (Progress)
      Progress(++Finished, Pending.size());
  };
  runInWorkers(Pending.size(), Data->Options.Jobs, Data->Options.Seconds, Work, Done);
  return Results;
}

} // namespace hipshift
