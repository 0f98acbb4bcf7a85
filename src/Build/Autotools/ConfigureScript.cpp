// Writes hipshift/configure.sh, with the names that the project's probes need of the stand-in.

#include "Build/HipCc.h"
#include "Editor.h"
#include "hipshift/Core/Resources.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::autotools {
namespace {

struct Parts {
  std::set<std::string> Headers, Names, Functions, Packages;

  void addHeader(const Mappings &Tables, StringRef Name) {
    if (!ownerOfHeader(Tables, Name) || !probeHeader(Tables, Vendor::Amd, Name).Found ||
        Name.contains('*'))
      return;
    std::vector<std::string> Targets = Tables.findHeader(Name)->targetsFor(Name);
    // A support header is in the port only if a source needs it.
    erase_if(Targets, [](StringRef Target) { return Target.starts_with("hipshift/"); });
    if (!is_contained(Targets, Name))
      Headers.insert(Name.str() + ":" + (Targets.empty() ? "hip/hip_runtime.h" : Targets.front()));
  }

  void addName(const Mappings &Tables, StringRef Name) {
    const NameRow *Row = Tables.findName(Name);
    if (!Row || Row->State == Status::Unsupported || Row->Target == Name ||
        !ownerOfFunction(Tables, Name))
      return;
    if (Row->Kind == NameKind::Function)
      Functions.insert(Name.str());
    // A probe only needs to compile, so HIP's own function serves in the place of a wrapper.
    StringRef Rest = Name;
    std::ignore = Rest.consume_front("cuda") || Rest.consume_front("cu");
    Names.insert(
        Name.str() + ":" +
        (Row->Target.contains_insensitive("hipshift") ? "hip" + Rest.str() : Row->Target.str()));
  }
};

} // namespace

void addConfigureScript(const BuildContext &Context, const ScriptNeeds &Needs, Findings &Out) {
  const Mappings &Tables = Context.Tables;
  addHipCc(Context, Out);
  addLinkStep(Out);
  Out.NewFiles[joinPaths(SupportFolder, "hip-host")] = {
      resource("support/autotools/hip-host").str(), true};
  std::string Path = joinPaths(SupportFolder, "configure.sh");
  // The words that an earlier port replaced are gone from the text, and only its script has them.
  if (Context.Files.find(Path))
    return;

  Parts Asked;
  for (StringRef Header : {"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h"})
    Asked.addHeader(Tables, Header);
  for (StringRef Word : Needs.Words) {
    Asked.addHeader(Tables, Word);
    Asked.addHeader(Tables, sys::path::filename(Word));
    Asked.addName(Tables, Word);
    if (const Library *Linked = toolkitLibrary(Tables, Word);
        Linked && !Linked->Libs.empty() && !Word.starts_with("lib") && !Word.contains('*'))
      Asked.Packages.insert(Word.str());
  }
  std::vector<std::string> Libraries;
  for (const Library *Row : Tables.libraries())
    for (StringRef Name : Row->CudaLibs)
      Libraries.push_back((Name + ":" + (Row->Libs.empty() ? "" : Row->Libs.front())).str());

  std::string Text = resource("support/autotools/configure.sh").str();
  auto Set = [&](StringRef Name, const std::string &Value) {
    setLine(Text, ("hipshift_" + Name + "=").str(), shellQuoted(Value));
  };
  bool Rdc = addsRdc(Context);
  Set("switch", Context.Options.KeepCuda ? Context.Options.Switch : "");
  Set("libraries", join(Libraries, " "));
  Set("packages", join(Asked.Packages, " "));
  Set("headers", join(Asked.Headers, " "));
  Set("names", join(Asked.Names, " "));
  Set("functions", join(Asked.Functions, " "));
  Set("variables", join(Needs.Variables, " "));
  Set("adds_rdc", Rdc ? "yes" : "");
  Set("has_link_step", Rdc || Needs.HasLinkStep ? "yes" : "");
  Set("wraps_compilers", Rdc || Needs.WrapsCompilers ? "yes" : "");
  std::string Choices;
  for (const auto &[Name, Both] : Needs.Switched)
    Choices += ("\n  hipshift_choose " + Twine(Name) + " " + shellQuoted(Both.first) + " \"" +
                Both.second + "\"")
                   .str();
  setLine(Text, "hipshift_choose_words() {", Choices);
  Out.NewFiles[Path] = {std::move(Text)};
}

} // namespace hipshift::autotools
