// Finds, in Clang's errors, where code relies on a handle's being an integer, as it is in CUDA.

#include "Cures.h"
#include "hipshift/Core/Facts/Runtime.h"
#include "hipshift/Mappings/Dialect.h"
#include "clang/Basic/DiagnosticSema.h"

using namespace clang;

namespace hipshift {

constexpr llvm::StringLiteral DevicePointer = "hipDeviceptr_t";

/// Is the type in quotes in this part of a message, perhaps as a constant?
static bool quotes(StringRef Text, StringRef Type) {
  return Text.contains(("'" + Type + "'").str()) || Text.contains(("'const " + Type + "'").str());
}

/// The callee's name, or that of the macro which --keep-cuda defines to make the call.
static Span calleeAt(const CollectContext &Unit, SourceLocation Token) {
  if (Span Written = Unit.spelled(Token); Written.valid() || !Token.isMacroID())
    return Written;
  while (Unit.sources().isMacroArgExpansion(Token))
    Token = Unit.sources().getImmediateSpellingLoc(Token);
  return Token.isMacroID()
             ? Unit.spelled(Unit.sources().getImmediateExpansionRange(Token).getBegin())
             : Span();
}

/// Reads `no known conversion from 'A' to 'B' for 2nd argument`. The rule must find the argument
/// after the callee.
static void examineArgument(CollectContext &Unit, const ClangReport &Error, StringRef Note,
                            bool IsAlone) {
  StringRef From = Note.split(" to '").first;
  auto [To, Argument] = Note.drop_front(From.size()).rsplit(" for ");
  unsigned Ordinal = 0;
  if (Argument.consumeInteger(10, Ordinal))
    return;
  const Span Callee = calleeAt(Unit, Error.Where);
  for (const HandleRow &Row : integerHandles()) {
    // Many of HIP's calls say `void *` where the driver's say CUdeviceptr.
    bool Wanted = Row.Hip != DevicePointer
                      ? quotes(To, Row.Hip)
                      : IsAlone && (quotes(To, Row.Hip) ||
                                    (Error.quoted().starts_with("hip") && To.ends_with("void *'")));
    if (Wanted && !From.contains('*'))
      Unit.add<IntegerAsPointer>(Callee, Row.Hip, Ordinal - 1);
    else if (quotes(From, Row.Hip) && To.contains("long") && !To.contains('*') && !To.contains('&'))
      Unit.add<PointerAsInteger>(Callee, Row.Hip, Ordinal - 1);
  }
}

static void addOperand(CollectContext &Unit, const ClangReport &Error, size_t Index,
                       StringRef Type) {
  Unit.add<PointerAsInteger>(Error.range(Unit, Index), Type, /*Argument=*/std::nullopt,
                             Unit.spelled(Error.Where));
}

static void examineUse(CollectContext &Unit, const ClangReport &Error, StringRef Type) {
  StringRef Left = StringRef(Error.Message).split(" and '").first;
  // The messages about conversions name the type that is wanted first, and those about casts last.
  bool NamedFirst = Error.quoted().ends_with(Type);
  switch (Error.Id) {
  case diag::err_typecheck_invalid_operands:
  case diag::err_typecheck_comparison_of_pointer_integer:
    if (quotes(Left, Type))
      addOperand(Unit, Error, 0, Type);
    if (quotes(StringRef(Error.Message).drop_front(Left.size()), Type))
      addOperand(Unit, Error, 1, Type);
    return;
  case diag::err_init_conversion_failed:
  case diag::err_typecheck_convert_incompatible:
  case diag::err_typecheck_convert_int_pointer:
  case diag::err_typecheck_convert_pointer_int:
    if (Error.quoted(NamedFirst ? 2 : 0).contains('*'))
      return;
    return NamedFirst ? Unit.add<IntegerAsPointer>(Error.range(Unit, 0), Type)
                      : Unit.add<PointerAsInteger>(Error.range(Unit, 0), Type);
  case diag::err_bad_cxx_cast_generic:
  case diag::err_bad_static_cast_pointer_nonpointer:
    return NamedFirst
               ? Unit.add<PointerAsInteger>(Unit.spelled(Error.Where), Type, /*Argument=*/0U)
               : Unit.add<IntegerAsPointer>(Unit.spelled(Error.Where), Type, /*Argument=*/0U);
  default:
    return;
  }
}

void findHandleCures(CollectContext &Unit, const ClangReport &Error, ArrayRef<ClangReport> Notes) {
  if (Error.Id == diag::err_typecheck_pointer_arith_void_type)
    for (size_t Index = 0; Index < Error.Ranges.size(); ++Index)
      addOperand(Unit, Error, Index, DevicePointer);
  for (const ClangReport &Note : Notes)
    if (Note.Id == diag::note_ovl_candidate_bad_conv ||
        Note.Id == diag::note_ovl_candidate_bad_conv_incomplete)
      examineArgument(Unit, Error, Note.Message, Notes.size() <= 2);
  for (const HandleRow &Row : integerHandles())
    if (quotes(Error.Message, Row.Hip))
      examineUse(Unit, Error, Row.Hip);
}

} // namespace hipshift
