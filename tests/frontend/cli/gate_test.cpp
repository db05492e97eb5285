// --require and --baseline, as a grader uses them.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "frontend/cli/values.h"
#include "frontend/host/nvcc.h"
#include "tests/frontend/cli/workspace.h"

namespace warpsim {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// Two warps run the kernel's 19 instructions. Each makes two loads of four sectors.
const std::string add =
    " vector_add.ptx --gpu classroom --block 64 --arg ramp:f32:64 ramp:f32:64 zeros:f32:64 64 ";
const std::string sectors = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum";
const std::string requests = "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum";

class Gate : public Workspace {
 protected:
  Outcome require(const std::string& condition, const std::string& options = "") const {
    return warpsim("run --quiet" + add + options, {"--require", condition});
  }

  static Json report() { return Json::parse(read("r.json")); }

  // The kernel waits for memory once, so a latency can be chosen that makes it take 1,000 cycles.
  std::string taking(int cycles) const {
    warpsim("run --json r.json --set dram.latency=400" + add);
    const int latency = 400 + cycles - report().at("launches").at(0).at("cycles").get<int>();
    return fmt::format("run --json r.json --set dram.latency={}{}", latency, add);
  }

  static void write_baseline(const std::vector<std::pair<std::string, int>>& launches) {
    Json baseline = {{"gpu", "classroom"}};
    for (const auto& [name, cycles] : launches) {
      baseline["launches"].push_back({{"name", name}, {"cycles", cycles}});
    }
    write("old.json", baseline.dump());
  }
};

TEST_F(Gate, EachComparisonHoldsOnOneSideOfItsEdge) {
  const std::vector<std::pair<std::string, std::string>> edges = {
      {"<=38", "<=37"}, {"<39", "<38"},      {">=38", ">=39"},     {">37", ">38"},
      {"==38", "==37"}, {" = 3.8e1", "=39"}, {"!=37", " != 38.0"}, {"<1,000", ">1,000,000.5"}};
  for (const auto& [holds, fails] : edges) {
    const Outcome met = require("warp_instructions" + holds);
    EXPECT_EQ(met.status, 0) << holds;
    EXPECT_EQ(met.err, "");
    EXPECT_EQ(require("warp_instructions" + fails).status, 1) << fails;
  }
}

TEST_F(Gate, EveryFigureOfTheJsonReportMeansTheSameInARequirement) {
  warpsim("run --json r.json" + add);
  const Json launch = report().at("launches").at(0);
  Json figures = launch.at("metrics");
  for (const char* key :
       {"cycles", "warp_instructions", "spilled_words", "local_bytes", "shared_bytes"}) {
    figures[key] = launch.at(key);
  }
  std::string command = "run --quiet --json r.json" + add;
  for (const auto& [name, value] : figures.items()) {
    command += fmt::format(" --require {}=={}", name, value.dump());
  }
  EXPECT_EQ(warpsim(command).err, "");
  EXPECT_EQ(report().at("requirements").size(), figures.size());
}

TEST_F(Gate, ASweepsFiguresMeanTheSameInARequirement) {
  for (const std::string figure : {"resident", "ipc", "registers", "spilled_words", "local_bytes",
                                   "shared_bytes", "warp_instructions", "launches", "cycles"}) {
    const Outcome swept =
        warpsim(fmt::format("sweep --vary sm.count=1 --csv - --plot {}{}", figure, add));
    const std::vector<std::string> lines = split(swept.out, "\r\n");
    const std::vector<std::string> names = split(lines.at(0), ",");
    const auto column = static_cast<size_t>(std::ranges::find(names, figure) - names.begin());
    const double value = std::stod(split(lines.at(1), ",").at(column));
    const Outcome outcome =
        require(fmt::format("{}>={}", figure, value - 0.01),
                fmt::format("--set sm.count=1 --require {}<={}", figure, value + 0.01));
    EXPECT_EQ(outcome.status, 0) << outcome;
  }
}

TEST_F(Gate, TheReportsSayWhichRequirementIsNotMet) {
  const Outcome outcome = warpsim(
      taking(1000) + "--require microseconds==1 --require vector_add:cycles<1000 --require " +
      sectors + "/" + requests + "==4");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr(R"(Requirements: 1 of 3 not met
  met      microseconds==1: 1 in launch 0 (vector_add)
  NOT MET  vector_add:cycles<1000: 1,000 in launch 0 (vector_add)
)"));
  EXPECT_EQ(report().at("exit_status"), 1);
  EXPECT_EQ(report().at("requirements").at(1), Json::parse(R"json({
      "requirement": "vector_add:cycles<1000", "met": false, "value": 1000, "launch": 0,
      "launches_measured": 1, "message": "1,000 in launch 0 (vector_add)"})json"));
  EXPECT_EQ(report().at("requirements").at(2).at("met"), true);
}

TEST_F(Gate, ARequirementThatWasNotMeasuredFails) {
  const Outcome misspelt = require("vectoradd:cycles<1e9", "--json r.json");
  EXPECT_EQ(misspelt.status, 1);
  EXPECT_THAT(report().at("requirements").at(0).at("message"),
              "not measured: no kernel 'vectoradd' ran (did you mean 'vector_add'?)");
  EXPECT_TRUE(report().at("requirements").at(0).at("value").is_null());
  const Outcome no_shared = require("memory_l1_wavefronts_shared/warpsim__shared_requests<=1");
  EXPECT_EQ(no_shared.status, 1);
  EXPECT_THAT(no_shared.err, HasSubstr("0/0"));
  EXPECT_THAT(warpsim("run vector_add.ptx --block 64 --require cycles<1e9 --arg 0 0 0 64").err,
              HasSubstr("NOT MET  cycles<1e9: launch 0 did not finish"));
}

TEST_F(Gate, WithoutTimingOnlyCountsCanBeRequired) {
  EXPECT_THAT(require("cycles<=5", "--functional"), is_refusal("needs the timing model"));
  EXPECT_THAT(warpsim("check --require cycles<=5" + add), is_refusal("needs the timing model"));
  for (const std::string command : {"run --functional", "check"}) {
    EXPECT_EQ(warpsim(command + add + "--require warp_instructions>=20").status, 0) << command;
    EXPECT_EQ(warpsim(command + add + "--require warp_instructions<20").status, 1) << command;
  }
}

TEST_F(Gate, AMalformedRequirementIsRefusedWithTheCure) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"cycles", "in quotes for the shell"},
      {"cycels<=5", "did you mean 'cycles'"},
      {"dram__bytes_read<=5", "did you mean 'dram__bytes_read.sum'"},
      {"bytes_write<=5", "did you mean 'dram__bytes_write.sum'"},
      {"<=5", "no metric ''"},
      {"cycles<=", "'' is no number"},
      {"cycles<=5k", "'5k' is no number"},
      {"cycles<=1,5", "'1,5' is no number"},
      {"cycles<=nan", "'nan' is no number"},
      {"cycles=<5", "'=<' is no comparison"},
      {"1<cycles<5", "a --require of its own"},
      {":cycles<5", "name before ':' is empty"},
      {"max(cycles)<5", "sum(METRIC)"},
      {"sum(cycles)/ipc<5", "a sum by a sum"}};
  for (const auto& [condition, error] : cases) EXPECT_THAT(require(condition), is_refusal(error));
}

