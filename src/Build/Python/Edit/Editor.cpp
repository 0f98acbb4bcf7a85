#include "Editor.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift::python {
namespace {

constexpr StringLiteral Heading = "# Added by hipshift, to build for AMD GPUs.";

/// The toolkit's folder, as it is spelled somewhere in a string.
StringRef toolkitRootIn(StringRef Text) {
  auto InName = [](char C) { return isAlnum(C) || StringRef("-_.").contains(C); };
  for (size_t At = Text.find('/'); At != StringRef::npos; At = Text.find('/', At + 1)) {
    StringRef Before = Text.take_front(At);
    if (!Before.empty() && InName(Before.back()) && !Before.drop_back().ends_with("-"))
      continue;
    for (size_t End = At; End < Text.size() && Text[End] == '/';) {
      End += 1 + Text.substr(End + 1).take_while(InName).size();
      if (toolkitPart(Text.slice(At, End)))
        return Text.slice(At, End);
    }
  }
  return {};
}

class ScriptEditor {
public:
  ScriptEditor(const File &Script, const Node &Top, Role Does, HelperNeeds &Needs, Findings &Out)
      : Script(Script), Top(Top), Does(Does), Needs(Needs), Out(Out), End(Script.lineEnd()) {}

  void edit(bool Required) {
    walk(Top, [&](const Node &Next) {
      if (Next.is(Kind::Name) || Next.is(Kind::Alias))
        Words.insert(Next.Name);
      if (Next.is(Kind::Import))
        noteImport(Next);
      return true;
    });
    while (Words.count(Helper))
      Helper += "_";
    walk(Top, [&](const Node &Next) { return visit(Next); });
    bool WasPorted = StringRef(Script.Text).contains(Heading);
    if (Top.Parts.empty() || (Edits.empty() && !Required && !FindsNvcc && !WasPorted))
      return;
    Needs.Any = true;
    Needs.UsesTorch |= StringRef(Script.Text).contains("cpp_extension");
    std::string Start = start();
    if (WasPorted)
      return;
    Edits.push_back(Edit::insert(Script.Id, placeForStart(), Start));
    Edits.back().Order = INT64_MIN;
    Out.change(Rule::PythonBuild, ChangeKind::Portable, Edits);
  }

  /// Whether one of the folders above the script is a package.
  bool InPackage = false;

private:
  void noteImport(const Node &Statement) {
    for (const Node &Alias : Statement.Parts) {
      StringRef As = Alias.Parts.empty() ? Alias.Name.split('.').first : Alias[0].Name;
      if (Statement.Name.empty())
        Imports[As] = Alias.Parts.empty() ? As : Alias.Name;
      else
        Imports[As] = (Statement.Name + "." + Alias.Name).str();
    }
  }

  const HelperName *rowFor(StringRef Name) const {
    for (const HelperName &Row : helperNames())
      if (Row.Name == Name && (Does == Role::Setup || !Row.OnlyInSetup))
        return &Row;
    return nullptr;
  }

  /// Such as `torch.version.cuda`, whatever the script calls those modules.
  std::string fullName(const Node &Expression) const {
    if (Expression.is(Kind::Attribute))
      return fullName(Expression[0]) + "." + Expression.Name.str();
    auto Found = Expression.is(Kind::Name) ? Imports.find(Expression.Name) : Imports.end();
    return Found == Imports.end() ? "" : Found->second;
  }

  void replace(const Node &Old, const HelperName &Row) {
    Edits.push_back(Edit::replace(placeOf(Script, Old.Text), Helper + "." + Row.Member));
  }

  /// The import stays, so that a script without PyTorch fails where it did.
  void rebind(const Node &Statement) {
    std::vector<std::string> Lines;
    for (const Node &Alias : Statement.Parts)
      for (const HelperName &Row : helperNames()) {
        auto [Module, Name] = Row.Name.rsplit('.');
        if (Module == Statement.Name && rowFor(Row.Name) &&
            (Alias.Name == Name || (Alias.Name == "*" && Words.count(Name))))
          Lines.push_back(
              ((Alias.Parts.empty() ? Name : Alias[0].Name) + " = " + Helper + "." + Row.Member)
                  .str());
      }
    if (Lines.empty())
      return;
    Span Where = placeOf(Script, Statement.Text);
    StringRef Text = Script.Text;
    StringRef Indent =
        Text.slice(std::max(lineStart(Text, Where.Begin), Script.contentStart()), Where.Begin);
    StringRef After = Text.slice(Where.End, nextLineStart(Text, Where.End)).rtrim("\r\n");
    bool HasOwnLine = Indent.trim().empty() && After.split('#').first.trim().empty();
    std::string Separator = HasOwnLine ? (End + Indent).str() : "; ";
    Edits.push_back(Edit::insert(Script.Id, Where.End + (HasOwnLine ? After.size() : 0),
                                 Separator + join(Lines, Separator)));
  }

