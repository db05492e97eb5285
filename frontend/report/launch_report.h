// What a launch's counters mean. The terminal summary and the JSON report both come from this.
#pragma once

#include <string>
#include <vector>

#include "frontend/session/record.h"
#include "frontend/text/kernel_name.h"

namespace warpsim {

// A part of the GPU that can be the bottleneck.
enum class ResourceKind : u8 {
  Issue,
  SpUnits,  // the units follow in the order of Unit
  IntUnits,
  Fp64Units,
  Sfus,
  BranchUnits,
  LoadStoreUnits,
  TensorCores,
  DataPath,
  ConstantCache,
  Port,
  L2,
  Dram,
  OneSlice,  // of L2 or DRAM, where it has far more to do than the others
  Atomics,
  ContendedAtomics,
  BlockDispatch,
};

std::string_view to_string(ResourceKind resource);  // "DRAM bandwidth"

struct ResourceUse {
  ResourceKind resource = ResourceKind::Issue;
  f64 share = 0;  // of its peak; an SM's own resources count only while that SM has work
};

struct StateShare {
  WarpState state = WarpState::Issuing;
  u32 permille = 0;  // rounded so that a launch's shares sum to 1000
};

struct LaunchReport {
  LaunchRecord record;
  KernelName name;
  bool timed = false;    // if not, only the fields above and `active_lanes` mean anything
  f64 active_lanes = 0;  // in the mean warp instruction

  f64 seconds = 0;
  Cycle overhead_cycles = 0, running_cycles = 0;
  f64 ipc = 0, peak_ipc = 0;  // of one SM while it has warps

  u32 warps_per_sm = 0;  // at most, in this launch
  bool limited_by_grid = false;
  f64 achieved_occupancy = 0;

  std::vector<ResourceUse> resources;  // those that were used, the busiest first
  std::vector<StateShare> warp_time;   // those that are not zero, the largest first

  std::optional<ResourceKind> saturated;  // the bottleneck; if none, warps wait for `longest_wait`
  WarpState longest_wait = WarpState::Memory;
  std::string running_bound;  // what bounds the running cycles: "memory latency"
  std::string bound;          // the same, or "launch overhead" if that is most of the time
  std::string advice;

  std::string_view occupancy_limit() const;  // "registers", "the size of the grid"
};

LaunchReport analyze(LaunchRecord record, const Gpu& gpu, bool timed);

// The share of the bytes moved that the threads asked for.
f64 efficiency_of(const TrafficCounters& traffic);

// Passes over the banks by shared loads and stores alone.
struct BankPassTotals {
  u64 requests = 0, taken = 0, ideal = 0;
};
BankPassTotals bank_passes_of(const Counters& counters);

// False if all of its bandwidths are unlimited, so that uncoalesced accesses cost nothing.
bool charges_for_traffic(const Gpu& gpu);

}  // namespace warpsim
