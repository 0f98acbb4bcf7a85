#include "SharedPlan.h"
#include "Rules/Text/Statements.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace hipshift {

bool SharedPlan::moves(const SharedVariable &Variable) const {
  const auto Found = Variable.Name ? Moved.find(Variable.Name->start()) : Moved.end();
  return Found != Moved.end() && Variable.Bytes >= Found->second;
}

namespace {

/// What CUDA allows a block without an opt-in, and with one on any GPU. A request for more fails
/// there too.
constexpr uint64_t WithoutOptIn = uint64_t(48) * 1024;
constexpr uint64_t MostInCuda = uint64_t(227) * 1024;
/// Shared memory that is left for the support headers; large_shared.h has the same figure.
constexpr uint64_t Reserve = 2048;

bool isDynamic(const SharedVariable &Variable) { return Variable.Bytes == 0; }

bool namesOptInLimit(const Source &In) {
  return In.Scan.mentions({"sharedMemPerBlockOptin", "cudaDevAttrMaxSharedMemoryPerBlockOptin",
                           "CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN"});
}

/// A request, and what the whole project knows of it.
struct Request {
  const SharedRequest *Fact = nullptr;
  std::vector<KernelFacts> Kernels; ///< Those that it may be for.
  Span Size;                        ///< Invalid if macros hide it.
};

Span sizeOf(const RuleContext &Context, const SharedRequest &Asked) {
  if (!Asked.Anchor || Asked.Place == SizePlace::Expression)
    return Asked.Anchor.value_or(Span());
  const ScannedFile &Scan = Context.scan(Asked.Anchor->File);
  const uint32_t Anchor = Scan.tokenAt(Asked.Anchor->Begin);
  SmallVector<TokenRange, 4> Arguments;
  if (Asked.Place == SizePlace::Argument) {
    if (const std::optional<Call> Called = callAfter(Scan, Anchor))
      Arguments = Called->Arguments;
  } else {
    const std::vector<Launch> Launches = findLaunches(Scan);
    const auto Found =
        find_if(Launches, [&](const Launch &Started) { return Started.Closing.End > Anchor; });
    if (Found != Launches.end() && declarationAround(Scan, Anchor).contains(Found->Closing.First))
      Arguments = splitAtCommas(Scan, Found->configuration());
  }
  return Asked.Argument < Arguments.size() && !Arguments[Asked.Argument].empty()
             ? Scan.span(Arguments[Asked.Argument])
             : Span();
}

class Planner {
public:
  Planner(const RuleContext &Context, uint64_t Limit)
      : Context(Context), Limit(Limit), AllKernels(Context.Facts.byPlace<KernelShared>()) {}

  SharedPlan run() {
    if (!mayExceed())
      return {};
    AsksForLimit = any_of(Context.Code.Sources, namesOptInLimit);
    for (const SharedRequest &Asked : Context.Facts.of<SharedRequest>())
      Requests.push_back({&Asked, kernelsOf(Asked), sizeOf(Context, Asked)});
    for (const Request &Asked : Requests)
      if (Asked.Fact->Purpose == SharedPurpose::OptIn)
        noteOptIn(Asked);
    for (KernelFacts Kernel : AllKernels)
      if (const uint64_t Bytes = declaredBy(Kernel); Bytes > Limit)
        attempt({Kernel.front().Where, Bytes, /*Declared=*/true}, [&] { back(Kernel); });
    for (const Request &Asked : Requests)
      planFor(Asked);
    for (auto &[Where, Kernel] : Plan.Kernels)
      if (Kernel.Static)
        Kernel.Padding = std::max<uint64_t>(keptBy(Kernel.Facts) - mostOf(Kernel.Facts, Plan), 1);
    for (const Request &Asked : Requests)
      if (const auto Found = Plan.Sizes.find(Asked.Size); Found != Plan.Sizes.end())
        Found->second.KeptBytes = keptAt(Asked.Size);
    for (ArrayRef<SharedLimitTest> Tests : Context.Facts.byPlace<SharedLimitTest>())
      raiseLimit(Tests);
    Plan.DynamicBytes = alignTo(std::max(Plan.DynamicBytes, Limit), 1024);
    return std::move(Plan);
  }

private:
  /// Most projects are done here.
  bool mayExceed() const {
    return any_of(AllKernels,
                  [&](KernelFacts Kernel) { return declaredBy(Kernel) > WithoutOptIn; }) ||
           any_of(Context.Facts.of<SharedRequest>(), [&](const SharedRequest &Asked) {
             return Asked.Purpose == SharedPurpose::OptIn || Asked.Bytes > Limit - WithoutOptIn;
           });
  }

