// What `os.path`, `pathlib` and `glob` say of the tree.

#include "Interpreter.h"
#include "hipshift/Build/ToolkitPaths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <fnmatch.h>

using namespace llvm;

namespace hipshift::python {

static bool isBelow(StringRef Path, StringRef Folder) {
  return Folder.empty() || (Path.consume_front(Folder) && Path.starts_with("/"));
}

static bool holdsFolder(const FileSet &Files, StringRef Folder) {
  return any_of(Files, [&](const File &Known) { return isBelow(Known.Path, Folder); });
}

std::string Interpreter::resolve(StringRef Path) const {
  const FileSet &Files = Project.files();
  if (sys::path::is_absolute(Path))
    return Files.relativePath(joinPaths("", Path)).value_or(Path.str());
  // A setup script runs in its own folder. Another may be meant to run in one above it.
  StringRef Own = sys::path::parent_path(Script.Path);
  for (StringRef Folder = Own; !RunsInOwnFolder; Folder = sys::path::parent_path(Folder)) {
    if (std::string Found = joinPaths(Folder, Path); Files.find(Found) || holdsFolder(Files, Found))
      return Found;
    if (Folder.empty())
      break;
  }
  return joinPaths(Own, Path);
}

Value Interpreter::joinPath(ArrayRef<Value> Parts, Value::Type What) {
  std::string Path;
  for (const Value &Part : Parts) {
    std::string Next = Part.spelled().Bytes;
    Path = Path.empty() || sys::path::is_absolute(Next) ? Next : Path + "/" + Next;
  }
  return string(Path, What);
}

static bool matches(ArrayRef<StringRef> Pattern, ArrayRef<StringRef> Path) {
  if (Pattern.empty() || Path.empty())
    return Pattern.empty() && Path.empty();
  if (Pattern.front() == "**")
    return matches(Pattern.drop_front(), Path) || matches(Pattern, Path.drop_front()) ||
           Pattern.size() == 1;
  return fnmatch(Pattern.front().str().c_str(), Path.front().str().c_str(), 0) == 0 &&
         matches(Pattern.drop_front(), Path.drop_front());
}

Value Interpreter::glob(const Value &Pattern, Value::Type What) {
  const FileSet &Files = Project.files();
  if (!Pattern.isKnownText() || Pattern.text().count("**") > 2 || !spend(Files.size() / 16))
    return {};
  StringRef Whole = Pattern.text();
  size_t RootSize = Whole.starts_with(Files.root()) ? Files.root().size() : 0;
  size_t Slash = Whole.take_front(Whole.find_first_of("*?[", RootSize)).rfind('/');
  StringRef Start = Whole.take_front(Slash + 1);
  std::string Folder = resolve(Start.empty() ? "." : Start);
  if (sys::path::is_absolute(Folder))
    return {};
  SmallVector<StringRef> Wanted(split(Whole.drop_front(Start.size()), '/'));
  std::set<std::string> Found;
  for (const File &Known : Files) {
    if (!isBelow(Known.Path, Folder))
      continue;
    SmallVector<StringRef> Parts(
        split(StringRef(Known.Path).substr(Folder.size()).ltrim('/'), '/'));
    for (; !Parts.empty(); Parts.pop_back())
      if (matches(Wanted, Parts))
        Found.insert(Start.str() + join(Parts, "/"));
  }
  Value Made = list();
  for (const std::string &Path : Found)
    Made.Items->push_back(string(Path, What));
  return Made;
}

Value Interpreter::walkFolder(const Value &Top) {
  Value All = glob(joinPath({Top, string("**")}, Value::String), Value::String);
  if (All.What != Value::List)
    return {};
  std::map<StringRef, std::vector<Value>> ByFolder;
  for (const Value &Path : *All.Items)
    if (Project.files().find(resolve(Path.text())))
      ByFolder[sys::path::parent_path(Path.text())].push_back(
          string(sys::path::filename(Path.text())));
  Value Made = list();
  for (auto &[Folder, Names] : ByFolder)
    Made.Items->push_back(list({string(Folder), list(), list(std::move(Names))}));
  return Made;
}

Value Interpreter::pathFunction(StringRef Name, const Value &Path, const Arguments &Given) {
  const FileSet &Files = Project.files();
  if (!Path.isText())
    return {};
  if (Name == "join" || Name == "joinpath") {
    std::vector<Value> Parts{Path};
    append_range(Parts, Given.Positional);
    return joinPath(Parts, Path.What);
  }
  if (!Path.isKnownText() || !spend(Files.size() / 64))
    return {};
  StringRef Own = Path.text();
  std::string Inside = resolve(Own);
  if (is_contained({"abspath", "realpath", "resolve", "absolute", "relpath", "relative_to"}, Name))
    return string(Files.absolutePath(Inside), Path.What);
  if (is_contained({"normpath", "expanduser", "open"}, Name))
    return Path;
  if (Name == "as_posix")
    return string(Own);
  if (Name == "dirname" || Name == "parent")
    return string(sys::path::parent_path(Own), Path.What);
  if (Name == "parents") {
    Value Made = list();
    while (!(Own = sys::path::parent_path(Own)).empty())
      Made.Items->push_back(string(Own, Value::Path));
    return Made;
  }
  if (Name == "with_name")
    return joinPath({string(sys::path::parent_path(Own)), Given.get(0)}, Value::Path);
  if (Name == "basename" || Name == "name")
    return string(sys::path::filename(Own));
  StringRef Suffix = sys::path::extension(Own);
  if (Name == "stem" || Name == "suffix")
    return string(Name == "stem" ? sys::path::stem(Own) : Suffix);
  if (Name == "splitext")
    return list({string(Own.drop_back(Suffix.size())), string(Suffix)});
  if (Name == "with_suffix")
    return string(Own.drop_back(Suffix.size()) + Given.get(0).spelled().Bytes, Value::Path);
  if (Name == "glob" || Name == "rglob" || Name == "iterdir") {
    Value Pattern = Name == "iterdir" ? string("*") : Given.get(0);
    return glob(joinPath({Path, Name == "rglob" ? joinPath({string("**"), Pattern}, Value::String)
                                                : Pattern},
                         Value::String),
                Path.What);
  }
  const File *Found = Files.find(Inside);
  // The file is ported where it is, so the text that it becomes part of only has to include it.
  if ((Name == "read" || Name == "read_text") && Found && Found->isCode())
    return string("#include \"" + Files.absolutePath(Inside) + "\"\n");
  if (!is_contained({"exists", "isdir", "is_dir", "isfile", "is_file"}, Name))
    return {};
  if (sys::path::is_absolute(Inside))
    return toolkitPart(Inside) ? Value::number(1) : Value();
  return Value::number((Found && !Name.ends_with("dir")) ||
                       (!Name.ends_with("file") && holdsFolder(Files, Inside)));
}

} // namespace hipshift::python
