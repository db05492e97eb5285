#include "frontend/hardware/counters/profiler.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cstdio>
#include <set>

#include "frontend/host/nvcc.h"
#include "frontend/text/wording.h"

namespace warpsim::hardware {
namespace {

namespace fs = std::filesystem;

// A file is read again from its start; a pipe or a terminal cannot be.
Descriptor input_again() {
  std::error_code ignored;
  const char* file =
      fs::is_regular_file("/proc/self/fd/0", ignored) ? "/proc/self/fd/0" : "/dev/null";
  return Descriptor(open(file, O_RDONLY | O_CLOEXEC));
}

std::string first_error_in(const std::string& log) {
  constexpr std::string_view kMark = "==ERROR== ";
  const size_t mark = log.find(kMark);
  if (mark == std::string::npos) return "it profiled no launch";
  const size_t start = mark + kMark.size();
  return printable(log.substr(start, log.find('\n', start) - start));
}

std::vector<ProfiledLaunch> profile(const Command& command, const fs::path& scratch,
                                    int first_status) {
  std::string metrics;
  for (const ProfiledMetric& metric : kProfiledMetrics) {
    metrics.append(metrics.empty() ? "" : ",").append(metric.name);
  }
  const fs::path table = scratch / "counters.csv";
  const Descriptor input = input_again();
  // Each launch is measured alone, from empty caches, at the GPU's own clocks.
  Command ncu{
      .program = find_ncu(),
      .arguments = {"--csv", "--page=raw", "--print-units=base", "--print-kernel-base=mangled",
                    "--cache-control=all", "--clock-control=none", "--metrics", metrics,
                    "--log-file", table, fs::absolute(command.program)},
      .output = scratch / "profiled.txt",
      .standard_input = input.get()};
  ncu.arguments.insert(ncu.arguments.end(), command.arguments.begin(), command.arguments.end());
  std::fputs("warpsim: running it again under Nsight Compute; --no-counters leaves that out\n",
             stderr);
  const Ending ending = Process(ncu).wait();

  std::vector<ProfiledLaunch> launches = read_profile(table, ncu.output);
  if (ending.status != first_status && (ending.signal != 0 || first_status == 0)) {
    throw InputError(fmt::format(
        "its run under Nsight Compute ended with status {}, unlike the first", ending.status));
  }
  return launches;
}

// Kernels that the recorder never saw came through the driver API, or through a graph.
void note_unseen_kernels(const std::vector<ProfiledLaunch>& left_over, Recording& recording) {
  std::set<std::string> known;
  for (const RecordedLaunch& launch : recording.launches) known.insert(launch.kernel);
  for (const ProfiledLaunch& launch : left_over) {
    if (!known.insert(launch.kernel).second) continue;
    recording.omissions.push_back(
        fmt::format("{}, which only Nsight Compute saw", stem_of(launch.kernel)));
  }
}

}  // namespace

fs::path find_ncu() {
  if (const std::optional<fs::path> ncu = find_on_path("ncu")) return *ncu;
  if (const std::optional<fs::path> nvcc = find_nvcc()) {
    if (fs::path ncu = nvcc->parent_path() / "ncu"; is_executable(ncu)) return ncu;
  }
  throw InputError("Nsight Compute (ncu) was not found on PATH or beside nvcc");
}

std::vector<ProfiledLaunch> read_profile(const fs::path& table, const fs::path& output) {
  const std::string text = contents_of(table).value_or("");
  const std::string log = text + contents_of(output).value_or("");
  if (log.find("ERR_NVGPUCTRPERM") != std::string::npos) {
    throw InputError(
        "this user has no permission to read the GPU's counters (ERR_NVGPUCTRPERM); run as "
        "root, or load the driver with NVreg_RestrictProfilingToAdminUsers=0");
  }
  try {
    return parse_ncu_export(text, table);
  } catch (const InputError&) {
    throw InputError("Nsight Compute failed: " + first_error_in(log));
  }
}

void add_counters(Recording& recording, const Command& command, const fs::path& scratch) {
  try {
    const std::vector<ProfiledLaunch> left_over = attach_metrics(
        profile(command, scratch, static_cast<int>(recording.provenance.exit_status)),
        recording.launches);
    if (recording.omissions.empty()) note_unseen_kernels(left_over, recording);
    if (const size_t lacking = count_without_metrics(recording.launches)) {
      recording.provenance.why_no_counters =
          fmt::format("Nsight Compute measured only {} of {} launches",
                      recording.launches.size() - lacking, recording.launches.size());
    }
  } catch (const InputError& error) {
    recording.provenance.why_no_counters = error.what();
  }
}

}  // namespace warpsim::hardware
