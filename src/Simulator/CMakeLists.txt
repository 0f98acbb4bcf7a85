# The simulator is loaded into the user's programs, so it is a shared library, in lib/hipshift/simulator:
#
#   redirect.so          Makes the dynamic loader take the next three in place of ROCm's libraries
#   hip-6.so, hip-7.so   Stand for libamdhip64
#   libraries.so         Stands for ROCm's other libraries
#   libhipshift-simulator.so   All the code. The three above depend on it

add_custom_target(simulator ALL)
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  message(WARNING "The simulator needs Clang and x86-64, so `hipshift run` will need a GPU.")
  return()
endif()

include(StandIns)
find_package(Eigen3 3.3 REQUIRED NO_MODULE)

# A sanitizer's runtime would have to be in the user's program.
set_property(DIRECTORY APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
set_property(DIRECTORY APPEND PROPERTY LINK_OPTIONS -fno-sanitize=all)

function(hipshift_simulator_part target file)
  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${file} CXX_STANDARD 20
    CXX_SCAN_FOR_MODULES OFF CXX_VISIBILITY_PRESET hidden BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN"
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/hipshift/simulator")
  add_dependencies(simulator ${target})
  # The user's system may be older than this one.
  target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
  hipshift_run_on_old_glibc(${target})
  install(TARGETS ${target} DESTINATION lib/hipshift/simulator OPTIONAL)
endfunction()

hipshift_archives(llvm-disassembler LLVMAMDGPUDisassembler LLVMAMDGPUDesc LLVMAMDGPUInfo LLVMAMDGPUUtils
  LLVMMCDisassembler LLVMCodeGenTypes LLVMSymbolize LLVMDebugInfoDWARF LLVMDebugInfoDWARFLowLevel
  LLVMDebugInfoGSYM LLVMDebugInfoPDB LLVMDebugInfoCodeView LLVMDebugInfoMSF LLVMDebugInfoBTF)
target_link_libraries(llvm-disassembler INTERFACE llvm-object)

set(libraries hipblas hipblaslt hipfft hipfftw hiprand rocrand hiprtc hipsolver hipsparse MIOpen rccl roctx64)
hipshift_stand_ins("${CMAKE_CURRENT_BINARY_DIR}/StandIns.cpp" amdhip64 ${libraries})
hipshift_error_names("${CMAKE_CURRENT_BINARY_DIR}/ErrorNames.def")

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/Shims/[^/]*$")
hipshift_simulator_part(hipshiftSimulator libhipshift-simulator ${sources} "${CMAKE_CURRENT_BINARY_DIR}/StandIns.cpp")
add_library(simulator-options INTERFACE)
target_link_libraries(hipshiftSimulator PRIVATE hipshift-options simulator-options llvm-disassembler Eigen3::Eigen)
target_include_directories(hipshiftSimulator SYSTEM PRIVATE "${HIPSHIFT_ROCM_PATH}/include" "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(hipshiftSimulator PRIVATE __HIP_PLATFORM_AMD__ EIGEN_MPL2_ONLY EIGEN_DONT_VECTORIZE)
# Simulated integers wrap, and simulated floating point rounds after every operation. Lanes are computed with AVX2.
target_compile_options(simulator-options INTERFACE -march=x86-64-v3 -fwrapv -ffp-contract=off -fno-math-errno
  -fno-strict-aliasing -Wno-deprecated-declarations -Wno-missing-field-initializers -Wno-pass-failed -Wno-psabi)
# The program may have an LLVM of its own. It may also unload HIP, and call it again from a destructor.
target_link_options(hipshiftSimulator PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,defs LINKER:-z,nodelete)
# Only the instructions and the checks are worth a full optimisation.
list(FILTER sources EXCLUDE REGEX "/(Isa|Check)/[^/]*$|/Basics.cpp$")
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O1)

foreach(shim hip-6 hip-7 libraries)
  hipshift_simulator_part(simulator-${shim} ${shim} Shims/Release.cpp)
  target_link_libraries(simulator-${shim} PRIVATE -Wl,--no-as-needed hipshiftSimulator)
  if(shim MATCHES "[0-9]")
    target_compile_definitions(simulator-${shim} PRIVATE HIPSHIFT_HIP_MAJOR=${CMAKE_MATCH_0})
    target_link_options(simulator-${shim} PRIVATE "LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/Shims/Release.map")
  endif()
endforeach()

hipshift_simulator_part(simulator-redirect redirect Shims/Redirect.cpp)
# With a search path of its own, it would miss the C library of a program that brings one.
set_target_properties(simulator-redirect PROPERTIES INSTALL_RPATH "")
list(JOIN libraries "\",\"" names)
target_compile_definitions(simulator-redirect PRIVATE "HIPSHIFT_ROCM_LIBRARIES=\"${names}\"")
