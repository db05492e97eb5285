// warpsim step: records one warp's history, and lets the user walk through it.
#include <fmt/core.h>
#include <unistd.h>

#include <fstream>
#include <iostream>

#include "frontend/cli/files.h"
#include "frontend/cli/interrupt.h"
#include "frontend/cli/kernel_launch.h"
#include "frontend/cli/run.h"
#include "frontend/cli/shared_options.h"
#include "frontend/cli/step/debugger.h"
#include "frontend/cli/subcommands.h"
#include "frontend/cli/values.h"
#include "frontend/host/system.h"
#include "frontend/report/log.h"
#include "frontend/report/reporter.h"
#include "frontend/text/kernel_name.h"
#include "frontend/text/wording.h"
#include "isa/text.h"

namespace warpsim {
namespace {

constexpr std::string_view kPrompt = "(step) ";

constexpr std::string_view kExamples = R"(
Examples:
  warpsim step examples/vector_add.cu --gpu g80 --block-index 1 --warp 2
  printf 'break 7\ncontinue\nregisters\n' | warpsim step examples/vector_add.cu
  warpsim step examples/vector_add.ptx --block 32 \
      --arg ramp:f32:32 ramp:f32:32 zeros:f32:32 20
)";

WarpChoice warp_choice(const CommandLine& line) {
  std::vector<std::string> index = split(line.value("block-index").value_or("0"), ",");
  if (index.size() > 3) throw InputError("--block-index has at most three numbers, as in 1,0,2");
  index.resize(3, "0");
  const auto along = [&](size_t axis) {
    return static_cast<u32>(parse_number("each part of --block-index", index[axis]));
  };
  return {.launch = parse_number("--launch", line.value("launch").value_or("0")),
          .block = {along(0), along(1), along(2)},
          .warp = static_cast<u32>(parse_number("--warp", line.value("warp").value_or("0"), 0, 31)),
          .skip = parse_number("--skip", line.value("skip").value_or("0"))};
}

// What a run tells of the chosen warp.
struct Outcome {
  std::optional<WarpHistory> history;
  u64 launches = 0;
  bool has_finding = false;
  int status = 0;
};

// Ends a kernel by itself, as the rest of its launch cannot change the history.
struct HistoryIsComplete {};

Outcome record_history(const std::string& file, const CommandLine& line, const Settings& settings) {
  const Terminal terminal = Terminal::of(STDERR_FILENO);
  Reporter reporter(settings, {.quiet = true}, std::cerr, terminal);
  Outcome outcome;
  try {
    outcome.status = simulate(file, line, settings, [&](const Record& record) {
      const auto* history = std::get_if<WarpHistory>(&record);
      if (history && !outcome.history) outcome.history = *history;
      outcome.launches += std::holds_alternative<LaunchRecord>(record) ? 1 : 0;
      outcome.has_finding |= std::holds_alternative<Finding>(record);
      reporter.take(record);
      if (history && asks_for_kernel(file, line)) throw HistoryIsComplete{};
    });
  } catch (const HistoryIsComplete&) {
    log_verbose("the warp's history is complete");
  } catch (const Interrupted& interrupted) {
    outcome.status = interrupted.exit_status;
  }
  return outcome;
}

// Empty if there is something to step through.
std::string why_no_steps(const Outcome& outcome, const WarpChoice& choice) {
  if (!outcome.history) {
    if (outcome.launches == 0) return "no launch finished, so there is no warp to follow";
    return fmt::format("--launch asks for {}, and only {} finished", choice.launch,
                       numbered("launch", 0, outcome.launches - 1));
  }
  const WarpHistory& history = *outcome.history;
  const std::string kernel = printable(demangle(history.kernel).plain);
  const u64 warps = ceil_div<u64>(history.block.count(), kWarpSize);
  if (!block_in(history.grid, choice)) {
    return fmt::format(
        "--block-index is outside the grid of {}, whose size is {}; it counts from 0", kernel,
        to_string(history.grid));
  }
  if (choice.warp >= warps) {
    return fmt::format("--warp asks for {}, and a block of {} has only {}", choice.warp, kernel,
                       numbered("warp", 0, warps - 1));
  }
  if (!history.steps.empty()) return "";
  if (history.skipped == 0) return "the launch stopped before that warp began";
  return fmt::format("--skip leaves nothing: the warp runs only {}",
                     counted(history.skipped, "instruction"));
}

// Gives the exit status. A script's commands are echoed, so that its output reads as a dialogue.
int converse(step::Debugger& debugger, std::istream& commands, const std::string& source,
             bool is_terminal) {
  print(debugger.greeting() + (is_terminal ? "'help' lists the commands.\n" : ""));
  int status = 0;
  std::string last;
  for (u32 number = 1; !debugger.has_quit(); ++number) {
    if (is_terminal) print(kPrompt);
    std::string text;
    if (!std::getline(commands, text)) break;
    text = split(without_byte_order_mark(text), "").front();
    if (text.empty() && is_terminal) text = last;
    if (text.empty() || text.starts_with('#')) continue;
    if (!is_terminal) print(fmt::format("{}{}\n", kPrompt, printable(text)));
    last = text;
    std::string answer;
    try {
      answer = debugger.answer(text);
    } catch (const InputError& error) {
      log_error(is_terminal ? error.what() : InputError({source, number}, error.what()).what());
      if (!is_terminal) status = kTroubleStatus;
    }
    print(answer);
  }
  if (is_terminal && !debugger.has_quit()) print("\n");
  return status;
}

int run(const CommandLine& line) {
  const std::string file = line.operand().value_or("");
  if (file.empty()) {
    throw InputError("name a .cu file, a .ptx file or a program; see 'warpsim step --help'");
  }
  const WarpChoice choice = warp_choice(line);
  Settings settings = machine_settings(line);
  settings.device.jobs = host_jobs(line);
  settings.device.cold_caches = line.has("cold-caches");
  settings.follow = choice;
  const std::optional<std::string> script_name = line.value("commands");
  std::ifstream script;
  if (script_name) {
    require_file(*script_name);
    script.open(*script_name);
    if (!script) fail_to("read " + *script_name);
  }

  const Outcome outcome = record_history(file, line, settings);
  if (const std::string reason = why_no_steps(outcome, choice);
      !reason.empty() || !outcome.history) {
    log_error(reason);
    if (outcome.has_finding) return kFindingStatus;
    return outcome.status > 128 ? outcome.status : kTroubleStatus;
  }
  step::Debugger debugger(*outcome.history, settings.gpu, Terminal::of(STDOUT_FILENO));
  const int status =
      script_name ? converse(debugger, script, *script_name, false)
                  : converse(debugger, std::cin, "standard input", isatty(STDIN_FILENO) != 0);
  return status == 0 && outcome.has_finding ? kFindingStatus : status;
}

}  // namespace

Subcommand step_subcommand() {
  static const std::string epilogue = "\nCommands:\n" + step::Debugger::help().append(kExamples);
  return {
      .name = "step",
      .summary = "follow one warp through a kernel, as a debugger does",
      .usages = {"[options] FILE.cu|PROGRAM [-- its arguments]",
                 "[options] FILE.cu|FILE.ptx --grid X --block X --arg SPEC..."},
      .description =
          "Simulates until the chosen warp has ended, and then takes commands, from a terminal or "
          "a pipe, that move forwards and backwards through what it did.",
      .groups = {{"The warp",
                  {{"launch", "N", "its launch, from 0 (default: 0)"},
                   {"block-index", "X[,Y,Z]", "its block's blockIdx (default: 0)"},
                   {"warp", "N", "its number in the block (default: 0)"},
                   {"skip", "N", "begin after N of its instructions; at most 50,000 are recorded"},
                   {"commands", "FILE",
                    "read commands there, and leave standard input to the program"}}},
                 gpu_options(),
                 {"One kernel by itself", kernel_launch_options()},
                 compiler_options(),
                 {"The simulator", {kJobsOption}}},
      .epilogue = epilogue,
      .passes_on = true,
      .run = run,
  };
}

}  // namespace warpsim
