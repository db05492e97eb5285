// The two halves of a fetch, each for all lanes at once: which texels it reads, and what it makes
// of them. Both follow the CUDA C++ Programming Guide's "Texture Fetching".
#pragma once

#include "isa/exec/texture.h"

namespace warpsim {

constexpr u32 kCorners = 8;
constexpr s32 kWholeWeight = 256;  // weights have 8 fraction bits

// A texel for each lane, and its share of the result.
struct Corner {
  bool is_border(u32 lane) const { return offsets[lane] < 0; }

  std::array<s64, kWarpSize> offsets;  // in bytes
  std::array<s32, kWarpSize> weights;
};

struct TexelFootprint {
  std::array<Corner, kCorners> corners;  // bit i of the position is a step along axis i
  u32 count;
};

// Whatever a lane holds, its texels lie within the texture or on its border.
void find_footprint(const Texture& texture, TextureForm form, const Lanes& layers,
                    std::array<Lanes, 3>& coordinates, TexelFootprint& footprint);

void filter_texels(const Texture& texture, TextureForm form, const std::byte* host,
                   const TexelFootprint& footprint, std::array<Lanes, 4>& channels);

}  // namespace warpsim
