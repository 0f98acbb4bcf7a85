# SPDX-License-Identifier: MIT-0
# Finds ROCm, whether AMD, pip, Spack or a Linux distribution installed it, and sets the flags that use it.
# shellcheck shell=bash disable=SC2034,SC2154
#@if cmake
[[ $1 != --cmake ]] || for setting in "${@:2}"; do [[ $setting == *= ]] || declare "$setting"; done
#@end
latest() { compgen -G "$1" | sort -rV; }
above() { path=$(command -v "$1") && realpath -sm {"$path","$(realpath "$path")"}/../..{,/..,/../..}; }
first_with() { printf '%s\n' "${@:2}" | { while read -r path; do [[ -f $path$1 ]] && echo "$path" && exit; done && false; }; }
tops=$([[ -d ${ROCM_PATH:-$HIP_PATH} ]] && printf '%s\n' "$ROCM_PATH" "$HIP_PATH")
[[ $ROCM_PATH$HIP_PATH ]] || tops=$(echo "$ROCM_HOME"; above "$HIPCXX"; rocm-sdk path --root 2>/dev/null; above hipconfig
  above amdclang++; printf '%s\n' "${CMAKE_PREFIX_PATH//[:;]/$'\n'}" /opt/rocm "$(latest '/opt/rocm-*')" /usr)
tops=$(while read -r top; do printf '%s\n' "$top" "$top/core" "$(latest "$top/core-[0-9]*")"; done <<<"$tops")
rocm=$(first_with /include/hip/hip_runtime_api.h "$tops")
clang=${HIPCXX:-$(first_with "" "${HIP_CLANG_PATH:+$HIP_CLANG_PATH/clang++}" "$rocm"/{,lib/,lib64/rocm/}llvm/bin/clang++ \
  "$rocm/bin/amdclang++" || first_with "" "$("$rocm/bin/hipconfig" --hipclangpath 2>/dev/null)/clang++" \
  "$(latest "$rocm/lib/llvm-*/lib/clang/*/amdgcn" | sed 's,/lib/clang/.*,/bin/clang++,')" "$(command -v amdclang++ clang++)")}
gpus=${HIP_ARCHITECTURES:-${default_architectures:-$(for tool in amdgpu-arch offload-arch; do "${clang%/*}/$tool"; done 2>/dev/null |
  grep ^gfx | sort -u)}}
read -rd '' -a gpus <<<"${gpus//[,;]/ }"; gpus=$(IFS=, && echo "${gpus[*]:-gfx90a}")
bitcode=$(first_with /ocml.bc "$HIP_DEVICE_LIB_PATH" "$rocm/amdgcn/bitcode" "$DEVICE_LIB_PATH" "${clang%/*/*}/amdgcn/bitcode")
rocm_flags=(${bitcode:+"--rocm-device-lib-path=$bitcode"} -Wno-{unknown-warning-option,{unused-command-line,ignored-optimization}-argument})
headers=(-D__HIP_PLATFORM_AMD__) runtime=() parts=() && [[ $rocm != /usr ]] && parts=("$rocm") rocm_flags+=("--rocm-path=$rocm")
#@if libraries
while read -r part; do # Spack installs each library in a folder of its own.
  [[ ! -d $part/include/hip ]] && latest "$part/include/*/" | grep -qE '/(hip[^/]+|roc[^/]*|miopen|rccl|thrust)/$' && parts+=("$part")
done < <(grep -vx -e "" -e /usr <<<"${CMAKE_PREFIX_PATH//[:;]/$'\n'}" | sort -u)
#@end
for part in "${parts[@]}"; do headers+=("-isystem$part/include") runtime+=({-L,"-Wl,-rpath,"}"$part"/lib{,64}); done
#@if libraries
for name in ${libraries//;/ } "${extra_libraries[@]}"; do # Code that uses a missing library fails on its header.
  [[ $(for part in "$rocm" "${parts[@]}"; do latest "$part/lib*/lib$name.so" && latest "$part/lib/*/lib$name.so"; done) ]] &&
    runtime+=("-Wl,--push-state,--as-needed,-l$name,--pop-state")
done
#@end
#@if cmake
[[ $1 != --cmake ]] && return || [[ $rocm ]] || { echo "ROCm was not found; -DROCM_PATH=FOLDER says where it is." >&2 && exit 1; }
IFS=';' && printf 'set(HIPSHIFT_%s [=[%s]=] CACHE INTERNAL "")\n' ROCM "$rocm" COMPILER "$clang" GPUS "${gpus//,/;}" BITCODE "$bitcode" \
  PARTS "${parts[*]}" ROCM_FLAGS "${rocm_flags[*]}" HEADERS "${headers[*]}" RUNTIME "${runtime[*]}"
printf 'set(ENV{%s} [=[%s]=])\n' HIPCXX "$clang" ROCM_PATH "$rocm" HIP_DEVICE_LIB_PATH "$bitcode"
#@end
