#include "frontend/report/timeline_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include "frontend/report/glyphs.h"
#include "frontend/report/timeline_layout.h"
#include "frontend/report/timeline_legend.h"
#include "frontend/report/timeline_rows.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

// What is shown unless the user names warps, or the last cycle.
constexpr size_t kDefaultWarps = 16, kDefaultLines = 40, kDefaultBands = 4;

constexpr size_t kFewestWarps = 4;

constexpr size_t kGap = 2;  // between a label and its row

struct Detail {
  Cycle scale = 1;  // cycles in a column
  size_t warps = kDefaultWarps;
};

std::string describe_idleness(Cycle length, Cycle issuing) {
  if (issuing == length) return "never idle";
  return fmt::format("idle in {} of {} ({})", with_commas(length - issuing),
                     counted(length, "cycle"), percent(ratio(length - issuing, length)));
}

// It counts time in columns, and turns them back into cycles for the words around the rows.
class TimelineView {
 public:
  TimelineView(const TimelineRecord& record, const Gpu& gpu, const Terminal& terminal,
               Detail detail)
      : exact_(record.timeline),
        timeline_(coarsened(exact_, detail.scale)),
        window_(exact_.window),
        terminal_(terminal),
        scale_(detail.scale),
        tracks_(timeline_.warps) {
    if (tracks_.empty()) return;
    if (window_.warps.empty()) tracks_ = tracks_.first(std::min(tracks_.size(), detail.warps));
    add_warp_rows(record, gpu);
    if (window_.warps.size() == 1) instructions_ = instruction_rows(tracks_.front(), record);
    choose_cycles();
    choose_label_columns();
    render_bands();
  }

  bool shows_whole_lives() const { return !bands_.empty() && !is_cut(); }

  std::string text() const {
    return heading() + bands_ + render_legend(used_, terminal_) + footer();
  }

 private:
  size_t columns() const { return terminal_.width - label_columns_; }
  bool record_is_cut() const { return exact_.complete_until < exact_.end; }
  bool is_cut() const {
    return shown_.end < lives_end_ || (record_is_cut() && shown_.end >= timeline_.complete_until);
  }

  bool omits_start() const {
    return window_.cycles.begin > 0 ||
           (!timeline_.issuing.empty() && timeline_.issuing.front().begin < shown_.begin);
  }
  bool omits_end() const { return is_cut() || shown_.end < exact_.end / scale_; }

  void render_bands() {
    const bool shows_all = window_.cycles.end != kNever;
    const size_t max_bands =
        shows_all ? std::numeric_limits<size_t>::max()
                  : std::clamp<size_t>(kDefaultLines / (warps_.size() + 3), 1, kDefaultBands);
    shown_ = {cycles_.begin, cycles_.begin};
    for (const Band& band :
         lay_out(cycles_, quiet_ranges(warps_, cycles_), scale_, columns(), max_bands)) {
      if (!shows_all && std::cmp_greater_equal(std::ranges::count(bands_, '\n'), kDefaultLines)) {
        break;
      }
      bands_ += '\n' + render_band(band);
      shown_.end = cycles_of(band).end;
    }
  }

  void add_warp_rows(const TimelineRecord& record, const Gpu& gpu) {
    const bool names_schedulers = gpu.sm.schedulers > 1 && tracks_.size() > 1;
    for (u32 scheduler = 0; scheduler < gpu.sm.schedulers; ++scheduler) {
      for (const WarpTrack& track : tracks_) {
        if (track.start.scheduler != scheduler) continue;
        TimelineRow& row = warps_.emplace_back(warp_row(track, record));
        if (names_schedulers) row.group = fmt::format("sched {} ", scheduler);
        group_columns_ = std::max(group_columns_, row.group.size());
      }
    }
  }

