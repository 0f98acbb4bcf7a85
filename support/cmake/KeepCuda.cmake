# SPDX-License-Identifier: MIT-0
# Lets a build that keeps CUDA's names build for HIP: what it set for CUDA is set for HIP too.

cmake_policy(VERSION 3.21)

if(NOT HIPSHIFT_ROCM)
  message(FATAL_ERROR "The HIP build needs ROCm; -DROCM_PATH=FOLDER says where it is.")
endif()

# An installed library must name the real libraries, as its users have none of these aliases.
function(_hipshift_resolve_aliases target)
  get_property(aliases GLOBAL PROPERTY _HIPSHIFT_ALIASES)
  _hipshift_get(items ${target} INTERFACE_LINK_LIBRARIES)
  foreach(alias IN LISTS aliases)
    _hipshift_get(paths ${alias} INTERFACE_LINK_LIBRARIES)
    string(REGEX REPLACE "(^|;|[^:]:)${alias}($|;|>)" "\\1${paths}\\2" resolved "${items}")
    if(NOT resolved STREQUAL items)
      set(items "${resolved}")
      set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES "${items}")
    endif()
  endforeach()
endfunction()

function(_hipshift_rename_language out text)
  string(REGEX REPLACE "(COMPILE|LINK)_LANG_AND_ID:CUDA,[A-Za-z,]*NVIDIA[A-Za-z,]*>"
    "\\1_LANGUAGE:HIP>" text "${text}")
  string(REGEX REPLACE "((COMPILE|LINK)_LANGUAGE:([A-Za-z]+,)*)CUDA([,>])" "\\1HIP\\4" text "${text}")
  string(REGEX REPLACE "[$]<CUDA_COMPILER_ID:[A-Za-z,]*NVIDIA[A-Za-z,]*>" "$<BOOL:1>" text "${text}")
  string(REGEX REPLACE "(^|[;:])cuda_std_" "\\1hip_std_" text "${text}")
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# The rest of the arguments name the owner, as for get_property.
function(_hipshift_rename_language_in property)
  get_property(value ${ARGN} PROPERTY ${property})
  _hipshift_rename_language(renamed "${value}")
  if(NOT renamed STREQUAL "${value}")
    set_property(${ARGN} PROPERTY ${property} "${renamed}")
  endif()
endfunction()

# CMake hands a language's flags to its link too.
function(_hipshift_add_cuda_flags target condition)
  _hipshift_translate_words(flags ${ARGN})
  _hipshift_add_options(${target} "${condition}" ${flags})
  list(FILTER flags INCLUDE REGEX "^-[lL]")
  list(TRANSFORM flags REPLACE "^-l" "" OUTPUT_VARIABLE names)
  set_property(TARGET ${target} APPEND PROPERTY _HIPSHIFT_NEEDS ${names})
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${flags})
endfunction()

function(_hipshift_take_cuda_settings target)
  _hipshift_resolve_aliases(${target})
  foreach(property IN ITEMS
      COMPILE_OPTIONS COMPILE_DEFINITIONS COMPILE_FEATURES INCLUDE_DIRECTORIES LINK_OPTIONS)
    _hipshift_rename_language_in(${property} TARGET ${target})
    _hipshift_rename_language_in(INTERFACE_${property} TARGET ${target})
  endforeach()
  _hipshift_get(folder ${target} SOURCE_DIR)
  _hipshift_rename_language_in(COMPILE_DEFINITIONS DIRECTORY "${folder}")

  _hipshift_variable(pairs ${target} HIPSHIFT_PROPERTY_ALIASES)
  while(pairs)
    list(POP_FRONT pairs from to)
    _hipshift_get(value ${target} ${from})
    if(NOT value STREQUAL "")
      set_property(TARGET ${target} PROPERTY ${to} "${value}")
    endif()
  endwhile()
  _hipshift_get(linker ${target} LINKER_LANGUAGE)
  if(linker STREQUAL "CUDA")
    set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE HIP)
  endif()

  _hipshift_get(sources ${target} _HIPSHIFT_SOURCES)
  foreach(source IN LISTS sources)
    foreach(property IN ITEMS COMPILE_OPTIONS COMPILE_DEFINITIONS INCLUDE_DIRECTORIES)
      _hipshift_rename_language_in(${property} SOURCE "${source}" TARGET_DIRECTORY ${target})
    endforeach()
  endforeach()
  if(sources)
    # A language's flags come before the target's options.
    _hipshift_get(options ${target} COMPILE_OPTIONS)
    set_property(TARGET ${target} PROPERTY COMPILE_OPTIONS)
    _hipshift_for_flags(${target} CMAKE_CUDA_FLAGS _hipshift_add_cuda_flags)
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS "${options}")
  endif()
endfunction()
