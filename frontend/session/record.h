// What the side that simulates tells the side that reports. Strings need not be UTF-8.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "frontend/session/detail.h"
#include "isa/diagnostics.h"
#include "sim/counters.h"
#include "sim/explain/cause.h"
#include "sim/observe/timeline.h"
#include "sim/observe/warp_history.h"
#include "sim/occupancy.h"

namespace warpsim {

// What set a kernel's limit on registers.
enum class RegisterCap : u8 { Gpu, Option, LaunchBounds, Maxnreg };

// What a kernel needs of an SM.
struct Footprint {
  u32 registers = 0;  // for each thread, as the occupancy counted them
  bool registers_from_cubin = false;
  u32 register_limit = 0;
  u32 spilled_words = 0;
  u32 local_bytes = 0;   // for each thread, with the spills
  u32 shared_bytes = 0;  // for each block, static and dynamic
  RegisterCap register_cap = RegisterCap::Gpu;
};

// The source line whose instructions were waited for longest.
struct Hotspot {
  Origin origin;           // of its instruction with the largest part in that
  u64 warp_cycles = 0;     // of the whole line
  bool is_reload = false;  // of a spilled value, which `origin` then only uses
};

struct InstructionNote {
  Origin origin;
  std::string assembly;
  Action action = Action::Compute;
};

struct TimelineRecord {
  Timeline timeline;
  std::map<Pc, InstructionNote> instructions;  // those that its spans name
};

// Why `explain` passed over a launch that did not fail.
enum class Omission : u8 {
  None,
  Repeat,      // an explained one of its kernel and shape took about as long
  Unforeseen,  // it followed several repeats, and only its own run showed that it is none
  TooMany,     // its kernel and shape have had their share of explanations
};

struct LaunchRecord {
  u64 index = 0;       // from 0
  std::string kernel;  // mangled
  Dim3 grid, block;
  u32 dynamic_shared_bytes = 0;
  Footprint footprint;

  bool stopped = false;      // by a finding, which is the next record
  bool passed_over = false;  // by the choice of launches to time
  // If set, its figures are estimates from so many of its blocks, or from an earlier launch if 0.
  std::optional<u64> sampled_blocks;
  Cycle cycles = 0;
  Occupancy occupancy;
  u32 sms_used = 0;
  Counters counters;
  std::optional<Hotspot> hotspot;
  std::optional<TimelineRecord> timeline;
  std::optional<std::vector<Cause>> causes;  // if it was explained; the dearest first
  Omission omission = Omission::None;
  f64 host_seconds = 0;
  std::optional<LaunchDetail> detail;
};

// Comes a few times a second from a launch that has taken more than a second.
struct ProgressRecord {
  std::string kernel;
  u64 blocks_done = 0, blocks = 0;
  u64 warp_instructions = 0;
  f64 host_seconds = 0;              // since the launch began
  std::optional<Origin> running_at;  // where one of its warps is
};

// The GPU would not start it. A warning gives the reason.
struct RefusedLaunch {
  std::string kernel;  // mangled
};

// Something that the user should know. It leaves the exit status alone.
struct Warning {
  std::string message;
};

// warpsim cannot do what was asked. The exit status is 2.
struct Trouble {
  std::string message;
};

using Record = std::variant<LaunchRecord, Finding, Warning, ProgressRecord, Trouble, HostEvent,
                            WarpHistory, RefusedLaunch>;
using RecordSink = std::function<void(const Record&)>;

// One line, without its newline.
std::string encode(const Record& record);
// Throws InputError for a line that `encode` did not write, such as one that was cut short.
Record decode_record(std::string_view line);

}  // namespace warpsim
