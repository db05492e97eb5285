// All that warpsim needs beyond POSIX, except to run and record CUDA programs. A port defines
// these; Linux's are in frontend/cuda/launcher/linux_platform.cpp.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <filesystem>

#include "frontend/host/system.h"
#include "isa/types.h"

namespace warpsim {

std::filesystem::path own_program();

// The bytes that this process could still touch, within a container's or a batch job's limit.
u64 free_host_memory();

// A file that vanishes however this process ends, unless it is given a name. None where the file
// system has no such files.
Descriptor open_nameless_file(const std::filesystem::path& folder, mode_t mode);
bool name_file(const Descriptor& file, const std::filesystem::path& name);

// The rest allocate nothing, so a signal handler, or a fork before its exec, may call them.

bool was_sent_by_terminal(const siginfo_t& signal);
void ask_for_signal_at_parents_end(int signal);
void rename_process(const char* name);
void close_descriptors_from(int first);
// Descendants whose parents end become children of this process.
void adopt_orphans();
// A child with the same getsid() as this process, or 0. It is not reaped, so its id is safe to use.
pid_t find_child_in_session();

}  // namespace warpsim
