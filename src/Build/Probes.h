// Answers what a configuring build asks of the machine, and compares what it then compiles.
//
// The toolkit's parts are imagined. Other headers and libraries are those of the real machine,
// because the check must be able to read them.

#ifndef HIPSHIFT_BUILD_PROBES_H
#define HIPSHIFT_BUILD_PROBES_H

#include "hipshift/Build/Build.h"

namespace hipshift {

/// What hip-cc says of itself, and so what a ported build finds.
constexpr llvm::StringLiteral ToolkitVersion = "13.0.88";
constexpr llvm::StringLiteral CompilerBanner = "Cuda compilation tools, release 13.0, V13.0.88";

/// An AMD machine has only those parts of the toolkit for which a port has a counterpart.
enum class Vendor : uint8_t { Amd, Nvidia };

/// The toolkit's library for a name such as `cublas`, `libcudart` or `cudart-12.4`.
const Library *toolkitLibrary(const Mappings &Tables, llvm::StringRef Name);
/// The toolkit's library that has this header, or this function.
const Library *ownerOfHeader(const Mappings &Tables, llvm::StringRef Name);
const Library *ownerOfFunction(const Mappings &Tables, llvm::StringRef Name);

/// Does a port leave this library out where the build can do without it? So it does if ROCm has
/// none, or one that most uses cannot be ported to.
bool isLeftOut(const Library &Linked);

/// The answer to one question.
struct Probed {
  bool Found = false;
  bool IsNvidiaOnly = false; ///< The two vendors' machines answer differently.
};

Probed probeHeader(const Mappings &Tables, Vendor Machine, llvm::StringRef Name);
Probed probeLibrary(const Mappings &Tables, Vendor Machine, llvm::StringRef Name);
Probed probeOptionalLibrary(const Mappings &Tables, Vendor Machine, llvm::StringRef Name);
Probed probeFunction(const Mappings &Tables, Vendor Machine, llvm::StringRef Name);
/// Only the toolkit's programs and the usual tools of a build are found.
Probed probeProgram(Vendor Machine, llvm::StringRef Name);

/// The lines from which builds read a version, if Path names such a file of the toolkit.
llvm::SmallVector<llvm::StringRef> versionLinesOf(llvm::StringRef Path);

bool namesGpu(llvm::StringRef Setting);
/// Might a build file with this text have to do with CUDA?
bool mayUseCuda(llvm::StringRef Text);
size_t countGpuUnits(llvm::ArrayRef<Unit> Units);

/// Adds one build, whose links count its own targets from 0. Of its units, only those are added
/// whose files no earlier build compiles, each way once.
void addBuild(llvm::ArrayRef<Unit> Units, llvm::ArrayRef<Target> Targets,
              llvm::ArrayRef<ConfiguredFile> Configured, BuildModel &Model);

/// Reports a GPU source that only NVIDIA's machine compiles. Where is the question that decides it.
void reportLostSource(const FileSet &Files, llvm::ArrayRef<Unit> OnNvidia,
                      llvm::ArrayRef<Unit> OnAmd, Span Where, Findings &Out);

} // namespace hipshift

#endif
