#include "Simulator/Runtime/Copy.h"
#include "Simulator/Check/Checks.h"
#include "Simulator/Runtime/Module.h"

using namespace hipshift::sim;

namespace {

/// One side of a copy or a fill: rows in slices.
struct Box {
  u8 *Start;
  size_t Pitch, SlicePitch;

  Box(const void *Start, size_t Pitch = 0, size_t SlicePitch = 0)
      : Start(static_cast<u8 *>(const_cast<void *>(Start))), Pitch(Pitch), SlicePitch(SlicePitch) {}
  Box(hipPitchedPtr Whole, hipPos At) : Box(Whole.ptr, Whole.pitch, Whole.pitch * Whole.ysize) {
    Start = row(At.y, At.z) + At.x;
  }

  u8 *row(size_t Y, size_t Z) const { return Start + Z * SlicePitch + Y * Pitch; }

  /// Returns whether the runtime knows the memory, in which case all of the box must be inside it.
  bool check(hipExtent Size) const {
    require(Start);
    require(Size.height == 1 || Size.width <= Pitch, hipErrorInvalidPitchValue);
    const MemoryRegion *Region = the<MemoryMap>().find(Start);
    require(!Region ||
            Region->holds(u64(Start), row(Size.height - 1, Size.depth - 1) + Size.width - Start));
    return Region;
  }
};

bool isEmpty(hipExtent Size) { return !Size.width || !Size.height || !Size.depth; }

template <class Visitor>
StreamWork forEachRow(hipGraphNodeType Type, hipExtent Size, Visitor Visit) {
  return {Type, [=] {
            for (size_t Z = 0; Z < Size.depth && Size.width; ++Z)
              for (size_t Y = 0; Y < Size.height; ++Y)
                Visit(Y, Z);
          }};
}

/// As in HIP, the pointers decide the direction, whatever Kind says.
StreamWork planBoxCopy(Box To, Box From, hipExtent Size, hipMemcpyKind Kind) {
  if (!isEmpty(Size)) {
    require(unsigned(Kind) <= hipMemcpyDefault || Kind == hipMemcpyDeviceToDeviceNoCU,
            hipErrorInvalidMemcpyDirection);
    bool ToKnown = To.check(Size), FromKnown = From.check(Size);
    require(ToKnown || FromKnown || Kind == hipMemcpyHostToHost || Kind == hipMemcpyDefault);
  }
  return forEachRow(hipGraphNodeTypeMemcpy, Size, [=](size_t Y, size_t Z) {
    the<Waits>().copy(To.row(Y, Z), From.row(Y, Z), Size.width);
  });
}

/// The width is in bytes.
StreamWork planBoxFill(Box To, hipExtent Size, u32 Value, size_t ValueSize = 1) {
  require(isEmpty(Size) || To.check(Size));
  return forEachRow(hipGraphNodeTypeMemset, Size, [=](size_t Y, size_t Z) {
    markSet(To.row(Y, Z), Size.width);
    if (ValueSize == 1)
      std::memset(To.row(Y, Z), Value, Size.width);
    else
      for (size_t X = 0; X < Size.width; X += ValueSize)
        std::memcpy(To.row(Y, Z) + X, &Value, ValueSize);
  });
}

hipError_t fill(void *To, u32 Value, size_t ValueSize, size_t Count, hipStream_t Stream) {
  return submit(Stream,
                [&] { return planBoxFill(To, {Count * ValueSize, 1, 1}, Value, ValueSize); });
}

u8 *placeInSymbol(const void *Symbol, size_t Offset, size_t Size) {
  std::span<u8> Variable = variableOf(Symbol);
  require(Offset <= Variable.size() && Size <= Variable.size() - Offset);
  return Variable.data() + Offset;
}

#if HIP_VERSION_MAJOR < 7
using HostSource = void *;
#else
using HostSource = const void *;
#endif

} // namespace

StreamWork hipshift::sim::planCopy(void *To, const void *From, size_t Size, hipMemcpyKind Kind) {
  return planBoxCopy(To, From, {Size, 1, 1}, Kind);
}

StreamWork hipshift::sim::planCopy(const hipMemcpy3DParms *Copy) {
  require(Copy && !Copy->srcArray && !Copy->dstArray);
  return planBoxCopy({Copy->dstPtr, Copy->dstPos}, {Copy->srcPtr, Copy->srcPos}, Copy->extent,
                     Copy->kind);
}

