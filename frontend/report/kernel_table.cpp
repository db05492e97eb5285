#include "frontend/report/kernel_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <tuple>
#include <vector>

#include "frontend/text/wording.h"

namespace warpsim {

void KernelTable::Totals::add(const LaunchReport& report) {
  const LaunchRecord& launch = report.record;
  ++launches;
  timed += report.timed ? 1 : 0;
  cycles += launch.cycles;
  warp_instructions += launch.counters.warp_instructions;
  if (report.timed) timed_instructions += launch.counters.warp_instructions;
  sm_active_cycles += launch.counters.sm_active_cycles;
  seconds += report.seconds;
  const std::string bound = report.timed ? report.bound : "(not timed)";
  cycles_by_bound[launch.stopped ? "(stopped)" : bound] += launch.cycles;
}

void KernelTable::add(const LaunchReport& report) {
  timed_ = timed_ || report.timed;
  passed_over_ += report.record.passed_over ? 1 : 0;
  estimated_ += report.record.sampled_blocks ? 1 : 0;
  all_.add(report);
  Totals& totals = kernels_[report.record.kernel];
  totals.name = report.name;
  totals.add(report);
}

std::vector<std::string> KernelTable::names() const {
  std::vector<std::string> names;
  names.reserve(kernels_.size());
  for (const auto& [mangled, totals] : kernels_) names.push_back(totals.name.plain);
  return names;
}

std::string KernelTable::render(const Gpu& gpu, const Terminal& terminal) const {
  std::vector<const Totals*> order;
  order.reserve(kernels_.size());
  for (const auto& [mangled, totals] : kernels_) order.push_back(&totals);
  std::ranges::sort(order, std::greater{}, [](const Totals* totals) {
    return std::tie(totals->cycles, totals->warp_instructions, totals->name.signature);
  });

  constexpr size_t kFigureColumns = 60;
  constexpr size_t kLeastNameColumns = 12;
  const size_t name_columns =
      std::max(terminal.width, kFigureColumns + kLeastNameColumns) - kFigureColumns;
  using Row = std::vector<std::string>;
  std::vector<Row> rows = {timed_ ? Row{"Kernel", "Launches", "Cycles", "Share", "IPC", "Bound by"}
                                  : Row{"Kernel", "Launches", "Warp instructions"}};
  for (const Totals* totals : order) {
    Row& row =
        rows.emplace_back(Row{totals->name.within(name_columns), with_commas(totals->launches),
                              with_commas(timed_ ? totals->cycles : totals->warp_instructions)});
    if (!timed_) continue;
    if (totals->timed < totals->launches) row[1] = with_commas(totals->timed) + " of " + row[1];
    row.push_back(fmt::format("{:.1f}%", 100 * ratio(totals->cycles, all_.cycles)));
    row.push_back(
        fmt::format("{:.2f}", ratio(totals->timed_instructions, totals->sm_active_cycles)));
    row.push_back(std::ranges::max_element(totals->cycles_by_bound, {}, [](const auto& bound) {
                    return bound.second;
                  })->first);
  }
  std::string total =
      timed_ ? fmt::format("{} ({})", counted(all_.cycles, "cycle"), duration(all_.seconds))
             : counted(all_.warp_instructions, "warp instruction") + ", not timed";
  if (estimated_ > 0) total += fmt::format(", with estimates for {}", with_commas(estimated_));
  if (timed_ && passed_over_ > 0)
    total += fmt::format(" for the {} that were timed", with_commas(all_.launches - passed_over_));
  return terminal.paragraph("",
                            fmt::format("All {} launches on {}: {}", with_commas(all_.launches),
                                        printable(gpu.name), total),
                            Ink::Bold) +
         '\n' + terminal.table("<>>>><", rows);
}

}  // namespace warpsim
