# SPDX-License-Identifier: MIT-0
# The links of hip-cc. Relocatable device code comes in two forms: Clang's old offload driver puts a bundle into each object,
# and the new one, the default from Clang 23, a section called .llvm.offloading.
# shellcheck shell=bash disable=SC2034,SC2154 # The variables are shared with hip-cc.

# Sets `held` to the GPUs for which a file holds relocatable device code, and `form` to the driver that made it.
read_device_code() {
  local sections
  held='' form=''
  [[ -f $1 && $1 != *.so && $1 != *.so.[0-9]* ]] || return 0
  sections=$(LC_ALL=C readelf -SW "$1" 2>/dev/null) || true
  if [[ $sections == *__CLANG_OFFLOAD_BUNDLE__hip* ]]; then
    form=old held=$(sed -n 's/.*__CLANG_OFFLOAD_BUNDLE__hip.*amdhsa--\(gfx[^ ]*\).*/\1/p' <<<"$sections" | sort -u)
  fi
  if [[ $sections == *' .llvm.offloading '* ]]; then
    form+=new held=$(LC_ALL=C readelf -p .llvm.offloading "$1" 2>/dev/null |
      LC_ALL=C sed -nE 's/^ *\[ *[0-9a-f]+\]  (gfx[0-9][-+:a-z0-9]{2,})$/\1/p' | sort -u) || true
  fi
}

