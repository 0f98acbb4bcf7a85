// Host code of a .cu file, which nvcc hands to g++.
#include "steps.h"
#include <cfloat>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#define SHOW(...) (counter = 0, printf("%d ", __VA_ARGS__))

struct Pair {
  int value;
  Pair(int a, int b) : value(10 * a + b) {}
  Pair() : Pair(next(), next()) {}
  int operator-(const Pair &other) const { return 100 * value + other.value; }
};
struct Reader {
  const char *at;
  int byte() { return *at++ - '0'; }
  int word() { return digits(byte(), byte()); }
};
struct Two { int a, b; };
int bump(int &n) { return ++n; }
int spaced(int a, const char *none, int b) { return none ? 0 : digits(a, b); }
int lists(Two p, Two q) { return 100 * digits(p.a, p.b) + digits(q.a, q.b); }
int lengths(const char *a, const char *b) { return digits(strlen(a), strlen(b)); }
std::string longer() { return std::string(next(), 'x'); }
int read(std::istream &in) { int n; in >> n; return n; }
int fail() { throw next(); }
template <class A, class B> int sized() { return next(); }
static const int early = digits(next(), next());

void order() {
  printf("calls %d ", early);
  SHOW(digits(next(), next()));
  SHOW(DRAW_PAIR);
  SHOW(DIGITS(next(), next()));
  SHOW(pairElsewhere());
  SHOW(digits(nextElsewhere(), nextElsewhere()));
  SHOW(digits(digits(next(), next()), digits(next(), next())));
  SHOW(spaced(next(), NULL, next()));
  SHOW(lists({next(), next()}, {next(), next()}));
  SHOW(lengths(longer().c_str(), longer().c_str()));
  SHOW(digits(sized<int, char>(), sized<int, long>()));
  SHOW(digits(next(), counter));
  SHOW(digits(counter, next()));
  SHOW(counter + 10 * next());

  printf("\nobjects ");
  counter = 0;
  Pair direct(next(), next()), braced{next(), next()}, delegated;
  printf("%d %d %d ", direct.value, braced.value, delegated.value);
  SHOW(Pair(next(), 0) - Pair(next(), 0));
  Reader reader{"1234"};
  SHOW(reader.word());
  std::istringstream in("1 2");
  SHOW(digits(read(in), read(in)));
  std::minstd_rand engine;
  std::uniform_int_distribution<int> die(1, 6);
  auto roll = [&] { return die(engine); };
  SHOW(digits(die(engine), die(engine)));
  SHOW(drawBoth(roll));
  std::function<int()> erased = next;
  SHOW(drawBoth(erased));
  srand(1);
  const float3 point = make_float3(rand() % 10, rand() % 10, rand() % 10);
  printf("%g %g %g", point.x, point.y, point.z);

  printf("\nvariables ");
  const std::vector<int> list = {1, 2, 3, 4};
  { int i = 0; SHOW(digits(list[i++], list[i++])); }
  { int i = 0; SHOW(digits(i, i++)); }
  { int i = 0; SHOW(digits(i++, i)); }
  { int i = 0; SHOW(digits(++i, ++i)); }
  { int i = 0; SHOW(digits(bump(i), i)); }
  SHOW([] { try { return digits(fail(), next()); } catch (int n) { return n; } }());
  SHOW(digits(list.front(), list.back()));
  printf("\n");
}

__device__ const int weights[] = {5, 6, 7};
#define TABLE static __constant__ const
TABLE float scales[2] = {0.5f, 2.5f};
__host__ __device__ inline int weigh(int i) { return weights[i]; }
template <class T> T worst() { T best = INFINITY; return best; }

void constants(int one) {
  int most = INFINITY, least = -FLT_MAX;
  printf("constants %d %g %d %d %d %g %d", weigh(one), scales[one], most, least, worst<short>(), worst<float>(), (int)1e10);
#if __GNUC__ >= 7
  printf(" recent\n");
#else
  printf(" old\n");
#endif
}

int main(int count, char **) {
  order();
  constants(count);
}
