#include "frontend/cli/step/register_names.h"

#include <algorithm>

#include "frontend/cli/values.h"
#include "frontend/report/sources.h"
#include "isa/text.h"

namespace warpsim::step {
namespace {

bool is_numbered(const std::string& word) {
  return word.size() > 1 && word.find_first_of("rpha") == 0 &&
         word.find_first_not_of("0123456789", 1) == std::string::npos;
}

bool is_shared_by_functions(const std::string& name) {
  return name == "sp" || name == "ra" || name[0] == 'a';
}

// The listing has an instruction's results first, but leaves out the high word of a narrowed
// pointer, and a call's return address.
std::vector<NamedRegister> results_of(const ListedInstruction& instruction, u32 first_predicate) {
  const std::string_view opcode = opcode_of(instruction.assembly);
  std::vector<std::string> words =
      split(instruction.assembly.substr(instruction.assembly.find(opcode) + opcode.size()),
            " ,:{}[]+-|!");
  std::erase_if(words, [](const std::string& word) {
    return !is_numbered(word) && word != "sp" && word != "ra";
  });
  std::vector<NamedRegister> named;
  for (const u32 index : instruction.results) {
    if (named.size() == words.size() || instruction.callee) break;
    const std::string& word = words[named.size()];
    const auto disagrees = [&](const NamedRegister& earlier) {
      return earlier.name[0] == word[0] && is_numbered(earlier.name) && is_numbered(word) &&
             earlier.index - std::stoul(earlier.name.substr(1)) !=
                 index - std::stoul(word.substr(1));
    };
    if ((word[0] == 'p') != (index >= first_predicate) || std::ranges::any_of(named, disagrees)) {
      continue;
    }
    named.push_back({word, index});
  }
  return named;
}

}  // namespace

RegisterNames::RegisterNames(const WarpHistory& history) : functions_{{0, {}}} {
  for (const ListedInstruction& instruction : history.code) {
    if (instruction.callee) functions_[*instruction.callee];
  }
  const auto add = [](std::vector<NamedRegister>& names, const NamedRegister& named) {
    if (std::ranges::count(names, named.name, &NamedRegister::name) == 0) names.push_back(named);
  };
  std::vector<NamedRegister> common;
  for (Pc pc = 0; pc < history.code.size(); ++pc) {
    std::vector<NamedRegister>& own = std::prev(functions_.upper_bound(pc))->second;
    for (const NamedRegister& named : results_of(history.code[pc], history.registers)) {
      add(is_shared_by_functions(named.name) ? common : own, named);
    }
  }
  for (auto& [first_pc, names] : functions_) {
    names.insert(names.end(), common.begin(), common.end());
    std::ranges::sort(names, {}, &NamedRegister::index);
  }
}

const std::vector<NamedRegister>& RegisterNames::in_scope(Pc pc) const {
  return std::prev(functions_.upper_bound(pc))->second;
}

}  // namespace warpsim::step
