#include "Value.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::python {

void Text::append(const Text &More, size_t Begin, size_t Size) {
  // Doubling a string in a loop must not fill the memory.
  constexpr size_t MostBytes = 1 << 20;
  StringRef Part = StringRef(More.Bytes).substr(Begin, Size);
  if (Part.empty())
    return;
  if (Bytes.size() + Part.size() > MostBytes) {
    Bytes += Hole;
    Origins.emplace_back();
    return;
  }
  Bytes += Part;
  append_range(Origins, ArrayRef(More.Origins).slice(Begin, Part.size()));
}

std::vector<Value> Value::elements() const {
  if (What == List)
    return *Items;
  if (What != Dict)
    return {Value()};
  std::vector<Value> Keys;
  for (size_t Index = 0; Index < Items->size(); Index += 2)
    Keys.push_back((*Items)[Index]);
  return Keys;
}

Value *Value::entry(const Value &Key) const {
  for (size_t Index = 0; What == Dict && Index < Items->size(); Index += 2)
    if (compare((*Items)[Index], Key) == 0)
      return &(*Items)[Index + 1];
  return nullptr;
}

std::optional<bool> Value::truth() const {
  switch (What) {
  case None:
  case Number:
    return Integer != 0;
  case String:
    return text() == StringRef(&Hole, 1) ? std::nullopt : std::optional(!text().empty());
  case List:
  case Dict:
    return !Items->empty();
  case Unknown:
  case External:
    return std::nullopt;
  default:
    return true;
  }
}

Text Value::spelled() const {
  if (isText())
    return *Chars;
  if (What == External && (isDigit(text()[0]) || text()[0] == '.'))
    return *Chars; // A number that is no integer.
  return Text(What == Number ? itostr(Integer) : std::string(1, Hole));
}

std::optional<int> compare(const Value &A, const Value &B, unsigned Depth) {
  auto IsKnown = [](const Value &Own) {
    return Own.What != Value::Unknown && Own.What != Value::External && !Own.text().contains(Hole);
  };
  if (!IsKnown(A) || !IsKnown(B) || Depth > 2)
    return std::nullopt;
  if (A.What != B.What)
    return 1;
  if (A.isText())
    return A.text().compare(B.text());
  if (A.What == Value::None || A.What == Value::Number)
    return (A.Integer > B.Integer) - (A.Integer < B.Integer);
  constexpr size_t MostItems = 32;
  if (A.What != Value::List || A.Items->size() > MostItems)
    return std::nullopt;
  for (auto [Left, Right] : zip(*A.Items, *B.Items))
    if (std::optional<int> Order = compare(Left, Right, Depth + 1); Order != 0)
      return Order;
  return (A.Items->size() > B.Items->size()) - (A.Items->size() < B.Items->size());
}

Value Arguments::get(size_t Index, StringRef Name, Value Default) const {
  if (Index < Positional.size())
    return Positional[Index];
  auto Found = Named.find(Name);
  return Found == Named.end() ? Default : Found->second;
}

} // namespace hipshift::python
