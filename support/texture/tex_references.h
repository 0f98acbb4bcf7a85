// SPDX-License-Identifier: MIT-0
// Texture and surface references in software. Each is a __device__ variable that holds a handle.
//
// A CUDA launch sees a reference's settings as they are then, also those changed since it was
// bound. So the variable on the device is the only copy, and the host's reads and writes of a
// setting go to it, after earlier kernels have finished.
#ifndef HIPSHIFT_TEX_REFERENCES_H
#define HIPSHIFT_TEX_REFERENCES_H

#include "tex_fetch.h"
#include "tex_objects.h"
#include "tex_surfaces.h"

#if HIPSHIFT_FOR_AMD && defined(__cplusplus)
#include <type_traits>

namespace hipshift {
namespace references {

/// The bytes of a reference. TextureSettings has the same layout.
struct State {
  hipshift_TextureObject Handle;
  hipTextureDesc Sampling;
  hipChannelFormatDesc Format;
};

inline hipError_t load(const void *Symbol, State &Now) {
  return hipMemcpyFromSymbol(&Now, Symbol, sizeof Now);
}

inline hipError_t store(const void *Symbol, State New, const hipshift_Texture &Texture) {
  hipError_t Status = hipDeviceSynchronize();
  if (Status == hipSuccess)
    Status = hipshift_storeTexture(&New.Handle, &Texture);
  return Status == hipSuccess ? hipMemcpyToSymbol(Symbol, &New, sizeof New) : Status;
}

/// The resource takes the reference's own format, if Format names its member for that.
inline hipError_t bind(const void *Symbol, hipResourceDesc &Resource,
                       hipChannelFormatDesc *Format = nullptr) {
  State Now;
  hipshift_Texture Texture;
  hipError_t Status = load(Symbol, Now);
  if (Status == hipSuccess && Format)
    *Format = Now.Format;
  if (Status == hipSuccess)
    Status = hipshift_describeTexture(&Texture, &Resource, &Now.Sampling, nullptr);
  return Status == hipSuccess ? store(Symbol, Now, Texture) : Status;
}

inline hipError_t bindArray(const void *Symbol, hipResourceType Type, const void *Array) {
  hipResourceDesc Resource = {};
  Resource.resType = Type;
  Resource.res.array.array = (hipArray_t)Array;
  return bind(Symbol, Resource);
}

/// One setting of one reference. As in CUDA, an assignment has no status: a failure is left for
/// hipGetLastError.
template <class Value> struct Access {
  const void *Symbol;
  size_t Offset;

  operator Value() const {
    State Now = {};
    (void)load(Symbol, Now);
    return *(Value *)((char *)&Now + Offset);
  }

  Value operator=(const Access &Other) const { return *this = Value(Other); }
  Value operator=(Value New) const {
    State Now;
    hipshift_Texture Texture;
    if (load(Symbol, Now) != hipSuccess || !memcmp((char *)&Now + Offset, &New, sizeof New))
      return New;
    memcpy((char *)&Now + Offset, &New, sizeof New);
    if (!Now.Handle) {
      (void)hipMemcpyToSymbol(Symbol, &Now, sizeof Now);
    } else if (hipshift_loadTexturePart(&Texture, Now.Handle, 0, sizeof Texture) == hipSuccess) {
      // The array may be gone by now, so only the sampling is described again.
      Texture.Sampling = Now.Sampling;
      hipshift_describeSampling(&Texture);
      (void)store(Symbol, Now, Texture);
    }
    return New;
  }
};

/// A member that knows how far it is from the start of its reference.
template <class Value, size_t Offset> struct Setting {
  Value Stored;

  Setting(const Setting &) = default;
  constexpr Setting(Value First = {}) : Stored(First) {}
  operator Value() const { return access(); }
  Value operator=(Value New) { return access() = New; }
  Value operator=(const Setting &Other) { return access() = Value(Other); }
  /// The host's copy of the variable is otherwise unused.
  const Value *operator&() { return &(Stored = access()); }

private:
  Access<Value> access() const { return {(const char *)this - Offset, Offset}; }
};

struct AddressModes {
  hipTextureAddressMode Stored[3];

