#include "isa/exec/host_room.h"

#include <atomic>
#include <limits>

namespace warpsim {
namespace {

std::atomic<u64> limit = std::numeric_limits<u64>::max();
std::atomic<u64> claimed = 0;

}  // namespace

void limit_host_room(u64 bytes) { limit = bytes; }

bool claim_host_room(u64 bytes) {
  for (u64 taken = claimed; taken <= limit && bytes <= limit - taken;) {
    if (claimed.compare_exchange_weak(taken, taken + bytes)) return true;
  }
  return false;
}

void release_host_room(u64 bytes) { claimed -= bytes; }

std::shared_ptr<void> backed(u64 bytes, const std::shared_ptr<void>& memory) {
  if (!memory || !claim_host_room(bytes)) return nullptr;
  return {memory.get(), [bytes, memory](void* /*start*/) { release_host_room(bytes); }};
}

}  // namespace warpsim
