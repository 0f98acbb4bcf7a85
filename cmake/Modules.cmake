# hipshift_module(NAME USES...) makes the library hipshiftNAME from every source under src/NAME.
# A module can call only the modules that it names, so the linker keeps the layers apart.

add_library(hipshift-options INTERFACE)
target_include_directories(hipshift-options INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_compile_options(hipshift-options INTERFACE
  -Wall -Wextra -ffunction-sections -fdata-sections $<$<BOOL:${HIPSHIFT_WERROR}>:-Werror>)
target_link_libraries(hipshift-options INTERFACE llvm-support)

function(hipshift_module name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/${name}/*.cpp")
  if(NOT sources)
    add_library(hipshift${name} INTERFACE)
    return()
  endif()
  add_library(hipshift${name} STATIC ${sources})
  target_link_libraries(hipshift${name} PUBLIC hipshift-options)
  foreach(used IN LISTS ARGN)
    if(TARGET hipshift${used})
      set(used hipshift${used})
    endif()
    target_link_libraries(hipshift${name} PUBLIC ${used})
  endforeach()
endfunction()
