// The commands that compute values: as much of them as lists of sources and flags depend on.

#include "Interpreter.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

/// A position in a list of that size, from the end if it is negative.
std::optional<size_t> position(StringRef Text, size_t Size) {
  int64_t Index = 0;
  if (!to_integer(Text, Index, 10))
    return std::nullopt;
  Index += Index < 0 ? Size : 0;
  return Index >= 0 && static_cast<size_t>(Index) < Size ? std::optional<size_t>(Index)
                                                         : std::nullopt;
}

std::string replaceText(StringRef Text, StringRef From, StringRef To) {
  if (From.empty())
    return Text.str();
  SmallVector<StringRef> Pieces;
  Text.split(Pieces, From, 10'000);
  return join(Pieces, To.take_front(4096));
}

std::string replaceRegex(StringRef Text, StringRef Pattern, StringRef Replacement) {
  std::string Result;
  SmallVector<StringRef> Groups;
  for (int Round = 0; Round < 1000 && matchRegex(Pattern, Text, Groups) && !Groups[0].empty();
       ++Round) {
    Result.append(Text.begin(), Groups[0].begin());
    for (size_t I = 0; I < Replacement.size(); ++I) {
      if (Replacement[I] != '\\' || I + 1 == Replacement.size() || !isDigit(Replacement[I + 1]))
        Result += Replacement[I];
      else if (size_t Group = Replacement[++I] - '0'; Group < Groups.size())
        Result += Groups[Group];
    }
    Text = Text.drop_front(Groups[0].end() - Text.begin());
    if (Pattern.starts_with("^"))
      break;
  }
  return Result + Text.str();
}

void transformItems(List &Items, Values How) {
  for (std::string &Item : Items) {
    if (How[0] == "TOUPPER" || How[0] == "TOLOWER")
      Item = How[0] == "TOUPPER" ? StringRef(Item).upper() : StringRef(Item).lower();
    else if (How[0] == "PREPEND" && How.size() > 1)
      Item.insert(0, How[1]);
    else if (How[0] == "APPEND" && How.size() > 1)
      Item += How[1];
    else if (How[0] == "REPLACE" && How.size() > 2)
      Item = replaceRegex(Item, How[1], How[2]);
  }
}

/// The operations that change a list in place.
void changeList(List &Items, StringRef Operation, Values Rest) {
  if (Operation == "PREPEND") {
    Items.insert(Items.begin(), Rest.begin(), Rest.end());
  } else if (Operation == "INSERT" && !Rest.empty()) {
    Items.insert(Items.begin() + position(Rest[0], Items.size()).value_or(Items.size()),
                 Rest.begin() + 1, Rest.end());
  } else if (Operation == "REMOVE_ITEM") {
    erase_if(Items, [&](const std::string &Item) { return is_contained(Rest, Item); });
  } else if (Operation == "REMOVE_AT" && !Rest.empty()) {
    if (std::optional<size_t> At = position(Rest[0], Items.size()))
      Items.erase(Items.begin() + *At);
  } else if (Operation == "REMOVE_DUPLICATES") {
    std::set<std::string> Seen;
    erase_if(Items, [&](const std::string &Item) { return !Seen.insert(Item).second; });
  } else if (Operation == "FILTER" && Rest.size() > 2) {
    SmallVector<StringRef> Groups;
    erase_if(Items, [&](const std::string &Item) {
      return matchRegex(Rest[2], Item, Groups) == (Rest[0] == "EXCLUDE");
    });
  } else if (Operation == "TRANSFORM" && !Rest.empty()) {
    transformItems(Items, Rest);
  }
}

/// Sums and differences, which is what loops count with.
std::string sum(StringRef Expression) {
  int64_t Total = 0;
  while (!(Expression = Expression.ltrim(" +")).empty()) {
    bool Negative = Expression.consume_front("-");
    int32_t Term = 0;
    Expression = Expression.ltrim();
    if (Expression.consumeInteger(10, Term))
      return "";
    Total += Negative ? -int64_t(Term) : Term;
  }
  return std::to_string(Total);
}

} // namespace

