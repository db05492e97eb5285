#include "frontend/page/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "frontend/report/glyphs.h"
#include "frontend/report/sources.h"
#include "frontend/text/wording.h"
#include "isa/text.h"
#include "sim/observe/packed.h"

namespace warpsim {
namespace {

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : printable(text)) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

// Slices of one track may not overlap, so what runs at once is spread over several.
class TrackLanes {
 public:
  // Also gives whether the lane is new.
  std::pair<u32, bool> take(Cycle begin, Cycle end) {
    const auto lane = static_cast<u32>(
        std::ranges::find_if(ends_, [&](Cycle busy) { return busy <= begin; }) - ends_.begin());
    const bool is_new = lane == ends_.size();
    if (is_new) ends_.emplace_back();
    ends_[lane] = end;
    return {lane, is_new};
  }

 private:
  std::vector<Cycle> ends_;
};

class TraceWriter {
 public:
  TraceWriter(const RunDetails& run, const TextSink& sink) : run_(run), sink_(sink) {}

  void write() && {
    events_ = fmt::format(
        R"({{"otherData":{{"gpu":{},"time":"a microsecond stands for one cycle"}},"traceEvents":[)",
        json_string(gpu_.name));
    write_host();
    Cycle next = 0;
    for (const LaunchReport& launch : run_.launches) {
      const auto placed = launch_begins_.find(launch.record.index);
      const Cycle begin = placed == launch_begins_.end() ? next : placed->second;
      next = begin + launch.record.cycles;
      if (launch.record.detail) write_launch(launch, *launch.record.detail, begin);
    }
    sink_(events_ + "\n]}\n");
  }

 private:
  template <class... Arguments>
  void event(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    constexpr size_t kPieceBytes = 1 << 20;
    if (events_.size() > kPieceBytes) {
      sink_(events_);
      events_.clear();
    }
    events_ += std::exchange(has_event_, true) ? ",\n{" : "\n{";
    fmt::format_to(std::back_inserter(events_), format, std::forward<Arguments>(arguments)...);
    events_ += '}';
  }

  void begin_process(std::string_view name) {
    process_ = ++latest_id_;
    event(R"("ph":"M","name":"process_name","pid":{},"args":{{"name":{}}})", process_,
          json_string(name));
  }

  u32 add_track(std::string_view name) {
    event(R"("ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":{}}})", process_,
          ++latest_id_, json_string(name));
    return latest_id_;
  }

  // The track of a group that is free for that long.
  u32 track_in(const std::string& group, Cycle begin, Cycle end) {
    auto& [lanes, tracks] = groups_[{process_, group}];
    const auto [lane, is_new] = lanes.take(begin, end);
    if (is_new) tracks.push_back(add_track(group));
    return tracks[lane];
  }

  void slice(u32 track, std::string_view name, Cycle begin, Cycle end, std::string_view arguments) {
    event(R"("ph":"X","pid":{},"tid":{},"ts":{},"dur":{},"name":{},"args":{{{}}})", process_, track,
          begin, end - begin, json_string(name), arguments);
  }

  void counter(std::string_view name, const std::map<Cycle, s64>& changes, Cycle origin) {
    s64 value = 0;
    for (const auto& [cycle, change] : changes) {
      if (change == 0) continue;
      value += change;
      event(R"("ph":"C","pid":{},"ts":{},"name":"{}","args":{{"count":{}}})", process_,
            origin + cycle, name, value);
    }
  }

  void write_host() {
    if (run_.host.empty()) return;
    begin_process("host and streams (1 us = 1 cycle)");
    const s64 start = std::ranges::min(run_.host, {}, [](const HostBar& bar) {
                        return bar.event.begin;
                      }).event.begin;
    const auto cycle_at = [&](s64 time) {
      return static_cast<Cycle>(time - start) * gpu_.chip.clock_mhz / 1000;
    };
    for (const HostBar& bar : run_.host) {
      const HostEvent& what = bar.event;
      const Cycle begin = cycle_at(what.begin);
      const Cycle end = cycle_at(what.end);
      if (what.kind == HostEvent::Kind::Kernel) launch_begins_[bar.launch] = begin;
      const std::string group =
          what.kind == HostEvent::Kind::Wait ? "host" : fmt::format("stream {}", bar.stream);
      slice(track_in(group, begin, end), bar.name, begin, end,
            fmt::format(R"("nanoseconds":{},"bytes":{})", what.end - what.begin, what.bytes));
    }
  }

