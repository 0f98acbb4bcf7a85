#include "HipCc.h"
#include "ShortForm.h"
#include "hipshift/Build/DefaultFlags.h"
#include "hipshift/Core/Resources.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

std::string shellQuoted(StringRef Word) {
  if (!Word.empty() &&
      all_of(Word, [](char Next) { return isAlnum(Next) || StringRef("-_=+.,/:").contains(Next); }))
    return Word.str();
  return "'" + join(split(Word, '\''), "'\\''") + "'";
}

std::string shellList(ArrayRef<std::string> Words) {
  return "(" + join(map_range(Words, shellQuoted), " ") + ")";
}

void setLine(std::string &Text, StringRef Start, const std::string &Rest) {
  size_t At = Text.find(("\n" + Start).str());
  assert(At != std::string::npos && "the support file lacks a setting");
  At += Start.size() + 1;
  Text.replace(At, Text.find('\n', At) - At, Rest);
}

static std::string libraryTable(const Mappings &Tables) {
  std::string Table = "(\n";
  for (const Library *Row : Tables.libraries()) {
    std::vector<std::string> Entries;
    for (StringRef Name : Row->CudaLibs)
      Entries.push_back("[" + shellQuoted(Name) + "]=" + shellQuoted(join(Row->Libs, " ")));
    Table += Entries.empty() ? "" : "  " + join(Entries, " ") + "\n";
  }
  return Table + ")";
}

static std::string settings(const BuildContext &Context) {
  // CUDA keeps some libraries in headers or in its runtime, so that no build names them.
  std::set<std::string> Libraries;
  std::vector<std::string> Promoted;
  for (const auto &[Source, Needs] : Context.Sources) {
    for (StringRef Name : Context.librariesOf(Source))
      Libraries.emplace(Name);
    if (Needs.Promoted)
      Promoted.push_back(Context.Files[Source].Path);
  }

  std::string Text = resource("support/make/hip-settings.sh").str();
  if (!Context.Options.Architectures.empty())
    setLine(Text, "default_architectures=", shellQuoted(join(Context.Options.Architectures, ",")));
  setLine(Text, "default_hip_flags=", shellList(defaultHipFlags()));
  setLine(Text, "project_hip_flags=", shellList(Context.HipFlags));
  setLine(Text, "project_host_flags=", shellList(Context.HostFlags));
  setLine(Text, "lowest_standard=", Context.lowestStandard().str());
  setLine(Text, "hip_sources=", shellList(Promoted));
  setLine(Text, "extra_libraries=", shellList(to_vector(Libraries)));
  setLine(Text, "needs_compiler_rt=", Context.usesLibrary("bf16") ? "yes" : "");
  setLine(Text, "uses_support_headers=", Context.UsesSupportHeaders ? "yes" : "");
  setLine(Text, "keeps_cuda=", Context.Options.KeepCuda ? "yes" : "");
  setLine(Text, "declare -A rocm_libraries=", libraryTable(Context.Tables));
  return Text;
}

static void addFile(StringRef Name, std::string Text, Findings &Out) {
  Out.NewFiles[joinPaths(SupportFolder, Name)] = {std::move(Text), Name == "hip-cc"};
}

void addHipCc(const BuildContext &Context, Findings &Out) {
  for (StringRef Path :
       {"support/make/hip-cc", "support/make/hip-flags.sh", "support/make/nvcc-flags.sh",
        "support/make/find-rocm.sh", "support/make/hip-link.sh", "support/relocatable.h",
        "mappings/build/host-flags.tsv", "mappings/build/nvcc-flags.tsv"})
    addFile(sys::path::filename(Path), resource(Path).str(), Out);
  addFile("hip-settings.sh", settings(Context), Out);
}

void addLinkStep(Findings &Out) {
  Out.NewFiles[joinPaths(SupportFolder, "hip-ld")] = {resource("support/make/hip-ld").str(), true};
}

bool addsRdc(const BuildContext &Context) {
  std::set<FileId> Asked;
  for (const Target &Linked : Context.Model.Targets)
    if (Linked.AsksForRdc)
      Asked.insert(Linked.Sources.begin(), Linked.Sources.end());
  return any_of(Context.Model.Units, [&](const Unit &Source) {
    return Context.needsOf(Source.File).NeedsRdc && !Asked.count(Source.File);
  });
}

void addHipMk(const BuildOptions &Options, Findings &Out) {
  Template Text{"support/make/hip.mk"};
  Text.Holds = [&](StringRef Word) { return Word == "keep" && Options.KeepCuda; };
  Text.Values["SWITCH"] = Options.Switch;
  addFile("hip.mk", Text.expand().Text, Out);
}

} // namespace hipshift
