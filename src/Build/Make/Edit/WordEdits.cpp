#include "WordEdits.h"
#include "Build/Make/Evaluate/Variables.h"
#include "Build/Prose.h"
#include "Tidy.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::make {
namespace {

bool namesArchitecture(StringRef Value) {
  return (Value.consume_front("sm_") || Value.consume_front("compute_") || Value == "native") &&
         all_of(Value, isAlnum);
}

/// Is the shell asked only where nvcc is?
bool findsNvcc(StringRef Script) {
  std::vector<Command> Commands = splitCommands(Script, Reader::Make);
  return !Commands.empty() &&
         is_contained({"which", "command", "type"}, Commands.front().Words.front().Text) &&
         isNvcc(programNamed(Commands.front().Words.back().Text)) &&
         (Commands.size() == 1 || (Commands.size() == 2 && Commands[1].text() == "true"));
}

class FamilyEditor {
public:
  FamilyEditor(const BuildContext &Context, const Tree &Project, const Family &Group)
      : Context(Context), Project(Project), Group(Group),
        Words(Context.Tables, Group.Values, Rules, MakeSpellings, Result) {
    Rules.KeepCuda = Context.Options.KeepCuda;
    Rules.Files = &Context.Files;
    Rules.KeepHostCompiler = nvccGetsHostSources();
    Rules.KeepFlags = !Rules.KeepCuda && any_of(Group.Sites, [](const Site &Each) {
      return Each.Text.ends_with(SupportMakefile);
    });
    if (Rules.KeepCuda)
      findSwitchedStatements();
    else if (!Rules.KeepFlags)
      findArchitectureVariables();
  }

  WordEdits edit() {
    for (const Site &Each : Group.Sites)
      if (!ForHip.count(Each.Owner) && !ForCuda.count(Each.Owner))
        editSite(Each);
    if (!Result.Edits.empty())
      append_range(Result.Edits, Messages);
    addDefaults(Tidy(Group, Rules.KeepCuda, ForCuda, Result));
    return std::move(Result);
  }

  std::vector<std::vector<std::string>> nvccWords() {
    for (const Site &Each : Group.Sites)
      if (!ForCuda.count(Each.Owner))
        editSite(Each);
    return std::move(Result.NvccWords);
  }

private:
  bool nvccGetsHostSources() const {
    for (const Evaluation *Run : Group.Runs)
      for (const Invocation &Each : Run->Invocations)
        if (takesNvccFlags(Each.Tool) &&
            any_of(Each.Units, [](const Unit &Source) { return Source.Lang != Language::Hip; }))
          return true;
    return false;
  }

  /// Finds the variables that serve only as in `-arch=$(ARCH)`, so that users can still set them.
  void findArchitectureVariables() {
    std::map<StringRef, size_t> Uses;
    for (const Site &Each : Group.Sites) {
      for (const Command &Line : splitCommands(Each.Text, Reader::Make)) {
        if (!Group.Values.destinationOf(Line.Words, Group.destinationOf(Each)).onlyNvcc())
          continue;
        for (const NvccOption &Option : translateNvccFlags(Line.texts(), Context.Tables))
          if (auto Ref = soleReference(Option.Value); Ref && Option.is("--gpu-architecture"))
            if (auto Found = Group.Mentions.find(Ref->name()); Found != Group.Mentions.end())
              ++Uses[Found->first];
      }
    }
    for (auto [Name, Count] : Uses)
      if (Count == Group.Mentions.at(Name).size() && Group.Values.Table.count(Name) &&
          all_of(Group.Sites, [Name = Name](const Site &Each) {
            return Each.Name != Name || namesArchitecture(Each.Text);
          }))
        Rules.ArchitectureVariables.insert(Name);
  }

  /// Finds what an earlier run put under the switch.
  void findSwitchedStatements() {
    std::string Switch = "$(" + Context.Options.Switch + ")";
    for (FileId Id : Group.Makefiles) {
      SmallVector<std::set<const Statement *> *> Arms{nullptr};
      for (const Statement &Next : Project.makefiles().at(Id).Statements) {
        if (Next.Kind == StatementKind::If)
          Arms.push_back(Next.Value == "(" + Switch + ",ON)" ? &ForHip : nullptr);
        else if (Next.Kind == StatementKind::Else && Arms.back())
          Arms.back() = &ForCuda;
        else if (Next.Kind == StatementKind::Endif)
          Arms.pop_back();
        for (std::set<const Statement *> *Arm : Arms)
          if (Arm)
            Arm->insert(&Next);
        if (Next.Value.contains("$(filter ON," + Switch))
          ForCuda.insert(&Next);
      }
    }
  }

