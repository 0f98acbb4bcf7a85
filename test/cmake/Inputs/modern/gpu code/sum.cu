__global__ void sum(int *out) {
#ifdef __OPTIMIZE__
  *out = FROM_STRING + FROM_OPTION + FROM_COMMA + FROM_DEFINITION;
#endif
}

extern "C" void launch(int *out) { sum<<<1, 1>>>(out); }
