#include "sim/check/written_memory.h"

#include "isa/exec/host_pages.h"

namespace warpsim::check {
namespace {

using Tracked = WrittenMemory::Tracked;
constexpr u32 kUnit = WrittenMemory::kUnit;

// As many of the bytes as lie in the address's unit.
u32 within_unit(const Tracked& memory, DeviceAddress address, u64 bytes) {
  return static_cast<u32>(std::min<u64>(bytes, kUnit - (address - memory.base) % kUnit));
}

void assign(Tracked& memory, DeviceAddress address, u32 count, ByteMask unwritten) {
  const u64 offset = address - memory.base;
  memory.write(address, count);
  memory.written[offset / kUnit] &= ~((unwritten & first_bytes(count)) << offset % kUnit);
}

void assign_all(Tracked& memory, DeviceAddress address, u64 bytes, bool is_written) {
  for (u64 done = 0; done < bytes;) {
    const u32 count = within_unit(memory, address + done, bytes - done);
    assign(memory, address + done, count, is_written ? 0 : first_bytes(count));
    done += count;
  }
}

// False if no page is left that nobody has touched.
bool mark_touched_pages(Tracked& memory) {
  const std::vector<bool> touched = touched_pages(memory.on_host, memory.bytes);
  if (std::ranges::all_of(touched, std::identity{})) return false;
  const u64 size = host_page_bytes();
  for (u64 page = 0; page < touched.size(); ++page) {
    if (!touched[page] || !memory.untouched_pages[page]) continue;
    memory.untouched_pages[page] = false;
    assign_all(memory, memory.base + page * size, std::min(size, memory.bytes - page * size), true);
  }
  return true;
}

}  // namespace

void WrittenMemory::track(const Allocation& allocation) {
  Tracked memory{allocation.base, allocation.bytes,
                 Zeroed<u16>(ceil_div<u64>(allocation.bytes, kUnit))};
  if (allocation.is_shared_with_host()) {
    memory.on_host = allocation.host;
    memory.untouched_pages.assign(ceil_div(allocation.bytes, host_page_bytes()), true);
    on_host_.push_back(allocation.base);
  }
  tracked_.insert_or_assign(allocation.base, std::move(memory));
}

Tracked* WrittenMemory::find(DeviceAddress address) {
  const auto after = tracked_.upper_bound(address);
  if (after == tracked_.begin()) return nullptr;
  Tracked& memory = std::prev(after)->second;
  return address - memory.base < memory.bytes ? &memory : nullptr;
}

void WrittenMemory::mark(DeviceAddress address, u64 bytes, bool is_written) {
  Tracked* memory = find(address);
  if (!memory) return;
  if (is_written && bytes == memory->bytes) {
    untrack(address);
  } else {
    assign_all(*memory, address, bytes, is_written);
  }
}

void WrittenMemory::copy(DeviceAddress to, DeviceAddress from, u64 bytes) {
  const Tracked* source = find(from);
  if (!source || source->on_host) {
    mark(to, bytes);
    return;
  }
  Tracked* target = find(to);
  for (u64 done = 0; target && done < bytes;) {
    const u32 count =
        within_unit(*source, from + done, within_unit(*target, to + done, bytes - done));
    assign(*target, to + done, count, source->unwritten(from + done, count));
    done += count;
  }
}

std::optional<u64> WrittenMemory::first_hole(DeviceAddress address, u64 bytes) {
  const Tracked* memory = find(address);
  if (!memory || memory->on_host) return std::nullopt;
  const u64 start = address - memory->base;
  for (u64 unit = ceil_div<u64>(start, kUnit); unit < (start + bytes) / kUnit; ++unit) {
    if (memory->written[unit] == 0) return unit * kUnit - start;
  }
  return std::nullopt;
}

void WrittenMemory::catch_up_with_host() {
  std::erase_if(on_host_, [&](DeviceAddress base) {
    Tracked* memory = find(base);
    if (memory && memory->on_host && mark_touched_pages(*memory)) return false;
    untrack(base);
    return true;
  });
}

}  // namespace warpsim::check
