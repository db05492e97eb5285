// The figures of a launch that a requirement or a sweep may name: a few short ones, and every
// metric.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/report/metrics.h"

namespace warpsim::gate {

class Figures {
 public:
  // The launch must outlive it.
  Figures(const LaunchReport& launch, const Gpu& gpu)
      : launch_(launch), metrics_(metrics_of(launch, gpu)) {}

  // Empty if it needs the timing model and the launch was not timed.
  std::optional<f64> get(std::string_view name) const;
  std::vector<std::string> names() const;

 private:
  const LaunchReport& launch_;
  std::vector<Metric> metrics_;
};

// Those that are not metrics.
std::vector<std::string> short_figure_names();
// Of a launch that is timed, or of one that is not.
std::vector<std::string> figure_names(bool timed);

}  // namespace warpsim::gate
