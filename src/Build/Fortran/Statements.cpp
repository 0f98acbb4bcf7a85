#include "Statements.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::fortran {

bool isFixedForm(const File &Source) {
  return is_contained({".f", ".for", ".ftn", ".f77"}, sys::path::extension(Source.Path).lower());
}

std::vector<Statement> statementsOf(const File &Source) {
  std::vector<Statement> All(1);
  bool IsFixed = isFixedForm(Source), Continues = false;
  char Quote = 0;
  auto Finish = [&] {
    Quote = 0;
    if (!All.back().Text.empty())
      All.emplace_back();
  };
  for (StringRef Line : split(StringRef(Source.Text).substr(Source.contentStart()), '\n')) {
    Line = Line.rtrim();
    StringRef Code = Line.ltrim();
    bool IsDirective = Code.starts_with_insensitive("!$cuf");
    if (Code.empty() || Code[0] == '#' || (IsFixed && StringRef("cC*").contains(Line[0])) ||
        (Code[0] == '!' && !IsDirective && !(IsFixed && Line.size() - Code.size() == 5)))
      continue;
    if (IsFixed) {
      Continues = Line.size() - Code.size() == 5 && Line[0] == ' ' && Code[0] != '0';
      Code = Code.drop_front(Continues);
    }
    if (!Continues)
      Finish();
    else if (!IsFixed)
      Code.consume_front("&");
    Continues = false;
    for (size_t At = 0; At < Code.size(); ++At) {
      char Next = Code[At];
      StringRef After = Code.substr(At + 1).ltrim();
      Continues = !IsFixed && Next == '&' && (After.empty() || (!Quote && After[0] == '!'));
      if (Continues || (!Quote && Next == '!' && !IsDirective))
        break;
      if (Quote ? Next == Quote : Next == '"' || Next == '\'')
        Quote = Quote ? '\0' : Next;
      if (!Quote && Next == ';') {
        Finish();
      } else if (Quote || !isSpace(Next)) {
        All.back().Text += Next;
        All.back().Offsets.push_back(static_cast<uint32_t>(Code.data() + At - Source.Text.data()));
      }
    }
  }
  return All;
}

} // namespace hipshift::fortran
