// Turns Clang's diagnostics into facts: every error as it is, and a more exact fact for each kind
// that a rule can cure.

#include "Collectors.h"
#include "Parse.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Lexer.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace hipshift {
namespace {

/// A diagnostic that stays valid after Clang has moved on.
struct Report {
  unsigned Id = 0;
  bool IsError = false;
  SourceLocation Where;
  std::string Message;
  SmallVector<CharSourceRange, 2> Ranges;
  SmallVector<FixItHint, 1> Hints;
  const DeclContext *Around = nullptr;

  /// The text between the Index-th pair of single quotes.
  StringRef quoted(unsigned Index = 0) const {
    SmallVector<StringRef> Parts;
    StringRef(Message).split(Parts, '\'');
    return 2 * Index + 1 < Parts.size() ? Parts[2 * Index + 1] : "";
  }
};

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

bool isDevicePointer(const Report &Own) {
  return StringRef(Own.Message).contains("'hipDeviceptr_t'");
}

class Recorder : public DiagnosticConsumer {
public:
  explicit Recorder(Parse &Unit) : Unit(Unit) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level, const clang::Diagnostic &Info) override {
    if (Level != DiagnosticsEngine::Note)
      finish();
    SmallString<256> Message;
    Info.FormatDiagnostic(Message);
    Group.push_back({Info.getID(),
                     Level >= DiagnosticsEngine::Error,
                     Info.getLocation(),
                     std::string(Message),
                     {Info.getRanges().begin(), Info.getRanges().end()},
                     {Info.getFixItHints().begin(), Info.getFixItHints().end()},
                     Unit.Compiler.hasSema() ? Unit.Compiler.getSema().CurContext : nullptr});
  }

  /// Handles the diagnostic whose notes have now all arrived.
  void finish() override {
    if (Group.empty())
      return;
    const Report &Own = Group.front();
    if (Own.IsError)
      addError(Own, diagnose(Own));
    else if (Unit.inProject(Own.Where))
      addWarning(Own);
    Group.clear();
  }

private:
  Span spelled(const Report &Own) const { return Unit.spelled(Own.Where); }
  Span spelled(const Report &Own, size_t Range) const {
    return Range < Own.Ranges.size() ? Unit.spelled(Own.Ranges[Range].getAsRange()) : Span();
  }

  void addWarning(const Report &Own) {
    if (Own.Id == diag::warn_falloff_nonvoid)
      return void(Unit.add(FactKind::MissingReturn, spelled(Own)));
    StringRef Flag =
        Unit.Compiler.getDiagnostics().getDiagnosticIDs()->getWarningOptionForDiag(Own.Id);
    if (!Flag.empty() && Warned.insert((Flag + Own.quoted().take_front(3)).str()).second)
      Unit.add(FactKind::CompilerWarning, Unit.used(Own.Where), Flag, Own.quoted());
  }

  /// An error in a system header is reported where the project's code led to it.
  void addError(const Report &Own, StringRef Category) {
    SmallVector<SourceLocation> Places;
    for (const Report &Each : Group)
      if (Unit.inProject(Each.Where) && (&Each == &Own || !Unit.inProject(Own.Where) ||
                                         StringRef(Each.Message).starts_with("in instantiation")))
        Places.push_back(Each.Where);
    if (Places.empty() && Own.Where.isValid())
      Places.push_back(includeThatLedTo(Own.Where));
    if (!Unit.isHip() && Own.Where.isValid() && !Unit.inProject(Own.Where) &&
        Unit.sources().getFilename(Unit.sources().getExpansionLoc(Own.Where)).contains("/roc"))
      Unit.add(FactKind::NeedsHipCompiler, {Unit.Job.What.File, 0, 0});
    Span Where = Places.empty() ? Span() : Unit.spelled(Places.front());
    if (!Where.valid() && !Places.empty())
      Where = Unit.used(Places.front());
    Fact &Error =
        Unit.add(FactKind::CompilerError, Where.valid() ? Where : Span{Unit.Job.What.File, 0, 0},
                 Category, Own.Message);
    for (SourceLocation Each : Places)
      if (Span Use = Unit.used(Each); Use.valid() && Use != Error.Where)
        Error.Related.push_back(Use);
  }

