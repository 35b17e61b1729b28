// An ordered map whose copies share structure: copying is O(1), and an edit copies only the path to
// one leaf. It is a B+tree with no rebalancing on erase; empty nodes are dropped.
//
// Any number of threads may read or copy one Map; editing needs sole use of that Map object, but
// not of its copies. Editing invalidates the pointers and ranges that the edited object gave out.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <compare>
#include <cstdint>
#include <memory>
#include <utility>
#include <variant>

#include "base/prefetch.h"

namespace tenet {

template <class Key, class Value>
class Map {
  // Just under a power of two, so that a node and its header fit the allocator's size classes.
  static constexpr size_t fan_out = 29;

  struct Node {
    uint64_t owner = 0;  // The one Map that may edit this node in place.
    bool is_leaf = false;
    size_t size = 0;
    // In a branch, keys[i] is at most every key under child i, and keys[0] is not consulted.
    std::array<Key, fan_out> keys{};
  };
  using NodePtr = std::shared_ptr<Node>;
  template <class Item>
  struct NodeOf : Node {
    std::array<Item, fan_out> items{};
  };
  using Leaf = NodeOf<Value>;
  using Branch = NodeOf<NodePtr>;

  struct Place {
    const Leaf* leaf = nullptr;
    size_t index = 0;

    [[nodiscard]] const Key& key() const { return leaf->keys[index]; }
  };

 public:
  struct Entry {
    const Key& key;
    const Value& value;
  };

  // A run of entries in one direction; its own iterator.
  class Range {
   public:
    Range() = default;

    [[nodiscard]] bool empty() const { return at_.leaf == nullptr; }
    Entry operator*() const { return {at_.key(), at_.leaf->items[at_.index]}; }
    Range& operator++() {
      const Key& key = at_.key();
      if (at_.leaf == last_.leaf && at_.index == last_.index) {
        at_ = {};
      } else if (ascending_) {
        if (++at_.index == at_.leaf->size) at_ = first_after(root_, AtMost<Key>{key});
      } else if (at_.index-- == 0) {
        at_ = last_within(root_, Below<Key>{key});
      }
      return *this;
    }

    [[nodiscard]] Range reversed() const {
      if (empty()) return {};
      Range other(root_, last_, at_);
      other.ascending_ = !ascending_;
      return other;
    }

    [[nodiscard]] Range begin() const { return *this; }
    [[nodiscard]] std::monostate end() const { return {}; }
    bool operator==(std::monostate) const { return empty(); }

   private:
    friend Map;
    Range(const Node* root, Place first, Place last) : root_(root), at_(first), last_(last) {}

    const Node* root_ = nullptr;
    Place at_;
    Place last_;
    bool ascending_ = true;
  };

  Map() = default;
  Map(const Map& other) : root_(other.root_), size_(other.size_) {
    other.owner_.store(0, std::memory_order_relaxed);  // Its nodes are shared from now on.
  }
  Map(Map&& other) noexcept { swap(other); }
  Map& operator=(Map other) noexcept {
    swap(other);
    return *this;
  }
  ~Map() = default;

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  // `Probe` is Key, or anything that orders against it.
  template <class Probe = Key>
  [[nodiscard]] const Value* find(const Probe& key) const {
    const Place place = root_ == nullptr ? Place{} : last_within(root_.get(), AtMost<Probe>{key});
    return place.leaf == nullptr || place.key() < key ? nullptr : &place.leaf->items[place.index];
  }
  // The run of keys for which `order(key)`, a three-way comparison with what is sought, is zero.
  template <class Order>
  [[nodiscard]] Range matching(const Order& order) const {
    const auto before = [&](const Key& key) { return std::is_lt(order(key)); };
    const auto within = [&](const Key& key) { return std::is_lteq(order(key)); };
    const Node* root = root_.get();
    const Place low = root == nullptr ? Place{} : first_after(root, before);
    if (low.leaf == nullptr || !within(low.key())) return {};
    // Most ranges end in the leaf where they start.
    const bool ends_here = !within(low.leaf->keys[low.leaf->size - 1]);
    return {root, low, last_within(ends_here ? low.leaf : root, within)};
  }
  [[nodiscard]] Range all() const {
    return matching([](const Key&) { return std::strong_ordering::equal; });
  }

  // Setting keys in ascending order is the bulk build: it searches nothing and fills each leaf.
  void set(Key key, Value value = {}) {
    if (root_ == nullptr) root_ = make_node<Leaf>();
    NodePtr right = insert(root_, key, value);
    if (right == nullptr) return;
    const auto branch = make_node<Branch>();
    branch->size = 2;
    branch->keys[1] = right->keys[0];
    branch->items[0] = std::move(root_);
    branch->items[1] = std::move(right);
    root_ = branch;
  }

  void erase(const Key& key) {
    if (find(key) == nullptr) return;
    remove(root_, key);
    --size_;
    while (!root_->is_leaf && root_->size == 1) root_ = NodePtr(as<Branch>(*root_).items[0]);
    if (size_ == 0) root_ = nullptr;
  }

 private:
  // Predicates that hold for a leading run of the keys.
  template <class Probe>
  struct Below {
    const Probe& bound;
    bool operator()(const Key& key) const { return key < bound; }
  };
  template <class Probe>
  struct AtMost {
    const Probe& bound;
    bool operator()(const Key& key) const { return !(bound < key); }
  };

