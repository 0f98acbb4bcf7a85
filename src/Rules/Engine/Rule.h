// What a rule sees. A rule is a function `void NAME(const RuleContext &, Findings &)` that
// Rules.def lists.
//
// A rule need not mind whose text it looks at. The engine drops changes and diagnostics in text
// that is one vendor's alone or that the user keeps, softens errors in text that the build does not
// compile, and includes the headers that changes name.

#ifndef HIPSHIFT_RULES_RULE_H
#define HIPSHIFT_RULES_RULE_H

#include "hipshift/Rules/Engine.h"
#include "hipshift/Scan/Syntax.h"

namespace hipshift {

/// One place where a name of the tables is the toolkit's, not the project's.
struct NameUse {
  const Source *In = nullptr;
  TokenRange Tokens; ///< The name with its qualifiers, or only the member for a field.
  const NameRow *Row = nullptr;
  /// The row of a namespace whose renaming already ports this spelling, as with `cg::sync`.
  bool PortedByNamespace = false;

  const ScannedFile &scan() const { return In->Scan; }
  Span span() const { return scan().span(Tokens); }
  std::optional<Call> call() const { return callAfter(scan(), Tokens.End - 1); }
};

class Coverage;

struct RuleContext {
  const FileSet &Files;
  const Mappings &Tables;
  const Project &Code;
  const RuleOptions &Options;
  const FactSet &Facts;
  Stage Now;
  const Coverage &Covered;
  /// In the order of the text. Names that HIP spells alike are among them.
  llvm::ArrayRef<NameUse> Names;

  const ScannedFile &scan(FileId Id) const { return Code[Id].Scan; }
  /// A key for the line that holds this place.
  std::pair<FileId, uint32_t> lineOf(Span Where) const {
    return {Where.File, lineStart(Files[Where.File].Text, Where.Begin)};
  }
  /// The use that starts at this place.
  const NameUse *nameAt(Span Where) const;
  llvm::ArrayRef<NameUse> namesIn(FileId Id) const;
  /// Is this text to be ported?
  bool isShared(Span Where) const;
  /// Does the build compile it? Without a parse this is a guess.
  bool isCompiled(Span Where) const;
  /// Will no parse show the types here? A rule that needs them must then make the edit that is
  /// right for every type. TypedText.h says where that is.
  bool isUntyped(Span Where) const;
};

/// Includes a header for text that needs no edit.
inline void requireHeader(Findings &Out, Rule Id, Span Where, llvm::StringRef Header) {
  Out.change(Id, ChangeKind::Portable, {Edit::insert(Where.File, Where.Begin, "")}).needs(Header);
}

} // namespace hipshift

#endif