  // From the first issue, or the first moment of the warps shown, to their last.
  void choose_cycles() {
    cycles_ = {kNever, 0};
    for (const WarpTrack& track : tracks_) {
      cycles_.begin = std::min(cycles_.begin, track.spans.front().begin);
      cycles_.end = std::max(cycles_.end, track.spans.back().end);
    }
    if (window_.cycles.begin == 0 && !timeline_.issuing.empty()) {
      cycles_.begin = std::max(cycles_.begin, timeline_.issuing.front().begin);
    }
    lives_end_ = cycles_.end;
    cycles_.begin = std::max(cycles_.begin, window_.cycles.begin / scale_);
    cycles_.end = std::max(cycles_.begin, std::min(cycles_.end, timeline_.complete_until));
  }

  void choose_label_columns() {
    for (const auto* rows : {&warps_, &instructions_}) {
      for (const TimelineRow& row : *rows) {
        label_columns_ = std::max(label_columns_, group_columns_ + columns_of(row.label) + kGap);
      }
    }
    label_columns_ = std::min(label_columns_, terminal_.width / 2);
  }

  std::string heading() const {
    const CycleRange cycles{shown_.begin * scale_, std::max(shown_.begin + 1, shown_.end) * scale_};
    std::string subject = fmt::format("SM {}", window_.sm);
    if (!instructions_.empty()) {
      const WarpStart& start = tracks_.front().start;
      subject = fmt::format("Warp {} (of block {}) on {}", start.warp, start.block, subject);
    }
    std::string text = terminal_.paragraph(
        "",
        fmt::format("{}, {}: the SM is {}", subject,
                    numbered("cycle", cycles.begin, cycles.end - 1),
                    describe_idleness(cycles.end - cycles.begin, issuing_cycles(exact_, cycles))),
        Ink::Bold);
    if (omits_start() || omits_end()) {
      text += terminal_.paragraph(
          "",
          "Over the whole launch, it is " + describe_idleness(exact_.end, exact_.issuing_cycles),
          Ink::Bold);
    }
    return text;
  }

  std::string label(std::string_view text) const {
    return padded(clipped(text, label_columns_ - kGap), label_columns_);
  }

  std::string render_band(const Band& band) {
    std::string text =
        terminal_.paint(Ink::Faint, label("cycle") + ruler_of(band, scale_, columns())) + '\n';
    std::string_view group;
    for (const TimelineRow& row : warps_) {
      const std::string glyphs = glyphs_of(row, band);
      if (glyphs.empty()) continue;
      const bool opens_group = std::exchange(group, row.group) != row.group;
      text += label(padded(opens_group ? group : "", group_columns_) + row.label) +
              paint_glyphs(glyphs, terminal_) + '\n';
    }
    const std::string sm = draw_sm_row(timeline_, band);
    text += label("SM") + paint_glyphs(sm, terminal_) + '\n';
    if (sm.find('%') != std::string::npos) used_.insert(kFoldShareUsed);
    if (std::ranges::any_of(band, &Stretch::is_fold)) used_.insert(kFoldUsed);
    const CycleRange cycles = cycles_of(band);
    for (const TimelineRow& row : instructions_) {
      if (row.marks.front().cycles.begin >= cycles.end) break;
      if (row.marks.back().cycles.end <= cycles.begin) continue;
      const bool issues_here = row.issue >= cycles.begin && row.issue < cycles.end;
      text += label(row.label) + with_remark(glyphs_of(row, band), issues_here ? row.remark : "") +
              '\n';
    }
    return text;
  }

  std::string glyphs_of(const TimelineRow& row, const Band& band) {
    std::string glyphs = draw_row(row, band);
    used_.insert(glyphs.begin(), glyphs.end());
    return glyphs;
  }

