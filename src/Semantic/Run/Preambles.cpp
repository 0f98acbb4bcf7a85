#include "Preambles.h"
#include "hipshift/Mappings/Dialect.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hipshift {

static std::vector<std::string> headersOf(StringRef Layer) {
  std::vector<std::string> Names;
  if (Layer == BaseLayer)
    Names.emplace_back("hip/hip_runtime.h");
  for (const SystemHeaderRow &Row : systemHeaders())
    if (Row.Layer == Layer && !Row.Name.ends_with("*"))
      Names.push_back(Row.Name.str());
  return Names;
}

static bool isCurrent(const Preamble &Cached, const Preamble &Below, Freshness &Fresh) {
  return Cached.Below == Below.Compiled.Path && Fresh.allHold(Cached.Sources) &&
         (!Cached.usable() || Fresh.holds(Cached.Compiled));
}

SmallVector<const Preamble *> Preambles::Layer::usable() const {
  SmallVector<const Preamble *> All = Below ? Below->usable() : SmallVector<const Preamble *>();
  if (Made.usable())
    All.push_back(&Made);
  return All;
}

StringSet<> Preambles::Layer::usableHeaders() const {
  StringSet<> All = Below ? Below->usableHeaders() : StringSet<>();
  if (Made.usable())
    All.insert_range(Headers);
  return All;
}

std::vector<const Preambles::Layer *> Preambles::request(ArrayRef<const ParseJob *> Jobs,
                                                         Freshness &Fresh) {
  std::vector<const Layer *> Tops;
  for (const ParseJob *Job : Jobs) {
    const Layer *&Top = Tops.emplace_back(&Ground);
    if (!Store.enabled() || Job->What.Lang == Language::C)
      continue;
    Top = &stack(Ground, headersOf(BaseLayer), Job->What, Fresh);
    for (StringRef Name : Job->Layers)
      Top = &stack(*Top, headersOf(Name), Job->What, Fresh);
    // To precompile a header costs little more than to parse it.
    for (StringRef Header : Job->CostlyHeaders)
      if (!Wanted.emplace(Top, Header).second)
        Chosen[Top].insert(Header);
  }
  for (auto [Job, Top] : zip(Jobs, Tops)) {
    const std::set<StringRef> &Headers = Chosen[Top];
    if (any_of(Job->CostlyHeaders, [&](StringRef Header) { return Headers.count(Header); }))
      Top = &stack(*Top, {Headers.begin(), Headers.end()}, Job->What, Fresh);
  }
  for (const auto &Known : ByKey)
    if (Known.second.Made.usable())
      Cache::markUsed(Known.second.Made.Compiled.Path);
  return Tops;
}

/// The paths of the headers that include the one at Path, directly or not, and Path itself.
static std::vector<StringRef> headersLeadingTo(const Preamble &All, StringRef Path) {
  std::vector<std::vector<size_t>> Includers(All.Headers.size());
  SetVector<size_t> Found;
  for (auto [Index, Header] : enumerate(All.Headers)) {
    if (Header.Path == Path)
      Found.insert(Index);
    for (uint32_t Included : All.Includes[Index])
      Includers[Included].push_back(Index);
  }
  std::vector<StringRef> Paths;
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    Paths.push_back(All.Headers[Found[Next]].Path);
    Found.insert_range(Includers[Found[Next]]);
  }
  return Paths;
}

const Preambles::Layer *Preambles::requestWithout(const Layer &Top, StringRef Culprit,
                                                  const ParseJob &Job, Freshness &Fresh) {
  constexpr unsigned LeastDemand = 3;
  const Layer &Base = Top.atHeight(1);
  std::vector<StringRef> Leading = headersLeadingTo(Base.Made, Culprit);
  std::vector<std::string> Kept = Base.Headers;
  erase_if(Kept, [&](const std::string &Name) {
    return any_of(Leading, [&](StringRef Path) { return Path.ends_with("/" + Name); });
  });
  if (Kept.size() == Base.Headers.size() || Kept.size() < Base.Headers.size() / 2 ||
      ++Demands[{&Base, Kept}] < LeastDemand)
    return nullptr;
  const Layer *Smaller = &stack(Ground, std::move(Kept), Job.What, Fresh);
  // A library's layer would bring the header back.
  if (Job.Layers.empty() && &Top != &Base)
    Smaller = &stack(*Smaller, Top.Headers, Job.What, Fresh);
  for (const Preamble *Made : Smaller->usable())
    Cache::markUsed(Made->Compiled.Path);
  return Smaller;
}

std::optional<Task> Preambles::takeTask() {
  auto Ready = find_if(Unbuilt, [](const auto &Entry) { return !Entry.first->Below->Building; });
  if (Ready == Unbuilt.end())
    return std::nullopt;
  Task Next = std::move(Ready->second);
  Unbuilt.erase(Ready);
  return Next;
}

std::string Preambles::build(const Layer &Own, const std::string &Key, const Check &What,
                             const Draft &Text) const {
  if (Own.Below != &Ground && !Own.Below->Made.usable())
    return {};
  std::string Lines;
  for (const std::string &Name : Own.Headers)
    Lines += "#include <" + Name + ">\n";
  // Another run may have stacked a layer on an earlier file, so none is ever replaced.
  SmallString<256> Output;
  sys::fs::createUniquePath(Store.pathOf(Key + "-%%%%%%%%.pch"), Output, /*MakeAbsolute=*/true);
  auto Files = makeIntrusiveRefCnt<Overlay>(Text);
  std::optional<Preamble> Made = buildPreamble(Tools.sharedArguments(What), Lines, Own.Below->Made,
                                               std::string(Output), Files);
  if (!Made)
    return {};
  Made->Sources.push_back(storeObservations(Store, Files->observations()));
  std::string Bytes = Wire::write(std::move(*Made));
  Store.store(Key, Bytes);
  return Bytes;
}

const Preambles::Layer &Preambles::stack(const Layer &Below, std::vector<std::string> Headers,
                                         const Check &What, Freshness &Fresh) {
  std::vector<std::string> Words = Tools.sharedArguments(What);
  // A compiled file names the one below it by its path, so it serves only in this folder.
  append_values(Words, "preamble 5 of " LLVM_VERSION_STRING, Tools.SystemFolders, Store.pathOf(""),
                join(Headers, " "));
  for (const Layer *Under = &Below; Under; Under = Under->Below)
    Words.push_back(join(Under->Headers, " "));
  std::string Key = Cache::key(Words);
  auto [Entry, IsNew] = ByKey.try_emplace(Key, Layer{&Below, std::move(Headers), {}});
  Layer &Own = Entry->second;
  if (!IsNew)
    return Own;
  std::optional<Preamble> Cached = Wire::read<Preamble>(Store.load(Key).value_or(""));
  if (Cached && !Below.Building && isCurrent(*Cached, Below.Made, Fresh)) {
    Own.Made = std::move(*Cached);
    for (Preamble::Header &Header : Own.Made.Headers)
      Header.Inode = Fresh.look(Header.Path).Inode;
    return Own;
  }

  auto Build = [this, &Own, &Fresh, Key, What] { return build(Own, Key, What, Fresh.draft()); };
  auto Done = [&Own](Expected<std::string> Bytes) {
    // Without its preamble a unit is parsed in full, which shows the same fault.
    std::string Built = expectedToOptional(std::move(Bytes)).value_or("");
    Own.Made = Wire::read<Preamble>(Built).value_or(Preamble());
    Own.Building = false;
  };
  BuiltAny = Own.Building = true;
  Unbuilt.emplace_back(&Own, Task{Build, Done});
  return Own;
}

} // namespace hipshift
