// Follows the commands of a Makefile that copy or write sources, run scripts, or fetch files.

#include "Build/SidePrograms.h"
#include "Evaluation.h"
#include "hipshift/Project/CudaSigns.h"
#include "hipshift/Project/Discover.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::make {

static void noteCopy(const Tree &Project, StringRef Folder, ArrayRef<std::string> Words,
                     Copies &Out) {
  auto Paths = to_vector(
      make_filter_range(Words.drop_front(), [](StringRef Word) { return !Word.starts_with("-"); }));
  if (Paths.size() != 2)
    return;
  std::string To = Tree::resolve(Folder, Paths[1]);
  // A symbolic link names its file from its own folder.
  const File *Source = sideProgramNamed(Words[0]) == SideProgram::Linker
                           ? Project.find(Tree::resolve(sys::path::parent_path(To), Paths[0]))
                           : nullptr;
  if (!Source)
    Source = Project.find(Tree::resolve(Folder, Paths[0]));
  if (Source && Source->isCode() && classifyName(To).Kind <= FileKind::Header)
    Out.try_emplace(To, Source->Id);
}

void noteSideCommand(const Tree &Project, StringRef Folder, const Command &Expanded, CommandUse Use,
                     Evaluation &Out) {
  std::vector<std::string> Words = Expanded.texts(programIndex(Expanded.Words));
  if (Words.empty())
    return;
  if (SideProgram Kind = sideProgramNamed(Words[0]);
      Kind == SideProgram::Copier || Kind == SideProgram::Linker)
    noteCopy(Project, Folder, Words, Out.Copied);
  if (!Use.InDefaultGoal)
    return;
  if (Use.IsCaptured && programNamed(Words[0]) == Program::Printer &&
      findCudaCode(join(Words, " "), CudaCode::Unportable))
    Out.Steps.WrittenCode.push_back(Use.Where);
  Out.Steps.addCommand(Use.Where, Words, Use.IsProbe,
                       [&](StringRef Path) { return Project.find(Tree::resolve(Folder, Path)); });
}

} // namespace hipshift::make
