#include "frontend/calibrate/measure.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <sstream>

#include "frontend/calibrate/measurements.h"
#include "frontend/cuda/launcher/run_program.h"
#include "frontend/hardware/counters/profiler.h"
#include "frontend/hardware/record/driver.h"
#include "frontend/host/nvcc.h"
#include "frontend/host/nvcc_command.h"
#include "frontend/report/log.h"
#include "frontend/report/metrics.h"
#include "frontend/text/wording.h"

namespace warpsim::calibrate {
namespace {

namespace fs = std::filesystem;

using hardware::MetricValues;

constexpr int kMostSeconds = 600;  // for one pass on a real GPU
constexpr u32 kOldestCapability = 75, kThreadsNeeded = 1024;

struct Interruption : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What a pass has printed, and the metrics of each of its launches.
struct Output {
  std::string text;
  std::vector<MetricValues> launches;
};

using RunPass = std::function<Output(const fs::path& program, const Pass&, const fs::path& folder)>;

void require_nvcc() {
  if (find_nvcc()) return;
  throw InputError(
      "the microbenchmarks need nvcc, and there is none on PATH or under CUDA_HOME; install CUDA "
      "Toolkit 13, or give --from the measurements of another machine");
}

Descriptor create(const fs::path& file) {
  Descriptor descriptor(open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  if (!descriptor) fail_to("write " + file.string());
  return descriptor;
}

void check_ending(int status, const std::string& complaint) {
  if (status == 0) return;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    if (status == 128 + signal) throw Interruption("interrupted; nothing was written");
  }
  const std::string first_line = printable(complaint.substr(0, complaint.find('\n')));
  throw InputError(first_line.empty() ? fmt::format("it ended with status {}", status)
                                      : first_line);
}

Ending wait_in_time(const Command& command) {
  Process process(command);
  pollfd end{process.end_descriptor(), POLLIN};
  if (uninterrupted([&] { return poll(&end, 1, 1000 * kMostSeconds); }) == 0)
    throw InputError(fmt::format("it did not end in {} seconds", kMostSeconds));
  return process.wait();
}

Output run_on_gpu(const fs::path& program, const Pass& pass, const fs::path& folder) {
  const Descriptor printed = create(folder / "printed");
  const fs::path table = folder / "counters.csv";
  Command command{program, pass.arguments, {}, folder / "errors"};
  command.standard_output = printed.get();
  if (!pass.metrics.empty()) {
    command.program = hardware::find_ncu();
    command.arguments.insert(
        command.arguments.begin(),
        {"--csv", "--page=raw", "--print-units=base", "--cache-control=all", "--clock-control=none",
         "--profile-from-start=off", fmt::format("--metrics={}", fmt::join(pass.metrics, ",")),
         "--log-file", table, program});
  }
  const Ending ending = wait_in_time(command);
  Output output{contents_of(folder / "printed").value_or("")};
  if (!pass.metrics.empty() && ending.signal == 0) {
    for (hardware::ProfiledLaunch& launch : hardware::read_profile(table, command.output))
      output.launches.push_back(std::move(launch.metrics));
  }
  check_ending(ending.status, contents_of(command.output).value_or(""));
  return output;
}

MetricValues metrics_by_name(const LaunchRecord& launch, const Gpu& gpu) {
  MetricValues values;
  for (const Metric& metric : metrics_of(analyze(launch, gpu, true), gpu))
    std::visit([&](auto value) { values[metric.name] = static_cast<f64>(value); }, metric.value);
  return values;
}

// The simulator's own counters stand in for Nsight Compute's.
Output run_in_simulator(const fs::path& program, const Pass& pass, const fs::path& folder,
                        Settings settings) {
  settings.device.cold_caches = !pass.metrics.empty();
  Output output;
  std::string complaint;
  const RecordSink sink = [&](const Record& record) {
    if (const auto* launch = std::get_if<LaunchRecord>(&record))
      output.launches.push_back(metrics_by_name(*launch, settings.gpu));
    if (const auto* warning = std::get_if<Warning>(&record)) log_verbose(warning->message);
    if (const auto* finding = std::get_if<Finding>(&record)) complaint += finding->message + '\n';
    if (const auto* trouble = std::get_if<Trouble>(&record)) complaint += trouble->message + '\n';
  };
  const int status =
      run_program(program, pass.arguments, settings, sink, create(folder / "printed").get());
  check_ending(status, complaint);
  output.text = contents_of(folder / "printed").value_or("");
  return output;
}

// The program prints "profiled NAME DIVISOR" before each launch. Launches of one name give a list.
std::string counted_lines(const Output& output, const Pass& pass) {
  std::vector<std::pair<std::string, f64>> labels;
  std::istringstream lines(output.text);
  for (std::string line; std::getline(lines, line);) {
    std::string mark;
    std::pair<std::string, f64> label;
    if (std::istringstream(line) >> mark >> label.first >> label.second && mark == "profiled")
      labels.push_back(label);
  }
  if (labels.size() != output.launches.size()) {
    throw InputError(
        fmt::format("{} of its {} launches were counted", output.launches.size(), labels.size()));
  }
  std::string text;
  for (size_t first = 0, end = 0; first < labels.size(); first = end) {
    while (end < labels.size() && labels[end].first == labels[first].first) ++end;
    for (const std::string& metric : pass.metrics) {
      std::vector<f64> values;
      for (size_t i = first; i < end; ++i) {
        const auto found = output.launches[i].find(metric);
        if (found != output.launches[i].end()) values.push_back(found->second / labels[i].second);
      }
      if (values.empty()) continue;
      text += fmt::format("{}:{} {:.5g}\n", labels[first].first, metric, fmt::join(values, ","));
    }
  }
  return text;
}

std::string run_topic(const Topic& topic, const fs::path& program, const RunPass& run) {
  std::string text;
  for (const Pass& pass : topic.passes) {
    const ScratchFolder folder(plain_temporary_folder());
    const Output output = run(program, pass, folder.path());
    text += pass.metrics.empty() ? output.text : counted_lines(output, pass);
  }
  parse_measurements(text, "its output");
  return text;
}

Results run_topics(std::span<const Topic> topics, std::vector<std::string> options, u32 jobs,
                   const RunPass& run) {
  fmt::print(stderr, "warpsim: compiling {}\n", counted(topics.size(), "topic"));
  const std::vector<fs::path> programs = build_topics(topics, std::move(options), jobs);
  Results results;
  for (size_t i = 0; i < topics.size(); ++i) {
    const std::string& name = topics[i].name;
    fmt::print(stderr, "warpsim: measuring {} ({} of {})\n", name, i + 1, topics.size());
    try {
      results.text += fmt::format("\n# {}\n{}", name, run_topic(topics[i], programs[i], run));
    } catch (const InputError& error) {
      const std::string failure = fmt::format("the topic {} failed: {}", name, error.what());
      if (name == "device") throw InputError(failure);
      log_error(failure);
      results.text += fmt::format("\n# {}\n", printable(failure));
      results.complete = false;
    }
  }
  return results;
}

void skip_counted_topics_without_ncu(std::vector<Topic>& topics) {
  std::vector<std::string> names;
  for (const Topic& topic : topics) {
    if (topic.needs_counters()) names.push_back(topic.name);
  }
  try {
    if (!names.empty()) hardware::find_ncu();
  } catch (const InputError& error) {
    log_warning(fmt::format("skipping {}: {}", fmt::join(names, ", "), error.what()));
    std::erase_if(topics, std::mem_fn(&Topic::needs_counters));
  }
}

}  // namespace

Results measure_real_gpu(std::vector<Topic> topics, u32 jobs) {
  const hardware::Provenance gpu =
      hardware::Driver(
          "calibrate on a machine with an NVIDIA GPU; --from MEASUREMENTS and --gpu NAME need none")
          .describe();
  if (gpu.compute_capability < kOldestCapability) {
    throw InputError(
        fmt::format("{} has compute capability {:.1f}, and the microbenchmarks need 7.5 or later; "
                    "write its GPU "
                    "file by hand, from 'warpsim gpus k40'",
                    printable(gpu.gpu), gpu.compute_capability / 10.0));
  }
  require_nvcc();
  skip_counted_topics_without_ncu(topics);
  Results results =
      run_topics(topics, {fmt::format("-arch=sm_{}", gpu.compute_capability)}, jobs, run_on_gpu);
  results.text.insert(0, fmt::format("# 'warpsim calibrate' on {}, with a driver for CUDA {}.\n",
                                     printable(gpu.gpu), gpu.driver));
  return results;
}

Results measure_simulated_gpu(std::vector<Topic> topics, const Gpu& gpu, u32 jobs) {
  if (gpu.launch.max_threads_per_block < kThreadsNeeded) {
    throw InputError(fmt::format(
        "the microbenchmarks need blocks of {} threads, and {} allows {}; choose a later GPU",
        kThreadsNeeded, printable(gpu.name), gpu.launch.max_threads_per_block));
  }
  require_nvcc();
  std::erase_if(topics, [](const Topic& topic) { return !topic.gives_keys; });
  const Settings settings{.gpu = gpu, .device = {.jobs = jobs}};
  Results results = run_topics(topics, {"-DREDUCED"}, jobs,
                               [&](const fs::path& program, const Pass& pass, const fs::path& at) {
                                 return run_in_simulator(program, pass, at, settings);
                               });
  results.text.insert(0, fmt::format("# 'warpsim calibrate' inside warpsim, on its model of {}.\n",
                                     printable(gpu.name)));
  return results;
}

}  // namespace warpsim::calibrate
