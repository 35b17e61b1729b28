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

// What a caller needs before the handler runs. "The subject" is the path's `{subject}`.
enum class Permission {
  open,       // Not even sign-in.
  signed_in,  // The handler shows and changes only what the caller may.
  read,       // These three are rights on the subject.
  alter,
  remove,
  read_or_alter,  // Registering known content changes nothing; new content needs Alter later.
  read_settings,  // Read on the subject; any signed-in caller for a context.
  configure,      // AlterConfigs on the subject; on the cluster for a context.
  administer,     // Alter on the cluster.
};

enum class Effect {
  reads,   // Its handler adds no record.
  writes,  // Only a primary may answer it, but for a repeat that changes nothing.
};

struct Route {
  // Where its handler runs, until it is the writer's turn. `threads_for` in job.cpp has the rule.
  enum class Start {
    at_once,     // Usually cheap, so tried on the I/O thread first.
    on_worker,   // Its work grows with the data.
    as_check,    // It parses and compares schemas, and must not hold up reads, though it is a GET.
    with_index,  // Given words to search for, on the thread of the search index.
    with_kafka,  // It waits for a broker, on threads of its own.
  };

  enum class Kind {
    plain,
    document,      // Its reply has a media type of its own, whatever the request accepts.
    registration,  // Producers repeat it at every start, so any node answers a repeat.
    sign_out,      // It needs the session's cookie, also when it is forwarded.
  };

  // A constructor, so that no row can leave out its permission.
  constexpr Route(std::string_view verb, std::string_view pattern, Handler run, Permission needed,
                  Effect does, Start first, Kind sort = Kind::plain)
      : method(verb),
        path(pattern),
        handler(run),
        permission(needed),
        effect(does),
        start(first),
        kind(sort) {}

  std::string_view method;
  std::string_view path;  // `{name}` stands for one segment.
  Handler handler;
  Permission permission;
  Effect effect;
  Start start;
  Kind kind;
};

using Routes = std::span<const Route>;

// The rows, from the files that hold their handlers.
Routes schema_routes();
Routes subject_routes();
Routes compatibility_routes();
Routes config_routes();
Routes association_routes();
Routes service_routes();
Routes management_routes();
Routes search_routes();
Routes audit_routes();
Routes explain_routes();
Routes plan_routes();
Routes transfer_routes();
Routes cluster_routes();
Routes sign_in_routes();
Routes user_routes();
Routes topic_routes();
Routes ui_routes();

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
