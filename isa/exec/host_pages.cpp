#include "isa/exec/host_pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include "isa/exec/host_room.h"

namespace warpsim {
namespace {

constexpr u64 kCacheLine = 64, kHugePage = u64{2} << 20;
constexpr u64 kLargestDense = u64{128} << 20;  // a larger array may well be touched sparsely
constexpr size_t kChunkBytes = 4 * kHugePage;

// AddressSanitizer sees an overrun only of an array that has an allocation of just its size.
#ifdef WARPSIM_SANITIZE
constexpr bool kIsSanitized = true;
#else
constexpr bool kIsSanitized = false;
#endif
constexpr size_t kLargestInChunk = kIsSanitized ? 0 : kChunkBytes / 8;

struct HostIsFull : std::bad_alloc {
  const char* what() const noexcept override {
    return "the host has no room for the registers and local memory of the threads that run at "
           "once; use fewer threads, smaller local arrays, or fewer SMs (--set sm.count=4)";
  }
};

std::shared_ptr<void> aligned_within(const std::shared_ptr<void>& memory, u64 alignment) {
  const auto address = reinterpret_cast<uintptr_t>(memory.get());
  return {memory,
          static_cast<std::byte*>(memory.get()) + (round_up<u64>(address, alignment) - address)};
}

}  // namespace

std::shared_ptr<void> map_pages(u64 bytes, void* wish) {
  void* pages = mmap(wish, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
#ifdef MADV_HUGEPAGE
  if (bytes <= kLargestDense + kHugePage) madvise(pages, bytes, MADV_HUGEPAGE);
#endif
  return {pages, [bytes](void* start) { munmap(start, bytes); }};
}

std::shared_ptr<void> zeroed_memory(u64 bytes) {
  if (bytes >= kHugePage) return aligned_within(map_pages(bytes + kHugePage), kHugePage);
  if (void* exact = nullptr; kIsSanitized && posix_memalign(&exact, kCacheLine, bytes) == 0)
    return {std::memset(exact, 0, bytes), std::free};
  return aligned_within({std::calloc(bytes + kCacheLine, 1), std::free}, kCacheLine);
}

u64 host_page_bytes() { return static_cast<u64>(sysconf(_SC_PAGESIZE)); }

std::vector<bool> touched_pages(void* start, u64 bytes) {
  std::vector<unsigned char> residence(ceil_div(bytes, host_page_bytes()));
  if (mincore(start, bytes, residence.data()) != 0) return {};
  std::vector<bool> touched(residence.size());
  for (size_t page = 0; page < residence.size(); ++page) touched[page] = (residence[page] & 1) != 0;
  return touched;
}

void Arena::reset() { used_ = 0; }

void* Arena::do_allocate(size_t bytes, size_t alignment) {
  if (bytes >= kLargestInChunk) {
    if (!claim_host_room(bytes)) throw HostIsFull();
    return std::pmr::new_delete_resource()->allocate(bytes, alignment);
  }
  const std::lock_guard lock(mutex_);
  // Whole lines, so that two threads never share one.
  size_t start = round_up(used_, std::max<size_t>(alignment, kCacheLine));
  if (start % kChunkBytes + bytes > kChunkBytes) start = round_up(start, kChunkBytes);
  if (start / kChunkBytes == chunks_.size()) {
    std::shared_ptr<void> chunk = backed(kChunkBytes, zeroed_memory(kChunkBytes));
    if (!chunk) throw HostIsFull();
    chunks_.push_back(std::move(chunk));
  }
  used_ = start + bytes;
  return static_cast<std::byte*>(chunks_[start / kChunkBytes].get()) + start % kChunkBytes;
}

void Arena::do_deallocate(void* start, size_t bytes, size_t alignment) {
  if (bytes < kLargestInChunk) return;
  std::pmr::new_delete_resource()->deallocate(start, bytes, alignment);
  release_host_room(bytes);
}

}  // namespace warpsim
