#include "frontend/cli/page_outputs.h"

#include <fmt/format.h>

#include "frontend/cli/shared_options.h"
#include "frontend/cli/values.h"
#include "frontend/page/page.h"
#include "frontend/page/trace.h"
#include "frontend/report/log.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

constexpr u64 kMegabyte = 1'000'000;
// Two pages' runs must stay below the longest string that browsers hold, which is 512 MiB.
constexpr u64 kLargestPageMegabytes = 200;

}  // namespace

OptionGroup page_options() {
  return {"The page and the trace (--launch, --sm and --cycles narrow what they record)",
          {{"html", "FILE", "write an interactive page: timeline, code, lanes, blocks, roofline"},
           {"before", "PAGE", "show the run of an earlier page beside this one"},
           {"trace", "FILE", "write a trace that Perfetto opens"},
           {"detail", "MB", "record as much as a page of this size holds (default: 20)"}}};
}

std::optional<DetailRequest> detail_request(const CommandLine& line,
                                            const TimelineRequest& chosen) {
  if (!line.has("html")) refuse_options(line, {"before"}, "--html FILE");
  if (!line.has("html") && !line.has("trace")) {
    refuse_options(line, {"detail"}, "--html FILE or --trace FILE");
    return std::nullopt;
  }
  // A trace spells out every event, and so is far larger than a page.
  const std::string megabytes = line.value("detail").value_or(line.has("html") ? "20" : "2");
  DetailRequest request{
      .cycles = chosen.window.cycles,
      .bytes = kMegabyte * parse_number("--detail", megabytes, 1, kLargestPageMegabytes)};
  if (line.has("launch")) request.launch = chosen.launch;
  if (line.has("sm")) request.sm = chosen.window.sm;
  return request;
}

PageOutputs::PageOutputs(const CommandLine& line, const std::string& file, const Settings& settings)
    : run_(settings, std::filesystem::path(file).filename().string()) {
  const std::string json = line.value("json").value_or(file);
  const std::optional<std::string> page = line.value("html");
  const std::optional<std::string> before = line.value("before");
  if (page) page_ = output_sparing(*page, "--html", {file, json});
  if (const auto name = line.value("trace")) {
    trace_ =
        output_sparing(*name, "--trace", {file, json, page.value_or(file), before.value_or(file)});
  }
  if (before) {
    before_ =
        run_in_page(read_file(*before, 2 * kLargestPageMegabytes * kMegabyte, "a page"), *before);
  }
}

void PageOutputs::take(const Record& record) {
  if (page_ || trace_) run_.take(record);
}

void PageOutputs::write() const {
  if (!page_ && !trace_) return;
  // A program that does not compile must not replace the page of the one that did.
  if (run_.launches.empty() && run_.host.empty() && run_.launch_count == 0) {
    log_warning("nothing ran on the GPU, so no page or trace is written");
    return;
  }
  if (run_.launches.empty() && run_.launch_count > 0) {
    log_warning(fmt::format("no launch is recorded: --launch asks for a later one than {}",
                            numbered("launch", 0, run_.launch_count - 1)));
  }
  if (page_) page_->write(render_page(run_, before_));
  if (trace_) trace_->write([&](const TextSink& sink) { write_trace(run_, sink); });
}

}  // namespace warpsim
