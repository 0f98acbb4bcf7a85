// The values of Meson's language, as far as a reader needs them. They are cheap to copy.

#ifndef HIPSHIFT_BUILD_MESON_VALUE_H
#define HIPSHIFT_BUILD_MESON_VALUE_H

#include "Syntax.h"
#include <memory>

namespace hipshift::meson {

enum class Type : uint8_t {
  Unknown,
  Boolean,
  Integer,
  String,
  List,
  Dictionary, ///< Its items are keys and values in turn.
  File,       ///< Text is its path in the tree, or an absolute one.
  Generated,  ///< Its items are the files that the build will make.
  Includes,   ///< Its items are folders, as files.
  Dependency, ///< Number says if it is found. Its items are as a dictionary's.
  Program,    ///< Likewise. Text is its path.
  Target,     ///< Number is its index.
  Compiler,   ///< Text is its language.
  Feature,
  Store,  ///< Configuration data, a source set or a subproject's variables. Number is its index.
  Object, ///< Text says which: `meson`, a module, or the result of a command.
};

/// What a value would give a target as its sources. These are bits.
enum Holds : uint8_t {
  GpuSource = 1,
  OtherPath = 2,
  Product = 4,   ///< Something that is no path, as what a generator makes.
  AnyPath = 8,   ///< Text that only the real build knows.
  Relative = 16, ///< A string, whose meaning depends on the folder that uses it.
  Disabler = 32,
};

struct Value {
  Type Is = Type::Unknown;
  std::string Text = {};
  int64_t Number = 0;
  std::shared_ptr<const std::vector<Value>> Shared = nullptr;
  const Node *Origin = nullptr; ///< The expression that made it.
  uint8_t Contents = 0;
  size_t Weight = 1; ///< With all that is inside it.
  unsigned Height = 0;

  static Value boolean(bool Holds) { return {Type::Boolean, "", Holds}; }
  static Value integer(int64_t Number) { return {Type::Integer, "", Number}; }
  static Value string(llvm::StringRef Text) { return {Type::String, Text.str()}; }
  static Value unknownText();
  static Value of(Type Is, std::vector<Value> Items, llvm::StringRef Text = "", int64_t Number = 0);
  static Value list(std::vector<Value> Items) { return of(Type::List, std::move(Items)); }

  llvm::ArrayRef<Value> items() const {
    return Shared ? llvm::ArrayRef<Value>(*Shared) : llvm::ArrayRef<Value>();
  }
  bool isTrue() const { return Is == Type::Boolean && Number; }
  bool isEmptyList() const;
  /// The entry of a dictionary, or null.
  const Value *find(llvm::StringRef Key) const;
  /// The same, or an empty list.
  Value at(llvm::StringRef Key) const;
  std::vector<Value> flattened() const;
  /// The texts of the strings, files and programs among those.
  std::vector<std::string> words() const;
  /// As `format` writes it. Absent if it is not known.
  std::optional<std::string> printed() const;
  bool equals(const Value &Other) const;
};

Value applyOperator(llvm::StringRef Operator, const Value &Left, const Value &Right);
Value indexed(const Value &Whole, const Value &Key);
/// Calls a method of a string, a number, a boolean, a list, a dictionary or a feature.
Value callPlainMethod(const Value &Self, llvm::StringRef Name, llvm::ArrayRef<Value> Arguments);
/// Text with what Find gives in the place of each `@NAME@`.
Value formatted(llvm::StringRef Text, llvm::function_ref<const Value *(llvm::StringRef)> Find);

} // namespace hipshift::meson

#endif
