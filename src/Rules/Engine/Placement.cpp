#include "Placement.h"
#include "HiddenScopes.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

/// After the file's opening comments, but before one that describes the code right below it.
static uint32_t afterOpeningComments(const Source &In) {
  StringRef Text = In.file().Text;
  uint32_t Start = In.file().contentStart();
  uint32_t First = In.Scan.Tokens.empty() ? Text.size() : In.Scan.Tokens.front().Begin;
  if (!In.Scan.Directives.empty() && In.Scan.Directives.front().Tokens.First == 0 &&
      Text.take_front(In.Scan.Directives.front().Lines.Begin).ends_with("\n"))
    return In.Scan.Directives.front().Lines.Begin;
  uint32_t Point = Start;
  bool InComment = false;
  for (uint32_t Line = Start; nextLineStart(Text, Line) <= First && Line < Text.size();
       Line = nextLineStart(Text, Line)) {
    StringRef Own = Text.slice(Line, nextLineStart(Text, Line)).trim();
    if (Own.empty() && !InComment)
      Point = nextLineStart(Text, Line);
    if (InComment || !Own.starts_with("//"))
      InComment = Own.contains("/*") ? Own.rfind("*/") + 1 <= Own.rfind("/*")
                                     : InComment && !Own.contains("*/");
  }
  return Point;
}

static bool configuresSystem(StringRef Macro) {
  return Macro.starts_with("_") || Macro == "NDEBUG" || Macro == "NOMINMAX" ||
         Macro.starts_with("CUDA_API_") || Macro.starts_with("HIP_");
}

uint32_t includePoint(const Source &In, uint32_t Arm, bool AfterSystem) {
  const ScannedFile &Scan = In.Scan;
  if (Arm == None && !Scan.Arms.empty() && Scan.Arms.front().IsIncludeGuard)
    Arm = 0;
  uint32_t Point = Arm == None ? afterOpeningComments(In) : Scan.Arms[Arm].Body.Begin;
  bool AtGuard = Arm != None && Scan.Arms[Arm].IsIncludeGuard;
  for (uint32_t Next = Scan.tokenAt(Point);
       Next < Scan.size() && Scan.Tokens[Next].Directive != None;) {
    uint32_t Index = Scan.Tokens[Next].Directive;
    const Directive &Line = Scan.Directives[Index];
    StringRef Operand = Scan.text(Line.operands().First);
    auto Included = find_if(Scan.Includes, [&](const Include &I) { return I.Directive == Index; });
    bool System = Included != Scan.Includes.end() &&
                  In.Included[Included - Scan.Includes.begin()] == NoFile &&
                  (Included->Angled || Included->Name.starts_with("cuda") ||
                   Included->Name.starts_with("hip"));
    if (!(System && AfterSystem) && !(Line.Kind == DirectiveKind::Pragma && Operand == "once") &&
        !(Line.Kind == DirectiveKind::Define &&
          (std::exchange(AtGuard, false) ||
           (configuresSystem(Operand) && Line.operands().size() <= 2 &&
            !Scan.isWord(Line.operands().First + 1)))))
      break;
    Point = Line.Lines.End;
    Next = Line.Tokens.End;
  }
  return Point;
}

std::string quoteHeader(const RuleContext &Context, const Source &In, StringRef Header) {
  if (!Header.starts_with("hipshift/"))
    return ("<" + Header + ">").str();
  // The CUDA build has no flag that would find the support headers.
  bool Relative = Context.Options.KeepCuda && Context.Files.root() != "/";
  return "\"" +
         (Relative ? pathFrom(sys::path::parent_path(In.file().Path), Header) : Header.str()) +
         "\"";
}

Edit includeAt(const RuleContext &Context, const Source &In, uint32_t Offset, StringRef Header) {
  const File &Own = In.file();
  bool LineIsOpen = Offset > Own.contentStart() && Own.Text[Offset - 1] != '\n';
  return Edit::insert(Own.Id, Offset,
                      (LineIsOpen ? Own.lineEnd() : "") + "#include " +
                          quoteHeader(Context, In, Header) + Own.lineEnd());
}

/// The innermost arm around Offset that starts outside all brackets, where an include can stand.
static uint32_t armForInclude(const Source &In, uint32_t Offset, HiddenScopes &Hidden) {
  const ScannedFile &Scan = In.Scan;
  uint32_t Arm = Scan.armAt(Offset);
  for (; Arm != None; Arm = Scan.Arms[Arm].Parent) {
    const Directive &Opener = Scan.Directives[Scan.Arms[Arm].Directive];
    uint32_t Before = Opener.Tokens.First - 1;
    while (Before != None && Scan.Tokens[Before].Directive != None)
      --Before;
    if (Scan.scopeAt(Opener.Tokens.First) == None && !Hidden.surround(In, Opener.Tokens.First) &&
        (Before == None || Scan.is(Before, ";") || Scan.is(Before, "}")))
      break;
  }
  return Arm != None && Scan.Arms[Arm].IsIncludeGuard ? None : Arm;
}

