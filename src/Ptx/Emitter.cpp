#include "Emitter.h"
#include "Form.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <utility>

using namespace llvm;

namespace hipshift::ptx {

Code expressionOf(const Statement &Asm, unsigned Index) {
  const Operand &Given = Asm.Operands[Index];
  const Type *Holds = constraintType(Given.letters().front());
  // What may have an effect may be a macro's parameter, which can hold any expression.
  const bool Primary = Given.Repeatable && isPrimary(Given.Expression);
  return {"$" + utostr(Index), Holds, Holds && Holds->isInteger(), Primary};
}

std::string assignment(const Code &Target, const Code &From) {
  const bool Integers = Target.Is->isInteger() && From.Is->isInteger();
  const bool MayBePointer = From.Loose && From.Is->Bits == 64;
  std::string Text = Integers && !MayBePointer ? From.Text : convert(From, *Target.Is).Text;
  if (Target.Loose && Target.Is->Bits == 64)
    Text = "hipshift::ptx::bits(" + Text + ")";
  return Target.grouped() + " = " + Text + ";";
}

namespace {

constexpr StringLiteral Temporary = "ptxResult";

/// A step that fails sets Problem and returns a placeholder, so only the first problem counts.
class Emitter {
public:
  Emitter(const Statement &Asm, const Program &Ptx, Frame Operands, const InstructionTable &Table,
          const Mappings &Names)
      : Asm(Asm), Ptx(Ptx), Operands(Operands), Table(Table), Names(Names) {}

  Expected<Emitted> run() {
    for (const Instruction &Each : Ptx.Instructions) {
      if (!Each.Label.empty()) {
        Out.Text.Lines.push_back(Each.Label + ":;");
        continue;
      }
      addInstruction(Each);
      if (!Problem.empty())
        return createStringError("the PTX instruction '" + Each.Name +
                                 "' cannot be ported: " + Problem);
    }
    return std::move(Out);
  }

private:
  Code fail(const Twine &Why, const Type *Is = integerType(32)) {
    if (Problem.empty())
      Problem = Why.str();
    return {"0", Is};
  }

  Code unfit(const Type *Is = integerType(32)) {
    return fail("this form of its operands is not known; write it in C++", Is);
  }

  void addInstruction(const Instruction &Each) {
    const std::vector<Match> Matches = Table.match(Each.Name);
    const auto Chosen = find_if(Matches, [&](const Match &M) { return fits(M, Each); });
    const StringRef Advice = Table.adviceFor(Each.Name);
    if (Chosen == Matches.end() && !Advice.empty())
      fail(Advice);
    else if (Matches.empty())
      fail("it is not among those that hipshift knows; write it in C++");
    else if (!Each.Problem.empty())
      fail(Each.Problem + "; write it in C++");
    else if (Chosen == Matches.end())
      unfit();
    else
      addStatements(Each, statementsFor(Each, *Chosen));
  }

  void addStatements(const Instruction &Each, const std::vector<std::string> &Statements) {
    std::vector<std::string> &Lines = Out.Text.Lines;
    const std::string Test =
        Each.Guard ? "if (" + read(*Each.Guard, *findType("pred")).Text + ") " : "";
    const bool HasTemporary = any_of(Statements, [](StringRef S) { return S.contains(Temporary); });
    if (Statements.size() == 1) {
      Lines.push_back(Test + Statements.front());
    } else if (Test.empty() && (!HasTemporary || Ptx.Instructions.size() == 1)) {
      append_range(Lines, Statements);
    } else {
      Lines.push_back(Test + "{");
      for (const std::string &Inner : Statements)
        Lines.push_back("  " + Inner);
      Lines.emplace_back("}");
    }
  }

  bool isPredicate(const Value &Given) const {
    return Given.Is == Value::Local && Ptx.Registers[Given.Number].Holds->Class == Type::Predicate;
  }

  /// Rows with one pattern differ in the number of operands, or in whether the last is a predicate.
  bool fits(const Match &Found, const Instruction &Each) const {
    const Row &Shape = *Found.Fits;
    const size_t Count = !Shape.Results.empty() + Shape.Sources.size();
    if (Each.Arguments.size() != Count + effectsOf(Found, Effect::ExtraOperand).size())
      return false;
    if (mergesResult(Shape) && Each.Arguments.front().Values.front().Part.empty())
      return false;
    return Shape.Sources.empty() || !isPredicate(Each.Arguments[Count - 1].Values.front()) ||
           typeOfSpec(Shape.Sources.back(), Found) == findType("pred");
  }

