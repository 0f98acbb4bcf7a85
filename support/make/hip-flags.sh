# Reads hip-cc's command line. nvcc's flags become Clang's by the tables beside this file, and each of Clang's
# is then kept for the tools that need it: HIP compiles, host compiles, or the link.
# shellcheck shell=bash disable=SC2034,SC2154 # The variables are shared with hip-cc.

hip_flags=() host_flags=() link_flags=() link_line=() library_folders=() step_flags=() run_arguments=()
step=link suffix='' output='' output_folder='' language='' standard='' architectures='' host_compiler=''
has_input='' runs='' sets_device_optimisation=''
declare -A row_named=() takes_of=() role_of=() hip_of=() problem_of=()

load_nvcc_table() {
  local flag short takes status role hip note
  while IFS=$'\t' read -r flag short takes status role hip note; do
    [[ $flag == --* ]] || continue
    row_named[$flag]=$flag row_named[$short]=$flag
    takes_of[$flag]=$takes role_of[$flag]=$role
    [[ $hip == - ]] || hip_of[$flag]=$hip
    [[ $status != unsupported ]] || problem_of[$flag]=$note
  done <"$here/nvcc-flags.tsv"
  unset 'row_named[-]'
}

# split_list TEXT SEPARATORS sets `items`. A backslash before a comma, or double quotes, protect a separator.
split_list() {
  local index next item='' quoted=''
  items=()
  for ((index = 0; index < ${#1}; index++)); do
    next=${1:index:1}
    if [[ ${1:index:2} == '\,' ]]; then
      next=, index=$((index + 1))
    elif [[ $next == '"' ]]; then
      if [[ $quoted ]]; then quoted=; else quoted=yes; fi
    elif [[ -z $quoted && $2 == *"$next"* ]]; then
      [[ -z $item ]] || items+=("$item")
      item='' next=''
    fi
    item+=$next
  done
  [[ -z $item ]] || items+=("$item")
}

keep_everywhere() { hip_flags+=("$@") host_flags+=("$@") link_flags+=("$@"); }

keep_architectures() {
  local name
  for name in ${1//[,;]/ }; do
    [[ $name != gfx* && $name != native ]] || architectures+=${architectures:+,}$name
  done
}

keep_library() {
  local name
  for name in ${rocm_libraries[$1]-$1}; do link_line+=("-l$name"); done
}

keep_for_host_pass() {
  hip_flags+=(-Xarch_host "$1") host_flags+=("$1")
  [[ $1 == -O* ]] || link_flags+=("$1")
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
      --for-gcc) host_flags+=("$1") && shift ;;
      -Xarch_device | -Xclang | -mllvm)
        [[ $flag$1 != -Xarch_device-O* ]] || sets_device_optimisation=yes
        hip_flags+=("$flag" "$1") && shift ;;
      -f*gpu-* | -f*hip-* | --cuda-* | --hip-* | --offload-* | --rocm-* | -Rpass* | -munsafe-fp-atomics | -ftime-trace)
        hip_flags+=("$flag") ;;
      -DHIP_API_PER_THREAD_DEFAULT_STREAM*) hip_flags+=(-fgpu-default-stream=per-thread) host_flags+=("$flag") ;;
      -std=*) standard=$flag hip_flags+=("$flag") host_flags+=("$flag") ;;
      -[DIU] | -M[FQT] | -include | -isystem | -idirafter | -iquote | -isysroot | --param)
        hip_flags+=("$flag" "$1") host_flags+=("$flag" "$1") && shift ;;
      -[DIOU]* | -M*) hip_flags+=("$flag") host_flags+=("$flag") ;;
      -[Ll]) set -- "$flag$1" "${@:2}" ;;
      -L*) library_folders+=("${flag#-L}") link_flags+=("$flag") ;;
      -l*) keep_library "${flag#-l}" ;;
      -Xlinker) link_line+=("-Wl,$1") && shift ;;
      -Wl,*) link_line+=("$flag") ;;
      -shared | -static* | -rdynamic | -r | -pie | -no-pie) link_flags+=("$flag") ;;
      -*) keep_everywhere "$flag" ;;
      *) has_input=yes link_line+=("$flag") ;;
    esac
  done
}

