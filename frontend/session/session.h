// A device whose launches become records. It runs in the user's process, or in warpsim itself.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "frontend/session/detail_recorder.h"
#include "frontend/session/explanations.h"
#include "frontend/session/record.h"
#include "frontend/session/repeats.h"
#include "frontend/session/settings.h"
#include "sim/device.h"

namespace warpsim {

// What ptxas made of a kernel for one architecture.
struct CubinFacts {
  u32 architecture = 0;  // 90 for sm_90
  u32 registers = 0;
};

// One thread at a time may use a session.
class Session {
 public:
  Session(Settings settings, RecordSink sink);

  Device& device() { return device_; }
  const Settings& settings() const { return settings_; }
  void emit(const Record& record) const { sink_(record); }

  // All three throw InputError. Their time counts in the next launch's `host_seconds`.
  LoadedModule load(std::string_view ptx, const std::string& file);
  // Links the units of relocatable device code. Each may have a limit on registers; 0 is none.
  LoadedModule load_linked(std::span<const std::string> units, const std::string& file,
                           std::span<const u32> register_limits = {});
  // Takes the mangled name. Warns, once, of what the kernel uses and the GPU lacks.
  const Program& kernel(LoadedModule& module, const std::string& name);

  // A launch with zeroed arguments, for the caller to shape and fill. A cubin that the simulated
  // GPU could run gives the register count, unless the settings say otherwise.
  Launch prepare(const Program& program, std::span<const CubinFacts> cubins) const;

  // Emits progress, the LaunchRecord and any Finding. Throws InputError if the GPU refuses.
  std::optional<Finding> run(const Launch& launch, std::span<Observer* const> observers = {});
  // Writes what kernels have printed to standard output.
  void flush_printed();
  std::string take_printed() { return std::exchange(printed_, {}); }
  const LaunchResult& latest_result() const { return latest_result_; }

 private:
  // Leaves the result in `latest_result_`.
  LaunchRecord run_as_chosen(Launch launch, const Watchers& watchers);

  Settings settings_;
  RecordSink sink_;
  Device device_;
  std::optional<DetailRecorder> details_;
  std::set<std::string> known_kernels_;
  Explanations explanations_;
  Repeats repeats_;
  LaunchResult latest_result_;
  std::string printed_;
  u64 launch_count_ = 0;
  f64 unreported_seconds_ = 0;
};

}  // namespace warpsim
