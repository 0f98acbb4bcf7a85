#include "hipshift/Build/TemplateValues.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hipshift {

/// Replaces each reference in a line by what ValueOf gives for its name.
static std::string substitute(StringRef Line, function_ref<StringRef(StringRef)> ValueOf) {
  static const Regex Reference(R"(@[A-Za-z0-9_]+@|\$\{[A-Za-z0-9_]+\})");
  std::string Filled;
  for (SmallVector<StringRef, 1> Found; Reference.match(Line, &Found);) {
    Filled.append(Line.begin(), Found[0].begin());
    Filled += ValueOf(Found[0].trim("@${}"));
    Line = Line.drop_front(Found[0].end() - Line.begin());
  }
  return Filled + Line.str();
}

/// The name in what follows `#cmakedefine`.
static StringRef optionIn(StringRef Rest) {
  Rest.consume_front("01");
  return Rest.ltrim().take_while([](char Next) { return isAlnum(Next) || Next == '_'; });
}

std::vector<StringRef> variablesOfTemplate(StringRef Text) {
  std::vector<StringRef> Names;
  for (StringRef Line : split(Text, '\n')) {
    substitute(Line, [&](StringRef Name) { return Names.emplace_back(Name); });
    if (StringRef Option = optionIn(Line.split("cmakedefine").second); !Option.empty())
      Names.push_back(Option);
  }
  return Names;
}

std::string fillTemplate(FileId Template, StringRef Text, const TemplateValues &Known) {
  auto Find = [&, Own = Known.find(Template)](StringRef Name) -> const TemplateValue * {
    if (Own == Known.end())
      return nullptr;
    auto Value = Own->second.find(Name);
    return Value == Own->second.end() ? nullptr : &Value->second;
  };
  // The reader takes the output of programs for empty, so an empty value says nothing.
  auto ValueOf = [&](StringRef Name) -> StringRef {
    const TemplateValue *Value = Find(Name);
    return Value && !Value->Text.empty() ? StringRef(Value->Text) : "1";
  };
  bool IsAutoconfs = !Text.contains("cmakedefine") && !Text.contains("mesondefine");
  std::string Filled;
  for (StringRef Line : split(Text, '\n')) {
    // The readers of Autoconf and Meson give these macros to each unit.
    bool IsSetElsewhere = Line.ltrim("# ").starts_with("mesondefine") ||
                          (IsAutoconfs && Line.ltrim("# ").starts_with("undef "));
    std::string Own = IsSetElsewhere ? "" : substitute(Line, ValueOf);
    auto [Before, Rest] = StringRef(Own).split("cmakedefine");
    const TemplateValue *Option = Find(optionIn(Rest));
    if (Rest.consume_front("01"))
      Filled += (Before + "define" + Rest.rtrim() + (!Option || Option->IsOn ? " 1" : " 0")).str();
    else if (Rest.empty())
      Filled += Own;
    else if (Option ? Option->IsOn
                    : Rest.trim().contains(' ') || Rest.contains("CUDA") || Rest.contains("GPU"))
      Filled += (Before + "define" + Rest).str();
    Filled += '\n';
  }
  return Filled;
}

} // namespace hipshift
