#include "server/node.h"

#include "server/brokers.h"
#include "server/search_index.h"

namespace tenet::server {
namespace {

registry::FactSources::ReadBody reading_from(store::Log& log) {
  return [&log](const registry::Schema& schema) -> Result<Ref<registry::Body>> {
    TENET_ASSIGN(Ref<registry::Body> body, log.read_body(schema));
    if (body != nullptr) return body;
    return fail(Code::need_facts, "");
  };
}

}  // namespace

Node::Node(Settings given, const http::Server& listener, store::Log& durable,
           registry::State loaded)
    : settings(std::move(given)),
      http(listener),
      log(durable),
      facts(reading_from(log), settings.http.limits, settings.cache_bytes),
      readers("tenet-reader", Urgency::patient, std::max<size_t>(2, settings.http.threads)),
      checkers("tenet-checker", Urgency::background, std::max<size_t>(2, settings.http.threads)),
      search(std::make_shared<SearchIndex>()),
      brokers(settings.kafka.empty() ? nullptr : std::make_shared<Brokers>(settings)),
      writer(log, std::move(loaded)) {}

// The pools feed the writer, and the writer the pools; a stopped pool just keeps what it is given.
Node::~Node() {
  if (brokers != nullptr) brokers->stop();
  search->thread.stop();
  readers.stop();
  checkers.stop();
  explainers.stop();
}

}  // namespace tenet::server
