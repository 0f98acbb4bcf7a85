# Gives each target what nvcc and CMake's CUDA support gave it: a compiler for its device code,
# optimisation, HIP's headers for its host code, and the runtime.
#
# Only CMake knows a target's sources and what it is finally linked into, so the work is deferred
# until the last CMakeLists.txt has been read. Properties are set directly, because
# target_link_libraries would clash with whichever of its two forms the project uses.

# hipshift_sources(NEED SOURCE...) says what these sources ask of a target that holds them. NEED is
# HIP, RDC or a library of ROCm. Paths start at the port's top; `*/NAME` is a generated source.
function(hipshift_sources need)
  foreach(source IN LISTS ARGN)
    if(NOT source MATCHES "^[*]/")
      file(REAL_PATH "${source}" source BASE_DIRECTORY "${HIPSHIFT_ROOT}")
    endif()
    set_property(GLOBAL APPEND PROPERTY "hipshift:${source}" "${need}")
  endforeach()
endfunction()

# hipshift_expect_kernels(LISTS_FILE...) names the projects that are not whole without GPU code.
function(hipshift_expect_kernels)
  file(RELATIVE_PATH here "${HIPSHIFT_ROOT}" "${CMAKE_CURRENT_SOURCE_DIR}/CMakeLists.txt")
  if(here IN_LIST ARGN)
    set_property(GLOBAL PROPERTY _HIPSHIFT_EXPECTS_KERNELS ON)
  endif()
endfunction()

# hipshift_compile_cxx_as_hip(FLAG...) stands for a C++ compiler that hands every file to nvcc.
macro(hipshift_compile_cxx_as_hip)
  set(HIPSHIFT_CXX_IS_HIP ON)
  set(HIPSHIFT_CXX_AS_HIP_FLAGS ${ARGV})
endmacro()

function(_hipshift_needs_of out source)
  file(REAL_PATH "${source}" real)
  get_filename_component(name "${source}" NAME)
  get_property(by_path GLOBAL PROPERTY "hipshift:${real}")
  get_property(by_name GLOBAL PROPERTY "hipshift:*/${name}")
  set(${out} ${by_path} ${by_name} PARENT_SCOPE)
endfunction()

# Hands the sources with device code to the HIP compiler, since CMake would skip a .cu file without
# a word. Records them in _HIPSHIFT_SOURCES, and what all sources need in _HIPSHIFT_NEEDS.
function(_hipshift_mark_sources target)
  _hipshift_sources_of(sources ${target})
  _hipshift_variable(enabled ${target} CMAKE_HIP_COMPILER_LOADED)
  _hipshift_variable(cxx_is_hip ${target} HIPSHIFT_CXX_IS_HIP)
  foreach(source IN LISTS sources)
    set(file SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY)
    get_property(language ${file} LANGUAGE)
    get_property(header ${file} HEADER_FILE_ONLY)
    get_property(hip_format ${file} HIP_SOURCE_PROPERTY_FORMAT)
    get_property(cuda_format ${file} CUDA_SOURCE_PROPERTY_FORMAT)
    _hipshift_needs_of(needs "${source}")
    if(header)
      continue()
    endif()
    set_property(TARGET ${target} APPEND PROPERTY _HIPSHIFT_NEEDS ${needs})
    if(language MATCHES "^(CUDA|HIP)$" OR hip_format OR cuda_format OR "HIP" IN_LIST needs
        OR (source MATCHES "[.]cu$" AND NOT language) OR (cxx_is_hip AND language STREQUAL "CXX"))
      if(enabled AND language STREQUAL "CXX" AND "HIP" IN_LIST needs AND NOT cxx_is_hip)
        _hipshift_keep_cxx_flags(${target} "${source}")
      endif()
      if(enabled)
        set_property(${file} LANGUAGE HIP)
        set_property(TARGET ${target} APPEND PROPERTY _HIPSHIFT_SOURCES "${source}")
      elseif(NOT language)
        message(WARNING "${source} is left out of ${target}, because HIP is not enabled in its folder.")
      endif()
    endif()
  endforeach()
endfunction()

# CMake links HIP code with Clang, where it linked CUDA code with the C++ compiler and its flags.
function(_hipshift_choose_linker target)
  _hipshift_get(chosen ${target} LINKER_LANGUAGE)
  _hipshift_variable(enabled ${target} CMAKE_HIP_COMPILER_LOADED)
  _hipshift_variable(has_cxx ${target} CMAKE_CXX_COMPILER_LOADED)
  _hipshift_variable(cxx_is_hip ${target} HIPSHIFT_CXX_IS_HIP)
  _hipshift_variable(cxx_flags ${target} CMAKE_CXX_FLAGS)
  if(NOT chosen AND has_cxx AND NOT cxx_is_hip
      AND (NOT enabled OR cxx_flags MATCHES "-fopenmp|-flto|-fprofile|-fsanitize|--coverage"))
    set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE CXX)
  endif()
endfunction()