  // Instructions form a staircase, so there is nearly always room on one side.
  std::string with_remark(std::string_view glyphs, const std::string& remark) const {
    const size_t blanks = glyphs.find_first_not_of(' ');
    const size_t needed = remark.size() + 1;
    if (!remark.empty() && glyphs.size() + needed <= columns()) {
      return paint_glyphs(glyphs, terminal_) + ' ' + terminal_.paint(Ink::Faint, remark);
    }
    if (!remark.empty() && blanks >= needed) {
      return std::string(blanks - needed, ' ') + terminal_.paint(Ink::Faint, remark) +
             paint_glyphs(glyphs.substr(blanks - 1), terminal_);
    }
    return paint_glyphs(glyphs, terminal_);
  }

  std::vector<std::string> omissions() const {
    std::vector<std::string> parts;
    if (const size_t hidden = exact_.warp_count - tracks_.size(); hidden > 0) {
      const WarpId last = exact_.warp_count - 1;
      const WarpId from = (tracks_.back().start.warp + 1) % exact_.warp_count;
      const WarpId to = std::min<WarpId>(from + tracks_.size() - 1, last);
      parts.push_back(fmt::format("{} of this SM's {} (try --warps {}{})", with_commas(hidden),
                                  counted(exact_.warp_count, "warp"), from,
                                  to > from ? fmt::format("-{}", to) : ""));
    }
    if (omits_start()) parts.push_back(fmt::format("cycles before {}", shown_.begin * scale_));
    if (omits_end()) {
      const Cycle next = shown_.end * scale_;
      parts.push_back(numbered("cycle", next, std::max(next, exact_.end - 1)) +
                      (is_cut() || window_.warps.empty() ? fmt::format(" (try --cycles {}-)", next)
                                                         : ", in which only other warps run"));
    }
    return parts;
  }

  std::string footer() const {
    std::string text;
    if (scale_ > 1) {
      text += terminal_.paragraph(
          "scale      ",
          fmt::format("a column is one issue slot of {} cycles; --cycles {}-{} shows each", scale_,
                      shown_.begin * scale_, shown_.end * scale_ - 1));
    }
    text += terminal_.paragraph("left out   ", fmt::to_string(fmt::join(omissions(), "; ")));
    if (instructions_.empty()) {
      text += terminal_.paragraph(
          "more       ",
          fmt::format("--warps {} zooms in on one warp; see also --cycles, --sm, --launch",
                      tracks_.front().start.warp));
    }
    return text;
  }

  const Timeline& exact_;
  Timeline timeline_;
  const TimelineWindow& window_;
  const Terminal& terminal_;
  Cycle scale_;
  std::span<const WarpTrack> tracks_;
  std::vector<TimelineRow> warps_, instructions_;
  CycleRange cycles_, shown_;
  Cycle lives_end_ = 0;  // of the warps shown
  size_t group_columns_ = 0, label_columns_ = 0;
  std::string bands_;
  std::set<char> used_ = {kSmIssues, kSmIdle};
};

}  // namespace

// A warp's whole life teaches more than the start of many, so detail gives way until that fits.
std::string render_timeline(const TimelineRecord& record, const Gpu& gpu,
                            const Terminal& terminal) {
  const TimelineView full(record, gpu, terminal, {});
  if (full.shows_whole_lives() || record.timeline.window.cycles.end != kNever) return full.text();
  for (size_t warps = kDefaultWarps; warps >= kFewestWarps; warps /= 2) {
    const TimelineView view(record, gpu, terminal, {gpu.sm.issue_interval, warps});
    if (view.shows_whole_lives()) return view.text();
  }
  return full.text();
}

std::string explain_empty_timeline(const Timeline& timeline, u32 sms_used) {
  if (timeline.warp_count == 0) {
    return fmt::format("no timeline: SM {} ran no block of this launch, which used {}; try --sm 0",
                       timeline.window.sm, counted(sms_used, "SM"));
  }
  return fmt::format("no timeline: SM {} ran {} in {}, but none that --warps and --cycles pick",
                     timeline.window.sm, numbered("warp", 0, timeline.warp_count - 1),
                     numbered("cycle", 0, std::max<Cycle>(timeline.end, 1) - 1));
}

}  // namespace warpsim
