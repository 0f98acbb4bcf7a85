// What a Python expression gives, as far as reading can tell.

#ifndef HIPSHIFT_BUILD_PYTHON_VALUE_H
#define HIPSHIFT_BUILD_PYTHON_VALUE_H

#include "Build/Python/Syntax/Syntax.h"
#include "hipshift/Build/EmbeddedSources.h"
#include <map>

namespace hipshift::python {

/// Stands in a string for a part that only the run knows.
constexpr char Hole = '\x01';

/// A string that knows where each of its bytes is spelled.
struct Text {
  std::string Bytes;
  std::vector<ByteOrigin> Origins;

  Text() = default;
  explicit Text(llvm::StringRef Computed) : Bytes(Computed), Origins(Computed.size()) {}

  void append(const Text &More, size_t Begin = 0, size_t Size = std::string::npos);
};

struct Scope;

/// Values are handles. What they point to belongs to the interpreter.
struct Value {
  enum Type : uint8_t {
    Unknown,
    None,
    Number, ///< An integer or a truth value.
    String,
    Path,     ///< A pathlib.Path, or a file that is open.
    List,     ///< Any sequence.
    Dict,     ///< Items has each key and then its value.
    Object,   ///< A module, a class or an instance, whose members are in Names.
    Function, ///< Code, with the scope that defines it. Items holds any `self`.
    External, ///< Something from outside the project, by its dotted name.
  };
  Type What = Unknown;
  int64_t Integer = 0;
  const Text *Chars = nullptr;
  std::vector<Value> *Items = nullptr;
  Scope *Names = nullptr;
  const Node *Code = nullptr;

  static Value none() { return {None}; }
  static Value number(int64_t Integer) { return {Number, Integer}; }

  bool isText() const { return What == String || What == Path; }
  /// Is it a string or a path with no hole?
  bool isKnownText() const { return isText() && !text().contains(Hole); }
  llvm::StringRef text() const { return Chars ? llvm::StringRef(Chars->Bytes) : ""; }
  /// What a loop over it yields. That is one unknown value, unless it is a list or a dictionary.
  std::vector<Value> elements() const;
  Value *entry(const Value &Key) const;
  std::optional<bool> truth() const;
  /// As `str` gives it.
  Text spelled() const;
};

/// Negative, zero or positive. Values of different types are unequal.
std::optional<int> compare(const Value &A, const Value &B, unsigned Depth = 0);

struct Scope {
  const File *In = nullptr;
  Scope *Outer = nullptr;
  std::map<llvm::StringRef, Value> Names;
};

struct Arguments {
  std::vector<Value> Positional;
  std::map<llvm::StringRef, Value> Named;

  /// The argument with this place or this name.
  Value get(size_t Index, llvm::StringRef Name = {}, Value Default = Value::none()) const;
};

} // namespace hipshift::python

#endif
