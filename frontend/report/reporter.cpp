#include "frontend/report/reporter.h"

#include <fmt/format.h>

#include <ostream>
#include <utility>

#include "frontend/report/finding.h"
#include "frontend/report/log.h"
#include "frontend/report/sarif_report.h"
#include "frontend/report/summary.h"
#include "frontend/report/timeline_view.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

constexpr f64 kPlainProgressSeconds = 10;  // between lines that stay in a log
constexpr std::string_view kEraseLine = "\r\033[K";

std::string kernel_and_line(const ProgressRecord& progress) {
  constexpr size_t kNameColumns = 24;
  return demangle(progress.kernel).within(kNameColumns) +
         (progress.running_at ? " at " + brief(progress.running_at->source) : "");
}

std::string work_done(const ProgressRecord& progress) {
  return fmt::format("{} of {} done, {:.1f} M warp instructions, {:.0f} s",
                     with_commas(progress.blocks_done), counted(progress.blocks, "block"),
                     ratio(progress.warp_instructions, 1e6), progress.host_seconds);
}

std::string describe(const ProgressRecord& progress) {
  return kernel_and_line(progress) + ": " + work_done(progress);
}

std::string explain_missing_launch(std::string_view view, u64 wanted, u64 finished,
                                   bool one_was_running) {
  if (one_was_running && wanted == finished) {
    return fmt::format("no {}: launch {} did not finish", view, wanted);
  }
  if (finished == 0) return fmt::format("no {}: no launch finished", view);
  return fmt::format("no {}: --launch asks for {}, and only {} finished", view, wanted,
                     numbered("launch", 0, finished - 1));
}

}  // namespace

Reporter::Reporter(const Settings& settings, ReportOptions options, std::ostream& out,
                   const Terminal& terminal)
    : settings_(settings),
      options_(std::move(options)),
      out_(out),
      terminal_(terminal),
      json_(settings.gpu) {}

void Reporter::take(const Record& record) {
  if (!std::holds_alternative<ProgressRecord>(record)) erase_progress();
  std::visit([this](const auto& content) { this->show(content); }, record);
}

int Reporter::finish(int program_status) {
  erase_progress();
  const u64 launches = kernels_.launches();
  const bool checks = settings_.device.checks;
  if (!options_.quiet && launches > kSummarizedLaunches && !settings_.explained_launch && !checks) {
    print_section(kernels_.render(settings_.gpu, terminal_));
  }
  if (const std::string text = unexplained_.text(launches); !options_.quiet && !text.empty()) {
    print_section(terminal_.paragraph("", text));
  }
  if (launches > 0 && chosen_launches_ == 0) {
    show(Warning{fmt::format(
        "no launch was timed, since none fits --launches and --kernel; the program had {}, of {}",
        numbered("launch", 0, launches - 1),
        clipped(fmt::format("{}", fmt::join(kernels_.names(), ", ")), 300))});
  }
  for (std::string& omission : findings_.omissions()) show(Warning{std::move(omission)});
  json_.add(options_.gate);
  if (!troubles_.empty()) return kTroubleStatus;
  if (unfinished_) {
    show(Warning{fmt::format("launch {} was interrupted in {}: {}", launches,
                             kernel_and_line(*unfinished_), work_done(*unfinished_))});
  }
  const auto require = [&](std::string_view view, u64 wanted) {
    if (wanted < launches) return;
    show(Warning{explain_missing_launch(view, wanted, launches, unfinished_.has_value())});
  };
  if (settings_.timeline) require("timeline", settings_.timeline->launch);
  if (settings_.explained_launch) require("explanation", *settings_.explained_launch);
  if (checks && !options_.quiet) show_verdict();
  show_gate();
  const bool is_good = findings_.kept().empty() && options_.gate.passes();
  return program_status == 0 && !is_good ? kFindingStatus : program_status;
}

