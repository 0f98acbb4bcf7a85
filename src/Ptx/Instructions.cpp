#include "hipshift/Ptx/Instructions.h"
#include "hipshift/Mappings/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <optional>

using namespace llvm;

namespace hipshift::ptx {

const Slot::Choice *Slot::find(StringRef Word) const {
  const auto *Found = find_if(Choices, [&](const Choice &C) { return C.Word == Word; });
  return Found == Choices.end() ? nullptr : Found;
}

/// Reads `word` or `word:meaning`. A word may hold `::`, as `L2::64B` does.
static Slot::Choice readChoice(StringRef Text) {
  if (!Text.contains(':') || Text.contains("::"))
    return {Text, Text};
  auto [Word, Meaning] = Text.split(':');
  return {Word, Meaning};
}

static Effect readEffect(Cells Row) {
  const Effect::Place Where = StringSwitch<Effect::Place>(Row[1])
                                  .Case("before", Effect::Before)
                                  .Case("after", Effect::After)
                                  .Case("values", Effect::Values)
                                  .Case("result", Effect::Result)
                                  .Case("extra-operand", Effect::ExtraOperand);
  return {Row[0], Where, wordsOf(Row[2]), Row[3], Row[4]};
}

Slot InstructionTable::readSlot(StringRef Text) const {
  Slot Result;
  const bool Optional = Text.consume_back("?");
  const bool Braced = Text.consume_front("{") && Text.consume_back("}");
  if (Braced && !Text.contains(','))
    Result = Sets.at(Text);
  else
    for (StringRef Word : split(Text, ','))
      Result.Choices.push_back({Word, Word});
  Result.Optional = Optional;
  Result.IsType = findType(Result.Choices.front().Word) != nullptr;
  return Result;
}

Row InstructionTable::readRow(ArrayRef<StringRef> Cells) const {
  Row Result;
  Result.Pattern = Cells[0];
  for (StringRef Place : split(Cells[0], '.'))
    Result.Slots.push_back(readSlot(Place));
  for (StringRef Modifier : wordsOf(Cells[1]))
    for (const Slot::Choice &Each : readSlot(Modifier).Choices)
      Result.Modifiers.push_back(Each.Word);
  StringRef Sources = Cells[2];
  if (Sources.contains('=')) {
    Sources.split('=').first.trim().split(Result.Results, '|');
    Sources = Sources.split('=').second;
  }
  Result.Sources = wordsOf(Sources);
  Cells[3].split(Result.Forms, " ; ", -1, /*KeepEmpty=*/false);
  Result.Headers = wordsOf(Cells[4]);
  Result.Note = Cells[6];
  return Result;
}

InstructionTable::InstructionTable() {
  readEmbeddedTable("mappings/ptx-sets.tsv", {"set", "members"}, [&](Cells Row) {
    Slot &Set = Sets[Row[0]];
    Set.Set = Row[0];
    for (StringRef Member : wordsOf(Row[1]))
      Set.Choices.push_back(readChoice(Member));
  });
  readEmbeddedTable("mappings/ptx-effects.tsv", {"modifier", "place", "types", "form", "header"},
                    [&](Cells Row) { Effects.push_back(readEffect(Row)); });
  readEmbeddedTable("mappings/ptx.tsv",
                    {"pattern", "modifiers", "operands", "form", "header", "result", "note"},
                    [&](Cells Row) { Rows.push_back(readRow(Row)); });
  for (unsigned Number = 0; Number < Rows.size(); ++Number)
    for (const Slot::Choice &Opcode : Rows[Number].Slots.front().Choices)
      ByOpcode[Opcode.Word].push_back(Number);
}

namespace {

/// An instruction's name, taken apart. ptxas minds the order of types, and of no other modifiers.
struct Parts {
  StringRef Opcode;
  Words Types;
  Words Others;

  explicit Parts(StringRef Name) : Opcode(Name.split('.').first) {
    for (StringRef Word : drop_begin(split(Name, '.')))
      (findType(Word) ? Types : Others).push_back(Word);
  }
};

} // namespace

/// Takes from Left the word that fills Place.
static const Slot::Choice *take(const Slot &Place, Words &Left) {
  const auto *Last = Place.IsType && !Left.empty() ? Left.begin() + 1 : Left.end();
  for (auto *Word = Left.begin(); Word != Last; ++Word)
    if (const Slot::Choice *Chosen = Place.find(*Word)) {
      Left.erase(Word);
      return Chosen;
    }
  return Place.Optional ? &Place.Choices.front() : nullptr;
}

static std::optional<Match> matchRow(const Row &Candidate, Parts Name) {
  Match Result{&Candidate, {}, {}, Name.Others};
  for (const Slot &Place : Candidate.Slots) {
    const Slot::Choice *Chosen = &Place == Candidate.Slots.begin()
                                     ? Place.find(Name.Opcode)
                                     : take(Place, Place.IsType ? Name.Types : Name.Others);
    if (!Chosen)
      return std::nullopt;
    if (Place.IsType)
      Result.Types.push_back(findType(Chosen->Word));
    if (!Place.Set.empty())
      Result.Meanings.emplace_back(Place.Set, Chosen->Meaning);
  }
  const bool AllKnown = Name.Types.empty() && all_of(Name.Others, [&](StringRef Word) {
                          return is_contained(Candidate.Modifiers, Word);
                        });
  if (!AllKnown && !Candidate.Forms.empty())
    return std::nullopt;
  return Result;
}

ArrayRef<unsigned> InstructionTable::rowsFor(StringRef Opcode) const {
  const auto Found = ByOpcode.find(Opcode);
  if (Found == ByOpcode.end())
    return {};
  return Found->second;
}

std::vector<Match> InstructionTable::match(StringRef Name) const {
  const Parts Split(Name);
  std::vector<Match> Matches;
  for (unsigned Number : rowsFor(Split.Opcode))
    if (std::optional<Match> Found = matchRow(Rows[Number], Split))
      if (!Found->Fits->Forms.empty())
        Matches.push_back(std::move(*Found));
  return Matches;
}

StringRef InstructionTable::adviceFor(StringRef Name) const {
  const Parts Split(Name);
  for (unsigned Number : rowsFor(Split.Opcode))
    if (Rows[Number].Forms.empty() && matchRow(Rows[Number], Split))
      return Rows[Number].Note;
  return {};
}

bool InstructionTable::looksLikePtx(StringRef Name) const {
  const Parts Split(Name);
  if (rowsFor(Split.Opcode).empty() || !Name.contains('.'))
    return false;
  // ARM has vadd.s32 and vmax.f32; PTX's video instructions have more types than one.
  if (Split.Opcode.starts_with("v") && Split.Others.empty() && Split.Types.size() == 1)
    return false;
  return !Split.Types.empty() || !adviceFor(Name).empty() ||
         any_of(rowsFor(Split.Opcode), [&](unsigned Number) {
           return any_of(drop_begin(Rows[Number].Slots), [&](const Slot &Place) {
             return any_of(Split.Others, [&](StringRef Word) { return Place.find(Word); });
           });
         });
}

} // namespace hipshift::ptx
