// Who asks, and what the rules let them do.
#pragma once

#include "registry/state.h"

namespace tenet::registry {

using api::Right;

struct Caller {
  std::string name;  // Empty until the caller has signed in.
  std::string address;
  bool superuser = false;

  // Everyone, while sign-in is off.
  static Caller anonymous(std::string address = {}) {
    return {"anonymous", std::move(address), true};
  }
};

// A view, valid as long as both the state and the caller.
class Access {
 public:
  Access(const State& state, const Caller& caller) : state_(&state), caller_(&caller) {}

  [[nodiscard]] const State& state() const { return *state_; }
  [[nodiscard]] const Caller& caller() const { return *caller_; }

  [[nodiscard]] bool may(Right right, const SubjectName& subject) const {
    return caller_->superuser ||
           allowed(right, api::ResourceType::topic, api::subject_topic_prefix, subject.text());
  }
  [[nodiscard]] bool may(Right right, api::ResourceType type, std::string_view name) const {
    return caller_->superuser || allowed(right, type, name, {});
  }
  [[nodiscard]] bool may_on_cluster(Right right) const {
    return may(right, api::ResourceType::cluster, api::cluster_name);
  }
  [[nodiscard]] bool may_administer() const { return may_on_cluster(Right::alter); }

  // These fail with Code::access_denied, and say which rule is missing.
  [[nodiscard]] Status require(Right right, const SubjectName& subject) const;
  [[nodiscard]] Status require_on_cluster(Right right) const;
  // To change a subject's config or mode; those of a context need rights on the cluster.
  [[nodiscard]] Status require_configuring(const SubjectName& scope) const;
  // For a subject that the caller did not name, and so may not learn the name of.
  [[nodiscard]] Failure denied(std::string_view what) const;

 protected:
  const State* state_;

 private:
  [[nodiscard]] bool allowed(Right right, api::ResourceType type, std::string_view name_start,
                             std::string_view name_end) const;

  const Caller* caller_;
};

}  // namespace tenet::registry
