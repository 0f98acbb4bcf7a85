// What Clang found out, as plain values that outlive the AST and cross process boundaries.
//
// Facts are gathered from a draft of the port and mapped back, so their places are in the original
// text, while the names and types in them are as HIP spells them. Those of all units, passes and
// drafts are merged: a fact stays known after the edit that it caused has made it untrue.

#ifndef HIPSHIFT_CORE_FACT_H
#define HIPSHIFT_CORE_FACT_H

#include "hipshift/Core/File.h"
#include "llvm/ADT/ArrayRef.h"
#include <set>
#include <vector>

namespace hipshift {

enum class FactKind : uint8_t {
  // These first kinds describe only the latest parse of each unit.

  /// The preprocessor took this text.
  Compiled,
  /// The macro whose name is defined here was expanded.
  MacroUsed,
  /// Name was not found.
  MissingInclude,
  /// The unit defines Name for other units. Core/Symbol.h has the words of Detail and Values.
  SymbolDefined,
  /// Name is used here and another unit must define it. Related: its declaration's name and start.
  SymbolNeeded,
  /// The definition of the file-static device variable Name ends here, and device code uses it
  /// before host code does. Detail is `unnamed` if it is in an unnamed namespace.
  LateHostUse,
  /// Clang rejects this. Name: its category. Detail: the message. Related: the macro use or
  /// instantiation that led here.
  CompilerError,

  /// Name resolves to a declaration of the project's, or is one. May be Global. Only for the names
  /// that the parse was asked to watch.
  OwnName,
  /// A watched Name resolves to a declaration of HIP's.
  ToolkitName,
  /// Name is not declared here. Detail: the class or namespace that lacks it, if any.
  UndeclaredName,
  /// Host code calls Name, of which only the device's overloads are declared.
  DeviceOnlyName,
  /// Where is the callee of a call to a watched function. Values: the types of its arguments.
  ArgumentTypes,
  /// Where is the watched member Name of the record Detail. Related: the whole access.
  MemberAccess,
  /// Clang warns here under the flag -WName. Detail: the first thing that the message quotes.
  CompilerWarning,
  /// Clang needs the text Detail inserted here. Name: the id of the rule that explains it.
  Repair,
  /// This means what it does in CUDA once the support header Detail is included. Name: as above.
  MissingOverload,
  /// This is in the length of a variable-length array that has an initialiser.
  InitialisedArray,
  /// A header that CUDA's do not include declares this global name as something else. Detail is
  /// `typedef` if both are that. May be Twinned.
  TakenName,
  /// The declaration around this token has a specifier that nvcc ignores. Values: the words that it
  /// may be. Detail: another word that the declaration must have for that to be so.
  IgnoredSpecifier,
  /// Clang rejects a `#pragma unroll` that is here, or right before.
  StrayUnroll,
  /// A `case` label lets control pass over the initialiser of the variable named here.
  SkippedInitialiser,
  /// This operand is converted to or from a 16-bit floating-point type, which HIP cannot do or does
  /// otherwise. Detail: the type it becomes, unless that may depend on a template. May be Cast.
  HalfConversion,
  /// The declaration that starts here lacks the execution spaces in Detail.
  MissingSpace,
  /// Where is the last bracket of the function Name, whose end can be reached with no return.
  /// May be Defaultable.
  MissingReturn,
  /// The host function Name, declared here, is called by one that is also compiled for the device.
  HostCallee,
  /// The device variable named here has a constructor that does work. Related: the parameter that
  /// stands for the name, if it is a macro's argument.
  SharedConstructor,
  /// This case label repeats the value of the one at Related.
  DuplicateCase,
  /// A declaration of the overloaded function Name, with the signature Detail under HIP.
  /// Related: where each parameter's type is spelled. May be Defined and Named.
  Overload,
  /// One argument of a call of that function. Number: its position. Related: the type name or API
  /// name behind it, and the expression at which it gets that type.
  OverloadCall,
  /// This operand is a pointer of the type Name, or `void *`, used as the integer that it is in
  /// CUDA.
  /// Related: the operator, if there is one. Number is as for IntegerAsPointer.
  PointerAsInteger,
  /// This integer is used as a pointer of the type Name. If Number is not 0, Where is a callee or a
  /// cast, and the integer is that argument, counted from 1.
  IntegerAsPointer,
  /// HIP's overload of `min` or `max` for this call is not CUDA's.
  MinMaxCall,
  /// Device code may shift by the whole width here. Name and Related: the operator.
  WideShift,
  /// This host call passes floats to the C function Name, which takes doubles.
  WidenedCall,
  /// The declaration of a function starts here. May be Twinned and ElementWise.
  OwnOverload,
  /// HIP's operator Name is chosen here over the project's, the first of Related. The others are
  /// the operands that would choose the project's if they had the types in Values.
  DisplacedOperator,
  /// Number values for the vector type Detail. Name tells what Where is: a
  /// `braced` or `direct` list, an `elided` run of values, or the `declarator` before a list.
  VectorList,
  /// This element of a vector is read in a constant expression.
  ConstantElement,
  /// This index, uint3 or dim3 must become the type Name.
  IndexConversion,
  /// An asm statement of device code, with the template Detail. Related: the use that led here.
  DeviceAsm,
  /// This condition depends on the GPU's compute capability. Values: it in postfix, of numbers,
  /// `major`, `minor`, `?` and operators. May be Refusal.
  CapabilityTest,
  /// This reads the last error after a launch, but the runtime call at Related comes between.
  LateLaunchCheck,
  /// This launch has Number threads, 2^32 or more, along the axis Name.
  WideLaunch,
  /// This kernel or call needs Number bytes of shared memory. May be Declared.
  SharedMemory,
  /// A kernel reaches this variable of Number bytes in each thread, or, with 0, this `alloca`.
  LocalMemory,
  /// This loop takes a lock that it does not release. Detail: how near its nearest two threads
  /// are, `lanes` of one warp or `warps` of one wavefront. Name: the device function that leads
  /// here, if no kernel does; it may then be Called. Related: the call
  /// or macro use in that function or kernel.
  SpinLock,
  /// This loop may wait for another thread of its wavefront. Related is as for SpinLock.
  SpinWait,
  /// This loop spins, and releases what it spins on. Related: its `condition`, each `jump` out
  /// and its `end`, as Values names them; empty if no edit keeps the release inside.
  ReleasingLoop,
  /// Threads that must meet at the function Detail call it in both arms of this `if`. Related is
  /// as for SpinLock.
  SplitCall,
  /// A call of the device function Name, which another unit defines. Detail is as for SpinLock,
  /// or `one`.
  CrowdAtCall,
  /// A host unit has code that only the HIP compiler accepts.
  NeedsHipCompiler,
  /// This `#if` arm needs what AMD lacks, and gives way to the one at Related.
  ArmGivesWay,
};

constexpr bool describesLatestParse(FactKind Kind) { return Kind <= FactKind::CompilerError; }

/// What may be true of a fact. Each kind names those that apply to it.
enum class Trait : uint8_t {
  Global,      ///< The declaration is at global scope.
  Defaultable, ///< `return {};` is valid in the function.
  Defined,     ///< The declaration has a body.
  Named,       ///< The function is neither a constructor nor an operator.
  Twinned,     ///< HIP declares this name too, or a function that a call cannot tell from it.
  ElementWise, ///< HIP's operator can take this one's place.
  Refusal,     ///< All that the test does is give up.
  Declared,    ///< The memory is that of the kernel's own variables.
  Called,      ///< The unit calls the function itself.
  Cast,        ///< The conversion is written out.
};

struct Fact {
  FactKind Kind = FactKind::Compiled;
  Span Where;
  std::string Name;
  std::string Detail;
  std::vector<Span> Related;
  std::vector<std::string> Values;
  uint64_t Number = 0;
  uint16_t Traits = 0;
  FileId Unit = NoFile;  ///< The source whose parse found it.
  bool OnDevice = false; ///< Found in the device pass.

