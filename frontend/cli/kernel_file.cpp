#include "frontend/cli/kernel_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "frontend/cli/files.h"
#include "frontend/cli/shared_options.h"
#include "frontend/host/clang/clang.h"
#include "frontend/host/system.h"
#include "frontend/report/finding.h"
#include "frontend/report/log.h"
#include "frontend/report/reporter.h"
#include "frontend/text/kernel_name.h"
#include "isa/text.h"

namespace warpsim {
namespace {

constexpr u64 kLargestPtxFile = u64{256} << 20;
constexpr size_t kKernelsListed = 20;

// Whoever has set WARPSIM_CLANG knows.
void warn_of_clang(const std::string& file) {
  const std::optional<std::filesystem::path> clang = clang_in_place_of_nvcc();
  if (!clang || !environment_variable("WARPSIM_CLANG").empty()) return;
  log_warning(fmt::format(
      "there is no nvcc, so {} compiles {}; cycles and the last bits of floats can differ",
      clang->filename().string(), file));
}

CompiledKernels read_kernels(const std::string& file, const CommandLine& line) {
  require_file(file);
  if (has_ending(file, ".cu")) {
    warn_of_clang(file);
    CompiledKernels compiled = build_kernels(file, nvcc_options(line));
    log_verbose(fmt::format("the PTX of {} is {}", file, compiled.ptx_file));
    return compiled;
  }
  if (!is_kernel_file(file)) {
    throw InputError(
        fmt::format("{} is neither a .cu nor a .ptx file; kernels are read only from those", file));
  }
  refuse_options(line, {"D", "I", "nvcc"}, "a .cu file: PTX is already compiled");
  return {read_text_file(file, kLargestPtxFile, "a PTX file"), file};
}

std::string list_of(const std::vector<std::string>& kernels) {
  std::string list;
  for (size_t i = 0; i < std::min(kernels.size(), kKernelsListed); ++i) {
    list += "\n  " + demangle(kernels[i]).signature;
  }
  if (kernels.size() > kKernelsListed)
    list += fmt::format("\n  and {} more", kernels.size() - kKernelsListed);
  return list;
}

}  // namespace

bool is_kernel_file(const std::string& file) {
  return has_ending(file, ".cu") || has_ending(file, ".ptx");
}

KernelFile::KernelFile(const std::string& file, const CommandLine& line, Session& session)
    : file_(file),
      wanted_(line.value("kernel")),
      session_(session),
      compiled_(read_kernels(file, line)),
      module_(session.load(compiled_.ptx, compiled_.ptx_file)) {}

std::vector<std::string> KernelFile::chosen_kernels() const {
  std::vector<std::string> all;
  for (const ptx::Function& function : module_.ptx().functions) {
    if (function.is_kernel && function.has_body) all.push_back(function.name);
  }
  if (all.empty()) {
    throw InputError(fmt::format(
        "{} has no kernel; a kernel is a __global__ function, and a template needs an instance",
        file_));
  }
  if (!wanted_) return all;

  std::vector<std::string> best;
  std::vector<std::string> stems;
  size_t closest = 1;
  for (const std::string& kernel : all) {
    stems.push_back(demangle(kernel).stem);
    const size_t closeness = closeness_of_name(kernel, *wanted_);
    if (closeness < closest) continue;
    if (closeness > std::exchange(closest, closeness)) best.clear();
    best.push_back(kernel);
  }
  if (!best.empty()) return best;
  throw InputError(fmt::format("{} has no kernel '{}'{}; its kernels are:{}", file_, *wanted_,
                               suggestion(*wanted_, stems), list_of(all)));
}

Launch KernelFile::prepare(const std::string& kernel) {
  std::vector<CubinFacts> cubins;
  if (compiled_.cubin.contains(kernel)) cubins.push_back(compiled_.cubin.at(kernel));
  return session_.prepare(session_.kernel(module_, kernel), cubins);
}

Launch KernelFile::prepare_chosen() {
  const std::vector<std::string> kernels = chosen_kernels();
  if (kernels.size() == 1) return prepare(kernels.front());
  throw InputError(fmt::format("{} has {} kernels{}; pick one with --kernel:{}", file_,
                               kernels.size(), wanted_ ? fmt::format(" called '{}'", *wanted_) : "",
                               list_of(kernels)));
}

int show_unsupported(const Program& program) {
  Sources sources;
  for (const Finding& finding : program.unsupported) {
    fmt::print(stderr, "{}", render_finding(finding, sources, Terminal::of(STDERR_FILENO)));
  }
  return kFindingStatus;
}

}  // namespace warpsim
