#include "frontend/host/system.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <sstream>

#include "frontend/host/platform.h"
#include "isa/diagnostics.h"

namespace warpsim {

namespace fs = std::filesystem;

void fail_to(const std::string& action) {
  throw InputError(fmt::format("cannot {}: {}", action, std::generic_category().message(errno)));
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

bool is_executable(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0;
}

std::optional<fs::path> find_on_path(const std::string& name) {
  std::istringstream folders(environment_variable("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    fs::path file = fs::path(folder.empty() ? "." : folder) / name;
    if (is_executable(file)) return file;
  }
  return std::nullopt;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string Descriptor::read_all() const {
  std::string contents;
  std::array<char, 16384> buffer;
  while (true) {
    const ssize_t count =
        uninterrupted([&] { return read(number_, buffer.data(), buffer.size()); });
    if (count <= 0) return contents;
    contents.append(buffer.data(), count);
  }
}

MappedFile::MappedFile(const fs::path& file) {
  const Descriptor descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!descriptor || fstat(descriptor.get(), &status) != 0) fail_to("read " + file.string());
  if (status.st_size == 0) return;
  start_ = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor.get(), 0);
  if (start_ == MAP_FAILED) fail_to("read " + file.string());
  bytes_ = status.st_size;
}

MappedFile::~MappedFile() {
  if (start_) munmap(start_, bytes_);
}

std::optional<std::string> contents_of(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return std::nullopt;
  const Descriptor descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!descriptor) return std::nullopt;
  return descriptor.read_all();
}

void replace_file(const fs::path& file, std::string_view contents, bool executable) {
  replace_file(file, [&](const TextSink& sink) { sink(contents); }, executable);
}

void replace_file(const fs::path& file, const TextSource& source, bool executable) {
  const std::string action = "write " + file.string();
  const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
  static std::atomic<u32> count = 0;
  const fs::path partial = folder / fmt::format(".warpsim-{}-{}.partial", getpid(), count++);
  const mode_t mode = executable ? 0777 : 0666;
  try {
    Descriptor out = open_nameless_file(folder, mode);
    const bool is_nameless = static_cast<bool>(out);
    unlink(partial.c_str());
    if (!out)
      out = Descriptor(open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (!out) fail_to(action);
    source([&](std::string_view text) {
      while (!text.empty()) {
        const ssize_t written =
            uninterrupted([&] { return write(out.get(), text.data(), text.size()); });
        if (written < 0) fail_to(action);
        text.remove_prefix(written);
      }
    });
    if (is_nameless && !name_file(out, partial)) fail_to(action);
    // A network file system may tell of a full disk only at a close.
    if (close(dup(out.get())) != 0) fail_to(action);
    out = Descriptor();
    if (rename(partial.c_str(), file.c_str()) != 0) fail_to(action);
  } catch (...) {
    unlink(partial.c_str());
    throw;
  }
}

ScratchFolder::ScratchFolder(const fs::path& parent) {
  std::string name = parent / "warpsim-XXXXXX";
  if (!mkdtemp(name.data())) fail_to("make a temporary folder in " + parent.string());
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace warpsim
