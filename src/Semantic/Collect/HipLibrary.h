// Recognises what HIP's headers declare: their functions, and their vector types.

#ifndef HIPSHIFT_SEMANTIC_HIPLIBRARY_H
#define HIPSHIFT_SEMANTIC_HIPLIBRARY_H

#include "clang/AST/Decl.h"
#include "clang/AST/Type.h"
#include <optional>
#include <string>

namespace hipshift {

/// Is this one of the headers that implement HIP's language, or one of Clang's for HIP?
bool isHipHeader(llvm::StringRef Path);
bool isHips(const clang::Decl &D);

bool runsOnHost(const clang::FunctionDecl &F);
bool runsOnDevice(const clang::FunctionDecl &F);

/// One of `float2`, `uint3` and the rest.
struct Vector {
  clang::QualType Element;
  unsigned Rank = 0;

  /// As both CUDA and HIP spell it.
  std::string name() const;
  bool operator==(const Vector &Other) const {
    return Element == Other.Element && Rank == Other.Rank;
  }
};

/// Looks through references, qualifiers and aliases.
std::optional<Vector> asVector(clang::QualType Type);

/// Is Type, or what it refers to, the class of this name? Type may be null.
bool isRecord(clang::QualType Type, llvm::StringRef Name);
/// Is Type written as this typedef, or as an alias of it? Type may be null.
bool isAliasOf(clang::QualType Type, llvm::StringRef Name);
/// The name by which code knows a record: its own, its typedef's, or that of the record around it.
llvm::StringRef nameOfRecord(const clang::RecordDecl &Record);

/// The canonical type, without reference or qualifiers.
clang::QualType bareType(clang::QualType Type);

} // namespace hipshift

#endif
