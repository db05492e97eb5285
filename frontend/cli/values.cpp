#include "frontend/cli/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <set>

#include "frontend/text/wording.h"
#include "isa/diagnostics.h"
#include "isa/text.h"

namespace warpsim {
namespace {

constexpr u64 kLargestU32 = std::numeric_limits<u32>::max();

std::optional<u64> number_in(std::string_view text, u64 least, u64 most) {
  u64 number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_good = error == std::errc{} && end == text.data() + text.size();
  return is_good && number >= least && number <= most ? std::optional(number) : std::nullopt;
}

[[noreturn]] void refuse(std::string_view what, std::string_view text, std::string_view wanted) {
  throw InputError(fmt::format("{} must be {}, not '{}'", what, wanted, text));
}

}  // namespace

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  for (size_t begin = 0; begin <= text.size();) {
    const size_t end = std::min(text.find_first_of(separators, begin), text.size());
    std::string& part = parts.emplace_back(text.substr(begin, end - begin));
    part = trimmed(part);
    begin = end + 1;
  }
  return parts;
}

u64 parse_number(std::string_view what, std::string_view text, u64 least, u64 most) {
  if (const std::optional<u64> number = number_in(text, least, most)) return *number;
  refuse(what, text,
         fmt::format("a whole number from {} to {}", with_commas(least), with_commas(most)));
}

Dim3 parse_shape(std::string_view what, std::string_view text) {
  const std::vector<std::string> parts = split(text, ",xX");
  const auto size = [&](size_t axis) -> u32 {
    if (axis >= parts.size()) return 1;
    // "1,024" is a thousands separator far more often than it is 1 by 24.
    const std::optional<u64> number = number_in(parts[axis], 1, kLargestU32);
    if (number && parts.size() <= 3 && parts[axis][0] != '0') return static_cast<u32>(*number);
    refuse(what, text, "one to three sizes of at least 1, such as 1024 or 16,16");
  };
  return {size(0), size(1), size(2)};
}

CycleRange parse_cycles(std::string_view what, std::string_view text) {
  constexpr Cycle kLatest = kNever - 1;
  const std::vector<std::string> ends = split(text, "-");
  const std::optional<u64> first = number_in(ends[0], 0, kLatest);
  const bool is_open = ends.size() == 1 || ends[1].empty();
  const std::optional<u64> last =
      is_open ? kLatest : number_in(ends[1], first.value_or(0), kLatest);
  if (!first || !last || ends.size() > 2) {
    refuse(what, text, "FIRST-LAST or FIRST-, such as 400-599");
  }
  return {*first, *last + 1};
}

std::vector<std::array<u64, 2>> parse_runs(std::string_view what, std::string_view text,
                                           std::string_view noun) {
  std::vector<std::array<u64, 2>> runs;
  for (const std::string& range : split(text, ",")) {
    const std::vector<std::string> ends = split(range, "-");
    const std::optional<u64> first = number_in(ends.front(), 0, kLargestU32);
    const std::optional<u64> last = number_in(ends.back(), first.value_or(0), kLargestU32);
    if (!first || !last || ends.size() > 2) {
      refuse(what, text, fmt::format("{} numbers and ranges, such as 3 or 0-7,16", noun));
    }
    runs.push_back({*first, *last});
  }
  return runs;
}

std::vector<WarpId> parse_warps(std::string_view what, std::string_view text) {
  std::set<WarpId> warps;
  for (const auto& [first, last] : parse_runs(what, text, "warp")) {
    for (u64 warp = first; warp <= last; ++warp) {
      warps.insert(static_cast<WarpId>(warp));
      if (warps.size() > TimelineRecorder::kMaxWarps) {
        refuse(what, text, fmt::format("at most {} warps", TimelineRecorder::kMaxWarps));
      }
    }
  }
  return {warps.begin(), warps.end()};
}

}  // namespace warpsim
