// warpsim sweep: runs a program or a kernel at many settings, and compares them.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "frontend/cli/files.h"
#include "frontend/cli/shared_options.h"
#include "frontend/cli/signal_watch.h"
#include "frontend/cli/subcommands.h"
#include "frontend/cli/sweep/cluster_workers.h"
#include "frontend/cli/sweep/kept_results.h"
#include "frontend/cli/sweep/local_workers.h"
#include "frontend/cli/sweep/merge.h"
#include "frontend/cli/sweep/run_point.h"
#include "frontend/cli/sweep/shell_words.h"
#include "frontend/cli/values.h"
#include "frontend/report/log.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

using sweep::Plan;
using sweep::Result;
using Words = std::vector<std::string>;

constexpr int kFailedPointStatus = 1;

constexpr std::string_view kEpilogue = R"(
NAME is a key of the GPU (dram.latency), gpu, grid, block, warps (in a block),
shared, max-registers, a macro (-DTILE), or any name that stands as {NAME} in
an argument. VALUES are separated by commas, and each may be a range:
  100,200,400     1..32     32..1024+32 (in steps)     1..64x2 (doubling)

Examples:
  warpsim sweep examples/latency.ptx --gpu classroom --plot ipc \
      --vary warps=1..32 dram.latency=100,200,400
  warpsim sweep examples/vector_add.cu --vary gpu=g80,fermi,h100 --csv gpus.csv
  warpsim sweep ./my_program --vary n=256..4096x2 --svg sizes.svg -- '{n}'
  warpsim sweep app.cu --vary sm.count=1..132 --slurm --sbatch --partition=short

The same command resumes an interrupted sweep. The exit status is 1 if a point
failed, and 2 if warpsim cannot do what was asked.
)";

std::vector<Option> point_options() {
  return {{"vary", "NAME=VALUES...", "what to vary; several give every combination",
           Option::Count::Listed},
          {"threads", "X[,Y,Z]", "in place of --grid: as many blocks as hold these threads"},
          {"launch", "N", "count only this launch of a program, from 0 (default: all)"},
          {"timeout", "SECONDS", "fail a point that runs for longer"}};
}

sweep::PointOptions point_options_of(const CommandLine& line) {
  constexpr u64 kLongestTimeout = 1'000'000;
  sweep::PointOptions options{.jobs = host_jobs(line), .fresh = line.has("fresh")};
  if (const auto launch = line.value("launch")) options.launch = parse_number("--launch", *launch);
  if (const auto seconds = line.value("timeout")) {
    options.timeout_seconds =
        static_cast<u32>(parse_number("--timeout", *seconds, 1, kLongestTimeout));
  }
  return options;
}

void list_points(const Plan& plan) {
  for (const sweep::Point& point : plan.points) {
    std::string command = "warpsim run " + sweep::for_shell(point.words);
    if (!point.passed_on.empty()) command += " -- " + sweep::for_shell(point.passed_on);
    print(command + '\n');
  }
}

// The same sweep for a worker, less --point, --jobs and --fresh.
Words sweep_words(const CommandLine& line) {
  Words words = {line.operand().value_or("")};
  std::vector<OptionGroup> groups = sweep::run_option_groups();
  groups.push_back({"", point_options()});
  for (const OptionGroup& group : groups) {
    std::ranges::copy(sweep::words_of(line, group.options), std::back_inserter(words));
  }
  words.emplace_back("--");
  std::ranges::copy(line.passed_on(), std::back_inserter(words));
  return words;
}

int run_here(const CommandLine& line, size_t points, const sweep::PointOptions& options,
             const sweep::ResultSink& sink) {
  const std::string threads = std::to_string(std::max<size_t>(1, options.jobs / points));
  const auto arguments = [&](size_t point) {
    Words words = {"sweep", "--point", std::to_string(point), "--jobs", threads};
    if (options.fresh) words.emplace_back("--fresh");
    std::ranges::copy(sweep_words(line), std::back_inserter(words));
    return words;
  };
  return sweep::run_locally(points, options.jobs, arguments, sink);
}

sweep::ClusterOptions cluster_options_of(const CommandLine& line) {
  sweep::ClusterOptions options{sweep_words(line), line.values("sbatch")};
  if (const auto tasks = line.value("tasks"))
    options.most_tasks = parse_number("--tasks", *tasks, 1);
  if (line.has("jobs")) options.at_once = host_jobs(line);
  return options;
}

// Gives 0, or the signal that interrupted it.
int run_points(const CommandLine& line, const Plan& plan, const sweep::PointOptions& options,
               std::vector<Result>& results) {
  const bool shows_progress = Terminal::of(STDERR_FILENO).interactive;
  const size_t points = results.size();
  size_t done = 0;
  size_t reused = 0;
  const auto show_progress = [&] {
    if (shows_progress) fmt::print(stderr, "\r{} of {} done", done, counted(points, "point"));
  };
  show_progress();
  const sweep::ResultSink sink = [&](size_t point, Result result) {
    ++done;
    reused += result.reused ? 1 : 0;
    log_verbose(fmt::format("point {} is done", point));
    results[point] = std::move(result);
    show_progress();
  };
  const int signal = line.has("slurm")
                         ? sweep::run_on_cluster(plan, options, cluster_options_of(line), sink)
                         : run_here(line, points, options, sink);
  if (shows_progress) std::fputs("\r\033[K", stderr);
  if (signal != 0) {
    log_warning(fmt::format("interrupted after {} of {}; the same command{} resumes", done,
                            counted(points, "point"), line.has("fresh") ? " without --fresh" : ""));
  } else if (reused > 0) {
    fmt::print(stderr, "warpsim: {} of {} had run with the same inputs; --fresh runs them again\n",
               reused, counted(points, "point"));
  }
  return signal;
}

