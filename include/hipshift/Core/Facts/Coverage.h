// Facts about how much of the project a parse read.

#ifndef HIPSHIFT_CORE_FACTS_COVERAGE_H
#define HIPSHIFT_CORE_FACTS_COVERAGE_H

#include "hipshift/Core/Fact.h"

namespace hipshift {

/// The preprocessor took this text.
struct CompiledText : LatestParseFact {};

/// The macro whose name is defined here was expanded.
struct MacroUsed : LatestParseFact {};

/// This is the definition of a template, or of a member of one.
struct TemplateText : Fact {
  bool Instantiated = false;
  HIPSHIFT_MEMBERS(Instantiated)
};

/// An include that ends here found no file.
struct MissingInclude : LatestParseFact {
  std::string Header;
  HIPSHIFT_MEMBERS(Header)
};

/// The host unit that starts here has code that only the HIP compiler accepts.
struct NeedsHipCompiler : Fact {};

/// This `#if` arm needs what AMD lacks. The rules find this, not a parse.
struct ArmGivesWay : Fact {
  Span Fallback; ///< The body of the arm that the port takes instead.
  HIPSHIFT_MEMBERS(Fallback)
};

} // namespace hipshift

#endif
