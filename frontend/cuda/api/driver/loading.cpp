// Loading and linking code as the program runs. A library is a module that needs no context.
#include <fmt/core.h>

#include <cstring>
#include <filesystem>

#include "frontend/cuda/api/driver/frame.h"
#include "frontend/cuda/binary/cures.h"
#include "frontend/host/system.h"
#include "isa/ptx/parser.h"

using namespace warpsim;
using namespace warpsim::cudart;

void JitLog::write(std::string_view text) const {
  if (!buffer || room == 0) return;
  const size_t count = text.copy(buffer, room - 1);
  buffer[count] = '\0';
  *size = pointer_to(count);
}

namespace {

// The others steer ptxas, which does not run.
Linking with_options(unsigned count, const CUjit_option* options, void** values) {
  Linking linking;
  require(count == 0 || (options && values), "the options are null, and their number is not 0");
  for (unsigned i = 0; i < count; ++i) {
    const auto number = static_cast<unsigned>(address_of(values[i]));
    JitLog& log = options[i] < CU_JIT_ERROR_LOG_BUFFER ? linking.information : linking.errors;
    switch (options[i]) {
      case CU_JIT_MAX_REGISTERS:
        linking.max_registers = number;
        break;
      case CU_JIT_WALL_TIME:
        values[i] = nullptr;  // a float's 0
        break;
      case CU_JIT_INFO_LOG_BUFFER:
      case CU_JIT_ERROR_LOG_BUFFER:
        log.buffer = static_cast<char*>(values[i]);
        break;
      case CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES:
      case CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES:
        log.size = &values[i];
        log.room = number;
        break;
      default:
        require(options[i] < CU_JIT_NUM_OPTIONS, "there is no such option");
    }
  }
  linking.information.write("");
  linking.errors.write("");
  return linking;
}

// A program that compiles at run time expects to hear of bad code, so that is only a warning.
template <class Step>
auto logging_errors(const Linking& linking, Step step) {
  try {
    return step();
  } catch (const InputError& error) {
    linking.errors.write(error.what());
    throw ApiError(cudaErrorInvalidPtx, error.what());
  }
}

void add_image(Context& context, Linking& linking, std::string_view image, const std::string& name,
               u32 max_registers) {
  const size_t before = linking.code.units.size();
  logging_errors(linking, [&] { linking.code.add(image); });
  linking.code.limit_registers(before, max_registers != 0 ? max_registers : linking.max_registers);
  if (linking.code.units.size() > before) return;
  const std::string reason =
      fmt::format("cannot simulate {}: it has machine code and no PTX; {}", name, kCubinCure);
  linking.errors.write(reason);
  context.session().emit(Trouble{reason});
  throw ApiError(cudaErrorNoKernelImageForDevice);
}

std::string contents_at(const char* file) {
  require(file != nullptr, "the file's name is null");
  if (std::optional<std::string> contents = contents_of(file)) return std::move(*contents);
  throw ApiError(cudaErrorFileNotFound, fmt::format("cannot read {}", file));
}

template <class Handle>
Handle load(Context& context, Linking linking, std::string_view image, const std::string& name) {
  add_image(context, linking, image, name, 0);
  if (linking.code.units[0].find(".version") == std::string::npos)
    throw ApiError(cudaErrorInvalidKernelImage, name + " is not PTX, a cubin or a fat binary");
  const auto add = [&] { return context.modules().add(std::move(linking.code), name); };
  return static_cast<Handle>(logging_errors(linking, add));
}

template <class Handle>
Handle load_data(Context& context, Linking linking, const void* start) {
  static u64 count = 0;
  require(start != nullptr, "the image is null");
  const std::string_view image = logging_errors(linking, [&] { return image_at(start); });
  return load<Handle>(context, std::move(linking), image, fmt::format("module{}.ptx", ++count));
}

void link(Context& context, CUlinkState handle, CUjitInputType type, std::string_view image,
          const std::string& name, const Linking& own_options) {
  Linking& linking = context.driver.linkings.at(handle);
  require(type < CU_JIT_NUM_INPUT_TYPES, "there is no such type of input");
  if (type == CU_JIT_INPUT_NVVM) context.refuse("linking NVVM IR");
  if (type == CU_JIT_INPUT_PTX)
    logging_errors(linking, [&] { ptx::parse(image.substr(0, image.find('\0')), name); });
  add_image(context, linking, image, name, own_options.max_registers);
}

void tell_variable(Context& context, const void* module, const char* name, CUdeviceptr* address,
                   size_t* bytes) {
  require(address || bytes, "both pointers for its results are null");
  const Allocation& variable = context.modules().variable_in(module, name);
  if (address) *address = variable.base;
  if (bytes) *bytes = variable.bytes;
}

template <class Handle>
void list_kernels(Context& context, const void* module, Handle* handles, unsigned room) {
  const std::vector<std::string> names = context.modules().kernels_in(module);
  for (size_t i = 0; Handle & handle : list_at(handles, std::min<size_t>(room, names.size())))
    handle = static_cast<Handle>(context.modules().kernel_in(module, names[i++].c_str()));
}

}  // namespace

