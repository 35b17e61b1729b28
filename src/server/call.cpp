#include "server/call.h"

#include "json/parse.h"
#include "registry/configure.h"
#include "server/guard.h"
#include "server/media_type.h"

namespace tenet::server {

using registry::SubjectName;

bool Page::take() {
  if (offset > 0) {
    --offset;
    return false;
  }
  if (is_full()) return false;
  --limit;
  return true;
}

Call::Call(Node& node, http::Exchange& exchange) : node_(node), exchange_(exchange) {
  const std::string& address = request().peer_address;
  caller = node.settings.auth ? registry::Caller{.address = address}
                              : registry::Caller::anonymous(address);
}

Status Call::admit() {
  http::Response& reply = response();
  reply.content_type = preferred_media_type;
  if (request().request_id.empty()) {
    Guid::random().append_to(reply.headers += "X-Request-ID: ");
    reply.headers += "\r\n";
  } else {
    reply.add_header("X-Request-ID", request().request_id);
  }
  if (request().fault) return Failure(*request().fault);
  TENET_TRY(check_host_and_origin(node_, request(), reply));
  TENET_TRY(target_.parse(request().target));
  TENET_TRY(find_its_route());
  if (route_ == nullptr || route_->kind == Route::Kind::document) return {};
  TENET_ASSIGN(reply.content_type, negotiate(request().accept));
  const bool has_body = route_->method == "POST" || route_->method == "PUT";
  return has_body ? check_content_type(request().content_type) : Status();
}

Status Call::find_its_route() {
  path_ = target_.segments;
  if (path_.size() > 2 && path_[0] == "contexts") {
    TENET_ASSIGN(context_, SubjectName::for_context(path_[1]));
    has_context_prefix_ = true;
    path_ = path_.subspan(2);
  }
  route_ = find_route(request().method, path_);
  if (route_ != nullptr) return {};

  const std::string allowed = methods_for(path_);
  if (allowed.empty())
    return fail(Code::no_such_route, "HTTP 404 Not Found: no route has this path");
  response().add_header("Allow", allowed);
  if (request().method != "OPTIONS") {
    return fail(Code::method_not_allowed, "HTTP 405 Method Not Allowed: this path takes {}",
                allowed);
  }
  response().content_type = "text/plain";
  response().body = allowed;
  return {};
}

std::optional<std::string_view> Call::query(std::string_view name) const {
  const auto found = std::ranges::find(target_.query, name, &http::Target::Parameter::name);
  return found == target_.query.end() ? std::nullopt : std::optional(found->value);
}

std::vector<std::string_view> Call::queries(std::string_view name) const {
  std::vector<std::string_view> values;
  for (const auto& given : target_.query) {
    if (given.name == name) values.push_back(given.value);
  }
  return values;
}

// As in Java, anything but "true" is false.
bool Call::flag(std::string_view name) const {
  return equals_ignoring_case(query(name).value_or(""), "true");
}

registry::Deleted Call::deleted() const {
  return flag("deleted") ? registry::Deleted::shown : registry::Deleted::hidden;
}

Result<Page> Call::page() const {
  const auto number = [&](std::string_view name) {
    const std::string_view text = query(name).value_or("");
    return text.empty() ? 0 : parse_integer<int64_t>(text);
  };
  const std::optional<int64_t> offset = number("offset");
  const std::optional<int64_t> limit = number("limit");
  if (!limit) return fail(Code::bad_request, "The parameter limit must be an integer");
  if (offset.value_or(-1) < 0) {
    return fail(Code::bad_request, "The parameter offset must be an integer, zero or more");
  }
  Page page{.offset = static_cast<size_t>(*offset)};
  if (*limit > 0) page.limit = *limit;
  return page;
}

Result<int64_t> Call::number(std::string_view name, int64_t otherwise, int64_t most) const {
  const std::string_view text = query(name).value_or("");
  const int64_t given = text.empty() ? otherwise : parse_integer<int64_t>(text).value_or(-1);
  if (given >= 0 && given <= most) return given;
  return fail(Code::bad_request, "The parameter {} must be an integer from 0 to {}", name, most);
}

Result<int32_t> Call::version() const {
  const std::string_view text = trim(parameter("version"));
  if (equals_ignoring_case(text, "latest")) return registry::latest_version;
  const int32_t number =
      parse_integer<int32_t>(text.substr(text.starts_with('+') ? 1 : 0)).value_or(0);
  if (number > 0 || number == registry::latest_version) return number;
  return fail(Code::invalid_version,
              "The specified version '{}' is not a valid version id. Allowed values are between "
              "[1, 2^31-1] and the string \"latest\"",
              excerpt(text));
}

SubjectName Call::subject(const registry::State& state) const {
  return registry::follow_alias(state, scope());
}

std::string Call::subject_prefix(std::string_view otherwise) const {
  const std::string_view given =
      query("subjectPrefix").value_or(has_context_prefix_ ? "" : otherwise);
  const bool names_context =
      SubjectName::is_qualified(given) || given.starts_with(registry::any_context);
  return std::string(names_context ? "" : context_.text()).append(given);
}

Result<json::Value> Call::body_json() const {
  const std::string_view text = trim(request().body);
  if (text.empty() || text == "null") {
    return fail(Code::unprocessable, "The request needs a JSON object as its body");
  }
  const Limits& limits = node_.settings.http.limits;
  // No real request comes near one value in sixteen bytes of the largest body.
  return json::parse(request().body,
                     {.max_depth = limits.json_depth,
                      .max_values = std::max<size_t>(limits.request_bytes / 16, 4096)});
}

}  // namespace tenet::server
