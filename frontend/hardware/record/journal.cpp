#include "frontend/hardware/record/journal.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "frontend/hardware/recording/descriptions.h"
#include "frontend/hardware/recording/sections.h"

namespace warpsim::hardware {

namespace fs = std::filesystem;

fs::path journal_file(const fs::path& folder, u32 number) {
  return folder / fmt::format("{}.journal", number);
}

Journal::Journal(const fs::path& folder, u64 most_bytes) : most_bytes_(most_bytes) {
  for (u32 number = 0; !descriptor_; ++number) {
    file_ = journal_file(folder, number);
    descriptor_ = Descriptor(open(file_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!descriptor_ && errno != EEXIST) fail_to("write " + file_.string());
    bytes_ += fs::file_size(file_);
  }
  write(file_header());
}

Contents Journal::store(std::span<const std::byte> bytes) {
  const size_t known = chunks_.frames().size();
  Contents contents = chunks_.add(bytes);
  u64 added = 0;
  for (const std::string& frame : std::span(chunks_.frames()).subspan(known)) added += frame.size();
  has_room_for(added);
  return contents;
}

void Journal::add(const Provenance& provenance) {
  write(section_of(kProvenanceTag, describe(provenance)));
}

u32 Journal::add(const RecordedModule& module) {
  const std::string section = section_of(kModuleTag, describe(module));
  if (has_room_for(section.size())) write(section);
  return modules_++;
}

void Journal::add(const RecordedLaunch& launch) {
  const std::string section = section_of(kLaunchTag, describe(launch));
  if (!has_room_for(section.size())) return;
  for (; written_chunks_ < chunks_.frames().size(); ++written_chunks_) {
    write(section_bytes({kChunkTag, chunks_.frames()[written_chunks_]}));
  }
  write(section);
}

void Journal::mark_running(const std::string& kernel) {
  write(section_bytes({kRunningTag, pack(kernel)}));
}

void Journal::omit(const std::string& what) {
  if (omissions_.insert(what).second) write(section_of(kOmissionTag, what));
}

std::string Journal::section_of(std::string_view tag, const std::string& text) {
  described_bytes_ += text.size();
  return section_bytes({tag, pack(text)});
}

bool Journal::has_room_for(u64 bytes) {
  bytes_ += bytes;
  // The other half is for the program's output and the counters, which come later.
  const bool has_too_many = described_bytes_ > kMostDescriptionBytes / 2;
  if (!is_full_ && (has_too_many || bytes_ > most_bytes_)) {
    is_full_ = true;
    omit(has_too_many ? "the last launches, for there are too many; record a shorter run"
                      : fmt::format("the launches that would take the recording past {} MiB; "
                                    "record a smaller run, or raise --max-size",
                                    most_bytes_ >> 20));
  }
  return !is_full_;
}

void Journal::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count =
        uninterrupted([&] { return ::write(descriptor_.get(), bytes.data(), bytes.size()); });
    if (count < 0) fail_to("write " + file_.string());
    bytes.remove_prefix(count);
  }
}

}  // namespace warpsim::hardware
