#pragma once

#ifdef __CUDACC__
#define DEVICE __device__
#else
#define DEVICE
#endif

constexpr int kSide = 64;

// The conductivities of the plate's left and right halves.
void setMaterials(float left, float right);

// The share of a temperature difference that flows between two columns in one step.
DEVICE float conductance(int column, int otherColumn);
