#include "store/kafka/arrivals.h"

#include <deque>
#include <future>

#include "store/kafka/clients.h"

namespace tenet::store {
namespace {

using namespace std::chrono_literals;

constexpr size_t records_per_part = 512;
constexpr size_t parts_under_way = 4;
constexpr size_t parts_per_call = 128;

struct Item {
  kafka::Record record;
  Arrival arrival;
  Result<Decoded> decoded;
};

using Part = std::vector<Item>;

Result<Part> poll_part(kafka::Consumer& consumer, kafka::milliseconds wait) {
  Part part;
  while (part.size() < records_per_part) {
    TENET_ASSIGN(std::optional<kafka::Record> record, consumer.poll(part.empty() ? wait : 0ms));
    if (!record) break;
    part.push_back({std::move(*record)});
  }
  return part;
}

Part decode_part(Part part, std::string_view cluster_key) {
  for (Item& item : part) {
    item.arrival = arrival_of(item.record);
    item.decoded = decode(item.arrival, cluster_key);
  }
  return part;
}

Status take_part(Part part, Replay& replay) {
  for (Item& item : part) {
    TENET_TRY(item.decoded);
    TENET_TRY(replay.take(item.arrival, *item.decoded));
  }
  return {};
}

}  // namespace

Status take_arrivals(kafka::Consumer& consumer, const kafka::Position& assigned,
                     std::string_view cluster_key, Replay& replay) {
  std::deque<std::future<Part>> coming;
  bool is_last = false;
  for (size_t count = 1; !is_last; ++count) {
    TENET_ASSIGN(Part part, poll_part(consumer, count == 1 ? 100ms : 0ms));
    is_last = part.size() < records_per_part || count == parts_per_call;
    // The last part, which as a rule is the only one, needs no other thread.
    coming.push_back(std::async(is_last ? std::launch::deferred : std::launch::async, decode_part,
                                std::move(part), cluster_key));
    for (; coming.size() > (is_last ? 0 : parts_under_way); coming.pop_front()) {
      TENET_TRY(take_part(coming.front().get(), replay));
    }
  }
  replay.pass_to(consumer.position(assigned));
  if (consumer.is_at_end()) replay.reach_end();
  return {};
}

}  // namespace tenet::store