  bool is(Trait Asked) const { return (Traits >> static_cast<unsigned>(Asked) & 1) != 0; }
  Fact &mark(Trait Given, bool Holds = true) {
    Traits |= static_cast<unsigned>(Holds) << static_cast<unsigned>(Given);
    return *this;
  }

  auto key() const {
    return std::tie(Kind, Where, Name, Detail, Related, Values, Number, Traits, Unit, OnDevice);
  }
};

/// The names that rules have questions about, as the draft spells them.
struct Watch {
  std::set<std::string, std::less<>> Names;   ///< For OwnName and ToolkitName.
  std::set<std::string, std::less<>> Callees; ///< For ArgumentTypes.
  std::set<std::string, std::less<>> Members; ///< For MemberAccess.
};

/// Facts in an order that does not depend on which parse finished first.
class FactSet {
public:
  void add(std::vector<Fact> New);
  /// Drops what describes the latest parse of these sorted units, which are to be parsed again.
  void forgetParses(llvm::ArrayRef<FileId> Units);

  /// Sorted by place. Several units and both passes may each have found the same thing; equal
  /// edits and diagnostics count once, so a rule need not mind.
  llvm::ArrayRef<Fact> of(FactKind Kind) const;
  /// Those that start at Where's first byte.
  llvm::ArrayRef<Fact> at(FactKind Kind, Span Where) const;
  /// Those that start inside Where.
  llvm::ArrayRef<Fact> within(FactKind Kind, Span Where) const;
  /// The runs of facts that start at one place.
  std::vector<llvm::ArrayRef<Fact>> byPlace(FactKind Kind) const;

private:
  std::vector<Fact> Facts;
};

} // namespace hipshift

#endif
