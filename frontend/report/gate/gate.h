// Passes or fails a run by its requirements and its baseline:
//
//   Requirements: 1 of 2 not met
//     met      cycles<=5000: 4,211 in launch 0 (scale)
//     NOT MET  spilled_words==0: 6 in launch 0 (scale)
//
//   Against old.json: 1 kernel is more than 2% slower
//
//     Kernel  Launches  Cycles before  Cycles now  Change
//     scale          1          4,000       4,211  +5.28%  SLOWER
#pragma once

#include "frontend/report/gate/change.h"
#include "frontend/report/gate/tally.h"
#include "frontend/report/terminal.h"

namespace warpsim::gate {

class Gate {
 public:
  void require(Requirement requirement) { tallies_.emplace_back(std::move(requirement)); }
  void compare_with(Baseline baseline) { change_.emplace(std::move(baseline)); }

  void add(const LaunchReport& launch, const Gpu& gpu);
  void add(const RefusedLaunch& refused);

  const std::vector<Tally>& tallies() const { return tallies_; }
  const std::optional<Change>& change() const { return change_; }

  bool passes() const;
  std::vector<std::string> warnings() const;
  // Empty if there is nothing to say.
  std::string render(bool only_failures, const Terminal& terminal) const;

 private:
  std::vector<Tally> tallies_;
  std::optional<Change> change_;
};

}  // namespace warpsim::gate
