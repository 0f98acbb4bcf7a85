#include "Simulator/Device/Hostcall.h"
#include "Simulator/Base/MemoryMap.h"
#include "Simulator/Base/Report.h"
#include "Simulator/Device/Print.h"
#include "Simulator/Isa/Wavefront.h"
#include <cstdlib>
#include <utility>

namespace hipshift::sim {
namespace {

enum ServiceId { Printf = 2, DeviceMemory = 3 };

/// Frees Address, or else allocates. malloc finds a slab from an address inside it, so slabs are
/// aligned to their size.
u64 requestMemory(u64 Address, u64 Size) {
  constexpr u64 Slab = 2 << 20, Page = 4096;
  if (!Address)
    return u64(
        the<MemoryMap>().allocate(Size, MemoryKind::Internal, 0, Size == Slab ? Slab : Page));
  const MemoryRegion *Region = the<MemoryMap>().find(Address);
  if (!Region || Region->Start != Address || Region->Kind != MemoryKind::Internal)
    fault(format("device code frees %#lx, which its malloc did not return", Address));
  the<MemoryMap>().release(bytesAt(Address));
  return 0;
}

} // namespace

Hostcall::Hostcall() : Shared(static_cast<SharedState *>(std::calloc(1, sizeof(SharedState)))) {
  Shared->Buffer = {Shared->Headers, Shared->Payloads, &Shared->Doorbell, Packets, 0, Packets - 1};
  Shared->Doorbell.Mailbox = &Shared->Mailbox; // With a mailbox, a wave that rings also interrupts.
  for (u64 Index = 0; Index + 1 < Packets; ++Index)
    Shared->Headers[Index].Next = Packets + Index + 1;
  the<MemoryMap>().expose(Shared, sizeof *Shared);
}

u64 Hostcall::heap() {
  constexpr u64 Size = 1 << 20; // All zeros is an empty heap.
  if (!HeapState) {
    HeapState = std::calloc(1, Size);
    the<MemoryMap>().expose(HeapState, Size);
  }
  return u64(HeapState);
}

void Hostcall::serve() {
  std::lock_guard Guard(Lock);
  for (u64 Next = std::atomic_ref(Shared->Buffer.ReadyStack).exchange(0); Next;) {
    PacketHeader &Header = Shared->Headers[Next % Packets];
    forEachLane(Header.ActiveLanes, [&](int Lane) {
      LaneSlot &Slot = Shared->Payloads[Next % Packets][Lane];
      if (Header.Service == Printf)
        appendToMessage(Slot);
      else if (Header.Service == DeviceMemory)
        Slot[0] = requestMemory(Slot[0], Slot[1]);
      else
        unsupported(format("hostcall service %u", Header.Service));
    });
    Next = Header.Next;
    std::atomic_ref(Header.Busy) = 0;
  }
}

/// The first word holds two flags, the number of words that follow, and the message's number, which
/// the host picks.
void Hostcall::appendToMessage(LaneSlot &Slot) {
  constexpr u64 Begins = 1, Ends = 2;
  u64 Descriptor = Slot[0], Number = Descriptor & Begins ? ++LastMessage : Descriptor >> 8;
  std::vector<u64> &Message = Messages[Number];
  Message.insert(Message.end(), Slot + 1, Slot + 1 + (Descriptor >> 5 & 7));
  Slot[0] = Number << 8 | (Descriptor & 0xff & ~Begins);
  if (Descriptor & Ends) {
    Slot[0] = printMessage(Message);
    Messages.erase(Number);
  }
}

} // namespace hipshift::sim
