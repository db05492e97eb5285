#include "frontend/report/gate/baseline.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "frontend/text/wording.h"
#include "isa/diagnostics.h"

namespace warpsim::gate {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kCure = "make it with 'warpsim run --json'";

class Reader {
 public:
  explicit Reader(const std::string& file) : baseline_{file} {}

  Baseline read(std::string_view text, const std::string& gpu) {
    try {
      check(Json::parse(text, [this](int depth, Json::parse_event_t event,
                                     Json& part) { return keeps(depth, event, part); }),
            gpu);
    } catch (const Json::parse_error& error) {
      const auto line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
      throw InputError({baseline_.file, static_cast<u32>(line)},
                       fmt::format("this is {}; {}",
                                   error.byte > text.size() ? "cut short" : "not JSON", kCure));
    } catch (const Json::exception&) {
      refuse(fmt::format("it is not the report of a run; {}", kCure));
    }
    return baseline_;
  }

 private:
  [[noreturn]] void refuse(std::string_view fault) const {
    throw InputError(fmt::format("cannot compare with {}: {}", baseline_.file, fault));
  }

  // A report may hold a million launches, so each is counted as it ends, and dropped.
  bool keeps(int depth, Json::parse_event_t event, const Json& part) {
    constexpr int kDeepest = 16;
    if (depth > kDeepest) refuse(fmt::format("it is not the report of a run; {}", kCure));
    if (depth == 1 && event == Json::parse_event_t::key) in_launches_ = part == "launches";
    if (!in_launches_ || depth != 2 || event != Json::parse_event_t::object_end) return true;
    add(part);
    return false;
  }

  void add(const Json& launch) {
    if (!launch.contains("name") || !launch.value("cycles", Json()).is_number_unsigned()) {
      refuse(
          fmt::format("launch {} needs a name and a whole number of cycles; {}", launches_, kCure));
    }
    if (!launch.value("completed", true)) {
      refuse(fmt::format("its launch {} did not finish; take the report of a good run", launches_));
    }
    ++launches_;
    const u64 cycles = launch.at("cycles");
    if (cycles > 0) baseline_.kernels[printable(launch.at("name").get<std::string>())].add(cycles);
  }

  void check(const Json& report, const std::string& gpu) const {
    const int schema = report.value("schema", 1);
    if (schema != 1) refuse(fmt::format("it has schema {}, and this warpsim reads 1", schema));
    // Status 1 may come from no more than an older comparison.
    if (const int status = report.value("exit_status", 0); status > 1) {
      refuse(fmt::format("that run ended with status {}; take the report of a good run", status));
    }
    if (const std::string earlier = report.at("gpu"); earlier != gpu) {
      refuse(fmt::format("it ran on {}, and this run is on {}; give both the same --gpu",
                         printable(earlier), printable(gpu)));
    }
    if (baseline_.kernels.empty()) {
      refuse(fmt::format("it has no timed launch; {}, without --functional", kCure));
    }
  }

  Baseline baseline_;
  u64 launches_ = 0;
  bool in_launches_ = false;
};

}  // namespace

Baseline read_baseline(const std::string& file, std::string_view text, const std::string& gpu) {
  return Reader(file).read(text, gpu);
}

}  // namespace warpsim::gate
