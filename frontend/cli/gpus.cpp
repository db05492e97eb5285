// warpsim gpus: lists the built-in GPUs, or prints one.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "frontend/cli/files.h"
#include "frontend/cli/shared_options.h"
#include "frontend/cli/subcommands.h"
#include "frontend/text/wording.h"
#include "isa/text.h"
#include "sim/gpus/gpu_file.h"

namespace warpsim {
namespace {

std::string list_gpus(const Terminal& terminal) {
  std::vector<std::vector<std::string>> rows = {
      {"Name", "SMs", "SPs/SM", "Warps/SM", "MHz", "DRAM GB/s", "Product"}};
  for (const BuiltInGpu& built_in : built_in_gpus()) {
    const Gpu gpu = built_in_gpu(built_in.name);
    const f64 bandwidth = gpu.dram.gb_per_second;
    rows.push_back({gpu.name, with_commas(gpu.sm.count), with_commas(gpu.pipe(Pipe::Fp32).lanes),
                    with_commas(gpu.sm.max_warps), with_commas(gpu.chip.clock_mhz),
                    bandwidth == 0 ? "unlimited" : with_commas(static_cast<u64>(bandwidth)),
                    gpu.chip.product});
  }
  return terminal.table("<>>>>><", rows) + '\n' +
         terminal.paragraph("",
                            "Choose one with --gpu NAME; 'warpsim gpus NAME' prints it in full.");
}

int gpus(const CommandLine& line) {
  const std::optional<std::string> name = line.operand();
  if (!name) {
    refuse_options(line, {"set"}, "a GPU to change: warpsim gpus h100 --set sm.count=4");
    print(list_gpus(Terminal::of(STDOUT_FILENO)));
    return 0;
  }
  const Gpu gpu = load_gpu(*name, line);
  if (is_gpu_file(*name) || line.has("set")) {
    print(to_toml(gpu));
  } else {
    // The file itself has the source of each figure.
    const std::span<const BuiltInGpu> all = built_in_gpus();
    print(std::ranges::find(all, lower_case(*name), &BuiltInGpu::name)->toml);
  }
  return 0;
}

}  // namespace

Subcommand gpus_subcommand() {
  return {
      .name = "gpus",
      .summary = "list the GPUs that can be simulated, or print one",
      .usages = {"[NAME|FILE] [--set KEY=VALUE]"},
      .description =
          "Lists the built-in GPUs, or prints one as a GPU file, with the source of "
          "each figure. Given a file or --set, it prints every key as it will be used.",
      .groups = {{"The GPU", {kSetOption}}},
      .epilogue = R"(
Examples:
  warpsim gpus
  warpsim gpus g80
  warpsim gpus h100 --set sm.count=4 > small.toml
)",
      .run = gpus,
  };
}

}  // namespace warpsim
