// Graphs. A launch runs the nodes one by one: in the order of their creation, as far as the
// dependencies allow.
#include "Simulator/Runtime/Copy.h"
#include "Simulator/Runtime/Launch.h"
#include <algorithm>

using namespace hipshift::sim;

struct hipGraphExec {
  struct Step {
    hipGraphNode_t Node; ///< Only a name: the graph may be gone.
    StreamWork Work;
  };
  std::vector<Step> Steps;

  StreamWork asWork() const {
    return {hipGraphNodeTypeGraph, [Steps = Steps] {
              for (const Step &Step : Steps)
                Step.Work.Run();
            }};
  }
};

namespace {

hipGraphExec instantiate(hipGraph_t Graph) {
  const auto &Nodes = handles<ihipGraph>()[Graph].Nodes;
  hipGraphExec Active;
  std::set<hipGraphNode_t> Placed;
  while (Placed.size() < Nodes.size()) {
    size_t Before = Placed.size();
    for (const auto &Node : Nodes)
      if (std::ranges::all_of(Node->After,
                              [&](hipGraphNode_t Other) { return Placed.contains(Other); }) &&
          Placed.insert(Node.get()).second)
        Active.Steps.push_back({Node.get(), Node->Work});
    require(Placed.size() > Before); // A cycle.
  }
  return Active;
}

hipError_t addNode(hipGraphNode_t *Node, hipGraph_t Graph, const hipGraphNode_t *After,
                   size_t Count, const WorkPlan &Plan) {
  return api([&] {
    require(Node && (After || !Count));
    *Node = handles<ihipGraph>()[Graph].add(Plan(), {After, After + Count});
  });
}

void replace(StreamWork &Old, StreamWork Work) {
  require(Old.Type == Work.Type);
  Old = std::move(Work);
}

hipError_t setNode(hipGraphNode_t Node, const WorkPlan &Plan) {
  return api([&] {
    require(Node);
    replace(Node->Work, Plan());
  });
}

hipError_t setStep(hipGraphExec_t Active, hipGraphNode_t Node, const WorkPlan &Plan) {
  return api([&] {
    auto &Steps = handles<hipGraphExec>()[Active].Steps;
    auto Step = std::ranges::find(Steps, Node, &hipGraphExec::Step::Node);
    require(Step != Steps.end());
    replace(Step->Work, Plan());
  });
}

StreamWork planHostCall(const hipHostNodeParams *Call) {
  require(Call && Call->fn);
  return {hipGraphNodeTypeHost,
          [Call = *Call] { the<Waits>().callHost([&] { Call.fn(Call.userData); }); }};
}

hipError_t listNodes(hipGraph_t Graph, hipGraphNode_t *Nodes, size_t *Count, bool OnlyRoots) {
  return api([&] {
    require(Count);
    std::vector<hipGraphNode_t> Found;
    for (const auto &Node : handles<ihipGraph>()[Graph].Nodes)
      if (!OnlyRoots || Node->After.empty())
        Found.push_back(Node.get());
    size_t Total = Found.size();
    if (Nodes) {
      Found.resize(*Count);
      std::ranges::copy(Found, Nodes);
    }
    *Count = std::min(Total, Found.size());
  });
}

} // namespace

