// hipRAND's host functions, on the engines and distributions of rocRAND's own headers. The numbers
// come in the order that rocRAND's sources give them for an aligned buffer.

#include "Simulator/Libraries/LibraryCall.h"
#include <variant>

#define HIPRANDAPI __attribute__((visibility("default")))
#include <hiprand/hiprand.h>
#include <rocrand/rocrand_normal.h>
#include <rocrand/rocrand_uniform.h>

using namespace hipshift::sim;

namespace {

namespace detail = rocrand_device::detail;
using Xorwow = rocrand_device::xorwow_engine;
using Mrg = rocrand_device::mrg32k3a_engine;
using Philox = rocrand_device::philox4x32_10_engine;

/// Engines that take turns, each on its own subsequence.
template <class EngineType> class EngineRing {
public:
  using Engine = EngineType;

  EngineRing(u64 Seed, u64 Offset)
      : First(Offset % Count), Wrapped(Seed, 0, Offset / Count + 1),
        Fresh(Seed, First, Offset / Count) {}

  /// The engine for the next value, or for the next pair.
  Engine &next() {
    if (Turn == Engines.size()) {
      if (First + Turn == Count)
        Fresh = Wrapped;
      Engines.push_back(Fresh);
      Fresh.discard_subsequence(1);
    }
    return Engines[std::exchange(Turn, (Turn + 1) % Count)];
  }

private:
  /// Philox has one sequence. The others have an engine for each thread of rocRAND's launch.
  static constexpr u64 Count = std::is_same_v<Engine, Philox> ? 1 : 512 * 256;

  u64 First, Turn = 0;
  Engine Wrapped, Fresh;
  std::vector<Engine> Engines; ///< From First on, each made when it is first needed.
};

using Sequence = std::variant<EngineRing<Xorwow>, EngineRing<Mrg>, EngineRing<Philox>>;

struct Generator {
  hiprandRngType_t Type;
  bool IsForHost;
  u64 Seed = 0, Offset = 0;
  hipStream_t Stream = nullptr;
  std::shared_ptr<Sequence> Numbers; ///< Work in a graph may outlive the generator.

  Sequence start() const {
    if (Type == HIPRAND_RNG_PSEUDO_MRG32K3A)
      return EngineRing<Mrg>(Seed ? Seed : ROCRAND_MRG32K3A_DEFAULT_SEED, Offset);
    if (Type == HIPRAND_RNG_PSEUDO_PHILOX4_32_10)
      return EngineRing<Philox>(Seed, Offset);
    return EngineRing<Xorwow>(Seed, Offset);
  }
};

template <class Engine> u32 drawBits(Engine &Source) {
  if constexpr (std::is_same_v<Engine, Mrg>)
    return detail::mrg_uniform_distribution_uint<Mrg>(Source());
  else
    return Source();
}

template <class T, class Engine> T drawUniform(Engine &Source) {
  u32 First = Source();
  if constexpr (std::is_same_v<Engine, Mrg> && sizeof(T) == 4)
    return detail::mrg_uniform_distribution<Mrg>(First);
  else if constexpr (std::is_same_v<Engine, Mrg>)
    return detail::mrg_uniform_distribution_double<Mrg>(First);
  else if constexpr (sizeof(T) == 4)
    return detail::uniform_distribution(First);
  else
    return detail::uniform_distribution_double(First, Source());
}

template <class T, class Engine> auto drawNormals(Engine &Source) {
  u32 First = Source(), Second = Source();
  if constexpr (std::is_same_v<Engine, Mrg> && sizeof(T) == 4)
    return detail::mrg_normal_distribution2<Mrg>(First, Second);
  else if constexpr (std::is_same_v<Engine, Mrg>)
    return detail::mrg_normal_distribution_double2<Mrg>(First, Second);
  else if constexpr (sizeof(T) == 4)
    return detail::normal_distribution2(First, Second);
  else
    return detail::normal_distribution_double2(uint4{First, Second, Source(), Source()});
}

template <class Body> hiprandStatus_t withGenerator(hiprandGenerator_t Handle, Body Run) {
  return libraryApi<hiprandStatus_t>([&] {
    auto *Found = reinterpret_cast<Generator *>(Handle);
    insist(handles<Generator>().all().contains(Found), HIPRAND_STATUS_NOT_INITIALIZED);
    Run(*Found);
  });
}

/// Draw takes an engine, and gives an array of the next values.
template <class T, class Drawer>
hiprandStatus_t generate(const char *Name, hiprandGenerator_t Handle, T *To, size_t Count,
                         Drawer Draw) {
  return withGenerator(Handle, [&](Generator &Found) {
    if (!Found.Numbers)
      Found.Numbers = std::make_shared<Sequence>(Found.start());
    auto Fill = [=](auto &Ring) {
      for (size_t Done = 0; Done < Count;)
        for (T Value : Draw(Ring.next()))
          if (Done < Count)
            To[Done++] = Value;
    };
    if (!To)
      return;
    if (Found.IsForHost)
      return std::visit(Fill, *Found.Numbers);
    auto Work = [=, Numbers = Found.Numbers](const LibraryCall &Call) {
      Call.write(To, Count * sizeof(T));
      std::visit(Fill, *Numbers);
    };
    insist(LibraryCall::submit(Name, Found.Stream, Work), HIPRAND_STATUS_LAUNCH_FAILURE);
  });
}

template <class T>
hiprandStatus_t generateBits(const char *Name, hiprandGenerator_t Handle, T *To, size_t Count) {
  return generate(Name, Handle, To, Count, [](auto &Source) {
    return bit_cast<std::array<T, 4 / sizeof(T)>>(drawBits(Source));
  });
}

template <class T>
hiprandStatus_t generateUniform(const char *Name, hiprandGenerator_t Handle, T *To, size_t Count) {
  return generate(Name, Handle, To, Count,
                  [](auto &Source) { return std::array{drawUniform<T>(Source)}; });
}

template <class T>
hiprandStatus_t generateNormal(const char *Name, hiprandGenerator_t Handle, T *To, size_t Count,
                               T Mean, T Deviation, bool IsLogarithm) {
  return generate(Name, Handle, To, Count, [=](auto &Source) {
    auto Pair = drawNormals<T>(Source);
    T First = Mean + Pair.x * Deviation, Second = Mean + Pair.y * Deviation;
    return IsLogarithm ? std::array{std::exp(First), std::exp(Second)} : std::array{First, Second};
  });
}

hiprandStatus_t create(hiprandGenerator_t *Handle, hiprandRngType_t Type, bool IsForHost) {
  if (Type != HIPRAND_RNG_PSEUDO_DEFAULT && Type != HIPRAND_RNG_PSEUDO_XORWOW &&
      Type != HIPRAND_RNG_PSEUDO_MRG32K3A && Type != HIPRAND_RNG_PSEUDO_PHILOX4_32_10)
    unsupported("hipRAND's generators other than XORWOW, MRG32k3a and Philox");
  return libraryApi<hiprandStatus_t>([&] {
    *Handle = reinterpret_cast<hiprandGenerator_t>(handles<Generator>().create(Type, IsForHost));
  });
}

hiprandStatus_t restart(hiprandGenerator_t Handle, u64 Generator::*Setting, u64 Value) {
  return withGenerator(Handle, [&](Generator &Found) {
    Found.*Setting = Value;
    Found.Numbers = nullptr;
  });
}

} // namespace

