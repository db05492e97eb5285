// Starts another program, with no shell, and waits for it.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "frontend/host/system.h"

namespace warpsim {

using Environment = std::map<std::string, std::string>;

struct Command {
  std::filesystem::path program;
  std::vector<std::string> arguments;
  Environment environment;       // on top of warpsim's own
  std::filesystem::path output;  // takes standard output and error; if empty, both are warpsim's
  int standard_input = -1, standard_output = -1;  // descriptors that take their place, if given
};

// A name with no slash is a file in the current folder or, failing that, on PATH. Throws InputError
// unless it can be run.
std::filesystem::path locate_program(const std::filesystem::path& program);

struct Ending {
  int status = 0;  // as a shell gives it: 128 plus the signal, if there was one
  int signal = 0;
  int interruption = 0;  // a signal that asked warpsim to end meanwhile
};

// Thrown to end warpsim in good order, when a signal has asked for it.
struct Interrupted {
  int exit_status = 0;  // 128 plus the signal's number
};

class SignalRelay;

// While it lives, a signal that asks warpsim to end goes to the child instead, so that warpsim can
// still report. Neither the child nor what it starts outlives this object, or warpsim (keeper.h).
class Process {
 public:
  // Throws InputError if the program cannot be started.
  explicit Process(const Command& command);
  ~Process();

  // Readable once the child has ended.
  int end_descriptor() const { return ended_.get(); }

  // Call it once.
  Ending wait();

 private:
  pid_t keeper_ = 0;
  Descriptor ended_;
  std::unique_ptr<SignalRelay> relay_;
};

}  // namespace warpsim
