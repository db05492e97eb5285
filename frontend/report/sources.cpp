#include "frontend/report/sources.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "frontend/text/text_encoding.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;

constexpr u64 kLargestSourceBytes = u64{64} << 20;

std::vector<std::string> read_lines(const fs::path& path) {
  std::vector<std::string> lines;
  std::error_code error;
  if (!fs::is_regular_file(path, error) || fs::file_size(path, error) > kLargestSourceBytes) {
    return lines;
  }
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  std::istringstream text(to_utf8(std::move(bytes).str()));
  for (std::string line; std::getline(text, line);) lines.push_back(std::move(line));
  return lines;
}

}  // namespace

Place source_place(const Origin& origin) {
  if (origin.source.file.empty() || origin.source.file == origin.ptx.file) return origin.source;
  std::error_code error;
  fs::path path = origin.source.file;
  if (const fs::path beside = fs::path(origin.ptx.file).parent_path() / path;
      fs::exists(beside, error)) {
    path = beside;
  }
  const fs::path below = path.lexically_relative(fs::current_path(error));
  if (!below.empty() && *below.begin() != "..") path = below;
  return {path.string(), origin.source.line};
}

std::string brief(const Place& place) {
  return printable(to_string(Place{fs::path(place.file).filename().string(), place.line}));
}

std::string Sources::line(const Place& place) {
  const auto [file, is_new] = files_.try_emplace(place.file);
  if (is_new) file->second = read_lines(place.file);
  if (place.line == 0 || place.line > file->second.size()) return "";
  std::string text = printable(file->second[place.line - 1]);
  text.erase(text.find_last_not_of(' ') + 1);
  return text;
}

std::string Sources::statement(const Origin& origin) {
  const std::string text = line(source_place(origin));
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

}  // namespace warpsim
