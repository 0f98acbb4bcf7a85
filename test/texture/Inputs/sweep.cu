// Reads textures and surfaces of every shape, format and mode. A line has the hash of its reads, or, where NVIDIA's arithmetic is
// only followed closely, some of them with a bound.
//
//   nvcc -std=c++17 -arch=sm_90 sweep.cu -o sweep && ./sweep > sweep.expected
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#define CHECK(call) ((call) == cudaSuccess ? void() : (printf("%s failed\n", #call), exit(1)))

constexpr int Reads = 128;
struct Probe { float x, y, z, detail; int layer; float4 alongX, alongY; };
enum Call { Fetch, Row, Plane, Volume, RowLayer, PlaneLayer, Cube, CubeLayer, PlaneLod, VolumeLod, PlaneGrad, Gather };

__global__ void sample(cudaTextureObject_t texture, Call call, const Probe *probes, float4 *out) {
  const Probe p = probes[threadIdx.x];
  float4 &to = out[threadIdx.x];
  switch (call) {
  case Fetch: to = tex1Dfetch<float4>(texture, int(p.x)); break;
  case Row: to = tex1D<float4>(texture, p.x); break;
  case Plane: tex2D(&to, texture, p.x, p.y); break;
  case Volume: to = tex3D<float4>(texture, p.x, p.y, p.z); break;
  case RowLayer: to = make_float4(tex1DLayered<float>(texture, p.x, p.layer), 0, 0, 0); break;
  case PlaneLayer: to = make_float4(tex2DLayered<float2>(texture, p.x, p.y, p.layer).y, 0, 0, 0); break;
  case Cube: to = make_float4(texCubemap<float>(texture, p.x, p.y, p.z), 0, 0, 0); break;
  case CubeLayer: to = make_float4(texCubemapLayered<float>(texture, p.x, p.y, p.z, p.layer & 1), 0, 0, 0); break;
  case PlaneLod: to = make_float4(tex2DLod<float>(texture, p.x, p.y, p.detail), 0, 0, 0); break;
  case VolumeLod: to = make_float4(tex3DLod<float>(texture, p.x, p.y, p.z, p.detail), 0, 0, 0); break;
  case PlaneGrad:
    to = make_float4(tex2DGrad<float>(texture, p.x, p.y, make_float2(p.alongX.x, p.alongX.y), make_float2(p.alongY.x, p.alongY.y)), 0, 0, 0);
    break;
  case Gather: to = tex2Dgather<float4>(texture, p.x, p.y, 1); break;
  }
}

__global__ void narrow(cudaTextureObject_t texture, float4 *out) {
  const char4 bytes = tex2D<char4>(texture, threadIdx.x % 9, threadIdx.x / 9);
  out[threadIdx.x] = make_float4(bytes.x, bytes.w, tex2D<int>(texture, threadIdx.x % 9, 1), tex2D<short2>(texture, 2, threadIdx.x % 5).y);
}

__global__ void paint(cudaSurfaceObject_t surface, bool hasLayers) {
  const int x = int(threadIdx.x % 8) - 1, y = int(threadIdx.x / 8 % 4) - 1, z = threadIdx.x / 32;
  const short2 value = make_short2(threadIdx.x, -x);
  if (hasLayers)
    surf2DLayeredwrite(value, surface, 4 * x, y, z, cudaBoundaryModeZero);
  else
    surf3Dwrite(value, surface, 4 * x, y, z, cudaBoundaryModeZero);
}

__global__ void inspect(cudaSurfaceObject_t surface, bool hasLayers, float4 *out) {
  const int x = 4 * (int(threadIdx.x % 8) - 1), y = int(threadIdx.x / 8 % 4) - 1, z = threadIdx.x / 32;
  int clamped, zeroed;
  if (hasLayers) {
    surf2DLayeredread(&clamped, surface, x, y, z % 3, cudaBoundaryModeClamp);
    zeroed = surf2DLayeredread<int>(surface, x, y, z % 3, cudaBoundaryModeZero);
  } else {
    surf3Dread(&clamped, surface, x, y, z, cudaBoundaryModeClamp);
    zeroed = surf3Dread<int>(surface, x, y, z, cudaBoundaryModeZero);
  }
  out[threadIdx.x] = make_float4(clamped, zeroed, 0, 0);
}

