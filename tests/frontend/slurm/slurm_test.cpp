// warpsim sweep --slurm, against a real Slurm.

#include "frontend/cli/values.h"
#include "frontend/host/nvcc.h"
#include "isa/text.h"
#include "tests/frontend/cli/workspace.h"
#include "tests/frontend/slurm/one_node_cluster.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAre;

const std::string add =
    "sweep vector_add.ptx --gpu classroom --block 32 --arg ramp:f32:64 ramp:f32:64 zeros:f32:64 64 "
    "--csv - ";

std::vector<std::string> lines_of(const std::string& text) { return split(trimmed(text), "\n"); }

// The first figure of each row of a sweep with one axis.
std::vector<std::string> cycles_of(const Outcome& outcome) {
  std::vector<std::string> cycles;
  for (const std::string& row : lines_of(outcome.out)) cycles.push_back(split(row, ",").at(1));
  cycles.erase(cycles.begin());
  return cycles;
}

class Slurm : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    if (!OneNodeCluster::is_installed()) GTEST_SKIP() << "needs slurm-wlm and munge";
    cluster_ = std::make_unique<OneNodeCluster>();
    environment["SLURM_CONF"] = cluster_->config();
  }

  const OneNodeCluster& cluster() const { return *cluster_; }

  // "1_0" and so on, for every task that Slurm has been given.
  std::vector<std::string> tasks() const {
    return lines_of(cluster_->ask("squeue", {"--noheader", "--array", "-tall", "--format=%i"}));
  }

  // A script stands in for a program. It logs its first argument, runs `body`, and then launches
  // a kernel that many times.
  void write_script(const std::string& body) {
    ASSERT_EQ(warpsim("run launches.cu --gpu classroom -- 1 0").status, 0);
    write("script", "#!/bin/sh\necho \"$1\" >> log\n" + body +
                        "\nexec \"$WARPSIM_CACHE_DIR\"/launches-*/launches \"$1\" 0\n");
    fs::permissions("script", fs::perms::owner_all);
  }

 private:
  std::unique_ptr<OneNodeCluster> cluster_;
};

TEST_F(Slurm, PointsRunAsOneArrayAndFinishedOnesAreNotSubmittedAgain) {
  environment["WARPSIM_CACHE_DIR"] += " 100%a $x \\'é";
  environment["SQUEUE_PARTITION"] = "another";
  const std::string six = add + "--vary dram.latency=100..600+100";
  const Outcome outcome = warpsim(six + " --slurm");
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.err, "warpsim: submitted 6 points as job 1, an array of 4 tasks\n");
  // The kernel waits for memory once.
  const std::vector<std::string> cycles = cycles_of(outcome);
  ASSERT_EQ(cycles.size(), 6);
  for (int i = 1; i < 6; ++i) EXPECT_EQ(std::stoi(cycles[i]) - std::stoi(cycles[0]), 100 * i);

  const Outcome again = warpsim(six + " --slurm");
  EXPECT_EQ(again.out, outcome.out);
  EXPECT_THAT(again.err, AllOf(HasSubstr("6 of 6 points had run"), Not(HasSubstr("submitted"))));
  EXPECT_THAT(tasks(), UnorderedElementsAre("1_0", "1_1", "1_2", "1_3"));

  EXPECT_THAT(warpsim(add + "--vary dram.latency=100..700+100 --slurm").err,
              ContainsRegex("submitted 1 point as job [0-9]+, an array of 1 task\n"));
  EXPECT_THAT(warpsim(six + " --slurm --fresh --tasks 2").err,
              ContainsRegex("^warpsim: submitted 6 points as job [0-9]+, an array of 2 tasks\n$"));
  EXPECT_EQ(warpsim(six + " --fresh").out, outcome.out) << "as on this machine";
}

