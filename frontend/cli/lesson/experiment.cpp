#include "frontend/cli/lesson/experiment.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "frontend/cli/binding.h"
#include "frontend/cli/kernel_launch.h"
#include "frontend/cli/shared_options.h"
#include "frontend/cli/values.h"
#include "frontend/text/kernel_name.h"
#include "frontend/text/wording.h"
#include "isa/exec/access.h"
#include "isa/text.h"

namespace warpsim::lesson {
namespace {

class FirstLoads final : public Observer {
 public:
  FirstLoads(const Program& program, Experiment& experiment)
      : program_(program), experiment_(experiment) {}

  bool watches(u32 sm) const override { return sm == 0; }

  void on_access(u32 /*sm*/, const MemoryAccess& event) override {
    const Access& access = *event.lanes;
    if (event.warp != 0 || program_.code[event.pc].action != Action::Load) return;
    if (access.space != Space::Global && access.space != Space::Shared) return;
    FirstLoad& load =
        access.space == Space::Global ? experiment_.global_load : experiment_.shared_load;
    if (!load.addresses.empty()) return;
    load.bytes = access.bytes;
    for (u32 lane = 0; lane < kWarpSize; ++lane) {
      if (access.lanes >> lane & 1) load.addresses.push_back(access.base + access.offsets[lane]);
    }
  }

