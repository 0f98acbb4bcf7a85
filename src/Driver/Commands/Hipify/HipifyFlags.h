// The command lines of hipify-perl, hipify-clang and their wrapper scripts. They take long flags
// with one dash or two, which CLI11 does not.

#ifndef HIPSHIFT_DRIVER_COMMANDS_HIPIFYFLAGS_H
#define HIPSHIFT_DRIVER_COMMANDS_HIPIFYFLAGS_H

#include "Driver/Commands/Options/Request.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace hipshift {

enum class HipifyTool : uint8_t { Perl, Clang };

struct HipifyRequest {
  Request Common;
  std::string OutputFolder;
  std::string StatisticsFile;
  std::string Filter = "all";
  std::vector<std::string> Whitelist;
  std::vector<std::string> ExcludedFolders;
  std::vector<std::string> ExcludedFiles;
  bool NoOutput = false;
  bool Statistics = false;
  bool StatisticsCsv = false;
  bool QuietWarnings = false;
  bool LocalHeaders = false;
  bool LocalHeadersRecursive = false;
  bool Roc = false;
  bool Help = false;
  bool Version = false;
  bool Versions = false;
};

llvm::Expected<HipifyRequest> parseHipifyFlags(HipifyTool Tool,
                                               llvm::ArrayRef<std::string> Arguments);
void printHipifyFlags(llvm::raw_ostream &Out, HipifyTool Tool);

} // namespace hipshift

#endif
