#include "CommandEditor.h"
#include "Build/Make/Scripts.h"
#include "Build/Probes.h"
#include "hipshift/Build/MakeSyntax.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::make {
namespace {

bool linksRuntime(const Library &Linked) { return is_contained(Linked.Libs, "amdhip64"); }

/// `cudart` for `lib64/libcudart.so.12`.
StringRef libraryName(StringRef Path) {
  auto [Name, Extension] = sys::path::filename(Path).split('.');
  return Name.consume_front("lib") && (Extension == "a" || Extension.starts_with("so")) ? Name : "";
}

/// Can these words be written with no quotes, and would hip-cc read them back as they are?
bool arePlain(ArrayRef<std::string> Words, bool WereQuoted) {
  return none_of(Words, [&](StringRef Each) {
    return Each.contains(',') ||
           (WereQuoted && Each.find_first_of(" \t\"'\\$`;&|<>()*?#") != StringRef::npos);
  });
}

/// The text to remove with Run, so that one blank or line break is left between its neighbours.
StringRef withSeparator(StringRef Run, const Word *Before, const Word *After) {
  auto Blank = [](StringRef Gap) { return trimBlanks(Gap).empty() ? Gap : StringRef(); };
  StringRef Left = Before ? Blank(between(Before->Raw.end(), Run.begin())) : StringRef();
  StringRef Right = After ? Blank(between(Run.end(), After->Raw.begin())) : StringRef();
  if (!Right.empty() && (Left.empty() || (Left.contains('\n') && !Right.contains('\n'))))
    return between(Run.begin(), Right.end());
  return Left.empty() ? Run : between(Left.begin(), Run.end());
}

} // namespace

std::vector<TextEdit> editsInside(StringRef Text, ArrayRef<TextEdit> Edits) {
  std::vector<TextEdit> Own;
  auto StartsBefore = [&](const TextEdit &Each) {
    return std::less<>()(Each.Old.begin(), Text.begin());
  };
  for (const TextEdit *Next = partition_point(Edits, StartsBefore);
       Next != Edits.end() && isInside(Next->Old.take_front(0), Text); ++Next)
    if (isInside(Next->Old, Text))
      Own.push_back(*Next);
  return Own;
}

std::string applyEdits(StringRef Text, std::vector<TextEdit> Edits) {
  llvm::sort(Edits);
  std::string Result;
  const char *Done = Text.begin();
  for (const TextEdit &Next : Edits) {
    Result += between(Done, std::max(Done, Next.Old.begin())).str() + Next.New;
    Done = std::max(Done, Next.Old.end());
  }
  return Result + between(Done, Text.end()).str();
}

std::optional<std::string> CommandEditor::compilerFor(const Word &Name) const {
  StringRef Text = StringRef(Name.Text).ltrim("@+");
  std::string Prefix = Name.Raw.take_front(Name.Raw.size() - Name.Raw.ltrim("@+-").size()).str();
  if (Text.starts_with("-") && Text.contains_insensitive("nvcc"))
    Text = Text.ltrim("-@");
  if (Text.contains("HIPSHIFT_CC") || Text.contains(' '))
    return std::nullopt;
  if (isNvcc(programNamed(Text)))
    return Prefix + Names.Compiler.str();
  // A variable that held the bare name now holds a whole path.
  StringRef Last = Text.rsplit('/').second;
  if (std::optional<VariableUse> Use = leadingVariable(Last, Values.By);
      Use && Use->Text == Last && Values.mayRun({Last, Last.str()}, isNvcc))
    return Prefix + Last.str();
  return std::nullopt;
}

/// What stands for a program or a library whose presence tells a build that it has a GPU.
std::optional<std::string> CommandEditor::searchedFor(const Word &Name) const {
  const Library *Linked = Tables.findLinkedLibrary(libraryName(Name.Text));
  if (Linked && !Linked->Libs.empty() && !StringRef(Name.Text).contains('/'))
    return ("lib" + Linked->Libs.front() + ".so").str();
  return programNamed(Name.Text) == Program::GpuQuery ? Names.Compiler.str() : compilerFor(Name);
}

