# What the simulator takes from the ROCm that hipshift is built with.

# Writes a source that defines each function of these libraries weakly. One that the simulator does not define again
# ends the program, and names itself.
function(hipshift_stand_ins output)
  set(names "")
  foreach(library IN LISTS ARGN)
    file(GLOB path "${HIPSHIFT_ROCM_PATH}/lib/lib${library}.so" "${HIPSHIFT_ROCM_PATH}/lib/*-gnu/lib${library}.so")
    if(path)
      execute_process(COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-nm" -D --defined-only -P ${path}
        OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
      string(REGEX MATCHALL "\n(_Z[0-9]+|__)?(hip|roc|miopen|nccl|fftw)[A-Za-z0-9_]*[@a-z0-9_.]* [A-Za-z]" found "\n${table}")
      list(TRANSFORM found REPLACE "\n|[@ ].*" "")
      list(APPEND names ${found})
    endif()
  endforeach()
  # The FFTW names are also those of the real FFTW, which must go on working.
  list(FILTER names EXCLUDE REGEX "^fftw")
  # ROCm 6 has a second hipBLAS function, NAME_v2, for each one that takes a data type or a complex number.
  set(seconds ${names})
  list(FILTER seconds INCLUDE REGEX "^hipblas([CZ]|I[cz]|Sc|Dz|[A-Za-z0-9]*Ex)")
  list(FILTER seconds EXCLUDE REGEX "_v2")
  list(TRANSFORM seconds REPLACE "^([A-Za-z0-9]+)" "\\1_v2")
  list(APPEND names ${seconds})
  list(REMOVE_DUPLICATES names)
  # NAME_spt is NAME for a program whose default stream is per thread.
  list(TRANSFORM names REPLACE "^(.*)_spt$" "forward \\1_spt, \\1")
  list(TRANSFORM names REPLACE "^(hipblas[A-Za-z0-9]+)_v2$" "forward \\1_v2, \\1")
  list(TRANSFORM names REPLACE "^[^ ]+$" "lack \\0")
  list(JOIN names "\n" lines)
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT [[
asm(R"(
.macro begin name
.weak \name
.type \name,@function
\name:
.endm
.macro lack name
begin \name
lea 1f(%rip),%rdi
jmp hipshiftUnsupported
1: .asciz "\name"
.endm
.macro forward name, target
begin \name
jmp \target\()@PLT
.endm
.text
@lines@
)");
]])
endfunction()

# Writes HIP_ERROR(NAME) for each enumerator of hipError_t.
function(hipshift_error_names output)
  file(STRINGS "${HIPSHIFT_ROCM_PATH}/include/hip/hip_runtime_api.h" names REGEX "^ *(hipSuccess|hipError[A-Za-z]+) *=")
  string(REGEX MATCHALL "(hipSuccess|hipError[A-Za-z]+) *=" names "${names}")
  list(TRANSFORM names REPLACE "([A-Za-z]+) *=" "HIP_ERROR(\\1)\n")
  string(JOIN "" lines ${names})
  file(CONFIGURE OUTPUT "${output}" CONTENT "${lines}")
endfunction()
