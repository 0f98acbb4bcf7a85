// Which text a parse has seen with its real types.
//
// Elsewhere the lack of a fact proves nothing, so rules make the edit that is right for every type.
// That is in a file that no parse read, an `#if` arm that none took, a macro that none expanded, a
// template that none instantiated, and a function that uses an undeclared name. A parse that missed
// a header does not count, because Clang then guesses at types.

#ifndef HIPSHIFT_RULES_ENGINE_TYPEDTEXT_H
#define HIPSHIFT_RULES_ENGINE_TYPEDTEXT_H

#include "Rules/Text/SpanSet.h"
#include "hipshift/Rules/Engine.h"
#include "llvm/ADT/DenseSet.h"

namespace hipshift {

class TypedText {
public:
  TypedText(const Project &Code, const FactSet &Facts);

  bool contains(Span Where) const { return !untypedAround(Where).valid(); }
  /// The file, arm, macro, template or function that leaves Where without types. Invalid if Where
  /// has them.
  Span untypedAround(Span Where) const;

private:
  bool isComplete(const Fact &Found) const { return !Incomplete.contains(Found.Unit); }

  const Project &Code;
  const FactSet &Facts;
  llvm::DenseSet<FileId> Incomplete; ///< The units that missed a header.
  SpanSet Read;
  SpanSet Uninstantiated;
  SpanSet WithUndeclared;
};

} // namespace hipshift

#endif
