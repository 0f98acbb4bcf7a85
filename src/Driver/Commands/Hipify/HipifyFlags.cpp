#include "HipifyFlags.h"
#include "Driver/Commands/Commands.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace hipshift {
namespace {

/// What the flags said, before the compiler's words among them are read.
struct Parsed : HipifyRequest {
  std::vector<std::string> CompilerWords;
};

enum Tools : uint8_t { Perl = 1, Clang = 2, Both = Perl | Clang };

struct Flag {
  StringLiteral Name;
  StringLiteral Value; ///< What its value is called, if it takes one.
  Tools In;
  StringLiteral Help;
  void (*Apply)(Parsed &, StringRef Value);
};

template <bool HipifyRequest::*Member> void set(Parsed &Into, StringRef) { Into.*Member = true; }

template <std::vector<std::string> HipifyRequest::*Member> void add(Parsed &Into, StringRef List) {
  for (StringRef Item : split(List, ','))
    if (!Item.empty())
      (Into.*Member).push_back(Item.str());
}

void pass(Parsed &Into, StringRef Word) { Into.CompilerWords.push_back(Word.str()); }
void ignore(Parsed &, StringRef) {}

constexpr StringLiteral NotNeeded = "Accepted; hipshift has no need of it";
constexpr StringLiteral AllArms = "Accepted; every #if arm is converted, NVIDIA's own aside";

constexpr Flag Flags[] = {
    {"o", "FILE", Both, "Write to FILE", [](Parsed &P, StringRef V) { P.Common.Output = V; }},
    {"o-dir", "DIR", Clang, "Write into DIR", [](Parsed &P, StringRef V) { P.OutputFolder = V; }},
    {"inplace", "", Both, "Rewrite the files",
     [](Parsed &P, StringRef) { P.Common.InPlace = true; }},
    {"no-backup", "", Clang, "Accepted; -inplace makes no backup", ignore},
    {"no-output", "", Both, "Write no translation", set<&HipifyRequest::NoOutput>},
    {"print-stats", "", Both, "Count names, by file", set<&HipifyRequest::Statistics>},
    {"print-stats-csv", "", Clang, "The same, in a CSV file", set<&HipifyRequest::StatisticsCsv>},
    {"o-stats", "FILE", Clang, "The CSV file",
     [](Parsed &P, StringRef V) { P.StatisticsFile = V; }},
    {"examine", "", Both, "-no-output and -print-stats",
     [](Parsed &P, StringRef) { P.NoOutput = P.Statistics = true; }},
    {"quiet-warnings", "", Perl, "Say nothing of what is left", set<&HipifyRequest::QuietWarnings>},
    {"whitelist", "A,B", Perl, "Say nothing of these names", add<&HipifyRequest::Whitelist>},
    {"exclude-dirs", "A,B", Perl, "Skip files in these", add<&HipifyRequest::ExcludedFolders>},
    {"exclude-files", "A,B", Perl, "Skip these files", add<&HipifyRequest::ExcludedFiles>},
    {"filter", "KIND", Both, "For the wrappers: all, sources or headers",
     [](Parsed &P, StringRef V) { P.Filter = V; }},
    {"cuda-kernel-execution-syntax", "", Both, "Keep <<< >>>, as by default", ignore},
    {"hip-kernel-execution-syntax", "", Both, "Write hipLaunchKernelGGL",
     [](Parsed &P, StringRef) { P.Common.LaunchMacro = true; }},
    {"roc", "", Both, "Accepted; hip* names are written, which call the roc* libraries",
     set<&HipifyRequest::Roc>},
    {"miopen", "", Both, "Accepted; cuDNN always becomes MIOpen", ignore},
    {"experimental", "", Both, "Accepted; every mapping is always used", ignore},
    {"local-headers", "", Clang, "Also convert the quoted headers that the files include",
     set<&HipifyRequest::LocalHeaders>},
    {"local-headers-recursive", "", Clang, "And those that they include",
     set<&HipifyRequest::LocalHeadersRecursive>},
    {"I", "DIR", Clang, "Search DIR for headers",
     [](Parsed &P, StringRef V) { pass(P, "-I" + V.str()); }},
    {"D", "MACRO", Clang, "Define a macro",
     [](Parsed &P, StringRef V) { pass(P, "-D" + V.str()); }},
    {"extra-arg", "WORD", Clang, "A flag for Clang, like those after --", pass},
    {"extra-arg-before", "WORD", Clang, "The same", pass},
    {"p", "DIR", Clang, "Take flags from DIR/compile_commands.json",
     [](Parsed &P, StringRef V) { P.Common.Given.CompileCommands = V; }},
    {"v", "", Clang, "Print every diagnostic in full",
     [](Parsed &P, StringRef) { P.Common.Verbose = true; }},
    {"default-preprocessor", "", Clang, AllArms, ignore},
    {"skip-excluded-preprocessor-conditional-blocks", "", Clang, AllArms, ignore},
    {"amap", "", Clang, AllArms, ignore},
    {"cuda-path", "DIR", Clang, NotNeeded, ignore},
    {"cuda-gpu-arch", "ARCH", Clang, NotNeeded, ignore},
    {"clang-resource-directory", "DIR", Clang, NotNeeded, ignore},
    {"temp-dir", "DIR", Clang, NotNeeded, ignore},
    {"save-temps", "", Clang, NotNeeded, ignore},
    {"use-hip-data-types", "", Clang, "Accepted; hipDataType is always written", ignore},
    {"no-undocumented-features", "", Clang, NotNeeded, ignore},
    {"no-warnings-on-undocumented-features", "", Clang, NotNeeded, ignore},
    {"versions", "", Clang, "Print the version, and those of CUDA and ROCm",
     set<&HipifyRequest::Versions>},
    {"version", "", Both, "Print the version", set<&HipifyRequest::Version>},
    {"help", "", Both, "Print this help", set<&HipifyRequest::Help>},
};

} // namespace