# The rows are sorted, so the longest match is the last.
keep_host_flags() {
  local flag pattern side found words=()
  for flag; do
    found=both
    while IFS=$'\t' read -r pattern side _; do
      # shellcheck disable=SC2053 # The table holds patterns.
      [[ $flag != $pattern ]] || found=$side
    done <"$here/host-flags.tsv"
    case $found in host) words+=(-Xarch_host) ;; none) words+=(--for-gcc) ;; esac
    words+=("$flag")
  done
  keep_clang_flags "${words[@]}"
}

# An MPI wrapper also stands for the folders and libraries that it adds.
keep_host_compiler() {
  local shown word
  host_compiler=$1
  [[ ! -d $1 ]] || host_compiler=$1/g++
  [[ ${1##*/} == mpi* ]] || return 0
  shown=$("$1" -show) || fail "cannot ask $1 for its flags"
  for word in $shown; do
    [[ $word != -[ILlD]* && $word != -Wl,* ]] || keep_clang_flags "$word"
  done
}

read_options_file() {
  local words
  [[ -r $1 ]] || fail "cannot read the options in $1"
  mapfile -d '' words < <(tr -d '\r' <"$1" | xargs -r printf '%s\0')
  read_words "${words[@]}"
}

# keep_row FLAG VALUE
keep_row() {
  local row=${row_named[$1=$2]:-$1} word words=()
  [[ -z ${problem_of[$row]} ]] || fail "$row: ${problem_of[$row]}"
  for word in ${hip_of[$row]}; do
    [[ $word != *\$1 ]] || word=${word%\$1}$2
    words+=("$word")
  done
  keep_clang_flags "${words[@]}"
}

# keep_nvcc_flag FLAG VALUE
keep_nvcc_flag() {
  local item items=("$2")
  case ${role_of[$1]}:${takes_of[$1]} in
    host:* | linker:*) split_list "$2" $', \t\n' ;;
    *:list) [[ $2 != *,* ]] || split_list "$2" , ;;
  esac
  case $1 in
    --compiler-options) keep_host_flags "${items[@]}" ;;
    --compiler-bindir) keep_host_compiler "$2" ;;
    --gpu-architecture) [[ $2 != gfx* ]] || keep_architectures "$2" ;;
    --options-file) for item in "${items[@]}"; do read_options_file "$item"; done ;;
    --output-directory) output_folder=$2/ ;;
    --device-link) step=device-link ;;
    --lib) step=archive ;;
    --run) runs=yes ;;
    --run-args) run_arguments+=("${items[@]}") ;;
    --version) step=version ;;
    --list-gpu-*) step=list ;;
    --cubin | --fatbin | --ptx) suffix=${1#--} && keep_row "$1" '' ;;
    *) for item in "${items[@]}"; do keep_row "$1" "$item"; done ;;
  esac
}

read_words() {
  local word flag
  while (($#)); do
    word=$1
    shift
    [[ $word ]] || continue
    flag=
    [[ $word != -* ]] || flag=${row_named[${word%%=*}]}
    # These two are also GCC's flags, which take no value.
    [[ $word == -O && $1 != [0-9] || $word == -Werror && -z ${row_named[--Werror=${1%%,*}]} ]] && flag=
    if [[ $flag && $word == *=* ]]; then
      keep_nvcc_flag "$flag" "${word#*=}"
    elif [[ $flag && ${takes_of[$flag]} == - ]]; then
      keep_nvcc_flag "$flag" ''
    elif [[ $flag ]]; then
      (($#)) || fail "$word needs a value"
      keep_nvcc_flag "$flag" "$1"
      shift
    else
      case $word in
        @*) read_options_file "${word#@}" ;;
        -[DILOUl]?* | -t[0-9]* | -m32) keep_nvcc_flag "${row_named[${word:0:2}]}" "${word:2}" ;;
        -Xarch_* | -Xclang | -mllvm | -MQ | -idirafter | -iquote | -isysroot | --param)
          keep_clang_flags "$word" "$1" && shift ;;
        *) keep_clang_flags "$word" ;;
      esac
    fi
  done
}

read_nvcc_flags() {
  load_nvcc_table
  read_words "$@"
}
