// Finds the names that macros build with `##`, and the text that each piece comes from.

#ifndef HIPSHIFT_RULES_PASTING_H
#define HIPSHIFT_RULES_PASTING_H

#include "Rules/Engine/Rule.h"

namespace hipshift {

struct PastedName {
  std::string Name;
  llvm::SmallVector<Span, 2> Pieces;
  int Argument = -1; ///< The last piece that comes from an argument.
};

/// One `a ## b ## c` in a macro's body, with every name that the project's uses make of it.
struct Paste {
  const Source *In = nullptr;
  const Macro *Defined = nullptr;
  Span First;
  std::vector<PastedName> Names;
};

/// Only pastes that make at least one of the toolkit's names.
std::vector<Paste> findPastes(const RuleContext &Context);

} // namespace hipshift

#endif
