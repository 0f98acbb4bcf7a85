// Seeded fuzzing: whatever the template, the translator answers with sound C++ or with an error.

#include "Harness.h"
#include <cstdlib>
#include <gtest/gtest.h>
#include <random>

using namespace hipshift::ptx;
using llvm::StringRef;

namespace {

class Fuzzer {
public:
  /// Instructions of the table, with operands that usually suit them, and then some damage.
  Statement statement() {
    Statement Asm{"{ .reg .pred p; .reg .b32 t<2>; L: "};
    for (const char *Constraint : {"+r", "=l", "=f", "r", "l", "d", "h", "n", "0"})
      Asm.Operands.push_back({Constraint, "x", {}, below(2) == 0});
    if (below(50) == 0)
      Asm.Operands[below(Asm.Operands.size())].Constraint = pick({"", "=", "=n", "9", "rm", "+0"});
    Asm.Template.erase(0, below(3) == 0 ? std::string::npos : 0);
    for (size_t Count = 1 + below(2); Count > 0; --Count)
      Asm.Template += instruction(table().rows()[below(table().rows().size())]);
    for (size_t Count = below(2) * below(5); Count > 0; --Count)
      damage(Asm.Template);
    return Asm;
  }

private:
  size_t below(size_t Limit) { return Random() % Limit; }

  std::string pick(std::initializer_list<const char *> Options) {
    return Options.begin()[below(Options.size())];
  }

  std::string anyOperand() {
    return pick({"%0",
                 "%1",
                 "%2",
                 "%3",
                 "%4",
                 "%5",
                 "%6",
                 "%7",
                 "%8",
                 "t0",
                 "t1.b2",
                 "p",
                 "!p",
                 "_",
                 "L",
                 "-1",
                 "0x7fffffffffU",
                 "0f7FC00000",
                 "1e400",
                 "(%7 << 2) - -1",
                 "%%tid.y",
                 "%clock64",
                 "t0|p",
                 "{%0, t1}",
                 "{%0}",
                 "{t0, _, 1, %6}",
                 "[%4+-8]",
                 "[7]",
                 "[p]"});
  }

  std::string operand(StringRef Spec) {
    if (below(4) == 0)
      return anyOperand();
    return Spec.starts_with("[") ? "[%4]"
           : Spec == "pred"      ? "p"
           : Spec == "V"         ? "{%0, t0}"
                                 : pick({"%0", "%1", "%2"});
  }

  std::string instruction(const Row &Shape) {
    std::string Text = pick({"", "", "", "@p ", "@!%0 "});
    for (const Slot &Place : Shape.Slots)
      Text += (&Place == Shape.Slots.begin() ? "" : ".") +
              Place.Choices[below(Place.Choices.size())].Word.str();
    if (!Shape.Modifiers.empty() && below(2) == 0)
      Text += "." + Shape.Modifiers[below(Shape.Modifiers.size())].str();
    std::string Operands = Shape.Results.empty() ? "" : ", " + operand(Shape.Results.front());
    for (StringRef Spec : Shape.Sources)
      Operands += ", " + operand(Spec);
    return Text + Operands.erase(0, 1) + ";";
  }

  void damage(std::string &Text) {
    const size_t At = below(Text.size() + 1);
    if (below(3) == 0)
      Text.erase(At, below(6));
    else if (below(2) == 0)
      Text.insert(At, 1, static_cast<char>(Random()));
    else
      Text.insert(At, pick({"{", "}", "%", "%%", "%[", "%=", "$1", "/*", "//", ";", ",", "::", ".",
                            "|", "(", ".reg .u8 ", "<99999999999>"}));
  }

  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must be repeatable.
  std::mt19937 Random{1};
};

/// Every operand exists, and every bracket is closed.
bool isSound(const Translation &New, const Statement &Asm) {
  bool Sound = true;
  int Depth = 0;
  for (StringRef Line : New.Lines) {
    splitAtOperands(Line, [&](StringRef Text, std::optional<unsigned> Index) {
      Sound &=
          !Text.contains('$') && !Text.contains('"') && (!Index || *Index < Asm.Operands.size());
    });
    Sound &= Line.count('(') == Line.count(')') && !Line.empty();
    Depth += static_cast<int>(Line.count('{') - Line.count('}'));
  }
  return Sound && Depth == 0;
}

TEST(PtxFuzz, AnyTemplateGivesSoundCodeOrAnError) {
  const char *Asked = std::getenv("HIPSHIFT_FUZZ_RUNS");
  const long Runs = Asked ? std::strtol(Asked, nullptr, 10) : 10000;
  Fuzzer Source;
  long Translated = 0;
  for (long Run = 0; Run < Runs; ++Run) {
    const Statement Asm = Source.statement();
    dialectOf(Asm, table());
    llvm::Expected<Translation> New = translate(Asm);
    if (New)
      ++Translated;
    ASSERT_TRUE(New ? isSound(*New, Asm) : !llvm::toString(New.takeError()).empty())
        << Asm.Template;
  }
  // Otherwise the inputs would only be testing the parser's first refusal.
  EXPECT_GT(Translated, Runs / 20);
}

TEST(PtxFuzz, NestingNeedsNoStack) {
  for (char Opening : {'{', '(', '-', '!', '['}) {
    llvm::Expected<Translation> New = translate(
        {std::string(Opening == '{' ? "" : "mov.u32 _, ") + std::string(100000, Opening)});
    EXPECT_EQ(static_cast<bool>(New), Opening == '{');
    llvm::consumeError(New.takeError());
  }
}

} // namespace
