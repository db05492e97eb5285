// warpsim occupancy: how many blocks and warps an SM holds.
#include <unistd.h>

#include "frontend/cli/files.h"
#include "frontend/cli/kernel_file.h"
#include "frontend/cli/shared_options.h"
#include "frontend/cli/subcommands.h"
#include "frontend/cli/values.h"
#include "frontend/report/occupancy_view.h"
#include "frontend/text/kernel_name.h"

namespace warpsim {
namespace {

constexpr size_t kNameColumns = 40;

void show(const std::string& subject, Launch launch, const CommandLine& line, const Gpu& gpu) {
  const Terminal terminal = Terminal::of(STDOUT_FILENO);
  launch.dynamic_shared_bytes =
      static_cast<u32>(parse_number("--shared", line.value("shared").value_or("0")));
  const std::optional<std::string> block = line.value("block");
  if (!block) {
    print(render_occupancy_by_block_size(subject, launch, gpu, terminal));
    return;
  }
  launch.block = parse_shape("--block", *block);
  if (const std::optional<Refusal> refusal = refusal_of(gpu, launch)) {
    throw InputError("cannot launch: " + refusal->message);
  }
  print(render_occupancy(subject, launch, gpu, terminal));
}

int occupancy(const CommandLine& line) {
  const Settings settings = machine_settings(line);
  const std::optional<std::string> file = line.operand();
  if (!file) {
    refuse_options(line, {"kernel", "max-registers", "ignore-cubin", "D", "I", "nvcc"},
                   "a .cu or .ptx file");
    Program figures{.name = "the kernel"};
    figures.registers_per_thread = static_cast<u32>(
        parse_number("--registers on " + settings.gpu.name, line.value("registers").value_or("0"),
                     0, settings.gpu.registers.per_thread));
    show("", {.program = &figures}, line, settings.gpu);
    return 0;
  }
  if (line.has("registers")) {
    throw InputError("a kernel has its own registers; leave out the file, or use --max-registers");
  }
  Session session(settings, log_record);
  KernelFile kernels(*file, line, session);
  const Launch launch = kernels.prepare_chosen();
  if (!launch.program->unsupported.empty()) return show_unsupported(*launch.program);
  show(demangle(launch.program->name).within(kNameColumns), launch, line, settings.gpu);
  return 0;
}

}  // namespace

Subcommand occupancy_subcommand() {
  return {
      .name = "occupancy",
      .summary = "how many blocks and warps fit on an SM, and what limits them",
      .usages = {"[options] FILE.cu|FILE.ptx [--block X]",
                 "[options] [--block X] [--registers N] [--shared BYTES]"},
      .description =
          "Shows how many blocks and warps an SM holds at once, and the limit that "
          "binds, for a kernel or for given figures. Without --block, it compares the "
          "usual block sizes.",
      .groups = {{"The launch",
                  {kKernelOption,
                   kBlockOption,
                   {"registers", "N", "registers for each thread, if there is no file"},
                   {"shared", "BYTES", "shared memory for each block, beyond the kernel's own"}}},
                 {"The GPU", {kGpuOption, kSetOption, kMaxRegistersOption, kIgnoreCubinOption}},
                 compiler_options()},
      .epilogue = R"(
Examples:
  warpsim occupancy examples/vector_add.ptx
  warpsim occupancy --gpu g80 --block 16x16 --registers 11
)",
      .run = occupancy,
  };
}

}  // namespace warpsim
