// All associations, findable four ways. Part of a State, and as cheap to copy.
#pragma once

#include <string_view>

#include "base/map.h"

namespace tenet::api {
struct Association;
}

namespace tenet::registry {

using SharedAssociation = std::shared_ptr<const api::Association>;

class AssociationIndex {
 public:
  struct Key {
    std::string_view group;  // The member of `association` that this index is for.
    SharedAssociation association;

    bool operator<(const Key& other) const;
  };
  // In the order of the associations' identities.
  using Range = Set<Key>::Range;

  // Takes the place of the one with the same identity.
  void put(const SharedAssociation& association);
  void erase(const api::Association& same_identity);

  // Null if there is none.
  [[nodiscard]] SharedAssociation find(const api::Association& same_identity) const;
  [[nodiscard]] Range of_subject(std::string_view subject) const;
  [[nodiscard]] Range of_resource_id(std::string_view id) const;
  // Either may be `api::any_resource`.
  [[nodiscard]] Range of_resource_name(std::string_view name_space, std::string_view name) const;

 private:
  template <class Edit>
  void edit_each(const SharedAssociation& association, Edit edit);

  Set<Key> by_name_;
  Set<Key> by_namespace_;
  Set<Key> by_resource_id_;
  Set<Key> by_subject_;
};

}  // namespace tenet::registry
