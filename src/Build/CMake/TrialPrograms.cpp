#include "TrialPrograms.h"
#include "Build/Probes.h"
#include "hipshift/Project/CudaSigns.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hipshift::cmake {

/// What an expression about the GPUs is worth. Empty if it is about something else.
static StringRef valueOf(StringRef Expression) {
  bool Major = Expression.contains("major"), Minor = Expression.contains("minor");
  if (Major || Minor)
    return Major && Minor ? "80" : Major ? "8" : "0";
  return Expression.contains_insensitive("count") ? "1" : "";
}

TrialProgram::TrialProgram(StringRef Text, const Mappings &Tables) : Text(Text) {
  UsesToolkit = findCudaCode(Text, CudaCode::Unportable).has_value();
  SmallVector<StringRef> Words;
  SplitString(Text, Words, " \t\r\n()[]{}<>\"\\;,*&=!");
  for (auto [Index, Word] : enumerate(Words)) {
    if (Index > 0 && Words[Index - 1].ends_with("include") && ownerOfHeader(Tables, Word)) {
      UsesToolkit = true;
      IsPortable &= probeHeader(Tables, Vendor::Amd, Word).Found;
    } else if (const NameRow *Row = Tables.findName(Word)) {
      IsPortable &= Row->State != Status::Unsupported || !ownerOfFunction(Tables, Word);
    }
  }
}

std::optional<std::string> TrialProgram::printed() const {
  static const Regex Print("[^f]printf *\\( *\"([^\"]*%[^\"]*)\" *,([^;]*)\\) *;");
  SmallVector<StringRef> Call;
  std::optional<std::string> Only;
  for (StringRef Rest = Text; Print.match(Rest, &Call);
       Rest = Rest.substr(Call[0].end() - Rest.begin())) {
    if (valueOf(Call[2]).empty())
      continue;
    if (Only)
      return std::nullopt;
    StringRef Format = Call[1];
    std::string Line;
    for (StringRef Argument : split(Call[2], ',')) {
      auto [Before, After] = Format.split('%');
      if (valueOf(Argument).empty() || After.empty() || !StringRef("diu").contains(After.front()))
        return std::nullopt;
      Line += (Before + valueOf(Argument)).str();
      Format = After.drop_front();
    }
    Only = join(split(Line + Format.str(), "\\n"), "\n");
  }
  return Only;
}

std::string TrialProgram::status() const {
  StringRef Last = StringRef(Text).rsplit("return ").second.split(';').first;
  return valueOf(Last).empty() || Last.find_first_of("?<>=!") != StringRef::npos
             ? "0"
             : valueOf(Last).str();
}

} // namespace hipshift::cmake
