// Facts about the shared memory that kernels declare and that the host asks for.

#ifndef HIPSHIFT_CORE_FACTS_SHAREDMEMORY_H
#define HIPSHIFT_CORE_FACTS_SHAREDMEMORY_H

#include "hipshift/Core/Fact.h"

namespace hipshift {

/// A `__shared__` variable as one kernel uses it.
struct SharedVariable {
  std::optional<Span> Name;           ///< In its declaration. Absent if macros put it together.
  uint64_t Bytes = 0;                 ///< 0 if it is `extern`.
  std::string Qualified = {};         ///< Its full name, if it is declared outside functions.
  std::optional<Span> Statement = {}; ///< Its declaration, if that is in a function.
  /// The opening braces of the other functions and lambdas that name it.
  std::vector<Span> Users = {};
  /// A local reference of the same name would take its place in every use.
  bool CanBeHidden = true;
  HIPSHIFT_MEMBERS(Name, Bytes, Qualified, Statement, Users, CanBeHidden)
};

/// This opens the body of a kernel. A template has a fact for each instantiation that differs.
struct KernelShared : Fact {
  std::string Name;
  std::vector<SharedVariable> Variables; ///< Its callees' too.
  /// It makes a call whose callee is not known, or is defined in another unit.
  bool CallsUnseen = false;
  HIPSHIFT_MEMBERS(Name, Variables, CallsUnseen)
};

/// What a unit knows of a kernel that it names.
struct KernelName {
  std::string Name = {};         ///< Empty if only a pointer to it is at hand.
  std::optional<Span> Body = {}; ///< Its opening brace, if the unit defines it.
  std::string Type = {};         ///< Empty behind a `void *`.
  HIPSHIFT_MEMBERS(Name, Body, Type)
};

/// This takes a kernel's address, so a launch through a pointer may start it.
struct KernelPointer : Fact {
  KernelName Kernel;
  HIPSHIFT_MEMBERS(Kernel)
};

HIPSHIFT_ENUM(SharedPurpose, Launch, OptIn, Query)

/// Where a request's size is written: among the chevrons that end at or after Anchor, in an
/// argument of the function that Anchor names, or as Anchor itself.
HIPSHIFT_ENUM(SizePlace, Chevrons, Argument, Expression)

/// This gives the runtime an amount of dynamic shared memory.
struct SharedRequest : Fact {
  SharedPurpose Purpose = SharedPurpose::Launch;
  std::optional<KernelName> Kernel; ///< Absent if it is loaded at run time.
  std::optional<uint64_t> Bytes;
  SizePlace Place = SizePlace::Chevrons;
  std::optional<Span> Anchor;
  unsigned Argument = 0; ///< Counted from 0.
  HIPSHIFT_MEMBERS(Purpose, Kernel, Bytes, Place, Anchor, Argument)
};

/// This is the device's amount of shared memory, and it is compared with a constant.
struct SharedLimitTest : Fact {
  uint64_t Bytes = 0;
  bool NeedsMore = false; ///< A device with exactly that much fails the test.
  HIPSHIFT_MEMBERS(Bytes, NeedsMore)
};

} // namespace hipshift

#endif
