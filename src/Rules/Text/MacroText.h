// Works out the string that literals and the project's macros spell together, without a parse.
//
// A macro counts only if all its definitions agree, so the answer holds in every configuration.

#ifndef HIPSHIFT_RULES_MACROTEXT_H
#define HIPSHIFT_RULES_MACROTEXT_H

#include "Rules/Engine/Rule.h"
#include "llvm/ADT/StringMap.h"

namespace hipshift {

class MacroText {
public:
  struct Definition {
    const ScannedFile *Scan = nullptr;
    const Macro *Defined = nullptr;
  };

  struct Word {
    std::string Text;
    bool Spaced = false; ///< White space comes before it.
  };
  using Words = std::vector<Word>;
  /// The arguments of one use of a macro, by parameter.
  using Arguments = llvm::StringMap<Words>;

  struct Result {
    std::string Text; ///< If incomplete, what the literals that were found spell.
    bool Complete = true;
  };

  explicit MacroText(const Project &Code);

  llvm::ArrayRef<Definition> definitionsOf(llvm::StringRef Name) const;
  static Words bodyOf(Definition Defined);
  /// Given is for the parameters of the macro whose body holds Range.
  Result stringOf(const ScannedFile &Scan, TokenRange Range, const Arguments &Given = {}) const;
  /// Every use of a macro in the project, also through other macros. Absent if one is unreadable.
  std::optional<std::vector<Arguments>> usesOf(Definition Used, unsigned Depth = 0) const;

private:
  Words substitute(const Words &Body, const Arguments &Given, unsigned Depth) const;
  Words expand(const Words &Text, unsigned Depth) const;
  std::optional<Definition> onlyDefinitionOf(llvm::StringRef Name) const;
  bool addUses(Definition Used, const ScannedFile &Scan, uint32_t Name, unsigned Depth,
               std::vector<Arguments> &Uses) const;

  const Project &Code;
  llvm::StringMap<std::vector<Definition>> Definitions;
};

} // namespace hipshift

#endif
