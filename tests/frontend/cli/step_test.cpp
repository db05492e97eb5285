// warpsim step, as a user runs it.
#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "frontend/cli/step/debugger.h"
#include "frontend/cli/values.h"
#include "frontend/host/nvcc.h"
#include "tests/frontend/cli/workspace.h"

namespace warpsim {
namespace {

using testing::HasSubstr;
using testing::Not;

// Thread i adds i and i / 2, if i is below 52.
const std::string add =
    "vector_add.ptx --grid 2 --block 32 --arg ramp:f32:64 ramp:f32:64:0:0.5 zeros:f32:64 52 ";
const std::string second_block = add + "--gpu classroom --block-index 1";
const std::string sides = "stepped.ptx --gpu classroom --kernel sides --block 64 --arg 2 ";
const std::string hoisted = "stepped.ptx --gpu classroom --kernel hoisted --block 4 --shared 64 ";
const std::string endless = "stepped.ptx --gpu classroom --kernel endless --block 1 --shared 4 ";

class Step : public Workspace {
 protected:
  Outcome reading(int input, const std::string& options) const {
    const Descriptor own(dup(STDIN_FILENO));
    dup2(input, STDIN_FILENO);
    Outcome outcome = warpsim("step " + options);
    dup2(own.get(), STDIN_FILENO);
    return outcome;
  }

  Outcome piped(const std::string& options, const std::string& commands) const {
    std::array<int, 2> ends{};
    EXPECT_EQ(pipe(ends.data()), 0);
    const Descriptor input(ends[0]);
    EXPECT_EQ(::write(Descriptor(ends[1]).get(), commands.data(), commands.size()),
              commands.size());
    return reading(input.get(), options);
  }

