"""The steps that random kernels are made of: the idioms of real kernels, as patterns.

Besides what expressions.py has, `$T` is one arithmetic type for the whole step and `$v` an expression of it, `$W` is
one width of a warp's segment, and `keep(x)` adds x to the step's checksum. harness.h has the other names.
"""

from dataclasses import dataclass
from enum import Enum


class Needs(Enum):
    """Which threads must run a step."""

    ANY = "any of them, so that it may stand in a branch"
    SURVIVORS = "all that have not returned"
    ALL = "all of the block"


@dataclass(frozen=True)
class Style:
    name: str
    needs: Needs
    pattern: str
    weight: int = 1


def _alone(name: str, pattern: str, weight: int = 1) -> Style:
    return Style(name, Needs.ANY, pattern, weight)


def _together(name: str, pattern: str, weight: int = 1) -> Style:
    return Style(name, Needs.ALL, pattern, weight)


ARITHMETIC = [
    _alone("integer", "keep($n);", 10),
    _alone("real", "keep($r);", 7),
    _alone("half", "keep($h);", 3),
    _alone("condition", "keep($b);", 2),
    _alone("compound-assignment",
           "`int;unsigned;short;unsigned char;long long` v = $n; v `+=;-=;*=;^=;|=` $n; keep(v);"),
    _alone("narrow-conversion", "keep((`unsigned char;signed char;short;unsigned short`)(`fm * 9;fn * 700;dm * 40`));"),
    _alone("shift-by-width", "const int n = um % 33; keep(`(1u << n) - 1;u0 >> n;u0 << n | u0 >> (32 - n);i0 >> n`);"),
    _alone("division-before-guard", "const int by = im % 4, q = (i0 >> 1) `/;%` by; keep(by != 0 ? q : -7);"),
    _alone("signed-hash",
           "int v = $i; for (int k = 0; k < 4; ++k) v = v * `31;1103515245` + i1; keep(v < 0 ? -v : v);"),
    _alone("compensated-sum", "float sum = fm, lost = 0; for (int k = 0; k < 5; ++k) { const float y = in.fm[t + k] - "
           "lost, next = sum + y; lost = (next - sum) - y; sum = next; } keep(sum); keep(lost);"),
    _alone("parts-of-a-real", "int e; float whole; keep(frexpf(`fm;fn`, &e)); keep(e); keep(modff($f, &whole)); "
           "keep(whole);"),
]

CONTROL = [
    _alone("branches", "$T v = $v; if ($b) v = $v; else if ($b) v += $v; keep(v);", 2),
    _alone("loop-with-exits",
           "$T v = $v; for (int k = 0; k < (um & 7); ++k) { if ((u0 >> k & 3) == 0) `break;continue`; "
           "v += $v; } keep(v);", 2),
    _alone("switch", "$T v = 0; switch (um % 5) { case 0: v = $v; case 1: v += 2; break; case 3: v = $v; break; "
           "default: v = 9; } keep(v);"),
    _alone("local-array", "$T a[6] = {$v, $v}; for (int k = 2; k < 6; ++k) a[k] = a[k - 2] + ($T)k; a[um % 6] = $v; "
           "keep(a[u0 % 6]);"),
    _alone("unset-unless-used",
           "$T v; const bool set = $b; if (set) v = $v; keep(`chosen;chosenApart`(set, v, ($T)3));"),
    _alone("unset-member", "Pair<$T> p; p.first = $v; const bool set = $b; if (set) p.second = $v; "
           "keep(sumOf(p, set));"),
    _alone("lambda", "auto op = [&](auto x) { return $b ? x + x : x - ($T)1; }; keep(op(($T)$v));"),
    _alone("search", "int lo = 0, hi = 200; while (lo < hi) { const int mid = (lo + hi) / 2; "
           "if (in.im[mid] `<;<=` im) lo = mid + 1; else hi = mid; } keep(lo);"),
]

