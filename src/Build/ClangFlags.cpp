#include "ClangFlags.h"
#include "clang/Options/Options.h"
#include "llvm/Option/ArgList.h"

using namespace clang;

namespace hipshift {

bool isClangFlag(const std::string &Word) {
  unsigned MissingIndex = 0, MissingCount = 0;
  const llvm::opt::InputArgList Parsed = getDriverOptTable().ParseArgs(
      Word.c_str(), MissingIndex, MissingCount, llvm::opt::Visibility(options::ClangOption));
  return llvm::none_of(Parsed, [](const llvm::opt::Arg *Flag) {
    return Flag->getOption().matches(options::OPT_UNKNOWN) ||
           Flag->getOption().hasFlag(options::Unsupported);
  });
}

} // namespace hipshift
