// A kernel's name and parameters as its author wrote them, from its mangled name.
#pragma once

#include <string>
#include <vector>

namespace warpsim {

struct KernelName {
  std::string plain;      // "blas::scale<float>"
  std::string stem;       // "scale"
  std::string signature;  // "blas::scale<float>(float*, int)"
  std::vector<std::string> parameter_types;

  // For a row or a headline: without namespaces and template arguments, if it is too long.
  std::string within(size_t columns) const;
};

// A name that is not mangled, as of an extern "C" kernel, stays as it is and has no types.
KernelName demangle(const std::string& mangled);

// 0 unless `wanted` names the kernel. It is higher for a more exact spelling: from "scale", through
// "blas::scale<float>" and the signature, to the mangled name.
size_t closeness_of_name(const std::string& mangled, const std::string& wanted);

}  // namespace warpsim
