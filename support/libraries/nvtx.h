// SPDX-License-Identifier: MIT-0
// The part of NVTX that rocTX lacks, for C and C++: attributes, domains and wide strings.
//
// Every mark and range reaches rocTX with its label. Colours, categories, payloads and domains
// only change how a profiler shows them, and are dropped; so all domains share one stack of ranges.
#ifndef HIPSHIFT_NVTX_H
#define HIPSHIFT_NVTX_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define HIPSHIFT_NVTX_VERSION 3
#define HIPSHIFT_NVTX_NO_PUSH_POP_TRACKING (-2)
#define HIPSHIFT_NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(hipshift_nvtxEventAttributes_t))

typedef enum { HIPSHIFT_NVTX_COLOR_UNKNOWN, HIPSHIFT_NVTX_COLOR_ARGB } hipshift_nvtxColorType_t;

typedef enum {
  HIPSHIFT_NVTX_MESSAGE_UNKNOWN,
  HIPSHIFT_NVTX_MESSAGE_TYPE_ASCII,
  HIPSHIFT_NVTX_MESSAGE_TYPE_UNICODE,
  HIPSHIFT_NVTX_MESSAGE_TYPE_REGISTERED
} hipshift_nvtxMessageType_t;

typedef enum {
  HIPSHIFT_NVTX_PAYLOAD_UNKNOWN,
  HIPSHIFT_NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  HIPSHIFT_NVTX_PAYLOAD_TYPE_INT64,
  HIPSHIFT_NVTX_PAYLOAD_TYPE_DOUBLE,
  HIPSHIFT_NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  HIPSHIFT_NVTX_PAYLOAD_TYPE_INT32,
  HIPSHIFT_NVTX_PAYLOAD_TYPE_FLOAT
} hipshift_nvtxPayloadType_t;

#ifdef __cplusplus
#define HIPSHIFT_NVTX_INLINE inline
#define HIPSHIFT_NVTX_GLOBAL(Name) ::Name
#else
#define HIPSHIFT_NVTX_INLINE static inline
#define HIPSHIFT_NVTX_GLOBAL(Name) Name
#endif

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)

#include <roctracer/roctx.h>

typedef struct hipshift_nvtxDomain *hipshift_nvtxDomainHandle_t;
/// Points to the string's characters.
typedef struct hipshift_nvtxString *hipshift_nvtxStringHandle_t;

typedef union {
  const char *ascii;
  const wchar_t *unicode;
  hipshift_nvtxStringHandle_t registered;
} hipshift_nvtxMessageValue_t;

typedef struct {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  hipshift_nvtxMessageValue_t message;
} hipshift_nvtxEventAttributes_t;

/// Room for a wide label, converted as the locale says; a longer one is cut.
typedef struct {
  char Bytes[256];
} hipshift_nvtxBuffer;

HIPSHIFT_NVTX_INLINE const char *hipshift_nvtxNarrow(const wchar_t *Text,
                                                     hipshift_nvtxBuffer *Buffer) {
  memset(Buffer, 0, sizeof *Buffer);
  return wcstombs(Buffer->Bytes, Text, sizeof Buffer->Bytes - 1) == (size_t)-1 ? "?"
                                                                               : Buffer->Bytes;
}

HIPSHIFT_NVTX_INLINE const char *hipshift_nvtxLabelOf(const hipshift_nvtxEventAttributes_t *Event,
                                                      hipshift_nvtxBuffer *Buffer) {
  if (!Event->message.ascii)
    return "";
  switch (Event->messageType) {
  case HIPSHIFT_NVTX_MESSAGE_TYPE_ASCII:
    return Event->message.ascii;
  case HIPSHIFT_NVTX_MESSAGE_TYPE_UNICODE:
    return hipshift_nvtxNarrow(Event->message.unicode, Buffer);
  case HIPSHIFT_NVTX_MESSAGE_TYPE_REGISTERED:
    return (const char *)Event->message.registered;
  default:
    return "";
  }
}

/// A registered string lives as long as the program.
HIPSHIFT_NVTX_INLINE hipshift_nvtxStringHandle_t hipshift_nvtxKeep(const char *Text) {
  const size_t Size = strlen(Text) + 1;
  void *Copy = malloc(Size);
  return (hipshift_nvtxStringHandle_t)(Copy ? memcpy(Copy, Text, Size) : NULL);
}

