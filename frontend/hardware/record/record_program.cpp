#include "frontend/hardware/record/record_program.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>

#include "frontend/cuda/binary/elf_file.h"
#include "frontend/cuda/launcher/check_program.h"
#include "frontend/cuda/launcher/preload.h"
#include "frontend/hardware/counters/profiler.h"
#include "frontend/hardware/record/driver.h"
#include "frontend/hardware/record/journal.h"
#include "frontend/hardware/record/lone_kernel.h"
#include "frontend/hardware/recording/recording_file.h"
#include "frontend/host/platform.h"

namespace warpsim::hardware {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostOutputBytes = size_t{16} << 20;

// These reach the driver without the shared runtime, where the recorder listens.
constexpr std::array<std::string_view, 9> kOpaqueLibraries = {
    "libcuda.so",  "libcublas",   "libcudnn", "libcufft",   "libcurand",
    "libcusolver", "libcusparse", "libnccl",  "libcutensor"};

// Passes on what waits in the pipe, and keeps it. False once no more can come.
bool relay(const Descriptor& pipe, std::string& kept) {
  std::array<char, 1 << 16> block;
  const ssize_t count = uninterrupted([&] { return read(pipe.get(), block.data(), block.size()); });
  if (count <= 0) return false;
  std::fwrite(block.data(), 1, count, stdout);
  std::fflush(stdout);
  kept.append(block.data(), std::min<size_t>(count, kMostOutputBytes - kept.size()));
  return true;
}

Ending run_keeping_output(Command command, std::string& kept) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to("make a pipe for the program's output");
  const Descriptor pipe(ends[0]);
  const Descriptor pipe_input(ends[1]);  // stays open, so only the program's end ends the wait
  command.standard_output = pipe_input.get();
  std::signal(SIGPIPE, SIG_IGN);  // a reader that leaves early must not cost the recording

  Process process(command);
  std::array watched = {pollfd{pipe.get(), POLLIN}, pollfd{process.end_descriptor(), POLLIN}};
  do {
    if (uninterrupted([&] { return poll(watched.data(), watched.size(), -1); }) < 0) {
      fail_to("wait for the program");
    }
  } while (watched[0].revents != 0 && relay(pipe, kept));
  // The program may have written and ended between poll's looks at the two.
  while (poll(watched.data(), 1, 0) > 0 && relay(pipe, kept)) {
  }
  return process.wait();
}

void collect_journals(const fs::path& folder, Recording& recording) {
  for (u32 number = 0; fs::exists(journal_file(folder, number)); ++number) {
    Recording part = decode_journal(MappedFile(journal_file(folder, number)).view());
    if (!part.provenance.toolkit.empty()) recording.provenance.toolkit = part.provenance.toolkit;
    append(recording, std::move(part));
  }
}

// Unlike a file's, it will be gone when the program runs again.
bool has_input_in_a_pipe() {
  constexpr int kWaitMilliseconds = 100;  // for a writer that started beside warpsim
  std::error_code ignored;
  pollfd input{STDIN_FILENO, POLLIN};
  int bytes = 0;
  return fs::is_fifo("/proc/self/fd/0", ignored) && poll(&input, 1, kWaitMilliseconds) > 0 &&
         ioctl(STDIN_FILENO, FIONREAD, &bytes) == 0 && bytes > 0;
}

// `hooks` are the variables that make the command's processes record themselves.
Recording record(const Command& command, const Environment& hooks, const RecordOptions& options) {
  Recording recording{.provenance = Driver().describe()};
  Provenance& provenance = recording.provenance;
  provenance.warpsim = WARPSIM_VERSION;

  const ScratchFolder folder(fs::absolute(fs::temp_directory_path()));
  Command recorded = command;
  recorded.environment = hooks;
  recorded.environment[kJournalFolderVariable] = folder.path();
  recorded.environment[kJournalLimitVariable] = std::to_string(options.most_bytes);
  const bool reads_a_pipe = options.with_counters && has_input_in_a_pipe();
  const auto start = std::chrono::steady_clock::now();
  const Ending ending = run_keeping_output(recorded, provenance.output);
  provenance.seconds = std::chrono::duration<f64>(std::chrono::steady_clock::now() - start).count();
  provenance.exit_status = static_cast<u32>(ending.status);
  collect_journals(folder.path(), recording);

  if (ending.signal != 0) {
    recording.omissions.push_back(
        fmt::format("whatever the program had yet to do when signal {} ended it", ending.signal));
    provenance.why_no_counters = "a signal ended the program";
  } else if (!options.with_counters) {
    provenance.why_no_counters = "it was recorded with --no-counters";
  } else if (reads_a_pipe) {
    provenance.why_no_counters =
        "its input came from a pipe, which a second run cannot read again; give it as '< FILE'";
  } else if (!recording.launches.empty()) {
    add_counters(recording, command, folder.path());
  }
  return recording;
}

void note_opaque_libraries(const fs::path& program, Recording& recording) {
  const MappedFile file(program);
  if (!ElfFile::recognises(file.view())) return;
  for (const std::string_view library : ElfFile(file.view()).needed_libraries()) {
    for (const std::string_view opaque : kOpaqueLibraries) {
      if (!library.starts_with(opaque)) continue;
      recording.omissions.push_back(fmt::format("any kernels that {} launches", library));
    }
  }
}

void require_launches(const Recording& recording, const std::string& why_none) {
  if (!recording.launches.empty()) return;
  throw InputError(recording.omissions.empty()
                       ? "nothing was recorded: " + why_none
                       : "nothing was recorded, for warpsim had to leave out " +
                             recording.omissions.front());
}

}  // namespace

Recording record_program(const fs::path& program, std::span<const std::string> arguments,
                         const RecordOptions& options) {
  const fs::path file = locate_program(program);
  check_program(file);
  const Preload recorder({"libwarpsim_recorder.so"});
  Recording recording =
      record({file, {arguments.begin(), arguments.end()}}, recorder.environment(), options);
  note_opaque_libraries(file, recording);
  require_launches(
      recording,
      fmt::format("{} launched no kernel through the shared CUDA runtime, and ended with status {}",
                  program.filename().string(), recording.provenance.exit_status));
  return recording;
}

Recording record_kernel(const Recording& request, const RecordOptions& options) {
  const ScratchFolder folder(fs::absolute(fs::temp_directory_path()));
  const fs::path file = folder.path() / "request";
  replace_file(file, encode(request));
  Recording recording = record({own_program(), {std::string(kLoneKernelWord), file}}, {}, options);
  require_launches(recording, "the GPU did not run the kernel");
  return recording;
}

}  // namespace warpsim::hardware
