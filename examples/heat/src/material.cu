#include "material.h"

__constant__ float conductivity[2];

void setMaterials(float left, float right) {
  const float values[2] = {left, right};
  cudaMemcpyToSymbol(conductivity, values, sizeof values);
}

DEVICE float conductance(int column, int otherColumn) {
  return fminf(conductivity[2 * column / kSide], conductivity[2 * otherColumn / kSide]);
}
