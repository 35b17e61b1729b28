// Request counts and latencies, and their Prometheus text.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <list>
#include <mutex>
#include <string>
#include <vector>

namespace tenet::server {

struct Node;
struct Route;

class Metrics {
 public:
  static constexpr std::array bucket_seconds = {0.0001, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5};

  // Each I/O thread counts in its own, so that threads do not fight over the same counters.
  class Shard {
   public:
    Shard();
    // A null route is a request that matched none.
    void record(const Route* route, int status, std::chrono::nanoseconds took);

   private:
    friend Metrics;
    struct Row {
      std::array<std::atomic<uint64_t>, 6> by_status_class{};
      std::array<std::atomic<uint64_t>, bucket_seconds.size() + 1> by_bucket{};
      std::atomic<uint64_t> nanoseconds = 0;
    };

    std::vector<Row> rows_;
  };

  Shard& add_shard();
  void write_requests(std::string& out) const;

 private:
  mutable std::mutex mutex_;
  std::list<Shard> shards_;
};

std::string prometheus_text(const Node& node);

}  // namespace tenet::server
