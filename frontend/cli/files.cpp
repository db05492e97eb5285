#include "frontend/cli/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <vector>

#include "frontend/cli/command_line.h"
#include "frontend/host/system.h"
#include "frontend/text/text_encoding.h"
#include "frontend/text/wording.h"
#include "isa/diagnostics.h"
#include "isa/text.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

}  // namespace

void require_file(const fs::path& file) {
  std::error_code error;
  if (fs::is_directory(file, error)) {
    throw InputError(fmt::format("cannot read {}: it is a folder", file.string()));
  }
  if (fs::exists(file, error)) return;
  std::vector<std::string> neighbours;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_of(file), error)) {
    neighbours.push_back(entry.path().filename());
  }
  std::ranges::sort(neighbours);
  throw InputError(fmt::format("cannot read {}: there is no such file{}", file.string(),
                               suggestion(file.filename().string(), neighbours)));
}

std::string read_file(const fs::path& file, u64 most_bytes, std::string_view what) {
  require_file(file);
  std::ifstream stream(file, std::ios::binary);
  if (!stream) fail_to("read " + file.string());
  const u64 known_bytes = fs::is_regular_file(file) ? fs::file_size(file) : 0;
  std::string contents;
  std::array<char, 1 << 16> block;
  while (stream && std::max<u64>(known_bytes, contents.size()) <= most_bytes) {
    stream.read(block.data(), block.size());
    contents.append(block.data(), stream.gcount());
  }
  if (stream.bad()) fail_to("read " + file.string());
  if (std::max<u64>(known_bytes, contents.size()) > most_bytes) {
    throw InputError(fmt::format("{} is too large: {} may have at most {}", file.string(), what,
                                 byte_size(most_bytes)));
  }
  return contents;
}

std::string read_text_file(const fs::path& file, u64 most_bytes, std::string_view what) {
  return to_utf8(read_file(file, most_bytes, what));
}

OutputFile::OutputFile(fs::path file) : file_(std::move(file)) {
  if (is_standard_output()) return;
  const auto refuse = [&](std::string_view reason) {
    throw InputError(fmt::format("cannot write {}: {}", file_.string(), reason));
  };
  std::error_code error;
  if (file_.empty()) throw InputError("the name of an output file is empty");
  if (fs::is_directory(file_, error)) refuse("it is a folder; name a file in it");
  if (has_ending(file_.string(), ".cu") || has_ending(file_.string(), ".ptx")) {
    refuse("that is the name of a source file; choose another");
  }
  if (!fs::is_directory(folder_of(file_), error)) {
    refuse(fmt::format("there is no folder {}", folder_of(file_).string()));
  }
  const bool is_locked = fs::exists(file_, error) && access(file_.c_str(), W_OK) != 0;
  if (is_locked ||
      (!is_stream() && access(folder_of(fs::weakly_canonical(file_)).c_str(), W_OK | X_OK) != 0)) {
    fail_to("write " + file_.string());
  }
}

bool OutputFile::is_standard_output() const { return file_ == "-" || file_ == "/dev/stdout"; }

bool OutputFile::is_stream() const {
  std::error_code error;
  return fs::is_other(file_, error);
}

void OutputFile::write(std::string_view contents) const {
  write([&](const TextSink& sink) { sink(contents); });
}

void OutputFile::write(const TextSource& source) const {
  if (is_standard_output()) {
    source(print);
  } else if (is_stream()) {
    std::ofstream stream(file_, std::ios::binary);
    source([&](std::string_view text) {
      if (!(stream << text << std::flush)) fail_to("write " + file_.string());
    });
  } else {
    replace_file(fs::is_symlink(file_) ? fs::weakly_canonical(file_) : file_, source);
  }
}

void refuse_to_overwrite(const std::string& name, std::string_view what, const std::string& other) {
  std::error_code ignored;
  const auto resolved = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);  // it may not exist yet
  };
  if (other.empty() || (resolved(name) != resolved(other) && !fs::equivalent(name, other, ignored)))
    return;
  throw InputError(fmt::format("{} would overwrite {}; choose another name", what, other));
}

OutputFile output_sparing(const std::string& name, std::string_view what,
                          std::initializer_list<std::string> others) {
  for (const std::string& other : others) refuse_to_overwrite(name, what, other);
  return OutputFile(name);
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    fail_to("write to standard output");
  }
}

}  // namespace warpsim
