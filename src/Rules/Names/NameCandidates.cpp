// The half of NameFinder that reads tokens alone: which words may be the toolkit's, and which of
// those names the project declares itself.

#include "NameFinder.h"

using namespace llvm;

namespace hipshift {

/// The words of `a::b::c` from First on.
static SmallVector<uint32_t, 4> qualifiedName(const ScannedFile &Scan, uint32_t First) {
  SmallVector<uint32_t, 4> Words{First};
  while (Scan.is(Words.back() + 1, "::") && Scan.isWord(Words.back() + 2))
    Words.push_back(Words.back() + 2);
  return Words;
}

class NameFinder::FileReader {
public:
  FileReader(NameFinder &Finder, const Source &In)
      : Finder(Finder), Tables(Finder.Tables), In(In), Scan(In.Scan) {}

  void read() {
    size_t First = Finder.Candidates.size();
    uint32_t Unread = 0;
    for (uint32_t Index : Scan.findWords([&](StringRef Word) { return mayMatter(Word); }))
      if (Index >= Unread)
        Unread = readWord(Index) + 1;
    MutableArrayRef<Candidate> Own = MutableArrayRef(Finder.Candidates).drop_front(First);
    for (Candidate &Mention : Own)
      Mention.ByScopeOwn = isDeclaredIn(Members, Mention.Use.Tokens.First);
  }

private:
  using Declarations = StringMap<SmallVector<TokenRange, 1>>;

  bool isDeclaredIn(const Declarations &Known, uint32_t Index) const {
    auto Found = Known.find(Scan.text(Index));
    return Found != Known.end() &&
           any_of(Found->second, [&](TokenRange Range) { return Range.contains(Index); });
  }

  bool sees(const NameRow &Row) const {
    if (In.Visible.contains(Row.Owner) || Row.Owner->Name == "user")
      return true;
    return Row.Kind != NameKind::Namespace && !Row.Name.ends_with("*") &&
           !Row.Name.contains("::") && looksLikeCuda(Row.Name);
  }

  const NameRow *lookUp(StringRef Name) const {
    const NameRow *Row = Tables.findName(Name);
    if (!Row && !In.Visible.empty())
      Row = Tables.findPrefix(Name);
    return Row && sees(*Row) ? Row : nullptr;
  }

  bool mayMatter(StringRef Word) const {
    return Tables.mentions(Word) || Tables.findPrefix(Word) || Finder.Aliases.contains(Word) ||
           !Tables.findFields(Word).empty();
  }

  /// Returns the last token that it has dealt with.
  uint32_t readWord(uint32_t Index) {
    StringRef Word = Scan.text(Index);
    StringRef Before = Scan.text(Index - 1);
    if (Before == "." || Before == "->") {
      readMember(Index);
      return Index;
    }
    bool Qualifies = Scan.is(Index + 1, "::");
    if (!Qualifies && !Tables.mentions(Word) && !Tables.findPrefix(Word))
      return Index;
    if (!isReadable(Index) || Before == "##" || Scan.is(Index + 1, "##"))
      return Index;
    if (Before == "::" && (Scan.is(Index - 2, ">") || isQualifier(Index - 2))) {
      contest(Word);
      return Index;
    }
    if (Qualifies)
      return readQualified(Index);
    if (const NameRow *Row = lookUp(Word))
      readPlain(Index, *Row);
    else
      readOpened(Index);
    return Index;
  }

  bool isQualifier(uint32_t Index) const {
    const Macro *Around = Scan.macroAt(Index);
    const NameRow *Row = Tables.findName(Scan.text(Index));
    // An enumerator may be named through its enumeration.
    return Scan.isWord(Index) && !(Around && Around->Name == Index) &&
           !(Row && Row->Kind == NameKind::Type) &&
           !is_contained({"return", "else", "case", "using", "namespace", "const", "typename"},
                         Scan.text(Index));
  }

  bool isReadable(uint32_t Index) const {
    uint32_t Line = Scan.Tokens[Index].Directive;
    if (Line == None)
      return true;
    if (const Macro *Around = Scan.macroAt(Index))
      return !is_contained(Around->Parameters, Scan.text(Index));
    for (uint32_t Probe = Scan.Directives[Line].Tokens.First; Probe < Index; ++Probe)
      if (Scan.is(Probe, "__has_include") && Scan.is(Probe + 2, "<") &&
          Index < Scan.partner(Probe + 1))
        return false;
    return is_contained({DirectiveKind::If, DirectiveKind::Elif, DirectiveKind::Undef},
                        Scan.Directives[Line].Kind);
  }

