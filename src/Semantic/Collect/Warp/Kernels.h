// What must change if a kernel's warps each get a wavefront: its indices, bounds and launches.

#ifndef HIPSHIFT_SEMANTIC_WARP_KERNELS_H
#define HIPSHIFT_SEMANTIC_WARP_KERNELS_H

#include "Semantic/Collect/CollectContext.h"
#include "Threads.h"

namespace hipshift::warp {

/// The name in the definition of a kernel or of its template, by which facts know it.
Span nameOfKernel(const CollectContext &Unit, const clang::FunctionDecl &Kernel);
/// Its qualified name and the number of its parameters, by which other units know it.
std::string signatureOf(const clang::FunctionDecl &Kernel);
/// Adds the KernelLayout of a kernel that has a body.
void describeLayout(CollectContext &Unit, const clang::FunctionDecl &Kernel);

struct NamedKernel {
  const clang::FunctionDecl *Kernel;
  const clang::Expr *Use;
  KernelRole Role;
  clang::SourceLocation Site;
  std::optional<BlockShape> Block;
};

/// Each place where the unit names a kernel, other than to set or read its attributes.
std::vector<NamedKernel> findKernelUses(CollectContext &Unit, Values &Sources);
void describeUse(CollectContext &Unit, const NamedKernel &Named);

} // namespace hipshift::warp

#endif
