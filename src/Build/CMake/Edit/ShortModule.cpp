// Writes the short form of the CMake module, which is one file with no parts.

#include "Build/CMake/Evaluate/Interpreter.h"
#include "Build/CMake/Names.h"
#include "Build/HipCc.h"
#include "Build/ShortForm.h"
#include "Editor.h"
#include "hipshift/Build/DefaultFlags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

/// Nothing for an empty list.
std::string setting(StringRef Name, Values Items, List Written = {}) {
  List Args;
  for (const std::string &Item : Items)
    Args.push_back(quote(Item));
  append_range(Args, Written);
  std::string Start = ("set(HIPSHIFT_" + Name + " ").str();
  return Args.empty() ? "" : Start + wrapWords(Args, Start.size(), "\n  ") + ")\n";
}

std::string settings(const BuildContext &Context) {
  List Defaults = defaultHipFlags();
  append_range(Defaults, List{"-fPIC", "-Xarch_device", "-O3"});
  std::string Start = "set(HIPSHIFT_DEFAULT_FLAGS \"";
  std::string Text = Start + wrapWords(Defaults, Start.size(), " \\\n  ") + "\")\n";
  Text += setting("MINIMUM_STANDARD", Context.lowestStandard().str());
  Text += setting("DEFAULT_ARCHITECTURES", Context.Options.Architectures);
  Text += setting("LIBRARIES", calledLibraries(Context));
  List Folders;
  if (Context.UsesSupportHeaders)
    Folders.emplace_back(R"("-idirafter${CMAKE_CURRENT_LIST_DIR}/..")");
  if (Context.Options.KeepCuda)
    Folders.emplace_back(R"("-I${CMAKE_CURRENT_LIST_DIR}/cuda")");
  Text += setting("HOST_FLAGS", Context.HostFlags, Folders);
  if (Context.Options.KeepCuda)
    Folders.emplace_back(R"("-include${CMAKE_CURRENT_LIST_DIR}/cuda/cuda_runtime.h")");
  return Text + setting("HIP_FLAGS", Context.HipFlags, Folders);
}

/// Every program is offered the libraries that the sources call, so a target's alias can be empty.
std::string alias(StringRef Name, const Mappings &Tables) {
  if (const BuildName *Row = findVariable(Name))
    return ("set(" + Name + " \"" + Row->Value + "\")\n").str();
  if (const BuildName *Row = findBuildName(Name, BuildNameKind::Command))
    return ("macro(" + Name + ")\n").str() +
           (Row->Target.empty() ? "" : "  " + Row->Target.str() + "(${ARGV})\n") + "endmacro()\n";
  if (const Library *Linked = libraryOfVariable(Name, Tables))
    return Linked->Libs.empty() ? "" : ("set(" + Name + " " + Linked->Libs[0] + ")\n").str();
  return ("add_library(" + Name + " INTERFACE IMPORTED)\n").str();
}

/// Does the module define each name of hipshift's that Text uses?
bool definesAllIn(StringRef Module, StringRef Text) {
  std::string Defined = Module.lower();
  std::string Used = Text.lower();
  for (size_t At = Used.find("hipshift_"); At != std::string::npos;
       At = Used.find("hipshift_", At + 1)) {
    std::string Name =
        StringRef(Used).substr(At).take_while([](char C) { return isAlnum(C) || C == '_'; }).str();
    if (!is_contained({"hipshift_rocm", "hipshift_compiler"}, Name) &&
        !Regex("[( ]" + Name + "[ )]").match(Defined))
      return false;
  }
  return true;
}

} // namespace

std::optional<std::string> shortModule(const BuildContext &Context, const ModuleNeeds &Needs) {
  if (!Needs.Text || Needs.Translator || Needs.Nvcc || !mayBeShort(Context, "cmake/Build.cmake"))
    return std::nullopt;
  bool Keeps = Context.Options.KeepCuda;
  List Commands = *Needs.Text;
  erase_if(Commands, [](StringRef Command) { return Command.starts_with("message"); });
  std::string Used = join(Commands, "\n");
  bool Crosses = any_of(Context.Sources, [](const auto &Source) { return Source.second.NeedsRdc; });
  bool HasLibrary = any_of(Context.Model.Targets,
                           [](const Target &Made) { return Made.Kind != TargetKind::Executable; });
  if (Crosses &&
      (HasLibrary || addsRdc(Context) || !StringRef(Used).contains("SEPARABLE_COMPILATION")))
    return std::nullopt;

  Template Module{"support/short/Hipshift.cmake"};
  std::set<std::string> Aliases = Needs.Aliases;
  std::string &Macros = Module.Values["commands"];
  for (StringRef Kind : {"add_executable", "add_library"}) {
    std::string Name = ((Keeps ? "cuda_" : "hipshift_") + Kind).str();
    if (Aliases.erase(Name) || StringRef(Used).contains(Name))
      Macros +=
          ("macro(" + Name + ")\n  _hipshift_add_target(" + Kind + " ${ARGV})\nendmacro()\n").str();
  }
  std::string &Aliased = Module.Values["aliases"];
  for (const std::string &Name : Aliases)
    Aliased += alias(Name, Context.Tables);
  Used += Aliased;
  Module.Holds = [&](StringRef Word) {
    return Word == "keep"       ? Keeps
           : Word == "commands" ? !Macros.empty()
                                : StringRef(Used).contains(Word);
  };
  Module.Values["settings"] = settings(Context);
  Module.Values["SWITCH"] = Context.Options.Switch;
  Module.Values["LANGUAGE"] = Keeps ? "CUDA" : "HIP";
  Module.Values["SEPARABLE"] = std::string(Keeps ? "CUDA" : "HIPSHIFT") + "_SEPARABLE_COMPILATION";
  Template::Result Made = Module.expand();
  Regex Denied(join(Made.Denied, "|"));
  if (any_of(Commands, [&](StringRef Command) { return Denied.match(Command); }) ||
      !definesAllIn(Made.Text, Used))
    return std::nullopt;
  return std::move(Made.Text);
}

} // namespace hipshift::cmake