  std::vector<KernelFacts> kernelsOf(const SharedRequest &Asked) const {
    if (!Asked.Kernel)
      return {};
    std::vector<const KernelName *> Names{&*Asked.Kernel};
    if (Asked.Kernel->Name.empty())
      for (const KernelPointer &Taken : Context.Facts.of<KernelPointer>())
        if (Asked.Kernel->Type.empty() || Asked.Kernel->Type == Taken.Kernel.Type)
          Names.push_back(&Taken.Kernel);
    std::vector<KernelFacts> Kernels;
    copy_if(AllKernels, std::back_inserter(Kernels), [&](KernelFacts Kernel) {
      return any_of(Names, [&](const KernelName *Named) {
        return Named->Body ? Named->Body->start() == Kernel.front().Where.start()
                           : any_of(Kernel, [&](const KernelShared &Instance) {
                               return Instance.Name == Named->Name;
                             });
      });
    });
    return Kernels;
  }

  // Sizes.

  static uint64_t bytesOf(const KernelShared &Kernel, const SharedPlan &Moving) {
    uint64_t Bytes = 0;
    for (const SharedVariable &Variable : Kernel.Variables)
      Bytes += Moving.moves(Variable) ? 0 : Variable.Bytes;
    return Bytes;
  }

  static uint64_t mostOf(KernelFacts Kernel, const SharedPlan &Moving) {
    uint64_t Most = 0;
    for (const KernelShared &Instance : Kernel)
      Most = std::max(Most, bytesOf(Instance, Moving));
    return Most;
  }

  static uint64_t declaredBy(KernelFacts Kernel) { return mostOf(Kernel, {}); }

  /// A kernel whose variables are moved takes up a third of the limit on purpose.
  uint64_t keptBy(KernelFacts Kernel) const {
    const auto Found = Plan.Kernels.find(Kernel.front().Where);
    const bool Padded = Found != Plan.Kernels.end() && Found->second.Static;
    return std::max(mostOf(Kernel, Plan), Padded ? Limit / 3 : 0);
  }

  uint64_t keptAt(Span Size) const {
    uint64_t Most = 0;
    for (const Request &Asked : Requests)
      if (Asked.Size == Size)
        for (KernelFacts Kernel : Asked.Kernels)
          Most = std::max(Most, keptBy(Kernel));
    return Most;
  }

  /// A project that asks for the device's limit is taken to keep to it.
  void noteOptIn(const Request &Asked) {
    if (Asked.Fact->Bytes ? Asked.Fact->Bytes <= MostInCuda : !AsksForLimit)
      for (KernelFacts Kernel : Asked.Kernels) {
        uint64_t &Most = OptedIn[Kernel.front().Where];
        Most = std::max(Most, Asked.Fact->Bytes.value_or(MostInCuda));
      }
  }

  /// The most dynamic shared memory that a request that works in CUDA can be for.
  uint64_t mostFor(const Request &Asked, KernelFacts Kernel) const {
    if (Asked.Fact->Bytes)
      return Asked.Fact->Bytes <= MostInCuda ? *Asked.Fact->Bytes : 0;
    const auto Found = OptedIn.find(Kernel.front().Where);
    return Found != OptedIn.end() ? Found->second
                                  : WithoutOptIn - std::min(WithoutOptIn, declaredBy(Kernel));
  }

  // Decisions.

