#include "Kernels.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace hipshift::warp {

std::string signatureOf(const FunctionDecl &Kernel) {
  const FunctionDecl *Pattern = Kernel.getTemplateInstantiationPattern(/*ForDefinition=*/false);
  return Kernel.getQualifiedNameAsString() + "/" +
         std::to_string((Pattern ? *Pattern : Kernel).getNumParams());
}

namespace {

/// Whether the function is right to read the hardware's indices, in a spread kernel too.
bool readsIndicesOnPurpose(const FunctionDecl &Function) {
  const std::string Name = Function.getQualifiedNameAsString();
  return llvm::StringRef(Name).starts_with("hipshift::spread::") || Name == "hipshift::ptx::carry";
}

/// Visits a kernel and everything that it may call, the libraries' code too.
class LayoutReader : public DynamicRecursiveASTVisitor {
public:
  LayoutReader(CollectContext &Unit, KernelLayout &Layout) : Unit(Unit), Layout(Layout) {
    ShouldVisitImplicitCode = true;
  }

  void read(const FunctionDecl &Kernel) {
    Reached.push_back({&Kernel, Kernel.getLocation(), &Kernel});
    Seen.insert(&Kernel);
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      Current = Reached[Next];
      if (isOwn(*Current.Function) && Current.Function->getBody())
        Layout.Bodies.push_back(Unit.spelled(Current.Function->getBody()->getSourceRange()));
      TraverseDecl(const_cast<FunctionDecl *>(Current.Function));
    }
  }

  bool VisitDeclRefExpr(DeclRefExpr *Use) override {
    reach(dyn_cast<FunctionDecl>(Use->getDecl()), Use->getLocation());
    const llvm::StringRef Name = builtinVariable(Use);
    if ((Name != "threadIdx" && Name != "blockDim") ||
        !Use->getDecl()->getDeclContext()->getRedeclContext()->isTranslationUnit())
      return true;
    if (Unit.inProject(Use->getLocation()) && !isSupportCode(*Current.Function))
      Layout.Indices.push_back(Unit.spelled(Use->getLocation()));
    else
      block(Current.Call, Obstacle::LibraryReadsIndex, Current.Called);
    return true;
  }

  bool VisitMemberExpr(MemberExpr *Use) override {
    reach(dyn_cast<FunctionDecl>(Use->getMemberDecl()), Use->getMemberLoc());
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr *Built) override {
    reach(Built->getConstructor(), Built->getLocation());
    reach(Built->getConstructor()->getParent()->getDestructor(), Built->getLocation());
    return true;
  }

  bool VisitCallExpr(CallExpr *Call) override {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee());
    const bool Indirect = Method ? Method->isVirtual() : !Call->getDirectCallee();
    if (Indirect && isOwn(*Current.Function) && !Call->isInstantiationDependent() &&
        !isa<CXXPseudoDestructorExpr>(bare(Call->getCallee())))
      block(Call->getExprLoc(), Obstacle::IndirectCall, nullptr);
    return true;
  }

private:
  struct Callee {
    const FunctionDecl *Function;
    SourceLocation Call;        ///< The last call in the project's code on the way here.
    const FunctionDecl *Called; ///< What that calls.
  };

  bool isOwn(const FunctionDecl &Function) const {
    return Unit.inProject(Function.getLocation()) && !isSupportCode(Function);
  }

  void reach(const FunctionDecl *Function, SourceLocation Where) {
    if (!Function || Function->isTrivial() || readsIndicesOnPurpose(*Function))
      return;
    const FunctionDecl *Defined = Function->getDefinition();
    const bool FromProject = isOwn(*Current.Function);
    if (!Defined && isOwn(*Function) && !Function->getBuiltinID() && !Function->isImplicit() &&
        Function->hasAttr<CUDADeviceAttr>())
      block(Where, Obstacle::DefinedElsewhere, Function);
    if (Defined && Seen.insert(Defined).second)
      Reached.push_back(
          {Defined, FromProject ? Where : Current.Call, FromProject ? Defined : Current.Called});
  }

  void block(SourceLocation Where, Obstacle Kind, const FunctionDecl *Function) {
    if (!Layout.Blocked)
      Layout.Blocked = {Unit.used(Where), Kind, Function ? Function->getNameAsString() : ""};
  }

  CollectContext &Unit;
  KernelLayout &Layout;
  std::vector<Callee> Reached;
  llvm::DenseSet<const FunctionDecl *> Seen;
  Callee Current = {};
};

/// The project's `__launch_bounds__`, a macro of HIP's, that made this attribute.
Span boundOf(const CollectContext &Unit, const Attr &Made) {
  SourceLocation Where = Made.getLocation();
  while (Where.isMacroID() && !Unit.spelled(Where).valid())
    Where = Unit.sources().getImmediateExpansionRange(Where).getBegin();
  return Unit.spelled(Where);
}

class UseFinder : public ProjectVisitor {
public:
  UseFinder(CollectContext &Unit, Values &Sources) : ProjectVisitor(Unit), Sources(Sources) {}

