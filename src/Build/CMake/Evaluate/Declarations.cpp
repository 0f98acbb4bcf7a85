// The commands that declare targets, and give them and their sources properties.

#include "Build/Tables.h"
#include "Configuration.h"
#include "hipshift/Build/NvccFlags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

/// The property that a command adds to.
StringRef propertyOf(StringRef Command) {
  Command.consume_front("target_") || Command.consume_front("add_");
  return StringSwitch<StringRef>(Command)
      .Case("sources", "SOURCES")
      .Case("include_directories", "INCLUDE_DIRECTORIES")
      .Case("compile_definitions", "COMPILE_DEFINITIONS")
      .Case("compile_options", "COMPILE_OPTIONS")
      .Case("compile_features", "COMPILE_FEATURES")
      .Case("link_libraries", "LINK_LIBRARIES")
      .Default("");
}

/// FindCUDA writes its flags into a script, which splits them again as CMake's own arguments: at
/// blanks outside quotes. Quotes stay, unless they are around a whole word.
List splitLegacyFlags(Values Flags) {
  static const Regex Word("([^ \t;\"]|\"[^\"]*\")+");
  List Words;
  SmallVector<StringRef> Found;
  for (StringRef Rest : Flags)
    for (; Word.match(Rest, &Found); Rest = Rest.substr(Found[0].end() - Rest.begin())) {
      StringRef Text = Found[0];
      bool IsQuoted = Text.starts_with("\"") && Text.find('"', 1) == Text.size() - 1;
      Words.push_back((IsQuoted ? Text.trim('"') : Text).str());
    }
  return Words;
}

/// The command of CMake's and the keyword that another package's command stands for, if any.
std::pair<StringRef, StringRef> targetCommandFor(StringRef Name) {
  static const auto Rows = readRows("target-commands.tsv", {"ending", "as"},
                                    [](Cells Row) { return std::pair(Row[0], Row[1]); });
  for (auto [Ending, Plain] : Rows)
    if (Name.ends_with(Ending))
      return Plain.split(' ');
  return {};
}

class Declarer {
public:
  Declarer(Interpreter &State, size_t Home, Configuration &Out)
      : State(State), Home(Home), Out(Out) {}

  void handle(const Command &Call, Values Args) {
    StringRef Name = Call.Name;
    StringRef Property = propertyOf(Name);
    DeclaredTarget *Named = Out.target(Args[0]);
    if (Name == "add_executable" || Name == "add_library")
      addTarget(Call, Name, Args);
    else if (Name.consume_front("cuda_") || Name.consume_front("hip_") ||
             Name.consume_front("hipshift_"))
      handleLegacy(Call, Name, Args);
    else if (auto [Plain, Keyword] = targetCommandFor(Name); !Plain.empty())
      addForeignTarget(Call, Plain, Keyword, Args);
    else if (Name == "set_target_properties" || Name == "set_source_files_properties")
      setProperties(Name == "set_target_properties", Args);
    else if (Name == "add_definitions")
      addDefinitions(Args);
    else if (Name == "set_property")
      setProperty(Args);
    else if (!Property.empty() && !Name.starts_with("target_"))
      append_range(here().Props[Property.str()],
                   itemsFor(Property, Args.drop_while([](StringRef Word) {
                     return Word == "SYSTEM" || Word == "BEFORE" || Word == "AFTER";
                   })));
    else if (!Property.empty() && Named)
      addUsage(*Named, Property, Args.drop_front());
  }

private:
  Folder &here() { return Out.Folders[Home]; }

  /// Items of a property, with paths made absolute where no generator expression hides them.
  List itemsFor(StringRef Property, Values Args) {
    List Items = splitList(joinList(Args));
    if (!Property.ends_with("SOURCES") && !Property.ends_with("INCLUDE_DIRECTORIES"))
      return Items;
    for (std::string &Item : Items)
      if (StringRef(Item).find_first_of("<>") == StringRef::npos)
        Item = State.absolute(Item);
    return Items;
  }

  /// CMake quotes a plain definition itself, and hands any other argument to the shell as it is.
  void addDefinitions(Values Args) {
    static const Regex Plain("^[-/]D[A-Za-z_][A-Za-z0-9_]*(=.*)?$");
    for (const std::string &Arg : Args)
      if (Plain.match(Arg))
        here().Props["COMPILE_DEFINITIONS"].push_back(Arg.substr(2));
      else
        here().Props["COMPILE_FLAGS"].push_back(Arg);
  }

