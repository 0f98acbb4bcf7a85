// Reports CUDA's libraries and functions that a program looks up by name while it runs.
//
// The strings are not changed: the function behind HIP's name may have another signature, or be a
// macro for a versioned symbol, and only a person can check the cast of the pointer.

#include "Rules/Names/Spelling.h"
#include "Rules/Text/Literals.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/NameGroups.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

constexpr Rule Id = Rule::LoadedByName;

/// The library that a path such as `/usr/lib/libcuda.so.1` names.
static const Library *libraryAt(const Mappings &Tables, StringRef Path) {
  StringRef Name = sys::path::filename(Path);
  if (!Name.consume_front("lib") || !Name.contains(".so") || Path.contains(' '))
    return nullptr;
  return Tables.findLinkedLibrary(Name.split(".so").first);
}

static void reportLibrary(const Library &Loaded, const Literal &Path, Span Where, Findings &Out) {
  // Programs open these to learn whether they are there, and go on without them.
  if (!Loaded.Supported || Loaded.Libs.empty())
    Out.warning(Id, Where, "'" + Path.text() + "' will not be found: " + describeMissing(Loaded));
  else if (Loaded.Counterpart.contains("support header"))
    Out.warning(Id, Where,
                "'" + Path.text() + "' will not be found: to keep " + Loaded.Title +
                    ", include its header and call it directly");
  else
    Out.error(Id, Where,
              "'" + Path.text() + "' is NVIDIA's library; load 'lib" + Loaded.Libs.front() +
                  ".so' and look up HIP's names in it, or link it and call them directly");
}

static bool isSymbolArgument(const ScannedFile &Scan, TokenRange Name) {
  if (!Scan.is(Name.First - 1, ","))
    return false;
  uint32_t Close = Name.End;
  while (Close < Scan.size() && Scan.partner(Close) > Name.First && !Scan.is(Close, ";"))
    ++Close;
  return Scan.is(Close, ")") && isIn(NameGroup::SymbolLookup, Scan.text(Scan.partner(Close) - 1));
}

static void reportSymbol(const Mappings &Tables, StringRef Name, Span Where, Findings &Out) {
  const NameRow *Row = Tables.findName(Name);
  if (!Row || !Row->Owner->Supported || Row->Target == Name)
    return;
  if (Row->State == Status::Unsupported)
    Out.error(Id, Where, "'" + Name + "' has no HIP equivalent to look up: " + Row->Note);
  else if (!Row->Recipe.empty() || Row->Target.starts_with("hipshift"))
    Out.error(Id, Where,
              "ROCm exports no function with the arguments of '" + Name +
                  "'; call it directly, and hipshift ports the call");
  else
    Out.error(Id, Where,
              "ROCm does not export '" + Name + "'; look up '" + Row->Target +
                  "', or the symbol that HIP's headers define it as");
}

void reportLoadedNames(const RuleContext &Context, Findings &Out) {
  // The name of a library may be kept far from the call.
  if (none_of(Context.Code.Sources, [](const Source &In) {
        return In.Scan.mentions(namesIn(NameGroup::LibraryLoad)) ||
               In.Scan.mentions(namesIn(NameGroup::SymbolLookup));
      }))
    return;
  for (const Source &In : Context.Code.Sources)
    for (const Literal &String : findLiterals(In.Scan)) {
      Span Where = In.Scan.span(String.Tokens);
      if (const Library *Loaded = libraryAt(Context.Tables, String.text()))
        reportLibrary(*Loaded, String, Where, Out);
      else if (isSymbolArgument(In.Scan, String.Tokens))
        reportSymbol(Context.Tables, String.text(), Where, Out);
    }
}

} // namespace hipshift
