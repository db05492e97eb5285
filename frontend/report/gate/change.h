// How the cycles of a run differ from those of a baseline, kernel by kernel.
#pragma once

#include <optional>
#include <vector>

#include "frontend/report/gate/baseline.h"
#include "frontend/report/launch_report.h"

namespace warpsim::gate {

class Change {
 public:
  struct Row {
    // Empty unless it ran both times.
    std::optional<f64> percent() const;

    Spent before, now;
    bool ran_untimed = false, was_refused = false;
  };

  explicit Change(Baseline baseline);

  void add(const LaunchReport& launch);
  void add(const RefusedLaunch& refused);

  const Baseline& baseline() const { return baseline_; }
  const std::map<std::string, Row>& kernels() const { return kernels_; }
  const Row& total() const { return total_; }

  bool is_slower(const Row& row) const;
  // Empty if no kernel is slower, nor all together.
  std::string fault() const;
  // A run that does less seems faster.
  std::vector<std::string> missing_work() const;

 private:
  Baseline baseline_;
  std::map<std::string, Row> kernels_;
  Row total_;
  std::optional<u64> stopped_;  // the first such launch
};

}  // namespace warpsim::gate
