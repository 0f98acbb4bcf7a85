# hipshift parses with HIP's and Clang's real headers, which it finds beside the executable:
#
#   lib/hipshift/clang/include   Clang's own
#   lib/hipshift/rocm/include    HIP's, and those of the ROCm libraries that are there
#
# In the build tree they are links. HIPSHIFT_ROCM_HEADERS lists what an installation must copy.

set(cache "$ENV{XDG_CACHE_HOME}")
if(NOT cache)
  set(cache "$ENV{HOME}/.cache")
endif()
find_path(HIPSHIFT_ROCM_PATH include/hip/hip_version.h
  PATHS ENV ROCM_PATH /opt/rocm "${cache}/hipshift-rocm/7" "${cache}/hipshift-rocm/6" /usr
  NO_DEFAULT_PATH DOC "The ROCm whose headers are bundled and which the tests build with")
if(NOT HIPSHIFT_ROCM_PATH)
  message(FATAL_ERROR "No ROCm was found. Run tools/setup, or set ROCM_PATH.")
endif()

set(HIPSHIFT_CLANG_HEADERS "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include")
file(GLOB HIPSHIFT_ROCM_HEADERS LIST_DIRECTORIES true
  "${HIPSHIFT_ROCM_PATH}/include/hip*" "${HIPSHIFT_ROCM_PATH}/include/roc*"
  "${HIPSHIFT_ROCM_PATH}/include/hsa" "${HIPSHIFT_ROCM_PATH}/include/miopen"
  "${HIPSHIFT_ROCM_PATH}/include/rccl" "${HIPSHIFT_ROCM_PATH}/include/thrust")

set(bundle "${PROJECT_BINARY_DIR}/lib/hipshift")
file(REMOVE_RECURSE "${bundle}/clang" "${bundle}/rocm")
file(MAKE_DIRECTORY "${bundle}/clang" "${bundle}/rocm/include")
file(CREATE_LINK "${HIPSHIFT_CLANG_HEADERS}" "${bundle}/clang/include" SYMBOLIC)
foreach(folder IN LISTS HIPSHIFT_ROCM_HEADERS)
  cmake_path(GET folder FILENAME name)
  file(CREATE_LINK "${folder}" "${bundle}/rocm/include/${name}" SYMBOLIC)
endforeach()
