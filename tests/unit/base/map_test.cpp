#include "base/map.h"

#include <map>
#include <random>
#include <vector>

#include <gtest/gtest.h>

#include "base/lru.h"

namespace tenet {
namespace {

using Pairs = std::vector<std::pair<int, int>>;

Pairs pairs_of(const Map<int, int>::Range& range) {
  Pairs pairs;
  for (const auto& [key, value] : range) pairs.emplace_back(key, value);
  return pairs;
}

struct Twin {
  Map<int, int> map;
  std::map<int, int> model;
};

void expect_same(const Twin& twin, int low, int high) {
  ASSERT_EQ(twin.map.size(), twin.model.size());
  ASSERT_EQ(pairs_of(twin.map.all()), Pairs(twin.model.begin(), twin.model.end()));
  const auto range = twin.map.matching([&](int key) { return key <=> std::clamp(key, low, high); });
  const Pairs expected(twin.model.lower_bound(low), twin.model.upper_bound(high));
  ASSERT_EQ(pairs_of(range), expected);
  ASSERT_EQ(pairs_of(range.reversed()), Pairs(expected.rbegin(), expected.rend()));
}

// Any copy may be edited next, and the map grows and shrinks by turns, so that nodes split, empty
// and are shared in every combination.
TEST(Map, EveryCopyAgreesWithStdMap) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    std::mt19937 random(seed);
    const int span = 30 << (2 * (seed % 5));
    const auto pick = [&](size_t count) { return static_cast<int>(random() % count); };
    std::vector<Twin> twins(3);
    for (int step = 0; step < 60; ++step) {
      Twin& twin = twins[pick(3)];
      if (pick(3) == 0) twin = Twin(twins[pick(3)]);
      const bool erasing = step % 20 >= 12;
      const bool in_order = pick(2) == 0;
      for (int key = pick(span), left = pick(span); left > 0; --left) {
        key = in_order ? (key + 1) % span : pick(span);
        ASSERT_EQ(twin.map.find(key) != nullptr, twin.model.contains(key));
        if (erasing) {
          twin.map.erase(key);
          twin.model.erase(key);
        } else {
          twin.map.set(key, twin.model[key] = left);
        }
      }
      const int low = pick(span);
      for (const Twin& each : twins) expect_same(each, low, low + pick(100));
    }
  }
}

TEST(Map, ErasingEverythingFreesTheValues) {
  const auto value = std::make_shared<int>();
  Map<int, std::shared_ptr<int>> map;
  for (int key = 0; key < 5000; ++key) map.set(key * 7 % 5000, value);
  EXPECT_EQ(value.use_count(), 5001);
  for (int key = 0; key < 4999; ++key) map.erase(key);
  EXPECT_EQ(value.use_count(), 2);
  map.erase(4999);
  EXPECT_TRUE(map.all().empty());
  EXPECT_EQ(value.use_count(), 1);
}

TEST(Lru, EvictsTheLeastRecentlyUsedByBytes) {
  Lru<int> cache(25'000);
  cache.insert("a", std::make_shared<int>(1), 10'000);
  cache.insert("b", std::make_shared<int>(2), 10'000);
  EXPECT_EQ(*cache.find("a"), 1);
  cache.insert("c", std::make_shared<int>(3), 10'000);
  cache.insert("too large", std::make_shared<int>(4), 30'000);
  EXPECT_EQ(cache.find("b"), nullptr);
  EXPECT_EQ(cache.find("too large"), nullptr);
  EXPECT_EQ(*cache.find("a"), 1);
  EXPECT_EQ(*cache.find("c"), 3);
}

}  // namespace
}  // namespace tenet
