#include "hipshift/Core/Resources.h"
#include "llvm/Support/raw_ostream.h"

int main() { llvm::outs() << "hipshift " << hipshift::toolVersion() << '\n'; }
