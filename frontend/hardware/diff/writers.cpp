#include "frontend/hardware/diff/writers.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "frontend/report/sources.h"
#include "isa/text.h"

namespace warpsim::hardware {
namespace {

// Turns the instructions that wrote each byte, counted from 1, into sites.
WriteSites group_by_line(const std::vector<Pc>& writers, const Program& program) {
  WriteSites sites{.types = {nullptr}, .lines = {{}}};
  std::map<std::tuple<std::string_view, u32, const ValueType*>, u16> numbers;
  std::vector<u16> by_writer(program.origins.size() + 1);
  sites.by_byte.reserve(writers.size());
  for (const Pc writer : writers) {
    if (writer != 0 && by_writer[writer] == 0 && sites.types.size() <= UINT16_MAX) {
      const Origin& origin = program.origins[writer - 1];
      const ValueType* type = type_stored_by(opcode_of(origin.text));
      const auto [number, is_new] = numbers.try_emplace(
          {origin.source.file, origin.source.line, type}, static_cast<u16>(sites.types.size()));
      if (is_new) {
        sites.types.push_back(type);
        sites.lines.push_back(origin.source);
      }
      by_writer[writer] = number->second;
    }
    sites.by_byte.push_back(by_writer[writer]);
  }
  return sites;
}

// The first element of a buffer that differs.
struct WatchedElement {
  BufferReport* report = nullptr;
  std::optional<GlobalWrite> latest;
  bool has_several_writers = false;

  void note(const GlobalWrite& write) {
    const DifferentElement& element = report->elements.first.front();
    const DeviceAddress start = report->buffer->address + element.offset;
    if (write.address >= start + element.type->bytes || start >= write.address + write.bytes)
      return;
    has_several_writers |=
        latest && (latest->block != write.block || latest->thread != write.thread);
    latest = write;
  }
};

}  // namespace

std::vector<WriteSites> find_sites(Replayer& watcher, const LaunchComparison& comparison) {
  std::map<DeviceAddress, std::vector<Pc>> writers;
  for (const BufferReport& report : comparison.buffers) {
    writers[report.buffer->address].resize(report.buffer->bytes);
  }
  const Replay replay = watcher.run(*comparison.launch, [&](const GlobalWrite& write) {
    const auto after = writers.upper_bound(write.address);
    if (after == writers.begin()) return;
    auto& [base, by_byte] = *std::prev(after);
    const u64 end = std::min<u64>(write.address - base + write.bytes, by_byte.size());
    for (u64 at = write.address - base; at < end; ++at) by_byte[at] = write.pc + 1;
  });
  std::vector<WriteSites> sites;
  sites.reserve(comparison.buffers.size());
  for (const BufferReport& report : comparison.buffers) {
    sites.push_back(group_by_line(writers[report.buffer->address], *replay.program));
  }
  return sites;
}

void find_writers(Replayer& watcher, LaunchComparison& comparison) {
  std::vector<WatchedElement> watched;
  for (BufferReport& report : comparison.buffers) {
    if (report.elements.differing > 0) watched.push_back({&report});
  }
  if (watched.empty()) return;
  const Replay replay = watcher.run(*comparison.launch, [&](const GlobalWrite& write) {
    for (WatchedElement& element : watched) element.note(write);
  });
  for (const auto& [report, write, has_several_writers] : watched) {
    if (!write) continue;
    report->writer = {replay.program->origins[write->pc], write->block, write->thread};
    if (!has_several_writers || replay.program->code[write->pc].action == Action::Atomic) continue;
    comparison.possible_causes.push_back(
        fmt::format("several threads write element {}, which is a race unless they synchronise",
                    report->elements.first.front().index()));
  }
}

}  // namespace warpsim::hardware
