#include "frontend/library/warp_watcher.h"

#include <fmt/core.h>

#include "frontend/report/glyphs.h"

namespace warpsim {

WarpWatcher::WarpWatcher(const Gpu& gpu, const Program& program, api::Observer* observer)
    : observer_(observer), residents_(gpu.sm.count) {
  for (const Instruction& instruction : program.code) {
    const Pc pc = instruction.pc;
    const Place& place = program.origins[pc].source;
    instructions_.push_back({pc, program.assembly[pc], place.file, place.line,
                             instruction.accesses_memory(), instruction.cost.instructions});
  }
}

template <class Call>
void WarpWatcher::tell(Call call) {
  if (!observer_) return;
  const std::scoped_lock lock(mutex_);
  call();
}

void WarpWatcher::on_warp_start(u32 sm, const WarpStart& start) {
  const api::Warp& warp = residents_[sm][start.warp] = {
      sm, start.scheduler, start.warp, start.block, start.warp_in_block, 0, start.cycle};
  tell([&] { observer_->on_start(warp, start.cycle); });
}

void WarpWatcher::on_issue(u32 sm, const Issue& issue) {
  api::Warp& warp = residents_[sm].at(issue.warp);
  tell([&] { observer_->on_issue(warp, issue.cycle, instructions_[issue.pc], issue.active); });
  ++warp.issued;
  warp.last_issue = issue.cycle;
}

void WarpWatcher::on_stall(u32 sm, const Stall& stall) {
  tell([&] {
    observer_->on_stall(residents_[sm].at(stall.warp), stall.begin, stall.end,
                        look_of(stall.state).key,
                        stall.waits_for == kNoPc ? nullptr : &instructions_[stall.waits_for]);
  });
}

void WarpWatcher::on_warp_end(u32 sm, const WarpEnd& end) {
  tell([&] { observer_->on_end(residents_[sm].at(end.warp), end.cycle); });
  residents_[sm].erase(end.warp);
}

size_t PolicyPicker::pick(u32 sm, u32 scheduler, Cycle now, std::span<const Candidate> candidates) {
  auto& [policies, ready] = sms_[sm];
  ready.clear();
  for (const Candidate& candidate : candidates) ready.push_back(watcher_.describe(sm, candidate));
  const size_t index = policies[scheduler](ready, now);
  if (index < ready.size()) return index;
  throw api::Error(fmt::format("the policy returned {}, and must return an index below {}", index,
                               ready.size()));
}

}  // namespace warpsim
