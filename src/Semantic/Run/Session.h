// One run of Clang's parser, which can stop after any leading include, to be forked there.
//
// It starts with no main file. The headers that units share are fed to it one at a time, and each
// fork then reads a unit of its own, whose includes find those headers' guards set. Where that
// might not be what a plain parse of the unit finds, the session says so, and is of no further use.

#ifndef HIPSHIFT_SEMANTIC_SESSION_H
#define HIPSHIFT_SEMANTIC_SESSION_H

#include "LeadingIncludes.h"
#include "Preamble.h"
#include "ReleaseGap.h"
#include "Toolchain.h"
#include <variant>

namespace hipshift {

/// The facts of one pass, at places in the draft, and what they were made from.
struct PassResult {
  FactSet Facts;
  std::vector<Observation> Seen;
  /// The cache's keys of what its precompiled headers were made from.
  std::vector<std::string> Sources;
  bool OlderRocmMayDiffer = false;
  bool Postponed = false;
  std::string Failure;
  bool MachineFailed = false;

  void transfer(Wire &Bytes) {
    Bytes(Facts, Seen, Sources, OlderRocmMayDiffer, Postponed, Failure, MachineFailed);
  }
};

/// How much a pass may share with others.
struct Sharing {
  unsigned Layers = 0; ///< Of precompiled headers, from the lowest up.
  bool Includes = false;
  std::string Reason = {};  ///< For which it lost a layer.
  std::string Culprit = {}; ///< The path of the header that cost it.

  void narrowTo(Sharing Other) {
    *this = {std::min(Layers, Other.Layers), Includes && Other.Includes, std::move(Other.Reason),
             std::move(Other.Culprit)};
  }
  void transfer(Wire &Bytes) { Bytes(Layers, Includes, Reason, Culprit); }
};

/// What is the same for all passes over one draft.
struct PassContext {
  const Toolchain &Tools;
  const Draft &Text;
  llvm::ArrayRef<ReleaseGap> Gaps; ///< From the newest release to the older ones.
};

class Session {
public:
  /// Like has the flags of all that will go on from here. Clang does not outlive the process.
  Session(const PassContext &Context, const ParseJob &Like,
          llvm::ArrayRef<const Preamble *> Layers);
  ~Session();

  /// Parses the next leading include. False if it cannot be shared.
  bool include(const LeadingInclude &Next);
  bool hasPendingTemplates() const;
  /// Instantiates the templates that were used so far. False if that cannot be shared.
  bool instantiate();
  /// Parses the unit, of whose Leading includes the first were fed in. Either gives its result, or
  /// the most that another try may share.
  std::variant<PassResult, Sharing>
  finish(const ParseJob &Job, llvm::ArrayRef<LeadingInclude> Leading, const Sharing &Allowed);

private:
  struct State;
  std::unique_ptr<State> Data;
};

} // namespace hipshift

#endif