static bool isFor(const Flag &Each, HipifyTool Tool) {
  return Each.In & (Tool == HipifyTool::Perl ? Perl : Clang);
}

/// Perl's scripts may cut a flag short, as long as it stays the only one that fits.
static const Flag *findFlag(HipifyTool Tool, StringRef Name) {
  SmallVector<const Flag *> Longer;
  for (const Flag &Each : Flags) {
    if (isFor(Each, Tool) && Each.Name == (Name == "h" ? "help" : Name))
      return &Each;
    if (isFor(Each, Tool) && Each.Name.starts_with(Name))
      Longer.push_back(&Each);
  }
  return Tool == HipifyTool::Perl && Longer.size() == 1 ? Longer.front() : nullptr;
}

/// Takes the flags that decide what a source means. The rest are for a compile that never happens.
static void readCompilerWords(ArrayRef<std::string> Words, Settings &Into) {
  for (size_t At = 0; At < Words.size(); ++At) {
    StringRef Word = Words[At];
    auto Value = [&] { return Word.empty() && At + 1 < Words.size() ? Words[++At] : Word.str(); };
    if (Word.consume_front("-I") || Word.consume_front("-isystem") || Word.consume_front("-iquote"))
      Into.IncludeFolders.push_back(Value());
    else if (Word.consume_front("-D"))
      Into.Defines.push_back(Value());
    else if (Word.consume_front("-include"))
      Into.ForcedIncludes.push_back(Value());
    else if (Word.consume_front("-std=") || Word.consume_front("--std="))
      Into.Standard = Word;
  }
}

Expected<HipifyRequest> parseHipifyFlags(HipifyTool Tool, ArrayRef<std::string> Arguments) {
  Parsed Result;
  bool IsClang = Tool == HipifyTool::Clang;
  for (size_t At = 0; At < Arguments.size(); ++At) {
    StringRef Word = Arguments[At];
    if (Word == "--") {
      append_range(IsClang ? Result.CompilerWords : Result.Common.Inputs,
                   Arguments.drop_front(At + 1));
      break;
    }
    if (Word == "-" || !Word.starts_with("-")) {
      Result.Common.Inputs.push_back(Word.str());
      continue;
    }
    auto [Name, Value] = Word.drop_front(Word.starts_with("--") ? 2 : 1).split('=');
    const Flag *Known = findFlag(Tool, Name);
    if (!Known && IsClang && (Word.starts_with("-I") || Word.starts_with("-D"))) {
      pass(Result, Word);
      continue;
    }
    if (!Known)
      return usageError("unknown flag '" + Word + "'; -help lists the flags");
    if (!Known->Value.empty() && !Word.contains('=')) {
      if (++At == Arguments.size())
        return usageError("'" + Word + "' needs a value");
      Value = Arguments[At];
    }
    if (!Known->Value.empty() || (Value != "false" && Value != "0"))
      Known->Apply(Result, Value);
  }
  readCompilerWords(Result.CompilerWords, Result.Common.Given);
  return static_cast<HipifyRequest &&>(Result);
}

void printHipifyFlags(raw_ostream &Out, HipifyTool Tool) {
  for (const Flag &Each : Flags) {
    std::string Spelling = ("-" + Each.Name + (Each.Value.empty() ? "" : "=") + Each.Value).str();
    if (isFor(Each, Tool))
      Out << "  " << left_justify(Spelling, 30) << ' ' << Each.Help << '\n';
  }
}

} // namespace hipshift