  // To the last command, with single spaces.
  std::string answer(const std::string& options, const std::string& commands) const {
    const Outcome outcome = piped(options, commands);
    EXPECT_EQ(outcome.status, 0) << outcome;
    std::string text;
    for (const char letter : outcome.out.substr(outcome.out.rfind("(step) ") + 1)) {
      if (letter != ' ' || !text.ends_with(' ')) text += letter;
    }
    return text.substr(text.find('\n') + 1);
  }
};

TEST_F(Step, MovesByInstructionByLineAndToABreakpoint) {
  EXPECT_THAT(answer(second_block, "step\ns 2"), HasSubstr("#3 mov"));
  EXPECT_THAT(answer(second_block, "next"), HasSubstr("vector_add.cu:6 int i = blockIdx.x"));
  EXPECT_THAT(answer(second_block, "next 2"), HasSubstr("#8 setp"));
  for (const std::string place : {"7", "vector_add.cu:7", "ptx:39", "#8"}) {
    EXPECT_THAT(answer(second_block, "break " + place + "\ncontinue"), HasSubstr("#8 setp"));
  }
  EXPECT_THAT(answer(second_block, "b 7\nc\nc"), HasSubstr("exited after 19 instructions"));
  EXPECT_THAT(answer(second_block, "b 7\ndelete 1\nc"), HasSubstr("exited"));
}

TEST_F(Step, ALinesBreakpointPassesOverArithmeticThatWasHoistedFromIt) {
  EXPECT_THAT(answer(hoisted, "break 3\ncontinue"), HasSubstr("st.shared.f64"));
  EXPECT_THAT(answer(hoisted, "break 4\ncontinue"), HasSubstr("setp"));
}

TEST_F(Step, ALaneShowsItsValueInTheTypeThatItWrote) {
  EXPECT_THAT(answer(hoisted, "break 5\ncontinue\nprint r0"), HasSubstr("lane 0: 0 1 (2) (3)"));
}

TEST_F(Step, SharedMemoryShowsDoubles) {
  EXPECT_THAT(answer(hoisted, "break 4\ncontinue\nshared 8 4 double"),
              HasSubstr("byte 8: 1.5 1.5 1.5 0\n"));
}

TEST_F(Step, AVariablesNameIsNotTakenForAMisspeltFormat) {
  EXPECT_THAT(piped(hoisted, "print t").err, HasSubstr("no register 't' here;"));
}

TEST_F(Step, ShowsEachLanesValueAndNoneForALaneThatNeverWroteIt) {
  EXPECT_THAT(answer(second_block, "step 8\nprint r7"), HasSubstr("lane 0: 32 33 34"));
  const std::string summed = "break #16\ncontinue\n";
  EXPECT_THAT(answer(second_block, summed + "print r0"), HasSubstr("lane 0: 48 49.5 51"));
  EXPECT_THAT(answer(second_block, summed + "print r0 hex"), HasSubstr("lane 0: 0x42400000"));
  EXPECT_THAT(answer(second_block, summed + "print r6:r7 int"), HasSubstr("lane 0: 128 132"));
  EXPECT_THAT(answer(second_block, summed + "registers 19 20"), HasSubstr("p0 0 1\n"));
  EXPECT_EQ(answer(second_block, "print r7"), "r7 has not been written yet\n");
  EXPECT_THAT(answer(add + "--gpu classroom --block-index 0,0 --skip 8", "print r7"),
              HasSubstr("lane 0: 0 1 2"));
  EXPECT_THAT(answer("stepped.ptx --kernel endless --block 1 --shared 4", "step 2\nprint r0"),
              HasSubstr("lane 0: 0 - -"));
}

TEST_F(Step, GoingBackRestoresTheState) {
  const std::string before = answer(second_block, "step 8\nregisters");
  EXPECT_EQ(answer(second_block, "step 16\nback 8\nregisters"), before);
  EXPECT_EQ(answer(second_block, "continue\nbreak 7\nreverse\nregisters"), before);
  EXPECT_NE(answer(second_block, "step 16\nregisters"), before);
  EXPECT_EQ(answer(sides, "continue\nrestart\nshared 4 1 int"),
            "shared memory has bytes 0-255\n byte 4: 0\n");
}

TEST_F(Step, TheMaskShowsGuardsExitsAndTheOtherSideOfABranch) {
  EXPECT_THAT(answer(second_block, "step 9"), HasSubstr("oooooooo oooooooo oooo#### ########"));
  EXPECT_THAT(answer(second_block, "step 10\nmask"), HasSubstr("active mask 0x000fffff"));
  const std::string diverged = answer(sides, "break 16\ncontinue\nmask");
  EXPECT_THAT(diverged, HasSubstr("active mask 0x55555555"));
  EXPECT_THAT(diverged, HasSubstr("parked .#.#.#.# .#.#.#.# .#.#.#.# .#.#.#.# 16 for their turn"));
  EXPECT_THAT(answer(sides, "break 23\ncontinue\nmask"), HasSubstr("active mask 0xffffffff"));
}

TEST_F(Step, AG80RunsAWarpOnEightSpsInFourCycles) {
  EXPECT_THAT(answer("stepped.ptx --kernel sides --arg 0 --gpu g80 --block 28", "sps"),
              HasSubstr("SP 0 1 2 3 4 5 6 7\n cycle 0 0 1 2 3 4 5 6 7\n"
                        " cycle 1 8 9 10 11 12 13 14 15\n cycle 2 16 17 18 19 20 21 22 23\n"
                        " cycle 3 24 25 26 27 . . . .\n"));
}

TEST_F(Step, AWaitNamesTheLoadThatCausedIt) {
  // The later load issues for one cycle of its 400.
  const std::string first_block = add + "--gpu classroom";
  EXPECT_THAT(answer(first_block, "step 15"),
              HasSubstr("399 cycles waiting for memory: #14 ld.global"));
  EXPECT_THAT(answer(first_block, "continue\nwaits"),
              HasSubstr("399 waiting for memory: #14 ld.global"));
}

TEST_F(Step, SharedMemoryHoldsOtherWarpsStoresAndLocalMemoryEachLanes) {
  EXPECT_THAT(answer(sides, "continue\nshared 0x78 4 int"),
              HasSubstr("byte 120: 300 -31 320 -33\n"));
  EXPECT_THAT(answer(sides + "--warp 1", "continue\nlocal 8 int"),
              HasSubstr("lane 0: 320 -33 340"));
}

TEST_F(Step, AnAtomicsResultIsThereAsSoonAsItHasRun) {
  EXPECT_THAT(answer("stepped.ptx --gpu classroom --kernel ticket --block 32 --arg list:u32:100",
                     "step 2\nregisters 0 1 int"),
              HasSubstr(" 100 102\n"));
}

TEST_F(Step, AnEndlessWarpIsRecordedUpToTheLimitAndSkipGoesOn) {
  EXPECT_THAT(answer(endless, "continue"), HasSubstr("--skip 50000 records what follows"));
  // One instruction, then three for each count.
  EXPECT_THAT(answer(endless + "--skip 60001", "shared 0 1 int"), HasSubstr(": 20000\n"));
  EXPECT_THAT(answer(endless, "break 36\nc\nc\nc\nprint r0"), HasSubstr("lane 0: 2 "));
}

TEST_F(Step, AWarpThatFaultsCanBeFollowedUpToItsFault) {
  const Outcome outcome =
      piped("vector_add.ptx --gpu classroom --block 32 --arg zeros:f32:8 zeros:f32:8 zeros:f32:8 9",
            "continue\n");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("out-of-bounds"));
  EXPECT_THAT(outcome.out, HasSubstr("14 instructions, the last being #13"));
}

TEST_F(Step, AWrongCommandIsAnsweredAndTheRestStillRun) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"contnue", "standard input:1: 'contnue' is not a command (did you mean 'continue'?)"},
      {"step two", "the count must be a whole number"},
      {"mask 3", "unexpected '3'"},
      {"print", "name a register"},
      {"print r99", "there is no register 'r99'"},
      {"print r0 flaot", "did you mean 'float'"},
      {"registers 32", "from 0 to 31"},
      {"break 2", "the nearest that has is vector_add.cu:5"},
      {"break other.cu:7", "no code from other.cu"},
      {"break #19", "from 0 to 18"},
      {"delete 1", "there is no breakpoint 1"},
      {"shared", "no shared memory"}};
  for (const auto& [command, error] : cases) {
    const Outcome outcome = piped(second_block, command + "\nstep\n");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(error));
    EXPECT_THAT(outcome.out, HasSubstr("#1 mov")) << command;
  }
}

