# SPDX-License-Identifier: MIT-0
# Relocatable device code, for which CMake has no HIP property.
#
#   HIPSHIFT_SEPARABLE_COMPILATION   a target property, and the variable that is its default
#   HIPSHIFT_RESOLVE_DEVICE_SYMBOLS  the same: a static library links its own device code
#
# Such code is compiled with -fgpu-rdc, and Clang must then link whichever program or shared library
# it ends up in. Those get their options directly: usage requirements travel neither with
# $<TARGET_OBJECTS> nor, under old policies, across a private dependency.

# Whether the target's compiler has Clang's new offload driver, which is the default from Clang 23.
function(_hipshift_has_new_driver out target)
  _hipshift_variable(version ${target} CMAKE_HIP_COMPILER_VERSION)
  _hipshift_flag_text(flags ${target})
  set(${out} OFF PARENT_SCOPE)
  if(flags MATCHES "--offload-new-driver"
      OR (version VERSION_GREATER_EQUAL 23 AND NOT flags MATCHES "--no-offload-new-driver"))
    set(${out} ON PARENT_SCOPE)
  endif()
endfunction()

# The new driver leaves nothing in an object that asks for a device link, so without one the program
# would lack its kernels. This symbol makes such a link fail.
function(_hipshift_guard_objects target)
  set(header "${CMAKE_BINARY_DIR}/hipshift/relocatable.h")
  file(CONFIGURE OUTPUT "${header}" @ONLY CONTENT [[
#if defined(__CLANG_RDC__) && !defined(__HIP_DEVICE_COMPILE__)
__asm__(".pushsection .data.hipshift_device_link,\"awR\"\n"
        ".hidden __hipshift_device_link\n"
        ".quad __hipshift_device_link\n"
        ".popsection\n");
#endif
]])
  _hipshift_add_last_options(${target} "$<COMPILE_LANGUAGE:HIP>" -include "${header}")
endfunction()

# CMake often names an archive twice, and the new driver would link its device code twice. It does not
# look into a linker script, so one stands for each repeat.
function(_hipshift_link_archives_once target)
  _hipshift_get(folder ${target} BINARY_DIR)
  set(script "${folder}/CMakeFiles/${target}.dir/link-once.sh")
  file(CONFIGURE OUTPUT "${script}" @ONLY CONTENT [[
seen='|' count=0
for word; do
  shift
  case $word in -*) ;; *.a)
    path=$(realpath -m "$word")
    case $seen in *"|$path|"*)
      count=$((count + 1))
      word=$0.$count.ld
      printf 'INPUT("%s")\n' "$path" >"$word"
    esac
    seen=$seen$path'|'
  esac
  set -- "$@" "$word"
done
exec "$@"
]])
  set_property(TARGET ${target} PROPERTY RULE_LAUNCH_LINK "sh \"${script}\"")
endfunction()

# The link generates the device code, so it needs the port's flags for that step.
function(_hipshift_code_generation_flags result target)
  _hipshift_variable(flags ${target} HIPSHIFT_HIP_FLAGS)
  list(FILTER flags INCLUDE REGEX "^-mllvm=")
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.23)
  foreach(_hipshift_name IN ITEMS HIPSHIFT_SEPARABLE_COMPILATION HIPSHIFT_RESOLVE_DEVICE_SYMBOLS)
    define_property(TARGET PROPERTY ${_hipshift_name} INITIALIZE_FROM_VARIABLE ${_hipshift_name})
  endforeach()
endif()

function(_hipshift_link_setting out target name)
  _hipshift_get(value ${target} ${name})
  if(value STREQUAL "" AND CMAKE_VERSION VERSION_LESS 3.23)
    _hipshift_variable(value ${target} ${name})
  endif()
  set(${out} "${value}" PARENT_SCOPE)
endfunction()

# Sets _HIPSHIFT_RDC where the build asks for relocatable device code or the sources need it.
function(_hipshift_choose_rdc target flag_text)
  _hipshift_link_setting(asked ${target} HIPSHIFT_SEPARABLE_COMPILATION)
  _hipshift_get(needs ${target} _HIPSHIFT_NEEDS)
  if(asked OR "RDC" IN_LIST needs OR flag_text MATCHES "-fgpu-rdc")
    set_property(TARGET ${target} PROPERTY _HIPSHIFT_RDC ${target})
    _hipshift_add_last_options(${target} "$<COMPILE_LANGUAGE:HIP>" -fgpu-rdc)
  endif()
endfunction()

