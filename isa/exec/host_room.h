// Keeps the simulated memory within what the host can back. A system may grant more than it has,
// and kill the process that then touches it.
#pragma once

#include <memory>

#include "isa/types.h"

namespace warpsim {

// For all claims together. Until it is called there is no limit.
void limit_host_room(u64 bytes);

// False if the claim would pass the limit. Any thread may call these.
bool claim_host_room(u64 bytes);
void release_host_room(u64 bytes);

// The same memory, which counts against the host's room for as long as it lives; or null.
std::shared_ptr<void> backed(u64 bytes, const std::shared_ptr<void>& memory);

}  // namespace warpsim
