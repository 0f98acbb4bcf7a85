#include "hipshift/Core/TimeTrace.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace hipshift {

/// Shorter events would make a large project's trace too big for a viewer.
constexpr unsigned LeastMicroseconds = 5000;

void restartTrace() {
  if (!timeTraceProfilerEnabled())
    return;
  timeTraceProfilerCleanup();
  timeTraceProfilerInitialize(LeastMicroseconds, "worker");
}

void saveTracePart(StringRef Parts) {
  if (!timeTraceProfilerEnabled())
    return;
  SmallString<256> Path;
  sys::fs::createUniquePath(Parts + "/%%%%%%%%%%%%.json", Path, /*MakeAbsolute=*/true);
  // A worker has nowhere to complain. The trace then lacks its part.
  consumeError(timeTraceProfilerWrite(Path, ""));
}

/// Each part counts its times from its own start, which it gives by the clock.
static Error appendPart(StringRef Path, json::OStream &Out) {
  auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return createFileError(Path, Text.getError());
  // That of a worker which was stopped may be cut short.
  std::optional<json::Value> Part = expectedToOptional(json::parse((*Text)->getBuffer()));
  json::Object *Root = Part ? Part->getAsObject() : nullptr;
  json::Array *Events = Root ? Root->getArray("traceEvents") : nullptr;
  if (!Events)
    return Error::success();
  int64_t Start = Root->getInteger("beginningOfTime").value_or(0);
  for (json::Value &Event : *Events) {
    json::Object &Fields = *Event.getAsObject();
    Fields["ts"] = Start + Fields.getInteger("ts").value_or(0);
    Out.value(Event);
  }
  return Error::success();
}

static Error joinParts(StringRef Parts, raw_ostream &File) {
  Error Failed = Error::success();
  std::error_code Unlisted;
  json::OStream Out(File);
  Out.object([&] {
    Out.attributeArray("traceEvents", [&] {
      for (sys::fs::directory_iterator Part(Parts, Unlisted), End; !Unlisted && Part != End;
           Part.increment(Unlisted))
        Failed = joinErrors(std::move(Failed), appendPart(Part->path(), Out));
    });
  });
  return joinErrors(std::move(Failed), errorCodeToError(Unlisted));
}

Error traceRun(StringRef File, function_ref<void(StringRef)> Run) {
  // The file is opened first, so that a path which cannot be written costs no run.
  return writeToOutput(File, [&](raw_ostream &Out) -> Error {
    SmallString<256> Parts;
    if (std::error_code Failed = sys::fs::createUniqueDirectory("hipshift-trace", Parts))
      return createFileError(Parts, Failed);
    timeTraceProfilerInitialize(LeastMicroseconds, "hipshift");
    Run(Parts);
    saveTracePart(Parts);
    timeTraceProfilerCleanup();
    Error Failed = joinParts(Parts, Out);
    return joinErrors(std::move(Failed), errorCodeToError(sys::fs::remove_directories(Parts)));
  });
}

} // namespace hipshift
