// How vector arithmetic is defined. An operation is a function of one lane, whose C++ types give
// the operands' types. Only its 64-lane loop is generated per operation; fetching, modifiers and
// masking are shared, in Vector.cpp.

#ifndef HIPSHIFT_SIMULATOR_ISA_VECTOR_H
#define HIPSHIFT_SIMULATOR_ISA_VECTOR_H

#include "Simulator/Isa/Wavefront.h"

namespace hipshift::sim {

/// A result with one more bit per lane, such as a carry.
template <class T> struct WithFlag {
  using Element = T;
  T Value;
  bool Flag;
};

/// The rows that a LaneKernel reads and writes. 64-bit values take two; a mask takes one, of zero
/// and non-zero.
struct LaneIo {
  const LaneRow *Lo[4], *Hi[4];
  LaneRow *OutLo, *OutHi, *OutFlag;
};

template <class T> T loadLane(const LaneRow *Lo, const LaneRow *Hi, int Lane) {
  if constexpr (std::is_same_v<T, bool>)
    return (*Lo)[Lane] != 0;
  else if constexpr (sizeof(T) == 2)
    return bit_cast<T>(u16((*Lo)[Lane]));
  else if constexpr (sizeof(T) == 4)
    return bit_cast<T>((*Lo)[Lane]);
  else
    return bit_cast<T>(u64((*Hi)[Lane]) << 32 | (*Lo)[Lane]);
}

template <class T> void storeLane(const LaneIo &Io, int Lane, T Result) {
  if constexpr (std::is_same_v<T, bool>) {
    (*Io.OutFlag)[Lane] = Result;
  } else if constexpr (std::is_class_v<T>) {
    storeLane(Io, Lane, Result.Value);
    storeLane(Io, Lane, Result.Flag);
  } else if constexpr (sizeof(T) == 2) {
    (*Io.OutLo)[Lane] = bit_cast<u16>(Result);
  } else if constexpr (sizeof(T) == 4) {
    (*Io.OutLo)[Lane] = bit_cast<u32>(Result);
  } else {
    (*Io.OutLo)[Lane] = u32(bit_cast<u64>(Result));
    (*Io.OutHi)[Lane] = u32(bit_cast<u64>(Result) >> 32);
  }
}

template <class Fn, class... Args, size_t... Is>
void applyToLanes(const LaneIo Io, std::index_sequence<Is...>) {
  // A result may share a row with a source, but no lane reads what another writes.
#pragma clang loop vectorize(assume_safety)
  for (int Lane = 0; Lane < Lanes; ++Lane)
    storeLane(Io, Lane, Fn{}(loadLane<Args>(Io.Lo[Is], Io.Hi[Is], Lane)...));
}

struct LaneOperation {
  LaneKernel Kernel;
  ValueType Result;
  bool Flagged;
  u8 Count;
  ValueType Sources[4];
};

template <class Fn> LaneOperation operationOf(Fn) {
  return []<class R, class... Args>(R (Fn::*)(Args...) const) -> LaneOperation {
    LaneKernel Kernel = [](const LaneIo &Io) {
      applyToLanes<Fn, Args...>(Io, std::index_sequence_for<Args...>{});
    };
    if constexpr (std::is_class_v<R>)
      return {Kernel, typeOf<typename R::Element>(), true, sizeof...(Args), {typeOf<Args>()...}};
    else if constexpr (std::is_same_v<R, bool>)
      return {Kernel, ValueType::None, true, sizeof...(Args), {typeOf<Args>()...}};
    else
      return {Kernel, typeOf<R>(), false, sizeof...(Args), {typeOf<Args>()...}};
  }(&Fn::operator());
}

enum VectorTraits : unsigned {
  // The last source is one that the assembly does not show.
  ReadsDestination = 1,
  ReadsVcc = 2,
  ReadsLaneIndex = 4,
  /// A 16-bit result leaves the other half of its register alone, where most instructions clear it.
  KeepsOtherHalf = 8,
  WritesExec = 16,
};

/// Names holds one or more mnemonics, separated by commas.
void addVector(OpcodeTable &Table, const std::string &Names, const LaneOperation &Operation,
               unsigned Traits);

struct VectorDefiner {
  OpcodeTable &Table;

  template <class Fn>
  void operator()(const std::string &Names, Fn Function, unsigned Traits = 0) const {
    addVector(Table, Names, operationOf(Function), Traits);
  }
};

/// The value of one dword of an operand in every lane, before modifiers. Uses Spare unless it is a
/// register's row.
const LaneRow *fetchRow(const Wavefront &Wave, const AsmOperand &Operand, int Dword,
                        LaneRow &Spare);
/// Runs the instruction's LaneKernel, in the wave's rounding mode.
void compute(const Wavefront &Wave, const Instruction &In, const LaneIo &Io);
/// The lanes that are not zero.
u64 packMask(const LaneRow &Row);
/// Copies the lanes in Mask.
void blend(LaneRow &To, const LaneRow &From, u64 Mask);
void flushDenormals(LaneRow &Row);
/// Applies the output scale and the clamp to a floating-point result.
void finishFloat(const Instruction &In, ValueType Type, LaneRow &Lo, LaneRow &Hi);
std::optional<LanePattern> takeLanePattern(AsmLine &Syntax);

} // namespace hipshift::sim

#endif
