# SPDX-License-Identifier: MIT-0
# Lets configure's tests for the CUDA Toolkit find ROCm. configure reads this file first, and calls hipshift_finish last.
#
# It lays out hipshift-toolkit/ in the build folder, where nvcc is hip-cc and each header and library leads to ROCm's. So every
# test gets its answer from ROCm, and defines the macros that it always did. At the end, ROCm's own folders and libraries take
# their places in the variables that configure writes. These are settings for configure, or for its environment:
#
#   HIP_ARCHITECTURES   such as gfx90a or gfx942,gfx1100
#   ROCM_PATH           where ROCm is, if neither on the PATH nor in /opt/rocm
#   HIPCXX              its clang++, if not in the usual place
#
# Makefiles may use @HIPSHIFT_CC@, @HIPSHIFT_TOOLKIT@, @HIPSHIFT_LIBS@, and @HIPSHIFT_HOST@ before a host compiler.
# shellcheck shell=sh disable=SC2034,SC2154 # The variables are shared with configure.

# The variable that selects HIP, if the project still builds for CUDA too.
hipshift_switch=
# The toolkit's parts that the tests name. After a colon comes ROCm's counterpart.
hipshift_libraries=
hipshift_packages=
hipshift_headers=
hipshift_names=
hipshift_functions=
hipshift_variables=
# Device code crosses files, and the project does not ask for that.
hipshift_adds_rdc=
# Links need a device link, or Clang's OpenMP runtime.
hipshift_has_link_step=
# Some command of a host compiler needs more than CPPFLAGS gives it.
hipshift_wraps_compilers=

# Sets the variables that stand for words of the Makefiles, which differ between the two vendors.
hipshift_choose_words() {
  :
}

hipshift_substitute() {
  for hipshift_name; do
    ac_subst_vars="$hipshift_name
$ac_subst_vars"
  done
}

# hipshift_choose NAME FOR-CUDA FOR-HIP
hipshift_choose() {
  if [ "$HIPSHIFT_TOOLKIT" ]; then eval "$1=\$3"; else eval "$1=\$2"; fi
  hipshift_substitute "$1"
}

hipshift_quote() { printf '%s\n' "$1" | sed "s/'/'\\\\''/g; s/^/'/; s/\$/'/"; }

# hipshift_launcher PATH COMMAND-TEXT writes a script that keeps the settings of this run, unless make is given others.
hipshift_launcher() {
  mkdir -p "${1%/*}"
  {
    echo '#!/bin/sh'
    for hipshift_name in ROCM_PATH HIP_ARCHITECTURES HIPCXX HIPSHIFT_TOOLKIT; do
      eval "hipshift_value=\${$hipshift_name-}"
      echo "[ \"\$$hipshift_name\" ] || export $hipshift_name=$(hipshift_quote "$hipshift_value")"
    done
    printf 'exec %s "$@"\n' "$2"
  } >"$1"
  chmod +x "$1"
}

