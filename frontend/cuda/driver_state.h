// What only the driver API sees. All contexts stand for the one device, and share its memory.
#pragma once

#include <cuda.h>

#include "frontend/cuda/binary/device_code.h"
#include "frontend/cuda/handles.h"

namespace warpsim::cudart {

// Set during a call of the driver API, which may be made of calls of the runtime's.
inline thread_local const char* driver_function = nullptr;
// Such a thread has the primary context, unless it has chosen another.
inline thread_local bool thread_uses_runtime = false;

// A JIT option's buffer for text, and where its size is kept.
struct JitLog {
  void write(std::string_view text) const;

  char* buffer = nullptr;
  void** size = nullptr;
  size_t room = 0;
};

struct Linking {
  DeviceCode code;
  u32 max_registers = 0;  // for the inputs that set none; 0 for no limit
  JitLog information, errors;
  std::string image;  // the result
};

struct DriverContext {
  unsigned flags = 0;
  unsigned users = 0;
};

// It outlasts a reset of the device.
struct DriverState {
  bool is_initialised = false, has_runtime = false;
  HandleTable<CUcontext, DriverContext> contexts{"context", cudaErrorDeviceUninitialized};
  CUcontext primary = contexts.add();
  HandleTable<CUlinkState, Linking> linkings{"linker", cudaErrorInvalidResourceHandle};
};

}  // namespace warpsim::cudart
