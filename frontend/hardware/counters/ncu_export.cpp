#include "frontend/hardware/counters/ncu_export.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <deque>

#include "frontend/hardware/counters/csv.h"
#include "frontend/hardware/counters/quantities.h"
#include "frontend/text/kernel_name.h"
#include "isa/diagnostics.h"
#include "isa/text.h"

namespace warpsim::hardware {
namespace {

constexpr const char* kCure = "make one with 'ncu --csv --log-file FILE.csv PROGRAM'";

// The details page shows labels in place of names.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kLabels = {{
    {"elapsed cycles", kCyclesMetric},
    {"duration", "gpu__time_duration.sum"},
    {"sm frequency", "gpc__cycles_elapsed.avg.per_second"},
    {"registers per thread", "launch__registers_per_thread"},
    {"executed instructions", "smsp__inst_executed.sum"},
    {"executed ipc active", "sm__inst_executed.avg.per_cycle_active"},
    {"avg. active threads per warp", "smsp__thread_inst_executed_per_inst_executed.ratio"},
    {"achieved occupancy", "sm__warps_active.avg.pct_of_peak_sustained_active"},
    {"theoretical occupancy", "sm__maximum_warps_per_active_cycle_pct"},
    {"l1/tex hit rate", "l1tex__t_sector_hit_rate.pct"},
    {"l2 hit rate", "lts__t_sector_hit_rate.pct"},
}};

// Empty for a column or a label that is no metric of warpsim's concern.
std::string metric_name(const std::string& shown) {
  std::string name = lower_case(shown);
  for (const auto& [label, metric] : kLabels) {
    if (name == label) return std::string(metric);
  }
  return name.find('_') != std::string::npos && name.find(' ') == std::string::npos ? name : "";
}

std::optional<Dim3> parse_shape(const std::string& text) {
  std::vector<u32> sides;
  for (size_t at = 0; (at = text.find_first_of("0123456789", at)) != std::string::npos;) {
    char* end = nullptr;
    sides.push_back(static_cast<u32>(std::strtoul(&text[at], &end, 10)));
    at = end - text.data();
  }
  return sides.size() == 3 ? std::optional(Dim3{sides[0], sides[1], sides[2]}) : std::nullopt;
}

struct Reading {
  size_t launch = 0;
  std::string metric, unit, value;
};

class Table {
 public:
  Table(std::vector<CsvRow> rows, const std::string& file) : rows_(std::move(rows)), file_(file) {
    for (const std::string& field : rows_.front().fields) heading_.push_back(lower_case(field));
  }

  std::vector<ProfiledLaunch> read() {
    const bool is_details_page = column("metric value") < heading_.size();
    const size_t needed = is_details_page ? column("metric value") + 1 : heading_.size();
    for (const CsvRow& row : std::span(rows_).subspan(1)) {
      const std::string id = field(row, "id");
      const bool is_launch =
          !id.empty() && id.find_first_not_of("0123456789.,") == std::string::npos;
      if (id.empty() && units_.empty()) units_ = row.fields;
      if (!is_launch) continue;  // a message of ncu's, or of the program's
      if (row.fields.size() < needed) {
        throw InputError({file_, row.line},
                         fmt::format("this row has {} fields, and needs {}; export it again",
                                     row.fields.size(), needed));
      }
      if (is_details_page) {
        readings_.push_back({launch_of(row), metric_name(field(row, "metric name")),
                             field(row, "metric unit"), field(row, "metric value")});
      } else {
        take_raw_row(row);
      }
    }
    convert_readings();
    std::vector<ProfiledLaunch> in_order;  // a spreadsheet may have sorted the rows
    in_order.reserve(by_id_.size());
    for (const auto& [id, launch] : by_id_) in_order.push_back(std::move(launches_[launch]));
    return in_order;
  }

 private:
  size_t column(std::string_view name) const {
    return std::ranges::find(heading_, name) - heading_.begin();
  }

  std::string field(const CsvRow& row, std::string_view name) const {
    return column(name) < std::min(heading_.size(), row.fields.size()) ? row.fields[column(name)]
                                                                       : "";
  }

  size_t launch_of(const CsvRow& row) {
    const std::string id = field(row, "id");
    const auto [found, is_new] = by_id_.emplace(std::pair(id.size(), id), launches_.size());
    if (is_new) {
      launches_.push_back({field(row, "kernel name"), parse_shape(field(row, "grid size")),
                           parse_shape(field(row, "block size"))});
    }
    return found->second;
  }

