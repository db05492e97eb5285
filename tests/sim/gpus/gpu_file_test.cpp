#include "sim/gpus/gpu_file.h"

#include "tests/support/bench.h"
#include "tests/support/errors.h"

namespace warpsim::test {
namespace {

std::string error_in(const std::string& toml) {
  return error_of([&] { parse_gpu(toml, "mine.toml"); });
}

std::string error_setting(const std::string& setting) {
  return error_of([&] { gpu("h100", {setting}); });
}

TEST(GpuFile, EveryBuiltInGpuReadsBackFromItsPrintedForm) {
  std::vector<std::string> names;
  for (const BuiltInGpu& built_in : built_in_gpus()) {
    names.emplace_back(built_in.name);
    const std::string printed = to_toml(gpu(built_in.name, {R"(chip.product="a \"b\"\nc é")"}));
    EXPECT_EQ(to_toml(parse_gpu(printed, "copy.toml")), printed);
  }
  EXPECT_THAT(names, testing::ElementsAre("g80", "fermi", "k40", "t4", "a100", "rtx4090", "h100",
                                          "classroom"));
}

TEST(GpuFile, StartsFromABaseAndSettingsComeLast) {
  const Gpu mine = parse_gpu("base = \"fermi\"\n[sm]\ncount = 4\nmax_blocks = 2\n",
                             "gpus/mine.toml", Settings{"sm.count = 6"});
  EXPECT_EQ(mine.name, "mine");
  EXPECT_EQ(mine.sm.count, 6);
  EXPECT_EQ(mine.sm.max_blocks, 2);
  EXPECT_EQ(mine.sm.max_warps, 48);
}

TEST(GpuFile, AsWindowsSavesItAndInOtherCaseReadsLikeACleanOne) {
  const Gpu mine = parse_gpu(
      "\xEF\xBB\xBF"
      "Base = \"H100\"\r\n[SM]\r\nCount = 4.0\r\npolicy = \"Round_Robin\"\r\n",
      "mine.toml");
  EXPECT_EQ(mine.sm.count, 4);
  EXPECT_EQ(mine.sm.policy, SchedulingPolicy::RoundRobin);
}

TEST(GpuFile, ErrorsNameTheLineTheKeyAndTheCure) {
  const std::string base = "base = \"h100\"\n";
  EXPECT_THAT(error_in(base + "[sm]\ncuont = 4"), says("mine.toml:3:", "did you mean 'sm.count'"));
  EXPECT_THAT(error_in(base + "shared.banks = 0"),
              says("mine.toml:2:", "shared.banks must be a power of two", "not 0"));
  EXPECT_THAT(error_in(base + "dram.latency = -5"),
              says("dram.latency must be a whole number from 1"));
  EXPECT_THAT(error_in(base + "dram.gb_per_second = nan"),
              says("dram.gb_per_second must be a number"));
  EXPECT_THAT(error_in(base + "sm.count = \"many\""), says("sm.count must be a whole number"));
  EXPECT_THAT(error_in(base + "launch.max_grid = [1, 2]"), says("three whole numbers"));
  EXPECT_THAT(error_in(base + "\ndram.latency = 100"), says("mine.toml:3:", "at least l2.latency"));
  EXPECT_THAT(error_in(base + "[sm"), says("mine.toml:2:", "not TOML"));
  EXPECT_THAT(error_in("base = \"h10\""), says("mine.toml:1:", "did you mean 'h100'"));
  EXPECT_THAT(error_in("[sm]\ncount = 4"), says("chip.product is missing", "base = "));
  EXPECT_THAT(error_in("[sm]\nbase = \"h100\""), says("above the first [section]"));
  EXPECT_THAT(error_in("format = 2"), says("newer warpsim"));
  EXPECT_THAT(error_in("format = '1'"), says("write format = 1"));
}

TEST(GpuFile, AWrongSettingIsQuotedInItsError) {
  EXPECT_THAT(error_setting("sm.count"), says("--set sm.count:", "KEY=VALUE"));
  EXPECT_THAT(error_setting("sm.policy=fastest"), says("--set sm.policy=fastest:", "round-robin"));
  EXPECT_THAT(error_setting("compiler.optimize=yes"), says("true or false"));
}

}  // namespace
}  // namespace warpsim::test
