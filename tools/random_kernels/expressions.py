"""The expressions that random kernels are made of, by the type of their result.

In a pattern, `$i` stands for an expression of the type with that code, and `a;b` between backquotes for one of a and b.
No pattern has a side effect, divides by zero, shifts by the width, or is one that CUDA only approximates.
"""

TYPES = {
    "i": "int", "u": "unsigned", "l": "long long", "w": "unsigned long long", "s": "short", "t": "unsigned short",
    "c": "signed char", "y": "unsigned char", "f": "float", "d": "double", "h": "__half", "b": "bool",
}

# Codes that stand for one of several types.
FAMILIES = {"n": "iiuulwscty", "r": "ffd", "a": "iiuulwscyffd", "x": "iuiulwfd"}

# The harness sets the variables, from edge values and random ones. Those named m are small and finite.
LEAVES = {
    "i": ["i0", "i1", "im", "t", "lane", "`0;1;3;7;32;255;1000;(-1);(-17)`"],
    "u": ["u0", "u1", "um", "threadIdx.x", "`1u;16u;0xffu;0x80000000u;2654435761u`"],
    "l": ["l0", "l1", "`1LL;(-3LL);0x100000001LL`"],
    "w": ["w0", "w1", "`7ULL;0x9e3779b97f4a7c15ULL`"],
    "s": ["(short)i0", "(short)u1"],
    "t": ["(unsigned short)u0", "(unsigned short)i1"],
    "c": ["(signed char)i1", "(signed char)u0"],
    "y": ["(unsigned char)u1", "(unsigned char)i0"],
    "f": ["f0", "f1", "fm", "fn", "`0.5f;2.0f;255.0f;0.1f;(-1.0f);1e-3f`"],
    "d": ["d0", "d1", "dm", "`0.25;3.0;1e9;(-0.7)`"],
    "h": ["__float2half(f0)", "__float2half(fm)", "__float2half(fn)"],
    "b": ["(i0 < i1)", "((u0 & 1) != 0)", "(fm > fn)", "(lane `<;>=;==` `1;5;16;24`)",
          "(t % `2;3;7` == 0)", "(warp % 2 == 1)"],
}

