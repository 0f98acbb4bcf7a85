// The host's side of hostcall, through which the device library prints and gets memory for malloc.

#ifndef HIPSHIFT_SIMULATOR_DEVICE_HOSTCALL_H
#define HIPSHIFT_SIMULATOR_DEVICE_HOSTCALL_H

#include "Simulator/Isa/Instruction.h"
#include <mutex>

namespace hipshift::sim {

class Hostcall {
public:
  Hostcall();

  /// The values of the hidden kernel arguments.
  u64 buffer() const { return u64(&Shared->Buffer); }
  u64 heap();

  /// Answers every packet that is ready. Any thread may call it.
  void serve();

private:
  /// A wave holds at most one packet, and no more waves than this run at a time.
  static constexpr u64 Packets = 4096;

  /// One lane's request, and then its answer.
  using LaneSlot = u64[8];
  struct PacketHeader {
    u64 Next, ActiveLanes;
    u32 Service, Busy;
  };
  struct Signal {
    u64 Kind, Value, *Mailbox;
    u32 Event;
  };
  /// The stacks link packets by index. The bits above the index are a tag, and 0 ends a stack.
  struct HostcallBuffer {
    PacketHeader *Headers;
    LaneSlot (*Payloads)[Lanes];
    Signal *Doorbell;
    u64 FreeStack, ReadyStack, IndexMask;
  };
  struct SharedState {
    HostcallBuffer Buffer;
    Signal Doorbell;
    u64 Mailbox;
    PacketHeader Headers[Packets];
    LaneSlot Payloads[Packets][Lanes];
  };

  void appendToMessage(LaneSlot &Slot);

  std::mutex Lock;
  SharedState *Shared;
  void *HeapState = nullptr;
  std::map<u64, std::vector<u64>> Messages;
  u64 LastMessage = 0;
};

} // namespace hipshift::sim

#endif