  std::optional<TargetKind> libraryKind(Values Args) {
    if (is_contained(Args, "INTERFACE"))
      return std::nullopt;
    if (is_contained(Args, "OBJECT"))
      return TargetKind::ObjectLibrary;
    bool Shared = is_contained(Args, "SHARED") || is_contained(Args, "MODULE") ||
                  (!is_contained(Args, "STATIC") && !isOff(State.get("BUILD_SHARED_LIBS")));
    return Shared ? TargetKind::SharedLibrary : TargetKind::StaticLibrary;
  }

  DeclaredTarget *addTarget(const Command &Call, StringRef Name, Values Args) {
    if (Args.size() == 3 && Args[1] == "ALIAS" && Out.target(Args[2]))
      Out.TargetsByName[Args[0]] = Out.TargetsByName[Args[2]];
    if (is_contained(Args, "ALIAS") || is_contained(Args, "IMPORTED"))
      return nullptr;
    Out.TargetsByName[Args[0]] = Out.Targets.size();
    bool Program = Name == "add_executable";
    DeclaredTarget &New = Out.Targets.emplace_back(
        DeclaredTarget{Args[0],
                       Program ? TargetKind::Executable : libraryKind(Args),
                       Call.Where,
                       Home,
                       {},
                       !State.MissedVariable});
    for (const char *Name : {"COMPILE_OPTIONS", "LINK_LIBRARIES", "EXCLUDE_FROM_ALL"})
      New.Props[Name] = here().Props[Name];
    if (is_contained(Args, "EXCLUDE_FROM_ALL"))
      New.Props["EXCLUDE_FROM_ALL"] = {"ON"};
    for (std::string Name : {"CXX_STANDARD", "CUDA_STANDARD", "HIP_STANDARD",
                             "CUDA_SEPARABLE_COMPILATION", "COMPILE_WARNING_AS_ERROR"})
      New.Props[Name] = splitList(State.get("CMAKE_" + Name));
    New.Props["HIPSHIFT_SEPARABLE_COMPILATION"] =
        splitList(State.get("HIPSHIFT_SEPARABLE_COMPILATION"));
    Values Sources = Args.drop_front().drop_while([](StringRef Word) {
      return is_contained({"STATIC", "SHARED", "MODULE", "OBJECT", "INTERFACE", "WIN32",
                           "MACOSX_BUNDLE", "EXCLUDE_FROM_ALL"},
                          Word);
    });
    New.Props["SOURCES"] = itemsFor("SOURCES", Sources);
    return &New;
  }

  /// Such commands have keywords of their own, so the sources are told by their suffixes.
  void addForeignTarget(const Command &Call, StringRef Plain, StringRef Keyword, Values Args) {
    bool HasKeywords = Args.size() > 1 && (Args[0] == "NAME" || Args[0] == "TARGET");
    List Own{Args[HasKeywords]};
    Values Rest = Args.drop_front(1 + HasKeywords);
    copy_if(Rest, std::back_inserter(Own), [](StringRef Word) {
      return is_contained({"STATIC", "SHARED", "MODULE", "OBJECT", "EXCLUDE_FROM_ALL"}, Word);
    });
    if (Own.size() == 1 && !Keyword.empty())
      Own.push_back(Keyword.str());
    copy_if(Rest, std::back_inserter(Own),
            [](StringRef Word) { return Word.find_first_of(".<>") != StringRef::npos; });
    if (!Out.target(Own[0]) && !is_contained(Args, "INTERFACE") && !is_contained(Args, "IMPORTED"))
      addTarget(Call, Plain, Own)->Complete &= !HasKeywords;
  }

  /// Takes the options off the arguments of a FindCUDA or FindHIP command, and gives all its flags.
  List takeLegacyFlags(Values &Args) {
    Values Items = Args.take_until([](StringRef Word) { return Word.ends_with("OPTIONS"); });
    List Flags;
    for (const char *Name : {"CUDA_NVCC_FLAGS", "HIP_HIPCC_FLAGS", "HIP_CLANG_FLAGS"})
      Flags.push_back(State.get(Name));
    append_range(Flags, Args.drop_front(Items.size()).take_until([](StringRef Word) {
      return Word == "DEBUG" || Word == "RELEASE";
    }));
    Flags = splitLegacyFlags(Flags);
    for (const std::string &Folder : here().Props["DEVICE_INCLUDE_DIRECTORIES"])
      Flags.push_back("-I" + Folder);
    if (!State.lookup("CUDA_PROPAGATE_HOST_FLAGS") ||
        !isOff(State.get("CUDA_PROPAGATE_HOST_FLAGS"))) {
      List Host = shellWords(State.get("CMAKE_CXX_FLAGS"));
      Flags.insert(Flags.begin(), Host.begin(), Host.end());
    }
    if (!isOff(State.get("CUDA_SEPARABLE_COMPILATION")))
      Flags.emplace_back("-rdc=true");
    Args = Items;
    return Flags;
  }

