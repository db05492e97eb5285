// warpsim as a library: load PTX, allocate, launch, read counters, watch warps and schedule them.
// docs/library.md is its manual.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#pragma GCC visibility push(default)
namespace warpsim::api {

// Bad input, or a launch that the GPU refuses.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What stopped a kernel.
class Fault : public Error {
 public:
  using Error::Error;

  std::string kind;  // as in the JSON report: "out-of-bounds"
  std::string file;
  unsigned line = 0;
  std::string printed;  // by printf, until then
};

struct Options {
  std::string gpu = "h100";           // a built-in GPU's name, or a .toml file
  std::vector<std::string> settings;  // as for --set: "sm.count=4"
  unsigned jobs = 1;                  // host threads
  bool functional = false;            // results only: no cycles, observers or policies
  bool cold_caches = false;           // empty the caches before each launch
};

struct Buffer {
  std::uint64_t address = 0, bytes = 0;
};

// The bytes of one of a kernel's parameters. A buffer stands for its address.
struct Argument {
  template <class T>
    requires std::is_trivially_copyable_v<T>
  Argument(const T& value) : bytes(sizeof value) {
    std::memcpy(bytes.data(), &value, sizeof value);
  }
  Argument(const Buffer& buffer) : Argument(buffer.address) {}

  std::vector<std::byte> bytes;
};

// Of the machine program, which is what issues. Its text lasts as long as its Gpu.
struct Instruction {
  unsigned pc = 0;
  std::string_view assembly;
  std::string_view file;  // CUDA's if the PTX has line information, and else the PTX's
  unsigned line = 0;
  bool accesses_memory = false;
  unsigned count = 1;  // in Result::warp_instructions; one issue may stand for several
};

// Cycles count from the start of the launch's first block.
struct Warp {
  unsigned sm = 0, scheduler = 0;
  unsigned id = 0;  // on its SM, in the order of arrival
  std::uint64_t block = 0;
  unsigned index_in_block = 0;
  std::uint64_t issued = 0;      // instructions so far
  std::uint64_t last_issue = 0;  // a cycle; until the first, that of its arrival
};

// Calls come one at a time, maybe from several threads. Each warp's come in order. An issue may
// last several cycles, or share one with another; stalls cover the rest of a warp's life.
// References are valid only during a call.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_start(const Warp& /*warp*/, std::uint64_t /*cycle*/) {}
  virtual void on_issue(const Warp& /*warp*/, std::uint64_t /*cycle*/,
                        const Instruction& /*instruction*/, std::uint32_t /*active_lanes*/) {}
  // `reason` is a key of `warp_time` in the JSON report. `cause` may be null.
  virtual void on_stall(const Warp& /*warp*/, std::uint64_t /*begin*/, std::uint64_t /*end*/,
                        std::string_view /*reason*/, const Instruction* /*cause*/) {}
  virtual void on_end(const Warp& /*warp*/, std::uint64_t /*cycle*/) {}
};

struct ReadyWarp {
  Warp warp;
  Instruction next;
};

// Gets the warps of one scheduler that can issue in this cycle, the oldest first, and returns the
// index of the one that does. Each scheduler calls a copy of its own, so a policy may keep state.
using Policy = std::function<std::size_t(std::span<const ReadyWarp> ready, std::uint64_t cycle)>;

struct Shape {
  unsigned x = 1, y = 1, z = 1;
};

struct Launch {
  std::string kernel;  // as the PTX names it, or as its author did
  Shape grid, block;
  std::vector<Argument> arguments;
  unsigned shared_bytes = 0;  // dynamic
  Observer* observer = nullptr;
  Policy policy;  // if empty, the GPU's `sm.policy`
};

struct Result {
  std::uint64_t cycles = 0;  // with the launch's overhead
  std::uint64_t warp_instructions = 0;
  std::map<std::string, double> metrics;  // as in the JSON report
  std::string bound;                      // such as "memory latency"
  std::string printed;                    // by printf
  std::vector<std::string> warnings;
};

// One thread at a time may use a Gpu. All its members throw Error.
class Gpu {
 public:
  explicit Gpu(const Options& options = {});
  Gpu(Gpu&& other) noexcept;
  Gpu& operator=(Gpu&& other) noexcept;
  ~Gpu();

  // A later module's kernels and variables hide those of the same name.
  void load_ptx(std::string_view text, const std::string& name = "module.ptx");
  void load_ptx_file(const std::filesystem::path& file);
  Buffer variable(const std::string& name);  // __device__ or __constant__

  Buffer allocate(std::uint64_t bytes);  // zeroed
  void free(const Buffer& buffer);
  // The contents themselves, until the buffer is freed.
  std::span<std::byte> bytes_of(const Buffer& buffer);

  template <class T>
  Buffer upload(const std::vector<T>& values) {
    const Buffer buffer = allocate(values.size() * sizeof(T));
    std::memcpy(bytes_of(buffer).data(), values.data(), buffer.bytes);
    return buffer;
  }
  template <class T>
  std::vector<T> download(const Buffer& buffer) {
    std::vector<T> values(buffer.bytes / sizeof(T));
    std::memcpy(values.data(), bytes_of(buffer).data(), values.size() * sizeof(T));
    return values;
  }

  // Runs the kernel to its end. What an observer or a policy throws ends it, and comes out here.
  Result launch(const Launch& launch);

 private:
  struct [[gnu::visibility("hidden")]] State;
  std::unique_ptr<State> state_;
};

}  // namespace warpsim::api
#pragma GCC visibility pop