std::optional<std::string> CommandEditor::rocmPathFor(StringRef Path) const {
  std::optional<std::string> Part = Values.toolkitPartOf(Path);
  if (!Part)
    return std::nullopt;
  std::string Inside;
  StringRef Name = sys::path::filename(*Part);
  const Library *Linked = Tables.findLinkedLibrary(libraryName(Name));
  const HeaderRow *Header = Tables.findHeader(Name);
  if (std::optional<StringRef> Known = rocmPart(*Part))
    Inside = *Known;
  else if (Linked && !Linked->Libs.empty())
    Inside = ("lib/lib" + Linked->Libs.front() + ".so").str();
  else if (Header && Header->Target.starts_with("hip") && !Header->Target.starts_with("hipshift"))
    Inside = "include/" + Header->targetsFor(Name).front();
  else
    return std::nullopt;
  return (Names.Rocm + (Inside.empty() ? "" : "/") + Inside + (Path.ends_with("/") ? "/" : ""))
      .str();
}

/// Replaces the toolkit paths in such words as `-Wl,-rpath,A:B` and `NAME="PATH"`.
std::optional<std::string> CommandEditor::withRocmPaths(const Word &Each) const {
  std::vector<TextEdit> Edits;
  for (StringRef Rest = Each.Raw; !Rest.empty();) {
    StringRef Piece = Rest.take_front(findOutsideReferences(Rest, ",=: "));
    Rest = Rest.substr(Piece.size() + 1);
    for (StringRef Flag : {"-I", "-L", "-R", "-isystem"})
      Piece.consume_front(Flag);
    StringRef Path = Piece.trim("\"'");
    // A variable that is the whole word gets its new value where it is set.
    std::optional<VariableUse> Use = leadingVariable(Path, Values.By);
    if (Use && Use->Text == Path && !Values.isToolkitRoot(Use->Name))
      continue;
    std::string Bare = Path.str();
    erase(Bare, '"');
    if (std::optional<std::string> New = rocmPathFor(Bare))
      Edits.push_back({Path, *New + (Path.count('"') % 2 ? "\"" : "")});
  }
  return Edits.empty() ? std::nullopt : std::optional(applyEdits(Each.Raw, Edits));
}

const Library *CommandEditor::libraryIn(const Word &Each, Destination To) const {
  StringRef Name = Each.Text;
  if (Name.consume_front("-l:") || (!To.Searched && Values.toolkitPartOf(Name)))
    Name = libraryName(Name);
  else if (!Name.consume_front("-l") && !To.LibraryNames)
    return nullptr;
  const Library *Linked = Tables.findLinkedLibrary(Name);
  return Linked && !is_contained(Linked->Libs, Name) ? Linked : nullptr;
}

void CommandEditor::editLibraries(ArrayRef<Word> Words, Destination To, Replacements &New) const {
  bool HasRuntime = To.onlyNvcc();
  for (size_t Index : reverse(seq(Words.size()))) {
    const Library *Linked = libraryIn(Words[Index], To);
    StringRef Text = Words[Index].Text;
    if (!Linked || New[Index] ||
        (Rules.KeepCuda && To.onlyNvcc() && !Text.contains_insensitive("lib")))
      continue;
    bool IsName = !Text.starts_with("-l") && !Text.contains('/');
    std::vector<std::string> Own;
    for (StringRef Name : Linked->Libs)
      Own.push_back(((IsName ? "" : "-l") + Name).str());
    if (linksRuntime(*Linked) && !IsName)
      Own = {std::exchange(HasRuntime, true) ? "" : Names.Libraries.str()};
    New[Index] = join(Own, " ");
  }
}