CUresult cuModuleLoad(CUmodule* module, const char* file) {
  return driver_call(__func__, [&](Context& context) {
    const std::string image = contents_at(file);
    result_at(module) = load<CUmodule>(context, {}, image, file);
  });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count,
                            CUjit_option* options, void** values) {
  return driver_call(__func__, [&](Context& context) {
    result_at(module) = load_data<CUmodule>(context, with_options(count, options, values), image);
  });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return driver_call(__func__, [&](Context& context) {
    result_at(module) = load_data<CUmodule>(context, {}, image);
  });
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
  return cuModuleLoadData(module, image);
}

CUresult cuModuleUnload(CUmodule module) {
  return driver_query(__func__, [&](Context& context) { context.modules().remove(module); });
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  return driver_query(__func__,
                      [&](Context& /*context*/) { result_at(mode) = CU_MODULE_LAZY_LOADING; });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return driver_call(__func__, [&](Context& context) {
    result_at(function) = static_cast<CUfunction>(context.modules().kernel_in(module, name));
  });
}

CUresult cuModuleGetFunctionCount(unsigned* count, CUmodule module) {
  return driver_query(__func__, [&](Context& context) {
    result_at(count) = static_cast<unsigned>(context.modules().kernels_in(module).size());
  });
}

CUresult cuModuleEnumerateFunctions(CUfunction* functions, unsigned room, CUmodule module) {
  return driver_query(__func__,
                      [&](Context& context) { list_kernels(context, module, functions, room); });
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr* address, size_t* bytes, CUmodule module,
                              const char* name) {
  return driver_call(
      __func__, [&](Context& context) { tell_variable(context, module, name, address, bytes); });
}

CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* options,
                           void** values, unsigned count, CUlibraryOption* /*hints*/,
                           void** /*hint_values*/, unsigned /*hint_count*/) {
  return driver_query(__func__, [&](Context& context) {
    result_at(library) = load_data<CUlibrary>(context, with_options(count, options, values), image);
  });
}

CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* file, CUjit_option* options,
                               void** values, unsigned count, CUlibraryOption* /*hints*/,
                               void** /*hint_values*/, unsigned /*hint_count*/) {
  return driver_query(__func__, [&](Context& context) {
    const std::string image = contents_at(file);
    result_at(library) =
        load<CUlibrary>(context, with_options(count, options, values), image, file);
  });
}

CUresult cuLibraryUnload(CUlibrary library) {
  return driver_query(__func__, [&](Context& context) { context.modules().remove(library); });
}

CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
  return driver_call(__func__, [&](Context& context) {
    context.modules().kernels_in(library);
    result_at(module) = reinterpret_cast<CUmodule>(library);
  });
}

CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
  return driver_query(__func__, [&](Context& context) {
    result_at(kernel) = static_cast<CUkernel>(context.modules().kernel_in(library, name));
  });
}

CUresult cuLibraryGetKernelCount(unsigned* count, CUlibrary library) {
  return cuModuleGetFunctionCount(count, reinterpret_cast<CUmodule>(library));
}

CUresult cuLibraryEnumerateKernels(CUkernel* kernels, unsigned room, CUlibrary library) {
  return driver_query(__func__,
                      [&](Context& context) { list_kernels(context, library, kernels, room); });
}

CUresult cuLibraryGetGlobal(CUdeviceptr* address, size_t* bytes, CUlibrary library,
                            const char* name) {
  return driver_call(
      __func__, [&](Context& context) { tell_variable(context, library, name, address, bytes); });
}

CUresult cuLibraryGetManaged(CUdeviceptr* address, size_t* bytes, CUlibrary library,
                             const char* name) {
  return driver_query(__func__, [&](Context& context) {
    require(context.modules().variable_in(library, name).is_shared_with_host(),
            "the variable is not managed", cudaErrorSymbolNotFound);
    tell_variable(context, library, name, address, bytes);
  });
}

CUresult cuLinkCreate_v2(unsigned count, CUjit_option* options, void** values,
                         CUlinkState* handle) {
  return driver_call(__func__, [&](Context& context) {
    result_at(handle) = context.driver.linkings.add(with_options(count, options, values));
  });
}

CUresult cuLinkAddData_v2(CUlinkState handle, CUjitInputType type, void* data, size_t bytes,
                          const char* name, unsigned count, CUjit_option* options, void** values) {
  return driver_query(__func__, [&](Context& context) {
    require(data != nullptr, "the data is null");
    link(context, handle, type, {static_cast<const char*>(data), bytes},
         name && *name != '\0' ? name : "the linker's input", with_options(count, options, values));
  });
}

CUresult cuLinkAddFile_v2(CUlinkState handle, CUjitInputType type, const char* file, unsigned count,
                          CUjit_option* options, void** values) {
  return driver_query(__func__, [&](Context& context) {
    const std::string image = contents_at(file);
    link(context, handle, type, image, file, with_options(count, options, values));
  });
}

// Where NVIDIA's gives a cubin, this gives text. The units are linked when that is loaded.
CUresult cuLinkComplete(CUlinkState handle, void** image, size_t* bytes) {
  return driver_query(__func__, [&](Context& context) {
    Linking& linking = context.driver.linkings.at(handle);
    linking.image = linking.code.to_text();
    result_at(image) = linking.image.data();
    if (bytes) *bytes = linking.image.size() + 1;
  });
}

CUresult cuLinkDestroy(CUlinkState handle) {
  return driver_query(__func__, [&](Context& context) { context.driver.linkings.remove(handle); });
}
