cmake_minimum_required(VERSION 3.21)
set(CMAKE_CUDA_ARCHITECTURES 80)
project(heat LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

# The stencil calls a device function of another file, so it needs separable compilation.
add_library(plate STATIC src/material.cu src/plate.cu)
set_target_properties(plate PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_include_directories(plate PUBLIC include)
target_compile_options(plate PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo --expt-relaxed-constexpr>)
target_link_libraries(plate PUBLIC CUDA::cudart)

add_executable(heat src/main.cpp)
target_link_libraries(heat PRIVATE plate)
