#include "frontend/cli/sweep/local_workers.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>

#include <csignal>
#include <list>

#include "frontend/cli/signal_watch.h"
#include "frontend/host/platform.h"
#include "frontend/host/process.h"

namespace warpsim::sweep {
namespace {

namespace fs = std::filesystem;

class Worker {
 public:
  Worker(size_t point, std::vector<std::string> arguments, const fs::path& scratch)
      : point_(point),
        folder_(scratch),
        answer_(open(answer_file().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)),
        process_({.program = own_program(),
                  .arguments = std::move(arguments),
                  .environment = {{"TMPDIR", folder_.path()}},
                  .output = log_file(),
                  .standard_output = answer_.get()}) {}

  size_t point() const { return point_; }
  int end_descriptor() const { return process_.end_descriptor(); }

  Result finish() {
    const int status = process_.wait().status;
    return WorkerFiles{answer_file(), log_file()}.result().value_or(
        Result{fmt::format("its process ended with status {}", status)});
  }

 private:
  fs::path answer_file() const { return folder_.path() / "answer"; }
  fs::path log_file() const { return folder_.path() / "log"; }

  size_t point_;
  ScratchFolder folder_;
  Descriptor answer_;
  Process process_;
};

}  // namespace

int run_locally(size_t points, u32 workers, const WorkerArguments& arguments,
                const ResultSink& sink) {
  constexpr int kPollMilliseconds = 250;  // a signal may come just before the wait
  const SignalWatch watch({SIGHUP, SIGINT, SIGTERM});
  std::list<Worker> running;
  for (size_t next = 0; !SignalWatch::has_caught() && (next < points || !running.empty());) {
    for (; next < points && running.size() < workers; ++next) {
      running.emplace_back(next, arguments(next), fs::temp_directory_path());
      watch.renew();
    }
    std::vector<pollfd> ends;
    for (const Worker& worker : running) ends.push_back({worker.end_descriptor(), POLLIN});
    poll(ends.data(), ends.size(), kPollMilliseconds);
    auto end = ends.begin();
    running.remove_if([&](Worker& worker) {
      if ((end++)->revents == 0 || SignalWatch::has_caught()) return false;
      sink(worker.point(), worker.finish());
      return true;
    });
  }
  return SignalWatch::take();
}

}  // namespace warpsim::sweep