 private:
  const Program& program_;
  Experiment& experiment_;
};

CommandLine read_options(std::span<const std::string> words) {
  std::vector<Option> options = kernel_launch_options();
  options.insert(
      options.end(),
      {kGpuOption, kSetOption, kMaxRegistersOption, {"launches", "N"}, {"texture", "SPEC"}});
  const CommandLine line({.name = "run", .groups = {{"", options}}}, words);
  if (const auto word = line.operand()) {
    throw InputError(fmt::format("'{}' follows no option", *word));
  }
  if (!line.has("kernel") || !line.has("block"))
    throw InputError("@run needs --kernel and --block");
  return line;
}

const Program& find_kernel(LoadedModule& module, const std::string& name) {
  std::vector<std::string> names;
  for (const ptx::Function& function : module.ptx().functions) {
    if (!function.is_kernel) continue;
    if (names.emplace_back(demangle(function.name).plain) == name) {
      return module.kernel(function.name);
    }
  }
  throw InputError(
      fmt::format("the lesson's PTX has no kernel '{}'{}", name, suggestion(name, names)));
}

// A row of floats that clamps and blends. Its handle takes the place of the argument "texture".
void make_texture(const std::string& spec, std::vector<Argument>& arguments, Device& device) {
  const Argument texels = parse_argument(spec, 0, device.memory().capacity());
  const auto address = device.memory().allocate(texels.bytes);
  if (!texels.is_buffer() || texels.type->name != "f32" || !address) {
    throw InputError("--texture needs a small buffer of f32, such as list:f32:10,20");
  }
  texels.fill(device.memory().view(*address, texels.bytes));
  const u64 handle = device.textures().add({.base = *address,
                                            .size = {static_cast<u32>(texels.bytes / sizeof(f32))},
                                            .pitch = texels.bytes,
                                            .filters = true});
  for (Argument& argument : arguments) {
    if (argument.name == "texture") argument.number = std::to_string(handle);
  }
}

Figures figures_of(const Gpu& gpu, const Launch& launch, const LaunchResult& result) {
  Figures figures;
  const auto add = [&](const char* name, auto value) { figures[name] = {static_cast<f64>(value)}; };
  add("sms", gpu.sm.count);
  add("sps", gpu.pipe(Pipe::Fp32).lanes);
  add("max_warps", gpu.sm.max_warps);
  add("max_blocks", gpu.sm.max_blocks);
  add("sm_registers", gpu.registers.per_sm);
  add("banks", gpu.shared.banks);
  add("arithmetic_latency", gpu.pipe(Pipe::Fp32).latency);
  add("memory_latency", gpu.dram.latency);

  add("blocks", launch.grid.count());
  add("threads", launch.block.count());
  add("warps", result.occupancy.warps_per_block);
  add("blocks_per_sm", result.occupancy.blocks_per_sm);
  add("warps_per_sm", result.occupancy.warps_per_sm());
  add("registers", launch.program->registers_per_thread);
  add("spills", launch.program->spilled_words);
  add("local_bytes", launch.program->local_bytes);

  const Counters& counters = result.counters;
  add("cycles", result.cycles - gpu.launch.overhead);
  add("sms_used", result.sms_used);
  add("busy", ratio(counters.sm_issuing_cycles, counters.sm_active_cycles));
  add("instructions", counters.warp_instructions);
  add("lanes", ratio(counters.thread_instructions, counters.warp_instructions));
  add("sp_cycles", counters.pipe_cycles[static_cast<u32>(Pipe::Fp32)]);
  add("divergent_branches", counters.divergent_branches);
  add("barrier_cycles", counters.cycles_in(WarpState::Barrier));
  add("loads", counters.global_loads.requests);
  add("load_sectors", counters.global_loads.sectors);
  add("load_bytes", counters.global_loads.bytes_wanted);
  add("local_accesses", counters.local_loads.requests + counters.local_stores.requests);
  add("shared_accesses", counters.shared_requests);
  add("shared_passes", counters.shared_wavefronts);
  add("constant_loads", counters.constant_requests);
  add("constant_passes", counters.constant_passes);
  return figures;
}

std::vector<f64> numbers_in(std::span<const std::byte> contents, const ElementType& type) {
  std::vector<f64> numbers;
  for (size_t at = 0; at < contents.size(); at += type.bytes) {
    numbers.push_back(std::strtod(type.format(&contents[at]).c_str(), nullptr));
  }
  return numbers;
}

}  // namespace

Experiment run_experiment(const Lesson& lesson, std::span<const std::string> options) {
  constexpr u64 kMostLaunches = 100;
  const CommandLine line = read_options(options);
  Session session(machine_settings(line), log_record);
  Device& device = session.device();
  LoadedModule module = session.load(lesson.ptx, lesson.file(".ptx"));
  const Program& program = find_kernel(module, line.value("kernel").value_or(""));

  KernelLaunch given(line, session);
  Launch& launch = given.launch;
  launch.program = &program;
  launch.arguments.resize(program.parameter_bytes);
  if (const auto spec = line.value("texture")) make_texture(*spec, given.arguments, device);
  given.contents = bind_arguments(given.arguments, launch, session);

  Experiment experiment{.gpu = device.gpu()};
  TimelineRecorder recorder({});
  FirstLoads loads(program, experiment);
  LaunchResult result;
  for (u64 left =
           parse_number("--launches", line.value("launches").value_or("1"), 1, kMostLaunches);
       left > 0; --left) {
    result = device.run(launch, left == 1 ? Watchers{{&recorder, &loads}} : Watchers{});
    if (const auto& finding = result.finding) {
      throw InputError(fmt::format("the kernel stopped at {}: {}",
                                   to_string(finding->origin.source), finding->message));
    }
  }

  experiment.cycles = result.cycles;
  experiment.sms_used = result.sms_used;
  experiment.timeline.timeline = std::move(recorder).finish();
  for (Pc pc = 0; pc < program.code.size(); ++pc) {
    experiment.timeline.instructions[pc] = {program.origins[pc], program.assembly[pc],
                                            program.code[pc].action};
  }
  experiment.figures = figures_of(device.gpu(), launch, result);
  for (size_t i = 0; i < given.arguments.size(); ++i) {
    const Argument& argument = given.arguments[i];
    // Only what has a name can be spoken of.
    if (!argument.spec.starts_with(argument.name + '=')) continue;
    if (experiment.figures.contains(argument.name)) {
      refuse_argument(argument, "every run has a figure of that name; choose another");
    }
    experiment.figures[argument.name] =
        argument.is_buffer() ? numbers_in(given.contents[i], *argument.type)
                             : std::vector{std::strtod(argument.number.c_str(), nullptr)};
  }
  return experiment;
}

}  // namespace warpsim::lesson
