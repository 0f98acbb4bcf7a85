#include "hipshift/Driver/Main.h"
#include "llvm/Support/Compiler.h"
#include <vector>

#if LLVM_ADDRESS_SANITIZER_BUILD
// LLVM's allocators poison their memory only where we compile them. Its archives do not know, and
// would be blamed for using what they hand out.
extern "C" const char *__asan_default_options() { // NOLINT
  return "allow_user_poisoning=0:verify_asan_link_order=0";
}
#endif

int main(int Count, char **Words) {
  return hipshift::runHipshift(std::vector<std::string>(Words, Words + Count));
}
