// A port arranged by file and by rule: what every form of the report draws on.

#ifndef HIPSHIFT_REPORT_SURVEY_H
#define HIPSHIFT_REPORT_SURVEY_H

#include "hipshift/Report/Reports.h"
#include "hipshift/Report/Terminal.h"
#include <set>

namespace hipshift {

/// Neighbouring lines that the port rewrites.
struct Site {
  unsigned Line = 0;
  llvm::StringRef Before;
  llvm::StringRef After;
  std::set<llvm::StringRef> Rules;
};

struct Counts {
  unsigned Changes = 0;
  unsigned Errors = 0;
  unsigned Warnings = 0;
};

struct FileSurvey : Counts {
  std::string Path;
  std::vector<Site> Sites;
};

struct RuleSurvey : Counts {
  Rule Id;
};

/// Its texts are views of the port. In each list, the most manual work comes first.
struct Survey {
  Totals Sum;
  std::vector<FileSurvey> Files; ///< Those with a change or a diagnostic.
  std::vector<RuleSurvey> Rules;
  std::vector<Cause> Errors;
  std::vector<Cause> Warnings;
  std::vector<LibraryUse> Libraries;
  std::vector<std::string> Added;
};

Survey surveyPort(const Port &Made);

/// A file's name in reports: its path from the project's top.
std::string reportPath(const Port &Made, FileId Id);
std::string reportPath(const Port &Made, const Diagnostic &About);
llvm::StringRef severityName(Severity Level);
/// The first paragraph of a rule's text, on one line.
std::string describeRule(Rule Id);
/// What becomes of a library on AMD.
std::string describeCounterpart(const LibraryUse &Used);
std::string describeDeviceLink(const Port &Made, const DeviceLink &Link);
std::string describePercent(double Percent);
std::string validUtf8(llvm::StringRef Text);

} // namespace hipshift

#endif
