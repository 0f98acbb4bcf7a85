// Runs Clang's front end in this process.

#ifndef HIPSHIFT_SEMANTIC_FRONTEND_H
#define HIPSHIFT_SEMANTIC_FRONTEND_H

#include "Preamble.h"
#include "Toolchain.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace hipshift {

/// The facts of one pass, at places in the draft, and what they were made from.
struct PassResult {
  struct Input {
    FileId File = NoFile;
    uint64_t Digest = 0;
    void transfer(Wire &Bytes) { Bytes(File, Digest); }
  };
  struct GeneratedInput {
    std::string Path;
    uint64_t Digest = 0;
    void transfer(Wire &Bytes) { Bytes(Path, Digest); }
  };

  FactSet Facts;
  std::vector<Input> Inputs;
  std::vector<GeneratedInput> Generated;
  std::vector<FileStamp> Outside;
  std::string Failure;

  void transfer(Wire &Bytes) { Bytes(Facts, Inputs, Generated, Outside, Failure); }
};

/// Null if Clang's driver rejects the arguments.
std::shared_ptr<clang::CompilerInvocation>
makeInvocation(llvm::ArrayRef<std::string> Arguments,
               llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files);

/// An empty path stands for no precompiled header.
void usePrecompiled(clang::CompilerInvocation &Invocation, const std::string &Path);

/// Uses the last of the layers, or the highest under it that the audit allows.
PassResult runPass(const Toolchain &Tools, const Draft &Text, const Pass &Run,
                   llvm::ArrayRef<const Preamble *> Layers);

} // namespace hipshift

#endif
