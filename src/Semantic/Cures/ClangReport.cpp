#include "ClangReport.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/DiagnosticSema.h"

using namespace clang;

namespace hipshift {

ClangReport::ClangReport(DiagnosticsEngine::Level Level, const clang::Diagnostic &Info,
                         const DeclContext *Around)
    : Id(Info.getID()), IsError(Level >= DiagnosticsEngine::Error), Where(Info.getLocation()),
      Ranges(Info.getRanges()), Hints(Info.getFixItHints()), Around(Around) {
  SmallString<256> Text;
  Info.FormatDiagnostic(Text);
  Message = Text.str();
  for (unsigned Index = 0; Index < Info.getNumArgs(); ++Index)
    Arguments.push_back(readArgument(Info, Index));
}

/// Clang passes the parts of the AST to a diagnostic as integers.
template <typename T> static const T *pointerIn(const clang::Diagnostic &Info, unsigned Index) {
  return reinterpret_cast<const T *>(Info.getRawArg(Index)); // NOLINT(performance-no-int-to-ptr)
}

ClangReport::Argument ClangReport::readArgument(const clang::Diagnostic &Info, unsigned Index) {
  Argument Read;
  switch (Info.getArgKind(Index)) {
  case DiagnosticsEngine::ak_std_string:
    Read.Name = Info.getArgStdStr(Index);
    break;
  case DiagnosticsEngine::ak_c_string:
    Read.Name = StringRef(Info.getArgCStr(Index));
    break;
  case DiagnosticsEngine::ak_sint:
    Read.Number = Info.getArgSInt(Index);
    break;
  case DiagnosticsEngine::ak_uint:
    Read.Number = Info.getArgUInt(Index);
    break;
  case DiagnosticsEngine::ak_identifierinfo:
    if (const IdentifierInfo *Word = Info.getArgIdentifier(Index))
      Read.Name = Word->getName();
    break;
  case DiagnosticsEngine::ak_declarationname:
    Read.Name = DeclarationName::getFromOpaqueInteger(Info.getRawArg(Index)).getAsString();
    break;
  case DiagnosticsEngine::ak_qualtype:
    Read.Type = QualType::getFromOpaquePtr(pointerIn<void>(Info, Index));
    Read.Declared = Read.Type.isNull() ? nullptr : Read.Type->getAsTagDecl();
    return Read;
  case DiagnosticsEngine::ak_nameddecl:
    Read.Declared = pointerIn<NamedDecl>(Info, Index);
    break;
  case DiagnosticsEngine::ak_declcontext:
    Read.Declared = dyn_cast_or_null<NamedDecl>(pointerIn<DeclContext>(Info, Index));
    break;
  default:
    break;
  }
  if (Read.Declared)
    Read.Name = Read.Declared->getNameAsString();
  return Read;
}

const ClangReport::Argument &ClangReport::argument(size_t Index) const {
  static const Argument Missing{};
  return Index < Arguments.size() ? Arguments[Index] : Missing;
}

bool ClangReport::isInstantiationNote() const {
  switch (Id) {
  case diag::note_default_arg_instantiation_here:
  case diag::note_default_function_arg_instantiation_here:
  case diag::note_function_template_spec_here:
  case diag::note_template_class_instantiation_here:
  case diag::note_template_enum_def_here:
  case diag::note_template_exception_spec_instantiation_here:
  case diag::note_template_member_class_here:
  case diag::note_template_member_function_here:
  case diag::note_template_nsdmi_here:
  case diag::note_template_requirement_instantiation_here:
  case diag::note_template_requirement_params_instantiation_here:
  case diag::note_template_static_data_member_def_here:
  case diag::note_template_type_alias_instantiation_here:
  case diag::note_template_variable_def_here:
    return true;
  default:
    return false;
  }
}

/// The word may be anywhere, as in `make_hipComplex` and `ihipStream_t`.
static bool isHipName(StringRef Name) { return Name.contains_insensitive("hip"); }

static bool isBuiltOnHip(QualType Type) {
  if (Type.isNull())
    return false;
  if (const auto *Alias = Type->getAs<TypedefType>())
    return isHipName(Alias->getDecl()->getName()) || isBuiltOnHip(Alias->desugar());
  if (const auto *Function = Type->getAs<FunctionProtoType>())
    return isBuiltOnHip(Function->getReturnType()) || any_of(Function->param_types(), isBuiltOnHip);
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    return isBuiltOnHip(Array->getElementType());
  const TagDecl *Tag = Type->getAsTagDecl();
  if (!Tag)
    return isBuiltOnHip(Type->getPointeeType());
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Tag);
  return isHipName(Tag->getName()) ||
         (Instance && any_of(Instance->getTemplateArgs().asArray(), [](const auto &Given) {
            return Given.getKind() == TemplateArgument::Type && isBuiltOnHip(Given.getAsType());
          }));
}

bool ClangReport::namesHip() const {
  return llvm::any_of(Arguments, [](const Argument &Given) {
    return isHipName(Given.Name) || isBuiltOnHip(Given.Type);
  });
}

} // namespace hipshift
