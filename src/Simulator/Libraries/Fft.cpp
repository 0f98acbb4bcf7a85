// hipFFT, on Eigen's transform of one dimension. All of it is computed in double precision.

#include "Simulator/Libraries/LibraryCall.h"
#include <hipfft/hipfft.h>
#include <unsupported/Eigen/FFT>

using namespace hipshift::sim;

namespace {

using Complex = std::complex<f64>;
/// The slowest dimension first. A transform of fewer dimensions starts with ones.
using Shape = std::array<i64, 3>;

/// Where the items of one side of a transform lie, in items.
struct Layout {
  Shape Room{1, 1, 1};
  i64 Step = 1, Distance = 0;

  i64 row(i64 Number, const Shape &Size) const {
    i64 Rows = Size[0] * Size[1];
    return Number / Rows * Distance +
           (Number % Rows / Size[1] * Room[1] + Number % Size[1]) * Room[2] * Step;
  }
};

struct Transform {
  hipfftType Type;
  Shape Size{1, 1, 1};
  i64 Batch;
  std::optional<Layout> In, Out; ///< If the program gave them.

  bool isDouble() const { return Type == HIPFFT_Z2Z || Type == HIPFFT_D2Z || Type == HIPFFT_Z2D; }
  bool isFromReals() const { return Type == HIPFFT_R2C || Type == HIPFFT_D2Z; }
  bool isToReals() const { return Type == HIPFFT_C2R || Type == HIPFFT_Z2D; }
  /// The spectrum of real numbers is symmetric, so only half of it is stored.
  i64 bins() const { return isFromReals() || isToReals() ? Size[2] / 2 + 1 : Size[2]; }
};

/// The input or the output of one run.
struct Side {
  Side(const Transform &Plan, void *Data, bool IsReal, const std::optional<Layout> &Given,
       bool InPlace)
      : Data(static_cast<u8 *>(Data)), IsReal(IsReal), IsDouble(Plan.isDouble()),
        Length(IsReal ? Plan.Size[2] : Plan.bins()),
        ItemBytes(i64(IsDouble ? 8 : 4) * (IsReal ? 1 : 2)) {
    // In place, a row of real numbers has the room of its spectrum.
    i64 Room = IsReal && InPlace ? 2 * Plan.bins() : Length;
    Where = Given.value_or(
        Layout{{Plan.Size[0], Plan.Size[1], Room}, 1, Plan.Size[0] * Plan.Size[1] * Room});
  }

  u8 *at(i64 Item) const { return Data + Item * ItemBytes; }
  Complex load(i64 Item) const {
    if (IsReal)
      return IsDouble ? readAs<f64>(at(Item)) : readAs<f32>(at(Item));
    return IsDouble ? readAs<Complex>(at(Item)) : Complex(readAs<std::complex<f32>>(at(Item)));
  }
  void store(i64 Item, Complex Value) const {
    std::complex<f32> Narrow(Value);
    std::memcpy(at(Item), IsDouble ? static_cast<void *>(&Value) : &Narrow, ItemBytes);
  }

