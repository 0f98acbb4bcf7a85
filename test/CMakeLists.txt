# The target `check` runs every test through lit. Each folder of unit/ is one GoogleTest program.

find_package(GTest REQUIRED)
# The system's own Python, which is the one that has Clang's bindings.
find_program(HIPSHIFT_PYTHON python3 HINTS /usr/bin REQUIRED)
find_library(HIPSHIFT_RAPIDCHECK rapidcheck REQUIRED)
find_program(HIPSHIFT_LIT lit HINTS "${LLVM_TOOLS_BINARY_DIR}" REQUIRED)

add_custom_target(unit-tests)
file(GLOB modules CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/unit"
  unit/[A-Z]*)
foreach(module IN LISTS modules)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/${module}/*.cpp)
  if(sources)
    add_executable(${module}Tests EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(${module}Tests PRIVATE
      hipshift${module} GTest::gtest_main "${HIPSHIFT_RAPIDCHECK}")
    # Tests spend their time in the product, so optimising them only slows the build.
    target_compile_options(${module}Tests PRIVATE $<$<CONFIG:Release>:-O0>)
    set_target_properties(${module}Tests PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/unit")
    hipshift_precompile(${module}Tests gtest/gtest.h rapidcheck.h ${HIPSHIFT_COMMON_HEADERS})
    add_dependencies(unit-tests ${module}Tests)
  endif()
endforeach()
set_source_files_properties(unit/Build/NvccFlagsTest.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS HIPSHIFT_FLAG_CONFORMANCE="${CMAKE_CURRENT_SOURCE_DIR}/make/Inputs/flag-conformance.tsv")

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_custom_target(check
  COMMAND "${HIPSHIFT_PYTHON}" "${HIPSHIFT_LIT}" -sv --show-unsupported "${CMAKE_CURRENT_BINARY_DIR}"
  DEPENDS hipshift simulator unit-tests USES_TERMINAL)
