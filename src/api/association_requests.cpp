#include "api/association_requests.h"

#include <algorithm>
#include <clocale>
#include <cwctype>

#include <boost/locale/utf.hpp>

namespace tenet::api {
namespace {

constexpr size_t longest_name = 256;

template <Named T>
Status read_exact_name(const json::Value& object, std::string_view key, std::optional<T>& out) {
  TENET_TRY(read_member(object, key, out));
  if (!out || *object.find(key)->if_string() == name_of(*out)) return {};
  return detail::within(key, fail(Code::bad_request, "it must be spelt {}", name_of(*out)));
}

// Calls `read_item` on each object in the array `key` of `parent`.
template <class ReadItem>
Status read_objects(json::Value& parent, std::string_view key, ReadItem read_item) {
  if (parent.if_object() == nullptr) return detail::wrong_kind(parent, "an object");
  json::Value* items = parent.find(key);
  if (items == nullptr || items->is_null()) return {};
  if (items->if_array() == nullptr)
    return detail::within(key, detail::wrong_kind(*items, "an array"));
  size_t index = 0;
  for (json::Value& item : *items->if_array()) {
    Status status =
        item.if_object() != nullptr ? read_item(item) : detail::wrong_kind(item, "an object");
    if (!status) return detail::within(key, detail::within(std::to_string(index), status));
    ++index;
  }
  return {};
}

Status read_resource(const json::Value& object, Resource& resource) {
  TENET_TRY(read(object, resource));
  if (resource.type.empty()) resource.type = topic_resource;
  return {};
}

// A schema that is well-formed JSON but unacceptable refuses its own item, not the whole batch.
Status read_schema(json::Value& object, AssociationRequest& request) {
  json::Value* given = object.find("schema");
  if (given == nullptr || given->is_null()) return {};
  Result<SchemaRequest> schema = SchemaRequest::from_json(std::move(*given));
  if (schema) {
    request.changes.back().schema = std::move(*schema);
  } else if (schema.error().code == Code::bad_request) {
    return detail::within("schema", Failure(schema.error()));
  } else {
    request.refusal = schema.error();
  }
  return {};
}

Status read_change(json::Value& object, AssociationRequest& request) {
  if (request.changes.size() == most_batch_operations) {
    return fail(Code::invalid_association, "Too many operations: the limit is {}",
                most_batch_operations);
  }
  AssociationChange& change = request.changes.emplace_back();
  TENET_TRY(read_member(object, "subject", change.subject));
  TENET_TRY(read_member(object, "associationType", change.association_type));
  TENET_TRY(read_exact_name(object, "lifecycle", change.lifecycle));
  TENET_TRY(read_member(object, "frozen", change.frozen));
  TENET_TRY(read_member(object, "normalize", change.normalize));
  TENET_TRY(read_member(object, "cascadeLifecycle", change.cascade));
  if (change.association_type.empty()) change.association_type = "value";
  return read_schema(object, request);
}

Status read_operation(json::Value& object, AssociationRequest& request) {
  std::optional<Operation> operation;
  TENET_TRY(read_exact_name(object, "opType", operation));
  if (!operation) return fail(Code::bad_request, "it needs an opType: CREATE, UPSERT or DELETE");
  TENET_TRY(read_change(object, request));
  request.changes.back().operation = *operation;
  return {};
}

// Confluent answers an item that carries an `error` with that error, and does not run it.
Status read_carried_error(const json::Value& object, AssociationRequest& request) {
  const json::Value* error = object.find("error");
  if (error == nullptr || error->is_null()) return {};
  int32_t code = 0;
  std::string message;
  TENET_TRY(detail::within("error", read_member(*error, "error_code", code)));
  TENET_TRY(detail::within("error", read_member(*error, "message", message)));
  request.refusal = Error{static_cast<Code>(code), std::move(message)};
  return {};
}

// `read_item` returns how many operations its item holds.
template <class ReadItem>
Status read_batch(json::Value& body, ReadItem read_item) {
  size_t operations = 0;
  const auto read_and_count = [&](json::Value& item) -> Status {
    TENET_ASSIGN(const size_t count, read_item(item));
    operations += std::max<size_t>(count, 1);
    if (operations <= most_batch_operations) return {};
    return fail(Code::invalid_association, "Too many operations: the limit of a batch is {}",
                most_batch_operations);
  };
  TENET_TRY(read_objects(body, "requests", read_and_count));
  if (operations == 0) return invalid_association("requests", "cannot be null or empty");
  return {};
}

// Java judges one UTF-16 unit at a time, so nothing beyond the first plane is a letter.
bool is_name_character(char32_t character) {
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (character == '_' || character == '-') return true;
  if (unicode == nullptr) return std::iswalnum(character) != 0;
  return character <= 0xFFFF && iswalnum_l(character, unicode) != 0;
}

Status validate_name(std::string_view property, std::string_view name) {
  if (name.empty()) return invalid_association(property, "cannot be null or empty");
  size_t length = 0;
  for (const char* next = name.begin(); next != name.end();) {
    const char* start = next;
    if (!is_name_character(boost::locale::utf::utf_traits<char>::decode(next, name.end()))) {
      return invalid_association(
          property, fmt::format("illegal character '{}'", std::string_view(start, next)));
    }
    if (++length > longest_name) {
      return invalid_association(property, fmt::format("exceeds max length of {}", longest_name));
    }
  }
  return {};
}

}  // namespace

Result<AssociationRequest> AssociationRequest::from_json(json::Value body) {
  AssociationRequest request;
  TENET_TRY(read_resource(body, request.resource));
  TENET_TRY(read_objects(body, "associations",
                         [&](json::Value& item) { return read_change(item, request); }));
  if (request.refusal) return Failure(std::move(*request.refusal));
  return request;
}

Result<MutateBatch> MutateBatch::from_json(json::Value body) {
  MutateBatch batch;
  const auto read_item = [&](json::Value& item) -> Result<size_t> {
    AssociationRequest& request = batch.requests.emplace_back();
    TENET_TRY(read_resource(item, request.resource));
    TENET_TRY(read_objects(item, "associations",
                           [&](json::Value& given) { return read_operation(given, request); }));
    TENET_TRY(read_carried_error(item, request));
    return request.changes.size();
  };
  TENET_TRY(read_batch(body, read_item));
  return batch;
}

Result<QueryBatch> QueryBatch::from_json(json::Value body) {
  QueryBatch batch;
  const auto read_item = [&](const json::Value& item) -> Result<size_t> {
    auto& [resource, filter] = batch.requests.emplace_back();
    std::optional<Lifecycle> lifecycle;
    TENET_TRY(read_resource(item, resource));
    TENET_TRY(read_member(item, "associationTypes", filter.association_types));
    TENET_TRY(read_exact_name(item, "lifecycle", lifecycle));
    filter.resource_type = resource.type;
    if (lifecycle) filter.lifecycles.insert(*lifecycle);
    return 1;
  };
  TENET_TRY(read_batch(body, read_item));
  return batch;
}

Failure invalid_association(std::string_view property, std::string_view detail) {
  return fail(Code::invalid_association,
              "The association specified an invalid value for property: '{}', detail: {}", property,
              detail);
}

Status validate(const AssociationRequest& request, bool dry_run) {
  const Resource& resource = request.resource;
  TENET_TRY(validate_name("resourceName", resource.name));
  TENET_TRY(validate_name("resourceNamespace", resource.name_space));
  if (resource.id.empty() && !dry_run) {
    return invalid_association("resourceId", "cannot be null or empty");
  }
  if (resource.type != topic_resource)
    return invalid_association("resourceType", "must be 'topic'");
  if (request.changes.empty())
    return invalid_association("associations", "cannot be null or empty");
  for (const AssociationChange& change : request.changes) {
    if (change.association_type == "key" || change.association_type == "value") continue;
    return invalid_association("associationType", "must be either 'key' or 'value'");
  }
  return {};
}

Status validate(const AssociationQuery& query) {
  const Resource& resource = query.resource;
  if (resource.name.empty() && resource.id.empty()) {
    return invalid_association("resourceId", "give a resourceId or a resourceName");
  }
  if (!resource.name.empty() && resource.name_space.empty()) {
    return invalid_association("resourceNamespace", "a resourceName needs one");
  }
  return {};
}

}  // namespace tenet::api
