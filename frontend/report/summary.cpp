#include "frontend/report/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "frontend/report/glyphs.h"
#include "frontend/text/wording.h"
#include "isa/text.h"

namespace warpsim {
namespace {

constexpr size_t kLeadColumns = 14, kBarNameColumns = 29, kShareColumns = 7, kBarColumns = 20;
constexpr size_t kKernelNameColumns = 40;
constexpr size_t kResourcesShown = 3;
constexpr f64 kLeastResourceShare = 0.1;
constexpr u32 kLeastStatePermille = 10;

std::string bar(f64 share, size_t columns) {
  constexpr std::array kEighths = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const auto eighths = static_cast<size_t>(std::lround(share * 8 * static_cast<f64>(columns)));
  std::string text;
  for (size_t i = 0; i < eighths / 8; ++i) text += "█";
  return padded(text + kEighths.at(eighths % 8), columns);
}

std::string joined(std::vector<std::string> parts, std::string_view separator) {
  std::erase(parts, "");
  return fmt::to_string(fmt::join(parts, separator));
}

std::string describe_coalescing(const Counters& counters, const Gpu& gpu) {
  std::string text;
  bool wastes = false;
  for (const auto& [what, traffic] :
       {std::pair("loads", counters.global_loads), std::pair("stores", counters.global_stores)}) {
    if (traffic.requests == 0) continue;
    wastes |= efficiency_of(traffic) < 1;
    const std::string efficiency = percent(efficiency_of(traffic));
    const f64 sectors = ratio(traffic.sectors, traffic.requests);
    text += text.empty() ? fmt::format("{} {} efficient ({:.1f} sectors a request)", what,
                                       efficiency, sectors)
                         : fmt::format(", {} {} ({:.1f})", what, efficiency, sectors);
  }
  return wastes && !charges_for_traffic(gpu) ? text + "; waste is free on this GPU" : text;
}

std::string describe_conflicts(const BankPassTotals& banks) {
  if (banks.requests == 0) return "";
  if (banks.taken == banks.ideal) {
    return "no bank conflicts in " + counted(banks.requests, "request");
  }
  return fmt::format("{:.3g}-way bank conflicts{}: {} passes where {} would do",
                     ratio(banks.taken, banks.ideal),
                     banks.taken % banks.ideal == 0 ? "" : " on average", with_commas(banks.taken),
                     with_commas(banks.ideal));
}

class Summary {
 public:
  Summary(const LaunchReport& report, const Gpu& gpu, const Terminal& terminal)
      : report_(report),
        launch_(report.record),
        counters_(launch_.counters),
        gpu_(gpu),
        terminal_(terminal) {}

  std::string render(Sources& sources) && {
    text_ = terminal_.paragraph("", headline(), Ink::Bold);
    if (launch_.stopped) return std::move(text_);
    if (!report_.timed) {
      add_divergence();
      return std::move(text_);
    }
    text_ += '\n';
    add_time();
    add_occupancy();
    add_resources();
    add_warp_time();
    add_hotspot(sources);
    add_memory();
    add_divergence();
    add("Try", report_.advice);
    return std::move(text_);
  }

 private:
  std::string headline() const {
    std::string shape = to_string(launch_.grid) + ", " + to_string(launch_.block);
    if (launch_.dynamic_shared_bytes > 0)
      shape += fmt::format(", {}", launch_.dynamic_shared_bytes);
    return fmt::format("{}<<<{}>>> on {}: {}", report_.name.within(kKernelNameColumns), shape,
                       printable(gpu_.name), verdict());
  }

  std::string verdict() const {
    if (launch_.stopped) return "stopped by an error";
    if (!report_.timed) {
      return counted(counters_.warp_instructions, "warp instruction") + ", not timed";
    }
    std::string cycles = counted(launch_.cycles, "cycle");
    if (const auto blocks = launch_.sampled_blocks) {
      cycles += *blocks == 0 ? " (estimated from an earlier launch)"
                             : fmt::format(" (estimated from {})", counted(*blocks, "block"));
    }
    return fmt::format("{}, bound by {}", cycles, report_.bound);
  }