  /// Keeps what Start and its consequences add to the plan, unless something cannot be done.
  void attempt(Excess Found, function_ref<void()> Start) {
    SharedPlan Before = Plan;
    Obstacle.clear();
    Start();
    for (Changed = true; Changed && Obstacle.empty();) {
      Changed = false;
      spread();
    }
    if (!Obstacle.empty())
      Plan = std::move(Before);
    Found.Obstacle = Obstacle;
    Plan.Excesses.push_back(std::move(Found));
  }

  void planFor(const Request &Asked) {
    const SharedRequest &Fact = *Asked.Fact;
    if (Asked.Kernels.empty() && Fact.Bytes > Limit && Fact.Bytes <= MostInCuda &&
        Fact.Purpose == SharedPurpose::Launch)
      Plan.Excesses.push_back(
          {Fact.Where, Fact.Bytes, false, "the project has no source of its kernel"});
    for (KernelFacts Kernel : Asked.Kernels) {
      const uint64_t Most = mostFor(Asked, Kernel) + declaredBy(Kernel);
      if (Most <= Limit || declaredBy(Kernel) > Limit)
        continue;
      const bool Known = Fact.Bytes || mostFor(Asked, Kernel) < MostInCuda;
      const Excess Found{Fact.Where, Known ? std::optional(Most) : std::nullopt};
      // An opt-in to more than any launch asks for only has to succeed.
      if (Fact.Purpose == SharedPurpose::OptIn && Asked.Size.valid())
        Plan.Sizes.try_emplace(Asked.Size, WrappedSize{SharedPurpose::OptIn});
      else if (Fact.Purpose == SharedPurpose::OptIn)
        attempt(Found, [&] { wrap(Asked, Kernel); });
      else if (Fact.Purpose == SharedPurpose::Launch &&
               Reported.insert(Kernel.front().Where).second)
        attempt(Found, [&] { back(Kernel); });
    }
  }

  /// Is this what a backed kernel is launched with or opts in to, and no other kernel?
  bool isBackedAmount(uint64_t Bytes) const {
    bool Found = false;
    for (const Request &Asked : Requests)
      if (Asked.Fact->Bytes == Bytes) {
        Found = true;
        if (Asked.Kernels.empty() || any_of(Asked.Kernels, [&](KernelFacts Kernel) {
              return Plan.Kernels.count(Kernel.front().Where) == 0;
            }))
          return false;
      }
    return Found;
  }

  /// A template or a macro may compare several amounts at one place.
  void raiseLimit(ArrayRef<SharedLimitTest> Tests) {
    const auto Passes = [&](const SharedLimitTest &Test) {
      return Test.Bytes + Test.NeedsMore <= Limit;
    };
    if (!all_of(Tests, Passes) && all_of(Tests, [&](const SharedLimitTest &Test) {
          return Test.Bytes <= Limit || isBackedAmount(Test.Bytes);
        }))
      Plan.RaisedLimits.insert(Tests.front().Where);
  }

  void spread() {
    for (KernelFacts Kernel : AllKernels)
      if (Plan.Kernels.count(Kernel.front().Where) || meetsMoved(Kernel))
        back(Kernel);
    for (const Request &Asked : Requests)
      for (KernelFacts Kernel : Asked.Kernels)
        if (Plan.Kernels.count(Kernel.front().Where))
          wrap(Asked, Kernel);
        else if (Asked.Fact->Purpose == SharedPurpose::Launch && Plan.Sizes.count(Asked.Size) &&
                 mostFor(Asked, Kernel) + keptAt(Asked.Size) + Reserve > Limit)
          back(Kernel);
  }

  bool meetsMoved(KernelFacts Kernel) const {
    return any_of(Kernel, [&](const KernelShared &Instance) {
      return any_of(Instance.Variables,
                    [&](const SharedVariable &Variable) { return Plan.moves(Variable); });
    });
  }

  void wrap(const Request &Asked, KernelFacts Kernel) {
    const uint64_t Most = mostFor(Asked, Kernel);
    if (Asked.Fact->Purpose == SharedPurpose::Launch)
      Plan.DynamicBytes = std::max(Plan.DynamicBytes, Most);
    if (Asked.Size.valid())
      Changed |= Plan.Sizes.try_emplace(Asked.Size, WrappedSize{Asked.Fact->Purpose}).second;
    else if (Most + keptBy(Kernel) > Limit)
      Obstacle = "macros hide where its size is written";
  }