  void take_raw_row(const CsvRow& row) {
    if (units_.empty()) {
      throw InputError({file_, row.line},
                       "the row of units that follows the heading is missing; export it again");
    }
    units_.resize(heading_.size());
    const size_t launch = launch_of(row);
    for (size_t i = 0; i < heading_.size(); ++i) {
      readings_.push_back({launch, metric_name(heading_[i]), units_[i], row.fields[i]});
    }
  }

  // "1,024" alone is ambiguous, so the whole file votes.
  char decimal_mark() const {
    s64 for_comma = 0;
    for (const Reading& reading : readings_) {
      const char mark = decimal_mark_of(reading.value);
      if (mark != 0) for_comma += mark == ',' ? 1 : -1;
      // Cycles are whole, so a mark in them separates thousands.
      const bool is_whole = reading.metric == kCyclesMetric && reading.unit == "cycle";
      if (mark == 0 && is_whole && reading.value.find('.') != std::string::npos) ++for_comma;
    }
    return for_comma > 0 ? ',' : '.';
  }

  void convert_readings() {
    const char mark = decimal_mark();
    for (const Reading& reading : readings_) {
      const std::optional<f64> value = parse_quantity(reading.value, mark);
      const std::optional<f64> scale = scale_of(reading.unit);
      if (value && scale && !reading.metric.empty() && std::isfinite(*value * *scale)) {
        launches_[reading.launch].metrics[reading.metric] = *value * *scale;
      }
    }
  }

  std::vector<CsvRow> rows_;
  const std::string& file_;
  std::vector<std::string> heading_, units_;
  std::map<std::pair<size_t, std::string>, size_t> by_id_;  // shorter numbers first
  std::vector<ProfiledLaunch> launches_;
  std::vector<Reading> readings_;
};

}  // namespace

std::vector<ProfiledLaunch> parse_ncu_export(std::string_view bytes, const std::string& file) {
  std::vector<CsvRow> rows = parse_csv(bytes, "Kernel Name");
  if (rows.empty()) {
    throw InputError(fmt::format(
        "{} is not a CSV export of Nsight Compute, for it has no column 'Kernel Name'; {}", file,
        bytes.starts_with("NVR") ? "turn a report into one with 'ncu --import REPORT --csv'"
                                 : kCure));
  }
  std::vector<ProfiledLaunch> launches = Table(std::move(rows), file).read();
  if (launches.empty()) throw InputError(fmt::format("{} holds no launch; {}", file, kCure));
  return launches;
}

size_t count_without_metrics(std::span<const RecordedLaunch> launches) {
  return std::ranges::count_if(launches, [](const auto& launch) { return launch.metrics.empty(); });
}

std::string stem_of(const std::string& kernel) {
  if (kernel.starts_with("_Z")) return demangle(kernel).stem;
  std::string outer;  // of all brackets
  int depth = 0;
  for (const char letter : kernel) {
    if (letter == '<' || letter == '(') ++depth;
    if (depth == 0) outer += letter;
    if (letter == '>' || letter == ')') depth = std::max(depth - 1, 0);
  }
  return outer.substr(outer.find_last_of(": ") + 1);
}

std::vector<ProfiledLaunch> attach_metrics(std::vector<ProfiledLaunch> profiled,
                                           std::span<RecordedLaunch> launches) {
  std::map<std::string, std::deque<RecordedLaunch*>> waiting;
  for (RecordedLaunch& launch : launches) {
    launch.metrics.clear();
    waiting[stem_of(launch.kernel)].push_back(&launch);
  }
  std::vector<ProfiledLaunch> left_over;
  for (ProfiledLaunch& row : profiled) {
    std::deque<RecordedLaunch*>& namesakes = waiting[stem_of(row.kernel)];
    const auto match = std::ranges::find_if(namesakes, [&](const RecordedLaunch* launch) {
      return (!row.kernel.starts_with("_Z") || row.kernel == launch->kernel) &&
             row.grid.value_or(launch->grid) == launch->grid &&
             row.block.value_or(launch->block) == launch->block;
    });
    if (match == namesakes.end()) {
      left_over.push_back(std::move(row));
    } else {
      (*match)->metrics = std::move(row.metrics);
      namesakes.erase(match);
    }
  }
  return left_over;
}

}  // namespace warpsim::hardware
