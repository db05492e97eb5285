#include "frontend/calibrate/measurements.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "frontend/text/wording.h"
#include "isa/text.h"

namespace warpsim::calibrate {
namespace {

constexpr const char* kBlanks = " \t\r";
constexpr size_t kLongestQuote = 60;

std::string quoted_text(std::string_view text) {
  return "'" + clipped(printable(text), kLongestQuote) + "'";
}

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

// Takes "1,2,3 unit" or "1, 2, 3". Empty if it is neither.
std::vector<f64> parse_values(std::string_view text) {
  std::vector<f64> values;
  while (true) {
    f64 value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc()) return {};
    values.push_back(value);
    const std::string_view rest = text.substr(end - text.data());
    if (!rest.starts_with(',')) {
      const bool ends_there = rest.empty() || rest.find_first_of(kBlanks) == 0;
      return ends_there ? values : std::vector<f64>();
    }
    text = without_blanks(rest.substr(1));
  }
}

bool is_in_other_unit(std::string_view value_and_unit) {
  constexpr std::array<std::string_view, 6> kUnits = {"ns", "us", "ms", "hz", "khz", "ghz"};
  return std::ranges::count(
             kUnits, lower_case(value_and_unit.substr(value_and_unit.find_last_of(kBlanks) + 1))) >
         0;
}

}  // namespace

Measurements parse_measurements(std::string_view text, const std::string& file) {
  Measurements measurements{.file = file};
  std::istringstream lines{std::string(without_byte_order_mark(text))};
  Place place{file};
  for (std::string whole; std::getline(lines, whole);) {
    ++place.line;
    const std::string_view line = without_blanks(whole);
    if (line.empty() || line.starts_with('#')) continue;
    const std::string name = lower_case(line.substr(0, line.find_first_of(kBlanks)));
    const std::string_view rest = without_blanks(line.substr(name.size()));
    if (name == "device.name") {
      measurements.product = printable(rest);
      continue;
    }
    std::vector<f64> values = parse_values(rest);
    if (values.empty()) {
      throw InputError(place, fmt::format("{} is not a measurement; 'warpsim calibrate' saves each "
                                          "as NAME VALUE UNIT, such as 'l1.latency 34.00 cycles'",
                                          quoted_text(line)));
    }
    if (is_in_other_unit(rest)) {
      throw InputError(
          place,
          fmt::format(
              "{} is in a unit that is not converted; give times in cycles, and the clock in MHz",
              quoted_text(line)));
    }
    const auto [first, is_new] =
        measurements.by_name.emplace(name, Measurement{std::move(values), place});
    if (!is_new) {
      throw InputError(place, fmt::format("{} is on line {} too; keep one of them",
                                          quoted_text(name), first->second.place.line));
    }
  }
  return measurements;
}

}  // namespace warpsim::calibrate