  std::vector<const Effect *> effectsOf(const Match &Found, Effect::Place Where) const {
    std::vector<const Effect *> Effects;
    for (const Effect &Each : Table.effects()) {
      if (Each.Where != Where || !is_contained(Found.Modifiers, Each.Modifier))
        continue;
      if (Where == Effect::ExtraOperand)
        return {&Each};
      // An effect on values is left to a row that spells the modifier out. An effect for all types
      // is for accesses, which have one; a fence has none, and needs no more fences.
      const bool Optional = is_contained(Found.Fits->Modifiers, Each.Modifier);
      const bool Applies = any_of(Found.Types, [&](const Type *Has) {
        return Each.Types.empty() || (Optional && is_contained(Each.Types, Has->Name));
      });
      const bool Settled = Where == Effect::Values && !Effects.empty();
      if (Applies && !Settled)
        Effects.push_back(&Each);
    }
    return Effects;
  }

  Code apply(StringRef Form, const Match &Found, ArrayRef<Code> Arguments, const Type *Result) {
    if (Result && Result->Class == Type::Half && Result->Bits == 32)
      needs("hipshift/ptx_half.h");
    return fill(completeForm(Form, Found, Names, Out.Text.Headers), Arguments, Result);
  }

  void needs(StringRef Header) { Out.Text.Headers.insert(Header.str()); }

  void use(const Row &Used, StringRef Name) {
    for (StringRef Header : Used.Headers)
      needs(Header);
    if (!Used.Note.empty())
      Out.Text.Warnings.insert(("PTX's '" + Name + "' differs on AMD GPUs: " + Used.Note).str());
  }

  Code wrap(Code Inner, const Match &Found, Effect::Place Where) {
    for (const Effect *Each : effectsOf(Found, Where))
      if (Inner.Is && is_contained(Each->Types, Inner.Is->Name)) {
        needs(Each->Header);
        Inner = apply(Each->Form, Found, Inner, Inner.Is);
      }
    return Inner;
  }

  std::vector<std::string> statementsFor(const Instruction &Each, const Match &Found) {
    const Row &Shape = *Found.Fits;
    use(Shape, Each.Name);
    if (Shape.Forms.front() == "return" && !Asm.InKernel)
      fail("outside a kernel's own body nothing ends one thread alone; return to the kernel, and "
           "from it");
    std::vector<Code> Sources;
    for (auto [Index, Spec] : enumerate(Shape.Sources))
      Sources.push_back(
          wrap(source(Each.Arguments[Index + !Shape.Results.empty()], Spec, Found, Index == 0),
               Found, Effect::Values));
    std::vector<std::string> Statements;
    for (const Effect *Fence : effectsOf(Found, Effect::Before))
      Statements.push_back(apply(Fence->Form, Found, {}, nullptr).Text + ";");
    if (Shape.Results.empty())
      Statements.push_back(apply(Shape.Forms.front(), Found, Sources, nullptr).Text + ";");
    else if (mergesResult(Shape))
      append_range(Statements, merged(Each.Arguments.front(), Found, Sources));
    else
      append_range(Statements, results(Each.Arguments.front(), Found, Sources));
    for (const Effect *Fence : effectsOf(Found, Effect::After))
      Statements.push_back(apply(Fence->Form, Found, {}, nullptr).Text + ";");
    return Statements;
  }

  // Reading.

  Code source(const Argument &Given, StringRef Spec, const Match &Found, bool First) {
    const Value &Only = Given.Values.front();
    if (Spec == "label")
      return Given.Is == Argument::Plain && Only.Is == Value::Label ? Code{Only.Text} : unfit();
    const Type &Wanted = *typeOfSpec(Spec, Found);
    if (Wanted.Class == Type::Half && Wanted.Bits == 32)
      needs("hipshift/ptx_half.h");
    if (Spec.starts_with("["))
      return address(Given, Spec, Found, First);
    if (Spec == "V")
      return Given.Values.size() == lengthOf(Found) ? vectorOf(Given, Wanted) : unfit();
    if (registersOfSpec(Spec) != 0)
      return isFragment(Given, Spec) ? vectorOf(Given, Wanted) : unfit();
    if (Given.Is == Argument::Vector && Given.Values.size() > 1)
      return Spec == "P" ? packed(Given, Wanted) : unfit(&Wanted);
    if (Given.Is == Argument::Pair || Given.Is == Argument::Address)
      return unfit(&Wanted);
    return Spec.starts_with("~") && !Only.Part.empty() ? selected(Only, Wanted)
                                                       : read(Only, Wanted);
  }

