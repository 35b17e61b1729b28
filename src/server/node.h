// What all requests to one running registry share. Safe on any thread.
#pragma once

#include "server/metrics.h"
#include "server/rationed_pool.h"
#include "server/settings.h"
#include "server/worker_pool.h"
#include "store/writer.h"

namespace tenet::server {

class Brokers;
class Cluster;
class SearchIndex;
class SignIn;

struct Node {
  Node(Settings given, const http::Server& listener, store::Log& durable, registry::State loaded);
  ~Node();

  const Settings settings;
  const http::Server& http;
  store::Log& log;
  Metrics metrics;
  registry::FactSources facts;
  // Two pools, so that a queue of slow checks never holds up a schema's first read.
  WorkerPool readers;
  WorkerPool checkers;
  RationedPool explainers{"tenet-explainer"};
  std::shared_ptr<SearchIndex> search;
  std::shared_ptr<Cluster> cluster;  // Null unless the store is on Kafka.
  std::shared_ptr<Brokers> brokers;  // Null unless Kafka is attached.
  std::shared_ptr<SignIn> sign_in;
  // Last, so that it ends first: the writes that it then finishes may use any of the above.
  store::Writer writer;
};

}  // namespace tenet::server
