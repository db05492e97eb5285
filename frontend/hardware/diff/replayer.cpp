#include "frontend/hardware/diff/replayer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "frontend/hardware/recording/module_traits.h"
#include "frontend/text/wording.h"
#include "isa/lower/call_graph.h"

namespace warpsim::hardware {
namespace {

constexpr u64 kWorkspaceBytes = 8;  // grid_workspace in cooperative_groups/details/driver_abi.h

void fill_arguments(const RecordedLaunch& recorded, Launch& launch) {
  const std::vector<Parameter>& parameters = launch.program->parameters;
  if (!std::ranges::equal(parameters, recorded.arguments, {}, &Parameter::bytes,
                          &std::vector<std::byte>::size)) {
    throw InputError("its recorded arguments do not fit its parameters");
  }
  for (size_t i = 0; i < parameters.size(); ++i) {
    std::ranges::copy(recorded.arguments[i], launch.arguments.begin() + parameters[i].offset);
  }
}

}  // namespace

Replayer::Replayer(const Recording& recording, const Settings& settings)
    : recording_(recording), session_(settings, [this](const Record& record) {
        if (const auto* launch = std::get_if<LaunchRecord>(&record)) latest_record_ = *launch;
      }) {
  for (const RecordedLaunch& launch : recording.launches) {
    for (const RecordedBuffer& buffer : launch.buffers) {
      session_.device().memory().avoid(buffer.address, buffer.bytes);
    }
  }
}

Replay Replayer::run(const RecordedLaunch& recorded, const WriteListener& listener) {
  restore_memory(recorded);
  LoadedModule& module = module_of(recorded);
  const Launch launch = prepare(recorded, session_.kernel(module, recorded.kernel));
  const std::vector<ForeignPointer> pointers =
      translate_pointers(recording_.modules[recorded.module], module);

  Replay replay{&module.ptx(), launch.program};
  if (listener) {
    replay.result = run_watching_writes(session_.device(), launch, listener);
  } else {
    session_.run(launch);
    replay.result = session_.latest_result();
    replay.record = latest_record_;
  }
  for (const auto& [bytes, on_gpu, simulated] : pointers) {
    if (std::memcmp(bytes.data(), &simulated, bytes.size()) != 0) continue;
    std::memcpy(bytes.data(), &on_gpu, bytes.size());
  }
  return replay;
}

std::span<const std::byte> Replayer::contents(const RecordedBuffer& buffer) {
  return session_.device().memory().view(buffer.address, buffer.bytes);
}

void Replayer::restore_memory(const RecordedLaunch& recorded) {
  Device& device = session_.device();
  for (const DeviceAddress address : std::exchange(allocated_, {})) device.memory().free(address);
  for (const u64 handle : std::exchange(textures_, {})) device.textures().remove(handle);

  for (const RecordedBuffer& buffer : recorded.buffers) {
    if (!device.memory().place(buffer.address, buffer.bytes, buffer.name)) {
      throw InputError(
          fmt::format("its buffer of {} does not fit in the memory of {}, or the host's",
                      byte_size(buffer.bytes), device.gpu().name));
    }
    allocated_.push_back(buffer.address);
    recording_.chunks.read(buffer.before, device.memory().view(buffer.address, buffer.bytes));
  }
  for (const auto& [handle, texture] : recorded.textures) {
    device.textures().place(handle, texture);
    textures_.push_back(handle);
  }
}

LoadedModule& Replayer::module_of(const RecordedLaunch& recorded) {
  if (const auto found = modules_.find(recorded.module); found != modules_.end()) {
    return found->second;
  }
  const RecordedModule& module = recording_.modules[recorded.module];
  return modules_
      .emplace(recorded.module, session_.device().load(parse_units(module), module.variables))
      .first->second;
}

std::vector<Replayer::ForeignPointer> Replayer::translate_pointers(const RecordedModule& recorded,
                                                                   const LoadedModule& module) {
  std::vector<ForeignPointer> pointers;
  for (const ptx::Variable* variable : device_variables(module.ptx())) {
    const auto placed = recorded.variables.find(variable->name);
    if (placed == recorded.variables.end()) continue;
    for (const auto& [offset, symbol, addend] : variable->relocations) {
      ForeignPointer pointer{session_.device().memory().view(placed->second + offset, sizeof(u64))};
      if (recorded.variables.contains(symbol) || pointer.bytes.empty()) continue;
      pointer.simulated = module.variable(symbol).value_or(
                              lower::function_address(module.ptx(), symbol).value_or(0)) +
                          static_cast<u64>(addend);
      std::memcpy(&pointer.on_gpu, pointer.bytes.data(), sizeof(u64));
      std::memcpy(pointer.bytes.data(), &pointer.simulated, sizeof(u64));
      pointers.push_back(pointer);
    }
  }
  return pointers;
}

Launch Replayer::prepare(const RecordedLaunch& recorded, const Program& program) {
  const CubinFacts cubin{recording_.provenance.compute_capability, recorded.registers};
  Launch launch = session_.prepare(program, std::span(&cubin, recorded.registers > 0 ? 1 : 0));
  launch.grid = recorded.grid;
  launch.block = recorded.block;
  launch.dynamic_shared_bytes = recorded.dynamic_shared_bytes;
  fill_arguments(recorded, launch);

  const Gpu& gpu = session_.device().gpu();
  if (const std::optional<Refusal> refusal = refusal_of(gpu, launch)) {
    throw InputError(refusal->message);
  }
  if (!recorded.is_cooperative) return launch;
  const u64 room = u64{occupancy_of(gpu, launch.needs()).blocks_per_sm} * gpu.sm.count;
  if (launch.grid.count() > room) {
    throw InputError(
        fmt::format("all its blocks must run at once, and {} holds {}", gpu.name, room));
  }
  launch.grid_workspace = session_.device().memory().allocate(kWorkspaceBytes).value_or(0);
  allocated_.push_back(launch.grid_workspace);
  return launch;
}

}  // namespace warpsim::hardware
