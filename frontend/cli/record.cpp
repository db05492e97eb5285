// warpsim record: runs a program, or one kernel, on the real GPU, and saves what it did.
#include <fmt/core.h>

#include <algorithm>

#include "frontend/cli/on_gpu.h"
#include "frontend/cli/subcommands.h"
#include "frontend/hardware/recording/recording_file.h"
#include "frontend/report/log.h"
#include "frontend/report/reporter.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

constexpr std::string_view kEpilogue = R"(
'warpsim run --help' describes a SPEC.

Examples:
  warpsim record examples/vector_add.cu
  warpsim record ./my_program -o run.wsrec -- input.dat 100
  warpsim record examples/vector_add.ptx --grid 4 --block 256 \
      --arg ramp:f32:1000 ramp:f32:1000 sum=zeros:f32:1000 1000

The exit status is the program's; if that is 0 and a kernel failed, it is 1. It
is 2 if there is no recording, or if the recording lacks a part of the run.
)";

int record(const CommandLine& line) {
  const std::optional<std::string> file = line.operand();
  if (!file || file->empty()) {
    throw InputError(
        "name a file to record: a .cu file, a .ptx file or a program; see 'warpsim record --help'");
  }
  const std::string name = recording_name(line).value_or(
      std::filesystem::path(*file).stem().string().append(hardware::kRecordingEnding));
  spare_argument_files(line, name, "the recording");
  const OutputFile output = recording_output(name, {*file});

  const hardware::Recording recording = record_on_gpu(*file, line);
  const u64 bytes = save_recording(recording, output);

  const hardware::Provenance& source = recording.provenance;
  int status = static_cast<int>(source.exit_status);
  for (const hardware::RecordedLaunch& launch : recording.launches) {
    if (launch.ending.error.empty()) continue;
    log_warning(fmt::format("{} failed on the GPU with {}", demangle(launch.kernel).plain,
                            launch.ending.error));
    status = std::max(status, kFindingStatus);
  }
  if (!source.why_no_counters.empty() && !line.has("no-counters")) {
    log_warning("the recording has no cycles or counters: " + source.why_no_counters);
  }
  for (const std::string& omission : recording.omissions)
    log_error("the recording lacks " + omission);
  const size_t count = recording.launches.size();
  fmt::print(stderr, "Recorded {} launch{} on {} in {} ({})\n", with_commas(count),
             count == 1 ? "" : "es", source.gpu, printable(name), byte_size(bytes));
  return recording.omissions.empty() ? status : kTroubleStatus;
}

}  // namespace

Subcommand record_subcommand() {
  return {
      .name = "record",
      .summary = "run a program on the real GPU, and save each launch for 'diff'",
      .usages = {"[options] FILE.cu|PROGRAM [-- its arguments]",
                 "[options] FILE.cu|FILE.ptx --grid X --block X --arg SPEC..."},
      .description =
          "Runs a CUDA program, or one kernel, on this machine's NVIDIA GPU, and writes one "
          "file with each launch's inputs and results, and its cycles and counters if Nsight "
          "Compute is installed. A PROGRAM must be built with 'nvcc -cudart shared'.",
      .groups = recording_options("where to write it (default: the program's name with .wsrec)"),
      .epilogue = kEpilogue,
      .passes_on = true,
      .run = record,
  };
}

}  // namespace warpsim
