#include "Pasting.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace hipshift {
namespace {

struct Site {
  const ScannedFile *Scan = nullptr;
  uint32_t Index = None;

  bool operator<(const Site &Other) const {
    return std::tie(Scan, Index) < std::tie(Other.Scan, Other.Index);
  }
};

/// The word that each parameter contributes to a paste, in one use of a macro.
using Binding = SmallVector<Site, 2>;

class Tracer {
public:
  explicit Tracer(const Project &Code) {
    for (const Source &In : Code.Sources)
      for (const Macro &Defined : In.Scan.Macros)
        if (Defined.TakesArguments)
          Macros[In.Scan.text(Defined.Name)].push_back({&In.Scan, &Defined});
        else if (Defined.Body.size() == 1 &&
                 In.regionAt(In.Scan.Tokens[Defined.Name].Begin) == Region::Shared)
          Synonyms[In.Scan.text(Defined.Name)] = {&In.Scan, Defined.Body.First};
    for (const Source &In : Code.Sources)
      for (uint32_t Index :
           In.Scan.findWords([&](StringRef Word) { return Macros.contains(Word); }))
        if (In.Scan.inCode(Index))
          Mentions[In.Scan.text(Index)].push_back({&In.Scan, Index});
  }

  /// Follows Words, some of which may be parameters of the macro around them, out to every use.
  std::vector<Binding> trace(const Binding &Words) {
    Seen.clear();
    Found.clear();
    trace(Words, 0);
    return std::move(Found);
  }

  void trace(const Binding &Words, unsigned Depth) {
    constexpr unsigned DeepestNesting = 8;
    constexpr size_t MostBindings = 200000;
    if (Seen.size() > MostBindings || !Seen.insert(Words).second)
      return;
    const Site *Open = find_if(Words, [](Site Word) { return parameterAt(Word).has_value(); });
    if (Open == Words.end())
      return Found.push_back(Words);
    const Macro *Around = Open->Scan->macroAt(Open->Index);
    for (Site Use : Depth < DeepestNesting ? callsOf(Open->Scan->text(Around->Name)) : Binding()) {
      SmallVector<TokenRange, 4> Arguments = argumentsAt(Use.Scan, Use.Index + 1);
      Binding Bound = Words;
      for (auto [Position, Word] : enumerate(Bound))
        if (std::optional<size_t> Parameter = parameterAt(Word);
            Parameter && Word.Scan->macroAt(Word.Index) == Around) {
          TokenRange Argument =
              *Parameter < Arguments.size() ? Arguments[*Parameter] : TokenRange();
          Word = {Use.Scan, Argument.empty() ? None
                            : Position == 0  ? Argument.End - 1
                                             : Argument.First};
          // An argument that is passed on, not pasted at once, is expanded first.
          if (Depth > 0 && !parameterAt(Word) && Synonyms.contains(Word.Scan->text(Word.Index)))
            Word = Synonyms.lookup(Word.Scan->text(Word.Index));
        }
      trace(Bound, Depth + 1);
    }
  }

  static std::optional<size_t> parameterAt(Site Word) {
    const Macro *Around = Word.Scan->macroAt(Word.Index);
    if (!Around || !is_contained(Around->Parameters, Word.Scan->text(Word.Index)))
      return std::nullopt;
    return find(Around->Parameters, Word.Scan->text(Word.Index)) - Around->Parameters.begin();
  }

private:
  static SmallVector<TokenRange, 4> argumentsAt(const ScannedFile *Scan, uint32_t Open) {
    if (Scan->partner(Open) == None)
      return {};
    return splitAtCommas(*Scan, {Open + 1, Scan->partner(Open)}, /*KnowsTemplates=*/false);
  }

  /// Where a macro is called: by its name, or as the parameter of a list such as `FOR_EACH(NAME)`.
  Binding callsOf(StringRef Name) const {
    Binding Calls;
    for (Site Mention : Mentions.lookup(Name)) {
      const ScannedFile &Scan = *Mention.Scan;
      if (Scan.is(Mention.Index + 1, "(")) {
        Calls.push_back(Mention);
        continue;
      }
      if (!Scan.is(Mention.Index - 1, "("))
        continue;
      for (auto [Other, List] : Macros.lookup(Scan.text(Mention.Index - 2)))
        for (uint32_t Index = List->Body.First; Index < List->Body.End; ++Index)
          if (parameterAt({Other, Index}) == 0U && Other->is(Index + 1, "("))
            Calls.push_back({Other, Index});
    }
    return Calls;
  }

  StringMap<SmallVector<std::pair<const ScannedFile *, const Macro *>, 1>> Macros;
  std::set<Binding> Seen;
  std::vector<Binding> Found;
  StringMap<std::vector<Site>> Mentions;
  StringMap<Site> Synonyms; ///< Macros that stand for one token.
};

PastedName nameOf(const Binding &Written, const Binding &Bound) {
  PastedName Result;
  for (auto [Before, Word] : zip(Written, Bound)) {
    if (Word.Index == None)
      continue;
    if (Tracer::parameterAt(Before))
      Result.Argument = static_cast<int>(Result.Pieces.size());
    Result.Name += Word.Scan->text(Word.Index);
    Result.Pieces.push_back(Word.Scan->span(Word.Index));
  }
  return Result;
}

} // namespace

std::vector<Paste> findPastes(const RuleContext &Context) {
  std::optional<Tracer> Uses;
  std::vector<Paste> Pastes;
  for (const Source &In : Context.Code.Sources)
    for (const Macro &Defined : In.Scan.Macros)
      for (uint32_t Index = Defined.Body.First; Index + 2 < Defined.Body.End; ++Index) {
        const ScannedFile &Scan = In.Scan;
        if (!Scan.isWord(Index) || !Scan.is(Index + 1, "##") || In.Visible.empty())
          continue;
        Binding Written{{&Scan, Index}};
        for (; Index + 2 < Defined.Body.End && Scan.is(Index + 1, "##"); Index += 2)
          Written.push_back({&Scan, Index + 2});
        // A paste that starts with a word of its own starts as the toolkit's names do, or is no
        // matter.
        StringRef Start = Scan.text(Written.front().Index);
        if (!Tracer::parameterAt(Written.front()) && !Start.starts_with_insensitive("cu") &&
            !Start.starts_with_insensitive("n") && !Start.starts_with("_") &&
            !Start.starts_with("make_"))
          continue;
        if (!Uses)
          Uses.emplace(Context.Code);

        Paste Found{&In, &Defined, Scan.span(Written.front().Index), {}};
        for (const Binding &One : Uses->trace(Written))
          Found.Names.push_back(nameOf(Written, One));
        if (Context.isShared(Found.First) && any_of(Found.Names, [&](const PastedName &Made) {
              const NameRow *Row = Context.Tables.findName(Made.Name);
              return Row && Row->Target != Row->Name && In.Visible.contains(Row->Owner);
            }))
          Pastes.push_back(std::move(Found));
      }
  return Pastes;
}

} // namespace hipshift