uint32_t draw() {
  static uint64_t state = 1;
  return (state = state * 6364136223846793005 + 1442695040888963407) >> 33;
}
float between(float low, float high) { return low + (high - low) * (draw() % 65521 / 65521.0); }

struct Format { const char *name; int bits, channels; cudaChannelFormatKind kind; bool asFraction; };
const Format Floats{"float4", 32, 4, cudaChannelFormatKindFloat, false};

cudaChannelFormatDesc describe(Format f) {
  return cudaCreateChannelDesc(f.bits, f.channels > 1 ? f.bits : 0, f.channels > 2 ? f.bits : 0, f.channels > 2 ? f.bits : 0, f.kind);
}

std::vector<char> texels(cudaChannelFormatDesc f, size_t count) {
  std::vector<char> bytes(count * (f.x + f.y + f.z + f.w) / 8);
  for (size_t at = 0; at < bytes.size(); at += f.x / 8) {
    uint32_t bits = draw() * 2 + draw() % 2;
    if (f.f == cudaChannelFormatKindFloat) bits = f.x == 32 ? (bits & 0x83ffffff) + 0x3d800000 : (bits & 0x9fff) + 0x2c00;
    memcpy(&bytes[at], &bits, f.x / 8);
  }
  return bytes;
}

void fill(cudaArray_t array, float everywhere = NAN) {
  cudaChannelFormatDesc format;
  cudaMemcpy3DParms copy = {};
  CHECK(cudaArrayGetInfo(&format, &copy.extent, nullptr, array));
  cudaExtent &size = copy.extent;
  size.height += !size.height, size.depth += !size.depth;
  std::vector<char> bytes = texels(format, size.width * size.height * size.depth);
  for (size_t at = 0; at < bytes.size() && !std::isnan(everywhere); at += 4) memcpy(&bytes[at], &everywhere, 4);
  copy.srcPtr = make_cudaPitchedPtr(bytes.data(), bytes.size() / size.height / size.depth, size.width, size.height);
  copy.dstArray = array, copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy));
}

cudaResourceDesc arrayOf(Format format, size_t width, size_t height, size_t depth, unsigned flags = 0) {
  cudaResourceDesc resource = {};
  const cudaChannelFormatDesc channels = describe(format);
  CHECK(cudaMalloc3DArray(&resource.res.array.array, &channels, make_cudaExtent(width, height, depth), flags));
  fill(resource.res.array.array);
  return resource;
}

cudaResourceDesc mipmapOf(size_t width, size_t height, size_t depth, bool holdsItsLevel) {
  cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
  const cudaChannelFormatDesc channels = cudaCreateChannelDesc<float>();
  CHECK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &channels, make_cudaExtent(width, height, depth), 4));
  for (int index = 0; index < 4; ++index) {
    cudaArray_t level;
    CHECK(cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, index));
    fill(level, holdsItsLevel ? index : NAN);
  }
  return resource;
}

