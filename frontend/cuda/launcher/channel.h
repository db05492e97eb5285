// How records travel from a simulated program, and its children, to warpsim.
//
// Each message has a connection of its own to a local socket whose name is in the environment, so
// a program may close descriptors and fork at will. The sender waits until the message has been
// handled: a crash loses nothing, and reports keep their order with the program's own output.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "frontend/host/system.h"
#include "isa/types.h"

namespace warpsim {

constexpr const char* kChannelVariable = "WARPSIM_CHANNEL";
constexpr const char* kSettingsVariable = "WARPSIM_SETTINGS";

// A message is an encoded record, or this from a process that starts to use CUDA.
constexpr std::string_view kGreeting = "hello";

// The answer to every message: the number of launches so far, in all processes.
using LaunchCount = u64;

class ChannelListener {
 public:
  ChannelListener();

  const std::string& name() const { return name_; }
  // Readable when a message waits.
  int descriptor() const { return socket_.get(); }

  // Handles one message, if one waits. Drops one that was cut short or is another user's.
  void serve(const std::function<LaunchCount(std::string_view message)>& handle) const;

 private:
  Descriptor socket_;
  std::string name_;
};

// Empty, with errno set, if nobody listens.
std::optional<LaunchCount> send_message(const std::string& channel, std::string_view message);

}  // namespace warpsim
