// SPDX-License-Identifier: MIT-0
// What an NVIDIA texture unit computes, in software. The fixed-point steps are those measured on an
// H100: they give its bits where the programming guide promises only 8-bit weights.
#ifndef HIPSHIFT_TEX_SAMPLING_H
#define HIPSHIFT_TEX_SAMPLING_H

#include "tex_handles.h"

#if HIPSHIFT_FOR_AMD && defined(__cplusplus)
namespace hipshift {
namespace sampling {

/// The parts of a scalar or vector that is a texel, or the result of a read. Host files need this
/// too, for the format of a reference.
template <class Type> struct Parts {
  using Element = Type;
  static constexpr int Channels = 1;
};
template <class Type, unsigned Count> struct Parts<HIP_vector_type<Type, Count>> {
  using Element = Type;
  static constexpr int Channels = Count;
};
template <class Type> struct Parts<const Type> : Parts<Type> {};

#ifdef __HIP__

// A description does not change while a kernel runs, so its loads may leave loops.
#ifdef __HIP_DEVICE_COMPILE__
using Image = const __attribute__((address_space(4))) hipshift_Image;
using Level = const __attribute__((address_space(4))) hipshift_Level;
template <class Type> using InMemory = __attribute__((address_space(1))) Type;
#else
using Image = const hipshift_Image;
using Level = const hipshift_Level;
template <class Type> using InMemory = Type;
#endif

__device__ inline Image &imageOf(unsigned long long Handle) { return *(Image *)Handle; }
__device__ inline float asFloat(unsigned Bits) { return __builtin_bit_cast(float, Bits); }
__device__ inline unsigned bitsOf(float Value) { return __builtin_bit_cast(unsigned, Value); }
__device__ inline int clamped(int Value, int Least, int Most) {
  return Value < Least ? Least : Value > Most ? Most : Value;
}

/// The bytes of a texel, or the four results of a read.
using Words = unsigned __attribute__((ext_vector_type(4)));

/// Where to sample. Layer counts the faces of cubes too.
struct Place {
  float At[3];
  unsigned Layer = 0;
  bool IsOnCube = false;
};

__device__ inline Words load(Image &In, const char *Address) {
  using Pair = unsigned __attribute__((ext_vector_type(2)));
  const auto At = (unsigned long long)Address;
  if (In.TexelBytes == 4)
    return {*(InMemory<unsigned> *)At, 0, 0, 0};
  if (In.TexelBytes == 16)
    return *(InMemory<Words> *)At;
  if (In.TexelBytes == 8) {
    const Pair Both = *(InMemory<Pair> *)At;
    return {Both.x, Both.y, 0, 0};
  }
  return {In.TexelBytes == 2 ? unsigned(*(InMemory<unsigned short> *)At)
                             : *(InMemory<unsigned char> *)At,
          0, 0, 0};
}

/// A negative index stands for the border.
__device__ inline Words texel(Image &In, Level &Of, int X, int Y, int Slice) {
  if ((X | Y | Slice) < 0)
    return {In.Border[0], In.Border[1], In.Border[2], In.Border[3]};
  return load(In, Of.Texels + (size_t(unsigned(Slice)) * Of.Size[1] + unsigned(Y)) * Of.Pitch +
                      size_t(unsigned(X)) * In.TexelBytes);
}

/// The bits of one channel, with their sign extended. A channel that the format lacks is 0.
__device__ inline unsigned channelOf(Image &In, Words Texel, int Channel) {
  if (In.ChannelBits == 32)
    return Texel[Channel];
  const unsigned Unused = 32 - In.ChannelBits;
  const unsigned Top =
      unsigned((Texel.x | (unsigned long long)Texel.y << 32) >> Channel * In.ChannelBits) << Unused;
  return In.Reading == hipshift_AsSigned || In.Reading == hipshift_AsSignedFraction
             ? int(Top) >> Unused
             : Top >> Unused;
}

/// A channel as filters see it: a float, or a whole number on the way to a fraction.
__device__ inline float numberOf(Image &In, unsigned Bits, int Channel) {
  if (In.Reading == hipshift_AsFloat)
    return asFloat(Bits);
  if (In.Reading == hipshift_AsHalf)
    return __builtin_bit_cast(_Float16, (unsigned short)Bits);
  if (In.Reading != hipshift_AsSrgb || Channel == 3)
    return int(Bits);
  const float Curved = Bits / 255.0f;
  return 255 *
         (Bits <= 10
              ? Curved / 12.92f
              : __builtin_amdgcn_exp2f(2.4f * __builtin_amdgcn_logf((Curved + 0.055f) / 1.055f)));
}

/// The division is in double so that no flag for fast arithmetic changes the result.
__device__ inline float fraction(float Number, unsigned Bits, bool IsSigned) {
  const double Unit = Bits == 8  ? (IsSigned ? 1.0 / 127 : 1.0 / 255)
                      : IsSigned ? 1.0 / 32767
                                 : 1.0 / 65535;
  return __builtin_fmaxf(float(Number * Unit), -1);
}

/// What a kernel reads of one channel with no filter.
__device__ inline unsigned resultOf(Image &In, Words Texel, int Channel) {
  const unsigned Bits = channelOf(In, Texel, Channel);
  if (In.Reading <= hipshift_AsFloat)
    return Bits;
  const float Number = numberOf(In, Bits, Channel);
  return bitsOf(In.Reading == hipshift_AsHalf
                    ? Number
                    : fraction(Number, In.ChannelBits, In.Reading == hipshift_AsSignedFraction));
}

template <int Channels> __device__ Words resultsOf(Image &In, Words Texel) {
  Words Results = {};
  for (int Channel = 0; Channel < Channels; ++Channel)
    Results[Channel] = resultOf(In, Texel, Channel);
  return Results;
}

/// One coordinate, in 512ths of a texel.
class Axis {
public:
  __device__ Axis(Image &In, Level &Of, const Place &Where, int Index)
      : Size(Of.Size[Index]), Mode(In.AddressModes[Index]) {
    const bool Repeats = Mode == hipAddressModeWrap || Mode == hipAddressModeMirror;
    const float At = Where.At[Index] == Where.At[Index] ? Where.At[Index] : 0;
    if (!In.IsNormalized && !Where.IsOnCube) {
      Mode = Repeats ? hipAddressModeClamp : Mode;
      Position = int(__builtin_floorf(within(At, 1 << 20) * 512));
      return;
    }
    // Every float beyond 2^24 is an even number.
    const float Near = within(At, Repeats ? 1 << 24 : 2);
    const float Periods = Repeats ? 2 * __builtin_truncf(Near / 2) : 0;
    const int Bits = Size <= 1 << 13 ? 21 : Size <= 1 << 16 ? 22 : 23;
    int Fixed = int(__builtin_floorf(__builtin_ldexpf(Near - Periods, Bits)));
    if (Repeats)
      Fixed &= ((Mode == hipAddressModeWrap ? 1 : 2) << Bits) - 1;
    Position = int((long long)Fixed * Size >> (Bits - 9));
  }

