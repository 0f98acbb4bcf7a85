#include "HipLibrary.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace hipshift {

bool isHipHeader(StringRef Path) {
  return Path.contains("hip/amd_detail/") || Path.contains("/__clang_hip_");
}

bool isHips(const Decl &D) {
  const SourceManager &Sources = D.getASTContext().getSourceManager();
  return isHipHeader(Sources.getFilename(Sources.getExpansionLoc(D.getLocation())));
}

bool runsOnDevice(const FunctionDecl &F) {
  return F.hasAttr<CUDADeviceAttr>() || F.hasAttr<CUDAGlobalAttr>();
}

bool runsOnHost(const FunctionDecl &F) { return F.hasAttr<CUDAHostAttr>() || !runsOnDevice(F); }

std::string Vector::name() const {
  std::string Words = Element.getAsString();
  StringRef Stem = Words;
  std::string Name = Stem.consume_front("unsigned ") ? "u" : "";
  return Name + (Stem == "long long" ? "longlong" : Stem.str()) + std::to_string(Rank);
}

QualType bareType(QualType Type) {
  return Type.getNonReferenceType().getCanonicalType().getUnqualifiedType();
}

std::optional<Vector> asVector(QualType Type) {
  if (Type.isNull())
    return std::nullopt;
  const auto *Class =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(bareType(Type)->getAsCXXRecordDecl());
  if (!Class || Class->getName() != "HIP_vector_type")
    return std::nullopt;
  const TemplateArgumentList &Arguments = Class->getTemplateArgs();
  return Vector{Arguments[0].getAsType(),
                static_cast<unsigned>(Arguments[1].getAsIntegral().getZExtValue())};
}

} // namespace hipshift