  void write_launch(const LaunchReport& launch, const LaunchDetail& detail, Cycle begin) {
    constexpr size_t kNameColumns = 40;
    const std::string name =
        fmt::format("launch {}: {}", launch.record.index, launch.name.within(kNameColumns));
    const Cycle origin = begin + launch.overhead_cycles;
    begin_process(name + ", blocks (1 us = 1 cycle)");
    slice(add_track("kernel"), launch.name.plain, begin, begin + launch.record.cycles,
          R"("bound":)" + json_string(launch.bound));
    for (size_t sm = 0; sm < detail.blocks.size(); ++sm) {
      for (std::string_view text = detail.blocks[sm]; !text.empty();) {
        const u64 block = unpack_number(text);
        const Cycle first = origin + unpack_number(text);
        const Cycle end = first + unpack_number(text);
        slice(track_in(fmt::format("SM {}", sm), first, end), fmt::format("block {}", block), first,
              end, "");
      }
    }
    std::vector<std::string> notes;  // by pc
    notes.reserve(detail.code.size());
    for (const InstructionDetail& instruction : detail.code) {
      notes.push_back(fmt::format(R"("instruction":{},"line":{})",
                                  json_string(instruction.assembly),
                                  json_string(brief(instruction.origin.source))));
    }
    for (const SmLog& log : detail.sms) {
      begin_process(fmt::format("{}, SM {}, cycles {}-{} of {}", name, log.sm, log.logged.begin,
                                log.logged.end, log.end));
      write_warps(log, detail, notes, origin);
      write_flights(log, origin);
    }
  }

  void write_warps(const SmLog& log, const LaunchDetail& detail, std::span<const std::string> notes,
                   Cycle origin) {
    std::map<Cycle, s64> eligible;
    for (const WarpLog& warp : log.warps) {
      const u32 track =
          add_track(fmt::format("warp {} (block {})", warp.start.warp, warp.start.block));
      for (const Span& span : spans_of(warp, gpu_.sm.issue_interval)) {
        const Cycle begin = origin + span.begin;
        const Cycle end = origin + span.end;
        if (span.state == WarpState::Issuing) {
          slice(track, opcode_of(detail.code.at(span.pc).assembly), begin, end,
                fmt::format(R"({},"lanes":"{:08x}")", notes[span.pc], span.active));
        } else {
          slice(track, look_of(span.state).summary, begin, end,
                span.pc == kNoPc ? "" : notes[span.pc]);
        }
        if (look_of(span.state).phase != Phase::Ready) continue;
        ++eligible[span.begin];
        --eligible[span.end];
      }
    }
    counter("ready warps", eligible, origin);
  }

  void write_flights(const SmLog& log, Cycle origin) {
    std::map<Cycle, s64> changes;
    Cycle answered = 0;
    for (std::string_view text = log.flights; !text.empty();) {
      answered += unpack_number(text);
      --changes[answered];
      ++changes[answered - unpack_number(text)];
    }
    counter("requests in flight", changes, origin);
  }

  const RunDetails& run_;
  const Gpu& gpu_ = run_.settings.gpu;
  const TextSink& sink_;
  std::string events_;  // that the sink has not had yet
  bool has_event_ = false;
  u32 latest_id_ = 0, process_ = 0;  // Perfetto wants no id shared by two tracks or processes
  std::map<std::pair<u32, std::string>, std::pair<TrackLanes, std::vector<u32>>> groups_;
  std::map<u64, Cycle> launch_begins_;
};

}  // namespace

void write_trace(const RunDetails& run, const TextSink& sink) { TraceWriter(run, sink).write(); }

}  // namespace warpsim
