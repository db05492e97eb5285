#include "frontend/report/listing.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/report/summary.h"
#include "frontend/text/kernel_name.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

std::string render_needs(const Program& program, std::optional<u32> cubin_registers,
                         const Terminal& terminal) {
  std::string registers = describe_registers({.registers = program.registers_per_thread,
                                              .register_limit = program.register_limit,
                                              .spilled_words = program.spilled_words});
  if (program.spilled_words > 0) {
    registers += fmt::format(", with {} and {}", counted(program.spill_stores, "store"),
                             counted(program.spill_loads, "load"));
  }
  if (cubin_registers) registers += fmt::format("; ptxas uses {}", *cubin_registers);
  std::string text = terminal.paragraph("  Registers   ", registers);
  if (program.local_bytes > 0) {
    text += terminal.paragraph("  Local       ", byte_size(program.local_bytes) + " per thread");
  }
  if (program.shared_bytes > 0) {
    text += terminal.paragraph("  Shared      ", byte_size(program.shared_bytes) + " per block");
  }
  return text;
}

}  // namespace

std::string render_listing(const Program& program, std::optional<u32> cubin_registers,
                           const Gpu& gpu, Sources& sources, const Terminal& terminal) {
  const std::string heading =
      fmt::format("{} on {}: {}", demangle(program.name).signature, printable(gpu.name),
                  counted(program.code.size(), "instruction"));
  std::string text = terminal.paragraph("", heading, Ink::Bold) + '\n' +
                     render_needs(program, cubin_registers, terminal) + '\n';

  constexpr size_t kWidestAssembly = 56;
  size_t columns = 0;
  for (const std::string& line : program.assembly) columns = std::max(columns, line.size());
  columns = std::min(columns, kWidestAssembly);

  Place previous;
  for (Pc pc = 0; pc < program.code.size(); ++pc) {
    const Origin& origin = program.origins[pc];
    if (origin.source != origin.ptx && origin.source != previous) {
      std::string line = brief(origin.source);
      if (const std::string quote = sources.statement(origin); !quote.empty()) line += "  " + quote;
      text += terminal.paint(Ink::Cyan, clipped(line, terminal.width)) + '\n';
      previous = origin.source;
    }
    text += fmt::format("{:>6}  {}  {}\n", fmt::format("#{}", pc),
                        padded(printable(program.assembly[pc]), columns),
                        terminal.paint(Ink::Faint, fmt::format("ptx:{}", origin.ptx.line)));
  }
  if (std::ranges::any_of(program.code,
                          [](const Instruction& each) { return each.cost.instructions != 1; })) {
    text += '\n' + terminal.paragraph("",
                                      "(xN): the GPU issues N instructions for it. (free): part of "
                                      "the instruction that reads its result. "
                                      "setup: loads arguments. join: reunites diverged lanes.",
                                      Ink::Faint);
  }
  return text;
}

}  // namespace warpsim
