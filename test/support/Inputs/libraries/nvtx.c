// Builds as C and as C++. On AMD, the definitions below stand in for rocTX and print its calls.
#include "nvtx_names.h"
#ifdef __cplusplus
#include "nvtx3.h"
#endif

#include <stdio.h>

#ifdef __HIP_PLATFORM_AMD__
void roctxMarkA(const char *Text) { printf("mark '%s'\n", Text); }
int roctxRangePushA(const char *Text) { return printf("push '%s'\n", Text); }
int roctxRangePop(void) { return printf("pop\n"); }
roctx_range_id_t roctxRangeStartA(const char *Text) { return printf("start '%s'\n", Text) < 0; }
void roctxRangeStop(roctx_range_id_t Range) { printf("stop %d\n", (int)Range); }
#endif

static void annotateInC(void) {
  hipshift_nvtxDomainHandle_t Domain = hipshift_nvtxDomainCreateA("solver");
  char Name[] = "kept";
  hipshift_nvtxEventAttributes_t Event;
  memset(&Event, 0, sizeof Event);
  Event.version = HIPSHIFT_NVTX_VERSION;
  Event.size = HIPSHIFT_NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  hipshift_nvtxMarkEx(&Event);

  Event.messageType = HIPSHIFT_NVTX_MESSAGE_TYPE_REGISTERED;
  Event.message.registered = hipshift_nvtxDomainRegisterStringA(Domain, Name);
  Name[0] = '!';
  hipshift_nvtxDomainRangePushEx(Domain, &Event);
  hipshift_nvtxMarkW(L"wide");
  hipshift_nvtxDomainRangePop(Domain);
  hipshift_nvtxNameCudaStreamA(NULL, "default");
  hipshift_nvtxDomainDestroy(Domain);
}

#ifdef __cplusplus
struct Solver {
  static constexpr const char *name = "solver";
};
struct Greeting {
  static constexpr const char *message = "hello";
};

static void annotateInCxx() {
  namespace nvtx = hipshift::nvtx3;
  HIPSHIFT_NVTX3_FUNC_RANGE();
  const std::string Label = "scoped";
  nvtx::scoped_range Scoped{nvtx::rgb{1, 2, 3}, Label, nvtx::payload{4}, nvtx::category{5}};
  nvtx::mark_in<Solver>(nvtx::registered_string_in<Solver>::get<Greeting>());
  nvtx::unique_range First{nvtx::event_attributes{"moved"}};
  nvtx::unique_range Second = std::move(First);
}
#endif

int main(void) {
  annotateInC();
#ifdef __cplusplus
  annotateInCxx();
#endif
  return 0;
}
