#include "frontend/cli/sweep/slurm.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <sstream>

#include "frontend/cli/values.h"
#include "frontend/host/process.h"
#include "frontend/report/log.h"
#include "frontend/text/wording.h"
#include "isa/diagnostics.h"

namespace warpsim::sweep {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// From "JOB STATE CODES" in squeue(1).
constexpr std::array<std::string_view, 10> kLastStates = {
    "BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE", "FAILED",
    "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED",  "TIMEOUT"};

// With one of these, warpsim would lose sight of its job.
constexpr std::array<std::string_view, 11> kOwnOptions = {
    "-a", "--array", "-J",        "--job-name",  "-M",    "--clusters",
    "-W", "--wait",  "--requeue", "--test-only", "--wrap"};

void check_option(const std::string& option) {
  if (option.size() < 2 || option[0] != '-' || option == "--") {
    throw InputError(fmt::format(
        "--sbatch takes an option with its value in one word, as in --sbatch --time=30, not '{}'",
        printable(option)));
  }
  const std::string name = option.substr(0, option[1] == '-' ? option.find('=') : 2);
  if (std::ranges::count(kOwnOptions, name) > 0) {
    throw InputError(
        fmt::format("leave out --sbatch {}: warpsim could not follow such a job", name));
  }
}

// A profile's SQUEUE_PARTITION or SCANCEL_INTERACTIVE would hide or spare our jobs.
void unset_preferences() {
  Words names;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view text = *entry;
    if (text.starts_with("SQUEUE_") || text.starts_with("SCANCEL_")) {
      names.emplace_back(text.substr(0, text.find('=')));
    }
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

fs::path locate(const std::string& command) {
  if (const std::optional<fs::path> file = find_on_path(command)) return *file;
  throw InputError(fmt::format(
      "--slurm needs {} on PATH; run this on a cluster's login node, or leave out --slurm",
      command));
}

// Of "MaxArraySize    = 1001" or "max_array_tasks=500,".
std::optional<u64> setting(const std::string& config, std::string_view name) {
  const size_t at = config.find(name);
  if (at == std::string::npos) return std::nullopt;
  std::istringstream rest(config.substr(at + name.size()));
  char equals = 0;
  u64 value = 0;
  return rest >> equals >> value ? std::optional(value) : std::nullopt;
}

}  // namespace

bool Task::has_ended() const { return std::ranges::count(kLastStates, state) > 0; }

Slurm::Slurm(std::string job_name, Words options)
    : job_name_(std::move(job_name)), options_(std::move(options)) {
  std::ranges::for_each(options_, check_option);
  for (const char* command : {"sbatch", "squeue", "scancel", "scontrol"}) locate(command);
  unset_preferences();
}

size_t Slurm::most_tasks() const {
  constexpr u64 kDefaultSize = 1001;
  const std::string config = call("scontrol", {"show", "config"});
  const u64 size = setting(config, "\nMaxArraySize").value_or(kDefaultSize);
  const u64 most = std::min(size, setting(config, "max_array_tasks").value_or(size));
  if (most > 0) return most;
  throw InputError("this cluster allows no job arrays; run the sweep without --slurm, in one job");
}

std::string Slurm::submit(const fs::path& script, size_t tasks, u32 at_once) const {
  // sbatch is shown none of the user's text, since it would not leave it alone: it drops an
  // argument ":", refuses CRLF in a script, and expands '%' in the name of an output.
  const fs::path starter = scratch_.path() / "start.sh";
  replace_file(starter, "#!/bin/sh\nexec /bin/sh \"$1\"\n");
  const std::string throttle = at_once > 0 ? fmt::format("%{}", at_once) : "";
  Words words = {"--output=/dev/null", "--error=/dev/null"};
  words.insert(words.end(), options_.begin(), options_.end());
  // An option that lacks its value takes the first of these. The others must not be overridden.
  words.insert(words.end(),
               {"--open-mode=append", "--parsable", "--no-requeue", "--job-name=" + job_name_,
                fmt::format("--array=0-{}{}", tasks - 1, throttle), starter, script});
  const std::string id = split(call("sbatch", words), ";\n").front();
  if (!id.empty() && id.find_first_not_of("0123456789") == std::string::npos) return id;
  throw InputError("sbatch gave no job's id; see that each --sbatch has an option for a job");
}

std::vector<Task> Slurm::tasks() const {
  Words words = our_jobs();
  words.insert(words.end(),
               {"--noheader", "--all", "--array", "--states=all", "--format=%F|%K|%T|%r"});
  std::vector<Task> tasks;
  for (const std::string& line : split(call("squeue", words), "\n")) {
    const Words cells = split(line, "|");
    if (cells.size() >= 4) tasks.push_back({cells[0], cells[1], cells[2], cells[3]});
  }
  return tasks;
}

void Slurm::cancel() const { call("scancel", our_jobs()); }

Words Slurm::our_jobs() const {
  return {"--name=" + job_name_, fmt::format("--user={}", getuid())};
}

std::string Slurm::call(const std::string& command, Words arguments) const {
  log_verbose(printable(fmt::format("{} {}", command, fmt::join(arguments, " "))));
  const fs::path output = scratch_.path() / "output";
  const fs::path errors = scratch_.path() / "errors";
  fs::remove(errors);
  const Descriptor input(open("/dev/null", O_RDONLY | O_CLOEXEC));
  const Descriptor sink(open(output.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  if (!sink) fail_to("write " + output.string());
  const Ending ending = Process({.program = locate(command),
                                 .arguments = std::move(arguments),
                                 .output = errors,
                                 .standard_input = input.get(),
                                 .standard_output = sink.get()})
                            .wait();
  if (ending.interruption != 0) std::raise(ending.interruption);
  if (ending.status == 0) return contents_of(output).value_or("");
  Words said = split(contents_of(errors).value_or(""), "\n");
  std::erase(said, "");
  if (said.empty()) said = {fmt::format("it ended with status {}", ending.status)};
  throw InputError(printable(fmt::format("{} failed: {}", command, fmt::join(said, "; "))));
}

}  // namespace warpsim::sweep
