#include "frontend/page/page.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "frontend/page/page_template.h"
#include "frontend/report/glyphs.h"
#include "frontend/report/json_report.h"
#include "frontend/report/sources.h"
#include "frontend/report/unit_names.h"
#include "frontend/text/wording.h"
#include "sim/memory/request.h"

namespace warpsim {
namespace {

using Json = nlohmann::json;

constexpr int kFormat = 2;
constexpr std::string_view kRunsMark = "<!-- runs -->";
constexpr std::string_view kRunOpening = R"(<script type="application/json" id="run">)";
constexpr std::string_view kBeforeOpening = R"(<script type="application/json" id="before">)";
constexpr std::string_view kClosing = "</script>";
constexpr u64 kBytesForNotes = 8000;
constexpr u32 kSourceContextLines = 30;
constexpr size_t kLineColumns = 400;

// With no '<' in it, no text can end the element that holds it.
std::string text_of(const Json& json) {
  std::string text;
  for (const char letter : json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (letter == '<') {
      text += "\\u003c";
    } else {
      text += letter;
    }
  }
  return text;
}

Json json_of(const Gpu& gpu) {
  Json units = Json::array();
  for (const UnitNames& names : kUnitNames) units.push_back(names.pipe);
  return {{"name", gpu.name},
          {"units", units},
          {"clockMhz", gpu.chip.clock_mhz},
          {"sms", gpu.sm.count},
          {"schedulers", gpu.sm.schedulers},
          {"issueInterval", gpu.sm.issue_interval},
          {"maxThreads", gpu.sm.max_threads},
          {"maxWarps", gpu.sm.max_warps},
          {"maxBlocks", gpu.sm.max_blocks},
          {"registers", gpu.registers.per_sm},
          {"sharedBytes", gpu.shared.per_sm},
          {"reservedSharedBytes", gpu.shared.reserved_per_block},
          {"banks", gpu.shared.banks},
          {"bankBytes", gpu.shared.bank_bytes},
          {"fp32Lanes", gpu.pipe(Pipe::Fp32).lanes},
          {"fp64Lanes", gpu.pipe(Pipe::Fp64).lanes},
          {"dramGbPerSecond", gpu.dram.gb_per_second},
          {"l2BytesPerCycle", gpu.l2.bytes == 0 ? 0 : gpu.l2.read_bytes_per_cycle}};
}

Json excerpt_of(const std::string& file, const std::set<u32>& used, Sources& sources) {
  Json lines = Json::array();
  u32 next = 1;
  for (const u32 line : used) {
    next = std::max(next, line - std::min(line, kSourceContextLines));
    for (; next <= line; ++next) {
      lines.push_back({next, clipped(sources.line({file, next}), kLineColumns)});
    }
  }
  return {{"name", file}, {"lines", lines}};
}

void add_code(Json& json, const LaunchDetail& detail, const Gpu& gpu, Sources& sources) {
  std::map<std::string, size_t> index_of_file;
  std::vector<std::pair<std::string, std::set<u32>>> files;
  Json& code = json["code"] = Json::array();
  for (const auto& [origin, assembly, action, pipe, target, join, profile] : detail.code) {
    Json file;
    if (origin.source != origin.ptx && origin.source.line != 0) {
      const auto [entry, is_new] = index_of_file.emplace(origin.source.file, files.size());
      if (is_new) files.emplace_back(source_place(origin).file, std::set<u32>{});
      files[entry->second].second.insert(origin.source.line);
      file = entry->second;
    }
    code.push_back({assembly, std::string(1, look_of(action).glyph), gpu.pipe(pipe).unit,
                    gpu.pipe(pipe).lanes, file, origin.source.line, origin.ptx.line,
                    profile.executions, profile.active_lanes, profile.stall_cycles, profile.passes,
                    profile.ideal_passes, profile.sectors, profile.ideal_sectors,
                    profile.divergences});
  }
  json["files"] = json["ptx"] = Json::array();
  for (const auto& [name, used] : files) json["files"].push_back(excerpt_of(name, used, sources));
  for (const auto& [line, text] : detail.ptx) {
    json["ptx"].push_back({line, clipped(printable(text), kLineColumns)});
  }
}

std::string_view name_of(Space space) {
  if (space == Space::Shared) return "shared";
  if (space == Space::Global) return "global";
  return space == Space::Local ? "local" : "constant";
}

void add_examples(Json& json, const LaunchDetail& detail) {
  json["accesses"] = json["branches"] = Json::array();
  for (const auto& [pc, access] : detail.examples.accesses) {
    json["accesses"].push_back({{"pc", pc},
                                {"space", name_of(access.space)},
                                {"lanes", access.lanes},
                                {"bytes", access.bytes},
                                {"wordStride", access.word_stride},
                                {"baseInLine", access.base % kLineBytes},
                                {"offsets", access.offsets},
                                {"passes", access.passes},
                                {"idealPasses", access.ideal_passes},
                                {"sectors", access.sectors},
                                {"bytesWanted", access.bytes_wanted}});
  }
  for (const auto& [pc, branch] : detail.examples.branches) {
    const InstructionDetail& instruction = detail.code.at(pc);
    json["branches"].push_back(
        {{"pc", pc},
         {"active", branch.active},
         {"taken", branch.taken},
         {"rejoined", branch.rejoined},
         {"target", instruction.target},
         {"join", instruction.join < detail.code.size() ? Json(instruction.join) : Json()}});
  }
}

Json json_of(const SmLog& log) {
  Json warps = Json::array();
  for (const auto& [start, end, events] : log.warps) {
    warps.push_back(
        {start.warp, start.block, start.warp_in_block, start.scheduler, start.cycle, end, events});
  }
  return {{"sm", log.sm},
          {"from", log.logged.begin},
          {"until", log.logged.end},
          {"end", log.end},
          {"warps", warps},
          {"flights", log.flights},
          {"buckets", log.buckets},
          {"bucketCycles", log.bucket_cycles}};
}

// The report is the one that --json writes, so the two cannot disagree.
Json summary_of(const LaunchReport& launch, const Gpu& gpu) {
  JsonReport report(gpu);
  report.add(launch);
  const Occupancy& occupancy = launch.record.occupancy;
  Json allowed = Json::array();
  for (const std::optional<u32>& blocks : occupancy.blocks_allowed) {
    allowed.push_back(blocks ? Json(*blocks) : Json());
  }
  const Json none = Json::array();
  return {{"index", launch.record.index},
          {"report", Json::parse(report.text(0)).at("launches").at(0)},
          {"residency",
           {{"blocksAllowed", allowed},
            {"blocks", occupancy.blocks_per_sm},
            {"warps", launch.warps_per_sm},
            {"limit", launch.occupancy_limit()},
            {"registersPerBlock", occupancy.registers_per_block},
            {"sharedPerBlock", occupancy.shared_per_block},
            {"registerLimit", launch.record.footprint.register_limit}}},
          {"code", none},
          {"files", none},
          {"ptx", none},
          {"accesses", none},
          {"branches", none},
          {"blocks", none},
          {"sms", none}};
}

// Adds as much as fits in `room`, the most useful first, and takes that from it. Returns whether
// all did.
bool add_detail(Json& json, const LaunchDetail& detail, const Gpu& gpu, Sources& sources,
                u64& room) {
  const auto fits = [&](const Json& part) {
    const u64 bytes = text_of(part).size() + 1;
    if (bytes > room) return false;
    room -= bytes;
    return true;
  };
  Json listing;
  add_code(listing, detail, gpu, sources);
  add_examples(listing, detail);
  if (!fits(listing)) return false;
  json.update(listing);
  if (!fits(detail.blocks)) return false;
  json["blocks"] = detail.blocks;
  for (const SmLog& log : detail.sms) {
    Json sm = json_of(log);
    if (!fits(sm)) return false;
    json["sms"].push_back(std::move(sm));
  }
  return true;
}

Json json_of(const RunDetails& run, u64 most_bytes) {
  const Gpu& gpu = run.settings.gpu;
  Json json = {{"format", kFormat},
               {"title", run.title},
               {"gpu", json_of(gpu)},
               {"launchCount", run.launch_count},
               {"launches", Json::array()},
               {"host", Json::array()},
               {"hostIsCut", run.host_is_cut},
               {"problems", run.problems},
               {"cutLaunches", Json::array()}};
  u64 host_bytes = 0;
  for (const auto& [event, stream, launch, name] : run.host) {
    const s64 start = run.host.front().event.called;
    Json bar = {event.kind,
                name,
                stream,
                launch,
                event.called - start,
                event.begin - start,
                event.end - start,
                event.bytes,
                event.is_pageable};
    host_bytes += text_of(bar).size();
    if (host_bytes > most_bytes / 8) {
      json["hostIsCut"] = true;
      break;
    }
    json["host"].push_back(std::move(bar));
  }
  for (const LaunchReport& launch : run.launches) {
    json["launches"].push_back(summary_of(launch, gpu));
  }
  u64 room = most_bytes -
             std::min(most_bytes, text_of(json).size() + page_template().size() + kBytesForNotes);
  Sources sources;
  for (size_t i = 0; i < run.launches.size(); ++i) {
    const LaunchRecord& record = run.launches[i].record;
    if (record.detail && !add_detail(json["launches"][i], *record.detail, gpu, sources, room)) {
      json["cutLaunches"].push_back(record.index);
    }
  }
  return json;
}

}  // namespace

std::string render_page(const RunDetails& run, std::string_view before) {
  const u64 most_bytes = run.settings.detail.value_or(DetailRequest{}).bytes;
  const size_t mark = page_template().find(kRunsMark);
  return fmt::format("{}{}{}{}\n{}{}", page_template().substr(0, mark), kRunOpening,
                     text_of(json_of(run, most_bytes)), kClosing,
                     before.empty() ? "" : fmt::format("{}{}{}", kBeforeOpening, before, kClosing),
                     page_template().substr(mark + kRunsMark.size()));
}

std::string run_in_page(std::string_view page, const std::string& file) {
  const size_t opening = page.find(kRunOpening);
  page.remove_prefix(opening == std::string_view::npos ? page.size()
                                                       : opening + kRunOpening.size());
  const Json run = Json::parse(page.substr(0, page.find(kClosing)), nullptr, false);
  if (!run.is_object() || run.value("format", Json()) != kFormat) {
    throw InputError(fmt::format(
        "{} is not a whole page from this version of warpsim; write it with 'warpsim run --html'",
        file));
  }
  return text_of(run);
}

}  // namespace warpsim
