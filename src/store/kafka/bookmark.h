// How far a node has read the topic, and what it has seen of its writers.
#pragma once

#include "store/kafka/own_values.h"

namespace tenet::store {

// The last record read. A topic that holds another at this offset is not the same topic.
struct Anchor {
  int64_t offset = -1;
  int64_t time_ms = 0;
  int64_t bytes = 0;

  bool operator==(const Anchor&) const = default;
};

struct Bookmark {
  std::string cluster;   // Kafka's ID.
  std::string topic;     // Empty until the topic has been read once.
  int64_t position = 0;  // Everything before this offset has been read.
  Anchor anchor;
  Primary primary;
  int64_t primary_offset = -1;  // Where the last batch ended.
  int64_t skipped = 0;          // Records that were unreadable or rejected.
  int64_t current_at_ms = 0;    // When the node last knew that it had read everything.

  // The checkpoint does not keep the rest, which are offsets but for the first.
  std::string mark;  // Of the last record that had one.
  int64_t last_change_of_mark = -1;
  int64_t earlier_primary_offset = -1;  // Where the last batch of the term before ended.
  int64_t last_foreign = -1;            // Data with no mark.
  int64_t last_skipped = -1;
};

constexpr auto members_of(api::Of<Anchor>) {
  using api::Member;
  return std::tuple{Member{"offset", &Anchor::offset}, Member{"time", &Anchor::time_ms},
                    Member{"bytes", &Anchor::bytes}};
}

constexpr auto members_of(api::Of<Bookmark>) {
  using api::Member;
  return std::tuple{
      Member{"cluster", &Bookmark::cluster},   Member{"topic", &Bookmark::topic},
      Member{"position", &Bookmark::position}, Member{"anchor", &Bookmark::anchor},
      Member{"primary", &Bookmark::primary},   Member{"primaryOffset", &Bookmark::primary_offset},
      Member{"skipped", &Bookmark::skipped},   Member{"currentAt", &Bookmark::current_at_ms}};
}

}  // namespace tenet::store
