// Reads hipshift.toml. The only file that includes toml++, which is slow to compile.

#include "Driver/Commands/Commands.h"
#include "Options.h"
#include "hipshift/Core/Read.h"
#include "hipshift/Store/Disk.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

using namespace llvm;

namespace hipshift {
namespace {

using List = std::vector<std::string>;

enum class Role : uint8_t {
  Plain,
  Path,     ///< Relative to the file.
  Replaced, ///< A list that the command line replaces. It adds to the others.
};

struct Key {
  StringLiteral Name;
  std::variant<List Settings::*, std::string Settings::*, std::optional<bool> Settings::*,
               std::optional<unsigned> Settings::*>
      Member;
  Role Is = Role::Plain;
};

constexpr Key Keys[] = {
    {"allow", &Settings::Allowed},
    {"cache", &Settings::Cache},
    {"compile-commands", &Settings::CompileCommands, Role::Path},
    {"cuda-path", &Settings::CudaPath, Role::Path},
    {"define", &Settings::Defines},
    {"exclude", &Settings::Excludes},
    {"full-build-support", &Settings::FullSupport},
    {"hip-switch", &Settings::Switch},
    {"include", &Settings::IncludeFolders, Role::Path},
    {"jobs", &Settings::Jobs},
    {"keep-cuda", &Settings::KeepCuda},
    {"keep-ignored", &Settings::KeptIgnored},
    {"lexical", &Settings::Lexical},
    {"mappings", &Settings::Mappings, Role::Path},
    {"offload-arch", &Settings::Architectures, Role::Replaced},
    {"parse-timeout", &Settings::ParseSeconds},
    {"rocm-path", &Settings::RocmPath, Role::Path},
    {"rocm-version", &Settings::RocmVersion},
    {"std", &Settings::Standard},
    {"strict", &Settings::Strict},
};

/// Puts one value under what the command line gave. Each call returns what the value should have
/// been, or nothing if it is that.
struct ValueReader {
  const toml::node &Value;
  Role Is;
  StringRef Folder;
  Settings &Into;

  std::string text(const toml::node &From) const {
    std::string Text = From.value_or(std::string());
    return Is == Role::Path ? joinPaths(Folder, Text) : Text;
  }
  StringRef operator()(std::string Settings::*Member) const {
    if (!Value.is_string())
      return "a string, in quotes";
    if ((Into.*Member).empty())
      Into.*Member = text(Value);
    return {};
  }
  StringRef operator()(List Settings::*Member) const {
    List Items;
    const toml::array *Array = Value.as_array();
    for (size_t At = 0; At < (Array ? Array->size() : 1); ++At) {
      const toml::node &Item = Array ? (*Array)[At] : Value;
      if (!Item.is_string())
        return "a string or a list of strings";
      Items.push_back(text(Item));
    }
    if (Is != Role::Replaced || (Into.*Member).empty())
      (Into.*Member).insert((Into.*Member).begin(), Items.begin(), Items.end());
    return {};
  }
  StringRef operator()(std::optional<bool> Settings::*Member) const {
    if (!Value.is_boolean())
      return "true or false";
    Into.*Member = (Into.*Member).value_or(Value.value_or(false));
    return {};
  }
  StringRef operator()(std::optional<unsigned> Settings::*Member) const {
    if (!Value.is_integer() || Value.value_or(0U) == 0)
      return "a whole number above 0";
    Into.*Member = (Into.*Member).value_or(Value.value_or(0U));
    return {};
  }
};

} // namespace

static Error faultAt(StringRef Path, const toml::source_region &Where, const Twine &Message) {
  return usageError(Path + ":" + Twine(Where.begin.line) + ":" + Twine(Where.begin.column) +
                    ": error: " + Message + " [bad-setting]");
}

static Error readSettings(StringRef Path, Settings &Into) {
  Expected<std::string> Text = readWhole(Path);
  if (!Text)
    return Text.takeError();
  toml::parse_result Parsed = toml::parse(std::string_view(*Text));
  if (!Parsed)
    return faultAt(Path, Parsed.error().source(), StringRef(Parsed.error().description()));
  for (const auto &[Spelled, Value] : Parsed.table()) {
    StringRef Name = Spelled.str();
    const Key *Known = find_if(Keys, [&](const Key &Each) { return Each.Name == Name; });
    if (Known == std::end(Keys))
      return faultAt(Path, Spelled.source(),
                     "'" + Name + "' is no setting; these are: " +
                         join(map_range(Keys, [](const Key &Each) { return Each.Name; }), ", "));
    ValueReader Reader{Value, Known->Is, sys::path::parent_path(Path), Into};
    if (StringRef Wanted = std::visit(Reader, Known->Member); !Wanted.empty())
      return faultAt(Path, Value.source(), "'" + Name + "' must be " + Wanted);
  }
  return Error::success();
}

static Expected<std::string> findSettings(StringRef Folder, bool Upwards) {
  Expected<std::string> Start = Upwards ? resolvePath(Folder) : Folder.str();
  if (!Start)
    return Start;
  for (StringRef At = *Start; !At.empty(); At = sys::path::parent_path(At)) {
    std::string Path = (At.rtrim('/') + "/hipshift.toml").str();
    if (sys::fs::exists(Path))
      return Path;
    if (!Upwards || sys::fs::exists(At + "/.git"))
      break;
  }
  return "";
}

Expected<Settings> loadSettings(const Request &Asked, StringRef Folder, bool Upwards) {
  Settings Chosen = Asked.Given;
  std::string Path = Asked.ConfigFile;
  if (Path.empty() && !Asked.NoConfig)
    if (Error Bad = findSettings(Folder, Upwards).moveInto(Path))
      return Bad;
  if (!Path.empty())
    if (Error Bad = readSettings(Path, Chosen))
      return Bad;
  Chosen.File = Path;
  Chosen.AllowedByFile = ArrayRef(Chosen.Allowed).drop_back(Asked.Given.Allowed.size());
  Chosen.ExcludedByFile = ArrayRef(Chosen.Excludes).drop_back(Asked.Given.Excludes.size());
  return Chosen;
}

} // namespace hipshift
