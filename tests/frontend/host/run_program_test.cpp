// Starting programs on warpsim's runtime, refusing others, and hearing from them.
#include "frontend/cuda/launcher/run_program.h"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <csignal>

#include "frontend/host/process.h"
#include "tests/frontend/host/support.h"

namespace warpsim::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class RunProgram : public ProgramTest {
 protected:
  static std::string refusal(const fs::path& program) {
    return error_of([&] { run(program); });
  }
  static fs::path with_static_runtime() { return build("one_launch.cu", {"-cudart=static"}); }
  static fs::path without_ptx() {
    return build("one_launch.cu", {"-gencode=arch=compute_90,code=sm_90"});
  }
  static Outcome run_from_script(const fs::path& program) {
    return run("sh", {"-c", "\"$0\"; true", program});
  }
};

TEST_F(RunProgram, ALaunchBecomesARecordAndTheOutputIsTheProgramsAlone) {
  const Outcome outcome = run(build("one_launch.cu"));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.output, "42\n");
  ASSERT_THAT(outcome.launches, SizeIs(1));
  EXPECT_EQ(outcome.launches[0].kernel, "_Z6answerPi");
  EXPECT_THAT(outcome.warnings, IsEmpty());
}

TEST_F(RunProgram, NeitherAnRpathNorALibraryPathLeadsToNvidiasRuntime) {
  ASSERT_TRUE(fs::exists(toolkit_libraries() / "libcudart.so.13"));
  const Variable path("LD_LIBRARY_PATH", toolkit_libraries());
  for (const std::string tag : {"--disable-new-dtags", "--enable-new-dtags"}) {
    const std::string option = "-Xlinker=" + tag + ",-rpath=" + toolkit_libraries().string();
    EXPECT_THAT(run(build("one_launch.cu", {option})).launches, SizeIs(1)) << tag;
  }
}

TEST_F(RunProgram, TheStaticRuntimeIsRefusedWithTheCure) {
  EXPECT_THAT(refusal(with_static_runtime()),
              AllOf(HasSubstr("static CUDA runtime"), HasSubstr("-cudart shared"),
                    HasSubstr("NVCC_APPEND_FLAGS"), HasSubstr("CMAKE_CUDA_RUNTIME_LIBRARY")));
}

TEST_F(RunProgram, AChildWithTheStaticRuntimeIsCaughtAtTheDriver) {
  EXPECT_THAT(run_from_script(with_static_runtime()).troubles,
              ElementsAre(AllOf(HasSubstr("one_launch"), HasSubstr("-cudart shared"))));
}

TEST_F(RunProgram, AProgramWithNoPtxIsRefusedWithTheCure) {
  EXPECT_THAT(refusal(without_ptx()), AllOf(HasSubstr("no PTX"), HasSubstr("-arch=sm_90")));
}

TEST_F(RunProgram, AChildWithNoPtxIsCaughtAtItsLaunch) {
  EXPECT_THAT(run_from_script(without_ptx()).troubles, ElementsAre(HasSubstr("no PTX")));
}

TEST_F(RunProgram, ARuntimeOlderThanCuda12sIsRefused) {
  std::string program = text_of(build("one_launch.cu"));
  program.replace(program.find("libcudart.so.13"), 15, "libcudart.so.11");
  EXPECT_THAT(refusal(write("old", program, true)),
              AllOf(HasSubstr("needs libcudart.so.11"), HasSubstr("CUDA 13")));
}

TEST_F(RunProgram, WhatIsNotAProgramIsRefusedWithTheReason) {
  EXPECT_THAT(refusal(folder() / "gone"), HasSubstr("no such file"));
  EXPECT_THAT(refusal(folder()), HasSubstr("a folder"));
  EXPECT_THAT(refusal(write("plain", "")), HasSubstr("chmod +x"));
  EXPECT_THAT(refusal(write("k.py", "")), HasSubstr("put python3 before it"));
  EXPECT_THAT(refusal(write("k.cpp", "")), HasSubstr("compile it first"));
  EXPECT_THAT(refusal(write("text", "hello", true)), HasSubstr("neither a program"));
  EXPECT_THAT(refusal(write("script", "#!/no/shell\n", true)), HasSubstr("interpreter"));
  EXPECT_THAT(refusal(write("cut", text_of(build("one_launch.cu")).substr(0, 999), true)),
              HasSubstr("damaged ELF file"));
}

