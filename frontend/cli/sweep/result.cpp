#include "frontend/cli/sweep/result.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "frontend/report/finding.h"
#include "frontend/report/sources.h"
#include "frontend/text/wording.h"

namespace warpsim::sweep {
namespace {

using Json = nlohmann::json;

std::string failure_in(const Json& report) {
  if (const Json& errors = report.at("errors"); !errors.empty()) return errors[0];
  if (const Json& findings = report.at("findings"); !findings.empty()) {
    const Json& first = findings[0];
    return fmt::format("{}: {}", brief({first.at("file"), first.at("line")}),
                       with_its_kind(first.at("kind").get<std::string>(), first.at("message")));
  }
  const int status = report.at("exit_status");
  return status == 0 ? "" : fmt::format("the program ended with status {}", status);
}

// Counts and times add up. Rates and shares are means, in which each launch weighs as its cycles.
void add_launches(const Json& launches, Result& result) {
  std::map<std::string, f64>& figures = result.figures;
  f64 all_cycles = 0;
  for (const Json& launch : launches) all_cycles += launch.at("cycles").get<f64>();
  f64 longest = -1;
  for (const Json& launch : launches) {
    const f64 cycles = launch.at("cycles");
    for (const auto& [name, value] : launch.at("metrics").items()) {
      f64& figure = figures[name];
      if (name == "launch__registers_per_thread") {
        figure = std::max(figure, value.get<f64>());
      } else {
        const bool adds_up = value.is_number_integer() || name.ends_with(".sum");
        figure += value.get<f64>() * (adds_up ? 1 : ratio(cycles, all_cycles));
      }
    }
    for (const char* name : {"spilled_words", "local_bytes", "shared_bytes"})
      figures[name] = std::max(figures[name], launch.at(name).get<f64>());
    if (cycles > longest) result.bound = launch.at("bound");
    longest = std::max(longest, cycles);
  }
  const f64 active_cycles = figures["sm__cycles_active.sum"];
  figures["launches"] = static_cast<f64>(launches.size());
  figures["cycles"] = all_cycles;
  figures["warp_instructions"] = figures["smsp__inst_executed.sum"];
  figures["microseconds"] = figures["gpu__time_duration.sum"] / 1000;
  figures["ipc"] = ratio(figures["smsp__inst_executed.sum"], active_cycles);
  figures["resident"] = ratio(figures["sm__warps_active.sum"], active_cycles);
  figures["registers"] = figures["launch__registers_per_thread"];
}

Result summary_of(const Json& report, std::optional<u64> launch) {
  Result result{.failure = failure_in(report), .warnings = report.at("warnings")};
  if (!result.failure.empty()) return result;
  const Json& launches = report.at("launches");
  if (launches.empty()) {
    result.failure = "no kernel ran";
  } else if (launch.value_or(0) >= launches.size()) {
    result.failure = fmt::format("--launch asks for {}, and only {} ran", launch.value_or(0),
                                 numbered("launch", 0, launches.size() - 1));
  } else {
    add_launches(launch ? Json::array({launches[*launch]}) : launches, result);
  }
  return result;
}

}  // namespace

std::optional<Result> summarize(std::string_view report, std::optional<u64> launch) {
  try {
    return summary_of(Json::parse(report), launch);
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

std::string encode(const Result& result) {
  const Json json = {{"failure", result.failure}, {"figures", result.figures},
                     {"bound", result.bound},     {"warnings", result.warnings},
                     {"key", result.key},         {"reused", result.reused},
                     {"inputs", result.inputs},   {"killed", result.killed}};
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::optional<Result> decode_result(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    return Result{json.at("failure"), json.at("figures"), json.at("bound"),  json.at("warnings"),
                  json.at("key"),     json.at("reused"),  json.at("inputs"), json.at("killed")};
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace warpsim::sweep
