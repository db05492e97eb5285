#include "frontend/cli/step/value_views.h"

#include <fmt/format.h>

#include <bit>
#include <charconv>

#include "frontend/cli/values.h"
#include "frontend/report/sources.h"
#include "frontend/text/wording.h"
#include "isa/exec/lanes.h"
#include "isa/text.h"

namespace warpsim::step {
namespace {

enum class Format : u8 { Int, Unsigned, Float, Double, Hex };
constexpr std::array<std::string_view, 5> kFormats = {"int", "unsigned", "float", "double", "hex"};

std::optional<Format> take_format(Words& words) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    const auto* format = std::ranges::find(kFormats, lower_case(*word));
    if (format == kFormats.end()) continue;
    words.erase(word);
    return static_cast<Format>(format - kFormats.begin());
  }
  return std::nullopt;
}

std::string text_of(u32 word, Format format) {
  if (format == Format::Double)
    throw InputError("a double is two registers, as in 'print r2:r3 double'");
  if (format == Format::Int) return std::to_string(static_cast<s32>(word));
  if (format == Format::Float) return fmt::format("{}", std::bit_cast<f32>(word));
  return format == Format::Hex ? fmt::format("{:#010x}", word) : std::to_string(word);
}

std::string text_of(u64 pair, Format format) {
  if (format == Format::Int) return std::to_string(static_cast<s64>(pair));
  if (format == Format::Float || format == Format::Double)
    return fmt::format("{}", std::bit_cast<f64>(pair));
  return format == Format::Hex ? fmt::format("{:#x}", pair) : std::to_string(pair);
}

// By the first type in the opcode that wrote it. Half of a 64-bit value means little as a number.
Format usual_format(const Cursor& cursor, u32 index, Pc writer, bool is_pair) {
  const WarpHistory& history = cursor.history();
  if (index >= history.registers) return Format::Int;
  if (writer == kNoPc) return is_pair ? Format::Hex : Format::Int;
  for (const std::string& part : split(opcode_of(history.code[writer].assembly), ".")) {
    if (part == (is_pair ? "f64" : "f32")) return Format::Float;
    if (part == "wide" || part.ends_with("64") || part.find("f16") != std::string::npos) {
      return Format::Hex;
    }
    if (part == "s32" || part == "u32") break;
  }
  return is_pair ? Format::Hex : Format::Int;
}

// Rows of 16, 8, 4, 2 or 1 cells, as fit. A row's label counts `stride` for each cell before it.
std::string grid_of(const Words& cells, std::string_view label, u64 first, u64 stride,
                    const Terminal& terminal) {
  const size_t digits = std::to_string(first + stride * cells.size()).size();
  size_t width = 0;
  for (const std::string& cell : cells) width = std::max(width, cell.size() + 2);
  size_t in_row = 16;
  while (in_row > 1 && label.size() + digits + 4 + in_row * width > terminal.width) in_row /= 2;
  std::string text;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (i % in_row == 0) {
      text += terminal.paint(Ink::Faint,
                             fmt::format("  {} {:>{}}:", label, first + i * stride, digits));
    }
    text += fmt::format("{:>{}}", cells[i], width);
    if ((i + 1) % in_row == 0 || i + 1 == cells.size()) text += '\n';
  }
  return text;
}

u32 index_of(const std::string& name, std::span<const NamedRegister> scope) {
  const auto found = std::ranges::find(scope, lower_case(name), &NamedRegister::name);
  if (found != scope.end()) return found->index;
  // A word as short as a variable's name is close to everything.
  const Words formats(kFormats.begin(), name.size() < 3 ? kFormats.begin() : kFormats.end());
  throw InputError(fmt::format(
      "there is no register '{}' here{}; name one of the machine program, as 'registers' and "
      "'list' show them",
      printable(name), suggestion(name, formats)));
}

std::string show_register(const ValueViews& views, const std::string& name,
                          std::optional<Format> wanted) {
  const Cursor& cursor = views.cursor;
  const Words halves = split(name, ":");
  if (halves.size() > 2) throw InputError("a 64-bit value is two registers, as in r2:r3");
  const bool is_pair = halves.size() == 2;
  const std::vector<NamedRegister>& scope = views.names.in_scope(cursor.step().pc);
  const u32 index = index_of(halves.front(), scope);
  const RegisterState& low = cursor.registers()[index];
  const RegisterState& high = cursor.registers()[index_of(halves.back(), scope)];
  const Format format = wanted.value_or(usual_format(cursor, index, low.writer, is_pair));

  std::string heading = fmt::format("{} as {}", name, kFormats.at(static_cast<size_t>(format)));
  if ((low.written & high.written) == 0) return name + " has not been written yet\n";
  if (low.writer != kNoPc) {
    heading += fmt::format(", from #{} {}", low.writer, cursor.history().code[low.writer].assembly);
  }
  Words cells(kWarpSize, "-");
  bool has_older = false;
  for (const u32 lane : SetBits(low.written & high.written)) {
    const Format own =
        wanted.value_or(usual_format(cursor, index, low.lane_writers[lane], is_pair));
    cells[lane] = is_pair ? text_of(u64{high.words[lane]} << 32 | low.words[lane], own)
                          : text_of(low.words[lane], own);
    if (own != format) cells[lane] = '(' + cells[lane] + ')';
    has_older |= own != format;
  }
  return printable(heading) + '\n' + grid_of(cells, "lane", 0, 1, views.terminal) +
         (has_older ? "  ( ): an older value of another type, which this lane still holds\n" : "");
}