# Sets `path` to the file that a word of the link line names, if that is an object or an archive.
find_input() {
  local folder name=lib${1#-l}
  path=${1#-Wl,}
  [[ $1 == -l* ]] || return 0
  for folder in "${library_folders[@]}"; do
    [[ $1 == -l:* && -e $folder/${1#-l:} ]] && path=$folder/${1#-l:} && break
    [[ -e $folder/$name.so ]] && break
    [[ -e $folder/$name.a ]] && path=$folder/$name.a && break
  done
  return 0
}

# Does an object or an archive of the link line hold this text?
links_text() {
  local word path
  for word in "${link_line[@]}"; do
    find_input "$word"
    if [[ -f $path ]] && LC_ALL=C grep -qaF "$1" -- "$path"; then return 0; fi
  done
  return 1
}

# Sets `linked_gpus` to those for which every input holds code. Clang would link the others too, and leave kernels out.
choose_linked_gpus() {
  local gpu index lacking
  linked_gpus=
  for gpu in $(printf '%s\n' "${device_gpus[@]}" | sort -u); do
    lacking=
    for index in "${!device_inputs[@]}"; do
      [[ $'\n'${device_gpus[index]}$'\n' == *$'\n'"${gpu%%:*}"[:$'\n']* ]] || lacking=$index
    done
    if [[ -z $lacking ]]; then
      linked_gpus+=${linked_gpus:+,}$gpu
      continue
    fi
    problem="${device_inputs[lacking]} holds device code for ${device_gpus[lacking]//$'\n'/, }, but other inputs are for $gpu;"
    problem+=" compile them all for the same GPUs, after a 'make clean'"
    [[ ,$architectures, != *,"${gpu%%:*}"[:,]* ]] || fail "$problem"
  done
  [[ $linked_gpus ]] || fail "$problem"
}

is_device_input() {
  local input
  for input in "${device_inputs[@]}"; do [[ $1 -ef $input ]] && return 0; done
  return 1
}

# Sets `device_inputs`, `driver` and the flags `device_link`. Clang finds device code only in archives that are named by path.
plan_device_link() {
  local index path flag
  device_inputs=() device_gpus=() device_link=() driver=
  for index in "${!link_line[@]}"; do
    find_input "${link_line[index]}"
    if is_device_input "$path"; then
      # Clang would link an archive's device code once more. It does not look into a linker script.
      printf 'INPUT("%s")\n' "$(realpath "$path")" >"$scratch/again-$index.ld"
      link_line[index]=$scratch/again-$index.ld
      continue
    fi
    read_device_code "$path"
    [[ $held ]] || continue
    [[ $form != oldnew && $form == "${driver:=$form}" ]] ||
      fail "$path mixes code of Clang's old and new offload drivers into this link; compile everything with one ROCm"
    link_line[index]=$path
    device_inputs+=("$path") device_gpus+=("$held")
  done
  [[ $driver ]] || return 0
  choose_linked_gpus
  device_link=(-fgpu-rdc --hip-link -O3 "--offload-arch=$linked_gpus")
  if [[ $driver == new ]]; then device_link+=(--offload-new-driver); else device_link+=(--no-offload-new-driver); fi
  # Clang looks for the runtime nowhere else, and hip-cc links it anyway.
  [[ -e $rocm/lib/libamdhip64.so ]] || device_link+=(-no-hip-rt)
  # The link generates the device code, so it needs the flags for that step.
  for flag in "${project_hip_flags[@]}"; do
    [[ $flag != -mllvm=* ]] || device_link+=("$flag")
  done
}

# Prints the C source of the table of these inputs' kernels and variables. Clang's own table would be that of the whole
# program, which may have several device links.
print_entry_table() {
  LC_ALL=C nm -P -t d "${device_inputs[@]}" 2>/dev/null | LC_ALL=C awk '
    $1 ~ /^[.]offloading[.]entry[.]/ && $2 ~ /[A-Z]/ && !seen[$1]++ {
      printf "extern char entry%d[] __asm__(\"%s\") __attribute__((weak, visibility(\"hidden\")));\n", ++count, $1
      copies = copies sprintf("  if (entry%d) __builtin_memcpy(table + %d, entry%d, %d);\n", count, size, count, $4)
      size += $4
    }
    $1 ~ /^__hipshift_object_/ && $2 == "U" && !seen[$1]++ { printf "__attribute__((weak, visibility(\"hidden\"))) char %s;\n", $1 }
    END {
      printf "char table[%d] __asm__(\"__start_llvm_offload_entries\") __attribute__((aligned(16), visibility(\"hidden\")));\n", size + 1
      printf "__asm__(\".globl __stop_llvm_offload_entries; __stop_llvm_offload_entries = __start_llvm_offload_entries + %d\");\n", size
      print "__asm__(\".weak __hipshift_device_link; .hidden __hipshift_device_link; __hipshift_device_link = 0\");"
      print "extern volatile unsigned long relinked __attribute__((visibility(\"hidden\")));"
      print "__asm__(\".pushsection .data; .balign 8; relinked: .quad __hipshift_device_link; .popsection\");"
      print "__attribute__((constructor(100))) static void fill(void) {\n  if (relinked & 1) return;\n" copies "}"
    }'
}

# The new driver has no step that links device code alone. So hip-cc poses as the linker, and keeps the object that Clang
# made to register the code.
link_new_device_code() {
  mkdir "$scratch/clang"
  TMPDIR=$scratch/clang HIPSHIFT_KEEP_REGISTRATION=$scratch/registration.o \
    run "$clang" "${clang_flags[@]}" "${device_link[@]}" "--ld-path=$here/hip-cc" "${device_inputs[@]}" -o "$scratch/unused"
  print_entry_table >"$scratch/table.c"
  if ! grep -q '^extern char entry' "$scratch/table.c" && LC_ALL=C grep -qaF llvm_offload_entries -- "${device_inputs[@]}"; then
    fail "cannot find the kernels in ${device_inputs[*]}; let hip-cc make the final link, in place of -dlink"
  fi
  "$clang" -x c -w -fPIC -c "$scratch/table.c" -o "$scratch/table.o"
  ld -r "$scratch/table.o" "$scratch/registration.o" -o "$scratch/device.o"
  run objcopy -L __start_llvm_offload_entries -L __stop_llvm_offload_entries "$scratch/device.o" "$1"
}

keep_registration() {
  local made
  made=$(compgen -G "$TMPDIR/*.hip.image.wrapper*.o") || fail "this Clang made no object that registers the device code"
  cp "$made" "$HIPSHIFT_KEEP_REGISTRATION"
}

# Makes the object that a host compiler links beside the relocatable ones. A later device link of the same objects takes its
# place: the old driver's symbols are weak for that, and the new driver's table stays empty.
link_device_code() {
  plan_device_link
  case $driver in
    new) link_new_device_code "$1" ;;
    old)
      run "$clang" "${clang_flags[@]}" "${device_link[@]}" --emit-static-lib "${device_inputs[@]}" -o "$scratch/device.a"
      ar p "$scratch/device.a" "$(ar t "$scratch/device.a" | tail -n 1)" >"$scratch/device.o"
      run objcopy --weaken "$scratch/device.o" "$1"
      ;;
    *) run "$clang" -x c -c /dev/null -o "$1" ;;
  esac
}

# Defines the symbols by which the inputs ask for a device link: see relocatable.h.
answer_guards() {
  LC_ALL=C nm -P -u "${device_inputs[@]}" 2>/dev/null |
    awk '/^__hipshift_(device_link|object_)/ && !seen[$1]++ { print "HIDDEN(" $1 " = 1);" }' >"$scratch/guards.ld"
  [[ ! -s $scratch/guards.ld ]] || link_line=("$scratch/guards.ld" "${link_line[@]}")
}

link_program() {
  local linker=("$clang" "${clang_flags[@]}") openmp=(-fopenmp)
  if links_text .gnu.lto_; then
    # Only GCC can finish the objects that it compiled with -flto, so the device link comes first.
    link_device_code "$scratch/device-link.o"
    link_line+=("$scratch/device-link.o")
    linker=("${host_compiler:-c++}" "${gcc_link_flags[@]}")
    openmp=("-L$(dirname "$(realpath "$(command -v "$clang")")")/../lib")
    openmp+=("-Wl,-rpath,${openmp[0]#-L}")
  else
    plan_device_link
    linker+=("${device_link[@]}")
    [[ -z $driver ]] || answer_guards
    # lld would collect the table of kernels as garbage.
    [[ $driver != new || "${link_flags[*]} ${link_line[*]}" != *gc-sections* ]] || linker+=("-Wl,-z,nostart-stop-gc")
  fi
  # Clang's OpenMP code calls a runtime of its own. That must come before GCC's, which it can stand in for, or
  # omp_get_thread_num() would ask the wrong one.
  if links_text __kmpc_; then link_flags+=("${openmp[@]}" "-Wl,--push-state,--no-as-needed,-lomp,--pop-state"); fi
  # With nvcc, the order of objects and libraries does not matter.
  [[ ${link_line[*]} == *--start-group* ]] || link_line=("-Wl,--start-group" "${link_line[@]}" "-Wl,--end-group")
  run "${linker[@]}" "${link_flags[@]}" "${link_line[@]}" "${runtime[@]}" -lpthread -ldl -lrt -o "$1"
}

archive() {
  local input objects=()
  for input in "${link_line[@]}"; do [[ $input == -* ]] || objects+=("$input"); done
  rm -f "$1"
  run ar rcs "$1" "${objects[@]}"
}
