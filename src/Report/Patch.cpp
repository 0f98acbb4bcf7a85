#include "hipshift/Core/LineDiff.h"
#include "hipshift/Report/Reports.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

constexpr size_t ContextLines = 3;

/// A name as git writes it: in C's quotes, if it holds anything unusual.
static std::string gitName(const std::string &Name) {
  auto IsPlain = [](char C) { return isPrint(C) && C != '"' && C != '\\'; };
  if (all_of(Name, IsPlain))
    return Name;
  std::string Quoted;
  raw_string_ostream(Quoted).write_escaped(Name);
  return '"' + Quoted + '"';
}

static void printLines(raw_ostream &Out, char Sign, ArrayRef<StringRef> Lines, size_t Begin,
                       size_t End) {
  for (StringRef Line : Lines.slice(Begin, End - Begin))
    Out << Sign << Line << (Line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

static void printGroup(raw_ostream &Out, ArrayRef<Hunk> Group, ArrayRef<StringRef> Old,
                       ArrayRef<StringRef> New) {
  size_t Lead = std::min(ContextLines, Group.front().OldBegin);
  size_t Trail = std::min(ContextLines, Old.size() - Group.back().OldEnd);
  auto Range = [&](size_t Begin, size_t End) {
    size_t Count = End - Begin + Lead + Trail;
    return utostr(Begin - Lead + (Count != 0)) + "," + utostr(Count);
  };
  Out << "@@ -" << Range(Group.front().OldBegin, Group.back().OldEnd) << " +"
      << Range(Group.front().NewBegin, Group.back().NewEnd) << " @@\n";
  size_t Next = Group.front().OldBegin - Lead;
  for (const Hunk &Each : Group) {
    printLines(Out, ' ', Old, Next, Each.OldBegin);
    printLines(Out, '-', Old, Each.OldBegin, Each.OldEnd);
    printLines(Out, '+', New, Each.NewBegin, Each.NewEnd);
    Next = Each.OldEnd;
  }
  printLines(Out, ' ', Old, Next, Next + Trail);
}

static void printFilePatch(raw_ostream &Out, const OutputFile &Output, const File *Source) {
  std::string From = gitName("a/" + Output.Path);
  std::string To = gitName("b/" + Output.Path);
  Out << "diff --git " << From << ' ' << To << '\n';
  if (!Source)
    Out << "new file mode " << (Output.Mode & 0100 ? "100755" : "100644") << '\n';
  std::vector<StringRef> Old = splitLines(Source ? StringRef(Source->Text) : "");
  std::vector<StringRef> New = splitLines(*Output.Text);
  std::vector<Hunk> Hunks = diffLines(Old, New);
  if (Hunks.empty())
    return;
  StringRef NameEnd = StringRef(Output.Path).contains(' ') ? "\t\n" : "\n";
  Out << "--- " << (Source ? From + NameEnd.str() : "/dev/null\n") << "+++ " << To << NameEnd;
  for (ArrayRef<Hunk> Rest = Hunks; !Rest.empty();) {
    size_t Count = 1;
    while (Count < Rest.size() && Rest[Count].OldBegin - Rest[Count - 1].OldEnd <= 2 * ContextLines)
      ++Count;
    printGroup(Out, Rest.take_front(Count), Old, New);
    Rest = Rest.drop_front(Count);
  }
}

void printPatch(raw_ostream &Out, const Port &Made) {
  for (const OutputFile &Output : Made.Outputs) {
    const File *Source = Output.Source == NoFile ? nullptr : &Made.Files[Output.Source];
    if (Output.Text && (!Source || Source->Text != *Output.Text))
      printFilePatch(Out, Output, Source);
  }
}

} // namespace hipshift
