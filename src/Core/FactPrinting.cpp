// The text that --dump-facts prints.

#include "hipshift/Core/FactSet.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace hipshift {
namespace {

class Printer {
public:
  Printer(const FileSet &Files, raw_ostream &Out) : Files(Files), Out(Out) {}

  void printFact(StringRef Kind, StringRef MemberNames, const FactRecord &Record) {
    const Fact &Common = Record.Common;
    Rest = Record.Values;
    Home = NoFile;
    printPlace(Common.Where);
    Home = Common.Where.File;
    Out << ' ' << Kind << (MemberNames.empty() ? "" : " ");
    printMembers(MemberNames);
    if (Common.Unit != NoFile) {
      Out << " (" << Files[Common.Unit].DisplayPath << (Common.OnDevice ? ", device" : ", host");
      if (Common.Variant)
        Out << ", variant " << Common.Variant;
      if (Common.OlderRocm)
        Out << ", ROCm " << unsigned{Common.OlderRocm};
      Out << ')';
    }
    Out << '\n';
  }

private:
  /// Counting lines from the top of the file for each place would be quadratic.
  void printPosition(FileId Id, uint32_t Offset) {
    std::vector<uint32_t> &Starts = LineStarts[Id];
    StringRef Text = Files[Id].Text;
    if (Starts.empty()) {
      Starts.push_back(0);
      for (size_t End = Text.find('\n'); End != StringRef::npos; End = Text.find('\n', End + 1))
        Starts.push_back(End + 1);
    }
    const size_t Line = upper_bound(Starts, Offset) - Starts.begin();
    Out << Line << ':' << Offset - Starts[Line - 1] + 1;
  }

  void printPlace(Span Where) {
    if (!Where.valid()) {
      Out << "nowhere";
      return;
    }
    if (Where.File != Home)
      Out << Files[Where.File].DisplayPath << ':';
    printPosition(Where.File, Where.Begin);
    Out << '-';
    printPosition(Where.File, Where.End);
  }

  void printMembers(StringRef Names) {
    ListSeparator Space(" ");
    for (size_t Index = 0; !nameInList(Names, Index).empty(); ++Index) {
      Out << Space << nameInList(Names, Index) << '=';
      printValue();
    }
  }

  void printValue() {
    if (Rest.empty())
      return;
    const FactValue &Value = Rest.consume_front();
    switch (Value.Kind) {
    case FactValue::Tag::Absent:
      Out << "none";
      return;
    case FactValue::Tag::Flag:
      Out << toStringRef(Value.Number != 0);
      return;
    case FactValue::Tag::Number:
      Out << Value.Number;
      return;
    case FactValue::Tag::Choice:
      Out << Value.Text;
      return;
    case FactValue::Tag::Text:
      Out << '"';
      Out.write_escaped(Value.Text) << '"';
      return;
    case FactValue::Tag::Place:
      return printPlace(Value.Place);
    case FactValue::Tag::List:
      Out << '[';
      for (uint64_t Index = 0; Index < Value.Number && !Rest.empty(); ++Index) {
        Out << (Index == 0 ? "" : ", ");
        printValue();
      }
      Out << ']';
      return;
    case FactValue::Tag::Struct:
      Out << '{';
      printMembers(Value.Text);
      Out << '}';
      return;
    }
  }

  const FileSet &Files;
  raw_ostream &Out;
  ArrayRef<FactValue> Rest;
  FileId Home = NoFile; ///< The file of the fact's own place, whose path is not repeated.
  DenseMap<FileId, std::vector<uint32_t>> LineStarts;
};

} // namespace

std::string FactSet::print(const FileSet &Files) const {
  std::vector<std::pair<const Table *, const FactRecord *>> All;
  for (const Table &OfKind : Tables) {
    OfKind.sort();
    for (const FactRecord &Record : OfKind.Records)
      All.emplace_back(&OfKind, &Record);
  }
  // The pointers are into sorted arrays, so they break ties by kind and then by members.
  llvm::sort(All, [](const auto &A, const auto &B) {
    return std::pair(A.second->Common.Where.start(), A) <
           std::pair(B.second->Common.Where.start(), B);
  });
  std::string Text;
  raw_string_ostream Out(Text);
  Printer Lines(Files, Out);
  for (auto [OfKind, Record] : All)
    Lines.printFact(OfKind->Kind, OfKind->MemberNames, *Record);
  return Text;
}

} // namespace hipshift
