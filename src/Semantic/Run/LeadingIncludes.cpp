#include "LeadingIncludes.h"
#include "hipshift/Mappings/Dialect.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

/// Each level of sharing is a process, which waits for those under it.
constexpr size_t MostIncludes = 64;

/// The words of each directive before the first line of code. A line's first word is `#`.
static std::vector<SmallVector<StringRef, 4>> openingDirectives(StringRef Text) {
  clang::LangOptions Language;
  Language.LineComment = true;
  clang::Lexer Raw({}, Language, Text.begin(), Text.begin(), Text.end());
  std::vector<SmallVector<StringRef, 4>> Lines;
  for (clang::Token Next; Raw.LexFromRawLexer(Next), Next.isNot(clang::tok::eof);) {
    if (Next.isAtStartOfLine() || Lines.empty()) {
      if (Next.isNot(clang::tok::hash) || Lines.size() > MostIncludes)
        break;
      Lines.emplace_back();
    }
    Lines.back().emplace_back(Raw.getBufferLocation() - Next.getLength(), Next.getLength());
  }
  return Lines;
}

const LeadingIncludes::Opening &LeadingIncludes::openingOf(const std::string &Path) {
  auto [Known, IsNew] = Openings.try_emplace(Path);
  Opening &Own = Known->second;
  if (!IsNew)
    return Own;
  auto Buffer = Files.getBufferForFile(Path);
  if (!Buffer)
    return Own;
  auto Lines = openingDirectives((*Buffer)->getBuffer());
  for (size_t Index = 0; Index < Lines.size() && Lines[Index].size() >= 3; ++Index) {
    ArrayRef<StringRef> Words = Lines[Index];
    StringRef Rest(Words[2].begin(), Words.back().end() - Words[2].begin());
    bool IsName = ((Rest.front() == '"' && Words.size() == 3) ||
                   (Rest.front() == '<' && Rest.find('>') == Rest.size() - 1)) &&
                  Rest.size() > 2 && !Rest.contains('\\');
    bool OpensGuard = Words[1] == "ifndef" && Own.Guard.empty() && Own.Operands.empty() &&
                      Index + 1 < Lines.size() && Lines[Index + 1].size() >= 3 &&
                      Lines[Index + 1][1] == "define" && Lines[Index + 1][2] == Rest;
    if (Words[1] == "include" && IsName) {
      Own.Operands.push_back(Rest.str());
    } else if (OpensGuard) {
      Own.Guard = Rest;
      ++Index;
    } else if (Words[1] != "pragma" || Rest != "once") {
      break;
    }
  }
  return Own;
}

const Observation &LeadingIncludes::look(const std::string &Path) {
  auto [Known, IsNew] = Looked.try_emplace(Path);
  if (IsNew)
    Known->second = Files.observe(Path, /*WithText=*/false);
  return Known->second;
}

bool LeadingIncludes::holds(StringRef Folder, StringRef Name) {
  return look(joinPaths(Folder, Name)).Found == Observation::Present;
}

std::optional<StringRef> LeadingIncludes::search(StringRef Name, const ParseJob &Job) {
  auto Holds = [&](StringRef Folder) { return holds(Folder, Name); };
  const std::vector<std::string> &Named = Job.What.Flags.IncludeFolders;
  if (auto Found = find_if(Named, Holds); Found != Named.end())
    return *Found;
  auto Late = find_if(Job.InferredFolders, Holds);
  if (Late == Job.InferredFolders.end())
    return std::nullopt;
  // The system's folders are spelled with `..` after links, which only the disk can resolve.
  auto Shadows = [&](StringRef Folder) {
    return !Folder.empty() && look((Folder + "/" + Name).str()).Found == Observation::Present;
  };
  if (Tools.SystemFolders.empty() || any_of(split(Tools.SystemFolders, '\n'), Shadows) ||
      Shadows(Tools.release(Job.What.Rocm).Root + "/include"))
    return std::nullopt;
  return *Late;
}

struct LeadingIncludes::Walk {
  const ParseJob &Job;
  const StringSet<> &Precompiled;
  std::vector<LeadingInclude> Found = {};
  StringSet<> Seen = {};
  bool Stopped = false;
};

void LeadingIncludes::follow(const std::string &Path, Walk &Unit) {
  for (StringRef Operand : openingOf(Path).Operands) {
    StringRef Name = Operand.drop_front().drop_back();
    StringRef Beside = sys::path::parent_path(Path);
    bool IsBeside = Operand.front() == '"' && holds(Beside, Name);
    std::optional<StringRef> Folder = IsBeside ? Beside : search(Name, Unit.Job);
    bool IsFound = Folder.has_value();
    LeadingInclude Next{("<" + Name + ">").str(), {}, {}, Unit.Found.size()};
    Next.IsStandard = !IsFound && findSystemHeader(Name);
    FileId Own = IsFound ? look(joinPaths(*Folder, Name)).File : NoFile;
    // `#include_next` goes by the folder in which its file was found, so Clang must do the search.
    if (IsBeside || (Own != NoFile && !StringRef(Text.Files[Own].Text).contains("include_next"))) {
      Next.Path = joinPaths(*Folder, Name);
      Next.Operand = '"' + Next.Path + '"';
    }
    if ((!IsFound && Unit.Precompiled.contains(Name)) || !Unit.Seen.insert(Next.Operand).second)
      continue;
    Unit.Stopped |= Unit.Seen.size() > MostIncludes ||
                    StringRef(Next.Operand).drop_front().drop_back().find_first_of("\">\\\r\n") !=
                        StringRef::npos;
    if (!Unit.Stopped && !Next.Path.empty()) {
      Next.Guard = openingOf(Next.Path).Guard;
      size_t Before = Unit.Found.size();
      follow(Next.Path, Unit);
      // What it includes cannot go first unless it is in the list itself, to be checked.
      if (Unit.Stopped)
        Unit.Found.resize(Before);
    }
    if (Unit.Stopped)
      return;
    Unit.Found.push_back(std::move(Next));
  }
}

std::vector<LeadingInclude> LeadingIncludes::of(const ParseJob &Job,
                                                const StringSet<> &Precompiled) {
  std::string Path = Text.Files.absolutePath(Text.Files[Job.What.File].Path);
  Walk Unit{Job, Precompiled};
  if (openingOf(Path).Guard.empty())
    follow(Path, Unit);
  return std::move(Unit.Found);
}

} // namespace hipshift
