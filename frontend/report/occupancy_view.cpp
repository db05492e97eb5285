#include "frontend/report/occupancy_view.h"

#include <fmt/format.h>

#include <array>
#include <vector>

#include "frontend/text/wording.h"

namespace warpsim {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string describe_needs(const Launch& launch) {
  const BlockNeeds needs = launch.needs();
  std::vector<std::string> parts;
  if (needs.registers_per_thread > 0) {
    parts.push_back(counted(needs.registers_per_thread, "register") + " per thread" +
                    (launch.cubin_registers ? " (by ptxas)" : ""));
  }
  if (needs.shared_bytes > 0) {
    parts.push_back(byte_size(needs.shared_bytes) + " of shared memory per block");
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string title(const std::string& subject, const Gpu& gpu) {
  return fmt::format("{} on {}", subject.empty() ? "Occupancy" : subject, printable(gpu.name));
}

std::string share_of_warps(const Occupancy& occupancy, const Gpu& gpu) {
  return percent(ratio(occupancy.warps_per_sm(), gpu.sm.max_warps));
}

std::string cause_of(const Refusal& refusal) {
  switch (refusal.cause) {
    case Refusal::Cause::LaunchBounds:
      return "__launch_bounds__";
    case Refusal::Cause::SharedMemory:
      return "shared memory";
    case Refusal::Cause::Registers:
      return "registers";
    default:
      return "threads";
  }
}

}  // namespace

std::string render_occupancy(const std::string& subject, const Launch& launch, const Gpu& gpu,
                             const Terminal& terminal) {
  const BlockNeeds needs = launch.needs();
  const Occupancy occupancy = occupancy_of(gpu, needs);
  struct Budget {
    u32 takes, has;
  };
  const std::array<Budget, kLimitCount> budgets = {{
      {needs.threads, gpu.sm.max_threads},
      {occupancy.warps_per_block, gpu.sm.max_warps},
      {1, gpu.sm.max_blocks},
      {occupancy.registers_per_block, gpu.registers.per_sm},
      {occupancy.shared_per_block, gpu.shared.per_sm},
  }};
  Rows rows = {{"Limit", "A block takes", "An SM has", "Blocks that fit"}};
  for (u32 limit = 0; limit < kLimitCount; ++limit) {
    const std::optional<u32> blocks = occupancy.blocks_allowed.at(limit);
    if (!blocks) continue;
    rows.push_back({std::string(to_string(static_cast<Limit>(limit))),
                    with_commas(budgets.at(limit).takes), with_commas(budgets.at(limit).has),
                    with_commas(*blocks), blocks == occupancy.blocks_per_sm ? "<- binds" : ""});
  }
  const std::string verdict =
      fmt::format("{}: {} per SM, {} of {} ({}), limited by {}", title(subject, gpu),
                  counted(occupancy.blocks_per_sm, "block"), occupancy.warps_per_sm(),
                  counted(gpu.sm.max_warps, "warp"), share_of_warps(occupancy, gpu),
                  to_string(occupancy.limit));
  std::string figures =
      fmt::format("{} per SM in blocks of {}",
                  counted(u64{needs.threads} * occupancy.blocks_per_sm, "thread"), needs.threads);
  if (const std::string more = describe_needs(launch); !more.empty()) figures += "; " + more;
  return terminal.paragraph("", verdict, Ink::Bold) + terminal.paragraph("", figures) + '\n' +
         terminal.table("<>>><", rows);
}

std::string render_occupancy_by_block_size(const std::string& subject, Launch launch,
                                           const Gpu& gpu, const Terminal& terminal) {
  Rows rows = {{"Block size", "Blocks per SM", "Warps per SM", "Occupancy", "Limited by"}};
  for (const u32 threads : {32, 64, 96, 128, 192, 256, 384, 512, 768, 1024}) {
    if (threads > gpu.launch.max_threads_per_block) break;
    launch.block = {threads};
    if (const std::optional<Refusal> refusal = refusal_of(gpu, launch)) {
      rows.push_back(
          {with_commas(threads), "0", "0", "0%", "cannot launch: " + cause_of(*refusal)});
      continue;
    }
    const Occupancy occupancy = occupancy_of(gpu, launch.needs());
    rows.push_back({with_commas(threads), with_commas(occupancy.blocks_per_sm),
                    with_commas(occupancy.warps_per_sm()), share_of_warps(occupancy, gpu),
                    std::string(to_string(occupancy.limit))});
  }
  std::string heading = title(subject, gpu);
  if (const std::string more = describe_needs(launch); !more.empty()) heading += ", with " + more;
  return terminal.paragraph("", heading, Ink::Bold) + '\n' + terminal.table(">>>><", rows) + '\n' +
         terminal.paragraph("", "--block N shows every limit for one size.");
}

}  // namespace warpsim
