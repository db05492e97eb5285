// warpsim sweep, as a user runs it.
#include <algorithm>

#include "frontend/cli/values.h"
#include "frontend/host/nvcc.h"
#include "tests/frontend/cli/workspace.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::string add = "sweep vector_add.ptx --gpu classroom ";
const std::string add_arguments = " --arg ramp:f32:64 ramp:f32:64 zeros:f32:64 64";

class Sweep : public Workspace {
 protected:
  // Of CSV in which no earlier cell is quoted.
  static std::vector<std::string> column(const Outcome& outcome, const std::string& name) {
    std::vector<std::string> rows = split(outcome.out, "\n");
    const std::vector<std::string> heading = split(rows.front(), ",");
    const auto index = std::ranges::find(heading, name) - heading.begin();
    std::vector<std::string> cells;
    for (size_t i = 1; i + 1 < rows.size(); ++i) cells.push_back(split(rows[i], ",").at(index));
    return cells;
  }

  // A script stands in for a program. It logs its argument, and then runs `body`.
  static void write_script(const std::string& body) {
    write("script", "#!/bin/sh\necho \"$1\" >> log\n" + body);
    fs::permissions("script", fs::perms::owner_all);
  }
};

TEST_F(Sweep, TheManualsCurveRisesWithWarpsUntilTheLatencyIsHidden) {
  const std::string command =
      "sweep examples/latency.ptx --gpu classroom --plot ipc --vary warps=1..32 "
      "dram.latency=100,200,400";
  EXPECT_THAT(read(WARPSIM_SOURCE_DIR "/docs/sweep.md"), HasSubstr("warpsim " + command));
  fs::copy(WARPSIM_SOURCE_DIR "/examples", "examples", fs::copy_options::recursive);
  environment["PATH"] = environment["CUDA_HOME"] = "/nowhere";
  const Outcome outcome = warpsim(command + " --csv -");
  ASSERT_EQ(outcome.status, 0) << outcome;
  const std::vector<std::string> ipc = column(outcome, "ipc");
  ASSERT_EQ(ipc.size(), 96);
  // A round is 16 instructions. It lasts for the load's latency and 14 more issues, and the one
  // scheduler can issue no more than one instruction a cycle.
  for (int point = 0; point < 96; ++point) {
    const double expected = std::min(1.0, (point % 32 + 1) * 16.0 / ((100 << point / 32) + 14));
    EXPECT_NEAR(std::stod(ipc[point]), expected, 0.1 * expected) << point;
  }
  EXPECT_THAT(read(WARPSIM_SOURCE_DIR "/docs/sweep.md"),
              HasSubstr(warpsim(command).out.substr(warpsim(command).out.find("latency.ptx on"))));
}

TEST_F(Sweep, EachCycleOfMemoryLatencyAddsOneToAKernelThatWaitsOnce) {
  const std::vector<std::string> cycles =
      column(warpsim(add + "--block 32 --set dram.latency=7 --vary dram.latency=100,350 --csv -" +
                     add_arguments),
             "cycles");
  EXPECT_EQ(std::stoi(cycles.at(1)) - std::stoi(cycles.at(0)), 250);
}

TEST_F(Sweep, SeveralAxesGiveTheirProductAndTheFirstVariesFastest) {
  EXPECT_EQ(
      warpsim("sweep vector_add.ptx --list --threads 100 --vary warps=1,2 n=5,6 "
              "max-registers=9 --arg {n} {m}")
          .out,
      R"(warpsim run vector_add.ptx --arg 5 --arg '{m}' --block 32 --max-registers 9 --grid 4x1x1
warpsim run vector_add.ptx --arg 5 --arg '{m}' --block 64 --max-registers 9 --grid 2x1x1
warpsim run vector_add.ptx --arg 6 --arg '{m}' --block 32 --max-registers 9 --grid 4x1x1
warpsim run vector_add.ptx --arg 6 --arg '{m}' --block 64 --max-registers 9 --grid 2x1x1
)");
}

TEST_F(Sweep, ARangeCountsStepsOrMultiplies) {
  const Outcome outcome = warpsim(
      "sweep vector_add.ptx --list --arg {n} --vary "
      "n=1..3,10..25+5,32..200x2,0.1..0.3+0.1,2,(4,5)");
  std::vector<std::string> values;
  for (const std::string& row : split(outcome.out, "\n")) values.push_back(split(row, " ").back());
  EXPECT_THAT(values, ElementsAre("1", "2", "3", "10", "15", "20", "25", "32", "64", "128", "0.1",
                                  "0.2", "0.3", "'(4,5)'", ""));
}

TEST_F(Sweep, ALowLimitOnRegistersSpills) {
  const Outcome outcome =
      warpsim(add + "--block 32 --vary max-registers=7,32 --csv -" + add_arguments);
  EXPECT_THAT(column(outcome, "spilled_words"), ElementsAre(Not("0"), "0")) << outcome;
}