/// Folder flags that the compiler or the port's own variables make needless.
void CommandEditor::editFolders(ArrayRef<Word> Words, Destination To, Replacements &New) const {
  bool HasHeaders = To.onlyNvcc();
  bool HasLibraries = To.onlyNvcc() || is_contained(New, Names.Libraries);
  for (size_t Index = 0; Index < Words.size(); ++Index) {
    StringRef Path = Words[Index].Text;
    bool ForHeaders = Path.consume_front("-I") || Path.consume_front("-isystem");
    if (!ForHeaders && !Path.consume_front("-L") && !Path.consume_front("-Wl,-rpath,") &&
        !Path.consume_front("-Wl,-rpath="))
      continue;
    size_t Last = Index + (Path.empty() && Index + 1 < Words.size());
    std::optional<std::string> Part = Values.toolkitPartOf(Last == Index ? Path : Words[Last].Text);
    bool IsOperand = Index > 0 && StringRef(Words[Index - 1].Text).starts_with("-X");
    // The toolkit's folder is only the default of a setting such as OPENCL_INCLUDE.
    std::optional<VariableUse> Use = leadingVariable(Path, Values.By);
    bool IsForOthers = Use && Use->Text == Path && Use->Name.contains_insensitive("opencl");
    if (!Part || !rocmPart(*Part) || IsOperand || IsForOthers || !(ForHeaders || HasLibraries))
      continue;
    New[Last] = "";
    New[Index] = !ForHeaders || std::exchange(HasHeaders, true) ? "" : Names.HostFlags.str();
  }
}

std::optional<std::string> CommandEditor::flagsFor(const NvccOption &Option, ArrayRef<Word> All,
                                                   bool &HasArchitecture) const {
  if (!Option.Replacement || Option.Flag->State == Status::Unsupported ||
      Option.has(FlagRole::Step) || Option.has(FlagRole::Forward))
    return std::nullopt;
  // An MPI wrapper stands for flags, which hip-cc asks it for.
  auto IsMpi = [](StringRef Path) { return sys::path::filename(Path).starts_with("mpi"); };
  if (Option.has(FlagRole::Compiler) &&
      (Rules.KeepHostCompiler || any_of(Values.of(Option.Value), IsMpi)))
    return std::nullopt;
  // Whether code is relocatable decides how it must be linked, so it is always spelled out.
  if (Rules.KeepCuda && !is_contained(*Option.Replacement, "-fgpu-rdc"))
    return std::nullopt;
  if (Option.has(FlagRole::Arch)) {
    std::optional<VariableUse> Use = leadingVariable(Option.Value, Values.By);
    if (Use && Rules.ArchitectureVariables.count(Use->Name))
      return "--offload-arch=" + Option.Value;
    return Names.Architectures.empty() || std::exchange(HasArchitecture, true)
               ? ""
               : ("--offload-arch=" + Names.Architectures).str();
  }
  if (Option.has(FlagRole::Host)) { // What is not for Clang, another host compiler may need.
    SmallVector<StringRef> Flags;
    SplitString(Option.Value, Flags, ", \t");
    if (any_of(Flags, [](StringRef Flag) {
          return Flag.starts_with("/") || translateHostFlags(Flag.str()).empty();
        }))
      return std::nullopt;
  }
  ArrayRef<Word> Words = All.slice(Option.First, Option.Count);
  if (!arePlain(*Option.Replacement, any_of(Words, [](const Word &W) { return W.isQuoted(); })))
    return std::nullopt;
  std::vector<std::string> Flags = *Option.Replacement;
  for (const Word &Other : All)
    if (Other.Text == "-c" || Other.Text == "-g")
      erase(Flags, Other.Text);
  return join(Flags, " ");
}