StreamWork hipshift::sim::planFill(const hipMemsetParams *Fill) {
  require(Fill && (Fill->elementSize == 1 || Fill->elementSize == 2 || Fill->elementSize == 4));
  return planBoxFill({Fill->dst, Fill->pitch}, {Fill->width * Fill->elementSize, Fill->height, 1},
                     Fill->value, Fill->elementSize);
}

extern "C" {

hipError_t hipMemcpyAsync(void *To, const void *From, size_t Size, hipMemcpyKind Kind,
                          hipStream_t Stream) {
  return submit(Stream, [&] { return planCopy(To, From, Size, Kind); });
}
hipError_t hipMemcpyWithStream(void *To, const void *From, size_t Size, hipMemcpyKind Kind,
                               hipStream_t Stream) {
  return blocking(Stream, [&] { return hipMemcpyAsync(To, From, Size, Kind, Stream); });
}
hipError_t hipMemcpy(void *To, const void *From, size_t Size, hipMemcpyKind Kind) {
  return blocking(nullptr, [&] { return hipMemcpyAsync(To, From, Size, Kind, nullptr); });
}
hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t To, HostSource From, size_t Size, hipStream_t Stream) {
  return hipMemcpyAsync(To, From, Size, hipMemcpyHostToDevice, Stream);
}
hipError_t hipMemcpyDtoHAsync(void *To, hipDeviceptr_t From, size_t Size, hipStream_t Stream) {
  return hipMemcpyAsync(To, From, Size, hipMemcpyDeviceToHost, Stream);
}
hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t To, hipDeviceptr_t From, size_t Size,
                              hipStream_t Stream) {
  return hipMemcpyAsync(To, From, Size, hipMemcpyDeviceToDevice, Stream);
}
hipError_t hipMemcpyHtoD(hipDeviceptr_t To, HostSource From, size_t Size) {
  return blocking(nullptr, [&] { return hipMemcpyHtoDAsync(To, From, Size, nullptr); });
}
hipError_t hipMemcpyDtoH(void *To, hipDeviceptr_t From, size_t Size) {
  return blocking(nullptr, [&] { return hipMemcpyDtoHAsync(To, From, Size, nullptr); });
}
hipError_t hipMemcpyDtoD(hipDeviceptr_t To, hipDeviceptr_t From, size_t Size) {
  return blocking(nullptr, [&] { return hipMemcpyDtoDAsync(To, From, Size, nullptr); });
}
hipError_t hipMemcpyPeerAsync(void *To, int ToDevice, const void *From, int FromDevice, size_t Size,
                              hipStream_t Stream) {
  return submit(Stream, [&] {
    requireDevice(ToDevice | FromDevice);
    return planCopy(To, From, Size, hipMemcpyDeviceToDevice);
  });
}
hipError_t hipMemcpyPeer(void *To, int ToDevice, const void *From, int FromDevice, size_t Size) {
  return blocking(
      nullptr, [&] { return hipMemcpyPeerAsync(To, ToDevice, From, FromDevice, Size, nullptr); });
}

hipError_t hipMemcpy2DAsync(void *To, size_t ToPitch, const void *From, size_t FromPitch,
                            size_t Width, size_t Height, hipMemcpyKind Kind, hipStream_t Stream) {
  return submit(Stream, [&] {
    return planBoxCopy({To, ToPitch}, {From, FromPitch}, {Width, Height, 1}, Kind);
  });
}
hipError_t hipMemcpy2D(void *To, size_t ToPitch, const void *From, size_t FromPitch, size_t Width,
                       size_t Height, hipMemcpyKind Kind) {
  return blocking(nullptr, [&] {
    return hipMemcpy2DAsync(To, ToPitch, From, FromPitch, Width, Height, Kind, nullptr);
  });
}
hipError_t hipMemcpyParam2DAsync(const hip_Memcpy2D *Copy, hipStream_t Stream) {
  auto Side = [](hipMemoryType Type, const void *Host, void *Device, size_t Pitch, size_t X,
                 size_t Y) {
    require(Type != hipMemoryTypeArray);
    return Box(Box(Type == hipMemoryTypeHost ? Host : Device, Pitch).row(Y, 0) + X, Pitch);
  };
  return submit(Stream, [&] {
    require(Copy);
    Box To = Side(Copy->dstMemoryType, Copy->dstHost, Copy->dstDevice, Copy->dstPitch,
                  Copy->dstXInBytes, Copy->dstY);
    Box From = Side(Copy->srcMemoryType, Copy->srcHost, Copy->srcDevice, Copy->srcPitch,
                    Copy->srcXInBytes, Copy->srcY);
    return planBoxCopy(To, From, {Copy->WidthInBytes, Copy->Height, 1}, hipMemcpyDefault);
  });
}
hipError_t hipMemcpyParam2D(const hip_Memcpy2D *Copy) {
  return blocking(nullptr, [&] { return hipMemcpyParam2DAsync(Copy, nullptr); });
}
hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms *Copy, hipStream_t Stream) {
  return submit(Stream, [&] { return planCopy(Copy); });
}
hipError_t hipMemcpy3D(const hipMemcpy3DParms *Copy) {
  return blocking(nullptr, [&] { return hipMemcpy3DAsync(Copy, nullptr); });
}

