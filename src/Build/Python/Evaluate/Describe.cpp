#include "Describe.h"
#include "Interpreter.h"
#include "hipshift/Build/NvccFlags.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Project/PythonEnvironment.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::python {
namespace {

/// The strings of a list, or the one string that may stand for it.
std::vector<Value> itemsOf(const Value &Given) {
  if (Given.What == Value::None)
    return {};
  return Given.isText() ? std::vector{Given} : Given.elements();
}

struct Words {
  std::vector<std::string> Texts;
  std::vector<Span> Places;

  /// `load` pastes its flags into a command line, so the shell takes them apart.
  void add(const Value &Given, bool AsShell, Span Call) {
    for (const Value &Item : itemsOf(Given)) {
      Text Word = Item.spelled();
      Span Place = Word.Origins.empty() ? Span() : Word.Origins.front().Where;
      // The readers of commands take a dollar sign for a part that is not known.
      replace(Word.Bytes, Hole, '$');
      append_range(Texts, AsShell ? shellWords(Word.Bytes) : std::vector{Word.Bytes});
      Places.resize(Texts.size(), Place.valid() ? Place : Call);
    }
  }
};

class Describer {
public:
  Describer(Modules &Project, const File &Script, const Mappings &Tables, BuildModel &Model)
      : Files(Project.files()), Tables(Tables), Model(Model), Reader(Project, Script),
        Folder(sys::path::parent_path(Script.Path)) {
    Result.Script = Script.Id;
  }

  ScriptBuild run() {
    Result.Modules = Reader.modules();
    for (const BuildCall &Call : Reader.calls()) {
      Result.CompilesAtRunTime |= Call.By == Builder::TorchLoad || Call.By == Builder::TorchInline;
      // A module that compiles when it is imported is read as a script of its own.
      if (Call.By != Builder::TorchInline)
        describe(Call);
      else if (Call.Where.File == Result.Script)
        describeInline(Call);
    }
    return std::move(Result);
  }

private:
  Words flagsOf(const BuildCall &Call, Language Lang) const {
    Words All;
    bool OnGpu = Lang == Language::Hip;
    if (Call.By == Builder::Command) {
      All.add(Call.get("sources"), /*AsShell=*/false, Call.Where);
      return All;
    }
    bool IsLoad = Call.By == Builder::TorchLoad || Call.By == Builder::TorchInline;
    auto Add = [&](const std::string &Word) {
      All.Texts.push_back(join(split(Word, Hole), "$"));
      All.Places.push_back(Call.Where);
    };
    for (const Value &Path : itemsOf(Call.get(IsLoad ? "extra_include_paths" : "include_dirs")))
      if (Path.isKnownText())
        Add("-I" + Files.absolutePath(Reader.resolve(Path.text())));
    for (const Value &Macro : itemsOf(Call.get("define_macros")))
      if (Arguments Pair{Macro.elements(), {}}; Pair.get(0).isKnownText())
        Add("-D" + Pair.get(0).text().str() +
            (Pair.get(1).What == Value::None ? "" : "=" + Pair.get(1).spelled().Bytes));
    Value Extra = Call.get(!IsLoad ? "extra_compile_args"
                           : OnGpu ? "extra_cuda_cflags"
                                   : "extra_cflags");
    if (Extra.What != Value::Dict)
      All.add(Extra, IsLoad, Call.Where);
    else
      for (const Value &Key : Extra.elements())
        if (Key.isKnownText() && Key.text() != "nvcc_dlink" && Key.text() != "msvc" &&
            (Key.text().contains("nvcc") || Key.text().contains("cuda")) == OnGpu)
          All.add(*Extra.entry(Key), IsLoad, Call.Where);
    return All;
  }

