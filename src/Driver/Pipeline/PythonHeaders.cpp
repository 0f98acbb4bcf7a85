#include "PythonHeaders.h"
#include "hipshift/Core/Read.h"
#include "hipshift/Mappings/Dialect.h"
#include "hipshift/Project/PythonEnvironment.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hipshift {

void addPythonHeaders(const ProjectUnit &Unit, ParseJob &Job) {
  CompileFlags &Flags = Job.What.Flags;
  auto Add = [&](const std::optional<std::string> &Folder) {
    if (Folder && !is_contained(Flags.IncludeFolders, *Folder))
      Flags.IncludeFolders.push_back(*Folder);
  };
  bool UsesTorch = any_of(Unit.ExternalHeaders, isTorchHeader);
  bool UsesPybind =
      any_of(Unit.ExternalHeaders, [](StringRef Name) { return Name.starts_with("pybind11/"); });
  if (UsesTorch || UsesPybind || Unit.ExternalHeaders.count("Python.h"))
    Add(findPythonHeaders());
  if (UsesPybind && !UsesTorch)
    Add(findPackageHeaders("pybind11"));
  if (!UsesTorch || findTorchHeaders().empty())
    return;
  for_each(findTorchHeaders(), Add);
  if (Flags.Standard.empty())
    Flags.Standard = torchStandard();
  // The second layer holds the first, so every unit that needs it can share one stack.
  for (StringRef Header : Unit.ExternalHeaders)
    if (const SystemHeaderRow *Row = findSystemHeader(Header); Row && isTorchHeader(Header))
      Job.Layers.insert({findSystemHeader("ATen/ATen.h")->Layer, Row->Layer});
}

/// Renames the toolkit's headers and names, as PyTorch's own build does.
static std::string renamed(std::string Text, const Mappings &Tables) {
  File Own;
  Own.Text = std::move(Text);
  ScannedFile Scan = scanFile(Own);
  std::map<Span, std::string> Edits;
  for (const Include &Line : Scan.Includes)
    if (const HeaderRow *Row = Tables.findHeader(Line.Name))
      if (std::vector<std::string> Targets = Row->targetsFor(Line.Name);
          !Targets.empty() && !StringRef(Targets.front()).starts_with("hipshift/"))
        Edits[Line.Where] = Targets.front();
  for (uint32_t Index = 0; Index < Scan.size(); ++Index) {
    StringRef Word = Scan.text(Index);
    bool IsToolkits = Word.starts_with_insensitive("cu") || Word.starts_with_insensitive("nv") ||
                      Word.starts_with("__nv");
    if (const NameRow *Row = IsToolkits ? Tables.findName(Word) : nullptr;
        Row && Row->Target.contains_insensitive("hip") &&
        !Row->Target.contains_insensitive("hipshift"))
      Edits[Scan.span(Index)] = Row->Target;
    else if (Word == "__CUDACC__")
      Edits[Scan.span(Index)] = "__HIPCC__";
  }
  std::string Made;
  uint32_t Done = 0;
  for (const auto &[Where, New] : Edits)
    if (Where.Begin >= Done) {
      Made += Own.Text.substr(Done, Where.Begin - Done) + New;
      Done = Where.End;
    }
  return Made + Own.Text.substr(Done);
}

std::map<std::string, std::string> rocmTorchHeaders(const Mappings &Tables) {
  if (findTorchHeaders().empty())
    return {};
  const std::string &Top = findTorchHeaders().front();
  if (sys::fs::exists(Top + "/c10/hip/HIPStream.h"))
    return {};
  std::map<std::string, std::string> Made;
  for (const char *Folder : {"/c10/cuda", "/ATen/cuda", "/ATen/native/cuda"}) {
    // The check names any header that could not be read, where it is included.
    std::error_code Failed;
    for (sys::fs::recursive_directory_iterator It(Top + Folder, Failed), End; !Failed && It != End;
         It.increment(Failed)) {
      StringRef Name = StringRef(It->path()).drop_front(Top.size() + 1);
      const HeaderRow *Row = Tables.findHeader(Name);
      std::optional<std::string> Text = expectedToOptional(readWhole(It->path()));
      // A header that a support header stands for has several of PyTorch's among its targets.
      if (Text && Row && Row->targetsFor(Name).size() == 2)
        Made[Row->targetsFor(Name).front()] = renamed(std::move(*Text), Tables);
    }
  }
  Made["c10/hip/impl/hip_cmake_macros.h"] = "";
  Made["ATen/hip/HIPConfig.h"] = "#define AT_ROCM_ENABLED() 1\n";
  for (const char *Absent : {"CUDNN", "CUSPARSELT", "HIPSPARSELT", "MAGMA"})
    Made["ATen/hip/HIPConfig.h"] += "#define AT_" + std::string(Absent) + "_ENABLED() 0\n";
  return Made;
}

} // namespace hipshift
