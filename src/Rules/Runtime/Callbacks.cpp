// A stream callback runs on the runtime's own thread, so a call that waits for the stream hangs.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Runtime.h"
#include "hipshift/Core/RuleIds.h"

namespace hipshift {

void reportBlockingCallbacks(const RuleContext &Context, Findings &Out) {
  for (const BlockingCallback &Found : Context.Facts.of<BlockingCallback>()) {
    Diagnostic &Made = Out.error(Rule::CallbackDeadlock, Found.Where,
                                 "this callback calls '" + Found.Callee +
                                     "', which deadlocks in a stream callback under HIP; "
                                     "leave that work to another thread");
    if (Found.Call)
      Made.note(*Found.Call, "the call is made from here");
  }
}

} // namespace hipshift
