#include "Spreading.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Warp.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace hipshift {
namespace {

/// The limits of hipshift::spread::block.
constexpr uint32_t WarpLanes = 32, MostThreads = 512, MostRows = 32;
constexpr StringLiteral Limits =
    "at most 512 threads, in one row or as whole warps in up to 32 rows";

bool fits(ArrayRef<uint32_t> Block) {
  const uint32_t Threads = Block[0] * Block[1] * Block[2];
  return Threads <= WarpLanes ||
         (Threads <= MostThreads && Block[2] == 1 &&
          (Block[1] == 1 || (Threads % WarpLanes == 0 && Block[1] <= MostRows)));
}

std::string reasonFor(const KernelObstacle &Blocked) {
  switch (Blocked.Kind) {
  case Obstacle::LibraryReadsIndex:
    return "the library's '" + Blocked.Callee + "' reads the hardware's thread index";
  case Obstacle::DefinedElsewhere:
    return "it calls '" + Blocked.Callee + "', which another file defines";
  case Obstacle::IndirectCall:
    return "it makes a call through a pointer or a virtual function";
  }
  llvm_unreachable("every obstacle has a case");
}

/// Whether the use is of a kernel that the layout describes. A template's layout covers only the
/// instantiations of its own unit.
bool isUseOf(const KernelUse &Use, const KernelLayout &Layout) {
  return Use.Signature == Layout.Signature &&
         (!Use.Definition ||
          (*Use.Definition == Layout.Where && (!Use.IsTemplate || Use.Unit == Layout.Unit)));
}

class Spreader {
public:
  Spreader(const RuleContext &Context, Span Name, ArrayRef<Span> AllSpread)
      : Context(Context), Name(Name), AllSpread(AllSpread),
        Layouts(Context.Facts.at<KernelLayout>(Name)) {}

  std::optional<SpreadRefusal> run(Findings &Out) {
    for (const KernelLayout &Layout : Layouts)
      portKernel(Layout);
    std::vector<Span> Unsized;
    bool Launched = false;
    for (const KernelUse &Use : Context.Facts.of<KernelUse>()) {
      if (none_of(Layouts, [&](const KernelLayout &Layout) { return isUseOf(Use, Layout); }))
        continue;
      portUse(Use);
      Launched |= Use.Role != KernelRole::Occupancy;
      if (Use.Role != KernelRole::Occupancy && Use.Block.empty())
        Unsized.push_back(Use.Where);
    }
    if (!Launched)
      refuse(Name, "no launch of it is in the files that were parsed");
    if (Refusal)
      return Refusal;
    // Kernels share helpers, and an index may be replaced in any of them without harm.
    for (const SmallVector<Edit, 2> &Edits : Changes)
      Out.change(Rule::WarpSpread, ChangeKind::Portable, Edits).needs("hipshift/spread.h");
    if (!Unsized.empty())
      Out.warning(
          Rule::WarpSpread, Unsized.front(),
          "this kernel's warps wait for each other, so each now has a wavefront of its own; "
          "on 64-lane GPUs its blocks may have " +
              Limits + ", and any other stops the program");
    return std::nullopt;
  }

private:
  void refuse(Span Where, const Twine &Reason) {
    if (!Refusal)
      Refusal = {Where.valid() ? Where : Name, Reason.str()};
  }

  /// The token at that place, if the original has it there and no edit made it.
  std::optional<uint32_t> tokenOf(Span Where, ArrayRef<StringRef> Spellings) const {
    if (!Where.valid())
      return std::nullopt;
    const ScannedFile &Scan = Context.scan(Where.File);
    const uint32_t Index = Scan.tokenAt(Where.Begin);
    return is_contained(Spellings, Scan.text(Index)) ? std::optional(Index) : std::nullopt;
  }

  void wrap(Span Wrapped, StringRef Function) {
    // The text may be that of an earlier port.
    if (Context.Files.text(Wrapped).starts_with("hipshift::spread::"))
      return;
    Changes.push_back(
        {Edit::before(Wrapped, "hipshift::spread::" + Function + "("), Edit::after(Wrapped, ")")});
  }

  void portIndex(const ScannedFile &Scan, uint32_t Index) {
    Changes.push_back({Edit::replace(Scan.span(Index), "hipshift::spread::" + Scan.text(Index))});
  }

