// Reports the CUDA that Python code compiles or calls in ways that are not ported.

#include "Editor.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Project/CudaSigns.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::python {
namespace {

bool inWord(char C) { return isAlnum(C) || C == '_'; }

/// The first word that a port would change, or that brings in PTX.
StringRef firstUnportable(StringRef Code, const Mappings &Tables) {
  while (!(Code = Code.drop_until(inWord)).empty()) {
    StringRef Word = Code.take_while(inWord);
    const NameRow *Row = Tables.findName(Word);
    bool IsTelling =
        Word.starts_with("__") || Word.starts_with_insensitive("cu") || Word == "warpSize";
    if (Word == "asm" || Word == "cooperative_groups" ||
        (Row && IsTelling && Row->Kind != NameKind::Namespace && Row->Target != Word))
      return Word;
    Code = Code.drop_front(Word.size());
  }
  return {};
}

void reportCython(const File &Script, Findings &Out) {
  StringRef Text = Script.Text;
  std::optional<StringRef> Code = findInScript(
      Text,
      R"(extern +from +["']<?(cuda(_runtime(_api)?)?|cu(blas|fft|rand|sparse|solver)[A-Za-z0-9_]*)\.h)");
  if (Code)
    Out.error(Rule::PythonString, placeOf(Script, *Code),
              "Cython's declarations of CUDA are not ported; include HIP's header, and give each "
              "name its HIP spelling in quotes, as in `int cudaFree \"hipFree\" (void *)`");
}

} // namespace

void reportCudaInStrings(const File &Script, Modules &Project, const std::set<Span> &Ported,
                         const Mappings &Tables, Findings &Out) {
  StringRef Text = Script.Text;
  if (StringRef(Script.Path).ends_with(".pyx") || StringRef(Script.Path).ends_with(".pxd"))
    return reportCython(Script, Out);
  bool UsesPyCuda = Text.contains("pycuda"), UsesCupy = Text.contains("cupy");
  bool IsInline = Text.contains("load_inline");
  // Others write sources or documents. If a build runs them, Leftovers.cpp reports them.
  bool Compiles = UsesPyCuda || UsesCupy || IsInline || Text.contains("nvrtc") ||
                  Text.contains("_compile_kernel") || Text.contains("cuda.core");
  if (!isPython(Script) || !Compiles)
    return;
  std::set<const Node *> Docstrings;
  walk(Project.treeOf(Script).Top, [&](const Node &Next) {
    if (Next.is(Kind::Block))
      for (const Node &Statement : Next.Parts)
        Docstrings.insert(&Statement);
    if (Next.is(Kind::Import) && UsesPyCuda &&
        (Next.Name.empty() ? Next[0].Name : Next.Name).split('.').first == "pycuda") {
      UsesPyCuda = false;
      Out.error(
          Rule::PythonString, placeOf(Script, Next.Text),
          "PyCUDA drives only NVIDIA's GPUs; move this file to CuPy for ROCm or to hip-python");
    }
    if (!Next.is(Kind::String) || Docstrings.count(&Next))
      return true;
    Span Where = placeOf(Script, Next.Text);
    auto Inside = Ported.lower_bound(Where.start());
    std::optional<StringRef> Code = findCudaCode(Next.Text, CudaCode::Any);
    if (!Code || (Inside != Ported.end() && Where.contains(*Inside)))
      return false;
    StringRef Word = firstUnportable(Next.Text, Tables);
    std::string Advice = IsInline ? "pass it to load_inline in a way that can be read without "
                                    "running the script, or move it to a .cu file"
                                  : "move it to a .cu file that the script reads, and port again";
    if (!Word.empty())
      Out.error(Rule::PythonString, placeOf(Script, Word),
                "the CUDA code in this string is not ported, and '" + Word +
                    "' is missing or differs under HIP; " + Advice);
    else
      Out.warning(Rule::PythonString, placeOf(Script, *Code),
                  "the CUDA code in this string is neither ported nor checked, though it has no "
                  "name that HIP lacks; " +
                      Advice);
    return false;
  });
  if (const std::optional<SyntaxError> &Broken = Project.treeOf(Script).Error)
    if (std::optional<StringRef> Code = findCudaCode(Text, CudaCode::Any))
      Out.error(Rule::PythonString, placeOf(Script, *Code),
                "the CUDA code in this file is not ported")
          .note({Script.Id, Broken->Offset, Broken->Offset},
                "it does not parse: " + Broken->Message);
}

} // namespace hipshift::python
