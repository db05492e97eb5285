#include "frontend/report/terminal.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

#include "frontend/text/wording.h"

namespace warpsim {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

size_t width_of(int file_descriptor) {
  const std::string_view columns = environment("COLUMNS");
  size_t width = 0;
  std::from_chars(columns.data(), columns.data() + columns.size(), width);
  if (winsize size{}; width == 0 && ioctl(file_descriptor, TIOCGWINSZ, &size) == 0) {
    width = size.ws_col;
  }
  return width == 0 ? Terminal{}.width : std::clamp(width, Terminal::kNarrowest, Terminal::kWidest);
}

}  // namespace

Terminal Terminal::of(int file_descriptor) {
  const bool interactive = isatty(file_descriptor) == 1 && environment("TERM") != "dumb";
  return {width_of(file_descriptor), interactive && environment("NO_COLOR").empty(), interactive};
}

std::string Terminal::paint(Ink ink, std::string_view text) const {
  constexpr std::array kCodes = {"", "1", "2", "1;31", "1;32", "33", "34", "35", "36"};
  if (!colour || ink == Ink::Plain || text.empty()) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", kCodes.at(static_cast<size_t>(ink)), text);
}

std::string Terminal::paragraph(std::string_view lead, std::string_view text, Ink ink) const {
  const size_t indent = columns_of(lead);
  std::string lines;
  for (const std::string& line : wrapped(text, width - indent)) {
    lines += padded(lines.empty() ? lead : "", indent) + paint(ink, line) + '\n';
  }
  return lines;
}

std::string Terminal::table(std::string_view alignment,
                            const std::vector<std::vector<std::string>>& rows) const {
  std::vector<size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], columns_of(row[i]));
  }
  std::string lines;
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string room(widths[i] - columns_of(row[i]), ' ');
      line += "  " + (alignment[i] == '<' ? row[i] + room : room + row[i]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    lines += paint(lines.empty() ? Ink::Faint : Ink::Plain, clipped(line, width)) + '\n';
  }
  return lines;
}

}  // namespace warpsim