std::optional<OutputFile> output_of(const CommandLine& line, std::string_view option,
                                    std::string_view other) {
  const std::optional<std::string> name = line.value(option);
  if (!name) return std::nullopt;
  return output_sparing(*name, spelling(option),
                        {line.operand().value_or(""), line.value("gpu").value_or(""),
                         line.value(other).value_or("")});
}

std::string title_of(const CommandLine& line, const Plan& plan) {
  std::string title = std::filesystem::path(line.operand().value_or("")).filename();
  if (std::ranges::count(plan.axes, "gpu", &sweep::Axis::name) > 0) return title;
  return title + " on " + line.value("gpu").value_or("h100");
}

int run_sweep(const CommandLine& line, const Plan& plan, const sweep::PointOptions& options) {
  const std::string plotted = line.value("plot").value_or("cycles");
  Words wanted = line.values("metric");
  wanted.push_back(plotted);
  sweep::Merged merged{plan, sweep::figure_columns(wanted),
                       std::vector<Result>(plan.points.size())};
  const std::optional<OutputFile> csv = output_of(line, "csv", "svg");
  const std::optional<OutputFile> svg = output_of(line, "svg", "csv");
  sweep::results_folder();

  if (const int signal = run_points(line, plan, options, merged.results))
    return kSignalStatus + signal;

  const Chart chart = merged.chart(plotted, title_of(line, plan));
  if (csv) csv->write(merged.csv());
  if (svg) svg->write(render_svg(chart));
  if (!(csv && csv->is_standard_output()) && !(svg && svg->is_standard_output())) {
    const Terminal terminal = Terminal::of(STDOUT_FILENO);
    const std::string picture = render_chart(chart, terminal);
    print(merged.table(terminal) + (picture.empty() ? "" : "\n") + picture);
  }
  for (const std::string& warning : merged.idle_axes()) log_warning(warning);
  // A program may read files that no argument names, so only an unfinished sweep is resumed.
  const auto ran = [](const Result& result) { return result.failure.empty(); };
  if (!std::ranges::all_of(merged.results, ran)) return kFailedPointStatus;
  if (plan.runs_program) std::ranges::for_each(merged.results, sweep::forget);
  return 0;
}

int run(const CommandLine& line) {
  const Plan plan = sweep::make_plan(line);
  sweep::PointOptions options = point_options_of(line);
  options.runs_program = plan.runs_program;
  if (!line.has("slurm")) refuse_options(line, {"sbatch", "tasks"}, "--slurm");
  if (line.has("list")) {
    list_points(plan);
    return 0;
  }
  if (line.has("point")) {
    const Result result = sweep::run_point(plan.points.front(), options);
    print(encode(result) + '\n');
    return result.failure.empty() ? 0 : kFailedPointStatus;
  }
  return run_sweep(line, plan, options);
}

}  // namespace

Subcommand sweep_subcommand() {
  std::vector<OptionGroup> groups = {
      {"The points", point_options()},
      {"Reports",
       {{"plot", "FIGURE",
         "what the chart shows: cycles (the default), microseconds, ipc, resident, registers, "
         "spilled, or a metric of the JSON report"},
        {"metric", "NAME", "add a column with a metric of the JSON report",
         Option::Count::Repeated},
        {"csv", "FILE", "write the table as CSV"},
        {"svg", "FILE", "write the chart as SVG"}}}};
  std::ranges::copy(sweep::run_option_groups(), std::back_inserter(groups));
  groups.push_back({"Running",
                    {{"jobs", "N", "points that run at once (default: one for each core)"},
                     {"fresh", "", "run every point, even one that has run before"},
                     {"list", "", "print each point's command, and run none"},
                     {"point", "N", "run only this point, from 0, and print its result as JSON"}}});
  groups.push_back(
      {"On a cluster",
       {{"slurm", "", "submit the points as a Slurm job array, and wait for them"},
        {"sbatch", "OPTION", "pass one word to sbatch, as in --sbatch --time=30",
         Option::Count::Repeated},
        {"tasks", "N", "the most tasks in the array (default: as many as Slurm allows)"}}});
  return {
      .name = "sweep",
      .summary = "run at many settings, and chart the results",
      .usages = {"[options] FILE.cu|PROGRAM --vary NAME=VALUES... [-- its arguments]",
                 "[options] FILE.cu|FILE.ptx --vary NAME=VALUES... --block X --arg SPEC..."},
      .description =
          "Does what 'warpsim run' does for every combination of the values. The chart has the "
          "first NAME across, and a line for each combination of the others.",
      .groups = std::move(groups),
      .epilogue = kEpilogue,
      .passes_on = true,
      .run = run,
  };
}

}  // namespace warpsim
