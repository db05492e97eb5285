// warpsim diff: compares the simulator's results, cycles and counters with a real GPU's.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <csignal>

#include "frontend/cli/kernel_file.h"
#include "frontend/cli/on_gpu.h"
#include "frontend/cli/shared_options.h"
#include "frontend/cli/subcommands.h"
#include "frontend/cli/values.h"
#include "frontend/hardware/counters/ncu_export.h"
#include "frontend/hardware/diff/diff_report.h"
#include "frontend/hardware/recording/recording_file.h"
#include "frontend/hardware/recording/sections.h"
#include "frontend/host/system.h"
#include "frontend/report/log.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

using hardware::Recording;

constexpr u64 kLargestCsvFile = u64{256} << 20;
constexpr u32 kInterruptedStatus = 128 + SIGINT;

constexpr std::string_view kEpilogue = R"(
'warpsim run --help' describes a SPEC.

Examples:
  warpsim diff examples/vector_add.cu              on a machine with a GPU
  warpsim diff vector_add.wsrec                    anywhere
  warpsim diff vector_add.wsrec --ncu counters.csv --max-cycle-error 20

The report goes to standard error. The exit status is 0 for agreement, 1 for a
difference, and 2 for trouble, such as a launch that could not be compared.
)";

std::vector<OptionGroup> options_for_programs() {
  return recording_options("keep the recording in this file");
}

f64 parse_percentage(std::string_view text) {
  const std::string_view digits = text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0));
  f64 value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc{} || end != digits.data() + digits.size() || !std::isfinite(value) ||
      value < 0) {
    throw InputError(
        fmt::format("--max-cycle-error takes a percentage, such as 20 or 7.5, not '{}'", text));
  }
  return value;
}

hardware::Tolerances tolerances_of(const CommandLine& line) {
  hardware::Tolerances tolerances{
      parse_number("--max-ulps", line.value("max-ulps").value_or("0"), 0, ~u64{0})};
  if (const auto limit = line.value("max-cycle-error")) {
    tolerances.cycle_percent = parse_percentage(*limit);
  }
  if (line.has("functional")) {
    refuse_options(line, {"max-cycle-error"}, "the timing model; leave out --functional");
  }
  return tolerances;
}

// What is neither source nor program is taken for one, and then says that it is not.
bool names_recording(const std::string& file) {
  if (is_kernel_file(file)) return false;
  if (has_ending(file, hardware::kRecordingEnding)) return true;
  if (is_executable(file)) return hardware::is_recording(MappedFile(file).view());
  std::error_code ignored;
  return std::filesystem::exists(file, ignored) || !find_on_path(file);
}

Recording read_recording(const std::string& file, const CommandLine& line) {
  for (const OptionGroup& group : options_for_programs()) {
    for (const Option& option : group.options) {
      refuse_options(line, {option.name}, "a program to record, and this is a recording");
    }
  }
  if (!line.passed_on().empty()) throw InputError("a recording takes no arguments after '--'");
  return hardware::decode_recording(read_file(file, hardware::kMostRecordingBytes, "a recording"),
                                    file);
}

void use_counters(std::vector<hardware::ProfiledLaunch> profiled, const std::string& file,
                  Recording& recording) {
  const size_t count = profiled.size();
  const auto left_over = attach_metrics(std::move(profiled), recording.launches);
  recording.provenance.why_no_counters.clear();
  if (const size_t lacking = count_without_metrics(recording.launches);
      lacking > 0 && left_over.size() < count) {
    log_warning(fmt::format("{} has no counters for {} of the {} recorded launches", file, lacking,
                            recording.launches.size()));
  }
  if (left_over.empty()) return;
  const std::string first = printable(hardware::stem_of(left_over.front().kernel));
  if (left_over.size() == count) {
    throw InputError(fmt::format(
        "no launch in {} has the name and shape of a recorded one; its first is of '{}'; profile "
        "the same program with the same arguments",
        file, first));
  }
  log_warning(fmt::format("{} of the {} launches in {} match no recorded one; the first is of '{}'",
                          left_over.size(), count, file, first));
}