# GCC and Clang cannot read each other's objects for link-time optimisation.
function(_hipshift_link_plain_objects target)
  _hipshift_parts_of(parts ${target})
  foreach(suffix IN ITEMS "" _DEBUG _RELEASE _RELWITHDEBINFO _MINSIZEREL)
    set_property(TARGET ${parts} PROPERTY INTERPROCEDURAL_OPTIMIZATION${suffix} OFF)
  endforeach()
endfunction()

function(_hipshift_link target)
  _hipshift_collect(sources ${target} _HIPSHIFT_SOURCES)
  _hipshift_collect(names ${target} _HIPSHIFT_NEEDS)
  if("OPENMP" IN_LIST names)
    # Clang's runtime must come before GCC's, or omp_get_thread_num() would ask the wrong one.
    set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS "$<$<LINK_LANGUAGE:HIP>:-fopenmp>"
      "$<$<LINK_LANGUAGE:HIP>:-Wl,--push-state,--no-as-needed,-lomp,--pop-state>")
  elseif(sources)
    _hipshift_choose_linker(${target})
  endif()
  if(sources)
    list(APPEND names amdhip64)
    _hipshift_link_plain_objects(${target})
  endif()
  list(REMOVE_ITEM names HIP RDC OPENMP)
  # A library that is missing is skipped: code that uses it fails on its header, with its name.
  hipshift_find_libraries(libraries ${names})
  if(libraries)
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${libraries})
  endif()
  # The project may link ROCm's libraries by their bare names.
  hipshift_find_libraries(runtime amdhip64)
  if(runtime)
    get_filename_component(folder "${runtime}" DIRECTORY)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DIRECTORIES "${folder}")
  endif()
  if(NOT HIPSHIFT_ROCM STREQUAL "/usr")
    set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS
      "$<$<LINK_LANGUAGE:HIP>:--rocm-path=${HIPSHIFT_ROCM}>")
  endif()
  _hipshift_link_device_code(${target})
endfunction()

function(_hipshift_finish_targets)
  _hipshift_targets_in(targets "${CMAKE_SOURCE_DIR}")
  set(ported "")
  foreach(target IN LISTS targets)
    _hipshift_find_closure(${target})
    _hipshift_variable(root ${target} HIPSHIFT_ROOT)
    if(root)
      list(APPEND ported ${target})
    endif()
  endforeach()
  foreach(target IN LISTS ported)
    _hipshift_get(type ${target} TYPE)
    _hipshift_variable(cxx_is_hip ${target} HIPSHIFT_CXX_IS_HIP)
    if(NOT type STREQUAL "INTERFACE_LIBRARY")
      _hipshift_mark_sources(${target})
    endif()
    if(COMMAND _hipshift_take_cuda_settings)
      _hipshift_take_cuda_settings(${target})
    endif()
    if(COMMAND _hipshift_translate_target)
      _hipshift_translate_target(${target})
    endif()
    if(cxx_is_hip)
      _hipshift_take_cxx_settings(${target})
    endif()
  endforeach()

  set(has_device_code OFF)
  foreach(target IN LISTS ported)
    _hipshift_get(type ${target} TYPE)
    _hipshift_get(sources ${target} _HIPSHIFT_SOURCES)
    if(sources)
      set(has_device_code ON)
      _hipshift_flag_text(flag_text ${target})
      _hipshift_choose_rdc(${target} "${flag_text}")
      _hipshift_compile_device_code(${target} "${flag_text}")
    endif()
    if(HIPSHIFT_ROCM AND NOT type STREQUAL "INTERFACE_LIBRARY")
      _hipshift_compile_host_code(${target})
      _hipshift_keep_default_stream(${target})
    endif()
  endforeach()

  _hipshift_resolve_device_symbols(${targets})
  foreach(target IN LISTS targets)
    _hipshift_get(type ${target} TYPE)
    if(HIPSHIFT_ROCM AND type MATCHES "EXECUTABLE|SHARED|MODULE")
      _hipshift_link(${target})
    endif()
  endforeach()

  get_property(expected GLOBAL PROPERTY _HIPSHIFT_EXPECTS_KERNELS)
  if(expected AND NOT has_device_code)
    message(WARNING "This build has no GPU code: no target compiles a source as HIP. "
      "Look above for a ROCm that was not found, or for an option that switches the GPU off.")
  endif()
endfunction()

get_property(_hipshift_deferred GLOBAL PROPERTY _HIPSHIFT_DEFERRED)
if(NOT _hipshift_deferred)
  set_property(GLOBAL PROPERTY _HIPSHIFT_DEFERRED ON)
  add_library(hipshift::openmp INTERFACE IMPORTED GLOBAL)
  set_property(TARGET hipshift::openmp PROPERTY INTERFACE_COMPILE_OPTIONS
    "$<$<COMPILE_LANGUAGE:HIP>:-fopenmp>")
  # Deferring twice puts the call after those that the project itself defers.
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
    CALL cmake_language DEFER CALL _hipshift_finish_targets)
endif()
