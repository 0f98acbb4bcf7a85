#include "Bindings.h"
#include "Build/Probes.h"
#include "Build/Tables.h"
#include "Statements.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Project/SideTexts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hipshift {
using namespace fortran;
namespace {

struct CallRow {
  GlobPattern Name;
  StringRef Parameters;
  StringRef Call;
};

const CallRow *findCall(StringRef Name) {
  static const std::vector<CallRow> Rows =
      readRows("fortran-calls.tsv", {"name", "parameters", "call"}, [](Cells Row) {
        return CallRow{cantFail(GlobPattern::create(Row[0], /*MaxSubPatterns=*/64)), Row[1],
                       Row[2]};
      });
  auto Found = find_if(Rows, [&](const CallRow &Row) { return Row.Name.match(Name); });
  return Found == Rows.end() ? nullptr : &*Found;
}

bool isNameCharacter(char C) { return isAlnum(C) || C == '_'; }

/// The text of the strings, joined by `//`, that start at At. End is set to just past the last.
std::string literalAt(StringRef Text, size_t At, size_t &End) {
  std::string Value;
  for (End = At; At < Text.size() && (Text[At] == '"' || Text[At] == '\''); At = End + 2) {
    size_t Close = Text.find(Text[At], At + 1);
    if (Close == StringRef::npos)
      break;
    Value += Text.slice(At + 1, Close);
    End = Close + 1;
    if (!Text.substr(End).starts_with("//"))
      break;
  }
  return StringRef(Value).trim().str();
}

/// A function with the toolkit's name and its meaning of numbers, which calls HIP's.
std::string definitionOf(const NameRow &Row, const CallRow &How) {
  if (How.Parameters.empty())
    return ("HIPSHIFT_FORTRAN_ALIAS(" + Row.Name + ", " + Row.Target + ")\n").str();
  std::vector<std::string> Parameters, Arguments;
  for (StringRef Type : split(How.Parameters, ',')) {
    std::string Name = "p" + utostr(Parameters.size() + 1);
    StringRef Converter = StringSwitch<StringRef>(Type)
                              .Case("*", "Pointer")
                              .Case("op", "Operation")
                              .Case("fill", "Fill")
                              .Case("side", "Side")
                              .Case("diag", "Diagonal")
                              .Case("plan", "Plan")
                              .Case("plan*", "NewPlan")
                              .Default("");
    Parameters.push_back((Converter.empty()     ? Type
                          : Type.ends_with("*") ? "void*"
                                                : "int")
                             .str() +
                         " " + Name);
    Arguments.push_back(
        Converter.empty() ? Name : ("hipshift::fortran::" + Converter + "{" + Name + "}").str());
  }
  return ("HIPSHIFT_FORTRAN_FUNCTION(" + Row.Name + ", " + join(Parameters, ", ") +
          ") {\n  return " +
          (How.Call.empty() ? (Row.Target + "(" + join(Arguments, ", ") + ")").str()
                            : How.Call.str()) +
          ";\n}\n")
      .str();
}

class FortranPorter {
public:
  FortranPorter(BuildContext &Context, Findings &Out) : Context(Context), Out(Out) {}

  void port(const File &Source) {
    std::vector<Statement> All = statementsOf(Source);
    // The constants that give a binding its name.
    std::set<std::string> Labels;
    for (const Statement &Next : All)
      if (std::string Lower = StringRef(Next.Text).lower();
          StringRef(Lower).contains("bind(c,name="))
        Labels.insert(
            StringRef(Lower).split("bind(c,name=").second.take_while(isNameCharacter).str());
    bool IsCudaFortran = false;
    for (const Statement &Next : All) {
      std::string Lower = StringRef(Next.Text).lower();
      static const Regex Extension(
          R"(^use(,[a-z_]+)?(::)?(cudafor|cudadevice)(,|$)|^!\$cuf|attributes\((global|device|host,device)\)|^call[a-z0-9_]+<<<)");
      if (Extension.match(Lower) && !std::exchange(IsCudaFortran, true))
        refuse(Next.place(Source.Id, 0, Next.Text.size()),
               "this is CUDA Fortran, which no compiler builds for AMD; write its kernels in HIP, "
               "and call them through bind(c) or hipfort");
      for (size_t At = 0; (At = Lower.find('=', At)) != std::string::npos; ++At) {
        StringRef Before = StringRef(Lower).take_front(At);
        size_t Start = Before.size();
        while (Start > 0 && isNameCharacter(Before[Start - 1]))
          --Start;
        bool IsConstant =
            StringRef(Lower).contains("parameter") || StringRef(Lower).starts_with("enumerator");
        if (Before.ends_with("bind(c,name") ||
            (IsConstant && Labels.count(Before.substr(Start).str())))
          portLabel(Source, Next, At + 1);
        else if (IsConstant && Start < At)
          checkConstant(Source, Next, Start, At);
      }
    }
  }

  void finish() {
    for (const auto &[Host, Names] : Defined)
      addDefinitions(Host, Names);
  }

private:
  void refuse(Span Where, const Twine &Message) { Out.error(Rule::FortranBinding, Where, Message); }

  /// A constant with one of the toolkit's names holds CUDA's number for it.
  void checkConstant(const File &Source, const Statement &Next, size_t Begin, size_t End) {
    StringRef Name = StringRef(Next.Text).slice(Begin, End);
    const NameRow *Row = Context.Tables.findName(Name);
    Row = Row ? Row : Context.Tables.findName(Name.upper());
    // The functions that the port defines convert these, and no other that is ported takes one.
    if (!Row || Row->State != Status::Renumbered ||
        (!Row->Name.contains("STATUS") && !Row->Name.contains("Error")))
      return;
    if (StringRef(StringRef(Source.Text).lower()).count(Name.lower()) > 1)
      Out.warning(Rule::FortranBinding, Next.place(Source.Id, Begin, End),
                  "HIP returns another number for '" + Name + "'; give it that of " + Row->Target);
  }

