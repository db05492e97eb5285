// warpsim lesson: every lesson's claims and commands, and a teacher's own files.
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <sstream>

#include "frontend/cli/lesson/catalogue.h"
#include "frontend/cli/lesson/formula.h"
#include "frontend/host/nvcc.h"
#include "frontend/text/wording.h"
#include "isa/diagnostics.h"
#include "tests/frontend/cli/workspace.h"

namespace warpsim::lesson {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> lines_of(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// Without "warpsim", and as a shell would read them.
std::vector<std::string> commands_in(const std::string& text) {
  const std::string lead = "  warpsim ";
  std::vector<std::string> commands;
  bool goes_on = false;
  for (const std::string& line : lines_of(text)) {
    if (!goes_on && !line.starts_with(lead)) continue;
    std::string& command =
        goes_on ? commands.back() += line : commands.emplace_back(line, lead.size());
    goes_on = line.ends_with('\\');
    std::erase_if(command, [](char c) { return c == '\\' || c == '\''; });
  }
  return commands;
}

// What is outside the brackets.
std::string without(char open, char close, const std::string& text) {
  std::string rest;
  bool is_inside = false;
  for (const char c : text) {
    if (!is_inside && c != open) rest += c;
    is_inside = is_inside ? c != close : c == open;
  }
  return rest;
}

std::vector<std::string> all_names() {
  std::vector<std::string> names;
  for (const Lesson& lesson : built_in_lessons()) names.push_back(lesson.name);
  return names;
}

class EachLesson : public Workspace, public testing::WithParamInterface<std::string> {
 protected:
  Outcome give(const std::string& options = "") const {
    return warpsim("lesson " + GetParam() + options);
  }
};

INSTANTIATE_TEST_SUITE_P(, EachLesson, testing::ValuesIn(all_names()), [](const auto& test) {
  std::string name = test.param;
  std::erase(name, '-');
  return name;
});

TEST_P(EachLesson, ItsClaimsHoldWithNoToolkit) {
  environment["PATH"] = environment["CUDA_HOME"] = "/nonexistent";
  const Outcome outcome = give(" --checks");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("holds  "), Not(HasSubstr("FAILS"))));
}

TEST_P(EachLesson, ItShowsAKernelAndAQuestionInEightyColumnsAndItsCommandsWork) {
  const std::string text = give().out;
  EXPECT_THAT(text, AllOf(HasSubstr("__global__"), HasSubstr("Predict: "), Not(HasSubstr("…")),
                          Not(HasSubstr("press Enter"))));
  for (const std::string& line : lines_of(text)) EXPECT_LE(columns_of(line), 80) << line;
  const std::vector<std::string> commands = commands_in(text);
  ASSERT_GE(commands.size(), 2);
  for (const std::string& command : commands) {
    if (command.find(".cu ") != std::string::npos && !find_nvcc()) continue;
    const Outcome outcome = warpsim(command);
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome;
  }
}

TEST_P(EachLesson, NoFigureIsTypedIntoItsText) {
  bool is_shown = true;
  for (const std::string& line : lines_of(find_lesson(GetParam()).script)) {
    if (!line.starts_with(' ')) {
      is_shown = true;
      for (const char* hidden : {"@run", "@streams", "@let", "@check", "@try", "@buffer"}) {
        is_shown = is_shown && !line.starts_with(hidden);
      }
    }
    if (!is_shown) continue;
    EXPECT_THAT(without('`', '`', without('{', '}', line)),
                Not(ContainsRegex("(^|[ [])([2-9]|[0-9][,.]?[0-9])")));
  }
}

TEST_P(EachLesson, ItsPtxIsWhatNvccMakesOfItsSource) {
  if (!find_nvcc()) GTEST_SKIP() << "needs nvcc";
  ASSERT_EQ(give(" --save .").status, 0);
  std::filesystem::remove(GetParam() + ".ptx");
  setenv("NVCC", find_nvcc().value_or("").c_str(), 1);
  setenv("LESSONS", WARPSIM_SOURCE_DIR "/examples/lessons", 1);
  ASSERT_EQ(std::system(("\"$LESSONS/make-ptx\" " + GetParam() + ".cu").c_str()), 0);
  const std::string made = read(GetParam() + ".ptx");
  const std::string kept = find_lesson(GetParam()).ptx;
  if (!kept.starts_with(made.substr(0, made.find(".version")))) {
    GTEST_SKIP() << "needs the release of nvcc that made the lessons' PTX";
  }
  // The last section names inlined functions, with a hash of the source's path.
  const auto code_of = [](const std::string& ptx) { return ptx.substr(0, ptx.find(".debug_str")); };
  EXPECT_TRUE(code_of(made) == code_of(kept)) << "run examples/lessons/make-ptx";
  EXPECT_THAT(kept, AllOf(HasSubstr(".loc"), Not(ContainsRegex("\\.file[^\n]*/"))));
}