  void editSite(const Site &Each) {
    size_t KnownRemarks = Result.Remarks.size();
    if (Each.Kind == Site::Value && Rules.ArchitectureVariables.count(Each.Name)) {
      Result.Edits.push_back({Each.Text, MakeSpellings.Architectures.str()});
    } else if (Each.Kind == Site::Value && Group.Values.isToolkitRoot(Each.Name)) {
      if (Each.Text != MakeSpellings.Rocm)
        Result.Edits.push_back(
            {Each.Text, (Each.Owner->Operator == "!=" ? "echo " : "") + MakeSpellings.Rocm.str()});
    } else if (Each.Kind == Site::Test) {
      editTest(Each);
    } else {
      editText(Each.Text, Group.destinationOf(Each));
    }
    // What a recipe asks only shows on the screen. What a test asks decides what is built.
    for (Remark &New : MutableArrayRef(Result.Remarks).drop_front(KnownRemarks))
      if (New.Id == Rule::ToolkitProbe && Each.Kind != Site::Recipe && !Group.isOnlyShown(Each))
        New.Level = Severity::Error;
    auto IsIdle = [&](const Remark &New) {
      // The other queries list everything, and a filter after them says what is looked for.
      StringRef Asked = New.Where.starts_with("pkg") ? New.Where : Each.Text;
      return New.Id == Rule::ToolkitProbe && !Asked.contains_insensitive("cuda") &&
             !Asked.contains_insensitive("nvidia") && !Asked.contains("deviceQuery");
    };
    Result.Remarks.erase(
        std::remove_if(Result.Remarks.begin() + KnownRemarks, Result.Remarks.end(), IsIdle),
        Result.Remarks.end());
  }

  void editTest(const Site &Test) {
    editReferences(Test.Text, {});
    if (auto Operands = comparedOperands(Test.Text)) {
      editComparison(Operands->first, Operands->second);
      editComparison(Operands->second, Operands->first);
    }
  }

  /// Keeps a test of the compiler's name true, now that the variable holds another.
  void editComparison(StringRef Literal, StringRef Other) {
    StringRef Name = trimBlanks(Literal).trim('"');
    // In `ifeq ($(wildcard PATH),PATH)`, both paths must change.
    if (!Name.empty() && Other.contains(("wildcard " + Name + ")").str()))
      return editText(Name, {false, true, false, true});
    if (Name.contains('$') || !isNvcc(programNamed(Name)))
      return;
    bool NamesCompiler = false;
    forAllReferences(Other, [&](const Reference &Ref) {
      NamesCompiler |= any_of(Group.Sites, [&](const Site &Each) {
        return Each.Kind == Site::Value && Each.Name == Ref.name() &&
               Group.destinationOf(Each).Runs &&
               Group.Values.mayRun({Each.Text, Each.Text.str()}, isNvcc);
      });
    });
    if (NamesCompiler)
      Result.Edits.push_back(
          {Name, Other.contains("notdir") ? "hip-cc" : MakeSpellings.Compiler.str()});
  }

  void editText(StringRef Text, Destination To) {
    for (const Command &Line : splitCommands(Text, Reader::Make)) {
      Words.edit(Line, To);
      size_t Index = Group.Values.programIndex(Line.Words);
      Destination Own = Group.Values.destinationOf(Line.Words, To);
      for (auto [At, Each] : enumerate(Line.Words)) {
        bool IsOperand = At > 0 && StringRef(Line.Words[At - 1].Text).starts_with("-X");
        Own.Runs = To.Runs && At <= Index;
        editReferences(Each.Raw, soleReference(Each.Raw) && !IsOperand ? Own : Destination());
        for (StringRef Inner : substitutedCommands(Each.Raw))
          if (Inner.contains(' ') &&
              (Inner.begin()[-1] == '`' || Each.Raw.contains(("$$(" + Inner + ")").str())))
            editText(Inner, ToShell);
      }
    }
  }

