// Decides how the port spells one use of a toolkit name, by its row and the row's recipe.

#ifndef HIPSHIFT_RULES_SPELLING_H
#define HIPSHIFT_RULES_SPELLING_H

#include "Rules/Engine/Rule.h"

namespace hipshift {

struct Spelling {
  bool Refused = false;
  /// The row's target, or the result of the recipe's form, with `$N` for arguments.
  std::string Text;
  /// The call whose arguments Text takes. Absent if Text only replaces the name.
  std::optional<Call> Arguments;

  bool needsSupport() const;
  /// Does Text leave out this argument, counted from 1?
  bool drops(unsigned Argument) const;
};

/// Is the row's target in every ROCm that the port is for?
bool isAvailable(const RuleContext &Context, const NameRow &Row);
/// Text, with `hipshift::` as C code must write it if C code includes the file.
std::string forLanguage(const Source &In, const NameRow &Row, llvm::StringRef Text);
Spelling spell(const RuleContext &Context, const NameUse &Use);
/// The edit that writes the spelling. It keeps the layout between arguments that stay neighbours.
Edit editFor(const NameUse &Use, const Spelling &New);

/// Does the text name something that only HIP has?
bool namesHip(llvm::StringRef Text);
/// The message for a library that is not ported.
std::string describeMissing(const Library &Missing);

/// Ports an error code that HIP lacks, where it is only tested for. Returns whether it did.
bool portMissingCode(const RuleContext &Context, const NameUse &Use, Findings &Out);

} // namespace hipshift

#endif
