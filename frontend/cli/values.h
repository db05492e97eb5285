// Reads the values of options. Each function throws InputError, naming `what` and the cure.
#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "sim/observe/timeline.h"

namespace warpsim {

// Each part is without the blanks around it.
std::vector<std::string> split(std::string_view text, std::string_view separators);

u64 parse_number(std::string_view what, std::string_view text, u64 least = 0,
                 u64 most = std::numeric_limits<u32>::max());

// "256", "16,16", "8x8x4"
Dim3 parse_shape(std::string_view what, std::string_view text);

// "100-199" is a hundred cycles; "100" and "100-" have no end.
CycleRange parse_cycles(std::string_view what, std::string_view text);

// "0-3,8": the first and the last of each run.
std::vector<std::array<u64, 2>> parse_runs(std::string_view what, std::string_view text,
                                           std::string_view noun);
// "0-3,8": in order, each once.
std::vector<WarpId> parse_warps(std::string_view what, std::string_view text);

}  // namespace warpsim
