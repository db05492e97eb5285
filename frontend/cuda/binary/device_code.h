// What warpsim takes from the forms in which programs bring their kernels. Every function throws
// InputError for damaged data.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "isa/types.h"

namespace warpsim {

struct DeviceCode {
  // Adds whatever this is: PTX, what `to_text` made, a fat binary, a cubin, a host object or an
  // archive of those. A cubin has PTX only if it was built with -lineinfo or -G.
  void add(std::string_view image);
  void add_cubin(std::string_view cubin, u32 architecture);
  // For the units from `first_unit` on that have no limit yet.
  void limit_registers(size_t first_unit, u32 limit);

  // The units and their limits. One unit is still PTX that NVIDIA's driver takes.
  std::string to_text() const;

  std::vector<std::string> units;                       // of PTX, to be linked
  std::map<std::string, std::map<u32, u32>> registers;  // by kernel and architecture
  std::vector<u32> register_limits;                     // of the first units; 0 for none
};

// The whole of an image in a program's memory, of which only the start is known.
std::string_view image_at(const void* start);

// 90 for ".target sm_90"; 0 if it names none.
u32 target_of(std::string_view ptx);

}  // namespace warpsim
