#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>

#include "frontend/host/platform.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;

constexpr u64 kUnlimited = u64{1} << 62;

u64 free_memory() {
  std::ifstream figures("/proc/meminfo");
  u64 bytes = 0;
  for (std::string word; figures >> word;) {
    u64 kibibytes = 0;
    if (word == "MemAvailable:" || word == "SwapFree:") figures >> kibibytes;
    bytes += kibibytes << 10;
  }
  return bytes == 0 ? kUnlimited : bytes;
}

// The least limit of a control group and of those above it.
u64 limit_of_group(const std::string& root, std::string group, const char* file) {
  for (u64 least = kUnlimited;; group.resize(group.rfind('/'))) {
    if (u64 bytes = 0; std::ifstream(root + group + file) >> bytes) least = std::min(least, bytes);
    if (!group.starts_with('/')) return least;
  }
}

// A container's or a batch job's. Lines are "0::GROUP", or in version 1 "N:memory:GROUP".
u64 limit_of_process() {
  std::ifstream groups("/proc/self/cgroup");
  u64 least = kUnlimited;
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(line.find(':', line.find(':') + 1) + 1);
    if (line.starts_with("0::")) {
      least = std::min(least, limit_of_group("/sys/fs/cgroup", group, "/memory.max"));
    } else if (line.find(":memory:") != std::string::npos) {
      least =
          std::min(least, limit_of_group("/sys/fs/cgroup/memory", group, "/memory.limit_in_bytes"));
    }
  }
  return least;
}

}  // namespace

fs::path own_program() { return fs::read_symlink("/proc/self/exe"); }

u64 free_host_memory() { return std::min(free_memory(), limit_of_process()); }

Descriptor open_nameless_file(const fs::path& folder, mode_t mode) {
  return Descriptor(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
}

bool name_file(const Descriptor& file, const fs::path& name) {
  const std::string alias = fmt::format("/proc/self/fd/{}", file.get());
  return linkat(AT_FDCWD, alias.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool was_sent_by_terminal(const siginfo_t& signal) { return signal.si_code == SI_KERNEL; }

void ask_for_signal_at_parents_end(int signal) { prctl(PR_SET_PDEATHSIG, signal); }

void rename_process(const char* name) { prctl(PR_SET_NAME, name); }

void close_descriptors_from(int first) { closefrom(first); }

void adopt_orphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

pid_t find_child_in_session() {
  std::array<char, 4096> list;
  const int file = open("/proc/thread-self/children", O_RDONLY);
  const char* end = list.data() + std::max<ssize_t>(read(file, list.data(), list.size()), 0);
  close(file);
  // Each number ends in a space; one that does not was cut short.
  for (const char* next = list.data(); next < end; ++next) {
    pid_t id = 0;
    next = std::from_chars(next, end, id).ptr;
    if (next < end && id > 0 && getsid(id) == getsid(0)) return id;
  }
  return 0;
}

}  // namespace warpsim
