// The table of PTX instructions, from mappings/ptx*.tsv. docs/ptx.md says what each column means.

#ifndef HIPSHIFT_PTX_INSTRUCTIONS_H
#define HIPSHIFT_PTX_INSTRUCTIONS_H

#include "hipshift/Ptx/Types.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include <utility>
#include <vector>

namespace hipshift::ptx {

using Words = llvm::SmallVector<llvm::StringRef, 2>;

/// One place in a pattern, and the words that may stand there.
struct Slot {
  struct Choice {
    llvm::StringRef Word;
    llvm::StringRef Meaning; ///< What `{Set}` stands for in the form.
  };

  llvm::StringRef Set;
  llvm::SmallVector<Choice, 1> Choices;
  bool Optional = false; ///< If absent, it counts as the first choice.
  bool IsType = false;

  const Choice *find(llvm::StringRef Word) const;
};

struct Row {
  llvm::StringRef Pattern;
  llvm::SmallVector<Slot, 2> Slots; ///< The first is the opcode.
  Words Modifiers;
  Words Results; ///< Two for `a|b`, of which the second may be left out.
  Words Sources;
  Words Forms; ///< One for each result, or one if there is none. None if it cannot be ported.
  Words Headers;
  llvm::StringRef Note;
};

/// What an optional modifier adds to a form.
struct Effect {
  enum Place : uint8_t { Before, After, Values, Result, ExtraOperand };

  llvm::StringRef Modifier;
  Place Where = Before;
  Words Types;
  llvm::StringRef Form;
  llvm::StringRef Header;
};

/// A row that fits an instruction's name. It holds views of that name.
struct Match {
  const Row *Fits = nullptr;
  llvm::SmallVector<const Type *, 3> Types;
  llvm::SmallVector<std::pair<llvm::StringRef, llvm::StringRef>, 2> Meanings; ///< By set.
  Words Modifiers; ///< All that it has, types aside.
};

class InstructionTable {
public:
  InstructionTable();

  /// The portable rows that fit a name such as `add.cc.u32`, in the table's order.
  std::vector<Match> match(llvm::StringRef Name) const;
  /// What to do about an instruction that AMD lacks; empty if the table does not say.
  llvm::StringRef adviceFor(llvm::StringRef Name) const;
  /// Is this one of PTX's opcodes with one of PTX's modifiers?
  bool looksLikePtx(llvm::StringRef Name) const;

  llvm::ArrayRef<Row> rows() const { return Rows; }
  llvm::ArrayRef<Effect> effects() const { return Effects; }

private:
  Slot readSlot(llvm::StringRef Text) const;
  Row readRow(llvm::ArrayRef<llvm::StringRef> Cells) const;
  llvm::ArrayRef<unsigned> rowsFor(llvm::StringRef Opcode) const;

  llvm::StringMap<Slot> Sets;
  std::vector<Row> Rows;
  std::vector<Effect> Effects;
  llvm::StringMap<std::vector<unsigned>> ByOpcode;
};

} // namespace hipshift::ptx

#endif
