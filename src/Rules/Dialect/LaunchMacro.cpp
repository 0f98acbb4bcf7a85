// Writes launches as `hipLaunchKernelGGL`, for those who ask. Chevrons are valid HIP, so a launch
// that the macro cannot take keeps them.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// The first token of the kernel's name, which ends at Last.
static uint32_t kernelStart(const ScannedFile &Scan, uint32_t Last) {
  uint32_t Name = Last;
  if (Scan.text(Last).starts_with(">")) {
    uint32_t Open = Last;
    while (Open != None && !Scan.is(Open, ";") &&
           !(Scan.is(Open, "<") && templateClose(Scan, Open) == Last))
      Open = Scan.previous(Open);
    Name = Scan.is(Open, "<") ? Scan.previous(Open) : None;
  }
  if (Name == None)
    return None;
  // In `if (ready) (*kernel)<<<`, the condition is no part of the name.
  uint32_t First = Scan.is(Name, ")") && !Scan.isWord(Scan.previous(Scan.partner(Name)))
                       ? Scan.partner(Name)
                       : postfixStart(Scan, Name);
  while (Scan.is(Scan.previous(First), "##"))
    First = Scan.previous(Scan.previous(First));
  return Scan.is(Scan.previous(First), "::") ? Scan.previous(First) : First;
}

static bool splitsInMacro(const ScannedFile &Scan, TokenRange Range) {
  return splitAtCommas(Scan, Range, /*KnowsTemplates=*/false).size() > 1;
}

static void writeAsMacro(const ScannedFile &Scan, const Launch &Started, Findings &Out) {
  uint32_t First = kernelStart(Scan, Scan.previous(Started.Opening.First));
  uint32_t Open = Started.Closing.End;
  if (First == None || !Scan.is(Open, "(") || Scan.partner(Open) == None)
    return;
  uint32_t Close = Scan.partner(Open);
  auto Settings = splitAtCommas(Scan, Started.configuration());
  // The macro is a statement, and needs each setting as one argument.
  bool IsStatement =
      is_contained({"", ";", "{", "}", ")", ":", "else", "do"}, Scan.text(Scan.previous(First))) ||
      (Scan.Tokens[First].Directive != None && Scan.isWord(Scan.previous(First)));
  if (!IsStatement || Scan.is(Scan.previous(First), "return") || Scan.is(Close + 1, ",") ||
      Settings.size() < 2 || Settings.size() > 4 ||
      containsAny(Scan, Started.configuration(), {"{", "__VA_ARGS__"}) ||
      any_of(Settings, [&](TokenRange Setting) { return splitsInMacro(Scan, Setting); }))
    return;

  TokenRange Kernel{First, Started.Opening.First};
  bool Wrapped = splitsInMacro(Scan, Kernel);
  Span Name = Scan.span(Kernel);
  Span Given = Scan.span(Started.configuration());
  StringRef Defaults = StringRef(", 0, 0").take_front(3 * (4 - Settings.size()));
  Out.change(
      Rule::LaunchMacro, ChangeKind::HipOnly,
      {Edit::before(Name, Wrapped ? "hipLaunchKernelGGL(HIP_KERNEL_NAME(" : "hipLaunchKernelGGL("),
       Edit::after(Name, Wrapped ? "), " : ", "), Edit::remove({Scan.id(), Name.End, Given.Begin}),
       Edit::replace({Scan.id(), Given.End, Scan.span(Open).End},
                     Defaults + (Close == Open + 1 ? "" : ", "))});
}

void writeLaunchMacros(const RuleContext &Context, Findings &Out) {
  if (Context.Options.LaunchByMacro)
    for (const Source &In : Context.Code.Sources)
      for (const Launch &Started : findLaunches(In.Scan))
        writeAsMacro(In.Scan, Started, Out);
}

} // namespace hipshift
