# SPDX-License-Identifier: MIT-0
# The commands of the old FindCUDA and FindHIP modules, on top of CMake's HIP language. They take
# the same arguments, and the flags in HIP_HIPCC_FLAGS and HIP_HIPCC_FLAGS_<CONFIG>.

# Targets take on the policies of the function that makes them, so only those for scripts are set.
foreach(_hipshift_policy IN ITEMS CMP0012 CMP0054 CMP0057)
  cmake_policy(SET ${_hipshift_policy} NEW)
endforeach()

# Splits flags at blanks, as those modules did. Quotes stay, unless they are around a whole word.
function(_hipshift_split out)
  string(REGEX MATCHALL "([^ \t;\"]|\"[^\"]*\")+" words "${ARGN}")
  list(TRANSFORM words REPLACE "^\"([^\"]*)\"$" "\\1")
  set(${out} "${words}" PARENT_SCOPE)
endfunction()

# Those of the C++ compiler's flags that decide what a source means, and that Clang has too.
function(_hipshift_host_flags out flags)
  separate_arguments(flags UNIX_COMMAND "${flags}")
  set(kept "")
  set(previous "")
  foreach(flag IN LISTS flags)
    if(flag MATCHES "^-([DUI]|isystem|std=|pthread$|fPIC$|fopenmp$|fvisibility|g[0-3]?$)"
        OR previous MATCHES "^-([DUI]|isystem)$")
      list(APPEND kept "${flag}")
    elseif(flag MATCHES "^-(O|march=|mtune=|mavx|msse|mfma)")
      list(APPEND kept -Xcompiler "${flag}")
    endif()
    set(previous "${flag}")
  endforeach()
  if(NOT COMMAND _hipshift_translate_words)
    list(TRANSFORM kept REPLACE "^-Xcompiler$" -Xarch_host)
    list(TRANSFORM kept REPLACE "^-O$" -O1)
    list(TRANSFORM kept REPLACE "^-O([12sgz])$" "--optimize=\\1") # As Clang 19 needs them there.
  endif()
  set(${out} "${kept}" PARENT_SCOPE)
endfunction()

# The flags for one configuration; an empty SUFFIX means for all.
function(_hipshift_command_flags out suffix)
  set(host "")
  if(NOT DEFINED CUDA_PROPAGATE_HOST_FLAGS OR CUDA_PROPAGATE_HOST_FLAGS)
    _hipshift_host_flags(host "${CMAKE_CXX_FLAGS${suffix}}")
  endif()
  _hipshift_split(own ${HIP_HIPCC_FLAGS${suffix}} ${HIP_CLANG_FLAGS${suffix}}
    ${CUDA_NVCC_FLAGS${suffix}} ${ARGN})
  set(flags ${host} ${own})
  if(COMMAND _hipshift_translate_words)
    _hipshift_translate_words(flags ${flags})
  endif()
  set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# Sets `items` to the arguments before OPTIONS, `flags` to the flags for every configuration, and
# `options` to compile options for all flags.
function(_hipshift_read_arguments)
  set(configs DEBUG RELEASE RELWITHDEBINFO MINSIZEREL)
  cmake_parse_arguments(arg "" ""
    "OPTIONS;HIPCC_OPTIONS;CLANG_OPTIONS;HCC_OPTIONS;NVCC_OPTIONS;${configs}" ${ARGN})
  list(TRANSFORM HIPSHIFT_INCLUDE_DIRECTORIES PREPEND -I OUTPUT_VARIABLE includes)
  _hipshift_command_flags(flags "" ${arg_OPTIONS} ${arg_HIPCC_OPTIONS} ${arg_CLANG_OPTIONS})
  list(APPEND flags ${includes})
  set(options "")
  if(flags)
    _hipshift_option(options "$<COMPILE_LANGUAGE:HIP>" ${flags})
  endif()
  foreach(config IN LISTS configs)
    _hipshift_command_flags(more _${config} ${arg_${config}})
    if(more)
      _hipshift_option(option "$<AND:$<COMPILE_LANGUAGE:HIP>,$<CONFIG:${config}>>" ${more})
      list(APPEND options "${option}")
    endif()
  endforeach()
  set(items "${arg_UNPARSED_ARGUMENTS}" PARENT_SCOPE)
  set(flags "${flags}" PARENT_SCOPE)
  set(options "${options}" PARENT_SCOPE)
endfunction()

