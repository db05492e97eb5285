#include "frontend/host/build_cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <sstream>

#include "isa/diagnostics.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCure = "set WARPSIM_CACHE_DIR to a folder that you can write";

// The manifest has a line for each file, a digest and a path, and then this one.
constexpr std::string_view kLastLine = "end";
constexpr size_t kDigestLength = 16;

std::string digest(std::string_view text) {
  return fmt::format("{:0{}x}", std::hash<std::string_view>{}(text), kDigestLength);
}

// Empty if the file cannot be read.
std::string line_for(const fs::path& file) {
  const std::optional<std::string> contents = contents_of(file);
  return contents ? digest(*contents) + ' ' + file.string() : "";
}

}  // namespace

fs::path cache_folder() {
  if (const fs::path chosen = environment_variable("WARPSIM_CACHE_DIR"); !chosen.empty()) {
    return fs::absolute(chosen);
  }
  // The XDG specification says to ignore a relative path.
  if (const fs::path xdg = environment_variable("XDG_CACHE_HOME"); xdg.is_absolute()) {
    return xdg / "warpsim";
  }
  if (const fs::path home = environment_variable("HOME"); !home.empty()) {
    return fs::absolute(home) / ".cache/warpsim";
  }
  throw InputError(fmt::format("there is no HOME to keep builds in; {}", kCure));
}

std::string identity_of(const std::optional<fs::path>& tool) {
  if (!tool) return "";
  return fmt::format("{} {} {}", fs::canonical(*tool).string(), fs::file_size(*tool),
                     fs::last_write_time(*tool).time_since_epoch().count());
}

CacheEntry::CacheEntry(const std::string& label, std::span<const std::string> recipe) {
  std::string key;
  for (const std::string& item : recipe) key.append(item).push_back('\0');
  folder_ = cache_folder() / fmt::format("{}-{}", label, digest(key));

  std::error_code error;
  fs::create_directories(folder_, error);
  if (!error) {
    lock_ = Descriptor(open((folder_ / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (lock_ && uninterrupted([&] { return flock(lock_.get(), LOCK_EX); }) == 0) return;
    error.assign(errno, std::generic_category());
  }
  throw InputError(fmt::format("cannot keep builds in {}: {}; {}", cache_folder().string(),
                               error.message(), kCure));
}

bool CacheEntry::is_fresh() const {
  std::istringstream lines(contents_of(manifest()).value_or(""));
  for (std::string line; std::getline(lines, line);) {
    if (line == kLastLine) return true;
    if (line.size() <= kDigestLength || line != line_for(line.substr(kDigestLength + 1))) break;
  }
  return false;
}

void CacheEntry::unseal() const { unlink(manifest().c_str()); }

void CacheEntry::seal(std::span<const fs::path> files) const {
  std::string text;
  for (const fs::path& file : files) text += line_for(file) + '\n';
  replace_file(manifest(), text.append(kLastLine));
}

void CacheEntry::seal_build(std::vector<fs::path> inputs, const fs::path& product,
                            fs::file_time_type start) const {
  const fs::file_time_type now = fs::file_time_type::clock::now();
  for (const fs::path& input : inputs) {
    std::error_code ignored;
    const fs::file_time_type saved = fs::last_write_time(input, ignored);
    if (start < saved && saved <= now) return;
  }
  inputs.push_back(product);
  seal(inputs);
}

}  // namespace warpsim