static bool encloses(const ScannedFile &Scan, uint32_t Outer, uint32_t Inner) {
  return Outer == None || (Inner != None && Scan.Arms[Outer].Body.contains(Scan.Arms[Inner].Body));
}

static bool alreadyIncludes(const RuleContext &Context, const Source &In, uint32_t Arm,
                            StringRef Header) {
  for (auto [Line, Own] : zip(In.Scan.Includes, In.Included)) {
    const HeaderRow *Row = Own == NoFile ? Context.Tables.findHeader(Line.Name) : nullptr;
    bool Renamed = Row && (!Context.Options.KeepCuda || !Header.starts_with("hipshift/")) &&
                   is_contained(Row->targetsFor(Line.Name), Header);
    if ((Renamed || Line.Name == Header || Line.Name.ends_with(("/" + Header).str())) &&
        encloses(In.Scan, In.Scan.conditionAt(Line.Where.Begin), Arm))
      return true;
  }
  return false;
}

/// Adds Start and all that it includes to Read, and returns those that were not there.
static std::vector<FileId> readFirst(const Project &Code, FileId Start, std::set<FileId> &Read) {
  std::vector<FileId> New;
  for (SmallVector<FileId> Pending{Start}; !Pending.empty();)
    if (FileId Next = Pending.pop_back_val(); Next != NoFile && Read.insert(Next).second) {
      New.push_back(Next);
      append_range(Pending, Code[Next].Included);
    }
  return New;
}

/// For each file that is included inside a namespace, a class or a function, those includes.
static std::map<FileId, std::vector<Span>> includesInScopes(const Project &Code,
                                                            HiddenScopes &Hidden) {
  std::map<FileId, std::vector<Span>> Found;
  for (const Source &In : Code.Sources)
    for (auto [Line, Own] : zip(In.Scan.Includes, In.Included)) {
      if (Own == NoFile)
        continue;
      const uint32_t Token = In.Scan.Directives[Line.Directive].Tokens.First;
      const uint32_t Scope = In.Scan.scopeAt(Token);
      if ((Scope != None && In.Scan.Scopes[Scope].Kind != ScopeKind::Linkage) ||
          Hidden.surround(In, Token))
        Found[Own].push_back(Line.Where);
    }
  // What such a file includes is in the same scopes, unless an earlier line has read it.
  const std::map<FileId, std::vector<Span>> Direct = Found;
  for (const auto &[Outer, Places] : Direct)
    for (Span Place : Places) {
      const Source &In = Code[Place.File];
      std::set<FileId> Read{Place.File};
      for (auto [Line, Own] : zip(In.Scan.Includes, In.Included))
        if (Line.Where.Begin < Place.Begin && !Direct.count(Own))
          readFirst(Code, Own, Read);
      for (FileId Inner : readFirst(Code, Outer, Read))
        if (Inner != Outer)
          Found[Inner].push_back(Place);
    }
  return Found;
}

void placeHeaders(const RuleContext &Context, Findings &Out) {
  HiddenScopes Hidden(Context.Code);
  const std::map<FileId, std::vector<Span>> InScopes = includesInScopes(Context.Code, Hidden);
  // The arms that need each header, in each file. The outermost sort first, None before all.
  std::map<std::pair<FileId, std::string>, std::set<int32_t>> Wanted;
  for (const Change &Made : Out.Changes)
    for (const std::string &Header : Made.Headers) {
      if (Made.Id == Rule::Include || Made.Id == Rule::HostLayout)
        continue;
      // A header must first be read outside all scopes; its guard then hides it inside them.
      SmallSet<FileId, 4> Seen;
      for (SmallVector<Span> Places = {Made.Edits.front().Where}; !Places.empty();) {
        const Span Where = Places.pop_back_val();
        Wanted[{Where.File, Header}].insert(
            static_cast<int32_t>(armForInclude(Context.Code[Where.File], Where.Begin, Hidden)));
        if (const auto Outer = InScopes.find(Where.File);
            Outer != InScopes.end() && Seen.insert(Where.File).second)
          append_range(Places, Outer->second);
      }
    }
  for (const auto &[Key, Arms] : Wanted) {
    const Source &In = Context.Code[Key.first];
    StringRef Header = Key.second;
    std::vector<uint32_t> Placed;
    for (uint32_t Arm : Arms) {
      if (any_of(Placed, [&](uint32_t Outer) { return encloses(In.Scan, Outer, Arm); }) ||
          alreadyIncludes(Context, In, Arm, Header))
        continue;
      Placed.push_back(Arm);
      bool Hips =
          Header.contains('/') && !Header.starts_with("hipshift/") && !Header.starts_with("sys/");
      Out.change(Rule::Include, Hips ? ChangeKind::HipOnly : ChangeKind::Portable,
                 {includeAt(Context, In, includePoint(In, Arm, /*AfterSystem=*/true), Header)})
          .needs(Header);
    }
  }
}

} // namespace hipshift
