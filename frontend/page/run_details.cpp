#include "frontend/page/run_details.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "frontend/report/finding.h"
#include "frontend/report/sources.h"
#include "frontend/session/detail_recorder.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

constexpr size_t kMostProblems = 10, kProblemColumns = 2000, kNameColumns = 60;

// By HostEvent::Kind.
constexpr std::array kEventNames = {"kernel",           "copy to device",   "copy to host",
                                    "copy on device",   "copy on the host", "memset",
                                    "waits for the GPU"};

}  // namespace

void RunDetails::take(const Record& record) {
  const auto add_problem = [&](const std::string& text) {
    if (problems.size() < kMostProblems)
      problems.push_back(clipped(printable(text), kProblemColumns));
  };
  if (const auto* launch = std::get_if<LaunchRecord>(&record)) {
    ++launch_count;
    latest_kernel_ = launch->kernel;
    // Each process of a program keeps to the limit only by itself.
    if (launch->detail && launches.size() < DetailRecorder::kMostLaunches) {
      launches.push_back(analyze(*launch, settings.gpu, true));
    }
  } else if (const auto* event = std::get_if<HostEvent>(&record)) {
    add(*event);
  } else if (const auto* finding = std::get_if<Finding>(&record)) {
    const Place place = source_place(finding->origin);
    add_problem(fmt::format("{}{}", place.file.empty() ? "" : brief(place) + ": ",
                            with_its_kind(to_string(finding->kind), finding->message)));
  } else if (const auto* trouble = std::get_if<Trouble>(&record)) {
    add_problem(trouble->message);
  }
}

void RunDetails::add(const HostEvent& event) {
  if (host.size() == kMostHostEvents) {
    host_is_cut = true;
    return;
  }
  const auto stream =
      static_cast<u32>(std::ranges::find(streams_, event.stream) - streams_.begin());
  if (stream == streams_.size()) streams_.push_back(event.stream);
  if (event.kind == HostEvent::Kind::Kernel) {
    host.push_back(
        {event, stream, launch_count - 1, demangle(latest_kernel_).within(kNameColumns)});
  } else {
    host.push_back({event, stream, 0, kEventNames.at(static_cast<size_t>(event.kind))});
  }
}

}  // namespace warpsim
