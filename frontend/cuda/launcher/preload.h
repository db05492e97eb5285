// Starts a program with warpsim's own libraries ahead of all others.
#pragma once

#include <initializer_list>

#include "frontend/host/process.h"

namespace warpsim {

// Where the libraries lie that warpsim puts in front of a program.
std::filesystem::path own_libraries();

// The loader takes a preloaded library for any later request of the same name, before it looks at
// an RPATH. This object must outlive the program.
class Preload {
 public:
  // Takes files in lib/warpsim. Throws InputError if one is missing.
  explicit Preload(std::initializer_list<const char*> libraries);

  Environment environment() const;

 private:
  Descriptor alias_;
  std::string list_;
};

}  // namespace warpsim
