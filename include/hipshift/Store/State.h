// A port's `.hipshift` folder: its manifest, and the texts that the manifest names.
//
// A text is on disk before any record names it. What may be committed is text that git can merge,
// and nothing in the folder can be read by someone who cannot read the sources.

#ifndef HIPSHIFT_STORE_STATE_H
#define HIPSHIFT_STORE_STATE_H

#include "hipshift/Store/Manifest.h"
#include <optional>

namespace hipshift {

constexpr llvm::StringLiteral StateFolder = ".hipshift";

class State {
public:
  /// A folder with no state has an empty one. Nothing is written until save(), which also migrates
  /// an older format.
  static llvm::Expected<State> open(llvm::StringRef PortFolder);
  /// Where the base of a file is, from the port's top.
  static std::string basePath(llvm::StringRef Path);

  Manifest Data;

  /// Keeps a text for as long as the manifest needs it, and returns its digest.
  std::string keep(llvm::StringRef Text);
  llvm::Expected<std::optional<llvm::StringRef>> text(const std::string &Digest);
  /// The same for a text that cannot be done without.
  llvm::Expected<llvm::StringRef> neededText(const std::string &Digest);

  /// The folder for unfinished files. It lasts from the first save() to finish().
  std::string staging() const;
  /// Would finish() change anything on disk?
  bool isDirty() const;
  llvm::Error save();
  /// Saves, and drops all that is no longer needed: the whole folder, if nothing is.
  llvm::Error finish();

private:
  std::string full(llvm::StringRef Name) const { return (Folder + "/" + Name).str(); }
  llvm::Expected<std::optional<std::string>> read(llvm::StringRef Name) const;
  llvm::Error load(llvm::StringRef Name, llvm::function_ref<llvm::Error(llvm::StringRef)> Parse);
  llvm::Error loadBases();
  llvm::Error migrate();
  llvm::Error damaged(llvm::StringRef Name, const llvm::Twine &Cause) const;

  llvm::Error prepare();
  llvm::Error write(llvm::StringRef Name, llvm::StringRef Text, unsigned Mode, bool Durable);
  llvm::Error remove(llvm::StringRef Name);
  llvm::Error saveLocalTexts();
  llvm::Error saveBases();
  llvm::Error dropUnneeded();
  std::vector<std::pair<llvm::StringRef, std::string>> records() const;
  bool isBaseSaved(const std::string &Path, const Entry &Generated) const;

  std::string Folder;
  std::map<std::string, std::string> Texts; ///< Those in memory, by digest.
  /// What is on disk: the files of records by their names, and the bases by their files' paths.
  std::map<std::string, std::string, std::less<>> SavedRecords;
  std::map<std::string, Entry> SavedBases;
  bool Prepared = false;
};

} // namespace hipshift

#endif
