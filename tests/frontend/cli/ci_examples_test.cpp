// The scripts of examples/ci, as docs/ci.md runs them.
#include <nlohmann/json.hpp>

#include "frontend/host/nvcc.h"
#include "tests/frontend/cli/workspace.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class CiExamples : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    const std::optional<fs::path> nvcc = find_nvcc();
    if (!nvcc) GTEST_SKIP() << "needs nvcc";
    fs::create_directory("examples");
    fs::copy(WARPSIM_SOURCE_DIR "/examples/ci", "examples/ci");
    put_on_path(nvcc->parent_path());
    put_on_path(fs::path(WARPSIM_PROGRAM).parent_path());
  }

  Outcome as_in_the_manual(const std::string& command) const {
    EXPECT_THAT(read(WARPSIM_SOURCE_DIR "/docs/ci.md"), HasSubstr(command));
    return shell(command);
  }

  static void edit(const std::string& from, const std::string& to) {
    std::string source = read("examples/ci/transpose.cu");
    write("examples/ci/transpose.cu", source.replace(source.find(from), from.size(), to));
  }
};

TEST_F(CiExamples, TheGraderFailsARightTransposeThatHasBankConflicts) {
  const Outcome good = as_in_the_manual("examples/ci/grade examples/ci/transpose.cu");
  EXPECT_EQ(good.status, 0);
  EXPECT_EQ(good.out, "4096 of 4096 elements are right\n");
  const Outcome bad = as_in_the_manual("examples/ci/grade examples/ci/transpose.cu -DPADDING=0");
  EXPECT_EQ(bad.status, 1);
  // A warp's store takes 1 pass and its load 32, where 2 would do.
  EXPECT_THAT(bad.out, AllOf(HasSubstr("1 of 4 not met"), HasSubstr("_ideal<=1: 16.5 in")));
  EXPECT_THAT(read(WARPSIM_SOURCE_DIR "/docs/ci.md"), HasSubstr(bad.out));
}

TEST_F(CiExamples, TheRegressionTestFailsOnceThePaddingIsLost) {
  const std::string command = "examples/ci/no-slower old.json examples/ci/transpose.cu";
  EXPECT_EQ(as_in_the_manual(command).status, 0);
  EXPECT_EQ(as_in_the_manual(command).status, 0);
  const Outcome slower = as_in_the_manual(command + " -DPADDING=0");
  EXPECT_EQ(slower.status, 1);
  EXPECT_THAT(slower.out, ContainsRegex("transpose .* SLOWER"));
}

TEST_F(CiExamples, CtestRunsEachTestThroughTheLauncher) {
  const Outcome good = as_in_the_manual("examples/ci/run-ctest build-sim");
  EXPECT_EQ(good.status, 0) << good;
  EXPECT_THAT(good.out, ContainsRegex("100% tests passed.* out of 2"));
  EXPECT_THAT(read("build-sim/Testing/Temporary/LastTest.log"),
              AllOf(HasSubstr("1024 of 1024 elements"), HasSubstr("9216 of 9216 elements")));

  edit("out[(left + y) * order", "out[(left + y + 1) * order");
  const Outcome bad = shell("examples/ci/run-ctest build-sim");
  EXPECT_NE(bad.status, 0);
  EXPECT_THAT(bad.out, AllOf(HasSubstr("2 tests failed out of 2"),
                             HasSubstr("transpose.cu:20: error: out-of-bounds write")));
}

TEST_F(CiExamples, TheChildrenOfCtestShareOneReport) {
  const Outcome outcome = as_in_the_manual("examples/ci/one-report build-all");
  EXPECT_EQ(outcome.status, 0) << outcome;
  const Json report = Json::parse(read("build-all/report.json"));
  std::vector<std::string> grids;
  for (const Json& launch : report.at("launches")) grids.push_back(launch.at("grid").dump());
  EXPECT_THAT(grids, testing::UnorderedElementsAre("[1,1,1]", "[3,3,1]"));
  EXPECT_EQ(report.at("requirements").at(0).at("met"), true);

  // However the children interleave, each kernel's cycles add up alike.
  const Outcome children = shell(
      "warpsim run --baseline build-all/report.json -- sh -c "
      "'build-all/transpose --order 96 & (build-all/transpose --order 32); wait'");
  EXPECT_EQ(children.status, 0);
  EXPECT_THAT(children.out,
              AllOf(ContainsRegex("transpose +2 .* none"), Not(HasSubstr("warning"))));
}

}  // namespace
}  // namespace warpsim
