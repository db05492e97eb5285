#include "frontend/calibrate/description.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <limits>
#include <set>
#include <sstream>

#include "frontend/calibrate/rules.h"
#include "frontend/text/wording.h"
#include "sim/gpus/gpu_file.h"
#include "sim/gpus/keys.h"

namespace warpsim::calibrate {
namespace {

constexpr std::string_view kNotMeasured = "not measured: ";

// Rounds a figure to suit its key, and stores it. Gives false if the key cannot have it.
struct Store {
  const Key& key;
  const Figure& figure;

  bool allows(f64 value) const { return value >= key.least && value <= key.most; }

  std::optional<std::vector<u32>> whole_numbers() const {
    const f64* one = std::get_if<f64>(&figure);
    std::vector<u32> numbers;
    for (const f64 value : one ? std::vector{*one} : std::get<std::vector<f64>>(figure)) {
      if (!allows(std::round(value))) return std::nullopt;
      numbers.push_back(static_cast<u32>(std::round(value)));
      if (key.power_of_two && !std::has_single_bit(numbers.back())) return std::nullopt;
    }
    return numbers;
  }

  bool operator()(u32* field) const {
    const auto numbers = whole_numbers();
    if (numbers) *field = numbers->front();
    return numbers.has_value();
  }
  bool operator()(std::vector<u32>* field) const {
    const auto numbers = whole_numbers();
    if (numbers) *field = *numbers;
    return numbers.has_value();
  }
  bool operator()(Dim3* field) const {
    const auto numbers = whole_numbers();
    if (numbers) *field = {numbers->at(0), numbers->at(1), numbers->at(2)};
    return numbers.has_value();
  }
  bool operator()(f64* field) const {
    if (!allows(std::get<f64>(figure))) return false;
    *field = std::strtod(fmt::format("{:.3g}", std::get<f64>(figure)).c_str(), nullptr);
    return true;
  }
  bool operator()(Version field) const {
    if (!allows(std::get<f64>(figure))) return false;
    *field.tenths = static_cast<u32>(std::lround(10 * std::get<f64>(figure)));
    return true;
  }
  bool operator()(bool* field) const {
    *field = std::get<f64>(figure) != 0;
    return true;
  }
  bool operator()(std::string* field) const {
    *field = std::get<std::string>(figure);
    return true;
  }
  bool operator()(Choice field) const {
    const auto found = std::ranges::find(field.words, std::get<std::string>(figure));
    *field.value = static_cast<u8>(found - field.words.begin());
    return true;
  }
};

Figure figure_of(const Rule& rule, const Key& key, const Inputs& inputs) {
  if (rule.derive) return rule.derive(inputs);
  if (std::holds_alternative<Dim3*>(key.field)) return inputs.list(rule.source, 3);
  if (std::holds_alternative<std::vector<u32>*>(key.field)) return inputs.list(rule.source);
  return inputs(rule.source);
}

void apply(const Rule& rule, const Measurements& measurements, Description& description) {
  const std::vector<Key> keys = keys_of(description.gpu);
  const Key& key = *std::ranges::find(keys, rule.key, &Key::name);
  Figure figure;
  try {
    figure = figure_of(rule, key, Inputs(measurements, description.gpu));
  } catch (const Inputs::Missing&) {
    return;
  }
  if (std::visit(Store{key, figure}, key.field)) {
    description.sources[rule.key] = rule.source;
    return;
  }
  const f64* number = std::get_if<f64>(&figure);
  description.doubts.push_back(fmt::format(
      "{} cannot be {} (from {}), so it keeps the figure of {}", rule.key,
      number ? fmt::format("{:.6g}", *number) : "that list", rule.source, description.base));
}

struct Entry {
  std::string key, value, comment;
};

// The lines of a GPU file that warpsim wrote, or of a built-in one.
std::vector<Entry> entries_of(const std::string& toml, bool has_comments = false) {
  std::vector<Entry> entries;
  std::istringstream lines(toml);
  std::string section;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('[')) section = line.substr(1, line.find(']') - 1) + '.';
    const size_t equals = line.find(" = ");
    if (section.empty() || line.starts_with('#') || equals == std::string::npos) continue;
    const size_t mark = has_comments ? line.find(" # ") : std::string::npos;
    entries.push_back({section + line.substr(0, equals), line.substr(equals + 3),
                       mark == std::string::npos ? "" : line.substr(mark + 3)});
  }
  return entries;
}

// A base that is itself calibrated says where its other keys come from, and that stays true.
std::map<std::string, std::string> sources_in(const std::string& base) {
  std::map<std::string, std::string> sources;
  const auto found = std::ranges::find(built_in_gpus(), base, &BuiltInGpu::name);
  if (found == built_in_gpus().end()) return sources;
  for (const Entry& entry : entries_of(std::string(found->toml), true)) {
    if (entry.comment.starts_with(kNotMeasured)) sources[entry.key] = entry.comment;
  }
  return sources;
}

}  // namespace