  SourceLocation includeThatLedTo(SourceLocation Where) const {
    while (Where.isValid() && !Unit.inProject(Where))
      Where = Unit.sources().getIncludeLoc(
          Unit.sources().getFileID(Unit.sources().getExpansionLoc(Where)));
    return Where;
  }

  /// Adds the facts from which a rule can cure the error, and returns its category.
  StringRef diagnose(const Report &Own) {
    switch (Own.Id) {
    case diag::err_undeclared_var_use:
    case diag::err_undeclared_use:
    case diag::err_unknown_typename:
    case diag::err_no_template:
    case diag::err_no_member:
    case diag::err_no_member_template:
    case diag::err_typename_nested_not_found:
    case diag::ext_implicit_function_decl_c99:
    case diag::ext_implicit_lib_function_decl:
      addUndeclared(Own);
      return "undeclared";
    case diag::err_typename_missing:
    case diag::err_typename_missing_template:
    case diag::err_missing_dependent_template_keyword:
    case diag::err_template_kw_missing:
    case diag::err_found_in_dependent_base:
    case diag::err_bound_member_function:
    case diag::err_template_arg_must_be_type_suggest:
      addRepair(Own);
      return "dependent";
    case diag::err_shared_var_init:
      addSharedConstructor(Own);
      return "space";
    case diag::err_ref_bad_target:
    case diag::err_ovl_no_viable_function_in_call:
    case diag::err_ovl_no_viable_member_function_in_call:
      return diagnoseCall(Own);
    case diag::err_duplicate_case:
    case diag::err_duplicate_case_differing_expr:
      Unit.add(FactKind::DuplicateCase, spelled(Own)).Related = {spelled(Group.back())};
      return "other";
    case diag::err_typecheck_pointer_arith_void_type:
    case diag::err_typecheck_invalid_operands:
    case diag::err_typecheck_comparison_of_pointer_integer:
      addPointerOperands(Own);
      return "other";
    case diag::err_init_conversion_failed:
    case diag::err_typecheck_convert_incompatible:
    case diag::err_typecheck_convert_int_pointer:
    case diag::err_typecheck_convert_pointer_int:
      addConversion(Own);
      return "other";
    case diag::err_bad_cxx_cast_generic:
    case diag::err_bad_static_cast_pointer_nonpointer:
      if (isDevicePointer(Own))
        Unit.add(Own.quoted() == "hipDeviceptr_t" ? FactKind::PointerAsInteger
                                                  : FactKind::IntegerAsPointer,
                 spelled(Own), "1");
      return "other";
    case diag::err_typecheck_ordered_comparison_of_pointer_and_zero:
      Unit.add(FactKind::Repair, spelled(Own, Own.quoted().contains('*') ? 1 : 0).start(),
               "gnu-extension", "(void *)");
      return "other";
    case diag::err_typecheck_subscript_not_integer:
      // Clang drops the expression, so a min or max that made it a double is not in the AST.
      Unit.add(FactKind::MinMaxCall, spelled(Own, 0));
      return "other";
    case diag::err_variable_object_no_init:
      Unit.add(FactKind::Repair, spelled(Own), "zeroed-array");
      return "other";
    default:
      return "other";
    }
  }

  void addSharedConstructor(const Report &Own) {
    Fact &Found = Unit.add(FactKind::SharedConstructor, spelled(Own));
    if (Unit.sources().isMacroArgExpansion(Own.Where))
      Found.Related = {
          Unit.spelled(Unit.sources().getImmediateExpansionRange(Own.Where).getBegin())};
  }

