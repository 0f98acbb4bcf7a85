set(CMAKE_CUDA_ARCHITECTURES 80)
enable_language(CUDA)
set(CMAKE_CUDA_STANDARD 11)

set(host_flags -Wall -DFROM_STRING=1)
string(REPLACE ";" "," host_flags "${host_flags}")
string(APPEND CMAKE_CUDA_FLAGS " -Xcompiler ${host_flags} --expt-relaxed-constexpr")

function(add_device_options target)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${ARGN}>")
endfunction()

add_library(kernels STATIC "$<$<BOOL:ON>:${CMAKE_CURRENT_SOURCE_DIR}/sum.cu>")
add_device_options(kernels --use_fast_math -Xptxas -v -DFROM_OPTION=20,FROM_COMMA=300)
target_compile_definitions(kernels PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:FROM_DEFINITION=4000>)
target_compile_features(kernels PRIVATE cuda_std_11)