u32 words_in(Format format) { return format == Format::Double ? 2 : 1; }

// The words of one value lie `stride` apart.
std::string text_at(std::span<const u32> memory, size_t word, size_t stride, Format format) {
  if (format != Format::Double) return text_of(memory[word], format);
  return text_of(u64{memory[word + stride]} << 32 | memory[word], format);
}

struct WordRange {
  u32 first = 0, end = 0;
};

// From [OFFSET [COUNT]], in a memory that has the bytes from `begin` up to `end`.
WordRange range_in(const Words& words, std::string_view memory, u32 begin, u32 end, u32 usual_count,
                   Format format) {
  if (begin == end) throw InputError(fmt::format("the kernel has no {} memory", memory));
  if (words.size() > 2) {
    throw InputError(
        fmt::format("write {} [OFFSET [COUNT]] [{}]", memory, fmt::join(kFormats, "|")));
  }
  u64 offset = begin;
  if (!words.empty()) {
    std::string decimal = words[0];
    const char* last = decimal.data() + decimal.size();
    if (decimal.starts_with("0x") && decimal.size() > 2) {
      const auto [stop, error] = std::from_chars(decimal.data() + 2, last, offset, 16);
      if (stop == last && error == std::errc{}) decimal = std::to_string(offset);
    }
    offset = parse_number(fmt::format("the offset in {} memory", memory), decimal, begin, end - 1);
  }
  const u32 size = words_in(format);
  if (offset % (u64{4} * size) != 0)
    throw InputError(
        fmt::format("the offset counts bytes, and must be a multiple of {}", 4 * size));
  const auto first = static_cast<u32>(offset / 4);
  const u64 count =
      words.size() == 2 ? parse_number("the count of words", words[1], 1) : usual_count;
  return {first, first + size * static_cast<u32>(
                                    std::min<u64>(count, (ceil_div(end, 4U) - first) / size))};
}

}  // namespace

std::string ValueViews::print(Words words) const {
  const std::optional<Format> format = take_format(words);
  if (words.empty()) throw InputError("name a register, as in 'print r2' or 'print r2:r3 hex'");
  std::string text;
  for (const std::string& name : words) text += show_register(*this, name, format);
  return text;
}

std::string ValueViews::registers(Words words) const {
  constexpr size_t kUsualLanes = 4;
  const std::optional<Format> format = take_format(words);
  std::vector<u32> lanes;
  for (const std::string& word : words) {
    lanes.push_back(static_cast<u32>(parse_number("a lane", word, 0, kWarpSize - 1)));
  }
  for (const u32 lane : SetBits(cursor.step().active)) {
    if (words.empty() && lanes.size() < kUsualLanes) lanes.push_back(lane);
  }
  std::vector<Words> rows = {{""}};
  for (const u32 lane : lanes) rows[0].push_back(fmt::format("lane {}", lane));
  for (const auto& [name, index] : names.in_scope(cursor.step().pc)) {
    const RegisterState& state = cursor.registers()[index];
    Words& row = rows.emplace_back(Words{name});
    for (const u32 lane : lanes) {
      row.push_back(
          has_lane(state.written, lane)
              ? text_of(state.words[lane], format.value_or(usual_format(
                                               cursor, index, state.lane_writers[lane], false)))
              : "-");
    }
  }
  return Terminal{Terminal::kWidest, terminal.colour}.table('<' + std::string(lanes.size(), '>'),
                                                            rows);
}

std::string ValueViews::shared(Words words) const {
  const Format format = take_format(words).value_or(Format::Hex);
  const WarpHistory& history = cursor.history();
  const WordRange range =
      range_in(words, "shared", history.first_shared_byte, history.shared_bytes, 64, format);
  Words cells;
  for (u32 word = range.first; word < range.end; word += words_in(format))
    cells.push_back(text_at(cursor.shared(), word, 1, format));
  return fmt::format("shared memory has {}\n",
                     numbered("byte", history.first_shared_byte, history.shared_bytes - 1)) +
         grid_of(cells, "byte", u64{range.first} * 4, u64{words_in(format)} * 4, terminal);
}

std::string ValueViews::local(Words words) const {
  const Format format = take_format(words).value_or(Format::Hex);
  const u32 bytes = cursor.history().local_bytes;
  const WordRange range = range_in(words, "local", 0, bytes, words.empty() ? 4 : 1, format);
  std::string text =
      fmt::format("each lane's local memory has {}\n", numbered("byte", 0, bytes - 1));
  for (size_t word = range.first; word < range.end; word += words_in(format)) {
    Words cells;
    for (u32 lane = 0; lane < kWarpSize; ++lane) {
      cells.push_back(text_at(cursor.local(), word * kWarpSize + lane, kWarpSize, format));
    }
    text += fmt::format("byte {}\n", word * 4) + grid_of(cells, "lane", 0, 1, terminal);
  }
  return text;
}

}  // namespace warpsim::step
