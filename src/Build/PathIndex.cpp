#include "PathIndex.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

PathIndex::PathIndex(const FileSet &Files) {
  append_range(Sorted, make_pointer_range(Files));
  llvm::sort(Sorted, [](const File *A, const File *B) { return A->Path < B->Path; });
}

ArrayRef<const File *> PathIndex::under(StringRef Folder) const {
  std::string Prefix = Folder.empty() ? "" : (Folder.rtrim('/') + "/").str();
  ArrayRef<const File *> Rest = Sorted;
  Rest = {partition_point(Rest, [&](const File *Each) { return Each->Path < Prefix; }), Rest.end()};
  return {Rest.begin(), partition_point(Rest, [&](const File *Each) {
            return StringRef(Each->Path).starts_with(Prefix);
          })};
}

SmallVector<StringRef> foldersAbove(StringRef Path) {
  SmallVector<StringRef> Folders;
  while (!Path.empty())
    Folders.push_back(Path = sys::path::parent_path(Path));
  return Folders;
}

} // namespace hipshift
