// A PTX module on a device. Kernels are lowered when they are first asked for.
#pragma once

#include <map>
#include <string>

#include "isa/exec/device_memory.h"
#include "isa/exec/program.h"
#include "isa/lower/target.h"
#include "isa/ptx/module.h"
#include "sim/gpus/gpu.h"

namespace warpsim {

// Variables that are in memory already, by name. Loading neither allocates nor initialises them.
using PlacedVariables = std::map<std::string, DeviceAddress>;

// What kernels are lowered for. Only those that are timed ever spill.
enum class Purpose : u8 { Timing, Results, Checking };

class LoadedModule {
 public:
  // `max_registers` is 0 for no limit but the GPU's.
  LoadedModule(ptx::Module module, const Gpu& gpu, DeviceMemory& memory, Purpose purpose,
               u32 max_registers, const PlacedVariables& placed);

  const ptx::Module& ptx() const { return module_; }

  // The address of a __device__ or __constant__ variable; DeviceMemory::find gives its size.
  std::optional<DeviceAddress> variable(const std::string& name) const;

  // Takes the mangled name. Throws InputError if there is no such kernel or if it is malformed.
  // The reference lasts as long as this module.
  const Program& kernel(const std::string& name);
  const std::map<std::string, Program>& lowered_kernels() const { return kernels_; }

 private:
  void allocate_variables(DeviceMemory& memory, const PlacedVariables& placed);
  u32 register_limit(const ptx::Function& kernel) const;

  ptx::Module module_;
  const Gpu* gpu_;
  lower::Target target_;
  u32 max_registers_;
  std::map<std::string, Program> kernels_;
};

}  // namespace warpsim
