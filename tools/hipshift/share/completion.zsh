#compdef hipshift
# Completion for zsh. It takes commands and options from `hipshift --help`, so it knows whatever that does.

local program=${~words[1]} option=$words[CURRENT-1]
if ((CURRENT == 2)); then
  compadd -- $($program --help | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p') --help --version
  return
fi
compset -P 1 '--*=' && option=${IPREFIX%=}
case $option in
  --format) compadd text json sarif html ;;
  --color) compadd auto always never ;;
  --offload-arch) compadd gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1201 ;;
  --emulator) _command_names ;;
  --rocm-version) compadd 6.4 7.0 7.1 7.2 7.14 10.0 ;;
  *)
    if [[ $PREFIX == -* ]]; then
      compadd -- $($program $words[2] --help 2>/dev/null | sed -n 's/^  \(-[^ =]*\).*/\1/p' | tr , ' ')
    else
      _files
    fi ;;
esac