extern "C" {

hipError_t hipGraphCreate(hipGraph_t *Graph, unsigned) {
  return api([&] { give(Graph, handles<ihipGraph>().create()); });
}
hipError_t hipGraphDestroy(hipGraph_t Graph) {
  return api([&] { handles<ihipGraph>().destroy(Graph); });
}
hipError_t hipGraphClone(hipGraph_t *Clone, hipGraph_t Graph) {
  return api([&] {
    hipGraphExec Ordered = instantiate(Graph);
    give(Clone, handles<ihipGraph>().create());
    std::unordered_map<hipGraphNode_t, hipGraphNode_t> Twins;
    for (const auto &[Node, Work] : Ordered.Steps) {
      Twins[Node] = (*Clone)->add(Work, Node->After);
      for (hipGraphNode_t &Other : Twins[Node]->After)
        Other = Twins[Other];
    }
  });
}
hipError_t hipGraphGetNodes(hipGraph_t Graph, hipGraphNode_t *Nodes, size_t *Count) {
  return listNodes(Graph, Nodes, Count, false);
}
hipError_t hipGraphGetRootNodes(hipGraph_t Graph, hipGraphNode_t *Nodes, size_t *Count) {
  return listNodes(Graph, Nodes, Count, true);
}
hipError_t hipGraphNodeGetType(hipGraphNode_t Node, hipGraphNodeType *Type) {
  return api([&] {
    require(Node);
    give(Type, Node->Work.Type);
  });
}
hipError_t hipGraphAddDependencies(hipGraph_t, const hipGraphNode_t *From, const hipGraphNode_t *To,
                                   size_t Count) {
  return api([&] {
    for (size_t I = 0; I < Count; ++I) {
      require(From && To && From[I] && To[I]);
      To[I]->After.push_back(From[I]);
    }
  });
}

hipError_t hipGraphAddEmptyNode(hipGraphNode_t *Node, hipGraph_t Graph, const hipGraphNode_t *After,
                                size_t Count) {
  return addNode(Node, Graph, After, Count,
                 [] { return StreamWork{hipGraphNodeTypeEmpty, [] {}}; });
}
hipError_t hipGraphAddKernelNode(hipGraphNode_t *Node, hipGraph_t Graph,
                                 const hipGraphNode_t *After, size_t Count,
                                 const hipKernelNodeParams *Launch) {
  return addNode(Node, Graph, After, Count, [&] { return planLaunch(Launch); });
}
hipError_t hipGraphAddMemcpyNode(hipGraphNode_t *Node, hipGraph_t Graph,
                                 const hipGraphNode_t *After, size_t Count,
                                 const hipMemcpy3DParms *Copy) {
  return addNode(Node, Graph, After, Count, [&] { return planCopy(Copy); });
}
hipError_t hipGraphAddMemcpyNode1D(hipGraphNode_t *Node, hipGraph_t Graph,
                                   const hipGraphNode_t *After, size_t Count, void *To,
                                   const void *From, size_t Size, hipMemcpyKind Kind) {
  return addNode(Node, Graph, After, Count, [&] { return planCopy(To, From, Size, Kind); });
}
hipError_t hipGraphAddMemsetNode(hipGraphNode_t *Node, hipGraph_t Graph,
                                 const hipGraphNode_t *After, size_t Count,
                                 const hipMemsetParams *Fill) {
  return addNode(Node, Graph, After, Count, [&] { return planFill(Fill); });
}
hipError_t hipGraphAddHostNode(hipGraphNode_t *Node, hipGraph_t Graph, const hipGraphNode_t *After,
                               size_t Count, const hipHostNodeParams *Call) {
  return addNode(Node, Graph, After, Count, [&] { return planHostCall(Call); });
}
hipError_t hipGraphAddChildGraphNode(hipGraphNode_t *Node, hipGraph_t Graph,
                                     const hipGraphNode_t *After, size_t Count, hipGraph_t Child) {
  return addNode(Node, Graph, After, Count, [&] { return instantiate(Child).asWork(); });
}
hipError_t hipGraphHostNodeSetParams(hipGraphNode_t Node, const hipHostNodeParams *Call) {
  return setNode(Node, [&] { return planHostCall(Call); });
}
hipError_t hipGraphKernelNodeSetParams(hipGraphNode_t Node, const hipKernelNodeParams *Launch) {
  return setNode(Node, [&] { return planLaunch(Launch); });
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *Active, hipGraph_t Graph,
                                        unsigned long long) {
  return api([&] { give(Active, handles<hipGraphExec>().create(instantiate(Graph))); });
}
hipError_t hipGraphInstantiate(hipGraphExec_t *Active, hipGraph_t Graph, hipGraphNode_t *, char *,
                               size_t) {
  return hipGraphInstantiateWithFlags(Active, Graph, 0);
}
hipError_t hipGraphExecDestroy(hipGraphExec_t Active) {
  return api([&] { handles<hipGraphExec>().destroy(Active); });
}
hipError_t hipGraphUpload(hipGraphExec_t, hipStream_t) { return succeed(); }
hipError_t hipGraphLaunch(hipGraphExec_t Active, hipStream_t Stream) {
  return submit(Stream, [&] { return handles<hipGraphExec>()[Active].asWork(); });
}
hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t Active, hipGraphNode_t Node,
                                           const hipKernelNodeParams *Launch) {
  return setStep(Active, Node, [&] { return planLaunch(Launch); });
}
hipError_t hipGraphExecMemsetNodeSetParams(hipGraphExec_t Active, hipGraphNode_t Node,
                                           const hipMemsetParams *Fill) {
  return setStep(Active, Node, [&] { return planFill(Fill); });
}
hipError_t hipGraphExecHostNodeSetParams(hipGraphExec_t Active, hipGraphNode_t Node,
                                         const hipHostNodeParams *Call) {
  return setStep(Active, Node, [&] { return planHostCall(Call); });
}
hipError_t hipGraphExecUpdate(hipGraphExec_t Active, hipGraph_t Graph, hipGraphNode_t *Culprit,
                              hipGraphExecUpdateResult *Result) {
  return api([&] {
    auto &Steps = handles<hipGraphExec>()[Active].Steps;
    hipGraphExec Fresh = instantiate(Graph);
    auto KindOf = [](const hipGraphExec::Step &Step) { return Step.Work.Type; };
    if (!std::ranges::equal(Steps, Fresh.Steps, {}, KindOf, KindOf))
      unsupported("hipGraphExecUpdate with a graph of another shape");
    give(Culprit, nullptr);
    give(Result, hipGraphExecUpdateSuccess);
    for (size_t I = 0; I < Steps.size(); ++I)
      Steps[I].Work = Fresh.Steps[I].Work;
  });
}

} // extern "C"
