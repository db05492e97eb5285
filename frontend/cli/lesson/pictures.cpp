#include "frontend/cli/lesson/pictures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>
#include <sstream>

#include "frontend/report/glyphs.h"
#include "frontend/report/timeline_legend.h"
#include "frontend/report/timeline_rows.h"
#include "frontend/text/wording.h"
#include "sim/memory/request.h"
#include "sim/sm/shared_banks.h"

namespace warpsim::lesson {
namespace {

constexpr size_t kLabelColumns = 12;  // with the indentation
constexpr u32 kWordBytes = 4;

std::string row(std::string_view label, std::string_view cells) {
  std::string line = padded(fmt::format("  {}", label), kLabelColumns).append(cells);
  return line.erase(line.find_last_not_of(' ') + 1) + '\n';
}

std::string caption(const std::string& text, const Terminal& terminal) {
  return terminal.paragraph("  ", text, Ink::Bold);
}

std::string note(const std::string& text, const Terminal& terminal) {
  return terminal.paragraph("  ", text, Ink::Faint);
}

// What stands for several cycles: an issue before a wait, and a rare issue before a common one.
char glyph_for(const TimelineRow& warp, CycleRange cycles) {
  std::map<char, Cycle> weights;
  for (const Mark& mark : warp.marks) {
    const Cycle begin = std::max(mark.cycles.begin, cycles.begin);
    const Cycle end = std::min(mark.cycles.end, cycles.end);
    if (begin < end) weights[mark.glyph] += end - begin;
  }
  for (const IssueLook& look : {kSync, kAtomic, kLoad, kStore, kExchange, kArithmetic, kBranch}) {
    if (weights.contains(look.glyph)) return look.glyph;
  }
  if (weights.empty()) return ' ';
  return std::ranges::max_element(weights, {}, [](const auto& each) { return each.second; })->first;
}

const Timeline& whole_timeline(const TimelineRecord& record) {
  if (record.timeline.complete_until < record.timeline.end) {
    throw InputError("the run is too long for a timeline; give it less work");
  }
  return record.timeline;
}

std::string draw_timeline(const TimelineRecord& record, Cycle scale, std::set<char>& used,
                          const Terminal& terminal) {
  constexpr size_t kMostWarps = 8;
  constexpr std::array kHeights = {"_", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const Timeline& timeline = whole_timeline(record);
  std::string text;
  for (size_t i = 0; i < std::min(timeline.warps.size(), kMostWarps); ++i) {
    const TimelineRow warp = warp_row(timeline.warps[i], record);
    std::string glyphs;
    for (Cycle at = 0; at < timeline.end; at += scale) glyphs += glyph_for(warp, {at, at + scale});
    used.insert(glyphs.begin(), glyphs.end());
    text += row(warp.label, paint_glyphs(glyphs, terminal));
  }
  if (timeline.warp_count > kMostWarps) {
    text += row("", "and " + counted(timeline.warp_count - kMostWarps, "more warp"));
  }
  std::string heights;
  for (Cycle at = 0; at < timeline.end; at += scale) {
    heights += kHeights.at((issuing_cycles(timeline, {at, at + scale}) * 8 + scale - 1) / scale);
  }
  return text + row("SM", heights);
}

std::string timeline_legend(const std::set<char>& used, Cycle scale, const Terminal& terminal) {
  Terminal indented = terminal;
  indented.width -= 2;
  std::string text = note(fmt::format("Time runs to the right, {} a column. The SM's row goes from "
                                      "idle (_) to always issuing (█).",
                                      counted(scale, "cycle")),
                          terminal);
  std::istringstream legend(render_legend(used, indented));
  for (std::string line; std::getline(legend, line);) {
    if (!line.empty()) text += "  " + line + '\n';
  }
  return text;
}

FirstLoad required(const FirstLoad& load, std::string_view memory) {
  if (load.addresses.empty()) throw InputError(fmt::format("warp 0 loads no {} memory", memory));
  return load;
}

std::set<u64> words_of(std::span<const u64> addresses, u32 bytes) {
  std::set<u64> words;
  for (const u64 address : addresses) {
    for (u32 byte = 0; byte < bytes; ++byte) words.insert((address + byte) / kWordBytes);
  }
  return words;
}

}  // namespace

std::string draw_timelines(Runs runs, const Terminal& terminal) {
  Cycle longest = 1;
  for (const auto& run : runs) longest = std::max(longest, run.subject->timeline.timeline.end);
  const Cycle scale = (longest - 1) / (terminal.width - kLabelColumns) + 1;
  std::set<char> used;
  std::string text;
  for (const auto& [name, run] : runs) {
    text += caption(name, terminal) + draw_timeline(run->timeline, scale, used, terminal) + '\n';
  }
  return text + timeline_legend(used, scale, terminal);
}

std::string draw_lanes(Runs runs, const Terminal& terminal) {
  std::string text;
  for (const auto& [name, run] : runs) {
    std::vector<std::pair<LaneMask, u64>> stretches;
    for (const Span& span : whole_timeline(run->timeline).warps.at(0).spans) {
      if (span.state != WarpState::Issuing) continue;
      if (stretches.empty() || stretches.back().first != span.active) {
        stretches.emplace_back(span.active, 0);
      }
      ++stretches.back().second;
    }
    text += caption(name, terminal);
    for (const auto& [active, count] : stretches) {
      std::string lanes;
      for (u32 lane = 0; lane < kWarpSize; ++lane) lanes += active >> lane & 1 ? '#' : '.';
      text +=
          clipped(fmt::format("  {}  {}", lanes, counted(count, "instruction")), terminal.width) +
          '\n';
    }
    text += '\n';
  }
  return text +
         note("A column for each lane; time runs down. #: it works. '.': it sits out.", terminal);
}

std::string draw_sectors(Runs runs, const Terminal& terminal) {
  constexpr u64 kWords = kSectorBytes / kWordBytes;
  const size_t room = (terminal.width - 2 * kLabelColumns) / (kWords + 2);
  std::string text;
  for (const auto& [name, run] : runs) {
    const FirstLoad load = required(run->global_load, "global");
    std::map<u64, std::string> sectors;
    for (const u64 word : words_of(load.addresses, load.bytes)) {
      sectors.try_emplace(word / kWords, kWords, '.').first->second[word % kWords] = '#';
    }
    std::string cells;
    size_t shown = 0;
    for (const auto& sector : sectors) {
      if (shown++ < room) cells += '[' + sector.second + ']';
    }
    if (shown > room) cells += fmt::format(" + {} more", shown - room);
    text += caption(name, terminal) +
            row(fmt::format("{:<10}", counted(shown, "sector")), "  " + cells) + '\n';
  }
  return text +
         note("[ ]: a sector. #: a word that a lane wants. '.': a word that none wants.", terminal);
}

std::string draw_banks(Runs runs, const Terminal& terminal) {
  std::string text;
  for (const auto& [name, run] : runs) {
    const FirstLoad load = required(run->shared_load, "shared");
    const SharedSpec& spec = run->gpu.shared;
    const size_t lanes = std::min<size_t>(load.addresses.size(), spec.lanes_per_request);
    std::vector<std::set<u64>> asked(spec.banks);
    for (const u64 word : words_of(std::span(load.addresses).first(lanes), load.bytes)) {
      asked[bank_of(spec, word * kWordBytes)].insert(row_of(spec, word * kWordBytes));
    }
    std::string cells;
    for (const auto& rows : asked)
      cells += padded(rows.empty() ? "-" : std::to_string(rows.size()), 2);
    text +=
        clipped(fmt::format("  {}{}", padded(name + ' ', kLabelColumns), cells), terminal.width);
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text + '\n' +
         note("A column for each bank: how many turns the words asked of it take.", terminal);
}

std::string draw_pipelines(std::span<const Captioned<Pipeline>> pipelines,
                           const Terminal& terminal) {
  Time longest = 1;
  for (const auto& each : pipelines) longest = std::max(longest, each.subject->end);
  const size_t columns = terminal.width - kLabelColumns;
  const auto column_of = [&](Time time) {
    return static_cast<size_t>(std::lround(ratio(time, longest) * static_cast<f64>(columns)));
  };
  std::string text;
  for (const auto& [name, pipeline] : pipelines) {
    text += caption(name, terminal);
    for (size_t stage = 0; stage < Pipeline::kStageNames.size(); ++stage) {
      std::string cells(columns, ' ');
      char digit = '0';
      for (const auto& piece : pipeline->pieces) {
        const size_t begin = column_of(piece[stage].begin);
        const size_t length = column_of(piece[stage].end) - begin;
        cells.replace(begin, length, length, ++digit);
      }
      text += row(Pipeline::kStageNames[stage], cells);
    }
    text += '\n';
  }
  return text + note("Time runs to the right. A digit is the piece being worked on.", terminal);
}

std::string draw_buffer(std::span<const f64> numbers, size_t columns, const Terminal& terminal) {
  std::vector<std::vector<std::string>> rows;
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (i % columns == 0) rows.emplace_back();
    rows.back().push_back(show_number(numbers[i]));
  }
  return Terminal{terminal.width}.table(std::string(columns, '>'), rows);
}

std::string draw_table(std::vector<std::vector<std::string>> rows, std::span<const f64> bars,
                       const Terminal& terminal) {
  constexpr size_t kLongestBar = 20;
  std::string alignment;
  for (const std::string& cell : rows.back()) {
    alignment += !cell.empty() && std::isdigit(static_cast<unsigned char>(cell[0])) ? '>' : '<';
  }
  const std::string plain = Terminal{Terminal::kWidest}.table(alignment, rows);
  const size_t taken = std::min(plain.find('\n') + 2, terminal.width);
  const auto room = static_cast<f64>(std::min(terminal.width - taken, kLongestBar));
  for (size_t i = 0; i < bars.size(); ++i) {
    const f64 share = std::clamp(ratio(bars[i], std::ranges::max(bars)), 0.0, 1.0);
    std::string& bar = rows[i + 1].emplace_back();
    for (auto left = std::lround(share * room); left > 0; --left) bar += "█";
    if (bar.empty() && share > 0) bar = "▎";
  }
  return terminal.table(alignment + '<', rows);
}

}  // namespace warpsim::lesson
