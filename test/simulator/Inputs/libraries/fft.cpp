#include "buffers.h"

#include <hipfft/hipfft.h>

extern "C" int rocfft_cleanup() __attribute__((weak));

constexpr int X = 3, Y = 4, Z = 7, Count = X * Y * Z, Bins = Z / 2 + 1;

/// One item of the transform of X by Y by Z items, from its definition.
template <class T> Complex spectrumAt(const std::vector<T> &items, int x, int y, int z) {
  Complex sum;
  for (int i = 0; i < Count; ++i) {
    double turns = double(i / Z / Y * x) / X + double(i / Z % Y * y) / Y + double(i % Z * z) / Z;
    sum += Complex(items[i]) * std::polar(1.0, -2 * M_PI * turns);
  }
  return sum;
}

void complexItems() {
  std::vector<Complex> items = some<Complex>(Count);
  Complex *data = upload(items);
  auto *raw = reinterpret_cast<hipfftDoubleComplex *>(data);
  hipfftHandle plan;
  DONE(hipfftPlan3d(&plan, X, Y, Z, HIPFFT_Z2Z));
  DONE(hipfftExecZ2Z(plan, raw, raw, HIPFFT_FORWARD));
  std::vector<Complex> got = download(data, Count);
  DONE(hipfftExecZ2Z(plan, raw, raw, HIPFFT_BACKWARD));
  std::vector<Complex> back = download(data, Count);
  for (int i = 0; i < Count; ++i)
    CHECK(near(got[i], spectrumAt(items, i / Z / Y, i / Z % Y, i % Z)) && near(back[i], items[i] * double(Count)));
  DONE(hipfftDestroy(plan));
}

/// Out of place one way, and in place back, where each row has the room of its spectrum.
void realItems() {
  std::vector<float> items = some<float>(Count);
  auto *spectrum = unset<std::complex<float>>(X * Y * Bins);
  auto *raw = reinterpret_cast<hipfftComplex *>(spectrum);
  hipfftHandle forward, inverse;
  DONE(hipfftPlan3d(&forward, X, Y, Z, HIPFFT_R2C));
  DONE(hipfftPlan3d(&inverse, X, Y, Z, HIPFFT_C2R));
  DONE(hipfftExecR2C(forward, upload(items), raw));
  auto got = download(spectrum, X * Y * Bins);
  for (int i = 0; i < X * Y * Bins; ++i)
    CHECK(near(got[i], spectrumAt(items, i / Bins / Y, i / Bins % Y, i % Bins)));
  DONE(hipfftExecC2R(inverse, raw, &raw->x));
  std::vector<float> back = download(&raw->x, X * Y * Bins * 2);
  for (int i = 0; i < Count; ++i)
    CHECK(near(back[i / Z * 2 * Bins + i % Z] / Count, items[i]));
}

/// Two interleaved transforms of 2 by 2, whose input has rows of 3.
void layouts() {
  double *items = upload<double>({1, 10, 2, 20, 99, 99, 3, 30, 5, 50});
  Complex *spectra = unset<Complex>(9);
  int sizes[] = {2, 2}, room[] = {2, 3};
  hipfftHandle plan;
  DONE(hipfftPlanMany(&plan, 2, sizes, room, 2, 1, sizes, 1, 5, HIPFFT_D2Z, 2));
  DONE(hipfftExecD2Z(plan, items, reinterpret_cast<hipfftDoubleComplex *>(spectra)));
  CHECK((download(spectra, 4) == std::vector<Complex>{11, -3, -5, 1}));
  CHECK((download(spectra + 5, 4) == std::vector<Complex>{110, -30, -50, 10}));
  CHECK(hipfftPlan1d(&plan, -1, HIPFFT_C2C, 1) == HIPFFT_INVALID_SIZE);
}

int main(int count, char **arguments) {
  std::string way = count > 1 ? arguments[1] : "";
  hipfftHandle plan;
  DONE(hipfftPlan1d(&plan, 8, HIPFFT_C2C, 1));
  DONE(hipfftDestroy(plan));
  if (way == "twice")
    hipfftDestroy(plan);
  if (way == "restart")
    rocfft_cleanup();
  if (way == "reset" || way == "restart")
    OK(hipDeviceReset());
  complexItems();
  realItems();
  layouts();
}
