#include "frontend/report/launch_report.h"

#include <algorithm>
#include <array>
#include <utility>

#include "frontend/report/advice.h"
#include "frontend/text/wording.h"
#include "sim/memory/request.h"

namespace warpsim {
namespace {

// Below the first share, Nsight Compute too speaks of latency; from the second, of throughput.
constexpr f64 kBusyShare = 0.6, kSaturatedShare = 0.8;

// A slice with this many times the mean load is one that the addresses crowd into.
constexpr f64 kCrowded = 1.5;

// FP64 may run on the unit of another pipe, and is named where it is most of that unit's work.
ResourceKind resource_of(Unit unit, const Counters& counters, const Gpu& gpu) {
  const auto index = static_cast<u32>(unit);
  const u64 fp64 = counters.pipe_cycles[static_cast<u32>(Pipe::Fp64)];
  if (gpu.pipe(Pipe::Fp64).unit == unit && 2 * fp64 > counters.unit_cycles[index]) {
    return ResourceKind::Fp64Units;
  }
  if (unit == Unit::Multiplier) return ResourceKind::IntUnits;
  return static_cast<ResourceKind>(static_cast<u32>(ResourceKind::SpUnits) + index);
}

void add_l2_uses(std::vector<ResourceUse>& uses, const LaunchReport& report, u32 slices) {
  const Counters& counters = report.record.counters;
  const f64 mean = ratio(counters.l2_cycles, report.running_cycles * slices);
  const f64 busiest = ratio(counters.busiest_slice_cycles, report.running_cycles);
  const bool is_crowded = busiest >= kCrowded * mean;
  if (2 * counters.busiest_slice_atomic_cycles > counters.busiest_slice_cycles) {
    uses.push_back({is_crowded ? ResourceKind::ContendedAtomics : ResourceKind::Atomics, busiest});
    return;
  }
  uses.push_back({ResourceKind::L2, mean});
  if (is_crowded && busiest >= kBusyShare) uses.push_back({ResourceKind::OneSlice, busiest});
}

std::vector<ResourceUse> resource_uses(const LaunchReport& report, const Gpu& gpu) {
  const Counters& counters = report.record.counters;
  const u32 slices = std::max(gpu.l2.slices, 1U);
  // Warps do not wait for their stores and reductions, so memory may work long after they are gone.
  const u64 memory_cycles =
      std::min(report.running_cycles,
               std::max(counters.busiest_slice_cycles, counters.dram_cycles / slices));
  const u64 sm_cycles = std::max(counters.sm_active_cycles, memory_cycles * report.record.sms_used);
  const u64 scheduler_cycles = sm_cycles * gpu.sm.schedulers;
  const u64 slice_cycles = report.running_cycles * slices;
  const f64 dispatch_cycles =
      static_cast<f64>(report.record.grid.count() - 1) * gpu.launch.block_interval;

  std::vector<ResourceUse> uses = {
      {ResourceKind::Issue, ratio(counters.issue_slot_cycles, scheduler_cycles)},
      {ResourceKind::DataPath, ratio(counters.data_path_cycles, sm_cycles)},
      {ResourceKind::ConstantCache, ratio(counters.constant_cycles, sm_cycles)},
      {ResourceKind::Port, ratio(counters.port_cycles, sm_cycles)},
      {ResourceKind::Dram, ratio(counters.dram_cycles, slice_cycles)},
      {ResourceKind::BlockDispatch, ratio(dispatch_cycles, report.running_cycles)},
  };
  add_l2_uses(uses, report, slices);
  for (u32 unit = 0; unit < kUnitCount; ++unit) {
    uses.push_back({resource_of(static_cast<Unit>(unit), counters, gpu),
                    ratio(counters.unit_cycles[unit], scheduler_cycles)});
  }
  std::erase_if(uses, [](const ResourceUse& use) { return use.share == 0; });
  std::ranges::sort(uses, {},
                    [](const ResourceUse& use) { return std::pair(-use.share, use.resource); });
  // A resource may be booked a little past the end of the last warp.
  for (ResourceUse& use : uses) use.share = std::min(use.share, 1.0);
  return uses;
}

// Rounds down, then gives what is left to the largest remainders.
std::vector<StateShare> state_shares(const Counters& counters) {
  std::vector<StateShare> shares;
  if (counters.resident_warp_cycles == 0) return shares;
  const auto exact = [&](const StateShare& share) {
    return 1000 * ratio(counters.cycles_in(share.state), counters.resident_warp_cycles);
  };
  u32 left = 1000;
  for (u32 state = 0; state < kWarpStateCount; ++state) {
    StateShare& share = shares.emplace_back(StateShare{static_cast<WarpState>(state)});
    share.permille = static_cast<u32>(exact(share));
    left -= share.permille;
  }
  std::ranges::sort(shares, {}, [&](const StateShare& share) {
    return std::pair(share.permille - exact(share), share.state);
  });
  for (u32 i = 0; i < std::min(left, kWarpStateCount); ++i) ++shares[i].permille;
  std::erase_if(shares, [](const StateShare& share) { return share.permille == 0; });
  std::ranges::sort(shares, {},
                    [&](const StateShare& share) { return std::pair(-exact(share), share.state); });
  return shares;
}

WarpState longest_wait(const Counters& counters) {
  // Ready warps are left out: they wait for a resource, whose own share tells how busy it is.
  constexpr std::array kWaits = {
      WarpState::Memory,  WarpState::Dependency, WarpState::OnChipMemory, WarpState::Branch,
      WarpState::Barrier, WarpState::Fence,      WarpState::MemoryBusy,   WarpState::Drain};
  return std::ranges::max(kWaits, {}, [&](WarpState state) { return counters.cycles_in(state); });
}

// Warps that queue for a scheduler or its units are ready, so their states tell whether that
// or a latency holds them back. A queue in the memory system looks just like latency.
bool is_bottleneck(const ResourceUse& use, const LaunchReport& report) {
  if (use.share < kBusyShare) return false;
  if (use.share >= kSaturatedShare || use.resource == ResourceKind::LoadStoreUnits ||
      use.resource >= ResourceKind::DataPath)
    return true;
  const Counters& counters = report.record.counters;
  return counters.cycles_in(WarpState::NotSelected) + counters.cycles_in(WarpState::PipeBusy) >=
         counters.cycles_in(report.longest_wait);
}

std::string_view bound_by_wait(WarpState state) {
  switch (state) {
    case WarpState::Dependency:
      return "arithmetic latency";
    case WarpState::OnChipMemory:
      return "on-chip memory latency";
    case WarpState::Branch:
      return "branch latency";
    case WarpState::Barrier:
      return "barriers";
    case WarpState::Fence:
      return "printf, malloc or fences";
    case WarpState::MemoryBusy:
      return "the memory queue";
    default:
      return "memory latency";
  }
}

std::string running_bound(const LaunchReport& report, const Gpu& gpu) {
  if (!report.saturated) return std::string(bound_by_wait(report.longest_wait));
  const Counters& counters = report.record.counters;
  const auto fills_data_path = [&](u64 passes) {
    return report.saturated == ResourceKind::DataPath &&
           3 * passes * gpu.shared.cycles_per_pass >= counters.data_path_cycles;
  };
  const BankPassTotals banks = bank_passes_of(counters);
  if (fills_data_path(counters.shared_atomic_wavefronts - counters.shared_atomic_requests)) {
    return "colliding shared atomics";
  }
  if (fills_data_path(banks.taken - banks.ideal)) return "bank conflicts";
  return std::string(to_string(*report.saturated));
}

}  // namespace

std::string_view to_string(ResourceKind resource) {
  constexpr std::array kNames = {
      "instruction issue",   "SP throughput",     "integer throughput", "FP64 throughput",
      "SFU throughput",      "branch throughput", "load/store units",   "tensor cores",
      "L1/shared bandwidth", "constant cache",    "SM port bandwidth",  "L2 bandwidth",
      "DRAM bandwidth",      "one L2 slice",      "atomic throughput",  "atomics on one address",
      "block dispatch"};
  return kNames.at(static_cast<size_t>(resource));
}

std::string_view LaunchReport::occupancy_limit() const {
  return limited_by_grid ? "the size of the grid" : to_string(record.occupancy.limit);
}

f64 efficiency_of(const TrafficCounters& traffic) {
  return ratio(traffic.bytes_wanted, traffic.sectors * kSectorBytes);
}

BankPassTotals bank_passes_of(const Counters& counters) {
  const u64 taken = counters.shared_wavefronts - counters.shared_atomic_wavefronts;
  return {counters.shared_requests - counters.shared_atomic_requests, taken,
          std::min(taken, counters.shared_wavefronts_ideal - counters.shared_atomic_requests)};
}

bool charges_for_traffic(const Gpu& gpu) {
  return gpu.l1.bytes > 0 || gpu.memory.requests_in_flight > 0 ||
         std::max({gpu.dram.gb_per_second, gpu.l2.read_bytes_per_cycle,
                   gpu.l2.write_bytes_per_cycle, gpu.memory.cycles_per_request,
                   gpu.memory.read_bytes_per_cycle, gpu.memory.write_bytes_per_cycle}) > 0;
}

LaunchReport analyze(LaunchRecord record, const Gpu& gpu, bool timed) {
  LaunchReport report{.record = std::move(record), .timed = timed};
  const LaunchRecord& launch = report.record;
  const Counters& counters = launch.counters;
  report.name = demangle(launch.kernel);
  report.active_lanes = ratio(counters.thread_instructions, counters.warp_instructions);
  if (!timed) return report;

  report.seconds = ratio(launch.cycles, gpu.chip.clock_mhz) * 1e-6;
  report.overhead_cycles = std::min<Cycle>(gpu.launch.overhead, launch.cycles);
  report.running_cycles = launch.cycles - report.overhead_cycles;
  report.ipc = ratio(counters.warp_instructions, counters.sm_active_cycles);
  report.peak_ipc = ratio(gpu.sm.schedulers * gpu.sm.issue_width, gpu.sm.issue_interval);

  const u64 blocks_per_sm = std::min<u64>(ceil_div<u64>(launch.grid.count(), gpu.sm.count),
                                          launch.occupancy.blocks_per_sm);
  report.limited_by_grid = blocks_per_sm < launch.occupancy.blocks_per_sm;
  report.warps_per_sm = static_cast<u32>(blocks_per_sm) * launch.occupancy.warps_per_block;
  report.achieved_occupancy =
      ratio(counters.resident_warp_cycles, counters.sm_active_cycles * gpu.sm.max_warps);
  if (launch.stopped) return report;

  report.resources = resource_uses(report, gpu);
  report.warp_time = state_shares(counters);
  report.longest_wait = longest_wait(counters);
  if (!report.resources.empty() && is_bottleneck(report.resources.front(), report)) {
    report.saturated = report.resources.front().resource;
  }
  report.running_bound = running_bound(report, gpu);
  report.bound =
      report.overhead_cycles > report.running_cycles ? "launch overhead" : report.running_bound;
  report.advice = advise(report, gpu);
  return report;
}

}  // namespace warpsim
