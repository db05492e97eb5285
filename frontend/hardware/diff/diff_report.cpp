#include "frontend/hardware/diff/diff_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "frontend/hardware/diff/timing_tables.h"
#include "frontend/report/finding.h"
#include "frontend/text/kernel_name.h"
#include "frontend/text/wording.h"

namespace warpsim::hardware {
namespace {

constexpr size_t kNameColumns = 48;
constexpr size_t kLaunchesOfAKind = 3;  // that are described, other than those that differ

std::string launches(u64 count) {
  return with_commas(count) + (count == 1 ? " launch" : " launches");
}

// As many coordinates as the extent has dimensions.
std::string coordinates(const Dim3& index, const Dim3& extent) {
  if (extent.z > 1) return fmt::format("({}, {}, {})", index.x, index.y, index.z);
  if (extent.y > 1) return fmt::format("({}, {})", index.x, index.y);
  return std::to_string(index.x);
}

std::string name_of(const BufferReport& report) {
  const RecordedBuffer& buffer = *report.buffer;
  std::string name = fmt::format("{} memory at {:#x}", printable(buffer.kind), buffer.address);
  if (buffer.kind == "array") name = "a CUDA array";
  if (report.argument) name = fmt::format("the buffer of argument {}", *report.argument);
  if (!buffer.name.empty()) name = fmt::format("'{}'", demangle(buffer.name).plain);
  return fmt::format("{} ({})", name, byte_size(buffer.bytes));
}

std::string counts_of(const BufferReport& report) {
  const BufferComparison& elements = report.elements;
  std::vector<std::string> counts;
  const auto add = [&](u64 count, std::string_view one, std::string_view many) {
    if (count > 0)
      counts.push_back(fmt::format("{} {}", with_commas(count), count == 1 ? one : many));
  };
  add(elements.differing, "differs", "differ");
  add(elements.tolerated, "is within the tolerance", "are within the tolerance");
  add(elements.varying, "varies between two runs on the GPU", "vary between two runs on the GPU");
  add(elements.excused, "differs, but its line varies on the GPU",
      "differ, but their line varies on the GPU");
  if (elements.largest_ulps > 0) {
    counts.push_back("the largest distance is " + counted(elements.largest_ulps, "ULP") +
                     (elements.varying > 0 ? ", between warpsim and the first run" : ""));
  }
  return fmt::format("of {}, {}",
                     counted(report.buffer->bytes / elements.type->bytes,
                             std::string(elements.type->name) + " element"),
                     fmt::join(counts, "; "));
}

std::string value_of(const ValueType& type, u64 bits) {
  return type.is_float() ? fmt::format("{} ({})", type.format(bits), type.hex(bits))
                         : type.format(bits);
}

class Page {
 public:
  Page(const Comparison& comparison, const Terminal& terminal)
      : comparison_(comparison), terminal_(terminal) {}

  std::string render() {
    add_headline();
    add_launches(Verdict::Differs, 1);
    for (const Verdict verdict : {Verdict::NotCompared, Verdict::Varies, Verdict::Agrees}) {
      add_launches(verdict, kLaunchesOfAKind);
    }
    return text_ + timing_tables(comparison_, terminal_);
  }

 private:
  std::string tally() const {
    const size_t all = comparison_.launches.size();
    const auto& list = comparison_.launches;
    std::vector<std::string> parts;
    const auto add = [&](size_t count, std::string_view one, std::string_view many) {
      if (count == 0) return;
      parts.push_back(fmt::format("{}{} {}", with_commas(count),
                                  parts.empty() ? " of " + launches(all) : "",
                                  count == 1 ? one : many));
    };
    add(comparison_.count(Verdict::Differs), "differs", "differ");
    add(comparison_.count(Verdict::NotCompared), "was not compared", "were not compared");
    const u64 ulps = comparison_.tolerances.ulps;
    const std::string how = ulps == 0 ? "to the bit" : "within " + counted(ulps, "ULP");
    const size_t faulted = std::ranges::count_if(
        list, [](auto& it) { return it.verdict == Verdict::Agrees && it.finding; });
    add(comparison_.count(Verdict::Agrees) - faulted, "agrees " + how, "agree " + how);
    add(faulted, "faults on both sides", "fault on both sides");
    add(comparison_.count(Verdict::Varies), "varies on the GPU itself", "vary on the GPU itself");
    add(std::ranges::count_if(list, [&](auto& it) { return comparison_.is_past_cycle_limit(it); }),
        "is past the limit on cycle error", "are past the limit on cycle error");
    return parts.empty() ? launches(0) : fmt::to_string(fmt::join(parts, ", "));
  }