  u8 *Data;
  bool IsReal, IsDouble;
  i64 Length, ItemBytes;
  Layout Where;
};

/// Transforms each line of Length items that lie Step apart, unscaled.
void transformLines(std::vector<Complex> &Items, i64 Length, i64 Step, bool Forward) {
  if (Length == 1)
    return;
  Eigen::FFT<f64> Fourier;
  Fourier.SetFlag(Eigen::FFT<f64>::Unscaled);
  std::vector<Complex> Line(Length), Result(Length);
  for (i64 Number = 0; Number < i64(Items.size()) / Length; ++Number) {
    Complex *First = &Items[Number / Step * Step * Length + Number % Step];
    for (i64 Index = 0; Index < Length; ++Index)
      Line[Index] = First[Index * Step];
    if (Forward)
      Fourier.fwd(Result.data(), Line.data(), Length);
    else
      Fourier.inv(Result.data(), Line.data(), Length);
    for (i64 Index = 0; Index < Length; ++Index)
      First[Index * Step] = Result[Index];
  }
}

void compute(const Transform &Plan, const Side &In, const Side &Out, bool Forward, f64 Scale,
             const LibraryCall &Call) {
  auto [Depth, Height, Width] = Plan.Size;
  i64 Rows = Plan.Batch * Depth * Height;
  Call.read(In.Data, (In.Where.row(Rows - 1, Plan.Size) + (In.Length - 1) * In.Where.Step + 1) *
                         In.ItemBytes);
  std::vector<Complex> Items(Rows * Width);
  for (i64 Row = 0; Row < Rows; ++Row)
    for (i64 Index = 0, First = In.Where.row(Row, Plan.Size); Index < In.Length; ++Index)
      Items[Row * Width + Index] = In.load(First + Index * In.Where.Step);

  transformLines(Items, Depth, Height * Width, Forward);
  transformLines(Items, Height, Width, Forward);
  for (i64 Row = 0; Row < Rows; ++Row)
    for (i64 Index = In.Length; Index < Width; ++Index)
      Items[Row * Width + Index] = std::conj(Items[Row * Width + Width - Index]);
  transformLines(Items, Width, 1, Forward);

  i64 Span = Out.Where.row(Rows - 1, Plan.Size) + (Out.Length - 1) * Out.Where.Step + 1;
  bool HasGaps = Span != Rows * Out.Length;
  if (!HasGaps)
    Call.write(Out.Data, Span * Out.ItemBytes);
  for (i64 Row = 0; Row < Rows; ++Row) {
    i64 First = Out.Where.row(Row, Plan.Size);
    if (HasGaps)
      Call.write(Out.at(First), Out.ItemBytes, Out.Length, Out.Where.Step * Out.ItemBytes);
    for (i64 Index = 0; Index < Out.Length; ++Index)
      Out.store(First + Index * Out.Where.Step, Items[Row * Width + Index] * Scale);
  }
}

/// rocFFT keeps device memory between plans, until it is shut down.
struct KeptMemory {
  std::optional<u64> Resets; ///< How many there had been when it took that memory.
};

} // namespace

struct hipfftHandle_t {
  std::optional<Transform> Planned;
  hipStream_t Stream = nullptr;
  f64 Scale = 1;
};

namespace {

/// A handle is a pointer, which hipFFT follows unchecked.
hipfftHandle_t &planOf(hipfftHandle Plan) {
  insist(Plan, HIPFFT_INVALID_PLAN);
  if (!handles<hipfftHandle_t>().all().contains(Plan))
    stop(Finding::DeviceFault, {{"this FFT handle is unset or destroyed, which crashes hipFFT",
                                 HostTrace::take().place()}});
  return *Plan;
}

template <class Body> hipfftResult withPlan(hipfftHandle Plan, Body Run) {
  return libraryApi<hipfftResult>([&] { Run(planOf(Plan)); });
}

template <class Int> Shape shapeOf(int Rank, const Int *Sizes) {
  Shape Result{1, 1, 1};
  std::copy_n(Sizes, Rank, Result.end() - Rank);
  return Result;
}

/// The simulator needs no room to work in, but programs allocate what they are told.
hipfftResult giveWorkSize(size_t *Bytes) {
  if (Bytes)
    *Bytes = PageBytes;
  return HIPFFT_SUCCESS;
}

template <class Int>
hipfftResult makePlan(hipfftHandle Handle, int Rank, const Int *Sizes, const Int *InRoom,
                      Int InStep, Int InDistance, const Int *OutRoom, Int OutStep, Int OutDistance,
                      hipfftType Type, Int Batch, size_t *WorkSize) {
  return withPlan(Handle, [&](hipfftHandle_t &Plan) {
    insist(Rank >= 1 && Rank <= 3 && Sizes && !InRoom == !OutRoom &&
               std::min({InStep, InDistance, OutStep, OutDistance}) >= 0,
           HIPFFT_INVALID_VALUE);
    Transform Made{Type, shapeOf(Rank, Sizes), Batch};
    insist(Batch > 0 && std::ranges::min(Made.Size) > 0, HIPFFT_INVALID_SIZE);
    insist(Type == HIPFFT_C2C || Made.isDouble() || Made.isFromReals() || Made.isToReals(),
           HIPFFT_NOT_IMPLEMENTED);
    if (InRoom) {
      Made.In = {shapeOf(Rank, InRoom), InStep, InDistance};
      Made.Out = {shapeOf(Rank, OutRoom), OutStep, OutDistance};
      insist(std::ranges::min(Made.In->Room) >= 0 && std::ranges::min(Made.Out->Room) >= 0,
             HIPFFT_INVALID_SIZE);
    }
    u64 Resets = the<Settings>().Resets;
    if (std::exchange(the<KeptMemory>().Resets, Resets).value_or(Resets) != Resets)
      stop(Finding::UseAfterFree, {{"this FFT plan needs memory that rocFFT kept from an earlier "
                                    "one, and hipDeviceReset has freed",
                                    HostTrace::take().place()}});
    Plan.Planned = Made;
    giveWorkSize(WorkSize);
  });
}

hipfftResult makePackedPlan(hipfftHandle Plan, std::initializer_list<int> Sizes, hipfftType Type,
                            int Batch, size_t *WorkSize) {
  if (std::ranges::min(Sizes) < 0)
    return HIPFFT_INVALID_SIZE;
  return makePlan<int>(Plan, Sizes.size(), Sizes.begin(), nullptr, 1, 0, nullptr, 1, 0, Type, Batch,
                       WorkSize);
}

hipfftResult execute(const char *Name, hipfftHandle Handle, hipfftType Type, void *From, void *To,
                     int Direction) {
  return withPlan(Handle, [&](hipfftHandle_t &Plan) {
    insist(Plan.Planned && From && To &&
               (Direction == HIPFFT_FORWARD || Direction == HIPFFT_BACKWARD),
           HIPFFT_EXEC_FAILED);
    const Transform &Planned = *Plan.Planned;
    if (Planned.Type != Type)
      unsupported(format("%s with a plan of another type", Name));
    Side In(Planned, From, Planned.isFromReals(), Planned.In, From == To);
    Side Out(Planned, To, Planned.isToReals(), Planned.Out, From == To);
    auto Work = [=, Scale = Plan.Scale](const LibraryCall &Call) {
      compute(Planned, In, Out, Direction == HIPFFT_FORWARD, Scale, Call);
    };
    insist(LibraryCall::submit(Name, Plan.Stream, Work), HIPFFT_EXEC_FAILED);
  });
}

} // namespace

