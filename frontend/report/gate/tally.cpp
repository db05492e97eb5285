#include "frontend/report/gate/tally.h"

#include <fmt/core.h>

#include <cmath>

#include "frontend/text/wording.h"
#include "isa/text.h"

namespace warpsim::gate {
namespace {

// Short, unless rounding would make a figure seem to be on the other side of its limit.
std::string shown(f64 value, const Requirement& requirement) {
  constexpr f64 kLargestExact = 0x1p53;
  if (value >= 0 && value < kLargestExact && value == std::floor(value)) {
    return with_commas(static_cast<u64>(value));
  }
  const f64 rounded = std::round(value * 1000) / 1000;
  const bool misleads = requirement.holds_for(rounded) != requirement.holds_for(value);
  return fmt::format("{}", misleads ? value : rounded);
}

}  // namespace

void Tally::add(const LaunchReport& launch, const Figures& figures) {
  if (!covers(launch.record.kernel)) return;
  if (launch.record.stopped) {
    if (mishap_.empty()) mishap_ = fmt::format("launch {} did not finish", launch.record.index);
    return;
  }
  const std::optional<f64> figure = figures.get(requirement_.figure);
  const std::optional<f64> divisor =
      requirement_.divisor.empty() ? 1 : figures.get(requirement_.divisor);
  if (!figure || !divisor) {
    ++untimed_;
    return;
  }
  // A kernel with no loads has no sectors for each load.
  if (*figure == 0 && *divisor == 0) {
    ++indefinite_;
    return;
  }
  ++measured_;
  estimated_ += launch.record.sampled_blocks ? 1 : 0;
  figure_sum_ += *figure;
  divisor_sum_ += *divisor;
  if (requirement_.sums) return;
  const f64 value = *figure / *divisor;
  failing_ += requirement_.holds_for(value) ? 0 : 1;
  if (!worst_ || is_worse(value, worst_->value)) {
    worst_ = {value, launch.record.index, launch.name.plain};
  }
}

void Tally::add(const RefusedLaunch& refused) {
  if (covers(refused.kernel) && mishap_.empty())
    mishap_ = "the GPU refused a launch of " + demangle(refused.kernel).plain;
}

bool Tally::covers(const std::string& mangled) {
  if (requirement_.kernel.empty()) return true;
  const auto [entry, is_new] = covered_.try_emplace(mangled);
  if (is_new) entry->second = closeness_of_name(mangled, requirement_.kernel) > 0;
  return entry->second;
}

bool Tally::is_worse(f64 value, f64 than) const {
  const Comparison comparison = requirement_.comparison;
  if (comparison == Comparison::AtMost || comparison == Comparison::Below) return value > than;
  if (comparison == Comparison::AtLeast || comparison == Comparison::Above) return value < than;
  return !requirement_.holds_for(value) && requirement_.holds_for(than);
}

std::optional<f64> Tally::value() const {
  if (worst_) return worst_->value;
  if (measured_ == 0) return std::nullopt;
  return requirement_.divisor.empty() ? figure_sum_ : figure_sum_ / divisor_sum_;
}

bool Tally::is_met() const {
  const std::optional<f64> figure = value();
  return figure && mishap_.empty() && requirement_.holds_for(*figure);
}

std::string Tally::why_unmeasured() const {
  if (indefinite_ > 0) return "it is 0/0 in every launch";
  if (untimed_ > 0) return "no launch that it covers was timed";
  if (covered_.empty()) return "no kernel ran";
  std::vector<std::string> stems;
  stems.reserve(covered_.size());
  for (const auto& entry : covered_) stems.push_back(demangle(entry.first).stem);
  return fmt::format("no kernel '{}' ran{}", printable(requirement_.kernel),
                     suggestion(requirement_.kernel, stems));
}

std::string Tally::account() const {
  if (!mishap_.empty()) return mishap_;
  const std::optional<f64> figure = value();
  if (!figure) return "not measured: " + why_unmeasured();
  std::string text = shown(*figure, requirement_);
  if (worst_) {
    text += fmt::format(" in launch {} ({})", worst_->launch, worst_->kernel);
    if (measured_ > 1) text += ", the worst of " + with_commas(measured_);
    if (failing_ > 1) text += fmt::format("; {} fail", with_commas(failing_));
  } else if (requirement_.figure != "launches") {
    text += " over " + counted(measured_, "launch");
  }
  if (estimated_ > 0) text += fmt::format("; with estimates for {}", with_commas(estimated_));
  if (untimed_ > 0) text += fmt::format("; without {} not timed", with_commas(untimed_));
  return text;
}

}  // namespace warpsim::gate