  static std::string lead(std::string_view label) {
    return padded(fmt::format("  {}", label), kLeadColumns);
  }

  void add(std::string_view label, const std::string& text) {
    text_ += terminal_.paragraph(lead(label), text);
  }

  // The label shows on the first bar of a group only.
  void add_bar(std::string_view& label, std::string_view name, f64 share, Ink ink) {
    const size_t room = terminal_.width - kLeadColumns - kShareColumns;
    const size_t name_columns = std::min(room, kBarNameColumns);
    text_ +=
        fmt::format("{}{}{}{:>{}.1f}%\n", lead(std::exchange(label, "")),
                    padded(clipped(name, name_columns), name_columns),
                    terminal_.paint(ink, bar(share, std::min(room - name_columns, kBarColumns))),
                    100 * share, kShareColumns - 1);
  }

  void add_time() {
    std::string time = duration(report_.seconds);
    if (report_.overhead_cycles == 0) {
      time += fmt::format(" at {} MHz", with_commas(gpu_.chip.clock_mhz));
    } else {
      time += fmt::format(
          ": {} to launch, then {} {}", counted(report_.overhead_cycles, "cycle"),
          with_commas(report_.running_cycles),
          report_.bound == report_.running_bound ? "to run" : "bound by " + report_.running_bound);
    }
    add("Time", time);
    add("Issued", fmt::format("{}; IPC {:.2f} per SM, of a possible {:.3g}",
                              counted(counters_.warp_instructions, "warp instruction"), report_.ipc,
                              report_.peak_ipc));
  }

  void add_occupancy() {
    const std::string sms = launch_.sms_used == gpu_.sm.count
                                ? counted(gpu_.sm.count, "SM")
                                : fmt::format("{} of {} SMs", launch_.sms_used, gpu_.sm.count);
    const std::string limit =
        report_.warps_per_sm == gpu_.sm.max_warps
            ? fmt::format("full; {} on average", percent(report_.achieved_occupancy))
            : fmt::format("limited by {}", report_.occupancy_limit());
    add("Occupancy", fmt::format("{} of {} per SM on {}, {}", report_.warps_per_sm,
                                 counted(gpu_.sm.max_warps, "warp"), sms, limit));
    add("Registers", describe_registers(launch_.footprint));
  }

  void add_resources() {
    std::string_view label = "Busiest";
    for (size_t i = 0; i < std::min(report_.resources.size(), kResourcesShown); ++i) {
      const ResourceUse& use = report_.resources[i];
      if (i > 0 && use.share < kLeastResourceShare) break;
      add_bar(label, fmt::format("  {}", to_string(use.resource)), use.share, Ink::Plain);
    }
  }

  void add_warp_time() {
    const auto is_small = [](const StateShare& at) { return at.permille < kLeastStatePermille; };
    const bool lumps_small = std::ranges::count_if(report_.warp_time, is_small) > 1;
    std::string_view label = "Warp time";
    u32 other = 0;
    for (const StateShare& share : report_.warp_time) {
      const StateLook& look = look_of(share.state);
      if (lumps_small && is_small(share)) {
        other += share.permille;
      } else {
        add_bar(label, fmt::format("{} {}", look.glyph, look.summary), ratio(share.permille, 1000),
                look.ink);
      }
    }
    if (other > 0) add_bar(label, "  other", ratio(other, 1000), Ink::Plain);
  }

  void add_hotspot(Sources& sources) {
    if (!launch_.hotspot) return;
    const Origin& origin = launch_.hotspot->origin;
    const std::string share =
        percent(ratio(launch_.hotspot->warp_cycles, counters_.resident_warp_cycles));
    const bool has_cuda_line = origin.source != origin.ptx;
    const std::string statement =
        has_cuda_line ? sources.statement(origin) : printable(origin.text);
    const std::string line = joined({brief(origin.source), statement}, "  ");
    text_ += lead("Waited for") + clipped(line, terminal_.width - kLeadColumns) + '\n';
    if (launch_.hotspot->is_reload) {
      add("", share + " of warp time (waits of all kinds), mostly for reloads of spilled values");
    } else if (has_cuda_line) {
      add("", fmt::format("{} of warp time (waits of all kinds), mostly for {} ({})", share,
                          printable(opcode_of(origin.text)), brief(origin.ptx)));
    } else {
      add("", share + " of warp time");
    }
  }

