# SPDX-License-Identifier: MIT-0
# The parts that every port uses. Hipshift.cmake includes this after its settings.

if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "Building for HIP takes CMake 3.21 or later.")
endif()

# Functions keep the policies under which they were defined, whatever the project has chosen.
cmake_policy(VERSION 3.21)
foreach(_hipshift_part IN ITEMS Rocm Queries Compile DeviceLink Targets)
  include("${CMAKE_CURRENT_LIST_DIR}/${_hipshift_part}.cmake" NO_POLICY_SCOPE)
endforeach()
