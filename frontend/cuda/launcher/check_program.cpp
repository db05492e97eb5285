#include "frontend/cuda/launcher/check_program.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "frontend/cuda/binary/cubin.h"
#include "frontend/cuda/binary/cures.h"
#include "frontend/cuda/binary/elf_file.h"
#include "frontend/cuda/binary/fat_binary.h"
#include "frontend/host/system.h"

namespace warpsim {
namespace {

// The loader ignores LD_PRELOAD for a program that changes the user or the group.
void check_rights(const std::filesystem::path& program) {
  struct stat status{};
  if (stat(program.c_str(), &status) != 0) return;
  if (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
      ((status.st_mode & S_ISGID) && status.st_gid != getgid())) {
    throw InputError(
        "it is set-user-ID or set-group-ID, so it would not load warpsim's runtime; run a plain "
        "copy of it");
  }
}

void check_runtime_version(const ElfFile& elf) {
  for (const std::string_view library : elf.needed_libraries()) {
    if (library.starts_with("libcudart.so.") && library != "libcudart.so.13" &&
        library != "libcudart.so.12") {
      throw InputError(fmt::format(
          "it needs {}, and warpsim provides versions 12 and 13; build it with CUDA 13", library));
    }
  }
}

bool imports_runtime(const ElfFile& elf) {
  return std::ranges::any_of(elf.symbols(".dynsym"), [](const ElfSymbol& symbol) {
    return symbol.name == "__cudaRegisterFatBinary" && !symbol.is_defined;
  });
}

// nvcc links an empty cubin into every program.
bool has_kernels(const Image& image) {
  return image.kind == ImageKind::Cubin && !kernel_registers(unpack(image)).empty();
}

void check_device_code(const ElfFile& elf) {
  const std::optional<Bytes> fat_binaries = elf.section(".nv_fatbin");
  if (!fat_binaries) return;
  if (!imports_runtime(elf)) {
    throw InputError(
        fmt::format("it is linked with NVIDIA's static CUDA runtime; {}", kStaticRuntimeCure));
  }
  const std::vector<Image> images = list_images(fat_binaries->view());
  if (best_ptx(images) || std::ranges::none_of(images, has_kernels)) return;
  const std::optional<Bytes> units = elf.section("__nv_relfatbin");
  if (units && best_ptx(list_images(units->view()))) return;
  throw InputError(fmt::format("its kernels have no PTX; {}", kNoPtxCure));
}

}  // namespace

void check_program(const std::filesystem::path& program) {
  const MappedFile file(program);
  if (!ElfFile::recognises(file.view())) return;
  try {
    check_rights(program);
    const ElfFile elf(file.view());
    check_runtime_version(elf);
    check_device_code(elf);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot simulate {}: {}", program.string(), error.what()));
  }
}

}  // namespace warpsim
