#include "frontend/report/explanation.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "frontend/report/cause_words.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

constexpr f64 kLeastGain = 1.05;
constexpr size_t kLimitsShown = 3;

std::string times(f64 factor) { return fmt::format("{:.{}f}", factor, factor < 2 ? 2 : 1); }

// Nobody would take a few sectors or passes too many for a fault.
bool is_slight(const Cause& cause) {
  constexpr f64 kLeastExcess = 1.5;
  return cause.kind <= CauseKind::Uncoalesced && cause.degree < kLeastExcess;
}

class Explanation {
 public:
  Explanation(const LaunchReport& report, const Gpu& gpu, Sources& sources,
              const Terminal& terminal)
      : report_(report), gpu_(gpu), sources_(sources), terminal_(terminal) {}

  std::string render() && {
    constexpr size_t kNameColumns = 40;
    for (const Cause& cause : launch_.causes.value_or(std::vector<Cause>())) add(cause);
    if (waste_.empty()) {
      waste_ = sentence(
          "No bank conflict, uncoalesced access, divergence or spill costs 5% of its time.");
    }
    if (limits_.empty()) {
      limits_ = sentence(
          fmt::format("No one limit costs 5%. An SM issues {:.2f} of its {:g} instructions a "
                      "cycle, and the launch is bound by {}.",
                      report_.ipc, report_.peak_ipc, report_.bound));
    }
    const std::string headline = fmt::format(
        "Launch {}, {}<<<{}, {}>>> on {}: {} from empty caches", launch_.index,
        report_.name.within(kNameColumns), to_string(launch_.grid), to_string(launch_.block),
        printable(gpu_.name), counted(launch_.cycles, "cycle"));
    return terminal_.paragraph("", headline, Ink::Bold) + section("What it wastes", waste_) +
           section("What limits it", limits_ + barriers()) + section("What it leaves idle", idle_) +
           section("Tried, and not worth mending here", harmless_);
  }

 private:
  void add(const Cause& cause) {
    const CauseWords words = words_for(cause, report_, gpu_);
    const f64 gain = gain_of(cause, launch_);
    const bool is_first_of_kind = kinds_.insert(cause.kind).second;
    const std::string measured = fmt::format("{}, {}x faster", words.removal, times(gain));
    if (gain < kLeastGain) {
      if (!is_waste(cause.kind) || !is_first_of_kind || is_slight(cause)) return;
      harmless_ +=
          sentence(finding(cause, words, gain < 1.005 ? words.removal + ", no faster" : measured));
    } else if (cause.kind == CauseKind::TooFewBlocks) {
      idle_ = entry(cause, words,
                    fmt::format("{:g} times the work would take {} times as long. That is room for "
                                "more work, not a speed-up of this launch",
                                cause.degree, times(ratio(cause.cycles_without, launch_.cycles))));
    } else if (is_waste(cause.kind)) {
      waste_ += entry(cause, words, measured);
    } else if (++limit_count_ <= kLimitsShown) {
      limits_ += entry(cause, words, measured);
    }
  }

  // A kernel without its barriers would compute something else, so they cannot be measured.
  std::string barriers() const {
    if (report_.saturated || report_.longest_wait != WarpState::Barrier) return "";
    const Counters& counters = launch_.counters;
    return sentence(fmt::format("Warps spend {} of their time at barriers, waiting for the slowest "
                                "of their block. No gain "
                                "is measured, since the results need the barriers.",
                                percent(ratio(counters.cycles_in(WarpState::Barrier),
                                              counters.resident_warp_cycles)))) +
           advice("fewer barriers, smaller blocks, or shuffles for the steps within one warp");
  }

  static std::string finding(const Cause& cause, const CauseWords& words,
                             std::string_view outcome) {
    const std::string place = cause.origin ? printable(brief(cause.origin->source)) + ": " : "";
    return fmt::format("{}{}; {}.", place, words.claim, outcome);
  }

  std::string entry(const Cause& cause, const CauseWords& words, std::string_view outcome) {
    std::string text = terminal_.paragraph("  ", finding(cause, words, outcome),
                                           is_waste(cause.kind) ? Ink::Yellow : Ink::Plain);
    const std::string line = cause.origin ? sources_.statement(*cause.origin) : "";
    if (!line.empty())
      text += terminal_.paint(Ink::Faint, clipped("    | " + line, terminal_.width)) + '\n';
    return text + advice(words.advice);
  }

  std::string sentence(const std::string& text) const { return terminal_.paragraph("  ", text); }
  std::string advice(const std::string& cure) const {
    return terminal_.paragraph("    ", "Try " + cure + ".");
  }
  static std::string section(const std::string& heading, const std::string& text) {
    return text.empty() ? "" : heading + '\n' + text;
  }

  const LaunchReport& report_;
  const LaunchRecord& launch_ = report_.record;
  const Gpu& gpu_;
  Sources& sources_;
  const Terminal& terminal_;
  std::string waste_, limits_, idle_, harmless_;
  std::set<CauseKind> kinds_;
  size_t limit_count_ = 0;
};

}  // namespace

std::string render_explanation(const LaunchReport& report, const Gpu& gpu, Sources& sources,
                               const Terminal& terminal) {
  return Explanation(report, gpu, sources, terminal).render();
}

void Unexplained::add(const LaunchRecord& launch) {
  if (launch.causes) return;
  ++tallies_.try_emplace(launch.omission, Tally{.first = launch.index}).first->second.count;
}

std::string Unexplained::text(u64 launches) const {
  // By Omission.
  constexpr std::array kReasons = {
      "failed", "took as long as an explained launch of the same kernel and shape",
      "differed unexpectedly after several repeats",
      "differed, but came after too many explanations of the same kernel and shape"};
  std::vector<std::string> parts;
  for (const auto& [omission, tally] : tallies_) {
    std::string& part = parts.emplace_back(
        fmt::format("{} {}", with_commas(tally.count), kReasons.at(static_cast<size_t>(omission))));
    if (omission > Omission::Repeat)
      part += fmt::format(" (--launch {} explains the first)", tally.first);
  }
  if (parts.empty()) return "";
  return fmt::format("Not explained, of {}: {}.", counted(launches, "launch"),
                     fmt::join(parts, "; "));
}

}  // namespace warpsim
