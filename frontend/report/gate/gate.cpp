#include "frontend/report/gate/gate.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/text/wording.h"

namespace warpsim::gate {
namespace {

using Cells = std::vector<std::string>;

std::string render_tallies(const std::vector<Tally>& tallies, bool only_failures,
                           const Terminal& terminal) {
  const auto unmet = std::ranges::count(tallies, false, &Tally::is_met);
  if (tallies.empty() || (only_failures && unmet == 0)) return "";
  const std::string verdict =
      unmet == 0 ? "all met" : fmt::format("{} of {} not met", unmet, tallies.size());
  std::string text =
      terminal.paragraph("", "Requirements: " + verdict, unmet == 0 ? Ink::Green : Ink::Red);
  for (const Tally& tally : tallies) {
    if (only_failures && tally.is_met()) continue;
    text += terminal.paragraph(tally.is_met() ? "  met      " : "  NOT MET  ",
                               printable(tally.requirement().text) + ": " + tally.account());
  }
  return text;
}

Cells cells_of(const std::string& name, const Change::Row& row, const Change& change) {
  std::string launches = with_commas(row.now.launches);
  if (row.before.launches != row.now.launches) {
    launches = with_commas(row.before.launches) + " -> " + launches;
  }
  std::string difference = row.now.launches == 0 ? "gone" : "new";
  if (row.now.launches == 0 && row.ran_untimed) difference = "untimed";
  if (const std::optional<f64> percent = row.percent()) {
    difference = *percent == 0 ? "none" : fmt::format("{:+.2f}%", *percent);
  }
  return {name,
          launches,
          with_commas(row.before.cycles),
          with_commas(row.now.cycles),
          difference,
          change.is_slower(row) ? "SLOWER" : ""};
}

std::string render_change(const Change& change, bool only_failures, const Terminal& terminal) {
  constexpr size_t kFigureColumns = 62;
  constexpr size_t kLeastNameColumns = 12;
  const std::string fault = change.fault();
  if (only_failures && fault.empty()) return "";
  const size_t name_columns =
      std::max(terminal.width, kFigureColumns + kLeastNameColumns) - kFigureColumns;
  std::vector<Cells> rows = {{"Kernel", "Launches", "Cycles before", "Cycles now", "Change"}};
  for (const auto& [name, row] : change.kernels()) {
    rows.push_back(cells_of(clipped(name, name_columns), row, change));
  }
  if (change.kernels().size() > 1) rows.push_back(cells_of("(all)", change.total(), change));
  const f64 tolerance = change.baseline().tolerance_percent;
  const std::string praise = tolerance == 0
                                 ? "nothing is slower"
                                 : fmt::format("nothing is more than {}% slower", tolerance);
  return terminal.paragraph("",
                            fmt::format("Against {}: {}", printable(change.baseline().file),
                                        fault.empty() ? praise : fault),
                            fault.empty() ? Ink::Green : Ink::Red) +
         '\n' + terminal.table("<>>>><", rows);
}

}  // namespace

void Gate::add(const LaunchReport& launch, const Gpu& gpu) {
  if (change_) change_->add(launch);
  if (tallies_.empty()) return;
  const Figures figures(launch, gpu);
  for (Tally& tally : tallies_) tally.add(launch, figures);
}

void Gate::add(const RefusedLaunch& refused) {
  if (change_) change_->add(refused);
  for (Tally& tally : tallies_) tally.add(refused);
}

bool Gate::passes() const {
  return std::ranges::all_of(tallies_, &Tally::is_met) && (!change_ || change_->fault().empty());
}

std::vector<std::string> Gate::warnings() const {
  return change_ ? change_->missing_work() : std::vector<std::string>{};
}

std::string Gate::render(bool only_failures, const Terminal& terminal) const {
  const std::string first = render_tallies(tallies_, only_failures, terminal);
  const std::string second = change_ ? render_change(*change_, only_failures, terminal) : "";
  return first + (first.empty() || second.empty() ? "" : "\n") + second;
}

}  // namespace warpsim::gate
