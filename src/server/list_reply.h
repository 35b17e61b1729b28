// Replies that are JSON arrays, cut to the request's page.
#pragma once

#include "server/call.h"

namespace tenet::server {

// How many items reach to the end of the request's page.
inline Result<size_t> page_end(const Call& call) {
  TENET_ASSIGN(const Page page, call.page());
  return std::max(page.limit, page.offset + page.limit);  // The sum wraps if there is no limit.
}

// `write(json::Writer&, item)` is called for each item on the page.
template <class Items, class Write>
Status reply_list(Call& call, const Items& items, Write write) {
  TENET_ASSIGN(Page page, call.page());
  json::Writer out = call.out();
  out.begin_array();
  for (const auto& item : items) {
    if (page.take()) write(out, item);
  }
  out.end_array();
  return {};
}

// Moves on by one item and, if `page` takes it, writes it. False when there are no more.
using NextItem = std::function<Result<bool>(json::Writer& out, Page& page, registry::Facts& facts)>;

// For a list of any length: a long one is sent in parts, as fast as the client takes them.
Status stream_list(Call& call, registry::Facts& facts, NextItem next);

}  // namespace tenet::server
