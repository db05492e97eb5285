#include "frontend/hardware/diff/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "frontend/hardware/diff/launch_judge.h"
#include "frontend/report/reporter.h"
#include "frontend/text/wording.h"

namespace warpsim::hardware {

std::string_view to_string(Verdict verdict) {
  constexpr std::array kNames = {"agrees", "varies", "differs", "not compared"};
  return kNames.at(static_cast<size_t>(verdict));
}

std::optional<f64> MetricPair::error() const {
  if (on_gpu == simulated) return 0;
  if (on_gpu == 0) return std::nullopt;
  return 100 * (simulated - on_gpu) / on_gpu;
}

const MetricPair* LaunchComparison::metric(std::string_view name) const {
  const auto found = std::ranges::find(metrics, name, &MetricPair::name);
  return found == metrics.end() ? nullptr : &*found;
}

size_t Comparison::count(Verdict verdict) const {
  return std::ranges::count(launches, verdict, &LaunchComparison::verdict);
}

bool Comparison::is_past_cycle_limit(const LaunchComparison& launch) const {
  const MetricPair* cycles = launch.metric(kCyclesMetric);
  return tolerances.cycle_percent && cycles &&
         std::abs(cycles->error().value_or(INFINITY)) > *tolerances.cycle_percent;
}

std::vector<std::string> Comparison::gaps() const {
  std::vector<std::string> gaps;
  gaps.reserve(recording->omissions.size());
  for (const std::string& omission : recording->omissions) {
    gaps.push_back("the recording lacks " + omission);
  }
  if (launches.empty()) gaps.emplace_back("the recording holds no launch");
  const auto untimed = std::ranges::count_if(launches, [](const LaunchComparison& launch) {
    return launch.launch->ending.error.empty() && !launch.launch->metrics.contains(kCyclesMetric);
  });
  if (tolerances.cycle_percent && untimed > 0) {
    gaps.push_back(fmt::format(
        "--max-cycle-error needs the GPU's cycles, and {} of {} launches have none; record with "
        "Nsight Compute installed, or give --ncu",
        with_commas(untimed), with_commas(launches.size())));
  }
  return gaps;
}

int Comparison::exit_status() const {
  const auto is_past = [this](const auto& launch) { return is_past_cycle_limit(launch); };
  if (count(Verdict::Differs) > 0 || std::ranges::any_of(launches, is_past)) return kFindingStatus;
  return count(Verdict::NotCompared) > 0 || !gaps().empty() ? kTroubleStatus : 0;
}

Comparison compare(const Recording& recording, Settings settings, const Tolerances& tolerances,
                   const std::function<void(size_t)>& on_launch) {
  settings.device.cold_caches = true;  // as under Nsight Compute
  Comparison comparison{&recording, settings, tolerances};
  LaunchJudge judge(recording, settings, tolerances.ulps);
  for (size_t index = 0; index < recording.launches.size(); ++index) {
    if (on_launch) on_launch(index);
    comparison.launches.push_back(judge.judge(index));
  }
  // A line may show that it varies only in a later launch.
  bool is_located = false;
  for (LaunchComparison& launch : comparison.launches) {
    if (launch.verdict == Verdict::Differs && judge.has_seen_vary(launch.launch->kernel))
      launch = judge.judge(launch.index);
    if (launch.verdict == Verdict::Differs && !std::exchange(is_located, true))
      judge.locate(launch);
  }
  return comparison;
}

}  // namespace warpsim::hardware
