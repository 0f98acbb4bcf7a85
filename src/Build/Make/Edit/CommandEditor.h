// Ports the words of one command line, or of a variable's value that becomes part of one.
//
// hip-cc translates nvcc's flags too, so a flag is edited only where its meaning is certain. The
// compiler's name, toolkit paths and toolkit libraries have no such second chance.

#ifndef HIPSHIFT_BUILD_MAKE_COMMANDEDITOR_H
#define HIPSHIFT_BUILD_MAKE_COMMANDEDITOR_H

#include "Values.h"
#include "hipshift/Build/NvccFlags.h"
#include "hipshift/Core/Diagnostic.h"

namespace hipshift::make {

/// Old is a part of a file's text. It is empty for an insertion.
struct TextEdit {
  llvm::StringRef Old;
  std::string New;

  /// By their places, within one text.
  friend bool operator<(const TextEdit &A, const TextEdit &B) {
    return std::tuple(A.Old.begin(), A.Old.end(), llvm::StringRef(A.New)) <
           std::tuple(B.Old.begin(), B.Old.end(), llvm::StringRef(B.New));
  }
};

/// A diagnostic about a part of a file's text.
struct Remark {
  Severity Level;
  Rule Id;
  llvm::StringRef Where;
  std::string Message;
};

struct TextChanges {
  std::vector<TextEdit> Edits;
  std::vector<Remark> Remarks;
  /// The runs of words that were found to reach nvcc.
  std::vector<std::vector<std::string>> NvccWords;
};

/// How the edited language names what the port provides.
struct Spellings {
  llvm::StringRef Compiler;
  llvm::StringRef HostFlags;
  llvm::StringRef Libraries;
  llvm::StringRef Rocm;
  llvm::StringRef Architectures; ///< Empty to leave them to the compiler.
};

class CommandEditor {
public:
  struct Policy {
    /// Edit no flag that hip-cc can translate, as the CUDA build still reads the same text.
    bool KeepCuda = false;
    /// They were written for hip-cc.
    bool KeepFlags = false;
    bool KeepHostCompiler = true;
    /// Where to look for the scripts that a command runs.
    const FileSet *Files = nullptr;
    /// The variables that now hold AMD architectures.
    std::set<llvm::StringRef> ArchitectureVariables;
  };

  CommandEditor(const Mappings &Tables, const PossibleValues &Values, const Policy &Rules,
                const Spellings &Names, TextChanges &Out)
      : Tables(Tables), Values(Values), Rules(Rules), Names(Names), Out(Out) {}

  /// A command that names its program decides its own destination.
  void edit(const Command &Line, Destination To);

private:
  using Replacements = std::vector<std::optional<std::string>>;

  std::optional<std::string> compilerFor(const Word &Name) const;
  std::optional<std::string> searchedFor(const Word &Name) const;
  std::optional<std::string> rocmPathFor(llvm::StringRef Path) const;
  std::optional<std::string> withRocmPaths(const Word &Each) const;
  const Library *libraryIn(const Word &Each, Destination To) const;
  void editLibraries(llvm::ArrayRef<Word> Words, Destination To, Replacements &New) const;
  void editFolders(llvm::ArrayRef<Word> Words, Destination To, Replacements &New) const;
  void feedVersion(llvm::ArrayRef<Word> Words, size_t Program, Replacements &New) const;
  void handCompilerToScript(llvm::ArrayRef<Word> Words, size_t Program, Replacements &New) const;
  void editFlags(const Command &Line, size_t First, Destination To, Replacements &New);
  std::optional<std::string> flagsFor(const NvccOption &Option, llvm::ArrayRef<Word> All,
                                      bool &HasArchitecture) const;
  std::string packageAnswer(llvm::ArrayRef<Word> Arguments) const;
  bool editQuery(const Command &Line, size_t Index);
  void emit(llvm::ArrayRef<Word> Words, const Replacements &New);

  const Mappings &Tables;
  const PossibleValues &Values;
  const Policy &Rules;
  const Spellings &Names;
  TextChanges &Out;
};

/// Edits must be in the order of their starts.
std::vector<TextEdit> editsInside(llvm::StringRef Text, llvm::ArrayRef<TextEdit> Edits);
/// Text with the Edits, which lie inside it and do not overlap, applied.
std::string applyEdits(llvm::StringRef Text, std::vector<TextEdit> Edits);

inline bool isInside(llvm::StringRef Part, llvm::StringRef Whole) {
  return std::less_equal<>()(Whole.begin(), Part.begin()) &&
         std::less_equal<>()(Part.end(), Whole.end());
}

inline llvm::StringRef between(const char *Begin, const char *End) {
  return {Begin, static_cast<size_t>(End - Begin)};
}

} // namespace hipshift::make

#endif
