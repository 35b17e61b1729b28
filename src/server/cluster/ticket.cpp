#include "server/cluster/ticket.h"

#include "auth/secret.h"
#include "base/digest.h"
#include "json/parse.h"

namespace tenet::server {

constexpr auto members_of(api::Of<Ticket>) {
  using api::Member;
  return std::tuple{
      Member{"log", &Ticket::log},          Member{"term", &Ticket::mark},
      Member{"sender", &Ticket::sender},    Member{"serial", &Ticket::serial},
      Member{"body", &Ticket::body_digest}, Member{"caller", &Ticket::caller},
      Member{"address", &Ticket::address},  Member{"credentials", &Ticket::credentials},
      Member{"node", &Ticket::node},        Member{"leaving", &Ticket::is_leaving}};
}

namespace {

// Requests of one sender overtake each other, but never by this many.
constexpr size_t serials_kept = 16384;

std::string digest_of(const http::Request& request) {
  return auth::to_base64(bytes_of(sha256({request.body})), auth::Base64::url);
}

std::string signed_text(std::string_view key, std::string_view payload,
                        const http::Request& request) {
  return fmt::format("{}.{}", payload,
                     auth::signature(key, {payload, request.method, request.target}));
}

std::string_view payload_of(const http::Request& request) {
  return std::string_view(request.forwarded).substr(0, request.forwarded.find('.'));
}

}  // namespace

std::string Ticket::sign(std::string_view key, const http::Request& request) {
  body_digest = digest_of(request);
  return signed_text(key, auth::to_base64(api::to_json(*this), auth::Base64::url), request);
}

Result<Ticket> Ticket::read(const http::Request& request) {
  const std::string text = auth::from_base64(payload_of(request), auth::Base64::url).value_or("");
  return json::parse(text).and_then(api::read_as<Ticket>);
}

// The body comes last, so that a stranger cannot have a large one hashed.
bool Ticket::is_signed(std::string_view key, const http::Request& request) const {
  return auth::equals_in_constant_time(request.forwarded,
                                       signed_text(key, payload_of(request), request)) &&
         body_digest == digest_of(request);
}

bool UsedTickets::use(const Ticket& ticket) {
  const std::lock_guard lock(mutex_);
  if (!serials_.contains(ticket.mark)) serials_.clear();
  std::set<int64_t>& used = serials_[ticket.mark][ticket.sender];
  if (!used.insert(ticket.serial).second) return false;
  return used.size() <= serials_kept || used.extract(used.begin()).value() != ticket.serial;
}

}  // namespace tenet::server
