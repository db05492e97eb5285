// The program's kernels and variables on the device. A module that nvcc's code has registered is
// unpacked and parsed when the program first uses something in it.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "frontend/cuda/binary/device_code.h"
#include "frontend/cuda/handles.h"
#include "frontend/cuda/registry.h"
#include "frontend/session/session.h"

namespace warpsim::cudart {

// What cuLaunchGrid will launch with.
struct PendingLaunch {
  Dim3 block;
  u32 shared_bytes = 0;
  std::vector<std::byte> arguments;
  size_t argument_bytes = 0;
};

// What cudaFuncSetAttribute and its kin set.
struct KernelOptions {
  PendingLaunch pending;
  std::optional<u32> max_dynamic_shared_bytes;
  int carve_out_percent = -1;  // no preference
};

struct Kernel {
  const Program& program;
  std::span<const CubinFacts> cubins;
  u32 ptx_architecture = 0;
  KernelOptions& options;
  std::shared_ptr<const void> module;  // keeps the program, even if the module is unloaded
};

// The dynamic shared memory that a launch may ask for.
u32 dynamic_shared_limit(const Kernel& kernel, const Gpu& gpu);
// All the shared memory that a block may have, unless its kernel opts in to more.
u32 default_shared_limit(const Gpu& gpu);

class Modules {
 public:
  explicit Modules(Session& session) : session_(session) {}

  // Both throw ApiError for an address that stands for no such thing, and InputError for a module
  // that warpsim cannot use. Their results last until the module is unloaded.
  Kernel kernel(const void* host_function);
  const Allocation& variable(const void* host_variable);

  // For modules that the program loads itself. `kernel` takes the handles of their kernels too.
  void* add(DeviceCode code, const std::string& name);
  void remove(const void* handle);
  std::vector<std::string> kernels_in(const void* handle);
  void* kernel_in(const void* handle, const char* name);
  const Allocation& variable_in(const void* handle, const char* name);

  // Points the host's pointers at the module's __managed__ variables.
  void bind_managed(ModuleId module);

  // Variables get their initial values back when they are next used. Kernels keep their options.
  void unload_all();

 private:
  struct Module : std::enable_shared_from_this<Module> {
    Module(Session& session, const DeviceCode& device_code, const std::string& name);
    ~Module();

    check::Checker* checker;
    LoadedModule code;
    u32 ptx_architecture = 0;
    std::map<std::string, std::vector<CubinFacts>> cubins;  // by kernel
  };

  struct Added {
    DeviceCode code;
    std::string name;
    ModuleId id = 0;
    std::map<std::string, void*> kernels;  // the handles given out
  };

  Module& module_of(const Symbol& symbol);
  Module& module_of(const Added& added);
  void free_variables(const Module& module);

  Session& session_;
  std::map<ModuleId, std::shared_ptr<Module>> loaded_;
  HandleTable<const void*, Added> added_{"module", cudaErrorInvalidResourceHandle};
  std::map<const void*, std::pair<const void*, std::string>> added_kernels_;  // module and name
  std::set<ModuleId> bound_;
  std::map<ModuleId, std::map<std::string, KernelOptions>> options_;  // by kernel
};

}  // namespace warpsim::cudart
