#include "frontend/cli/step/breakpoints.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "frontend/cli/values.h"
#include "frontend/report/sources.h"
#include "frontend/text/wording.h"

namespace warpsim::step {
namespace {

std::filesystem::path name_of(const std::string& file) {
  return std::filesystem::path(file).filename();
}

// The instruction's place in the file that the user names, or in any source if none is named.
const Place* place_in(const Origin& origin, const std::string& file) {
  if (file.empty() || name_of(file) == name_of(origin.source.file)) return &origin.source;
  return file == "ptx" || name_of(file) == name_of(origin.ptx.file) ? &origin.ptx : nullptr;
}

// Compilers move a line's arithmetic far ahead of it, even across branches and barriers. So if the
// line accesses memory or branches, only its stretches of instructions that do so are kept.
void leave_out_hoisted(std::vector<bool>& covers, const WarpHistory& history) {
  std::vector<bool> working(covers.size());
  for (size_t begin = 0, end = 0; begin < covers.size(); begin = end + 1) {
    bool works = false;
    for (end = begin; end < covers.size() && covers[end]; ++end) {
      works |= history.code[end].pipe == Pipe::Memory || history.code[end].pipe == Pipe::Branch;
    }
    for (size_t pc = begin; pc < end; ++pc) working[pc] = works;
  }
  if (std::ranges::count(working, true) > 0) covers = std::move(working);
}

}  // namespace

Breakpoints::Breakpoint Breakpoints::at_line(const std::string& file, u32 line,
                                             const std::string& current_file) const {
  const auto distance = [&](const Place* place) {
    return std::pair(std::abs(s64{place->line} - line), place->file != current_file);
  };
  const Place* nearest = nullptr;
  for (const ListedInstruction& instruction : history_.code) {
    const Place* place = place_in(instruction.origin, file);
    if (place && (!nearest || distance(place) < distance(nearest))) nearest = place;
  }
  if (!nearest) {
    throw InputError(fmt::format("the kernel has no code from {}; it is now in {}", printable(file),
                                 brief({current_file})));
  }
  if (nearest->line != line) {
    throw InputError(fmt::format("line {} has no instruction; the nearest that has is {}", line,
                                 brief(*nearest)));
  }
  Breakpoint breakpoint{brief(*nearest)};
  for (const ListedInstruction& instruction : history_.code) {
    const Place* place = place_in(instruction.origin, file);
    breakpoint.covers.push_back(place && *place == *nearest);
  }
  leave_out_hoisted(breakpoint.covers, history_);
  return breakpoint;
}

std::string Breakpoints::add(const std::string& place, const std::string& current_file) {
  Breakpoint breakpoint;
  if (place.starts_with('#')) {
    const u64 pc = parse_number("an instruction", place.substr(1), 0, history_.code.size() - 1);
    breakpoint = {place, std::vector<bool>(history_.code.size())};
    breakpoint.covers[pc] = true;
  } else {
    const size_t colon = place.rfind(':');
    const u64 line = parse_number("the line of 'break 12', 'break FILE:12' or 'break ptx:12'",
                                  place.substr(colon + 1), 1);
    breakpoint = at_line(colon == std::string::npos ? "" : place.substr(0, colon),
                         static_cast<u32>(line), current_file);
  }
  const bool is_reached = std::ranges::any_of(
      history_.steps, [&](const HistoryStep& step) { return breakpoint.covers[step.pc]; });
  set_[++last_number_] = breakpoint;
  return fmt::format("breakpoint {} at {}{}\n", last_number_, breakpoint.place,
                     is_reached ? "" : ", which this history never reaches");
}

void Breakpoints::remove(const std::string& number) {
  if (set_.erase(static_cast<u32>(parse_number("a breakpoint's number", number, 1))) == 0) {
    throw InputError(fmt::format("there is no breakpoint {}; 'break' lists them", number));
  }
}

std::string Breakpoints::list() const {
  std::string text;
  for (const auto& [number, breakpoint] : set_) {
    text += fmt::format("breakpoint {} at {}\n", number, breakpoint.place);
  }
  return text.empty() ? "no breakpoints\n" : text;
}

// A line stops the warp as it enters, not at each of its instructions.
std::optional<u32> Breakpoints::hit(size_t step) const {
  for (const auto& [number, breakpoint] : set_) {
    if (!breakpoint.covers[history_.steps[step].pc]) continue;
    if (step == 0 || !breakpoint.covers[history_.steps[step - 1].pc] ||
        jumps_back(history_, step)) {
      return number;
    }
  }
  return std::nullopt;
}

bool jumps_back(const WarpHistory& history, size_t step) {
  return step > 0 && history.steps[step].pc <= history.steps[step - 1].pc;
}

}  // namespace warpsim::step