  void reportFlags(const Words &Flags) {
    for (const NvccOption &Option : translateNvccFlags(Flags.Texts, Tables))
      if (Option.Flag && Option.Flag->State != Status::Exact)
        Result.Remarks
            .emplace_back(
                Diagnostic::error(Rule::NvccFlag, Flags.Places[Option.First],
                                  "'" + Flags.Texts[Option.First] + "': " + Option.Flag->Note))
            .Level = Option.Flag->State == Status::Differs ? Severity::Warning : Severity::Error;
  }

  /// Source is NoFile for one that is embedded.
  CompileCommand commandFor(const BuildCall &Call, Language Lang, FileId Source) {
    Words Flags = flagsOf(Call, Lang);
    bool ByNvcc = Lang == Language::Hip || Call.By == Builder::Command;
    if (ByNvcc)
      reportFlags(Flags);
    for (auto [Word, Place] : zip(Flags.Texts, Flags.Places))
      if (auto [Name, Given] = StringRef(Word).split('=');
          Name.consume_front("-D") && Given.contains('$') && !Name.contains('$'))
        Result.UnknownMacros.push_back({Name.str(), Place, Source});
    std::vector<std::string> All;
    if (Call.By != Builder::Command && Call.By != Builder::Setuptools) {
      StringRef Name = Call.get("name").isKnownText() ? Call.get("name").text() : "extension";
      All = {"-DTORCH_API_INCLUDE_EXTENSION_H", "-std=" + torchStandard(),
             ("-DTORCH_EXTENSION_NAME=" + Name.substr(Name.rfind('.') + 1)).str()};
      if (Lang == Language::Hip)
        append_values(All, "-D__HIP_NO_HALF_OPERATORS__=1", "-D__HIP_NO_HALF_CONVERSIONS__=1",
                      "-DHIP_ENABLE_WARP_SYNC_BUILTINS=1");
    }
    for (StringRef Word : Flags.Texts)
      All.push_back(Word.consume_front("-U__CUDA_NO_") ? ("-U__HIP_NO_" + Word).str() : Word.str());
    CompileCommand Made =
        readCompileCommand(All, ByNvcc ? FlagDialect::Nvcc : FlagDialect::Gcc, Folder, Tables);
    for (std::string &Path : Made.Flags.IncludeFolders)
      Path = Files.relativePath(Path).value_or(Path);
    return Made;
  }

  /// Those that the call names. If some are not known, any below the script may be among them.
  std::vector<const File *> sourcesOf(const BuildCall &Call, bool &Complete) const {
    std::vector<const File *> Found;
    for (const Value &Path : itemsOf(Call.get("sources"))) {
      const File *Named = Path.isKnownText() ? Files.find(Reader.resolve(Path.text())) : nullptr;
      if (Named && Named->isCode() &&
          (Named->Kind != FileKind::Header || Path.text().ends_with(".cuh")))
        Found.push_back(Named);
      Complete &= Path.isKnownText();
    }
    if (Complete || (Call.By == Builder::Command && !Found.empty()))
      return Found;
    for (const File &Candidate : Files)
      if (Candidate.Kind < FileKind::Header && !is_contained(Found, &Candidate) &&
          any_of(
              itemsOf(Call.get("sources")),
              [&](const Value &Path) { return mayName(Path.spelled().Bytes, Candidate); }))
        Found.push_back(&Candidate);
    return Found;
  }

  bool mayName(StringRef Pattern, const File &Candidate) const {
    size_t LastHole = Pattern.rfind(Hole);
    StringRef Path = Candidate.Path;
    if (LastHole == StringRef::npos || !Path.ends_with(Pattern.substr(LastHole + 1)))
      return false;
    StringRef Name = Pattern.substr(Pattern.rfind('/') + 1);
    return sys::path::filename(Path).starts_with(Name.split(Hole).first) &&
           (Folder.empty() || Path.starts_with(Folder.str() + "/") || !Name.contains(Hole));
  }

