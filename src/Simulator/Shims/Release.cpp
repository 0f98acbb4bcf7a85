// The whole of a library that stands for one of ROCm's. All functions come from the simulator, on
// which it depends. Those that stand for libamdhip64 also say which release the program asked for.

#ifdef HIPSHIFT_HIP_MAJOR
extern "C" [[gnu::visibility("default")]] int hipshiftHipMajor() { return HIPSHIFT_HIP_MAJOR; }
#endif
