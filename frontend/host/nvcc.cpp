#include "frontend/host/nvcc.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "frontend/cuda/binary/cubin.h"
#include "frontend/cuda/binary/cures.h"
#include "frontend/cuda/binary/fat_binary.h"
#include "frontend/host/build_cache.h"
#include "frontend/host/clang/clang.h"
#include "frontend/host/nvcc_command.h"
#include "frontend/host/process.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;

enum class Product : u8 { Program, FatBinary };

// A build's outside world, as far as the cache follows it.
constexpr const char* kRecipeVersion = "2";
constexpr std::array kCompilerVariables = {
    "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH",
    "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",      "LD_RUN_PATH"};

fs::path cuda_home() {
  const std::string chosen = environment_variable("CUDA_HOME");
  return chosen.empty() ? "/usr/local/cuda" : chosen;
}

// nvcc looks for its toolkit beside the path by which it was started, so a link to it fails. A link
// to a wrapper such as ccache must keep its name.
fs::path in_its_toolkit(const fs::path& nvcc) {
  fs::path target = fs::canonical(nvcc);
  return target.filename() == "nvcc" ? target : nvcc;
}

fs::path require_nvcc(const fs::path& source) {
  if (std::optional<fs::path> nvcc = find_nvcc()) return *nvcc;
  throw InputError(fmt::format(
      "cannot compile {}: there is no nvcc on PATH or in {}; install CUDA Toolkit 13 (it needs no "
      "GPU) and set CUDA_HOME to its folder, or give warpsim a .ptx file; for one kernel by itself "
      "(--grid, --block, --arg), clang will do",
      source.string(), (cuda_home() / "bin").string()));
}

// The loader may not know the toolkit's libraries, such as NVRTC. The linker writes this list into
// the program, and as a variable it escapes nvcc's quoting.
std::string run_path_for(const fs::path& nvcc) {
  const std::string before = environment_variable("LD_RUN_PATH");
  return fmt::format("{0}{1}{2}/lib64:{2}/lib", before, before.empty() ? "" : ":",
                     nvcc.parent_path().parent_path().string());
}

// nvcc's rule of dependencies covers neither further sources nor the user's own libraries.
bool brings_other_inputs(std::string_view option) {
  std::error_code ignored;
  return option.starts_with("-L") || option.starts_with("--library-path") ||
         option.starts_with("-optf") || option.starts_with("--options-file") ||
         fs::is_regular_file(option, ignored);
}

fs::path readable(const fs::path& source) {
  errno = EISDIR;
  const std::optional<std::string> text = contents_of(source);
  if (!text) fail_to("read " + source.string());
  if (text->starts_with("\xFF\xFE") || text->starts_with("\xFE\xFF"))
    throw InputError({source, 1}, "nvcc cannot read UTF-16; save this file as UTF-8");
  return source;
}

// The linker names the C library's start file, in whatever language it complains.
bool lacks_main(std::string_view output) {
  return output.find("crt1.o") != std::string_view::npos &&
         output.find("main") != std::string_view::npos;
}

// One source's build. It holds the lock of its place in the cache.
class Build {
 public:
  Build(const fs::path& source, const NvccOptions& options, Product product)
      : source_(readable(source)),
        options_(options.arguments),
        product_(product),
        nvcc_(require_nvcc(source)),
        entry_(plain_stem(source), recipe()) {
    if (!entry_.is_fresh()) compile();
  }

  fs::path file() const {
    return entry_.folder() / (plain_stem(source_) + (is_program() ? "" : ".fatbin"));
  }

 private:
  bool is_program() const { return product_ == Product::Program; }

  std::vector<std::string> recipe() const {
    std::vector<std::string> items = {kRecipeVersion,     is_program() ? "program" : "kernels",
                                      identity_of(nvcc_), identity_of(find_on_path("g++")),
                                      fs::current_path(), source_};
    for (const char* name : kCompilerVariables) items.push_back(environment_variable(name));
    items.insert(items.end(), options_.begin(), options_.end());
    return items;
  }

