// What a stream or a graph's node does, as a value.
#pragma once

#include <driver_types.h>

#include <functional>
#include <memory>
#include <variant>

#include "frontend/cuda/api_error.h"
#include "frontend/cuda/memory.h"
#include "sim/launch.h"

namespace warpsim::cudart {

struct Extent {
  u64 width = 0;  // in bytes
  u64 height = 1, depth = 1;

  bool is_empty() const { return width == 0 || height == 0 || depth == 0; }
  u64 bytes() const { return width * height * depth; }
};

struct Rows {
  const void* first = nullptr;
  u64 pitch = 0;
  u64 slice_pitch = 0;
};

struct KernelRun {
  const void* function = nullptr;
  Launch launch;
  bool is_cooperative = false;
  std::shared_ptr<const void> module;  // that holds the launch's program
};

struct Copy {
  Rows to, from;
  Extent extent;
  cudaMemcpyKind kind = cudaMemcpyDefault;
};

struct Fill {
  Rows to;
  Extent extent;
  u32 value = 0;
  u32 element_bytes = 1;
};

struct HostCall {
  std::function<void(cudaError_t fault)> function;
};

// A host function is skipped after a kernel's fault.
inline HostCall host_call(cudaHostFn_t function, void* data) {
  require(function != nullptr, "the host function is null");
  return {[=](cudaError_t fault) {
    if (fault == cudaSuccess) function(data);
  }};
}

struct Graph;
struct ChildGraph {
  std::shared_ptr<const Graph> graph;
};

struct Nothing {};

struct EventWait {
  cudaEvent_t event = nullptr;
};

struct EventRecord {
  cudaEvent_t event = nullptr;
};

// The memory has its address for as long as any graph holds the node.
struct GraphAllocation {
  std::shared_ptr<GraphMemory> memory;
};

struct GraphRelease {
  const void* pointer = nullptr;
};

// In the order of cudaGraphNodeType, less the two for semaphores.
using Work = std::variant<KernelRun, Copy, Fill, HostCall, ChildGraph, Nothing, EventWait,
                          EventRecord, GraphAllocation, GraphRelease>;

inline cudaGraphNodeType type_of(const Work& work) {
  static_assert(cudaGraphNodeTypeEventRecord == 7 && cudaGraphNodeTypeMemAlloc == 10);
  return static_cast<cudaGraphNodeType>(work.index() + (work.index() > 7 ? 2 : 0));
}

}  // namespace warpsim::cudart
