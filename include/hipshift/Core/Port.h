// A finished port, as plain values: what the store writes and the reports describe.

#ifndef HIPSHIFT_CORE_PORT_H
#define HIPSHIFT_CORE_PORT_H

#include "hipshift/Core/Diagnostic.h"
#include "hipshift/Core/Edit.h"
#include <map>
#include <optional>

namespace hipshift {

struct OutputFile {
  std::string Path;
  FileId Source = NoFile;          ///< NoFile for a file that hipshift generated.
  std::optional<std::string> Text; ///< Absent if it is a copy of the source.
  unsigned Mode = 0644;
};

struct LibraryUse {
  std::string Name;
  std::string Title;
  std::string Counterpart;
  bool Supported = true;
  unsigned Sites = 0;
};

/// Why a target is built with relocatable device code.
struct DeviceLink {
  std::string Target;
  bool AskedByBuild = false;
  /// One symbol that crosses units. Empty if none does.
  std::string Symbol;
  Span Use;
  Span Definition;
};

struct Port {
  FileSet Files;
  std::vector<OutputFile> Outputs; ///< Sorted by path.
  /// If only some files were asked for: the changed and added files of a port of them all.
  std::vector<OutputFile> WholePort;
  std::vector<Change> Changes;
  std::vector<Diagnostic> Diagnostics;     ///< Sorted by place.
  std::map<Rule, unsigned> SilencedErrors; ///< By `allow`. They are not among the diagnostics.
  std::vector<LibraryUse> Libraries;
  std::vector<DeviceLink> DeviceLinks;

  unsigned Units = 0;
  unsigned UncheckedUnits = 0; ///< Units whose final text Clang did not parse.
  /// Units that the default build compiles and that a parse failed to check.
  unsigned UncheckedBuiltUnits = 0;
  unsigned UncheckedArms = 0; ///< Edited `#if` arms that no parse took.
  /// Other arms, and templates, macros and headers, whose port depends on types that no parse
  /// showed.
  unsigned UntypedPlaces = 0;
  /// The settings that the project's build offers and that were not checked, sorted.
  std::vector<std::string> UncheckedSettings;

  /// The commands that build the port, word by word, to be run in its top folder.
  std::vector<std::vector<std::string>> BuildCommands;
  /// What another build must pass to the HIP compiler, to host compilers and to the linker.
  std::vector<std::string> HipFlags;
  std::vector<std::string> HostFlags;
  std::vector<std::string> LinkFlags;
};

} // namespace hipshift

#endif
