// What a build puts into the templates of its configured headers, as far as its reader knows.

#ifndef HIPSHIFT_BUILD_TEMPLATEVALUES_H
#define HIPSHIFT_BUILD_TEMPLATEVALUES_H

#include "hipshift/Core/File.h"
#include <map>
#include <string>
#include <vector>

namespace hipshift {

struct TemplateValue {
  std::string Text;
  bool IsOn = false; ///< As `#cmakedefine` reads it.
};

/// For each template, the variables that it names and that the build has set.
using TemplateValues = std::map<FileId, std::map<std::string, TemplateValue, std::less<>>>;

/// The variables in `@NAME@` and `${NAME}`, and after `#cmakedefine`.
std::vector<llvm::StringRef> variablesOfTemplate(llvm::StringRef Text);

/// The header that the build makes of a template with this text. What a probe would have set is
/// guessed: such a variable is 1, and of such options only those for the GPU are on.
std::string fillTemplate(FileId Template, llvm::StringRef Text, const TemplateValues &Known);

} // namespace hipshift

#endif