  Access<hipTextureAddressMode> operator[](size_t Axis) const {
    return {(const char *)this - offsetof(State, Sampling),
            offsetof(State, Sampling) + Axis * sizeof *Stored};
  }
};

/// What reading a texel of this type gives.
template <class Texel, hipTextureReadMode Mode> struct Read {
  using Type = typename std::conditional<Mode == hipReadModeElementType, Texel, float>::type;
};
template <class Element, unsigned Count>
struct Read<HIP_vector_type<Element, Count>, hipReadModeNormalizedFloat> {
  using Type = HIP_vector_type<float, Count>;
};

template <class Texel> constexpr hipChannelFormatDesc formatOf() {
  using Element = typename sampling::Parts<Texel>::Element;
  constexpr int Bits = 8 * sizeof(Element), Channels = sampling::Parts<Texel>::Channels;
  return {Bits, Channels > 1 ? Bits : 0, Channels > 2 ? Bits : 0, Channels > 3 ? Bits : 0,
          std::is_floating_point<Element>::value ? hipChannelFormatKindFloat
          : std::is_signed<Element>::value       ? hipChannelFormatKindSigned
                                                 : hipChannelFormatKindUnsigned};
}

#define HIPSHIFT_SETTING(NAME)                                                                     \
  Setting<decltype(hipTextureDesc::NAME), offsetof(State, Sampling.NAME)>

/// CUDA's textureReference.
struct TextureSettings {
  hipshift_TextureObject Handle;
  AddressModes addressMode;
  HIPSHIFT_SETTING(filterMode) filterMode;
  HIPSHIFT_SETTING(readMode) readMode;
  HIPSHIFT_SETTING(sRGB) sRGB;
  float BorderColor[4];
  HIPSHIFT_SETTING(normalizedCoords) normalized;
  HIPSHIFT_SETTING(maxAnisotropy) maxAnisotropy;
  HIPSHIFT_SETTING(mipmapFilterMode) mipmapFilterMode;
  HIPSHIFT_SETTING(mipmapLevelBias) mipmapLevelBias;
  HIPSHIFT_SETTING(minMipmapLevelClamp) minMipmapLevelClamp;
  HIPSHIFT_SETTING(maxMipmapLevelClamp) maxMipmapLevelClamp;
  Setting<hipChannelFormatDesc, offsetof(State, Format)> channelDesc;
};
static_assert(sizeof(TextureSettings) == sizeof(State), "hipTextureDesc has other members");

#undef HIPSHIFT_SETTING

template <class Texel, int Shape = hipTextureType1D,
          hipTextureReadMode Mode = hipReadModeElementType>
struct TextureReference : TextureSettings {
  constexpr TextureReference(int IsNormalized = 0, hipTextureFilterMode Filter = hipFilterModePoint,
                             hipTextureAddressMode Address = hipAddressModeClamp,
                             hipChannelFormatDesc Format = formatOf<Texel>())
      : TextureSettings{0,
                        {{Address, Address, Address}},
                        Filter,
                        Mode,
                        {},
                        {},
                        IsNormalized,
                        {},
                        {},
                        {},
                        {},
                        {},
                        Format} {}
};

template <class Unused, int Shape = hipTextureType1D> struct SurfaceReference {
  State Stored;

  __host__ __device__ operator hipshift_SurfaceObject() const { return Stored.Handle; }
};

/// An argument of the C interface is a pointer, and one of the C++ interface a reference.
template <class Type> struct Either {
  const Type *Address;

  Either(const Type *Given) : Address(Given) {}
  Either(const Type &Given) : Address(&Given) {}
  template <size_t Offset> Either(Setting<Type, Offset> &Given) : Address(&Given) {}
};

} // namespace references

using references::SurfaceReference;
using references::TextureReference;
using references::TextureSettings;

inline hipError_t getTextureAlignmentOffset(size_t *Offset, const TextureSettings *) {
  if (Offset)
    *Offset = 0;
  return hipSuccess;
}

template <class Symbol>
hipError_t getTextureReference(const TextureSettings **Reference, const Symbol *Variable) {
  *Reference = (const TextureSettings *)Variable;
  return hipSuccess;
}

/// Reads beyond the memory's allocation give 0, whatever size is asked for.
inline hipError_t bindTexture(size_t *Offset, references::Either<TextureSettings> Reference,
                              const void *Memory, references::Either<hipChannelFormatDesc> Format,
                              size_t Bytes = ~0u) {
  hipResourceDesc Resource = {};
  Resource.resType = hipResourceTypeLinear;
  Resource.res.linear = {const_cast<void *>(Memory),
                         Format.Address ? *Format.Address : hipChannelFormatDesc{}, Bytes};
  hipDeviceptr_t Start = nullptr;
  size_t Size = 0;
  if (Bytes == ~0u &&
      hipMemGetAddressRange(&Start, &Size, const_cast<void *>(Memory)) == hipSuccess)
    Resource.res.linear.sizeInBytes = Size - size_t((const char *)Memory - (const char *)Start);
  (void)getTextureAlignmentOffset(Offset, nullptr);
  return references::bind(Reference.Address, Resource,
                          Format.Address ? nullptr : &Resource.res.linear.desc);
}

inline hipError_t bindTexture(size_t *Offset, references::Either<TextureSettings> Reference,
                              const void *Memory, size_t Bytes = ~0u) {
  return bindTexture(Offset, Reference, Memory, nullptr, Bytes);
}

inline hipError_t bindTexture2D(size_t *Offset, references::Either<TextureSettings> Reference,
                                const void *Memory, references::Either<hipChannelFormatDesc> Format,
                                size_t Width, size_t Height, size_t Pitch) {
  hipResourceDesc Resource = {};
  Resource.resType = hipResourceTypePitch2D;
  Resource.res.pitch2D = {const_cast<void *>(Memory),
                          Format.Address ? *Format.Address : hipChannelFormatDesc{}, Width, Height,
                          Pitch};
  (void)getTextureAlignmentOffset(Offset, nullptr);
  return references::bind(Reference.Address, Resource,
                          Format.Address ? nullptr : &Resource.res.pitch2D.desc);
}

inline hipError_t bindTexture2D(size_t *Offset, references::Either<TextureSettings> Reference,
                                const void *Memory, size_t Width, size_t Height, size_t Pitch) {
  return bindTexture2D(Offset, Reference, Memory, nullptr, Width, Height, Pitch);
}

/// An array is read in its own format.
inline hipError_t bindTextureToArray(references::Either<TextureSettings> Reference,
                                     hipArray_const_t Array,
                                     references::Either<hipChannelFormatDesc> = nullptr) {
  return references::bindArray(Reference.Address, hipResourceTypeArray, Array);
}

inline hipError_t bindTextureToMipmappedArray(references::Either<TextureSettings> Reference,
                                              hipMipmappedArray_const_t Array,
                                              references::Either<hipChannelFormatDesc> = nullptr) {
  return references::bindArray(Reference.Address, hipResourceTypeMipmappedArray, Array);
}

template <class Unused, int Shape>
hipError_t bindSurface(const SurfaceReference<Unused, Shape> &Reference, hipArray_const_t Array,
                       references::Either<hipChannelFormatDesc> = nullptr) {
  return references::bindArray(&Reference, hipResourceTypeArray, Array);
}

/// Kernels that are still running may read it, and the next binding uses its memory again.
inline hipError_t unbindTexture(references::Either<TextureSettings>) { return hipSuccess; }

} // namespace hipshift

