// Numbers, names and foreign text as a report shows them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isa/types.h"

namespace warpsim {

// `part / whole`, or 0 if there is no whole.
constexpr f64 ratio(auto part, auto whole) {
  return whole == 0 ? 0 : static_cast<f64>(part) / static_cast<f64>(whole);
}

std::string with_commas(u64 number);                    // "12,345"
std::string counted(u64 count, std::string_view noun);  // "1 warp", "1,024 warps"
std::string percent(f64 share);                         // "12.5%", "100%"; 0% and 100% are exact
std::string duration(f64 seconds);                      // "2.33 µs"
std::string byte_size(u64 bytes);                       // "96 bytes", "1.5 KiB"
std::string to_string(const Dim3& shape);               // "256", "(16, 16)"

// "warp 0", "warps 0-7"
std::string numbered(std::string_view noun, u64 first, u64 last);

// Valid UTF-8 with no control characters, so that no text can move the cursor or break a column.
std::string printable(std::string_view bytes);

// These take UTF-8 and count the terminal's columns.
size_t columns_of(std::string_view text);
std::string padded(std::string_view text, size_t columns);
std::string clipped(std::string_view text, size_t columns);  // ends in "…" if it was too long
// Breaks at spaces, but keeps an option such as "--warps 0-7" on one line.
std::vector<std::string> wrapped(std::string_view text, size_t columns);

}  // namespace warpsim
