// Finds and quotes the CUDA lines that instructions came from.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "isa/diagnostics.h"

namespace warpsim {

// The source line as the user would open it: a relative path in a PTX file starts at that file's
// folder, and a path under the working directory is given from there.
Place source_place(const Origin& origin);

// "saxpy.cu:4", without the folder.
std::string brief(const Place& place);

class Sources {
 public:
  // The line, fit for a terminal; empty if its file cannot be read.
  std::string line(const Place& place);
  // The same for the source line of an instruction, without its indentation.
  std::string statement(const Origin& origin);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace warpsim