# The functions that are named here exist only for a test that declares one and links it.
hipshift_write_libraries() {
  for hipshift_pair in $hipshift_libraries; do
    for hipshift_path in "$ROCM_PATH"/lib*/"lib${hipshift_pair#*:}.so" "$ROCM_PATH"/lib/*/"lib${hipshift_pair#*:}.so"; do
      [ -f "$hipshift_path" ] || continue
      for hipshift_suffix in so a; do
        {
          echo "INPUT(\"$hipshift_path\")"
          for hipshift_name; do echo "PROVIDE($hipshift_name = main);"; done
        } >"$HIPSHIFT_TOOLKIT/lib64/lib${hipshift_pair%:*}.$hipshift_suffix"
      done
      break
    done
  done
}

hipshift_write_headers() {
  for hipshift_pair in $hipshift_headers; do
    hipshift_path=$HIPSHIFT_TOOLKIT/include/${hipshift_pair%:*}
    mkdir -p "${hipshift_path%/*}"
    {
      printf '%s\n' '#ifndef __HIP_PLATFORM_AMD__' '#define __HIP_PLATFORM_AMD__' '#endif' "#include <${hipshift_pair#*:}>"
      printf '#ifndef %s\n#define %s 13000\n#endif\n' CUDA_VERSION CUDA_VERSION CUDART_VERSION CUDART_VERSION
      for hipshift_name in $hipshift_names; do
        printf '#ifndef %s\n#define %s %s\n#endif\n' "${hipshift_name%:*}" "${hipshift_name%:*}" "${hipshift_name#*:}"
      done
    } >"$hipshift_path"
  done
}

hipshift_lay_out() {
  mkdir -p "$HIPSHIFT_TOOLKIT/lib64/pkgconfig" "$HIPSHIFT_TOOLKIT/include" "$HIPSHIFT_TOOLKIT/targets/x86_64-linux"
  ln -s lib64 "$HIPSHIFT_TOOLKIT/lib"
  ln -s ../../lib64 "$HIPSHIFT_TOOLKIT/targets/x86_64-linux/lib"
  ln -s ../../include "$HIPSHIFT_TOOLKIT/targets/x86_64-linux/include"
  mkdir "$HIPSHIFT_TOOLKIT/lib64/stubs"
  echo 'CUDA Version 13.0.88' >"$HIPSHIFT_TOOLKIT/version.txt"
  echo '{"cuda": {"name": "CUDA SDK", "version": "13.0.88"}}' >"$HIPSHIFT_TOOLKIT/version.json"
  # shellcheck disable=SC2086 # Splitting the list is the point.
  hipshift_write_libraries $hipshift_functions
  cp "$HIPSHIFT_TOOLKIT/lib64/libcuda.so" "$HIPSHIFT_TOOLKIT/lib64/stubs"
  hipshift_write_headers
  for hipshift_name in $hipshift_packages; do
    printf '%s\n' "Name: $hipshift_name" 'Description: ROCm' 'Version: 13.0' "Cflags: -I$HIPSHIFT_TOOLKIT/include" \
      "Libs: -L$HIPSHIFT_TOOLKIT/lib64 -l${hipshift_name%%-[0-9]*}" >"$HIPSHIFT_TOOLKIT/lib64/pkgconfig/$hipshift_name.pc"
  done
  hipshift_launcher "$HIPSHIFT_CC" "$hipshift_folder/hip-cc -I$HIPSHIFT_TOOLKIT/include -include cuda_runtime.h"
  hipshift_launcher "$HIPSHIFT_HOST" "$hipshift_folder/hip-host"
  for hipshift_name in ${hipshift_has_link_step:+ld ld.bfd ld.gold ld.lld ld.mold}; do
    hipshift_launcher "$HIPSHIFT_TOOLKIT/linkers/$hipshift_name" "$hipshift_folder/hip-ld $hipshift_name"
  done
}

# Whatever the user gave as the toolkit's folder, or as ROCm's, now names the stand-in. So does the word `rocm`.
hipshift_redirect() {
  for hipshift_name in $hipshift_variables; do eval "$hipshift_name=\$HIPSHIFT_TOOLKIT"; done
  for hipshift_name in $(set | sed -n 's/^\(with_[a-z0-9_]*\)=.*/\1/p; s/^\(enable_[a-z0-9_]*\)=.*/\1/p'); do
    eval "hipshift_value=\${$hipshift_name%/}"
    case $hipshift_name in *cuda* | *gpu* | *nvcc* | *nvidia*) ;; *) continue ;; esac
    case $hipshift_value in
      rocm | "$ROCM_PATH" | */cuda | */cuda[-_0-9]*[0-9]) eval "$hipshift_name=\$HIPSHIFT_TOOLKIT" ;;
      */cuda*/*) eval "$hipshift_name=\$HIPSHIFT_TOOLKIT/\${hipshift_value#*/cuda*/}" ;;
    esac
  done
  case ${NVCC-} in nvcc | */nvcc) NVCC=$HIPSHIFT_CC ;; esac
}

hipshift_start() {
  hipshift_substitute HIPSHIFT_CC HIPSHIFT_TOOLKIT HIPSHIFT_LIBS HIPSHIFT_HOST
  HIPSHIFT_CC='' HIPSHIFT_TOOLKIT='' HIPSHIFT_LIBS='' HIPSHIFT_HOST='' hipshift_found=''
  eval "hipshift_value=\${${hipshift_switch:-hipshift_unset}-}"
  case ${hipshift_switch:+x$hipshift_value} in
    '' | x1 | xON | xOn | xon | xYES | xYes | xyes | xTRUE | xTrue | xtrue) ;;
    *) return ;;
  esac
  # When make runs configure again, the environment may be another.
  for hipshift_name in $hipshift_switch ROCM_PATH HIP_ARCHITECTURES HIPCXX; do
    eval "hipshift_value=\${$hipshift_name-}"
    case ${hipshift_value:+x}$ac_configure_args in
      *"$hipshift_name="*) ;;
      x*) ac_configure_args="$ac_configure_args $(hipshift_quote "$hipshift_name=$hipshift_value")" ;;
    esac
  done
  hipshift_folder=$(cd "$hipshift_folder" && pwd)
  HIPSHIFT_TOOLKIT=$(pwd)/hipshift-toolkit
  rm -rf "$HIPSHIFT_TOOLKIT"
  case $HIPSHIFT_TOOLKIT$hipshift_folder in
    *[!-+_./A-Za-z0-9]*) # Tests and Makefiles do not quote paths, so both folders get plain ones.
      HIPSHIFT_TOOLKIT=$(mktemp -d)
      ln -s "${hipshift_folder%/*}" "$HIPSHIFT_TOOLKIT/port"
      hipshift_folder=$HIPSHIFT_TOOLKIT/port/hipshift
      ;;
  esac
  HIPSHIFT_CC=$HIPSHIFT_TOOLKIT/bin/nvcc
  ROCM_PATH=$("$hipshift_folder/hip-cc" --print-rocm-path)
  hipshift_found=$("$hipshift_folder/hip-cc" --print-found)
  if [ -z "$hipshift_found" ]; then
    echo "configure: WARNING: no ROCm with a Clang in $ROCM_PATH; set ROCM_PATH to its folder" >&2
    return
  fi
  HIP_ARCHITECTURES=$("$hipshift_folder/hip-cc" --print-architectures)
  HIPSHIFT_LIBS=$("$hipshift_folder/hip-cc" --print-libraries)
  HIPSHIFT_HOST=$HIPSHIFT_TOOLKIT/bin/hip-host
  echo "configure: the tests for CUDA find ROCm in $ROCM_PATH, for $HIP_ARCHITECTURES"
  hipshift_lay_out
  hipshift_redirect
  CPPFLAGS="${CPPFLAGS:+$CPPFLAGS }$("$hipshift_folder/hip-cc" --print-host-flags)"
  PATH=$HIPSHIFT_TOOLKIT/bin:$PATH
  CPATH=$HIPSHIFT_TOOLKIT/include${CPATH:+:$CPATH}
  LIBRARY_PATH=$HIPSHIFT_TOOLKIT/lib64${LIBRARY_PATH:+:$LIBRARY_PATH}
  LD_LIBRARY_PATH=$ROCM_PATH/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  PKG_CONFIG_PATH=$HIPSHIFT_TOOLKIT/lib64/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
  export PATH CPATH LIBRARY_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH
}