  void portLabel(const File &Source, const Statement &Next, size_t At) {
    size_t End = At;
    std::string Name = literalAt(Next.Text, At, End);
    if (!ownerOfFunction(Context.Tables, Name))
      return;
    Span Where = Next.place(Source.Id, At, End);
    const NameRow *Row = Context.Tables.findName(Name);
    const CallRow *How = findCall(Name);
    if (!Row || Row->State == Status::Unsupported) {
      Row = Row ? Row : Context.Tables.findPrefix(Name);
      return refuse(Where, "'" + Name + "' has no counterpart in ROCm: " + Row->Note);
    }
    if (!How || (How->Parameters.empty() && Row->Target.contains("::")))
      return refuse(Where, "HIP's counterpart of '" + Name +
                               "' may read its numbers or records "
                               "differently; call it from a function in a .cu file, and bind that");
    if (Row->Target == Name)
      return;
    // A longer name may push the end of the line past the last column.
    size_t Line = nextLineStart(Source.Text, Where.End) - lineStart(Source.Text, Where.Begin);
    bool Fits = Row->Target.size() <= Name.size() ||
                Line + Row->Target.size() - Name.size() <= (isFixedForm(Source) ? 72 : 132);
    if (How->Parameters.empty() && !Context.Options.KeepCuda && Fits)
      Out.change(Rule::FortranBinding, ChangeKind::Rename,
                 Edit::replace(Where, Twine(Next.Text[At]) + Row->Target + Twine(Next.Text[At])));
    else
      define(Source, Where, *Row);
  }

  /// The HIP sources nearest to the Fortran are those most likely to be linked with it.
  void define(const File &Source, Span Where, const NameRow &Row) {
    std::set<FileId> Built;
    for (const Unit &Known : Context.Model.Units)
      Built.insert(Known.File);
    std::map<std::pair<bool, size_t>, std::vector<FileId>> ByDistance;
    for (const auto &[Id, Needs] : Context.Sources)
      if (Needs.UsesHip && Needs.Lang != Language::C && !Context.Files[Id].IsTemplate)
        ByDistance[{!Built.count(Id),
                    StringRef(pathFrom(sys::path::parent_path(Source.Path), Context.Files[Id].Path))
                        .count('/')}]
            .push_back(Id);
    if (ByDistance.empty())
      return refuse(
          Where, "the port must define '" + Row.Name +
                     "' for this binding, and the "
                     "project has no CUDA source to hold it; add an empty .cu file to the program");
    for (FileId Id : ByDistance.begin()->second)
      Defined[Id][Row.Name] = &Row;
  }

  void addDefinitions(FileId Id, const std::map<StringRef, const NameRow *> &Names) {
    const File &Host = Context.Files[Id];
    std::string Plain = Host.Path;
    std::replace_if(Plain.begin(), Plain.end(), [](char C) { return !isAlnum(C); }, '_');
    std::string Path = joinPaths(SupportFolder, "fortran-" + Plain + ".h");
    std::string Include = "#include \"" + pathFrom(sys::path::parent_path(Host.Path), Path) + "\"";
    std::string End = Host.lineEnd().str();
    Change &Added = Out.change(Rule::FortranBinding, ChangeKind::Portable, {});
    Added.needs("hipshift/fortran.h");
    if (!StringRef(Host.Text).contains(Include))
      Added.Edits.push_back(
          Edit::insert(Id, static_cast<uint32_t>(Host.Text.size()),
                       (StringRef(Host.Text).ends_with("\n") ? "" : End) + End + Include + End));
    else
      Added.Edits.push_back(Edit::insert(Id, 0, ""));
    std::set<std::string> Headers{"#include \"fortran.h\"\n"};
    std::string Definitions;
    for (const NameRow *Row : make_second_range(Names)) {
      const CallRow &How = *findCall(Row->Name);
      if (Row->Owner->Name == "cublas" || Row->Owner->Name == "cufft")
        Headers.insert(
            ("#include <" + Row->Owner->Libs[0] + "/" + Row->Owner->Libs[0] + ".h>\n").str());
      if (!How.Parameters.empty() && Row->Target.contains("::")) {
        Added.needs(Row->Header);
        Headers.insert(("#include \"" + sys::path::filename(Row->Header) + "\"\n").str());
      }
      Context.Sources[Id].Libraries.insert(Row->Owner->Name.str());
      Definitions += definitionOf(*Row, How);
    }
    Out.NewFiles[Path] = {
        "// Generated by hipshift: the toolkit's functions that the project's Fortran binds.\n"
        "// SPDX-License-Identifier: MIT-0\n\n"
        "#if defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_DEVICE_COMPILE__)\n" +
        join(Headers, "") + "\n" + Definitions + "#endif\n"};
  }

  BuildContext &Context;
  Findings &Out;
  std::map<FileId, std::map<StringRef, const NameRow *>>
      Defined; ///< By the source that holds them.
};

} // namespace

void portFortran(BuildContext &Context, Findings &Out) {
  FortranPorter Porter(Context, Out);
  for (const File &Source : Context.Files)
    if (Source.Kind == FileKind::Other && isFortran(Source.Path) &&
        any_of(std::array{"cu", "nvtx", "nccl", "attributes"},
               [&](StringRef Sign) { return StringRef(Source.Text).contains_insensitive(Sign); }))
      Porter.port(Source);
  Porter.finish();
}

} // namespace hipshift
