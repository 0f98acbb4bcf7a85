# SPDX-License-Identifier: MIT-0
# Translates nvcc's flags into Clang's, by the tables beside this file. Words that are Clang's already pass through.
# hipshift's own translation, which edits build files, is held to the same answers by its tests.
# shellcheck shell=bash disable=SC2034,SC2154 # The variables are shared with hip-cc.

declare -A row_named=() takes_of=() role_of=() hip_of=() problem_of=()
host_patterns=() host_sides=() host_spellings=() forwards_unknown='' file_depth=0

load_flag_tables() {
  local flag short takes status role hip note side
  while IFS=$'\t' read -r flag short takes status role hip note; do
    [[ $flag == --* ]] || continue
    row_named[$flag]=$flag row_named[$short]=$flag
    takes_of[$flag]=$takes role_of[$flag]=$role
    [[ $hip == - ]] || hip_of[$flag]=$hip
    [[ $status != unsupported ]] || problem_of[$flag]=$note
  done <"$here/nvcc-flags.tsv"
  unset 'row_named[-]'
  while IFS=$'\t' read -r flag side hip note; do
    [[ $flag != -* ]] || host_patterns+=("$flag") host_sides+=("$side") host_spellings+=("$hip")
  done <"$here/host-flags.tsv"
}

