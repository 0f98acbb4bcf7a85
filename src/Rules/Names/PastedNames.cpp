// Ports names that macros build with `##`. The pieces that all uses share are renamed once, and
// each argument makes up the rest. A name that cannot be made that way gets a macro of its own,
// which never has a name of HIP's: libraries and support headers call those.

#include "Pasting.h"
#include "Spelling.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {
namespace {

class PastePorter {
public:
  PastePorter(const RuleContext &Context, Findings &Out) : Context(Context), Out(Out) {}

  void port(const Paste &Pasted) {
    choosePrefix(Pasted);
    for (const PastedName &Made : Pasted.Names)
      fit(Pasted, Made);
  }

  void finish() {
    for (const auto &[Where, Text] : Chosen) {
      if (Text == Context.Files.text(Where))
        continue;
      Change &New = Out.change(Rule::PastedName, ChangeKind::Rename, {Edit::replace(Where, Text)});
      if (auto Header = Headers.find(Where); Header != Headers.end())
        New.needs(Header->second);
    }
  }

private:
  /// A name that is not the toolkit's must stay what it is.
  std::string targetOf(const Paste &Pasted, const PastedName &Made) const {
    const NameRow *Row = Context.Tables.findName(Made.Name);
    return Row && isAvailable(Context, *Row) ? forLanguage(*Pasted.In, *Row, Row->Target)
                                             : Made.Name;
  }

  /// The first piece becomes whatever suits most of the names.
  void choosePrefix(const Paste &Pasted) {
    std::map<Span, std::map<std::string, unsigned>> Votes;
    std::set<Span> Reserved;
    for (const PastedName &Made : Pasted.Names) {
      if (Made.Pieces.empty())
        continue;
      std::string Target = targetOf(Pasted, Made);
      StringRef Prefix = Target;
      StringRef Rest = StringRef(Made.Name).drop_front(Made.Pieces.front().size());
      StringRef Old = Context.Files.text(Made.Pieces.front());
      std::string Swapped = ("hip" + Old.drop_front(Old.starts_with("cuda") ? 4 : 0)).str();
      if (isSupport(Target) && (Swapped != "hip" || !endsInArgument(Pasted, Made)))
        Reserved.insert(Made.Pieces.front());
      if (Prefix.consume_back(Rest) && isWord(Prefix))
        Votes[Made.Pieces.front()][Prefix.str()] += Target == Made.Name ? 0 : 2;
      else if (StringRef(Target).starts_with(Swapped))
        ++Votes[Made.Pieces.front()][Swapped];
    }
    for (Span Where : Reserved)
      if (StringRef Old = Context.Files.text(Where);
          Where == Pasted.First && Old.starts_with_insensitive("cu"))
        Chosen.try_emplace(Where, "ported_" + Old.str());
    for (const auto &[Where, Counts] : Votes)
      Chosen.try_emplace(Where, llvm::max_element(Counts, less_second())->first);
  }

  static bool isSupport(StringRef Target) { return Target.starts_with("hipshift"); }

  /// Such an argument can be more than a word: `hip##call` makes `hipshift::f` of `shift::f`.
  static bool endsInArgument(const Paste &Pasted, const PastedName &Made) {
    return Made.Argument == 1 && Made.Pieces.size() == 2 && usesArgumentOnce(Pasted);
  }

  static bool isWord(StringRef Text) {
    return !Text.empty() && all_of(Text, [](char C) { return isAlnum(C) || C == '_'; });
  }

  std::string textOf(ArrayRef<Span> Pieces) {
    std::string Text;
    for (Span Piece : Pieces)
      Text += Chosen.try_emplace(Piece, Context.Files.text(Piece).str()).first->second;
    return Text;
  }

  /// An argument that the macro also uses on its own, or in another paste, must keep its text.
  static bool usesArgumentOnce(const Paste &Pasted) {
    const ScannedFile &Scan = Pasted.In->Scan;
    StringRef Parameter;
    for (uint32_t Index = Scan.tokenAt(Pasted.First.Begin);; Index += 2) {
      if (is_contained(Pasted.Defined->Parameters, Scan.text(Index)))
        Parameter = Scan.text(Index);
      if (!Scan.is(Index + 1, "##"))
        break;
    }
    unsigned Uses = 0;
    for (uint32_t Index = Pasted.Defined->Body.First; Index < Pasted.Defined->Body.End; ++Index)
      Uses += Scan.is(Index, Parameter) && !Scan.is(Index - 1, "#");
    return Uses == 1;
  }

  void fit(const Paste &Pasted, const PastedName &Made) {
    const NameRow *Row = Context.Tables.findName(Made.Name);
    if (Made.Pieces.empty())
      return;
    Span Place = Made.Pieces[std::max(Made.Argument, 0)];
    const Source &Around = Context.Code[Place.File];
    if (Row && !isAvailable(Context, *Row) &&
        !portMissingCode(Context, {&Around, Around.Scan.tokensIn(Place), Row}, Out))
      Out.error(Rule::UnsupportedApi, Place,
                "'" + Made.Name + "', which is pasted together here, has no HIP equivalent" +
                    (Row->Note.empty() ? "" : ": ") + Row->Note);
    std::string Target = targetOf(Pasted, Made);
    ArrayRef<Span> Pieces = Made.Pieces;
    StringRef Middle = Target;
    if (Made.Argument >= 0 && usesArgumentOnce(Pasted) &&
        Middle.consume_front(textOf(Pieces.take_front(Made.Argument))) &&
        Middle.consume_back(textOf(Pieces.drop_front(Made.Argument + 1))) &&
        (isWord(Middle) || (isSupport(Target) && endsInArgument(Pasted, Made))))
      Chosen.try_emplace(Place, Middle.str());
    bool NeedsHeader =
        Row && !Row->Header.empty() && StringRef(Target).contains_insensitive("hipshift");
    if (NeedsHeader)
      Headers.emplace(Place, Row->Header);
    std::string Result = textOf(Pieces);
    if (Result == Target || (Row && !isAvailable(Context, *Row)))
      return;
    const File &In = Pasted.In->file();
    Span Line = Pasted.In->Scan.Directives[Pasted.Defined->Directive].Lines;
    Change &Alias = Out.change(
        Rule::PastedName, ChangeKind::Rename,
        {Edit::insert(In.Id, Line.Begin, "#define " + Result + " " + Target + In.lineEnd())});
    if (NeedsHeader)
      Alias.needs(Row->Header);
  }

  const RuleContext &Context;
  Findings &Out;
  std::map<Span, std::string> Chosen;
  std::map<Span, StringRef> Headers;
};

} // namespace

void portPastedNames(const RuleContext &Context, Findings &Out) {
  PastePorter Porter(Context, Out);
  for (const Paste &Pasted : findPastes(Context))
    Porter.port(Pasted);
  Porter.finish();
}

} // namespace hipshift
