#include "frontend/report/advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "frontend/text/wording.h"

namespace warpsim {
namespace {

// A fault is worth a word once it wastes a third of the work that it touches.
constexpr f64 kWasteful = 1.5;

// Each rule gives its advice, or nothing if it does not apply.
using Rule = std::string (*)(const LaunchReport&, const Gpu&);

bool is_saturated(const LaunchReport& report, std::initializer_list<ResourceKind> resources) {
  return report.saturated && std::ranges::count(resources, *report.saturated) > 0;
}

bool waits_for(const LaunchReport& report, std::initializer_list<WarpState> states) {
  return !report.saturated && std::ranges::count(states, report.longest_wait) > 0;
}

bool is_bound_by_memory(const LaunchReport& report) {
  return is_saturated(report,
                      {ResourceKind::LoadStoreUnits, ResourceKind::DataPath, ResourceKind::Port,
                       ResourceKind::L2, ResourceKind::Dram, ResourceKind::OneSlice}) ||
         waits_for(report, {WarpState::Memory, WarpState::MemoryBusy, WarpState::Drain});
}

u64 whole(f64 number) { return static_cast<u64>(std::llround(number)); }

std::string_view origin_of(RegisterCap cap) {
  constexpr std::array kOrigins = {"this GPU", "--max-registers", "__launch_bounds__",
                                   "__maxnreg__ or nvcc's -maxrregcount"};
  return kOrigins.at(static_cast<size_t>(cap));
}

std::string avoid_local_memory(const LaunchReport& report, const Gpu& /*gpu*/) {
  const Counters& counters = report.record.counters;
  const Footprint& footprint = report.record.footprint;
  const u64 local = counters.local_loads.requests + counters.local_stores.requests;
  const u64 all = local + counters.global_loads.requests + counters.global_stores.requests;
  if (!is_bound_by_memory(report) || local == 0 || ratio(all, local) > 3) return "";
  if (footprint.spilled_words == 0) {
    return fmt::format(
        "constant indices, so that arrays stay in registers: {} of memory requests go to local "
        "memory",
        percent(ratio(local, all)));
  }
  return fmt::format(
      "{}fewer live values: {} allows {}, and {} of memory requests go to local memory",
      footprint.register_cap == RegisterCap::Gpu ? "" : "a higher register limit or ",
      origin_of(footprint.register_cap), counted(footprint.register_limit, "register"),
      percent(ratio(local, all)));
}

std::string avoid_global_atomics(const LaunchReport& report, const Gpu& /*gpu*/) {
  if (!is_saturated(report, {ResourceKind::Atomics, ResourceKind::ContendedAtomics})) return "";
  return fmt::format(
      "reducing within each block first, or a private copy in shared memory, so that few atomics "
      "are left: {} for {} of the running time",
      report.saturated == ResourceKind::Atomics ? "they keep L2 busy"
                                                : "those on one address or line take turns",
      percent(report.resources.front().share));
}

bool is_bound_by_banks(const LaunchReport& report) {
  return is_saturated(report, {ResourceKind::DataPath, ResourceKind::LoadStoreUnits}) ||
         waits_for(report, {WarpState::OnChipMemory, WarpState::MemoryBusy, WarpState::Barrier});
}

std::string avoid_shared_atomics(const LaunchReport& report, const Gpu& /*gpu*/) {
  const Counters& counters = report.record.counters;
  const f64 passes = ratio(counters.shared_atomic_wavefronts, counters.shared_atomic_requests);
  const bool are_most = 2 * counters.shared_atomic_wavefronts > counters.shared_wavefronts;
  if (passes < kWasteful || !are_most || !is_bound_by_banks(report)) return "";
  return fmt::format(
      "reducing in registers first, or several copies of each counter: lanes on one address or "
      "bank take turns, so a shared atomic takes {:.3g} passes",
      passes);
}

std::string avoid_bank_conflicts(const LaunchReport& report, const Gpu& /*gpu*/) {
  const BankPassTotals banks = bank_passes_of(report.record.counters);
  const f64 ways = ratio(banks.taken, banks.ideal);
  if (ways < kWasteful || !is_bound_by_banks(report)) return "";
  return fmt::format(
      "padding shared arrays, or a stride that is odd: bank conflicts make their accesses take "
      "{:.3g} times as many passes",
      ways);
}

// No order of the threads helps loads in which all of them read one address.
std::string keep_broadcasts_on_chip(const LaunchReport& report, const Gpu& /*gpu*/) {
  const Counters& counters = report.record.counters;
  const TrafficCounters& loads = counters.global_loads;
  const f64 share = ratio(counters.global_broadcast_loads, loads.requests);
  const bool l1_holds_them = ratio(counters.l1_sector_hits, counters.l1_sectors) > 0.5;
  if (!is_bound_by_memory(report) || share <= 0.5 || l1_holds_them ||
      loads.sectors < counters.global_stores.sectors) {
    return "";
  }
  return fmt::format(
      "shared or constant memory for values that all threads read: in {} of loads, a warp reads "
      "one address",
      percent(share));
}

std::string coalesce(const LaunchReport& report, const Gpu& gpu) {
  if (!charges_for_traffic(gpu)) return "";
  const Counters& counters = report.record.counters;
  const auto waste = [](const TrafficCounters& traffic) {
    return static_cast<f64>(traffic.sectors) * (1 - efficiency_of(traffic));
  };
  const bool loads = waste(counters.global_loads) >= waste(counters.global_stores);
  const TrafficCounters& worse = loads ? counters.global_loads : counters.global_stores;
  const u64 sectors = counters.global_loads.sectors + counters.global_stores.sectors;
  // Threads that share a word use little of its sector too, but they need no more sectors than
  // neighbouring words do.
  constexpr f64 kCoalescedSectors = 4;
  if (!is_bound_by_memory(report) || ratio(worse.sectors, worse.requests) <= kCoalescedSectors ||
      ratio(waste(worse), sectors) < 0.25) {
    return "";
  }
  if (loads && 2 * counters.global_broadcast_loads > worse.requests) return "";
  std::string_view cure = "neighbouring addresses for neighbouring threads";
  if (gpu.memory.coalescing == Coalescing::InOrder) {
    const u64 requests = counters.global_loads.requests + counters.global_stores.requests;
    cure = 2 * counters.global_narrow_requests >= requests
               ? "4-byte words, such as char4, since this GPU coalesces nothing narrower"
               : "neighbouring addresses for neighbouring threads, in order from an aligned start";
  }
  return fmt::format("{}: {} use only {} of the bytes that they move", cure,
                     loads ? "loads" : "stores", percent(efficiency_of(worse)));
}

std::string broadcast_constants(const LaunchReport& report, const Gpu& /*gpu*/) {
  const Counters& counters = report.record.counters;
  const f64 passes = ratio(counters.constant_passes, counters.constant_requests);
  const bool matters = is_saturated(report, {ResourceKind::ConstantCache}) ||
                       waits_for(report, {WarpState::OnChipMemory, WarpState::MemoryBusy});
  if (passes < kWasteful || !matters) return "";
  return fmt::format(
      "shared memory for tables that threads index differently: a constant load names {:.3g} "
      "addresses, which are read one by one",
      passes);
}

std::string fill_warps(const LaunchReport& report, const Gpu& /*gpu*/) {
  const LaunchRecord& launch = report.record;
  const f64 threads_per_warp = ratio(launch.block.count(), launch.occupancy.warps_per_block);
  if (kWarpSize >= kWasteful * threads_per_warp) {
    return fmt::format(
        "a block size that is a multiple of 32: a block of {} leaves {} idle",
        counted(launch.block.count(), "thread"),
        counted(round_up<u64>(launch.block.count(), kWarpSize) - launch.block.count(), "lane"));
  }
  if (is_bound_by_memory(report) || threads_per_warp < kWasteful * report.active_lanes) return "";
  return fmt::format(
      "branches on which a warp's threads agree: only {:.3g} of 32 lanes work on the mean "
      "instruction",
      report.active_lanes);
}

std::string launch_more_blocks(const LaunchReport& report, const Gpu& gpu) {
  const LaunchRecord& launch = report.record;
  if (gpu.sm.count < kWasteful * launch.sms_used) return "";
  return fmt::format("more blocks: with {}, {} of {} SMs get nothing to do",
                     counted(launch.grid.count(), "block"), gpu.sm.count - launch.sms_used,
                     gpu.sm.count);
}

std::string relieve_bottleneck(const LaunchReport& report, const Gpu& gpu) {
  if (!report.saturated) return "";
  const LaunchRecord& launch = report.record;
  const Counters& counters = launch.counters;
  const std::string busy = percent(report.resources.front().share);
  switch (*report.saturated) {
    case ResourceKind::Dram:
      return fmt::format(
          "moving fewer bytes, by reuse or smaller types: DRAM is {} busy, at {} GB/s", busy,
          with_commas(whole(
              ratio(counters.dram_bytes_read + counters.dram_bytes_written, report.running_cycles) *
              gpu.chip.clock_mhz / 1000)));
    case ResourceKind::L2:
    case ResourceKind::Port:
      return fmt::format("reusing data in shared memory or registers: {} is at {} of its peak",
                         to_string(*report.saturated), busy);
    case ResourceKind::DataPath:
    case ResourceKind::LoadStoreUnits:
    case ResourceKind::ConstantCache:
      return fmt::format("reusing loaded values in registers, or wider loads: {} at {} of peak",
                         to_string(*report.saturated), busy);
    case ResourceKind::OneSlice:
      return fmt::format(
          "spreading the addresses, or keeping the hot ones on chip: one L2 slice is {} busy",
          busy);
    case ResourceKind::BlockDispatch:
      return fmt::format("fewer, larger blocks: handing out {} takes {} of the running time",
                         counted(launch.grid.count(), "block"), busy);
    case ResourceKind::Fp64Units:
      return fmt::format("float where double is not needed: FP64 throughput is at {} of its peak",
                         busy);
    case ResourceKind::Sfus:
      return fmt::format(
          "fewer divisions, roots, exponentials and conversions: the SFUs are {} busy", busy);
    default:
      return fmt::format("fewer instructions: {} is at {} of its peak",
                         to_string(*report.saturated), busy);
  }
}

std::string way_to_fit_more(Limit limit) {
  switch (limit) {
    case Limit::Registers:
      return "fewer registers, so that more warps fit";
    case Limit::SharedMemory:
      return "less shared memory, so that more warps fit";
    case Limit::Blocks:
      return "larger blocks, so that more warps fit";
    default:
      return "smaller blocks, so that more warps fit";
  }
}

std::string way_to_more_warps(const LaunchReport& report, const Gpu& gpu) {
  if (report.limited_by_grid) return "more warps";
  const LaunchRecord& launch = report.record;
  const bool all_fit = launch.grid.count() <= u64{launch.occupancy.blocks_per_sm} * gpu.sm.count;
  return way_to_fit_more(launch.occupancy.limit) + (all_fit ? ", and more threads in all" : "");
}

std::string hide_latency(const LaunchReport& report, const Gpu& gpu) {
  const LaunchRecord& launch = report.record;
  const Counters& counters = launch.counters;
  const u64 warps = launch.grid.count() * launch.occupancy.warps_per_block;
  const u64 waited = counters.cycles_in(report.longest_wait);
  if (waits_for(report, {WarpState::Fence})) {
    return fmt::format(
        "fewer calls of printf or malloc, fences and sleeps: warps spend {} of their time in them",
        percent(ratio(waited, counters.resident_warp_cycles)));
  }
  if (waits_for(report, {WarpState::Barrier})) {
    return fmt::format("fewer {}, or smaller blocks: warps spend {} of their time at them",
                       report.running_bound, percent(ratio(waited, counters.resident_warp_cycles)));
  }
  const bool has_room = 4 * report.warps_per_sm <= 3 * gpu.sm.max_warps;
  return fmt::format(
      "{}: {} has {} to issue and {} to wait",
      has_room ? way_to_more_warps(report, gpu) : "more independent work in each thread",
      has_room ? "each" : "a warp",
      counted(whole(ratio(counters.warp_instructions, warps)), "instruction"),
      counted(whole(ratio(waited, warps)), "cycle"));
}

// Faults of the code would spoil a larger launch too.
constexpr auto kFaults = std::to_array<Rule>({
    avoid_global_atomics,
    avoid_local_memory,
    avoid_shared_atomics,
    avoid_bank_conflicts,
    broadcast_constants,
    keep_broadcasts_on_chip,
    coalesce,
    fill_warps,
});
constexpr auto kLimits =
    std::to_array<Rule>({launch_more_blocks, relieve_bottleneck, hide_latency});

std::string first_of(std::span<const Rule> rules, const LaunchReport& report, const Gpu& gpu) {
  std::string advice;
  for (const Rule rule : rules) {
    if (advice.empty()) advice = rule(report, gpu);
  }
  return advice;
}

}  // namespace

std::string advise(const LaunchReport& report, const Gpu& gpu) {
  const std::string fault = first_of(kFaults, report, gpu);
  if (report.overhead_cycles <= report.running_cycles) {
    return fault.empty() ? first_of(kLimits, report, gpu) : fault;
  }
  return fmt::format("more work in each launch: starting it takes {} of its time{}",
                     percent(ratio(report.overhead_cycles, report.record.cycles)),
                     fault.empty() ? "" : "; after that, " + fault);
}

}  // namespace warpsim
