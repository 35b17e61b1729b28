// The rules of a State, arranged so that a decision costs a few look-ups however many there are.
#pragma once

#include "api/access.h"
#include "base/map.h"

namespace tenet::registry {

class AclIndex {
 public:
  struct Question {
    std::string_view user;
    std::string_view host;
    api::Right right;
    api::ResourceType type;
    // The resource's name, in two parts so that a subject's needs no copy made.
    std::string_view name_start;
    std::string_view name_end;
  };

  // A rule that is there already, or is not there, changes nothing.
  void put(const api::Acl& rule);
  void erase(const api::Acl& rule);

  [[nodiscard]] bool contains(const api::Acl& rule) const;
  // By principal, then resource.
  [[nodiscard]] std::vector<api::Acl> all() const;
  // `principal` is `User:name`, or `User:*` for the rules that name everyone.
  [[nodiscard]] std::vector<api::Acl> of_principal(std::string_view principal) const;

  // Any matching deny wins, then any matching allow; with neither, it is denied.
  [[nodiscard]] bool allows(const Question& question) const;

 private:
  // Keyed by a letter for the resource type and then the name. The literal `*` has no name there,
  // so it is found as a prefix of every name.
  using ByResource = Map<std::string, std::shared_ptr<const std::vector<api::Acl>>>;

  [[nodiscard]] std::vector<api::Acl> beside(const api::Acl& rule) const;
  void replace_beside(const api::Acl& rule, std::vector<api::Acl> rules);

  Map<std::string, ByResource> by_user_;
};

}  // namespace tenet::registry
