#include "frontend/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <cmath>
#include <iterator>

namespace warpsim {
namespace {

std::string_view plural_ending(std::string_view noun) {
  return noun.ends_with("ch") || noun.ends_with('s') ? "es" : "s";
}

bool is_continuation_byte(char byte) { return (static_cast<u8>(byte) & 0xC0) == 0x80; }

// The bytes of the longest start of `text` that fits, and at least those of one character.
size_t bytes_that_fit(std::string_view text, size_t columns) {
  size_t end = 0;
  for (size_t used = 0; end < text.size();) {
    size_t next = end + 1;
    while (next < text.size() && is_continuation_byte(text[next])) ++next;
    used += columns_of(text.substr(end, next - end));
    if (used > columns && end > 0) break;
    end = next;
  }
  return end;
}

// The last space, up to `limit`, that does not follow an option's name.
size_t last_break(std::string_view text, size_t limit) {
  size_t space = text.rfind(' ', limit);
  if (space == std::string_view::npos || space == 0) return limit;
  const size_t word = text.rfind(' ', space - 1);
  const bool follows_option =
      word != std::string_view::npos && text.substr(word).starts_with(" --");
  return follows_option && word > 0 ? word : space;
}

}  // namespace

std::string with_commas(u64 number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string counted(u64 count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : plural_ending(noun));
}

std::string numbered(std::string_view noun, u64 first, u64 last) {
  if (first == last) return fmt::format("{} {}", noun, first);
  return fmt::format("{}{} {}-{}", noun, plural_ending(noun), first, last);
}

std::string percent(f64 share) {
  f64 tenths = std::round(share * 1000);
  if (share > 0 && share < 1) tenths = std::clamp(tenths, 1.0, 999.0);
  return fmt::format("{:g}%", tenths / 10);
}

std::string duration(f64 seconds) {
  for (const char* unit : {"s", "ms", "µs"}) {
    if (seconds >= 999.5) return fmt::format("{:.0f} {}", seconds, unit);
    if (seconds >= 0.9995) return fmt::format("{:.3g} {}", seconds, unit);
    seconds *= 1000;
  }
  return fmt::format("{:.3g} ns", seconds);
}

std::string byte_size(u64 bytes) {
  if (bytes < 1024) return counted(bytes, "byte");
  constexpr std::array kUnits = {"KiB", "MiB", "GiB", "TiB"};
  f64 size = ratio(bytes, 1024);
  size_t unit = 0;
  for (; size >= 1024 && unit + 1 < kUnits.size(); ++unit) size /= 1024;
  return fmt::format("{:g} {}", std::round(size * 10) / 10, kUnits[unit]);
}

std::string to_string(const Dim3& shape) {
  if (shape.z != 1) return fmt::format("({}, {}, {})", shape.x, shape.y, shape.z);
  if (shape.y != 1) return fmt::format("({}, {})", shape.x, shape.y);
  return std::to_string(shape.x);
}

std::string printable(std::string_view bytes) {
  namespace utf = boost::locale::utf;
  std::string text;
  for (const char *next = bytes.data(), *end = next + bytes.size(); next != end;) {
    const char* const start = next;
    const utf::code_point letter = utf::utf_traits<char>::decode(next, end);
    if (letter == utf::illegal || letter == utf::incomplete) {
      text += "\uFFFD";
      next = start + 1;
    } else if (letter < 0x20 || (letter >= 0x7F && letter < 0xA0)) {
      text += ' ';
    } else {
      text.append(start, next);
    }
  }
  return text;
}

size_t columns_of(std::string_view text) {
  // fmt knows which characters are wide, and shows it in how much it pads.
  const size_t field = text.size();
  return field - (fmt::formatted_size("{:{}}", text, field) - text.size());
}

std::string padded(std::string_view text, size_t columns) {
  return fmt::format("{:{}}", text, columns);
}

std::string clipped(std::string_view text, size_t columns) {
  if (columns_of(text) <= columns) return std::string(text);
  return std::string(text.substr(0, columns > 1 ? bytes_that_fit(text, columns - 1) : 0)) + "…";
}

std::vector<std::string> wrapped(std::string_view text, size_t columns) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    size_t end = bytes_that_fit(text, columns);
    if (end < text.size()) end = last_break(text, end);
    const std::string_view line = text.substr(0, end);
    lines.emplace_back(line.substr(0, line.find_last_not_of(' ') + 1));
    text.remove_prefix(std::min(text.find_first_not_of(' ', end), text.size()));
  }
  return lines;
}

}  // namespace warpsim
