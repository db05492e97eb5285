#include "frontend/hardware/diff/timing_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "frontend/hardware/counters/profiler.h"
#include "frontend/text/kernel_name.h"
#include "frontend/text/wording.h"

namespace warpsim::hardware {
namespace {

constexpr size_t kNameColumns = 32, kMostRows = 20;
constexpr f64 kClockPercent = 10;  // a smaller difference in clocks is not worth a note

using Rows = std::vector<std::vector<std::string>>;

std::string number(f64 value) {
  constexpr f64 kWholeFrom = 1000;
  if (value < 0 || value >= 0x1p63) return fmt::format("{:.4}", value);
  if (value < kWholeFrom && value != std::floor(value)) return fmt::format("{:.1f}", value);
  return with_commas(static_cast<u64>(std::llround(value)));
}

std::vector<std::string> beside(std::vector<std::string> cells, const MetricPair& pair) {
  const std::optional<f64> error = pair.error();
  std::string shown = error ? fmt::format("{:+.1f}%", *error) : "-";
  if (error == 0) shown = "0";
  cells.insert(cells.end(), {number(pair.on_gpu), number(pair.simulated), shown});
  return cells;
}

f64 cycle_error(const LaunchComparison& launch) {
  const MetricPair* cycles = launch.metric(kCyclesMetric);
  return cycles ? std::abs(cycles->error().value_or(INFINITY)) : -1;
}

std::string name_of(const LaunchComparison& launch) {
  return demangle(launch.launch->kernel).within(kNameColumns);
}

// With too many, those that failed go first.
std::vector<const LaunchComparison*> launches_to_list(const Comparison& comparison) {
  std::vector<const LaunchComparison*> listed;
  for (const bool failures : {true, false}) {
    for (const LaunchComparison& launch : comparison.launches) {
      const bool failed =
          launch.verdict >= Verdict::Differs || comparison.is_past_cycle_limit(launch);
      if (failed == failures && listed.size() < kMostRows) listed.push_back(&launch);
    }
  }
  std::ranges::sort(listed);
  return listed;
}

std::string launch_table(const Comparison& comparison, bool has_cycles, const Terminal& terminal) {
  Rows rows = {{"Launch", "Kernel", "Results", has_cycles ? "GPU cycles" : "GPU, between events"}};
  if (!comparison.settings.device.functional) rows[0].emplace_back("warpsim");
  if (has_cycles) rows[0].emplace_back("Error");
  for (const LaunchComparison* launch : launches_to_list(comparison)) {
    auto& cells = rows.emplace_back(std::vector{std::to_string(launch->index), name_of(*launch),
                                                std::string(to_string(launch->verdict))});
    const RecordedLaunch& recorded = *launch->launch;
    if (const MetricPair* cycles = launch->metric(kCyclesMetric)) {
      cells = beside(cells, *cycles);
      if (comparison.is_past_cycle_limit(*launch)) cells.emplace_back("<- past the limit");
    } else if (!has_cycles && recorded.ending.error.empty()) {
      cells.push_back(duration(recorded.second_ending.value_or(recorded.ending).seconds));
      if (launch->simulated_seconds) cells.push_back(duration(*launch->simulated_seconds));
    }
  }
  std::string text = '\n' + terminal.table("><<>>><", rows);
  if (comparison.launches.size() > kMostRows) {
    text += fmt::format("  and {} more, which --json lists\n",
                        with_commas(comparison.launches.size() - kMostRows));
  }
  return text;
}

std::string counter_table(const LaunchComparison& launch, const Terminal& terminal) {
  Rows rows = {{fmt::format("Counters of launch {}", launch.index), "GPU", "warpsim", "Error"}};
  for (const auto& [name, label] : kProfiledMetrics) {
    const MetricPair* pair = launch.metric(name);
    if (!pair || (pair->on_gpu == 0 && pair->simulated == 0)) continue;
    rows.push_back(beside({std::string(label)}, *pair));
  }
  return rows.size() == 1 ? "" : '\n' + terminal.table("<>>>", rows);
}

}  // namespace

std::string timing_tables(const Comparison& comparison, const Terminal& terminal) {
  if (comparison.launches.empty()) return "";
  const LaunchComparison& worst = *std::ranges::max_element(
      comparison.launches, {},
      [](const auto& launch) { return std::pair(cycle_error(launch), !launch.metrics.empty()); });
  const bool has_cycles = cycle_error(worst) >= 0;
  std::string text =
      launch_table(comparison, has_cycles, terminal) + counter_table(worst, terminal);

  const Provenance& source = comparison.recording->provenance;
  const Gpu& gpu = comparison.settings.gpu;
  const auto note = [&](const std::string& sentence) {
    text += '\n' + terminal.paragraph("", printable(sentence));
  };
  if (!source.why_no_counters.empty()) {
    note(fmt::format("There are no cycles or counters to compare: {}.", source.why_no_counters));
  }
  if (!comparison.settings.device.functional && gpu.chip.product != source.gpu) {
    note(fmt::format("warpsim's times are those of another GPU, {}; --gpu chooses.",
                     gpu.chip.product));
  } else if (const MetricPair* clock = worst.metric("gpc__cycles_elapsed.avg.per_second");
             clock && std::abs(clock->error().value_or(0)) > kClockPercent) {
    note(
        fmt::format("The GPU ran at {} MHz and warpsim's at {}, so memory took other numbers of "
                    "cycles; profile with 'ncu --clock-control none'.",
                    number(clock->on_gpu / 1e6), number(clock->simulated / 1e6)));
  }
  return text;
}

}  // namespace warpsim::hardware
