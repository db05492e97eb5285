// Types, distances and the counts for one buffer.
#include "frontend/hardware/diff/compare_buffers.h"

#include <gtest/gtest.h>

#include "frontend/report/sources.h"
#include "isa/text.h"

namespace warpsim::hardware {
namespace {

using Words = std::vector<u32>;

constexpr u32 kOne = 0x3f80'0000, kNan = 0x7fff'ffff;

// Site 1 stores floats, site 2 integers, and site 3 floats again.
BufferComparison compare(const Words& on_gpu, const Words& again, const Words& simulated,
                         const std::vector<u16>& site_by_word, u64 tolerance = 0) {
  WriteSites sites{.types = {nullptr, type_named("f32"), type_named("b32"), type_named("f32")}};
  for (const u16 site : site_by_word) sites.by_byte.insert(sites.by_byte.end(), 4, site);
  const auto bytes = [](const Words& words) { return std::as_bytes(std::span(words)); };
  return compare_buffer({bytes(on_gpu), bytes(again), bytes(simulated)}, sites, tolerance);
}

TEST(ValueType, DistanceCountsTheFloatsBetweenTwo) {
  const ValueType& single = *type_named("f32");
  EXPECT_EQ(single.distance(kOne, kOne - 1), 1);
  EXPECT_EQ(single.distance(kOne, 0x4000'0000), 1 << 23);
  EXPECT_EQ(single.distance(0, 0x8000'0000), 1);
  EXPECT_EQ(single.distance(1, 0x8000'0001), 3);
  EXPECT_EQ(single.distance(0x7f7f'ffff, 0x7f80'0000), 1);
  EXPECT_EQ(single.distance(0x7f80'0000, 0x7f80'0001), std::nullopt);
  EXPECT_EQ(type_named("f64")->distance(0xfff0'0000'0000'0000, 0xffef'ffff'ffff'ffff), 1);
  EXPECT_EQ(type_named("i16")->distance(0xffff, 1), 2);
  EXPECT_EQ(type_named("u16")->distance(0xffff, 1), 65534);
}

TEST(ValueType, ValuesPrintAsTheirTypeReadsThem) {
  EXPECT_EQ(type_named("f32")->format(0x3dcc'cccd), "0.1");
  EXPECT_EQ(type_named("f16")->format(0xc100), "-2.5");
  EXPECT_EQ(type_named("bf16")->format(0x3fc0), "1.5");
  EXPECT_EQ(type_named("i8")->format(0x80), "-128");
  EXPECT_EQ(type_named("b32")->format(7), "0x00000007");
}

TEST(ValueType, IsInferredOnlyFromWhatTellsIt) {
  EXPECT_EQ(type_pointed_to("float4 const*"), type_named("f32"));
  EXPECT_EQ(type_pointed_to("__half2*"), type_named("f16"));
  EXPECT_EQ(type_pointed_to("__nv_bfloat162*"), type_named("bf16"));
  EXPECT_EQ(type_pointed_to("unsigned long long*"), type_named("u64"));
  for (const char* vague : {"void*", "char*", "float**", "Particle*", "float"}) {
    EXPECT_EQ(type_pointed_to(vague), nullptr) << vague;
  }
  EXPECT_EQ(type_stored_by(opcode_of("@!%p1 st.global.v2.f64 [%rd1], {%fd1, %fd2}")),
            type_named("f64"));
  EXPECT_EQ(type_stored_by("red.global.add.noftz.bf16x2"), type_named("bf16"));
  EXPECT_EQ(type_stored_by("st.global.s32"), type_named("b32"));
}

TEST(CompareBuffer, TheToleranceIsForFloatsAlone) {
  const Words on_gpu = {kOne, kOne, 5, kNan, kNan};
  const Words simulated = {kOne + 2, kOne + 3, 6, kNan - 1, kOne};
  const BufferComparison strict = compare(on_gpu, on_gpu, simulated, {1, 1, 2, 1, 1});
  EXPECT_EQ(strict.differing, 5);

  const BufferComparison lenient = compare(on_gpu, on_gpu, simulated, {1, 1, 2, 1, 1}, 2);
  EXPECT_EQ(lenient.tolerated, 2);
  EXPECT_EQ(lenient.largest_ulps, 3);
  ASSERT_EQ(lenient.first.size(), 3);
  EXPECT_EQ(lenient.first[0].index(), 1);
  EXPECT_EQ(lenient.first[1].index(), 2);
  EXPECT_EQ(lenient.first[2].index(), 4);
}

TEST(CompareBuffer, AResultThatVariesExcusesItsOwnLineAndNoOther) {
  const BufferComparison result = compare({1, 1, 1}, {2, 1, 1}, {3, 3, 3}, {1, 1, 3});
  EXPECT_EQ(result.varying, 1);
  EXPECT_EQ(result.excused, 1);
  EXPECT_EQ(result.differing, 1);
  EXPECT_EQ(result.first.at(0).index(), 2);
}

TEST(CompareBuffer, AFloatFarOutsideWhatVariesStillDiffers) {
  constexpr u32 kTwo = 0x4000'0000;
  const BufferComparison result =
      compare({kOne, kOne, kOne, kOne}, {kOne + 1, kOne, kOne, kOne + 1},
              {kOne + 9, kOne + 9, kTwo, kNan}, {1, 1, 1, 1});
  EXPECT_EQ(result.varying, 1);
  EXPECT_EQ(result.excused, 1);
  EXPECT_EQ(result.differing, 2);
}

TEST(CompareBuffer, WhatTheSimulatorNeverWroteIsNotExcused) {
  EXPECT_EQ(compare({1, 1}, {2, 1}, {0, 0}, {0, 0}).differing, 1);
}

TEST(CompareBuffer, BytesAfterTheLastWholeElementAreComparedToo) {
  const std::vector<std::byte> on_gpu(6);
  std::vector<std::byte> simulated(6);
  simulated[5] = std::byte{9};
  const BufferComparison result = compare_buffer({on_gpu, on_gpu, simulated, type_named("f32")},
                                                 {std::vector<u16>(6), {nullptr}}, 100);
  ASSERT_EQ(result.differing, 1);
  EXPECT_EQ(result.first[0].offset, 5);
  EXPECT_EQ(result.first[0].simulated, 9);
}

}  // namespace
}  // namespace warpsim::hardware