  void visitString(const Node &String) {
    std::string Value;
    for (const Node &Literal : String.Parts)
      decode(Literal, [&](char Byte, StringRef) { Value += Byte; }, [&](auto &) { Value += ' '; });
    StringRef Text = Value;
    Span Where = placeOf(Script, String.Text);
    StringRef Program = sys::path::filename(Text.split(' ').first);
    FindsNvcc |= Program == "nvcc" || Text.ends_with(" nvcc");
    if (isToolkitVariable(Text) && Text != "CUDA") {
      FindsNvcc = true;
      Needs.ToolkitVariables.insert(Value);
    }
    if (Program == "nvidia-smi" || Program.starts_with("libcuda.so") ||
        Program.starts_with("libcudart.so"))
      Out.warning(Rule::PythonBuild, Where,
                  "a machine with an AMD GPU has no '" + Program +
                      "'; make sure that the script builds its GPU code all the same");
    StringRef Root = toolkitRootIn(Text);
    if (Root.empty() || String[0].Name.contains_insensitive('b'))
      return;
    append_values(Edits, Edit::before(Where, Helper + ".in_toolkit("),
                  Edit::after(Where, ", " + quote(Root) + ")"));
  }

  bool visit(const Node &Next) {
    if (Skipped.count(&Next))
      return false;
    if (Next.is(Kind::Block))
      for (const Node &Statement : Next.Parts)
        if (Statement.is(Kind::String))
          Skipped.insert(&Statement);
    if (Next.is(Kind::Assign))
      for (const Node &Target : drop_end(Next.Parts))
        if (Target.is(Kind::Attribute))
          Skipped.insert(&Target);
    if (Next.is(Kind::Import))
      rebind(Next);
    if (Next.is(Kind::String))
      visitString(Next);
    const HelperName *Row = Next.is(Kind::Attribute) ? rowFor(fullName(Next)) : nullptr;
    if (Next.is(Kind::Call) && Next.Parts.size() > 2 && Next[0].Text == "getattr")
      Row = rowFor(fullName(Next[1]) + "." + Next[2].Text.trim("'\"").str());
    if (Row)
      replace(Next, *Row);
    return !Row;
  }

  /// After the docstring and any import from `__future__`, which must come first.
  uint32_t placeForStart() const {
    for (const Node &Statement : Top.Parts)
      if (!Statement.is(Kind::String) &&
          !(Statement.is(Kind::Import) && Statement.Name == "__future__"))
        return placeOf(Script, Statement.Text).Begin;
    return Script.Text.size();
  }

  /// The helper is loaded by its path, as pip does not put the script's folder on Python's.
  std::string start() {
    StringRef Folder = sys::path::parent_path(Script.Path);
    std::string Path = pathFrom(Folder, joinPaths(SupportFolder, "python_build.py"));
    if (InPackage) {
      Needs.CarrierFolders.insert(Folder.str());
      Path = CarrierName;
    }
    std::string Options = (Does == Role::Setup ? ", setup=True" : "");
    Options += FindsNvcc ? ", finds_nvcc=True" : "";
    return (Heading + End + "import os.path" + End + "import runpy" + End + Helper +
            " = runpy.run_path(os.path.join(os.path.dirname(os.path.realpath(__file__)), " +
            quote(Path) + "))" + End + Helper + " = " + Helper + "[\"start\"](__file__" + Options +
            ")" + End + End)
        .str();
  }

  const File &Script;
  const Node &Top;
  Role Does;
  HelperNeeds &Needs;
  Findings &Out;
  StringRef End;
  std::string Helper = "hipshift";
  std::set<StringRef> Words;
  std::map<StringRef, std::string> Imports;
  std::set<const Node *> Skipped; ///< Docstrings, and what is assigned to.
  std::vector<Edit> Edits;
  bool FindsNvcc = false;
};

} // namespace

void editScript(const File &Script, Modules &Project, Role Does, bool Required, HelperNeeds &Needs,
                Findings &Out) {
  ScriptEditor Editor(Script, Project.treeOf(Script).Top, Does, Needs, Out);
  if (!isSetupScript(Script))
    for (StringRef Folder = sys::path::parent_path(Script.Path); !Folder.empty();
         Folder = sys::path::parent_path(Folder))
      Editor.InPackage |= Project.files().find(joinPaths(Folder, "__init__.py")) != nullptr;
  Editor.edit(Required);
}

} // namespace hipshift::python
