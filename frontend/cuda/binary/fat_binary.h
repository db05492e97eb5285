// Reads fat binaries, in which nvcc packs a source file's PTX and cubins. Every function throws
// InputError for damaged data.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "isa/diagnostics.h"

namespace warpsim {

enum class ImageKind : u8 { Ptx, Cubin, Other };
enum class Compression : u8 { None, Lz4, Zstd };

// One entry of a fat binary. It refers to the data that it was read from.
struct Image {
  ImageKind kind = ImageKind::Other;
  u32 architecture = 0;     // 90 for sm_90 and compute_90
  std::string_view source;  // the name of the .cu file, if nvcc recorded it
  Compression compression = Compression::None;
  std::string_view packed;
  u64 unpacked_bytes = 0;
};

constexpr u64 kMaxImageBytes = u64{1} << 30;

// The fat binaries that lie one after another in a file or a section.
std::vector<std::string_view> split_fat_binaries(std::string_view all);

// The images of all the fat binaries in a file or a section. Nothing is unpacked.
std::vector<Image> list_images(std::string_view fat_binaries);

// The whole of a fat binary in a program's memory, of which only the start is known.
std::string_view fat_binary_at(const void* start);

// PTX comes without its closing NULs.
std::string unpack(const Image& image);

// The PTX that an H100 would take: the newest up to compute_90. Failing that, the oldest of the
// later ones; null if there is none.
const Image* best_ptx(std::span<const Image> images);

}  // namespace warpsim
