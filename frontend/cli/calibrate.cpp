// warpsim calibrate: measures a GPU, and writes its description.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "frontend/calibrate/description.h"
#include "frontend/calibrate/measure.h"
#include "frontend/cli/on_gpu.h"
#include "frontend/cli/shared_options.h"
#include "frontend/cli/subcommands.h"
#include "frontend/cli/values.h"
#include "frontend/report/log.h"
#include "frontend/report/reporter.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

using calibrate::Description;
using calibrate::Measurements;

constexpr std::string_view kEpilogue = R"(
Examples:
  warpsim calibrate -o mine.toml
  warpsim calibrate --from mine.measurements -o again.toml
  warpsim calibrate --gpu h100 --topics pipes,latency

The exit status is 2 if a topic failed; the others still make a description.
)";

// A description, and its measurements beside it.
struct Outputs {
  OutputFile description, measurements;

  Outputs(const std::string& name, const CommandLine& line)
      : description(output_sparing(name, "the description", {gpu_file(line)})),
        measurements(output_sparing(beside(name), "the measurements", {name, gpu_file(line)})) {}

  static std::string gpu_file(const CommandLine& line) {
    const std::string gpu = line.value("gpu").value_or("");
    return is_gpu_file(gpu) ? gpu : "";
  }

  static std::string beside(const std::string& name) {
    if (name == "-") {
      throw InputError("the measurements are saved beside the description, so name a file for it");
    }
    if (has_ending(name, ".measurements")) {
      throw InputError(fmt::format("{} is where the measurements go; end the name in .toml", name));
    }
    return std::filesystem::path(name).replace_extension(".measurements");
  }
};

std::vector<calibrate::Topic> topics_of(const CommandLine& line) {
  const std::optional<std::string> list = line.value("topics");
  return calibrate::choose_topics(list ? split(*list, ",") : std::vector<std::string>());
}

Description describe_and_warn(const Measurements& measurements, const Gpu& base) {
  Description description = calibrate::describe(measurements, base);
  for (const std::string& doubt : description.doubts) log_warning(doubt);
  return description;
}

void write(const Description& description, const Measurements& measurements,
           const OutputFile& file) {
  file.write(to_commented_toml(description, measurements));
  if (file.is_standard_output()) return;
  fmt::print(stderr, "Described {} in {}: {} from {}, and the rest from {}\n",
             printable(description.gpu.chip.product), printable(file.path().string()),
             counted(description.sources.size(), "key"), printable(measurements.file),
             printable(description.base));
}

std::string read_back_table(const Gpu& model, const Description& measured) {
  constexpr f64 kTolerance = 0.05;
  std::vector<std::vector<std::string>> rows = {{"Key", "Went in", "Read back", "Off by"}};
  size_t close = 0;
  for (const calibrate::ReadBack& key : read_back(model, measured)) {
    close += std::abs(key.error) <= kTolerance ? 1 : 0;
    std::string error = key.error == 0 ? "" : fmt::format("{:+.1f}%", 100 * key.error);
    if (std::isinf(key.error)) error = "differs";
    rows.push_back({key.key, printable(key.went_in), printable(key.came_out), error});
  }
  return Terminal::of(STDOUT_FILENO).table("<>>>", rows) +
         fmt::format("\n{} of {} read back within {}.\n", close, counted(rows.size() - 1, "key"),
                     percent(kTolerance));
}

int from_file(const std::string& name, const CommandLine& line) {
  constexpr u64 kLargestFile = 16 << 20;
  const std::string file = name == "-" ? "/dev/stdin" : name;
  refuse_options(line, {"gpu", "set", "topics", "jobs"}, "a run, and --from makes none");
  const OutputFile output =
      output_sparing(recording_name(line).value_or("-"), "the description", {file});
  const Measurements measurements = calibrate::parse_measurements(
      read_text_file(file, kLargestFile, "a file of measurements"), file);
  const Description description = describe_and_warn(measurements, nearest_built_in(measurements));
  if (const std::vector<std::string> keys = unmeasured_keys(description); !keys.empty()) {
    log_warning(fmt::format("{} has no measurement for {}, such as {}; they are those of {}", file,
                            counted(keys.size(), "key"), keys.front(), description.base));
  }
  write(description, measurements, output);
  return 0;
}

int inside_warpsim(const std::string& name, const CommandLine& line) {
  const Gpu model = load_gpu(name, line);
  std::optional<Outputs> outputs;
  if (const std::optional<std::string> file = recording_name(line)) outputs.emplace(*file, line);
  const calibrate::Results results = measure_simulated_gpu(topics_of(line), model, host_jobs(line));
  if (outputs) outputs->measurements.write(results.text);
  const Measurements measurements = calibrate::parse_measurements(
      results.text, outputs ? outputs->measurements.path().string() : "the measurements");
  const Description description = describe_and_warn(measurements, model);
  print(read_back_table(model, description));
  if (outputs) write(description, measurements, outputs->description);
  return results.complete ? 0 : kTroubleStatus;
}

int on_real_gpu(const CommandLine& line) {
  refuse_options(line, {"set"}, "--gpu, a description to read back");
  const Outputs outputs(recording_name(line).value_or("calibrated.toml"), line);
  const calibrate::Results results = measure_real_gpu(topics_of(line), host_jobs(line));
  outputs.measurements.write(results.text);
  const Measurements measurements =
      calibrate::parse_measurements(results.text, outputs.measurements.path());
  write(describe_and_warn(measurements, nearest_built_in(measurements)), measurements,
        outputs.description);
  return results.complete ? 0 : kTroubleStatus;
}

int run_calibrate(const CommandLine& line) {
  if (const std::optional<std::string> word = line.operand()) {
    throw InputError(fmt::format(
        "calibrate takes '{}' only after an option: -o, --from, --gpu or --topics", *word));
  }
  if (const std::optional<std::string> file = line.value("from")) return from_file(*file, line);
  if (const std::optional<std::string> gpu = line.value("gpu")) return inside_warpsim(*gpu, line);
  return on_real_gpu(line);
}

}  // namespace

Subcommand calibrate_subcommand() {
  return {
      .name = "calibrate",
      .summary = "measure the real GPU, and write a description of it for --gpu",
      .usages = {"[-o FILE.toml] [--topics LIST]", "--from FILE.measurements [-o FILE.toml]",
                 "--gpu NAME|FILE [--topics LIST] [-o FILE.toml]"},
      .description =
          "Compiles microbenchmarks with nvcc, runs them on this machine's NVIDIA GPU, and writes "
          "a GPU file, with the measurements beside it. Keys that were not measured come from the "
          "built-in GPU that is nearest in compute capability.",
      .groups = {{"Calibrating",
                  {{"output", "FILE",
                    "the GPU file (default: calibrated.toml; with --from, standard output)"},
                   {"o", "FILE", "the same"},
                   {"topics", "LIST", "measure only these: pipes,latency"},
                   {"from", "FILE", "take saved measurements; needs no GPU and no nvcc"},
                   kJobsOption}},
                 {"Reading a description back",
                  {{"gpu", "NAME|FILE",
                    "measure this GPU inside warpsim, and compare each key with what went in"},
                   kSetOption}}},
      .epilogue = kEpilogue,
      .run = run_calibrate,
  };
}

}  // namespace warpsim
