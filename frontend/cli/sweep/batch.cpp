#include "frontend/cli/sweep/batch.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/cli/sweep/shell_words.h"
#include "frontend/cli/values.h"
#include "frontend/host/build_cache.h"
#include "frontend/host/platform.h"
#include "frontend/text/wording.h"
#include "isa/text.h"

namespace warpsim::sweep {
namespace {

namespace fs = std::filesystem;

constexpr const char* kScriptName = "task.sh";
constexpr std::string_view kScript = R"(set -- {words}
folder=$1 warpsim=$3
exec >"$folder/task-$SLURM_ARRAY_TASK_ID" 2>&1
export WARPSIM_CACHE_DIR="$4"
cd "$2" || exit
shift 4
case $SLURM_ARRAY_TASK_ID in
{shares}esac
for point in $points; do
  "$warpsim" sweep --point "$point" --jobs "${{SLURM_CPUS_PER_TASK:-1}}" "$@" \
    >"$folder/$point.answer" 2>"$folder/$point.log"
done
)";

std::string last_line_of(const fs::path& file) {
  return clipped(printable(split(trimmed(contents_of(file).value_or("")), "\n").back()), 200);
}

}  // namespace

Batch::Batch(fs::path folder, std::vector<size_t> points, size_t most_tasks,
             std::span<const std::string> sweep_words)
    : folder_(std::move(folder)),
      points_(std::move(points)),
      tasks_(std::min(points_.size(), most_tasks)),
      unanswered_(points_.begin(), points_.end()) {
  fs::create_directories(folder_);
  replace_file(folder_ / kScriptName, script(sweep_words));
}

std::string Batch::script(std::span<const std::string> sweep_words) const {
  std::vector<std::string> words = {folder_, fs::current_path(), own_program(), cache_folder()};
  words.insert(words.end(), sweep_words.begin(), sweep_words.end());
  std::string shares;
  for (size_t task = 0; task < tasks_; ++task) {
    std::string share;
    for (size_t at = task; at < points_.size(); at += tasks_) {
      share += fmt::format(" {}", points_[at]);
    }
    shares += fmt::format("  {}) points='{}' ;;\n", task, share.substr(1));
  }
  return fmt::format(kScript, fmt::arg("words", for_shell(words)), fmt::arg("shares", shares));
}

const std::string& Batch::submit(const Slurm& slurm, u32 at_once) {
  job_ = slurm.submit(folder_ / kScriptName, tasks_, at_once);
  return job_;
}

WorkerFiles Batch::files_of(size_t point) const {
  return {folder_ / fmt::format("{}.answer", point), folder_ / fmt::format("{}.log", point)};
}

void Batch::note(std::span<const Task> tasks) {
  for (const Task& task : tasks) {
    if (task.job == job_ && task.has_ended()) states_[task.index] = task.state;
  }
}

void Batch::collect(const ResultSink& sink) {
  // One listing is cheaper than many lookups, and NFS may remember that a name was missing.
  const std::set<fs::path> present(fs::directory_iterator(folder_), {});
  std::erase_if(unanswered_, [&](size_t point) {
    const WorkerFiles files = files_of(point);
    std::optional<Result> result = present.contains(files.answer) ? files.result() : std::nullopt;
    if (!result || result->killed) return false;
    sink(point, std::move(*result));
    return true;
  });
}

bool Batch::has_started(size_t point) const { return fs::exists(files_of(point).answer); }

std::string Batch::why_lost(size_t point) const {
  const std::string task =
      std::to_string((std::ranges::lower_bound(points_, point) - points_.begin()) % tasks_);
  const std::string state = states_.contains(task) ? states_.at(task) : "";
  const std::string ending = state.empty() ? "its task ended" : "its task ended as " + state;
  const fs::path output = folder_ / ("task-" + task);
  if (state == "FAILED" && !fs::exists(output)) {
    return ending + " and left no file; set WARPSIM_CACHE_DIR to a folder that the nodes share";
  }
  const std::optional<Result> killed = files_of(point).result();
  if (killed && (state == "COMPLETED" || state == "FAILED")) return killed->failure;
  std::string said = last_line_of(files_of(point).log);
  if (said.empty()) said = last_line_of(output);
  return said.empty() ? ending : ending + ", after printing: " + said;
}

}  // namespace warpsim::sweep
