# SPDX-License-Identifier: MIT-0
# What this project's sources need of hip-cc.
# shellcheck shell=bash disable=SC2034 # hip-cc reads the variables.

# Unless HIP_ARCHITECTURES says otherwise. Empty for the machine's GPUs.
default_architectures=
# With these, Clang compiles the code as nvcc did. The build's own flags override them.
default_hip_flags=()
# These come after the build's own flags.
project_hip_flags=()
project_host_flags=()
# A HIP compile that asks for an older C++ gets this one.
lowest_standard=14
# Files that must be compiled as HIP, although their names do not say so.
hip_sources=()
# Libraries that the sources call under HIP and that the build does not name.
extra_libraries=()
needs_compiler_rt=
uses_support_headers=
keeps_cuda=
# What -l links in the place of each toolkit library.
declare -A rocm_libraries=()
