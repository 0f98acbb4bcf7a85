# hipshift_run_on_old_glibc(TARGET) links a program or library so that it also runs on glibc 2.28, as in RHEL 8.
#
# LLVM's archives are built for this system's glibc, so an older one cannot simply be used. But a new glibc keeps every old
# version of its functions, and two things make the linker choose those:
#
#   - stubs of libpthread, libdl and librt, for the functions that glibc 2.34 moved from them into libc;
#   - src/OldGlibc.c, for the functions that are new or have a new version.
#
# HIPSHIFT_OLDEST_GLIBC is what the packages then ask for.

execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE glibc ERROR_QUIET)
string(REGEX MATCH "[0-9.]+" HIPSHIFT_OLDEST_GLIBC "${glibc}")

# From 2.38, the headers themselves choose functions that older libraries lack.
if(HIPSHIFT_SANITIZE OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64"
    OR HIPSHIFT_OLDEST_GLIBC VERSION_LESS 2.34 OR HIPSHIFT_OLDEST_GLIBC VERSION_GREATER_EQUAL 2.38)
  function(hipshift_run_on_old_glibc)
  endfunction()
  return()
endif()
set(HIPSHIFT_OLDEST_GLIBC 2.28)

execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libc.so.6
  OUTPUT_VARIABLE libc OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-nm" -D --defined-only -j "${libc}"
  OUTPUT_VARIABLE libc_symbols COMMAND_ERROR_IS_FATAL ANY)

# Makes a stub that has each moved function whose name matches, in the last version that it had in the old library.
function(hipshift_glibc_stub name number pattern)
  string(REGEX MATCHALL "\n(${pattern})[a-z_0-9]*@@GLIBC_2[.]3[2-4]" moved "${libc_symbols}")
  list(TRANSFORM moved REPLACE "\n|@.*" "")
  set(source "")
  set(versions "")
  foreach(function IN LISTS moved)
    string(REGEX MATCHALL "\n${function}@GLIBC_[0-9.]+" old "${libc_symbols}")
    list(TRANSFORM old REPLACE ".*_" "")
    list(SORT old COMPARE NATURAL ORDER DESCENDING)
    list(FILTER old EXCLUDE REGEX "^2[.](29|3[0-9])")
    if(old)
      list(GET old 0 version)
      string(APPEND source "__attribute__((visibility(\"default\"))) void ${function}(void) {}\n")
      string(APPEND "of_${version}" " ${function};")
      list(APPEND versions ${version})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES versions)
  set(script "")
  foreach(version IN LISTS versions)
    string(APPEND script "GLIBC_${version} {${of_${version}} };\n")
  endforeach()
  set(stem "${PROJECT_BINARY_DIR}/old-glibc/${name}")
  file(CONFIGURE OUTPUT "${stem}.c" CONTENT "${source}")
  file(CONFIGURE OUTPUT "${stem}.map" CONTENT "${script}")
  add_library(old-${name} SHARED "${stem}.c")
  set_target_properties(old-${name} PROPERTIES OUTPUT_NAME ${name}-stub NO_SONAME ON
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/old-glibc")
  target_compile_options(old-${name} PRIVATE -w -fno-builtin)
  target_link_options(old-${name} PRIVATE -nostdlib "LINKER:--version-script,${stem}.map" LINKER:-soname,lib${name}.so.${number})
endfunction()

hipshift_glibc_stub(pthread 0 "_*pthread_|sem_")
hipshift_glibc_stub(dl 2 "dl")
hipshift_glibc_stub(rt 1 "shm_|timer_")

add_library(old-glibc OBJECT "${PROJECT_SOURCE_DIR}/src/OldGlibc.c")
set_target_properties(old-glibc PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_compile_options(old-glibc PRIVATE -Wall -Wextra -ffunction-sections)

function(hipshift_run_on_old_glibc target)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:old-glibc>)
  # The shared libgcc of such a system lacks the conversions of 16-bit floats.
  target_link_options(${target} PRIVATE -l:libgcc.a)
  # As options, the stubs come before libc, and their folder stays out of the search path at run time.
  foreach(stub IN ITEMS old-pthread old-dl old-rt)
    add_dependencies(${target} ${stub})
    target_link_options(${target} PRIVATE $<TARGET_FILE:${stub}>)
  endforeach()
endfunction()
