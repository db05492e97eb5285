// The channel from a program to warpsim.
#include "frontend/cuda/launcher/channel.h"

#include <gtest/gtest.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <thread>

namespace warpsim {
namespace {

// Answers 7.
std::optional<std::string> receive(const ChannelListener& listener) {
  pollfd waiting{listener.descriptor(), POLLIN};
  poll(&waiting, 1, -1);
  std::optional<std::string> received;
  listener.serve([&](std::string_view message) {
    received = message;
    return 7;
  });
  return received;
}

TEST(Channel, CarriesAMessageLargerThanASocketsBufferAndItsAnswer) {
  const ChannelListener listener;
  const std::string message(4 << 20, 'x');
  std::optional<LaunchCount> answer;
  std::thread sender([&] { answer = send_message(listener.name(), message); });
  EXPECT_TRUE(receive(listener) == message);
  sender.join();
  EXPECT_EQ(answer, 7);
}

TEST(Channel, DropsAMessageThatWasCutShort) {
  const ChannelListener listener;
  sockaddr_un address{};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  ASSERT_EQ(getsockname(listener.descriptor(), generic, &size), 0);
  {
    const Descriptor connection(socket(AF_UNIX, SOCK_STREAM, 0));
    ASSERT_EQ(connect(connection.get(), generic, size), 0);
    ASSERT_EQ(send(connection.get(), "{\"laun", 6, 0), 6);
  }
  EXPECT_EQ(receive(listener), std::nullopt);
}

TEST(Channel, TellsTheSenderWhenTheListenerHasGone) {
  const std::string name = ChannelListener().name();
  EXPECT_EQ(send_message(name, kGreeting), std::nullopt);
}

}  // namespace
}  // namespace warpsim
