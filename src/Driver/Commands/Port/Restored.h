// The files that are ported from another text than the one on disk: that which an in-place run
// replaced, or one with the hand edits of OUT.

#ifndef HIPSHIFT_DRIVER_COMMANDS_RESTORED_H
#define HIPSHIFT_DRIVER_COMMANDS_RESTORED_H

#include "hipshift/Core/Port.h"
#include "hipshift/Store/Origins.h"

namespace hipshift {

class RestoredFiles {
public:
  /// Gives a file its CUDA text, if Earlier knows one for it at Path.
  llvm::Error restore(Origins &Earlier, llvm::StringRef Path, File &Loaded);
  void replace(File &Loaded, std::string Text);

  /// Makes a finished port speak of the files on disk: their texts, and places in those.
  void showAsOnDisk(Port &Made) const;
  /// The text that a file was ported from.
  llvm::StringRef originOf(const File &Read) const;
  /// Was any file ported from a text that already uses what hipshift generates? The port then
  /// cannot tell which of those files are still needed.
  bool mayNeedAddedFiles() const { return UsesAddedFiles; }

private:
  struct Texts {
    std::string OnDisk;
    std::string Origin;
  };

  llvm::StringMap<Texts> ByPath;
  bool UsesAddedFiles = false;
};

} // namespace hipshift

#endif
