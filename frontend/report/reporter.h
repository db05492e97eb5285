// Turns the records of a run into all that the user sees, and into the exit status.
#pragma once

#include <iosfwd>
#include <optional>
#include <set>
#include <string>

#include "frontend/report/explanation.h"
#include "frontend/report/finding_groups.h"
#include "frontend/report/gate/gate.h"
#include "frontend/report/json_report.h"
#include "frontend/report/kernel_table.h"
#include "frontend/report/sources.h"
#include "frontend/report/terminal.h"
#include "frontend/session/record.h"
#include "frontend/session/settings.h"

namespace warpsim {

constexpr int kFindingStatus = 1, kTroubleStatus = 2;

struct ReportOptions {
  bool quiet = false;  // no summaries and no progress
  bool keeps_json = false;
  gate::Gate gate;
};

class Reporter {
 public:
  static constexpr u64 kSummarizedLaunches = 5;

  // The settings and the stream must outlive it. Warnings and trouble go to the log.
  Reporter(const Settings& settings, ReportOptions options, std::ostream& out,
           const Terminal& terminal);

  void take(const Record& record);
  RecordSink sink() {
    return [this](const Record& record) { take(record); };
  }

  // Prints what waited for the end, and gives warpsim's exit status.
  int finish(int program_status);

  const JsonReport& json() const { return json_; }
  std::string sarif(int exit_status) const;

 private:
  void show(const LaunchRecord& record);
  void show(const RefusedLaunch& refused);
  void show(const Finding& finding);
  static void show(const WarpHistory& /*history*/) {}  // the debugger shows it
  void show(const Warning& warning);
  void show(const ProgressRecord& progress);
  void show(const Trouble& trouble);
  void show(const HostEvent& /*event*/) {}  // only the page and the trace do
  void show_timeline(const LaunchRecord& record, const TimelineRecord& timeline);
  void show_verdict();
  void show_gate();
  void print_section(const std::string& text);
  void erase_progress();

  const Settings& settings_;
  ReportOptions options_;
  std::ostream& out_;
  Terminal terminal_;
  Sources sources_;
  KernelTable kernels_;
  JsonReport json_;
  FindingGroups findings_;
  std::set<std::string> warnings_, troubles_;
  std::optional<ProgressRecord> unfinished_;  // the last word from a launch that has not ended
  Unexplained unexplained_;
  bool has_section_ = false;
  bool progress_is_on_screen_ = false;
  f64 last_progress_seconds_ = 0;
  u64 chosen_launches_ = 0, refused_launches_ = 0;
};

}  // namespace warpsim
