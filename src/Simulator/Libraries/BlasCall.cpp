#include "Simulator/Libraries/BlasCall.h"
#include <dlfcn.h>

namespace hipshift::sim {
namespace {

using Complex = std::complex<f64>;

u64 sizeOf(hipDataType Type) {
  switch (Type) {
  case HIP_R_8I:
    return 1;
  case HIP_R_16F:
  case HIP_R_16BF:
    return 2;
  case HIP_R_32F:
  case HIP_R_32I:
    return 4;
  case HIP_R_64F:
  case HIP_C_32F:
    return 8;
  case HIP_C_64F:
    return 16;
  default:
    unsupported(format("hipBLAS's data type %d", Type));
  }
}

Complex loadItem(hipDataType Type, const void *From) {
  switch (Type) {
  case HIP_R_8I:
    return readAs<i8>(From);
  case HIP_R_16F:
    return f64(readAs<f16>(From));
  case HIP_R_16BF:
    return bit_cast<f32>(u32(readAs<u16>(From)) << 16);
  case HIP_R_32F:
    return readAs<f32>(From);
  case HIP_R_32I:
    return readAs<i32>(From);
  case HIP_R_64F:
    return readAs<f64>(From);
  case HIP_C_32F:
    return readAs<std::complex<f32>>(From);
  default:
    return readAs<Complex>(From);
  }
}

void storeItem(hipDataType Type, void *To, Complex Value) {
  u32 Bits = bit_cast<u32>(f32(Value.real()));
  switch (Type) {
  case HIP_R_16F:
    return writeAs(To, f16(f32(Value.real())));
  case HIP_R_16BF:
    return writeAs<u16>(To, std::isnan(Value.real()) ? 0x7fc0
                                                     : (Bits + 0x7fff + (Bits >> 16 & 1)) >> 16);
  case HIP_R_32F:
    return writeAs(To, Bits);
  case HIP_R_32I:
    return writeAs(To, i32(std::llrint(Value.real())));
  case HIP_R_64F:
    return writeAs(To, Value.real());
  case HIP_C_32F:
    return writeAs(To, std::complex<f32>(Value));
  default:
    return writeAs(To, Value);
  }
}

void *findRoutine(const std::string &Name, const char *Caller) {
  for (const char *Library : {"libblas.so.3", "liblapack.so.3"}) {
    // Local, because the program may have a BLAS of its own.
    void *Loaded = dlopen(Library, RTLD_NOW | RTLD_LOCAL);
    if (!Loaded)
      unsupported(format("%s without %s; install Debian's libblas3 and liblapack3, or the like",
                         Caller, Library));
    if (void *Routine = dlsym(Loaded, (Name + "_").c_str()))
      return Routine;
  }
  unsupported(format("%s, as the system's LAPACK has no %s", Caller, Name.c_str()));
}

/// The longest list of arguments, and after it Fortran's hidden lengths of up to four letters.
constexpr size_t MostArguments = 13 + 4;

template <size_t> using FortranPointer = void *;

template <class Result> Result callFortran(void *Routine, void *const *Pointers) {
  return [&]<size_t... Index>(std::index_sequence<Index...>) {
    return reinterpret_cast<Result (*)(FortranPointer<Index>...)>(Routine)(Pointers[Index]...);
  }(std::make_index_sequence<MostArguments>());
}

/// One argument of one call of a batch, as the routine wants it.
class BoundArgument {
public:
  BoundArgument(const BlasArgument &Argument, int Index, bool IsRead, const LibraryCall &Call)
      : Argument(Argument), Pitch(std::abs(i64(Argument.Number))) {
    bool Writes = Argument.Use == BlasArgument::Output || Argument.Use == BlasArgument::Update;
    IsRead &= Argument.Use != BlasArgument::Output;
    if (Argument.Use == BlasArgument::Value || !Argument.Rows || !Argument.Columns)
      return;
    u64 Items = (Argument.Columns - 1) * Pitch + Argument.Rows, Size = sizeOf(Argument.Stored);
    if (Argument.Use == BlasArgument::Workspace || Argument.HostValue) {
      Staged.resize(Items * sizeOf(Argument.Native));
      storeItem(Argument.Native, Staged.data(), Argument.HostValue.value_or(0));
      return;
    }
    if (!IsRead && !Writes)
      return;
    Start = static_cast<u8 *>(const_cast<void *>(Argument.Where.Start));
    if (Argument.Where.IsList) {
      Call.read(Start + Index * sizeof Start, sizeof Start);
      Start = bytesAt(readAs<u64>(Start + Index * sizeof Start));
    } else {
      Start += Index * Argument.Where.Stride * i64(Size);
    }
    if (IsRead)
      Call.read(Start, Items * Size);
    if (Writes)
      Call.write(Start, Argument.Rows * Size, Argument.Columns, Pitch * Size);
    if (Argument.Stored == Argument.Native)
      return;
    Staged.resize(Items * sizeOf(Argument.Native));
    forEachItem([&](u8 *Own, u8 *Copy) {
      storeItem(Argument.Native, Copy, loadItem(Argument.Stored, Own));
    });
  }