extern "C" {

hipfftResult hipfftCreate(hipfftHandle *Plan) {
  return libraryApi<hipfftResult>([&] {
    insist(Plan, HIPFFT_INVALID_VALUE);
    *Plan = handles<hipfftHandle_t>().create();
  });
}
hipfftResult hipfftDestroy(hipfftHandle Plan) {
  return !Plan ? HIPFFT_SUCCESS : withPlan(Plan, [](hipfftHandle_t &Found) {
    handles<hipfftHandle_t>().destroy(&Found);
  });
}
hipfftResult hipfftSetStream(hipfftHandle Plan, hipStream_t Stream) {
  return withPlan(Plan, [&](hipfftHandle_t &Found) { Found.Stream = Stream; });
}
hipfftResult hipfftExtPlanScaleFactor(hipfftHandle Plan, double Scale) {
  return withPlan(Plan, [&](hipfftHandle_t &Found) { Found.Scale = Scale; });
}
hipfftResult hipfftSetAutoAllocation(hipfftHandle Plan, int) {
  return withPlan(Plan, [](hipfftHandle_t &) {});
}
hipfftResult hipfftSetWorkArea(hipfftHandle Plan, void *) {
  return withPlan(Plan, [](hipfftHandle_t &) {});
}

hipfftResult hipfftMakePlan1d(hipfftHandle Plan, int X, hipfftType Type, int Batch,
                              size_t *WorkSize) {
  return makePackedPlan(Plan, {X}, Type, Batch, WorkSize);
}
hipfftResult hipfftMakePlan2d(hipfftHandle Plan, int X, int Y, hipfftType Type, size_t *WorkSize) {
  return makePackedPlan(Plan, {X, Y}, Type, 1, WorkSize);
}
hipfftResult hipfftMakePlan3d(hipfftHandle Plan, int X, int Y, int Z, hipfftType Type,
                              size_t *WorkSize) {
  return makePackedPlan(Plan, {X, Y, Z}, Type, 1, WorkSize);
}
hipfftResult hipfftMakePlanMany(hipfftHandle Plan, int Rank, int *Sizes, int *InRoom, int InStep,
                                int InDistance, int *OutRoom, int OutStep, int OutDistance,
                                hipfftType Type, int Batch, size_t *WorkSize) {
  return makePlan(Plan, Rank, Sizes, InRoom, InStep, InDistance, OutRoom, OutStep, OutDistance,
                  Type, Batch, WorkSize);
}
hipfftResult hipfftMakePlanMany64(hipfftHandle Plan, int Rank, long long *Sizes, long long *InRoom,
                                  long long InStep, long long InDistance, long long *OutRoom,
                                  long long OutStep, long long OutDistance, hipfftType Type,
                                  long long Batch, size_t *WorkSize) {
  return makePlan(Plan, Rank, Sizes, InRoom, InStep, InDistance, OutRoom, OutStep, OutDistance,
                  Type, Batch, WorkSize);
}

hipfftResult hipfftPlan1d(hipfftHandle *Plan, int X, hipfftType Type, int Batch) {
  hipfftResult Status = hipfftCreate(Plan);
  return Status ? Status : hipfftMakePlan1d(*Plan, X, Type, Batch, nullptr);
}
hipfftResult hipfftPlan2d(hipfftHandle *Plan, int X, int Y, hipfftType Type) {
  hipfftResult Status = hipfftCreate(Plan);
  return Status ? Status : hipfftMakePlan2d(*Plan, X, Y, Type, nullptr);
}
hipfftResult hipfftPlan3d(hipfftHandle *Plan, int X, int Y, int Z, hipfftType Type) {
  hipfftResult Status = hipfftCreate(Plan);
  return Status ? Status : hipfftMakePlan3d(*Plan, X, Y, Z, Type, nullptr);
}
hipfftResult hipfftPlanMany(hipfftHandle *Plan, int Rank, int *Sizes, int *InRoom, int InStep,
                            int InDistance, int *OutRoom, int OutStep, int OutDistance,
                            hipfftType Type, int Batch) {
  hipfftResult Status = hipfftCreate(Plan);
  return Status ? Status
                : hipfftMakePlanMany(*Plan, Rank, Sizes, InRoom, InStep, InDistance, OutRoom,
                                     OutStep, OutDistance, Type, Batch, nullptr);
}

hipfftResult hipfftGetSize(hipfftHandle, size_t *Bytes) { return giveWorkSize(Bytes); }
hipfftResult hipfftGetSize1d(hipfftHandle, int, hipfftType, int, size_t *Bytes) {
  return giveWorkSize(Bytes);
}
hipfftResult hipfftGetSize2d(hipfftHandle, int, int, hipfftType, size_t *Bytes) {
  return giveWorkSize(Bytes);
}
hipfftResult hipfftGetSize3d(hipfftHandle, int, int, int, hipfftType, size_t *Bytes) {
  return giveWorkSize(Bytes);
}
hipfftResult hipfftGetSizeMany(hipfftHandle, int, int *, int *, int, int, int *, int, int,
                               hipfftType, int, size_t *Bytes) {
  return giveWorkSize(Bytes);
}
hipfftResult hipfftEstimate1d(int, hipfftType, int, size_t *Bytes) { return giveWorkSize(Bytes); }
hipfftResult hipfftEstimate2d(int, int, hipfftType, size_t *Bytes) { return giveWorkSize(Bytes); }
hipfftResult hipfftEstimate3d(int, int, int, hipfftType, size_t *Bytes) {
  return giveWorkSize(Bytes);
}
hipfftResult hipfftEstimateMany(int, int *, int *, int, int, int *, int, int, hipfftType, int,
                                size_t *Bytes) {
  return giveWorkSize(Bytes);
}

hipfftResult hipfftExecC2C(hipfftHandle Plan, hipfftComplex *From, hipfftComplex *To,
                           int Direction) {
  return execute(__func__, Plan, HIPFFT_C2C, From, To, Direction);
}
hipfftResult hipfftExecR2C(hipfftHandle Plan, hipfftReal *From, hipfftComplex *To) {
  return execute(__func__, Plan, HIPFFT_R2C, From, To, HIPFFT_FORWARD);
}
hipfftResult hipfftExecC2R(hipfftHandle Plan, hipfftComplex *From, hipfftReal *To) {
  return execute(__func__, Plan, HIPFFT_C2R, From, To, HIPFFT_BACKWARD);
}
hipfftResult hipfftExecZ2Z(hipfftHandle Plan, hipfftDoubleComplex *From, hipfftDoubleComplex *To,
                           int Direction) {
  return execute(__func__, Plan, HIPFFT_Z2Z, From, To, Direction);
}
hipfftResult hipfftExecD2Z(hipfftHandle Plan, hipfftDoubleReal *From, hipfftDoubleComplex *To) {
  return execute(__func__, Plan, HIPFFT_D2Z, From, To, HIPFFT_FORWARD);
}
hipfftResult hipfftExecZ2D(hipfftHandle Plan, hipfftDoubleComplex *From, hipfftDoubleReal *To) {
  return execute(__func__, Plan, HIPFFT_Z2D, From, To, HIPFFT_BACKWARD);
}

// hipFFT brings rocFFT with it. Both of these return 0 for success.
[[gnu::visibility("default")]] int startRocfft() __asm__("rocfft_setup");
[[gnu::visibility("default")]] int stopRocfft() __asm__("rocfft_cleanup");
int startRocfft() { return 0; }
int stopRocfft() {
  return libraryApi<hipfftResult>([] { the<KeptMemory>() = {}; });
}

} // extern "C"
