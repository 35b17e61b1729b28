// The one error model of the server, the client and the codecs.
#pragma once

#include <string>

#include <tl/expected.hpp>

namespace tenet {

// A value is Confluent's `error_code`, whose first three digits are the HTTP status.
enum class Code : int {
  // Not a failure: the caller must repeat the work on a thread that may be slow. Never sent.
  need_facts = 0,

  // The library's own failures, which no registry sends.
  invalid_data = 1,  // A record that is damaged or does not fit its schema.
  invalid_setting = 2,
  connection_failed = 3,
  timed_out = 4,
  bad_reply = 5,  // The peer answered, but not as a registry does.
  io_failed = 6,
  rules_not_run = 7,  // The schema has rules, which the serializers cannot carry out.

  bad_request = 400,
  unauthorized = 401,
  forbidden = 403,
  no_such_route = 404,
  method_not_allowed = 405,
  not_acceptable = 406,
  request_timeout = 408,
  body_too_large = 413,
  unsupported_media_type = 415,
  unprocessable = 422,
  too_many_requests = 429,
  headers_too_large = 431,
  internal = 500,
  unavailable = 503,

  credentials_refused = 40101,
  access_denied = 40301,
  subject_not_found = 40401,
  version_not_found = 40402,
  schema_not_found = 40403,
  subject_soft_deleted = 40404,
  subject_not_soft_deleted = 40405,
  version_soft_deleted = 40406,
  version_not_soft_deleted = 40407,
  config_not_found = 40408,
  mode_not_found = 40409,
  association_not_found = 40410,
  not_found = 40490,  // A user, a topic, or anything else that Confluent has no code for.

  incompatible_schema = 40901,
  resource_already_associated = 40903,
  subject_has_association = 40904,
  subject_has_strong_association = 40905,
  no_live_version = 40907,
  association_frozen = 40908,
  conflict = 40990,  // A name is taken, or the registry is not as the request expects.

  invalid_schema = 42201,
  invalid_version = 42202,
  invalid_level = 42203,
  invalid_mode = 42204,
  not_permitted = 42205,
  reference_exists = 42206,
  invalid_subject = 42208,
  schema_too_large = 42209,
  invalid_rule_set = 42210,
  context_not_empty = 42211,
  invalid_association = 42212,

  not_configured = 42290,  // The server was started without what the request needs.
  store_failed = 50001,
  store_timed_out = 50002,
  forwarding_failed = 50003,
  no_primary = 50004,
};

constexpr int http_status(Code code) {
  const int number = static_cast<int>(code);
  return number >= 10000 ? number / 100 : number;
}

struct Error {
  Code code;
  std::string message;
};

template <class T>
using Result = tl::expected<T, Error>;
using Status = Result<void>;

}  // namespace tenet
