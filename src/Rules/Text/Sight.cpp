#include "Sight.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace hipshift {

bool isCudaCode(const Source &In) {
  if (In.InHipUnit || In.InHostUnit)
    return In.InHipUnit && !In.InCUnit;
  // With no unit at all, the user has handed over the header itself as CUDA.
  return StringRef(In.file().Path).ends_with(".cuh") ||
         In.Scan.mentions({"__device__", "__global__"}) ||
         (In.InBuiltUnit && In.Scan.mentions({"template", "namespace", "class"}));
}

DenseSet<FileId> filesThatSee(const Project &Code, function_ref<bool(const Source &)> Matches) {
  DenseSet<FileId> Matching, Seeing;
  for (const Source &In : Code.Sources)
    if (Matches(In))
      Matching.insert(In.id());
  if (Matching.empty())
    return Seeing;
  auto IsMatching = [&](FileId Id) { return Matching.contains(Id); };
  for (const ProjectUnit &Unit : Code.Units)
    if (any_of(Unit.Closure, IsMatching))
      Seeing.insert_range(Unit.Closure);
  for (const Source &In : Code.Sources) {
    if (In.InHipUnit || In.InHostUnit)
      continue;
    SetVector<FileId> Closure;
    Closure.insert(In.id());
    for (size_t Next = 0; Next < Closure.size(); ++Next)
      for (FileId Included : Code[Closure[Next]].Included)
        if (Included != NoFile)
          Closure.insert(Included);
    if (any_of(Closure, IsMatching))
      Seeing.insert_range(Closure);
  }
  return Seeing;
}

uint32_t templateOpen(const ScannedFile &Scan, uint32_t Close) {
  if (!Scan.is(Close, ">") && !Scan.is(Close, ">>"))
    return None;
  uint32_t Outermost = None;
  for (uint32_t Index = Scan.previous(Close); Index != None; Index = Scan.previous(Index)) {
    if (is_contained({";", "{", "}", "(", "[", "&&", "||", "?", "="}, Scan.text(Index)))
      break;
    if (Scan.partner(Index) != None)
      Index = Scan.partner(Index);
    else if (templateClose(Scan, Index) == Close)
      Outermost = Index;
  }
  return Outermost;
}

TokenRange globalName(const ScannedFile &Scan, uint32_t Word) {
  if (is_contained({".", "->", "##", "#"}, Scan.text(Word - 1)) || Scan.is(Word + 1, "##"))
    return {};
  if (!Scan.is(Word - 1, "::"))
    return {Word, Word + 1};
  const uint32_t Before = Scan.previous(Word - 1);
  const Macro *Around = Scan.macroAt(Word);
  bool StartsBody = Around && Around->Body.First == Word - 1;
  bool InScope = Scan.isWord(Before) ? !is_contained({"return", "else", "do"}, Scan.text(Before))
                                     : templateOpen(Scan, Before) != None;
  return InScope && !StartsBody ? TokenRange() : TokenRange{Word - 1, Word + 1};
}

} // namespace hipshift
