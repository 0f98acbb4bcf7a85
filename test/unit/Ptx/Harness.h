// What the tests of the PTX translator share.

#ifndef HIPSHIFT_TEST_PTX_HARNESS_H
#define HIPSHIFT_TEST_PTX_HARNESS_H

#include "hipshift/Ptx/Ptx.h"

namespace hipshift::ptx {

inline const InstructionTable &table() {
  static const InstructionTable Table;
  return Table;
}

inline llvm::Expected<Translation> translate(const Statement &Asm) {
  static const Mappings Names = llvm::cantFail(Mappings::load());
  return translate(Asm, table(), Names);
}

} // namespace hipshift::ptx

#endif
