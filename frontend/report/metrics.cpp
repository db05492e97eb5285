#include "frontend/report/metrics.h"

#include <fmt/format.h>

#include <array>

#include "frontend/report/glyphs.h"
#include "frontend/report/unit_names.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

using Metrics = std::vector<Metric>;

void add(Metrics& metrics, std::initializer_list<Metric> more) {
  metrics.insert(metrics.end(), more);
}

void add_traffic(Metrics& metrics, std::string_view kind, const TrafficCounters& traffic) {
  add(metrics, {
                   {fmt::format("l1tex__t_requests_pipe_lsu_mem_{}.sum", kind), traffic.requests},
                   {fmt::format("l1tex__t_sectors_pipe_lsu_mem_{}.sum", kind), traffic.sectors},
                   {fmt::format("warpsim__transactions_{}", kind), traffic.transactions},
                   {fmt::format("warpsim__bytes_wanted_{}", kind), traffic.bytes_wanted},
               });
}

void add_memory(Metrics& metrics, const Counters& counters) {
  add_traffic(metrics, "global_op_ld", counters.global_loads);
  add_traffic(metrics, "global_op_st", counters.global_stores);
  add_traffic(metrics, "global_op_atom", counters.global_atomics);
  add_traffic(metrics, "local_op_ld", counters.local_loads);
  add_traffic(metrics, "local_op_st", counters.local_stores);
  add(metrics,
      {
          {"warpsim__global_broadcast_loads", counters.global_broadcast_loads},
          {"warpsim__global_narrow_requests", counters.global_narrow_requests},
          {"warpsim__shared_requests", counters.shared_requests},
          {"memory_l1_wavefronts_shared", counters.shared_wavefronts},
          {"memory_l1_wavefronts_shared_ideal", counters.shared_wavefronts_ideal},
          {"warpsim__shared_atomic_requests", counters.shared_atomic_requests},
          {"warpsim__shared_atomic_wavefronts", counters.shared_atomic_wavefronts},
          {"warpsim__constant_requests", counters.constant_requests},
          {"warpsim__constant_passes", counters.constant_passes},
          {"warpsim__constant_misses", counters.constant_misses},
          {"l1tex__t_sectors.sum", counters.l1_sectors},
          {"l1tex__t_sectors_lookup_hit.sum", counters.l1_sector_hits},
          {"l1tex__t_sector_hit_rate.pct",
           100 * ratio(counters.l1_sector_hits, counters.l1_sectors)},
          {"lts__t_sectors.sum", counters.l2_sectors},
          {"lts__t_sectors_lookup_hit.sum", counters.l2_sector_hits},
          {"lts__t_sector_hit_rate.pct", 100 * ratio(counters.l2_sector_hits, counters.l2_sectors)},
          {"dram__bytes_read.sum", counters.dram_bytes_read},
          {"dram__bytes_write.sum", counters.dram_bytes_written},
      });
}

void add_warp_states(Metrics& metrics, const Counters& counters) {
  for (u32 state = 0; state < kWarpStateCount; ++state) {
    const StateLook& look = kStateLooks.at(state);
    const u64 cycles = counters.warp_cycles.at(state);
    add(metrics,
        {{fmt::format("smsp__average_warps_issue_stalled_{}_per_issue_active.ratio", look.nsight),
          ratio(cycles, counters.cycles_in(WarpState::Issuing))},
         {fmt::format("warpsim__warp_cycles_{}", look.key), cycles}});
  }
}

void add_busy_cycles(Metrics& metrics, const Counters& counters) {
  for (u32 unit = 0; unit < kUnitCount; ++unit) {
    metrics.push_back({fmt::format("warpsim__busy_cycles_{}", kUnitNames.at(unit).key),
                       counters.unit_cycles.at(unit)});
  }
  constexpr std::array<std::string_view, kPipeCount> kPipes = {
      "fp32", "int", "int_mul", "fp64", "sfu", "convert", "branch", "shuffle", "memory", "tensor"};
  for (u32 pipe = 0; pipe < kPipeCount; ++pipe) {
    metrics.push_back(
        {fmt::format("warpsim__pipe_cycles_{}", kPipes.at(pipe)), counters.pipe_cycles.at(pipe)});
  }
  add(metrics, {
                   {"warpsim__busiest_slice_cycles", counters.busiest_slice_cycles},
                   {"warpsim__busiest_slice_atomic_cycles", counters.busiest_slice_atomic_cycles},
                   {"warpsim__busy_cycles_issue", counters.issue_slot_cycles},
                   {"warpsim__busy_cycles_data_path", counters.data_path_cycles},
                   {"warpsim__busy_cycles_constant", counters.constant_cycles},
                   {"warpsim__busy_cycles_port", counters.port_cycles},
                   {"warpsim__busy_cycles_l2", counters.l2_cycles},
                   {"warpsim__busy_cycles_dram", counters.dram_cycles},
               });
}

}  // namespace

std::vector<Metric> metrics_of(const LaunchReport& report, const Gpu& gpu) {
  const LaunchRecord& launch = report.record;
  const Counters& counters = launch.counters;
  Metrics metrics = {
      {"launch__registers_per_thread",
       u64{std::max(launch.footprint.registers, gpu.registers.least_reported)}},
      {"smsp__inst_executed.sum", counters.warp_instructions},
      {"smsp__thread_inst_executed.sum", counters.thread_instructions},
      {"smsp__thread_inst_executed_per_inst_executed.ratio", report.active_lanes},
      {"warpsim__branches", counters.branches},
      {"warpsim__divergent_branches", counters.divergent_branches},
  };
  if (!report.timed) return metrics;
  add(metrics,
      {
          {"gpc__cycles_elapsed.max", launch.cycles},
          {"gpc__cycles_elapsed.avg.per_second", gpu.chip.clock_mhz * 1e6},
          {"gpu__time_duration.sum", report.seconds * 1e9},
          {"sm__cycles_active.sum", counters.sm_active_cycles},
          {"warpsim__sm_issuing_cycles", counters.sm_issuing_cycles},
          {"sm__inst_executed.avg.per_cycle_active", report.ipc},
          {"sm__warps_active.sum", counters.resident_warp_cycles},
          {"sm__warps_active.avg.pct_of_peak_sustained_active", 100 * report.achieved_occupancy},
          {"sm__maximum_warps_per_active_cycle_pct",
           100 * ratio(launch.occupancy.warps_per_sm(), gpu.sm.max_warps)},
      });
  add_memory(metrics, counters);
  add_warp_states(metrics, counters);
  add_busy_cycles(metrics, counters);
  return metrics;
}

}  // namespace warpsim
