#include "frontend/cuda/launcher/run_program.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "frontend/cuda/launcher/channel.h"
#include "frontend/cuda/launcher/check_program.h"
#include "frontend/cuda/launcher/preload.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;

// Merges the messages of all of a program's processes into one sequence of records.
class Collector {
 public:
  Collector(const Settings& settings, const RecordSink& sink) : settings_(settings), sink_(sink) {}

  bool heard_anything() const { return heard_anything_; }

  LaunchCount handle(std::string_view message) {
    heard_anything_ = true;
    if (message == kGreeting) return launches_;
    Record record = decode_record(message);
    if (auto* launch = std::get_if<LaunchRecord>(&record)) {
      launch->index = launches_++;
      if (settings_.timeline && settings_.timeline->launch != launch->index) {
        launch->timeline.reset();
      }
      if (is_silent(*launch)) {
        deferred_ = std::move(record);
        return launches_;
      }
    }
    sink_(record);
    return launches_;
  }

  // Call once the sender has its answer, so that both work at once.
  void catch_up() {
    if (const std::optional<Record> record = std::exchange(deferred_, {})) sink_(*record);
  }

 private:
  // Nothing is printed for such a launch, so nothing can overtake the program's own output.
  bool is_silent(const LaunchRecord& launch) {
    constexpr u64 kMostSummaries = 100;
    return !launch.passed_over && ++chosen_launches_ > kMostSummaries && !launch.timeline &&
           !launch.stopped && !launch.causes;
  }

  const Settings& settings_;
  const RecordSink& sink_;
  LaunchCount launches_ = 0, chosen_launches_ = 0;
  std::optional<Record> deferred_;
  bool heard_anything_ = false;
};

void collect_until_end(const Process& process, const ChannelListener& channel,
                       Collector& collector) {
  std::array watched = {pollfd{channel.descriptor(), POLLIN},
                        pollfd{process.end_descriptor(), POLLIN}};
  while (watched[1].revents == 0) {
    if (uninterrupted([&] { return poll(watched.data(), watched.size(), -1); }) < 0) {
      fail_to("wait for the program");
    }
    channel.serve([&](std::string_view message) { return collector.handle(message); });
    collector.catch_up();
  }
}

std::string describe_signal(const fs::path& program, int signal) {
  return fmt::format("{} was ended by signal {} ({}){}", program.filename().string(), signal,
                     strsignal(signal),
                     signal == SIGSEGV ? "; one cause is host code that reads device memory" : "");
}

}  // namespace

int run_program(const fs::path& program, std::span<const std::string> arguments,
                const Settings& settings, const RecordSink& sink, int standard_output) {
  const fs::path file = locate_program(program);
  check_program(file);
  const Preload libraries({"libcudart.so.13", "libcudart.so.12", "libcuda.so.1", "libcuda.so"});
  const ChannelListener channel;
  Collector collector(settings, sink);

  Command command{file, {arguments.begin(), arguments.end()}, libraries.environment()};
  command.standard_output = standard_output;
  command.environment[kChannelVariable] = channel.name();
  command.environment[kSettingsVariable] = encode(settings);
  Process process(command);
  collect_until_end(process, channel, collector);
  const Ending ending = process.wait();

  if (ending.signal != 0) {
    sink(Warning{describe_signal(program, ending.signal)});
  } else if (!collector.heard_anything()) {
    sink(Warning{fmt::format("{} made no call to warpsim's CUDA runtime, so nothing was simulated",
                             program.filename().string())});
  }
  return ending.status;
}

}  // namespace warpsim