void *memoryOf(Format format, size_t count) {
  const std::vector<char> bytes = texels(describe(format), count);
  void *memory;
  CHECK(cudaMalloc(&memory, bytes.size()));
  CHECK(cudaMemcpy(memory, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
  return memory;
}

cudaTextureDesc sampling(int mode, int filter, int normalized, bool asFraction = false) {
  cudaTextureDesc how = {};
  for (auto &axis : how.addressMode) axis = cudaTextureAddressMode(mode);
  how.filterMode = filter ? cudaFilterModeLinear : cudaFilterModePoint;
  how.normalizedCoords = normalized;
  how.readMode = asFraction ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  const float border[] = {0.3f, -0.4f, 1.7f, 100};
  memcpy(how.borderColor, border, sizeof border);
  return how;
}

Probe *probes;
float4 *out;

void show(double bound = 0) {
  CHECK(cudaDeviceSynchronize());
  uint32_t hash = 0;
  for (int at = 0; at < 4 * Reads; ++at) hash = (hash ^ hash >> 15) * 0x9e3779b1 + ((uint32_t *)out)[at];
  if (!bound) printf(" %08x", hash);
  for (int at = 0; bound && at < 12; ++at) printf(" %.6f~%g", out[at].x, bound);
}

// Coordinates lie from `low` to `high`. Some are the edges of texels, and a few are no numbers that a program means.
void read(const cudaResourceDesc &resource, const cudaTextureDesc &how, Call call, float low, float high, double bound = 0,
          const cudaResourceViewDesc *view = nullptr) {
  cudaTextureObject_t texture;
  if (cudaCreateTextureObject(&texture, &resource, &how, view) != cudaSuccess) return (void)cudaGetLastError(), (void)printf(" refused");
  for (int at = 0; at < Reads; ++at) {
    Probe &p = probes[at];
    for (float *axis : {&p.x, &p.y, &p.z}) *axis = at % 4 == 3 ? floorf(between(low, high) * 8) / 8 : between(low, high);
    if (at > 120 && call != Fetch && call != Cube && call != CubeLayer) p.x = at == 121 ? NAN : at == 122 ? -INFINITY : ldexpf(p.x, 4 * (at - 120));
    p.detail = between(-1, 4.5), p.layer = int(draw() % 5) - 1;
    for (float *slope : {&p.alongX.x, &p.alongX.y, &p.alongY.x, &p.alongY.y}) *slope = ldexpf(between(-1, 1), -1 - at % 4);
  }
  sample<<<1, Reads>>>(texture, call, probes, out);
  show(bound);
  CHECK(cudaDestroyTextureObject(texture));
}

void inEveryMode(const char *name, const cudaResourceDesc &resource, Call call, float size, bool asFraction = false) {
  printf("%s:", name);
  for (int mode = 0; mode < 4; ++mode)
    for (int filter = 0; filter < 2; ++filter)
      for (int normalized = 0; normalized < 2; ++normalized) {
        const float scale = normalized || !size ? 1 : size;
        read(resource, sampling(mode, filter, normalized, asFraction), call, size ? -0.6f * scale : -1, size ? 2.2f * scale : 1);
      }
  printf("\n");
}

void shapes() {
  for (int width : {1, 7, 1000, 8192, 10001, 20001, 40001, 100001})
    inEveryMode(("row of " + std::to_string(width)).c_str(), arrayOf(Floats, width, 0, 0), Row, width);
  inEveryMode("plane", arrayOf(Floats, 13, 6, 0), Plane, 9);
  inEveryMode("volume", arrayOf(Floats, 5, 7, 3), Volume, 5);
  inEveryMode("layers of rows", arrayOf(Floats, 9, 0, 3, cudaArrayLayered), RowLayer, 9);
  inEveryMode("layers of planes", arrayOf(Floats, 9, 5, 3, cudaArrayLayered), PlaneLayer, 7);
  inEveryMode("cube", arrayOf(Floats, 4, 4, 6, cudaArrayCubemap), Cube, 0);
  inEveryMode("layers of cubes", arrayOf(Floats, 4, 4, 12, cudaArrayCubemap | cudaArrayLayered), CubeLayer, 0);
  inEveryMode("gather", arrayOf(Floats, 6, 5, 0, cudaArrayTextureGather), Gather, 5);
  cudaResourceDesc rows = {cudaResourceTypePitch2D};
  rows.res.pitch2D = {memoryOf(Floats, 6 * 4), describe(Floats), 5, 4, 96};
  inEveryMode("narrow rows", rows, Plane, 5);
}

void formats() {
  const auto Unsigned = cudaChannelFormatKindUnsigned, Signed = cudaChannelFormatKindSigned, Float = cudaChannelFormatKindFloat;
  for (Format f : {Format{"float", 32, 1, Float}, {"float2", 32, 2, Float}, {"half", 16, 1, Float}, {"half4", 16, 4, Float},
                   {"uchar", 8, 1, Unsigned}, {"char2", 8, 2, Signed}, {"short4", 16, 4, Signed}, {"uint2", 32, 2, Unsigned},
                   {"uchar4 as fractions", 8, 4, Unsigned, true}, {"ushort as fractions", 16, 1, Unsigned, true},
                   {"short2 as fractions", 16, 2, Signed, true}, {"int as fractions", 32, 1, Signed, true}}) {
    inEveryMode(f.name, arrayOf(f, 7, 5, 0), Plane, 6, f.asFraction);
    cudaResourceDesc line = {cudaResourceTypeLinear};
    line.res.linear = {memoryOf(f, 64), describe(f), size_t(50 * f.bits / 8 * f.channels)};
    printf("  fetched:"), read(line, sampling(1, 0, 0, f.asFraction), Fetch, -5, 60), printf("\n");
  }
  const cudaResourceDesc bytes = arrayOf({"", 8, 4, Signed}, 9, 5, 0);
  printf("char4 as fractions:"), read(bytes, sampling(1, 0, 0, true), Plane, 0, 7), read(bytes, sampling(1, 1, 0, true), Plane, 0, 7, 4e-5);
  cudaTextureDesc how = sampling(1, 1, 0, true);
  how.sRGB = 1;
  printf("\nsRGB:"), read(arrayOf({"", 8, 4, Unsigned}, 9, 5, 0), how, Plane, 0, 7, 1.0 / 256);
  cudaTextureObject_t texture;
  how = sampling(1, 0, 0);
  CHECK(cudaCreateTextureObject(&texture, &bytes, &how, nullptr));
  narrow<<<1, Reads>>>(texture, out);
  printf("\nnarrow results:"), show(), printf("\n");
}

void mipmaps() {
  const cudaResourceDesc plane = mipmapOf(13, 9, 0, false), volume = mipmapOf(8, 8, 8, false), levels = mipmapOf(16, 8, 0, true);
  for (int filter = 0; filter < 4; ++filter) {
    cudaTextureDesc how = sampling(filter, filter % 2, 1);
    how.mipmapFilterMode = filter / 2 ? cudaFilterModeLinear : cudaFilterModePoint;
    how.maxMipmapLevelClamp = 9;
    printf("mipmaps:"), read(plane, how, PlaneLod, 0, 1, filter / 2 * 4e-6), read(volume, how, VolumeLod, 0, 1, filter / 2 * 4e-6);
    if (filter == 2) read(levels, how, PlaneGrad, 0, 1, 1.0 / 100);
    how.mipmapLevelBias = 0.7f, how.minMipmapLevelClamp = 1.3f, how.maxMipmapLevelClamp = 2.6f;
    read(levels, how, PlaneLod, 0.3f, 0.7f), printf("\n");
  }
  cudaTextureDesc how = sampling(1, 0, 1);
  how.maxMipmapLevelClamp = 9;
  const cudaResourceViewDesc view = {cudaResViewFormatSignedInt1, 13, 9, 0, 1, 2, 0, 0};
  printf("view:"), read(plane, how, PlaneLod, 0, 1, 0, &view), printf("\n");
}

void surfaces() {
  for (bool hasLayers : {false, true}) {
    const cudaResourceDesc resource =
        arrayOf({"", 16, 2, cudaChannelFormatKindSigned}, 5, 2, 3, cudaArraySurfaceLoadStore | (hasLayers ? cudaArrayLayered : 0));
    cudaSurfaceObject_t surface;
    CHECK(cudaCreateSurfaceObject(&surface, &resource));
    printf("surface:");
    inspect<<<1, Reads>>>(surface, hasLayers, out), show();
    paint<<<1, hasLayers ? 96 : Reads>>>(surface, hasLayers);
    inspect<<<1, Reads>>>(surface, hasLayers, out), show(), printf("\n");
    CHECK(cudaDestroySurfaceObject(surface));
    CHECK(cudaFreeArray(resource.res.array.array));
  }
}

void copies() {
  const Format Ints{"", 32, 1, cudaChannelFormatKindSigned};
  const cudaArray_t first = arrayOf(Ints, 16, 32, 0).res.array.array, second = arrayOf(Ints, 16, 32, 0).res.array.array;
  const std::vector<char> bytes = texels(describe(Ints), 100);
  CHECK(cudaMemcpy2DToArray(first, 8, 3, bytes.data(), 40, 20, 7, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpyToArray(first, 16, 20, bytes.data(), 200, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy2DArrayToArray(second, 4, 1, first, 8, 2, 48, 25));
  CHECK(cudaMemcpy2DFromArrayAsync(out, 64, second, 0, 0, 64, 32, cudaMemcpyDefault));
  printf("copies:"), show();
  printf(" %d\n", cudaMemcpy2DToArray(first, 60, 0, bytes.data(), 8, 8, 1, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);
}

int main() {
  CHECK(cudaMallocManaged(&probes, Reads * sizeof *probes));
  CHECK(cudaMallocManaged(&out, Reads * sizeof *out));
  shapes(), formats(), mipmaps(), surfaces(), copies();
}