#define HIPSHIFT_NVTX_LABEL(Convert, Source) Convert(Source, &Buffer)
#define HIPSHIFT_NVTX_BODY(Return, Name, Arguments, WithRocTx)                                     \
  {                                                                                                \
    __attribute__((unused)) hipshift_nvtxBuffer Buffer;                                            \
    Return WithRocTx;                                                                              \
  }

#else

#include <nvtx3/nvToolsExt.h>

typedef nvtxDomainHandle_t hipshift_nvtxDomainHandle_t;
typedef nvtxStringHandle_t hipshift_nvtxStringHandle_t;
typedef nvtxMessageValue_t hipshift_nvtxMessageValue_t;
typedef nvtxEventAttributes_t hipshift_nvtxEventAttributes_t;

#define HIPSHIFT_NVTX_BODY(Return, Name, Arguments, WithRocTx)                                     \
  {                                                                                                \
    Return HIPSHIFT_NVTX_GLOBAL(Name) Arguments;                                                   \
  }

#endif

// Defines hipshift_NAME, and in C++ hipshift::NAME too, as NVTX's function or as WithRocTx.
#ifdef __cplusplus
#define HIPSHIFT_NVTX_DEFINE(Result, Name, Parameters, Body)                                       \
  inline Result hipshift_##Name Parameters Body namespace hipshift {                               \
    inline Result Name Parameters Body                                                             \
  }

namespace hipshift {
using nvtxDomainHandle_t = hipshift_nvtxDomainHandle_t;
using nvtxStringHandle_t = hipshift_nvtxStringHandle_t;
using nvtxMessageValue_t = hipshift_nvtxMessageValue_t;
using nvtxEventAttributes_t = hipshift_nvtxEventAttributes_t;
using nvtxColorType_t = hipshift_nvtxColorType_t;
using nvtxMessageType_t = hipshift_nvtxMessageType_t;
using nvtxPayloadType_t = hipshift_nvtxPayloadType_t;
} // namespace hipshift
#else
#define HIPSHIFT_NVTX_DEFINE(Result, Name, Parameters, Body)                                       \
  static inline Result hipshift_##Name Parameters Body
#endif

#define HIPSHIFT_NVTX_FUNCTION(Result, Name, Parameters, Arguments, WithRocTx)                     \
  HIPSHIFT_NVTX_DEFINE(Result, Name, Parameters,                                                   \
                       HIPSHIFT_NVTX_BODY(return, Name, Arguments, WithRocTx))
#define HIPSHIFT_NVTX_VOID(Name, Parameters, Arguments, WithRocTx)                                 \
  HIPSHIFT_NVTX_DEFINE(void, Name, Parameters, HIPSHIFT_NVTX_BODY(, Name, Arguments, WithRocTx))

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

HIPSHIFT_NVTX_VOID(nvtxMarkW, (const wchar_t *Text), (Text),
                   roctxMarkA(HIPSHIFT_NVTX_LABEL(hipshift_nvtxNarrow, Text)))
HIPSHIFT_NVTX_VOID(nvtxMarkEx, (const hipshift_nvtxEventAttributes_t *Event), (Event),
                   roctxMarkA(HIPSHIFT_NVTX_LABEL(hipshift_nvtxLabelOf, Event)))
HIPSHIFT_NVTX_VOID(nvtxDomainMarkEx,
                   (hipshift_nvtxDomainHandle_t Domain,
                    const hipshift_nvtxEventAttributes_t *Event),
                   (Domain, Event), roctxMarkA(HIPSHIFT_NVTX_LABEL(hipshift_nvtxLabelOf, Event)))

HIPSHIFT_NVTX_FUNCTION(int, nvtxRangePushW, (const wchar_t *Text), (Text),
                       roctxRangePushA(HIPSHIFT_NVTX_LABEL(hipshift_nvtxNarrow, Text)))
HIPSHIFT_NVTX_FUNCTION(int, nvtxRangePushEx, (const hipshift_nvtxEventAttributes_t *Event), (Event),
                       roctxRangePushA(HIPSHIFT_NVTX_LABEL(hipshift_nvtxLabelOf, Event)))
