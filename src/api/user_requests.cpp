#include "api/user_requests.h"

namespace tenet::api {
namespace {

// Elsewhere they are ignored, but here a misspelt `permission` would turn a denial into a grant.
template <class T>
Status refuse_unknown_members(const json::Value& object) {
  if (object.if_object() == nullptr) return detail::wrong_kind(object, "an object");
  for (const auto& given : *object.if_object()) {
    const auto& [key, unused] = given;
    bool is_known = false;
    for_each_member<T>([&, &name = key](const auto& member) { is_known |= member.key == name; });
    if (!is_known) return fail(Code::unprocessable, "There is no member '{}'", excerpt(key));
  }
  return {};
}

}  // namespace

Result<NewUser> NewUser::from_json(const json::Value& json) {
  TENET_TRY(refuse_unknown_members<NewUser>(json));
  return read_as<NewUser>(json);
}

Result<AclRequest> AclRequest::from_json(const json::Value& json) {
  TENET_TRY(refuse_unknown_members<AclRequest>(json));
  TENET_ASSIGN(AclRequest request, read_as<AclRequest>(json));
  if (request.rules.empty()) return fail(Code::unprocessable, "The request has no rules");
  for (const json::Value& rule : *json.find("rules")->if_array()) {
    TENET_TRY(refuse_unknown_members<Acl>(rule));
    for (const char* key : {"principal", "resourceType", "operation"}) {
      const json::Value* given = rule.find(key);
      if (given != nullptr && !given->is_null()) continue;
      return fail(Code::unprocessable, "Each rule needs the member '{}'", key);
    }
  }
  return request;
}

}  // namespace tenet::api
