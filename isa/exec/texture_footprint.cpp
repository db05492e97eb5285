#include "isa/exec/texture_footprint.h"

#include <algorithm>
#include <cmath>

#include "isa/exec/simd.h"

namespace warpsim {
namespace {

using Edge = Texture::Edge;
using Offsets = std::array<s64, kWarpSize>;
using Fractions = std::array<s32, kWarpSize>;
using Indices = std::array<f64, kWarpSize>;  // whole numbers; doubles divide at every vector width

// Added to the offsets along the other axes, it still leaves one that is negative.
constexpr s64 kBorder = -(s64{1} << 60);

template <class T>
T within(T value, T lowest, T highest) {
  const T raised = value < lowest ? lowest : value;
  return raised > highest ? highest : raised;
}

// A direction becomes a face, and a place on it from 0 to 1.
u32 project_on_cube(std::array<f32, 3>& at) {
  const auto [x, y, z] = at;
  u32 axis = std::fabs(y) >= std::fabs(x) ? 1 : 0;
  if (std::fabs(z) >= std::fabs(at[axis])) axis = 2;
  const u32 face = 2 * axis + (at[axis] < 0 ? 1 : 0);
  const std::array<f32, 6> s = {-z, z, x, x, x, -x};
  const std::array<f32, 6> t = {-y, -y, z, -z, -y, -y};
  const f32 major = std::fabs(at[axis]);
  at = {(s[face] / major + 1) / 2, (t[face] / major + 1) / 2, 0};
  return face;
}

class Addressing {
 public:
  Addressing(const Texture& texture, TextureForm form)
      : texture_(texture),
        form_(form),
        sizes_{texture.size.x, texture.size.y, texture.size.z},
        strides_{texture.texel_bytes(), texture.pitch, texture.pitch * texture.size.y},
        blends_(texture.filters || form.gathers) {}

  void find_exactly(const Lanes& layers, std::array<Lanes, 3>& at, TexelFootprint& result) const {
    if (form_.layered) at[2] = layers_within(layers, 1);
    Offsets& offsets = result.corners[0].offsets;
    offsets = {};
    for (u32 axis = 0; axis < 3; ++axis) {
      for (u32 lane = 0; lane < kWarpSize; ++lane) {
        const u32 index = at[axis][lane];
        offsets[lane] += index < sizes_[axis] ? static_cast<s64>(index * strides_[axis]) : kBorder;
      }
    }
  }

  void find(const Lanes& layers, std::array<Lanes, 3>& at, TexelFootprint& result) const {
    Lanes slices = layers_within(layers, form_.cube ? 6 : 1);
    if (form_.cube) turn_to_faces(at, slices);
    for (u32 lane = 0; lane < kWarpSize; ++lane)
      result.corners[0].offsets[lane] = static_cast<s64>(slices[lane] * strides_[2]);

    // A 1D texture is one row of a 2D one, which is sampled on its edge.
    const u32 axes = form_.cube || (form_.dimensions == 1 && !form_.layered) ? 2 : form_.dimensions;
    std::array<Fractions, 3> fractions{};
    for (u32 axis = 0; axis < axes; ++axis) {
      const Indices first = first_texels(at[axis], axis, fractions[axis]);
      for (u32 step = blends_ ? 2 : 1; step-- > 0;) {
        const Offsets along = offsets_within_edges(first, step, axis);
        for (u32 i = 0; i < result.count; ++i) {
          const Offsets before = result.corners[i].offsets;
          Offsets& after = result.corners[i + step * result.count].offsets;
          for (u32 lane = 0; lane < kWarpSize; ++lane) after[lane] = before[lane] + along[lane];
        }
      }
      if (blends_) result.count *= 2;
    }
    for (u32 i = 0; blends_ && i < result.count; ++i) weigh(i, fractions, result.corners[i]);
  }

 private:
  bool is_scaled() const { return texture_.normalized_coordinates || form_.cube; }

  Edge edge_of(u32 axis) const {
    const Edge edge = texture_.edges[axis];
    return (!is_scaled() && edge != Edge::Border) || (form_.cube && !blends_) ? Edge::Clamp : edge;
  }

  Lanes layers_within(const Lanes& layers, u32 slices_each) const {
    const u32 last = form_.layered ? std::max(texture_.size.z / slices_each, 1U) - 1 : 0;
    return lanes_of([&](u32 lane) { return within(layers[lane], 0U, last); });
  }

