// Numbers the memory instructions, and tells which of them may race on purpose.
//
// Volatile and atomic accesses mostly carry cache controls, which the binder has seen. The rest
// look like plain ones, and are told by the code around them or by their source.

#include "Simulator/Check/Checks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include <set>

namespace hipshift::sim {
namespace {

struct SiteTable {
  std::array<const Instruction *, 1 << 16> Instructions{};
  u32 Count = 1;
};

struct KnownFindings {
  std::mutex Lock;
  std::set<std::tuple<Finding, const Instruction *, const Instruction *>> Seen;
};

struct SourceTexts : std::map<std::string, std::vector<std::string>> {};

/// The rest of the line, or nothing if the file is gone.
llvm::StringRef sourceAt(const SourcePlace &Place) {
  auto [Entry, Added] = the<SourceTexts>().try_emplace(Place.Path);
  std::vector<std::string> &Lines = Entry->second;
  if (Added)
    if (auto File = llvm::MemoryBuffer::getFile(Place.Path))
      for (llvm::StringRef Rest = (*File)->getBuffer(); !Rest.empty();
           Rest = Rest.split('\n').second)
        Lines.push_back(Rest.split('\n').first.str());
  if (!Place.Line || Place.Line > Lines.size() || !Place.Column)
    return {};
  return llvm::StringRef(Lines[Place.Line - 1]).substr(Place.Column - 1);
}

bool isAtomicInSource(const SourceFrames &Frames) {
  if (Frames.empty())
    return false;
  for (const SourceFrame &Frame : Frames)
    if (Frame.isLibrary() && llvm::StringRef(Frame.Function).contains_insensitive("atomic"))
      return true;
  // A builtin, or a macro for one, such as __hip_atomic_load(.
  llvm::StringRef Text = sourceAt(Frames.front().Where);
  llvm::StringRef Word = Text.take_while([](char C) { return llvm::isAlnum(C) || C == '_'; });
  return Word.contains_insensitive("atomic") && Text.substr(Word.size()).ltrim().starts_with("(");
}

/// Libraries know how wide a wavefront is, and rely on its lanes running together.
bool mayUseWholeWavefront(const SourceFrames &Frames) {
  if (!userPlace(Frames).Line)
    return true;
  return std::ranges::any_of(Frames, [](const SourceFrame &Frame) {
    llvm::StringRef Path = Frame.Where.Path;
    return Frame.isLibrary() && !Path.contains("vector_types") && !Path.contains("amd_hip_fp16");
  });
}

/// A load's text without its destination.
std::string addressOf(const std::string &Text) {
  return Text.substr(0, Text.find(' ')) + Text.substr(std::min(Text.find(','), Text.size()));
}

/// Whether the same address is soon loaded again, with nothing stored between. The compiler would
/// have dropped the second load if it were a plain one. It may also have moved a loop's first look
/// before the loop, and given it other registers. Next is the address after the load.
bool isPolled(const DecodedCode &Code, const AsmLine &Load, u64 Next, bool MayBeFirstLook) {
  constexpr int Reach = 32;
  auto Changes = [&](const AsmOperand &Written) {
    return std::ranges::any_of(Load.Operands | std::views::drop(1),
                               [&](const AsmOperand &Part) { return Written.overlaps(Part); });
  };
  bool SameAddress = !Changes(Load.Operands[0]), Branched = false;
  for (int Step = 0; Step < Reach; ++Step) {
    std::string Text;
    size_t Size = Code.disassemble(Next, Text);
    if (!Size)
      return false;
    AsmLine Line(Text);
    llvm::StringRef Name = Line.Name;
    if (Name == "s_sleep" || (SameAddress && addressOf(Line.Text) == addressOf(Load.Text)))
      return true;
    if (MayBeFirstLook && Branched && Name == Load.Name)
      return isPolled(Code, Line, Next + Size, false);
    for (const char *Part : {"store", "write", "atomic", "barrier", "pc_b64", "endpgm"})
      if (Name.contains(Part))
        return false;
    if (Name.starts_with("v_dual") || (!Line.Operands.empty() && Changes(Line.Operands[0])))
      SameAddress = false;
    Branched |= Name.starts_with("s_cbranch");
    i64 Jump = i64(readAs<i16>(bytesAt(Next))) * 4;
    bool Jumps = Name == "s_branch" || (Name.starts_with("s_cbranch") && Jump < 0);
    Next += Size + (Jumps ? Jump : 0);
  }
  return false;
}

/// On gfx90a, all that marks a volatile store is that it is flat, and waited for at once.
bool isAwaitedStore(const Instruction &Store) {
  std::string Next;
  return Store.Text.starts_with("flat_") && Store.Code->disassemble(Store.Next->Address, Next) &&
         Next.find("s_waitcnt vmcnt(0)") != std::string::npos;
}

} // namespace

void studyAccess(Instruction &In) {
  SiteTable &Sites = the<SiteTable>();
  if (Sites.Count < Sites.Instructions.size()) {
    In.Site = Sites.Count++;
    Sites.Instructions[In.Site] = &In;
  }
  // The compiler joins plain accesses into wider ones at any address, but never these.
  In.NeedsAlignment = In.Coherent && In.Access != AccessKind::Atomic && In.Bytes <= 8;
  SourceFrames Frames = In.frames();
  In.SpansWavefront = mayUseWholeWavefront(Frames);
  if (In.Access == AccessKind::Store && In.Code->gpu().Generation == GpuModel::Cdna2)
    In.Coherent |= isAwaitedStore(In);
  if (In.Access == AccessKind::Load && In.Dst.Kind == AsmOperand::Vector &&
      In.Locate != locateBuffer && In.Locate != locateScratch)
    In.Coherent |= isPolled(*In.Code, AsmLine(In.Text), In.Next->Address, true);
  In.Coherent |= isAtomicInSource(Frames);
}

const Instruction *instructionAt(u16 Site) { return the<SiteTable>().Instructions[Site]; }

bool isNewFinding(Wavefront &Wave, Finding Kind, const Instruction *First,
                  const Instruction *Second) {
  u64 Key = u64(First) * 31 + u64(Second) + u64(Kind);
  if (std::exchange(Wave.Checks.LastFinding, Key) == Key)
    return false;
  KnownFindings &Known = the<KnownFindings>();
  std::lock_guard Lock(Known.Lock);
  // Which of the two came first may differ from block to block.
  return Known.Seen.emplace(Kind, std::min(First, Second), std::max(First, Second)).second;
}

} // namespace hipshift::sim