  void compile() const {
    const ScratchFolder scratch(plain_temporary_folder());
    const fs::path made = scratch.path() / "product.out";
    const fs::path rule = scratch.path() / "dependencies.d";
    std::vector<std::string> arguments = nvcc_arguments(source_, options_, scratch.path());
    arguments.insert(arguments.end(), {"-o", made});
    if (!is_program()) arguments.emplace_back("-fatbin");
    if (std::ranges::none_of(options_, brings_other_inputs)) {
      arguments.insert(arguments.end(), {"-MD", "-MF", rule});
    }

    const fs::file_time_type start = fs::last_write_time(scratch.path());
    run_nvcc(std::move(arguments), scratch.path());
    const std::optional<std::string> contents = contents_of(made);
    if (!contents) {
      throw InputError(fmt::format("nvcc made nothing of {}; check the options given with --nvcc",
                                   source_.string()));
    }
    entry_.unseal();
    replace_file(file(), *contents, is_program());

    std::vector<fs::path> inputs = parse_dependencies(contents_of(rule).value_or(""));
    std::erase_if(inputs, [&](const fs::path& at) { return at.parent_path() == scratch.path(); });
    if (inputs.empty()) return;
    inputs.push_back(source_);
    entry_.seal_build(std::move(inputs), file(), start);
  }

  void run_nvcc(std::vector<std::string> arguments, const fs::path& scratch) const {
    const fs::path log = scratch / "output.log";
    const Environment environment = {{"TMPDIR", scratch}, {"LD_RUN_PATH", run_path_for(nvcc_)}};
    const Ending ending = Process({nvcc_, std::move(arguments), environment, log}).wait();
    if (ending.interruption != 0) throw Interrupted{128 + ending.interruption};
    const std::string output = contents_of(log).value_or("");
    if (ending.status != 0 && lacks_main(output)) {
      throw InputError(fmt::format(
          "{} has no main function; to run a kernel by itself, give --grid, --block and an --arg "
          "for each of its parameters",
          source_.string()));
    }
    std::fwrite(output.data(), 1, output.size(), stderr);
    if (ending.status == 0) return;
    throw InputError(
        fmt::format("nvcc could not compile {}{}", source_.string(),
                    ending.signal ? fmt::format(": {}", strsignal(ending.signal)) : ""));
  }

  fs::path source_;
  std::vector<std::string> options_;
  Product product_;
  fs::path nvcc_;
  CacheEntry entry_;
};

}  // namespace

std::optional<fs::path> find_nvcc() {
  if (const std::optional<fs::path> nvcc = find_on_path("nvcc")) return in_its_toolkit(*nvcc);
  const fs::path nvcc = cuda_home() / "bin/nvcc";
  if (is_executable(nvcc)) return in_its_toolkit(nvcc);
  return std::nullopt;
}

fs::path build_program(const fs::path& source, const NvccOptions& options) {
  return Build(source, options, Product::Program).file();
}

CompiledKernels build_kernels(const fs::path& source, const NvccOptions& options) {
  if (const std::optional<fs::path> clang = clang_in_place_of_nvcc())
    return build_with_clang(*clang, readable(source), options);
  const Build build(source, options, Product::FatBinary);
  const MappedFile fat_binary(build.file());
  const std::vector<Image> images = list_images(fat_binary.view());
  const Image* ptx = best_ptx(images);
  if (!ptx)
    throw InputError(fmt::format("nvcc made no PTX of {}; {}", source.string(), kNoPtxCure));

  CompiledKernels kernels{unpack(*ptx), build.file().replace_extension(".ptx")};
  if (contents_of(kernels.ptx_file) != kernels.ptx) replace_file(kernels.ptx_file, kernels.ptx);
  for (const Image& image : images) {
    if (image.kind != ImageKind::Cubin || image.architecture != ptx->architecture) continue;
    for (const auto& [name, registers] : kernel_registers(unpack(image))) {
      kernels.cubin[name] = {image.architecture, registers};
    }
  }
  return kernels;
}

}  // namespace warpsim