  void add_memory() {
    add("Coalescing", describe_coalescing(counters_, gpu_));
    if (const u64 local = counters_.local_loads.requests + counters_.local_stores.requests) {
      add("Local", fmt::format("{} to {} per thread", counted(local, "request"),
                               byte_size(launch_.footprint.local_bytes)));
    }
    add("Shared", describe_conflicts(bank_passes_of(counters_)));
    add("Atomics", describe_atomics());
    if (counters_.constant_passes > counters_.constant_requests) {
      add("Constant", fmt::format("{:.3g} addresses per load, read one by one",
                                  ratio(counters_.constant_passes, counters_.constant_requests)));
    }
    const auto hits = [](std::string_view cache, u64 hit, u64 all) {
      return all == 0 ? "" : fmt::format("{} {}", cache, percent(ratio(hit, all)));
    };
    std::string l2 = hits("L2", counters_.l2_sector_hits, counters_.l2_sectors);
    if (!l2.empty() && counters_.global_stores.requests + counters_.local_stores.requests > 0) {
      l2 += " (every store counts as a hit)";
    }
    const std::string caches =
        joined({hits("L1", counters_.l1_sector_hits, counters_.l1_sectors), l2}, ", ");
    const u64 dram = counters_.dram_bytes_read + counters_.dram_bytes_written;
    if (!caches.empty()) {
      add("Cache hits", joined({caches, dram > 0 ? "DRAM moved " + byte_size(dram) : ""}, "; "));
    }
  }

  std::string describe_atomics() const {
    std::string global;
    if (const u64 requests = counters_.global_atomics.requests) {
      global = counted(requests, "global request");
      if (const u64 cycles = counters_.busiest_slice_atomic_cycles) {
        global += fmt::format(", {} at the busiest L2 slice", counted(cycles, "cycle"));
      }
    }
    std::string shared;
    if (const u64 requests = counters_.shared_atomic_requests) {
      shared = counted(requests, "shared request");
      if (counters_.shared_atomic_wavefronts > requests) {
        shared += fmt::format(", {:.3g} passes each as lanes on one address or bank take turns",
                              ratio(counters_.shared_atomic_wavefronts, requests));
      }
    }
    return joined({global, shared}, "; ");
  }

  void add_divergence() {
    if (counters_.divergent_branches == 0) return;
    add("Divergence", fmt::format("{} of {} split their warp; {:.1f} of 32 lanes active",
                                  with_commas(counters_.divergent_branches),
                                  counted(counters_.branches, "branch"), report_.active_lanes));
  }

  const LaunchReport& report_;
  const LaunchRecord& launch_;
  const Counters& counters_;
  const Gpu& gpu_;
  const Terminal& terminal_;
  std::string text_;
};

}  // namespace

std::string describe_registers(const Footprint& footprint) {
  const std::string registers = fmt::format("{} per thread{}", footprint.registers,
                                            footprint.registers_from_cubin ? " (by ptxas)" : "");
  if (footprint.spilled_words == 0) return registers + ", no spills";
  return fmt::format(
      "{}{}; at a limit of {}, {} spilled to local memory", registers,
      !footprint.registers_from_cubin && footprint.registers > footprint.register_limit
          ? ", the least that it can run with"
          : "",
      footprint.register_limit, counted(footprint.spilled_words, "word"));
}

std::string render_summary(const LaunchReport& report, const Gpu& gpu, Sources& sources,
                           const Terminal& terminal) {
  return Summary(report, gpu, terminal).render(sources);
}

}  // namespace warpsim
