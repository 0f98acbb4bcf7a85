#include "AsmForms.h"
#include "Rules/Text/Literals.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

/// A dollar sign would be taken for an operand.
static std::string literalOf(StringRef Text) {
  const std::string Escaped = escapeForLiteral(Text);
  SmallVector<StringRef> Parts;
  StringRef(Escaped).split(Parts, '$');
  return '"' + join(Parts, "\\044") + '"';
}

/// The declaration of `ptxForm`, the number of the reading at hand.
static std::vector<std::string> choiceOf(const Readings &Read) {
  std::vector<std::string> Parts;
  Parts.reserve(Read.KeyParts.size());
  for (size_t Index = 0; Index < Read.KeyParts.size(); ++Index)
    Parts.push_back("$" + utostr(Read.Places.size() + Index));
  std::vector<std::string> Lines{"constexpr int ptxForm = hipshift::ptx::form("};
  // Directives need their lines to themselves.
  if (Read.HasDirectives)
    Lines.insert(Lines.end(), {std::exchange(Parts.front(), {}), "    "});
  Lines.back() += join(Parts, " \" \" ") + ",";
  for (const Reading &One : Read.All)
    Lines.push_back("    " + literalOf(One.Key) + (&One == &Read.All.back() ? ");" : ","));
  return Lines;
}

Expected<ptx::Translation> joinForms(const Readings &Read, ArrayRef<ptx::Translation> Forms) {
  const ptx::Translation &First = Forms.front();
  // Directives must stay even so, since other rules may edit them.
  if (!Read.HasDirectives && all_of(Forms, [&](const ptx::Translation &Form) {
        return std::tie(Form.Lines, Form.Declarations) == std::tie(First.Lines, First.Declarations);
      }))
    return First;

  ptx::Translation Joined{First.Declarations, First.Declared, choiceOf(Read), {}, {}};
  Joined.Headers.insert("hipshift/ptx_macro.h");
  for (auto [Number, Form] : enumerate(Forms)) {
    if (Form.Declarations != First.Declarations)
      return createStringError("the registers that this PTX declares for later statements depend "
                               "on macros or directives; declare them in a statement of their own");
    Joined.Lines.push_back((Number == 0 ? "if (ptxForm == " : "} else if (ptxForm == ") +
                           utostr(Number) + ") {");
    for (const std::string &Line : Form.Lines)
      Joined.Lines.push_back("  " + Line);
    Joined.Headers.insert(Form.Headers.begin(), Form.Headers.end());
    Joined.Warnings.insert(Form.Warnings.begin(), Form.Warnings.end());
  }
  Joined.Lines.emplace_back("}");
  return Joined;
}

} // namespace hipshift