TEST_F(RunProgram, AProgramWithNoCudaRunsWithItsArgumentsAndAWarning) {
  const Outcome outcome = run("sh", {"-c", "printf %s \"$0\"; exit 3", "-a 'b' $c"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(outcome.output, "-a 'b' $c");
  EXPECT_THAT(outcome.warnings, ElementsAre(HasSubstr("nothing was simulated")));
}

TEST_F(RunProgram, AScriptsChildrenShareOneNumberingOfLaunches) {
  Settings settings = settings_for();
  settings.timeline = {.launch = 1};
  const Outcome outcome = run(write("thrice", "#!/bin/sh\n\"$1\"; \"$1\"; \"$1\"\n", true),
                              {build("one_launch.cu")}, settings);
  EXPECT_EQ(outcome.output, "42\n42\n42\n");
  ASSERT_THAT(outcome.launches, SizeIs(3));
  for (u64 index = 0; index < 3; ++index) {
    EXPECT_EQ(outcome.launches[index].index, index);
    EXPECT_EQ(outcome.launches[index].timeline.has_value(), index == 1);
  }
}

TEST_F(RunProgram, ConcurrentChildrenLoseNoRecord) {
  const Outcome outcome = run("sh", {"-c", R"("$0" threads & "$0" threads; wait)", habits()});
  EXPECT_EQ(outcome.output, "100\n100\n");
  EXPECT_THAT(outcome.launches, SizeIs(200));
}

TEST_F(RunProgram, ACrashAfterALaunchLosesNothing) {
  const Outcome outcome = run(habits(), {"crash"});
  EXPECT_EQ(outcome.status, 128 + SIGSEGV);
  EXPECT_THAT(outcome.launches, SizeIs(1));
  EXPECT_THAT(outcome.warnings, ElementsAre(HasSubstr("host code that reads device memory")));
}

TEST_F(RunProgram, AProgramMayCloseItsDescriptorsAndClearItsEnvironment) {
  const Outcome outcome = run(habits(), {"close_descriptors"});
  EXPECT_EQ(outcome.output, "2\n");
  EXPECT_THAT(outcome.launches, SizeIs(2));
}

TEST_F(RunProgram, ASignalToWarpsimEndsTheProgramAndKeepsItsRecords) {
  const Outcome outcome = run(habits(), {"interrupt_parent", std::to_string(SIGTERM)});
  EXPECT_EQ(outcome.status, 128 + SIGTERM);
  EXPECT_THAT(outcome.launches, SizeIs(1));
}

TEST_F(RunProgram, IfReportingFailsTheProgramIsEnded) {
  const Words arguments = {"interrupt_parent", "0"};
  const auto fail = [](const Record& /*record*/) { throw InputError("full disk"); };
  EXPECT_EQ(error_of([&] { run_program(habits(), arguments, settings_for(), fail); }), "full disk");
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST_F(RunProgram, TheRuntimeWithoutWarpsimSaysHowToStartIt) {
  const fs::path log = folder() / "log";
  Process alone({build("one_launch.cu"), {}, {{"LD_LIBRARY_PATH", drop_in_folder()}}, log});
  EXPECT_EQ(alone.wait().status, 2);
  EXPECT_THAT(text_of(log), HasSubstr("warpsim run PROGRAM"));
}

TEST_F(RunProgram, WarpsimMayLiveInAFolderThatLdPreloadCannotName) {
  const fs::path root = folder() / "my tools:$LIB";
  fs::create_directories(root / "lib");
  fs::copy(drop_in_folder(), root / "lib/warpsim");
  const fs::path copy = write(root / "bin/tests", text_of("/proc/self/exe"), true);
  const fs::path log = folder() / "log";
  Process tests({copy, {"--gtest_filter=RunProgram.ALaunchBecomesARecord*"}, {}, log});
  EXPECT_EQ(tests.wait().status, 0);
  EXPECT_THAT(text_of(log), HasSubstr("[  PASSED  ] 1 test"));
}

}  // namespace
}  // namespace warpsim::test
