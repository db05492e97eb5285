#include "frontend/cuda/binary/device_code.h"

#include <ar.h>
#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "frontend/cuda/binary/cubin.h"
#include "frontend/cuda/binary/elf_file.h"
#include "frontend/cuda/binary/fat_binary.h"

namespace warpsim {
namespace {

constexpr std::string_view kFatBinaryMagic = "\x50\xED\x55\xBA";
constexpr std::string_view kWrapperMagic = "\xB1\x43\x62\x46";  // fatbinary_section.h
constexpr std::string_view kNextUnit = "\n// warpsim: next unit\n";
constexpr std::string_view kRegisterLimit = "\n// warpsim: registers at most ";

template <class Number>
Number number_after(std::string_view text, std::string_view prefix) {
  Number number = 0;
  if (const size_t at = text.find(prefix); at != std::string_view::npos)
    std::from_chars(text.begin() + at + prefix.size(), text.end(), number);
  return number;
}

void add_unit(DeviceCode& code, std::string_view text) {
  code.units.emplace_back(text);
  code.limit_registers(code.units.size() - 1, number_after<u32>(text, kRegisterLimit));
}

void add_text(DeviceCode& code, std::string_view text) {
  text = text.substr(0, text.find('\0'));
  for (size_t end = 0; (end = text.find(kNextUnit)) != std::string_view::npos;) {
    add_unit(code, text.substr(0, end));
    text.remove_prefix(end + kNextUnit.size());
  }
  add_unit(code, text);
}

// An object that was linked from several has a fat binary for each.
void add_fat_binaries(DeviceCode& code, std::string_view fat_binaries) {
  for (const std::string_view fat_binary : split_fat_binaries(fat_binaries)) {
    const std::vector<Image> images = list_images(fat_binary);
    if (const Image* ptx = best_ptx(images)) code.units.push_back(unpack(*ptx));
    for (const Image& image : images) {
      if (image.kind == ImageKind::Cubin) code.add_cubin(unpack(image), image.architecture);
    }
  }
}

void add_elf(DeviceCode& code, std::string_view file) {
  const ElfFile elf(file);
  // For debuggers, ptxas keeps the PTX, with a NUL after each line and without its CUDA lines.
  if (const std::optional<Bytes> lines = elf.section(".nv_debug_ptx_txt")) {
    std::string& ptx = code.units.emplace_back(lines->view());
    std::ranges::replace(ptx, '\0', '\n');
    code.add_cubin(file, target_of(ptx));
  }
  for (const char* name : {"__nv_relfatbin", ".nv_fatbin"}) {
    if (const std::optional<Bytes> section = elf.section(name))
      add_fat_binaries(code, section->view());
  }
}

void add_archive(DeviceCode& code, const Bytes& archive) {
  for (u64 at = SARMAG; at < archive.size();) {
    const auto header = archive.read<ar_hdr>(at);
    const auto bytes = number_after<u64>({header.ar_size, sizeof header.ar_size}, "");
    const std::string_view member = archive.slice(at + sizeof header, bytes).view();
    if (ElfFile::recognises(member)) add_elf(code, member);
    at += sizeof header + round_up<u64>(bytes, 2);
  }
}

}  // namespace

void DeviceCode::add(std::string_view image) {
  if (image.starts_with(kFatBinaryMagic)) {
    add_fat_binaries(*this, image);
  } else if (image.starts_with(ELFMAG)) {
    add_elf(*this, image);
  } else if (image.starts_with(ARMAG)) {
    add_archive(*this, {image, "archive"});
  } else {
    add_text(*this, image);
  }
}

void DeviceCode::add_cubin(std::string_view cubin, u32 architecture) {
  for (const auto& [kernel, count] : kernel_registers(cubin))
    registers[kernel][architecture] = count;
}

void DeviceCode::limit_registers(size_t first_unit, u32 limit) {
  register_limits.resize(units.size());
  std::ranges::replace(std::span(register_limits).subspan(first_unit), 0U, limit);
}

std::string DeviceCode::to_text() const {
  std::string text;
  for (size_t unit = 0; unit < units.size(); ++unit) {
    text.append(unit == 0 ? "" : kNextUnit).append(units[unit]);
    if (unit < register_limits.size() && register_limits[unit] != 0)
      text += fmt::format("{}{}\n", kRegisterLimit, register_limits[unit]);
  }
  return text;
}

std::string_view image_at(const void* start) {
  const auto* first = static_cast<const char*>(start);
  const std::string_view magic(first, strnlen(first, SELFMAG));
  if (magic == kWrapperMagic) return fat_binary_at(static_cast<const void* const*>(start)[1]);
  if (magic == kFatBinaryMagic) return fat_binary_at(start);
  if (magic != ELFMAG) return first;
  Elf64_Ehdr header{};
  std::memcpy(&header, start, sizeof header);
  return {first, header.e_shoff + u64{header.e_shnum} * header.e_shentsize};
}

u32 target_of(std::string_view ptx) { return number_after<u32>(ptx, ".target sm_"); }

}  // namespace warpsim
