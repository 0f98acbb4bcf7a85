// The syntax of Make's variable and function references.

#include "hipshift/Build/MakeSyntax.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace hipshift::make {
namespace {

constexpr size_t NotFound = StringRef::npos;

/// How many arguments a function has at most. Commas after those are text. Zero for other names.
unsigned mostArguments(StringRef Name) {
  return StringSwitch<unsigned>(Name)
      .Cases({"abspath", "basename", "dir", "error", "eval", "firstword", "flavor", "info"}, 1)
      .Cases({"lastword", "notdir", "origin", "realpath", "shell", "sort", "strip", "suffix"}, 1)
      .Cases({"value", "warning", "wildcard", "words"}, 1)
      .Cases({"addprefix", "addsuffix", "file", "filter", "filter-out", "findstring"}, 2)
      .Cases({"join", "word"}, 2)
      .Cases({"foreach", "if", "let", "patsubst", "subst", "wordlist"}, 3)
      .Cases({"and", "call", "intcmp", "or"}, UINT_MAX)
      .Default(0);
}

/// The first Wanted outside the pairs of one kind of bracket. Make ignores the other kind.
size_t findUnnested(StringRef Text, char Wanted, char Open) {
  char Close = Open == '(' ? ')' : '}';
  unsigned Depth = 0;
  for (auto [Index, Next] : enumerate(Text)) {
    if (Next == Wanted && Depth == 0)
      return Index;
    Depth += Next == Open;
    Depth -= Next == Close && Depth > 0;
  }
  return NotFound;
}

/// The length of the reference that Text starts with, or zero.
size_t referenceSize(StringRef Text) {
  size_t Start = Text.starts_with("$$(") || Text.starts_with("$${") ? 2 : 1;
  if (!Text.starts_with("$") || Text.size() < 2 || Text[Start] == '$' || isSpace(Text[Start]))
    return 0;
  char Open = Text[Start];
  if (Open != '(' && Open != '{')
    return 2;
  size_t Close = findUnnested(Text.substr(Start + 1), Open == '(' ? ')' : '}', Open);
  return Close == NotFound ? 0 : Start + Close + 2;
}

void splitVariable(StringRef Body, Reference &Result) {
  size_t Colon = findOutsideReferences(Body, ":");
  size_t Equals = findOutsideReferences(Body.substr(Colon), "=");
  if (Equals == NotFound)
    Result.Arguments = {Body};
  else
    Result.Arguments = {Body.take_front(Colon), Body.substr(Colon + 1, Equals - 1),
                        Body.substr(Colon + Equals + 1)};
}

} // namespace

std::optional<Reference> leadingReference(StringRef Text) {
  Reference Result;
  Result.Text = Text.take_front(referenceSize(Text));
  if (Result.Text.empty())
    return std::nullopt;
  StringRef Body = Result.Text.ltrim('$');
  if (Body.size() == 1) {
    Result.Arguments = {Body};
    return Result;
  }
  char Open = Body.front();
  Body = Body.drop_front().drop_back();
  StringRef Head = Body.take_until([](char Next) { return isSpace(Next) || Next == '\\'; });
  unsigned Most = Head == Body ? 0 : mostArguments(Head);
  if (Most == 0) {
    splitVariable(Body, Result);
    return Result;
  }
  Result.Function = Head;
  Body = Body.drop_front(Head.size()).ltrim();
  for (size_t Comma; --Most > 0 && (Comma = findUnnested(Body, ',', Open)) != NotFound;
       Body = Body.substr(Comma + 1))
    Result.Arguments.push_back(Body.take_front(Comma));
  Result.Arguments.push_back(Body);
  return Result;
}

std::optional<Reference> soleReference(StringRef Text) {
  return referenceSize(Text) == Text.size() ? leadingReference(Text) : std::nullopt;
}

void forEachReference(StringRef Text, function_ref<void(const Reference &)> Visit) {
  while (!(Text = Text.substr(Text.find('$'))).empty()) {
    std::optional<Reference> Found = leadingReference(Text);
    if (Found)
      Visit(*Found);
    Text = Text.substr(Found ? Found->Text.size() : 2);
  }
}

void forAllReferences(StringRef Text, function_ref<void(const Reference &)> Visit) {
  forEachReference(Text, [&](const Reference &Outer) {
    Visit(Outer);
    for (StringRef Argument : Outer.Arguments)
      forAllReferences(Argument, Visit);
  });
}

size_t findOutsideReferences(StringRef Text, StringRef Characters) {
  for (size_t At = 0; At < Text.size(); ++At) {
    if (Text[At] == '\\') {
      At += At + 1 < Text.size() && Text[At + 1] != '$';
    } else if (Text.substr(At).starts_with("$(") || Text.substr(At).starts_with("${")) {
      size_t Size = referenceSize(Text.substr(At));
      if (Size == 0)
        break;
      At += Size - 1;
    } else if (Characters.contains(Text[At])) {
      return At;
    }
  }
  return NotFound;
}

StringRef trimBlanks(StringRef Text) {
  do
    Text = Text.ltrim();
  while (Text.consume_front("\\\n") || Text.consume_front("\\\r\n"));
  do
    Text = Text.rtrim(" \t");
  while (Text.consume_back("\\\n") || Text.consume_back("\\\r\n") || Text.consume_back("\n") ||
         Text.consume_back("\r"));
  return Text;
}

std::optional<std::pair<StringRef, StringRef>> comparedOperands(StringRef Test) {
  if (Test.consume_front("(")) {
    Test = Test.take_front(findUnnested(Test, ')', '('));
    size_t Comma = findUnnested(Test, ',', '(');
    if (Comma == NotFound)
      return std::nullopt;
    return std::pair(trimBlanks(Test.take_front(Comma)), trimBlanks(Test.substr(Comma + 1)));
  }
  StringRef Operands[2];
  for (StringRef &Operand : Operands) {
    Test = Test.ltrim();
    size_t Close = Test.empty() ? NotFound : Test.find(Test.front(), 1);
    if (Close == NotFound || (Test.front() != '"' && Test.front() != '\''))
      return std::nullopt;
    Operand = Test.slice(1, Close);
    Test = Test.substr(Close + 1);
  }
  return std::pair(Operands[0], Operands[1]);
}

} // namespace hipshift::make