  __device__ int nearest() const { return inside(Position >> 9); }
  /// One of the two texels around the coordinate.
  __device__ int neighbour(int Which) const { return inside((between() >> 8) + Which); }
  /// The share of the second, in 256ths.
  __device__ int weight() const {
    return (Mode == hipAddressModeClamp ? clamped(between(), 0, (Size - 1) * 256) : between()) &
           255;
  }

private:
  __device__ static float within(float Value, float Limit) {
    return __builtin_fminf(__builtin_fmaxf(Value, -Limit), Limit);
  }
  __device__ int between() const { return ((Position + 1) >> 1) - 128; }

  __device__ int inside(int Index) const {
    if (Mode == hipAddressModeWrap)
      return Index < 0 ? Size - 1 : Index >= Size ? 0 : Index;
    if (Mode == hipAddressModeBorder)
      return Index < Size ? Index : -1;
    return clamped(Mode == hipAddressModeMirror && Index >= Size ? 2 * Size - 1 - Index : Index, 0,
                   Size - 1);
  }

  int Size;
  unsigned Mode;
  int Position;
};

/// The sums of weighted texels. All the weights of one read add up to 256.
template <int Channels> class Filter {
public:
  __device__ explicit Filter(Image &In) : In(In) {
    for (double &Sum : Sums)
      Sum = -0.0;
  }

  /// Adds the four texels around a point of one slice, with Share in all.
  __device__ void addSquare(Level &Of, const Axis &X, const Axis &Y, int Slice, int Share) {
    const int Right = (X.weight() * Share + 128) >> 8, Left = Share - Right;
    const int LowerLeft = (Left * Y.weight() + 127) >> 8,
              LowerRight = (Right * Y.weight() + 128) >> 8;
    const int Weights[4] = {Left - LowerLeft, Right - LowerRight, LowerLeft, LowerRight};
    Words Texels[4];
#pragma unroll
    for (int Corner = 0; Corner < 4; ++Corner)
      Texels[Corner] = Weights[Corner]
                           ? texel(In, Of, X.neighbour(Corner & 1), Y.neighbour(Corner >> 1), Slice)
                           : Words{};
    add(Texels, Weights);
  }

  /// Floats are aligned to the largest of them, and lose what lies four bits below its last.
  template <int Count>
  __device__ void add(const Words (&Texels)[Count], const int (&Weights)[Count]) {
    const bool IsHalf = In.Reading == hipshift_AsHalf;
#pragma unroll
    for (int Channel = 0; Channel < Channels; ++Channel) {
      float Numbers[Count];
      int Exponent = IsHalf ? 127 - 14 : 0;
#pragma unroll
      for (int Index = 0; Index < Count; ++Index) {
        const unsigned Bits = bitsOf(numberOf(In, channelOf(In, Texels[Index], Channel), Channel));
        const int Own = Bits >> 23 & 255;
        Numbers[Index] = asFloat(!Weights[Index] ? 1u << 31 : Own ? Bits : Bits & 1u << 31);
        Exponent = Own > Exponent ? Own : Exponent;
      }
      const int Shift = 127 + (IsHalf ? 10 : 23) + 4 - Exponent;
      double Sum = -0.0;
#pragma unroll
      for (int Index = 0; Index < Count; ++Index)
        Sum += double(__builtin_truncf(__builtin_ldexpf(Numbers[Index], Shift))) * Weights[Index];
      Sums[Channel] += __builtin_ldexp(Sum, -Shift - 8);
    }
  }

  __device__ Words results() const {
    Words Results = {};
    for (int Channel = 0; Channel < Channels; ++Channel)
      Results[Channel] = bitsOf(In.Reading <= hipshift_AsHalf ? rounded(Sums[Channel])
                                                              : asFraction(Sums[Channel]));
    return Results;
  }

private:
  /// To the precision of the texels, with ties away from zero.
  __device__ float rounded(double Sum) const {
    const int Exponent = int(__builtin_bit_cast(unsigned long long, Sum) >> 52 & 2047) - 1023;
    const int Last = In.Reading == hipshift_AsFloat ? Exponent - 23
                     : Exponent < -14               ? -24
                                                    : Exponent - 10;
    const double Whole =
        __builtin_trunc(__builtin_ldexp(Sum, -Last) + __builtin_copysign(0.5, Sum));
    return Exponent < -126 ? __builtin_copysignf(0, float(Sum))
                           : float(__builtin_ldexp(Whole, Last));
  }

  /// A filtered fraction has 16 bits.
  __device__ float asFraction(double Sum) const {
    const bool IsSigned = In.Reading == hipshift_AsSignedFraction;
    const double Widening = In.ChannelBits == 16 ? 1 : IsSigned ? 32767.0 / 127 : 257;
    return fraction(float(__builtin_floor(Sum * Widening + 0.5)), 16, IsSigned);
  }

  Image &In;
  double Sums[Channels];
};

template <bool IsVolume> __device__ Words nearestTexel(Image &In, Level &Of, const Place &Where) {
  return texel(In, Of, Axis(In, Of, Where, 0).nearest(), Axis(In, Of, Where, 1).nearest(),
               IsVolume ? Axis(In, Of, Where, 2).nearest() : Where.Layer);
}

/// Reads at a mipmap level, given in 256ths. A texture of one dimension is read as a row at y = 0.
template <int Channels, bool IsVolume>
__device__ Words sample(Image &In, const Place &Where, int Detail) {
  const int First = (In.FiltersLevels ? Detail : Detail + 128) >> 8,
            Second = In.FiltersLevels ? Detail & 255 : 0;
  if (!In.Filters && !Second)
    return resultsOf<Channels>(In, nearestTexel<IsVolume>(In, In.Levels[First], Where));
  Filter<Channels> Sums(In);
#pragma nounroll
  for (int Step = 0; Step < (Second ? 2 : 1); ++Step) {
    Level &Of = In.Levels[First + Step];
    const int Share = Step ? Second : 256 - Second;
    if (!In.Filters) {
      const Words Nearest[] = {nearestTexel<IsVolume>(In, Of, Where)};
      const int Weight[] = {Share};
      Sums.add(Nearest, Weight);
      continue;
    }
    const Axis X(In, Of, Where, 0), Y(In, Of, Where, 1), Z(In, Of, Where, 2);
    const int Behind = IsVolume ? (Z.weight() * Share + 127) >> 8 : 0;
#pragma nounroll
    for (int Slice = 0; Slice < (Behind ? 2 : 1); ++Slice)
      Sums.addSquare(Of, X, Y, IsVolume ? Z.neighbour(Slice) : Where.Layer,
                     Slice ? Behind : Share - Behind);
  }
  return Sums.results();
}

/// One channel of the four texels that a filter would read.
__device__ inline Words gather(Image &In, const Place &Where, int Channel) {
  Level &Of = In.Levels[0];
  const Axis X(In, Of, Where, 0), Y(In, Of, Where, 1);
  const auto Corner = [&](int Right, int Lower) {
    return resultOf(In, texel(In, Of, X.neighbour(Right), Y.neighbour(Lower), 0), Channel & 3);
  };
  return {Corner(0, 1), Corner(1, 1), Corner(1, 0), Corner(0, 0)};
}

/// The level to read, in 256ths, where the kernel asks for Wanted.
__device__ inline int detailFor(Image &In, float Wanted) {
  const int Asked =
      int(__builtin_floorf(__builtin_fminf(__builtin_fmaxf(Wanted, -64), 64) * 256)) + In.LevelBias;
  return clamped(clamped(Asked, In.LeastLevel, In.GreatestLevel), 0, (In.LevelCount - 1) * 256);
}

/// The level at which a step along either gradient, or along their diagonals, is one texel.
__device__ inline int detailFor(Image &In, const Place &AlongX, const Place &AlongY) {
  const auto Length = [&](float OfX, float OfY) {
    float Sides[3];
    for (int Index = 0; Index < 3; ++Index)
      Sides[Index] = __builtin_fabsf((OfX * AlongX.At[Index] + OfY * AlongY.At[Index]) *
                                     In.Levels[0].Size[Index]);
    const float Longest = __builtin_fmaxf(__builtin_fmaxf(Sides[0], Sides[1]), Sides[2]);
    const float Shortest = __builtin_fminf(__builtin_fminf(Sides[0], Sides[1]), Sides[2]);
    return Longest + (Sides[0] + Sides[1] + Sides[2] - Longest - Shortest) * (11.0f / 32) +
           Shortest / 4;
  };
  const float Diagonal = __builtin_fmaxf(Length(1, 1), Length(1, -1)) * (11.0f / 16);
  return detailFor(In, __builtin_amdgcn_logf(
                           __builtin_fmaxf(__builtin_fmaxf(Length(1, 0), Length(0, 1)), Diagonal)));
}

/// A layer that is negative or too large is the last one.
__device__ inline Place inLayer(Image &In, float X, float Y, unsigned Layer) {
  return {{X, Y, 0}, Layer < In.Layers ? Layer : In.Layers - 1};
}

/// The face of a cube that a direction points at.
class Face {
public:
  __device__ Face(float X, float Y, float Z) {
    const float SizeX = __builtin_fabsf(X), SizeY = __builtin_fabsf(Y), SizeZ = __builtin_fabsf(Z);
    Number = SizeZ >= SizeX && SizeZ >= SizeY ? 4 + (Z < 0) : SizeY >= SizeX ? 2 + (Y < 0) : X < 0;
    Direction = turned(X, Y, Z);
  }

