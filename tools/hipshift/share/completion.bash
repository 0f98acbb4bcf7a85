# shellcheck shell=bash
# Completion for bash. It takes commands and options from `hipshift --help`, so it knows whatever that does.

_hipshift_candidates() {
  local program=${1/#\~\//$HOME/} word=$2 before=$3 command=${COMP_WORDS[1]}
  if ((COMP_CWORD == 1)); then
    "$program" --help | sed -n -e 's/^  \([a-z][a-z-]*\) .*/\1/p' -e 's/^  \(-h,\)\{0,1\}\(--[a-z]*\) .*/\2/p'
    return
  fi
  case $before in
    --format) echo text json sarif html ;;
    --color) echo auto always never ;;
    --offload-arch) echo gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1201 ;;
    --emulator) compgen -c -- "$word" ;;
    --rocm-version) echo 6.4 7.0 7.1 7.2 7.14 10.0 ;;
    *) [[ $word == -* ]] && "$program" "$command" --help 2>/dev/null | sed -n 's/^  \(-[^ =]*\).*/\1/p' | tr , ' ' ;;
  esac
}

_hipshift() {
  local word=$2 before=$3
  # bash splits --format=js into three words.
  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}
  mapfile -t COMPREPLY < <(compgen -W "$(_hipshift_candidates "$1" "${word#=}" "$before")" -- "${word#=}")
}

complete -o default -F _hipshift hipshift
