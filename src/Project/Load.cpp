#include "hipshift/Project/Load.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Project/CudaSigns.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include <array>

using namespace llvm;

namespace hipshift {

static bool opensBlock(const File &In, StringRef Keyword) {
  if (In.Kind == FileKind::CMake)
    return Keyword.equals_insensitive("if");
  if (In.Kind == FileKind::Makefile)
    return is_contained({"ifeq", "ifneq", "ifdef", "ifndef"}, Keyword);
  return In.isCode() && is_contained({"if", "ifdef", "ifndef"}, Keyword);
}

/// Counts tokens, as a table of strings may hold any number of brackets that nothing closes.
static bool nestsTooDeep(const File &Candidate) {
  namespace tok = clang::tok;
  StringRef Text = Candidate.Text;
  if (count_if(Text, [](char C) { return C == '(' || C == '[' || C == '{' || C == '\n'; }) <=
      MaxNesting)
    return false;
  clang::LangOptions Options;
  Options.CPlusPlus = Options.CPlusPlus11 = Options.CPlusPlus14 = true;
  Options.LineComment = Options.RawStringLiterals = true;
  clang::Lexer Lexer({}, Options, Text.begin(), Text.begin(), Text.end());
  std::array<unsigned, 4> Depths = {};
  auto Step = [&](size_t Kind, bool Opens, bool Closes) {
    Depths[Kind] += Opens;
    Depths[Kind] -= Closes && Depths[Kind] != 0;
    return Depths[Kind] > MaxNesting;
  };
  bool AfterHash = false;
  for (clang::Token Raw; Lexer.LexFromRawLexer(Raw), Raw.isNot(tok::eof);) {
    bool MayBeKeyword = Candidate.isCode() ? AfterHash : Raw.isAtStartOfLine();
    StringRef Keyword = MayBeKeyword && Raw.is(tok::raw_identifier) ? Raw.getRawIdentifier() : "";
    if (Step(0, Raw.is(tok::l_paren), Raw.is(tok::r_paren)) ||
        Step(1, Raw.is(tok::l_square), Raw.is(tok::r_square)) ||
        Step(2, Raw.is(tok::l_brace), Raw.is(tok::r_brace)) ||
        (!Keyword.empty() &&
         Step(3, opensBlock(Candidate, Keyword), Keyword.equals_insensitive("endif"))))
      return true;
    AfterHash = Raw.is(tok::hash) && Raw.isAtStartOfLine();
  }
  return false;
}

/// Headers such as Visual Studio's resource.h are UTF-16, and have nothing to port.
static bool holdsWideCuda(const File &Candidate) {
  std::string Narrow = Candidate.Text;
  erase(Narrow, '\0');
  return Candidate.Kind != FileKind::Header || findCudaCode(Narrow, CudaCode::Any) ||
         StringRef(Narrow).contains_insensitive("cuda");
}

static std::optional<Diagnostic> findRefusal(const File &Candidate) {
  StringRef Text = Candidate.Text;
  if (Text.size() > MaxFileBytes)
    return Diagnostic::about(Severity::Failure, Rule::FileLimit, Candidate.DisplayPath,
                             "the file is larger than " + Twine(MaxFileBytes >> 20) +
                                 " MiB and is not ported; split it, or --exclude it if it holds no "
                                 "CUDA");
  if (hasUTF16ByteOrderMark({Text.data(), Text.size()}) || Text.take_front(4).contains('\0'))
    return Diagnostic::about(holdsWideCuda(Candidate) ? Severity::Error : Severity::Warning,
                             Rule::FileEncoding, Candidate.DisplayPath,
                             "the file is UTF-16, UTF-32 or binary, which Clang cannot read, and "
                             "is not ported; save it as UTF-8");
  if (nestsTooDeep(Candidate))
    return Diagnostic::about(Severity::Failure, Rule::FileLimit, Candidate.DisplayPath,
                             "brackets or conditional blocks nest more than " + Twine(MaxNesting) +
                                 " deep, and the file is not ported; flatten them, or --exclude it "
                                 "if it holds no CUDA");
  return std::nullopt;
}

Expected<std::optional<Diagnostic>> loadText(File &Into, StringRef Path) {
  if (Error Bad = readStart(Path, MaxFileBytes + 1).moveInto(Into.Text))
    return Bad;
  std::optional<Diagnostic> Refusal = findRefusal(Into);
  if (Refusal)
    std::string().swap(Into.Text);
  return Refusal;
}

static void reportMergeMarkers(const File &Loaded, std::vector<Diagnostic> &Diagnostics) {
  constexpr StringLiteral Opening = "<<<<<<< ";
  StringRef Text = Loaded.Text;
  for (size_t At = Text.find(Opening); At != StringRef::npos; At = Text.find(Opening, At + 1)) {
    if (At != Loaded.contentStart() && Text[At - 1] != '\n')
      continue;
    size_t Closing = Text.find("\n>>>>>>> ", At);
    if (Closing == StringRef::npos)
      return;
    auto Begin = static_cast<uint32_t>(At);
    Diagnostics.push_back(Diagnostic::error(Rule::MergeMarker, {Loaded.Id, Begin, Begin + 7},
                                            "a merge left a conflict here; resolve it"));
    At = Closing;
  }
}

void reportDamage(const File &Loaded, std::vector<Diagnostic> &Diagnostics) {
  reportMergeMarkers(Loaded, Diagnostics);
  StringRef Text = StringRef(Loaded.Text).rtrim();
  if (Loaded.Kind != FileKind::Link && !Text.contains('\n') && Text.contains('\r'))
    Diagnostics.push_back(Diagnostic::about(
        Severity::Warning, Rule::FileEncoding, Loaded.DisplayPath,
        "lines end in CR alone, so the file counts as one line and edits may be missed or "
        "misplaced; save it with LF or CRLF"));
}

} // namespace hipshift
