// Builds a State from stored rows much faster than `apply` could, by sorting each index once.
#pragma once

#include <deque>
#include <map>

#include "registry/state.h"

namespace tenet::registry {

class StateBuilder {
 public:
  struct SchemaRow {
    std::string_view context;
    int32_t id = 0;
    Outline outline;
    std::vector<Reference> references;
    bool purged = false;
  };

  // First, all of them, in the order of their keys.
  void add_schema(const SchemaRow& row);

  // Then these two, which share nothing that either changes, so may run on two threads.
  void index_schemas();
  // By subject and number. Fails if no schema has the ID.
  Status add_version(std::string_view subject, int32_t id, Version version);

  State finish() &&;

 private:
  struct Context {
    std::vector<int32_t> ids;
    std::vector<const Schema*> schemas;  // Null for a purged one.

    [[nodiscard]] const Schema* find(int32_t id) const;
  };

  void close_subject();

  State state_;
  std::map<SubjectName, Context, std::less<>> contexts_;

  SubjectName subject_name_;
  Subject subject_;
  std::vector<ShapeKey> subject_shapes_;
  // It shrinks as the index grows, and so adds nothing to the peak of memory.
  std::deque<std::pair<Holder, Timestamp>> holders_;
};

}  // namespace tenet::registry
