#include "tests/fuzz/any_kernel.h"

#include <cstring>

#include "isa/exec/host_room.h"
#include "isa/ptx/parser.h"
#include "sim/check/checker.h"
#include "sim/device.h"
#include "tests/fuzz/small_gpu.h"

namespace warpsim::test {
namespace {

constexpr u32 kBufferBytes = 4096;
constexpr u64 kMostInstructions = 1000;
constexpr u64 kMostHostBytes = u64{1} << 30;

struct Way {
  Gpu gpu;
  DeviceOptions options;
};

DeviceAddress make_buffer(Device& device, u32 position) {
  const auto address = device.memory().allocate(kBufferBytes);
  if (!address) return 0;
  if (device.checker() && position == 2) device.checker()->note_allocation(*address);
  device.textures().place(*address, {.base = *address,
                                     .size = {4, 4, 12},
                                     .pitch = 64,
                                     .channels = position % 2 == 0 ? 1U : 4U,
                                     .filters = position % 2 == 1,
                                     .normalized_coordinates = position % 2 == 1});
  return *address;
}

Launch launch_of(const Program& program, Device& device) {
  Launch launch{.program = &program, .grid = {2}, .block = {64}, .dynamic_shared_bytes = 256};
  launch.arguments.resize(program.parameter_bytes);
  for (u32 position = 0; const Parameter& parameter : program.parameters) {
    if (parameter.bytes != sizeof(u32) && parameter.bytes != sizeof(u64)) continue;
    const u64 value = parameter.bytes == sizeof(u64) ? make_buffer(device, position++) : 8;
    std::memcpy(&launch.arguments[parameter.offset], &value, parameter.bytes);
  }
  return launch;
}

}  // namespace

std::vector<Finding> run_any_kernels(std::string_view ptx, u32 way) {
  static const std::array<Way, kWaysToRun> ways = {
      {{small_gpu("h100"), {.functional = true}},
       {small_gpu("h100"), {.checks = true, .schedule_seed = 1}},
       {small_gpu("h100")},
       {small_gpu("fermi"), {.max_registers = 12}},
       {small_gpu("g80")}}};
  ptx::Module parsed = ptx::parse(ptx, "k.ptx");
  DeviceOptions options = ways.at(way).options;
  options.max_instructions = kMostInstructions;
  limit_host_room(kMostHostBytes);
  Device device(ways.at(way).gpu, options);
  device.heap().reset(kBufferBytes);
  LoadedModule module = device.load(std::move(parsed));

  std::vector<Finding> findings;
  for (const ptx::Function& function : module.ptx().functions) {
    if (!function.is_kernel || !function.has_body) continue;
    const LaunchResult result = device.run(launch_of(module.kernel(function.name), device),
                                           {.on_finding = [](const Finding& /*finding*/) {}});
    if (result.finding) findings.push_back(*result.finding);
  }
  return findings;
}

}  // namespace warpsim::test
