#include "TypedText.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/Facts/Errors.h"

using namespace llvm;

namespace hipshift {

TypedText::TypedText(const Project &Code, const FactSet &Facts) : Code(Code), Facts(Facts) {
  for (const MissingInclude &Missing : Facts.of<MissingInclude>())
    Incomplete.insert(Missing.Unit);
  for (const CompiledText &Taken : Facts.of<CompiledText>())
    if (isComplete(Taken))
      Read.append(Taken.Where);
  for (ArrayRef<TemplateText> Seen : Facts.byPlace<TemplateText>())
    if (none_of(Seen, [&](const TemplateText &By) { return By.Instantiated && isComplete(By); }))
      Uninstantiated.append(Seen.back().Where);
  std::set<Span> Functions;
  for (const CompilerError &Error : Facts.of<CompilerError>()) {
    const Source *In = Code.find(Error.Where.File);
    if (!In || Error.Kind != ErrorKind::UndeclaredName || !isComplete(Error))
      continue;
    if (TokenRange Around = definitionAround(In->Scan, In->Scan.tokenAt(Error.Where.Begin));
        !Around.empty())
      Functions.insert(In->Scan.span(Around));
  }
  for (Span Function : Functions)
    WithUndeclared.append(Function);
}

Span TypedText::untypedAround(Span Where) const {
  const Source *In = Code.find(Where.File);
  if (!In)
    return {};
  const ScannedFile &Scan = In->Scan;
  if (!Read.contains(Where)) {
    uint32_t Arm = Scan.conditionAt(Where.Begin);
    return Arm != None && Read.contains({Where.File}) ? Scan.Arms[Arm].Body : Span{Where.File};
  }
  if (const Macro *Around = Scan.macroAt(Scan.tokenAt(Where.Begin))) {
    Span Name = Scan.span(Around->Name);
    if (none_of(Facts.at<MacroUsed>(Name), [&](const MacroUsed &Use) { return isComplete(Use); }))
      return Name;
  }
  Span Template = Uninstantiated.around(Where);
  return Template.valid() ? Template : WithUndeclared.around(Where);
}

} // namespace hipshift
