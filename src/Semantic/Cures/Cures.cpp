#include "Cures.h"
#include "Semantic/Collect/HipLibrary.h"
#include "hipshift/Core/Facts/Device.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "hipshift/Core/Facts/HostCalls.h"
#include "hipshift/Core/Facts/Names.h"
#include "hipshift/Core/Facts/Numbers.h"
#include "hipshift/Mappings/NameGroups.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/Cuda.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace hipshift {
namespace {

/// Does a base class that depends on a template parameter declare Name?
bool dependentBaseHas(const CXXRecordDecl *Class, StringRef Name, unsigned Depth = 0) {
  constexpr unsigned DeepestBase = 8;
  if (!Class || !Class->hasDefinition() || Depth > DeepestBase)
    return false;
  if (Depth > 0 && !Class->lookup(&Class->getASTContext().Idents.get(Name)).empty())
    return true;
  return any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
    const CXXRecordDecl *Next = Base.getType()->getAsCXXRecordDecl();
    if (const auto *Special = Base.getType()->getAs<TemplateSpecializationType>(); Special && !Next)
      if (const auto *Primary =
              dyn_cast_or_null<ClassTemplateDecl>(Special->getTemplateName().getAsTemplateDecl()))
        Next = Primary->getTemplatedDecl();
    return dependentBaseHas(Next, Name, Depth + 1);
  });
}

constexpr llvm::StringLiteral Half = "__half";
constexpr llvm::StringLiteral Bfloat = "__hip_bfloat16";

class Examiner {
public:
  Examiner(CollectContext &Unit, ArrayRef<ClangReport> Group)
      : Unit(Unit), Own(Group.front()), Notes(Group.drop_front()) {}

  ErrorKind examine() {
    examineBody();
    examineConstruction();
    switch (Own.Id) {
    case diag::err_static_non_static:
      if (!addOwnBuiltin() && Unit.isHip())
        Unit.add<IgnoredSpecifier>(place(), SpecifierUse::LateStatic);
      return ErrorKind::Other;
    case diag::err_builtin_definition:
    case diag::err_builtin_redeclare:
    case diag::err_conflicting_types:
      addOwnBuiltin();
      return ErrorKind::Other;
    case diag::err_undeclared_var_use:
    case diag::err_undeclared_use:
    case diag::err_unknown_typename:
    case diag::err_no_template:
    case diag::err_no_member:
    case diag::err_no_member_template:
    case diag::err_typename_nested_not_found:
    case diag::ext_implicit_function_decl_c99:
    case diag::ext_implicit_lib_function_decl:
      addUndeclared();
      return ErrorKind::UndeclaredName;
    case diag::err_ref_bad_target:
    case diag::err_ovl_no_viable_function_in_call:
    case diag::err_ovl_no_viable_member_function_in_call:
    case diag::err_ovl_no_viable_function_in_init:
      examineCall();
      return Own.Id == diag::err_ref_bad_target ? ErrorKind::WrongExecutionSpace : ErrorKind::Other;
    case diag::err_duplicate_case:
    case diag::err_duplicate_case_differing_expr:
      Unit.add<DuplicateCase>(place(), Unit.spelled(Notes.back().Where));
      return ErrorKind::Other;
    case diag::err_typecheck_subscript_not_integer:
      Unit.add<RealSubscript>(range(0));
      return ErrorKind::Other;
    case diag::err_redefinition_different_kind:
    case diag::err_redefinition_different_typedef:
    case diag::err_ovl_diff_return_type:
      if (!addOwnBuiltin())
        addTakenName();
      return ErrorKind::Other;
    default:
      examineDependentName();
      examineVectorUnion();
      findHandleCures(Unit, Own, Notes);
      if (Unit.isHip()) {
        examineLeniency();
        examineHalf();
      }
      return Own.Id >= diag::DIAG_START_PARSE && Own.Id < diag::DIAG_START_AST ? ErrorKind::Syntax
                                                                               : ErrorKind::Other;
    }
  }

private:
  Span place() const { return Unit.spelled(Own.Where); }
  /// An attribute's name is inside one of HIP's macros, and this is where the project uses that.
  Span attributePlace() const {
    SourceLocation Where = Own.Where;
    while (Where.isMacroID() && !Unit.spelled(Where).valid())
      Where = Unit.sources().getImmediateExpansionRange(Where).getBegin();
    return Unit.spelled(Where);
  }
  Span range(size_t Index) const { return rangeOf(Unit, Own, Index); }

