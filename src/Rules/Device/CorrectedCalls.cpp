// Includes the support headers whose overloads correct HIP's device functions, in the files whose
// device code calls one. The overloads are right for every type and do nothing on the host, so
// tokens are enough to decide, and a doubt only costs an include.

#include "CoherentMemory.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Table.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace hipshift {
namespace {

/// The words that make a function a device function: CUDA's, and the macros that hold one.
class DeviceMarks {
public:
  explicit DeviceMarks(const Project &Code) {
    for (size_t Known = 0; std::exchange(Known, Words.size()) != Words.size();)
      for (const Source &In : Code.Sources)
        for (const Macro &Defined : In.Scan.Macros)
          if (occursIn(In.Scan, Defined.Body))
            Words.insert(In.Scan.text(Defined.Name));
  }

  bool mayRunOnDevice(const ScannedFile &Scan, uint32_t Token) const {
    if (Scan.macroAt(Token))
      return true;
    const Scope *Function = Scan.functionAt(Token);
    // Outside a body, a constructor's initialisers or a default argument may still be device code.
    if (!Function)
      return occursIn(Scan, {0, Scan.size()});
    return occursIn(Scan, {Function->Head.First, Token}) ||
           containsAny(Scan, Function->Head, {"constexpr"});
  }

private:
  /// Another project's macro, such as EIGEN_DEVICE_FUNC or KOKKOS_LAMBDA, shows only by its name.
  static bool looksLikeMark(StringRef Word) {
    return none_of(Word, isLower) && any_of(split(Word, '_'), [](StringRef Part) {
             return is_contained({"DEVICE", "HOSTDEVICE", "FUNCTION", "KERNEL", "LAMBDA"}, Part);
           });
  }

  bool occursIn(const ScannedFile &Scan, TokenRange Range) const {
    return any_of(seq(Range.First, Range.End), [&](uint32_t Index) {
      return Scan.isWord(Index) &&
             (Words.contains(Scan.text(Index)) || looksLikeMark(Scan.text(Index)));
    });
  }

  StringSet<> Words{"__device__", "__global__"};
};

/// A call, or a macro that stands for the function.
bool isUse(const ScannedFile &Scan, uint32_t Token) {
  if (!Scan.inCode(Token) || is_contained({".", "->"}, Scan.text(Token - 1)))
    return false;
  const Macro *Around = Scan.macroAt(Token);
  return Around ? Around->Name != Token : Scan.is(Token + 1, "(") && !isDeclared(Scan, Token);
}

} // namespace

void includeCorrections(const RuleContext &Context, Findings &Out) {
  const DeviceMarks Marks(Context.Code);
  const bool Coherent = mayUseCoherentMemory(Context);
  readEmbeddedTable("mappings/corrected-calls.tsv", {"name", "header", "when"}, [&](Cells Row) {
    if (Row[2] == "coherent" && !Coherent)
      return;
    for (const Source &In : Context.Code.Sources)
      for (uint32_t Token : In.Scan.find(Row[0]))
        if (In.InHipUnit && isUse(In.Scan, Token) && Marks.mayRunOnDevice(In.Scan, Token))
          requireHeader(Out, Rule::CorrectedCall, In.Scan.span(Token), Row[1]);
  });
}

} // namespace hipshift
