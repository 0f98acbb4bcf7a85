# HIPSHIFT_NVCC is a program that takes nvcc's command line and runs Clang, for commands whose flags
# are known only when they run. It is a launcher in the build folder, and this file is its script.

cmake_policy(VERSION 3.21)

function(_hipshift_write_launcher path script)
  set(command "")
  foreach(word IN ITEMS "${CMAKE_COMMAND}" "-DCOMPILE=${HIPSHIFT_COMPILE}"
      "-DLIBRARY_DIR=${HIPSHIFT_ROCM_LIBRARY_DIR}" -P "${script}")
    string(REPLACE "'" "'\\''" word "${word}")
    string(APPEND command " '${word}'")
  endforeach()
  # Each word gets a `+`, or CMake would take some of them for options of its own.
  file(CONFIGURE OUTPUT "${path}" @ONLY CONTENT [[#!/bin/sh
for word do set -- "$@" "+$word"; shift; done
exec@command@ -- "$@"
]])
  file(CHMOD "${path}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endfunction()

if(NOT CMAKE_SCRIPT_MODE_FILE)
  set(HIPSHIFT_NVCC "${CMAKE_BINARY_DIR}/hipshift/nvcc")
  _hipshift_write_launcher("${HIPSHIFT_NVCC}" "${CMAKE_CURRENT_LIST_FILE}")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/NvccFlags.cmake")

# The words after `--`.
set(words "")
set(started OFF)
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(index RANGE ${last})
  if(started)
    string(REGEX REPLACE "^[+]" "" word "${CMAKE_ARGV${index}}")
    list(APPEND words "${word}")
  elseif(CMAKE_ARGV${index} STREQUAL "--")
    set(started ON)
  endif()
endforeach()

# Builds that ask take the arms that they take with CUDA 13 on sm_80.
if(words MATCHES "^(--version|-V)$")
  set(answer "Cuda compilation tools, release 13.0, V13.0.88")
elseif(words MATCHES "^(--list-gpu-arch|-arch-ls)$")
  set(answer compute_80)
elseif(words MATCHES "^(--list-gpu-code|-code-ls)$")
  set(answer sm_80)
endif()
if(DEFINED answer)
  execute_process(COMMAND "${CMAKE_COMMAND}" -E echo "${answer}")
  return()
endif()

_hipshift_translate_words(words ${words})
# nvcc's -x holds for every source, and Clang's for whatever follows it.
set(sources "[.]cu$")
if(words MATCHES "(^|;)-x;hip(;|$)")
  string(REGEX REPLACE "(^|;)-x;hip(;|$)" ";" words "${words}")
  set(sources "[.](cu|cpp|cc|cxx|c)$")
endif()
set(command ${COMPILE})
foreach(word IN ITEMS ${words})
  if(word MATCHES "${sources}" AND NOT word MATCHES "^-")
    list(APPEND command -x hip "${word}" -x none)
  else()
    list(APPEND command "${word}")
  endif()
endforeach()
if(NOT words MATCHES "(^|;)-(c|E|M|MM)(;|$)")
  list(APPEND command --hip-link "-L${LIBRARY_DIR}" "-Wl,-rpath,${LIBRARY_DIR}")
endif()
execute_process(COMMAND ${command} -D__HIP_PLATFORM_AMD__ -Wno-unused-command-line-argument
  COMMAND_ERROR_IS_FATAL ANY)