  static bool isFragment(const Argument &Given, StringRef Spec) {
    return (Given.Is == Argument::Vector || Given.Is == Argument::Plain) &&
           Given.Values.size() == registersOfSpec(Spec);
  }

  static size_t lengthOf(const Match &Found) { return is_contained(Found.Modifiers, "v2") ? 2 : 4; }

  static std::string vectorType(const Type &Element, size_t Length) {
    return ("hipshift::ptx::vec<" + Element.Cxx + ", " + Twine(Length) + ">").str();
  }

  Code vectorOf(const Argument &Given, const Type &Element) {
    std::vector<std::string> Parts;
    for (const Value &Part : Given.Values) {
      const Code Read = read(Part, Element);
      Parts.push_back(Read.Implicit.empty() ? Read.Text : Read.Implicit);
    }
    return {("hipshift::ptx::make_vec<" + Element.Cxx + ">(" + join(Parts, ", ") + ")").str()};
  }

  static const Type *partOf(const Type &Whole, size_t Count) {
    return Count == 2 || Count == 4 ? integerType(Whole.Bits / Count) : nullptr;
  }

  Code packed(const Argument &Given, const Type &Whole) {
    const Type *Part = partOf(Whole, Given.Values.size());
    if (!Part)
      return unfit(&Whole);
    return {("__builtin_bit_cast(" + Whole.Cxx + ", " + vectorOf(Given, *Part).Text + ")").str(),
            &Whole};
  }

  /// A byte or half of a video instruction's operand, extended by the sign of its type.
  Code selected(Value Given, const Type &Wanted) {
    const std::optional<Selection> Part = readSelector(std::exchange(Given.Part, {}));
    if (!Part)
      return unfit(&Wanted);
    const Code Word = read(Given, *integerType(32));
    const Type &Narrow = *integerType(Part->Width, Wanted.Class == Type::Signed);
    return convert(
        {(Narrow.Cxx + "(" + Word.grouped() + " >> " + Twine(Part->Start) + ")").str(), &Narrow},
        Wanted);
  }

  /// Of an instruction's addresses, only the first can be in shared memory.
  Code address(const Argument &Given, StringRef Spec, const Match &Found, bool First) {
    const Code Base = Given.Is == Argument::Address ? place(Given.Values.front()) : unfit();
    if (!Base.Is->isInteger())
      return unfit();
    const Type &Element = *typeOfSpec(Spec, Found);
    std::string Pointee = Spec == "[V]" ? vectorType(Element, lengthOf(Found)) : Element.Cxx.str();
    // The atomic functions take `long long`, which is not int64_t.
    if (Spec == "[T]" && Element.isInteger() && Element.Bits == 64)
      Pointee = Element.Class == Type::Signed ? "long long" : "unsigned long long";
    const bool Shared =
        First && any_of(Found.Modifiers, [](StringRef M) { return M.starts_with("shared"); });
    std::string Offset;
    if (Given.Values.size() > 1) {
      const Code Number = read(Given.Values[1], *integerType(64, /*Signed=*/true));
      Offset = ", " + (Number.Implicit.empty() ? Number.Text : Number.Implicit);
    }
    needs("hipshift/ptx_memory.h");
    return {(Shared ? "hipshift::ptx::shared<" : "hipshift::ptx::at<") + Pointee + ">(" +
            Base.Text + Offset + ")"};
  }

  Code read(const Value &Given, const Type &Wanted) {
    const bool WantsPredicate = Wanted.Class == Type::Predicate;
    if (Given.Negated && !WantsPredicate)
      return unfit(&Wanted);
    Code Read;
    if (Given.Is == Value::Integer || Given.Is == Value::Single || Given.Is == Value::Double) {
      Read = literal(Given, Wanted);
    } else if (Given.Is == Value::Expression) {
      Read = convert({Given.Text, nullptr, false, false}, Wanted);
    } else {
      const Code Stored = Given.Is == Value::Special ? special(Given.Text) : place(Given);
      Read = WantsPredicate == isPredicate(Given) ? convert(Stored, Wanted) : unfit(&Wanted);
    }
    return Given.Negated ? Code{"!" + Read.grouped(), &Wanted} : Read;
  }

  Code special(StringRef Name) {
    const std::vector<Match> Matches = Table.match(Name);
    if (Matches.empty()) {
      const StringRef Advice = Table.adviceFor(Name);
      return fail("AMD GPUs have nothing for '" + Name + "'; " +
                  (Advice.empty() ? "write it in C++" : Advice));
    }
    const Row &Shape = *Matches.front().Fits;
    use(Shape, Name);
    return apply(Shape.Forms.front(), Matches.front(), {}, findType(Shape.Results.front()));
  }

