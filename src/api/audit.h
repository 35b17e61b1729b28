// One accepted change, as the audit trail keeps it. It never holds a secret.
#pragma once

#include "api/codec.h"

namespace tenet::api {

struct AuditEntry {
  std::string action;
  std::string subject;  // Qualified; a context's own config has the context here.
  std::optional<int32_t> version;
  std::optional<int32_t> id;
  std::string target;  // What changed, if not the subject: a user, a resource, "name", "comment".
  std::string old_value;
  std::string new_value;
  std::string message;  // What the caller gave as a comment or reason.

  // `Transaction::audit` fills these in.
  int64_t sequence = 0;
  int64_t time_ms = 0;
  std::string principal;
  std::string address;

  bool operator==(const AuditEntry&) const = default;
};

constexpr auto members_of(Of<AuditEntry>) {
  return std::tuple{
      Member{"sequence", &AuditEntry::sequence},   Member{"time", &AuditEntry::time_ms},
      Member{"principal", &AuditEntry::principal}, Member{"address", &AuditEntry::address},
      Member{"action", &AuditEntry::action},       Member{"subject", &AuditEntry::subject},
      Member{"version", &AuditEntry::version},     Member{"id", &AuditEntry::id},
      Member{"target", &AuditEntry::target},       Member{"old", &AuditEntry::old_value},
      Member{"new", &AuditEntry::new_value},       Member{"message", &AuditEntry::message}};
}

}  // namespace tenet::api