using Lessons = Workspace;

TEST_F(Lessons, TheListAndTheManualNameEachAndANumberPicksOne) {
  const std::string list = warpsim("lesson").out;
  for (const Lesson& lesson : built_in_lessons()) {
    EXPECT_THAT(list, HasSubstr(std::to_string(lesson.number) + "  " + lesson.name + ' '));
    EXPECT_THAT(read(WARPSIM_SOURCE_DIR "/docs/lessons.md"), HasSubstr('`' + lesson.name + '`'));
  }
  EXPECT_THAT(warpsim("lesson 2").out, HasSubstr("Lesson 2: SMs"));
  EXPECT_THAT(warpsim("lesson WARPS").out, HasSubstr("Lesson 2: SMs"));
  EXPECT_THAT(warpsim("lesson bnaks"), is_refusal("did you mean 'banks'"));
  EXPECT_THAT(warpsim("lesson 0"), is_refusal("a number from 1 to"));
  EXPECT_THAT(warpsim("lesson --save ."), is_refusal("needs a lesson"));
}

TEST_F(Lessons, SavingNeverReplacesAStudentsChanges) {
  const std::string folder = "my $lessons/a, b";
  EXPECT_EQ(warpsim("lesson banks --save", {folder}).status, 0);
  EXPECT_EQ(warpsim("lesson banks --save", {folder}).status, 0);
  EXPECT_EQ(warpsim("lesson", {folder + "/banks.lesson"}).status, 0);
  write(folder + "/banks.cu", "mine");
  EXPECT_THAT(warpsim("lesson banks --save", {folder}), is_refusal("banks.cu is there already"));
  EXPECT_EQ(read(folder + "/banks.cu"), "mine");
  EXPECT_THAT(warpsim("lesson banks --save vector_add.cu"), is_refusal("cannot make the folder"));
}

TEST_F(Lessons, OnATerminalTheAnswerWaitsForEnter) {
  int terminal = -1;
  const pid_t child = forkpty(&terminal, nullptr, nullptr, nullptr);
  ASSERT_GE(child, 0);
  if (child == 0) {
    execl(WARPSIM_PROGRAM, WARPSIM_PROGRAM, "lesson", "constant", nullptr);
    _exit(127);
  }
  const auto read_until = [&](const std::string& end) {
    std::string text;
    for (char c = 0; !text.ends_with(end) && ::read(terminal, &c, 1) == 1;) text += c;
    return text;
  };
  EXPECT_THAT(read_until("press Enter."), AllOf(HasSubstr("Predict"), Not(HasSubstr("broadcast"))));
  ASSERT_EQ(::write(terminal, "my guess\n", 9), 9);
  // The echo of the guess comes before the answer only if warpsim waited.
  EXPECT_THAT(read_until("broadcast"), ContainsRegex("my guess.*broadcast"));
  read_until("the end of the output");
  int status = -1;
  waitpid(child, &status, 0);
  close(terminal);
  EXPECT_EQ(status, 0);
}

TEST_F(Lessons, ThePicturesShowWhatTheLanesDid) {
  EXPECT_THAT(warpsim("lesson divergence").out, HasSubstr("  #.#.#.#.#.#.#.#.#.#.#.#.#.#.#.#.  "));
  EXPECT_THAT(warpsim("lesson banks").out, HasSubstr("stride 2    2 - 2 - 2 -"));
  EXPECT_THAT(warpsim("lesson alignment").out, HasSubstr("16 sectors  [#...#...][#...#...]"));
  EXPECT_THAT(warpsim("lesson barriers").out, ContainsRegex("warp 0 [^\n]*Y[|]{40}"));
}