void CommandEditor::editFlags(const Command &Line, size_t First, Destination To,
                              Replacements &New) {
  bool HasArchitecture = false;
  Out.NvccWords.push_back(Line.texts(First));
  for (const NvccOption &Option : translateNvccFlags(Line.texts(First), Tables)) {
    ArrayRef<Word> Words = ArrayRef(Line.Words).slice(First + Option.First, Option.Count);
    auto Own = MutableArrayRef(New).slice(First + Option.First, Option.Count);
    if (Option.Flag && Option.Flag->State != Status::Exact)
      Out.Remarks.push_back(
          {Option.Flag->State == Status::Differs ? Severity::Warning : Severity::Error,
           Rule::NvccFlag, Words.front().Raw,
           "'" + Words.front().Text + "': " + Option.Flag->Note.str()});
    bool IsDropped = Option.Replacement && Option.Replacement->empty();
    if (!To.onlyNvcc() || Rules.KeepFlags ||
        (!IsDropped && any_of(Own, [](auto &Each) { return Each.has_value(); })))
      continue;
    if (std::optional<std::string> Flags =
            flagsFor(Option, ArrayRef(Line.Words).drop_front(First), HasArchitecture)) {
      fill(Own, std::string());
      Own.front() = std::move(Flags);
    }
  }
}

/// A command that prints what pkg-config would for ROCm. Empty unless it is asked about the toolkit
/// alone, and only for flags.
std::string CommandEditor::packageAnswer(ArrayRef<Word> Arguments) const {
  std::string Libraries;
  bool WantsHeaders = false, WantsLibraries = false, IsToolkit = false;
  for (const Word &Each : Arguments) {
    StringRef Text = Each.Text;
    WantsHeaders |= Text.starts_with("--cflags");
    WantsLibraries |= Text.starts_with("--libs");
    if (Text.starts_with("-"))
      continue;
    const Library *Linked = Tables.findLinkedLibrary(Text.split('-').first);
    if (!Linked)
      return "";
    IsToolkit = true;
    for (StringRef Name : linksRuntime(*Linked) ? ArrayRef<StringRef>() : ArrayRef(Linked->Libs))
      Libraries += (" -l" + Name).str();
  }
  if (!IsToolkit || (!WantsHeaders && !WantsLibraries))
    return "";
  return "echo" + (WantsHeaders ? " " + Names.HostFlags.str() : "") +
         (WantsLibraries ? Libraries + " " + Names.Libraries.str() : "");
}

/// Answers a query for the toolkit's flags, or for the GPU's compute capability as the guards in
/// sources are read, and reports any other question about NVIDIA's software.
bool CommandEditor::editQuery(const Command &Line, size_t Index) {
  StringRef Name = Line.Words[Index].Text;
  StringRef Text = between(Line.Words[Index].Raw.begin(), Line.text().end());
  Program Kind = programNamed(Name);
  std::string Answer;
  if (Kind == Program::GpuQuery && Name.ends_with("_query"))
    Answer = "echo 80";
  else if (Kind == Program::GpuQuery && Text.contains("--query-gpu=compute_cap "))
    Answer = Text.contains("noheader") ? "echo 8.0" : "printf 'compute_cap\\n8.0\\n'";
  else if (Kind == Program::GpuQuery && (Text.ends_with(" -L") || Text.ends_with(" --list-gpus")))
    Answer = "echo GPU 0";
  else if (Kind == Program::SystemQuery && Name.contains("pkg"))
    Answer = packageAnswer(ArrayRef(Line.Words).drop_front(Index + 1));
  else if (Kind != Program::GpuQuery && Kind != Program::SystemQuery)
    return false;
  if (!Answer.empty())
    Out.Edits.push_back({Text, Answer});
  else
    Out.Remarks.push_back({Severity::Warning, Rule::ToolkitProbe, Text,
                           ("this asks for NVIDIA's hardware or software, and finds none on an AMD "
                            "machine; " +
                            adviceFor(Name))
                               .str()});
  return true;
}

/// Feeds a filter the lines that it would have read from one of the toolkit's files.
void CommandEditor::feedVersion(ArrayRef<Word> Words, size_t Program, Replacements &New) const {
  for (size_t Index = Program + 1; Index < Words.size(); ++Index) {
    SmallVector<StringRef> Lines = versionLinesOf(Words[Index].Text);
    if (Lines.empty() || !Values.toolkitPartOf(Words[Index].Text))
      continue;
    // A `#` would start a comment in a Makefile.
    std::string Format = join(split(join(Lines, "\\n"), '#'), "\\043");
    StringRef Name = Words[Program].Raw.ltrim("@+-");
    New[Program] =
        (Words[Program].Raw.drop_back(Name.size()) + "printf '" + Format + "\\n' | " + Name).str();
    New[Index] = "";
  }
}

