// Finds the kernels that make matrix products, and whether their threads make them together.

#include "Kernels.h"
#include "Togetherness.h"
#include "hipshift/Core/Facts/Tensor.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace hipshift {

/// Every product of wmma.h and ptx_mma.h ends in this function.
static bool isProduct(const FunctionDecl *Function) {
  return Function->getIdentifier() && Function->getName() == "multiplyAdd" &&
         Function->getQualifiedNameAsString() == "hipshift::tensor::multiplyAdd";
}

void collectProducts(CollectContext &Unit) {
  if (!Unit.OnDevice ||
      Unit.context().Idents.find("multiplyByShuffles") == Unit.context().Idents.end())
    return;
  for (const FunctionDecl *Kernel : Unit.shared<DeviceCode>().functions()) {
    if (!Kernel->hasAttr<CUDAGlobalAttr>())
      continue;
    const warp::Togetherness Threads(*Kernel);
    auto Products = llvm::make_filter_range(Threads.reached(), isProduct);
    if (Products.empty())
      continue;
    std::vector<Span> Bodies;
    for (const FunctionDecl *Function : Threads.reached())
      if (Function->getBody() && Unit.inProject(Function->getLocation()))
        Bodies.push_back(Unit.spelled(Function->getBody()->getSourceRange()));
    llvm::erase_if(Bodies, [](Span Body) { return !Body.valid(); });
    Unit.add<ProductKernel>(
        warp::nameOfKernel(Unit, *Kernel), warp::signatureOf(*Kernel),
        Unit.spelled(Kernel->getBody()->getBeginLoc()),
        llvm::all_of(Products, [&](const FunctionDecl *Made) { return Threads.allCall(*Made); }),
        Bodies);
  }
}

} // namespace hipshift