TEST_F(Lessons, TheTextureLessonsHostCodeReadsWhatTheLessonSays) {
  if (!find_nvcc()) GTEST_SKIP() << "needs nvcc";
  warpsim("lesson texture --save .");
  EXPECT_EQ(warpsim("run texture.cu").out,
            "at 0.5: 10\nat 1: 15\nat 1.5: 20\nat 2: 30\nat 2.5: 40\nat 9: 80\n");
}

class OwnLesson : public Workspace {
 protected:
  // The text starts on line 4.
  Outcome give(const std::string& text) const {
    write("vector_add.lesson",
          "\xEF\xBB\xBFSums\r\n@run r --kernel vector_add --block 4\r\n"
          "  --arg ramp:f32:4 ramp:f32:4 sum=zeros:f32:4 4\r\n" +
              text);
    return warpsim("lesson vector_add.lesson");
  }
};

TEST_F(OwnLesson, AFileWithABomAndCrlfGetsItsFigures) {
  EXPECT_EQ(give("The last is\r\n{r.sum[3]}, {r.sum[1] / 8%} of {1000 / 0.5}.\r\n").out,
            "Sums\n\nThe last is 6, 25% of 2,000.\n");
}

TEST_F(OwnLesson, AClaimThatTheRunContradictsFails) {
  const Outcome outcome = give("@check r.sum[3] == 7 because I hope so\n");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("vector_add.lesson:4: "), HasSubstr("6 == 7")));
}

TEST_F(Lessons, AWideBankServesTwoWordsOfARowInOneTurn) {
  warpsim("lesson banks --save .");
  write("banks.lesson",
        "Wide\n@run r --kernel pick --gpu k40 --block 32 --arg zeros:i32:32 2\n@banks r | two\n");
  // Words 0 and 32 are both in bank 0, and in its first row.
  EXPECT_THAT(warpsim("lesson banks.lesson").out, ContainsRegex("two +(1 - ){15}1 -\n"));
}

TEST_F(Lessons, LanesThatAreTooManyToRecordAreRefused) {
  warpsim("lesson registers --save .");
  write("registers.lesson",
        "Long\n@run r --kernel stir --gpu classroom --block 32 --arg zeros:u32:768 500\n@lanes r | "
        "R\n");
  EXPECT_THAT(warpsim("lesson registers.lesson"), is_refusal("too long"));
}

TEST_F(OwnLesson, AMistakeIsRefusedWithItsLine) {
  for (const auto& [text, cure] : std::vector<std::array<std::string, 2>>{
           {"{r.cycels}", "did you mean 'r.cycles'"},
           {"{r.sum[4]}", "an index below 4"},
           {"{r.sum}", "[INDEX]"},
           {"{1 / 0}", "divides by zero"},
           {"{1", "lacks its '}'"},
           {"@tabel a", "did you mean '@table'"},
           {"@table a | b\n  1", "as many cells"},
           {"@chart a\n  1", "{FORMULA}"},
           {"@check 1 == 1", "because"},
           {"@check 1 because so", "one of =="},
           {"@show nothing", "declares no 'nothing'"},
           {"@timeline s | S", "makes 's'"},
           {"@banks r | R", "no shared memory"},
           {"@run s --kernel add --block 1", "no kernel 'add'"},
           {"@run s --kernel vector_add --block 1 --arg 0 0 0 1", "the kernel stopped"}}) {
    EXPECT_THAT(give(text), AllOf(is_refusal("vector_add.lesson:4: "), is_refusal(cure)));
  }
}

TEST(Formula, ItFollowsTheRulesOfArithmetic) {
  const Figures figures = {{"a", {1, 2, 3}}, {"b", {1, 5, 6}}};
  EXPECT_EQ(evaluate("10 - 2 - 3 * (1 + a[1]) / -2", figures), 12.5);
  EXPECT_EQ(evaluate("differences(a, b)", figures), 2);
  EXPECT_TRUE(judge("1 < 2 <= 2 == 2 != 3 >= 3 > 0", figures).holds);
  EXPECT_FALSE(judge("2 < 2 < 3", figures).holds);
  EXPECT_FALSE(judge("1 < 3 < 2", figures).holds);
  EXPECT_THROW(evaluate("1 2", figures), InputError);
}

}  // namespace
}  // namespace warpsim::lesson
