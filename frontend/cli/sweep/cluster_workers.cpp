#include "frontend/cli/sweep/cluster_workers.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>

#include "frontend/cli/signal_watch.h"
#include "frontend/cli/sweep/batch.h"
#include "frontend/cli/sweep/kept_results.h"
#include "frontend/host/build_cache.h"
#include "frontend/report/log.h"
#include "frontend/text/wording.h"
#include "isa/diagnostics.h"

namespace warpsim::sweep {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr u32 kAttempts = 3;
constexpr u32 kMostSilences = 10;  // of squeue, in a row: a controller may be restarting

// Why a task waits when nothing is wrong.
constexpr std::array<std::string_view, 4> kUsualReasons = {"None", "Priority", "Resources",
                                                           "JobArrayTaskLimit"};

void tell(const std::string& text) {
  const bool has_progress = Terminal::of(STDERR_FILENO).interactive;
  fmt::print(stderr, "{}warpsim: {}\n", has_progress ? "\r\033[K" : "", text);
}

// Slurm asks not to be polled often, so the pause grows with the wait.
void pause_since(Clock::time_point start) {
  constexpr int kStepMilliseconds = 100;  // a signal may come just before a step
  const Clock::time_point now = Clock::now();
  const Clock::time_point end = now + std::clamp<Clock::duration>((now - start) / 10, 500ms, 30s);
  while (!SignalWatch::has_caught() && Clock::now() < end) poll(nullptr, 0, kStepMilliseconds);
}

std::vector<std::string> recipe_of(const ClusterOptions& options) {
  std::vector<std::string> recipe = options.sweep_words;
  recipe.insert(recipe.end(), {fs::current_path(), cache_folder()});
  return recipe;
}

class ClusterRun {
 public:
  ClusterRun(const Plan& plan, const PointOptions& point_options, const ClusterOptions& options,
             const ResultSink& sink)
      : plan_(plan),
        point_options_(point_options),
        options_(options),
        sink_(sink),
        home_("sweep", recipe_of(options)),
        slurm_("warpsim-" + home_.folder().filename().string(), options.for_sbatch),
        attempts_(plan.points.size()) {}

  int run() {
    const SignalWatch watch({SIGHUP, SIGINT, SIGTERM});
    try {
      finish_earlier_job();
      if (!SignalWatch::has_caught()) run_missing_points();
    } catch (const InputError&) {
      if (!SignalWatch::has_caught()) throw;  // or else the signal ended a command of Slurm's
    }
    const int signal = SignalWatch::take();
    if (signal == SIGHUP) return signal;
    if (signal != 0) slurm_.cancel();
    std::error_code ignored;
    fs::remove_all(batches(), ignored);
    return signal;
  }

 private:
  fs::path batches() const { return home_.folder() / "batches"; }

  // Its results are kept as any others are, so they need only be waited for.
  void finish_earlier_job() {
    const std::vector<Task> tasks = slurm_.tasks();
    const auto live = std::ranges::find(tasks, false, &Task::has_ended);
    if (live == tasks.end()) return;
    tell(fmt::format("{} job {}, which this sweep submitted earlier",
                     point_options_.fresh ? "cancelling" : "waiting for", live->job));
    if (point_options_.fresh) slurm_.cancel();
    wait_for_tasks(nullptr);
  }

  void run_missing_points() {
    std::vector<size_t> missing = take_kept_results();
    std::error_code ignored;
    fs::remove_all(batches(), ignored);
    if (missing.empty()) return;
    const size_t most_tasks = std::min(options_.most_tasks, slurm_.most_tasks());
    std::vector<std::string> words = options_.sweep_words;
    if (point_options_.fresh) words.insert(words.begin(), "--fresh");
    for (u32 round = 0; !missing.empty() && !SignalWatch::has_caught(); ++round) {
      Batch batch(batches() / std::to_string(round), missing, most_tasks, words);
      const std::string job = batch.submit(slurm_, options_.at_once);
      tell(fmt::format("submitted {} as job {}, an array of {}",
                       counted(missing.size(), round == 0 ? "point" : "lost point"), job,
                       counted(batch.tasks(), "task")));
      wait_for_tasks(&batch);
      if (!SignalWatch::has_caught()) missing = points_to_repeat(batch);
    }
  }

  // Gives the points that have none.
  std::vector<size_t> take_kept_results() const {
    const std::set<std::string> keys = kept_keys();
    std::vector<size_t> missing;
    for (size_t point = 0; point < plan_.points.size() && !SignalWatch::has_caught(); ++point) {
      if (std::optional<Result> kept = kept_result(plan_.points[point], point_options_, keys)) {
        sink_(point, std::move(*kept));
      } else {
        missing.push_back(point);
      }
    }
    return missing;
  }

  // Until all have ended, or a signal comes.
  void wait_for_tasks(Batch* batch) {
    const Clock::time_point start = Clock::now();
    while (true) {
      pause_since(start);
      const std::optional<std::vector<Task>> tasks =
          SignalWatch::has_caught() ? std::nullopt : ask_for_tasks();
      if (batch) batch->collect(sink_);
      if (SignalWatch::has_caught()) return;
      if (!tasks) continue;
      if (batch) batch->note(*tasks);
      if (std::ranges::all_of(*tasks, &Task::has_ended)) return;
      tell_of_holdups(*tasks);
    }
  }

  std::optional<std::vector<Task>> ask_for_tasks() {
    try {
      std::vector<Task> tasks = slurm_.tasks();
      silences_ = 0;
      return tasks;
    } catch (const InputError& error) {
      if (++silences_ < kMostSilences) return std::nullopt;
      throw InputError(
          fmt::format("{}; the job may still run, and the same command resumes", error.what()));
    }
  }

  void tell_of_holdups(const std::vector<Task>& tasks) {
    for (const Task& task : tasks) {
      if (task.state != "PENDING" || std::ranges::count(kUsualReasons, task.reason) > 0) continue;
      if (!told_reasons_.insert(task.reason).second) continue;
      tell(fmt::format("job {} is pending: {}", task.job, printable(task.reason)));
    }
  }

  // A point that waited behind a lost one has had no attempt, unless nothing at all could start.
  std::vector<size_t> points_to_repeat(const Batch& batch) {
    const auto has_started = [&](size_t point) { return batch.has_started(point); };
    const bool none_started = std::ranges::none_of(batch.unanswered(), has_started);
    std::vector<size_t> again;
    for (const size_t point : batch.unanswered()) {
      if ((none_started || has_started(point)) && ++attempts_[point] == kAttempts) {
        sink_(point, {fmt::format("it was lost {} times; the last time, {}", kAttempts,
                                  batch.why_lost(point))});
      } else {
        again.push_back(point);
      }
    }
    return again;
  }

  const Plan& plan_;
  const PointOptions& point_options_;
  const ClusterOptions& options_;
  const ResultSink& sink_;
  CacheEntry home_;  // locked, so that a second copy of this sweep waits for the first
  Slurm slurm_;
  std::vector<u32> attempts_;  // that were lost, by point
  std::set<std::string> told_reasons_;
  u32 silences_ = 0;
};

}  // namespace

int run_on_cluster(const Plan& plan, const PointOptions& point_options,
                   const ClusterOptions& options, const ResultSink& sink) {
  return ClusterRun(plan, point_options, options, sink).run();
}

}  // namespace warpsim::sweep
