#include "frontend/cli/gate_options.h"

#include <fmt/core.h>

#include "frontend/cli/files.h"
#include "frontend/cli/shared_options.h"
#include "frontend/cli/values.h"
#include "frontend/report/log.h"
#include "frontend/text/wording.h"
#include "isa/text.h"

namespace warpsim {
namespace {

constexpr u64 kLargestBaseline = u64{1} << 30;

f64 parse_tolerance(const std::string& text) {
  const std::optional<f64> percent =
      number_of(trimmed(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0))));
  if (percent && *percent >= 0) return *percent;
  throw InputError(fmt::format("--tolerance takes a percentage of 0 or more, such as 2.5, not '{}'",
                               printable(text)));
}

gate::Baseline baseline_of(const std::string& file, const CommandLine& line, const Gpu& gpu) {
  // A slower run would otherwise fail once, and pass from then on.
  for (const std::string_view output : {"json", "html", "trace"}) {
    if (const auto name = line.value(output)) refuse_to_overwrite(*name, spelling(output), file);
  }
  gate::Baseline baseline =
      gate::read_baseline(file, read_text_file(file, kLargestBaseline, "a baseline"), gpu.name);
  baseline.tolerance_percent = parse_tolerance(line.value("tolerance").value_or("0"));
  return baseline;
}

bool is_condition(const std::string& word) {
  try {
    gate::parse_requirement(word, true);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

// A grader that checks nothing passes everything.
void warn_of_stray_conditions(const CommandLine& line) {
  for (const std::string& word : line.passed_on()) {
    if (!is_condition(word)) continue;
    log_warning(fmt::format(
        "'{}' is not checked, since it is an argument of the program; give each condition a "
        "--require of its own, before any '--'",
        printable(word)));
  }
}

}  // namespace

OptionGroup gate_options() {
  return {"Passing and failing",
          {{"require", "CONDITION",
            "fail unless each launch meets it: 'cycles<=5000', 'scale:spilled_words==0'; or all "
            "together: 'sum(cycles)<1e6'",
            Option::Count::Repeated},
           {"baseline", "FILE", "fail if a kernel takes more cycles than in this JSON report"},
           {"tolerance", "PERCENT", "how many more it may take (default: 0)"}}};
}

gate::Gate gate_of(const CommandLine& line, const Settings& settings) {
  const bool timed = !settings.device.functional;
  warn_of_stray_conditions(line);
  gate::Gate gate;
  for (const std::string& text : line.values("require")) {
    gate.require(gate::parse_requirement(text, timed));
  }
  if (!timed) refuse_options(line, {"baseline"}, "the timing model; leave out --functional");
  if (const auto file = line.value("baseline")) {
    gate.compare_with(baseline_of(*file, line, settings.gpu));
  } else {
    refuse_options(line, {"tolerance"}, "--baseline");
  }
  return gate;
}

}  // namespace warpsim
