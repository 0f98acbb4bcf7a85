// SPDX-License-Identifier: MIT-0
// The calls that make or update an executable graph, and say what went wrong.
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

// HIP writes neither the node nor the log.
HIPSHIFT_FUNCTION(hipError_t, graphInstantiate,
                  (hipGraphExec_t * Executable, hipGraph_t Graph, hipGraphNode_t *ErrorNode,
                   char *Log, size_t Room),
                  {
                    if (ErrorNode)
                      *ErrorNode = NULL;
                    if (Log && Room > 0)
                      *Log = 0;
                    return hipGraphInstantiate(Executable, Graph, ErrorNode, Log, Room);
                  })

#else

#if defined(__cplusplus) || CUDART_VERSION < 12000
HIPSHIFT_FUNCTION(cudaError_t, graphInstantiate,
                  (cudaGraphExec_t * Executable, cudaGraph_t Graph, cudaGraphNode_t *ErrorNode,
                   char *Log, size_t Room),
                  { return cudaGraphInstantiate(Executable, Graph, ErrorNode, Log, Room); })
#endif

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
