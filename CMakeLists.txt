cmake_minimum_required(VERSION 3.25)

# Clang compiles Clang's headers fastest, and is installed with them.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER NAMES clang++-22 c++)
endif()
project(hipshift VERSION 0.2.0 DESCRIPTION "Ports CUDA projects to HIP" LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

option(HIPSHIFT_WERROR "Treat the compiler's warnings as errors" OFF)
option(HIPSHIFT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(BUILD_TESTING "Provide the check target" ON)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Dependencies)
include(Modules)
include(RuleIds)
include(Embed)
include(BundleHeaders)
include(OldGlibc)

if(HIPSHIFT_SANITIZE)
  # LLVM's archives have no type information, which the vptr check needs.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer -g1)
  add_link_options(${sanitizers})
endif()

add_subdirectory(src)

add_executable(hipshift tools/hipshift/Main.cpp)
target_link_libraries(hipshift PRIVATE hipshiftDriver)
if(NOT HIPSHIFT_SANITIZE)
  # Scripts start the tool once for each file. Without relocations to apply, it starts in half the time.
  target_link_options(hipshift PRIVATE -no-pie -static-libstdc++)
endif()
hipshift_run_on_old_glibc(hipshift)
include(Install)

if(BUILD_TESTING)
  add_subdirectory(test)
endif()
