// Runs a CUDA program on warpsim's runtime.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "frontend/session/session.h"

namespace warpsim {

// Gives `sink` each record as the program and its children make it, and returns the program's exit
// status, or 128 plus the signal that ended it. A name with no slash is a file in the current
// folder or, failing that, on PATH. Throws InputError if the program cannot be simulated. A
// descriptor, if given, takes the place of its standard output.
int run_program(const std::filesystem::path& program, std::span<const std::string> arguments,
                const Settings& settings, const RecordSink& sink, int standard_output = -1);

}  // namespace warpsim
