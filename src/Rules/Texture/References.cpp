// Turns texture and surface references into variables that hold a handle. With textures in
// hardware only surfaces need that, since HIP has texture references of its own.
//
// `texture` and `surface` are common names, so they have no rows: each is CUDA's where it is used
// as a template, and the project has none of that name.

#include "Rules/Text/Statements.h"
#include "SoftwareTextures.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace hipshift {

static bool declaresOwn(const Source &In, StringRef Name) {
  for (uint32_t Index : In.Scan.find(Name))
    if (In.Scan.is(Index - 2, ">") &&
        is_contained({"struct", "class", "using"}, In.Scan.text(Index - 1)))
      return true;
  return false;
}

/// Does the type from Index to Close start the declaration of a reference, rather than of a
/// parameter, a function, a plain member or another name for the type?
static bool declaresReference(const ScannedFile &Scan, uint32_t Index, uint32_t Close) {
  uint32_t Before = Scan.previous(Index);
  bool IsStatic = false;
  for (; is_contained({"static", "extern", "const"}, Scan.text(Before));
       Before = Scan.previous(Before))
    IsStatic |= Scan.is(Before, "static");
  for (uint32_t Around = Scan.scopeAt(Index); Around != None; Around = Scan.Scopes[Around].Parent)
    if (!is_contained({ScopeKind::Namespace, ScopeKind::Linkage}, Scan.Scopes[Around].Kind) &&
        !(IsStatic && Scan.Scopes[Around].Kind == ScopeKind::Class))
      return false;
  // A static member is defined with the space that its class declared.
  return !is_contained({"(", ",", "<", "=", "typedef", "__device__"}, Scan.text(Before)) &&
         Scan.isWord(Close + 1) && !is_contained({"(", "<", "::"}, Scan.text(Close + 2));
}

/// Clang loses a static member of a class in an unnamed namespace unless that is its only
/// declaration. So one whose definition only gives it the default settings is defined in its class.
/// Returns the words for the declaration of the reference at Name.
static StringRef defineInPlace(const ScannedFile &Scan, uint32_t Name, ChangeKind Kind,
                               Findings &Out) {
  const uint32_t Around = Scan.scopeAt(Name);
  if (Around == None || Scan.Scopes[Around].Kind != ScopeKind::Class)
    return "__device__ ";
  for (const uint32_t Later : Scan.find(Scan.text(Name))) {
    const uint32_t End = Later + (Scan.is(Later + 1, "=") && Scan.is(Later + 2, "0") ? 3 : 1);
    if (Later < Name || !Scan.is(Later - 1, "::") || !Scan.is(End, ";") || Scan.functionAt(Later) ||
        Scan.macroAt(Later))
      continue;
    const uint32_t First = declarationAround(Scan, Later).First;
    if (!containsAny(Scan, {First, Later}, {Scan.text(Scan.Scopes[Around].Head.End - 1)}))
      continue;
    const Span Definition = Scan.span({First, End + 1});
    Out.change(Rule::SurfaceReference, Kind, {Edit::remove(withLayout(*Scan.Source, Definition))});
    return "__device__ inline ";
  }
  return "__device__ ";
}

/// The `>` that ends the reference type at Index, or None if the word is something else there.
static uint32_t endOfType(const ScannedFile &Scan, uint32_t Index) {
  if (!Scan.is(Index + 1, "<") || !Scan.isWord(Index + 2) || !Scan.inCode(Index) ||
      is_contained({"::", ".", "->"}, Scan.text(Index - 1)) ||
      (Scan.is(Index, "surface") && !Scan.is(Index + 2, "void")))
    return None;
  const uint32_t Close = templateClose(Scan, Index + 1);
  return Close != None &&
                 (Scan.isWord(Close + 1) ||
                  is_contained({"&", "*", ";", ",", ")"}, Scan.text(Close + 1))) &&
                 !containsAny(Scan, {Index, Close}, {"&&", "||"})
             ? Close
             : None;
}

namespace {

struct ReferenceType {
  StringRef Name;
  StringRef Target;
  StringRef Header;
  ChangeKind Kind;
};

} // namespace

static void portReferences(const RuleContext &Context, const ReferenceType &Type, Findings &Out) {
  if (any_of(Context.Code.Sources, [&](const Source &In) { return declaresOwn(In, Type.Name); }))
    return;
  StringSet<> Aliases;
  for (const Source &In : Context.Code.Sources) {
    const ScannedFile &Scan = In.Scan;
    for (const uint32_t Index : Scan.find(Type.Name)) {
      const uint32_t Close = endOfType(Scan, Index);
      if (Close == None)
        continue;
      if (Scan.is(Index - 1, "typedef"))
        Aliases.insert(Scan.text(Close + 1));
      else if (Scan.is(Index - 1, "=") && Scan.is(Index - 3, "using"))
        Aliases.insert(Scan.text(Index - 2));
      const StringRef Space = declaresReference(Scan, Index, Close)
                                  ? defineInPlace(Scan, Close + 1, Type.Kind, Out)
                                  : "";
      Out.change(Rule::SurfaceReference, Type.Kind,
                 {Edit::replace(Scan.span(Index), Space + Type.Target)})
          .needs(Type.Header);
    }
  }
  if (Aliases.empty())
    return;
  for (const Source &In : Context.Code.Sources)
    for (const uint32_t Index :
         In.Scan.findWords([&](StringRef Word) { return Aliases.contains(Word); }))
      if (const uint32_t First = qualifiedStart(In.Scan, Index);
          First != None && !In.Scan.is(First - 1, ">") && declaresReference(In.Scan, First, Index))
        Out.change(Rule::SurfaceReference, Type.Kind,
                   {Edit::before(In.Scan.span(First - In.Scan.is(First - 1, "typename")),
                                 defineInPlace(In.Scan, Index + 1, Type.Kind, Out))});
}

void portTextureReferences(const RuleContext &Context, const TexturePlan &Plan, Findings &Out) {
  if (!Plan.InSoftware)
    return portReferences(
        Context,
        {"surface", "hipshift::surface", "hipshift/surface_reference.h", ChangeKind::Portable},
        Out);
  constexpr StringLiteral Header = "hipshift/tex_references.h";
  portReferences(Context, {"surface", "hipshift::SurfaceReference", Header, ChangeKind::HipOnly},
                 Out);
  portReferences(Context, {"texture", "hipshift::TextureReference", Header, ChangeKind::HipOnly},
                 Out);
}

} // namespace hipshift
