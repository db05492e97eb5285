// A made-up GPU and launch with round numbers, so that reports can be checked by hand.
#pragma once

#include <algorithm>
#include <sstream>
#include <string>

#include "frontend/report/launch_report.h"
#include "frontend/text/wording.h"

namespace warpsim {

inline Gpu sample_gpu() {
  Gpu gpu{.name = "toy"};
  gpu.chip.clock_mhz = 1000;
  gpu.launch.overhead = 100;
  gpu.sm = {.count = 2, .max_warps = 16, .schedulers = 2, .issue_interval = 1, .issue_width = 1};
  gpu.shared.cycles_per_pass = 1;
  gpu.l2.slices = 4;
  gpu.dram.gb_per_second = 100;
  return gpu;
}

inline void set_cycles(Counters& counters, WarpState state, u64 cycles) {
  counters.resident_warp_cycles += cycles - counters.cycles_in(state);
  counters.warp_cycles.at(static_cast<size_t>(state)) = cycles;
}

// On each SM, four warps live for 1000 cycles: 50 issuing, 50 on arithmetic and 900 on memory.
inline LaunchRecord sample_launch() {
  LaunchRecord launch{.kernel = "_Z5saxpyfPKfPf", .grid = {2}, .block = {128}};
  launch.footprint.registers = 12;
  launch.cycles = 1100;
  launch.sms_used = 2;
  launch.occupancy = {.blocks_per_sm = 4, .warps_per_block = 4, .limit = Limit::Warps};
  Counters& counters = launch.counters;
  counters.warp_instructions = counters.issue_slot_cycles = 400;
  counters.thread_instructions = u64{400} * kWarpSize;
  counters.sm_active_cycles = 2000;
  counters.global_loads = {.requests = 16, .transactions = 16, .sectors = 64, .bytes_wanted = 2048};
  set_cycles(counters, WarpState::Issuing, 400);
  set_cycles(counters, WarpState::Dependency, 400);
  set_cycles(counters, WarpState::Memory, 7200);
  return launch;
}

inline LaunchReport report_of(const LaunchRecord& launch) {
  return analyze(launch, sample_gpu(), /*timed=*/true);
}

inline size_t widest_line(const std::string& text) {
  std::istringstream lines(text);
  size_t widest = 0;
  for (std::string line; std::getline(lines, line);) widest = std::max(widest, columns_of(line));
  return widest;
}

inline std::string without_colour(std::string text) {
  for (size_t at = text.find('\033'); at != std::string::npos; at = text.find('\033')) {
    text.erase(at, text.find('m', at) + 1 - at);
  }
  return text;
}

}  // namespace warpsim