TEST_F(Sweep, APointThatFailsSaysWhyAndTheOthersRun) {
  const Outcome outcome =
      warpsim(add + "--vary block=2048,96,64 --arg ramp:f32:64 ramp:f32:64 zeros:f32:64 99");
  EXPECT_EQ(outcome.status, 1);
  const std::vector<std::string> rows = split(outcome.out, "\n");
  EXPECT_THAT(rows.at(1), testing::EndsWith("FAILED"));
  EXPECT_THAT(rows.at(2), testing::EndsWith("FAILED"));
  EXPECT_THAT(rows.at(3), testing::EndsWith("memory latency"));
  EXPECT_THAT(outcome.out, HasSubstr("failed at block=2048: "));
  EXPECT_THAT(outcome.out, HasSubstr("failed at block=96: vector_add.cu:7: out-of-bounds read"));
}

TEST_F(Sweep, ALineWhosePointsAllFailedIsNotInTheChart) {
  warpsim(add + "--vary dram.latency=1,2 block=32,2048 --svg plot.svg" + add_arguments);
  EXPECT_THAT(read("plot.svg"),
              testing::AllOf(HasSubstr("block=32"), Not(HasSubstr("block=2048"))));
}

TEST_F(Sweep, AnAxisThatChangesNothingIsNamed) {
  EXPECT_EQ(warpsim(add + "--vary warps=1,2 link.latency=1,2" + add_arguments).err,
            "warpsim: warning: every value of link.latency gives the same figures\n");
}

TEST_F(Sweep, AMacroThatTheFileDefinesAnewGetsTheCompilersWarning) {
  if (!find_nvcc()) GTEST_SKIP() << "needs nvcc";
  write("fixed.cu", "#define N 1\n__global__ void k(int* out) { *out = N; }");
  const Outcome outcome = warpsim("sweep fixed.cu --block 1 --vary -DN=2,3 --arg zeros:i32:1");
  EXPECT_THAT(outcome.out, HasSubstr("redefined"));
  EXPECT_THAT(outcome.err, HasSubstr("every value of -DN gives the same figures"));
}

TEST_F(Sweep, AFailureQuotesTheEndOfALongOutput) {
  if (!find_nvcc()) GTEST_SKIP() << "needs nvcc";
  // The last words are those of `run`.
  write_script("seq 500000; exit 3");
  EXPECT_THAT(warpsim("sweep ./script --vary n=1 --csv - -- {n}").out,
              HasSubstr("after printing: warpsim: warning: script made no call"));
}

TEST_F(Sweep, AnEndlessPointFailsAtItsTimeout) {
  EXPECT_THAT(
      warpsim("sweep stepped.ptx --kernel endless --shared 4 --vary warps=1 --timeout 1").out,
      HasSubstr("longer than --timeout 1"));
}

TEST_F(Sweep, APointThatHasRunIsReusedUntilAnInputChanges) {
  write("a.bin", std::string(256, 0));
  write("gpu.toml", "format = 1\nbase = \"classroom\"\n");
  const std::string command =
      "sweep vector_add.ptx --gpu gpu.toml --vary warps=1,2 "
      "--arg a=file:f32:a.bin ramp:f32:64 zeros:f32:64 64";
  ASSERT_EQ(warpsim(command + " --point 1").status, 0);
  const Outcome resumed = warpsim(command);
  EXPECT_THAT(resumed.err, HasSubstr("1 of 2 points had run"));
  const Outcome fresh = warpsim(command + " --fresh");
  EXPECT_EQ(fresh.err, "");
  EXPECT_EQ(fresh.out, resumed.out);

  for (const char* input : {"vector_add.ptx", "a.bin", "gpu.toml"}) {
    EXPECT_THAT(warpsim(command).err, HasSubstr("2 of 2 points had run"));
    write(input, read(input) + (input == std::string("gpu.toml") ? "[sm]\ncount = 2\n" : "    "));
    const Outcome changed = warpsim(command);
    EXPECT_EQ(changed.status, 0) << changed;
    EXPECT_EQ(changed.err, "") << input;
  }
}

TEST_F(Sweep, AKeptResultThatIsCutShortRunsAgain) {
  const std::string command = add + "--vary warps=1" + add_arguments;
  const Outcome first = warpsim(command);
  fs::resize_file(*fs::directory_iterator(environment["WARPSIM_CACHE_DIR"] + "/sweeps"), 40);
  const Outcome second = warpsim(command);
  EXPECT_EQ(second.err, "");
  EXPECT_EQ(second.out, first.out);
}

