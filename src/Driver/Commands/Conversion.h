// Single files, converted with no project around them: what `convert` and the front ends that take
// hipify's flags share.

#ifndef HIPSHIFT_DRIVER_COMMANDS_CONVERSION_H
#define HIPSHIFT_DRIVER_COMMANDS_CONVERSION_H

#include "Commands.h"

namespace hipshift {

struct Conversion {
  Port Made;
  Settings Chosen;
  /// One for each input of the request. NoFile where it could not be read, or was refused.
  std::vector<FileId> Inputs;

  llvm::StringRef textOf(FileId Input) const;
  bool changes(FileId Input) const { return textOf(Input) != Made.Files[Input].Text; }
  /// The generated headers that an input's new text includes, directly or not.
  std::vector<const OutputFile *> headersFor(FileId Input) const;
  /// The new text, with those headers in place of their includes.
  std::string selfContainedText(FileId Input) const;
  /// Lines that name the flags which the files need, or nothing.
  std::string describeFlags() const;

  /// Writes one input's new text to Path, and its headers to SupportFolder, or else beside it.
  /// A failure becomes a diagnostic.
  void write(FileId Input, const std::string &Path, const std::string &SupportFolder);
  void writeHeaders(FileId Input, const std::string &Folder);
  void reportCannotWrite(llvm::StringRef Path, llvm::Error Cause);
};

/// LexicalByDefault holds unless a setting says otherwise.
llvm::Expected<Conversion> convertFiles(const Request &Asked, const Console &Screen,
                                        bool LexicalByDefault = false);

/// The name in `#include "NAME"`, if that is the line.
llvm::StringRef quotedInclude(llvm::StringRef Line);
/// Where each input goes inside Folder. They keep the folders that tell them apart.
llvm::Expected<std::vector<std::string>> pathsInside(llvm::StringRef Folder,
                                                     llvm::ArrayRef<std::string> Inputs);
/// Fails if any of Outputs is one of Inputs, under whatever name.
llvm::Error checkKeepsInputs(llvm::ArrayRef<std::string> Outputs,
                             llvm::ArrayRef<std::string> Inputs, llvm::StringRef InPlaceFlag);

} // namespace hipshift

#endif