hipError_t hipMemcpyToSymbolAsync(const void *Symbol, const void *From, size_t Size, size_t Offset,
                                  hipMemcpyKind Kind, hipStream_t Stream) {
  return submit(Stream, [&] {
    require(Kind != hipMemcpyHostToHost && Kind != hipMemcpyDeviceToHost,
            hipErrorInvalidMemcpyDirection);
    return planCopy(placeInSymbol(Symbol, Offset, Size), From, Size, Kind);
  });
}
hipError_t hipMemcpyFromSymbolAsync(void *To, const void *Symbol, size_t Size, size_t Offset,
                                    hipMemcpyKind Kind, hipStream_t Stream) {
  return submit(Stream, [&] {
    require(Kind != hipMemcpyHostToHost && Kind != hipMemcpyHostToDevice,
            hipErrorInvalidMemcpyDirection);
    return planCopy(To, placeInSymbol(Symbol, Offset, Size), Size, Kind);
  });
}
hipError_t hipMemcpyToSymbol(const void *Symbol, const void *From, size_t Size, size_t Offset,
                             hipMemcpyKind Kind) {
  return blocking(
      nullptr, [&] { return hipMemcpyToSymbolAsync(Symbol, From, Size, Offset, Kind, nullptr); });
}
hipError_t hipMemcpyFromSymbol(void *To, const void *Symbol, size_t Size, size_t Offset,
                               hipMemcpyKind Kind) {
  return blocking(
      nullptr, [&] { return hipMemcpyFromSymbolAsync(To, Symbol, Size, Offset, Kind, nullptr); });
}

hipError_t hipMemset(void *To, int Value, size_t Size) {
  return blocking(nullptr, [&] { return fill(To, Value, 1, Size, nullptr); });
}
hipError_t hipMemsetD8(hipDeviceptr_t To, unsigned char Value, size_t Count) {
  return blocking(nullptr, [&] { return fill(To, Value, 1, Count, nullptr); });
}
hipError_t hipMemsetD16(hipDeviceptr_t To, unsigned short Value, size_t Count) {
  return blocking(nullptr, [&] { return fill(To, Value, 2, Count, nullptr); });
}
hipError_t hipMemsetD32(hipDeviceptr_t To, int Value, size_t Count) {
  return blocking(nullptr, [&] { return fill(To, Value, 4, Count, nullptr); });
}
hipError_t hipMemsetAsync(void *To, int Value, size_t Size, hipStream_t Stream) {
  return fill(To, Value, 1, Size, Stream);
}
hipError_t hipMemsetD8Async(hipDeviceptr_t To, unsigned char Value, size_t Count,
                            hipStream_t Stream) {
  return fill(To, Value, 1, Count, Stream);
}
hipError_t hipMemsetD16Async(hipDeviceptr_t To, unsigned short Value, size_t Count,
                             hipStream_t Stream) {
  return fill(To, Value, 2, Count, Stream);
}
hipError_t hipMemsetD32Async(hipDeviceptr_t To, int Value, size_t Count, hipStream_t Stream) {
  return fill(To, Value, 4, Count, Stream);
}
hipError_t hipMemset2DAsync(void *To, size_t Pitch, int Value, size_t Width, size_t Height,
                            hipStream_t Stream) {
  return submit(Stream, [&] { return planBoxFill({To, Pitch}, {Width, Height, 1}, Value); });
}
hipError_t hipMemset2D(void *To, size_t Pitch, int Value, size_t Width, size_t Height) {
  return blocking(nullptr,
                  [&] { return hipMemset2DAsync(To, Pitch, Value, Width, Height, nullptr); });
}
hipError_t hipMemset3DAsync(hipPitchedPtr To, int Value, hipExtent Size, hipStream_t Stream) {
  return submit(Stream, [&] { return planBoxFill({To, hipPos{}}, Size, Value); });
}
hipError_t hipMemset3D(hipPitchedPtr To, int Value, hipExtent Size) {
  return blocking(nullptr, [&] { return hipMemset3DAsync(To, Value, Size, nullptr); });
}

} // extern "C"
