#include "isa/exec/texture.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/exec/block.h"
#include "isa/exec/fault.h"
#include "isa/exec/lanewise.h"
#include "isa/exec/texture_footprint.h"

namespace warpsim {
namespace {

using Index = std::array<s64, 3>;

// The operands of a fetch, and its lanes by the object that they name.
struct Fetch {
  template <class Visit>
  void for_each_object(LaneMask lanes, Visit visit) const {
    const Grid& grid = warp.block->grid();
    const Input<u64> handles(warp, instruction.sources());
    while (lanes) {
      const u64 handle = handles[first_lane(lanes)];
      const LaneMask same = lanes & lanes_where([&](u32 lane) { return handles[lane] == handle; });
      const Texture* texture = grid.textures->find(handle);
      std::byte* host =
          texture ? grid.memory->view(texture->base, texture->bytes()).data() : nullptr;
      if (!host) {
        throw Fault(
            FindingKind::OutOfBounds,
            texture ? "the memory behind this texture or surface has been freed"
                    : fmt::format("{:#x} is not a texture or surface object, or no longer", handle),
            warp, instruction.pc, same);
      }
      visit(*texture, host, same);
      lanes &= ~same;
    }
  }

  const Lanes& source(u32 index) const { return warp.lanes(instruction.sources()[index]); }
  u32 layer(u32 lane) const { return layers[lane]; }
  std::array<u32, 3> coordinates(u32 lane) const { return {x[lane], y[lane], z[lane]}; }

  const Warp& warp;
  const Instruction& instruction;
  const Lanes &layers = source(2), &x = source(3), &y = source(4), &z = source(5);
};

// Where a texel lies for the caches: a line holds 32 bytes of four rows, and a sector 16 of two.
Lanes tiled(const Texture& texture, const Corner& corner) {
  const Lanes offsets = lanes_of([&](u32 lane) { return static_cast<u32>(corner.offsets[lane]); });
  if (texture.size.y == 1) return offsets;
  const auto pitch = static_cast<u32>(texture.pitch);
  const u32 lines_across = ceil_div(pitch, 32U);
  return lanes_of([&](u32 lane) {
    // Unlike integers, doubles divide in vectors.
    const auto row = static_cast<u32>(static_cast<s32>(static_cast<f64>(offsets[lane]) / pitch));
    const u32 x = offsets[lane] - row * pitch;
    const u32 line = row / 4 * lines_across + x / 32;
    return line * 128 + row / 2 % 2 * 64 + x / 16 % 2 * 32 + row % 2 * 16 + x % 16;
  });
}

void list_reads(const Texture& texture, std::byte* host, const TexelFootprint& footprint,
                LaneMask lanes, std::vector<Access>& reads) {
  for (u32 i = 0; i < footprint.count; ++i) {
    const Corner& corner = footprint.corners[i];
    const LaneMask inside = lanes & lanes_where([&](u32 lane) { return !corner.is_border(lane); });
    if (!inside) continue;
    Access read{{},          host,          texture.base, inside, texture.texel_bytes(),
                sizeof(u32), Space::Global, false};
    assign(read.offsets, tiled(texture, corner), inside);
    reads.push_back(read);
  }
}

void sample(Warp& warp, const Instruction& instruction, LaneMask lanes,
            std::vector<Access>* touched) {
  const Fetch fetch{warp, instruction};
  const auto form = std::bit_cast<TextureForm>(instruction.variant);
  fetch.for_each_object(lanes, [&](const Texture& texture, std::byte* host, LaneMask same) {
    if (form.cube && texture.size.z < 6) {
      throw Fault(FindingKind::OutOfBounds, "a cubemap fetch from a texture that is no cubemap",
                  warp, instruction.pc, same);
    }
    std::array coordinates = {fetch.x, fetch.y, fetch.z};
    TexelFootprint footprint;
    find_footprint(texture, form, fetch.layers, coordinates, footprint);
    std::array<Lanes, 4> channels;
    filter_texels(texture, form, host, footprint, channels);
    for (u32 i = 0; i < channels.size(); ++i)
      assign(warp.lanes(instruction.operands[i]), channels[i], same);
    if (touched) list_reads(texture, host, footprint, same, *touched);
  });
}

}  // namespace

void sample_texture(Warp& warp, const Instruction& instruction, LaneMask lanes,
                    std::vector<Access>* touched) {
  static const auto best = kVectorized<sample>.best();
  best(warp, instruction, lanes, touched);
}

void locate_in_surface(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const Fetch fetch{warp, instruction};
  const auto form = std::bit_cast<TextureForm>(instruction.variant);
  Output<std::pair<u64, bool>> result{};
  fetch.for_each_object(lanes, [&](const Texture& surface, std::byte* /*host*/, LaneMask same) {
    const s64 row_bytes = s64{surface.size.x} * surface.texel_bytes();
    const Index last = {std::max<s64>(row_bytes - (1 << form.size_shift), 0), surface.size.y - 1,
                        surface.size.z - 1};
    for (const u32 lane : SetBits(same)) {
      const auto [x, y, z] = std::bit_cast<std::array<s32, 3>>(fetch.coordinates(lane));
      const Index wanted = {x, y, form.layered ? s64{fetch.layer(lane)} : z};
      Index at{};
      for (u32 axis = 0; axis < 3; ++axis) at[axis] = std::clamp<s64>(wanted[axis], 0, last[axis]);
      if (at != wanted && form.traps) {
        throw Fault(FindingKind::OutOfBounds,
                    fmt::format("out-of-bounds access at byte {} of row {}, slice {} of a surface "
                                "of {} bytes by {} by {}",
                                x, y, wanted[2], row_bytes, surface.size.y, surface.size.z),
                    warp, instruction.pc, 1U << lane);
      }
      const u64 offset = static_cast<u64>(at[2] * surface.size.y + at[1]) * surface.pitch +
                         static_cast<u64>(at[0]);
      result.set(lane, {surface.base + offset, at == wanted || form.clamps});
    }
  });
  result.commit(warp, instruction.operands.data(), lanes);
}

}  // namespace warpsim
