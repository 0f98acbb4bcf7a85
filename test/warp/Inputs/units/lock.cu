// The callers of these locks are in another unit, or nowhere.
__device__ void lockForAll(int *Word) {
  while (atomicCAS(Word, 0, 1) != 0) { // error warp-lock
  }
}

__device__ void meet() { __barrier_sync_count(1, 64); } // error named-barrier

__device__ void lockForOne(int *Word) {
  while (atomicCAS(Word, 0, 1) != 0) {
  }
}

__device__ void lockForUnknown(int *Word) {
  while (atomicCAS(Word, 0, 1) != 0) { // warning warp-lock
  }
}
