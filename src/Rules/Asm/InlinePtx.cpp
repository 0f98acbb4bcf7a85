// Replaces inline PTX with C++, or says why it cannot. The host's assembly and AMD's stay.

#include "AsmForms.h"
#include "AsmLayout.h"
#include "Rules/Text/Statements.h"
#include "TensorCores.h"
#include "hipshift/Core/Facts/Device.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Ptx/Ptx.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {
namespace {

constexpr Rule RuleId = Rule::InlinePtx;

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

class FilePorter {
public:
  FilePorter(const RuleContext &Context, const ScannedFile &Scan, const MacroText &Macros,
             const ptx::InstructionTable &Table, Findings &Out)
      : Context(Context), Scan(Scan), Macros(Macros), Table(Table), Out(Out) {}

  void port(const AsmStatement &Found) {
    erase_if(Shared,
             [&](const SharedRegister &Register) { return Register.End <= Found.Tokens.First; });
    const Readings Read = readingsOf(Scan, Found, Macros);
    const auto AnyIs = [&](ptx::Dialect Which) {
      return any_of(Read.All,
                    [&](const Reading &One) { return ptx::dialectOf(One.Asm, Table) == Which; });
    };
    const bool Known = Read.Complete;
    const bool OnDevice = isInDeviceFunction(Scan, Found.Tokens.First, &Macros) ||
                          !Context.Facts.at<DeviceAsm>(keywordOf(Found)).empty();
    const bool MayBePtx = AnyIs(ptx::Dialect::Other) || (!Known && !AnyIs(ptx::Dialect::Amd));
    if (!AnyIs(ptx::Dialect::Ptx) && !(OnDevice && MayBePtx)) {
      if (Known && AnyIs(ptx::Dialect::Empty))
        portBarrier(Found, Read.All.front().Asm, OnDevice);
    } else if (Known) {
      if (std::optional<Ported> Whole = translate(Found, Read))
        apply(Found, Whole->Made, Whole->Code);
    } else if (!portInArms(Found)) {
      refuse(Found, "the text of this PTX statement depends on macros or directives, so it cannot "
                    "be ported; spell it out, or write it in C++");
    }
  }

  /// The ported statements that multiply matrices.
  ArrayRef<Span> products() const { return Products; }

private:
  struct Ported {
    Edit Made;
    ptx::Translation Code;
  };

  Span keywordOf(const AsmStatement &Found) const { return Scan.span(Found.Tokens.First); }

  void refuse(const AsmStatement &Found, const Twine &Why) {
    Out.error(RuleId, keywordOf(Found), Why);
  }

  Expected<ptx::Translation> translateAll(const AsmStatement &Found, const Readings &Read) const {
    std::vector<ptx::Translation> Forms;
    for (const Reading &One : Read.All) {
      ptx::Statement Asm = One.Asm;
      for (const SharedRegister &Register : Shared)
        Asm.Outer.push_back(Register.Declared);
      Asm.InKernel = isInKernelBody(Scan, Found.Tokens.First);
      if (Error Failed = ptx::translate(Asm, Table, Context.Tables).moveInto(Forms.emplace_back()))
        return Failed;
    }
    return joinForms(Read, Forms);
  }

  std::optional<Ported> translate(const AsmStatement &Found, const Readings &Read) {
    Expected<ptx::Translation> Agreed = translateAll(Found, Read);
    if (!Agreed) {
      refuse(Found, toString(Agreed.takeError()));
      return std::nullopt;
    }
    if (!Agreed->Declarations.empty() && !startsBlockStatement(Scan, Found.Tokens.First)) {
      refuse(Found, "this PTX declares registers for later statements, but is no statement of a "
                    "block; move it into one");
      return std::nullopt;
    }
    std::vector<Span> Quoted = Read.Places;
    append_range(Quoted, Read.KeyParts);
    SetVector<StringRef> Originals;
    for (const Reading &One : Read.All)
      Originals.insert(One.Asm.Template);
    return Ported{layOut(Scan, Found, join(Originals, "\n"), *Agreed, Quoted), std::move(*Agreed)};
  }

  /// Ports a statement whose operands are in the arms of a chain. Returns false if it is not one,
  /// and has then said nothing.
  bool portInArms(const AsmStatement &Found) {
    const std::optional<AsmArms> Arms = splitAtArms(Scan, Found);
    if (!Arms)
      return false;
    std::vector<Edit> Edits;
    std::vector<ptx::Translation> Codes;
    for (const AsmArm &Own : Arms->All) {
      const Readings Read = readingsOf(Scan, Own.Statement, Macros);
      if (!Read.Complete)
        return false;
      std::optional<Ported> InArm = translate(Own.Statement, Read);
      if (!InArm)
        return true;
      if (!InArm->Code.Declared.empty())
        return false;
      Edits.push_back(std::move(InArm->Made));
      Codes.push_back(std::move(InArm->Code));
    }
    apply(Found, layOutInArms(Scan, *Arms, Edits), Codes);
    return true;
  }

  void apply(const AsmStatement &Found, const Edit &Whole, ArrayRef<ptx::Translation> Codes) {
    Change &Made = Out.change(RuleId, ChangeKind::HipOnly, {Whole});
    for (const ptx::Translation &Code : Codes) {
      if (Code.Headers.count("hipshift/ptx_mma.h") != 0)
        Products.push_back(keywordOf(Found));
      for (const std::string &Header : Code.Headers)
        Made.needs(Header);
      for (const std::string &Warning : Code.Warnings)
        Out.warning(Rule::PtxDiffers, keywordOf(Found), Warning);
      for (const ptx::Register &Declared : Code.Declared)
        Shared.push_back({Declared, endOfBlock(Found.Tokens.First)});
    }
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
  std::vector<Span> Products;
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
    return reportTensorCores(Context, {}, Out);
  const MacroText Macros(Context.Code);
  const ptx::InstructionTable Table;
  std::vector<Span> Seen;
  std::vector<Span> Products;
  for (const Source &In : Context.Code.Sources) {
    FilePorter Porter(Context, In.Scan, Macros, Table, Out);
    for (const AsmStatement &Statement : findAsmStatements(In.Scan, Macros)) {
      Seen.push_back(In.Scan.span(Statement.Tokens));
      if (Context.isShared(Seen.back()))
        Porter.port(Statement);
    }
    append_range(Products, Porter.products());
  }
  reportUnseen(Context, Table, Seen, Out);
  reportTensorCores(Context, std::move(Products), Out);
}

} // namespace hipshift
