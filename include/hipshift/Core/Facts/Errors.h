// Facts about what Clang rejects or warns of, whether or not a rule can cure it.

#ifndef HIPSHIFT_CORE_FACTS_ERRORS_H
#define HIPSHIFT_CORE_FACTS_ERRORS_H

#include "hipshift/Core/Fact.h"

namespace hipshift {

HIPSHIFT_ENUM(ErrorKind, Other, UndeclaredName, WrongExecutionSpace, ErrorDirective, InFlags,
              Syntax)

/// Clang rejects this.
struct CompilerError : LatestParseFact {
  ErrorKind Kind = ErrorKind::Other;
  std::string Message;    ///< Only to be shown to the user.
  std::vector<Span> Uses; ///< The macro uses and instantiations that led here.
  bool NamesHip = false;  ///< A name or type in it is HIP's.
  bool InRocm = false;    ///< Clang found it in a header of ROCm's or of the port's own.
  /// Clang's notes on why, and their places, which are not valid outside the project.
  std::vector<std::string> Notes;
  std::vector<Span> NotePlaces;
  HIPSHIFT_MEMBERS(Kind, Message, Uses, NamesHip, InRocm, Notes, NotePlaces)
};

/// Clang warns here. A parse records the first of its warnings that are alike.
struct CompilerWarning : Fact {
  std::string Flag;      ///< Without the `-W`.
  bool NamesHip = false; ///< It is about a name of HIP's.
  HIPSHIFT_MEMBERS(Flag, NamesHip)
};

} // namespace hipshift

#endif
