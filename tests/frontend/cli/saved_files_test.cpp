// Files as editors and shells save them read like clean ones.
#include <regex>

#include "frontend/host/nvcc.h"
#include "frontend/text/text_encoding.h"
#include "frontend/text/wording.h"
#include "tests/frontend/cli/workspace.h"
#include "tests/support/errors.h"
#include "tests/support/ptx_text.h"

namespace warpsim {
namespace {

using namespace std::string_literals;
using test::says;
using testing::HasSubstr;

constexpr const char* kMark = "\xEF\xBB\xBF";
// "越界", from the code charts of GB 2312.
constexpr const char* kInGbk = "\xD4\xBD\xBD\xE7";

std::string with_line_ends(const std::string& text, const char* ending) {
  return std::regex_replace(text, std::regex("\n"), ending);
}

std::vector<std::string> as_people_save(const std::string& ascii) {
  const std::string windows = with_line_ends(ascii, "\r\n");
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char letter : windows) {
    little += {letter, '\0'};
    big += {'\0', letter};
  }
  return {ascii, windows, kMark + windows, little, big};
}

using SavedFiles = Workspace;

TEST(TextEncoding, EachEncodingBecomesUtf8) {
  EXPECT_EQ(to_utf8(kMark + "é 越界"s), "é 越界");
  EXPECT_EQ(to_utf8("// "s + kInGbk), "// 越界");
  EXPECT_EQ(to_utf8("\xFF\xFE\x8A\x8D\x4C\x75"), "越界");  // U+8D8A U+754C
  EXPECT_EQ(to_utf8("r\xE9sum\xE9s, 3 \xB5s"), "résumés, 3 µs");
}

TEST_F(SavedFiles, PtxRunsAndItsErrorsKeepTheirLines) {
  for (const std::string& text : as_people_save(read("vector_add.ptx"))) {
    write("Mes données 越.PTX", text);
    EXPECT_THAT(warpsim("run --block 2 --print 2 --arg list:f32:1,2 list:f32:30,40 zeros:f32:2 2",
                        {"--quiet", "Mes données 越.PTX"})
                    .out,
                says("31", "42"));
  }
  for (const std::string& text : as_people_save(".version 9.0\n// a remark\n?\n")) {
    write("k.ptx", text);
    EXPECT_THAT(warpsim("lower k.ptx"), is_refusal("k.ptx:3:"));
  }
}

TEST_F(SavedFiles, AGpuFileReadsInAnyEncodingAndLetterCase) {
  for (const std::string& text : as_people_save("Base = 'Fermi'\n[SM]\nMax-Blocks = 3\n")) {
    write("ma carte é.TOML", text);
    EXPECT_THAT(warpsim("occupancy --block 32 --gpu", {"ma carte é.TOML"}).out,
                HasSubstr("3 blocks per SM"));
  }
  write("gbk.toml", "base = 'fermi'  # "s + kInGbk + "\nsm.max_blocks = 3\n");
  EXPECT_THAT(warpsim("occupancy --block 32 --gpu gbk.toml").out, HasSubstr("3 blocks per SM"));
}

TEST_F(SavedFiles, AKeyInTheWrongSectionOrGivenTwiceIsNamed) {
  write("mine.toml", "base = 'h100'\n[sm]\nbanks = 16\n");
  EXPECT_THAT(warpsim("gpus mine.toml"),
              is_refusal("mine.toml:3: there is no key 'sm.banks' (did you mean 'shared.banks'?)"));
  write("mine.toml", "base = 'h100'\n[sm]\nCount = 1\ncount = 2\n");
  EXPECT_THAT(warpsim("gpus mine.toml"), is_refusal("mine.toml:4: sm.count is given twice"));
}

TEST_F(SavedFiles, ChineseCommentsReachEveryReport) {
  write("k.ptx", test::kernel_ptx(".loc 1 2 0\nld.param.u64 %d0, [out]; ld.u32 %r0, [%d0];"
                                  "st.u32 [%d0+4], %r0;",
                                  ".file 1 \"k.cu\""));
  environment["COLUMNS"] = "80";
  for (const std::string word : {"越界", kInGbk}) {
    std::string source = "\r\nout[1] = out[0];  // ";
    for (int i = 0; i < 30; ++i) source += word;
    write("k.cu", source + "\r\n");

    const Outcome fine = warpsim("run k.ptx --block 1 --html k.html --arg zeros:u32:2 0");
    EXPECT_THAT(fine.err, HasSubstr("// 越界"));
    EXPECT_THAT(read("k.html"), HasSubstr("// 越界"));
    std::istringstream lines(fine.err);
    for (std::string line; std::getline(lines, line);) EXPECT_LE(columns_of(line), 80) << line;

    const Outcome faulty = warpsim("run k.ptx --block 1 --arg zeros:u32:1 0");
    EXPECT_THAT(faulty.err, says("k.cu:2:", "out[1] = out[0];  // 越界"));
  }
}

TEST_F(SavedFiles, ACudaFileFromWindowsCompilesInAnyFolder) {
  if (!find_nvcc()) GTEST_SKIP() << "needs nvcc";
  std::filesystem::create_directory("作业 é");
  write("作业 é/my sum.CU", with_line_ends("// "s + kInGbk + "\n" + read("vector_add.cu"), "\r\n"));
  const Outcome outcome = warpsim("run", {"作业 é/my sum.CU"});
  EXPECT_EQ(outcome.out, "sum[999] = 2997; 1000 of 1000 sums are right\n") << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("my sum.CU:"));

  write("wide.cu", as_people_save(read("vector_add.cu")).back());
  EXPECT_THAT(warpsim("run wide.cu"), is_refusal("wide.cu:1: nvcc cannot read UTF-16; save"));
}

}  // namespace
}  // namespace warpsim
