#include "frontend/report/cause_words.h"

#include <fmt/format.h>

#include "frontend/report/unit_names.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

CauseWords words_for_waste(const Cause& cause, const LaunchRecord& launch) {
  switch (cause.kind) {
    case CauseKind::BankConflicts:
      return {"bank_conflicts", fmt::format("{:.3g}-way bank conflict", cause.degree), "without it",
              "padding each row of the shared array by one element, or indexing it so that "
              "neighbouring lanes use neighbouring words"};
    case CauseKind::ConstantConflicts:
      return {"constant_conflicts",
              fmt::format("a warp reads {:.3g} addresses of constant memory, one after another",
                          cause.degree),
              "with one",
              "keeping a table that lanes index differently in shared or global memory"};
    case CauseKind::Uncoalesced:
      return {"uncoalesced",
              fmt::format("uncoalesced accesses move {:.3g} times the bytes that they use",
                          cause.degree),
              "coalesced",
              "letting neighbouring lanes touch neighbouring addresses: index by threadIdx.x last, "
              "split an array of structs, or pass through a shared tile"};
    case CauseKind::Divergence:
      return {"divergence",
              fmt::format("the lanes of a warp part at this branch, in {} of its executions",
                          percent(cause.degree)),
              "if each warp went one way",
              "grouping the threads that go the same way, or loop as long, into the same warps"};
    case CauseKind::Spills:
      return {"spills",
              fmt::format("{} for each thread spill to local memory, past the limit of {}",
                          counted(launch.footprint.spilled_words, "word"),
                          counted(launch.footprint.register_limit, "register")),
              "without spills", "allowing more registers, or keeping fewer values alive at once"};
    case CauseKind::NeedlessDoubles:
      return {"needless_doubles", "floats are converted to double and back", "all in float",
              "an f on each literal (0.999f for 0.999), which is a double without it"};
    default:
      return {"local_array", "an array lies in local memory", "in registers",
              "indexing it by constants only (unroll the loop), or moving it to shared memory"};
  }
}

CauseWords words_for_pipe(Unit unit) {
  std::string advice = "doing less of this work, or moving it out of the loop";
  if (unit == Unit::Fp64) advice = "float for double; a literal such as 0.5 needs its f";
  if (unit == Unit::Sfu) advice = "fewer divisions, roots and conversions";
  if (unit == Unit::LoadStore) advice = "wider accesses (float4), or keeping values in registers";
  return {"pipe", fmt::format("warps queue for the {}", names_of(unit).several),
          "with enough of them", advice};
}

std::string more_warps(const LaunchReport& report, const Gpu& gpu) {
  if (report.warps_per_sm >= gpu.sm.max_warps) return "";
  return fmt::format("more warps (an SM has {} of {}, limited by {}), or ", report.warps_per_sm,
                     gpu.sm.max_warps, report.occupancy_limit());
}

}  // namespace

CauseWords words_for(const Cause& cause, const LaunchReport& report, const Gpu& gpu) {
  switch (cause.kind) {
    case CauseKind::TooFewBlocks:
      return {"too_few_blocks",
              fmt::format("the grid has {} for {}", counted(report.record.grid.count(), "block"),
                          counted(gpu.sm.count, "SM")),
              "",
              "more threads, each with less of the work, or more work in each launch; the same "
              "threads in smaller blocks gain only if an SM's units are what they wait for"};
    case CauseKind::MemoryLatency:
      return {"memory_latency", "warps wait for loads from global memory", "if none had to",
              more_warps(report, gpu) + "several independent loads before the first is used"};
    case CauseKind::SharedLatency:
      return {"shared_latency", "warps wait for loads from shared or constant memory",
              "if none had to", more_warps(report, gpu) + "keeping reused values in registers"};
    case CauseKind::ArithmeticLatency:
      return {"arithmetic_latency", "each instruction waits for the result of the last",
              "if none had to",
              more_warps(report, gpu) + "several independent sums in each thread"};
    case CauseKind::DramBandwidth:
      return {"dram_bandwidth", "DRAM's bandwidth runs short", "with no limit",
              "moving fewer bytes: smaller types, or one kernel where two pass data on"};
    case CauseKind::L2Bandwidth:
      return {"l2_bandwidth", "the bandwidth between the SMs and L2 runs short", "with no limit",
              "reusing data within a block, through shared memory or registers"};
    case CauseKind::SharedBandwidth:
      return {"shared_bandwidth", "accesses queue for L1 and the shared banks", "with no limit",
              "using each loaded value for several results"};
    case CauseKind::Atomics:
      return {"atomics", "atomics on the same addresses take turns", "if they did not",
              "combining values within a warp or a block, and then one atomic"};
    case CauseKind::Pipe:
      return words_for_pipe(cause.unit);
    case CauseKind::Instructions:
      return {
          "instructions",
          fmt::format(
              "the schedulers are busy, and this line's arithmetic is {} of what they issue",
              percent(cause.degree)),
          "if it took no time",
          "fewer instructions here: a / or % by a variable takes many, and a shift or a mask one"};
    case CauseKind::LaunchOverhead:
      return {"launch_overhead",
              fmt::format("a launch itself takes {}", counted(gpu.launch.overhead, "cycle")),
              "without that", "more work in each launch"};
    default:
      return words_for_waste(cause, report.record);
  }
}

f64 gain_of(const Cause& cause, const LaunchRecord& launch) {
  const f64 work = cause.kind == CauseKind::TooFewBlocks ? cause.degree : 1;
  return work * ratio(launch.cycles, cause.cycles_without);
}

}  // namespace warpsim
