// warpsim run: simulates a program, or one kernel.
#include "frontend/cli/run.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>

#include "frontend/cli/buffer_outputs.h"
#include "frontend/cli/gate_options.h"
#include "frontend/cli/interrupt.h"
#include "frontend/cli/kernel_launch.h"
#include "frontend/cli/page_outputs.h"
#include "frontend/cli/shared_options.h"
#include "frontend/cli/subcommands.h"
#include "frontend/cli/values.h"
#include "frontend/cuda/launcher/run_program.h"
#include "frontend/report/log.h"
#include "frontend/report/reporter.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

constexpr std::string_view kEpilogue = R"(
A SPEC is a number or a buffer. NAME=SPEC names it, for --print and --save.
  1000   2.5   u8:7                       a number; its type is the parameter's
  zeros:TYPE:COUNT                        all 0
  ramp:TYPE:COUNT[:START[:STEP]]          0, 1, 2, ...
  random:TYPE:COUNT[:SEED[:BELOW]]        from 0 up to 1, or to 100 for integers
  list:TYPE:A,B,...                       those elements
  file:NAME.npy   file:TYPE:NAME          a NumPy array, or raw bytes
  TYPE is one of f32 f64 i8 i16 i32 i64 u8 u16 u32 u64.

Examples:
  warpsim run examples/vector_add.cu --timeline
  warpsim run examples/vector_add.cu --gpu classroom --warps 0
  warpsim run examples/vector_add.cu --html report.html
  warpsim run ./my_program --json report.json -- input.dat 100
  warpsim run --require 'cycles<=5000' --baseline old.json -- ./my_test --size 9
  warpsim run examples/vector_add.ptx --grid 4 --block 256 --print sum \
      --arg ramp:f32:1000 ramp:f32:1000 sum=zeros:f32:1000 1000

Reports go to standard error. The exit status is the program's; if that is 0 and
a kernel faulted, or --require or --baseline fails the run, it is 1. If warpsim
cannot do what was asked, it is 2.
)";

constexpr u64 kMostInstructions = u64{1} << 62;

bool has_any(const CommandLine& line, std::initializer_list<std::string_view> options) {
  return std::ranges::any_of(options, [&](std::string_view option) { return line.has(option); });
}

// A test launcher can only append the program and its arguments, so both may follow "--".
std::string file_of(const CommandLine& line) {
  return line.operand().value_or(line.passed_on().empty() ? "" : line.passed_on().front());
}

std::span<const std::string> program_arguments(const CommandLine& line) {
  return std::span(line.passed_on()).subspan(line.operand() || line.passed_on().empty() ? 0 : 1);
}

TimelineRequest timeline_request(const CommandLine& line, const Gpu& gpu) {
  TimelineRequest request;
  request.launch = parse_number("--launch", line.value("launch").value_or("0"));
  request.window.sm = static_cast<u32>(
      parse_number("--sm on " + gpu.name, line.value("sm").value_or("0"), 0, gpu.sm.count - 1));
  if (const auto warps = line.value("warps")) request.window.warps = parse_warps("--warps", *warps);
  if (const auto cycles = line.value("cycles")) {
    request.window.cycles = parse_cycles("--cycles", *cycles);
  }
  return request;
}

// Beside a whole program, --kernel chooses what to time.
bool names_kernel_to_time(const std::string& file, const CommandLine& line) {
  return line.has("kernel") && !has_ending(file, ".ptx") &&
         !has_any(line, {"grid", "block", "arg", "shared", "print", "save"});
}

TimingChoice timing_choice(const CommandLine& line) {
  TimingChoice choice{.samples = line.has("sample")};
  if (const auto launches = line.value("launches"))
    choice.launches = parse_runs("--launches", *launches, "launch");
  if (names_kernel_to_time(file_of(line), line)) choice.kernel = line.value("kernel").value_or("");
  return choice;
}

void run_kernel(const std::string& file, const CommandLine& line, const Settings& settings,
                const RecordSink& sink) {
  Session session(settings, interruptible(sink));
  KernelLaunch kernel(line, session);
  const BufferOutputs outputs(line, kernel.arguments);
  KernelFile kernels(file, line, session);
  kernel.bind(kernels);

  const std::optional<Finding> finding = run_until_interrupted(session, kernel.launch);
  session.flush_printed();
  if (!finding) {
    outputs.write(kernel.contents);
  } else if (!outputs.empty()) {
    session.emit(Warning{"the launch did not finish, so no buffer is printed or saved"});
  }
}

}  // namespace

int simulate(const std::string& file, const CommandLine& line, const Settings& settings,
             const RecordSink& sink) {
  if (settings.timing.kernel.empty() &&
      (asks_for_kernel(file, line) || has_any(line, {"print", "save"}))) {
    run_kernel(file, line, settings, sink);
    return 0;
  }
  if (!has_ending(file, ".cu")) {
    refuse_options(line, {"D", "I", "nvcc"}, "a .cu file to compile");
    return run_program(file, program_arguments(line), settings, sink);
  }
  require_file(file);
  const std::filesystem::path program = build_program(file, nvcc_options(line));
  log_verbose(fmt::format("the program built from {} is {}", file, program.string()));
  return run_program(program, program_arguments(line), settings, sink);
}

