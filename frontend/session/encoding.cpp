// Settings and records as lines of JSON. Both ends are the same build, so a struct is just the
// array of its fields.
#include <fmt/format.h>

#include <bit>
#include <nlohmann/json.hpp>
#include <tuple>

#include "frontend/session/json_codec.h"
#include "frontend/session/record.h"
#include "frontend/session/settings.h"
#include "sim/gpus/gpu_file.h"

namespace warpsim {
namespace {

using Json = nlohmann::json;

// A structured binding must name every field, so a field that is missing here does not compile.
#define WARPSIM_FIELDS(Type, ...) \
  auto fields(Type& whole) {      \
    auto& [__VA_ARGS__] = whole;  \
    return std::tie(__VA_ARGS__); \
  }

WARPSIM_FIELDS(Dim3, x, y, z)
WARPSIM_FIELDS(Place, file, line)
WARPSIM_FIELDS(Origin, source, ptx, text)
WARPSIM_FIELDS(Note, message, origin, culprit)
WARPSIM_FIELDS(Finding, kind, message, origin, culprit, notes, kernel)
WARPSIM_FIELDS(Occupancy, blocks, warps, limit, allowed, registers, shared)
WARPSIM_FIELDS(CycleRange, begin, end)
WARPSIM_FIELDS(TimelineWindow, sm, warps, cycles)
WARPSIM_FIELDS(WarpStart, warp, cycle, block, warp_in_block, scheduler)
WARPSIM_FIELDS(Span, begin, end, state, pc, active)
WARPSIM_FIELDS(WarpTrack, start, spans)
WARPSIM_FIELDS(Timeline, window, warps, issuing, complete_until, warp_count, end, busy)
WARPSIM_FIELDS(InstructionNote, origin, assembly, action)
WARPSIM_FIELDS(TimelineRecord, timeline, instructions)
WARPSIM_FIELDS(Footprint, registers, from_cubin, limit, spilled, local, shared, cap)
WARPSIM_FIELDS(Hotspot, origin, warp_cycles, is_reload)
WARPSIM_FIELDS(Cause, kind, origin, degree, unit, cycles_without)
WARPSIM_FIELDS(InstructionProfile, executions, lanes, divergences, stalls, passes, ideal_passes,
               sectors, ideal_sectors)
WARPSIM_FIELDS(InstructionDetail, origin, assembly, action, pipe, target, join, profile)
WARPSIM_FIELDS(AccessExample, space, lanes, bytes, stride, base, offsets, passes, ideal_passes,
               sectors, wanted)
WARPSIM_FIELDS(BranchExample, active, taken, rejoined)
WARPSIM_FIELDS(Examples, accesses, branches)
WARPSIM_FIELDS(WarpLog, start, end, events)
WARPSIM_FIELDS(SmLog, sm, logged, end, warps, flights, bucket_cycles, buckets)
WARPSIM_FIELDS(LaunchDetail, code, ptx, examples, blocks, sms)
WARPSIM_FIELDS(HostEvent, kind, stream, called, begin, end, bytes, is_pageable)
WARPSIM_FIELDS(DetailRequest, launch, sm, cycles, bytes)
WARPSIM_FIELDS(LaunchRecord, index, kernel, grid, block, dynamic_shared, footprint, stopped,
               passed_over, sampled_blocks, cycles, occupancy, sms_used, counters, hotspot,
               timeline, causes, omission, host_seconds, detail)
WARPSIM_FIELDS(ProgressRecord, kernel, blocks_done, blocks, warp_instructions, host_seconds, at)
WARPSIM_FIELDS(WarpChoice, launch, block, warp, skip)
WARPSIM_FIELDS(Stall, warp, begin, end, state, waits_for)
WARPSIM_FIELDS(RegisterWrite, index, lanes, words)
WARPSIM_FIELDS(WordWrite, word, value)
WARPSIM_FIELDS(Changes, registers, shared, local)
WARPSIM_FIELDS(ParkedLanes, pc, lanes, synchronises)
WARPSIM_FIELDS(HistoryStep, cycle, pc, active, enabled, parked, waits, changes)
WARPSIM_FIELDS(ListedInstruction, origin, assembly, pipe, callee, results)
WARPSIM_FIELDS(WarpHistory, kernel, grid, block, code, registers, predicates, first_shared_byte,
               shared_bytes, local_bytes, start, sm, skipped, initial, steps, ending)
WARPSIM_FIELDS(RefusedLaunch, kernel)
WARPSIM_FIELDS(Warning, message)
WARPSIM_FIELDS(Trouble, message)
WARPSIM_FIELDS(DeviceOptions, jobs, functional, cold_caches, max_registers, quantum,
               max_instructions, checks, schedule_seed)
WARPSIM_FIELDS(TimelineRequest, launch, window)
WARPSIM_FIELDS(TimingChoice, launches, kernel, samples)
WARPSIM_FIELDS(Settings, gpu, device, ignore_cubin, timeline, real_clock, explains,
               explained_launch, detail, follow, timing)

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class T>
concept Struct = requires(T& whole) { fields(whole); };

using CounterWords = std::array<u64, sizeof(Counters) / sizeof(u64)>;

struct Codec : JsonCodec<Codec> {
  using JsonCodec::read, JsonCodec::write;

  static Json write(Scalar auto value) { return value; }
  static void read(const Json& json, Scalar auto& value) { json.get_to(value); }

  static Json write(const Counters& counters) { return std::bit_cast<CounterWords>(counters); }
  static void read(const Json& json, Counters& counters) {
    counters = std::bit_cast<Counters>(json.get<CounterWords>());
  }

  static Json write(const Gpu& gpu) { return Json::array({write(gpu.name), write(to_toml(gpu))}); }
  static void read(const Json& json, Gpu& gpu) {
    const auto name = read<std::string>(json.at(0));
    gpu = parse_gpu(read<std::string>(json.at(1)), name);
    gpu.name = name;
  }

  template <Struct T>
  static Json write(const T& whole) {
    // One list of fields serves both ways; this way only reads them.
    return std::apply([](const auto&... field) { return Json::array({write(field)...}); },
                      fields(const_cast<T&>(whole)));
  }
  static void read(const Json& json, Struct auto& whole) {
    size_t next = 0;
    std::apply([&](auto&... field) { (read(json.at(next++), field), ...); }, fields(whole));
  }

  static Json write(const Record& record) {
    return Json::array(
        {record.index(), std::visit([](const auto& content) { return write(content); }, record)});
  }
  template <size_t kIndex = 0>
  static void read(const Json& json, Record& record) {
    if constexpr (kIndex == std::variant_size_v<Record>) {
      throw InputError("the simulated program sent a record of an unknown kind");
    } else if (json.at(0) == kIndex) {
      read(json.at(1), record.emplace<kIndex>());
    } else {
      read<kIndex + 1>(json, record);
    }
  }
};

template <class T>
T decode(std::string_view text, std::string_view what) {
  try {
    return Codec::read<T>(Json::parse(text));
  } catch (const Json::exception&) {
    throw InputError(fmt::format(
        "cannot read {}: it is cut short, or warpsim and its CUDA runtime are of different builds",
        what));
  }
}

}  // namespace

std::string encode(const Settings& settings) { return Codec::write(settings).dump(); }
std::string encode(const Record& record) { return Codec::write(record).dump(); }

Settings decode_settings(std::string_view text) {
  return decode<Settings>(text, "the description of the run");
}

Record decode_record(std::string_view line) {
  return decode<Record>(line, "a record from the simulated program");
}

}  // namespace warpsim
