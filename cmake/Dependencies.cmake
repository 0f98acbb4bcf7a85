# Finds LLVM and Clang, and names their static archives. The imported targets would pull in the
# shared LLVM, which takes five times as long to start.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_library(HIPSHIFT_ZSTD NAMES libzstd.a zstd REQUIRED)
find_library(HIPSHIFT_XXHASH NAMES libxxhash.a xxhash REQUIRED)

function(hipshift_archives target)
  add_library(${target} INTERFACE)
  foreach(name IN LISTS ARGN)
    target_link_libraries(${target} INTERFACE "${LLVM_LIBRARY_DIR}/lib${name}.a")
  endforeach()
endfunction()

hipshift_archives(llvm-support LLVMSupport LLVMDemangle)
target_include_directories(llvm-support SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(llvm-support INTERFACE ZLIB::ZLIB "${HIPSHIFT_ZSTD}" Threads::Threads)

hipshift_archives(llvm-object LLVMObject LLVMBitReader LLVMBitstreamReader LLVMIRReader LLVMAsmParser
  LLVMCore LLVMRemarks LLVMMC LLVMMCParser LLVMTextAPI LLVMBinaryFormat LLVMTargetParser)
target_link_libraries(llvm-object INTERFACE llvm-support)

hipshift_archives(clang-lex clangLex clangBasic LLVMFrontendOpenMP LLVMFrontendDirective)
target_link_libraries(clang-lex INTERFACE llvm-object)

hipshift_archives(clang-options clangOptions LLVMOption)
target_link_libraries(clang-options INTERFACE clang-lex)

hipshift_archives(clang-frontend clangFrontend clangDriver clangParse clangSerialization
  clangSema clangAPINotes clangAnalysis clangAnalysisLifetimeSafety clangEdit clangASTMatchers clangAST
  clangSupport LLVMWindowsDriver LLVMPlugins LLVMProfileData LLVMFrontendHLSL
  LLVMFrontendDriver LLVMFrontendOffloading LLVMFrontendAtomic LLVMTransformUtils LLVMScalarOpts
  LLVMAnalysis LLVMSymbolize LLVMDebugInfoDWARF LLVMDebugInfoDWARFLowLevel)
target_link_libraries(clang-frontend INTERFACE clang-options)

# lld finds a symbol in any archive, whatever their order.
find_program(HIPSHIFT_LLD ld.lld HINTS "${LLVM_TOOLS_BINARY_DIR}" REQUIRED)
cmake_path(GET HIPSHIFT_LLD PARENT_PATH lld_folder)
add_link_options("-B${lld_folder}" -fuse-ld=lld LINKER:--gc-sections LINKER:--as-needed)
# The cache of parses tells builds of hipshift apart by this.
add_link_options(LINKER:--build-id)
