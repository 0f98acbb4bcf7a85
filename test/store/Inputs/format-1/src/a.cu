int top;

void release(void *p) { cudaFree(p); }

int bottom;
