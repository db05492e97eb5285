// How the launches of a run fare against one requirement.
#pragma once

#include <map>

#include "frontend/report/gate/figures.h"
#include "frontend/report/gate/requirement.h"

namespace warpsim::gate {

class Tally {
 public:
  struct Reading {
    f64 value = 0;
    u64 launch = 0;
    std::string kernel;
  };

  explicit Tally(Requirement requirement) : requirement_(std::move(requirement)) {}

  void add(const LaunchReport& launch, const Figures& figures);
  void add(const RefusedLaunch& refused);

  const Requirement& requirement() const { return requirement_; }
  // Never if nothing was measured, or if a launch that it covers was refused or did not finish.
  bool is_met() const;
  u64 measured() const { return measured_; }
  // The sum, or the figure of the worst launch.
  std::optional<f64> value() const;
  // Empty for a sum.
  const std::optional<Reading>& worst() const { return worst_; }
  // "5,123 in launch 2 (scale), the worst of 7 launches; 3 fail"
  std::string account() const;

 private:
  bool covers(const std::string& mangled);
  bool is_worse(f64 value, f64 than) const;
  std::string why_unmeasured() const;

  Requirement requirement_;
  std::map<std::string, bool> covered_;  // by mangled name
  u64 measured_ = 0, failing_ = 0, untimed_ = 0, estimated_ = 0, indefinite_ = 0;
  std::string mishap_;  // of the first launch that was refused or did not finish
  f64 figure_sum_ = 0, divisor_sum_ = 0;
  std::optional<Reading> worst_;
};

}  // namespace warpsim::gate
