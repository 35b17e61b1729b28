#include "server/cluster/roster.h"

#include <algorithm>

namespace tenet::server {
namespace {

using namespace std::chrono_literals;
using api::NodeRole;

constexpr auto unreachable_after = 5s;
constexpr auto forgotten_after = 15min;

}  // namespace

void Roster::hear_from(api::NodeInfo node) {
  const std::lock_guard lock(mutex_);
  std::erase_if(nodes_,
                [](const auto& it) { return Clock::now() - it.second.at > forgotten_after; });
  if (node.url == own_url_) return;
  Heard& heard = nodes_[node.url];
  heard = {std::move(node)};
}

void Roster::forget(const std::string& url) {
  const std::lock_guard lock(mutex_);
  nodes_.erase(url);
}

void Roster::adopt(const std::vector<api::NodeInfo>& list) {
  const std::lock_guard lock(mutex_);
  nodes_.clear();
  for (const api::NodeInfo& node : list) {
    if (node.url != own_url_) nodes_[node.url] = {node};
  }
}

std::vector<api::NodeInfo> Roster::list(api::NodeInfo self, std::string_view primary_url) const {
  std::vector<api::NodeInfo> all = {std::move(self)};
  const std::lock_guard lock(mutex_);
  for (const auto& [url, heard] : nodes_) {
    const Clock::duration silence = Clock::now() - heard.at;
    if (silence > forgotten_after) continue;
    api::NodeInfo& node = all.emplace_back(heard.node);
    node.self = false;
    // A primary that was replaced has reported nothing since.
    if (silence > unreachable_after || node.role == NodeRole::unreachable ||
        (node.role == NodeRole::primary && url != primary_url)) {
      node = {.url = url, .role = NodeRole::unreachable, .version = heard.node.version};
    }
  }
  std::ranges::sort(all, {}, &api::NodeInfo::url);
  return all;
}

}  // namespace tenet::server
