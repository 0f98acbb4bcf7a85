#include <hip/hip_runtime.h>
int top;

void release(void *p) { hipFree(p); }

int bottom;