# Sets hipshift_value to what a word of a variable must be for the build.
hipshift_translate() {
  hipshift_value=$1
  case $1 in
    nvcc) hipshift_value=$HIPSHIFT_CC ;;
    -I"$HIPSHIFT_TOOLKIT"/*) hipshift_value=-I$ROCM_PATH/include ;;
    -L"$HIPSHIFT_TOOLKIT"/*) hipshift_value=-L$ROCM_PATH/lib ;;
    -Wl,-rpath?"$HIPSHIFT_TOOLKIT"/*) hipshift_value=-Wl,-rpath,$ROCM_PATH/lib ;;
    -l?*)
      for hipshift_pair in $hipshift_libraries; do
        case $hipshift_pair in
          "${1#-l}:") hipshift_value= ;;
          "${1#-l}:amdhip64") hipshift_value=$HIPSHIFT_LIBS ;;
          "${1#-l}:"*) hipshift_value="-l${hipshift_pair#*:} $HIPSHIFT_LIBS" ;;
        esac
      done
      ;;
  esac
}

hipshift_translate_variable() {
  eval "hipshift_rest=\${$1-}"
  case $hipshift_rest in *-l* | *nvcc* | *"$HIPSHIFT_TOOLKIT"*) ;; *) return ;; esac
  hipshift_rest="$hipshift_rest " hipshift_done=''
  while [ "$hipshift_rest" ]; do
    hipshift_translate "${hipshift_rest%% *}"
    hipshift_done="$hipshift_done$hipshift_value " hipshift_rest=${hipshift_rest#* }
  done
  eval "$1=\${hipshift_done% }"
}

# The wrapper has the compiler's name and is one word, so that it may follow -ccbin.
hipshift_wrap() {
  eval "hipshift_command=\${$1-}"
  [ "$hipshift_command" ] || return 0
  hipshift_path=${hipshift_command%% *}
  hipshift_path=$HIPSHIFT_TOOLKIT/host/$1/${hipshift_path##*/}
  hipshift_launcher "$hipshift_path" "$hipshift_folder/hip-host $hipshift_command"
  eval "$1=\$hipshift_path"
}

hipshift_finish() {
  hipshift_choose_words
  # A port changes the times of files. Make would then run the very Automake that made the shipped ones.
  if [ "$HIPSHIFT_TOOLKIT" ] && [ "${am__api_version-}" ] && ! command -v "automake-$am__api_version" >/dev/null; then
    echo "configure: there is no automake-$am__api_version, so make will not follow edits of configure.ac or Makefile.am"
    ACLOCAL=: AUTOCONF=: AUTOHEADER=: AUTOMAKE=:
  fi
  [ "$hipshift_found" ] || return 0
  # What only served the tests goes, so that a name that was not ported cannot build.
  rm -rf "${HIPSHIFT_TOOLKIT:?}/include"
  mkdir "$HIPSHIFT_TOOLKIT/include"
  hipshift_write_libraries
  hipshift_launcher "$HIPSHIFT_CC" "$hipshift_folder/hip-cc${hipshift_adds_rdc:+ -rdc=true}"
  for hipshift_variable in $ac_subst_vars; do hipshift_translate_variable "$hipshift_variable"; done
  # Libtool keeps its own copies of the compilers, which it links with.
  for hipshift_variable in ${hipshift_wraps_compilers:+CC CXX FC compiler compiler_CXX compiler_FC}; do
    hipshift_wrap "$hipshift_variable"
  done
}

hipshift_start
