#include "frontend/cuda/modules.h"

#include <dlfcn.h>
#include <fatbinary_section.h>
#include <fmt/core.h>

#include <filesystem>

#include "frontend/cuda/api_error.h"
#include "frontend/cuda/binary/cures.h"
#include "frontend/cuda/binary/fat_binary.h"
#include "frontend/cuda/memory.h"
#include "sim/check/checker.h"

namespace warpsim::cudart {
namespace {

constexpr u32 kSharedBytesWithoutOptIn = 48 * 1024;

// The program or the library that holds the address.
std::string file_at(const void* address) {
  Dl_info found{};
  return dladdr(address, &found) && found.dli_fname ? found.dli_fname : "the program";
}

[[noreturn]] void refuse(const void* wrapper, const std::string& reason) {
  throw InputError(fmt::format("cannot simulate {}: {}", file_at(wrapper), reason));
}

// Relocatable code has its linked cubins where other code has all, and its PTX unit by unit.
std::vector<Image> ptx_units(const __fatBinC_Wrapper_t& wrapper) {
  std::vector<Image> units;
  const auto take = [&](const void* fat_binary) {
    const std::vector<Image> images = list_images(fat_binary_at(fat_binary));
    if (const Image* ptx = best_ptx(images)) units.push_back(*ptx);
  };
  if (wrapper.version == FATBINC_LINK_VERSION) {
    const auto* unit = static_cast<const void* const*>(wrapper.filename_or_fatbins);
    for (; unit && *unit; ++unit) take(*unit);
  } else {
    take(wrapper.data);
  }
  if (units.empty()) refuse(&wrapper, fmt::format("its kernels have no PTX; {}", kNoPtxCure));
  return units;
}

// What reports call PTX that is in no file: "saxpy.ptx".
std::string name_of(const Image& ptx, const void* wrapper) {
  const std::filesystem::path origin = ptx.source.empty() ? file_at(wrapper) : ptx.source;
  return origin.stem().string() + ".ptx";
}

std::pair<DeviceCode, std::string> unwrap(const void* wrapper) {
  const auto& binary = *static_cast<const __fatBinC_Wrapper_t*>(wrapper);
  if (binary.magic != FATBINC_MAGIC)
    refuse(wrapper, "its fat binary is not nvcc's; build it with nvcc 13");
  const std::vector<Image> units = ptx_units(binary);
  DeviceCode code;
  for (const Image& unit : units) code.units.push_back(unpack(unit));
  for (const Image& image : list_images(fat_binary_at(binary.data))) {
    if (image.kind == ImageKind::Cubin) code.add_cubin(unpack(image), image.architecture);
  }
  return {std::move(code), name_of(units.size() == 1 ? units[0] : Image{}, wrapper)};
}

}  // namespace

u32 default_shared_limit(const Gpu& gpu) {
  return std::min(gpu.shared.per_block, kSharedBytesWithoutOptIn);
}

u32 dynamic_shared_limit(const Kernel& kernel, const Gpu& gpu) {
  const u32 limit = default_shared_limit(gpu);
  return kernel.options.max_dynamic_shared_bytes.value_or(
      limit - std::min(limit, kernel.program.shared_bytes));
}

Kernel Modules::kernel(const void* host_function) {
  const auto kernel_of = [&](Module& module, ModuleId id, const std::string& name) {
    return Kernel{session_.kernel(module.code, name), module.cubins[name], module.ptx_architecture,
                  options_[id][name], module.shared_from_this()};
  };
  require(host_function != nullptr, "the kernel is null", cudaErrorInvalidDeviceFunction);
  if (const auto found = added_kernels_.find(host_function); found != added_kernels_.end()) {
    const Added& added = added_.at(found->second.first);
    return kernel_of(module_of(added), added.id, found->second.second);
  }
  const std::optional<Symbol> symbol = find_symbol(SymbolKind::Kernel, host_function);
  if (!symbol) {
    throw ApiError(cudaErrorInvalidResourceHandle,
                   "the function is not a __global__ one, or its module was unloaded");
  }
  return kernel_of(module_of(*symbol), symbol->module, symbol->name);
}

const Allocation& Modules::variable(const void* host_variable) {
  // The host passes a __managed__ variable by its true address.
  const Allocation* managed = session_.device().memory().find(address_of(host_variable));
  if (managed && managed->host == host_variable && !managed->name.empty()) return *managed;

  const std::optional<Symbol> symbol = find_symbol(SymbolKind::Variable, host_variable);
  const std::optional<DeviceAddress> address =
      symbol ? module_of(*symbol).code.variable(symbol->name) : std::nullopt;
  const Allocation* allocation = address ? session_.device().memory().find(*address) : nullptr;
  if (allocation) return *allocation;
  throw ApiError(cudaErrorInvalidSymbol,
                 "the symbol is not a __device__ or __constant__ variable; pass the variable "
                 "itself, with no & and no quotes");
}

void* Modules::add(DeviceCode code, const std::string& name) {
  Added added{std::move(code), name, new_module_id()};
  module_of(added);
  return const_cast<void*>(added_.add(std::move(added)));
}

void Modules::remove(const void* handle) {
  const Added& added = added_.at(handle);
  if (const auto module = loaded_.extract(added.id)) free_variables(*module.mapped());
  for (const auto& [name, kernel] : added.kernels) added_kernels_.erase(kernel);
  options_.erase(added.id);
  added_.remove(handle);
}

std::vector<std::string> Modules::kernels_in(const void* handle) {
  std::vector<std::string> names;
  for (const ptx::Function& function : module_of(added_.at(handle)).code.ptx().functions) {
    if (function.is_kernel && function.has_body) names.push_back(function.name);
  }
  return names;
}

void* Modules::kernel_in(const void* handle, const char* name) {
  require(name != nullptr, "the name is null");
  Added& added = added_.at(handle);
  if (!module_of(added).code.ptx().find_kernel(name)) {
    throw ApiError(cudaErrorSymbolNotFound,
                   fmt::format("{} has no kernel '{}'; a name is mangled unless it is extern \"C\"",
                               added.name, name));
  }
  void*& kernel = added.kernels[name];
  if (!kernel) added_kernels_[kernel = new_handle<void*>()] = {handle, name};
  return kernel;
}

const Allocation& Modules::variable_in(const void* handle, const char* name) {
  require(name != nullptr, "the name is null");
  const Added& added = added_.at(handle);
  const std::optional<DeviceAddress> address = module_of(added).code.variable(name);
  if (const Allocation* found = address ? session_.device().memory().find(*address) : nullptr)
    return *found;
  throw ApiError(cudaErrorSymbolNotFound, fmt::format("{} has no variable '{}'", added.name, name));
}

void Modules::bind_managed(ModuleId module) {
  bound_.insert(module);
  for (const auto& [pointer, symbol] : managed_variables()) {
    if (symbol.module != module) continue;
    *pointer = pointer_to(module_of(symbol).code.variable(symbol.name).value_or(0));
  }
}

void Modules::free_variables(const Module& module) {
  for (const ptx::Variable& variable : module.code.ptx().variables) {
    if (const auto address = module.code.variable(variable.name))
      session_.device().memory().free(*address);
  }
}

void Modules::unload_all() {
  for (const auto& [id, module] : loaded_) free_variables(*module);
  loaded_.clear();
  for (const ModuleId module : bound_) bind_managed(module);  // the host will not ask again
}

Modules::Module& Modules::module_of(const Symbol& symbol) {
  if (const auto found = loaded_.find(symbol.module); found != loaded_.end()) return *found->second;
  const auto [code, name] = unwrap(symbol.wrapper);
  return *loaded_.emplace(symbol.module, std::make_shared<Module>(session_, code, name))
              .first->second;
}

Modules::Module& Modules::module_of(const Added& added) {
  if (const auto found = loaded_.find(added.id); found != loaded_.end()) return *found->second;
  return *loaded_.emplace(added.id, std::make_shared<Module>(session_, added.code, added.name))
              .first->second;
}

Modules::Module::Module(Session& session, const DeviceCode& device_code, const std::string& name)
    : checker(session.device().checker()),
      code(session.load_linked(device_code.units, name, device_code.register_limits)),
      ptx_architecture(target_of(device_code.units.at(0))) {
  for (const auto& [kernel, counts] : device_code.registers) {
    for (const auto& [architecture, registers] : counts)
      cubins[kernel].push_back({architecture, registers});
  }
}

Modules::Module::~Module() {
  if (!checker) return;
  for (const auto& [name, program] : code.lowered_kernels()) checker->forget(program);
}

}  // namespace warpsim::cudart
