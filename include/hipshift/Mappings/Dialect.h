// The small tables about the language and its compilers. Each says in its own heading what its
// columns mean. They are read once, on first use.

#ifndef HIPSHIFT_MAPPINGS_DIALECT_H
#define HIPSHIFT_MAPPINGS_DIALECT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace hipshift {

enum class GuardRole : uint8_t { Compiler, Pass, Version, Hip, HipMaybe, HipNvidia, Absent };

/// A row of mappings/guards.tsv.
struct GuardRow {
  llvm::StringRef Macro;
  GuardRole Role = GuardRole::Absent;
  llvm::StringRef Presence;
  llvm::StringRef Value;
  llvm::StringRef Library;

  bool isCudas() const { return Role <= GuardRole::Version; }
  bool isHips() const { return !isCudas() && Role != GuardRole::Absent; }
};

const GuardRow *findGuard(llvm::StringRef Macro);

constexpr llvm::StringLiteral BaseLayer = "base";

/// A row of mappings/system-headers.tsv.
struct SystemHeaderRow {
  llvm::StringRef Name;
  llvm::StringRef Layer; ///< Empty if it is not precompiled.
};

llvm::ArrayRef<SystemHeaderRow> systemHeaders();
const SystemHeaderRow *findSystemHeader(llvm::StringRef Name);

/// Is this macro, or definition, of a family that the system's or ROCm's headers test?
bool configuresSystemHeaders(llvm::StringRef Macro);

/// A row of mappings/clang-warnings.tsv.
struct WarningRow {
  llvm::StringRef Name;
  bool Stops = false;
  bool OnHost = false;
};

llvm::ArrayRef<WarningRow> toleratedWarnings();

/// A row of mappings/implied.tsv.
struct ImpliedRow {
  llvm::StringRef Header;
  llvm::StringRef CxxHeader;
  bool NeverImplied = false;
};

const ImpliedRow *findImplied(llvm::StringRef Name);

/// A row of mappings/thrust-headers.tsv.
struct ThrustHeaderRow {
  std::string Header;
  /// The headers that declare its names on every ROCm release, itself among them.
  std::vector<std::string> Providers;
};

/// The header of a name in namespace thrust.
const ThrustHeaderRow *findThrustHeader(llvm::StringRef Name);

/// What mappings/untyped-handles.tsv says a HIP type may be. Empty if it has no row.
llvm::StringRef untypedHandle(llvm::StringRef Type);

/// A row of mappings/integer-handles.tsv.
struct HandleRow {
  llvm::StringRef Hip;
  llvm::StringRef Cuda;
};

llvm::ArrayRef<HandleRow> integerHandles();

} // namespace hipshift

#endif