  void describe(const BuildCall &Call) {
    Target Made{Call.get("name").text().str(), TargetKind::SharedLibrary, Call.Where, {}, {}};
    for (const File *Source : sourcesOf(Call, Made.Complete)) {
      Language Lang = Source->Kind == FileKind::CSource     ? Language::C
                      : Source->Kind == FileKind::CxxSource ? Language::Cxx
                                                            : Language::Hip;
      CompileCommand Command = commandFor(Call, Lang, Source->Id);
      for (const CompileCommand::Input &Input : Command.Inputs)
        if (Call.By == Builder::Command && Input.Lang == Language::Hip &&
            Reader.resolve(Input.Path) == Source->Path)
          Lang = Language::Hip;
      raiseStandard(Model.Units.emplace_back(Unit{Source->Id, Lang, Command.Flags}));
      Made.Sources.push_back(Source->Id);
      Made.AsksForRdc |= Command.Rdc;
      Result.Sources.insert(Source->Id);
      Result.CompilesForGpu |= Lang == Language::Hip;
      if (Call.By == Builder::Setuptools && Lang != Language::Hip)
        Result.HostSources.emplace(Source->Id, Call.Where);
    }
    // Commands and plain extensions are linked with objects that the reader does not follow.
    Made.Complete &= Call.By != Builder::Command && Call.By != Builder::Setuptools &&
                     Call.get("dlink_libraries").What == Value::None;
    if (!Made.Sources.empty() && Described.emplace(Call.Where, Made.Sources).second)
      Model.Targets.push_back(std::move(Made));
  }

  void describeInline(const BuildCall &Call) {
    for (Language Lang : {Language::Cxx, Language::Hip}) {
      bool OnGpu = Lang == Language::Hip;
      std::vector<Value> Pieces = itemsOf(Call.get(OnGpu ? "cuda_sources" : "cpp_sources"));
      if (none_of(Pieces,
                  [](const Value &Piece) { return Piece.truth() == true && Piece.isText(); }))
        continue;
      Text Whole;
      if (Call.get("no_implicit_headers").truth() != true)
        Whole = Text(OnGpu ? "#include <torch/types.h>\n" : "#include <torch/extension.h>\n");
      for (const Value &Piece : Pieces) {
        Whole.append(Piece.spelled());
        Whole.append(Text("\n"));
      }
      if (any_of(Result.Embedded, [&](const EmbeddedSource &Earlier) {
            return Earlier.Use == Call.Where && Earlier.Own.Text == Whole.Bytes;
          }))
        continue;
      const File &Script = Files[Result.Script];
      std::string Suffix = ".inline-" + utostr(Result.Embedded.size()) + (OnGpu ? ".cu" : ".cpp");
      EmbeddedSource &Made = Result.Embedded.emplace_back();
      Made.Own.Path = Script.Path + Suffix;
      Made.Own.DisplayPath = Script.DisplayPath + Suffix;
      Made.Own.Kind = OnGpu ? FileKind::CudaSource : FileKind::CxxSource;
      // With holes it cannot be parsed, so it gets the edits that suit every type.
      Made.Own.IsTemplate = StringRef(Whole.Bytes).contains(Hole);
      replace(Whole.Bytes, Hole, 'X');
      Made.Own.Text = std::move(Whole.Bytes);
      Made.Origins = std::move(Whole.Origins);
      Made.Use = Call.Where;
      Made.Lang = Lang;
      Made.Flags = commandFor(Call, Lang, NoFile).Flags;
    }
  }

  const FileSet &Files;
  const Mappings &Tables;
  BuildModel &Model;
  Interpreter Reader;
  StringRef Folder;
  ScriptBuild Result;
  std::set<std::pair<Span, std::vector<FileId>>> Described;
};

} // namespace

ScriptBuild readScript(Modules &Project, const File &Script, const Mappings &Tables,
                       BuildModel &Model) {
  return Describer(Project, Script, Tables, Model).run();
}

} // namespace hipshift::python
