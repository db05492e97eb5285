// Numbers, names and foreign text read well and keep to their columns.
#include "frontend/text/wording.h"

#include <gmock/gmock.h>

#include "frontend/text/kernel_name.h"

namespace warpsim {
namespace {

using testing::ElementsAre;

TEST(Wording, NumbersHaveCommasUnitsAndPlurals) {
  EXPECT_EQ(counted(1, "warp"), "1 warp");
  EXPECT_EQ(counted(1234567, "cycle"), "1,234,567 cycles");
  EXPECT_EQ(duration(435e-9), "435 ns");
  EXPECT_EQ(duration(2.334e-6), "2.33 µs");
  EXPECT_EQ(duration(999.7e-6), "1 ms");
  EXPECT_EQ(duration(1500), "1500 s");
  EXPECT_EQ(byte_size(1023), "1,023 bytes");
  EXPECT_EQ(byte_size(3 << 19), "1.5 MiB");
}

TEST(Wording, OnlyAllIs100PercentAndOnlyNothingIs0) {
  EXPECT_EQ(percent(1), "100%");
  EXPECT_EQ(percent(0.99999), "99.9%");
  EXPECT_EQ(percent(0.00001), "0.1%");
  EXPECT_EQ(percent(0), "0%");
}

TEST(Wording, ForeignTextCannotMoveTheCursorOrBreakUtf8) {
  EXPECT_EQ(printable("a\tb\033[2J\r"), "a b [2J ");
  EXPECT_EQ(printable("café 中"), "café 中");
  EXPECT_EQ(printable("\xD6\xD0x\xE4"), "\uFFFD\uFFFDx\uFFFD");
}

TEST(Wording, AChineseCharacterTakesTwoColumns) {
  EXPECT_EQ(columns_of("µ中文"), 5);
  EXPECT_EQ(clipped("a中文中文", 5), "a中…");
  EXPECT_EQ(clipped("abcde", 5), "abcde");
}

TEST(Wording, WrappingKeepsAnOptionWithItsValue) {
  EXPECT_THAT(wrapped("one two three", 7), ElementsAre("one two", "three"));
  EXPECT_THAT(wrapped("now try --warps 0-7", 16), ElementsAre("now try", "--warps 0-7"));
  EXPECT_THAT(wrapped("abcdefgh", 5), ElementsAre("abcde", "fgh"));
}

TEST(KernelName, ATemplateInANamespaceLosesOnlyItsReturnType) {
  const KernelName name = demangle("_ZN4blas5scaleIfLi4EEEvPT_St4pairIiiE");
  EXPECT_EQ(name.plain, "blas::scale<float, 4>");
  EXPECT_EQ(name.stem, "scale");
  EXPECT_THAT(name.parameter_types, ElementsAre("float*", "std::pair<int, int>"));
  EXPECT_EQ(name.within(12), "scale<…>");
}

TEST(KernelName, AnAnonymousNamespaceIsNotTakenForParameters) {
  const KernelName name = demangle("_ZN12_GLOBAL__N_14fillEv");
  EXPECT_EQ(name.stem, "fill");
  EXPECT_THAT(name.parameter_types, ElementsAre());
}

TEST(KernelName, APythonFunctionLosesNumbasScopes) {
  EXPECT_EQ(demangle("_ZN6cudapy8__main__4make12_3clocals_3e5innerB2v1Ev").plain, "make::inner");
}

TEST(KernelName, AnExternCKernelCalledFIsNotTheTypeFloat) { EXPECT_EQ(demangle("f").plain, "f"); }

TEST(KernelName, MayEndItsParametersWithAComma) { EXPECT_EQ(demangle("k(int,)").stem, "k"); }

}  // namespace
}  // namespace warpsim