TEST_F(Gate, ARunFailsOnceItIsSlowerThanItsBaselineByMoreThanTheTolerance) {
  const std::string slower = taking(1020) + "--baseline old.json ";
  const std::string same = taking(1000);
  warpsim(same);
  write("old.json", read("r.json"));
  EXPECT_THAT(warpsim(same + "--baseline old.json").err, HasSubstr("nothing is slower"));
  EXPECT_EQ(warpsim(taking(1001) + "--baseline old.json").status, 1);
  EXPECT_EQ(warpsim(taking(900) + "--baseline old.json").status, 0);
  EXPECT_EQ(warpsim(slower + "--tolerance 2%").status, 0);

  const Outcome outcome = warpsim(slower + "--tolerance 1.9 --quiet");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.err, R"(Against old.json: 1 kernel is more than 1.9% slower

  Kernel      Launches  Cycles before  Cycles now  Change
  vector_add         1          1,000       1,020  +2.00%  SLOWER
)");
  EXPECT_EQ(report().at("baseline").at("met"), false);
  EXPECT_EQ(report().at("baseline").at("kernels"), Json::parse(R"([{
      "name": "vector_add", "launches_before": 1, "launches": 1, "cycles_before": 1000,
      "cycles": 1020, "change_percent": 2, "slower": true}])"));
}

