#include "frontend/cuda/binary/fat_binary.h"

#include <fmt/core.h>
#include <lz4.h>
#include <zstd.h>

#include "frontend/cuda/binary/bytes.h"

namespace warpsim {
namespace {

constexpr const char* kFormat = "fat binary";

struct ContainerHeader {
  u32 magic;
  u16 version, header_bytes;
  u64 entry_bytes;
};
constexpr u32 kMagic = 0xBA55ED50;

struct EntryHeader {
  u16 kind, version;
  u32 header_bytes;
  u64 padded_bytes;
  u32 compressed_bytes, options_offset;
  u16 minor, major;
  u32 architecture;
  u32 source_offset, source_bytes;
  u64 flags, reserved, unpacked_bytes;
};
static_assert(sizeof(EntryHeader) == 64);
constexpr u16 kPtxKind = 1, kCubinKind = 2;
constexpr u64 kLz4Flag = 0x2000, kZstdFlag = 0x8000;

constexpr u32 kReferenceArchitecture = 90;

ContainerHeader read_container(const Bytes& data) {
  const auto header = data.read<ContainerHeader>(0);
  if (header.magic != kMagic) data.fail("it lacks the magic number");
  if (header.header_bytes < sizeof header) data.fail("its header is too short");
  return header;
}

Image read_image(const Bytes& entry, const EntryHeader& header) {
  Image image{.architecture = header.architecture};
  if (header.kind == kPtxKind) image.kind = ImageKind::Ptx;
  if (header.kind == kCubinKind) image.kind = ImageKind::Cubin;
  if (header.flags & kLz4Flag) image.compression = Compression::Lz4;
  if (header.flags & kZstdFlag) image.compression = Compression::Zstd;
  image.source = entry.slice(header.source_offset, header.source_bytes).view();

  const Bytes payload = entry.slice(header.header_bytes, header.padded_bytes);
  const bool plain = image.compression == Compression::None;
  image.packed = plain ? payload.view() : payload.slice(0, header.compressed_bytes).view();
  image.unpacked_bytes = plain ? payload.size() : header.unpacked_bytes;
  return image;
}

bool decompress(const Image& image, std::string& out) {
  const std::string_view in = image.packed;
  // No data shrinks further in either format, so a damaged size costs no memory.
  const u64 best_ratio = image.compression == Compression::Zstd ? 32768 : 255;
  if (image.unpacked_bytes > best_ratio * in.size()) return false;
  out.resize(image.unpacked_bytes);
  if (image.compression == Compression::Zstd) {
    return ZSTD_decompress(out.data(), out.size(), in.data(), in.size()) == out.size();
  }
  const int size = static_cast<int>(out.size());
  return LZ4_decompress_safe(in.data(), out.data(), static_cast<int>(in.size()), size) == size;
}

bool is_better(u32 architecture, u32 other) {
  const bool both_run = std::max(architecture, other) <= kReferenceArchitecture;
  return both_run ? architecture > other : architecture < other;
}

}  // namespace

std::vector<std::string_view> split_fat_binaries(std::string_view all) {
  std::vector<std::string_view> each;
  // The linker pads between them with zeros.
  for (u64 at = 0; (at = all.find_first_not_of('\0', at)) != std::string_view::npos;) {
    const Bytes rest = Bytes(all, kFormat).from(at);
    const ContainerHeader container = read_container(rest);
    const Bytes entries = rest.slice(container.header_bytes, container.entry_bytes);
    each.push_back(all.substr(at, container.header_bytes + entries.size()));
    at += each.back().size();
  }
  return each;
}

std::vector<Image> list_images(std::string_view fat_binaries) {
  std::vector<Image> images;
  for (const std::string_view fat_binary : split_fat_binaries(fat_binaries)) {
    const Bytes whole(fat_binary, kFormat);
    Bytes entries = whole.from(read_container(whole).header_bytes);
    while (entries.size() > 0) {
      const auto header = entries.read<EntryHeader>(0);
      if (header.header_bytes < sizeof header) entries.fail("an entry's header is too short");
      images.push_back(read_image(entries, header));
      entries = entries.from(header.header_bytes + header.padded_bytes);
    }
  }
  return images;
}

std::string_view fat_binary_at(const void* start) {
  const auto* first = static_cast<const char*>(start);
  const ContainerHeader header = read_container({{first, sizeof(ContainerHeader)}, kFormat});
  return {first, header.header_bytes + header.entry_bytes};
}

std::string unpack(const Image& image) {
  if (const u64 bytes = std::max<u64>(image.unpacked_bytes, image.packed.size());
      bytes > kMaxImageBytes) {
    throw InputError(fmt::format(
        "a fat binary holds an image of {} bytes, and the limit is {}; split its source file",
        bytes, kMaxImageBytes));
  }
  std::string contents;
  if (image.compression == Compression::None) {
    contents = image.packed;
  } else if (!decompress(image, contents)) {
    Bytes(image.packed, kFormat).fail("it does not decompress");
  }
  if (image.kind == ImageKind::Ptx) contents.erase(contents.find_last_not_of('\0') + 1);
  return contents;
}

const Image* best_ptx(std::span<const Image> images) {
  const Image* best = nullptr;
  for (const Image& image : images) {
    if (image.kind != ImageKind::Ptx) continue;
    if (!best || is_better(image.architecture, best->architecture)) best = &image;
  }
  return best;
}

}  // namespace warpsim
