// Reports, once each, the names that look like the toolkit's and that nobody declares.

#include "NameFinder.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/Facts/Errors.h"
#include "hipshift/Core/Facts/Names.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace hipshift {

/// Is the name a library's link name followed by a capital, as in `cudaMalloc` or `CUBLAS_OP_N`?
static bool hasLibraryPrefix(ArrayRef<StringRef> Prefixes, StringRef Name) {
  return any_of(Prefixes, [&](StringRef Prefix) {
    StringRef Rest = Name;
    if (!Rest.consume_front_insensitive(Prefix) || Rest.empty())
      return false;
    return Rest.front() == '_' ? Name.starts_with(Prefix.upper())
                               : isUpper(Rest.front()) && Name.starts_with(Prefix);
  });
}

void reportUnknownNames(const RuleContext &Context, Findings &Out) {
  SmallVector<StringRef> Prefixes{"cu"};
  for (const Library *Known : Context.Tables.libraries())
    append_range(Prefixes, Known->CudaLibs);
  auto IsUnknown = [&](StringRef Name) {
    return looksLikeCuda(Name) && !Context.Tables.findName(Name) &&
           !Context.Tables.findPrefix(Name) && hasLibraryPrefix(Prefixes, Name);
  };
  auto Message = [](StringRef Name) {
    return ("'" + Name +
            "' looks like a CUDA name but is in no table; port it by hand, or give it "
            "a row with --mappings")
        .str();
  };

  StringSet<> Reported;
  // A macro of the project's is its own, even where no arm that the build takes defines it.
  for (const Source &In : Context.Code.Sources)
    for (const Macro &Defined : In.Scan.Macros)
      if (StringRef Name = In.Scan.text(Defined.Name); looksLikeCuda(Name))
        Reported.insert(Name);
  for (const UndeclaredName &Undeclared : Context.Facts.of<UndeclaredName>())
    if (!Context.Facts.at<CompilerError>(Undeclared.Where).empty() && IsUnknown(Undeclared.Name) &&
        none_of(Context.Facts.of<MissingInclude>(),
                [&](const MissingInclude &Missing) { return Missing.Unit == Undeclared.Unit; }) &&
        Reported.insert(Undeclared.Name).second)
      Out.error(Rule::UnknownName, Undeclared.Where, Message(Undeclared.Name));
  if (Context.Now != Stage::Lexical)
    return;

  // With no parse to ask, a function is unknown if the project only ever calls it.
  std::vector<Span> Calls;
  for (const Source &In : Context.Code.Sources)
    for (uint32_t Index : In.Scan.findWords(IsUnknown)) {
      const ScannedFile &Scan = In.Scan;
      if (Scan.is(Index + 1, "(") && Scan.inCode(Index) && !isDeclared(Scan, Index) &&
          !is_contained({".", "->", "::", "*", "&", ">"}, Scan.text(Index - 1)))
        Calls.push_back(Scan.span(Index));
      else
        Reported.insert(Scan.text(Index));
    }
  for (Span Where : Calls)
    if (Reported.insert(Context.Files.text(Where)).second)
      Out.warning(Rule::UnknownName, Where, Message(Context.Files.text(Where)));
}

} // namespace hipshift