TEST_F(Gate, NeitherANewNameNorAKernelThatIsGoneHidesASlowerOne) {
  const std::string command = taking(1000) + "--quiet --baseline old.json";
  write_baseline({{"old_name", 999}});
  const Outcome renamed = warpsim(command);
  EXPECT_EQ(renamed.status, 1);
  EXPECT_THAT(renamed.err, HasSubstr("all kernels together are slower"));
  write_baseline({{"vector_add", 999}, {"other", 5000}});
  EXPECT_EQ(warpsim(command).status, 1);
  write_baseline({{"vector_add", 500}, {"vector_add", 500}});
  const Outcome fewer = warpsim(command);
  EXPECT_EQ(fewer.status, 0);
  EXPECT_EQ(fewer.err, "warpsim: warning: vector_add has 1 timed launch, and had 2 in old.json\n");
}

TEST_F(Gate, ABaselineReadsAlikeHoweverItWasSaved) {
  const std::string command = taking(1000) + "--baseline old.json";
  const std::string text =
      "{\"gpu\": \"classroom\",\r\n\"launches\": [{\"name\": \"vector_add\", \"cycles\": "
      "800}]}\r\n";
  std::string utf16 = "\xFF\xFE";
  for (const char letter : text) utf16 += {letter, '\0'};
  for (const std::string& saved : {"\xEF\xBB\xBF" + text, utf16}) {
    write("old.json", saved);
    EXPECT_THAT(warpsim(command).err, HasSubstr("+25.00%"));
  }
}

