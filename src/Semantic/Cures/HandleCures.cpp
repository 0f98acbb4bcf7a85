// Finds, in Clang's errors, where code relies on a handle's being an integer, as it is in CUDA.

#include "Cures.h"
#include "Semantic/Collect/HipLibrary.h"
#include "hipshift/Core/Facts/Runtime.h"
#include "hipshift/Mappings/Dialect.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace hipshift {

constexpr llvm::StringLiteral DevicePointer = "hipDeviceptr_t";

/// HIP's name for the handle that Type is an alias of. Empty if it is none.
static StringRef handleOf(QualType Type) {
  for (const HandleRow &Row : integerHandles())
    if (isAliasOf(Type, Row.Hip))
      return Row.Hip;
  return {};
}

static bool isNumber(QualType Type) { return !Type.isNull() && Type->isArithmeticType(); }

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

/// Note says which argument a candidate could not convert. Clang does not say where that argument
/// is, so the rule must find it after the callee.
static void examineArgument(CollectContext &Unit, const ClangReport &Error, const ClangReport &Note,
                            bool OnlyCandidate) {
  const QualType From = Note.type(3), To = Note.type(4);
  const bool IsObject = Note.number(5) != 0;
  if (From.isNull() || To.isNull() || IsObject || !Note.number(6))
    return;
  const auto Argument = static_cast<unsigned>(*Note.number(6) - 1);
  StringRef Wanted = handleOf(To);
  // Many of HIP's calls say `void *` where the driver's say CUdeviceptr.
  if (Wanted.empty() && Error.name(0).starts_with("hip") && To->isVoidPointerType())
    Wanted = DevicePointer;
  // The address of an integer or of the other handle, where that of a texture or surface is wanted.
  const bool ByAddress =
      Wanted.empty() && From->isPointerType() && To->isPointerType() &&
      (isNumber(From->getPointeeType()) || !handleOf(From->getPointeeType()).empty());
  if (ByAddress && handleOf(To->getPointeeType()) != DevicePointer)
    Wanted = handleOf(To->getPointeeType());
  const bool IsOtherHandle = ByAddress || (Wanted != DevicePointer && !handleOf(From).empty());
  if (!Wanted.empty() && (Wanted != DevicePointer || OnlyCandidate) &&
      (isNumber(From) || IsOtherHandle))
    Unit.add<IntegerAsPointer>(calleeAt(Unit, Error.Where), Wanted, Argument);
  else if (!handleOf(From).empty() && To->isIntegerType() &&
           Unit.context().getTypeSize(To) == Unit.context().getTypeSize(From))
    Unit.add<PointerAsInteger>(calleeAt(Unit, Error.Where), handleOf(From), Argument);
}

static void addOperand(CollectContext &Unit, const ClangReport &Error, size_t Index,
                       StringRef Handle) {
  Unit.add<PointerAsInteger>(rangeOf(Unit, Error, Index), Handle, /*Argument=*/std::nullopt,
                             Unit.spelled(Error.Where));
}

static void examineConversion(CollectContext &Unit, Span Where, QualType From, QualType To) {
  if (!handleOf(To).empty() && (isNumber(From) || !handleOf(From).empty()))
    Unit.add<IntegerAsPointer>(Where, handleOf(To));
  else if (!handleOf(From).empty() && isNumber(To))
    Unit.add<PointerAsInteger>(Where, handleOf(From));
}

/// The error is at the cast's keyword, and the operand is the first argument after that.
static void examineCast(CollectContext &Unit, const ClangReport &Error) {
  if (StringRef From = handleOf(Error.type(1)); !From.empty())
    Unit.add<PointerAsInteger>(Unit.spelled(Error.Where), From, /*Argument=*/0U);
  else if (StringRef To = handleOf(Error.type(2)); !To.empty())
    Unit.add<IntegerAsPointer>(Unit.spelled(Error.Where), To, /*Argument=*/0U);
}

void findHandleCures(CollectContext &Unit, const ClangReport &Error, ArrayRef<ClangReport> Notes) {
  for (const ClangReport &Note : Notes)
    if (Note.Id == diag::note_ovl_candidate_bad_conv ||
        Note.Id == diag::note_ovl_candidate_bad_conv_incomplete)
      examineArgument(Unit, Error, Note, /*OnlyCandidate=*/Notes.size() <= 2);
  switch (Error.Id) {
  case diag::err_typecheck_pointer_arith_void_type:
    for (size_t Index = 0; Index < Error.Ranges.size(); ++Index)
      addOperand(Unit, Error, Index, DevicePointer);
    return;
  case diag::err_typecheck_invalid_operands:
  case diag::err_typecheck_comparison_of_pointer_integer:
    for (size_t Index : {0, 1})
      if (StringRef Handle = handleOf(Error.type(Index)); !Handle.empty())
        addOperand(Unit, Error, Index, Handle);
    return;
  case diag::err_init_conversion_failed:
    return examineConversion(Unit, rangeOf(Unit, Error, 0), Error.type(3), Error.type(1));
  case diag::err_typecheck_convert_incompatible:
  case diag::err_typecheck_convert_int_pointer:
  case diag::err_typecheck_convert_pointer_int: {
    // Clang gives the two types in the order in which its sentence for the action needs them.
    const bool TargetFirst = Error.selects(2, AssignmentAction::Assigning) ||
                             Error.selects(2, AssignmentAction::Initializing);
    return examineConversion(Unit, rangeOf(Unit, Error, 0), Error.type(TargetFirst ? 1 : 0),
                             Error.type(TargetFirst ? 0 : 1));
  }
  case diag::err_typecheck_converted_constant_expression:
  case diag::err_typecheck_converted_constant_expression_disallowed:
    return examineConversion(Unit, rangeOf(Unit, Error, 0), Error.type(0), Error.type(1));
  case diag::err_bad_cxx_cast_generic:
  case diag::err_bad_static_cast_pointer_nonpointer:
    return examineCast(Unit, Error);
  default:
    return;
  }
}

} // namespace hipshift