HIPSHIFT_NVTX_FUNCTION(int, nvtxDomainRangePushEx,
                       (hipshift_nvtxDomainHandle_t Domain,
                        const hipshift_nvtxEventAttributes_t *Event),
                       (Domain, Event),
                       roctxRangePushA(HIPSHIFT_NVTX_LABEL(hipshift_nvtxLabelOf, Event)))

HIPSHIFT_NVTX_FUNCTION(uint64_t, nvtxRangeStartW, (const wchar_t *Text), (Text),
                       roctxRangeStartA(HIPSHIFT_NVTX_LABEL(hipshift_nvtxNarrow, Text)))
HIPSHIFT_NVTX_FUNCTION(uint64_t, nvtxRangeStartEx, (const hipshift_nvtxEventAttributes_t *Event),
                       (Event), roctxRangeStartA(HIPSHIFT_NVTX_LABEL(hipshift_nvtxLabelOf, Event)))
HIPSHIFT_NVTX_FUNCTION(uint64_t, nvtxDomainRangeStartEx,
                       (hipshift_nvtxDomainHandle_t Domain,
                        const hipshift_nvtxEventAttributes_t *Event),
                       (Domain, Event),
                       roctxRangeStartA(HIPSHIFT_NVTX_LABEL(hipshift_nvtxLabelOf, Event)))

HIPSHIFT_NVTX_FUNCTION(int, nvtxDomainRangePop, (hipshift_nvtxDomainHandle_t Domain), (Domain),
                       roctxRangePop())
HIPSHIFT_NVTX_VOID(nvtxDomainRangeEnd, (hipshift_nvtxDomainHandle_t Domain, uint64_t Range),
                   (Domain, Range), roctxRangeStop(Range))

HIPSHIFT_NVTX_FUNCTION(hipshift_nvtxStringHandle_t, nvtxDomainRegisterStringA,
                       (hipshift_nvtxDomainHandle_t Domain, const char *Text), (Domain, Text),
                       hipshift_nvtxKeep(Text))
HIPSHIFT_NVTX_FUNCTION(hipshift_nvtxStringHandle_t, nvtxDomainRegisterStringW,
                       (hipshift_nvtxDomainHandle_t Domain, const wchar_t *Text), (Domain, Text),
                       hipshift_nvtxKeep(HIPSHIFT_NVTX_LABEL(hipshift_nvtxNarrow, Text)))

// rocTX has nothing that these could name.
HIPSHIFT_NVTX_FUNCTION(hipshift_nvtxDomainHandle_t, nvtxDomainCreateA, (const char *Text), (Text),
                       NULL)
HIPSHIFT_NVTX_VOID(nvtxDomainNameCategoryA,
                   (hipshift_nvtxDomainHandle_t Domain, uint32_t Category, const char *Text),
                   (Domain, Category, Text), (void)0)
HIPSHIFT_NVTX_VOID(nvtxNameCategoryA, (uint32_t Category, const char *Text), (Category, Text),
                   (void)0)
HIPSHIFT_NVTX_VOID(nvtxNameOsThreadA, (uint32_t Thread, const char *Text), (Thread, Text), (void)0)
HIPSHIFT_NVTX_FUNCTION(hipshift_nvtxDomainHandle_t, nvtxDomainCreateW, (const wchar_t *Text),
                       (Text), NULL)
HIPSHIFT_NVTX_VOID(nvtxDomainNameCategoryW,
                   (hipshift_nvtxDomainHandle_t Domain, uint32_t Category, const wchar_t *Text),
                   (Domain, Category, Text), (void)0)
HIPSHIFT_NVTX_VOID(nvtxNameCategoryW, (uint32_t Category, const wchar_t *Text), (Category, Text),
                   (void)0)
HIPSHIFT_NVTX_VOID(nvtxNameOsThreadW, (uint32_t Thread, const wchar_t *Text), (Thread, Text),
                   (void)0)
HIPSHIFT_NVTX_VOID(nvtxDomainDestroy, (hipshift_nvtxDomainHandle_t Domain), (Domain), (void)0)
HIPSHIFT_NVTX_VOID(nvtxInitialize, (const void *Reserved), (Reserved), (void)0)

#pragma GCC diagnostic pop

#endif
