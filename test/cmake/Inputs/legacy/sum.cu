#include <term.h>

__global__ void sum(int *out) { *out = FROM_HOST + FROM_VARIABLE + FROM_OPTION + FROM_HEADER; }

void launch(int *out) { sum<<<1, 1>>>(out); }
