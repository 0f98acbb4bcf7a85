#include "hipshift/Core/Findings.h"
#include "hipshift/Core/Resources.h"
#include "hipshift/Project/Discover.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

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

} // namespace hipshift