Recording obtain_recording(const std::string& file, const CommandLine& line) {
  const std::optional<std::string> csv = line.value("ncu");
  std::vector<hardware::ProfiledLaunch> profiled;
  if (csv) {
    profiled = hardware::parse_ncu_export(read_file(*csv, kLargestCsvFile, "a CSV file"), *csv);
  }
  std::optional<OutputFile> output;
  if (const auto name = recording_name(line)) {
    spare_argument_files(line, *name, "the recording");
    output = recording_output(*name, {file, csv.value_or("")});
  }
  const bool is_stored = names_recording(file);
  Recording recording = is_stored ? read_recording(file, line) : record_on_gpu(file, line);
  if (output) save_recording(recording, *output);
  if (!is_stored && recording.provenance.exit_status == kInterruptedStatus) {
    throw InputError("the program was interrupted, so nothing is compared");
  }
  if (csv) use_counters(std::move(profiled), *csv, recording);
  return recording;
}

int diff(const CommandLine& line) {
  const std::optional<std::string> file = line.operand();
  if (!file || file->empty()) {
    throw InputError(
        "name a recording, or a .cu file, a .ptx file or a program; see 'warpsim diff --help'");
  }
  Settings settings = machine_settings(line);
  settings.device.functional = line.has("functional");
  settings.device.jobs = host_jobs(line);
  const hardware::Tolerances tolerances = tolerances_of(line);
  std::optional<OutputFile> json;
  if (const auto name = line.value("json")) {
    spare_argument_files(line, *name, "--json");
    std::error_code ignored;
    if (std::filesystem::is_regular_file(*name, ignored) &&
        hardware::is_recording(MappedFile(*name).view())) {
      throw InputError(
          fmt::format("--json would overwrite the recording {}; choose another name", *name));
    }
    json =
        output_sparing(*name, "--json",
                       {*file, line.value("ncu").value_or(""), recording_name(line).value_or("")});
  }

  Recording recording;
  try {
    recording = obtain_recording(*file, line);
  } catch (const InputError& error) {
    if (json) json->write(hardware::trouble_json(error.what()));
    throw;
  }
  const Terminal terminal = Terminal::of(STDERR_FILENO);
  const auto show = [&](const std::string& progress) {
    if (terminal.interactive) fmt::print(stderr, "\r\033[K{}", progress);
  };
  const hardware::Comparison comparison =
      compare(recording, settings, tolerances, [&](size_t done) {
        show(fmt::format("{} of {} launches replayed", done, recording.launches.size()));
      });
  show("");
  fmt::print(stderr, "{}", render_comparison(comparison, terminal));
  if (json) json->write(comparison_json(comparison));
  return comparison.exit_status();
}

}  // namespace

Subcommand diff_subcommand() {
  std::vector<OptionGroup> groups = {
      {"Comparing",
       {{"max-ulps", "N", "let floats differ by N units in the last place (default: 0)"},
        {"max-cycle-error", "PERCENT",
         "count a launch whose cycles are further off as a difference"},
        {"ncu", "FILE.csv", "take the GPU's counters from an export of Nsight Compute"},
        {"json", "FILE", "write the whole comparison as JSON"}}},
      {"The simulator", {kGpuOption, kSetOption, kFunctionalOption, kJobsOption}}};
  std::ranges::copy(options_for_programs(), std::back_inserter(groups));
  return {
      .name = "diff",
      .summary = "compare the simulator with a real GPU, or with a recording of one",
      .usages = {"[options] RECORDING", "[options] FILE.cu|PROGRAM [-- its arguments]",
                 "[options] FILE.cu|FILE.ptx --grid X --block X --arg SPEC..."},
      .description =
          "Replays each launch of a recording from its recorded inputs, compares all of memory "
          "with what the GPU left there, and sets cycles and counters side by side. Given a "
          "program or a kernel, it first records that on this machine's GPU.",
      .groups = groups,
      .epilogue = kEpilogue,
      .passes_on = true,
      .run = diff,
  };
}

}  // namespace warpsim
