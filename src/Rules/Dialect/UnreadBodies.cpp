// Hides from Clang the function bodies that nvcc never reads: those of device code in the host
// pass, those of host code in the device pass, and those of device templates that nothing
// instantiates.

#include "Rules/Names/NameFinder.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "hipshift/Core/Facts/Names.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Dialect.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace hipshift {

/// With its braces. Invalid for a body that a macro holds, or that the file cuts off.
static Span bodyAround(const RuleContext &Context, Span Where) {
  const ScannedFile &Scan = Context.scan(Where.File);
  const uint32_t Token = Scan.tokenAt(Where.Begin);
  const Scope *Function = Scan.macroAt(Token) ? nullptr : Scan.functionAt(Token);
  if (!Function || !Scan.is(Function->Body.End, "}"))
    return {};
  const Span Body = Scan.span({Function->Body.First - 1, Function->Body.End + 1});
  return Scan.armAt(Body.Begin) == Scan.armAt(Body.End - 1) ? Body : Span();
}

/// What the host pass must not see of the constructor whose member initialisers hold Where: from
/// their colon on, or all of it if its class declares it apart. Invalid if there is none.
static Span constructorAround(const RuleContext &Context, Span Where) {
  const ScannedFile &Scan = Context.scan(Where.File);
  const uint32_t Token = Scan.tokenAt(Where.Begin);
  // A braced initialiser looks like a body too, so the last one counts.
  const auto Function = find_if(reverse(Scan.Scopes), [&](const Scope &Own) {
    return Own.Kind == ScopeKind::Function && Own.Head.First <= Token && Token < Own.Head.End;
  });
  if (Function == Scan.Scopes.rend() || Scan.macroAt(Token) || !Scan.is(Function->Body.End, "}"))
    return {};
  uint32_t Colon = Function->Head.First;
  while (Colon < Token && !Scan.is(Colon, "("))
    ++Colon;
  while (Colon < Token && !Scan.is(Colon, ":"))
    Colon = (Scan.is(Colon, "(") ? std::min(Scan.partner(Colon), Token) : Colon) + 1;
  if (Colon >= Token)
    return {};
  const bool InClass =
      Function->Parent != None && Scan.Scopes[Function->Parent].Kind == ScopeKind::Class;
  const Span Hidden = Scan.span({InClass ? Colon : Function->Head.First, Function->Body.End + 1});
  return Scan.armAt(Hidden.Begin) == Scan.armAt(Hidden.End - 1) ? Hidden : Span();
}

static void hideFromHostPass(const RuleContext &Context, Findings &Out) {
  constexpr StringLiteral Opening = "#if !defined(__HIP__) || defined(__HIP_DEVICE_COMPILE__)";
  std::set<Span> Bodies, Constructors;
  for (const ArrayRef<DeviceBodyError> Errors : Context.Facts.byPlace<DeviceBodyError>())
    if (none_of(Errors, [](const DeviceBodyError &Error) { return Error.OnDevice; })) {
      Bodies.insert(bodyAround(Context, Errors.front().Where));
      Constructors.insert(constructorAround(Context, Errors.front().Where));
    }
  Bodies.erase(Span());
  Constructors.erase(Span());
  for (const Span Whole : Constructors) {
    const File &In = Context.Files[Whole.File];
    const std::string Declaration = "#else" + In.lineEnd().str() + ";" + In.lineEnd().str();
    Out.change(
        Rule::UnreadBody, ChangeKind::Portable,
        {directiveAt(In, Whole.Begin, Opening),
         directiveAt(In, Whole.End, (In.Text[Whole.Begin] == ':' ? Declaration : "") + "#endif")});
  }
  for (const Span Body : Bodies) {
    const File &In = Context.Files[Body.File];
    if (none_of(Constructors, [&](Span Whole) { return Whole.contains(Body); }))
      Out.change(
          Rule::UnreadBody, ChangeKind::Portable,
          {directiveAt(In, Body.Begin + 1, Opening), directiveAt(In, Body.End - 1, "#endif")});
  }
}

