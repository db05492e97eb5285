#include "frontend/cuda/parent_link.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "frontend/cuda/launcher/channel.h"

namespace warpsim {
namespace {

struct Inheritance {
  std::string channel = environment_variable(kChannelVariable);
  std::string settings = environment_variable(kSettingsVariable);
};

const Inheritance& inheritance() {
  static const auto* const inherited = new Inheritance;
  return *inherited;
}

// Before the program can change its environment.
[[gnu::constructor]] void read_environment() { inheritance(); }

[[noreturn]] void give_up(const std::string& reason) {
  std::fprintf(stderr, "warpsim: error: %s\n", reason.c_str());
  std::fflush(nullptr);
  std::_Exit(2);
}

LaunchCount send(std::string_view message) {
  const std::string& channel = inheritance().channel;
  if (channel.empty()) {
    give_up("this program loaded warpsim's CUDA runtime; start it with 'warpsim run PROGRAM'");
  }
  if (const std::optional<LaunchCount> answer = send_message(channel, message)) return *answer;
  give_up("cannot reach the warpsim that started this program: " +
          std::generic_category().message(errno) +
          "; a script must wait for its CUDA programs, and run them as the same user");
}

}  // namespace

Settings join_parent() {
  const LaunchCount earlier_launches = send(kGreeting);
  Settings settings = decode_settings(inheritance().settings);
  if (settings.follow && settings.follow->launch < earlier_launches) settings.follow.reset();
  if (settings.follow) settings.follow->launch -= earlier_launches;
  if (settings.timeline && settings.timeline->launch < earlier_launches) settings.timeline.reset();
  if (settings.timeline) settings.timeline->launch -= earlier_launches;
  if (settings.detail && settings.detail->launch) {
    *settings.detail->launch -= earlier_launches;  // one that is over wraps round, out of reach
  }
  return settings;
}

void tell_parent(const Record& record) {
  send(encode(record));
  if (!std::holds_alternative<WarpHistory>(record)) return;
  // The debugger has all that it needs, and the rest of the program may be long, or endless.
  std::fflush(stdout);
  std::_Exit(0);
}

}  // namespace warpsim
