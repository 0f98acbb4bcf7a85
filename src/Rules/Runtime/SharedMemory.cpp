// Backs shared memory beyond the GPU's limit with global memory, or says why it cannot.
//
// A moved variable keeps its declaration, under another name if it is local. A reference of the old
// name follows, so that every use, in whichever `#if` arm, finds the memory.

#include "SharedPlan.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Architectures.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {
namespace {

class Editor {
public:
  Editor(const RuleContext &Context, const SharedPlan &Plan, Findings &Out)
      : Context(Context), Plan(Plan), Out(Out) {}

  void run() {
    for (const auto &[Brace, Kernel] : Plan.Kernels) {
      addLease(Brace, Kernel);
      for (const KernelShared &Instance : Kernel.Facts)
        for (const SharedVariable &Variable : Instance.Variables)
          if (Plan.moves(Variable))
            hide(Variable);
    }
    for (const auto &[Size, Wrapped] : Plan.Sizes)
      wrap(Size, Wrapped);
    for (Span Limit : Plan.RaisedLimits)
      add({Edit::before(Limit, "hipshift::sharedLimit("), Edit::after(Limit, ")")});
  }

private:
  void add(ArrayRef<Edit> Edits) {
    Out.change(Rule::SharedMemorySize, ChangeKind::Portable, Edits)
        .needs("hipshift/large_shared.h");
  }

  /// Adds a statement after a token: on a line of its own if the next statement has one.
  Edit statementAfter(Span Last, const Twine &Statement, int64_t Order) const {
    const ScannedFile &Scan = Context.scan(Last.File);
    const StringRef Text = Scan.Source->Text;
    const uint32_t Index = Scan.tokenAt(Last.End - 1);
    const uint32_t Next = Scan.macroAt(Index) ? None : Scan.next(Index);
    const uint32_t Begin = Next == None ? Last.End : Scan.Tokens[Next].Begin;
    const StringRef Indent = Text.slice(lineStart(Text, Begin), Begin);
    const bool OwnLine = Next != None && Indent.trim().empty() && !Scan.is(Next, "}");
    const StringRef Rest =
        Text.substr(Last.End).take_until([](char C) { return C == '\r' || C == '\n'; });
    const uint32_t Offset =
        Last.End + (OwnLine && Rest.ltrim().starts_with("//") ? Rest.size() : 0);
    Edit Made = Edit::insert(Last.File, Offset,
                             (OwnLine ? (Scan.Source->lineEnd() + Indent).str() : " ") + Statement);
    Made.Order = Order;
    return Made;
  }

  void addLease(Span Brace, const BackedKernel &Kernel) {
    if (!Kernel.Dynamic && !Kernel.Static)
      return;
    std::string Arguments = utostr(Kernel.Dynamic ? Plan.DynamicBytes : 0);
    if (Kernel.Static)
      Arguments += ", " + utostr(Kernel.Padding);
    add(statementAfter(Brace, "const hipshift::LargeShared<" + Arguments + "> largeShared;", 0));
  }

  void hide(const SharedVariable &Variable) {
    const ScannedFile &Scan = Context.scan(Variable.Name->File);
    const uint32_t Token = Scan.tokenAt(Variable.Name->Begin);
    const std::string Name = Scan.text(Token).str();
    const std::string Declared = Variable.Statement ? Name + "_shared" : "::" + Variable.Qualified;
    const auto Entry = Plan.Moved.find(Variable.Name->start());
    std::string Memory = "hipshift::dynamicShared(" + Declared + ")";
    if (Variable.Bytes != 0) {
      // Each instantiation of a function has a local struct of its own.
      const std::string Tag =
          Variable.Statement ? "struct " + Name + "_tag"
                             : "char[" + utostr(1 + std::distance(Plan.Moved.begin(), Entry)) + "]";
      Memory =
          "HIPSHIFT_STATIC_SHARED(" + Declared + ", " + Tag + ", " + utostr(Entry->second) + ")";
    }
    const std::string Reference = "auto &" + Name + " = " + Memory + ";";
    if (Variable.Statement) {
      add(Edit::replace(Scan.span(Token), Declared));
      add(statementAfter(*Variable.Statement, Reference, 1));
    }
    for (Span Brace : Variable.Users)
      add(statementAfter(Brace, Reference, 1));
  }

  void wrap(Span Size, const WrappedSize &Wrapped) {
    const std::string Kept = Wrapped.KeptBytes == 0 ? "" : ", " + utostr(Wrapped.KeptBytes);
    if (Wrapped.Purpose == SharedPurpose::OptIn)
      add({Edit::before(Size, "hipshift::sharedOptIn("), Edit::after(Size, Kept + ")")});
    else
      add({Edit::before(Size, "hipshift::sharedToLaunch<" + Twine(Plan.DynamicBytes) + ">("),
           Edit::after(Size, Kept + ")")});
  }

  const RuleContext &Context;
  const SharedPlan &Plan;
  Findings &Out;
};

void report(const Excess &Found, const Architecture &Least, Findings &Out) {
  const std::string Need =
      !Found.Bytes ? "this may ask for any amount"
                   : (Found.Declared ? "this kernel declares " : "this asks for up to ") +
                         utostr(*Found.Bytes) + " bytes";
  const std::string Problem = (Need + " of shared memory, and a block on " + Least.Name + " has " +
                               Twine(Least.SharedBytes) + " bytes; ")
                                  .str();
  if (Found.Obstacle.empty())
    Out.warning(Rule::SharedMemorySize, Found.Where,
                Problem + "what does not fit is kept in global memory, which is slower");
  else
    Out.error(Rule::SharedMemorySize, Found.Where,
              Problem + "it cannot be kept in global memory, since " + Found.Obstacle +
                  "; use smaller tiles");
}

} // namespace

void portSharedMemory(const RuleContext &Context, Findings &Out) {
  const std::vector<Architecture> Targets = findArchitectures(Context.Options.Architectures);
  const auto Least = min_element(Targets, [](const Architecture &A, const Architecture &B) {
    return A.SharedBytes < B.SharedBytes;
  });
  if (Least == Targets.end())
    return;
  const SharedPlan Plan = planSharedMemory(Context, Least->SharedBytes);
  Editor(Context, Plan, Out).run();
  for (const Excess &Found : Plan.Excesses)
    report(Found, *Least, Out);
}

} // namespace hipshift