  void handleLegacy(const Command &Call, StringRef Name, Values Args) {
    if (Name == "include_directories")
      return append_range(here().Props["DEVICE_INCLUDE_DIRECTORIES"],
                          itemsFor("INCLUDE_DIRECTORIES", Args));
    if (Name == "wrap_srcs")
      Args = Args.drop_front(std::min<size_t>(2, Args.size()));
    List Flags = takeLegacyFlags(Args);
    if (Args.empty())
      return;
    if (Name == "add_executable" || Name == "add_library") {
      if (DeclaredTarget *New = addTarget(Call, Name, Args))
        New->Props["DEVICE_FLAGS"] = Flags;
    } else if (Name == "compile" || Name == "wrap_srcs") {
      List Sources = itemsFor("SOURCES", Args.drop_front());
      erase_if(Sources, [&](const std::string &Path) { return !State.fileAt(Path); });
      for (const std::string &Source : Sources)
        Out.Sources[Source]["DEVICE_FLAGS"] = Flags;
      State.set(Args[0], joinList(Sources));
    } else if (Name.starts_with("compile_")) {
      append_range(Flags, itemsFor("SOURCES", Args.drop_front()));
      for (const std::string &Folder : here().Props["INCLUDE_DIRECTORIES"])
        Flags.push_back("-I" + Folder);
      Out.NvccCommands.push_back(std::move(Flags));
    }
  }

  void addUsage(DeclaredTarget &To, StringRef Property, Values Args) {
    StringRef Scope = "PUBLIC";
    for (const std::string &Word : Args) {
      StringRef Keyword = Word;
      Keyword.consume_front("LINK_");
      if (is_contained({"PUBLIC", "PRIVATE", "INTERFACE"}, Keyword)) {
        Scope = Keyword;
        continue;
      }
      if (Word == "FILE_SET")
        Scope = "";
      if (Scope.empty() || is_contained<StringRef>({"SYSTEM", "BEFORE", "AFTER"}, Word))
        continue;
      if (Scope != "INTERFACE")
        append_range(To.Props[Property.str()], itemsFor(Property, Word));
      if (Scope != "PRIVATE")
        append_range(To.Props["INTERFACE_" + Property.str()], itemsFor(Property, Word));
    }
    if (Property == "SOURCES")
      To.Complete &= !State.MissedVariable;
  }

  /// The property sets that the names at the start of Args stand for.
  std::vector<Properties *> owners(bool Targets, Values Args) {
    std::vector<Properties *> Found;
    for (const std::string &Name : splitList(joinList(Args))) {
      if (StringRef(Name).starts_with("PROPERT") || StringRef(Name).ends_with("DIRECTORY") ||
          StringRef(Name).starts_with("APPEND"))
        break;
      if (!Targets)
        Found.push_back(&Out.Sources[State.absolute(Name)]);
      else if (DeclaredTarget *Named = Out.target(Name))
        Found.push_back(&Named->Props);
    }
    return Found;
  }

  void setProperties(bool Targets, Values Args) {
    Values Pairs = Args.drop_until([](StringRef Word) { return Word == "PROPERTIES"; });
    for (Properties *Owner : owners(Targets, Args))
      for (size_t I = 1; I + 1 < Pairs.size(); I += 2)
        (*Owner)[Pairs[I]] = itemsFor(Pairs[I], Pairs[I + 1]);
  }

  void setProperty(Values Args) {
    Values Rest = Args.drop_until([](StringRef Word) { return Word == "PROPERTY"; });
    if (Rest.size() < 2 || (Args[0] != "TARGET" && Args[0] != "SOURCE"))
      return;
    for (Properties *Owner : owners(Args[0] == "TARGET", Args.drop_front())) {
      if (!is_contained(Args, "APPEND") && !is_contained(Args, "APPEND_STRING"))
        Owner->erase(Rest[1]);
      append_range((*Owner)[Rest[1]], itemsFor(Rest[1], Rest.drop_front(2)));
    }
  }

  Interpreter &State;
  size_t Home;
  Configuration &Out;
};

} // namespace

void declare(const Command &Call, Values Args, Interpreter &State, size_t Home,
             Configuration &Out) {
  Declarer(State, Home, Out).handle(Call, Args);
}

} // namespace hipshift::cmake
