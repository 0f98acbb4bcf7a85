#include "Globs.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

Error Globs::add(ArrayRef<std::string> Given, StringRef Option) {
  for (StringRef Glob : Given) {
    StringRef Rest = Glob.rtrim('/');
    bool Anywhere = Rest.consume_front("**/") || !Rest.contains('/');
    Rest.consume_front("./");
    for (StringRef Prefix : {"", "*/"}) {
      if (!Prefix.empty() && !Anywhere)
        break;
      Expected<GlobPattern> Pattern =
          GlobPattern::create(Texts.emplace_back((Prefix + Rest).str()), 256);
      if (!Pattern)
        return createStringError(std::make_error_code(std::errc::invalid_argument),
                                 Option + " '" + Glob + "': " + toString(Pattern.takeError()));
      Patterns.push_back(std::move(*Pattern));
    }
  }
  return Error::success();
}

bool Globs::match(StringRef Path, StringRef Shown) const {
  return any_of(Patterns, [&](const GlobPattern &Glob) {
    // Shells complete a path from where the user stands, so that spelling counts too.
    bool IsPlain = Glob.prefix().contains('/');
    return Glob.match(Path) || Glob.match(("/" + Path).str()) || (IsPlain && Glob.match(Shown));
  });
}

} // namespace hipshift
