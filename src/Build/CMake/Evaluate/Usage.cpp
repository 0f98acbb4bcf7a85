#include "Usage.h"
#include "Build/CMake/Syntax/Expression.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hipshift::cmake {

Values valuesOf(const Properties &Props, StringRef Name) {
  auto Found = Props.find(Name);
  return Found == Props.end() ? Values() : Values(Found->second);
}

List evaluated(Values Items, StringRef Language) {
  bool Known = true;
  return splitList(evaluateExpressions(joinList(Items), Language, Known));
}

Usage::Usage(const Configuration &Declared, const FileSet &Files)
    : Declared(Declared), Files(Files) {
  for (auto [Index, Library] : enumerate(Declared.Targets)) {
    Passed.push_back(named(valuesOf(Library.Props, "INTERFACE_LINK_LIBRARIES")));
    for (const auto &[Property, Items] : Library.Props) {
      StringRef Name = Property;
      if (!Name.consume_front("INTERFACE_"))
        continue;
      std::vector<List> &All = Interfaces[Name];
      All.resize(Declared.Targets.size());
      All[Index] = Items;
      if (Name == "INCLUDE_DIRECTORIES" && !StringRef(joinList(Items)).contains("$<"))
        erase_if(All[Index], [&](StringRef Path) { return isMissingFolder(Path); });
    }
  }
}

/// Is it a folder of the tree that is not there, and that configuring does not fill?
bool Usage::isMissingFolder(StringRef Path) const {
  std::string Folder = joinPaths("", Path);
  if (!Path.starts_with("/") || !Files.relativePath(Folder) || sys::fs::exists(Folder))
    return false;
  auto Made = Declared.Configured.lower_bound(Folder);
  return Made == Declared.Configured.end() || !StringRef(Made->first).starts_with(Folder);
}

Dependencies Usage::named(Values Names) const {
  Dependencies Found;
  for (std::string &Name : evaluated(Names, "CXX")) {
    if (auto Linked = Declared.TargetsByName.find(Name); Linked != Declared.TargetsByName.end())
      Found.Targets.push_back(Linked->second);
    else
      Found.Foreign.push_back(std::move(Name));
  }
  return Found;
}

Dependencies Usage::dependenciesOf(const DeclaredTarget &Of) const {
  Dependencies Found;
  std::vector<bool> Seen(Passed.size());
  auto Add = [&](const Dependencies &More) {
    for (size_t Index : More.Targets)
      if (!Seen[Index]) {
        Seen[Index] = true;
        Found.Targets.push_back(Index);
      }
    append_range(Found.Foreign, More.Foreign);
  };
  Add(named(valuesOf(Of.Props, "LINK_LIBRARIES")));
  for (size_t Next = 0; Next < Found.Targets.size(); ++Next)
    Add(Passed[Found.Targets[Next]]);
  return Found;
}

List Usage::gather(const DeclaredTarget &Of, const Dependencies &Used, StringRef Property) const {
  List Items;
  if (is_contained({"INCLUDE_DIRECTORIES", "COMPILE_DEFINITIONS", "COMPILE_FLAGS"}, Property))
    Items = valuesOf(Declared.Folders[Of.Home].Props, Property);
  append_range(Items, valuesOf(Of.Props, Property));
  if (auto Passing = Interfaces.find(Property); Passing != Interfaces.end())
    for (size_t Library : Used.Targets)
      append_range(Items, Passing->second[Library]);
  return Items;
}

} // namespace hipshift::cmake
