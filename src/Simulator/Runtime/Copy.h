// Copies and fills, as work for a stream or a graph.

#ifndef HIPSHIFT_SIMULATOR_RUNTIME_COPY_H
#define HIPSHIFT_SIMULATOR_RUNTIME_COPY_H

#include "Simulator/Runtime/Stream.h"

namespace hipshift::sim {

StreamWork planCopy(void *To, const void *From, size_t Size, hipMemcpyKind Kind);
StreamWork planCopy(const hipMemcpy3DParms *Copy);
StreamWork planFill(const hipMemsetParams *Fill);

} // namespace hipshift::sim

#endif
