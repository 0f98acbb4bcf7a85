#include "hipshift/Project/Load.h"
#include "hipshift/Project/Project.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

/// The toolkit's own headers are never the user's, even in a folder that `-I` names.
static bool isToolkit(StringRef Folder) {
  return sys::fs::exists(Folder + "/cuda_runtime_api.h") ||
         sys::fs::exists(Folder + "/hip/hip_runtime_api.h");
}

/// Returns whether the file is there. One that cannot be loaded is left for Clang to report.
static bool addHeader(FileSet &Files, const std::string &Absolute, const std::string &Display) {
  std::optional<std::string> Path = Files.relativePath(Absolute);
  if (!Path || !sys::fs::is_regular_file(Absolute))
    return false;
  if (Files.find(*Path))
    return true;
  File New;
  New.Path = *Path;
  New.DisplayPath = Display;
  New.Kind = FileKind::Header;
  std::optional<Diagnostic> Refusal;
  if (errorToBool(loadText(New, Absolute).moveInto(Refusal)) || Refusal)
    return false;
  Files.add(std::move(New));
  return true;
}

void addIncludedFiles(FileSet &Files, const Mappings &Tables, const CompileFlags &Flags) {
  for (FileId Id = 0; Id < Files.size(); ++Id) {
    const File &From = Files[Id];
    if (!From.isCode())
      continue;
    std::string Own = Files.absolutePath(sys::path::parent_path(From.Path));
    for (const Include &Line : scanFile(From).Includes) {
      if (!Line.Angled && addHeader(Files, joinPaths(Own, Line.Name),
                                    joinPaths(sys::path::parent_path(From.DisplayPath), Line.Name)))
        continue;
      for (const std::string &Folder : Flags.IncludeFolders) {
        std::string Path = joinPaths(Folder, Line.Name);
        bool Toolkits = Tables.isToolkitHeader(Line.Name) && Line.Angled;
        if (!Toolkits && !isToolkit(Folder) && addHeader(Files, Path, Path))
          break;
      }
    }
  }
}

} // namespace hipshift
