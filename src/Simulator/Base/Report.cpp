#include "Simulator/Base/Report.h"
#include "Simulator/Base/Options.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"
#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <mutex>
#include <unistd.h>

namespace hipshift::sim {
namespace {

namespace json = llvm::json;

std::string validUtf8(const std::string &Text) {
  return json::isUTF8(Text) ? Text : json::fixUTF8(Text);
}

/// Returns whether there is a log, and the entry is in it.
bool append(json::Object Entry) {
  std::string Line;
  llvm::raw_string_ostream(Line) << json::Value(std::move(Entry)) << '\n';
  int Log = open(the<Options>().Log.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (Log < 0)
    return false;
  bool Written = write(Log, Line.data(), Line.size()) == ssize_t(Line.size());
  return close(Log) == 0 && Written;
}

bool appendFinding(Finding Kind, const std::vector<Remark> &Remarks) {
  json::Array List;
  for (const auto &[Text, Where] : Remarks) {
    json::Object Item{{"text", validUtf8(Text)}};
    if (Where.Line) {
      Item["path"] = validUtf8(Where.Path);
      Item["line"] = Where.Line;
      Item["column"] = Where.Column;
    }
    List.push_back(std::move(Item));
  }
  return append(json::Object{{"finding", int(Kind)}, {"remarks", std::move(List)}});
}

[[noreturn]] void end(Finding Kind, const std::vector<Remark> &Remarks, bool Logged) {
  std::fflush(nullptr);
  // A test driver shows only what the program printed, so that says why it ended.
  std::fprintf(stderr, "hipshift: the simulator stopped %s%s\n", program_invocation_short_name,
               Logged ? "" : ":");
  if (!Logged)
    for (const auto &[Text, Where] : Remarks) {
      std::string Place = Where.Line ? format("%s:%u: ", Where.Path.c_str(), Where.Line) : "";
      std::fprintf(stderr, "  %s%s\n", Place.c_str(), Text.c_str());
    }
  std::_Exit(Kind == Finding::NotSimulated ? CannotTellStatus : FaultStatus);
}

/// Only one thread ends the program.
struct Ending : std::mutex {};

} // namespace

void report(Finding Kind, const std::vector<Remark> &Remarks) {
  std::lock_guard Lock(the<Ending>());
  if (!appendFinding(Kind, Remarks))
    end(Kind, Remarks, false);
}

void stop(Finding Kind, const std::vector<Remark> &Remarks) {
  std::lock_guard Lock(the<Ending>());
  end(Kind, Remarks, appendFinding(Kind, Remarks));
}

void fault(const std::string &What) { stop(Finding::DeviceFault, {{What}}); }

void unsupported(const std::string &What) {
  stop(Finding::NotSimulated, {{"the simulator cannot model " + What}});
}

void reportProgress(const std::string &Kernel, u64 Launch, u64 Done, u64 Total) {
  append(json::Object{
      {"kernel", validUtf8(Kernel)}, {"launch", Launch}, {"done", Done}, {"total", Total}});
}

} // namespace hipshift::sim

/// Where every function that the simulator lacks ends up. See cmake/StandIns.cmake.
extern "C" void hipshiftUnsupported(const char *Function) { hipshift::sim::unsupported(Function); }