  void back(KernelFacts Kernel) {
    const auto [Entry, IsNew] =
        Plan.Kernels.try_emplace(Kernel.front().Where, BackedKernel{Kernel});
    Changed |= IsNew;
    BackedKernel &Backed = Entry->second;
    for (const KernelShared &Instance : Kernel) {
      std::vector<SharedVariable> Largest = Instance.Variables;
      sort(Largest, [](const SharedVariable &A, const SharedVariable &B) {
        return std::tie(B.Bytes, A.Name) < std::tie(A.Bytes, B.Name);
      });
      for (const SharedVariable &Variable : Largest) {
        if (isDynamic(Variable) || Plan.moves(Variable) ||
            bytesOf(Instance, Plan) + Reserve > Limit) {
          move(Variable);
          (isDynamic(Variable) ? Backed.Dynamic : Backed.Static) = true;
        }
      }
      if (Instance.CallsUnseen && hasDynamicBeyond(Instance))
        Obstacle =
            "its kernel calls code in another file or through a pointer, which may use it too";
    }
  }

  void move(const SharedVariable &Variable) {
    if (!Variable.Name || !Variable.CanBeHidden || isSplitByMacro(Variable)) {
      Obstacle = "a shared variable is declared by a macro, named with its namespace, or named "
                 "outside a function's body";
    } else if (!isDynamic(Variable) && testsAddressSpaces()) {
      Obstacle = "the project tests which memory a pointer is in";
    } else if (!Plan.moves(Variable)) {
      Plan.Moved[Variable.Name->start()] = Variable.Bytes;
      Changed = true;
    }
  }

  /// Such a test recognises moved dynamic memory, but no other moved variable.
  bool testsAddressSpaces() const {
    return any_of(Context.Code.Sources, [](const Source &In) {
      return In.Scan.mentions({"__isShared", "__isGlobal"}) ||
             StringRef(In.file().Text).contains("isspacep.");
    });
  }

  /// Is its declaration in a macro that gets the name from elsewhere?
  bool isSplitByMacro(const SharedVariable &Variable) const {
    const auto MacroAt = [&](Span Where) {
      const ScannedFile &Scan = Context.scan(Where.File);
      return Scan.macroAt(Scan.tokenAt(Where.Begin));
    };
    return Variable.Statement && MacroAt(*Variable.Statement) &&
           MacroAt(*Variable.Statement) != MacroAt(*Variable.Name);
  }

  /// Does the project declare dynamic shared memory, outside kernels, that this one is not known
  /// to use?
  bool hasDynamicBeyond(const KernelShared &Kernel) const {
    for (const Source &In : Context.Code.Sources)
      for (uint32_t Index : In.Scan.find("__shared__")) {
        const TokenRange Declaration = declarationAround(In.Scan, Index);
        const Scope *Function = In.Scan.functionAt(Index);
        const auto IsLocalHere = [&](const SharedVariable &Variable) {
          return Function && Variable.Name && In.Scan.span(Declaration).contains(*Variable.Name);
        };
        if (containsAny(In.Scan, Declaration, {"extern"}) &&
            none_of(Kernel.Variables, IsLocalHere) &&
            !(Function && containsAny(In.Scan, Function->Head, {"__global__"})))
          return true;
      }
    return false;
  }

  const RuleContext &Context;
  const uint64_t Limit;
  const std::vector<KernelFacts> AllKernels;
  bool AsksForLimit = false;
  std::vector<Request> Requests;
  std::map<Span, uint64_t> OptedIn; ///< By kernel.
  std::set<Span> Reported;          ///< The kernels for which a launch has been reported.

  SharedPlan Plan;
  std::string Obstacle;
  bool Changed = false;
};

} // namespace

SharedPlan planSharedMemory(const RuleContext &Context, uint64_t Limit) {
  return Planner(Context, Limit).run();
}

} // namespace hipshift
