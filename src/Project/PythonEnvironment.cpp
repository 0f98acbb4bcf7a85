#include "hipshift/Project/PythonEnvironment.h"
#include "hipshift/Core/Read.h"
#include "hipshift/Project/Project.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace hipshift {
namespace {

using Folders = std::vector<std::string>;

/// LibTorch's C++ interface, inside the folder of the other headers.
constexpr StringLiteral ApiFolder = "/torch/csrc/api/include";

void addFromEnvironment(StringRef Variable, Folders &Out) {
  std::string Value = sys::Process::GetEnv(Variable).value_or("");
  for (StringRef Entry : split(Value, ':'))
    if (sys::path::is_absolute(Entry))
      Out.push_back(Entry.str());
}

/// The folders such as `python3.12` in another, the newest first.
Folders versionsIn(const Twine &Parent) {
  Folders Found;
  std::error_code Failed;
  for (sys::fs::directory_iterator It(Parent, Failed), End; !Failed && It != End;
       It.increment(Failed))
    if (sys::path::filename(It->path()).starts_with("python3"))
      Found.push_back(It->path());
  llvm::sort(Found, [](StringRef A, StringRef B) { return A.compare_numeric(B) > 0; });
  return Found;
}

/// That of the `python3` on the PATH, and then any installation that it is a link to.
Folders pythonPrefixes() {
  Folders Found;
  auto AddFor = [&](StringRef Program) {
    Found.push_back(sys::path::parent_path(sys::path::parent_path(Program)).str());
  };
  if (ErrorOr<std::string> Program = sys::findProgramByName("python3")) {
    AddFor(*Program);
    if (SmallString<256> Real; !sys::fs::real_path(*Program, Real))
      AddFor(Real);
  }
  addFromEnvironment("VIRTUAL_ENV", Found);
  addFromEnvironment("CONDA_PREFIX", Found);
  // The PATH may lead to a version manager's stand-in, which has no installation around it.
  erase_if(Found, [](const std::string &Prefix) { return versionsIn(Prefix + "/lib").empty(); });
  return Found;
}

Folders packageFolders() {
  Folders Found, Prefixes = pythonPrefixes();
  addFromEnvironment("PYTHONPATH", Found);
  if (std::optional<std::string> Home = sys::Process::GetEnv("HOME"))
    Prefixes.push_back(*Home + "/.local");
  if (is_contained(Prefixes, "/usr"))
    Prefixes.emplace_back("/usr/local");
  for (const std::string &Prefix : Prefixes)
    for (const char *Libraries : {"/lib", "/lib64"})
      for (const std::string &Version : versionsIn(Prefix + Libraries))
        append_values(Found, Version + "/site-packages", Version + "/dist-packages");
  return Found;
}

Folders searchForTorch() {
  Folders Homes;
  addFromEnvironment("Torch_DIR", Homes);
  addFromEnvironment("CMAKE_PREFIX_PATH", Homes);
  for (std::string &Home : Homes)
    Home = StringRef(Home).split("/share/cmake").first.str();
  for (const std::string &Packages : packageFolders())
    if (sys::fs::exists(Packages + "/torch/version.py")) {
      // Conda and Debian keep the headers in the prefix, three folders above the packages.
      append_values(Homes, Packages + "/torch", joinPaths(Packages, "../../.."));
      break;
    }
  for (auto [Index, Home] : enumerate(Homes)) {
    SmallString<256> Real;
    if (sys::fs::real_path(Home + "/include/c10", Real))
      continue;
    std::string Top = sys::path::parent_path(Real).str();
    Folders Found{Top, Top + ApiFolder.str()};
    for (const std::string &Other : ArrayRef(Homes).take_front(Index + 1))
      if (Other + "/include" != Top && holdsPythonHeaders(Other + "/include"))
        Found.push_back(Other + "/include");
    return Found;
  }
  return {};
}

} // namespace

bool isTorchHeader(StringRef Name) {
  return Name.contains('/') && is_contained({"torch", "ATen", "c10", "THC"}, Name.split('/').first);
}

bool usesTorch(const Project &Code) {
  return any_of(Code.Sources, [](const Source &In) {
    return any_of(In.Scan.Includes, [](const Include &Line) { return isTorchHeader(Line.Name); });
  });
}

const Folders &findTorchHeaders() {
  static const Folders Found = searchForTorch();
  return Found;
}

std::string torchStandard() {
  static const bool AsksFor20 = [] {
    for (const std::string &Packages : packageFolders())
      if (auto Text = expectedToOptional(readWhole(Packages + "/torch/utils/cpp_extension.py")))
        return StringRef(*Text).contains("-std=c++20");
    return false;
  }();
  return AsksFor20 ? "c++20" : "c++17";
}

std::optional<std::string> findPythonHeaders() {
  for (const std::string &Prefix : pythonPrefixes())
    for (const std::string &Version : versionsIn(Prefix + "/include"))
      if (sys::fs::exists(Version + "/Python.h"))
        return Version;
  return std::nullopt;
}

std::optional<std::string> findPackageHeaders(StringRef Package) {
  for (const std::string &Packages : packageFolders())
    for (const char *Inside : {"/include", "/_core/include", "/core/include"})
      if (std::string Folder = (Packages + "/" + Package + Inside).str(); sys::fs::exists(Folder))
        return Folder;
  return std::nullopt;
}

bool holdsPythonHeaders(StringRef Folder) {
  // The compiler searches its own folder last, and must go on doing so.
  return Folder != "/usr/include" &&
         any_of(ArrayRef<StringRef>{"c10/macros", "torch/all.h", "libshm.h", "Python.h"},
                [&](StringRef Sign) { return sys::fs::exists(Folder + "/" + Sign); });
}

} // namespace hipshift
