// Small wrappers of POSIX. Those that can fail throw InputError with the reason.
#pragma once

#include <cerrno>
#include <concepts>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace warpsim {

// Throws "cannot ACTION: " and errno's text.
[[noreturn]] void fail_to(const std::string& action);

// Empty if it is not set.
std::string environment_variable(const char* name);

// Repeats a system call for as long as a signal interrupts it.
auto uninterrupted(std::invocable auto call) {
  while (true) {
    const auto result = call();
    if (result != -1 || errno != EINTR) return result;
  }
}

bool is_executable(const std::filesystem::path& file);
std::optional<std::filesystem::path> find_on_path(const std::string& name);

// Owns a file descriptor, or none if that is negative.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

  // Up to the end, or to the first error.
  std::string read_all() const;

 private:
  int number_;
};

// A regular file's contents, of which only the parts that are looked at are read.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& file);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view view() const { return {static_cast<const char*>(start_), bytes_}; }

 private:
  void* start_ = nullptr;
  size_t bytes_ = 0;
};

// Empty if it is not a regular file that can be read.
std::optional<std::string> contents_of(const std::filesystem::path& file);

// Text that is too long to hold: a source gives it to a sink, piece by piece.
using TextSink = std::function<void(std::string_view)>;
using TextSource = std::function<void(const TextSink&)>;

// Atomic: readers, and programs that run from the old file, never see a mixture.
void replace_file(const std::filesystem::path& file, std::string_view contents,
                  bool executable = false);
void replace_file(const std::filesystem::path& file, const TextSource& source,
                  bool executable = false);

// A new private folder, removed with all that it holds.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace warpsim
