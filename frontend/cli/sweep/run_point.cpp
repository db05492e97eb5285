#include "frontend/cli/sweep/run_point.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>

#include "frontend/cli/signal_watch.h"
#include "frontend/cli/sweep/fingerprint.h"
#include "frontend/cli/sweep/kept_results.h"
#include "frontend/host/platform.h"
#include "frontend/host/process.h"
#include "frontend/text/wording.h"

namespace warpsim::sweep {
namespace {

namespace fs = std::filesystem;

// A pipe for a program's output, of which only the end is kept.
class OutputTail {
 public:
  OutputTail() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) fail_to("make a pipe");
    reading_ = Descriptor(ends[0]);
    writing_ = Descriptor(ends[1]);
  }

  // The program opens it anew, so its own writes do block.
  fs::path path() const { return fmt::format("/dev/fd/{}", writing_.get()); }

  // Reads until the process has ended. False if that takes too long; 0 is no limit.
  bool follow(const Process& process, u32 seconds) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point deadline = Clock::now() + std::chrono::seconds(seconds);
    while (true) {
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
      if (seconds > 0 && left.count() <= 0) return false;
      std::array<pollfd, 2> events = {
          {{process.end_descriptor(), POLLIN}, {reading_.get(), POLLIN}}};
      poll(events.data(), events.size(), seconds > 0 ? static_cast<int>(left.count()) : -1);
      read_some();
      if (events[0].revents != 0) return true;
    }
  }

  std::string last_line() const {
    const std::string text = tail_.substr(0, tail_.find_last_not_of(" \r\n") + 1);
    return clipped(printable(text.substr(text.rfind('\n') + 1)), 200);
  }

 private:
  static constexpr size_t kPipeBytes = 1 << 16;

  void read_some() {
    std::array<char, kPipeBytes> piece;
    const ssize_t count = read(reading_.get(), piece.data(), piece.size());
    if (count > 0) tail_.append(piece.data(), count);
    if (tail_.size() > kPipeBytes) tail_.erase(0, tail_.size() - kPipeBytes);
  }

  Descriptor reading_, writing_;
  std::string tail_;
};

Result simulate(const Point& point, const PointOptions& options) {
  const ScratchFolder scratch(fs::temp_directory_path());
  const fs::path report = scratch.path() / "report.json";
  const Descriptor no_input(open("/dev/null", O_RDONLY | O_CLOEXEC));
  OutputTail output;
  Command command{
      .program = own_program(),
      .arguments = {"run", "--quiet", "--jobs", std::to_string(options.jobs), "--json", report},
      .output = output.path(),
      .standard_input = no_input.get()};
  std::ranges::copy(point.words, std::back_inserter(command.arguments));
  command.arguments.emplace_back("--");
  std::ranges::copy(point.passed_on, std::back_inserter(command.arguments));

  Process process(command);
  if (!output.follow(process, options.timeout_seconds)) {
    return {fmt::format("it ran for longer than --timeout {}", options.timeout_seconds)};
  }
  const int status = process.wait().status;
  Result result = summarize(contents_of(report).value_or(""), options.launch)
                      .value_or(Result{fmt::format("the run ended with status {}", status)});
  if (result.failure.find("ended with status") != std::string::npos) {
    const std::string said = output.last_line();
    if (!said.empty()) result.failure += ", after printing: " + said;
  }
  // As by a scheduler, or by Linux for want of memory.
  result.killed = status == kSignalStatus + SIGTERM || status == kSignalStatus + SIGKILL;
  return result;
}

std::optional<Result> reusable(const std::string& key, const NamedFiles& files) {
  std::optional<Result> kept = recall(key);
  if (!kept || !files.match(kept->inputs)) return std::nullopt;
  kept->reused = true;
  return kept;
}

}  // namespace

Result run_point(const Point& point, const PointOptions& options) {
  try {
    const std::string key = key_of(point, options.launch);
    const NamedFiles files(point);
    if (auto kept = reusable(key, files); kept && !options.fresh) return *kept;
    Result result = simulate(point, options);
    result.key = key;
    result.inputs = files.unwritten();
    // An input that was saved during the run may or may not be in its result. But a file that
    // changes while a program runs is taken for its output.
    const bool inputs_held = (options.runs_program || std::ranges::count(result.inputs, "") == 0) &&
                             key_of(point, options.launch) == key;
    if (result.failure.empty() && inputs_held) {
      keep(result);
    } else {
      forget(result);
    }
    return result;
  } catch (const std::exception& error) {
    return {error.what()};
  }
}

std::optional<Result> kept_result(const Point& point, const PointOptions& options,
                                  const std::set<std::string>& keys) {
  if (options.fresh) return std::nullopt;
  try {
    const std::string prefix = key_prefix_of(point, options.launch);
    const auto next = keys.lower_bound(prefix);
    if (next == keys.end() || !next->starts_with(prefix)) return std::nullopt;
    return reusable(key_of(point, options.launch), NamedFiles(point));
  } catch (const std::exception&) {
    return std::nullopt;  // its run will say what is wrong
  }
}

}  // namespace warpsim::sweep
