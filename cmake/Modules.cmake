# hipshift_module(NAME USES...) makes the library hipshiftNAME from every source under src/NAME.
# A module can call only the modules that it names, so the linker keeps the layers apart.

add_library(hipshift-options INTERFACE)
# A private header in another folder is named from src/, as "Rules/Engine/Rule.h".
target_include_directories(hipshift-options INTERFACE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
target_compile_options(hipshift-options INTERFACE
  -Wall -Wextra -ffunction-sections -fdata-sections $<$<BOOL:${HIPSHIFT_WERROR}>:-Werror>)
target_link_libraries(hipshift-options INTERFACE llvm-support)

# Parsing LLVM's headers is most of a clean build, so optimised builds precompile them. The others
# do not, and so show a missing include.
set(HIPSHIFT_COMMON_HEADERS deque functional map optional set string vector llvm/ADT/DenseSet.h
  llvm/ADT/STLExtras.h llvm/ADT/StringExtras.h llvm/ADT/StringSet.h llvm/Support/Error.h
  llvm/Support/FileSystem.h llvm/Support/Path.h)

function(hipshift_precompile target)
  if(CMAKE_BUILD_TYPE STREQUAL "Release")
    list(TRANSFORM ARGN REPLACE ".+" "<\\0>" OUTPUT_VARIABLE headers)
    target_precompile_headers(${target} PRIVATE ${headers})
  endif()
endfunction()

function(hipshift_module name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/${name}/*.cpp")
  add_library(hipshift${name} STATIC ${sources})
  target_link_libraries(hipshift${name} PUBLIC hipshift-options)
  hipshift_precompile(hipshift${name} ${HIPSHIFT_COMMON_HEADERS})
  foreach(used IN LISTS ARGN)
    if(TARGET hipshift${used})
      set(used hipshift${used})
    endif()
    target_link_libraries(hipshift${name} PUBLIC ${used})
  endforeach()
endfunction()
