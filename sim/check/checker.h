// The engine of `check`: runs launches functionally, on one thread, and reports what a GPU hides.
#pragma once

#include <map>
#include <random>

#include "sim/check/departures.h"
#include "sim/check/heap_blocks.h"
#include "sim/check/written_memory.h"
#include "sim/device.h"

namespace warpsim {
struct Grid;
}

namespace warpsim::check {

struct KernelChecks;

class Checker {
 public:
  Checker(DeviceMemory& memory, std::optional<u64> schedule_seed);
  ~Checker();

  void set_source_reader(SourceReader reader) { read_source_ = std::move(reader); }

  // Takes a program that was lowered for checking.
  void run(const Grid& grid, const Watchers& watchers, LaunchResult& result);

  // The host's side tells what it does to memory. An allocation that it keeps quiet about counts as
  // written.
  void note_allocation(DeviceAddress base);
  // So that an index that is far too large does not land in the next allocation.
  void leave_gap_after(DeviceAddress base);
  WrittenMemory& written() { return written_; }
  // The sizes of the blocks that malloc in a kernel has handed out, and that were not freed.
  std::vector<u64> unfreed() const { return heap_.unfreed(); }
  // Call before a program that it may have run is destroyed.
  void forget(const Program& program);
  // For when all memory has been freed.
  void reset();

 private:
  DeviceMemory& memory_;
  std::optional<std::mt19937_64> random_;
  SourceReader read_source_;
  WrittenMemory written_;
  HeapBlocks heap_;
  std::map<const Program*, std::unique_ptr<KernelChecks>> kernels_;
};

}  // namespace warpsim::check
