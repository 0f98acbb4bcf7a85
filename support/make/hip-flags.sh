# SPDX-License-Identifier: MIT-0
# Reads hip-cc's command line. Once nvcc-flags.sh has made Clang's flags of nvcc's, each is kept for the tools that
# need it: HIP compiles, host compiles, or the link.
# shellcheck shell=bash disable=SC2034,SC2154 # The variables are shared with hip-cc.

clang_words=() hip_flags=() host_flags=() link_flags=() gcc_link_flags=()
link_line=() library_folders=() step_flags=() run_arguments=()
step=link suffix='' output='' output_folder='' language='' standard='' architectures='' host_compiler=''
has_input='' runs='' sets_device_optimisation=''

keep_everywhere() { hip_flags+=("$@") host_flags+=("$@") link_flags+=("$@"); }

keep_architectures() {
  local name
  for name in ${1//[,;]/ }; do
    [[ $name != gfx* && $name != native ]] || architectures+=${architectures:+,}$name
  done
}

keep_for_host_pass() {
  hip_flags+=(-Xarch_host "$1") host_flags+=("${1/#--optimize=/-O}")
  [[ $1 == -O* || $1 == --optimize=* ]] || link_flags+=("$1")
}

keep_clang_flags() {
  local flag
  while (($#)); do
    flag=$1
    shift
    case $flag in
      -o) output=$1 && shift ;;
      -x) language=${1#none} && shift ;;
      -c) step=compile suffix=${suffix:-o} step_flags+=(-c) ;;
      -S) step=compile suffix=s step_flags+=(-S) ;;
      -E | -M | -MM) step=compile step_flags+=("$flag") hip_flags+=(--cuda-host-only) ;;
      -fsyntax-only) step=compile step_flags+=("$flag") ;;
      --offload-arch=*) keep_architectures "${flag#*=}" ;;
      -Xarch_host) keep_for_host_pass "$1" && shift ;;
      --for-gcc) host_flags+=("$1") gcc_link_flags+=("$1") && shift ;;
      -Xarch_device | -Xclang | -mllvm)
        [[ $flag$1 != -Xarch_device-O* ]] || sets_device_optimisation=yes
        hip_flags+=("$flag" "$1") && shift ;;
      -f*gpu-* | -f*hip-* | --cuda-* | --hip-* | --*offload-* | --rocm-* | -Rpass* | -munsafe-fp-atomics | -ftime-trace)
        hip_flags+=("$flag") ;;
      -DHIP_API_PER_THREAD_DEFAULT_STREAM*) hip_flags+=(-fgpu-default-stream=per-thread) host_flags+=("$flag") ;;
      -std=*) standard=$flag hip_flags+=("$flag") host_flags+=("$flag") ;;
      -[DIU] | -M[FQT] | -include | -isystem | -idirafter | -iquote | -isysroot | --param | -Xpreprocessor)
        hip_flags+=("$flag" "$1") host_flags+=("$flag" "$1") && shift ;;
      -[DIOU]* | -M*) hip_flags+=("$flag") host_flags+=("$flag") ;;
      -[Ll]) set -- "$flag$1" "${@:2}" ;;
      -L*) library_folders+=("${flag#-L}") link_flags+=("$flag") ;;
      -l*) link_line+=("$flag") ;;
      -Xlinker) link_line+=("-Wl,$1") && shift ;;
      -Wl,*) link_line+=("$flag") ;;
      -flto*) host_flags+=("$flag") gcc_link_flags+=("$flag") ;;
      -shared | -static* | -rdynamic | -r | -pie | -no-pie) link_flags+=("$flag") ;;
      -*) keep_everywhere "$flag" ;;
      *) has_input=yes link_line+=("$flag") ;;
    esac
  done
}

# An MPI wrapper also stands for the folders and libraries that it adds.
keep_host_compiler() {
  local shown word
  [[ ${1##*/} != hip-cc ]] || return 0 # A variable names the linker, and this goal sets it to nvcc.
  host_compiler=$1
  [[ ! -d $1 ]] || host_compiler=$1/g++
  [[ ${1##*/} == mpi* ]] || return 0
  shown=$("$1" -show) || fail "cannot ask $1 for its flags"
  for word in $shown; do
    [[ $word != -[ILlD]* && $word != -Wl,* ]] || clang_words+=("$word")
  done
}

# Takes one option from translate_flags. Those that choose a step are hip-cc's own to carry out.
take_option() {
  [[ -z $problem ]] || fail "$problem"
  case $flag in
    --compiler-bindir) keep_host_compiler "$value" ;;
    --gpu-architecture) [[ $value != gfx* ]] || keep_architectures "$value" ;;
    --output-directory) output_folder=$value/ ;;
    --device-link) step=device-link ;;
    --lib) step=archive ;;
    --run) runs=yes ;;
    --run-args) run_arguments+=("${items[@]}") ;;
    --version) step=version ;;
    --list-gpu-*) step=${flag#--} ;;
    --cubin | --fatbin | --ptx) suffix=${flag#--} clang_words+=("$@") ;;
    *) clang_words+=("$@") ;;
  esac
}

read_nvcc_flags() {
  # shellcheck disable=SC2086 # As nvcc does, this splits them at blanks.
  translate_flags take_option $NVCC_PREPEND_FLAGS "$@" $NVCC_APPEND_FLAGS
  keep_clang_flags "${clang_words[@]}"
}
