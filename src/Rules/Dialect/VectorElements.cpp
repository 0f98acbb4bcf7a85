// Before ROCm 7 a vector's elements are in a union, which rules out structured bindings and reads
// in constant expressions.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Numbers.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

void allowVectorBindings(const RuleContext &Context, Findings &Out) {
  for (const VectorBinding &Binding : Context.Facts.of<VectorBinding>())
    requireHeader(Out, Rule::VectorBinding, Binding.Where, "hipshift/vector_bindings.h");
}

void reportConstantElements(const RuleContext &Context, Findings &Out) {
  for (const ConstantElement &Element : Context.Facts.of<ConstantElement>())
    Out.error(Rule::NeedsNewerRocm, Element.Where,
              "a constant expression can read a vector's element only from ROCm 7 on; give the "
              "value a constant of its own, or pass --rocm-version 7.0 if the port need not "
              "build on older releases");
}

} // namespace hipshift
