// The edits of one Meson project, as new text for nodes. A node's text has its parts' edits in it.

#ifndef HIPSHIFT_BUILD_MESON_DRAFT_H
#define HIPSHIFT_BUILD_MESON_DRAFT_H

#include "Evaluation.h"

namespace hipshift::meson {

/// What the edits ask of the project's `hipshift/meson.build`.
struct ModuleNeeds {
  bool EnablesCuda = false;  ///< `project()` named the language.
  bool CompilesCuda = false; ///< It, or `add_languages()`, did.
  std::set<std::string> Libraries;
  std::vector<std::string> Flags;
};

class Draft {
public:
  Draft(const BuildContext &Context, const Survey &Notes, Findings &Out)
      : Context(Context), Notes(Notes), Out(Out) {}

  std::string text(const Node &Whole) const;
  std::string text(llvm::ArrayRef<const Node *> Nodes) const;
  void replace(const Node &Old, const llvm::Twine &New) { Replaced[&Old] = New.str(); }
  /// New has an operator at its top, so it gets brackets where that matters.
  void replaceWithOperation(const Node &Old, const llvm::Twine &New);
  /// For an item of a list, or an argument.
  void remove(const Node &Item) { Removed.insert(&Item); }
  void removeKeywords(const Node &Call, llvm::ArrayRef<llvm::StringRef> Names);
  bool isReplaced(const Node &Old) const { return Replaced.count(&Old); }
  /// A line break, and the indentation of the line on which a node starts.
  std::string newLine(const Node &Near) const;
  /// Did an earlier port with `--keep-cuda` write this?
  bool isSwitched(const Node &Statement) const;

  /// The edits of a file. Under `--keep-cuda`, each edited statement is written for both vendors.
  std::vector<Edit> edits(const Node &Block) const;

  const BuildContext &Context;
  const Survey &Notes;
  Findings &Out;
  ModuleNeeds Needs;

private:
  std::string withParts(const Node &Whole) const;
  void addEdits(const Node &Statement, std::vector<Edit> &All) const;

  std::map<const Node *, std::string> Replaced;
  std::set<const Node *> Removed;
};

/// Ports the languages, the searches for the toolkit, and the uses of nvcc.
void editSearches(llvm::ArrayRef<const Syntax *> Files, Draft &Edits);
/// Hands each target's GPU sources to hip-cc. It runs last, as it copies the text of arguments.
void editTargets(llvm::ArrayRef<const Syntax *> Files, Draft &Edits);
/// Adds the project's `hipshift/meson.build` and its options. Top is its first file.
void addModule(const Workspace &Tree, const Syntax &Top, llvm::ArrayRef<const Syntax *> Files,
               const Draft &Edits);

} // namespace hipshift::meson

#endif
