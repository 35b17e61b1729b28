#include <gtest/gtest.h>

#include "server/signin/channel.h"
#include "server/signin/token_checker.h"
#include "server/signin/turns.h"

namespace tenet::server {
namespace {

bool holds(std::string_view range, std::string_view address) {
  return Network::parse(range).value().contains(address);
}

TEST(Network, MatchesByLeadingBits) {
  EXPECT_TRUE(holds("10.16.0.0/12", "10.31.255.255"));
  EXPECT_FALSE(holds("10.16.0.0/12", "10.32.0.0"));
  EXPECT_TRUE(holds("10.0.0.1", "10.0.0.1"));
  EXPECT_FALSE(holds("10.0.0.1", "10.0.0.0"));
  EXPECT_TRUE(holds("0.0.0.0/0", "192.0.2.1"));
  EXPECT_FALSE(holds("0.0.0.0/0", "2001:db8::1"));
  EXPECT_TRUE(holds("2001:db8::/33", "2001:db8:7fff::1"));
  EXPECT_FALSE(holds("2001:db8::/33", "2001:db8:8000::1"));
  for (const char* bad : {"", "proxy", "10.0.0.0/", "10.0.0.0/33", "::/129", "10.0.0/8"}) {
    EXPECT_FALSE(Network::parse(bad)) << bad;
  }
}

TEST(Channel, IsPrivateOnLoopbackOrWithTls) {
  const auto is_private = [](const http::Request& request) {
    return channel_of(request, {}).is_private();
  };
  EXPECT_TRUE(is_private({.peer_address = "127.0.0.2"}));
  EXPECT_TRUE(is_private({.peer_address = "::1"}));
  EXPECT_TRUE(is_private({.peer_address = "192.0.2.1", .is_tls = true}));
  EXPECT_FALSE(is_private({.peer_address = "192.0.2.1"}));
  EXPECT_FALSE(is_private(
      {.forwarded_for = "127.0.0.1", .forwarded_proto = "https", .peer_address = "192.0.2.1"}));
}

TEST(Channel, BelievesProxiesAsFarAsTheFirstStranger) {
  const std::array proxies = {Network::parse("10.0.0.0/8").value()};
  const auto address = [&](const char* hops) {
    const http::Request request{.forwarded_for = hops, .peer_address = "10.0.0.1"};
    return std::string(channel_of(request, proxies).address);
  };
  EXPECT_EQ(address(""), "10.0.0.1");
  EXPECT_EQ(address("127.0.0.1, 192.0.2.1,10.0.0.2"), "192.0.2.1");
  EXPECT_EQ(address("192.0.2.1:4711"), "192.0.2.1");
  EXPECT_EQ(address("[2001:db8::1]:4711"), "2001:db8::1");
  EXPECT_EQ(address("2001:db8::1"), "2001:db8::1");
  EXPECT_EQ(address("::ffff:192.0.2.1"), "192.0.2.1");
  EXPECT_EQ(address("192.0.2.1, unknown"), "10.0.0.1");
}

TEST(ProviderUrl, IsHttpsOrLoopback) {
  for (const char* good : {"https://id.test/keys", "http://127.0.0.1:8080/k", "http://localhost"}) {
    EXPECT_TRUE(check_provider_url(good)) << good;
  }
  for (const char* bad : {"http://id.test/keys", "http://localhost:1@id.test/", "ftp://localhost",
                          "http://id.test#.localhost", "id.test"}) {
    EXPECT_FALSE(check_provider_url(bad)) << bad;
  }
}

TEST(Turns, AlternateAtEveryLevelAndShedFromTheLongest) {
  Turns<Turns<Line<int>>> queue;
  for (int item = 1; item <= 4; ++item) queue.add("busy", "admin", item);
  queue.add("busy", "meter", 5);
  queue.add("quiet", "admin", 6);
  EXPECT_EQ(queue.take_surplus(), 1);
  std::vector<int> order;
  while (queue.size() > 0) order.push_back(queue.take_next());
  EXPECT_EQ(order, std::vector({2, 6, 5, 3, 4}));
}

}  // namespace
}  // namespace tenet::server