/// Edits nvcc's name among the arguments of a script, as in `probe.sh nvcc` or `--with=nvcc`.
void CommandEditor::handCompilerToScript(ArrayRef<Word> Words, size_t Program,
                                         Replacements &New) const {
  for (size_t Index = Program + 1; Index < Words.size(); ++Index) {
    StringRef Raw = Words[Index].Raw;
    size_t Value = Raw.rfind('=') + 1;
    auto IsScript = [&](const Word &Earlier) {
      return takesCompilerName(*Rules.Files, Earlier.Text);
    };
    // The script is the program, or an interpreter's first argument.
    if (!New[Index] && isNvcc(programNamed(Raw.substr(Value).trim("\"'"))) &&
        any_of(Words.slice(Program, std::min<size_t>(2, Index - Program)), IsScript))
      New[Index] = (Raw.take_front(Value) + Names.Compiler).str();
  }
}

void CommandEditor::emit(ArrayRef<Word> Words, const Replacements &New) {
  for (size_t Index = 0; Index < Words.size(); ++Index) {
    if (!New[Index] || *New[Index] == Words[Index].Raw)
      continue;
    size_t First = Index;
    auto Adjoins = [&](size_t Next) {
      StringRef Gap = between(Words[Next - 1].Raw.end(), Words[Next].Raw.begin());
      return trimBlanks(Gap).empty() && (New[First]->empty() || !Gap.contains('\n'));
    };
    while (Index + 1 < Words.size() && New[Index + 1] == "" && Adjoins(Index + 1))
      ++Index;
    StringRef Run = between(Words[First].Raw.begin(), Words[Index].Raw.end());
    if (New[First]->empty())
      Run = withSeparator(Run, First > 0 ? &Words[First - 1] : nullptr,
                          Index + 1 < Words.size() ? &Words[Index + 1] : nullptr);
    Out.Edits.push_back({Run, *New[First]});
  }
}

void CommandEditor::edit(const Command &Line, Destination To) {
  ArrayRef<Word> Words = Line.Words;
  Replacements New(Words.size());
  size_t Index = Values.programIndex(Words);
  size_t Flags = 0;
  if (Index < Words.size() && !To.Searched) {
    Program Named = programNamed(Words[Index].Text);
    if (To.Runs && (Named == Program::Printer || editQuery(Line, Index)))
      return;
    if (To.Runs)
      New[Index] = compilerFor(Words[Index]);
    if (To.Runs && Named == Program::Filter)
      feedVersion(Words, Index, New);
    if (Values.mayCompile(Words[Index]))
      Flags = Index + 1;
    else if (To.Runs && Named == Program::Unknown)
      handCompilerToScript(Words, Index, New);
    To = Values.destinationOf(Words, To);
    To.Searched = To.Runs && (Named == Program::Finder || Named == Program::Launcher);
  }
  editLibraries(Words, To, New);
  editFolders(Words, To, New);
  for (auto [Each, Own] : zip(Words, New)) {
    size_t Name = Each.isQuoted() ? 0 : assignedNameSize(Each.Raw);
    if (!Own && To.Searched)
      Own = searchedFor(Each);
    if (!Own && Name > 0 && To.Runs && isNvcc(programNamed(Each.Raw.substr(Name))))
      Own = (Each.Raw.take_front(Name) + Names.Compiler).str();
    if (!Own && !isNvcc(programNamed(Each.Text)))
      Own = withRocmPaths(Each);
  }
  if (To.Nvcc)
    editFlags(Line, Flags, To, New);
  emit(Words, New);
}

} // namespace hipshift::make
