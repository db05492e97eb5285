#include "frontend/text/kernel_name.h"

#include <algorithm>
#include <array>
#include <boost/core/demangle.hpp>
#include <string_view>

#include "frontend/text/wording.h"

namespace warpsim {
namespace {

// The last `wanted` that no bracket encloses.
size_t last_outside_brackets(std::string_view text, char wanted) {
  int depth = 0;
  for (size_t at = text.size(); at-- > 0;) {
    if (text[at] == '(' || text[at] == '<') --depth;
    if (depth == 0 && text[at] == wanted) return at;
    if (text[at] == ')' || text[at] == '>') ++depth;
  }
  return std::string_view::npos;
}

std::vector<std::string> split_types(std::string_view list) {
  std::vector<std::string> types;
  while (!list.empty()) {
    const size_t comma = last_outside_brackets(list, ',');
    const bool is_first = comma == std::string_view::npos;
    types.emplace(types.begin(), is_first ? list : list.substr(std::min(comma + 2, list.size())));
    list = list.substr(0, is_first ? 0 : comma);
  }
  return types;
}

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

}  // namespace

std::string KernelName::within(size_t columns) const {
  if (columns_of(plain) <= columns) return plain;
  return clipped(plain.ends_with('>') ? stem + "<…>" : stem, columns);
}

KernelName demangle(const std::string& mangled) {
  // Without the prefix, a kernel that is called "f" would be taken for the type float.
  std::string signature =
      printable(mangled.starts_with("_Z") ? boost::core::demangle(mangled.c_str()) : mangled);
  if (signature.starts_with("void ")) signature.erase(0, 5);
  // Numba's names hold a hash in such tags, and scopes that no Python programmer writes.
  for (size_t at = 0; (at = signature.find("[abi:", at)) != std::string::npos;)
    signature.erase(at, std::min(signature.find(']', at), signature.size()) + 1 - at);
  for (const std::string_view noise : {"cudapy::", "__main__::", "_3clocals_3e::"}) {
    for (size_t at = 0; (at = signature.find(noise, at)) != std::string::npos;)
      signature.erase(at, noise.size());
  }
  const size_t open = last_outside_brackets(signature, '(');
  KernelName name{.plain = signature.substr(0, open), .signature = signature};
  if (open != std::string::npos && signature.ends_with(')')) {
    name.parameter_types = split_types(signature.substr(open + 1, signature.size() - open - 2));
  }
  name.stem = name.plain.substr(last_outside_brackets(name.plain, ':') + 1);
  name.stem.resize(std::min(name.stem.find('<'), name.stem.size()));
  return name;
}

size_t closeness_of_name(const std::string& mangled, const std::string& wanted) {
  const KernelName name = demangle(mangled);
  const std::string qualified = name.plain.substr(0, name.plain.find('<'));
  const std::string instance = name.stem + name.plain.substr(qualified.size());
  const std::array spellings = {mangled,  name.signature, name.plain,
                                instance, qualified,      name.stem};
  return spellings.end() - std::ranges::find(spellings, without_spaces(wanted), without_spaces);
}

}  // namespace warpsim