void Interpreter::assign(const Command &Call, Values Args) {
  const std::string &Name = Args[0];
  Values Rest = Args.drop_front();
  if (size_t At = find(Rest, "CACHE") - Rest.begin(); At < Rest.size()) {
    if (Call.Name == "unset")
      Cache.erase(Name);
    else if (!Cache.contains(Name) || Rest.back() == "FORCE" || is_contained(Rest, "INTERNAL"))
      setCache(Name, joinList(Rest.take_front(At)));
    if (Call.Name != "unset" && Rest.back() != "FORCE" && At + 1 < Rest.size() &&
        is_contained({"BOOL", "STRING"}, Rest[At + 1]))
      Options.push_back({Name,
                         Rest[At + 1] != "BOOL" ? ""
                         : isOff(get(Name))     ? "ON"
                                                : "OFF",
                         Call.Where});
    if (At == 1 && Call.text(2) == "CACHE")
      Choices.push_back(
          {Name, is_contained(Rest, "BOOL") ? "ON" : "", Call.Where, Call.Args[1].Where});
  } else if (!Rest.empty() && Rest.back() == "PARENT_SCOPE" && Scopes.size() > 1) {
    // This scope keeps the value that it started with.
    if (const std::string *Own = lookup(Name))
      set(Name, std::string(*Own));
    Scopes.end()[-2][Name] = joinList(Rest.drop_back());
  } else if (Rest.empty() && Call.Name == "unset") {
    Scopes.back()[Name] = std::nullopt;
  } else {
    set(Name, joinList(Rest));
  }
}

void Interpreter::declareOption(const Command &Call, Values Args) {
  if (!lookup(Args[0]))
    setCache(Args[0], Args.size() > 2 ? Args[2] : "OFF");
  Options.push_back({Args[0], isOff(get(Args[0])) ? "ON" : "OFF", Call.Where});
  Choices.push_back(
      {Args[0], "ON", Call.Where, Call.Args.size() > 2 ? Call.Args[2].Where : Span()});
}

void Interpreter::computeList(Values Args) {
  const std::string &Operation = Args[0];
  if (Operation == "APPEND")
    return append(Args[1], ";", joinList(Args.drop_front(2)));
  List Items = splitList(get(Args[1]));
  Budget -= Items.size();
  Values Rest = Args.drop_front(2);
  if (Operation == "LENGTH" && !Rest.empty())
    return set(Rest[0], std::to_string(Items.size()));
  if (Operation == "JOIN" && Rest.size() > 1)
    return set(Rest[1], join(Items, Rest[0]));
  if (Operation == "FIND" && Rest.size() > 1) {
    auto Found = find(Items, Rest[0]);
    return set(Rest[1], std::to_string(Found == Items.end() ? -1 : Found - Items.begin()));
  }
  if (Operation == "GET" && Rest.size() > 1) {
    std::optional<size_t> At = position(Rest[0], Items.size());
    return set(Rest.back(), At ? Items[*At] : "");
  }
  if (StringRef(Operation).starts_with("POP_") && !Items.empty()) {
    auto Taken = Operation == "POP_FRONT" ? Items.begin() : Items.end() - 1;
    if (!Rest.empty())
      set(Rest[0], *Taken);
    Items.erase(Taken);
  }
  changeList(Items, Operation, Rest);
  bool Elsewhere = Rest.size() > 1 && Rest.end()[-2] == "OUTPUT_VARIABLE";
  set(Elsewhere ? Rest.back() : Args[1], joinList(Items));
}

void Interpreter::computeString(Values Args) {
  StringRef Operation = Args[0];
  auto From = [&](size_t First) { return join(Args.drop_front(First), ""); };
  if (Operation == "APPEND")
    return append(Args[1], "", From(2));
  if (Operation == "CONCAT")
    return set(Args[1], From(2));
  if (Operation == "PREPEND")
    return set(Args[1], From(2) + get(Args[1]));
  if (Args.size() < 3)
    return;
  StringRef Input = Args[1];
  if (Operation == "TOUPPER" || Operation == "TOLOWER")
    set(Args[2], Operation == "TOUPPER" ? Input.upper() : Input.lower());
  else if (Operation == "STRIP")
    set(Args[2], Input.trim());
  else if (Operation == "JOIN")
    set(Args[2], join(Args.drop_front(3), Input));
  else if (Operation == "REPLACE" && Args.size() > 3)
    set(Args[3], replaceText(From(4), Input, Args[2]));
  else if (Operation == "REGEX" && Input == "REPLACE" && Args.size() > 4)
    set(Args[4], replaceRegex(From(5), Args[2], Args[3]));
  else if (Operation == "REGEX" && Input == "MATCH" && Args.size() > 3) {
    std::string Text = From(4);
    SmallVector<StringRef> Groups;
    set(Args[3], matchRegex(Args[2], Text, Groups) ? Groups[0] : "");
  }
}

void Interpreter::computeGlob(Values Args) {
  List Found;
  std::string Base;
  for (size_t I = 2; I < Args.size(); ++I) {
    if (Args[I] == "RELATIVE" && I + 1 < Args.size())
      Base = absolute(Args[++I]);
    else if (Args[I] == "LIST_DIRECTORIES")
      ++I;
    else if (Args[I] != "CONFIGURE_DEPENDS" && Args[I] != "FOLLOW_SYMLINKS")
      append_range(Found, glob(absolute(Args[I]), Args[0] == "GLOB_RECURSE"));
  }
  if (!Base.empty())
    for (std::string &Path : Found)
      Path = pathFrom(Base, Path);
  set(Args[1], joinList(Found));
}