void Reporter::show_gate() {
  const std::string text = options_.gate.render(options_.quiet, terminal_);
  if (!text.empty()) print_section(text);
  for (std::string& warning : options_.gate.warnings()) show(Warning{std::move(warning)});
}

std::string Reporter::sarif(int exit_status) const {
  return sarif_report(findings_.kept(), warnings_, troubles_, exit_status);
}

void Reporter::show_verdict() {
  const u64 launches = kernels_.launches();
  const u64 found = findings_.count();
  if (found == 0 && launches == 0) {
    print_section("warpsim: no launch finished, so nothing was checked\n");
    return;
  }
  const std::string refused = refused_launches_ == 0 ? ""
                                                     : fmt::format("; the GPU refused {} more",
                                                                   with_commas(refused_launches_));
  print_section(fmt::format("warpsim: found {} in {}{}\n",
                            found == 0 ? "no fault" : counted(found, "fault"),
                            counted(launches, "launch"), refused));
}

void Reporter::show(const LaunchRecord& record) {
  last_progress_seconds_ = 0;
  unfinished_.reset();
  const LaunchReport report =
      analyze(record, settings_.gpu, !settings_.device.functional && !record.passed_over);
  kernels_.add(report);
  options_.gate.add(report, settings_.gpu);
  if (options_.keeps_json) json_.add(report);
  log_verbose(fmt::format("launch {} ({}) took {} to simulate", record.index, record.kernel,
                          duration(record.host_seconds)));
  const bool stands_out = record.timeline || record.stopped;
  chosen_launches_ += record.passed_over ? 0 : 1;
  const bool is_early =
      !record.passed_over && chosen_launches_ <= kSummarizedLaunches && !settings_.explains;
  if (!options_.quiet && record.causes) {
    print_section(render_explanation(report, settings_.gpu, sources_, terminal_));
  } else if (settings_.explains && !settings_.explained_launch) {
    unexplained_.add(record);
  }
  if (!options_.quiet && !settings_.device.checks && (is_early || stands_out)) {
    print_section(render_summary(report, settings_.gpu, sources_, terminal_));
  }
  if (record.timeline) show_timeline(record, *record.timeline);
}

void Reporter::show(const RefusedLaunch& refused) {
  ++refused_launches_;
  options_.gate.add(refused);
}

void Reporter::show_timeline(const LaunchRecord& record, const TimelineRecord& timeline) {
  if (!timeline.timeline.warps.empty()) {
    print_section(render_timeline(timeline, settings_.gpu, terminal_));
  } else if (!record.stopped) {
    show(Warning{explain_empty_timeline(timeline.timeline, record.sms_used)});
  }
}

void Reporter::show(const Finding& finding) {
  if (!findings_.admit(finding)) return;
  json_.add(finding);
  print_section(render_finding(finding, sources_, terminal_));
}

void Reporter::show(const Warning& warning) {
  if (!warnings_.insert(warning.message).second) return;
  json_.add(warning);
  log_warning(warning.message);
}

void Reporter::show(const Trouble& trouble) {
  troubles_.insert(trouble.message);
  json_.add(trouble);
  log_error(trouble.message);
}

void Reporter::show(const ProgressRecord& progress) {
  unfinished_ = progress;
  if (options_.quiet) return;
  if (terminal_.interactive) {
    out_ << fmt::format("{}{}", kEraseLine, clipped(describe(progress), terminal_.width - 1))
         << std::flush;
    progress_is_on_screen_ = true;
  } else if (progress.host_seconds >= last_progress_seconds_ + kPlainProgressSeconds) {
    last_progress_seconds_ = progress.host_seconds;
    out_ << fmt::format("warpsim: {}\n", describe(progress)) << std::flush;
  }
}

void Reporter::print_section(const std::string& text) {
  out_ << (std::exchange(has_section_, true) ? '\n' + text : text) << std::flush;
}

void Reporter::erase_progress() {
  if (std::exchange(progress_is_on_screen_, false)) out_ << kEraseLine << std::flush;
}

}  // namespace warpsim