  void addUndeclared(const Report &Own) {
    const DeclContext *Around = Own.Around;
    while (Around && isLambdaCallOperator(Around))
      Around = Around->getParent()->getParent();
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Around);
    if (Own.Id == diag::err_undeclared_var_use && Method && !Method->isStatic() &&
        dependentBaseHas(Method->getParent(), Own.quoted()))
      Unit.add(FactKind::Repair, spelled(Own).start(), "dependent-name", "this->");
    else
      Unit.add(FactKind::UndeclaredName, spelled(Own), Own.quoted(), Own.quoted(1));
  }

  void addRepair(const Report &Own) {
    for (const FixItHint &Hint : Own.Hints)
      if (Own.Id != diag::err_bound_member_function)
        Unit.add(FactKind::Repair, Unit.spelled(Hint.RemoveRange.getBegin()).start(),
                 "dependent-name", Hint.CodeToInsert);
    // These two come at instantiation, with no hint: the member's name lacks `template`.
    if (Own.Id == diag::err_template_kw_missing || Own.Id == diag::err_bound_member_function)
      Unit.add(FactKind::Repair, spelled(Own).start(), "dependent-name", "template ");
    if (Own.Id == diag::err_found_in_dependent_base && Own.Hints.empty())
      Unit.add(FactKind::Repair, spelled(Own).start(), "dependent-name", "this->");
    if (Own.Id == diag::err_typename_missing && Own.Hints.empty())
      Unit.add(FactKind::Repair, spelled(Own, 0).start(), "dependent-name", "typename ");
  }

  StringRef diagnoseCall(const Report &Own) {
    StringRef Category = Own.Id == diag::err_ref_bad_target ? "space" : "other";
    // In a function for both sides, the call resolves and is rejected only once the host needs it.
    if (Own.Id == diag::err_ref_bad_target &&
        StringRef(Own.Message).starts_with("reference to __device__ function"))
      Unit.add(FactKind::DeviceOnlyName, spelled(Own), Own.quoted());
    for (const Report &Note : llvm::drop_begin(Group)) {
      StringRef Text = Note.Message;
      if (Note.Id == diag::note_ovl_candidate_bad_target)
        Category = "space";
      if (Text.ends_with("call to __device__ function from __host__ function"))
        Unit.add(FactKind::DeviceOnlyName, spelled(Own), Own.quoted());
      // Such a call is let pass by nvcc if the device never makes it.
      bool FromBoth = StringRef(Own.Message).contains("__host__ function '") &&
                      StringRef(Own.Message).ends_with("in __host__ __device__ function");
      if (FromBoth && Note.Id == diag::note_previous_decl && Unit.inProject(Note.Where))
        Unit.add(FactKind::HostCallee, spelled(Note), Own.quoted());
      // Many of HIP's calls say `void *` where the driver's say CUdeviceptr.
      bool WantsAddress =
          Text.contains("to 'hipDeviceptr_t' (aka 'void *') for") ||
          (StringRef(Own.quoted()).starts_with("hip") && Text.contains("void *' for"));
      if (Note.Id == diag::note_ovl_candidate_bad_conv && Group.size() <= 3 && WantsAddress &&
          !Note.quoted().contains('*'))
        addArgument(Own, Text.rsplit(" for ").second);
    }
    return Category;
  }

  /// Clang names the argument only by its ordinal, so the rule must find it after the callee.
  void addArgument(const Report &Own, StringRef Ordinal) {
    Unit.add(FactKind::IntegerAsPointer, spelled(Own), Ordinal.take_while(llvm::isDigit));
  }

  void addPointerOperands(const Report &Own) {
    Span Operator = spelled(Own);
    if (Own.Id == diag::err_typecheck_pointer_arith_void_type) {
      for (size_t Index = 0; Index < Own.Ranges.size(); ++Index)
        Unit.add(FactKind::PointerAsInteger, spelled(Own, Index)).Related = {Operator};
    } else if (isDevicePointer(Own)) {
      auto [Left, Right] = StringRef(Own.Message).split(" and '");
      if (Left.contains("'hipDeviceptr_t'"))
        Unit.add(FactKind::PointerAsInteger, spelled(Own, 0)).Related = {Operator};
      if (Right.starts_with("hipDeviceptr_t'"))
        Unit.add(FactKind::PointerAsInteger, spelled(Own, 1)).Related = {Operator};
    }
  }

  void addConversion(const Report &Own) {
    if (!isDevicePointer(Own) || Own.Ranges.empty())
      return;
    // Both messages name the type that is wanted first.
    bool ToPointer = Own.quoted() == "hipDeviceptr_t";
    if (!(ToPointer ? Own.quoted(2) : Own.quoted()).contains('*'))
      Unit.add(ToPointer ? FactKind::IntegerAsPointer : FactKind::PointerAsInteger,
               spelled(Own, 0));
  }

  Parse &Unit;
  std::vector<Report> Group;
  llvm::StringSet<> Warned;
};

} // namespace

std::unique_ptr<DiagnosticConsumer> watchDiagnostics(Parse &Unit) {
  return std::make_unique<Recorder>(Unit);
}

} // namespace hipshift
