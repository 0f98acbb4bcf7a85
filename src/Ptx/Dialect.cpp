#include "Lexer.h"
#include "hipshift/Ptx/Ptx.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift::ptx {

static bool isAmdOpcode(StringRef Word) {
  static constexpr StringLiteral Families[] = {"v_",    "s_",      "ds_",    "buffer_",
                                               "flat_", "global_", "image_", "scratch_"};
  return any_of(Families, [&](StringRef Family) { return Word.starts_with(Family); });
}

/// The words that start the template's instructions and directives.
static std::vector<const Token *> opcodesOf(ArrayRef<Token> Tokens) {
  std::vector<const Token *> Opcodes;
  for (size_t At = 0; At < Tokens.size(); ++At) {
    const bool Starts = At == 0 || Tokens[At - 1].Is == Token::Word ||
                        is_contained({";", "{", "}", ":"}, Tokens[At - 1].Text);
    if (Starts && Tokens[At].Is == Token::Word)
      Opcodes.push_back(&Tokens[At]);
  }
  return Opcodes;
}

Dialect dialectOf(const Statement &Asm, const InstructionTable &Table) {
  const std::vector<Token> Tokens = lex(Asm.Template);
  // AMD's assembler starts a comment with a semicolon.
  if (Tokens.size() == 1 || Tokens.front().is(";"))
    return Dialect::Empty;
  if (isAmdOpcode(Tokens.front().Text))
    return Dialect::Amd;
  for (const Token *Opcode : opcodesOf(Tokens)) {
    // PTX ends every instruction with a semicolon, which PowerPC's `trap` does without.
    const bool Bare = Opcode[1].is(";") && is_contained({"trap", "exit", "brkpt"}, Opcode->Text);
    if (Bare || Opcode->Text.split('.').second.split('.').first == "reg" ||
        Opcode->Text == ".pragma" || Table.looksLikePtx(Opcode->Text))
      return Dialect::Ptx;
  }
  if (Tokens.size() == 2 && (Tokens.front().is("{") || Tokens.front().is("}")))
    return Dialect::Ptx;
  const bool AmdRegister = any_of(Asm.Operands, [](const Operand &Each) {
    return Each.letters() == "v" || Each.letters() == "s";
  });
  return AmdRegister ? Dialect::Amd : Dialect::Other;
}

} // namespace hipshift::ptx
