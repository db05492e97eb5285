// What a fetch makes of the texels that it reads.
#include <algorithm>
#include <cstring>

#include "isa/exec/simd.h"
#include "isa/exec/small_floats.h"
#include "isa/exec/texture_footprint.h"

namespace warpsim {
namespace {

using Channel = Texture::Channel;
using Numbers = std::array<f64, kWarpSize>;

template <class T>
Lanes read_each(const std::byte* base, const Corner& corner) {
  return lanes_of([&](u32 lane) {
    T value;
    std::memcpy(&value, base + std::max<s64>(corner.offsets[lane], 0), sizeof value);
    return static_cast<u32>(s64{value});
  });
}

Lanes as_singles(const Numbers& numbers) {
  return lanes_of([&](u32 lane) { return std::bit_cast<u32>(static_cast<f32>(numbers[lane])); });
}

class Filter {
 public:
  Filter(const Texture& texture, const std::byte* host)
      : texture_(texture),
        host_(host),
        is_float_(texture.channel == Channel::Float),
        is_signed_(texture.channel == Channel::Signed),
        full_scale_(
            static_cast<f64>((u64{1} << (8 * texture.channel_bytes - (is_signed_ ? 1 : 0))) - 1)) {}

  Lanes single(const Corner& corner, u32 channel) const {
    if (channel >= texture_.channels) return {};
    if (is_float_ ? texture_.channel_bytes == 4 : !texture_.normalized_values) {
      const Lanes bits = raw(corner, channel);
      const auto colour = std::bit_cast<u32>(texture_.border[channel]);
      return lanes_of([&](u32 lane) { return corner.is_border(lane) ? colour : bits[lane]; });
    }
    Numbers values = numbers(corner, channel);
    if (!is_float_) normalize(values, full_scale_);
    return as_singles(values);
  }

  Lanes blend(const TexelFootprint& footprint, u32 channel) const {
    Numbers sums{};
    for (u32 i = 0; i < footprint.count; ++i) {
      const Corner& corner = footprint.corners[i];
      const Numbers values = numbers(corner, channel);
      for (u32 lane = 0; lane < kWarpSize; ++lane) {
        const f64 weight = corner.weights[lane];
        sums[lane] += weight * (weight == 0 ? 0 : values[lane]) / kWholeWeight;
      }
    }
    if (!is_float_) {
      round_to_16_bits(sums);
      return as_singles(sums);
    }
    for (f64& sum : sums) sum *= 1 + 0x1p-45;  // ties round away from zero
    if (texture_.channel_bytes == 2) {
      for (f64& sum : sums) sum = decode(kF16, encode(kF16, sum));
    }
    return as_singles(sums);
  }

 private:
  static void normalize(Numbers& values, f64 scale) {
    for (f64& value : values) value = value / scale < -1 ? -1 : value / scale;
  }

  // Integers blend at that width.
  void round_to_16_bits(Numbers& sums) const {
    const f64 scale = is_signed_ ? 32767 : 65535;
    if (is_signed_ && texture_.channel_bytes == 1) {
      // An H100 approximates 32767 / 127 with shifts.
      for (f64& sum : sums) {
        const auto fixed = static_cast<s32>(sum * kWholeWeight);
        sum = fixed + ((fixed + (fixed >> 12) * 16 + 64) >> 7);
      }
    } else {
      const f64 widening = scale / full_scale_;
      for (f64& sum : sums) sum = std::floor(sum * widening + 0.5);
    }
    normalize(sums, scale);
  }

  // Of no use in the lanes that are on the border.
  Lanes raw(const Corner& corner, u32 channel) const {
    const std::byte* base = host_ + size_t{channel} * texture_.channel_bytes;
    if (texture_.channel_bytes == 4) return read_each<u32>(base, corner);
    if (texture_.channel_bytes == 2)
      return is_signed_ ? read_each<s16>(base, corner) : read_each<u16>(base, corner);
    return is_signed_ ? read_each<s8>(base, corner) : read_each<u8>(base, corner);
  }

  // A float's value, or an integer's.
  Numbers numbers(const Corner& corner, u32 channel) const {
    f64 colour = texture_.border[channel];
    if (!is_float_)
      colour = std::round(std::clamp<f64>(colour, is_signed_ ? -1 : 0, 1) * full_scale_);
    const Lanes bits = raw(corner, channel);
    const auto each = [&](auto value_of) {
      Numbers values;
      for (u32 lane = 0; lane < kWarpSize; ++lane) values[lane] = value_of(bits[lane]);
      for (u32 lane = 0; lane < kWarpSize; ++lane)
        values[lane] = corner.is_border(lane) ? colour : values[lane];
      return values;
    };
    if (is_signed_) return each([](u32 x) { return static_cast<s32>(x); });
    if (!is_float_) return each([](u32 x) { return x; });
    if (texture_.channel_bytes == 2) return each([](u32 x) { return decode(kF16, x); });
    return each([](u32 x) { return std::bit_cast<f32>(x); });
  }

  const Texture& texture_;
  const std::byte* host_;
  bool is_float_, is_signed_;
  f64 full_scale_;
};

void filter(const Texture& texture, TextureForm form, const std::byte* host,
            const TexelFootprint& footprint, std::array<Lanes, 4>& channels) {
  constexpr std::array<u32, 4> kGathered = {2, 3, 1, 0};
  const Filter filter(texture, host);
  const Corner& first = footprint.corners[0];
  for (u32 i = 0; i < channels.size(); ++i) {
    if (form.gathers || footprint.count == 1 || i >= texture.channels) {
      channels[i] = filter.single(form.gathers ? footprint.corners[kGathered[i]] : first,
                                  form.gathers ? form.gathered_channel : i);
    } else {
      channels[i] = filter.blend(footprint, i);
    }
  }
  if (!form.integer_coordinates) return;
  // Outside the texture, every channel reads as zero.
  const LaneMask outside = lanes_where([&](u32 lane) { return first.is_border(lane); });
  for (u32 i = 0; outside && i < channels.size(); ++i) assign(channels[i], {}, outside);
}

}  // namespace

void filter_texels(const Texture& texture, TextureForm form, const std::byte* host,
                   const TexelFootprint& footprint, std::array<Lanes, 4>& channels) {
  static const auto best = kVectorized<filter>.best();
  best(texture, form, host, footprint, channels);
}

}  // namespace warpsim
