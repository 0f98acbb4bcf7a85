# SPDX-License-Identifier: MIT-0
# Finds ROCm for hip-cc, in any of the layouts in which AMD, pip, Spack and Linux distributions install it.
# shellcheck shell=bash disable=SC2034,SC2154 # The variables are shared with hip-cc.

# Prints the paths that match a pattern, the latest version first.
latest_first() { compgen -G "$1" | sort -rV || true; }

# Sets `rocm` to the first of these folders that is a ROCm, or that holds some as core-X.Y.
choose_rocm() {
  local folder inner releases
  for folder; do
    [[ $folder ]] || continue
    releases=()
    [[ -f $folder/include/hip/hip_runtime_api.h ]] || mapfile -t releases < <(latest_first "$folder/core-[0-9]*")
    for inner in "$folder" "$folder/core" "${releases[@]}"; do
      [[ -f $inner/include/hip/hip_runtime_api.h ]] && rocm=$inner && return 0
    done
  done
  return 1
}

# The ROCm that a program on the PATH belongs to. It may be in bin, llvm/bin or lib/llvm/bin.
choose_rocm_of() {
  local path
  path=$(command -v "$1") || return 1
  for path in "$(realpath -s "$path")" "$(realpath "$path")"; do
    choose_rocm "${path%/*/*}" "${path%/*/*/*}" "${path%/*/*/*/*}" && return 0
  done
  return 1
}

find_rocm_folder() {
  local releases
  rocm=${ROCM_PATH:-$HIP_PATH}
  if [[ $rocm ]]; then
    # Spack's ROCM_PATH holds only the compiler. One that does not exist is a mistake, and gets no stand-in.
    [[ -d $rocm ]] && choose_rocm "$ROCM_PATH" "$HIP_PATH"
    return
  fi
  rocm=/opt/rocm
  choose_rocm "$ROCM_HOME" || choose_rocm_of "$HIPCXX" || choose_rocm "$(rocm-sdk path --root 2>/dev/null)" ||
    choose_rocm_of hipconfig || choose_rocm_of amdclang++ || choose_rocm "${prefixes[@]}" /opt/rocm || {
    mapfile -t releases < <(latest_first '/opt/rocm-*')
    choose_rocm "${releases[@]}" /usr
  }
}

find_clang() {
  local path libraries
  clang=$HIPCXX
  [[ -z $clang ]] || return 0
  for path in ${HIP_CLANG_PATH:+"$HIP_CLANG_PATH/clang++"} "$rocm"/{llvm,lib/llvm,lib64/rocm/llvm}/bin/clang++ "$rocm/bin/amdclang++"; do
    [[ -x $path ]] && clang=$path && return 0
  done
  path=$("$rocm/bin/hipconfig" --hipclangpath 2>/dev/null)/clang++ && [[ -x $path ]] && clang=$path && return 0
  # Debian and Ubuntu put the device libraries into the folder of the Clang that they were built for.
  mapfile -t libraries < <(latest_first "$rocm/lib/llvm-*/lib/clang/*/amdgcn")
  for path in "${libraries[@]}"; do
    path=${path%/lib/clang/*}/bin/clang++
    [[ -x $path ]] && clang=$path && return 0
  done
  clang=$(command -v amdclang++ || command -v clang++) || clang=
}

# Sets `rocm_flags`, which show Clang where ROCm is. It misses device libraries that are not in ROCm's own amdgcn folder.
locate_for_clang() {
  local folder
  rocm_flags=()
  [[ $rocm == /usr ]] || rocm_flags=("--rocm-path=$rocm")
  [[ -z $HIP_DEVICE_LIB_PATH && ! -d $rocm/amdgcn/bitcode ]] || return 0
  for folder in "$DEVICE_LIB_PATH" "${clang%/*/*}/amdgcn/bitcode"; do
    [[ -f $folder/ocml.bc ]] && rocm_flags+=("--rocm-device-lib-path=$folder") && break
  done
  return 0
}

# Sets `rocm_parts`: ROCm, and the prefixes of libraries that are installed apart from it, as Spack installs each.
find_rocm_parts() {
  local prefix pattern folder
  rocm_parts=("$rocm")
  for prefix in "${prefixes[@]}"; do
    [[ $prefix && ! -f $prefix/include/hip/hip_runtime_api.h ]] || continue
    for pattern in 'hip?*' 'roc*' miopen rccl thrust/system/hip; do
      folder=$(latest_first "$prefix/include/$pattern")
      folder=${folder%%$'\n'*}
      [[ -d $folder && ! -e $rocm${folder#"$prefix"} ]] && rocm_parts+=("$prefix") && break
    done
  done
  return 0
}

# Sets `rocm` and `clang`, and fails unless both are there.
find_rocm() {
  local prefixes found=0
  IFS=: read -ra prefixes <<<"$CMAKE_PREFIX_PATH"
  find_rocm_folder || found=1
  find_clang
  locate_for_clang
  find_rocm_parts
  command -v "$clang" >/dev/null && return $found
}