  void add_headline() {
    constexpr std::array<std::pair<const char*, Ink>, 3> kByStatus = {
        {{"AGREES", Ink::Green}, {"DIFFERS", Ink::Red}, {"INCOMPLETE", Ink::Yellow}}};
    auto [word, ink] = kByStatus.at(comparison_.exit_status());
    if (ink == Ink::Green && comparison_.count(Verdict::Varies) > 0) word = "VARIES";
    text_ += terminal_.paragraph("", fmt::format("{}: {}", word, tally()), ink);
    const Provenance& source = comparison_.recording->provenance;
    row("Recorded", fmt::format("on {}, with a driver for CUDA {}{}", source.gpu, source.driver,
                                source.toolkit.empty() ? "" : " and runtime " + source.toolkit));
    if (source.exit_status != 0)
      row("", fmt::format("the program ended with status {}", source.exit_status));
    if (const Gpu& gpu = comparison_.settings.gpu;
        gpu.chip.product.find("H100") == std::string::npos)
      row("Simulated", gpu.chip.product);
    for (const std::string& gap : comparison_.gaps()) row("Gap", gap);
  }

  void add_launches(Verdict verdict, size_t most) {
    size_t count = 0;
    for (const LaunchComparison& launch : comparison_.launches) {
      const bool has_news = !launch.reasons.empty() || !launch.buffers.empty();
      if (launch.verdict == verdict && has_news && count++ < most) add_launch(launch);
    }
    if (count <= most) return;
    text_ +=
        '\n' + terminal_.paragraph("", fmt::format("--json describes {} more with this verdict.",
                                                   with_commas(count - most)));
  }

  void add_launch(const LaunchComparison& comparison) {
    const RecordedLaunch& launch = *comparison.launch;
    const std::string title =
        fmt::format("Launch {}, {}<<<{}, {}>>>: {}", comparison.index,
                    demangle(launch.kernel).within(kNameColumns), warpsim::to_string(launch.grid),
                    warpsim::to_string(launch.block), to_string(comparison.verdict));
    text_ += '\n' + terminal_.paragraph("", title, Ink::Bold);
    for (const std::string& reason : comparison.reasons) row("Because", reason);
    if (comparison.finding) text_ += render_finding(*comparison.finding, sources_, terminal_);
    for (const BufferReport& report : comparison.buffers) {
      row("Buffer", fmt::format("{}: {}", name_of(report), counts_of(report)));
      if (comparison.verdict != Verdict::Differs || report.elements.differing == 0) continue;
      add_writer(report, launch);
      add_elements(report.elements);
    }
    for (const std::string& cause : comparison.possible_causes) row("Maybe why", cause);
  }

  void add_writer(const BufferReport& report, const RecordedLaunch& launch) {
    const u64 index = report.elements.first.front().index();
    if (!report.writer) {
      row("Writer", fmt::format("in warpsim no thread wrote element {}", index));
      return;
    }
    const auto& [origin, block, thread] = *report.writer;
    row("Writer", fmt::format("block {}, thread {} wrote element {} at {}",
                              coordinates(block, launch.grid), coordinates(thread, launch.block),
                              index, warpsim::to_string(source_place(origin))));
    const bool has_cuda_line = origin.source != origin.ptx;
    if (const std::string line = sources_.statement(origin); has_cuda_line && !line.empty()) {
      row("", line);
    }
    row("", has_cuda_line ? fmt::format("{} ({})", origin.text, brief(origin.ptx)) : origin.text);
  }

  void add_elements(const BufferComparison& elements) {
    std::vector<std::vector<std::string>> rows = {
        {"Element", "GPU", "warpsim", elements.type->is_float() ? "ULPs" : "Distance"}};
    for (const DifferentElement& element : elements.first) {
      const ValueType& type = *element.type;
      const std::optional<u64> distance = type.distance(element.on_gpu, element.simulated);
      const std::string own_type = &type == elements.type ? "" : fmt::format(" as {}", type.name);
      rows.push_back({std::to_string(element.index()) + own_type, value_of(type, element.on_gpu),
                      value_of(type, element.simulated), distance ? with_commas(*distance) : "-"});
    }
    text_ += terminal_.table(">>>>", rows);
  }

  void row(std::string_view label, std::string_view text) {
    text_ += terminal_.paragraph(fmt::format("  {:<11}", label), printable(text));
  }

  const Comparison& comparison_;
  const Terminal& terminal_;
  Sources sources_;
  std::string text_;
};

}  // namespace

std::string render_comparison(const Comparison& comparison, const Terminal& terminal) {
  return Page(comparison, terminal).render();
}

}  // namespace warpsim::hardware