const std::vector<f64>& Inputs::list(const std::string& name, size_t count) const {
  const auto found = measurements_.by_name.find(name);
  if (found == measurements_.by_name.end()) throw Missing();
  const auto& [values, place] = found->second;
  if (count != 0 && values.size() != count) {
    throw InputError(place, fmt::format("{} needs {}, not {}; commas part values, and a point "
                                        "starts a fraction",
                                        name, counted(count, "value"), values.size()));
  }
  if (!std::ranges::all_of(values, [](f64 value) { return std::isfinite(value); })) throw Missing();
  return values;
}

f64 median(std::vector<f64> values) {
  std::ranges::sort(values, [](f64 a, f64 b) { return std::strong_order(a, b) < 0; });
  return values[values.size() / 2];
}

Gpu nearest_built_in(const Measurements& measurements) {
  f64 capability = 0;
  try {
    capability = 10 * Inputs(measurements, Gpu())("device.compute_capability");
  } catch (const Inputs::Missing&) {
    throw InputError({measurements.file},
                     "device.compute_capability is missing; give the .measurements file that "
                     "'warpsim calibrate' saved beside a description");
  }
  std::vector<Gpu> gpus;
  for (const BuiltInGpu& gpu : built_in_gpus()) gpus.push_back(built_in_gpu(gpu.name));
  gpus.pop_back();  // the classroom machine
  return std::ranges::min(
      gpus, {}, [&](const Gpu& gpu) { return std::abs(gpu.chip.compute_capability - capability); });
}

Description describe(const Measurements& measurements, const Gpu& base) {
  Description description{.gpu = base, .base = base.name};
  if (!measurements.product.empty()) {
    description.gpu.chip.product = measurements.product;
    description.sources["chip.product"] = "device.name";
  }
  for (const Rule& rule : sm_rules()) apply(rule, measurements, description);
  for (const Rule& rule : memory_rules()) apply(rule, measurements, description);
  return description;
}

std::vector<std::string> unmeasured_keys(const Description& description) {
  std::set<std::string> keys;
  for (const auto& rules : {sm_rules(), memory_rules()}) {
    for (const Rule& rule : rules) {
      if (!description.sources.contains(std::string(rule.key))) keys.emplace(rule.key);
    }
  }
  return {keys.begin(), keys.end()};
}

std::string to_commented_toml(const Description& description, const Measurements& measurements) {
  if (const std::optional<Contradiction> contradiction = find_contradiction(description.gpu)) {
    throw InputError({measurements.file},
                     fmt::format("these measurements describe no possible GPU: {}; measure again "
                                 "while nothing else uses the GPU",
                                 contradiction->problem));
  }
  std::string text = fmt::format(
      "# {}, as 'warpsim calibrate' describes it. Times are in SP clock cycles.\n"
      "# A comment names the key's source in {}. A key that was not measured is that of\n"
      "# the built-in {}.\nformat = 1\n",
      printable(description.gpu.chip.product),
      printable(std::filesystem::path(measurements.file).filename().string()),
      printable(description.base));
  std::map<std::string, std::string> sources = description.sources;
  sources.merge(sources_in(description.base));
  std::string section;
  for (const Entry& entry : entries_of(to_toml(description.gpu))) {
    const size_t dot = entry.key.rfind('.');
    if (entry.key.substr(0, dot) != section) {
      section = entry.key.substr(0, dot);
      text += fmt::format("\n[{}]\n", section);
    }
    const auto source = sources.find(entry.key);
    text += fmt::format("{:<33} # {}\n", entry.key.substr(dot + 1) + " = " + entry.value,
                        source != sources.end()
                            ? source->second
                            : fmt::format("{}as {}", kNotMeasured, printable(description.base)));
  }
  return text;
}

std::vector<ReadBack> read_back(const Gpu& model, const Description& measured) {
  const std::vector<Entry> before = entries_of(to_toml(model));
  const std::vector<Entry> after = entries_of(to_toml(measured.gpu));
  std::vector<ReadBack> rows;
  for (size_t i = 0; i < before.size(); ++i) {
    if (!measured.sources.contains(before[i].key)) continue;
    ReadBack& row = rows.emplace_back(ReadBack{before[i].key, before[i].value, after[i].value});
    if (row.went_in == row.came_out) continue;
    const f64 expected = std::strtod(row.went_in.c_str(), nullptr);
    row.error = expected == 0 ? std::numeric_limits<f64>::infinity()
                              : std::strtod(row.came_out.c_str(), nullptr) / expected - 1;
  }
  return rows;
}

}  // namespace warpsim::calibrate
