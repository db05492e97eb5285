// Tells from an executable alone whether warpsim can simulate it.
#pragma once

#include <filesystem>

namespace warpsim {

// Throws InputError, with the cure, for a program that would not use warpsim's runtime or whose
// kernels have no PTX. Scripts and programs with no CUDA in them pass: their children, and what
// they load, are checked as they run.
void check_program(const std::filesystem::path& program);

}  // namespace warpsim
