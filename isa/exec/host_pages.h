// Host memory in huge pages, where the system has them. The simulator's state is tens of megabytes
// that it visits in turn, so with small pages much of its time would go to the host's TLB.
#pragma once

#include <memory>
#include <memory_resource>
#include <mutex>
#include <vector>

#include "isa/types.h"

namespace warpsim {

// Zeroed, and at `wish` if that is free. Null if the host has no room. Untouched pages cost
// nothing.
std::shared_ptr<void> map_pages(u64 bytes, void* wish = nullptr);
// Likewise, of any size, and aligned to a line of the host's cache.
std::shared_ptr<void> zeroed_memory(u64 bytes);

u64 host_page_bytes();
// A flag for each page from `start`, which must begin one. Empty if the system cannot tell.
std::vector<bool> touched_pages(void* start, u64 bytes);

// For what lives as long as a launch. Any thread may allocate.
class Arena : public std::pmr::memory_resource {
 public:
  // Takes back all that it gave, and keeps the pages for the next launch.
  void reset();

 private:
  void* do_allocate(size_t bytes, size_t alignment) override;
  void do_deallocate(void* start, size_t bytes, size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::mutex mutex_;
  std::vector<std::shared_ptr<void>> chunks_;
  size_t used_ = 0;  // bytes, as if the chunks lay end to end
};

// An array of plain values that starts with whatever its memory held.
template <class T>
class Uninitialized {
 public:
  Uninitialized(size_t count, std::pmr::memory_resource* storage)
      : allocator_(storage), count_(count), values_(allocator_.allocate(count)) {}
  Uninitialized(const Uninitialized&) = delete;
  Uninitialized& operator=(const Uninitialized&) = delete;
  ~Uninitialized() { allocator_.deallocate(values_, count_); }

  T* data() const { return values_; }
  size_t size() const { return count_; }
  T& operator[](size_t index) const { return values_[index]; }

 private:
  std::pmr::polymorphic_allocator<T> allocator_;
  size_t count_;
  T* values_;
};

}  // namespace warpsim