# Sets `items` to the parts of a list, as nvcc does: a backslash protects the next character and goes, and double
# quotes protect commas and stay. One of CMake's generator expressions is never split.
split_list() {
  local index next item='' quoted='' depth=0
  items=()
  if [[ $1 != *[,\\]* ]]; then
    [[ -z $1 ]] || items=("$1")
    return 0
  fi
  for ((index = 0; index < ${#1}; index++)); do
    next=${1:index:1}
    if [[ $next == "\\" ]]; then
      index=$((index + 1)) next=${1:index:1}
    elif [[ $next == '"' ]]; then
      if [[ $quoted ]]; then quoted=; else quoted=yes; fi
    elif [[ ${1:index:2} == '$<' ]]; then
      depth=$((depth + 1))
    elif [[ $next == '>' ]] && ((depth > 0)); then
      depth=$((depth - 1))
    elif [[ $next == , && -z $quoted ]] && ((depth == 0)); then
      [[ -z $item ]] || items+=("$item")
      item='' next=''
    fi
    item+=$next
  done
  [[ -z $item ]] || items+=("$item")
}

# Sets `items` to the words that a shell would make of the text, and expands nothing.
split_words() {
  local text=${1//$'\r'/}
  if [[ $text != *[\"\'\\]* ]]; then
    # shellcheck disable=SC2206 # Splitting is the point, and globbing is off.
    items=($text)
    return 0
  fi
  local index next item='' quote=''
  items=()
  for ((index = 0; index < ${#text}; index++)); do
    next=${text:index:1}
    if [[ $next == "\\" && (-z $quote || ($quote == '"' && ${text:index+1:1} == [\"\\])) ]]; then
      index=$((index + 1)) next=${text:index:1}
    elif [[ $next == "$quote" ]]; then
      quote='' next=''
    elif [[ -z $quote && $next == [\"\'] ]]; then
      quote=$next next=''
    elif [[ -z $quote && $next == [[:space:]] ]]; then
      [[ -z $item ]] || items+=("$item")
      item='' next=''
    fi
    item+=$next
  done
  [[ -z $item ]] || items+=("$item")
}

# GCC has hundreds of flags that tune its own passes, and no table keeps up with them.
clang_knows() {
  [[ $clang ]] || find_rocm || return 0
  "$clang" '-###' -fsyntax-only "$1" -x c++ /dev/null &>/dev/null
}

# Adds Clang's words for one of the host compiler's flags. `--for-gcc` marks one that Clang must not get.
translate_host_flag() {
  local index side=both spelling=- pattern=
  for index in "${!host_patterns[@]}"; do # They are sorted, so the longest match is the last.
    # shellcheck disable=SC2053 # The table holds patterns.
    [[ $1 != ${host_patterns[index]} ]] ||
      side=${host_sides[index]} spelling=${host_spellings[index]} pattern=${host_patterns[index]}
    [[ $1 != "${host_patterns[index]}" ]] || break
  done
  [[ $pattern != -[fm]'*' ]] || clang_knows "$1" || side=none
  [[ $spelling != - ]] || spelling=$1
  case $side in host) translated+=(-Xarch_host) ;; none) translated+=(--for-gcc) ;; esac
  translated+=("$spelling")
}

# translate_item FLAG VALUE
translate_item() {
  local row=${row_named[$1=$2]:-$1} word
  [[ -z ${problem_of[$row]} ]] || problem="$row: ${problem_of[$row]}"
  for word in ${hip_of[$row]}; do
    [[ $word != *\$1 ]] || word=${word%\$1}$2
    translated+=("$word")
  done
}

# translate_value FLAG VALUE
translate_value() {
  local item name
  items=("$2")
  [[ ${takes_of[$1]} != list ]] || split_list "$2"
  # nvcc pastes these into a command line for the shell.
  case ${role_of[$1]} in host | linker) split_words "${items[*]}" ;; esac
  for item in "${items[@]}"; do
    case ${role_of[$1]} in
      host) translate_host_flag "$item" ;;
      library) for name in ${rocm_libraries[$item]-$item}; do translated+=("-l$name"); done ;;
      path) translate_item "$1" "${item//\"/}" ;;
      *) translate_item "$1" "$item" ;;
    esac
  done
}

# Reads the option that starts at the first of these words. Sets `flag` to its row, if it is one of nvcc's, `value`,
# and `used` to the number of its words.
recognise_option() {
  flag='' value='' used=1
  case $1 in
    -Xarch_* | -Xclang | -Xpreprocessor | -mllvm | -MQ | -idirafter | -iquote | -isysroot | --param) used=$# ;;
    @?*) flag=--options-file value=${1#@} ;;
    -*) flag=${row_named[${1%%=*}]} ;;
  esac
  [[ $1 == -* && $used == 1 ]] || return 0
  if [[ -z $flag ]]; then
    case $1 in
      -[DILOUl]?* | -t[0-9]* | -m32) flag=${row_named[${1:0:2}]} value=${1:2} ;;
      -[fm]*) [[ -z $forwards_unknown ]] || flag=--compiler-options value=${1//,/\\,} ;;
    esac
  elif [[ ${takes_of[$flag]} == - ]]; then
    [[ $1 != *=* ]] || flag=
  elif [[ $1 == *=* ]]; then
    value=${1#*=}
  elif [[ $1 == -O && $2 != [0-9]* || $1 == -Werror && -z ${row_named[--Werror=${2%%,*}]} ]]; then
    flag= # These two are also GCC's flags, which take no value.
  elif (($# < 2)); then
    problem="$1 needs a value" flag=
  else
    value=$2 used=2
  fi
}

translate_options_file() {
  local file_depth=$((file_depth + 1))
  ((file_depth <= 16)) || fail "options files nest more than 16 deep at $2"
  [[ -r $2 ]] || fail "cannot read the options in $2"
  split_words "$(<"$2")"
  translate_flags "$1" "${items[@]}"
}

# translate_flags FUNCTION WORD... calls the function for each option, with Clang's words for it. The function also
# sees `flag`, `value`, `used` and `items`, and in `problem` why the option has no translation.
translate_flags() {
  local visit=$1 flag value used items translated problem file
  shift
  [[ ${#row_named[@]} != 0 ]] || load_flag_tables
  [[ " $* " != *\ -forward-unknown-@(opts|to-host-compiler)\ * &&
    " $* " != *\ --forward-unknown-@(opts|to-host-compiler)\ * ]] || forwards_unknown=yes
  while (($#)); do
    problem='' translated=() items=()
    recognise_option "$1" ${2+"$2"}
    if [[ $flag ]]; then translate_value "$flag" "$value"; elif [[ $1 ]]; then translated=("${@:1:used}"); fi
    "$visit" "${translated[@]}"
    if [[ $flag == --options-file ]]; then
      for file in "${items[@]}"; do translate_options_file "$visit" "$file"; done
    fi
    shift "$used"
  done
}

# For CMake: prints how many words the option had and how many it has now, and then those, one to a line.
print_option() {
  local words=()
  # Clang then rejects the flag, which is better than a build that quietly lacks it.
  [[ -z $problem || -z $flag ]] || set -- "$flag"
  while (($#)); do
    case $1 in
      --for-gcc) shift ;;
      -Xpreprocessor) words+=("$1" "$2") && shift ;;
      -D*[,\\]*) words+=(-Xpreprocessor "$1") ;; # A second translation would take it apart.
      *) words+=("$1") ;;
    esac
    shift
  done
  printf '%s\n' "$((file_depth > 0 ? 0 : used))" "${#words[@]}" "${words[@]}"
}
