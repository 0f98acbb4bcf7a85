# hipshift parses with HIP's and Clang's real headers, which it finds beside the executable:
#
#   lib/hipshift/clang/include    Clang's own
#   lib/hipshift/rocm-N/include   HIP's and its libraries', for each release N that ports build on
#
# They come from what tools/setup lays out, never from an installed ROCm, so that every build of hipshift makes the same ports.
# In the build tree they are links. HIPSHIFT_ROCM_N_HEADERS lists what an installation must copy.

set(HIPSHIFT_ROCM_RELEASES 6 7)
set(cache "$ENV{XDG_CACHE_HOME}")
if(NOT cache)
  set(cache "$ENV{HOME}/.cache")
endif()
find_path(HIPSHIFT_ROCM_PATH include/hip/hip_version.h
  PATHS ENV ROCM_PATH /opt/rocm "${cache}/hipshift-rocm/7" "${cache}/hipshift-rocm/6" /usr
  NO_DEFAULT_PATH DOC "The ROCm that the tests build with")
if(NOT HIPSHIFT_ROCM_PATH)
  message(FATAL_ERROR "No ROCm was found. Run tools/setup, or set ROCM_PATH.")
endif()

set(HIPSHIFT_CLANG_HEADERS "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include")
set(bundle "${PROJECT_BINARY_DIR}/lib/hipshift")
file(GLOB stale "${bundle}/rocm*")
file(REMOVE_RECURSE "${bundle}/clang" ${stale})
file(MAKE_DIRECTORY "${bundle}/clang")
file(CREATE_LINK "${HIPSHIFT_CLANG_HEADERS}" "${bundle}/clang/include" SYMBOLIC)

foreach(release IN LISTS HIPSHIFT_ROCM_RELEASES)
  find_path(HIPSHIFT_ROCM_${release}_PATH include/hip/hip_version.h
    PATHS "${cache}/hipshift-rocm/${release}" "${cache}/hipshift-rocm/headers-${release}"
    NO_DEFAULT_PATH DOC "The ROCm ${release} whose headers are bundled")
  if(NOT HIPSHIFT_ROCM_${release}_PATH)
    message(FATAL_ERROR "The headers of ROCm ${release} were not found. Run tools/setup, or set HIPSHIFT_ROCM_${release}_PATH.")
  endif()
  set(include "${HIPSHIFT_ROCM_${release}_PATH}/include")
  file(GLOB HIPSHIFT_ROCM_${release}_HEADERS LIST_DIRECTORIES true
    "${include}/hip*" "${include}/roc*" "${include}/hsa" "${include}/miopen" "${include}/rccl" "${include}/thrust")
  file(MAKE_DIRECTORY "${bundle}/rocm-${release}/include")
  foreach(folder IN LISTS HIPSHIFT_ROCM_${release}_HEADERS)
    cmake_path(GET folder FILENAME name)
    file(CREATE_LINK "${folder}" "${bundle}/rocm-${release}/include/${name}" SYMBOLIC)
  endforeach()
endforeach()
