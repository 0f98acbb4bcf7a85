// PTX that cannot be ported stops no build if it is in a header's helper that nothing calls.

#include "Rules/Engine/Stages.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// The name of a function, or None for an operator, a kernel or a head that hides its name.
static uint32_t nameOf(const ScannedFile &Scan, const Scope &Function) {
  const uint32_t Last = Function.Head.End - (Scan.is(Function.Head.End - 1, "const") ? 2 : 1);
  if (!Scan.is(Last, ")") || Scan.partner(Last) == None ||
      containsAny(Scan, Function.Head, {"operator", "__global__", "virtual", "extern"}))
    return None;
  return Scan.isWord(Scan.partner(Last) - 1) ? Scan.partner(Last) - 1 : None;
}

/// The body around Where, with its braces, if no other place of the project names its function.
static Span unusedBodyAround(const RuleContext &Context, Span Where) {
  const Source *In = Context.Code.find(Where.File);
  if (!In || In->file().Kind != FileKind::Header || !In->InBuiltUnit)
    return {};
  const ScannedFile &Scan = In->Scan;
  const uint32_t Token = Scan.tokenAt(Where.Begin);
  const Scope *Function = Scan.macroAt(Token) ? nullptr : Scan.functionAt(Token);
  const uint32_t Name = Function ? nameOf(Scan, *Function) : None;
  if (Name == None || !Context.isCompiled(Scan.span(Name)) || !Scan.is(Function->Body.End, "}"))
    return {};
  size_t Mentions = 0;
  for (const Source &Other : Context.Code.Sources)
    Mentions += Other.Scan.find(Scan.text(Name)).size();
  const Span Body = Scan.span({Function->Body.First - 1, Function->Body.End + 1});
  return Mentions == 1 && Scan.armAt(Body.Begin) == Scan.armAt(Body.End - 1) ? Body : Span();
}

void deleteUnusedFunctions(const RuleContext &Context, Findings &Out) {
  std::set<Span> Bodies;
  for (Diagnostic &Said : Out.Diagnostics)
    if (Said.Id == Rule::InlinePtx && Said.Level == Severity::Error)
      if (const Span Body = unusedBodyAround(Context, Said.Where); Body.valid()) {
        Bodies.insert(Body);
        const ScannedFile &Scan = Context.scan(Body.File);
        Said.Where = Scan.span(nameOf(Scan, *Scan.functionAt(Scan.tokenAt(Said.Where.Begin))));
        Said.Id = Rule::UnbuiltCode;
        Said.Level = Severity::Warning;
        Said.Message = "nothing calls this function, so it is deleted for HIP; to be called, it "
                       "would need manual work: " +
                       Said.Message;
      }
  for (const Span Body : Bodies) {
    const File &In = Context.Files[Body.File];
    const StringRef End = In.lineEnd();
    Out.change(Rule::InlinePtx, ChangeKind::Portable,
               {directiveAt(In, Body.Begin,
                            "#ifdef __HIP__" + End + "= delete; // Its PTX is not ported." + End +
                                "#else"),
                directiveAt(In, Body.End, "#endif")});
  }
}

} // namespace hipshift
