// What a port costs, for people and for programs. docs/reports.md describes each form.
//
// The user's text is data in every form: it is escaped, and bytes that are not UTF-8 are replaced.

#ifndef HIPSHIFT_REPORT_REPORTS_H
#define HIPSHIFT_REPORT_REPORTS_H

#include "hipshift/Core/Port.h"
#include "llvm/Support/raw_ostream.h"

namespace hipshift {

struct Totals {
  unsigned Files = 0;
  unsigned ChangedFiles = 0;
  unsigned AddedFiles = 0;
  unsigned Changes = 0;
  unsigned Errors = 0;
  unsigned Warnings = 0;

  /// Changes among changes and errors, in percent. Rounded down, so that 100 means no errors.
  double automaticPercent() const;
};

Totals countUp(const Port &Made);
/// A sentence on what Clang did not check, or nothing.
std::string describeUnchecked(const Port &Made);

/// Project is its name, as the user gave it.
void printTextReport(llvm::raw_ostream &Out, const Port &Made, llvm::StringRef Project);
void printJsonReport(llvm::raw_ostream &Out, const Port &Made, llvm::StringRef Project);
void printSarifReport(llvm::raw_ostream &Out, const Port &Made);
void printHtmlReport(llvm::raw_ostream &Out, const Port &Made, llvm::StringRef Project);

/// The port as a patch that `git apply` takes in the project's top folder.
void printPatch(llvm::raw_ostream &Out, const Port &Made);

/// Counts for each file and name, laid out as scripts written for hipify expect.
void printStatistics(llvm::raw_ostream &Out, const Port &Made, llvm::ArrayRef<FileId> Files);
void printStatisticsCsv(llvm::raw_ostream &Out, const Port &Made, llvm::ArrayRef<FileId> Files);

} // namespace hipshift

#endif