/// As `get_filename_component`.
void Interpreter::computePath(Values Args) {
  StringRef Path = Args[1];
  StringRef Name = sys::path::filename(Path);
  StringRef Part = Args[2];
  if (Part == "DIRECTORY" || Part == "PATH" || Part == "PARENT_PATH")
    set(Args[0], sys::path::parent_path(Path));
  else if (Part == "NAME" || Part == "FILENAME")
    set(Args[0], Name);
  else if (Part == "NAME_WE" || Part == "STEM")
    set(Args[0], Name.split('.').first);
  else if (Part == "NAME_WLE")
    set(Args[0], sys::path::stem(Name));
  else if (Part == "EXT" || Part == "EXTENSION")
    set(Args[0], Name.substr(Name.find('.')));
  else if (Part == "LAST_EXT")
    set(Args[0], sys::path::extension(Name));
  else
    set(Args[0], Args.size() > 4 ? joinPaths(absolute(Args[4]), Path) : absolute(Path));
}

void Interpreter::parseArguments(Values Args) {
  List Given;
  if (Args[0] == "PARSE_ARGV") {
    Given = splitList(get("ARGV"));
    Given.erase(Given.begin(),
                Given.begin() + position(Args[1], Given.size()).value_or(Given.size()));
    Args = Args.drop_front(2);
  }
  if (Args.size() < 4)
    return;
  append_range(Given, splitList(joinList(Args.drop_front(4))));
  std::string Prefix = Args[0] + "_";
  List Switches = splitList(Args[1]), Single = splitList(Args[2]), Multiple = splitList(Args[3]);
  const std::string Unparsed = "UNPARSED_ARGUMENTS";
  std::map<std::string, List> Parsed;
  std::string Key = Unparsed;
  for (const std::string &Word : Given) {
    if (is_contained(Single, Word) || is_contained(Multiple, Word)) {
      Key = Word;
      continue;
    }
    bool IsSwitch = is_contained(Switches, Word);
    if (!IsSwitch)
      Parsed[Key].push_back(Word);
    if (IsSwitch || is_contained(Single, Key))
      Key = Unparsed;
  }
  for (const std::string &Name : Switches)
    set(Prefix + Name, is_contained(Given, Name) ? "TRUE" : "FALSE");
  Multiple.push_back(Unparsed);
  for (const std::string &Name : concat<std::string>(Single, Multiple))
    Scopes.back()[Prefix + Name] =
        Parsed.count(Name) ? std::optional(joinList(Parsed[Name])) : std::nullopt;
}

bool Interpreter::compute(const Command &Call, Values Args) {
  StringRef Name = Call.Name;
  auto Is = [&](StringRef Wanted, size_t Count) { return Name == Wanted && Args.size() >= Count; };
  if (Is("set", 1) || Is("unset", 1)) {
    assign(Call, Args);
  } else if (Is("option", 1) || Is("cmake_dependent_option", 1)) {
    declareOption(Call, Args);
  } else if (Is("list", 2)) {
    computeList(Args);
  } else if (Is("string", 2)) {
    computeString(Args);
  } else if (Is("file", 2) && StringRef(Args[0]).starts_with("GLOB")) {
    computeGlob(Args);
  } else if (Is("file", 4) && Args[0] == "RELATIVE_PATH") {
    set(Args[1], pathFrom(absolute(Args[2]), absolute(Args[3])));
  } else if (Is("get_filename_component", 3)) {
    computePath(Args);
  } else if (Is("cmake_path", 4) && Args[0] == "GET") {
    computePath({Args.back(), get(Args[1]), Args[2]});
  } else if (Is("cmake_parse_arguments", 4)) {
    parseArguments(Args);
  } else if (Is("math", 3)) {
    set(Args[1], sum(Args[2]));
  } else if (Is("separate_arguments", 1)) {
    set(Args[0], replaceText(Args.size() > 2 ? Args.back() : get(Args[0]), " ", ";"));
  } else if (Is("aux_source_directory", 2)) {
    List Sources = splitList(get(Args[1]));
    for (const std::string &Path : glob(absolute(Args[0]) + "/*", /*Recurse=*/false))
      if (const File *Found = fileAt(Path); Found && Found->Kind < FileKind::Header)
        Sources.push_back(Path);
    set(Args[1], joinList(Sources));
  } else {
    return false;
  }
  return true;
}

} // namespace hipshift::cmake
