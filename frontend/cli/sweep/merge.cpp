#include "frontend/cli/sweep/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "frontend/report/gate/figures.h"
#include "frontend/text/wording.h"
#include "isa/text.h"

namespace warpsim::sweep {
namespace {

using Cells = std::vector<std::string>;

struct Figure {
  std::string_view name, label;
  int decimals;
};
constexpr std::array<Figure, 6> kFigures = {{{"cycles", "cycles", 0},
                                             {"microseconds", "microseconds", 2},
                                             {"ipc", "warp instructions per cycle per SM", 3},
                                             {"resident", "resident warps per SM", 1},
                                             {"registers", "registers per thread", 0},
                                             {"spilled_words", "spilled words per thread", 0}}};

Figure figure_called(std::string_view name) {
  const auto* found = std::ranges::find(kFigures, name, &Figure::name);
  return found == kFigures.end() ? Figure{name, name, -1} : *found;
}

std::optional<f64> figure_in(const Result& result, const std::string& name) {
  const auto found = result.figures.find(name);
  return found == result.figures.end() ? std::nullopt : std::optional(found->second);
}

std::string rounded(f64 value, int decimals) {
  if (decimals <= 0 && value == std::floor(value)) return with_commas(static_cast<u64>(value));
  return fmt::format("{:.{}f}", value, decimals < 0 ? 3 : decimals);
}

// "warps=4, dram.latency=100", from one axis on.
std::string label_of(const Plan& plan, size_t point, size_t first_axis = 0) {
  Cells parts;
  for (size_t axis = first_axis; axis < plan.axes.size(); ++axis) {
    parts.push_back(plan.axes[axis].name + '=' + plan.points[point].values[axis]);
  }
  return printable(fmt::to_string(fmt::join(parts, ", ")));
}

// Each failure and warning once, with the points that it came from.
std::string remarks_of(const Merged& merged, const Terminal& terminal) {
  struct Remark {
    std::string_view kind, text;
    size_t first_point, others;
  };
  std::vector<Remark> remarks;
  std::map<std::string_view, size_t> places;
  const auto add = [&](std::string_view kind, std::string_view text, size_t point) {
    const auto [place, is_new] = places.try_emplace(text, remarks.size());
    if (is_new) remarks.push_back({kind, text, point, 0});
    if (!is_new) ++remarks[place->second].others;
  };
  for (size_t point = 0; point < merged.results.size(); ++point) {
    const Result& result = merged.results[point];
    if (!result.failure.empty()) add("failed", result.failure, point);
    for (const std::string& warning : result.warnings) add("warning", warning, point);
  }
  std::string text = remarks.empty() ? "" : "\n";
  for (const Remark& remark : remarks) {
    const std::string more = remark.others ? " and " + counted(remark.others, "more point") : "";
    text += terminal.paragraph(fmt::format("  {} ", remark.kind),
                               fmt::format("at {}{}: {}", label_of(merged.plan, remark.first_point),
                                           more, printable(remark.text)));
  }
  return text;
}

// A spreadsheet would run text that starts as a formula does; an apostrophe keeps it text.
std::string csv_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0 && !number_of(text)) text.insert(0, "'");
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string csv_row(Cells cells) {
  std::ranges::transform(cells, cells.begin(), csv_cell);
  return fmt::format("{}\n", fmt::join(cells, ","));
}

Cells heading_of(const Merged& merged) {
  Cells cells;
  for (const Axis& axis : merged.plan.axes) cells.push_back(axis.name);
  cells.insert(cells.end(), merged.columns.begin(), merged.columns.end());
  cells.emplace_back("bound");
  return cells;
}

}  // namespace

Cells figure_columns(std::span<const std::string> wanted) {
  Cells columns;
  for (const Figure& figure : kFigures) columns.emplace_back(figure.name);
  const Cells known = gate::figure_names(true);
  for (const std::string& name : wanted) {
    if (std::ranges::count(known, name) == 0) {
      throw InputError(fmt::format(
          "there is no figure '{}'{}; choose {}, or a metric of the JSON report", printable(name),
          suggestion(name, known), fmt::join(gate::short_figure_names(), ", ")));
    }
    if (std::ranges::count(columns, name) == 0) columns.push_back(name);
  }
  return columns;
}

std::string Merged::table(const Terminal& terminal) const {
  std::vector<Cells> rows = {heading_of(*this)};
  for (size_t point = 0; point < results.size(); ++point) {
    Cells& row = rows.emplace_back(plan.points[point].values);
    for (const std::string& column : columns) {
      const std::optional<f64> value = figure_in(results[point], column);
      row.push_back(value ? rounded(*value, figure_called(column).decimals) : "-");
    }
    row.push_back(results[point].failure.empty() ? results[point].bound : "FAILED");
  }
  for (Cells& row : rows) std::ranges::transform(row, row.begin(), printable);
  Terminal unclipped = terminal;  // a figure that is cut off would be a wrong one
  unclipped.width = Terminal::kWidest;
  return unclipped.table(std::string(rows[0].size() - 1, '>') + '<', rows) +
         remarks_of(*this, terminal);
}

std::string Merged::csv() const {
  Cells heading = heading_of(*this);
  heading.emplace_back("failure");
  std::string text = csv_row(heading);
  for (size_t point = 0; point < results.size(); ++point) {
    Cells row = plan.points[point].values;
    for (const std::string& column : columns) {
      const std::optional<f64> value = figure_in(results[point], column);
      row.push_back(value ? fmt::format("{:.15g}", *value) : "");
    }
    row.insert(row.end(), {results[point].bound, results[point].failure});
    text += csv_row(row);
  }
  return text;
}

Chart Merged::chart(const std::string& figure, std::string title) const {
  const Axis& across = plan.axes.front();
  Chart chart{.title = std::move(title),
              .x_label = across.name == "warps" ? "warps per block" : across.name,
              .y_label = std::string(figure_called(figure).label),
              .x_values = across.values};
  for (size_t point = 0; point < results.size(); ++point) {
    if (point % across.values.size() == 0) chart.series.push_back({label_of(plan, point, 1)});
    chart.series.back().values.push_back(figure_in(results[point], figure));
  }
  std::erase_if(chart.series, [](const auto& series) {
    return std::ranges::none_of(series.values, [](const auto& value) { return value.has_value(); });
  });
  return chart;
}

Cells Merged::idle_axes() const {
  Cells warnings;
  size_t stride = 1;
  for (const Axis& axis : plan.axes) {
    const size_t count = axis.values.size();
    bool is_idle = count > 1;
    for (size_t point = 0; is_idle && point < results.size(); ++point) {
      const Result& first = results[point - point / stride % count * stride];
      is_idle = results[point].failure.empty() && results[point].figures == first.figures;
    }
    stride *= count;
    if (!is_idle) continue;
    warnings.push_back(
        fmt::format("every value of {} gives the same figures{}", printable(axis.name),
                    axis.name.starts_with("-D")
                        ? "; check its spelling, and that the file defines it only within #ifndef"
                        : ""));
  }
  return warnings;
}

}  // namespace warpsim::sweep
