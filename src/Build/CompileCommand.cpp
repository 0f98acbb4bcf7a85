// Reads what a command line of nvcc, GCC or Clang says about its sources.

#include "hipshift/Build/NvccFlags.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace hipshift {
namespace {

std::optional<Language> languageNamed(StringRef Name) {
  return StringSwitch<std::optional<Language>>(Name)
      .Cases({"cu", "cuda", "hip"}, Language::Hip)
      .Cases({"c++", "cpp", "cc", "cxx", "C"}, Language::Cxx)
      .Case("c", Language::C)
      .Default(std::nullopt);
}

class CommandReader {
public:
  CommandReader(StringRef Folder, CompileCommand &Result) : Folder(Folder), Result(Result) {}

  void read(ArrayRef<std::string> Words) {
    for (Rest = Words; !Rest.empty();) {
      Word = Rest.consume_front();
      if (!Word.starts_with("-"))
        readInput();
      else if (!readValueFlag())
        readSwitch();
    }
  }

  /// The language that the last `-x` named.
  std::optional<Language> Forced;

private:
  /// Takes the value of a flag, whether it is attached or the next word.
  bool take(StringRef Flag) {
    if (!Word.starts_with(Flag))
      return false;
    Value = Word == Flag && !Rest.empty() ? StringRef(Rest.consume_front())
                                          : Word.drop_front(Flag.size());
    return true;
  }

  bool valueIsKnown() const { return !Value.empty() && !Value.contains('$'); }

  void addPath(std::vector<std::string> &Paths, StringSet<> &Known) {
    std::string Path = joinPaths(Folder, Value);
    if (valueIsKnown() && Known.insert(Path).second && !toolkitPart(Path))
      Paths.push_back(std::move(Path));
  }

  void undefine(StringRef Name) {
    erase_if(Result.Flags.Defines, [&](StringRef Old) { return Old.split('=').first == Name; });
  }

  bool readValueFlag() {
    if (take("-I") || take("-isystem") || take("-iquote") || take("-idirafter")) {
      addPath(Result.Flags.IncludeFolders, Folders);
    } else if (take("-include")) {
      addPath(Result.Flags.ForcedIncludes, Headers);
    } else if (take("-D")) {
      undefine(Value.split('=').first);
      if (valueIsKnown())
        Result.Flags.Defines.push_back(Value.str());
    } else if (take("-U")) {
      undefine(Value);
    } else if (take("-std=")) {
      Result.Flags.Standard = valueIsKnown() ? Value.str() : "";
    } else if (take("-x")) {
      Forced = languageNamed(Value);
    } else if (take("-o")) {
      Result.Output = Value.str();
    } else if (take("-l")) {
      Result.Libraries.push_back(Value.str());
    } else {
      return take("-L") || take("-MF") || take("-MT") || take("-MQ") || take("-Xlinker") ||
             take("-Xclang") || take("-mllvm") || take("-Xarch_device");
    }
    return true;
  }

  void readSwitch() {
    if (is_contained({"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "--genco"}, Word))
      Result.Links = false;
    else if (Word == "-fgpu-rdc" || Word == "-fno-gpu-rdc")
      Result.Rdc = Word == "-fgpu-rdc";
    else if (Word == "-Werror" || Word == "-Wno-error")
      Result.Flags.WarningsAreErrors = Word == "-Werror";
    else if (Word.starts_with("-pedantic"))
      Result.Flags.Warnings.emplace_back("-Wpedantic");
    else if (Word.starts_with("-W") && !Word.starts_with("-Wno-") && !Word.contains(','))
      Result.Flags.Warnings.push_back(Word.str());
    Result.Shared |= Word == "-shared";
    Result.Flags.OpenMP |= Word == "-fopenmp" || Word.starts_with("-fopenmp=");
  }

  void readInput() {
    StringRef Extension = sys::path::extension(Word).substr(1);
    bool Built = is_contained({"", "o", "obj", "a", "so"}, Extension);
    Result.Inputs.push_back({Word.str(), Forced && !Built ? Forced : languageNamed(Extension)});
  }

  StringRef Folder;
  CompileCommand &Result;
  ArrayRef<std::string> Rest;
  StringRef Word;
  StringRef Value;
  StringSet<> Folders;
  StringSet<> Headers;
};

} // namespace

std::vector<std::string> shellWords(StringRef Text) {
  BumpPtrAllocator Arena;
  StringSaver Saver(Arena);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

void raiseStandard(Unit &Source) {
  std::string &Standard = Source.Flags.Standard;
  if (Source.Lang == Language::Hip &&
      is_contained({"98", "03", "0x", "11"}, StringRef(Standard).take_back(2)))
    Standard.replace(Standard.size() - 2, 2, "14");
}

CompileCommand readCompileCommand(ArrayRef<std::string> Words, FlagDialect Dialect,
                                  StringRef Folder, const Mappings &Tables) {
  CompileCommand Result;
  CommandReader Reader(Folder, Result);
  if (Dialect == FlagDialect::Gcc) {
    Reader.read(Words);
    for (std::string &Name : Result.Libraries)
      if (const Library *Linked = Tables.findLinkedLibrary(Name); Linked && !Linked->Libs.empty())
        Name = Linked->Libs.front().str();
    return Result;
  }
  std::vector<std::string> ForClang;
  for (const NvccOption &Option : translateNvccFlags(Words, Tables)) {
    Result.DeviceLinkOnly |= Option.is("--device-link");
    if (Option.Replacement)
      append_range(ForClang, *Option.Replacement);
    else if (!Option.Deferred)
      append_range(ForClang, Words.slice(Option.First, Option.Count));
  }
  Reader.read(ForClang);
  // nvcc's -x holds for every source, wherever it stands.
  for (CompileCommand::Input &Input : Result.Inputs)
    if (Input.Lang && Reader.Forced)
      Input.Lang = Reader.Forced;
  return Result;
}

} // namespace hipshift
