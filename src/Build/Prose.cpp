#include "Prose.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hipshift {

Span withItsComment(const File &In, Span Lines, uint32_t Earliest) {
  StringRef Text = In.Text;
  auto LineBefore = [&](uint32_t Start) {
    return Start > In.contentStart() ? Text.slice(lineStart(Text, Start - 1), Start) : StringRef();
  };
  StringRef Next = Text.slice(Lines.End, nextLineStart(Text, Lines.End)).trim();
  // A comment may head a whole group, which goes on after these lines.
  bool EndsGroup = Next.empty() || Next.starts_with("#") || Next.starts_with_insensitive("end") ||
                   Next.starts_with_insensitive("else");
  uint32_t First = Lines.Begin;
  bool IsPlain = true;
  for (StringRef Line; EndsGroup && (Line = LineBefore(First)).ltrim().starts_with("#");) {
    First -= Line.size();
    // A ruled line makes it a heading, and a bracket or a backslash ties it to other lines.
    IsPlain &= any_of(Line, isAlpha) && !Line.contains("##") && !Line.contains("#[") &&
               !Line.contains("]]") && !Line.contains("]=");
  }
  if (IsPlain && First >= Earliest && First > In.contentStart() &&
      !LineBefore(First).rtrim().ends_with("\\"))
    Lines.Begin = First;
  if (Lines.Begin > In.contentStart() && Next.empty() && LineBefore(Lines.Begin).trim().empty())
    Lines.End = nextLineStart(Text, Lines.End);
  return Lines;
}

bool tellsOfLack(StringRef Message) {
  static const Regex Lack("not? .*(found|find|detected|installed)|n't (be )?f[io]u?nd|"
                          "(unable|failed) to (find|locate)|missing|install |is required",
                          Regex::IgnoreCase);
  return Lack.match(Message);
}

std::string inHipsWords(StringRef Message) {
  static const Regex Toolkit(
      "(^|[ \"'/])(nvcc|NVCC|(NVIDIA )?(CUDA|Cuda)( ?[Tt]oolkit| SDK)?"
      "(( >=| version)? ([0-9]+\\.[0-9]+\\+?|\\$\\{[A-Za-z_]*MIN[A-Za-z_]*\\})"
      "( or (later|newer|higher))?)?)($|[ \"'!,;:]|\\\\n|\\.($|[ \\\"]))");
  std::string Result;
  for (SmallVector<StringRef> Found; Toolkit.match(Message, &Found);) {
    StringRef Old = Found[2];
    Result.append(Message.begin(), Old.begin());
    if (!Found[5].empty() && StringRef(Result).ends_with("the ")) // ROCm takes no article.
      Result.resize(Result.size() - strlen("the "));
    bool IsCompiler = Old.equals_insensitive("nvcc");
    Result += Found[1] == "/" && !IsCompiler ? Old
              : IsCompiler                   ? "amdclang++"
              : Found[5].empty()             ? "HIP"
                                             : "ROCm";
    Message = Message.substr(Old.end() - Message.begin());
  }
  return Result + Message.str();
}

} // namespace hipshift
