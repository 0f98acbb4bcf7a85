#include "Preambles.h"
#include "hipshift/Mappings/Dialect.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hipshift {

static std::string textOf(StringRef Layer) {
  std::string Text = Layer == BaseLayer ? "#include <hip/hip_runtime.h>\n" : "";
  for (const SystemHeaderRow &Row : systemHeaders())
    if (Row.Layer == Layer && !Row.Name.ends_with("*"))
      Text += ("#include <" + Row.Name + ">\n").str();
  return Text;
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

const Preambles::Layer &Preambles::request(const ParseJob &Job, Freshness &Fresh,
                                           std::vector<Task> &Tasks) {
  if (!Store.enabled() || Job.What.Lang == Language::C)
    return Ground;
  std::vector<std::string> Arguments = Tools.sharedArguments(Job.What);
  std::vector<std::string> Words = Arguments;
  // A compiled file names the one below it by its path, so it serves only in this folder.
  append_values(Words, "preamble 4 of " LLVM_VERSION_STRING, Tools.SystemFolders, Store.pathOf(""));
  SmallVector<StringRef> Names{BaseLayer};
  append_range(Names, Job.Layers);
  const Layer *Top = &Ground;
  for (StringRef Name : Names) {
    Words.push_back(textOf(Name));
    Top = &stack(*Top, Arguments, Words.back(), Cache::key(Words), Fresh, Tasks);
  }
  return *Top;
}

const Preambles::Layer &Preambles::stack(const Layer &Below, ArrayRef<std::string> Arguments,
                                         const std::string &Text, const std::string &Key,
                                         Freshness &Fresh, std::vector<Task> &Tasks) {
  auto [Entry, IsNew] = ByKey.try_emplace(Key, Layer{&Below, {}, {}});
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

  auto Build = [this, &Below, &Fresh, Arguments = Arguments.vec(), Text, Key] {
    if (&Below != &Ground && !Below.Made.usable())
      return std::string();
    // Another run may have stacked a layer on an earlier file, so none is ever replaced.
    SmallString<256> Output;
    sys::fs::createUniquePath(Store.pathOf(Key + "-%%%%%%%%.pch"), Output, /*MakeAbsolute=*/true);
    auto Files = makeIntrusiveRefCnt<Overlay>(Fresh.draft());
    std::optional<Preamble> Made =
        buildPreamble(Arguments, Text, Below.Made, std::string(Output), Files);
    if (!Made)
      return std::string();
    Made->Sources.push_back(storeObservations(Store, Files->observations()));
    std::string Bytes = Wire::write(std::move(*Made));
    Store.store(Key, Bytes);
    return Bytes;
  };
  auto Done = [&Own](Expected<std::string> Bytes) {
    // Without its preamble a unit is parsed in full, which shows the same fault.
    std::string Built = expectedToOptional(std::move(Bytes)).value_or("");
    Own.Made = Wire::read<Preamble>(Built).value_or(Preamble());
    Own.Building.reset();
  };
  BuiltAny = true;
  Own.Building = Tasks.size();
  Tasks.push_back({Build, Done, Below.Building});
  return Own;
}

} // namespace hipshift
