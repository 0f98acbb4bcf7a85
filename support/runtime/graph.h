// Updating an executable graph with the outcome in one struct, as since CUDA 12.
#ifndef HIPSHIFT_GRAPH_H
#define HIPSHIFT_GRAPH_H

#include "c_api.h"

#if HIPSHIFT_FOR_AMD

typedef struct hipshift_GraphExecUpdateResultInfo {
  hipGraphExecUpdateResult result;
  hipGraphNode_t errorNode;
  // Always null: HIP does not say which edge differs.
  hipGraphNode_t errorFromNode;
} hipshift_GraphExecUpdateResultInfo;

HIPSHIFT_C_FUNCTION hipError_t hipshift_graphExecUpdate(hipGraphExec_t Executable, hipGraph_t Graph,
                                                        hipshift_GraphExecUpdateResultInfo *Info) {
  if (!Info)
    return hipErrorInvalidValue;
  Info->errorNode = Info->errorFromNode = NULL;
  return hipGraphExecUpdate(Executable, Graph, &Info->errorNode, &Info->result);
}

#else

typedef cudaGraphExecUpdateResultInfo hipshift_GraphExecUpdateResultInfo;

HIPSHIFT_C_FUNCTION cudaError_t hipshift_graphExecUpdate(cudaGraphExec_t Executable,
                                                         cudaGraph_t Graph,
                                                         cudaGraphExecUpdateResultInfo *Info) {
  return cudaGraphExecUpdate(Executable, Graph, Info);
}

#endif

HIPSHIFT_EXPORT_TYPE(GraphExecUpdateResultInfo)
HIPSHIFT_EXPORT_FUNCTION(graphExecUpdate)

#endif
