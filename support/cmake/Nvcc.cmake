# SPDX-License-Identifier: MIT-0
# HIPSHIFT_NVCC is a program that takes nvcc's command line, for commands whose flags are known only
# when they run. It is a launcher in the build folder, which runs hip-cc with this build's settings.

cmake_policy(VERSION 3.21)

function(_hipshift_write_launcher path script)
  set(command "")
  foreach(word IN ITEMS "ROCM_PATH=${HIPSHIFT_ROCM}" "HIPCXX=${HIPSHIFT_COMPILER}"
      "HIP_ARCHITECTURES=${CMAKE_HIP_ARCHITECTURES}" bash "${script}")
    string(REPLACE "'" "'\\''" word "${word}")
    string(APPEND command " '${word}'")
  endforeach()
  file(CONFIGURE OUTPUT "${path}" @ONLY CONTENT [[#!/bin/sh
exec env@command@ "$@"
]])
  file(CHMOD "${path}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endfunction()

set(HIPSHIFT_NVCC "${CMAKE_BINARY_DIR}/hipshift/nvcc")
_hipshift_write_launcher("${HIPSHIFT_NVCC}" "${CMAKE_CURRENT_LIST_DIR}/../hip-cc")