  __device__ Place place(Image &In, unsigned Cube) const {
    const unsigned Last = In.Layers < 6 ? 0 : In.Layers / 6 - 1;
    const float Out = Direction.At[2] ? Direction.At[2] : 1;
    Place Where = inLayer(In, (Direction.At[0] / Out + 1) / 2, (Direction.At[1] / Out + 1) / 2,
                          6 * (Cube < Last ? Cube : Last) + Number);
    Where.IsOnCube = true;
    return Where;
  }

  /// How the place on the face changes along a gradient of the direction.
  __device__ Place gradient(float4 Along) const {
    const Place Step = turned(Along.x, Along.y, Along.z);
    const auto Change = [&](int Index) {
      return (Step.At[Index] - Direction.At[Index] * Step.At[2] / Direction.At[2]) /
             (2 * Direction.At[2]);
    };
    return {{Change(0), Change(1), 0}};
  }

private:
  /// Across the face, down it, and out of it.
  __device__ Place turned(float X, float Y, float Z) const {
    const float Sign = Number & 1 ? -1 : 1;
    return Number < 2   ? Place{{-Sign * Z, -Y, Sign * X}}
           : Number < 4 ? Place{{X, Sign * Z, Sign * Y}}
                        : Place{{Sign * X, -Y, Sign * Z}};
  }

  unsigned Number;
  Place Direction;
};

template <class Type> __device__ Type as(Words Results) {
  using Element = typename Parts<Type>::Element;
  static_assert(sizeof(Element) <= 4, "a texture has at most 32 bits in a channel");
  struct {
    Element Items[Parts<Type>::Channels];
  } Narrow;
  for (int Channel = 0; Channel < Parts<Type>::Channels; ++Channel) {
    const unsigned Word = Results[Channel];
    __builtin_memcpy(&Narrow.Items[Channel], &Word, sizeof(Element));
  }
  return __builtin_bit_cast(Type, Narrow);
}

#endif

} // namespace sampling
} // namespace hipshift
#endif

#endif