static void hideFromDevicePass(const RuleContext &Context, Findings &Out) {
  std::set<Span> Bodies;
  for (const ArrayRef<HostBodyError> Errors : Context.Facts.byPlace<HostBodyError>())
    if (all_of(Errors, [](const HostBodyError &Error) { return Error.OnDevice; }))
      Bodies.insert(bodyAround(Context, Errors.front().Where));
  Bodies.erase(Span());
  for (const Span Body : Bodies) {
    if (Context.Facts.at<HostOnlyBody>({Body.File, Body.End - 1, Body.End}).empty())
      continue;
    const File &In = Context.Files[Body.File];
    Out.change(Rule::UnreadBody, ChangeKind::Portable,
               {directiveAt(In, Body.Begin + 1, "#ifndef __HIP_DEVICE_COMPILE__"),
                // Without it, a function with a result would be warned of.
                directiveAt(In, Body.End - 1,
                            "#else" + In.lineEnd() + "__builtin_unreachable();" + In.lineEnd() +
                                "#endif")});
  }
}

/// A name that CUDA's headers may have declared is for other rules.
static bool isProjectsMistake(const RuleContext &Context, ArrayRef<UndeclaredName> Seen) {
  const StringRef Name = Context.Files.text(Seen.front().Where);
  return all_of(Seen, [](const UndeclaredName &Use) { return Use.OnDevice && !Use.Scope; }) &&
         !Name.starts_with("_") && !looksLikeCuda(Name) && !Context.Tables.mentions(Name) &&
         !findImplied(Name) && Context.Facts.of<MissingInclude>().empty();
}

static bool isNeverInstantiated(const RuleContext &Context, Span Body) {
  bool IsTemplate = false;
  for (const TemplateText &Text : Context.Facts.of<TemplateText>())
    if (Text.Where.finish() == Body.finish()) {
      if (Text.Instantiated)
        return false;
      IsTemplate = true;
    }
  return IsTemplate;
}

static void deleteUnusedTemplates(const RuleContext &Context, Findings &Out) {
  std::set<Span> Done;
  for (const ArrayRef<UndeclaredName> Seen : Context.Facts.byPlace<UndeclaredName>()) {
    const Span Name = Seen.front().Where;
    const Span Body = isProjectsMistake(Context, Seen) ? bodyAround(Context, Name) : Span();
    const ScannedFile &Scan = Context.scan(Name.File);
    if (!Body.valid() || !isNeverInstantiated(Context, Body) || !Done.insert(Body).second)
      continue;
    // Only a first declaration can be deleted, so a member that is defined outside its class is
    // left out whole.
    const Scope &Function = *Scan.functionAt(Scan.tokenAt(Name.Begin));
    const bool IsOutside = any_of(seq(Function.Head.First, Function.Head.End), [&](uint32_t Index) {
      return Scan.is(Index, ">") && Scan.is(Index + 1, "::") && Scan.is(Index + 3, "(");
    });
    const File &In = *Scan.Source;
    const std::string Opening =
        ("#if 0 // '" + Context.Files.text(Name) + "' is not declared.").str();
    Out.change(Rule::UnreadBody, ChangeKind::Portable,
               {IsOutside ? directiveAt(In, Scan.span(Function.Head.First).Begin, Opening)
                          : Edit::insert(In.Id, Body.Begin,
                                         "= delete;" + In.lineEnd() + Opening + In.lineEnd()),
                directiveAt(In, Body.End, "#endif")});
  }
}

void hideUnreadBodies(const RuleContext &Context, Findings &Out) {
  hideFromHostPass(Context, Out);
  hideFromDevicePass(Context, Out);
  deleteUnusedTemplates(Context, Out);
}

} // namespace hipshift
