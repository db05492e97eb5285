#include "frontend/report/gate/change.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/text/wording.h"

namespace warpsim::gate {

std::optional<f64> Change::Row::percent() const {
  if (before.cycles == 0 || now.cycles == 0) return std::nullopt;
  return ratio(100 * (static_cast<f64>(now.cycles) - static_cast<f64>(before.cycles)),
               before.cycles);
}

Change::Change(Baseline baseline) : baseline_(std::move(baseline)) {
  for (const auto& [name, spent] : baseline_.kernels) {
    kernels_[name].before = spent;
    total_.before.launches += spent.launches;
    total_.before.cycles += spent.cycles;
  }
}

void Change::add(const LaunchReport& launch) {
  if (launch.record.stopped) {
    stopped_ = stopped_.value_or(launch.record.index);
  } else if (launch.timed) {
    kernels_[launch.name.plain].now.add(launch.record.cycles);
    total_.now.add(launch.record.cycles);
  } else if (baseline_.kernels.contains(launch.name.plain)) {
    kernels_[launch.name.plain].ran_untimed = true;
  }
}

void Change::add(const RefusedLaunch& refused) {
  const std::string name = demangle(refused.kernel).plain;
  if (baseline_.kernels.contains(name)) kernels_[name].was_refused = true;
}

bool Change::is_slower(const Row& row) const {
  return row.percent().value_or(0) > baseline_.tolerance_percent;
}

std::string Change::fault() const {
  if (stopped_) return fmt::format("launch {} did not finish", *stopped_);
  // A test of error handling has launches refused each time.
  for (const auto& [name, row] : kernels_) {
    if (row.was_refused && row.now.launches < row.before.launches)
      return "the GPU refused a launch of " + name;
  }
  if (total_.now.launches == 0) return "no launch was timed";
  const auto slower =
      std::ranges::count_if(kernels_, [&](const auto& kernel) { return is_slower(kernel.second); });
  if (slower == 0 && !is_slower(total_)) return "";
  const std::string who =
      slower == 0 ? "all kernels together are"
                  : counted(static_cast<u64>(slower), "kernel") + (slower == 1 ? " is" : " are");
  if (baseline_.tolerance_percent == 0) return who + " slower";
  return fmt::format("{} more than {}% slower", who, baseline_.tolerance_percent);
}

std::vector<std::string> Change::missing_work() const {
  std::vector<std::string> warnings;
  for (const auto& [name, row] : kernels_) {
    if (row.now.launches >= row.before.launches) continue;
    warnings.push_back(fmt::format("{} has {}, and had {} in {}", name,
                                   counted(row.now.launches, "timed launch"),
                                   with_commas(row.before.launches), printable(baseline_.file)));
  }
  return warnings;
}

}  // namespace warpsim::gate
