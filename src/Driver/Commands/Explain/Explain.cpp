#include "Driver/Commands/Commands.h"
#include "Driver/Commands/Options/Options.h"
#include "hipshift/Build/NvccFlags.h"
#include "hipshift/Core/Resources.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

static void printField(StringRef Label, const Twine &Value) {
  if (std::string Text = Value.str(); !Text.empty())
    outs() << "  " << left_justify((Label + ":").str(), 10) << Text << '\n';
}

static void printStatus(Status State) {
  switch (State) {
  case Status::Exact:
    return printField("Status", "ported exactly");
  case Status::Renumbered:
    return printField("Status", "ported exactly, but its number differs under HIP");
  case Status::Differs:
    return printField("Status", "ported with a warning, as it differs under HIP");
  case Status::Unsupported:
    return printField("Status", "unsupported: a use is an error, to be ported by hand");
  }
}

static void printHeading(StringRef Name, Status State, StringRef Target) {
  outs() << Name;
  if (State == Status::Unsupported)
    outs() << " has no HIP equivalent\n";
  else if (Target.empty())
    outs() << " is not needed under HIP, and is removed\n";
  else
    outs() << (Target == Name ? " stays as it is" : " -> " + Target) << '\n';
}

static void printName(StringRef Name, const NameRow &Row) {
  // A prefix row's target, and a field's, is only a part of what the port writes.
  bool Stays = Row.Target == Row.Name || Row.Name.ends_with(("." + Row.Target).str());
  printHeading(Name, Row.State, Stays && Row.Recipe.empty() ? Name : Row.Target);
  printField("Kind", spelling(Row.Kind) + (Row.Owner ? ", from " + Row.Owner->Title.str() : ""));
  printStatus(Row.State);
  if (!Row.Since.empty())
    printField("Needs", "ROCm " + Row.Since.getAsString() + ", named by --rocm-version");
  printField("Header", Row.Header);
  printField("Recipe", Row.Recipe);
  printField("Note", Row.Note);
}

static bool explainName(StringRef Name, const Mappings &Tables) {
  const NameRow *Row = Tables.findName(Name);
  if (Row)
    printName(Name, *Row);
  for (const NameRow *Field : Tables.findFields(Name))
    printName(Field->Name, *Field);
  if (Row || !Tables.findFields(Name).empty())
    return true;
  for (auto [Scope, Member] = Name.rsplit("::"); !Member.empty() && !Tables.findPrefix(Name);
       std::tie(Scope, Member) = Scope.rsplit("::")) {
    if (const NameRow *Outer = Tables.findName(Scope)) {
      outs() << Name << " follows " << Scope << ":\n";
      printName(Scope, *Outer);
      return true;
    }
  }
  Row = Tables.findPrefix(Name);
  if (Row)
    printName(Name, *Row);
  return Row;
}

static bool explainHeader(StringRef Name, const Mappings &Tables) {
  Name = Name.trim("<>\"");
  const HeaderRow *Row = Tables.findHeader(Name);
  if (!Row)
    return false;
  printHeading(Name, Row->State, join(Row->targetsFor(Name), " "));
  printField("Kind", "header" + (Row->Owner ? ", from " + Row->Owner->Title.str() : ""));
  printStatus(Row->State);
  printField("Note", Row->Note);
  return true;
}

static bool explainLibrary(StringRef Name, const Mappings &Tables) {
  if (!Name.consume_front("CUDA::"))
    Name.consume_front("-l");
  const Library *Found = Tables.findLinkedLibrary(Name);
  for (const Library *Each : Tables.libraries())
    if (Name.equals_insensitive(Each->Name) || Name.equals_insensitive(Each->Title))
      Found = Each;
  if (!Found)
    return false;
  printHeading(Found->Title, Found->Supported ? Status::Exact : Status::Unsupported,
               Found->Counterpart);
  printField("Kind", "library");
  printField("CMake", Found->CMakeTarget);
  printField("Links", join(Found->Libs, " "));
  printField("Defines", join(Found->Defines, " "));
  printField("Note", Found->Note);
  return true;
}

static bool explainFlag(StringRef Name) {
  bool Found = false;
  for (const NvccFlag &Flag : nvccFlags()) {
    if (Name.empty() || !is_contained({Flag.Name, Flag.Name.split('=').first, Flag.Short}, Name))
      continue;
    Found = true;
    if (Flag.Role == FlagRole::Plain)
      printHeading(Flag.Name, Flag.State, Flag.Hip);
    else
      outs() << Flag.Name << " is translated together with the rest of the build\n";
    printField("Kind", "nvcc flag");
    printStatus(Flag.State);
    printField("Note", Flag.Note);
  }
  return Found;
}

static bool explainTarget(StringRef Name, const Mappings &Tables) {
  bool Found = false;
  for (const NameRow *Row : Tables.names()) {
    if (!Name.empty() && Row->Target == Name) {
      printName(Row->Name, *Row);
      Found = true;
    }
  }
  return Found;
}

static std::string suggest(StringRef Name, const Mappings &Tables) {
  constexpr size_t MostSuggestions = 5;
  unsigned Limit = std::min<size_t>(Name.size() / 3, 3) + 1;
  std::set<std::pair<unsigned, StringRef>> Near;
  auto Consider = [&](StringRef Known) {
    if (unsigned Distance = Name.edit_distance_insensitive(Known, true, Limit); Distance < Limit)
      Near.emplace(Distance, Known);
  };
  for (const NameRow *Row : Tables.names())
    Consider(Row->Name);
  for (const HeaderRow *Row : Tables.headers())
    Consider(Row->Name);
  for (const Resource &Rule : resourcesUnder("mappings/rules/"))
    Consider(sys::path::stem(Rule.Path));
  std::vector<StringRef> Best;
  for (const auto &[Distance, Known] : Near)
    if (Best.size() < MostSuggestions)
      Best.push_back(Known);
  return Best.empty() ? "" : "; did you mean " + join(Best, ", ") + "?";
}

Expected<Exit> runExplain(const Request &Asked) {
  StringRef Name = StringRef(Asked.Inputs.front()).trim("[]() ");
  if (std::optional<StringRef> Text = findResource(("mappings/rules/" + Name + ".md").str())) {
    outs() << *Text;
    return Exit::Done;
  }
  Expected<Settings> Chosen = loadSettings(Asked, ".", /*Upwards=*/true);
  if (!Chosen)
    return Chosen.takeError();
  Expected<Mappings> Tables = Mappings::load(Chosen->Mappings);
  if (!Tables)
    return usageError(toString(Tables.takeError()));
  if (explainHeader(Name, *Tables) || explainLibrary(Name, *Tables) || explainName(Name, *Tables) ||
      explainFlag(Name) || explainTarget(Name, *Tables))
    return Exit::Done;
  return usageError("'" + Name + "' is no CUDA name, header, library or flag that hipshift " +
                    "knows, and no rule" + suggest(Name, *Tables));
}

} // namespace hipshift
