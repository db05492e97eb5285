#include "frontend/host/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>

#include "frontend/host/keeper.h"
#include "frontend/host/platform.h"
#include "isa/diagnostics.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;

constexpr std::array kEndingSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

std::atomic<pid_t> relay_target = 0;
std::atomic<int> relayed_signal = 0;

void relay(int signal, siginfo_t* info, void* /*context*/) {
  relayed_signal = signal;
  // What the terminal sends has reached the child too.
  const bool from_terminal = was_sent_by_terminal(*info) && signal != SIGHUP;
  if (const pid_t target = relay_target; target > 0 && !from_terminal) kill(target, signal);
}

// Holds signals back while a child is born and cannot yet be sent them.
class SignalPause {
 public:
  SignalPause() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  ~SignalPause() { resume(); }
  void resume() const { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

// A list of strings as execve takes it.
class CStrings {
 public:
  explicit CStrings(std::vector<std::string> strings) : strings_(std::move(strings)) {
    for (std::string& string : strings_) pointers_.push_back(string.data());
    pointers_.push_back(nullptr);
  }
  char* const* get() const { return pointers_.data(); }

 private:
  std::vector<std::string> strings_;
  std::vector<char*> pointers_;
};

std::vector<std::string> words_of(const Command& command) {
  std::vector<std::string> words{command.program};
  words.insert(words.end(), command.arguments.begin(), command.arguments.end());
  return words;
}

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!command.environment.contains(name)) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : command.environment) entries.push_back(name + '=' += value);
  return entries;
}

// Runs between fork and exec, where nothing may allocate. Returns only if it fails.
void become(const Command& command, const CStrings& words, const CStrings& environment,
            pid_t parent) {
  ask_for_signal_at_parents_end(SIGKILL);
  if (getppid() != parent) return;
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_DFL);
  if (!command.output.empty()) {
    const int output = open(command.output.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (output < 0 || dup2(output, STDOUT_FILENO) < 0 || dup2(output, STDERR_FILENO) < 0) return;
  }
  if (command.standard_input >= 0 && dup2(command.standard_input, STDIN_FILENO) < 0) return;
  if (command.standard_output >= 0 && dup2(command.standard_output, STDOUT_FILENO) < 0) return;
  execve(command.program.c_str(), words.get(), environment.get());
}

struct Pipe {
  explicit Pipe(const std::string& action) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to(action);
    reading = Descriptor(ends[0]);
    writing = Descriptor(ends[1]);
  }

  Descriptor reading, writing;
};

// Empty if the pipe is closed with nothing in it.
std::optional<int> read_number(const Descriptor& pipe) {
  int number = 0;
  if (uninterrupted([&] { return read(pipe.get(), &number, sizeof number); }) <= 0)
    return std::nullopt;
  return number;
}

std::string why_not_started(int error) {
  if (error == ENOEXEC) return "it is neither a program for this machine nor a script with #!";
  if (error == ENOENT) return "it, or the interpreter that it names, does not exist";
  return std::generic_category().message(error);
}

}  // namespace

fs::path locate_program(const fs::path& program) {
  std::error_code ignored;
  fs::path file = program.has_parent_path() ? program : "." / program;
  if (!program.has_parent_path() && !fs::is_regular_file(file, ignored)) {
    file = find_on_path(program).value_or(file);
  }
  if (is_executable(file)) return file;
  const char* fault = "it is not executable; 'chmod +x' makes it so";
  if (file.extension() == ".wsrec") fault = "it is a recording; 'warpsim diff' replays one";
  if (file.extension() == ".py") fault = "it needs an interpreter; put python3 before it";
  if (file.extension() == ".cpp" || file.extension() == ".c")
    fault = "it is source code; compile it first, or give it the ending .cu";
  if (fs::is_directory(file, ignored)) fault = "it is a folder";
  if (!fs::exists(file, ignored)) fault = "there is no such file";
  throw InputError(fmt::format("cannot run {}: {}", program.string(), fault));
}

// With several children at once, the first gets the signals.
class SignalRelay {
 public:
  explicit SignalRelay(pid_t target) {
    pid_t none = 0;
    if (!relay_target.compare_exchange_strong(none, target)) return;
    relayed_signal = 0;
    struct sigaction action{};
    action.sa_sigaction = relay;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    for (const int signal : kEndingSignals) sigaction(signal, &action, &before_[signal]);
  }
  ~SignalRelay() {
    for (const auto& [signal, action] : before_) sigaction(signal, &action, nullptr);
    if (!before_.empty()) relay_target = 0;
  }

 private:
  std::map<int, struct sigaction> before_;
};

Process::Process(const Command& command) {
  const std::string action = "start " + command.program.string();
  const CStrings words(words_of(command));
  const CStrings environment(environment_of(command));
  Pipe failure(action);  // a successful exec closes it; a failed one sends its errno through it
  Pipe status(action);

  std::signal(SIGCHLD, SIG_DFL);  // if it came to us ignored, the exit status would be lost
  const SignalPause pause;
  const pid_t owner = getpid();
  keeper_ = fork();
  if (keeper_ < 0) fail_to(action);
  if (keeper_ == 0) {
    become_keeper(owner);
    const pid_t keeper = getpid();
    const pid_t child = fork();
    if (child > 0) keep(child, owner, status.writing.get());
    if (child == 0) {
      pause.resume();
      become(command, words, environment, keeper);
    }
    const int error = errno;
    _exit(write(failure.writing.get(), &error, sizeof error) > 0 ? 127 : 126);
  }

  failure.writing = Descriptor();
  if (const std::optional<int> error = read_number(failure.reading)) {
    waitpid(keeper_, nullptr, 0);
    throw InputError("cannot " + action + ": " + why_not_started(*error));
  }
  ended_ = std::move(status.reading);
  relay_ = std::make_unique<SignalRelay>(keeper_);
}

Process::~Process() {
  if (keeper_ == 0) return;
  kill(keeper_, kDismissalSignal);
  wait();
}

Ending Process::wait() {
  const std::optional<int> reported = read_number(ended_);
  // The keeper is reaped last, so that its id cannot pass to another process while we use it.
  relay_.reset();
  int keepers = 0;
  uninterrupted([&] { return waitpid(keeper_, &keepers, 0); });
  keeper_ = 0;
  const int status = reported.value_or(keepers);
  if (WIFSIGNALED(status)) return {128 + WTERMSIG(status), WTERMSIG(status), relayed_signal};
  return {WEXITSTATUS(status), 0, relayed_signal};
}

}  // namespace warpsim