  template <class Kind>
  static const Kind& as(const Node& node) {
    return static_cast<const Kind&>(node);
  }

  // In a leaf, how many keys lead; in a branch, the child in which the leading run ends.
  template <class Leading>
  static size_t boundary(const Node& node, const Leading& leading) {
    // Leaves are too many to stay in the cache.
    if (node.is_leaf) prefetch(&node, sizeof(Leaf));
    const Key* first = node.keys.data() + (node.is_leaf ? 0 : 1);
    return std::partition_point(first, node.keys.data() + node.size, leading) - first;
  }

  template <class Leading>
  static Place first_after(const Node* node, const Leading& leading) {
    const size_t at = boundary(*node, leading);
    if (node->is_leaf) return at < node->size ? Place{&as<Leaf>(*node), at} : Place{};
    const auto& children = as<Branch>(*node).items;
    const Place place = first_after(children[at].get(), leading);
    if (place.leaf != nullptr || at + 1 == node->size) return place;
    return first_after(children[at + 1].get(), leading);
  }

  template <class Leading>
  static Place last_within(const Node* node, const Leading& leading) {
    const size_t at = boundary(*node, leading);
    if (node->is_leaf) return at > 0 ? Place{&as<Leaf>(*node), at - 1} : Place{};
    const auto& children = as<Branch>(*node).items;
    const Place place = last_within(children[at].get(), leading);
    if (place.leaf != nullptr || at == 0) return place;
    return last_within(children[at - 1].get(), leading);
  }

  uint64_t owner() {
    static std::atomic<uint64_t> last_owner;
    if (owner_.load(std::memory_order_relaxed) == 0) owner_ = ++last_owner;
    return owner_.load(std::memory_order_relaxed);
  }

  template <class Kind>
  std::shared_ptr<Kind> make_node() {
    auto node = std::make_shared<Kind>();
    node->owner = owner();
    node->is_leaf = std::is_same_v<Kind, Leaf>;
    return node;
  }

  template <class Kind>
  Kind& editable(NodePtr& node) {
    if (node->owner != owner()) {
      node = std::make_shared<Kind>(as<Kind>(*node));
      node->owner = owner();
    }
    return static_cast<Kind&>(*node);
  }

  // Returns the new right half if `node` had to split.
  NodePtr insert(NodePtr& node, Key& key, Value& value) {
    const size_t skipped = node->is_leaf ? 0 : 1;
    const bool goes_last = node->size <= skipped || node->keys[node->size - 1] < key;
    const size_t at = goes_last ? node->size - skipped : boundary(*node, AtMost<Key>{key});
    if (!node->is_leaf) {
      auto& branch = editable<Branch>(node);
      NodePtr right = insert(branch.items[at], key, value);
      if (right == nullptr) return nullptr;
      Key first = right->keys[0];
      return put(branch, at + 1, first, right);
    }
    auto& leaf = editable<Leaf>(node);
    if (!goes_last && at > 0 && !(leaf.keys[at - 1] < key)) {
      leaf.items[at - 1] = std::move(value);
      return nullptr;
    }
    ++size_;
    return put(leaf, at, key, value);
  }

  template <class Item>
  NodePtr put(NodeOf<Item>& node, size_t at, Key& key, Item& item) {
    if (node.size < fan_out) {
      open_gap(node.keys.data(), node.size, at) = std::move(key);
      open_gap(node.items.data(), node.size, at) = std::move(item);
      ++node.size;
      return nullptr;
    }
    const size_t kept = node.is_leaf && at == fan_out ? fan_out : fan_out / 2;
    const auto right = make_node<NodeOf<Item>>();
    for (size_t from = kept; from < fan_out; ++from) {
      right->keys[from - kept] = std::exchange(node.keys[from], Key{});
      right->items[from - kept] = std::exchange(node.items[from], Item{});
    }
    right->size = fan_out - kept;
    node.size = kept;
    if (at <= kept && kept < fan_out) {
      put(node, at, key, item);
    } else {
      put(*right, at - kept, key, item);
    }
    return right;
  }

  template <class Item>
  static Item& open_gap(Item* items, size_t size, size_t at) {
    std::move_backward(items + at, items + size, items + size + 1);
    return items[at];
  }

  void remove(NodePtr& node, const Key& key) {
    const size_t at = boundary(*node, AtMost<Key>{key});
    if (node->is_leaf) return drop(editable<Leaf>(node), at - 1);
    auto& branch = editable<Branch>(node);
    remove(branch.items[at], key);
    if (branch.items[at]->size == 0) drop(branch, at);
  }

  template <class Item>
  static void drop(NodeOf<Item>& node, size_t at) {
    for (--node.size; at < node.size; ++at) {
      node.keys[at] = std::move(node.keys[at + 1]);
      node.items[at] = std::move(node.items[at + 1]);
    }
    node.keys[at] = Key{};
    node.items[at] = Item{};
  }

  void swap(Map& other) noexcept {
    std::swap(root_, other.root_);
    std::swap(size_, other.size_);
    owner_ = other.owner_.exchange(owner_);
  }

  NodePtr root_;
  size_t size_ = 0;
  mutable std::atomic<uint64_t> owner_ = 0;
};

template <class Key>
using Set = Map<Key, std::monostate>;

}  // namespace tenet
