// Runs each warpsim command of the manual's ```sh blocks, page by page and in order, with stand-ins
// for the reader's files.
#include <array>
#include <regex>
#include <sstream>

#include "frontend/host/nvcc.h"
#include "tests/frontend/cli/workspace.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> commands_on(const fs::path& page) {
  std::istringstream lines(contents_of(WARPSIM_SOURCE_DIR / page).value_or(""));
  std::vector<std::string> commands;
  bool in_block = false;
  std::string command;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) in_block = line == "```sh";
    if (!in_block) continue;
    command += line + '\n';
    if (line.ends_with('\\')) continue;
    if (command.starts_with("warpsim ") || command.find("| warpsim ") != std::string::npos)
      commands.push_back(command);
    command.clear();
  }
  return commands;
}

std::vector<fs::path> pages_with_commands() {
  std::vector<fs::path> pages = {"README.md"};
  for (const fs::path& page : fs::directory_iterator(WARPSIM_SOURCE_DIR "/docs")) {
    if (!commands_on("docs" / page.filename()).empty()) pages.push_back("docs" / page.filename());
  }
  std::ranges::sort(pages);
  return pages;
}

// A command succeeds, unless it is one of these.
struct Expectation {
  const char* command;  // a regular expression
  int status;
  const char* says;
};

constexpr auto kOtherEndings = std::to_array<Expectation>({
    {R"(^warpsim (record|diff \./|calibrate -o))", 2, "NVIDIA driver"},
    {"--slurm", 2, "the stand-in for Slurm"},
    {"check .* zeros:f32:100 128", 1, "out-of-bounds write"},
    {"check .* careless", 1, "race"},
});

Expectation expectation_for(const std::string& command) {
  for (const Expectation& ending : kOtherEndings) {
    if (std::regex_search(command, std::regex(ending.command))) return ending;
  }
  return {"", 0, ""};
}

constexpr const char* kStandIns = R"(set -e
cp -r "$SOURCE/examples" examples
for name in app saxpy matmul program; do cp readers_program.cu $name.cu; done
cp examples/ci/transpose.cu .
for kind in cu ptx lesson; do cp examples/lessons/warps.$kind mine.$kind; done
cp "$SOURCE/sim/gpus/h100.measurements" mine.measurements
cp "$SOURCE/sim/gpus/h100.toml" mine.toml
cp "$SOURCE/tests/frontend/hardware/h100/vector_add.wsrec" my_program.wsrec
cp "$SOURCE/tests/frontend/hardware/h100/details.csv" counters.csv
echo 1 >input.dat
echo registers >look.txt
mkdir include build stand-ins
echo 'add_test(all ../my_program)' >build/CTestTestfile.cmake
printf '#!/bin/sh\n./my_program\n' >run_tests.sh
for name in sbatch squeue scancel scontrol; do
  printf '#!/bin/sh\necho the stand-in for Slurm >&2; exit 1\n' >stand-ins/$name
done
printf '#!/bin/sh\nexec "$WARPSIM_TEST_PYTHON" "$@"\n' >stand-ins/python3
chmod +x run_tests.sh stand-ins/*
)";

class ManualCommands : public Workspace, public testing::WithParamInterface<fs::path> {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    const std::optional<fs::path> nvcc = find_nvcc();
    if (!nvcc) GTEST_SKIP() << "needs nvcc";
    put_on_path(nvcc->parent_path());
    put_on_path(fs::path(WARPSIM_PROGRAM).parent_path());
    put_on_path(fs::absolute("stand-ins"));
    environment["SOURCE"] = WARPSIM_SOURCE_DIR;
    environment["CUDA_VISIBLE_DEVICES"] = "";
    ASSERT_EQ(shell(kStandIns).status, 0);
  }

  void build_programs_for(const std::string& command) const {
    if (command.find(" ./") == std::string::npos && command.find("ctest") == std::string::npos)
      return;
    const Outcome built = shell(
        "[ -e my_program ] || nvcc -cudart shared -arch=sm_90 -lineinfo app.cu -o my_program &&"
        "ln -f my_program saxpy && ln -f my_program tests");
    ASSERT_EQ(built.status, 0) << built;
  }
};

TEST_P(ManualCommands, EndAsThePageSays) {
  const std::vector<std::string> commands = commands_on(GetParam());
  ASSERT_THAT(commands, testing::Not(testing::IsEmpty()));
  bool lacked_numba = false;
  for (const std::string& command : commands) {
    if (command.find("python3") != std::string::npos &&
        environment_variable("WARPSIM_TEST_PYTHON").empty()) {
      lacked_numba = true;
      continue;
    }
    build_programs_for(command);
    const Expectation expected = expectation_for(command);
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, expected.status) << command << outcome;
    EXPECT_THAT(outcome.out, testing::HasSubstr(expected.says)) << command;
  }
  if (lacked_numba) GTEST_SKIP() << "needs Numba; see .ci/install-numba";
}

INSTANTIATE_TEST_SUITE_P(, ManualCommands, testing::ValuesIn(pages_with_commands()),
                         [](const auto& page) {
                           std::string name = page.param.stem();
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

}  // namespace
}  // namespace warpsim
