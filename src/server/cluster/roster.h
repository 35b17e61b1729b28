// The other nodes, as last heard of. Followers report to the primary, and get its list in return.
// Safe on any thread.
#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "api/info.h"

namespace tenet::server {

class Roster {
 public:
  explicit Roster(std::string own_url) : own_url_(std::move(own_url)) {}

  void hear_from(api::NodeInfo node);
  void forget(const std::string& url);
  void adopt(const std::vector<api::NodeInfo>& list);

  // With `self`, by address.
  [[nodiscard]] std::vector<api::NodeInfo> list(api::NodeInfo self,
                                                std::string_view primary_url) const;

 private:
  using Clock = std::chrono::steady_clock;
  struct Heard {
    api::NodeInfo node;
    Clock::time_point at = Clock::now();
  };

  std::string own_url_;
  mutable std::mutex mutex_;
  std::map<std::string, Heard> nodes_;
};

}  // namespace tenet::server
