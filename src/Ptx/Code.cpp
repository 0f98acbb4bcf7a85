#include "Code.h"
#include "hipshift/Ptx/Ptx.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace hipshift::ptx {

void splitAtOperands(StringRef Line, function_ref<void(StringRef, std::optional<unsigned>)> Visit) {
  for (;;) {
    auto [Text, Rest] = Line.split('$');
    unsigned Index = 0;
    if (Rest.consumeInteger(10, Index))
      return Visit(Line, std::nullopt);
    Visit(Text, Index);
    Line = Rest;
  }
}

bool isPrimary(StringRef Expression) {
  int Depth = 0;
  // A cast in C's style starts with a parenthesis that closes before the end.
  const bool Opens = Expression.starts_with("(");
  for (size_t At = 0; At < Expression.size(); ++At) {
    const char C = Expression[At];
    if (Opens && At > 0 && Depth == 0)
      return false;
    Depth += (C == '(' || C == '[') - (C == ')' || C == ']');
    if (Depth == 0 && Expression.substr(At).starts_with("->"))
      ++At;
    else if (Depth == 0 && !isAlnum(C) && !StringRef("_$.:)]").contains(C))
      return false;
  }
  return true;
}

static Code cast(const Code &From, const Type &To) {
  // Converting a pointer takes a cast, and to 64 bits.
  const bool MayBePointer = From.Loose && From.Is->Bits == 64;
  if (MayBePointer && To.Bits != 64)
    return cast(cast(From, *From.Is), To);
  return {(To.Cxx + "(" + From.Text + ")").str(), &To, false, true, MayBePointer ? "" : From.Text};
}

static Code reinterpret(const Code &From, const Type &To) {
  return {("__builtin_bit_cast(" + To.Cxx + ", " + From.Text + ")").str(), &To};
}

Code convert(const Code &From, const Type &To) {
  if (!From.Is)
    return To.Class == Type::Half ? reinterpret(cast(From, *integerType(To.Bits)), To)
                                  : cast(From, To);
  if (From.Is->Cxx == To.Cxx && !From.Loose)
    return From;
  if (From.Is->isInteger() && To.isInteger())
    return cast(From, To);
  if (From.Is->Bits == To.Bits)
    return reinterpret(From, To);
  const Code Bits = convert(From, From.Is->isInteger() ? *From.Is : *integerType(From.Is->Bits));
  return convert(cast(Bits, To.isInteger() ? To : *integerType(To.Bits)), To);
}

static Code integerLiteral(uint64_t Bits, bool Hexadecimal, const Type &To) {
  Bits &= maskTrailingOnes<uint64_t>(To.Bits);
  const int64_t Signed = SignExtend64(Bits, To.Bits);
  // The lowest number of a type is no literal, so it is cast from its bits.
  const bool Negative = To.Class == Type::Signed && Signed < 0;
  const bool Lowest = Negative && Signed == minIntN(To.Bits);
  std::string Digits =
      Hexadecimal || Bits > 0xffff ? "0x" + utohexstr(Bits, /*LowerCase=*/true) : utostr(Bits);
  if (Negative && !Lowest)
    Digits = itostr(Signed);
  if (To.Bits != 32 || Lowest)
    return cast({Digits}, To);
  return {To.Class == Type::Unsigned ? Digits + "u" : Digits, &To, false, !Negative};
}

static Code floatLiteral(APFloat Number, const Type &To) {
  const fltSemantics &Format = To.Bits == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
  bool Inexact = false;
  if (&Number.getSemantics() != &Format)
    Number.convert(Format, APFloat::rmNearestTiesToEven, &Inexact);
  if (!Number.isFinite())
    return reinterpret(
        integerLiteral(Number.bitcastToAPInt().getZExtValue(), true, *integerType(To.Bits)), To);
  SmallString<32> Text;
  Number.toString(Text);
  if (Text.find_first_of(".E") == StringRef::npos)
    Text += ".0";
  return {(Text + (To.Bits == 32 ? "f" : "")).str(), &To, false, !Number.isNegative()};
}

Code literal(const Value &Number, const Type &To) {
  if (To.Class == Type::Predicate)
    return {Number.Number != 0 ? "true" : "false", &To};
  if (To.Class == Type::Half)
    return reinterpret(literal(Number, *integerType(To.Bits)), To);
  if (Number.Is == Value::Integer)
    return To.isInteger()
               ? integerLiteral(Number.Number, StringRef(Number.Text).starts_with_insensitive("0x"),
                                To)
               : floatLiteral(APFloat(static_cast<double>(static_cast<int64_t>(Number.Number))),
                              To);
  if (To.isInteger())
    return integerLiteral(Number.Number, true, To);
  return floatLiteral(Number.Is == Value::Single
                          ? APFloat(APFloat::IEEEsingle(), APInt(32, Number.Number))
                          : APFloat(APFloat::IEEEdouble(), APInt(64, Number.Number)),
                      To);
}

/// The functions of ptx_*.h deduce no integer type, so they convert their own arguments.
static bool convertsItsArguments(StringRef Form) {
  return Form.starts_with("hipshift::ptx::") && Form.count('(') == 1;
}

/// Is the form one call, of a function that may have template arguments?
static bool isCall(StringRef Form) {
  const StringRef Callee = Form.take_until([](char C) { return C == '(' || C == '<'; });
  return !Callee.empty() && isPrimary(Callee) && Form.ends_with(")") &&
         isPrimary(Form.substr(Form.find('(')));
}

Code fill(StringRef Form, ArrayRef<Code> Arguments, const Type *Result) {
  if (Form == "$1")
    return Arguments.front();
  Code Filled{{}, Result, false, isPrimary(Form) || isCall(Form)};
  splitAtOperands(Form, [&](StringRef Text, std::optional<unsigned> Number) {
    Filled.Text += Text;
    if (!Number)
      return;
    const Code &Given = Arguments[*Number - 1];
    const StringRef After = Form.substr(Text.end() - Form.begin() + 2);
    const bool Whole = (Text.ends_with("(") || Text.ends_with(", ")) &&
                       (After.starts_with(")") || After.starts_with(","));
    if (Whole && convertsItsArguments(Form) && !Given.Implicit.empty())
      Filled.Text += Given.Implicit;
    else
      Filled.Text += Whole ? Given.Text : Given.grouped();
  });
  return Filled;
}

} // namespace hipshift::ptx
