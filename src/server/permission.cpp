#include "server/permission.h"

namespace tenet::server {
namespace {

using registry::Right;

// An alias lends no rights, in either direction.
Status require_on_subject(const Call& call, const registry::Access& access, Right right) {
  const registry::SubjectName named = call.scope();
  TENET_TRY(access.require(right, named));
  const registry::SubjectName target = call.subject(access.state());
  if (target == named || access.may(right, target)) return {};
  return access.denied(fmt::format("operation {} on the subject that '{}' is an alias of",
                                   api::name_of(right), excerpt(named.text())));
}

}  // namespace

Status authorize(const Call& call, const registry::Access& access) {
  const Permission permission = call.route()->permission;
  if (permission == Permission::open || access.caller().superuser) return {};
  if (access.caller().name.empty()) return fail(Code::credentials_refused, "Unauthorized");
  switch (permission) {
    case Permission::open:
    case Permission::signed_in: return {};
    case Permission::read: return require_on_subject(call, access, Right::read);
    case Permission::alter: return require_on_subject(call, access, Right::alter);
    case Permission::read_or_alter:
      if (require_on_subject(call, access, Right::read)) return {};
      return require_on_subject(call, access, Right::alter);
    case Permission::remove: return require_on_subject(call, access, Right::remove);
    case Permission::read_settings:
      return call.scope().is_context() ? Status() : access.require(Right::read, call.scope());
    case Permission::configure: return access.require_configuring(call.scope());
    case Permission::administer: break;
  }
  return access.require_on_cluster(Right::alter);
}

}  // namespace tenet::server