# Replaces the archive's objects with one that holds linked device code, which any linker takes.
function(_hipshift_prelink target new_driver)
  _hipshift_get(architectures ${target} HIP_ARCHITECTURES)
  _hipshift_get(folder ${target} BINARY_DIR)
  _hipshift_variable(compiler ${target} CMAKE_HIP_COMPILER)
  _hipshift_variable(rocm_flags ${target} HIPSHIFT_ROCM_FLAGS)
  list(TRANSFORM architectures PREPEND --offload-arch=)
  # Only the target's own folder could add a POST_BUILD step, so the step wraps the archiver.
  set(script "${folder}/CMakeFiles/${target}.dir/prelink.cmake")
  _hipshift_code_generation_flags(generation ${target})
  set(link "${compiler}" ${rocm_flags} ${architectures} ${generation} -fgpu-rdc --hip-link -r -no-hip-rt)
  if(new_driver)
    list(APPEND link --offload-new-driver)
  else()
    list(APPEND link --no-offload-new-driver)
  endif()
  file(CONFIGURE OUTPUT "${script}" @ONLY CONTENT [==[
set(link [=[@link@]=])
set(command "")
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(index RANGE 4 ${last})
  list(APPEND command "${CMAKE_ARGV${index}}")
endforeach()
list(GET command 1 mode)
if(mode MATCHES "^qc?$")
  list(SUBLIST command 3 -1 objects)
  list(SUBLIST command 0 3 command)
  string(MD5 name "${objects}")
  set(linked "${CMAKE_CURRENT_LIST_DIR}/linked-${name}.o")
  execute_process(COMMAND ${link} ${objects} -o "${linked}" COMMAND_ERROR_IS_FATAL ANY)
  list(APPEND command "${linked}")
endif()
execute_process(COMMAND ${command} COMMAND_ERROR_IS_FATAL ANY)
]==])
  set_property(TARGET ${target} PROPERTY RULE_LAUNCH_LINK "\"${CMAKE_COMMAND}\" -P \"${script}\" --")
  set_property(TARGET ${target} PROPERTY _HIPSHIFT_RDC "")
endfunction()

# A library is pre-linked only if no device code can cross its border within this build.
function(_hipshift_resolve_device_symbols)
  foreach(target IN LISTS ARGN)
    _hipshift_get(own ${target} _HIPSHIFT_RDC)
    _hipshift_collect(all ${target} _HIPSHIFT_RDC)
    if(own AND NOT all STREQUAL own)
      set_property(TARGET ${all} PROPERTY _HIPSHIFT_CROSSED ON)
    endif()
  endforeach()
  foreach(target IN LISTS ARGN)
    _hipshift_get(type ${target} TYPE)
    _hipshift_get(own ${target} _HIPSHIFT_RDC)
    _hipshift_get(crossed ${target} _HIPSHIFT_CROSSED)
    _hipshift_link_setting(resolve ${target} HIPSHIFT_RESOLVE_DEVICE_SYMBOLS)
    if(NOT own)
      continue()
    endif()
    _hipshift_has_new_driver(new ${target})
    if(type STREQUAL "STATIC_LIBRARY" AND resolve AND NOT crossed)
      _hipshift_prelink(${target} ${new})
      continue()
    endif()
    set(options -fgpu-rdc)
    if(new)
      _hipshift_guard_objects(${target})
      set_property(TARGET ${target} PROPERTY _HIPSHIFT_NEW_DRIVER ON)
      list(APPEND options -Wl,--defsym=__hipshift_device_link=1)
    endif()
    if(type STREQUAL "STATIC_LIBRARY")
      # For programs that use the library once it is installed.
      list(TRANSFORM options REPLACE ".+" "$<INSTALL_INTERFACE:\\0>")
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_OPTIONS ${options})
    endif()
  endforeach()
endfunction()

function(_hipshift_link_device_code target)
  _hipshift_has_new_driver(new ${target})
  if(new) # lld would collect the table of kernels as garbage.
    set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS
      "$<$<LINK_LANGUAGE:HIP>:LINKER:-z,nostart-stop-gc>")
  endif()
  _hipshift_collect(relocatable ${target} _HIPSHIFT_RDC)
  if(NOT relocatable)
    return()
  endif()
  _hipshift_variable(enabled ${target} CMAKE_HIP_COMPILER_LOADED)
  if(NOT enabled)
    message(FATAL_ERROR "${target} links the relocatable device code of ${relocatable}, which takes "
      "the HIP compiler. Add enable_language(HIP) to the top CMakeLists.txt.")
  endif()
  # Linking for another GPU than the code was compiled for gives a program with no kernels.
  _hipshift_get(wanted ${target} HIP_ARCHITECTURES)
  foreach(library IN LISTS relocatable)
    _hipshift_get(compiled ${library} HIP_ARCHITECTURES)
    foreach(architecture IN LISTS wanted)
      if(NOT architecture IN_LIST compiled)
        message(FATAL_ERROR "${target} is linked for ${architecture}, but ${library} is compiled "
          "for ${compiled}. Give both the same HIP_ARCHITECTURES.")
      endif()
    endforeach()
  endforeach()
  set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE HIP)
  _hipshift_code_generation_flags(generation ${target})
  set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS -fgpu-rdc --hip-link ${generation})
  _hipshift_collect(new ${target} _HIPSHIFT_NEW_DRIVER)
  if(new)
    set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS
      --offload-new-driver LINKER:--defsym=__hipshift_device_link=1)
    if(NOT relocatable STREQUAL target)
      _hipshift_link_archives_once(${target})
    endif()
  else()
    set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS --no-offload-new-driver)
  endif()
  _hipshift_variable(cxx ${target} CMAKE_CXX_COMPILER_ID)
  _hipshift_variable(cxx_flags ${target} CMAKE_CXX_FLAGS)
  if(cxx STREQUAL "GNU" AND cxx_flags MATCHES "-fopenmp")
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES gomp)
  endif()
endfunction()
