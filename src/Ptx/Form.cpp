#include "Form.h"
#include "Scopes.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift::ptx {

size_t registersOfSpec(StringRef Spec) {
  size_t Count = 0;
  return Spec.consumeInteger(10, Count) ? 0 : Count;
}

const Type *typeOfSpec(StringRef Spec, const Match &Found) {
  Spec = registersOfSpec(Spec) != 0 ? Spec.split('x').second : Spec.trim("[]~");
  if (Spec == "imm" || Spec == "mask")
    return integerType(32);
  if (Spec.size() > 1)
    return findType(Spec);
  const size_t Place = Spec == "S" ? 1 : Spec == "R" ? 2 : 0;
  if (Place >= Found.Types.size())
    return nullptr;
  const Type *Named = Found.Types[Place];
  if (Spec == "U")
    return integerType(Named->Bits);
  return Spec == "W" ? integerType(2 * Named->Bits, Named->Class == Type::Signed) : Named;
}

std::optional<Selection> readSelector(StringRef Part) {
  if (!is_contained<std::vector<StringRef>>({"b0", "b1", "b2", "b3", "h0", "h1"}, Part))
    return std::nullopt;
  const unsigned Width = Part[0] == 'b' ? 8 : 16;
  return Selection{Width * (Part[1] - '0'), Width};
}

static void replaceAll(std::string &Text, const std::string &From, StringRef To) {
  for (size_t At = Text.find(From); At != std::string::npos; At = Text.find(From, At + To.size()))
    Text.replace(At, From.size(), To);
}

static std::string targetOf(StringRef Name, const Mappings &Names, std::set<std::string> &Headers) {
  if (Name == "ptx")
    return "hipshift::ptx";
  const NameRow *Row = Names.findName(Name);
  if (!Row || Row->Kind != NameKind::Function || Row->Target.empty())
    return Name.str();
  if (Row->Target.contains("::") && !Row->Header.empty())
    Headers.insert(Row->Header.str());
  // The asm is often the body of the user's own function of that name, in a namespace.
  const bool MayBeHidden = !Row->Target.contains("::") && !Row->Target.starts_with("__");
  return ((MayBeHidden ? "::" : "") + Row->Target).str();
}

std::string completeForm(StringRef Form, const Match &Found, const Mappings &Names,
                         std::set<std::string> &Headers) {
  std::string Text = Form.str();
  for (const auto &[Set, Meaning] : Found.Meanings)
    replaceAll(Text, ("{" + Set + "}").str(), Meaning);
  std::string Result;
  const char *Done = Text.data();
  for (StringRef Name : identifiersOf(Text)) {
    Result.append(Done, Name.begin());
    Done = Name.end();
    if (StringRef(Result).ends_with("$"))
      Result.replace(Result.size() - 1, 1, typeOfSpec(Name, Found)->Cxx);
    else
      Result += StringRef(Result).ends_with("::") ? Name.str() : targetOf(Name, Names, Headers);
  }
  return Result + Done;
}

} // namespace hipshift::ptx