TEST_F(Slurm, ASourceIsCompiledForEachPointAndRunsAgainOnceItChanges) {
  if (!find_nvcc()) GTEST_SKIP() << "needs nvcc";
  write("k.cu", "static_assert(N == 1, \"too many\"); __global__ void k(int* out) { *out = N; }");
  const std::string command = "sweep k.cu --block 1 --arg zeros:i32:1 --csv - --slurm --vary -DN=1";
  const Outcome outcome = warpsim(command + ",2");
  EXPECT_THAT(cycles_of(outcome), ElementsAre(Not(""), ""));
  EXPECT_THAT(outcome.out, HasSubstr("too many"));
  EXPECT_THAT(warpsim(command).err, Not(HasSubstr("submitted")));
  write("k.cu", "__global__ void k(int* out) { *out += N; }");
  EXPECT_THAT(warpsim(command).err, HasSubstr("submitted 1 point"));
}

TEST_F(Slurm, OptionsReachSbatchAndItsRefusalReachesTheUser) {
  const std::string command = add + "--vary dram.latency=1,2 --slurm ";
  EXPECT_THAT(warpsim(command + "--sbatch --partition=none"), is_refusal("invalid partition"));
  EXPECT_EQ(warpsim(command + "--jobs 1 --sbatch --time=7 --sbatch", {"--comment=a b"}).status, 0);
  EXPECT_THAT(cluster().ask("scontrol", {"show", "job"}),
              AllOf(HasSubstr("TimeLimit=00:07:00"), HasSubstr("Comment=a b"),
                    HasSubstr("ArrayTaskThrottle=1")));
}

TEST_F(Slurm, AHeldJobIsNamedWithItsReasonAndWaitedFor) {
  const std::string command = add + "--vary dram.latency=1 --slurm --sbatch --hold";
  Process sweep({WARPSIM_PROGRAM, split(command, " "), environment, "said"});
  ASSERT_TRUE(eventually([] { return read("said").find("pending") != std::string::npos; }));
  cluster().ask("scontrol", {"release", "1"});
  EXPECT_EQ(sweep.wait().status, 0);
  EXPECT_THAT(read("said"),
              AllOf(HasSubstr("job 1 is pending: JobHeldUser"), Not(HasSubstr("lost"))));
}

TEST_F(Slurm, ATaskThatCannotReachTheCacheNamesTheCure) {
  // A stand-in hands the real sbatch a path that the node lacks, in place of the last word.
  fs::create_directory("bin");
  write("bin/sbatch", "#!/bin/bash\nPATH=${PATH#*:}\nexec sbatch \"${@:1:$#-1}\" /nowhere\n");
  fs::permissions("bin/sbatch", fs::perms::owner_all);
  environment["PATH"] = "bin:" + environment_variable("PATH");
  const Outcome outcome = warpsim(add + "--vary dram.latency=1 --slurm");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("set WARPSIM_CACHE_DIR to a folder that the nodes share"));
  EXPECT_EQ(tasks().size(), 3);
}

TEST_F(Slurm, LostPointsRunAgainButFinishedAndFailedOnesDoNot) {
  if (!find_nvcc()) GTEST_SKIP() << "needs nvcc";
  // Task 0 has points 1, 3 and 5, and task 1 has 2, 4 and 6. Slurm signals a task's processes one
  // by one, so a lost point outlives its task's shell, which could otherwise start the next.
  write_script(R"sh(printf '[%s]' "$@" > "arguments$1"
lose_task() {
  trap '' TERM
  scancel "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
  while kill -0 "$SLURM_TASK_PID"; do sleep 0.1; done 2>/dev/null
  kill -KILL $$
}
case $1 in
  2) exit 7 ;;
  3) mkdir once && lose_task ;;
  4) mkdir killed && kill -KILL $$ ;;
  6) lose_task ;;
