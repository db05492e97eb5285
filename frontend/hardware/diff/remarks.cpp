#include "frontend/hardware/diff/remarks.h"

#include <fmt/core.h>

#include <array>
#include <set>

#include "frontend/hardware/diff/value_type.h"
#include "frontend/hardware/recording/module_traits.h"
#include "frontend/report/sources.h"
#include "isa/text.h"

namespace warpsim::hardware {
namespace {

constexpr std::array<std::string_view, 4> kVolatileRegisters = {"%clock", "%globaltimer", "%smid",
                                                                "%warpid"};

// Every form is exact when the GPU runs it, but ptxas evaluates these itself where it can.
bool may_be_evaluated_early(std::string_view opcode) {
  return (opcode.find(".approx.") != std::string::npos || opcode.starts_with("div.full.")) &&
         opcode.ends_with(".f32") && !opcode.starts_with("tanh");
}

// Its subject, and what it says of that; both empty if the instruction gives no cause.
std::pair<std::string_view, std::string_view> cause_in(const std::string& instruction) {
  const std::string_view opcode = opcode_of(instruction);
  if (may_be_evaluated_early(opcode)) {
    return {
        opcode,
        "is approximate, and its last bits may differ where ptxas evaluates it at compile time"};
  }
  if (opcode == "mul.f32" || opcode == "mul.ftz.f32" || opcode == "mul.f64") {
    return {opcode,
            "may be fused into a sum by ptxas where warpsim does not see it; if only last bits "
            "differ, build with --fmad=false to tell"};
  }
  if (opcode.starts_with("atom.") || opcode.starts_with("red.")) {
    const ValueType* type = type_stored_by(opcode);
    if (type && type->is_float()) {
      return {opcode,
              "rounds in the order in which threads arrive, which warpsim's need not share"};
    }
    if (opcode.starts_with("atom.")) {
      return {opcode, "returns values that depend on the order in which threads arrive"};
    }
  }
  for (const std::string_view name : kVolatileRegisters) {
    if (instruction.find(name) == std::string::npos) continue;
    return {name, "depends on when and where a thread runs"};
  }
  return {};
}

}  // namespace

std::vector<std::string> possible_causes(const Program& program, const ptx::Module& module) {
  std::vector<std::string> causes;
  std::set<std::string_view> subjects;
  for (const Origin& origin : program.origins) {
    const auto [subject, predicate] = cause_in(origin.text);
    if (subject.empty() || !subjects.insert(subject).second) continue;
    causes.push_back(fmt::format("{} ({}) {}", subject, brief(origin.source), predicate));
  }
  if (takes_function_addresses(module)) {
    causes.emplace_back(
        "the program takes addresses of device functions, and warpsim's are its own");
  }
  return causes;
}

}  // namespace warpsim::hardware
