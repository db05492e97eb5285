// A chart of lines, for the terminal or as SVG:
//
//   1.0 |        o o o o o x x x
//       |    o o     x x
//   0.5 |  o   x x x
//       | ox x
//     0 +-----------------------
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/report/terminal.h"

namespace warpsim {

struct ChartSeries {
  std::string name;
  std::vector<std::optional<f64>> values;  // by x; none is negative
};

struct Chart {
  static constexpr size_t kMostSeries = 8;  // that can be told apart; the rest are left out

  std::string title, x_label, y_label;
  std::vector<std::string> x_values;
  std::vector<ChartSeries> series;
};

// Empty if the chart has no value.
std::string render_chart(const Chart& chart, const Terminal& terminal);
std::string render_svg(const Chart& chart);

// What both forms share. Places run from 0 to 1.
struct ChartLayout {
  struct Tick {
    f64 place;
    std::string label;
  };

  explicit ChartLayout(const Chart& chart);

  // Numbers lie to scale, unless each is the same multiple of the last; all else lies evenly.
  std::vector<f64> x_places;
  std::vector<size_t> x_order;  // from left to right
  std::vector<Tick> y_ticks;    // round numbers, from 0 to `y_top`
  f64 y_top = 1;
  std::span<const ChartSeries> series;  // those that are drawn
  std::string left_out;                 // a sentence, if some are not
  bool has_value = false;
};

}  // namespace warpsim
