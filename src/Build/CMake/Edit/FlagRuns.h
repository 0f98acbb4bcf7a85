// Finds the compiler flags among a command's arguments, inside strings, lists and conditions.

#ifndef HIPSHIFT_BUILD_CMAKE_FLAGRUNS_H
#define HIPSHIFT_BUILD_CMAKE_FLAGRUNS_H

#include "NameUses.h"
#include "hipshift/Build/NvccFlags.h"

namespace hipshift::cmake {

enum class Reach : uint8_t { Nvcc, AnyCompiler, OtherCompilers };

struct FlagWord {
  size_t Arg = 0;
  size_t Begin = 0; ///< It is [Begin, End) of that argument's text.
  size_t End = 0;
  std::string Text;    ///< Without quotes around it or its value.
  bool Spaced = false; ///< Blanks tell it from its neighbours.
};

/// Words that follow each other under one condition.
struct FlagRun {
  std::vector<FlagWord> Words;
  FlagStyle Style = FlagStyle::Unknown;
  Reach For = Reach::AnyCompiler;
  /// False for the value of a variable that is not known to hold flags.
  bool ReachesCompiler = true;
  /// It is in the value of a property, which must stay one argument.
  bool OneArgument = false;

  std::vector<std::string> texts() const;
};

FlagVariable flagVariable(llvm::StringRef Name, const NameUses &Known);

/// Does this argument, at the start of a COMMAND, run nvcc?
bool namesNvcc(llvm::StringRef Text);
/// The index of the keyword that ends the COMMAND which the argument at Index is part of.
size_t endOfCommand(const Command &Call, size_t Index);

std::vector<FlagRun> flagRunsIn(const Command &Call, const NameUses &Known);

} // namespace hipshift::cmake

#endif