esac)sh");
  const Outcome outcome =
      warpsim("sweep ./script --gpu classroom --slurm --tasks 2 --vary n=1..6 --csv - -- {n}",
              {"", ":", "$(touch x) 'a\" *", "\r\n#SBATCH --hold"});
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(lines_of(read("log")),
              UnorderedElementsAre("1", "2", "3", "3", "4", "4", "5", "6", "6", "6"));
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("submitted 4 lost points"), HasSubstr("submitted 1 lost point")));
  // Every launch is the same.
  const int one = std::stoi(cycles_of(outcome).at(0));
  const auto times = [&](int launches) { return std::to_string(launches * one); };
  EXPECT_THAT(cycles_of(outcome), ElementsAre(times(1), "", times(3), times(4), times(5), ""));
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("the program ended with status 7"),
                    HasSubstr("lost 3 times; the last time, its task ended as CANCELLED")));
  EXPECT_EQ(read("arguments1"), "[1][][:][$(touch x) 'a\" *][\r\n#SBATCH --hold]");
}

TEST_F(Slurm, AJobOutlivesAHangUpAndIsCancelledByAnInterruption) {
  if (!find_nvcc()) GTEST_SKIP() << "needs nvcc";
  // Point 2 signals the sweep, and ends only once a second sweep waits for it.
  write_script(R"sh(if [ "$1" = 2 ] && [ -n "$SIGNAL" ]; then
  kill -s "$SIGNAL" "$(cat id)"
  until grep -q 'waiting for job' ../stderr; do sleep 0.1; done
fi)sh");
  write("start", "#!/bin/sh\necho $$ > id\nexec \"$@\"\n");
  fs::permissions("start", fs::perms::owner_all);
  const std::vector<std::string> sweep = {WARPSIM_PROGRAM, "sweep",  "./script", "--slurm",
                                          "--tasks",       "1",      "--gpu",    "classroom",
                                          "--vary",        "n=1..3", "--",       "{n}"};
  const auto signalled = [&](const std::string& signal) {
    Command command{"./start", sweep, environment, "said"};
    command.environment["SIGNAL"] = signal;
    return Process(command).wait().status;
  };

  EXPECT_EQ(signalled("HUP"), 129) << read("said");
  const Outcome resumed = warpsim("", {sweep.begin() + 1, sweep.end()});
  EXPECT_EQ(resumed.status, 0) << resumed;
  EXPECT_THAT(resumed.err, AllOf(HasSubstr("waiting for job 1"), Not(HasSubstr("submitted 1"))));
  EXPECT_THAT(tasks(), ElementsAre("1_0"));
  EXPECT_EQ(read("log"), "1\n2\n3\n");

  write("log", "");
  write("../stderr", "");
  EXPECT_EQ(signalled("TERM"), 143) << read("said");
  EXPECT_THAT(read("said"), HasSubstr("interrupted after 1 of 3 points"));
  ASSERT_TRUE(cluster().drain());
  EXPECT_EQ(cluster().ask("squeue", {"--noheader", "-tCANCELLED", "--format=%i"}), "2_0\n");
  EXPECT_THAT(warpsim("", {sweep.begin() + 1, sweep.end()}).err, HasSubstr("submitted 2 points"));
  EXPECT_EQ(read("log"), "1\n2\n2\n3\n");
}

using WithoutSlurm = Workspace;

TEST_F(WithoutSlurm, WhatCannotWorkIsRefusedAtOnce) {
  environment["PATH"] = "/nowhere";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"--slurm", "--slurm needs sbatch on PATH"},
      {"--sbatch --time=1", "--sbatch needs --slurm"},
      {"--tasks 2", "--tasks needs --slurm"},
      {"--slurm --tasks 0", "--tasks"},
      {"--slurm --sbatch short", "in one word"},
      {"--slurm --sbatch --array=1-2", "leave out --sbatch --array"},
      {"--slurm --sbatch -Jname", "leave out --sbatch -J"}};
  const std::string command = add + "--vary dram.latency=1,2 ";
  for (const auto& [options, error] : cases) {
    EXPECT_THAT(warpsim(command + options), is_refusal(error));
  }
}

}  // namespace
}  // namespace warpsim
