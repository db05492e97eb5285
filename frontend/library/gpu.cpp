#include <fmt/format.h>

#include <list>

#include "frontend/host/system.h"
#include "frontend/library/warp_watcher.h"
#include "frontend/report/metrics.h"
#include "frontend/session/floating_point_mode.h"
#include "frontend/session/session.h"
#include "frontend/text/text_encoding.h"
#include "isa/text.h"
#include "sim/gpus/gpu_file.h"

namespace warpsim::api {
namespace {

template <class Work>
auto guarded(Work work) {
  const DefaultFloatingPoint mode;
  try {
    return work();
  } catch (const InputError& error) {
    throw Error(error.what());
  }
}

std::string text_in(const std::filesystem::path& file) {
  if (std::optional<std::string> bytes = contents_of(file)) return to_utf8(std::move(*bytes));
  throw Error(fmt::format("cannot read {}; check its name", file.string()));
}

Settings settings_of(const Options& options) {
  const std::string name = lower_case(options.gpu);
  return {.gpu = name.ends_with(".toml")
                     ? parse_gpu(text_in(options.gpu), options.gpu, options.settings)
                     : built_in_gpu(name, options.settings),
          .device = {.jobs = options.jobs,
                     .functional = options.functional,
                     .cold_caches = options.cold_caches}};
}

void bind_arguments(std::span<const Argument> arguments, warpsim::Launch& launch) {
  const Program& program = *launch.program;
  if (arguments.size() != program.parameters.size()) {
    throw Error(fmt::format("{} takes {} arguments, and was given {}", program.name,
                            program.parameters.size(), arguments.size()));
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = program.parameters[i];
    if (arguments[i].bytes.size() != parameter.bytes) {
      throw Error(fmt::format("argument {} of {} must have {} bytes, and has {}", i, program.name,
                              parameter.bytes, arguments[i].bytes.size()));
    }
    std::ranges::copy(arguments[i].bytes, launch.arguments.begin() + parameter.offset);
  }
}

Fault fault_of(const Finding& finding, std::string printed) {
  const Place& place = finding.origin.source;
  Fault fault(fmt::format("{}: {}{}", to_string(place), finding.message,
                          finding.culprit.empty() ? "" : " (in " + finding.culprit + ")"));
  fault.kind = to_string(finding.kind);
  fault.file = place.file;
  fault.line = place.line;
  fault.printed = std::move(printed);
  return fault;
}

}  // namespace

struct Gpu::State {
  explicit State(const Options& options)
      : session(settings_of(options), [this](const Record& record) { take(record); }) {}

  void take(const Record& record) {
    if (const auto* launch = std::get_if<LaunchRecord>(&record)) latest = *launch;
    if (const auto* warning = std::get_if<Warning>(&record)) warnings.push_back(warning->message);
  }

  const Program& kernel(const std::string& name) {
    std::vector<std::string> known;
    for (LoadedModule& module : modules) {
      std::map<size_t, std::vector<std::string>> by_closeness = {{1, {}}};
      for (const ptx::Function& function : module.ptx().functions) {
        if (!function.is_kernel || !function.has_body) continue;
        known.push_back(demangle(function.name).plain);
        by_closeness[closeness_of_name(function.name, name)].push_back(function.name);
      }
      const std::vector<std::string>& matches = by_closeness.rbegin()->second;
      if (matches.size() == 1) return session.kernel(module, matches[0]);
      if (!matches.empty())
        throw Error(fmt::format("name one of the kernels {}", fmt::join(matches, ", ")));
    }
    throw Error(fmt::format("no loaded module has a kernel '{}'{}", name, suggestion(name, known)));
  }

  Result result() {
    const Settings& settings = session.settings();
    const LaunchReport report = analyze(latest, settings.gpu, !settings.device.functional);
    Result result{.cycles = latest.cycles,
                  .warp_instructions = latest.counters.warp_instructions,
                  .bound = report.bound,
                  .printed = session.take_printed(),
                  .warnings = std::exchange(warnings, {})};
    for (const Metric& metric : metrics_of(report, settings.gpu))
      result.metrics[metric.name] =
          std::visit([](auto value) { return static_cast<f64>(value); }, metric.value);
    return result;
  }

  Session session;
  std::list<LoadedModule> modules;  // the latest first
  LaunchRecord latest;
  std::vector<std::string> warnings;
};

Gpu::Gpu(const Options& options)
    : state_(guarded([&] { return std::make_unique<State>(options); })) {}
Gpu::Gpu(Gpu&& other) noexcept = default;
Gpu& Gpu::operator=(Gpu&& other) noexcept = default;
Gpu::~Gpu() = default;

void Gpu::load_ptx(std::string_view text, const std::string& name) {
  guarded([&] { state_->modules.push_front(state_->session.load(text, name)); });
}

void Gpu::load_ptx_file(const std::filesystem::path& file) { load_ptx(text_in(file), file); }

Buffer Gpu::variable(const std::string& name) {
  for (const LoadedModule& module : state_->modules) {
    const Allocation* found =
        state_->session.device().memory().find(module.variable(name).value_or(0));
    if (found) return {found->base, found->bytes};
  }
  throw Error(fmt::format("no loaded module has a variable '{}'", name));
}

Buffer Gpu::allocate(std::uint64_t bytes) {
  if (const auto address = state_->session.device().memory().allocate(bytes))
    return {*address, bytes};
  throw Error(fmt::format("there is no room for {} more bytes on the GPU, or on the host", bytes));
}

void Gpu::free(const Buffer& buffer) {
  if (!state_->session.device().memory().free(buffer.address))
    throw Error("the buffer was never allocated, or has been freed");
}

std::span<std::byte> Gpu::bytes_of(const Buffer& buffer) {
  const auto bytes = state_->session.device().memory().view(buffer.address, buffer.bytes);
  if (bytes.size() != buffer.bytes) throw Error("the buffer lies in no allocation of this GPU");
  return bytes;
}

Result Gpu::launch(const Launch& launch) {
  return guarded([&] {
    Session& session = state_->session;
    const bool is_watched = launch.observer || launch.policy;
    if (is_watched && session.settings().device.functional)
      throw Error("an observer or a policy needs the timing model; leave out `functional`");
    warpsim::Launch prepared = session.prepare(state_->kernel(launch.kernel), {});
    prepared.grid = {launch.grid.x, launch.grid.y, launch.grid.z};
    prepared.block = {launch.block.x, launch.block.y, launch.block.z};
    prepared.dynamic_shared_bytes = launch.shared_bytes;
    bind_arguments(launch.arguments, prepared);

    std::optional<WarpWatcher> watcher;
    std::optional<PolicyPicker> picker;
    std::vector<warpsim::Observer*> observers;
    if (is_watched) {
      const warpsim::Gpu& gpu = session.settings().gpu;
      observers.push_back(&watcher.emplace(gpu, *prepared.program, launch.observer));
      if (launch.policy) observers.push_back(&picker.emplace(gpu, *watcher, launch.policy));
    }
    if (const std::optional<Finding> finding = session.run(prepared, observers))
      throw fault_of(*finding, session.take_printed());
    return state_->result();
  });
}

}  // namespace warpsim::api
