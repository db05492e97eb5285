#include "frontend/report/json_report.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "frontend/report/cause_words.h"
#include "frontend/report/glyphs.h"
#include "frontend/report/metrics.h"
#include "frontend/report/sources.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSchema = 1;

// As an element of a list at the top level, unless the indent is another.
std::string text_of(const Json& json, std::string_view indent = "    ") {
  const std::string dumped = json.dump(2, ' ', false, Json::error_handler_t::replace);
  std::string text;
  size_t start = 0;
  for (size_t end = 0; (end = dumped.find('\n', start)) != std::string::npos; start = end + 1)
    text.append(dumped, start, end + 1 - start).append(indent);
  return text.append(dumped, start);
}

void append_list(std::string& text, std::string_view key, const std::vector<std::string>& list) {
  text += fmt::format(",\n  \"{}\": [", key);
  for (const std::string& element : list)
    text.append(&element == list.data() ? "\n    " : ",\n    ").append(element);
  text += list.empty() ? "]" : "\n  ]";
}

std::string text_of(u64 count) { return fmt::to_string(count); }

std::string text_of(f64 value) {
  if (!std::isfinite(value)) return "null";
  std::string text = fmt::to_string(value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

// Metrics are most of a launch's text, and a tree of them would cost more than a small launch does.
// Their names need no escaping.
std::string with_metrics(std::string launch, const std::vector<Metric>& metrics) {
  launch.erase(launch.rfind('\n'));
  launch += ",\n      \"metrics\": {";
  for (const Metric& metric : metrics) {
    launch.append("\n        \"").append(metric.name).append("\": ");
    launch += std::visit([](auto value) { return text_of(value); }, metric.value);
    if (&metric != &metrics.back()) launch += ',';
  }
  launch += "\n      }\n    }";
  return launch;
}

Json json_of(const Dim3& shape) { return {shape.x, shape.y, shape.z}; }

void add_origin(Json& json, const Origin& origin) {
  const Place place = source_place(origin);
  json["file"] = place.file;
  json["line"] = place.line;
  json["ptx_file"] = origin.ptx.file;
  json["ptx_line"] = origin.ptx.line;
  json["instruction"] = origin.text;
}

void add_analysis(Json& json, const LaunchReport& report) {
  const LaunchRecord& launch = report.record;
  json["bound"] = report.bound;
  json["running_bound"] = report.running_bound;
  json["advice"] = report.advice;
  json["overhead_cycles"] = report.overhead_cycles;
  json["sms_used"] = launch.sms_used;
  json["occupancy"] = {{"blocks_per_sm", launch.occupancy.blocks_per_sm},
                       {"warps_per_sm", launch.occupancy.warps_per_sm()},
                       {"limit", to_string(launch.occupancy.limit)},
                       {"limited_by_grid", report.limited_by_grid}};
  Json& resources = json["resources"] = Json::object();
  for (const ResourceUse& use : report.resources) {
    resources[std::string(to_string(use.resource))] = 100 * use.share;
  }
  Json& warp_time = json["warp_time"] = Json::object();
  for (const StateShare& share : report.warp_time) {
    warp_time[std::string(look_of(share.state).key)] = ratio(share.permille, 10);
  }
  if (launch.hotspot) {
    add_origin(json["waited_for"], launch.hotspot->origin);
    json["waited_for"]["warp_cycles"] = launch.hotspot->warp_cycles;
    json["waited_for"]["reload"] = launch.hotspot->is_reload;
  }
}

Json json_of(const Cause& cause, const LaunchReport& report, const Gpu& gpu) {
  const CauseWords words = words_for(cause, report, gpu);
  Json json = {{"cause", words.key},
               {"is_waste", is_waste(cause.kind)},
               {"claim", words.claim},
               {"advice", words.advice}};
  const bool is_throughput = cause.kind == CauseKind::TooFewBlocks;
  if (is_throughput) json["copies"] = static_cast<u64>(cause.degree);
  json[is_throughput ? "cycles_of_copies" : "cycles_without"] = cause.cycles_without;
  json[is_throughput ? "throughput_gain" : "gain"] = gain_of(cause, report.record);
  if (cause.origin) add_origin(json, *cause.origin);
  return json;
}

Json or_null(const std::optional<f64>& value) { return value ? Json(*value) : Json(); }

Json json_of(const gate::Tally& tally) {
  const std::optional<gate::Tally::Reading>& worst = tally.worst();
  return {
      {"requirement", tally.requirement().text}, {"met", tally.is_met()},
      {"value", or_null(tally.value())},         {"launch", worst ? Json(worst->launch) : Json()},
      {"launches_measured", tally.measured()},   {"message", tally.account()}};
}

void add_change(Json& json, const gate::Change::Row& row, const gate::Change& change) {
  json["launches_before"] = row.before.launches;
  json["launches"] = row.now.launches;
  json["cycles_before"] = row.before.cycles;
  json["cycles"] = row.now.cycles;
  json["change_percent"] = or_null(row.percent());
  json["slower"] = change.is_slower(row);
}

Json json_of(const gate::Change& change) {
  Json json = {{"file", change.baseline().file},
               {"tolerance_percent", change.baseline().tolerance_percent},
               {"met", change.fault().empty()},
               {"message", change.fault()}};
  add_change(json["total"], change.total(), change);
  for (const auto& [name, row] : change.kernels()) {
    Json entry = {{"name", name}};
    add_change(entry, row, change);
    json["kernels"].push_back(std::move(entry));
  }
  return json;
}

}  // namespace

void JsonReport::add(const LaunchReport& launch) {
  const LaunchRecord& record = launch.record;
  Json json = {{"kernel", record.kernel},
               {"name", launch.name.plain},
               {"grid", json_of(record.grid)},
               {"block", json_of(record.block)},
               {"cycles", record.cycles},
               {"warp_instructions", record.counters.warp_instructions},
               {"host_seconds", record.host_seconds},
               {"timed", launch.timed},
               {"estimated", record.sampled_blocks.has_value()},
               {"completed", !record.stopped},
               {"registers_from_cubin", record.footprint.registers_from_cubin},
               {"spilled_words", record.footprint.spilled_words},
               {"local_bytes", record.footprint.local_bytes},
               {"shared_bytes", record.footprint.shared_bytes}};
  if (launch.timed && !record.stopped) add_analysis(json, launch);
  if (record.causes) {
    Json& causes = json["causes"] = Json::array();
    for (const Cause& cause : *record.causes) causes.push_back(json_of(cause, launch, gpu_));
  }
  launches_.append(launches_.empty() ? "\n    " : ",\n    ");
  launches_.append(with_metrics(text_of(json), metrics_of(launch, gpu_)));
}

void JsonReport::add(const Finding& finding) {
  Json json = {{"kind", to_string(finding.kind)}, {"message", finding.message}};
  add_origin(json, finding.origin);
  json["threads"] = finding.culprit;
  json["kernel"] = finding.kernel;
  Json& notes = json["notes"] = Json::array();
  for (const Note& note : finding.notes) {
    Json entry = {{"message", note.message}};
    add_origin(entry, note.origin);
    entry["threads"] = note.culprit;
    notes.push_back(std::move(entry));
  }
  findings_.push_back(text_of(json));
}

void JsonReport::add(const Warning& warning) { warnings_.push_back(text_of(warning.message)); }
void JsonReport::add(const Trouble& trouble) { errors_.push_back(text_of(trouble.message)); }

void JsonReport::add(const gate::Gate& gate) {
  for (const gate::Tally& tally : gate.tallies()) requirements_.push_back(text_of(json_of(tally)));
  if (const auto& change = gate.change()) baseline_ = text_of(json_of(*change), "  ");
}

void JsonReport::write(int exit_status, const std::function<void(std::string_view)>& sink) const {
  sink(fmt::format(
      "{{\n  \"schema\": {},\n  \"gpu\": {},\n  \"exit_status\": {},\n  \"launches\": [", kSchema,
      text_of(gpu_.name), exit_status));
  launches_.read(sink);
  std::string text = launches_.empty() ? "]" : "\n  ]";
  append_list(text, "findings", findings_);
  append_list(text, "warnings", warnings_);
  append_list(text, "errors", errors_);
  if (!requirements_.empty()) append_list(text, "requirements", requirements_);
  if (!baseline_.empty()) text += ",\n  \"baseline\": " + baseline_;
  sink(text + "\n}\n");
}

std::string JsonReport::text(int exit_status) const {
  std::string text;
  write(exit_status, [&](std::string_view piece) { text += piece; });
  return text;
}

}  // namespace warpsim
