#include "server/list_reply.h"

namespace tenet::server {

Status stream_list(Call& call, registry::Facts& facts, NextItem next) {
  constexpr size_t part_bytes = 256 << 10;
  TENET_ASSIGN(Page page, call.page());
  Continuation rest = [page, next = std::move(next), is_first = true](
                          std::string& out, registry::Facts& known) mutable -> Result<bool> {
    std::string item;
    while (out.size() < part_bytes) {
      item.clear();
      json::Writer writer(item);
      TENET_ASSIGN(const bool more, page.is_full() ? false : next(writer, page, known));
      if (!more) {
        out += ']';
        return false;
      }
      if (!item.empty()) out.append(std::exchange(is_first, false) ? "" : ",").append(item);
    }
    return true;
  };
  TENET_ASSIGN(const bool more, rest(call.response().body = "[", facts));
  if (more) call.continuation = std::move(rest);
  return {};
}

}  // namespace tenet::server
