#include "sim/check/checker.h"

#include "isa/exec/fault.h"
#include "sim/check/scheduler.h"

namespace warpsim::check {

Checker::Checker(DeviceMemory& memory, std::optional<u64> schedule_seed) : memory_(memory) {
  if (schedule_seed) random_.emplace(*schedule_seed);
}

Checker::~Checker() = default;

void Checker::run(const Grid& grid, const Watchers& watchers, LaunchResult& result) {
  std::unique_ptr<KernelChecks>& kernel = kernels_[grid.program];
  if (!kernel) kernel = std::make_unique<KernelChecks>(*grid.program, read_source_);
  written_.catch_up_with_host();
  LaunchChecks checks(grid, *kernel, written_, heap_, watchers.on_finding);
  const u64 capacity = u64{grid.sm_count} * result.occupancy.blocks_per_sm;
  try {
    Scheduler(checks, capacity, random_ ? &*random_ : nullptr, watchers, result.counters).run();
  } catch (const Fault& fault) {
    result.finding = fault.finding();
  } catch (...) {
    checks.release_held();
    throw;
  }
  checks.release_held();
}

void Checker::note_allocation(DeviceAddress base) {
  leave_gap_after(base);
  written_.track(*memory_.find(base));
}

void Checker::leave_gap_after(DeviceAddress base) {
  constexpr u64 kLeastGap = u64{1} << 20;
  memory_.avoid(base, 2 * memory_.find(base)->bytes + kLeastGap);
}

void Checker::forget(const Program& program) { kernels_.erase(&program); }

void Checker::reset() {
  written_.clear();
  heap_ = {};
}

}  // namespace warpsim::check