PUNNING = [
    _alone("pun-by-pointer", "float v = `f0;fm`; *(`int;unsigned` *)&v `^= 0x80000000;&= 0xffff0000;+= 1`; keep(v);"),
    _alone("pun-by-union", "union { double d; int i[2]; unsigned char y[8]; } v; v.d = `d0;dm`; v.y[um % 6] = $y; "
           "keep(v.i[u0 & 1]);"),
    _alone("pun-in-memory", "float *p = (float *)mine; *p = fm; *(int *)mine `+= 64;^= 1 << 31`; keep(*p); "
           "((short *)mine)[1] = $s; keep(*(unsigned *)mine);"),
    _alone("bit-fields",
           "struct { int a : 5; unsigned b : 11; int c : 9; } v = {}; v.a = $i; v.b = $u; v.c = v.a - v.b; "
           "keep(v.a * v.c + v.b);"),
    _alone("wide-load", "const int4 v = `((const int4 *)in.i)[t % 64];__ldg((const int4 *)in.i + lane)`; "
           "keep(((const int *)&v)[um & 3]); keep(v.x ^ v.w);"),
]

VECTORS = [
    _alone("float-vector", "float4 v = make_float4($f, $f, fm, 1); float3 u = {v.z, v.x}; (&v.x)[um & 3] = fn; "
           "keep(v.x + v.y); keep(u.y - u.z); keep(sizeof u + alignof(float2));"),
    _alone("byte-vector", "unsigned bits = $u; uchar4 v = *(uchar4 *)&bits; v.y += v.x; char2 p = make_char2(v.z, $i); "
           "keep(*(unsigned *)&v); keep(p.x * p.y);"),
    _alone("half-pair", "__half2 v = __halves2half2($h, $h), u = __floats2half2_rn(fm, $f); "
           "v = `__hadd2(v, u);__hmul2(v, u);__hfma2(v, u, v);v - u;__hmax2(v, u);__hgt2(v, u);__lowhigh2highlow(u)`; "
           "keep(v.x); keep(__high2float(v)); keep(`v == u;v != u;v < u;__hbge2(v, u)`);", 2),
    _alone("bfloat", "__nv_bfloat16 v = __float2bfloat16`;_rz;_rd`($f), u = __float2bfloat16(fm); "
           "keep(__bfloat162float(`v;v + u;__hmul(v, u);__hfma(v, u, u);__hmax(v, u);__habs(v)`));", 2),
]

WARPS = [
    _together("shuffle", "keep(__shfl`;_up;_down;_xor`_sync(All, $`x;x;h;s`, `1;3;16;31;um % 32;um`, $W));", 3),
    _together("shuffle-reduction", "$T v = $v; for (int by = `warpSize;$W` / 2; by > 0; by /= 2) "
              "v `+=;=;-=` __shfl_`down;xor`_sync(All, v, by); keep(v);", 2),
    _together("shuffle-scan", "$T v = $v; for (int by = 1; by < $W; by *= 2) { const $T below = "
              "__shfl_up_sync(All, v, by, $W); if (lane % $W >= by) v += below; } keep(v);"),
    _together("unset-broadcast", "$T v; const int leader = `0;31;warp`; if (lane == leader) v = $v; "
              "keep(__shfl_sync(All, v, leader));"),
    _together("vote", "keep(__`ballot;any;all;uni`_sync(All, $`b;b;i`));", 2),
    _together("masked-group", "const bool in = $b; const unsigned mask = __ballot_sync(All, in); if (in) { "
              "keep(__shfl_sync(mask, $x, `__ffs(mask) - 1;31 - __clz(mask)`)); keep(__ballot_sync(mask, $b)); "
              "keep(__popc(mask & ((1u << lane) - 1))); }", 2),
    _together("groups-in-both-arms", "const bool side = $b; const unsigned mask = __ballot_sync(All, side); if (side) "
              "keep(__reduce_`add;min;max`_sync(mask, $`i;u`)); else keep(__any_sync(~mask, $b));"),
    _together("match", "const unsigned peers = __match_any_sync(All, `um % 5;im / 8;l0 & 3;floorf(fm)`); keep(peers); "
              "keep(__reduce_`add;or;xor;max`_sync(peers, $u));"),
    _together("vote-loop", "int left = um % 9, rounds = 0; while (__any_sync(All, left > 0)) { if (left > 0) "
              "left -= 1 + (u0 >> rounds & 1); ++rounds; } keep(rounds);"),
    _together("work-queue", "unsigned todo = __ballot_sync(All, $b); $T sum = 0; const $T v = $v; while (todo) { "
              "sum += __shfl_sync(All, v, __ffs(todo) - 1); todo &= todo - 1; } keep(sum);"),
    _together("one-warp-works", "if (warp `== 0;== 1;% 2`) { $T v = $v; v += __shfl_xor_sync(All, v, `1;16`); keep(v); "
              "keep(__ballot_sync(All, $b)); }"),
    _together("tile",
              "auto tile = cg::tiled_partition<$W>(cg::this_thread_block()); const $T v = $v; keep(`tile.shfl(v, 1);"
              "tile.shfl_down(v, 1);tile.ballot(v > 0);tile.meta_group_rank();cg::reduce(tile, v, cg::plus<$T>());"
              "cg::reduce(tile, im, cg::less<int>());cg::inclusive_scan(tile, v);cg::exclusive_scan(tile, um)`);", 2),
]

