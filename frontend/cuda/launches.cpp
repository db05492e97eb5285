#include "frontend/cuda/launches.h"

#include <fmt/core.h>

#include <cstring>

#include "frontend/cuda/api_error.h"
#include "frontend/cuda/parent_link.h"
#include "frontend/text/kernel_name.h"

namespace warpsim::cudart {
namespace {

std::string to_text(const dim3& shape) {
  if (shape.y == 1 && shape.z == 1) return std::to_string(shape.x);
  return fmt::format("({}, {}, {})", shape.x, shape.y, shape.z);
}

[[noreturn]] void refuse(const Program& program, const Configuration& asked, cudaError_t code,
                         const std::string& reason) {
  tell_parent(RefusedLaunch{program.name});
  throw ApiError(
      code, fmt::format("{} did not run with <<<{}, {}>>>: {}", demangle(program.name).signature,
                        to_text(asked.grid), to_text(asked.block), reason));
}

void check(const Gpu& gpu, const Kernel& kernel, const Configuration& asked, const Launch& launch) {
  if (asked.shared_bytes > INT32_MAX) {
    refuse(kernel.program, asked, cudaErrorInvalidValue,
           fmt::format("it asks for {} bytes of dynamic shared memory; is the size negative?",
                       asked.shared_bytes));
  }
  if (const std::optional<Refusal> refusal = refusal_of(gpu, launch)) {
    const bool lacks_registers = refusal->cause == Refusal::Cause::Registers;
    refuse(kernel.program, asked,
           lacks_registers ? cudaErrorLaunchOutOfResources : cudaErrorInvalidValue,
           refusal->message);
  }
  const u32 limit = dynamic_shared_limit(kernel, gpu);
  if (kernel.program.unsupported.empty() && asked.shared_bytes > limit) {
    refuse(kernel.program, asked, cudaErrorInvalidValue,
           fmt::format("it asks for {} bytes of dynamic shared memory, and its limit is {}; raise "
                       "that with cudaFuncSetAttribute and "
                       "cudaFuncAttributeMaxDynamicSharedMemorySize",
                       asked.shared_bytes, limit));
  }
}

void gather_arguments(void** arguments, Launch& launch) {
  for (const Parameter& parameter : launch.program->parameters) {
    require(arguments != nullptr && *arguments != nullptr,
            "the kernel has more parameters than there are arguments");
    std::memcpy(launch.arguments.data() + parameter.offset, *arguments++, parameter.bytes);
  }
}

void check_cooperation(const Gpu& gpu, const Configuration& asked, const Launch& launch) {
  const u64 room = u64{occupancy_of(gpu, launch.needs()).blocks_per_sm} * gpu.sm.count;
  if (launch.grid.count() <= room) return;
  refuse(*launch.program, asked, cudaErrorCooperativeLaunchTooLarge,
         fmt::format("all its blocks must run at once, and {} holds {}", gpu.name, room));
}

}  // namespace

KernelRun prepare_run(Context& context, const void* function, const Configuration& asked,
                      void** arguments) {
  const Kernel kernel = context.modules().kernel(function);
  Launch launch = context.session().prepare(kernel.program, kernel.cubins);
  launch.grid = {asked.grid.x, asked.grid.y, asked.grid.z};
  launch.block = {asked.block.x, asked.block.y, asked.block.z};
  launch.dynamic_shared_bytes = static_cast<u32>(asked.shared_bytes);
  check(context.gpu(), kernel, asked, launch);
  if (asked.is_cooperative) check_cooperation(context.gpu(), asked, launch);
  gather_arguments(arguments, launch);
  return {function, std::move(launch), asked.is_cooperative, kernel.module};
}

}  // namespace warpsim::cudart
