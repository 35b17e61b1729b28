// Builds a State from stored rows much faster than `apply` could, by sorting each index once.
#pragma once

#include "registry/state.h"

namespace tenet::registry {

class StateBuilder {
 public:
  // All schemas come first, in the order of their keys; then versions, by subject and number.
  void add_schema(std::string_view context, int32_t id, const Outline& outline,
                  const std::vector<Reference>& references);
  // Fails if no schema has the ID.
  Status add_version(std::string_view subject, int32_t id, Version version);
  void add(const Record& record);

  State finish() &&;

 private:
  void close_subject();
  [[nodiscard]] std::optional<size_t> place_of(std::string_view context, int32_t id) const;

  State state_;
  SubjectName context_;
  std::vector<SchemaKey> keys_;
  std::vector<const Schema*> schemas_;
  std::vector<bool> held_;

  SubjectName subject_name_;
  Subject subject_;
  std::vector<ShapeKey> subject_shapes_;
  std::vector<std::pair<Holder, Timestamp>> holders_;
};

}  // namespace tenet::registry