  void contest(StringRef Word) {
    if (const NameRow *Row = Tables.findName(Word); Row && Row->Target != Word)
      Finder.Claims[Word].Contested = true;
  }

  void readMember(uint32_t Index) {
    ArrayRef<const NameRow *> Rows = Tables.findFields(Scan.text(Index));
    if (Rows.empty())
      contest(Scan.text(Index));
    else if (!In.Visible.empty() && Scan.inCode(Index))
      add({Index, Index + 1}, *Rows.front());
  }

  uint32_t readQualified(uint32_t Index) {
    SmallVector<uint32_t, 4> Words = qualifiedName(Scan, Index);
    auto Alias = Finder.Aliases.find(Scan.text(Index));
    bool Aliased = Alias != Finder.Aliases.end() && Alias->second != Scan.text(Index);
    SmallVector<std::string, 4> Spellings{Aliased ? Alias->second : Scan.text(Index).str()};
    for (uint32_t Word : drop_begin(Words))
      Spellings.push_back(Spellings.back() + "::" + Scan.text(Word).str());
    for (size_t Count = Words.size(); Count > (Aliased ? 1 : 0); --Count) {
      const NameRow *Row = lookUp(Spellings[Count - 1]);
      if (!Row)
        continue;
      if (Count == 1 && Row->Kind != NameKind::Namespace) {
        readPlain(Index, *Row);
        return Index;
      }
      add({Index, Words[Count - 1] + 1}, *Row).Use.PortedByNamespace =
          Aliased && followsNamespace(Alias->second, *Row);
      return Words[Count - 1];
    }
    if (Aliased)
      return Words.back();
    for (const std::string &Namespace : Finder.Opened)
      if (const NameRow *Row =
              Words.size() > 1 ? Tables.findName(Namespace + "::" + Spellings[1]) : nullptr;
          Row && Row->Kind == NameKind::Function && sees(*Row)) {
        add({Index, Words[1] + 1}, *Row).Use.PortedByNamespace = followsNamespace(Namespace, *Row);
        return Words[1];
      }
    readOpened(Index);
    return Index;
  }

  bool followsNamespace(StringRef Namespace, const NameRow &Row) const {
    const NameRow *Outer = Tables.findName(Namespace);
    StringRef Target = Row.Target;
    return Target.consume_front(Outer ? Outer->Target : Namespace) &&
           Target == Row.Name.drop_front(Namespace.size());
  }

  /// A bare name that a using-directive makes the toolkit's.
  void readOpened(uint32_t Index) {
    for (const std::string &Namespace : Finder.Opened)
      if (const NameRow *Row = Tables.findName(Namespace + "::" + Scan.text(Index).str());
          Row && sees(*Row)) {
        if (Candidate *New = readPlain(Index, *Row))
          New->Use.PortedByNamespace = followsNamespace(Namespace, *Row);
        return;
      }
  }

  Candidate *readPlain(uint32_t Index, const NameRow &Row) {
    StringRef Word = Scan.text(Index);
    if (Row.Kind == NameKind::Namespace)
      return namesNamespace(Index) ? &add({Index, Index + 1}, Row) : nullptr;
    if (Row.Target == Word && Row.Recipe.empty() && Row.State == Status::Exact)
      return &add({Index, Index + 1}, Row);
    const Macro *Around = Scan.macroAt(Index);
    // Where the toolkit defines a macro, nobody can declare that name.
    // Its type after a comma is a parameter with no name.
    bool IsParameter = Row.Kind == NameKind::Type && Scan.is(Index - 1, ",");
    bool Declarable =
        (Row.Kind != NameKind::Macro && !IsParameter) || !In.Visible.contains(Row.Owner);
    bool Declares = Declarable && Scan.inCode(Index) && isDeclared(Scan, Index);
    bool Declared = Around ? Around->Name == Index : Declares;
    if (Declared && Around)
      claimMacro(Index, Row);
    else if (Declares)
      claim(Index, Row);
    if (isDeclaredIn(Locals, Index) && !Scan.is(Index - 1, "::"))
      return nullptr;
    Candidate &New = add({Index, Index + 1}, Row);
    New.Declared = Declared;
    return &New;
  }

  bool namesNamespace(uint32_t Index) const {
    uint32_t Before = Index - (Scan.is(Index - 1, "::") ? 2 : 1);
    return Scan.is(Before, "namespace") ? !Scan.is(Index + 1, "=")
                                        : Scan.is(Before, "=") && Scan.is(Before - 2, "namespace");
  }

