#include "hipshift/Build/SideSteps.h"
#include "Build/Make/Programs.h"
#include "SidePrograms.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

/// `cub` for `https://host/NVIDIA/cub.git`, and for an archive of one of its releases.
static StringRef projectIn(StringRef Address) {
  for (StringRef Part : {"/-/archive/", "/archive/", "/releases/", "?"})
    Address = Address.split(Part).first;
  StringRef Name = sys::path::filename(Address.rtrim('/')).split('.').first;
  auto [Stem, Version] = Name.rsplit('-');
  return Version.ltrim('v').find_first_of("0123456789") == 0 ? Stem : Name;
}

static bool isArchive(StringRef Path) {
  return Path.contains(".tar") || Path.ends_with(".tgz") || Path.ends_with(".zip");
}

void SideSteps::addDownload(Span Where, StringRef Name, ArrayRef<std::string> Arguments,
                            FileFinder Find) {
  Download New{Where, Name.str(), {}, NoFile};
  for (StringRef Argument : Arguments) {
    bool IsLocal = Argument.consume_front("file://") || !Argument.contains(':');
    if (const File *Local = IsLocal && isArchive(Argument) ? Find(Argument) : nullptr)
      New.Archive = Local->Id;
    bool IsAddress = Argument.contains("://") || Argument.ends_with(".git") || isArchive(Argument);
    New.Arguments.push_back((IsAddress ? projectIn(Argument) : Argument).str());
    if (IsAddress && New.Name.empty())
      New.Name = New.Arguments.back();
    // Other words name a project only if they are options for its build.
    if (!IsAddress && !Argument.starts_with("-D") && !Argument.starts_with("--"))
      New.Arguments.pop_back();
  }
  if (!New.Name.empty())
    Downloads.push_back(std::move(New));
}

void SideSteps::addCommand(Span Where, ArrayRef<std::string> Words, bool IsProbe, FileFinder Find) {
  if (Words.empty())
    return;
  StringRef Program = StringRef(Words[0]).ltrim("@+-");
  ArrayRef<std::string> Arguments = Words.drop_front();
  SideProgram Kind = sideProgramNamed(Program);
  if (Kind == SideProgram::VersionControl) {
    Arguments = Arguments.drop_until(
        [](StringRef Word) { return is_contained({"clone", "checkout", "co", "export"}, Word); });
    // A repository on this machine has no mark of an address.
    const std::string *Source =
        find_if(Arguments, [](StringRef Word) { return Word.contains('/'); });
    if (Source != Arguments.end() &&
        (Arguments[0] == "clone" || StringRef(*Source).contains("://")))
      addDownload(Where, projectIn(*Source), Arguments, Find);
    return;
  }
  if (Kind == SideProgram::Downloader || Kind == SideProgram::Unpacker)
    return addDownload(Where, "", Arguments, Find);
  const File *Script = Kind == SideProgram::Unknown ? Find(Program) : nullptr;
  for (const std::string &Word : Arguments)
    if (Kind == SideProgram::Interpreter && !Script)
      Script = Find(Word);
  if (!Script || Script->Text.empty() || Script->isCode() || Script->Kind == FileKind::Link)
    return;
  bool GetsCompiler = any_of(Arguments, [](StringRef Word) {
    return make::takesNvccFlags(make::programNamed(Word.substr(Word.rfind('=') + 1)));
  });
  Scripts.push_back({Where, Script->Id, IsProbe, GetsCompiler});
}

void SideSteps::addLimit(ReaderLimit Limit) {
  if (none_of(Limits, [&](const ReaderLimit &Old) { return Old.IsSerious >= Limit.IsSerious; }))
    Limits.push_back(std::move(Limit));
}

void SideSteps::append(const SideSteps &More) {
  append_range(Scripts, More.Scripts);
  append_range(Downloads, More.Downloads);
  append_range(WrittenCode, More.WrittenCode);
  append_range(Limits, More.Limits);
}

} // namespace hipshift
