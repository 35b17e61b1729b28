// An association: the subject that describes the keys, or the values, of a resource (a topic).
#pragma once

#include "api/codec.h"

namespace tenet::api {

// A strong association has its subject to itself, and can take it along when it is deleted.
enum class Lifecycle { weak, strong };

constexpr auto names_of(Lifecycle) { return std::to_array<std::string_view>({"WEAK", "STRONG"}); }

constexpr std::string_view topic_resource = "topic";
// In a look-up, in place of a resource's name or namespace.
constexpr std::string_view any_resource = "-";

struct Resource {
  std::string name;
  std::string name_space;
  std::string id;  // A topic that is deleted and made again keeps its name, but not this.
  std::string type;

  bool operator==(const Resource&) const = default;
};

constexpr auto members_of(Of<Resource>) {
  return std::tuple{Member{"resourceName", &Resource::name},
                    Member{"resourceNamespace", &Resource::name_space},
                    Member{"resourceId", &Resource::id}, Member{"resourceType", &Resource::type}};
}

struct Association : Resource {
  std::string subject;  // Qualified.
  std::string guid;
  std::string association_type;  // `key` or `value`.
  Lifecycle lifecycle = Lifecycle::weak;
  bool frozen = false;
  int64_t created_ms = 0;
  int64_t updated_ms = 0;

  // What Confluent's log keys it by, and its lists are sorted by. The resource's ID is no part.
  [[nodiscard]] std::array<std::string_view, 5> identity() const {
    return {name, name_space, type, association_type, subject};
  }
};

constexpr auto members_of(Of<Association>) {
  return std::tuple_cat(
      std::tuple{Member{"subject", &Association::subject}, Member{"guid", &Association::guid}},
      members_of(Of<Resource>()),
      std::tuple{Member{"associationType", &Association::association_type},
                 Member{"lifecycle", &Association::lifecycle},
                 Member{"frozen", &Association::frozen},
                 Member{"createTs", &Association::created_ms},
                 Member{"updateTs", &Association::updated_ms}});
}

// What is absent or empty lets everything pass.
struct AssociationFilter {
  std::optional<std::string> resource_type;
  StringSet association_types;
  std::set<Lifecycle> lifecycles;

  [[nodiscard]] bool passes(const Association& association) const {
    return (!resource_type || association.type == *resource_type) &&
           (association_types.empty() ||
            association_types.contains(association.association_type)) &&
           (lifecycles.empty() || lifecycles.contains(association.lifecycle));
  }
};

}  // namespace tenet::api