  void portKernel(const KernelLayout &Layout) {
    if (Layout.Blocked)
      refuse(Layout.Blocked->Where, reasonFor(*Layout.Blocked));
    if (!tokenOf(Layout.Brace, {"{"}))
      return refuse(Name, "its body cannot be edited");
    constexpr StringLiteral Guard = "if (hipshift::spread::isIdle()) return;";
    const ScannedFile &Own = Context.scan(Layout.Brace.File);
    if (!StringRef(Own.Source->Text)
             .drop_front(Own.span(Own.tokenAt(Layout.Brace.End)).Begin)
             .starts_with(Guard))
      Changes.push_back({firstStatement(Own, Layout.Brace, Guard, 0)});
    for (Span Use : Layout.Indices)
      if (std::optional<uint32_t> Index = tokenOf(Use, {"threadIdx", "blockDim"}))
        portIndex(Context.scan(Use.File), *Index);
      else
        refuse(Use, "it reads the thread's index through PTX or a pasted name");
    for (Span Body : make_filter_range(Layout.Bodies, std::mem_fn(&Span::valid)))
      portUncompiledArms(Context.scan(Body.File), Body);
    for (Span Bound : Layout.Bounds) {
      const std::optional<uint32_t> Index = tokenOf(Bound, {"__launch_bounds__"});
      const std::optional<Call> Made =
          Index ? callAfter(Context.scan(Bound.File), *Index) : std::nullopt;
      if (Made && !Made->Arguments.empty())
        wrap(Context.scan(Bound.File).span(Made->Arguments.front()), "bound");
      else
        refuse(Bound, "its launch bounds cannot be edited");
    }
  }

  void portUncompiledArms(const ScannedFile &Scan, Span Body) {
    const TokenRange Tokens = Scan.tokensIn(Body);
    for (uint32_t Index : seq(Tokens.First, Tokens.End))
      if (is_contained({"threadIdx", "blockDim"}, Scan.text(Index)) && Scan.is(Index + 1, ".") &&
          !is_contained({".", "->", "::"}, Scan.text(Index - 1)) &&
          !Context.isCompiled(Scan.span(Index)))
        portIndex(Scan, Index);
  }

  /// The argument that gives the block. It is found by its tokens, since a macro's argument may
  /// also serve other ends.
  std::optional<Span> blockOf(const KernelUse &Use) const {
    if (!Use.Site.valid())
      return std::nullopt;
    const ScannedFile &Scan = Context.scan(Use.Site.File);
    const uint32_t Site = Scan.tokenAt(Use.Site.Begin);
    if (Use.Role != KernelRole::Chevrons) {
      const std::optional<Call> Made = callAfter(Scan, Site);
      return Made && Made->Arguments.size() > 2 ? std::optional(Scan.span(Made->Arguments[2]))
                                                : std::nullopt;
    }
    for (const Launch &Started : findLaunches(Scan))
      if (const auto Arguments = splitAtCommas(Scan, Started.configuration());
          Started.Opening.contains(Site) && Arguments.size() > 1)
        return Scan.span(Arguments[1]);
    return std::nullopt;
  }

  bool isSpread(const KernelUse &Use) const {
    return any_of(AllSpread, [&](Span Kernel) {
      return any_of(Context.Facts.at<KernelLayout>(Kernel),
                    [&](const KernelLayout &Layout) { return isUseOf(Use, Layout); });
    });
  }

  void portUse(const KernelUse &Use) {
    if (Use.Role == KernelRole::Other)
      return refuse(Use.Where, "its address is taken here, so not every launch can be found");
    if (!Use.Block.empty() && !fits(Use.Block))
      return refuse(Use.Where, "its blocks would have to have " + Limits);
    const std::optional<Span> Block = blockOf(Use);
    if (!Block)
      return refuse(Use.Where, "the size of the block cannot be edited here");
    for (const KernelUse &Other : Context.Facts.of<KernelUse>())
      if (Other.Site == Use.Site && !isSpread(Other))
        return refuse(Use.Site, "this launch also starts kernels of the usual kind");
    wrap(*Block, Use.Role == KernelRole::Occupancy ? "threads" : "block");
  }

  const RuleContext &Context;
  const Span Name;
  const ArrayRef<Span> AllSpread;
  const ArrayRef<KernelLayout> Layouts;
  std::vector<SmallVector<Edit, 2>> Changes;
  std::optional<SpreadRefusal> Refusal;
};

} // namespace

std::optional<SpreadRefusal> spreadKernel(const RuleContext &Context, Span Name,
                                          ArrayRef<Span> AllSpread, Findings &Out) {
  return Spreader(Context, Name, AllSpread).run(Out);
}

} // namespace hipshift
