// Tells what a program is to a port, by mappings/build/programs.tsv.

#ifndef HIPSHIFT_BUILD_MAKE_PROGRAMS_H
#define HIPSHIFT_BUILD_MAKE_PROGRAMS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace hipshift::make {

enum class Program : uint8_t {
  Unknown,
  Nvcc,
  Wrapper, ///< A script that hands all C++ to nvcc.
  Driver,  ///< The port's own hip-cc.
  Hipcc,
  Host,
  Archiver,
  Make,
  Launcher, ///< Runs the command that follows it.
  Printer,
  Filter, ///< Reads the files that it is given, or else its input.
  Finder,
  GpuQuery,
  SystemQuery,
  Nvidia, ///< A program of NVIDIA's that a port cannot stand in for.
};

Program programNamed(llvm::StringRef Path);
/// What to do about a query, or a program of NVIDIA's.
llvm::StringRef adviceFor(llvm::StringRef Path);

inline bool isNvcc(Program Kind) { return Kind == Program::Nvcc; }

inline bool takesNvccFlags(Program Kind) {
  return Kind == Program::Nvcc || Kind == Program::Wrapper || Kind == Program::Driver;
}

} // namespace hipshift::make

#endif
