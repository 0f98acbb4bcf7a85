// Copies the helper of Python builds into a port, with the project's settings.

#include "Build/HipCc.h"
#include "Editor.h"
#include "hipshift/Core/Read.h"
#include "hipshift/Core/Resources.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::python {

/// Gives a new value to the variable that a line starts with.
static void set(std::string &Text, StringRef Variable, const std::string &Value) {
  size_t At = Text.find(" = ", Text.find(("\n" + Variable).str()));
  assert(At != std::string::npos && "the support file lacks a setting");
  Text.replace(At, Text.find('\n', At) - At, " = " + Value);
}

template <typename Range> static std::string listOf(const Range &Words) {
  return "[" + join(map_range(Words, quote), ", ") + "]";
}

static std::string carrier(StringRef Folder, const Findings &Out) {
  std::string Table = "{\n";
  for (const auto &[Path, New] : Out.NewFiles) {
    if (!StringRef(Path).starts_with((SupportFolder + "/").str()))
      continue;
    Table += "    " + quote(Path) + ": [\n";
    for (StringRef Line : split(StringRef(New.Text).rtrim('\n'), '\n'))
      Table += "        " + quote(Line.str() + "\n") + ",\n";
    Table += "    ],\n";
  }
  std::string Text = resource("support/python/carrier.py").str();
  set(Text, "SUPPORT_IN_TREE", quote(pathFrom(Folder, SupportFolder)));
  set(Text, "FILES", Table + "}");
  return Text;
}

/// With no list of packages, setuptools would take the support folder for a second one and stop.
static bool discoversPackages(const FileSet &Files) {
  if (!Files.find("pyproject.toml") || Files.find("setup.py") || Files.find("setup.cfg") ||
      any_of(Files, [](const File &Known) { return StringRef(Known.Path).starts_with("src/"); }))
    return false;
  // A file that cannot be read is reported when it is copied.
  std::string Own =
      expectedToOptional(readWhole(Files.absolutePath("pyproject.toml"))).value_or("");
  StringRef Text = Own;
  return (!Text.contains("build-backend") || Text.contains("setuptools.build_meta")) &&
         Text.contains("[project]") && !Text.contains("py-modules") &&
         !Text.contains("setuptools.packages") && !Text.contains("\npackages");
}

void addHelper(const BuildContext &Context, const HelperNeeds &Needs, Findings &Out) {
  addHipCc(Context, Out);
  std::vector<std::string> Promoted;
  for (const auto &[Id, Source] : Context.Sources)
    if (Source.Promoted)
      Promoted.push_back(Context.Files[Id].Path);
  std::string Text = resource("support/python/python_build.py").str();
  set(Text, "HIP_SWITCH", quote(Context.Options.KeepCuda ? Context.Options.Switch : ""));
  set(Text, "USES_TORCH", Needs.UsesTorch ? "True" : "False");
  set(Text, "HIP_SOURCES", listOf(Promoted));
  set(Text, "TOOLKIT_VARIABLES", listOf(Needs.ToolkitVariables));
  Out.NewFiles[joinPaths(SupportFolder, "python_build.py")] = {std::move(Text)};
  Out.NewFiles[joinPaths(SupportFolder, "python-nvcc")] = {
      resource("support/python/python-nvcc").str(), /*Executable=*/true};
  for (const std::string &Folder : Needs.CarrierFolders)
    Out.NewFiles[joinPaths(Folder, CarrierName)] = {carrier(Folder, Out)};
  if (discoversPackages(Context.Files))
    Out.NewFiles["setup.py"] = {
        "# Added by hipshift, so that setuptools does not take its folder for a package.\n"
        "import runpy\n\nimport setuptools\n\n"
        "runpy.run_path(\"hipshift/python_build.py\")[\"start\"](__file__, setup=True)\n"
        "setuptools.setup()\n"};
}

} // namespace hipshift::python
