// The tables of names, headers and libraries. docs/mappings.md says what each column means.
//
// Rows are views of embedded text, or of users' files that this object owns. A row is read when
// it is first looked up, so one thread at a time may use the tables.

#ifndef HIPSHIFT_MAPPINGS_MAPPINGS_H
#define HIPSHIFT_MAPPINGS_MAPPINGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VersionTuple.h"
#include <memory>
#include <string>
#include <vector>

namespace hipshift {

enum class NameKind : uint8_t { Function, Type, Enumerator, Macro, Variable, Field, Namespace };
enum class Status : uint8_t { Exact, Renumbered, Differs, Unsupported };

llvm::StringRef spelling(NameKind Kind);
llvm::StringRef spelling(Status Value);

struct Library {
  llvm::StringRef Name;
  llvm::StringRef Title;
  llvm::StringRef Counterpart;
  bool Supported = true;
  bool Implicit = false; ///< nvcc declares its names with no include.
  llvm::SmallVector<llvm::StringRef, 2> CudaLibs;
  llvm::StringRef Package;
  llvm::StringRef CMakeTarget;
  llvm::SmallVector<llvm::StringRef, 2> Libs;
  llvm::SmallVector<llvm::StringRef, 2> Defines;
  llvm::StringRef Note;
};

struct NameRow {
  llvm::StringRef Name;
  NameKind Kind = NameKind::Function;
  llvm::StringRef Target;
  Status State = Status::Exact;
  llvm::VersionTuple Since; ///< Empty if every ROCm has the target.
  llvm::StringRef Header;
  llvm::StringRef Recipe;
  llvm::StringRef Note;
  const Library *Owner = nullptr;
};

struct HeaderRow {
  llvm::StringRef Name;
  llvm::StringRef Target;
  Status State = Status::Exact;
  llvm::StringRef Guards;
  llvm::StringRef Implies;
  llvm::StringRef Note;
  const Library *Owner = nullptr;

  /// The headers that replace Included, which this row matches.
  std::vector<std::string> targetsFor(llvm::StringRef Included) const;
};

/// A macro that one of CUDA's headers defines to show that it was included.
struct IncludeGuard {
  llvm::StringRef Target;
  const Library *Owner = nullptr;
};

class Mappings {
public:
  /// The embedded tables, with the rows of the users' files added or put in place of theirs.
  static llvm::Expected<Mappings> load(llvm::ArrayRef<std::string> UserFiles = {});

  Mappings(Mappings &&) noexcept;
  Mappings &operator=(Mappings &&) noexcept;
  ~Mappings();

  /// The row with exactly this name, which may be qualified.
  const NameRow *findName(llvm::StringRef Name) const;
  /// The `prefix*` row that covers a name with no row of its own.
  const NameRow *findPrefix(llvm::StringRef Name) const;
  /// Is this word a row's name, or the first or last part of a qualified one?
  bool mentions(llvm::StringRef Word) const;
  /// The rows of fields with this name that a port changes or reports.
  llvm::ArrayRef<const NameRow *> findFields(llvm::StringRef Member) const;
  const HeaderRow *findHeader(llvm::StringRef Included) const;
  /// Has the header a row, and does it come with the toolkit?
  bool isToolkitHeader(llvm::StringRef Included) const;
  const IncludeGuard *findIncludeGuard(llvm::StringRef Macro) const;
  const Library *findLibrary(llvm::StringRef Name) const;
  /// The library that `-lNAME` or `CUDA::NAME` links.
  const Library *findLinkedLibrary(llvm::StringRef Name) const;

  /// Sorted by name.
  std::vector<const NameRow *> names() const;
  std::vector<const HeaderRow *> headers() const;
  std::vector<const Library *> libraries() const;

private:
  struct Tables;
  Mappings();
  std::unique_ptr<Tables> Data;
};

} // namespace hipshift

#endif
