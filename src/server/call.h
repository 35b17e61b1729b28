// A request as a route's handler sees it: parameters and body decoded, and a reply to write.
#pragma once

#include <any>

#include "http/url.h"
#include "json/writer.h"
#include "registry/find.h"
#include "server/node.h"
#include "server/routes.h"

namespace tenet::server {

// The `offset` and `limit` parameters.
struct Page {
  size_t offset = 0;
  size_t limit = std::numeric_limits<size_t>::max();

  // Counts off one item, and says whether it is on the page.
  bool take();
  [[nodiscard]] bool is_full() const { return limit == 0; }
};

// The rest of a reply that is too long to hold at once. It appends some of it, and returns whether
// there is more. It runs on a worker, and the state that the handler saw stays alive for it.
using Continuation = std::function<Result<bool>(std::string& out, registry::Facts& facts)>;

class Call {
 public:
  Call(Node& node, http::Exchange& exchange);

  // Checks the request, and finds its route; that stays null if it has been answered here.
  Status admit();
  [[nodiscard]] const Route* route() const { return route_; }
  [[nodiscard]] Node& node() const { return node_; }
  [[nodiscard]] const http::Request& request() const { return exchange_.request(); }

  [[nodiscard]] std::string_view parameter(std::string_view name) const {
    return path_parameter(*route_, path_, name);
  }
  [[nodiscard]] std::optional<std::string_view> query(std::string_view name) const;
  [[nodiscard]] std::vector<std::string_view> queries(std::string_view name) const;
  [[nodiscard]] bool flag(std::string_view name) const;
  [[nodiscard]] registry::Deleted deleted() const;
  [[nodiscard]] Result<Page> page() const;
  // A parameter from 0 to `most`, or `otherwise` if it is absent.
  [[nodiscard]] Result<int64_t> number(std::string_view name, int64_t otherwise,
                                       int64_t most = std::numeric_limits<int64_t>::max()) const;
  [[nodiscard]] Result<int32_t> version() const;

  // The context of a `/contexts/{context}/` prefix; otherwise the default one.
  [[nodiscard]] const registry::SubjectName& context() const { return context_; }
  // `{subject}`, in that context unless it names its own. `subject` also follows an alias.
  [[nodiscard]] registry::SubjectName scope() const { return {context_, parameter("subject")}; }
  [[nodiscard]] registry::SubjectName subject(const registry::State& state) const;
  // The `subjectPrefix` parameter, likewise qualified.
  [[nodiscard]] std::string subject_prefix(std::string_view otherwise) const;

  // The body, read by `T::from_json` in the first run that asks for it.
  template <class T>
  Result<const T*> body() {
    if (!body_.has_value()) {
      TENET_ASSIGN(json::Value json, body_json());
      TENET_ASSIGN(body_, T::from_json(std::move(json)));
    }
    return std::any_cast<T>(&body_);
  }

  http::Response& response() { return exchange_.response(); }
  json::Writer out() { return json::Writer(response().body); }
  template <class T>
  Status reply(const T& value) {
    json::Writer writer = out();
    api::write(writer, value);
    return {};
  }
  // With sign-in on, it has no name until its credentials have been checked.
  registry::Caller caller;
  Continuation continuation;
  // Hears how the request ended, on any thread, so it must be quick.
  std::function<void(const Status&)> on_finish;

 private:
  Status find_its_route();
  [[nodiscard]] Result<json::Value> body_json() const;

  Node& node_;
  http::Exchange& exchange_;
  http::Target target_;
  Segments path_;
  registry::SubjectName context_;
  bool has_context_prefix_ = false;
  const Route* route_ = nullptr;
  std::any body_;
};

}  // namespace tenet::server