  u8 *data() { return Staged.empty() ? Start : Staged.data(); }

  void writeBack() {
    if (Start && !Staged.empty() && Argument.Use >= BlasArgument::Output)
      forEachItem([&](u8 *Own, u8 *Copy) {
        storeItem(Argument.Stored, Own, loadItem(Argument.Native, Copy));
      });
  }

private:
  template <class Visitor> void forEachItem(Visitor Visit) {
    u64 OwnSize = sizeOf(Argument.Stored), CopySize = sizeOf(Argument.Native);
    for (i64 Column = 0; Column < Argument.Columns; ++Column)
      for (i64 Item = Column * Pitch; Item < Column * Pitch + Argument.Rows; ++Item)
        Visit(Start + Item * OwnSize, Staged.data() + Item * CopySize);
  }

  const BlasArgument &Argument;
  i64 Pitch;
  u8 *Start = nullptr;
  std::vector<u8> Staged;
};

template <class Enum>
int letterOf(Enum Value, std::initializer_list<std::pair<Enum, char>> Letters) {
  for (auto [Known, Letter] : Letters)
    if (Known == Value)
      return Letter;
  throw HIPBLAS_STATUS_INVALID_ENUM;
}

BlasHandle &handleOf(hipblasHandle_t Handle) {
  auto *Found = static_cast<BlasHandle *>(Handle);
  insist(handles<BlasHandle>().all().contains(Found), HIPBLAS_STATUS_NOT_INITIALIZED);
  return *Found;
}

} // namespace

BlasStorage BlasStorage::list(const void *Start) {
  BlasStorage Pointers(Start);
  Pointers.IsList = true;
  return Pointers;
}

BlasStorage BlasStorage::of(hipDataType ItemType) const {
  BlasStorage Typed = *this;
  Typed.Type = ItemType;
  return Typed;
}

BlasArgument::BlasArgument(hipblasOperation_t Operation)
    : Number(letterOf(Operation, {{HIPBLAS_OP_N, 'N'}, {HIPBLAS_OP_T, 'T'}, {HIPBLAS_OP_C, 'C'}})) {
}
BlasArgument::BlasArgument(hipblasFillMode_t Triangle)
    : Number(letterOf(Triangle, {{HIPBLAS_FILL_MODE_UPPER, 'U'}, {HIPBLAS_FILL_MODE_LOWER, 'L'}})) {
}
BlasArgument::BlasArgument(hipblasDiagType_t Diagonal)
    : Number(letterOf(Diagonal, {{HIPBLAS_DIAG_UNIT, 'U'}, {HIPBLAS_DIAG_NON_UNIT, 'N'}})) {}
BlasArgument::BlasArgument(hipblasSideMode_t Side)
    : Number(letterOf(Side, {{HIPBLAS_SIDE_LEFT, 'L'}, {HIPBLAS_SIDE_RIGHT, 'R'}})) {}

BlasCall::BlasCall(const char *Name, hipDataType Type, hipblasHandle_t Handle)
    : Name(Name), Handle(handleOf(Handle)), Stored(Type),
      Type(Type == HIP_R_16F ? HIP_R_32F : Type) {}

char BlasCall::letter() const {
  return Type == HIP_R_32F ? 's' : Type == HIP_R_64F ? 'd' : Type == HIP_C_32F ? 'c' : 'z';
}

BlasArgument BlasCall::vector(Role Use, const BlasStorage &Where, int Count, int Step) const {
  BlasArgument Argument(Step);
  Argument.Use = Use;
  Argument.Where = Where;
  Argument.Columns = std::max(Count, 0);
  Argument.Stored = Where.Type.value_or(Stored);
  Argument.Native = Type;
  sizeOf(Argument.Stored);
  return Argument;
}

BlasArgument BlasCall::matrix(Role Use, const BlasStorage &Where, int Rows, int Columns,
                              int Pitch) const {
  insist(Rows >= 0 && Columns >= 0 && Pitch >= Rows, HIPBLAS_STATUS_INVALID_VALUE);
  BlasArgument Argument = vector(Use, Where, Columns, std::max(Pitch, 1));
  Argument.Rows = Rows;
  return Argument;
}

BlasArgument BlasCall::input(const BlasStorage &Where, hipblasOperation_t Operation, int Rows,
                             int Columns, int Pitch) const {
  if (Operation != HIPBLAS_OP_N)
    std::swap(Rows, Columns);
  return matrix(Role::Input, Where, Rows, Columns, Pitch);
}

BlasArgument BlasCall::scalar(const BlasStorage &Where) const {
  insist(Where.Start, HIPBLAS_STATUS_INVALID_VALUE);
  BlasArgument Argument = vector(Role::Scalar, Where, 1, 1);
  Argument.PassesNumber = false;
  if (Handle.PointerMode == HIPBLAS_POINTER_MODE_HOST)
    Argument.HostValue = loadItem(Argument.Stored, Where.Start);
  return Argument;
}

BlasArgument BlasCall::realScalar(const void *Where) const {
  BlasArgument Argument = scalar(BlasStorage(Where).of(realType()));
  Argument.Native = Argument.Stored;
  return Argument;
}

BlasArgument BlasCall::integers(Role Use, const BlasStorage &Where, int Count) const {
  BlasArgument Argument = vector(Use, Where.of(HIP_R_32I), Count, 1);
  Argument.PassesNumber = false;
  Argument.Native = HIP_R_32I;
  return Argument;
}

BlasArgument BlasCall::workspace(int Count) const {
  BlasArgument Argument = vector(Role::Workspace, {}, std::max(Count, 1), 1);
  Argument.PassesNumber = false;
  return Argument;
}

void BlasCall::submit(const Arguments &List, bool Waits, const Invoker &Invoke) const {
  insist(Batch >= 0, HIPBLAS_STATUS_INVALID_VALUE);
  bool IsRead = true;
  for (const BlasArgument &Argument : List) {
    if (Argument.Use == Role::Scalar)
      IsRead = Argument.HostValue.value_or(0) != 0.0;
    bool Needed = Argument.Use == Role::Input
                      ? IsRead
                      : Argument.Use == Role::Output || Argument.Use == Role::Update;
    insist(Argument.Where.Start || !Needed || !Argument.Rows || !Argument.Columns || !Batch,
           HIPBLAS_STATUS_INVALID_VALUE);
  }
  auto Work = [List = List, Invoke, Count = Batch](const LibraryCall &Call) mutable {
    for (int Index = 0; Index < Count; ++Index) {
      std::vector<BoundArgument> Bound;
      Bound.reserve(List.size());
      std::vector<void *> Pointers;
      bool Counts = true;
      for (BlasArgument &Argument : List) {
        bool IsScalar = Argument.Use == Role::Scalar;
        Bound.emplace_back(Argument, Index, Counts || IsScalar, Call);
        if (IsScalar)
          Counts = loadItem(Argument.Native, Bound.back().data()) != 0.0;
        if (Argument.Use != Role::Value)
          Pointers.push_back(Bound.back().data());
        if (Argument.PassesNumber)
          Pointers.push_back(&Argument.Number);
      }
      Pointers.resize(MostArguments, bytesAt(1));
      Invoke(Call, Pointers.data());
      for (BoundArgument &Argument : Bound)
        Argument.writeBack();
    }
  };
  insist((Waits ? LibraryCall::submitAndWait : LibraryCall::submit)(Name, Handle.Stream, Work),
         HIPBLAS_STATUS_INTERNAL_ERROR);
}

void BlasCall::run(const std::string &Stem, const Arguments &List) const {
  submit(List, false,
         [Found = findRoutine(letter() + Stem, Name)](const LibraryCall &, void *const *Pointers) {
           callFortran<void>(Found, Pointers);
         });
}

void BlasCall::run(Routine Body, const Arguments &List) const {
  submit(List, false, [Body](const LibraryCall &, void *const *Pointers) { Body(Pointers); });
}

void BlasCall::evaluate(const std::string &Function, const Arguments &List, hipDataType Returned,
                        const BlasStorage &Result) const {
  insist(Result.Start, HIPBLAS_STATUS_INVALID_VALUE);
  bool ForHost = Handle.PointerMode == HIPBLAS_POINTER_MODE_HOST;
  void *Found = findRoutine(Function, Name), *To = const_cast<void *>(Result.Start);
  hipDataType Wanted = Result.Type.value_or(Returned);
  submit(List, ForHost, [=](const LibraryCall &Call, void *const *Pointers) {
    Complex Value = Returned == HIP_R_32I   ? Complex(callFortran<i32>(Found, Pointers))
                    : Returned == HIP_R_32F ? Complex(callFortran<f32>(Found, Pointers))
                    : Returned == HIP_R_64F ? Complex(callFortran<f64>(Found, Pointers))
                    : Returned == HIP_C_32F
                        ? Complex(callFortran<std::complex<f32>>(Found, Pointers))
                        : callFortran<Complex>(Found, Pointers);
    if (!ForHost)
      Call.write(To, sizeOf(Wanted));
    storeItem(Wanted, To, Value);
  });
}

} // namespace hipshift::sim
