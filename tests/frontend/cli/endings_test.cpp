// However a run ends, the report covers what ran, and no process or half of a file is left.
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <set>

#include "frontend/host/nvcc.h"
#include "tests/frontend/cli/workspace.h"
#include "tests/support/errors.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;
using test::says;
using testing::HasSubstr;
using testing::Not;

// A shell's command in a process group of its own, as at a terminal. $W is warpsim.
class Job {
 public:
  explicit Job(const std::string& command) {
    std::array<int, 2> ends{};
    EXPECT_EQ(pipe2(ends.data(), O_CLOEXEC), 0);
    output_ = Descriptor(ends[0]);
    const Descriptor input(ends[1]);
    id_ = fork();
    if (id_ != 0) return;
    setpgid(0, 0);
    std::signal(SIGINT, SIG_DFL);
    dup2(input.get(), STDOUT_FILENO);
    dup2(input.get(), STDERR_FILENO);
    setenv("W", WARPSIM_PROGRAM, 1);
    execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
    _exit(127);
  }

  void signal_group(int signal) const { kill(-id_, signal); }
  void signal_leader(int signal) const { kill(id_, signal); }

  void await(std::string_view words) {
    while (text.find(words) == std::string::npos) ASSERT_TRUE(read_more()) << text;
  }

  // The output ends only when every process that inherited it has.
  int finish() {
    while (read_more()) {
    }
    int status = 0;
    waitpid(id_, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  }

  std::string text;

 private:
  bool read_more() {
    constexpr int kPatienceMilliseconds = 60'000;
    if (pollfd watched{output_.get(), POLLIN}; poll(&watched, 1, kPatienceMilliseconds) <= 0) {
      ADD_FAILURE() << "a process is left behind, after:\n" << text;
      signal_group(SIGKILL);
      return false;
    }
    std::array<char, 4096> block;
    const ssize_t count = ::read(output_.get(), block.data(), block.size());
    if (count > 0) text.append(block.data(), count);
    return count > 0;
  }

  pid_t id_ = 0;
  Descriptor output_;
};

std::set<fs::path> files_here() { return {fs::directory_iterator("."), {}}; }

using Endings = Workspace;

TEST_F(Endings, AFileThatDoesNotFitLeavesTheOldOneAndNothingElse) {
  for (const std::string option : {"--json ", "--html ", "--trace ", "--save 2="}) {
    write("kept", "old");
    const std::set<fs::path> before = files_here();
    Job job("ulimit -f 1; exec $W run vector_add.ptx --block 256 " + option +
            "kept --arg ramp:f32:999 ramp:f32:999 zeros:f32:999 256");
    EXPECT_EQ(job.finish(), 2) << option;
    EXPECT_THAT(job.text, says("vector_add<<<1, 256>>>", "cannot write kept: File too large"));
    EXPECT_EQ(read("kept"), "old");
    EXPECT_EQ(files_here(), before);
  }
}

TEST_F(Endings, AFullDiskIsNamed) {
  const std::string run = "exec $W run vector_add.ptx --block 1 --arg 0 0 zeros:f32:1 0 ";
  for (const std::string output : {"--json /dev/full", "--print 2 >/dev/full"}) {
    Job job(run + output);
    EXPECT_EQ(job.finish(), 2) << output;
    EXPECT_THAT(job.text, says("vector_add<<<1, 1>>>", "cannot write", "No space left on device"));
  }
}

TEST_F(Endings, AClosedPipeDoesNotCostTheReport) {
  Job job(
      "{ until [ -e closed ]; do sleep 0.01; done;"
      "$W run vector_add.ptx --block 1 --arg 0 0 zeros:f32:1 0 --json r.json 2>&1; } |"
      "{ exec <&-; touch closed; }");
  job.finish();
  EXPECT_THAT(read("r.json"), HasSubstr("vector_add"));
}

TEST_F(Endings, CtrlCWhileCompilingEndsTheCompilerAndRemovesItsFiles) {
  fs::create_directory("tools");
  fs::create_directory("scratch");
  write("tools/nvcc", "#!/bin/sh\ntouch $TMPDIR/part; sleep 100 & echo compiling >&9; wait\n");
  fs::permissions("tools/nvcc", fs::perms::owner_all);
  Job job(
      "PATH=$PWD/tools:$PATH TMPDIR=$PWD/scratch WARPSIM_CACHE_DIR=$PWD/cache "
      "exec $W run vector_add.cu 9>&1");
  job.await("compiling");
  job.signal_group(SIGINT);
  EXPECT_EQ(job.finish(), 128 + SIGINT);
  EXPECT_THAT(job.text, Not(HasSubstr("could not compile")));
  EXPECT_TRUE(fs::is_empty("scratch"));
}

// The program starts a helper that ignores Ctrl-C and would stay for 100 seconds.
class ProgramEndings : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    if (!find_nvcc()) GTEST_SKIP() << "needs nvcc";
    fs::copy(WARPSIM_SOURCE_DIR "/tests/frontend/cli/programs/endings.cu", ".");
  }

  static Job start(const std::string& ending) {
    fs::remove("report.json");
    return Job(
        "ulimit -c 0; WARPSIM_CACHE_DIR=$PWD/cache exec $W run endings.cu "
        "--json report.json -- " +
        ending);
  }

  static void expect_report(Job& job, int status) {
    EXPECT_EQ(job.finish(), status) << job.text;
    EXPECT_THAT(job.text, HasSubstr("finishes<<<1, 1>>>"));
    EXPECT_THAT(read("report.json"), says("_Z8finishesPy", "\"findings\""));
  }
};

TEST_F(ProgramEndings, TheReportCoversWhatRanAndNoProcessIsLeft) {
  for (const int signal : {SIGINT, SIGHUP}) {
    Job interrupted = start("endless");
    interrupted.await("ready");
    interrupted.signal_group(signal);
    expect_report(interrupted, 128 + signal);
  }
  Job crashed = start("abort");
  expect_report(crashed, 128 + SIGABRT);
  Job left = start("exit_from_thread");
  expect_report(left, 7);
}

TEST_F(ProgramEndings, KillingWarpsimEndsTheProgramAndWhatThatStarted) {
  Job job = start("endless");
  job.await("ready");
  job.signal_leader(SIGKILL);
  EXPECT_EQ(job.finish(), -SIGKILL);
  EXPECT_FALSE(fs::exists("report.json"));
}

TEST_F(ProgramEndings, AnAllocationThatTheHostCannotBackFailsUntilAnotherIsFreed) {
  environment["WARPSIM_HOST_MIB"] = "100";
  const Outcome outcome = warpsim("run endings.cu -- greedy");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out,
            "cudaSuccess\ncudaErrorMemoryAllocation\ncudaErrorMemoryAllocation\n"
            "cudaErrorMemoryAllocation\ncudaSuccess\n");
}

}  // namespace
}  // namespace warpsim