TEST_F(Gate, ABaselineThatCannotJudgeTheRunIsRefused) {
  const std::string command = "run --baseline old.json" + add;
  EXPECT_THAT(warpsim(command), is_refusal("no such file"));
  const std::string start = R"({"gpu": "classroom", "launches": [)";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "old.json:1: this is cut short"},
      {start + "\n\n<<<<<<< HEAD\n", "old.json:3: this is not JSON"},
      {"[1]", "not the report of a run"},
      {std::string(100'000, '['), "not the report of a run"},
      {start + R"({"name": "a", "cycles": -1}]})", "launch 0 needs a name and a whole number"},
      {start + R"({"name": "a", "cycles": 0}]})", "no timed launch"},
      {start + R"({"name": "a", "cycles": 9, "completed": false}]})", "did not finish"},
      {start + R"(], "exit_status": 130})", "ended with status 130"},
      {start + R"(], "schema": 2})", "schema 2"},
      {R"({"gpu": "g80"})", "it ran on g80, and this run is on classroom"}};
  for (const auto& [text, error] : cases) {
    write("old.json", text);
    EXPECT_THAT(warpsim(command), is_refusal(error));
  }
  write_baseline({{"vector_add", 1}});
  EXPECT_THAT(warpsim(command + "--json ./old.json"), is_refusal("would overwrite old.json"));
  EXPECT_THAT(warpsim(command + "--functional"), is_refusal("needs the timing model"));
  EXPECT_THAT(warpsim(command + "--tolerance -1"), is_refusal("0 or more"));
  EXPECT_THAT(warpsim("run --tolerance 1" + add), is_refusal("--tolerance needs --baseline"));
}

TEST_F(Gate, ALaunchThatTheGpuRefusesGainsNothing) {
  if (!find_nvcc()) GTEST_SKIP() << "needs nvcc";
  write("app.cu", R"(__global__ void first() {}
__global__ void second() {}
int main(int argc, char**) { first<<<1, argc * 1024>>>(); second<<<1, 1>>>(); })");
  ASSERT_EQ(warpsim("run app.cu --json old.json").status, 0);
  for (const std::string option : {"--require sum(cycles)<1e9", "--baseline old.json"}) {
    const Outcome outcome = warpsim(fmt::format("run app.cu {} -- big", option));
    EXPECT_EQ(outcome.status, 1) << option;
    EXPECT_THAT(outcome.err, HasSubstr("the GPU refused a launch of first"));
  }
  EXPECT_EQ(warpsim("run app.cu --require second:cycles<1e9 -- big").status, 0);
  EXPECT_THAT(warpsim("check app.cu -- big").err, HasSubstr("1 launch; the GPU refused 1 more"));
  EXPECT_THAT(warpsim("run app.cu --baseline old.json --kernel first").err,
              ContainsRegex("second .* untimed"));
}

TEST_F(Gate, AConditionThatGoesToTheProgramIsPointedOut) {
  EXPECT_THAT(warpsim("run /bin/true --require cycles<9 ipc>1").err,
              HasSubstr("'ipc>1' is not checked"));
  EXPECT_THAT(warpsim("run -- /bin/true --require ipc>1").err, HasSubstr("'ipc>1' is not checked"));
  EXPECT_THAT(warpsim("run -- /bin/true size>1").err, Not(HasSubstr("not checked")));
}

TEST_F(Gate, AProgramIsJudgedByLaunchByKernelAndInSum) {
  if (!find_nvcc()) GTEST_SKIP() << "needs nvcc";
  // Each warp runs one instruction: 1, 3 and 2 of them.
  write("app.cu", R"(namespace lib { template <class T> __global__ void idle() {} }
int main(int argc, char**) {
  lib::idle<int><<<1, 32>>>();
  lib::idle<int><<<1, 96>>>();
  lib::idle<float><<<1, 64>>>();
  return argc - 1;
})");
  const auto judge = [&](const std::string& condition, const std::string& options = "") {
    warpsim("run app.cu --gpu classroom --json r.json " + options, {"--require", condition});
    const Json verdict = report().at("requirements").at(0);
    return fmt::format("{}: {}", report().at("exit_status").dump(),
                       verdict.at("message").get<std::string>());
  };
  EXPECT_EQ(judge("warp_instructions<2"),
            "1: 3 in launch 1 (lib::idle<int>), the worst of 3; 2 fail");
  EXPECT_EQ(judge("idle:warp_instructions>=1"),
            "0: 1 in launch 0 (lib::idle<int>), the worst of 3");
  EXPECT_EQ(judge("warp_instructions!=2"), "1: 2 in launch 2 (lib::idle<float>), the worst of 3");
  EXPECT_EQ(judge("lib::idle<float>:warp_instructions<3"), "0: 2 in launch 2 (lib::idle<float>)");
  EXPECT_EQ(judge("sum(warp_instructions)<=5"), "1: 6 over 3 launches");
  EXPECT_EQ(judge("sum(warp_instructions)/launches==2"), "0: 2 over 3 launches");
  EXPECT_EQ(judge("idle<int>:launches==2"), "0: 2");
  EXPECT_THAT(judge("cycles>0", "--launches 1"), ContainsRegex("^0: .*; without 2 not timed$"));
  EXPECT_EQ(judge("idle<float>:cycles<1e9", "--launches 1"),
            "1: not measured: no launch that it covers was timed");
  EXPECT_EQ(warpsim("run --require cycles<0 -- app.cu a b --c").status, 3) << "the program's own";

  write_baseline({{"idle", 100}});
  const Outcome nothing =
      warpsim("run --gpu classroom --require cycles<9 --baseline old.json -- /bin/true");
  EXPECT_EQ(nothing.status, 1);
  EXPECT_THAT(nothing.err, AllOf(HasSubstr("not measured: no kernel ran"),
                                 HasSubstr("no launch was timed"), Not(HasSubstr("SLOWER"))));
}

}  // namespace
}  // namespace warpsim
