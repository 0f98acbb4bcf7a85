// SPDX-License-Identifier: MIT-0
// The old OpenGL calls, which take a buffer's name. They keep a list of the resources that HIP's
// calls need, one for the whole program.
#ifndef HIPSHIFT_GL_BUFFERS_H
#define HIPSHIFT_GL_BUFFERS_H

#include "c_api.h"
#include <stdlib.h>
#if HIPSHIFT_FOR_AMD
#include <hip/hip_gl_interop.h>
#else
#include <cuda_gl_interop.h>
#endif

typedef struct hipshift_GlBuffer {
  GLuint Name;
  HIPSHIFT_API(GraphicsResource_t) Resource;
  struct hipshift_GlBuffer *Next;
} hipshift_GlBuffer;

// Names belong to the OpenGL context, which one thread uses at a time.
__attribute__((weak, visibility("default"))) hipshift_GlBuffer *hipshift_glBuffers;

// The link to a buffer's entry, or the null link at the end of the list.
HIPSHIFT_C_FUNCTION hipshift_GlBuffer **hipshift_findGlBuffer(GLuint Name) {
  hipshift_GlBuffer **Link = &hipshift_glBuffers;
  while (*Link && (*Link)->Name != Name)
    Link = &(*Link)->Next;
  return Link;
}

#define HIPSHIFT_WITH_BUFFER                                                                       \
  hipshift_GlBuffer **const Link = hipshift_findGlBuffer(Name), *const Buffer = *Link;             \
  if (!Buffer)                                                                                     \
    return HIPSHIFT_API(ErrorInvalidValue);

// clang-format off
HIPSHIFT_FUNCTION(hipshift_Error, registerGlBuffer, (GLuint Name), {
  hipshift_GlBuffer **const Link = hipshift_findGlBuffer(Name);
  if (*Link)
    return HIPSHIFT_API(Success);
  hipshift_GlBuffer *const Buffer = (hipshift_GlBuffer *)calloc(1, sizeof *Buffer);
  if (!Buffer)
    return HIPSHIFT_API(ErrorMemoryAllocation);
  const hipshift_Error Status = HIPSHIFT_API(GraphicsGLRegisterBuffer)(&Buffer->Resource, Name, 0);
  Buffer->Name = Name;
  if (Status == HIPSHIFT_API(Success))
    *Link = Buffer;
  else
    free(Buffer);
  return Status;
})

HIPSHIFT_FUNCTION(hipshift_Error, unregisterGlBuffer, (GLuint Name), {
  HIPSHIFT_WITH_BUFFER
  const hipshift_Error Status = HIPSHIFT_API(GraphicsUnregisterResource)(Buffer->Resource);
  *Link = Buffer->Next;
  free(Buffer);
  return Status;
})

HIPSHIFT_FUNCTION(hipshift_Error, mapWholeGlBuffer, (void **Memory, size_t *Bytes, GLuint Name, HIPSHIFT_API(Stream_t) Stream), {
  HIPSHIFT_WITH_BUFFER
  const hipshift_Error Status = HIPSHIFT_API(GraphicsMapResources)(1, &Buffer->Resource, Stream);
  return Status == HIPSHIFT_API(Success) ? HIPSHIFT_API(GraphicsResourceGetMappedPointer)(Memory, Bytes, Buffer->Resource) : Status;
})

HIPSHIFT_FUNCTION(hipshift_Error, mapGlBufferAsync, (void **Memory, GLuint Name, HIPSHIFT_API(Stream_t) Stream), {
  size_t Bytes;
  return hipshift_mapWholeGlBuffer(Memory, &Bytes, Name, Stream);
})

HIPSHIFT_FUNCTION(hipshift_Error, unmapGlBufferAsync, (GLuint Name, HIPSHIFT_API(Stream_t) Stream), {
  HIPSHIFT_WITH_BUFFER
  return HIPSHIFT_API(GraphicsUnmapResources)(1, &Buffer->Resource, Stream);
})

HIPSHIFT_FUNCTION(hipshift_Error, mapGlBuffer, (void **Memory, GLuint Name), { return hipshift_mapGlBufferAsync(Memory, Name, 0); })
HIPSHIFT_FUNCTION(hipshift_Error, unmapGlBuffer, (GLuint Name), { return hipshift_unmapGlBufferAsync(Name, 0); })

// The flags only promise that the buffer will not be read, or not be written.
HIPSHIFT_FUNCTION(hipshift_Error, setGlBufferMapFlags, (GLuint Name, unsigned Flags), {
  HIPSHIFT_WITH_BUFFER
  return Flags <= 2 ? HIPSHIFT_API(Success) : HIPSHIFT_API(ErrorInvalidValue);
})
// clang-format on

#undef HIPSHIFT_WITH_BUFFER

#endif
