// The groups of mappings/name-groups.tsv, which says what each one holds.

#ifndef HIPSHIFT_MAPPINGS_NAMEGROUPS_H
#define HIPSHIFT_MAPPINGS_NAMEGROUPS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace hipshift {

/// In the order of the table's rows.
enum class NameGroup : uint8_t {
  Accessor,
  BarrierWait,
  BarrierWaitFunction,
  CallbackDeadlock,
  CallbackQueue,
  CompiledKernelSuffix,
  Consuming,
  CopiedLibrary,
  CostlyPackageHeader,
  DeviceLibrarySymbol,
  DistantLibrary,
  ErrorCode,
  ErrorText,
  Fill,
  Fraction,
  Greater,
  HalfPair,
  HalfScalar,
  LastErrorRead,
  Lesser,
  LibraryLoad,
  LinearFilterMode,
  MayFail,
  MinMax,
  NarrowInteger,
  OtherPlatformBuild,
  PartialLibrary,
  PerThreadOverloaded,
  PitchedFill,
  Rounding,
  Stateful,
  SymbolLookup,
  TextureFromGraphics,
  TextureFunction,
  TextureNeedsHardware,
  TextureNeedsSoftware,
  UnalignedInC,
  UnalignedInCxx,
  VectorStem,
};

/// As the table spells them, with any `*`.
llvm::ArrayRef<llvm::StringRef> namesIn(NameGroup Group);
bool isIn(NameGroup Group, llvm::StringRef Name);

} // namespace hipshift

#endif
