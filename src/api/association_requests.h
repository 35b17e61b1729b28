// The bodies of requests about associations.
#pragma once

#include "api/association.h"
#include "api/requests.h"

namespace tenet::api {

// A whole batch is decided in one turn of the writer, and other writes wait for it.
constexpr size_t most_batch_operations = 10'000;

enum class Operation { create, upsert, remove };

constexpr auto names_of(Operation) {
  return std::to_array<std::string_view>({"CREATE", "UPSERT", "DELETE"});
}

// What a request wants of one association of a resource.
struct AssociationChange {
  Operation operation = Operation::create;  // Read only in a batch.
  std::optional<std::string> subject;
  std::string association_type;  // Never empty.
  std::optional<Lifecycle> lifecycle;
  std::optional<bool> frozen;
  std::optional<SchemaRequest> schema;
  bool normalize = false;
  bool cascade = false;
};

struct AssociationRequest {
  Resource resource;  // Its type is never empty.
  std::vector<AssociationChange> changes;
  std::optional<Error> refusal;  // In a batch: this item's answer, known before it runs.

  static Result<AssociationRequest> from_json(json::Value body);
};

struct MutateBatch {
  std::vector<AssociationRequest> requests;

  static Result<MutateBatch> from_json(json::Value body);
};

struct AssociationQuery {
  Resource resource;
  AssociationFilter filter;
};

struct QueryBatch {
  std::vector<AssociationQuery> requests;

  static Result<QueryBatch> from_json(json::Value body);
};

Failure invalid_association(std::string_view property, std::string_view detail);

// A dry run may come before the resource exists, and so needs no ID.
Status validate(const AssociationRequest& request, bool dry_run);
Status validate(const AssociationQuery& query);

}  // namespace tenet::api
