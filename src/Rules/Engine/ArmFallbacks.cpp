// An arm that needs what AMD lacks gives way to a portable arm of its chain, as it would on an
// older NVIDIA GPU or toolkit.

#include "Stages.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Dialect.h"

using namespace llvm;

namespace hipshift {

/// Does the chain choose by GPU or toolkit? One that only asks for a CUDA compiler does not: its
/// other arm is the build with no GPU.
static bool choosesByVersion(const ScannedFile &Scan, uint32_t First) {
  for (uint32_t Arm = First; Arm != None; Arm = Scan.Arms[Arm].Next) {
    TokenRange Condition = Scan.Directives[Scan.Arms[Arm].Directive].operands();
    for (uint32_t Index = Condition.First; Index < Condition.End; ++Index)
      if (const GuardRow *Guard = findGuard(Scan.text(Index));
          Guard && Guard->isCudas() &&
          (Guard->Role != GuardRole::Compiler || Scan.functionAt(Condition.First)))
        return true;
  }
  return false;
}

static bool launchesWork(const ScannedFile &Scan, Span Body) {
  return containsAny(Scan, Scan.tokensIn(Body), {"__global__", "<<<"});
}

/// An arm that is empty, or that only says that it cannot work, is no stand-in.
static bool doesWork(const ScannedFile &Scan, Span Body) {
  TokenRange Tokens = Scan.tokensIn(Body);
  if (containsAny(Scan, Tokens, {"error", "__trap", "abort", "exit", "static_assert"}))
    return false;
  for (uint32_t Index = Tokens.First; Index < Tokens.End; ++Index) {
    // Messages, assertions, unused-parameter marks and bare returns are all that a stub has.
    StringRef Text = Scan.text(Index);
    bool Remark = is_contained({"printf", "fprintf", "assert"}, Text) || Text.contains("UNUSED");
    bool BareMacro = Text == Text.upper() && Scan.is(Index + 1, ";") &&
                     !Scan.is(Index - 1, "return") && !Scan.is(Index - 1, "=");
    if (Remark && Scan.partner(Index + 1) != None)
      Index = Scan.partner(Index + 1);
    else if (Text == "(" && Scan.is(Index + 1, "void"))
      Index += 3;
    else if (Scan.isWord(Index) && !BareMacro &&
             !is_contained({"return", "false", "nullptr", "NULL"}, Text))
      return true;
  }
  return false;
}

static uint32_t findFallback(const RuleContext &Context, const Source &In, uint32_t Failing,
                             ArrayRef<Span> Errors) {
  const ScannedFile &Scan = In.Scan;
  uint32_t First = Scan.Arms[Failing].First;
  if (In.KnowsHip[First] || !choosesByVersion(Scan, First))
    return None;
  uint32_t Fallback = None;
  for (uint32_t Arm = First; Arm != None; Arm = Scan.Arms[Arm].Next) {
    Span Body = Scan.Arms[Arm].Body;
    bool Sound = none_of(Errors, [&](Span Error) { return Body.contains(Error); }) &&
                 Context.Facts.at<ArmGivesWay>(Body).empty();
    if (Arm == Failing || !Sound || !doesWork(Scan, Body) ||
        launchesWork(Scan, Body) != launchesWork(Scan, Scan.Arms[Failing].Body))
      continue;
    // Whatever follows is reached only if the chain ends in `#else`.
    if (Arm > Failing && Scan.Directives[Scan.Arms[Arm].Directive].Kind != DirectiveKind::Else)
      continue;
    Fallback = Arm;
  }
  return Fallback;
}

FactSet findArmFallbacks(const RuleContext &Context, const Findings &Found) {
  std::map<FileId, std::vector<Span>> Errors;
  for (const Diagnostic &Said : Found.Diagnostics)
    if (Said.Level == Severity::Error && Context.Code.find(Said.Where.File))
      Errors[Said.Where.File].push_back(Said.Where);
  FactSet Fallbacks;
  for (const auto &[Id, Places] : Errors)
    for (Span Where : Places) {
      const Source &In = Context.Code[Id];
      if (!Context.isCompiled(Where))
        continue;
      for (uint32_t Arm = In.Scan.armAt(Where.Begin); Arm != None; Arm = In.Scan.Arms[Arm].Parent) {
        uint32_t Fallback = findFallback(Context, In, Arm, Places);
        if (Fallback == None)
          continue;
        Fallbacks.add(ArmGivesWay{{In.Scan.Arms[Arm].Body}, In.Scan.Arms[Fallback].Body});
        break;
      }
    }
  return Fallbacks;
}

void reportArmFallbacks(const RuleContext &Context, Findings &Out) {
  for (const ArmGivesWay &Yielding : Context.Facts.of<ArmGivesWay>()) {
    const ScannedFile &Scan = Context.scan(Yielding.Where.File);
    const Arm &Own = Scan.Arms[Scan.armAt(Yielding.Where.Begin)];
    Out.warning(Rule::ArmGivesWay, Scan.span(Scan.Directives[Own.Directive].Tokens.First),
                "this arm needs what only NVIDIA has, so the port takes another arm of the chain");
  }
}

} // namespace hipshift
