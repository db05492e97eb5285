#include "frontend/report/gate/figures.h"

#include <algorithm>
#include <array>

#include "frontend/text/wording.h"
#include "sim/gpus/gpu_file.h"

namespace warpsim::gate {
namespace {

struct Alias {
  std::string_view name, metric;
};
constexpr std::array<Alias, 4> kAliases = {{{"cycles", "gpc__cycles_elapsed.max"},
                                            {"warp_instructions", "smsp__inst_executed.sum"},
                                            {"ipc", "sm__inst_executed.avg.per_cycle_active"},
                                            {"registers", "launch__registers_per_thread"}}};

struct FootprintFigure {
  std::string_view name;
  u32 Footprint::* field;
};
constexpr std::array<FootprintFigure, 3> kFootprintFigures = {
    {{"spilled_words", &Footprint::spilled_words},
     {"local_bytes", &Footprint::local_bytes},
     {"shared_bytes", &Footprint::shared_bytes}}};

}  // namespace

std::optional<f64> Figures::get(std::string_view name) const {
  if (name == "launches") return 1;
  if (name == "microseconds" && launch_.timed) return launch_.seconds * 1e6;
  if (name == "resident" && launch_.timed)
    return ratio(get("sm__warps_active.sum").value_or(0), get("sm__cycles_active.sum").value_or(0));
  for (const FootprintFigure& figure : kFootprintFigures) {
    if (figure.name == name) return launch_.record.footprint.*figure.field;
  }
  const auto* alias = std::ranges::find(kAliases, name, &Alias::name);
  const auto metric =
      std::ranges::find(metrics_, alias == kAliases.end() ? name : alias->metric, &Metric::name);
  if (metric == metrics_.end()) return std::nullopt;
  return std::visit([](auto value) { return static_cast<f64>(value); }, metric->value);
}

std::vector<std::string> Figures::names() const {
  std::vector<std::string> names = short_figure_names();
  for (const Metric& metric : metrics_) names.push_back(metric.name);
  std::erase_if(names, [&](const std::string& name) { return !get(name); });
  return names;
}

std::vector<std::string> short_figure_names() {
  std::vector<std::string> names = {"launches", "microseconds", "resident"};
  for (const Alias& alias : kAliases) names.emplace_back(alias.name);
  for (const FootprintFigure& figure : kFootprintFigures) names.emplace_back(figure.name);
  return names;
}

std::vector<std::string> figure_names(bool timed) {
  const LaunchReport blank{.timed = timed};
  return Figures(blank, built_in_gpu("classroom")).names();
}

}  // namespace warpsim::gate
