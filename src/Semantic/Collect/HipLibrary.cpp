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
  const auto *Builtin = Element->getAs<BuiltinType>();
  auto StemOf = [](BuiltinType::Kind Kind) -> StringRef {
    switch (Kind) {
    case BuiltinType::Char_S:
    case BuiltinType::Char_U:
    case BuiltinType::SChar:
      return "char";
    case BuiltinType::UChar:
      return "uchar";
    case BuiltinType::Short:
      return "short";
    case BuiltinType::UShort:
      return "ushort";
    case BuiltinType::Int:
      return "int";
    case BuiltinType::UInt:
      return "uint";
    case BuiltinType::Long:
      return "long";
    case BuiltinType::ULong:
      return "ulong";
    case BuiltinType::LongLong:
      return "longlong";
    case BuiltinType::ULongLong:
      return "ulonglong";
    case BuiltinType::Float:
      return "float";
    case BuiltinType::Double:
      return "double";
    default:
      return "";
    }
  };
  return ((Builtin ? StemOf(Builtin->getKind()) : "") + Twine(Rank)).str();
}

QualType bareType(QualType Type) {
  return Type.getNonReferenceType().getCanonicalType().getUnqualifiedType();
}

bool isRecord(QualType Type, StringRef Name) {
  const RecordDecl *Record = Type.isNull() ? nullptr : bareType(Type)->getAsRecordDecl();
  return Record && Record->getName() == Name;
}

bool isAliasOf(QualType Type, StringRef Name) {
  const auto *Alias = Type.isNull() ? nullptr : Type->getAs<TypedefType>();
  return Alias && (Alias->getDecl()->getName() == Name || isAliasOf(Alias->desugar(), Name));
}

StringRef nameOfRecord(const RecordDecl &Record) {
  if (const TypedefNameDecl *Alias = Record.getTypedefNameForAnonDecl())
    return Alias->getName();
  const auto *Outer = dyn_cast<RecordDecl>(Record.getDeclContext());
  return Record.getName().empty() && Outer ? nameOfRecord(*Outer) : Record.getName();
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
