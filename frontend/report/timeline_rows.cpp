#include "frontend/report/timeline_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "frontend/report/glyphs.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

void add_span(std::vector<Mark>& marks, const Span& span, const TimelineRecord& record) {
  if (span.state != WarpState::Issuing) {
    const char glyph = look_of(span.state).glyph;
    if (!marks.empty() && marks.back().glyph == glyph) {
      marks.back().cycles.end = span.end;
    } else {
      marks.push_back({{span.begin, span.end}, glyph});
    }
    return;
  }
  char glyph = look_of(record.instructions.at(span.pc).action).glyph;
  Cycle end = span.end;
  for (; !marks.empty() && marks.back().cycles.begin >= span.begin; marks.pop_back()) {
    glyph = kDualIssue.glyph;
    end = std::max(end, marks.back().cycles.end);
  }
  marks.push_back({{span.begin, span.begin + 1}, glyph});
  if (end > span.begin + 1) marks.push_back({{span.begin + 1, end}, kStillIssuing});
}

// "#12 line 7  add.f32 r1, r1, r2", with the numbers in columns.
std::map<Pc, std::string> labels_of(const std::map<Pc, InstructionNote>& notes) {
  size_t pc_columns = 0;
  size_t line_columns = 0;
  for (const auto& [pc, note] : notes) {
    pc_columns = std::max(pc_columns, std::to_string(pc).size());
    line_columns = std::max(line_columns, std::to_string(note.origin.source.line).size());
  }
  std::map<Pc, std::string> labels;
  for (const auto& [pc, note] : notes) {
    labels[pc] = fmt::format("#{:<{}} {} {:<{}}  {}", pc, pc_columns,
                             note.origin.source == note.origin.ptx ? "ptx " : "line",
                             note.origin.source.line, line_columns, printable(note.assembly));
  }
  return labels;
}

std::string fold_of(const Stretch& fold, char glyph) {
  return ' ' + std::string(fold.fold_columns - 2, glyph) + ' ';
}

}  // namespace

char TimelineRow::glyph_at(Cycle cycle) const {
  const auto mark =
      std::ranges::upper_bound(marks, cycle, {}, [](const Mark& at) { return at.cycles.end; });
  return mark != marks.end() && mark->cycles.begin <= cycle ? mark->glyph : ' ';
}

Timeline coarsened(Timeline timeline, Cycle scale) {
  const auto coarsen = [=](auto& ranges) {
    for (auto& range : ranges) {
      range.begin /= scale;
      range.end /= scale;
    }
    std::erase_if(ranges, [](const auto& range) { return range.begin == range.end; });
  };
  for (WarpTrack& track : timeline.warps) coarsen(track.spans);
  std::erase_if(timeline.warps, [](const WarpTrack& track) { return track.spans.empty(); });
  coarsen(timeline.issuing);
  timeline.complete_until /= scale;
  timeline.end /= scale;
  return timeline;
}

TimelineRow warp_row(const WarpTrack& track, const TimelineRecord& record) {
  TimelineRow row{.label = fmt::format("warp {}", track.start.warp)};
  for (const Span& span : track.spans) add_span(row.marks, span, record);
  return row;
}

std::vector<TimelineRow> instruction_rows(const WarpTrack& track, const TimelineRecord& record) {
  std::vector<TimelineRow> rows;
  const std::map<Pc, std::string> labels = labels_of(record.instructions);
  std::map<Pc, size_t> latest_row;
  TimelineRow next;
  for (const Span& span : track.spans) {
    add_span(next.marks, span, record);
    if (span.state == WarpState::Issuing) {
      next.label = labels.at(span.pc);
      next.issue = span.begin;
      if (span.active != kAllLanes) {
        next.remark += fmt::format("{}{}", next.remark.empty() ? "" : "; ",
                                   counted(std::popcount(span.active), "lane"));
      }
      latest_row[span.pc] = rows.size();
      rows.push_back(std::exchange(next, {}));
    } else if (span.pc != kNoPc && look_of(span.state).phase == Phase::Suspended) {
      next.remark = fmt::format("waits for #{}", span.pc);
      if (const auto producer = latest_row.find(span.pc); producer != latest_row.end()) {
        std::vector<Mark>& marks = rows[producer->second].marks;
        marks.push_back({{marks.back().cycles.end, span.end}, kInFlight});
      }
    }
  }
  return rows;
}

std::vector<CycleRange> quiet_ranges(const std::vector<TimelineRow>& rows, CycleRange cycles) {
  std::vector<Cycle> changes = {cycles.begin, cycles.end};
  for (const TimelineRow& row : rows) {
    for (const Mark& mark : row.marks) {
      changes.push_back(std::clamp(mark.cycles.begin, cycles.begin, cycles.end));
      changes.push_back(std::clamp(mark.cycles.end, cycles.begin, cycles.end));
    }
  }
  std::ranges::sort(changes);
  // An issue's first cycle is a mark of its own, so a longer range holds none.
  std::vector<CycleRange> quiet;
  for (size_t i = 1; i < changes.size(); ++i) {
    if (changes[i] - changes[i - 1] > 1) quiet.push_back({changes[i - 1], changes[i]});
  }
  return quiet;
}

Cycle issuing_cycles(const Timeline& timeline, CycleRange within) {
  Cycle sum = 0;
  auto range = std::ranges::upper_bound(timeline.issuing, within.begin, {}, &CycleRange::end);
  for (; range != timeline.issuing.end() && range->begin < within.end; ++range) {
    sum += std::min(range->end, within.end) - std::max(range->begin, within.begin);
  }
  return sum;
}

std::string draw_row(const TimelineRow& row, const Band& band) {
  std::string glyphs;
  for (const Stretch& stretch : band) {
    if (stretch.is_fold()) {
      glyphs += fold_of(stretch, row.glyph_at(stretch.cycles.begin));
      continue;
    }
    for (Cycle at = stretch.cycles.begin; at < stretch.cycles.end; ++at) {
      glyphs += row.glyph_at(at);
    }
  }
  return glyphs.erase(glyphs.find_last_not_of(' ') + 1);
}

std::string draw_sm_row(const Timeline& timeline, const Band& band) {
  std::string glyphs;
  for (const Stretch& stretch : band) {
    if (!stretch.is_fold()) {
      for (Cycle at = stretch.cycles.begin; at < stretch.cycles.end; ++at) {
        glyphs += issuing_cycles(timeline, {at, at + 1}) > 0 ? kSmIssues : kSmIdle;
      }
    } else if (const Cycle issuing = issuing_cycles(timeline, stretch.cycles);
               issuing % stretch.length() == 0) {
      glyphs += fold_of(stretch, issuing > 0 ? kSmIssues : kSmIdle);
    } else {
      const Cycle share = std::max<Cycle>(1, 100 * issuing / stretch.length());
      glyphs += fmt::format("{:^{}}", fmt::format("{}%", share), stretch.fold_columns);
    }
  }
  return glyphs.erase(glyphs.find_last_not_of(' ') + 1);
}

}  // namespace warpsim
