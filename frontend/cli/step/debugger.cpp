#include "frontend/cli/step/debugger.h"

#include <fmt/format.h>

#include "frontend/cli/values.h"
#include "frontend/text/wording.h"
#include "isa/text.h"

namespace warpsim::step {
namespace {

constexpr size_t kAny = ~size_t{0};

u64 count_in(const Words& words) {
  return words.empty() ? 1 : parse_number("the count", words[0], 1);
}

}  // namespace

Debugger::Debugger(const WarpHistory& history, const Gpu& gpu, const Terminal& terminal)
    : history_(history),
      cursor_(history),
      names_(history),
      breakpoints_(history),
      flow_{cursor_, gpu, sources_, terminal},
      values_{cursor_, names_, terminal} {}

std::span<const Debugger::Command> Debugger::commands() {
  using Self = Debugger&;
  using Given = const Words&;
  static constexpr auto kCommands = std::to_array<Command>({
      {"step", "s", "[N]", "run one instruction, or N", 1,
       [](Self self, Given words) { return self.move_to(self.cursor_.position() + count_in(words)); }},
      {"next", "n", "[N]", "run to the next source line, N times", 1,
       [](Self self, Given words) { return self.next_line(count_in(words)); }},
      {"continue", "c", "", "run to a breakpoint, or to the end", 0,
       [](Self self, Given) { return self.run_to_breakpoint(true); }},
      {"back", "", "[N]", "undo one instruction, or N", 1,
       [](Self self, Given words) {
         const size_t position = self.cursor_.position();
         return self.move_to(position - std::min<size_t>(position, count_in(words)));
       }},
      {"reverse", "", "", "go back to a breakpoint, or to the start", 0,
       [](Self self, Given) { return self.run_to_breakpoint(false); }},
      {"restart", "", "", "go back to the start", 0, [](Self self, Given) { return self.move_to(0); }},
      {"break", "b", "[PLACE]", "stop at 12, file.cu:12, ptx:40 or #7; or list those set", kAny,
       [](Self self, Given words) { return self.set_breakpoint(words); }},
      {"delete", "d", "[N]", "remove breakpoint N, or all", 1,
       [](Self self, Given words) { return self.delete_breakpoints(words); }},
      {"where", "w", "", "the next instruction, and what the warp waited for", 0,
       [](Self self, Given) { return self.flow_.where(); }},
      {"list", "l", "", "the instructions around it, with their source", 0,
       [](Self self, Given) { return self.flow_.list(); }},
      {"mask", "m", "", "the active lanes, and where the others are", 0,
       [](Self self, Given) { return self.flow_.mask(); }},
      {"sps", "", "", "which SP runs which lane in which cycle", 0,
       [](Self self, Given) { return self.flow_.sps(); }},
      {"waits", "", "", "all that the warp has waited for so far", 0,
       [](Self self, Given) { return self.flow_.waits(); }},
      {"print", "p", "REGISTER...", "r2, p0 or the pair r2:r3, in every lane", kAny,
       [](Self self, Given words) { return self.values_.print(words); }},
      {"registers", "r", "[LANE...]", "every register, in those lanes or four active ones", kAny,
       [](Self self, Given words) { return self.values_.registers(words); }},
      {"shared", "", "[BYTE [N]]", "N words of the block's shared memory", kAny,
       [](Self self, Given words) { return self.values_.shared(words); }},
      {"local", "", "[BYTE [N]]", "N words of each lane's local memory", kAny,
       [](Self self, Given words) { return self.values_.local(words); }},
      {"help", "h", "", "this list", kAny, [](Self, Given) { return help(); }},
      {"quit", "q", "", "leave", 0,
       [](Self self, Given) {
         self.has_quit_ = true;
         return std::string();
       }},
  });
  return kCommands;
}

std::string Debugger::help() {
  std::string text;
  for (const Command& command : commands()) {
    text += fmt::format("  {:2}{:22}{}\n", command.letter,
                        fmt::format("{} {}", command.name, command.arguments), command.help);
  }
  return text +
         "Add int, unsigned, float, double or hex to print, registers, shared or local.\n"
         "At a terminal, an empty line repeats the last command.\n";
}

std::string Debugger::answer(const std::string& line) {
  Words words = split(line, " \t,");
  std::erase(words, "");
  if (words.empty()) return "";
  const std::string name = lower_case(words.front());
  Words names;
  for (const Command& command : commands()) {
    names.emplace_back(command.name);
    if (name != command.name && name != command.letter) continue;
    if (words.size() - 1 > command.most_words) {
      throw InputError(fmt::format("unexpected '{}'; write: {}{}{}", printable(words.back()),
                                   command.name, command.arguments.empty() ? "" : " ",
                                   command.arguments));
    }
    return command.run(*this, {words.begin() + 1, words.end()});
  }
  throw InputError(fmt::format("'{}' is not a command{}; 'help' lists them",
                               clipped(printable(words.front()), 40), suggestion(name, names)));
}

std::string Debugger::move_to(size_t position) {
  cursor_.go_to(position);
  return flow_.where();
}

std::string Debugger::next_line(u64 lines) {
  const auto line_of = [&](size_t step) -> const Place& {
    return history_.code[history_.steps[step].pc].origin.source;
  };
  size_t step = cursor_.position();
  while (lines > 0 && ++step < history_.steps.size()) {
    if (line_of(step) != line_of(step - 1) || jumps_back(history_, step)) --lines;
  }
  return move_to(step);
}

std::string Debugger::run_to_breakpoint(bool forwards) {
  const size_t end = forwards ? history_.steps.size() : 0;
  for (size_t step = cursor_.position(); step != end;) {
    step = forwards ? step + 1 : step - 1;
    if (step == history_.steps.size()) break;
    if (const std::optional<u32> number = breakpoints_.hit(step)) {
      return fmt::format("breakpoint {}\n", *number) + move_to(step);
    }
  }
  return move_to(end);
}

std::string Debugger::set_breakpoint(const Words& words) {
  if (words.empty()) return breakpoints_.list();
  return breakpoints_.add(fmt::to_string(fmt::join(words, " ")),  // a file's name may have spaces
                          history_.code[cursor_.step().pc].origin.source.file);
}

std::string Debugger::delete_breakpoints(const Words& words) {
  if (words.empty()) {
    breakpoints_.clear();
  } else {
    breakpoints_.remove(words[0]);
  }
  return breakpoints_.list();
}

}  // namespace warpsim::step