  void editMessage(StringRef Call) {
    StringRef Text = Call.drop_back();
    if (Rules.KeepCuda || Rules.KeepFlags || !tellsOfLack(Text) ||
        any_of(Group.Sites, [](const Site &Each) { return Each.Text.contains("hipcc"); }))
      return;
    if (std::string New = inHipsWords(Text); New != Text)
      Messages.push_back({Text, New});
  }

  void editReferences(StringRef Text, Destination To) {
    forEachReference(Text, [&](const Reference &Ref) {
      if (is_contained({"info", "warning", "error"}, Ref.Function))
        return editMessage(Ref.Text);
      if (Ref.isVariable() || Ref.Function == "eval")
        return;
      StringRef First = Ref.Arguments.front();
      if (Ref.Function == "shell" && findsNvcc(First))
        return Result.Edits.push_back({Ref.Text, "$(HIPSHIFT_CC_FOUND)"});
      if (Ref.Function == "shell")
        return editText(First, ToShell);
      if (Ref.Function == "wildcard" || Ref.Function == "realpath")
        return editText(First, {false, true, false, true});
      if (Ref.Function == "findstring" || Ref.Function == "filter")
        editComparison(First, Ref.Arguments.back());
      ArrayRef<StringRef> Passed = Family::passedArguments(Ref);
      Destination Inner{false, true, false, false, Ref.Function == "addprefix" && First == "-l"};
      for (const StringRef &Argument : Ref.Arguments) {
        if (!Passed.empty() && &Argument >= Passed.begin())
          editText(Argument, To);
        else if (Ref.Function.starts_with("add") && &Argument != &Ref.Arguments.front())
          editText(Argument, Inner);
        else
          editReferences(Argument, {});
      }
    });
  }

  /// The toolkit's folder for which a variable stands, as in `-I$(GPU_INCLUDE)`. Were it left
  /// empty, the flag would swallow the next word.
  StringRef toolkitFolderIn(StringRef Name) const {
    if (!Name.contains_insensitive("cuda") && !Name.contains_insensitive("gpu"))
      return {};
    for (const Site &Each : Group.Sites) {
      StringRef Before;
      for (StringRef Word : splitWords(Each.Text)) {
        StringRef Flag = std::exchange(Before, Word);
        if (Word.size() > 2 && Word.starts_with("-"))
          Flag = std::exchange(Word, Word.drop_front(2)).take_front(2);
        if (auto Ref = soleReference(Word.trim('"'));
            Ref && Ref->name() == Name && (Flag == "-I" || Flag == "-L"))
          return Flag == "-I" ? "/include" : "/lib";
      }
    }
    return {};
  }

  /// Sets the variables that the Makefiles expect their users to point at the toolkit.
  void addDefaults(const Tidy &Patch) {
    for (const auto &[Name, Mentions] : Group.Mentions) {
      if (Group.Values.Table.count(Name) ||
          all_of(Mentions, [&, Name = Name](StringRef Each) { return Patch.isGone(Each, Name); }))
        continue;
      bool IsRoot = Group.Values.isToolkitRoot(Name);
      if (IsRoot || Name == "NVCC")
        Result.Defaults.insert(
            (Name + " = " + (IsRoot ? MakeSpellings.Rocm : MakeSpellings.Compiler)).str());
      else if (StringRef Folder = toolkitFolderIn(Name); !Folder.empty())
        Result.Defaults.insert((Name + " ?= " + MakeSpellings.Rocm + Folder).str());
    }
  }

  const BuildContext &Context;
  const Tree &Project;
  const Family &Group;
  WordEdits Result;
  std::vector<TextEdit> Messages; ///< They change only if something else does.
  CommandEditor::Policy Rules;
  CommandEditor Words;
  std::set<const Statement *> ForHip;
  std::set<const Statement *> ForCuda;
};

} // namespace

WordEdits editWords(const BuildContext &Context, const Tree &Project, const Family &Group) {
  return FamilyEditor(Context, Project, Group).edit();
}

std::vector<std::vector<std::string>> nvccWordsOf(const BuildContext &Context, const Tree &Project,
                                                  const Family &Group) {
  return FamilyEditor(Context, Project, Group).nvccWords();
}

} // namespace hipshift::make
