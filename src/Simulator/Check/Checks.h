// The checks that watch a kernel while it runs. Where machine code cannot tell a fault from a
// correct program, they stay silent.
//
// - Unset memory is followed bit by bit, through registers and memory, to where it matters.
// - Each dword remembers a write and a read, with which a later access may race.
// - Barriers are watched for threads that skip one and come back.

#ifndef HIPSHIFT_SIMULATOR_CHECK_CHECKS_H
#define HIPSHIFT_SIMULATOR_CHECK_CHECKS_H

#include "Simulator/Isa/Address.h"

namespace hipshift::sim {

void startLaunchChecks(LaunchChecks &Checks, u64 Blocks);
void startGroupChecks(GroupChecks &Checks, LaunchChecks &Launch, u64 Number);

/// Gives a newly decoded memory instruction its site, and finds out whether it may race on purpose.
void studyAccess(Instruction &In);
/// Watches a newly decoded instruction, if it is a step of a library's call for the whole block.
void studyCollective(Instruction &In);
/// Null for site 0, which all instructions get once the numbers have run out.
const Instruction *instructionAt(u16 Site);

/// Whether this is the first such finding between these two instructions. Second may be null.
bool isNewFinding(Wavefront &Wave, Finding Kind, const Instruction *First,
                  const Instruction *Second);

/// Runs an instruction, and works out which bits of its results are unset.
void runWithUnsetRegisters(Wavefront &Wave, const Instruction &In);
/// Use is such as "a branch".
void reportUnset(Wavefront &Wave, const Instruction &In, int Lane, UnsetOrigin Origin,
                 const char *Use);

/// For a result that the host copies from this offset of an allocation.
void reportUnsetResult(UnsetOrigin Origin, u64 Offset);

/// Each of these comes before the access itself. Reg is the first register of the data.
void checkAddress(Wavefront &Wave, const Instruction &In);
void checkLoad(Wavefront &Wave, const Instruction &In, const LanePlaces &Places, int Reg);
void checkScalarLoad(Wavefront &Wave, const Instruction &In, MemoryRegion &Region, u64 Address);
void checkAtomic(Wavefront &Wave, const Instruction &In, const LanePlaces &Places);
/// This one also stores, as other threads must see the data before they see who wrote it.
void checkAndStore(Wavefront &Wave, const Instruction &In, const LanePlaces &Places, int Reg);

/// For what the runtime writes. Either pointer may be to the host's ordinary memory.
void markSet(const void *Start, u64 Size);
bool isAllUnset(MemoryRegion &Region, u64 Offset, u64 Size);
void checkCopy(const void *To, const void *From, u64 Size);
/// The instruction by which one of these blocks last wrote an address, if any did.
const Instruction *findWriter(const MemoryRegion &Region, u64 Address, u32 FirstBlock,
                              u32 EndBlock);

void arriveAtBarrier(Wavefront &Wave, const Instruction &In);
void noteGlobalStore(Wavefront &Wave, const Instruction &In);
using GroupWaves = std::span<const std::unique_ptr<Wavefront>>;
/// Call it before the waiting wavefronts go on.
void passBarrier(GroupWaves Waves);
void endGroup(GroupWaves Waves);

} // namespace hipshift::sim

#endif