Settings run_settings(const CommandLine& line) {
  Settings settings = machine_settings(line);
  DeviceOptions& device = settings.device;
  device.functional = line.has("functional");
  settings.real_clock = line.has("real-clock");
  device.cold_caches = line.has("cold-caches");
  device.jobs = host_jobs(line);
  if (const auto quantum = line.value("quantum")) {
    device.quantum = parse_number("--quantum", *quantum, 1);
  }
  if (const auto limit = line.value("max-instructions")) {
    device.max_instructions = parse_number("--max-instructions", *limit, 1, kMostInstructions);
  }
  const std::initializer_list<std::string_view> timeline_options = {"timeline", "launch", "sm",
                                                                    "warps", "cycles"};
  if (device.functional) {
    refuse_options(line, timeline_options, "the timing model; leave out --functional");
    refuse_options(line, {"html", "trace", "launches", "sample"},
                   "the timing model; leave out --functional");
  }
  const TimelineRequest chosen = timeline_request(line, settings.gpu);
  settings.detail = detail_request(line, chosen);
  if (settings.detail ? has_any(line, {"timeline", "warps"}) : has_any(line, timeline_options)) {
    settings.timeline = chosen;
  }
  return settings;
}

int run_and_report(const CommandLine& line, const Settings& settings) {
  const std::string file = file_of(line);
  if (file.empty()) {
    throw InputError(
        "name a file to run: a .cu file, a .ptx file or a program; see 'warpsim run --help'");
  }
  std::optional<OutputFile> json;
  if (const auto name = line.value("json")) json = output_sparing(*name, "--json", {file});
  std::optional<OutputFile> sarif;
  if (const auto name = line.value("sarif"))
    sarif = output_sparing(*name, "--sarif", {file, line.value("json").value_or(file)});
  PageOutputs pages(line, file, settings);
  // A reader that leaves early, as `head` does, must not cost the files.
  if (has_any(line, {"json", "sarif", "html", "trace", "save"})) std::signal(SIGPIPE, SIG_IGN);
  log_verbose(fmt::format("simulating {} on {}", settings.gpu.chip.product,
                          counted(settings.device.jobs, "host thread")));

  Reporter reporter(
      settings,
      {.quiet = line.has("quiet"), .keeps_json = json.has_value(), .gate = gate_of(line, settings)},
      std::cerr, Terminal::of(STDERR_FILENO));
  const RecordSink sink = [&](const Record& record) {
    reporter.take(record);
    pages.take(record);
  };
  int program_status = 0;
  try {
    program_status = simulate(file, line, settings, sink);
  } catch (const Interrupted& interrupted) {
    program_status = interrupted.exit_status;
  } catch (const std::exception& error) {
    sink(Trouble{error.what()});
  }
  const int status = reporter.finish(program_status);
  if (json) json->write([&](const TextSink& out) { reporter.json().write(status, out); });
  if (sarif) sarif->write(reporter.sarif(status));
  pages.write();
  return status;
}

Subcommand run_subcommand() {
  std::vector<Option> kernel_options = kernel_launch_options();
  kernel_options.push_back({"print", "BUFFER",
                            "print a buffer afterwards, by name or position from 0",
                            Option::Count::Repeated});
  kernel_options.push_back({"save", "BUFFER=FILE",
                            "save a buffer afterwards: as .npy, or else as raw bytes",
                            Option::Count::Repeated});
  return {
      .name = "run",
      .summary = "simulate a CUDA program, or one kernel",
      .usages = {"[options] FILE.cu|PROGRAM [-- its arguments]",
                 "[options] -- PROGRAM [its arguments]",
                 "[options] FILE.cu|FILE.ptx --grid X --block X --arg SPEC..."},
      .description =
          "Runs a CUDA program on a simulated GPU, and says what bounds each kernel. A "
          "PROGRAM must be built with 'nvcc -cudart shared'. The second form runs one "
          "kernel with no host code.",
      .groups =
          {gpu_options({kFunctionalOption,
                        {"real-clock", "",
                         "let the program's clocks show real time, not the simulated GPU's"},
                        {"max-instructions", "N",
                         "stop a launch that runs more warp instructions, and say where it was"}}),
           {"Reports",
            {{"timeline", "", "show what each warp of one SM does, cycle by cycle"},
             {"launch", "N", "the timeline's launch, from 0 (default: 0)"},
             {"sm", "N", "the timeline's SM (default: 0)"},
             {"warps", "LIST", "its warps, such as 0-7,16; one alone shows its instructions"},
             {"cycles", "FIRST-[LAST]", "its cycles; with LAST, however many screens they take"},
             {"json", "FILE", "write every launch's metrics, and all findings, as JSON"},
             {"quiet", "", "print no summaries and no progress"}}},
           {"Long programs",
            {{"launches", "LIST",
              "time only these, such as 0-3,10; --kernel times only one kernel's"},
             {"sample", "",
              "time a few waves of blocks and a few repeats, and estimate the rest"}}},
           gate_options(),
           page_options(),
           {"One kernel by itself", kernel_options},
           compiler_options(),
           {"The simulator (without data races, neither changes a result or a cycle count)",
            {kJobsOption, {"quantum", "CYCLES", "synchronise the SMs at least this often"}}}},
      .epilogue = kEpilogue,
      .passes_on = true,
      .run =
          [](const CommandLine& line) {
            Settings settings = run_settings(line);
            settings.timing = timing_choice(line);
            if (settings.timeline && !line.has("launch") && !settings.timing.launches.empty())
              settings.timeline->launch = settings.timing.launches[0][0];
            return run_and_report(line, settings);
          },
  };
}

}  // namespace warpsim