  std::vector<NamedKernel> Found;

  bool VisitCallExpr(CallExpr *Call) override {
    if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(Call)) {
      const CallExpr *Config = Launch->getConfig();
      if (Config && Config->getNumArgs() > 1)
        add(Launch->getCallee(), KernelRole::Chevrons, Config->getBeginLoc(), Config->getArg(1));
      return true;
    }
    // The runtime's functions are known by the ends of their names, as are wrappers for them.
    const std::string Lower = calleeName(*Call).lower();
    const llvm::StringRef Name = Lower;
    if (Name.empty() || Sources.isProjectCode(*Call->getDirectCallee()))
      return true;
    const SourceLocation Site = bare(Call->getCallee())->getExprLoc();
    if (Call->getNumArgs() > 2 &&
        (Name.ends_with("launchkernel") || Name.ends_with("launchcooperativekernel")))
      add(Call->getArg(0), KernelRole::LaunchCall, Site, Call->getArg(2));
    else if (Call->getNumArgs() > 2 && Name.contains("occupancymaxactiveblocks"))
      add(Call->getArg(1), KernelRole::Occupancy, Site, nullptr);
    else if (Name.contains("funcset") || Name.contains("funcget"))
      for (const Expr *Argument : Call->arguments())
        Settled.insert(nameIn(Argument));
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Use) override {
    if (Use->getDecl()->hasAttr<CUDAGlobalAttr>() && !Settled.contains(Use) &&
        Use->isNonOdrUse() != NOUR_Unevaluated)
      add(Use, KernelRole::Other, Use->getLocation(), nullptr);
    return true;
  }

private:
  static const DeclRefExpr *nameIn(const Expr *Argument) {
    const auto *Address = dyn_cast<UnaryOperator>(bare(Argument));
    return dyn_cast<DeclRefExpr>(bare(Address ? Address->getSubExpr() : Argument));
  }

  void add(const Expr *Named, KernelRole Role, SourceLocation Site, const Expr *Size) {
    const DeclRefExpr *Use = nameIn(Named);
    Settled.insert(Use);
    const Frame In{Function};
    // `auto kernel = scan<4>;` names the kernel for the launches of that variable.
    const auto *Variable = Use && Function ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
    if (Variable && Sources.definitions(*Variable).size() == 1 && Variable->hasInit() &&
        !isa<ParmVarDecl>(Variable)) {
      Use = nameIn(Variable->getInit());
      llvm::erase_if(Found, [&](const NamedKernel &Earlier) {
        return Use && Earlier.Use == Use && Earlier.Role == KernelRole::Other;
      });
    }
    const auto *Kernel = Use ? dyn_cast<FunctionDecl>(Use->getDecl()) : nullptr;
    if (Kernel && !(Function && Function->isDependentContext()))
      Found.push_back({Kernel, Use, Role, Site,
                       Size && Function ? shapeOf(Sources, {Size, &In}) : std::nullopt});
  }

  Values &Sources;
  llvm::DenseSet<const DeclRefExpr *> Settled;
};

} // namespace

void describeLayout(CollectContext &Unit, const FunctionDecl &Kernel) {
  KernelLayout Layout;
  Layout.Where = nameOfKernel(Unit, Kernel);
  Layout.Signature = signatureOf(Kernel);
  Layout.Brace = Unit.spelled(Kernel.getBody()->getBeginLoc());
  for (const FunctionDecl *Declared : Kernel.redecls())
    for (const auto *Bound : Declared->specific_attrs<AMDGPUFlatWorkGroupSizeAttr>())
      if (!Bound->isImplicit())
        Layout.Bounds.push_back(boundOf(Unit, *Bound));
  LayoutReader(Unit, Layout).read(Kernel);
  Unit.Facts.add(std::move(Layout));
}

std::vector<NamedKernel> findKernelUses(CollectContext &Unit, Values &Sources) {
  UseFinder Finder(Unit, Sources);
  Finder.run();
  return std::move(Finder.Found);
}

void describeUse(CollectContext &Unit, const NamedKernel &Named) {
  const FunctionDecl *Pattern = Named.Kernel->getTemplateInstantiationPattern();
  const FunctionDecl *Defined = (Pattern ? Pattern : Named.Kernel)->getDefinition();
  std::vector<uint32_t> Extents;
  if (Named.Block)
    Extents.assign(Named.Block->begin(), Named.Block->end());
  Unit.add<KernelUse>(Unit.used(Named.Use->getExprLoc()), signatureOf(*Named.Kernel),
                      Defined ? std::optional(nameOfKernel(Unit, *Defined)) : std::nullopt,
                      Pattern != nullptr, Named.Role, Unit.spelled(Named.Site), Extents);
}

Span nameOfKernel(const CollectContext &Unit, const FunctionDecl &Kernel) {
  const FunctionDecl *Pattern = Kernel.getTemplateInstantiationPattern();
  return Unit.used((Pattern ? *Pattern : Kernel).getLocation());
}

} // namespace hipshift::warp
