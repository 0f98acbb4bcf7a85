cmake_minimum_required(VERSION 3.18)
project(modern LANGUAGES C)
find_package(CUDAToolkit 11 REQUIRED)
add_subdirectory("gpu code")

add_executable(app main.c)
target_link_libraries(app PRIVATE kernels CUDA::cudart)

add_custom_command(OUTPUT module.fatbin DEPENDS module.cu
  COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -fatbin -arch=sm_80 -DSTEP=7,UNUSED=1
    -o module.fatbin ${CMAKE_CURRENT_SOURCE_DIR}/module.cu)
add_custom_target(module ALL DEPENDS module.fatbin)
