#include "frontend/cli/sweep/fingerprint.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/cli/files.h"
#include "frontend/cli/kernel_launch.h"
#include "frontend/cli/shared_options.h"
#include "frontend/cli/subcommands.h"
#include "frontend/cuda/launcher/preload.h"
#include "frontend/host/platform.h"
#include "sim/gpus/gpu_file.h"

namespace warpsim::sweep {
namespace {

namespace fs = std::filesystem;

class Fingerprint {
 public:
  std::string text() const { return fmt::format("{:016x}", std::hash<std::string>{}(parts_)); }

  void add(std::string_view part) {
    parts_ += fmt::format("{:x} ", std::hash<std::string_view>{}(part));
  }

  void add_contents(const fs::path& file) {
    std::error_code ignored;
    if (fs::is_regular_file(file, ignored)) add(MappedFile(file).view());
  }

  void add_simulator() {
    for (const fs::path& file : {own_program(), own_libraries() / "libcudart.so.13"}) {
      std::error_code ignored;
      add(fmt::format("{} {}", fs::file_size(file, ignored),
                      fs::last_write_time(file, ignored).time_since_epoch().count()));
    }
  }

  // What nvcc makes of a source stands for its headers too.
  void add_code(const std::string& file, const CommandLine& line) {
    const bool is_kernel = asks_for_kernel(file, line);
    if (!has_ending(file, ".cu")) {
      add_contents(is_kernel ? fs::path(file) : locate_program(file));
    } else if (is_kernel) {
      const CompiledKernels kernels = build_kernels(file, nvcc_options(line));
      add(kernels.ptx);
      for (const auto& entry : kernels.cubin) add(std::to_string(entry.second.registers));
    } else {
      add_contents(build_program(file, nvcc_options(line)));
    }
  }

 private:
  std::string parts_;
};

}  // namespace

std::string key_prefix_of(const Point& point, std::optional<u64> launch) {
  const CommandLine line(run_subcommand(), point.words);
  Fingerprint fingerprint;
  fingerprint.add_simulator();
  fingerprint.add(fs::current_path().string());
  fingerprint.add(launch ? std::to_string(*launch) : "");
  fingerprint.add(to_toml(machine_settings(line).gpu));
  for (const std::string& word : point.words) fingerprint.add(word);
  fingerprint.add("--");
  for (const std::string& word : point.passed_on) fingerprint.add(word);
  return fingerprint.text();
}

std::string key_of(const Point& point, std::optional<u64> launch) {
  const std::string prefix = key_prefix_of(point, launch);
  Fingerprint code;
  code.add_code(point.words.front(), CommandLine(run_subcommand(), point.words));
  return prefix + code.text();
}

NamedFiles::NamedFiles(const Point& point) {
  for (const std::string& word : point.words) add_word(word);
  for (const std::string& word : point.passed_on) add_word(word);
}

// A file's name may end the word: "data=file:f32:input.bin", "--input=a.dat".
void NamedFiles::add_word(const std::string& word) {
  files_.push_back(look_at(word));
  for (size_t at = 0; at < word.size(); ++at) {
    if (word[at] == ':' || word[at] == '=') files_.push_back(look_at(word.substr(at + 1)));
  }
}

NamedFiles::File NamedFiles::look_at(const fs::path& path) {
  std::error_code ignored;
  const fs::file_time_type saved = fs::last_write_time(path, ignored);
  Fingerprint contents;
  contents.add_contents(path);
  return {path, saved, contents.text()};
}

std::vector<std::string> NamedFiles::unwritten() const {
  std::vector<std::string> digests;
  for (const File& file : files_) {
    const File now = look_at(file.path);
    digests.push_back(now.saved == file.saved && now.digest == file.digest ? file.digest : "");
  }
  return digests;
}

bool NamedFiles::match(std::span<const std::string> digests) const {
  return std::ranges::equal(files_, digests, [](const File& file, const std::string& digest) {
    return digest.empty() || digest == file.digest;
  });
}

}  // namespace warpsim::sweep
