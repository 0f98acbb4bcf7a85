// Single files, converted with no project around them: what `convert` and the front ends that take
// hipify's flags share.

#ifndef HIPSHIFT_DRIVER_COMMANDS_CONVERSION_H
#define HIPSHIFT_DRIVER_COMMANDS_CONVERSION_H

#include "Driver/Commands/Console.h"
#include "Driver/Commands/Port/Restored.h"
#include "llvm/Support/Error.h"

namespace hipshift {

struct Conversion {
  Port Made;
  Settings Chosen;
  RestoredFiles Restored;
  /// One for each input of the request. NoFile where it could not be read, or was refused.
  std::vector<FileId> Inputs;

  const OutputFile *findOutput(llvm::StringRef Path) const;
  llvm::StringRef textOf(FileId Input) const;
  bool changes(FileId Input) const { return textOf(Input) != Made.Files[Input].Text; }

  /// Writes one input's new text to Path, and its headers to SupportFolder, or else beside it.
  /// A failure becomes a diagnostic.
  void write(FileId Input, const std::string &Path, const std::string &SupportFolder);
  void reportCannotWrite(llvm::StringRef Path, llvm::Error Cause);
};

/// LexicalByDefault holds unless a setting says otherwise.
llvm::Expected<Conversion> convertFiles(const Request &Asked, const Console &Screen,
                                        bool LexicalByDefault = false);
/// Replaces the inputs with their new texts, in a way that can be undone. Returns whether any
/// changed.
bool writeInPlace(const Request &Asked, Conversion &Converted, const Console &Screen);

} // namespace hipshift

#endif
