extern "C" __global__ void step(int *out) { *out += STEP; }