TEST_F(Sweep, TheUsersTextStaysTextInCsvAndInSvg) {
  const Outcome outcome = warpsim(add + "--block 32 --csv - --svg plot.svg --arg {n}",
                                  {"--vary", "n==SUM(1,2),-5,@a\"b,</svg>&"});
  EXPECT_THAT(outcome.out, HasSubstr("\n\"'=SUM(1,2)\",,"));
  EXPECT_THAT(outcome.out, HasSubstr("\n-5,,"));
  EXPECT_THAT(outcome.out, HasSubstr("\n\"'@a\"\"b\",,"));
  EXPECT_THAT(read("plot.svg"), HasSubstr(">&#60;/svg&#62;&#38;</text>"));
}

TEST_F(Sweep, TheSvgPutsAValueAtItsHeight) {
  warpsim(add + "--vary warps=1,2 --plot smsp__inst_executed.sum --svg plot.svg" + add_arguments);
  // 19 and 38 instructions, on a scale that has 0 at 400 pixels and 40 at 56.
  EXPECT_THAT(read("plot.svg"), HasSubstr("M126.0 236.6L704.0 73.2"));
}

TEST_F(Sweep, WhatWouldSpoilEveryPointIsRefusedAtOnce) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "what to vary"},
      {"--vary dram.latncy=1,2", "did you mean 'dram.latency'"},
      {"--vary warps", "NAME=VALUES"},
      {"--vary warps=1,,2", "a value is empty"},
      {"--vary warps=8..1", "no rising range"},
      {"--vary warps=1..8+0", "no rising range"},
      {"--vary warps=1..99999999999", "at most 10,000 points"},
      {"--vary warps=1..200 grid=1..200", "40,000 points"},
      {"--vary warps=1 warps=2", "varied twice"},
      {"--vary warps=1,2 --block 32", "keep one"},
      {"--vary warps=1 -DN=1,2", "a --vary of its own"},
      {"--vary -DN=1,2", "needs a .cu file"},
      {"--vary warps=1 --plot cycels", "did you mean 'cycles'"},
      {"--vary warps=1 --csv no/out.csv", "there is no folder"},
      {"--vary warps=1 --csv out --svg out", "would overwrite"},
      {"--vary warps=1 --point 1", "from 0 to 0"}};
  for (const auto& [options, error] : cases) EXPECT_THAT(warpsim(add + options), is_refusal(error));
  EXPECT_THAT(warpsim("sweep /bin/true --vary block=32"), is_refusal("shapes its own launches"));
}

TEST_F(Sweep, AProgramVariesByMacroAndArgumentAndResumesAfterASignal) {
  if (!find_nvcc()) GTEST_SKIP() << "needs nvcc";
  write("threads.h", "constexpr int kThreads = 32 * WARPS;");
  write("app.cu", R"(#include <stdlib.h>
#include "threads.h"
__global__ void idle() {}
int main(int, char** argv) { for (int i = atoi(argv[1]); i > 0; --i) idle<<<1, kThreads>>>(); })");
  // Each warp runs one instruction.
  const std::string count = "smsp__inst_executed.sum";
  const std::string options = " --gpu classroom --csv - --metric " + count;
  const std::string command = "sweep app.cu --vary -DWARPS=2 n=1,3" + options;
  EXPECT_THAT(column(warpsim(command + " -- {n}"), count), ElementsAre("2", "6"));
  const Outcome second_launch = warpsim(command + " --launch 1 -- {n}");
  EXPECT_THAT(column(second_launch, count), ElementsAre("", "2"));
  EXPECT_THAT(second_launch.out, HasSubstr("only launch 0 ran"));

  ASSERT_EQ(warpsim(command + " --point 0 -- {n}").status, 0);
  write("threads.h", "constexpr int kThreads = 64 * WARPS;");
  EXPECT_THAT(column(warpsim(command + " -- {n}"), count), ElementsAre("4", "12"));

  // The script interrupts the sweep once, and writes the file that its second argument names.
  write_script(R"sh(if [ "$1" = 2 ] && mkdir once; then kill "$(cat id)"; exec sleep 60; fi
echo $$ > "$2"
exec "$WARPSIM_CACHE_DIR"/app-*/app "$1")sh");
  const std::string scripted =
      "sweep ./script --jobs 1 --vary n=1..3" + options + " -- {n} out{n}.dat";
  const Outcome interrupted = shell("echo $$ > id; exec '" WARPSIM_PROGRAM "' " + scripted);
  EXPECT_EQ(interrupted.status, 143);
  EXPECT_THAT(interrupted.out, HasSubstr("interrupted after 1 of 3 points"));
  EXPECT_THAT(column(warpsim(scripted), count), ElementsAre("4", "8", "12"));
  EXPECT_EQ(read("log"), "1\n2\n2\n3\n");
  EXPECT_EQ(warpsim(scripted).err, "") << "a finished sweep of a program is not reused";
}

}  // namespace
}  // namespace warpsim
