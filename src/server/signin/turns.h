// Queues that take turns, so that a long one delays nobody but its own members.
#pragma once

#include <algorithm>
#include <deque>
#include <list>
#include <string>
#include <unordered_map>

namespace tenet::server {

template <class Item>
class Line {
 public:
  [[nodiscard]] size_t size() const { return items_.size(); }
  void add(Item item) { items_.push_back(std::move(item)); }
  Item take_next() {
    Item item = std::move(items_.front());
    items_.pop_front();
    return item;
  }
  Item take_surplus() { return take_next(); }

 private:
  std::deque<Item> items_;
};

// `Queue` is a Line, or Turns again. `add` takes one key for each level, then the item.
template <class Queue>
class Turns {
 public:
  [[nodiscard]] size_t size() const { return size_; }

  template <class... Rest>
  void add(const std::string& key, Rest&&... rest) {
    const auto [place, is_new] = places_.try_emplace(key);
    if (is_new) place->second = lanes_.insert(lanes_.end(), Lane{key});
    place->second->queue.add(std::forward<Rest>(rest)...);
    ++size_;
  }

  // For these two there must be an item.
  auto take_next() {
    const auto lane = lanes_.begin();
    lanes_.splice(lanes_.end(), lanes_, lane);
    return taken(lane, lane->queue.take_next());
  }
  // One of the longest queue, to make room.
  auto take_surplus() {
    const auto lane =
        std::ranges::max_element(lanes_, {}, [](const Lane& each) { return each.queue.size(); });
    return taken(lane, lane->queue.take_surplus());
  }

 private:
  struct Lane {
    std::string key;
    Queue queue;
  };
  using Place = typename std::list<Lane>::iterator;

  template <class Item>
  Item taken(Place lane, Item item) {
    --size_;
    if (lane->queue.size() == 0) {
      places_.erase(lane->key);
      lanes_.erase(lane);
    }
    return item;
  }

  std::list<Lane> lanes_;
  std::unordered_map<std::string, Place> places_;
  size_t size_ = 0;
};

}  // namespace tenet::server