  void claimMacro(uint32_t Index, const NameRow &Row) {
    Claim &Own = Finder.Claims[Scan.text(Index)];
    Region Whose = In.regionAt(Scan.Tokens[Index].Begin);
    Own.AliasedForHip |= Whose == Region::HipOnly;
    if (Whose == Region::Shared && !(renamesPlainly(Row) && In.Visible.contains(Row.Owner)))
      Own.Definitions.push_back(Scan.span(Index));
  }

  /// The tokens in which a parameter, of a function or a template, can be named.
  std::optional<TokenRange> parameterScope(uint32_t Index) const {
    if (!is_contained({",", ")", "=", "[", ">"}, Scan.text(Index + 1)))
      return std::nullopt;
    bool Closed = false;
    for (uint32_t Next = Index; Next != None; Next = Scan.next(Next)) {
      uint32_t Partner = Scan.partner(Next);
      if (Scan.is(Next, ";") || Scan.is(Next, "}"))
        return Closed ? std::optional(TokenRange{Index, Next}) : std::nullopt;
      if (Closed && Scan.is(Next, "{") && Partner != None)
        return TokenRange{Index, Partner};
      Closed |= Partner < Next || Scan.is(Next, ">");
      if (Partner != None && Partner > Next)
        Next = Partner;
    }
    return std::nullopt;
  }

  void claim(uint32_t Index, const NameRow &Row) {
    StringRef Word = Scan.text(Index);
    uint32_t Around = Scan.scopeAt(Index);
    while (Around != None &&
           is_contained({ScopeKind::Linkage, ScopeKind::Enum}, Scan.Scopes[Around].Kind))
      Around = Scan.Scopes[Around].Parent;
    if (const Macro *Defining = Scan.macroAt(Index)) {
      if (!Scan.is(Index + 1, "("))
        Locals[Word].push_back({Index, Defining->Body.End});
    } else if (std::optional<TokenRange> Range = parameterScope(Index)) {
      Locals[Word].push_back(*Range);
    } else if (Scan.functionAt(Index) && Scan.Scopes[Around].Kind != ScopeKind::Class) {
      // `MACRO cudaFree(p);` in a function is a call, whatever it looks like.
      if (!Scan.is(Index + 1, "(") || Row.Kind != NameKind::Function)
        Locals[Word].push_back({Index, Scan.Scopes[Around].Body.End});
    } else if (In.regionAt(Scan.Tokens[Index].Begin) != Region::NvidiaOnly) {
      claimOuter(Word, Around, Row);
    }
  }

  void claimOuter(StringRef Word, uint32_t Around, const NameRow &Row) {
    Claim &Own = Finder.Claims[Word];
    if (Around != None) {
      Members[Word].push_back(Scan.Scopes[Around].Body);
      Own.Contested = true;
      return;
    }
    Own.Global = true;
    Own.BesideToolkit |= In.Visible.contains(Row.Owner) && renamesPlainly(Row);
    Own.Contested |= !renamesPlainly(Row);
  }

  Candidate &add(TokenRange Tokens, const NameRow &Row) {
    return Finder.Candidates.emplace_back(Candidate{{&In, Tokens, &Row}});
  }

  NameFinder &Finder;
  const Mappings &Tables;
  const Source &In;
  const ScannedFile &Scan;
  Declarations Locals;
  Declarations Members;
};

void NameFinder::readNamespaces(const ScannedFile &Scan) {
  for (uint32_t Index : Scan.find("namespace")) {
    bool Opens = Scan.is(Index - 1, "using");
    uint32_t First = Index + (Opens ? 1 : 3);
    First += Scan.is(First, "::");
    if ((!Opens && !Scan.is(Index + 2, "=")) || !Scan.isWord(First))
      continue;
    std::string Name = Aliases.lookup(Scan.text(First));
    if (Name.empty() && Tables.mentions(Scan.text(First)))
      Name = Scan.text(First).str();
    if (Name.empty())
      continue;
    const auto Words = qualifiedName(Scan, First);
    for (uint32_t Word : drop_begin(Words))
      Name += "::" + Scan.text(Word).str();
    if (Opens)
      Opened.insert(Name);
    else
      Aliases[Scan.text(Index + 1)] = Name;
  }
}

NameFinder::NameFinder(const Mappings &Tables, const Project &Code) : Tables(Tables), Code(Code) {
  for (const Source &In : Code.Sources)
    readNamespaces(In.Scan);
  for (const Source &In : Code.Sources)
    FileReader(*this, In).read();
}

} // namespace hipshift