  /// A register or an operand, to read or to write.
  Code place(const Value &Given, bool Writing = false) {
    if (!Given.Part.empty() || (Given.Is != Value::Local && Given.Is != Value::AsmOperand))
      return unfit();
    if (Given.Is == Value::Local) {
      if (!Writing)
        Out.ReadRegisters.insert(Given.Number);
      return {Ptx.Registers[Given.Number].Variable, Ptx.Registers[Given.Number].Holds};
    }
    if (Asm.Operands[Given.Number].isConstant())
      return unfit();
    if (Writing)
      Out.WrittenOperands.insert(Given.Number);
    const Code Own = expressionOf(Asm, Given.Number);
    return Operands == Frame::Expressions ? Own : Code{Own.Text, Own.Is};
  }

  // Writing.

  std::string write(const Value &Target, const Code &From) {
    if (Target.Is == Value::Sink)
      return "(void)" + From.grouped() + ";";
    if (Target.Negated || isPredicate(Target) != (From.Is->Class == Type::Predicate))
      return unfit().Text;
    const Code Place = place(Target, /*Writing=*/true);
    return Problem.empty() ? assignment(Place, From) : "";
  }

  std::vector<std::string> results(const Argument &Target, const Match &Found,
                                   ArrayRef<Code> Sources) {
    const Row &Shape = *Found.Fits;
    const StringRef Spec = Shape.Results.front();
    const Type &Made = *typeOfSpec(Spec, Found);
    Code First = apply(Shape.Forms.front(), Found, Sources, &Made);
    First = wrap(wrap(First, Found, Effect::Values), Found, Effect::Result);
    const size_t Count = Target.Values.size();
    if (Spec == "V" && Target.Is == Argument::Vector && Count == lengthOf(Found))
      return scatter(Target, First.Text, Made);
    if (registersOfSpec(Spec) != 0)
      return isFragment(Target, Spec) ? scatter(Target, First.Text, Made)
                                      : std::vector{unfit().Text};
    if (Spec == "P" && Target.Is == Argument::Vector && partOf(Made, Count))
      return scatter(Target,
                     "hipshift::ptx::unpack<" + partOf(Made, Count)->Cxx.str() + ">(" + First.Text +
                         ")",
                     *partOf(Made, Count));
    if (Target.Is == Argument::Pair && Shape.Results.size() == 2) {
      // Both are computed before either is written, since a source may be one of them.
      const Code Second =
          apply(Shape.Forms[1], Found, Sources, typeOfSpec(Shape.Results[1], Found));
      return {("const " + Made.Cxx + " " + Temporary + " = " + First.Text + ";").str(),
              write(Target.Values[1], Second), write(Target.Values[0], {Temporary.str(), &Made})};
    }
    if (Spec == "V" || Count != 1 || Target.Is == Argument::Address)
      return {unfit().Text};
    return {write(Target.Values.front(), First)};
  }

  /// The form gets the first bit and the width of the result's selector as two more sources.
  std::vector<std::string> merged(Argument Target, const Match &Found, std::vector<Code> Sources) {
    const std::string Selector = std::exchange(Target.Values.front().Part, {});
    const std::optional<Selection> Part = readSelector(Selector);
    if (!Part)
      return {unfit().Text};
    if (Selector == "h1")
      return {fail("for a result in '.h1', NVIDIA's GPUs do not do what the manual says; write "
                   "what is meant in C++")
                  .Text};
    for (unsigned Number : {Part->Start, Part->Width})
      Sources.push_back({utostr(Number), integerType(32)});
    return results(Target, Found, Sources);
  }

  std::vector<std::string> scatter(const Argument &Target, const std::string &Vector,
                                   const Type &Element) {
    std::vector<std::string> Statements{("const auto " + Temporary + " = " + Vector + ";").str()};
    for (auto [Index, Part] : enumerate(Target.Values))
      if (Part.Is != Value::Sink)
        Statements.push_back(write(Part, {(Temporary + "[" + Twine(Index) + "]").str(), &Element}));
    return Statements;
  }

  const Statement &Asm;
  const Program &Ptx;
  const Frame Operands;
  const InstructionTable &Table;
  const Mappings &Names;
  Emitted Out;
  std::string Problem;
};

} // namespace

Expected<Emitted> emit(const Statement &Asm, const Program &Ptx, Frame Operands,
                       const InstructionTable &Table, const Mappings &Names) {
  return Emitter(Asm, Ptx, Operands, Table, Names).run();
}

} // namespace hipshift::ptx
