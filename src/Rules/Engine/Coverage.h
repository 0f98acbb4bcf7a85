// Which text is ported, and which text the build compiles.

#ifndef HIPSHIFT_RULES_COVERAGE_H
#define HIPSHIFT_RULES_COVERAGE_H

#include "TypedText.h"
#include "hipshift/Rules/Engine.h"
#include "hipshift/Scan/Condition.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace hipshift {

class Coverage {
public:
  Coverage(const Mappings &Tables, const Project &Code, const FactSet &Facts);

  /// Also NvidiaOnly in an arm that gave way.
  Region regionAt(Span Where) const;
  /// Is it between `hipshift: off` and `hipshift: on`?
  bool isKept(Span Where) const;
  /// Does a comment on its line or the one before say `hipshift: allow RULE`?
  bool isAllowed(Span Where, Rule Id) const;
  bool isCompiled(Span Where) const;
  /// False in an arm that no setting makes a build for AMD take.
  bool mayBeCompiled(const Source &In, uint32_t Offset) const;
  /// Is a `__has_include` of this header to fail on AMD, so that the project does without it?
  bool isLacking(const HeaderRow &Row) const;
  /// Did Clang read it, for any unit?
  bool wasParsed(Span Where) const;
  const TypedText &types() const { return Types; }

private:
  void findProbedMacros();

  const Mappings &Tables;
  const Project &Code;
  const FactSet &Facts;
  TypedText Types;
  SpanSet Built;  ///< What the build's units compile.
  SpanSet Parsed; ///< What any unit does.
  SpanSet Kept;
  llvm::DenseSet<FileId> Guessed; ///< Files of built units that have no parse.
  /// The macros that say whether a `__has_include` found a header that ROCm lacks.
  llvm::DenseMap<llvm::StringRef, MacroState> Probed;
  mutable llvm::DenseMap<const Library *, bool> GoesBeyondSupport;
};

} // namespace hipshift

#endif
