#include "registry/association_index.h"

#include "api/association.h"

namespace tenet::registry {
namespace {

using Key = AssociationIndex::Key;

AssociationIndex::Range group_of(const Set<Key>& index, std::string_view group) {
  return index.matching([&](const Key& key) { return key.group <=> group; });
}

}  // namespace

bool Key::operator<(const Key& other) const {
  const auto order = group <=> other.group;
  return std::is_neq(order) ? std::is_lt(order)
                            : association->identity() < other.association->identity();
}

template <class Edit>
void AssociationIndex::edit_each(const SharedAssociation& association, Edit edit) {
  edit(by_name_, {association->name, association});
  edit(by_namespace_, {association->name_space, association});
  edit(by_resource_id_, {association->id, association});
  edit(by_subject_, {association->subject, association});
}

void AssociationIndex::put(const SharedAssociation& association) {
  erase(*association);
  edit_each(association, [](Set<Key>& index, const Key& key) { index.set(key); });
}

void AssociationIndex::erase(const api::Association& same_identity) {
  if (const SharedAssociation stored = find(same_identity)) {
    edit_each(stored, [](Set<Key>& index, const Key& key) { index.erase(key); });
  }
}

SharedAssociation AssociationIndex::find(const api::Association& same_identity) const {
  const auto identity = same_identity.identity();
  const Range found =
      by_name_.matching([&](const Key& key) { return key.association->identity() <=> identity; });
  return found.empty() ? nullptr : (*found).key.association;
}

AssociationIndex::Range AssociationIndex::of_subject(std::string_view subject) const {
  return group_of(by_subject_, subject);
}

AssociationIndex::Range AssociationIndex::of_resource_id(std::string_view id) const {
  return group_of(by_resource_id_, id);
}

AssociationIndex::Range AssociationIndex::of_resource_name(std::string_view name_space,
                                                           std::string_view name) const {
  if (name_space == api::any_resource) {
    return name == api::any_resource ? by_name_.all() : group_of(by_name_, name);
  }
  if (name == api::any_resource) return group_of(by_namespace_, name_space);
  return by_name_.matching([&](const Key& key) {
    const auto order = key.group <=> name;
    return std::is_neq(order) ? order
                              : std::string_view(key.association->name_space) <=> name_space;
  });
}

}  // namespace tenet::registry
