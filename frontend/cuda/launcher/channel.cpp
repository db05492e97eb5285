#include "frontend/cuda/launcher/channel.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>

namespace warpsim {
namespace {

// Names are in Linux's abstract space, after a leading NUL, so there is no file to clean up.
constexpr socklen_t kNameOffset = offsetof(sockaddr_un, sun_path) + 1;

sockaddr* generic(sockaddr_un& address) { return reinterpret_cast<sockaddr*>(&address); }

bool send_all(const Descriptor& connection, std::string_view data) {
  while (!data.empty()) {
    const ssize_t count = uninterrupted(
        [&] { return send(connection.get(), data.data(), data.size(), MSG_NOSIGNAL); });
    if (count < 0) return false;
    data.remove_prefix(count);
  }
  return true;
}

bool is_from_this_user(const Descriptor& connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == geteuid();
}

}  // namespace

ChannelListener::ChannelListener()
    : socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
  sockaddr_un address{.sun_family = AF_UNIX};
  socklen_t size = sizeof address;
  // Binding to no name makes the kernel choose a free one.
  if (!socket_ || bind(socket_.get(), generic(address), sizeof address.sun_family) != 0 ||
      listen(socket_.get(), SOMAXCONN) != 0 ||
      getsockname(socket_.get(), generic(address), &size) != 0) {
    fail_to("open a local socket for the program's reports");
  }
  name_.assign(&address.sun_path[1], size - kNameOffset);
}

void ChannelListener::serve(const std::function<LaunchCount(std::string_view)>& handle) const {
  const Descriptor connection(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
  if (!connection || !is_from_this_user(connection)) return;
  std::string message = connection.read_all();
  if (!message.ends_with('\n')) return;
  message.pop_back();
  const LaunchCount answer = handle(message);
  send_all(connection, {reinterpret_cast<const char*>(&answer), sizeof answer});
}

std::optional<LaunchCount> send_message(const std::string& channel, std::string_view message) {
  sockaddr_un address{.sun_family = AF_UNIX};
  const socklen_t size =
      kNameOffset + channel.copy(&address.sun_path[1], sizeof address.sun_path - 1);
  const Descriptor connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!connection ||
      uninterrupted([&] { return connect(connection.get(), generic(address), size); }) != 0 ||
      !send_all(connection, std::string(message) + '\n') ||
      shutdown(connection.get(), SHUT_WR) != 0) {
    return std::nullopt;
  }
  LaunchCount answer = 0;
  const ssize_t count =
      uninterrupted([&] { return recv(connection.get(), &answer, sizeof answer, MSG_WAITALL); });
  if (count == sizeof answer) return answer;
  if (count >= 0) errno = ECONNRESET;
  return std::nullopt;
}

}  // namespace warpsim
