// Replaces inline PTX with C++, or says why it cannot. The host's assembly and AMD's stay.

#include "AsmLayout.h"
#include "AsmStatements.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Device.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Ptx/Ptx.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {
namespace {

constexpr Rule RuleId = Rule::InlinePtx;

/// One reading of a statement. In a macro, each use of the macro may give another.
struct Reading {
  ptx::Statement Asm;
  std::vector<Span> Places; ///< Of the operands' expressions.
  bool Complete = true;
};

/// A register that one statement declares for later ones, until the token End.
struct SharedRegister {
  ptx::Register Declared;
  uint32_t End = 0;
};

/// Would a `return` here leave a kernel, and not a lambda or a local class's function?
bool isInKernelBody(const ScannedFile &Scan, uint32_t Index) {
  for (uint32_t At = Scan.macroAt(Index) ? None : Scan.scopeAt(Index); At != None;
       At = Scan.Scopes[At].Parent) {
    const Scope &Around = Scan.Scopes[At];
    if (Around.Kind == ScopeKind::Function)
      return containsAny(Scan, Around.Head, {"__global__"});
    const uint32_t Last = Scan.previous(Around.Head.End);
    const uint32_t Word = Scan.is(Last, ")") ? Scan.previous(Scan.partner(Last)) : Last;
    if (!is_contained(
            {"if", "constexpr", "else", "for", "while", "do", "switch", ";", "{", "}", ":"},
            Scan.text(Word)))
      return false;
  }
  return false;
}

bool isNumber(const MacroText::Words &Argument) {
  return !Argument.empty() && all_of(Argument, [](const MacroText::Word &Token) {
    const StringRef Text = Token.Text;
    uint64_t Value = 0;
    return !Text.getAsInteger(0, Value) || Text.find_first_not_of("()+-*") == StringRef::npos;
  });
}

class FilePorter {
public:
  FilePorter(const RuleContext &Context, const ScannedFile &Scan, const MacroText &Macros,
             const ptx::InstructionTable &Table, Findings &Out)
      : Context(Context), Scan(Scan), Macros(Macros), Table(Table), Out(Out) {}

  void port(const AsmStatement &Found) {
    erase_if(Shared,
             [&](const SharedRegister &Register) { return Register.End <= Found.Tokens.First; });
    const std::vector<Reading> Readings = readingsOf(Found);
    const auto AnyIs = [&](ptx::Dialect Which) {
      return any_of(Readings,
                    [&](const Reading &Read) { return ptx::dialectOf(Read.Asm, Table) == Which; });
    };
    const bool Known = all_of(Readings, [](const Reading &Read) { return Read.Complete; });
    const bool OnDevice = isInDeviceFunction(Scan, Found.Tokens.First, &Macros) ||
                          !Context.Facts.at<DeviceAsm>(keywordOf(Found)).empty();
    const bool MayBePtx = AnyIs(ptx::Dialect::Other) || (!Known && !AnyIs(ptx::Dialect::Amd));
    if (!AnyIs(ptx::Dialect::Ptx) && !(OnDevice && MayBePtx)) {
      if (Known && AnyIs(ptx::Dialect::Empty))
        portBarrier(Found, Readings.front().Asm, OnDevice);
    } else if (!Known) {
      refuse(Found, "the text of this PTX statement depends on macros or directives, so it cannot "
                    "be ported; spell it out, or write it in C++");
    } else {
      translate(Found, Readings);
    }
  }

private:
  Span keywordOf(const AsmStatement &Found) const { return Scan.span(Found.Tokens.First); }

  void refuse(const AsmStatement &Found, const Twine &Why) {
    Out.error(RuleId, keywordOf(Found), Why);
  }

  Reading read(const AsmStatement &Found, const MacroText::Arguments &Given) const {
    const MacroText::Result Template = Macros.stringOf(Scan, Found.Template, Given);
    Reading Result{{Template.Text}, {}, Template.Complete && Found.Readable};
    for (const AsmOperand &Operand : Found.Operands) {
      const MacroText::Result Constraint = Macros.stringOf(Scan, Operand.Constraint, Given);
      Result.Complete &= Constraint.Complete;
      Result.Asm.Operands.push_back({Constraint.Text, Scan.text(Operand.Expression).str(),
                                     Operand.Label.str(), isRepeatable(Scan, Operand.Expression)});
      Result.Places.push_back(Scan.span(Operand.Expression));
    }
    for (const SharedRegister &Register : Shared)
      Result.Asm.Outer.push_back(Register.Declared);
    Result.Asm.InKernel = isInKernelBody(Scan, Found.Tokens.First);
    return Result;
  }

  /// The stringified parameters that are integers in every use, as `#bits` may be. Each becomes a
  /// constant operand, so that one translation serves them all.
  std::vector<uint32_t> numericParameters(const AsmStatement &Found,
                                          ArrayRef<MacroText::Arguments> Uses) const {
    std::vector<uint32_t> Parameters;
    for (uint32_t Index = Found.Template.First + 1; Index < Found.Template.End; ++Index) {
      const auto Numeric = [&](const MacroText::Arguments &Use) {
        return isNumber(Use.lookup(Scan.text(Index)));
      };
      // After a letter or a dot it is part of a name, as in `"add.u" #bits`.
      const StringRef Before = Scan.text(Index - 2).drop_back();
      const bool InName =
          !Before.empty() && (isAlnum(Before.back()) || StringRef("._%").contains(Before.back()));
      if (Scan.is(Index - 1, "#") && !InName && all_of(Uses, Numeric))
        Parameters.push_back(Index);
    }
    return Parameters;
  }