SHARED = [
    _together("shared-exchange", "__shared__ $T s[Most]; s[t] = $v; __syncthreads(); "
              "keep(s[`threads - 1 - t;(t + 33) % threads;um % threads`]);"),
    _together("shared-tree",
              "__shared__ $T s[Most]; s[t] = $v; __syncthreads(); for (int by = Most / 2; by > 0; by /= 2) "
              "{ if (t < by && t + by < threads) s[t] += s[t + by]; __syncthreads(); } keep(s[0]);"),
    _together("syncwarp-exchange", "__shared__ $T s[Most]; s[t] = $v; __syncwarp(); const $T v = s[t ^ `1;7;16`]; "
              "__syncwarp(); s[t] = v + v; __syncwarp(); keep(s[t ^ 2]);"),
    _together("volatile-tail", "__shared__ $T s[Most]; volatile $T *v = s; v[t] = $v; __syncthreads(); if (lane < 8) { "
              "v[t] += v[t + 8]; v[t] += v[t + 4]; v[t] += v[t + 2]; v[t] += v[t + 1]; } if (lane == 0) keep(v[t]);"),
    _together("unfenced-exchange", "__shared__ int s[Most + 1]; s[t] = $i; if (lane < 31) keep(s[t `+ 1;^ 1`]);"),
    _together("unfenced-tail", "__shared__ int s[Most]; s[t] = $i; __syncthreads(); if (lane < 4) { s[t] += s[t + 4]; "
              "s[t] += s[t + 2]; s[t] += s[t + 1]; } if (lane == 0) keep(s[t]);"),
    _together("dynamic-shared", "extern __shared__ double pool[]; $T *s = ($T *)pool; __syncthreads(); s[t] = $v; "
              "__syncthreads(); keep(s[(t + 1) % threads]);"),
    Style("block-vote", Needs.SURVIVORS, "keep(__syncthreads_`count($b);count($i);or($b) != 0;and($b) != 0`);", 2),
    Style("vote-of-survivors", Needs.SURVIVORS, "keep(__ballot_sync(All, $b));"),
]

ATOMICS = [
    _together("shared-atomic",
              "__shared__ `int;unsigned;unsigned long long` s[8]; if (t < 8) s[t] = $n; __syncthreads(); "
              "if ($b) atomic`Add;Min;Max;And;Or;Xor`(&s[um & 7], $`i;u;y`); __syncthreads(); keep(s[t & 7]);", 2),
    _together("global-atomic", "atomic`Add;Sub;Min;Max;Or;Xor`((`int;unsigned` *)&cells[um & 7], $`i;u`); "
              "__syncthreads(); keep(cells[t & 7]); __syncthreads();"),
    _together("wrapping-counter", "__shared__ unsigned s; if (t == 0) s = um; __syncthreads(); "
              "if ($b) atomic`Inc;Dec`(&s, `5;17;0xffffffff`); __syncthreads(); keep(s);"),
    _together("real-atomic", "__shared__ `float;double` s[4]; if (t < 4) s[t] = 0; __syncthreads(); "
              "atomicAdd(&s[um & 3], im * 0.25f); __syncthreads(); keep(s[t & 3]);"),
    _together("swap-loop", "__shared__ int s; if (t == 0) s = 0; __syncthreads(); int seen = s, was; do { was = seen; "
              "seen = atomicCAS(&s, was, __float_as_int(fmaxf(__int_as_float(was), `fm;fn`))); } while (seen != was); "
              "__syncthreads(); keep(s);"),
    _together("aggregated-atomic", "__shared__ int s; if (t == 0) s = 0; __syncthreads(); if ($b) { auto g = "
              "cg::coalesced_threads(); int first; if (g.thread_rank() == 0) first = atomicAdd(&s, g.size()); "
              "keep(g.shfl(first, 0) + g.thread_rank() < threads); } __syncthreads(); keep(s);"),
]

STYLES = ARITHMETIC + CONTROL + PUNNING + VECTORS + WARPS + SHARED + ATOMICS
