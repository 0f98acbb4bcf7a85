# shellcheck shell=bash disable=SC2154 # The variables are rocm-sdk's.
# The part of rocm-sdk that lays out a stand-in for ROCm 7.14 and later: Debian unstable's Clang 23, whose offload driver is
# the new one, over the headers and link stubs of ROCm 7.2. Like those releases, it has no need of hipcc, and so has none.

base=${XDG_CACHE_HOME:-$HOME/.cache}/hipshift-rocm/7
"$0" "$base" 7
"$(dirname "$0")/install-packages" patchelf

cd "$work/debs" || exit
apt-get "${sid[@]}" -t sid -qq download {clang,clang-tools,lld,llvm}-23 llvm-23-linker-tools libclang-common-23-dev \
  libclang-cpp23 libllvm23 libbsd0 libc6 libedit2 libffi8 libgcc-s1 libmd0 libstdc++6 libtinfo6 libxml2-16 libz3-4 libzstd1 zlib1g
mkdir -p "$prefix"/{bin,unstable}
for deb in *.deb; do dpkg -x "$deb" "$prefix/unstable"; done

# These programs need unstable's C library. An RPATH, unlike a RUNPATH, also holds for the libraries that they load.
system=$prefix/unstable/usr/$multiarch
llvm=$prefix/unstable/usr/lib/llvm-23
for tool in clang clang-linker-wrapper clang-offload-bundler lld llvm-{ar,mc,nm,objcopy,objdump,offload-binary,readobj} offload-arch; do
  patchelf --set-interpreter "$system/ld-linux-x86-64.so.2" --force-rpath --set-rpath "$system:$llvm/lib" "$(realpath "$llvm/bin/$tool")"
done
realpath "$system"/libLLVM.so.23.* "$llvm"/lib/libclang-cpp.so.23.* | xargs -d'\n' -n1 patchelf --remove-rpath

cd "$prefix" || exit
cp -a "$base"/{include,lib,share} .
ln -s "$llvm" lib/llvm
ln -s lib/llvm llvm
ln -s "$(realpath "$base/amdgcn")" amdgcn

# ROCm 7.2's headers call functions of the device library that Clang 23 no longer declares for them.
sed -i 's/^#ifndef __CLANG_HIP_RUNTIME_WRAPPER_INCLUDED__/#if 1/' include/hip/amd_detail/hip_fp16_math_fwd.h
sed -i -E 's/__ocml_(ceil|cos|exp(2|10)?|floor|fma|fmax|fmin|log(2|10)?|rint|rsqrt|sin|sqrt|trunc)_f32\(/::\1f(/g' \
  include/hip/amd_detail/amd_hip_bf16.h

# AMD's Clang links with lld and compiler-rt. Clang 22's copy of that serves.
runtime=$llvm/lib/clang/23/lib/x86_64-pc-linux-gnu
mkdir -p "$runtime"
for name in libclang_rt.builtins.a clang_rt.crtbegin.o clang_rt.crtend.o; do
  cp "/usr/lib/llvm-22/lib/clang/22/lib/linux/${name%.*}-x86_64.${name##*.}" "$runtime/$name"
done
tee "$llvm"/bin/clang{,++}.cfg >/dev/null <<FLAGS
--start-no-unused-arguments "--rocm-path=$prefix" -fuse-ld=lld --rtlib=compiler-rt --unwindlib=libgcc --end-no-unused-arguments
FLAGS

cat >env.sh <<ENV
export ROCM_PATH="$prefix" HIP_PLATFORM=amd HIP_DEVICE_LIB_PATH="$prefix/amdgcn/bitcode"
export CMAKE_PREFIX_PATH="$prefix\${CMAKE_PREFIX_PATH:+:\$CMAKE_PREFIX_PATH}"
unset HIPCXX HIP_PATH
ENV
echo "Clang 23 over ROCm 7.2 is in $prefix"