  static void turn_to_faces(std::array<Lanes, 3>& at, Lanes& slices) {
    for (u32 lane = 0; lane < kWarpSize; ++lane) {
      auto direction =
          std::bit_cast<std::array<f32, 3>>(std::array{at[0][lane], at[1][lane], at[2][lane]});
      slices[lane] = 6 * slices[lane] + project_on_cube(direction);
      for (u32 axis = 0; axis < 2; ++axis) at[axis][lane] = std::bit_cast<u32>(direction[axis]);
    }
  }

  // Also gives the weight of the next texel along the axis.
  Indices first_texels(const Lanes& coordinates, u32 axis, Fractions& fractions) const {
    const auto size = static_cast<f32>(sizes_[axis]);
    const f32 scale = is_scaled() ? size : 1;
    const bool stays_inside = blends_ && edge_of(axis) == Edge::Clamp && !form_.gathers;
    const f64 lowest = stays_inside ? 0.5 : -0x1p40;
    const f64 highest = stays_inside ? size - 0.5 : 0x1p40;
    Indices first;
    for (u32 lane = 0; lane < kWarpSize; ++lane) {
      const f32 in_texels = std::bit_cast<f32>(coordinates[lane]) * scale;
      first[lane] = within<f64>(std::isnan(in_texels) ? 0 : in_texels, lowest, highest);
    }
    if (!blends_) {
      for (f64& x : first) x = std::floor(x);
      return first;
    }
    for (u32 lane = 0; lane < kWarpSize; ++lane) {
      const f64 fixed = std::floor((first[lane] - 0.5) * kWholeWeight + 0.5);
      first[lane] = std::floor(fixed / kWholeWeight);
      fractions[lane] = static_cast<s32>(fixed - first[lane] * kWholeWeight);
    }
    return first;
  }

  Offsets offsets_within_edges(Indices indices, u32 step, u32 axis) const {
    const Edge edge = edge_of(axis);
    const f64 size = sizes_[axis];
    for (f64& index : indices) index += step;
    if (edge == Edge::Wrap || edge == Edge::Mirror) {
      const f64 period = edge == Edge::Wrap ? size : 2 * size;
      for (f64& index : indices) {
        const f64 phase = index - std::floor(index / period) * period;
        index = phase < size ? phase : period - 1 - phase;
      }
    }
    const s64 outside = edge == Edge::Border ? kBorder : 0;
    const u64 stride = strides_[axis];
    Offsets offsets;
    for (u32 lane = 0; lane < kWarpSize; ++lane) {
      const f64 inside = within(indices[lane], 0.0, size - 1);
      const auto index = static_cast<u32>(static_cast<s32>(inside));
      offsets[lane] = static_cast<s64>(index * stride) + (inside == indices[lane] ? 0 : outside);
    }
    return offsets;
  }

  // The weights are whole numbers that sum to 256: split along z, then x, then y.
  static void weigh(u32 position, const std::array<Fractions, 3>& fractions, Corner& corner) {
    const auto share_of = [](s32 total, s32 fraction) { return (total * fraction + 128) >> 8; };
    const auto side = [&](u32 axis, s32 total, s32 upper) {
      const s32 is_upper = -static_cast<s32>(position >> axis & 1);
      return (upper & is_upper) | ((total - upper) & ~is_upper);
    };
    for (u32 lane = 0; lane < kWarpSize; ++lane) {
      const s32 slice = side(2, kWholeWeight, fractions[2][lane]);
      const s32 column = side(0, slice, share_of(slice, fractions[0][lane]));
      const s32 upper =
          side(0, column, share_of(column, side(0, kWholeWeight, fractions[1][lane])));
      corner.weights[lane] = side(1, column, upper);
    }
  }

  const Texture& texture_;
  TextureForm form_;
  std::array<u32, 3> sizes_;
  std::array<u64, 3> strides_;
  bool blends_;
};

void find(const Texture& texture, TextureForm form, const Lanes& layers,
          std::array<Lanes, 3>& coordinates, TexelFootprint& footprint) {
  const Addressing addressing(texture, form);
  footprint.count = 1;
  if (form.integer_coordinates) {
    addressing.find_exactly(layers, coordinates, footprint);
  } else {
    addressing.find(layers, coordinates, footprint);
  }
}

}  // namespace

void find_footprint(const Texture& texture, TextureForm form, const Lanes& layers,
                    std::array<Lanes, 3>& coordinates, TexelFootprint& footprint) {
  static const auto best = kVectorized<find>.best();
  best(texture, form, layers, coordinates, footprint);
}

}  // namespace warpsim
