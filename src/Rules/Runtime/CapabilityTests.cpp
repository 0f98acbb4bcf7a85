// Under HIP a GPU's compute capability is the digits of its gfx name, which say nothing of what it
// can do. A test is reported unless every current NVIDIA GPU and every GPU of the port agree on it.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Runtime.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Architectures.h"
#include "hipshift/Mappings/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <cmath>

using namespace llvm;

namespace hipshift {
namespace {

struct Capability {
  unsigned Major;
  unsigned Minor;
};

/// The latest is last.
std::vector<Capability> readNvidiaGpus() {
  std::vector<Capability> Gpus;
  readEmbeddedTable("mappings/nvidia-gpus.tsv", {"major", "minor"}, [&](Cells Row) {
    Capability &Gpu = Gpus.emplace_back();
    Row[0].getAsInteger(10, Gpu.Major);
    Row[1].getAsInteger(10, Gpu.Minor);
  });
  return Gpus;
}

using Number = std::optional<double>;

Number applyKnown(StringRef Operator, double Left, double Right) {
  return StringSwitch<Number>(Operator)
      .Case("+", Left + Right)
      .Case("-", Left - Right)
      .Case("*", Left * Right)
      .Case("/", Left / Right)
      .Case("div", std::trunc(Left / Right))
      .Case("%", std::fmod(Left, Right))
      .Case("<<", Left * std::exp2(Right))
      .Case("|", Left + Right) // It joins fields that do not overlap.
      .Case("<", Left < Right)
      .Case("<=", Left <= Right)
      .Case(">", Left > Right)
      .Case(">=", Left >= Right)
      .Case("==", Left == Right)
      .Case("!=", Left != Right)
      .Case("&&", Left != 0 && Right != 0)
      .Case("||", Left != 0 || Right != 0)
      .Default(std::nullopt);
}

/// One side can decide a logical operator, whatever the other is.
Number apply(StringRef Operator, Number Left, Number Right) {
  if (Left && Right)
    return applyKnown(Operator, *Left, *Right);
  const Number Known = Left ? Left : Right;
  if (Known && Operator == (*Known != 0 ? "||" : "&&"))
    return *Known != 0;
  return std::nullopt;
}

Number evaluate(ArrayRef<FormulaTerm> Formula, Capability Gpu) {
  SmallVector<Number> Stack;
  for (const auto &[Kind, Text] : Formula) {
    if (double Value = 0; Kind == TermKind::Number && !StringRef(Text).getAsDouble(Value)) {
      Stack.emplace_back(Value);
    } else if (Kind == TermKind::Major || Kind == TermKind::Minor) {
      Stack.emplace_back(Kind == TermKind::Major ? Gpu.Major : Gpu.Minor);
    } else if (Kind != TermKind::Operator || Stack.size() < 2) {
      Stack.emplace_back();
    } else {
      const Number Right = Stack.pop_back_val();
      Stack.back() = apply(Text, Stack.back(), Right);
    }
  }
  return Stack.back();
}

/// A test that only turns old GPUs away is harmless if it lets this one pass.
bool isHarmless(const CapabilityTest &Test, const Architecture &Amd,
                ArrayRef<Capability> NvidiaGpus) {
  const Number Outcome = evaluate(Test.Formula, {Amd.Major, Amd.Minor});
  const auto Agrees = [&](Capability Gpu) { return evaluate(Test.Formula, Gpu) == Outcome; };
  return all_of(NvidiaGpus, Agrees) ||
         (Test.OnlyRefuses && Outcome == 0 && Agrees(NvidiaGpus.back()));
}

} // namespace

void reportCapabilityTests(const RuleContext &Context, Findings &Out) {
  const std::vector<Architecture> Targets = findArchitectures(Context.Options.Architectures);
  const std::vector<Capability> NvidiaGpus = readNvidiaGpus();
  for (const CapabilityTest &Test : Context.Facts.of<CapabilityTest>()) {
    const auto Differs = find_if(
        Targets, [&](const Architecture &Gpu) { return !isHarmless(Test, Gpu, NvidiaGpus); });
    if (Differs != Targets.end())
      Out.warning(Rule::CapabilityTest, Test.Where,
                  "HIP reports " + Differs->Name + " as compute capability " +
                      Twine(Differs->Major) + "." + Twine(Differs->Minor) +
                      ", which says nothing of NVIDIA's features; check that the path it takes "
                      "here suits it, or test gcnArchName");
  }
}

} // namespace hipshift