OPERATIONS = {
    "i": [
        "($i `+;-;*;&;|;^` $i)", "($s `+;-;*;&` $`c;y;s;t`)", "($i `/;%` `3;8;10;(-4);(um + 1 < 9 ? 5 : im | 1024)`)",
        "($i `>>;<<` ($n & 31))", "(`-;~`$i)", "(int)$n", "(int)$f",
        "(int)number($d)", "(int)`floorf;ceilf;rintf;roundf`($f)",
        "`min;max`($i, $i)", "`min;max`($s, $`c;y;i`)", "abs($i)", "`__popc;__clz;__ffs`($u)",
        "`__popcll;__clzll;__ffsll`($w)", "`__mul24;__mulhi;__hadd;__rhadd`($i, $i)", "($b ? $i : $i)", "($b + $b)",
        "__float2int_`rn;rz;ru;rd`($f)", "__double2int_`rn;rz;ru;rd`($d)", "__half2int_`rn;rz;ru;rd`($h)",
        "__float_as_int(`f0;f1;fm`)", "__double2`hi;lo`int(`d0;dm`)", "__dp4a($i, $i, $i)", "`ilogbf($f);ilogb($d)`",
        "(`__popc($u);__clz($i);__ffs($i);__popcll($w)` - `1;16;33`) / 2",
        "(int)`lrintf;lroundf`(number($f))",
    ],
    "u": [
        "($u `+;-;*;&;|;^` $`u;i;s;y`)", "($u `/;%` `3u;32u;1000u;(um + 1);blockDim.x`)", "($u `>>;<<` ($n & 31))",
        "(unsigned)$n", "(unsigned)$f", "(unsigned)number($d)",
        "`min;max`($u, $`u;i`)", "`umin;umax;__umulhi;__umul24;__uhadd`($u, $u)",
        "__brev($u)", "__byte_perm($u, $u, `0x3210;0x5140;0x7531;u0 & 0x7777;u1`)", "`__sad($i, $i;__usad($u, $u`, $u)",
        "__funnelshift_`l;r;lc;rc`($u, $u, `um;u0;8`)", "__float2uint_`rn;rz;ru;rd`($f)", "($b ? $u : $i)",
        "__v`add4;subus4;absdiffu4;maxs2;cmpgtu4;avgu4`($u, $u)", "__float_as_uint(`f0;f1;fn`)",
        "(`threadIdx.x;blockIdx.x;blockDim.x` - $i)", "`min;max`(`threadIdx.x;blockDim.x`, $i)",
    ],
    "l": [
        "($l `+;-;*;&;^` $`l;i;u`)", "($l `/;%` `7;4096;(im | 1024)`)", "($l `>>;<<` ($n & 63))", "(long long)$n",
        "(long long)number($r)",
        "`min;max;llmin;__mul64hi`($l, $l)", "`llabs;abs`($l)", "((long long)$i * $i)",
        "__double2ll_`rn;rz;rd`($d)", "__float2ll_`rn;ru`($f)", "`llrint;llround`(number($d))",
        "__double_as_longlong(`d0;d1`)",
    ],
    "w": [
        "($w `+;-;*;|;^` $`w;u;i`)", "($w `/;%` `10;1000000007ULL;(um + 1)`)", "($w `>>;<<` ($n & 63))",
        "(unsigned long long)$n", "(unsigned long long)number($r)",
        "`min;max;__umul64hi`($w, $w)", "__brevll($w)",
        "`min;max`($w, $l)", "__double2ull_`rn;rz`($d)", "((unsigned long long)$u << 32 | $u)",
    ],
    "s": ["(short)$n", "(short)fminf(fmaxf($f, -32768.0f), 32767.0f)", "__half2short_`rn;rz`($h)"],
    "t": ["(unsigned short)$n", "__half_as_ushort(__float2half_`rn;rz;rd;ru`(`fm;fn`))"],
    "c": ["(signed char)$n", "(signed char)max(-128, min(127, $i))"],
    "y": ["(unsigned char)$n", "(unsigned char)(__saturatef($f) * 255.0f)"],
    "f": [
        "($f `+;-;*;/` $`f;f;i;u;s`)", "(-$f)", "(float)$a", "`fabsf;sqrtf;floorf;ceilf;truncf;rintf;roundf`($f)",
        "`abs;fabs;sqrt;floor;round;nearbyint`($f)", "`fminf;fmaxf;min;max;fmodf;fdimf;remainderf`($f, $f)",
        "copysignf($f, `f0;fm`)", "fmaf($f, $f, $f)", "__f`add;sub;mul;div`_`rn;rz;ru;rd`($f, $f)", "__saturatef($f)",
        "__f`rcp;sqrt`_`rn;rz`($f)", "($b ? $f : $f)", "__half2float($h)", "(float)$h", "`ldexpf;scalbnf`($f, im)",
        "__int2float_`rn;rz;ru;rd`($i)", "__ull2float_`rn;rz`($w)", "__double2float_`rn;rz;ru;rd`($d)",
        "(fm * fn `+;-` $f)", "(1.0f / $f)", "nextafterf($f, $f)", "logbf($f)",
    ],
    "d": [
        "($d `+;-;*;/` $`d;f;i;l`)", "(double)$a", "`fabs;sqrt;floor;ceil;trunc;rint;round`($d)", "fma($d, $d, $d)",
        "`fmin;fmax;min;max;fmod`($d, $d)", "`min;max`($f, $d)", "__d`add;mul`_`rn;rz;ru;rd`($d, $d)", "ldexp($d, im)",
        "($b ? $d : $`f;i`)", "__ll2double_`rn;rz`($l)", "($f * `0.5;0.1`)",
    ],
    "h": [
        "__float2half($f)", "__double2half($d)", "__int2half_`rn;rz`($i)",
        "`__hadd;__hsub;__hmul;__hmax;__hmin`($h, $h)",
        "($h `+;-;*` $h)", "__hfma($h, $h, $h)", "`__hneg;__habs;hfloor;hceil;hrint;htrunc`($h)", "($b ? $h : $h)",
        "`__hadd_sat;__hmul_sat`($h, $h)", "__half($`f;i;d`)", "__hfma_relu($h, $h, $h)",
    ],
    "b": [
        "($a `<;<=;>;==;!=` $a)", "($b `&&;||;!=` $b)", "(!$b)", "(bool)`isnan;isinf;isfinite`($r)",
        "(bool)signbit(`f0;d0`)", "`__hlt;__hge;__heq;__hne;__hgtu`($h, $h)", "(bool)$a",
    ],
}
