#include "frontend/session/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <utility>

#include "frontend/host/platform.h"
#include "frontend/text/kernel_name.h"
#include "isa/exec/host_room.h"
#include "isa/ptx/link.h"
#include "isa/ptx/parser.h"
#include "sim/check/checker.h"
#include "sim/observe/warp_recorder.h"

namespace warpsim {
namespace {

constexpr f64 kFirstProgressSeconds = 1, kProgressIntervalSeconds = 0.25;

class Stopwatch {
 public:
  f64 seconds() const { return std::chrono::duration<f64>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

u64 room_on_host() {
  const u64 mebibytes =
      std::strtoull(environment_variable("WARPSIM_HOST_MIB").c_str(), nullptr, 10);
  if (mebibytes > 0) return std::min(mebibytes, u64{1} << 42) << 20;
  // The rest is for the simulator itself, and for the program's host half.
  return free_host_memory() / 8 * 7;
}

// A cubin runs on its own architecture and on later ones of the same major version.
bool runs_on(const CubinFacts& cubin, const Gpu& gpu) {
  const u32 capability = gpu.chip.compute_capability;
  return cubin.architecture / 10 == capability / 10 && cubin.architecture <= capability;
}

std::optional<Hotspot> find_hotspot(const Program& program, std::span<const u64> stalls) {
  struct Line {
    u64 cycles = 0;
    Pc worst = kNoPc;
  };
  std::map<std::pair<std::string_view, u32>, Line> lines;
  for (Pc pc = 0; pc < stalls.size(); ++pc) {
    if (stalls[pc] == 0) continue;
    const Place& place = program.origins[pc].source;
    Line& line = lines[{place.file, place.line}];
    line.cycles += stalls[pc];
    if (line.worst == kNoPc || stalls[pc] > stalls[line.worst]) line.worst = pc;
  }
  if (lines.empty()) return std::nullopt;
  const Line& hottest =
      std::ranges::max_element(lines, {}, [](const auto& at) { return at.second.cycles; })->second;
  return Hotspot{program.origins[hottest.worst], hottest.cycles,
                 program.assembly[hottest.worst].find("ld.local.spill") != std::string::npos};
}

RegisterCap register_cap(const Program& program, const Settings& settings) {
  if (program.register_limit == settings.gpu.registers.per_thread) return RegisterCap::Gpu;
  if (program.register_limit == settings.device.max_registers) return RegisterCap::Option;
  return program.max_threads || program.required_threads ? RegisterCap::LaunchBounds
                                                         : RegisterCap::Maxnreg;
}

TimelineRecord annotate(Timeline timeline, const Program& program) {
  TimelineRecord record{std::move(timeline)};
  for (const WarpTrack& track : record.timeline.warps) {
    for (const Span& span : track.spans) {
      if (span.pc == kNoPc || record.instructions.contains(span.pc)) continue;
      record.instructions[span.pc] = {program.origins[span.pc], program.assembly[span.pc],
                                      program.code[span.pc].action};
    }
  }
  return record;
}

bool is_chosen(const TimingChoice& choice, u64 launch, const std::string& mangled) {
  const auto holds_it = [&](const auto& run) { return run[0] <= launch && launch <= run[1]; };
  return (choice.launches.empty() || std::ranges::any_of(choice.launches, holds_it)) &&
         (choice.kernel.empty() || closeness_of_name(mangled, choice.kernel) > 0);
}

std::string read_lines(const Place& first, u32 last_line) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(first.file, ignored)) return {};
  std::ifstream file(first.file);
  std::string text;
  std::string line;
  for (u32 number = 1; number <= last_line && std::getline(file, line); ++number) {
    if (number >= first.line) text += line + '\n';
  }
  return text;
}

LaunchRecord describe(const Launch& launch, const LaunchResult& result) {
  const Program& program = *launch.program;
  return {
      .kernel = program.name,
      .grid = launch.grid,
      .block = launch.block,
      .dynamic_shared_bytes = launch.dynamic_shared_bytes,
      .footprint = {.registers = launch.cubin_registers.value_or(program.registers_per_thread),
                    .registers_from_cubin = launch.cubin_registers.has_value(),
                    .register_limit = program.register_limit,
                    .spilled_words = program.spilled_words,
                    .local_bytes = program.local_bytes,
                    .shared_bytes = program.shared_bytes + launch.dynamic_shared_bytes},
      .stopped = result.finding.has_value(),
      .cycles = result.cycles,
      .occupancy = result.occupancy,
      .sms_used = result.sms_used,
      .counters = result.counters,
      .hotspot = find_hotspot(program, result.stall_cycles_by_pc),
  };
}

}  // namespace

Session::Session(Settings settings, RecordSink sink)
    : settings_(std::move(settings)),
      sink_(std::move(sink)),
      device_(settings_.gpu, settings_.device),
      repeats_(settings_.gpu.launch.overhead) {
  static const u64 room = room_on_host();
  limit_host_room(room);
  if (settings_.detail) details_.emplace(settings_.gpu, *settings_.detail);
  if (check::Checker* checker = device_.checker()) checker->set_source_reader(read_lines);
}

LoadedModule Session::load(std::string_view ptx, const std::string& file) {
  const Stopwatch watch;
  LoadedModule module = device_.load(ptx::parse(ptx, file));
  if (details_) details_->remember_ptx(ptx, file);
  unreported_seconds_ += watch.seconds();
  return module;
}

LoadedModule Session::load_linked(std::span<const std::string> units, const std::string& file,
                                  std::span<const u32> register_limits) {
  const Stopwatch watch;
  std::vector<ptx::Module> parsed;
  for (const std::string& unit : units) parsed.push_back(ptx::parse(unit, file));
  for (size_t unit = 0; unit < register_limits.size(); ++unit) {
    for (ptx::Function& function : parsed.at(unit).functions) {
      if (function.max_registers == 0) function.max_registers = register_limits[unit];
    }
  }
  ptx::Module whole = units.size() == 1 ? std::move(parsed[0]) : ptx::link(std::move(parsed));
  LoadedModule module = device_.load(std::move(whole));
  if (details_ && units.size() == 1) details_->remember_ptx(units[0], file);
  unreported_seconds_ += watch.seconds();
  return module;
}

const Program& Session::kernel(LoadedModule& module, const std::string& name) {
  const Stopwatch watch;
  const Program& program = module.kernel(name);
  unreported_seconds_ += watch.seconds();
  if (known_kernels_.insert(name).second) {
    for (std::string& lack : missing_features(device_.gpu(), program)) {
      emit(Warning{std::move(lack)});
    }
    if (program.registers_per_thread > program.register_limit) {
      emit(
          Warning{fmt::format("the limit on registers is {0}, but the kernel cannot run with fewer "
                              "than {1}; it gets {1}",
                              program.register_limit, program.registers_per_thread)});
    }
  }
  return program;
}

Launch Session::prepare(const Program& program, std::span<const CubinFacts> cubins) const {
  Launch launch{.program = &program};
  launch.arguments.resize(program.parameter_bytes);
  if (settings_.ignore_cubin || settings_.device.max_registers != 0) return launch;
  u32 newest = 0;
  for (const CubinFacts& cubin : cubins) {
    if (runs_on(cubin, settings_.gpu) && cubin.architecture >= newest) {
      newest = cubin.architecture;
      launch.cubin_registers = cubin.registers;
    }
  }
  return launch;
}

void Session::flush_printed() {
  std::fwrite(printed_.data(), 1, printed_.size(), stdout);
  printed_.clear();
}

LaunchRecord Session::run_as_chosen(Launch launch, const Watchers& watchers) {
  // Whoever watches a launch needs all of it.
  const bool is_free = watchers.observers.empty() && !settings_.device.functional;
  const bool passed_over =
      is_free && !is_chosen(settings_.timing, launch_count_, launch.program->name);
  const bool samples = is_free && !passed_over && settings_.timing.samples;
  const bool has_model = samples && repeats_.has_model(launch);
  if (samples) launch.timing = Timing::Sample;
  if (passed_over || has_model) launch.timing = Timing::None;

  const LaunchResult result = device_.run(launch, watchers);
  printed_ += result.printed;
  latest_result_ = has_model && !result.finding ? repeats_.estimate(launch, result) : result;
  if (has_model && !result.finding && !repeats_.is_steady(launch)) {
    emit(
        Warning{"a launch did other work than the one that stood for it, so its estimate is rough; "
                "leave out --sample to time it"});
  }
  if (samples && !has_model) repeats_.note_timed(launch, result);
  LaunchRecord record = describe(launch, latest_result_);
  record.passed_over = passed_over;
  if (has_model || result.sampled_blocks > 0) record.sampled_blocks = result.sampled_blocks;
  return record;
}

std::optional<Finding> Session::run(const Launch& launch, std::span<Observer* const> observers) {
  const Stopwatch watch;
  f64 next_progress = kFirstProgressSeconds;
  std::optional<WarpRecorder> follower;
  const auto emit_history = [&](bool launch_is_over) {
    if (!follower) return;
    if (auto history = follower->take(launch_is_over)) emit(std::move(*history));
  };
  Watchers watchers;
  watchers.on_progress = [&](const Progress& progress) {
    emit_history(false);
    const f64 seconds = watch.seconds();
    if (seconds < next_progress) return;
    next_progress = seconds + kProgressIntervalSeconds;
    ProgressRecord record{launch.program->name, progress.blocks_done, launch.grid.count(),
                          progress.warp_instructions, seconds};
    if (progress.running_at != kNoPc)
      record.running_at = launch.program->origins[progress.running_at];
    emit(record);
  };
  const auto emit_finding = [&](Finding finding) {
    finding.kernel = launch.program->name;
    emit(std::move(finding));
  };
  watchers.on_finding = emit_finding;
  const bool explains =
      settings_.explains && settings_.explained_launch.value_or(launch_count_) == launch_count_;
  auto causes = explains ? explanations_.of(device_, launch, watchers) : std::nullopt;
  if (settings_.follow && settings_.follow->launch == launch_count_) {
    watchers.observers.push_back(&follower.emplace(launch, *settings_.follow));
  }
  std::optional<TimelineRecorder> recorder;
  if (settings_.timeline && settings_.timeline->launch == launch_count_) {
    watchers.observers.push_back(&recorder.emplace(settings_.timeline->window));
  }
  watchers.observers.insert(watchers.observers.end(), observers.begin(), observers.end());
  if (details_) details_->begin(launch_count_, *launch.program, watchers);

  LaunchRecord record = run_as_chosen(launch, watchers);

  const LaunchResult& result = latest_result_;
  record.index = launch_count_++;
  record.footprint.register_cap = register_cap(*launch.program, settings_);
  if (recorder) record.timeline = annotate(std::move(*recorder).finish(), *launch.program);
  if (explains && !causes && !result.finding)
    record.omission = explanations_.omission_of(launch, result.cycles);
  record.causes = std::move(causes);
  if (details_) record.detail = details_->finish();
  record.host_seconds = std::exchange(unreported_seconds_, 0) + watch.seconds();
  emit(std::move(record));
  if (result.finding) emit_finding(*result.finding);
  emit_history(true);
  return result.finding;
}

}  // namespace warpsim
