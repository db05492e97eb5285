#include "frontend/cli/step/flow_views.h"

#include <fmt/format.h>

#include <map>

#include "frontend/report/glyphs.h"
#include "frontend/report/unit_names.h"
#include "frontend/text/kernel_name.h"
#include "frontend/text/wording.h"
#include "isa/exec/lanes.h"

namespace warpsim::step {
namespace {

using WaitCycles = std::map<std::pair<WarpState, Pc>, Cycle>;

void add_waits(const HistoryStep& step, WaitCycles& cycles) {
  for (const Stall& stall : step.waits) {
    cycles[{stall.state, stall.waits_for}] += stall.end - stall.begin;
  }
}

std::string instruction_at(const WarpHistory& history, Pc pc) {
  return fmt::format("#{} {}", pc, printable(history.code[pc].assembly));
}

std::string cause_of(const WarpHistory& history, std::pair<WarpState, Pc> wait) {
  const std::string state(look_of(wait.first).summary);
  return wait.second == kNoPc ? state : state + ": " + instruction_at(history, wait.second);
}

// Lane 0 is on the left.
std::string picture_of(LaneMask lanes, LaneMask guarded_off = 0) {
  std::string text;
  for (u32 lane = 0; lane < kWarpSize; ++lane) {
    if (lane > 0 && lane % 8 == 0) text += ' ';
    text += has_lane(lanes, lane) ? '#' : '.';
    if (has_lane(guarded_off, lane)) text.back() = 'o';
  }
  return text;
}

std::string lanes_line(const HistoryStep& step) {
  const LaneMask off = step.active & ~step.enabled;
  return fmt::format("  lanes   {}  {} active{}\n", picture_of(step.active, off),
                     count_lanes(step.active),
                     off ? fmt::format("; the guard is false in {} (o)", count_lanes(off)) : "");
}

std::string source_line(const FlowViews& views, const Origin& origin) {
  const std::string quote = views.sources.statement(origin);
  const std::string line = brief(origin.source) + (quote.empty() ? "" : "  " + quote);
  return views.terminal.paint(Ink::Cyan, clipped(line, views.terminal.width)) + '\n';
}

std::string ending_of(const FlowViews& views) {
  const WarpHistory& history = views.cursor.history();
  const u64 count = history.skipped + history.steps.size();
  const std::string last =
      fmt::format("{}, in cycle {}", counted(count, "instruction"), history.steps.back().cycle);
  if (history.ending == WarpHistory::Ending::Exited) return "the warp has exited after " + last;
  if (history.ending == WarpHistory::Ending::Full) {
    return fmt::format("the history is full after {}; --skip {} records what follows", last, count);
  }
  return fmt::format(
      "the error above stopped the launch; this warp had issued {}, the last being {}",
      counted(count, "instruction"), instruction_at(history, history.steps.back().pc));
}

void require_next(const Cursor& cursor) {
  if (cursor.is_at_end()) throw InputError("no instruction follows; 'back' returns to the last");
}

}  // namespace

std::string FlowViews::introduction() const {
  const WarpHistory& history = cursor.history();
  const WarpStart start = history.start.value_or(WarpStart{});
  const Dim3 at = history.grid.at(start.block);
  const u64 first = u64{start.warp_in_block} * kWarpSize;
  const u64 last = std::min(first + kWarpSize, history.block.count()) - 1;
  return terminal.paragraph(
      "",
      fmt::format("{} on {}: warp {} ({}) of block ({}, {}, {}), on SM {}, scheduler {}",
                  printable(demangle(history.kernel).plain), printable(gpu.name),
                  start.warp_in_block, numbered("thread", first, last), at.x, at.y, at.z,
                  history.sm, start.scheduler),
      Ink::Bold);
}

std::string FlowViews::where() const {
  if (cursor.is_at_end()) return terminal.paragraph("", ending_of(*this));
  const WarpHistory& history = cursor.history();
  const HistoryStep& step = cursor.step();
  std::string text = source_line(*this, history.code[step.pc].origin) +
                     fmt::format("cycle {}  {}\n", step.cycle,
                                 terminal.paint(Ink::Bold, instruction_at(history, step.pc))) +
                     lanes_line(step);
  WaitCycles waited;
  add_waits(step, waited);
  for (const auto& [wait, cycles] : waited) {
    text +=
        terminal.paragraph("  before  ", counted(cycles, "cycle") + ' ' + cause_of(history, wait));
  }
  return text;
}

std::string FlowViews::mask() const {
  require_next(cursor);
  const HistoryStep& step = cursor.step();
  std::string text =
      fmt::format("active mask {:#010x}, with lane 0 on the left below\n", step.active) +
      lanes_line(step);
  LaneMask alive = step.active;
  for (const ParkedLanes& group : step.parked) {
    alive |= group.lanes;
    text += fmt::format("  parked  {}  {} for {} at #{}, {}\n", picture_of(group.lanes),
                        count_lanes(group.lanes), group.synchronises ? "other lanes" : "their turn",
                        group.pc, brief(cursor.history().code[group.pc].origin.source));
  }
  if (alive == kAllLanes) return text;
  return text + fmt::format("  gone    {}  {} exited, or beyond the block\n", picture_of(~alive),
                            count_lanes(~alive));
}

// A scheduler has its share of the pipe's lanes, and feeds them the warp's lanes in order.
std::string FlowViews::sps() const {
  require_next(cursor);
  const HistoryStep& step = cursor.step();
  const WarpHistory& history = cursor.history();
  const std::string& assembly = history.code[step.pc].assembly;
  const bool is_free = assembly.ends_with("(free)");
  if (is_free || assembly.find(" (x") != std::string::npos || assembly == "setup") {
    return terminal.paragraph(
        "",
        instruction_at(history, step.pc) +
            (is_free
                 ? " is part of the instruction that reads its result, and uses no unit of its own"
                 : " stands for machine instructions that the model times together, not lane by "
                   "lane"));
  }
  const PipeSpec& pipe = gpu.pipe(history.code[step.pc].pipe);
  const u32 schedulers = gpu.sm.schedulers;
  const u32 width = std::clamp(pipe.lanes / schedulers, 1U, kWarpSize);
  const u32 first = history.start.value_or(WarpStart{}).scheduler * pipe.lanes / schedulers;
  const std::string_view unit = names_of(pipe.unit).lane;

  std::vector<std::vector<std::string>> rows = {{std::string(unit)}};
  for (u32 i = 0; i < width; ++i) rows[0].push_back(std::to_string(first + i));
  const u32 cycles_per_row = ceil_div(schedulers, pipe.lanes);
  for (u32 lane = 0; lane < round_up(kWarpSize, width); ++lane) {
    if (lane % width == 0) {
      rows.push_back({fmt::format("cycle {}", step.cycle + Cycle{lane / width} * cycles_per_row)});
    }
    rows.back().push_back(lane < kWarpSize && has_lane(step.enabled, lane) ? std::to_string(lane)
                                                                           : ".");
  }
  std::string text =
      terminal.paragraph("", fmt::format("{} runs its lanes on {}; '.' is idle",
                                         instruction_at(history, step.pc), counted(width, unit)));
  constexpr u32 kInTable = 16;
  for (u32 begin = 0; begin < width; begin += kInTable) {
    const u32 count = std::min(kInTable, width - begin);
    std::vector<std::vector<std::string>> part;
    for (const std::vector<std::string>& row : rows) {
      part.push_back({row[0]});
      std::copy_n(row.begin() + 1 + begin, count, std::back_inserter(part.back()));
    }
    text += Terminal{Terminal::kWidest, terminal.colour}.table('<' + std::string(count, '>'), part);
  }
  return text;
}

std::string FlowViews::waits() const {
  constexpr size_t kListed = 12;
  const WarpHistory& history = cursor.history();
  WaitCycles waited;
  for (size_t step = 0; step <= cursor.position() && step < history.steps.size(); ++step) {
    add_waits(history.steps[step], waited);
  }
  if (waited.empty()) return "the warp has not waited yet\n";
  std::multimap<Cycle, std::string, std::greater<>> longest_first;
  for (const auto& [wait, cycles] : waited) longest_first.emplace(cycles, cause_of(history, wait));
  std::vector<std::vector<std::string>> rows = {{"cycles", "so far"}};
  Cycle rest = 0;
  for (const auto& [cycles, cause] : longest_first) {
    if (rows.size() <= kListed) {
      rows.push_back({with_commas(cycles), cause});
    } else {
      rest += cycles;
    }
  }
  if (rest > 0) rows.push_back({with_commas(rest), "all other waits"});
  return terminal.table("><", rows);
}

std::string FlowViews::list() const {
  constexpr Pc kAround = 6;
  const std::vector<ListedInstruction>& code = cursor.history().code;
  const Pc next = cursor.step().pc;
  std::string text;
  Place previous;
  for (Pc pc = next - std::min(next, kAround); pc <= next + kAround && pc < code.size(); ++pc) {
    const Origin& origin = code[pc].origin;
    if (origin.source != origin.ptx && origin.source != previous)
      text += source_line(*this, origin);
    previous = origin.source;
    text += fmt::format("{:2}{:>5}  {}  {}\n", pc == next && !cursor.is_at_end() ? "=>" : "",
                        fmt::format("#{}", pc), padded(printable(code[pc].assembly), 36),
                        terminal.paint(Ink::Faint, fmt::format("ptx:{}", origin.ptx.line)));
  }
  return text;
}

}  // namespace warpsim::step
