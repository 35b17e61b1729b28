// The route table: every endpoint is one row.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "registry/transaction.h"

namespace tenet::server {

class Call;

// Reads the request from `call`, asks the registry, and writes the reply to `call`. It may be run
// several times for one request, on different threads, and only its last run counts.
using Handler = Status (*)(Call& call, registry::Transaction& txn);

struct Route {
  enum class Start {
    at_once,    // Usually cheap, so tried on the I/O thread first.
    on_worker,  // Its work grows with the data.
  };

  std::string_view method;
  std::string_view path;  // `{name}` stands for one segment.
  Handler handler;
  Start start;
  bool speaks_json = true;
};

using Routes = std::span<const Route>;

// The rows, from the files that hold their handlers.
Routes schema_routes();
Routes subject_routes();
Routes compatibility_routes();
Routes config_routes();
Routes association_routes();
Routes service_routes();

// All of them. A route is known elsewhere by its place here.
const std::vector<Route>& route_table();

using Segments = std::span<const std::string_view>;

// Null if there is none. HEAD finds the route of GET.
const Route* find_route(std::string_view method, Segments path);
// For an `Allow` header; empty if no route has the path.
std::string methods_for(Segments path);
// The segment of `path` that stands for `{name}`; empty if the route has none.
std::string_view path_parameter(const Route& route, Segments path, std::string_view name);

}  // namespace tenet::server
