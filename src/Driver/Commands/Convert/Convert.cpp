// `convert`: single files, to standard output, to other files or in place.

#include "Driver/Commands/Commands.h"
#include "Driver/Commands/Options/Options.h"
#include "Driver/Commands/Options/Paths.h"
#include "Driver/Commands/Port/Summary.h"
#include "GeneratedHeaders.h"
#include "hipshift/Report/Reports.h"
#include "hipshift/Rules/Engine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include <set>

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

static void writeCopies(const Request &Asked, Conversion &Converted,
                        ArrayRef<std::string> Outputs) {
  for (auto [Index, Input] : enumerate(Converted.Inputs)) {
    if (Input == NoFile)
      continue;
    if (!Outputs.empty()) {
      Converted.write(Input, Outputs[Index], Asked.SupportFolder);
      continue;
    }
    outs() << Converted.textOf(Input);
    if (!Asked.SupportFolder.empty())
      writeHeaders(Converted, Input, Asked.SupportFolder);
  }
  outs().flush();
}

/// Lines that name the flags which the new files need.
static std::string describeFlags(const Request &Asked, const Conversion &Converted,
                                 ArrayRef<std::string> Outputs) {
  const Port &Made = Converted.Made;
  std::set<std::string> Folders; // Those that hold generated headers.
  for (auto [Index, Input] : enumerate(Converted.Inputs))
    if (Input != NoFile && !headersFor(Converted, Input).empty())
      Folders.insert(!Asked.SupportFolder.empty()                  ? Asked.SupportFolder
                     : Outputs.empty() || isDevice(Outputs[Index]) ? "DIR"
                                                                   : folderOf(Outputs[Index]));
  bool Unwritten = Asked.SupportFolder.empty() && (Outputs.empty() || isDevice(Outputs.front()));
  bool KeepsCuda = Converted.Chosen.KeepCuda.value_or(false);
  std::vector<std::string> Search;
  for (const std::string &Folder : Folders) {
    if (Unwritten || !Asked.SupportFolder.empty())
      Search.push_back("-I" + Folder);
    if (KeepsCuda)
      Search.push_back("-I" + joinPaths(Folder, AliasFolder));
  }
  std::vector<std::string> Hip = Search;
  if (KeepsCuda)
    append_range(Hip, ArrayRef<std::string>{"-include", "cuda_runtime.h"});
  append_range(Hip, Made.HipFlags);
  std::vector<std::string> Host = Search;
  append_range(Host, Made.HostFlags);
  std::string Text;
  for (const auto &[Whom, Flags] :
       {std::pair<std::string, ArrayRef<std::string>>("the HIP compiler", Hip),
        {"a host compiler", Host},
        {"the linker", Made.LinkFlags}})
    if (!Flags.empty())
      Text += "Flags for " + Whom + ": " + printable(shellCommand(Flags)) + "\n";
  if (Unwritten && !Folders.empty())
    Text += "The result needs generated headers, which --support-dir DIR writes.\n";
  return Text;
}

Expected<Exit> runConvert(const Request &Asked) {
  Console Screen(Asked);
  Expected<std::vector<std::string>> Outputs = chooseOutputs(Asked);
  if (!Outputs)
    return Outputs.takeError();
  Expected<Conversion> Converted = convertFiles(Asked, Screen);
  if (!Converted)
    return Converted.takeError();
  bool CanBeUndone = Asked.InPlace && writeInPlace(Asked, *Converted, Screen);
  if (!Asked.InPlace)
    writeCopies(Asked, *Converted, *Outputs);
  if (!Asked.Depfile.empty())
    if (Error Bad = writeNamedFile(Asked.Depfile, makeDepfile(Asked, *Converted, *Outputs)))
      Converted->reportCannotWrite(Asked.Depfile, std::move(Bad));
  Port &Made = Converted->Made;
  sortDiagnostics(Made.Diagnostics);
  Screen.report(Made.Files, Made.Diagnostics);
  std::string Remarks;
  if (any_of(Converted->Inputs, [](FileId Input) { return Input != NoFile; }))
    Remarks = describeFlags(Asked, *Converted, *Outputs);
  if (std::string Unchecked = describeUnchecked(Made); !Unchecked.empty())
    Remarks += Unchecked + "\n";
  Remarks += describeSilenced(Made, Converted->Chosen);
  if (CanBeUndone)
    Remarks += "'hipshift undo FILE' takes a file back.\n";
  Screen.tell(Remarks);
  return exitCodeFor(Made, Converted->Chosen);
}

} // namespace hipshift