  std::vector<Reading> readingsOf(const AsmStatement &Found) const {
    const Macro *Around = Scan.macroAt(Found.Tokens.First);
    const auto UsesParameters = [&](TokenRange Range) {
      return Around && containsAny(Scan, Range, Around->Parameters);
    };
    if (!UsesParameters(Found.Template) && none_of(Found.Operands, [&](const AsmOperand &Operand) {
          return UsesParameters(Operand.Constraint);
        }))
      return {read(Found, {})};
    std::optional<std::vector<MacroText::Arguments>> Uses = Macros.usesOf({&Scan, Around});
    if (!Uses || Uses->empty()) {
      Reading Unknown = read(Found, {});
      Unknown.Complete = false;
      return {Unknown};
    }
    const std::vector<uint32_t> Numeric = numericParameters(Found, *Uses);
    std::vector<Reading> Readings;
    for (MacroText::Arguments &Use : *Uses) {
      for (auto [Number, Index] : enumerate(Numeric))
        Use[Scan.text(Index)] = {{"%" + utostr(Found.Operands.size() + Number)}};
      Reading &Own = Readings.emplace_back(read(Found, Use));
      for (uint32_t Index : Numeric) {
        Own.Asm.Operands.push_back({"n", Scan.text(Index).str()});
        Own.Places.push_back(Scan.span(Index));
      }
    }
    return Readings;
  }

  void translate(const AsmStatement &Found, ArrayRef<Reading> Readings) {
    std::optional<ptx::Translation> Agreed;
    for (const Reading &Read : Readings) {
      Expected<ptx::Translation> New = ptx::translate(Read.Asm, Table, Context.Tables);
      if (!New)
        return refuse(Found, toString(New.takeError()));
      if (Agreed &&
          std::tie(Agreed->Lines, Agreed->Declarations) != std::tie(New->Lines, New->Declarations))
        return refuse(Found, "the uses of this macro make different PTX instructions of it; give "
                             "each a macro of its own, or write them in C++");
      if (!Agreed)
        Agreed = std::move(*New);
    }
    if (!Agreed->Declarations.empty() && !startsBlockStatement(Scan, Found.Tokens.First))
      return refuse(Found, "this PTX declares registers for later statements, but is no statement "
                           "of a block; move it into one");
    Change &Made = Out.change(
        RuleId, ChangeKind::HipOnly,
        {layOut(Scan, Found, Readings.front().Asm.Template, *Agreed, Readings.front().Places)});
    for (const std::string &Header : Agreed->Headers)
      Made.needs(Header);
    for (const std::string &Warning : Agreed->Warnings)
      Out.warning(Rule::PtxDiffers, keywordOf(Found), Warning);
    for (const ptx::Register &Declared : Agreed->Declared)
      Shared.push_back({Declared, endOfBlock(Found.Tokens.First)});
  }

  uint32_t endOfBlock(uint32_t Index) const {
    if (const Macro *Around = Scan.macroAt(Index))
      return Around->Body.End;
    const uint32_t Block = Scan.scopeAt(Index);
    return Block == None ? Scan.size() : Scan.Scopes[Block].Body.End;
  }

  /// An empty statement that pins a value in a register needs AMD's letter for a lane's register:
  /// there "r" is one that the whole wavefront shares.
  void portBarrier(const AsmStatement &Found, const ptx::Statement &Asm, bool OnDevice) {
    for (auto [Written, Operand] : zip(Found.Operands, Asm.Operands)) {
      const StringRef Letters = Operand.letters();
      if (Letters.size() == 1 && ptx::constraintType(Letters.front()) && OnDevice)
        Out.change(RuleId, ChangeKind::HipOnly,
                   {Edit::replace(Scan.span(Written.Constraint),
                                  "\"" + StringRef(Operand.Constraint).drop_back() + "v\"")});
    }
  }

  const RuleContext &Context;
  const ScannedFile &Scan;
  const MacroText &Macros;
  const ptx::InstructionTable &Table;
  Findings &Out;
  std::vector<SharedRegister> Shared;
};

/// Clang saw device assembly that no statement accounts for, such as one that macros put together.
void reportUnseen(const RuleContext &Context, const ptx::InstructionTable &Table,
                  ArrayRef<Span> Seen, Findings &Out) {
  for (const DeviceAsm &Asm : Context.Facts.of<DeviceAsm>()) {
    const ptx::Dialect Language = ptx::dialectOf({Asm.Template}, Table);
    const auto Holds = [&](Span Statement) {
      return Statement.contains(Asm.Where) || Statement.contains(Asm.Use);
    };
    if ((Language == ptx::Dialect::Ptx || Language == ptx::Dialect::Other) && none_of(Seen, Holds))
      Out.error(RuleId, Asm.Use,
                "macros put this PTX statement together, so it cannot be ported; spell it out, or "
                "write it in C++");
  }
}

} // namespace

void portInlinePtx(const RuleContext &Context, Findings &Out) {
  if (none_of(Context.Code.Sources,
              [](const Source &In) { return StringRef(In.file().Text).contains("asm"); }))
    return;
  const MacroText Macros(Context.Code);
  const ptx::InstructionTable Table;
  std::vector<Span> Seen;
  for (const Source &In : Context.Code.Sources) {
    FilePorter Porter(Context, In.Scan, Macros, Table, Out);
    for (const AsmStatement &Statement : findAsmStatements(In.Scan, Macros)) {
      Seen.push_back(In.Scan.span(Statement.Tokens));
      if (Context.isShared(Seen.back()))
        Porter.port(Statement);
    }
  }
  reportUnseen(Context, Table, Seen, Out);
}

} // namespace hipshift