#ifdef __HIP__
// clang-format off
#define HIPSHIFT_BY_REFERENCE(NAME, PARAMETERS, NAMES, ...)                                        \
  template <class Texel, int Shape, hipTextureReadMode Mode>                                       \
  __device__ typename hipshift::references::Read<Texel, Mode>::Type                                \
  NAME(const hipshift::TextureReference<Texel, Shape, Mode> &Reference, HIPSHIFT_ITEMS PARAMETERS) { \
    using Type = typename hipshift::references::Read<Texel, Mode>::Type;                           \
    return Reference.Handle ? NAME<Type>(Reference.Handle, HIPSHIFT_ITEMS NAMES) : Type{};         \
  }
// clang-format on
HIPSHIFT_TEXTURE_FUNCTIONS(HIPSHIFT_BY_REFERENCE)
#undef HIPSHIFT_BY_REFERENCE

template <class Texel, int Shape, hipTextureReadMode Mode,
          class Type =
              HIP_vector_type<typename hipshift::sampling::Parts<
                                  typename hipshift::references::Read<Texel, Mode>::Type>::Element,
                              4>>
__device__ Type tex2Dgather(const hipshift::TextureReference<Texel, Shape, Mode> &Reference,
                            float X, float Y, int Channel = 0) {
  return tex2Dgather<Type>(Reference.Handle, X, Y, Channel);
}
#endif

#endif
#endif