TEST_F(Step, AWarpThatDoesNotExistIsRefused) {
  EXPECT_THAT(piped(add + "--block-index 2", ""), is_refusal("outside the grid"));
  EXPECT_THAT(piped(add + "--block-index 0,1", ""), is_refusal("outside the grid"));
  EXPECT_THAT(piped(add + "--warp 1", ""), is_refusal("has only warp 0"));
  EXPECT_THAT(piped(add + "--launch 1", ""), is_refusal("only launch 0 finished"));
  EXPECT_THAT(piped(add + "--gpu classroom --skip 19", ""), is_refusal("only 19 instructions"));
  EXPECT_THAT(piped(add + "--commands none", ""), is_refusal("cannot read none"));
}

TEST_F(Step, AScriptSavedOnWindowsReadsLikeAPipe) {
  write("script.txt", "\xEF\xBB\xBF# a comment\r\nstep 2\r\n\r\nquit\r\nstep\r\n");
  const Outcome outcome = piped(second_block + " --commands script.txt", "");
  EXPECT_EQ(outcome.out, piped(second_block, "step 2\nquit\n").out);
  EXPECT_THAT(outcome.out, HasSubstr("#2 mov"));
}

TEST_F(Step, AtATerminalAnEmptyLineRepeatsAndAMistakeIsNoFailure) {
  const Descriptor keyboard(posix_openpt(O_RDWR | O_NOCTTY));
  ASSERT_TRUE(keyboard && unlockpt(keyboard.get()) == 0);
  const Descriptor terminal(open(ptsname(keyboard.get()), O_RDWR | O_NOCTTY));
  const std::string typed = "oops\nstep\n\nquit\n";
  ASSERT_EQ(::write(keyboard.get(), typed.data(), typed.size()), typed.size());
  const Outcome outcome = reading(terminal.get(), second_block);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("#2 mov"));
}

TEST_F(Step, FollowsAProgramsLaunchIntoAFunctionAndLeavesItItsInput) {
  if (!find_nvcc()) GTEST_SKIP() << "needs nvcc";
  write("app.cu", R"(#include <stdio.h>
__device__ __noinline__ int twice(int x) { return 2 * x; }
__global__ void keep(int value) {
  __shared__ volatile int cell;
  cell = twice(value + blockIdx.y);
}
int main() {
  int first = 0;
  printf("read %d\n", scanf("%d", &first));
  for (int i = 0; i < 3; ++i) keep<<<dim3(2, 3), 1>>>(first + 10 * i);
  puts("ended");
})");
  write("script", "break 2\ncontinue\ncontinue\nshared int\n");
  const Outcome outcome = piped("app.cu --launch 1 --block-index 1,2 --commands script", "100\n");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out,
              testing::StartsWith("read 1\nkeep on h100: warp 0 (thread 0) of block (1, 2, 0)"));
  EXPECT_THAT(outcome.out, HasSubstr("breakpoint 1\napp.cu:2"));
  EXPECT_THAT(outcome.out, testing::EndsWith(" 224\n"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("ended")));
  EXPECT_THAT(piped("app.cu --launch 3", "").err, HasSubstr("only launches 0-2 finished"));
}

TEST_F(Step, TheManualHasEveryCommandAndARealDialogue) {
  const std::string manual = read(WARPSIM_SOURCE_DIR "/docs/step.md");
  EXPECT_THAT(manual, HasSubstr(step::Debugger::help()));

  const std::string prompt = "$ warpsim step examples/";
  const size_t begin = manual.find(prompt) + prompt.size();
  const size_t command_end = manual.find('\n', manual.find("--arg", begin));
  std::string options = manual.substr(begin, command_end - begin);
  std::erase(options, '\\');
  const std::string dialogue =
      manual.substr(command_end + 1, manual.find("```", begin) - command_end - 1);
  std::string commands;
  for (const std::string& line : split(dialogue, "\n")) {
    if (line.starts_with("(step) ")) commands += line.substr(line.find(' ')) + '\n';
  }
  EXPECT_EQ(piped(options, commands).out, dialogue);
}

}  // namespace
}  // namespace warpsim
