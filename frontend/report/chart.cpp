#include "frontend/report/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

#include "frontend/text/wording.h"
#include "isa/text.h"

namespace warpsim {
namespace {

constexpr std::string_view kMarks = "ox+#@%=~";
constexpr char kSeveralMarks = '*';
constexpr std::array<Ink, Chart::kMostSeries> kInks = {
    Ink::Blue, Ink::Yellow, Ink::Green, Ink::Magenta, Ink::Cyan, Ink::Red, Ink::Plain, Ink::Bold};

bool is_geometric(std::span<const f64> numbers) {
  if (numbers.size() < 3 || numbers[0] <= 0) return false;
  for (size_t i = 2; i < numbers.size(); ++i) {
    if (std::abs(ratio(numbers[i], numbers[i - 1]) - numbers[1] / numbers[0]) > 1e-9) return false;
  }
  return true;
}

std::vector<f64> places_of(std::span<const std::string> values) {
  std::vector<f64> places;
  for (const std::string& value : values) {
    if (const std::optional<f64> number = number_of(value)) places.push_back(*number);
  }
  if (places.size() < values.size() || is_geometric(places)) {
    places.resize(values.size());
    std::iota(places.begin(), places.end(), 0);
  }
  const auto [least, most] = std::ranges::minmax(places);
  for (f64& place : places) place = least == most ? 0.5 : (place - least) / (most - least);
  return places;
}

// 1, 2 or 5 times a power of ten, of which five at most reach `highest`.
f64 tick_step(f64 highest) {
  const f64 power = std::pow(10, std::floor(std::log10(highest / 5)));
  for (const f64 factor : {1, 2, 5}) {
    if (5 * factor * power >= highest) return factor * power;
  }
  return 10 * power;
}

size_t cell_at(f64 place, size_t cells) {
  return static_cast<size_t>(std::lround(place * static_cast<f64>(cells - 1)));
}

std::string painted(const std::string& marks, const Terminal& terminal) {
  std::string text;
  for (const char mark : marks.substr(0, marks.find_last_not_of(' ') + 1)) {
    const size_t series = kMarks.find(mark);
    const std::string letter(1, mark);
    text += series == std::string::npos ? letter : terminal.paint(kInks.at(series), letter);
  }
  return text;
}

// From the bottom up.
std::vector<std::string> plot_marks(const ChartLayout& layout, size_t rows, size_t columns) {
  std::vector<std::string> cells(rows, std::string(columns, ' '));
  for (size_t series = 0; series < layout.series.size(); ++series) {
    for (const size_t x : layout.x_order) {
      const std::optional<f64> value = layout.series[series].values[x];
      if (!value) continue;
      char& cell =
          cells[cell_at(*value / layout.y_top, rows)][cell_at(layout.x_places[x], columns)];
      cell = cell == ' ' || cell == kMarks[series] ? kMarks[series] : kSeveralMarks;
    }
  }
  return cells;
}

// As many as have room, each starting at its column.
std::string x_labels(const Chart& chart, const ChartLayout& layout, size_t columns, size_t room) {
  std::string text;
  for (const size_t x : layout.x_order) {
    const size_t column = cell_at(layout.x_places[x], columns);
    if (!text.empty() && column < columns_of(text) + 2) continue;
    text = padded(text, column) + clipped(printable(chart.x_values[x]), room);
  }
  return text;
}

std::string legend_of(const ChartLayout& layout, bool overlaps, const Terminal& terminal) {
  std::string text;
  for (size_t series = 0; series < layout.series.size(); ++series) {
    if (layout.series[series].name.empty()) continue;
    text += fmt::format("  {} {}\n", painted({kMarks[series]}, terminal),
                        clipped(printable(layout.series[series].name), terminal.width - 4));
  }
  if (overlaps) text += fmt::format("  {} several of these\n", kSeveralMarks);
  return layout.left_out.empty() ? text : text + terminal.paragraph("  ", layout.left_out);
}

}  // namespace

ChartLayout::ChartLayout(const Chart& chart)
    : x_places(places_of(chart.x_values)),
      x_order(x_places.size()),
      series(chart.series.data(), std::min(chart.series.size(), Chart::kMostSeries)) {
  std::iota(x_order.begin(), x_order.end(), 0);
  std::ranges::sort(x_order, {}, [&](size_t x) { return std::pair(x_places[x], x); });
  if (series.size() < chart.series.size()) {
    left_out =
        fmt::format("Only the first {} of {} lines are drawn.", series.size(), chart.series.size());
  }
  f64 highest = 0;
  for (const ChartSeries& line : series) {
    for (const std::optional<f64>& value : line.values) {
      has_value |= value.has_value();
      highest = std::max(highest, value.value_or(0));
    }
  }
  const f64 step = highest > 0 ? tick_step(highest) : 1;
  const int steps = std::max(1, static_cast<int>(std::ceil(highest / step)));
  y_top = steps * step;
  for (int i = 0; i <= steps; ++i) {
    y_ticks.push_back({ratio(i, steps), step >= 1 ? with_commas(std::llround(i * step))
                                                  : fmt::format("{:.6g}", i * step)});
  }
}

std::string render_chart(const Chart& chart, const Terminal& terminal) {
  constexpr size_t kLeastRows = 15;
  constexpr size_t kMostColumns = 63;
  constexpr size_t kLabelColumns = 12;
  const ChartLayout layout(chart);
  if (!layout.has_value) return "";
  size_t margin = 0;
  for (const auto& tick : layout.y_ticks) margin = std::max(margin, tick.label.size() + 2);
  const size_t rows_per_tick = ceil_div(kLeastRows, layout.y_ticks.size() - 1);
  const size_t rows = rows_per_tick * (layout.y_ticks.size() - 1) + 1;
  const size_t room = terminal.width - std::min(terminal.width - 2, margin + 3 + kLabelColumns);
  const size_t columns = std::min(room, kMostColumns);
  const std::vector<std::string> cells = plot_marks(layout, rows, columns);

  std::string text =
      terminal.paragraph("", printable(chart.title + ": " + chart.y_label), Ink::Bold);
  bool overlaps = false;
  for (size_t row = rows; row-- > 0;) {
    const bool has_tick = row % rows_per_tick == 0;
    text += fmt::format("{:>{}} {}{}\n", has_tick ? layout.y_ticks[row / rows_per_tick].label : "",
                        margin, has_tick ? "┤" : "│", painted(' ' + cells[row], terminal));
    overlaps |= cells[row].find(kSeveralMarks) != std::string::npos;
  }
  const std::string indent(margin + 3, ' ');
  return text + fmt::format("{:{}} └{:─<{}}\n", "", margin, "", columns + 1) + indent +
         x_labels(chart, layout, columns, kLabelColumns) + '\n' +
         terminal.paragraph(indent, printable(chart.x_label)) +
         legend_of(layout, overlaps, terminal);
}

}  // namespace warpsim
