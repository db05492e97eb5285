// A chart as an SVG file.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "frontend/report/chart.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

// In pixels. The legend lies below the plot, where long names have room.
constexpr f64 kWidth = 760, kLeft = 110, kRight = 720, kTop = 56, kBottom = 400;
constexpr f64 kLegendTop = 474, kLegendRow = 22, kLetterWidth = 8.5;

// Okabe and Ito's colours, which suit colour blindness; the shapes repeat what they say.
struct Look {
  std::string_view colour, shape;
};
constexpr std::array<Look, Chart::kMostSeries> kLooks = {{
    {"#0072B2", "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0"},
    {"#D55E00", "m-3.5 -3.5h7v7h-7z"},
    {"#009E73", "m0 -5l4.5 8h-9z"},
    {"#CC79A7", "m0 -5l5 5l-5 5l-5 -5z"},
    {"#E69F00", "m0 5l4.5 -8h-9z"},
    {"#56B4E9", "m-4 -4l8 8m0 -8l-8 8"},
    {"#000000", "m-5 0h10m-5 -5v10"},
    {"#777777", "m5 0l-8 4.5v-9z"},
}};

std::string escaped(std::string_view text, size_t columns) {
  std::string safe;
  for (const char letter : clipped(printable(text), columns)) {
    const bool is_markup = letter == '<' || letter == '>' || letter == '&';
    safe += is_markup ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return safe;
}

std::string text_at(f64 x, f64 y, std::string_view anchor, std::string_view text,
                    std::string_view attributes = "") {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\"{}>{}</text>\n", x, y,
                     anchor, attributes, escaped(text, 70));
}

std::string stroke(std::string_view path, std::string_view colour, f64 width = 1) {
  return fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\"/>\n", path,
                     colour, width);
}

std::string marker(f64 x, f64 y, const Look& look, std::string_view tip) {
  return fmt::format(
      "<path d=\"M{0:.1f} {1:.1f}{2}\" fill=\"{3}\" stroke=\"{3}\"><title>{4}</title></path>\n", x,
      y, look.shape, look.colour, escaped(tip, 200));
}

f64 x_at(f64 place) { return kLeft + 16 + place * (kRight - kLeft - 32); }
f64 y_at(f64 place) { return kBottom - place * (kBottom - kTop); }

std::string draw_axes(const Chart& chart, const ChartLayout& layout) {
  std::string svg;
  for (const auto& [place, label] : layout.y_ticks) {
    svg += stroke(fmt::format("M{} {:.1f}H{}", kLeft, y_at(place), kRight), "#dddddd") +
           text_at(kLeft - 8, y_at(place) + 5, "end", label);
  }
  size_t widest = 0;
  for (const std::string& value : chart.x_values) widest = std::max(widest, columns_of(value));
  widest = std::min<size_t>(widest, 14);
  f64 free_from = 0;
  for (const size_t index : layout.x_order) {
    const f64 x = x_at(layout.x_places[index]);
    if (x < free_from) continue;
    free_from = x + static_cast<f64>(widest + 1) * kLetterWidth;
    svg += stroke(fmt::format("M{:.1f} {}v5", x, kBottom), "#333333") +
           text_at(x, kBottom + 22, "middle", clipped(printable(chart.x_values[index]), widest));
  }
  return svg + stroke(fmt::format("M{} {}V{}H{}", kLeft, kTop, kBottom, kRight), "#333333") +
         text_at(kLeft, 32, "start", chart.title, R"( font-size="17" font-weight="bold")") +
         text_at((kLeft + kRight) / 2, kBottom + 48, "middle", chart.x_label) +
         text_at(-(kTop + kBottom) / 2, 20, "middle", chart.y_label, " transform=\"rotate(-90)\"");
}

// A point with no value breaks the line.
std::string draw_series(const Chart& chart, const ChartLayout& layout, size_t number) {
  const ChartSeries& series = layout.series[number];
  const Look& look = kLooks.at(number);
  std::string path;
  std::string markers;
  char pen = 'M';
  for (const size_t index : layout.x_order) {
    const std::optional<f64> value = series.values[index];
    if (value) {
      const f64 x = x_at(layout.x_places[index]);
      const f64 y = y_at(*value / layout.y_top);
      path += fmt::format("{}{:.1f} {:.1f}", pen, x, y);
      markers += marker(x, y, look, fmt::format("{}: {:.9g}", chart.x_values[index], *value));
    }
    pen = value ? 'L' : 'M';
  }
  std::string svg = stroke(path, look.colour, 2) + markers;
  if (series.name.empty()) return svg;
  const f64 y = kLegendTop + static_cast<f64>(number) * kLegendRow;
  return svg + stroke(fmt::format("M{} {}h30", kLeft, y), look.colour, 2) +
         marker(kLeft + 15, y, look, series.name) +
         text_at(kLeft + 40, y + 5, "start", series.name);
}

}  // namespace

std::string render_svg(const Chart& chart) {
  const ChartLayout layout(chart);
  std::string body = draw_axes(chart, layout);
  f64 height = kLegendTop;
  for (size_t number = 0; number < layout.series.size(); ++number) {
    body += draw_series(chart, layout, number);
    if (!layout.series[number].name.empty()) height += kLegendRow;
  }
  if (!layout.left_out.empty()) {
    body += text_at(kLeft, height + 5, "start", layout.left_out);
    height += kLegendRow;
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="14">
<title>{2}</title>
<rect width="100%" height="100%" fill="white"/>
{3}</svg>
)",
      kWidth, height, escaped(chart.title + ": " + chart.y_label, 200), body);
}

}  // namespace warpsim