function(_hipshift_add_target command name)
  _hipshift_read_arguments(${ARGN})
  cmake_language(CALL ${command} ${name} ${items})
  set_property(TARGET ${name} APPEND PROPERTY COMPILE_OPTIONS ${options})
  set_property(TARGET ${name} PROPERTY _HIPSHIFT_FROM_COMMAND ON)
  if(HIPSHIFT_SEPARABLE_COMPILATION OR CUDA_SEPARABLE_COMPILATION)
    set_property(TARGET ${name} PROPERTY HIPSHIFT_SEPARABLE_COMPILATION ON)
  endif()
  # FindCUDA handed the runtime on to whatever links the target.
  set_property(TARGET ${name} APPEND PROPERTY _HIPSHIFT_NEEDS amdhip64)
  if(command STREQUAL "add_library")
    set_property(TARGET ${name} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${HIPSHIFT_ROCM_RUNTIME}")
  endif()
endfunction()

# Those modules gave nvcc none of a target's options, so its device code was never held to the
# warnings among them.
function(_hipshift_keep_warnings_to_host target)
  _hipshift_get(from_command ${target} _HIPSHIFT_FROM_COMMAND)
  _hipshift_get(sources ${target} _HIPSHIFT_SOURCES)
  foreach(source IN LISTS sources)
    get_property(own SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY _HIPSHIFT_FROM_COMMAND)
    string(APPEND from_command "${own}")
  endforeach()
  _hipshift_get(options ${target} COMPILE_OPTIONS)
  if(from_command AND options)
    list(TRANSFORM options REPLACE "^(-W[^,>]*|-pedantic[-a-z]*)$" "$<$<NOT:$<COMPILE_LANGUAGE:HIP>>:\\1>")
    set_property(TARGET ${target} PROPERTY COMPILE_OPTIONS "${options}")
  endif()
endfunction()

function(hipshift_add_executable)
  _hipshift_add_target(add_executable ${ARGV})
endfunction()

function(hipshift_add_library)
  _hipshift_add_target(add_library ${ARGV})
endfunction()

# Include folders for HIP sources alone.
function(hipshift_include_directories)
  foreach(folder IN LISTS ARGV)
    get_filename_component(folder "${folder}" ABSOLUTE)
    list(APPEND HIPSHIFT_INCLUDE_DIRECTORIES "${folder}")
  endforeach()
  set(HIPSHIFT_INCLUDE_DIRECTORIES "${HIPSHIFT_INCLUDE_DIRECTORIES}" PARENT_SCOPE)
endfunction()

# The absolute paths of the device sources among the items.
function(_hipshift_device_sources out)
  set(sources "")
  list(REMOVE_ITEM ARGN STATIC SHARED MODULE)
  foreach(item IN LISTS ARGN)
    get_property(hip_format SOURCE "${item}" PROPERTY HIP_SOURCE_PROPERTY_FORMAT)
    get_property(cuda_format SOURCE "${item}" PROPERTY CUDA_SOURCE_PROPERTY_FORMAT)
    if(item MATCHES "[.](cu|hip)$" OR hip_format OR cuda_format)
      get_filename_component(item "${item}" ABSOLUTE)
      list(APPEND sources "${item}")
    endif()
  endforeach()
  set(${out} "${sources}" PARENT_SCOPE)
endfunction()

# Gives what a target lists in place of objects: the sources themselves, with their flags.
function(hipshift_compile out)
  _hipshift_read_arguments(${ARGN})
  _hipshift_device_sources(sources ${items})
  if(HIPSHIFT_SEPARABLE_COMPILATION OR CUDA_SEPARABLE_COMPILATION)
    list(APPEND flags -fgpu-rdc)
  endif()
  set_property(SOURCE ${sources} PROPERTY LANGUAGE HIP)
  set_property(SOURCE ${sources} PROPERTY _HIPSHIFT_FROM_COMMAND ON)
  set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS ${flags})
  set(${out} "${sources}" PARENT_SCOPE)
endfunction()

# Makes one code object for each source. hipModuleLoad takes it whatever its extension.
function(_hipshift_compile_code_objects out prefix extension)
  _hipshift_read_arguments(${ARGN})
  _hipshift_device_sources(sources ${items})
  get_directory_property(includes INCLUDE_DIRECTORIES)
  get_directory_property(definitions COMPILE_DEFINITIONS)
  list(TRANSFORM includes PREPEND -I)
  list(TRANSFORM definitions PREPEND -D)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}")
  if(CUDA_GENERATED_OUTPUT_DIR)
    set(folder "${CUDA_GENERATED_OUTPUT_DIR}")
    file(MAKE_DIRECTORY "${folder}")
  endif()
  set(outputs "")
  foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME)
    set(output "${folder}/${prefix}_generated_${name}.${extension}")
    add_custom_command(OUTPUT "${output}" DEPENDS "${source}" DEPFILE "${output}.d" VERBATIM
      COMMAND ${HIPSHIFT_COMPILE} ${flags} ${includes} ${definitions} --offload-device-only
        -MD -MF "${output}.d" -x hip "${source}" -o "${output}")
    list(APPEND outputs "${output}")
  endforeach()
  set(${out} "${outputs}" PARENT_SCOPE)
endfunction()

macro(hipshift_compile_ptx out)
  _hipshift_compile_code_objects(${out} cuda_compile_ptx_1 ptx ${ARGN})
endmacro()

macro(hipshift_compile_fatbin out)
  _hipshift_compile_code_objects(${out} cuda_compile_fatbin_1 fatbin ${ARGN})
endmacro()

macro(hipshift_compile_cubin out)
  _hipshift_compile_code_objects(${out} cuda_compile_cubin_1 cubin ${ARGN})
endmacro()

function(hipshift_wrap_srcs target format out)
  if(format STREQUAL "OBJ")
    hipshift_compile(files ${ARGN})
  else()
    string(TOLOWER ${format} extension)
    _hipshift_compile_code_objects(files ${target} ${extension} ${ARGN})
  endif()
  set(${out} "${files}" PARENT_SCOPE)
endfunction()

function(_hipshift_link_library target name)
  hipshift_find_libraries(path ${name})
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "${path}")
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${path}")
endfunction()

function(hipshift_add_hipblas_to_target target)
  _hipshift_link_library(${target} hipblas)
endfunction()

function(hipshift_add_hipfft_to_target target)
  _hipshift_link_library(${target} hipfft)
endfunction()

# CMAKE_HIP_ARCHITECTURES chooses the GPUs, so there are no flags to select.
function(hipshift_select_arch_flags out)
  set(${out} "" PARENT_SCOPE)
  set(${out}_readable "${CMAKE_HIP_ARCHITECTURES}" PARENT_SCOPE)
endfunction()

function(hipshift_detect_installed_gpus out)
  set(${out} 8.0 PARENT_SCOPE)
endfunction()
