// Keeps room for `alloca` in device code.
//
// nvcc gives each call of a known size a fixed place in the frame, even in a branch or a loop.
// Clang does so only at a function's start. Before ROCm 7 it rejects the others, and Clang 22
// multiplies their sizes by the wavefront's, which puts them outside the thread's stack.

#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Runtime.h"
#include "hipshift/Core/Facts/Stack.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

/// Would a copy of the size's text mean the same at the place of the array?
static bool canMoveSize(const RuleContext &Context, const FixedAlloca &Call) {
  if (!Call.SizeKnownAfter || Call.SizeKnownAfter->File != Call.Where.File)
    return false;
  const ScannedFile &Scan = Context.scan(Call.Where.File);
  const TokenRange Size = Scan.tokensIn(Call.Size);
  for (uint32_t Index = Scan.tokenAt(Call.SizeKnownAfter->Begin); Index < Size.End; ++Index) {
    if (Scan.is(Index, "#") && !Scan.is(Index + 1, "pragma"))
      return false;
    const NameRow *Row = Index < Size.First ? nullptr : Context.Tables.findName(Scan.text(Index));
    if (Row && Row->Target != Scan.text(Index))
      return false;
  }
  return true;
}

/// Calls has one call, as each instantiation and each way of building it has it.
static void declareArray(const RuleContext &Context, ArrayRef<FixedAlloca> Calls, int Number,
                         Findings &Out) {
  const FixedAlloca &Call = *max_element(
      Calls, [](const FixedAlloca &A, const FixedAlloca &B) { return A.Bytes < B.Bytes; });
  const ScannedFile &Scan = Context.scan(Call.Where.File);
  const std::string Name = "hipshiftStack" + itostr(Number);
  const auto Declare = [&](Span After, StringRef Length) {
    return firstStatement(Scan, After, ("alignas(16) char " + Name + "[" + Length + "];").str(),
                          Number);
  };
  if (Call.SizeKnownAfter &&
      all_of(Calls, [&](const FixedAlloca &Use) { return canMoveSize(Context, Use); })) {
    Out.change(Rule::LocalMemory, ChangeKind::Portable,
               {Declare(*Call.SizeKnownAfter, Scan.text(Scan.tokensIn(Call.Size))),
                Edit::replace(Call.Where, "(void *)" + Name)});
    return;
  }
  // A size that grows later must not overrun the array unnoticed.
  const std::string Test = ") <= sizeof " + Name + " ? (void *)" + Name + " : nullptr)";
  Out.change(Rule::LocalMemory, ChangeKind::HipOnly,
             {Declare(Call.Brace, utostr(Call.Bytes)),
              Edit::replace(Call.Where, {Piece{"(size_t(", Call.Size}, Piece{Test}})});
}

void portAllocas(const RuleContext &Context, Findings &Out) {
  std::map<FileId, int> Arrays;
  for (ArrayRef<FixedAlloca> Calls : Context.Facts.byPlace<FixedAlloca>())
    declareArray(Context, Calls, ++Arrays[Calls.front().Where.File], Out);
  for (const DeviceAlloca &Call : Context.Facts.of<DeviceAlloca>())
    if (Context.Facts.at<FixedAlloca>(Call.Where).empty())
      Out.error(Rule::LocalMemory, Call.Where,
                "Clang puts the memory of this 'alloca' outside the thread's stack, or rejects it; "
                "use an array of a fixed size");
}

} // namespace hipshift
