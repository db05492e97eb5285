#include "frontend/host/keeper.h"

#include <sys/wait.h>
#include <unistd.h>

#include <ctime>

#include "frontend/host/platform.h"

namespace warpsim {
namespace {

// After a normal end, for the likes of `tee` to write their last.
constexpr int kGraceSteps = 100;
constexpr timespec kGraceStep{.tv_nsec = 10'000'000};

// Another's pipe or socket must not stay open because of this process.
void close_all_but(int kept) {
  dup2(kept, STDIN_FILENO);
  close_descriptors_from(STDIN_FILENO + 1);
}

int wait_for(pid_t child, pid_t owner) {
  sigset_t all;
  sigfillset(&all);
  while (true) {
    siginfo_t info{};
    const int signal = sigwaitinfo(&all, &info);
    if (signal == SIGCHLD) {
      int status = 0;
      for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (ended == child) return status;
      }
    } else if (getppid() != owner || (signal == kDismissalSignal && info.si_pid == owner)) {
      kill(child, SIGKILL);
    } else if (signal > 0 && info.si_pid == owner) {
      kill(child, signal);  // what others send to the whole group has reached the child already
    } else if (signal > 0 && info.si_pid == child) {
      kill(owner, signal);  // it was meant for the child's parent
    }
  }
}

}  // namespace

void become_keeper(pid_t owner) {
  rename_process("child-keeper");  // so that `killall warpsim` leaves it to its work
  adopt_orphans();
  ask_for_signal_at_parents_end(kDismissalSignal);
  if (getppid() != owner) _exit(1);
}

void keep(pid_t child, pid_t owner, int status_descriptor) {
  close_all_but(status_descriptor);
  const int status = wait_for(child, owner);
  int grace = WIFEXITED(status) ? kGraceSteps : 0;
  while (const pid_t orphan = find_child_in_session()) {
    if (waitpid(orphan, nullptr, WNOHANG) > 0) continue;
    if (grace-- > 0) {
      nanosleep(&kGraceStep, nullptr);
    } else if (kill(orphan, SIGKILL) == 0) {
      waitpid(orphan, nullptr, 0);
    } else {
      break;  // it is another user's
    }
  }
  _exit(write(STDIN_FILENO, &status, sizeof status) > 0 ? 0 : 1);
}

}  // namespace warpsim
