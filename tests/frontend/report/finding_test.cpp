// A finding says what, where and who.
#include "frontend/report/finding.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace warpsim {
namespace {

namespace fs = std::filesystem;

class FindingTest : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directories(folder_ / "src");
    fs::current_path(folder_);
  }
  void TearDown() override {
    fs::current_path(start_);
    fs::remove_all(folder_);
  }

  static std::string render(const Place& source, FindingKind kind = FindingKind::OutOfBounds) {
    Sources sources;
    const Origin origin{source, {"src/k.ptx", 48}, "ld.global.f32 %f2, [%rd6]"};
    return render_finding({kind, "read of 4 bytes", origin, "block 0, thread 100"}, sources, {});
  }

 private:
  fs::path start_ = fs::current_path();
  fs::path folder_ = fs::temp_directory_path() / ("warpsim-finding-" + std::to_string(getpid()));
};

TEST_F(FindingTest, QuotesItsSourceLineAndItsInstruction) {
  std::ofstream("src/k.cu") << "// k\n  y[i] = x[i];\n";
  const std::string expected =
      "src/k.cu:2: error: out-of-bounds read of 4 bytes\n"
      "    2 |   y[i] = x[i];\n"
      "      = ld.global.f32 %f2, [%rd6] (k.ptx:48), in block 0, thread 100\n";
  EXPECT_EQ(render({"k.cu", 2}), expected);
  EXPECT_EQ(render({fs::current_path() / "src/k.cu", 2}), expected);
}

TEST_F(FindingTest, InCodeThatIsInNoFileNamesItsKernel) {
  const Place place{"module1.ptx", 9};
  const Finding finding{.origin = {place, place, "trap"}, .kernel = "_Z5scalev"};
  Sources sources;
  EXPECT_THAT(render_finding(finding, sources, {}),
              testing::HasSubstr("= in scale; for its source line, build with -lineinfo"));
}

TEST_F(FindingTest, ASourceFromWindowsInGbkIsQuotedCleanly) {
  std::ofstream("src/k.cu") << "\xEF\xBB\xBFy = x;\t// \xD6\xD0\r\n";
  EXPECT_THAT(render({"k.cu", 1}), testing::HasSubstr("    1 | y = x; // 中\n"));
}

TEST_F(FindingTest, ASourceThatIsGoneOrShorterIsNotQuoted) {
  EXPECT_THAT(render({"k.cu", 2}), testing::Not(testing::HasSubstr("|")));
  std::ofstream("src/k.cu") << "one line\n";
  EXPECT_THAT(render({"k.cu", 2}), testing::Not(testing::HasSubstr("|")));
}

TEST_F(FindingTest, WithoutLineInformationThePtxLineIsThePlace) {
  EXPECT_EQ(render({"src/k.ptx", 48}, FindingKind::Misaligned),
            "src/k.ptx:48: error: misaligned read of 4 bytes\n"
            "      = ld.global.f32 %f2, [%rd6], in block 0, thread 100\n");
}

}  // namespace
}  // namespace warpsim
