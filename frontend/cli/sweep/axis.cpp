#include "frontend/cli/sweep/axis.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "frontend/cli/values.h"
#include "frontend/text/wording.h"
#include "isa/diagnostics.h"
#include "isa/text.h"

namespace warpsim::sweep {
namespace {

std::vector<std::string> items_of(std::string_view list) {
  std::vector<std::string> items(1);
  int depth = 0;
  for (const char letter : list) {
    depth += int{letter == '[' || letter == '('} - int{letter == ']' || letter == ')'};
    if (letter == ',' && depth <= 0) {
      items.emplace_back();
    } else {
      items.back() += letter;
    }
  }
  for (std::string& item : items) item = split(item, "").front();
  return items;
}

// A path such as ../a.toml is no range.
bool is_range(const std::string& item) {
  const size_t dots = item.find("..");
  return dots != std::string::npos && number_of(item.substr(0, dots));
}

void add_range(const std::string& range, std::vector<std::string>& values) {
  const size_t dots = range.find("..");
  const size_t sign = range.find_first_of("+x*", dots);
  const bool has_step = sign != std::string::npos;
  const bool multiplies = has_step && range[sign] != '+';
  const f64 first = number_of(range.substr(0, dots)).value_or(NAN);
  const f64 last = number_of(range.substr(dots + 2, sign - (dots + 2))).value_or(NAN);
  const f64 step = has_step ? number_of(range.substr(sign + 1)).value_or(NAN) : 1;
  const bool grows = multiplies ? step > 1 && first > 0 : step > 0;
  if (const bool is_good = grows && first <= last; !is_good) {
    throw InputError(fmt::format(
        "'{}' is no rising range; write it as 1..32, as 32..1024+32 or as 1..64x2", range));
  }
  for (u32 i = 0; values.size() <= kMostPoints; ++i) {
    const f64 value = multiplies ? first * std::pow(step, i) : first + step * i;
    if (value > last + 1e-14 * std::abs(last)) return;  // 0.1 + 2 * 0.1 is just above 0.3
    values.push_back(fmt::format("{:.14g}", value));
  }
}

std::vector<std::string> values_of(std::string_view list) {
  std::vector<std::string> values;
  for (const std::string& item : items_of(list)) {
    if (item.empty()) throw InputError("a value is empty; write a list as 100,200,400");
    if (is_range(item)) {
      add_range(item, values);
    } else {
      values.push_back(item);
    }
    if (values.size() > kMostPoints) {
      throw InputError(
          fmt::format("a sweep may have at most {} points; take a larger step, as in 1..65536x2",
                      with_commas(kMostPoints)));
    }
  }
  std::set<std::string> seen;
  std::erase_if(values, [&](const std::string& value) { return !seen.insert(value).second; });
  return values;
}

}  // namespace

Axis parse_axis(const std::string& text) {
  try {
    const size_t sign = text.find('=');
    if (sign == std::string::npos || sign == 0) {
      throw InputError("write NAME=VALUES, as in dram.latency=100,200,400 or warps=1..32");
    }
    return {split(text.substr(0, sign), "").front(), values_of(text.substr(sign + 1))};
  } catch (const InputError& error) {
    throw InputError(fmt::format("--vary {}: {}", clipped(printable(text), 60), error.what()));
  }
}

}  // namespace warpsim::sweep
