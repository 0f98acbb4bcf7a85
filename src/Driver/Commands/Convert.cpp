#include "Conversion.h"
#include "hipshift/Report/Reports.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hipshift {

/// Where each input goes. Empty for standard output.
static Expected<std::vector<std::string>> chooseOutputs(const Request &Asked) {
  const std::string &Output = Asked.Output;
  bool ToFiles = !Output.empty() && Output != "-";
  if (Asked.InPlace && (!Output.empty() || is_contained(Asked.Inputs, "-")))
    return usageError("--in-place goes with neither -o nor standard input");
  if (!Asked.Depfile.empty() && !ToFiles)
    return usageError("--depfile needs -o, to name the rule's target");
  for (const std::string &Input : Asked.Inputs)
    if (sys::fs::is_directory(Input))
      return usageError("'" + Input + "' is a folder; 'hipshift port' takes those");
  if (Asked.InPlace)
    return Asked.Inputs;
  std::vector<std::string> Paths;
  if (!ToFiles)
    return Paths;
  Paths = {Output};
  if (Asked.Inputs.size() > 1 || Output.back() == '/' || sys::fs::is_directory(Output)) {
    if (sys::fs::exists(Output) && !sys::fs::is_directory(Output))
      return usageError("several files need a folder, but '" + Output + "' is not one");
    std::vector<std::string> Names = Asked.Inputs;
    replace(Names, std::string("-"), Asked.StdinName);
    if (Error Bad = pathsInside(Output, Names).moveInto(Paths))
      return Bad;
  }
  std::vector<std::string> Written = Paths;
  Written.push_back(Asked.Depfile);
  if (Error Bad = checkKeepsInputs(Written, Asked.Inputs, "--in-place"))
    return Bad;
  return Paths;
}

static std::string escapedForMake(StringRef Path) {
  std::string Escaped;
  for (char Byte : Path) {
    if (Byte == '$')
      Escaped += '$';
    else if (Byte == ' ' || Byte == '#' || Byte == ':')
      Escaped += '\\';
    Escaped += Byte;
  }
  return Escaped;
}

/// Headers also get empty rules, so that Make goes on when one has been deleted.
static std::string makeDepfile(const Request &Asked, const Conversion &Converted,
                               ArrayRef<std::string> Outputs) {
  std::string Rule;
  for (const std::string &Output : Outputs)
    Rule += (Rule.empty() ? "" : " ") + escapedForMake(Output);
  Rule += ":";
  std::vector<std::string> Others = Converted.Chosen.Mappings;
  if (!Converted.Chosen.File.empty())
    Others.push_back(Converted.Chosen.File);
  for (const File &Each : Converted.Made.Files)
    if (!is_contained(Converted.Inputs, Each.Id))
      Others.push_back(Converted.Made.Files.absolutePath(Each.Path));
  for (const std::string &Path : concat<const std::string>(Asked.Inputs, Others))
    if (Path != "-")
      Rule += " \\\n  " + escapedForMake(Path);
  Rule += "\n";
  for (const std::string &Path : Others)
    Rule += escapedForMake(Path) + ":\n";
  return Rule;
}

Expected<Exit> runConvert(const Request &Asked) {
  Console Screen(Asked);
  Expected<std::vector<std::string>> Outputs = chooseOutputs(Asked);
  if (!Outputs)
    return Outputs.takeError();
  Expected<Conversion> Converted = convertFiles(Asked, Screen);
  if (!Converted)
    return Converted.takeError();
  Port &Made = Converted->Made;
  bool LacksHeaders = false;
  for (auto [Index, Input] : enumerate(Converted->Inputs)) {
    if (Input == NoFile)
      continue;
    if (Outputs->empty()) {
      outs() << Converted->textOf(Input);
      if (Asked.SupportFolder.empty())
        LacksHeaders |= !Converted->headersFor(Input).empty();
      else
        Converted->writeHeaders(Input, Asked.SupportFolder);
    } else if (!Asked.InPlace || Converted->changes(Input)) {
      Converted->write(Input, (*Outputs)[Index], Asked.SupportFolder);
    }
  }
  outs().flush();
  if (!Asked.Depfile.empty())
    if (Error Bad = writeNamedFile(Asked.Depfile, makeDepfile(Asked, *Converted, *Outputs)))
      Converted->reportCannotWrite(Asked.Depfile, std::move(Bad));
  sortDiagnostics(Made.Diagnostics);
  Screen.report(Made.Files, Made.Diagnostics);
  std::string Remarks = Converted->describeFlags();
  if (LacksHeaders)
    Remarks += "The result includes support headers: --support-dir DIR writes them, for -I DIR.\n";
  if (std::string Unchecked = describeUnchecked(Made); !Unchecked.empty())
    Remarks += Unchecked + "\n";
  Screen.tell(Remarks);
  return exitCodeFor(Made.Diagnostics, Converted->Chosen);
}

} // namespace hipshift
