#include "isa/text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

namespace warpsim {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lowered;
}

std::string trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
  return std::string(text.substr(std::min(text.find_first_not_of(kBlanks), text.size())));
}

std::optional<double> number_of(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_good = error == std::errc{} && end == text.data() + text.size();
  return is_good && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::string_view opcode_of(std::string_view instruction) {
  constexpr std::string_view kBlanks = " \t";
  if (instruction.starts_with('@')) {
    const size_t start = instruction.find_first_not_of(kBlanks, instruction.find_first_of(kBlanks));
    instruction.remove_prefix(std::min(start, instruction.size()));
  }
  return instruction.substr(0, instruction.find_first_of(" \t;[{"));
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

bool is_library_header(std::string_view path) {
  const auto has = [=](std::string_view part) { return path.find(part) != std::string_view::npos; };
  constexpr std::array kRoots = {"/usr/include/", "/usr/local/include/", "/usr/local/cuda",
                                 "/usr/lib/"};
  const auto is_under = [=](const char* root) { return path.starts_with(root); };
  return has("/include/") &&
         (std::ranges::any_of(kRoots, is_under) || has("/bin/../") || has("/targets/"));
}

std::string suggestion(std::string_view word, std::span<const std::string> choices) {
  const std::string lowered = lower_case(word);
  const std::string* closest = nullptr;
  size_t least = std::max<size_t>(3, word.size() / 3 + 1);
  for (const std::string& choice : choices) {
    if (word.size() >= choice.size() + least) continue;  // which spares the work on a long one
    const size_t distance = edit_distance(lowered, lower_case(choice));
    if (distance < least) {
      least = distance;
      closest = &choice;
    }
  }
  return closest ? " (did you mean '" + *closest + "'?)" : "";
}

}  // namespace warpsim
