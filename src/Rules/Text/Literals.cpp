#include "Literals.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace hipshift {

/// Takes an escape sequence, whose backslash is gone, from Rest. A line splice has no value.
static std::optional<char> takeEscape(StringRef &Rest) {
  if (Rest.consume_front("\n") || Rest.consume_front("\r\n") || Rest.empty())
    return std::nullopt;
  bool Hex = Rest.consume_front("x");
  StringRef Digits =
      Hex ? Rest.take_while(isHexDigit)
          : Rest.take_front(3).take_while([](char C) { return C >= '0' && C <= '7'; });
  if (unsigned Value = 0; Hex || !Digits.empty()) {
    Rest = Rest.drop_front(Digits.size());
    return Digits.getAsInteger(Hex ? 16 : 8, Value) ? '?' : static_cast<char>(Value);
  }
  char Letter = Rest.front();
  Rest = Rest.drop_front();
  size_t Control = StringRef("abfnrtv").find(Letter);
  return Control == StringRef::npos ? Letter : "\a\b\f\n\r\t\v"[Control];
}

static bool isNarrowLiteral(StringRef Spelling) {
  return Spelling.contains('"') && is_contained({"", "R", "u8", "u8R"}, Spelling.split('"').first);
}

static bool isRaw(StringRef Spelling) { return Spelling.split('"').first.ends_with("R"); }

/// Visits each character of a literal's value, with the part of Spelling that stands for it.
static void forEachCharacter(StringRef Spelling, function_ref<void(char, StringRef)> Visit) {
  StringRef Rest = Spelling.split('"').second;
  bool Raw = isRaw(Spelling);
  Rest = Rest.take_front(Rest.rfind('"'));
  if (Raw) {
    size_t Fence = Rest.find('(') + 1;
    Rest = Rest.slice(Fence, Rest.size() - Fence);
  }
  while (!Rest.empty()) {
    StringRef Before = Rest;
    std::optional<char> Value = Rest.front();
    Rest = Rest.drop_front();
    if (!Raw && Value == '\\')
      Value = takeEscape(Rest);
    if (Value)
      Visit(*Value, Before.drop_back(Rest.size()));
  }
}

std::optional<std::string> valueOfLiteral(StringRef Spelling) {
  if (!isNarrowLiteral(Spelling))
    return std::nullopt;
  std::string Text;
  forEachCharacter(Spelling, [&](char Value, StringRef) { Text += Value; });
  return Text;
}

Literal::Literal(const ScannedFile &Scan, TokenRange Tokens) : Tokens(Tokens), Scan(Scan) {
  Text.reserve(Scan.span(Tokens).size());
  for (uint32_t Index = Tokens.First; Index < Tokens.End; ++Index)
    forEachCharacter(Scan.text(Index), [&](char Value, StringRef) { Text += Value; });
}

ArrayRef<Literal::Character> Literal::characters() const {
  if (!Places.empty())
    return Places;
  for (uint32_t Index = Tokens.First; Index < Tokens.End; ++Index) {
    bool Raw = isRaw(Scan.text(Index));
    forEachCharacter(Scan.text(Index), [&](char, StringRef Written) {
      auto Begin = static_cast<uint32_t>(Written.data() - Scan.Source->Text.data());
      Places.push_back({{Scan.id(), Begin, static_cast<uint32_t>(Begin + Written.size())}, Raw});
    });
  }
  return Places;
}

Span Literal::place(uint32_t Begin, uint32_t End) const {
  ArrayRef<Character> Characters = characters();
  if (Begin >= Characters.size())
    return Characters.back().Where.finish();
  Span Where = Characters[Begin].Where.start();
  if (End > Begin)
    Where.End = Characters[std::min<size_t>(End, Characters.size()) - 1].Where.End;
  return Where;
}

SmallVector<Edit, 1> Literal::replace(uint32_t Begin, uint32_t End, StringRef New) const {
  ArrayRef<Character> Characters = characters();
  SmallVector<Span, 1> Runs{place(Begin, Begin)};
  for (const Character &Decoded : Characters.slice(Begin, End - Begin)) {
    if (Decoded.Where.Begin == Runs.back().End)
      Runs.back().End = Decoded.Where.End;
    else
      Runs.push_back(Decoded.Where);
  }
  bool Raw = Characters[std::min<size_t>(Begin, Characters.size() - 1)].InRawString;
  SmallVector<Edit, 1> Edits{Edit::replace(Runs.front(), Raw ? New.str() : escapeForLiteral(New))};
  append_range(Edits, map_range(drop_begin(Runs), Edit::remove));
  return Edits;
}

std::vector<Literal> findLiterals(const ScannedFile &Scan) {
  auto IsNarrow = [&](uint32_t Index) {
    return Index < Scan.size() && Scan.Tokens[Index].Kind == TokenKind::String &&
           isNarrowLiteral(Scan.text(Index));
  };
  std::vector<Literal> Found;
  for (uint32_t First = 0; First < Scan.size(); ++First) {
    if (!IsNarrow(First) || !Scan.inCode(First))
      continue;
    uint32_t End = First + 1;
    while (IsNarrow(End) && Scan.Tokens[End].Directive == Scan.Tokens[First].Directive)
      ++End;
    if (Found.emplace_back(Scan, TokenRange{First, End}).text().empty())
      Found.pop_back();
    First = End - 1;
  }
  return Found;
}

std::string escapeForLiteral(StringRef Text) {
  std::string Escaped;
  raw_string_ostream(Escaped).write_escaped(Text);
  return Escaped;
}

} // namespace hipshift