  bool inInstantiation() const {
    return any_of(Notes, std::mem_fn(&ClangReport::isInstantiationNote));
  }

  void addUndeclared() {
    const DeclContext *Around = Own.Around;
    while (Around && isLambdaCallOperator(Around))
      Around = Around->getParent()->getParent();
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Around);
    if (Own.Id == diag::err_undeclared_var_use && Method && !Method->isStatic() &&
        dependentBaseHas(Method->getParent(), Own.name(0)))
      Unit.add<DependentName>(place().start(), Disambiguator::This);
    else
      Unit.add<UndeclaredName>(place(), Own.name(0), scopeThatLacks());
  }

  std::optional<std::string> scopeThatLacks() const {
    if (const auto *Record = dyn_cast_or_null<RecordDecl>(Own.declaration(1)))
      return nameOfRecord(*Record).str();
    return Own.declaration(1) ? std::optional(Own.declaration(1)->getQualifiedNameAsString())
                              : std::nullopt;
  }

  void examineBody() {
    const DeclContext *Around = Own.Around;
    while (Around && isLambdaCallOperator(Around))
      Around = Around->getParent()->getParent();
    const auto *Function = dyn_cast_or_null<FunctionDecl>(Around);
    if (Function && !Function->hasAttr<CUDAHostAttr>() && !Function->isConstexpr() &&
        (Function->hasAttr<CUDADeviceAttr>() || Function->hasAttr<CUDAGlobalAttr>()) &&
        !Function->getDeclaredReturnType()->getContainedDeducedType())
      Unit.add<DeviceBodyError>(Unit.used(Own.Where));
    else if (Function && !runsOnDevice(*Function))
      Unit.add<HostBodyError>(Unit.used(Own.Where));
  }

  /// nvcc lets a host template use a device constructor, and runs the member initialisers.
  void examineConstruction() {
    if (Own.Id != diag::err_ovl_no_viable_function_in_init &&
        Own.Id != diag::err_ovl_no_viable_conversion_in_cast &&
        Own.Id != diag::err_typecheck_nonviable_condition)
      return;
    for (const ClangReport &Note : Notes)
      if (Note.Id == diag::note_ovl_candidate_bad_target &&
          Note.selects(3, CUDAFunctionTarget::Device) && Note.selects(4, CUDAFunctionTarget::Host))
        Unit.add<DeviceConstructor>(Unit.spelled(Note.Where));
  }

  bool addOwnBuiltin() {
    const unsigned Builtin =
        Own.name(0).empty() ? 0 : Unit.context().Idents.get(Own.name(0)).getBuiltinID();
    if (!Builtin || Unit.context().BuiltinInfo.isPredefinedLibFunction(Builtin))
      return false;
    Unit.add<OwnBuiltin>(place());
    return true;
  }

  void addTakenName() {
    if (Notes.empty() || Notes.front().Where.isInvalid() || Unit.inProject(Notes.front().Where))
      return;
    const SourceManager &Sources = Unit.sources();
    bool IsHips = isHipHeader(Sources.getFilename(Sources.getExpansionLoc(Notes.front().Where)));
    // A prototype of the C library's that has gone out of date is not the project's own name.
    if (IsHips || Own.Id != diag::err_ovl_diff_return_type)
      Unit.add<TakenName>(
          place(), /*BothTypedefs=*/Own.Id == diag::err_redefinition_different_typedef, IsHips);
  }

  /// Before ROCm 7, a vector's elements are in a union.
  void examineVectorUnion() {
    if ((Own.Id == diag::err_decomp_decl_anon_union_member ||
         Own.Id == diag::err_decomp_decl_wrong_number_bindings) &&
        isHips(Own.declaration(0)))
      Unit.add<VectorBinding>(Unit.used(Own.Where));
    for (const ClangReport &Note : Notes)
      if (Note.Id == diag::note_constexpr_access_inactive_union_member &&
          isHips(Note.declaration(1)))
        Unit.add<ConstantElement>(Unit.used(Own.Where));
  }

  bool isHips(const Decl *Declared) const {
    const SourceManager &Sources = Unit.sources();
    return Declared &&
           isHipHeader(Sources.getFilename(Sources.getExpansionLoc(Declared->getLocation())));
  }

  void examineDependentName() {
    switch (Own.Id) {
    case diag::err_typename_missing:
      return followHints(range(0), Disambiguator::Typename);
    case diag::err_found_in_dependent_base:
      return followHints(place(), Disambiguator::This);
    case diag::err_typename_missing_template:

    case diag::err_template_arg_must_be_type_suggest:
      return followHints({}, Disambiguator::Typename);
    case diag::err_missing_dependent_template_keyword:
      return followHints({}, Disambiguator::Template);
    // These come at instantiation.
    case diag::err_ovl_unresolvable:
    case diag::err_template_kw_missing:
    case diag::err_bound_member_function:
      return Unit.add<DependentName>(place().start(), Disambiguator::Template);
    default:
      return;
    }
  }

  /// The word goes where Clang suggests, or else before Name.
  void followHints(Span Name, Disambiguator Needs) {
    for (const FixItHint &Hint : Own.Hints)
      Unit.add<DependentName>(Unit.spelled(Hint.RemoveRange.getBegin()).start(), Needs);
    if (Own.Hints.empty())
      Unit.add<DependentName>(Name.start(), Needs);
  }

  /// What nvcc takes, in silence or with a warning.
  void examineLeniency() {
    for (const ClangReport &Note : Notes)
      if (Note.Id == diag::note_constexpr_lshift_of_negative)
        Unit.add<NegativeShift>(Unit.spelled(Note.Where));
    switch (Own.Id) {
    case diag::err_shared_var_init:
    case diag::err_dynamic_var_init:
      return addSharedConstructor();
    case diag::err_cuda_nonstatic_constdev:
      return Unit.add<IgnoredSpecifier>(attributePlace(), SpecifierUse::DeviceOnShared);
    case diag::err_cuda_extern_shared:
      return Unit.add<IgnoredSpecifier>(attributePlace(), SpecifierUse::ExternOnShared);
    case diag::err_pragma_loop_precedes_nonloop:
    case diag::err_pragma_loop_compatibility:
    case diag::err_requires_positive_value:
    case diag::err_expected_statement:
      return Unit.add<StrayUnroll>(place());
    case diag::err_switch_into_protected_scope:
      for (const ClangReport &Note : Notes)
        if (Note.Id == diag::note_protected_by_variable_init)
          Unit.add<SkippedInitialiser>(Unit.spelled(Note.Where));
      return;
    case diag::ext_return_missing_expr:
    case diag::warn_return_missing_expr:
      return Unit.add<BareReturn>(place().finish());
    case diag::err_typecheck_ordered_comparison_of_pointer_and_zero:
      return Unit.add<ZeroOrderedWithPointer>(range(Own.type(0)->isIntegerType() ? 0 : 1).start());
    case diag::err_variable_object_no_init:
      return Unit.add<InitialisedArray>(place());
    case diag::err_function_template_spec_no_match:
    case diag::err_explicit_instantiation_not_known:
    case diag::err_cuda_ovl_target:
      return findSpaceCures(Unit, Own, Notes);
    case diag::err_ambiguous_reference:
      return preferGlobal();
    default:
      return;
    }
  }

  void addSharedConstructor() {
    std::optional<Span> Parameter;
    if (Unit.sources().isMacroArgExpansion(Own.Where))
      Parameter = Unit.spelled(Unit.sources().getImmediateExpansionRange(Own.Where).getBegin());
    Unit.add<SharedConstructor>(place(), Parameter);
  }

  /// HIP's headers include more of the standard library than CUDA's do, so under `using namespace
  /// std` a global of the project's may gain a rival.
  void preferGlobal() {
    SmallVector<const NamedDecl *> Projects;
    for (const ClangReport &Note : Notes)
      if (Note.Id == diag::note_ambiguous_candidate && Unit.inProject(Note.Where))
        Projects.push_back(Note.declaration(0));
    auto IsGlobal = [](const NamedDecl *Candidate) {
      return Candidate && Candidate->getDeclContext()->getRedeclContext()->isTranslationUnit();
    };
    if (!Projects.empty() && all_of(Projects, IsGlobal))
      Unit.add<AmbiguousGlobal>(place().start());
  }

  void examineHalf() {
    switch (Own.Id) {
    case diag::err_ovl_ambiguous_conversion_in_cast:
      return examineHalfCast(Own.type(1), Own.type(2));
    case diag::err_typecheck_ambiguous_condition:
      return examineHalfCopy(Own.type(0), Own.type(1));
    case diag::err_ovl_ambiguous_oper_binary:
      if (Own.name(0) == "=" && Own.Ranges.size() == 2)
        examineHalfAssignment(Own.type(1), Own.type(2));
      return;
    default:
      return;
    }
  }

  void examineHalfCast(QualType From, QualType To) {
    if ((isRecord(From, Bfloat) || isRecord(To, Bfloat)) && Own.Ranges.size() == 2)
      addHalfConversion(1, isRecord(To, Half) ? Half : Bfloat, /*Cast=*/true);
  }

  void examineHalfCopy(QualType From, QualType To) {
    if (Own.Ranges.empty())
      return;
    // CUDA's conversion from bfloat16 to half is explicit, so the original has a cast.
    if (isRecord(From, Bfloat) && To->isFloat16Type())
      addHalfConversion(0, Half, /*Cast=*/true);
    else if (isRecord(From, Bfloat) || isRecord(To, Bfloat))
      addHalfConversion(0, Bfloat, /*Cast=*/false);
  }

  /// Clang gives a braced list the type void.
  void examineHalfAssignment(QualType Left, QualType Right) {
    const RecordDecl *Record = Left->getAsRecordDecl();
    if (isRecord(Left, Bfloat))
      return addHalfConversion(1, Bfloat, /*Cast=*/false);
    if (!Record || !isIn(NameGroup::HalfPair, Record->getName()) || !Right->isVoidType() ||
        inInstantiation())
      return;
    // An alias is the better name, if it is in sight everywhere.
    const auto *Alias = Left->getAs<TypedefType>();
    const bool IsGlobal =
        Alias && Alias->getDecl()->getDeclContext()->getRedeclContext()->isTranslationUnit();
    Unit.add<HalfPairList>(range(1).start(),
                           IsGlobal ? Alias->getDecl()->getName() : Record->getName());
  }

  void addHalfConversion(size_t Operand, StringRef Type, bool Cast) {
    Unit.add<HalfConversion>(
        range(Operand), inInstantiation() ? std::nullopt : std::optional(Type.str()),
        Cast && !Unit.sources().isMacroArgExpansion(Own.Ranges[Operand].getBegin()));
  }

  void examineCall() {
    using Target = CUDAFunctionTarget;
    // In a function for both sides, the call resolves and is rejected only once one side needs it.
    const bool ResolvedFunction = Own.Id == diag::err_ref_bad_target && Own.number(1) == 0;
    const StringRef Callee = Own.name(ResolvedFunction ? 2 : 0);
    if (ResolvedFunction && Own.selects(0, Target::Device))
      Unit.add<DeviceOnlyName>(place(), Callee);
    if (isIn(NameGroup::ErrorText, Callee))
      Unit.add<DeviceErrorText>(place());
    // nvcc lets such a call pass if the device never makes it.
    const bool HostFromBoth =
        ResolvedFunction && Own.selects(0, Target::Host) && Own.selects(3, Target::HostDevice);
    // Any other library may offer the function to nvcc's device code, and only not to HIP's.
    auto IsStandard = [&](const ClangReport &Note) {
      const StringRef Path = Unit.sources().getFilename(Unit.sources().getFileLoc(Note.Where));
      return !Note.isInstantiationNote() &&
             (Path.contains("/c++/") || llvm::sys::path::parent_path(Path) == "/usr/include");
    };
    if (Callee == "printf" || (Own.Id == diag::err_ref_bad_target && Own.selects(0, Target::Host) &&
                               any_of(Notes, IsStandard)))
      Unit.add<RefusedHostName>(place());
    for (const ClangReport &Note : Notes) {
      if (Note.Id == diag::note_ovl_candidate_bad_target && Note.selects(3, Target::Device) &&
          Note.selects(4, Target::Host))
        Unit.add<DeviceOnlyName>(place(), Callee);
      if (HostFromBoth && Note.Id == diag::note_previous_decl && Unit.inProject(Note.Where))
        Unit.add<HostCallee>(Unit.spelled(Note.Where));
      if (Note.Id == diag::note_ovl_candidate_bad_target)
        Unit.add<IgnoredSpecifier>(Unit.spelled(Note.Where), SpecifierUse::SpacesOnDefaulted);
    }
    findHandleCures(Unit, Own, Notes);
  }

  CollectContext &Unit;
  const ClangReport &Own;
  ArrayRef<ClangReport> Notes;
};

} // namespace

ErrorKind findCure(CollectContext &Unit, ArrayRef<ClangReport> Group) {
  return Examiner(Unit, Group).examine();
}

} // namespace hipshift
