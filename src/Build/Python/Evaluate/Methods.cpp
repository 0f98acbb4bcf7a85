// The methods of strings, lists and dictionaries that builds use.

#include "Interpreter.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::python {

/// Copies the byte at Index, which Size bytes of the pattern spell.
static void copyMarked(const Text &Pattern, size_t Index, size_t Size, bool ByteOrigin::*Mark,
                       Text &Made) {
  Made.append(Pattern, Index, 1);
  Made.Origins.back().*Mark = true;
  Made.Origins.back().Where.End = Pattern.Origins[Index + Size - 1].Where.End;
}

Value Interpreter::format(const Text &Pattern, const Arguments &Given) {
  Text Made;
  size_t Next = 0;
  for (size_t Index = 0, Size; Index < Pattern.Bytes.size(); Index += Size) {
    StringRef Rest = StringRef(Pattern.Bytes).substr(Index);
    Size = Rest.starts_with("{{") || Rest.starts_with("}}") ? 2 : 1;
    if (Size == 2 || Rest[0] != '{') {
      copyMarked(Pattern, Index, Size, &ByteOrigin::DoublesBraces, Made);
      continue;
    }
    StringRef Name = Rest.drop_front().split('}').first;
    size_t Place = SIZE_MAX;
    if (Name.empty())
      Place = Next++;
    else if (Name.getAsInteger(10, Place))
      Place = SIZE_MAX;
    Made.append(Given.get(Place, Name).spelled());
    Size = Name.size() + 2;
  }
  return string(std::move(Made));
}

Value Interpreter::formatWithPercent(const Text &Pattern, const Value &Given) {
  Arguments Items{Given.What == Value::List ? *Given.Items : std::vector{Given}, {}};
  Text Made;
  size_t Next = 0;
  for (size_t Index = 0, Size; Index < Pattern.Bytes.size(); Index += Size) {
    StringRef Rest = StringRef(Pattern.Bytes).substr(Index);
    Size = Rest.starts_with("%%") ? 2 : 1;
    if (Size == 2 || !Rest.consume_front("%")) {
      copyMarked(Pattern, Index, Size, &ByteOrigin::DoublesPercent, Made);
      continue;
    }
    Value Item = Items.get(Next++);
    if (Rest.consume_front("(")) {
      StringRef Name = Rest.split(')').first;
      Value *Found = Given.entry(string(Name));
      Item = Found ? *Found : Value();
      Size += Name.size() + 2;
      Rest = Rest.substr(Name.size() + 1);
    }
    Made.append(Item.spelled());
    Size += Rest.take_until(isAlpha).size() + 1;
  }
  return string(std::move(Made));
}

Value Interpreter::stringMethod(const Value &Object, StringRef Name, const Arguments &Given) {
  const Text &Own = *Object.Chars;
  StringRef Bytes = Own.Bytes;
  Value First = Given.get(0);
  auto Part = [&](StringRef Inside) {
    Text Made;
    Made.append(Own, Inside.begin() - Bytes.begin(), Inside.size());
    return string(std::move(Made));
  };
  if (Name == "format")
    return format(Own, Given);
  if (Name == "encode" || Name == "decode")
    return Object;
  if (Name == "strip" || Name == "lstrip" || Name == "rstrip") {
    StringRef Cut = First.isText() ? First.text() : " \t\r\n";
    return Part(Name == "strip"  ? Bytes.trim(Cut)
                : Name[0] == 'l' ? Bytes.ltrim(Cut)
                                 : Bytes.rtrim(Cut));
  }
  if (Name == "join") {
    Text Made;
    for (auto [Index, Item] : enumerate(First.elements())) {
      Made.append(Own, 0, Index == 0 ? 0 : Bytes.size());
      Made.append(Item.spelled());
    }
    return string(std::move(Made));
  }
  bool HasSeparator = First.isKnownText() && !First.text().empty();
  if ((Name == "split" && Given.Positional.size() < 2) || (Name == "replace" && HasSeparator)) {
    SmallVector<StringRef> Pieces;
    if (HasSeparator)
      Bytes.split(Pieces, First.text());
    else
      SplitString(Bytes, Pieces);
    Value Made = list();
    append_range(*Made.Items, map_range(Pieces, Part));
    Value New = string(Given.get(1).spelled());
    return Name == "split" ? Made : callMethod(New, "join", {{Made}, {}});
  }
  if (!Object.isKnownText())
    return {};
  if (Name == "lower" || Name == "upper")
    return string(Name == "lower" ? Bytes.lower() : Bytes.upper());
  std::vector<Value> Ends = First.isText() ? std::vector{First} : First.elements();
  if ((Name != "startswith" && Name != "endswith") ||
      !all_of(Ends, std::mem_fn(&Value::isKnownText)))
    return {};
  return Value::number(any_of(Ends, [&](const Value &End) {
    return Name == "endswith" ? Bytes.ends_with(End.text()) : Bytes.starts_with(End.text());
  }));
}

Value Interpreter::collectionMethod(const Value &Object, StringRef Name, const Arguments &Given) {
  std::vector<Value> &Items = *Object.Items;
  Value First = Given.get(0);
  if (!spend(First.Items ? First.Items->size() : 0))
    return {};
  if (Name == "copy")
    return list(Items, Object.What);
  if (Object.What == Value::List) {
    if (Name == "append" || Name == "add")
      Items.push_back(First);
    else if (Name == "extend" || Name == "update")
      append_range(Items, First.elements());
    else if (Name == "insert")
      Items.insert(First.Integer == 0 ? Items.begin() : Items.end(), Given.get(1));
    else if (Name == "remove" || Name == "discard")
      erase_if(Items, [&](const Value &Item) { return compare(Item, First) == 0; });
    return {};
  }
  if (Name == "get" || Name == "setdefault") {
    if (Name == "setdefault" && !Object.entry(First))
      setEntry(Object, First, Given.get(1));
    return Object.entry(First) ? *Object.entry(First) : Given.get(1);
  }
  if (Name == "update") {
    for (size_t Index = 0; First.What == Value::Dict && Index < First.Items->size() && spend();
         Index += 2)
      if (First.Items != &Items)
        setEntry(Object, (*First.Items)[Index], (*First.Items)[Index + 1]);
    for (const auto &[Key, New] : Given.Named)
      setEntry(Object, string(Key), New);
    return {};
  }
  if (Name != "items" && Name != "keys" && Name != "values")
    return {};
  std::vector<Value> Made;
  for (size_t Index = 0; Index < Items.size(); Index += 2)
    Made.push_back(Name == "items" ? list({Items[Index], Items[Index + 1]})
                                   : Items[Index + (Name == "values")]);
  return list(std::move(Made));
}

Value Interpreter::callMethod(const Value &Object, StringRef Name, const Arguments &Given) {
  switch (Object.What) {
  case Value::String:
    return stringMethod(Object, Name, Given);
  case Value::Path:
    return pathFunction(Name, Object, Given);
  case Value::List:
  case Value::Dict:
    return collectionMethod(Object, Name, Given);
  default:
    return {};
  }
}

} // namespace hipshift::python
