#include "hipshift/Core/Findings.h"
#include "hipshift/Core/Resources.h"
#include "hipshift/Project/Discover.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <array>

using namespace llvm;

namespace hipshift {

static bool isOneOf(StringRef Word, StringRef Words) {
  return is_contained(split(Words, ' '), Word);
}

static StringRef extensionOf(StringRef Name) {
  return Name.contains('.') ? Name.rsplit('.').second : StringRef();
}

static FileKind codeKind(StringRef Name) {
  if (Name.ends_with(".C")) // Compilers read this one spelling as C++.
    return FileKind::CxxSource;
  std::string Extension = extensionOf(Name).lower();
  if (isOneOf(Extension, "cu hip"))
    return FileKind::CudaSource;
  if (isOneOf(Extension, "cc cpp cxx c++ cp"))
    return FileKind::CxxSource;
  if (Extension == "c")
    return FileKind::CSource;
  if (isOneOf(Extension, "h hh hpp hxx h++ cuh cuhpp hcu inl inc ipp ixx tpp tcc txx icc"))
    return FileKind::Header;
  return FileKind::Other;
}

static bool isOtherBuild(StringRef Lower) {
  return isOneOf(Lower, "setup.py meson.build configure.ac configure.in makefile.am sconstruct "
                        "sconscript build.bazel xmake.lua premake5.lua build.rs makevars wscript "
                        "binding.gyp build.gn") ||
         isOneOf(extensionOf(Lower), "vcxproj vcproj bzl pro pri");
}

static bool isMakefile(StringRef Lower) {
  StringRef Extension = extensionOf(Lower);
  if (isOneOf(Extension, "mk mak make makefile"))
    return true;
  if (isOneOf(Extension, "md txt rst html py pl sh bat json yml yaml log patch diff bak orig") ||
      Lower.ends_with("~"))
    return false;
  StringRef First = Lower.take_until([](char C) { return C == '.' || C == '_' || C == '-'; });
  return isOneOf(First, "makefile gnumakefile") || Lower.starts_with("make.inc") ||
         isOneOf(Lower, "make.config make.def make.defs make.rules");
}

static FileKind kindOf(StringRef Name) {
  std::string Lower = Name.lower();
  StringRef Extension = extensionOf(Lower);
  FileKind Code = codeKind(Name);
  if (Code != FileKind::Other && Extension != "inc")
    return Code;
  if (Lower == "cmakelists.txt" || Extension == "cmake")
    return FileKind::CMake;
  if (isOneOf(Lower, "cmakepresets.json cmakeuserpresets.json"))
    return FileKind::CMakePresets;
  if (Name == "BUILD" || isOtherBuild(Lower))
    return FileKind::OtherBuild;
  if (isMakefile(Lower))
    return FileKind::Makefile;
  if (isOneOf(Extension, "sh bash zsh ksh sbatch slurm pbs"))
    return FileKind::ShellScript;
  return Code;
}

Classification classifyName(StringRef Path) {
  StringRef Name = sys::path::filename(Path);
  auto [Stem, Extension] = Name.rsplit('.');
  std::string Suffix = Extension.lower();
  // `config.h.cmake` is the template of a header.
  if (Suffix == "cmake" && codeKind(Stem) != FileKind::Other)
    return {codeKind(Stem), true};
  if (isOneOf(Suffix, "in cmakein template tmpl") && kindOf(Stem) != FileKind::Other)
    return {kindOf(Stem), true};
  return {kindOf(Name), false};
}

bool isSupportHeader(StringRef Path) {
  return sys::path::filename(sys::path::parent_path(Path)) == SupportFolder &&
         findResource(("support/" + sys::path::filename(Path)).str());
}

FileKind classifyScript(StringRef FirstLine) {
  if (!FirstLine.consume_front("#!"))
    return FileKind::Other;
  SmallVector<StringRef> Words;
  SplitString(FirstLine, Words);
  for (StringRef Word : Words) {
    StringRef Program = sys::path::filename(Word);
    if (isOneOf(Program, "sh bash dash zsh ksh"))
      return FileKind::ShellScript;
    if (isOneOf(Program, "make gmake"))
      return FileKind::Makefile;
  }
  return FileKind::Other;
}

std::optional<Diagnostic> refuseSize(StringRef DisplayPath, uint64_t Bytes) {
  if (Bytes <= MaxFileBytes)
    return std::nullopt;
  return Diagnostic::about(Severity::Failure, "file-limit", DisplayPath,
                           "the file is larger than " + Twine(MaxFileBytes >> 20) +
                               " MiB and is not ported; split it, or --exclude it if it holds no "
                               "CUDA");
}

static bool nestsTooDeep(StringRef Text) {
  enum { Round, Square, Curly, Conditional };
  std::array<unsigned, 4> Depth = {};
  auto Close = [&](int Kind) { Depth[Kind] -= Depth[Kind] != 0; };
  for (const char &Byte : Text) {
    int Opened = -1;
    if (Byte == '(' || Byte == '[' || Byte == '{') {
      Opened = Byte == '(' ? Round : Byte == '[' ? Square : Curly;
    } else if (Byte == ')' || Byte == ']' || Byte == '}') {
      Close(Byte == ')' ? Round : Byte == ']' ? Square : Curly);
    } else if (Byte == '#') {
      StringRef Directive = Text.drop_front(&Byte - Text.data() + 1).ltrim(" \t");
      if (Directive.starts_with("if"))
        Opened = Conditional;
      else if (Directive.starts_with("endif"))
        Close(Conditional);
    }
    if (Opened >= 0 && ++Depth[Opened] > MaxNesting)
      return true;
  }
  return false;
}

std::optional<Diagnostic> refuseText(const File &Candidate) {
  StringRef Text = Candidate.Text;
  if (Text.starts_with("\xFF\xFE") || Text.starts_with("\xFE\xFF") ||
      Text.take_front(4).contains('\0'))
    return Diagnostic::about(Severity::Error, "file-encoding", Candidate.DisplayPath,
                             "the file is UTF-16, UTF-32 or binary, which Clang cannot read, and "
                             "is not ported; save it as UTF-8");
  if (nestsTooDeep(Text))
    return Diagnostic::about(Severity::Failure, "file-limit", Candidate.DisplayPath,
                             "brackets or #if blocks nest more than " + Twine(MaxNesting) +
                                 " deep, and the file is not ported; flatten them, or --exclude it "
                                 "if it holds no CUDA");
  return refuseSize(Candidate.DisplayPath, Text.size());
}

void reportMergeMarkers(const File &Loaded, std::vector<Diagnostic> &Diagnostics) {
  constexpr StringLiteral Opening = "<<<<<<< ";
  StringRef Text = Loaded.Text;
  for (size_t At = Text.find(Opening); At != StringRef::npos; At = Text.find(Opening, At + 1)) {
    if (At != 0 && Text[At - 1] != '\n')
      continue;
    size_t Closing = Text.find("\n>>>>>>> ", At);
    if (Closing == StringRef::npos)
      return;
    auto Begin = static_cast<uint32_t>(At);
    Diagnostics.push_back(Diagnostic::error("merge-marker", {Loaded.Id, Begin, Begin + 7},
                                            "a merge left a conflict here; resolve it"));
    At = Closing;
  }
}

} // namespace hipshift