extern "C" {

hiprandStatus_t hiprandCreateGenerator(hiprandGenerator_t *Handle, hiprandRngType_t Type) {
  return create(Handle, Type, false);
}
hiprandStatus_t hiprandCreateGeneratorHost(hiprandGenerator_t *Handle, hiprandRngType_t Type) {
  return create(Handle, Type, true);
}
hiprandStatus_t hiprandDestroyGenerator(hiprandGenerator_t Handle) {
  return withGenerator(Handle, [](Generator &Found) { handles<Generator>().destroy(&Found); });
}
hiprandStatus_t hiprandSetStream(hiprandGenerator_t Handle, hipStream_t Stream) {
  return withGenerator(Handle, [&](Generator &Found) { Found.Stream = Stream; });
}
hiprandStatus_t hiprandSetPseudoRandomGeneratorSeed(hiprandGenerator_t Handle,
                                                    unsigned long long Seed) {
  return restart(Handle, &Generator::Seed, Seed);
}
hiprandStatus_t hiprandSetGeneratorOffset(hiprandGenerator_t Handle, unsigned long long Offset) {
  return restart(Handle, &Generator::Offset, Offset);
}
hiprandStatus_t hiprandSetGeneratorOrdering(hiprandGenerator_t Handle, hiprandOrdering_t Order) {
  if (Order == HIPRAND_ORDERING_PSEUDO_DYNAMIC)
    unsupported("hipRAND's dynamic ordering");
  return withGenerator(Handle, [&](Generator &Found) {
    insist(Order != HIPRAND_ORDERING_QUASI_DEFAULT, HIPRAND_STATUS_OUT_OF_RANGE);
    Found.Numbers = nullptr;
  });
}
hiprandStatus_t hiprandGenerateSeeds(hiprandGenerator_t Handle) {
  return withGenerator(Handle, [](Generator &) {});
}

hiprandStatus_t hiprandGenerate(hiprandGenerator_t Handle, unsigned *To, size_t Count) {
  return generateBits(__func__, Handle, To, Count);
}
hiprandStatus_t hiprandGenerateShort(hiprandGenerator_t Handle, unsigned short *To, size_t Count) {
  return generateBits(__func__, Handle, To, Count);
}
hiprandStatus_t hiprandGenerateChar(hiprandGenerator_t Handle, unsigned char *To, size_t Count) {
  return generateBits(__func__, Handle, To, Count);
}
hiprandStatus_t hiprandGenerateUniform(hiprandGenerator_t Handle, float *To, size_t Count) {
  return generateUniform(__func__, Handle, To, Count);
}
hiprandStatus_t hiprandGenerateUniformDouble(hiprandGenerator_t Handle, double *To, size_t Count) {
  return generateUniform(__func__, Handle, To, Count);
}
hiprandStatus_t hiprandGenerateNormal(hiprandGenerator_t Handle, float *To, size_t Count,
                                      float Mean, float Deviation) {
  return generateNormal(__func__, Handle, To, Count, Mean, Deviation, false);
}
hiprandStatus_t hiprandGenerateNormalDouble(hiprandGenerator_t Handle, double *To, size_t Count,
                                            double Mean, double Deviation) {
  return generateNormal(__func__, Handle, To, Count, Mean, Deviation, false);
}
hiprandStatus_t hiprandGenerateLogNormal(hiprandGenerator_t Handle, float *To, size_t Count,
                                         float Mean, float Deviation) {
  return generateNormal(__func__, Handle, To, Count, Mean, Deviation, true);
}
hiprandStatus_t hiprandGenerateLogNormalDouble(hiprandGenerator_t Handle, double *To, size_t Count,
                                               double Mean, double Deviation) {
  return generateNormal(__func__, Handle, To, Count, Mean, Deviation, true);
}

} // extern "C"
