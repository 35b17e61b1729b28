#include "server/cluster/cluster.h"

#include <future>

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "auth/secret.h"
#include "base/digest.h"
#include "http/url.h"
#include "json/parse.h"
#include "server/sign_in.h"
#include "server/signin/identity.h"
#include "server/version.h"

namespace tenet::server {
namespace {

using namespace std::chrono_literals;
using store::Standing;

constexpr auto report_pause = 1s;
constexpr auto report_wait = 2s;
constexpr auto successor_wait = 3s;

// No other machine could use the address that stands for all of this one's.
std::string reachable(const std::string& url) {
  const http::Authority address = http::split_authority(http::authority_of(url));
  if (address.host != "0.0.0.0" && address.host != "::") return url;
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return fmt::format("{}://{}:{}", url.substr(0, url.find(':')), name.data(), address.port);
}

// Empty if there is no such user.
std::string credentials_of(const registry::State& state, const std::string& name) {
  const auto* user = state.users.find(name);
  if (user == nullptr) return {};
  return auth::to_base64(bytes_of(sha256({(*user)->verifier, (*user)->certificate})),
                         auth::Base64::url);
}

// The sender may not have read yet that a user was removed or given a new password.
Result<registry::Caller> caller_of(Ticket ticket, const registry::State& state) {
  registry::Caller caller{std::move(ticket.caller), std::move(ticket.address)};
  const bool is_local =
      !caller.name.starts_with(token_prefix) && caller.name.find('=') == std::string::npos;
  if (ticket.node || !is_local) return caller;
  const auto* user = state.users.find(caller.name);
  if (user == nullptr || credentials_of(state, caller.name) != ticket.credentials) {
    return fail(Code::credentials_refused, "These credentials are no longer valid");
  }
  caller.superuser = (*user)->superuser;
  return caller;
}

}  // namespace

Result<std::unique_ptr<store::KafkaLog>> open_kafka_log(const Settings& settings,
                                                        const http::Server& listener) {
  const ClusterSettings& cluster = *settings.cluster;
  store::KafkaStoreOptions options = static_cast<const store::KafkaStoreOptions&>(cluster);
  if (options.url.empty()) options.url = reachable(listener.url());
  return store::KafkaLog::open(settings.data_folder, std::move(options),
                               {cluster.is_interrupted, cluster.give_up});
}

Status require_writable(const Node& node) {
  if (node.cluster != nullptr) return node.cluster->require_writable();
  if (node.writer.writable()) return {};
  return fail(Code::store_failed, "A sync has failed, so it is read-only until it is restarted");
}

// Without sign-in the key plays no part, so that nodes can be given it one at a time.
Cluster::Cluster(Node& node, store::KafkaLog& log)
    : node_(node),
      log_(log),
      settings_(node.settings.cluster),
      ticket_key_(node.settings.auth ? settings_->cluster_key : ""),
      sender_(auth::random_text(9)),
      roster_(url()),
      last_report_(fail(Code::no_primary, "No primary has answered yet")) {}

void Cluster::start() {
  reporter_ = std::jthread([this] { keep_reporting(); });
}

void Cluster::hand_over() {
  const std::string own_term = progress().look([](const Standing& now) { return now.term; });
  const auto is_follower = [](const api::NodeInfo& it) {
    return it.role == api::NodeRole::follower;
  };
  // With nobody to take over, it finishes its requests as the primary.
  if (!own_term.empty() && std::ranges::none_of(nodes(), is_follower)) return;
  log_.leave_election();
  if (!own_term.empty()) {
    progress().await([&](const Standing& now) { return now.read.primary.term != own_term; },
                     successor_wait);
  }
  reporter_ = {};
  // A successor's record can come a moment before it takes requests.
  for (int tries = 0; tries < 3; ++tries) {
    const std::optional<store::Primary> primary = other_primary();
    if (!primary) break;
    const Status told = report(*primary, true);
    if (told || told.error().code != Code::no_primary || !progress().rest(20ms)) break;
  }
}

void Cluster::stop() {
  log_.stop();
  reporter_ = {};
  forwarder_.stop();
}

bool Cluster::is_own_authority(std::string_view host_and_port) const {
  return equals_ignoring_case(host_and_port, http::authority_of(url()));
}

std::string Cluster::kafka_id() const {
  return progress().look([](const Standing& now) { return now.read.cluster; });
}

std::optional<int64_t> Cluster::term() const {
  return progress().look(
      [](const Standing& now) { return now.leads() ? std::optional(now.barrier) : std::nullopt; });
}

std::optional<store::Primary> Cluster::other_primary() const {
  store::Primary primary = progress().look([](const Standing& now) { return now.read.primary; });
  if (primary.url.empty() || primary.url == url()) return std::nullopt;
  return primary;
}

void Cluster::forward(const store::Primary& primary, const http::Request& request,
                      const registry::Caller& caller, Carriage carriage,
                      std::function<void(Forwarded)> then) {
  ++forwarded_;
  send(primary, request,
       {.caller = caller.name,
        .address = caller.address,
        .credentials = credentials_of(*node_.writer.published().current(), caller.name)},
       carriage, std::move(then));
}

void Cluster::send(const store::Primary& primary, const http::Request& request, Ticket ticket,
                   Carriage carriage, std::function<void(Forwarded)> then) {
  if (progress().is_stopping()) return;
  ticket.log = primary.log;
  ticket.mark = store::mark_of(primary.term);
  ticket.sender = sender_;
  ticket.serial = ++serial_;
  auto is_obsolete = [this, term = primary.term] {
    return progress().look([&](const Standing& now) { return now.read.primary.term != term; });
  };
  // So a node that is cut off from Kafka, but not from the others, learns that it is behind.
  auto note_offset = [this, then = std::move(then)](Forwarded reply) {
    if (progress().look([&](const Standing& now) { return reply.offset > now.read.position; })) {
      progress().edit([&](Standing& now) { now.aim_at({.end = reply.offset}); });
    }
    then(std::move(reply));
  };
  forwarder_.send({primary.url, primary.url.starts_with("https") ? trusted_authorities(node_) : "",
                   &request, ticket.sign(primary.term + ticket_key_, request), carriage,
                   std::move(is_obsolete), std::move(note_offset)});
}

Result<registry::Caller> Cluster::accept(const http::Request& request) {
  const auto forged = [] {
    return fail(Code::forbidden,
                "X-Tenet-Forwarded is for the registry's own nodes, which need the same --auth and "
                "--cluster-key");
  };
  Result<Ticket> ticket = Ticket::read(request);
  if (!ticket) return forged();
  const std::string term =
      progress().look([](const Standing& now) { return now.leads() ? now.term : std::string(); });
  if (term.empty() || store::mark_of(term) != ticket->mark) {
    return fail(Code::no_primary, "This node is not the primary");
  }
  if (!ticket->is_signed(term + ticket_key_, request)) return forged();
  if (!used_.use(*ticket)) {
    return fail(Code::forwarding_failed,
                "The primary got this request twice, and may have carried "
                "it out the first time");
  }
  if (const auto& node = ticket->node) {
    ticket->is_leaving ? roster_.forget(node->url) : roster_.hear_from(*node);
  }
  if (!node_.settings.auth) return registry::Caller::anonymous(std::move(ticket->address));
  return caller_of(std::move(*ticket), *node_.writer.published().current());
}

// The address may have passed to a node of another registry, whose offsets would mislead.
void Cluster::stamp(const http::Request& request, http::Response& reply) const {
  const std::string log = Ticket::read(request).value_or(Ticket()).log;
  progress().look([&](const Standing& now) {
    if (log.empty() || log != now.read.primary.log) return;
    reply.add_header(offset_header, std::to_string(now.read.position));
  });
}

void Cluster::keep_reporting() {
  set_thread_role("tenet-report", Urgency::patient);
  for (bool is_leaving = false; !is_leaving;) {
    const std::optional<store::Primary> primary = other_primary();
    const Status told =
        primary ? report(*primary, false) : fail(Code::no_primary, "There is no primary");
    {
      const std::lock_guard lock(mutex_);
      last_report_ = told;
    }
    const auto has_news = [&](const Standing& now) {
      is_leaving = now.is_leaving;
      return is_leaving || (now.read.primary.url != url() &&
                            now.read.primary.term != (primary ? primary->term : ""));
    };
    progress().await(has_news, primary && !told ? 200ms : report_pause);
  }
}

// A report is a forwarded request for the primary's own description.
Status Cluster::report(const store::Primary& primary, bool is_leaving) {
  static const http::Request request{.method = "GET", .target = "/tenet/v1/info"};
  const auto promise = std::make_shared<std::promise<Forwarded>>();
  send(primary, request, {.caller = "node", .node = self(), .is_leaving = is_leaving}, {},
       [promise](Forwarded reply) { promise->set_value(std::move(reply)); });
  std::future<Forwarded> coming = promise->get_future();
  const Forwarded reply = coming.wait_for(report_wait) == std::future_status::ready
                              ? coming.get()
                              : Forwarded{Forwarded::Fate::unknown, "it is silent"};
  if (reply.fate != Forwarded::Fate::answered || reply.status != 200) {
    const bool was_declined = reply.fate == Forwarded::Fate::untouched && reply.status != 0;
    return fail(was_declined ? Code::no_primary : Code::forwarding_failed,
                "The last primary, {}, does not take requests: {}", primary.url,
                reply.cause.empty() ? excerpt(reply.body, 300) : reply.cause);
  }
  TENET_ASSIGN(const auto about, json::parse(reply.body).and_then(api::read_as<api::Info>));
  roster_.adopt(about.nodes);
  if (about.writable) return {};
  return fail(Code::store_failed, "{}", about.problem);
}

bool Cluster::is_ready() const {
  return progress().look([](const Standing& now) { return now.is_ready(); });
}

Status Cluster::require_writable() const {
  if (progress().look([](const Standing& now) { return now.is_cut_off; })) {
    return fail(Code::no_primary, "This node cannot reach Kafka");
  }
  if (term()) return log_.term().map([](int64_t) {});
  const std::string reason = trouble();
  const std::lock_guard lock(mutex_);
  if (last_report_ || reason.empty()) return last_report_;
  return fail(Code::no_primary, "{}", reason);
}

std::string Cluster::trouble() const {
  return progress().look([](const Standing& now) -> std::string {
    if (now.is_cut_off) return "This node cannot reach Kafka";
    return now.election_trouble ? now.election_trouble->message : "";
  });
}

api::NodeInfo Cluster::self() const {
  return progress().look([&](const Standing& now) {
    return api::NodeInfo{.url = url(),
                         .role = now.leads() ? api::NodeRole::primary : api::NodeRole::follower,
                         .self = true,
                         .ready = now.is_ready(),
                         .offset = now.read.position,
                         .lag = now.lag(),
                         .version = std::string(version())};
  });
}

std::vector<api::NodeInfo> Cluster::nodes() const {
  return roster_.list(self(), other_primary().value_or(store::Primary()).url);
}

void Cluster::describe(api::Info& about) const {
  about.url = url();
  about.store = "kafka";
  about.nodes = nodes();
  api::KafkaInfo kafka = about.kafka.value_or(api::KafkaInfo());
  kafka.topic = settings_->names.topic;
  kafka.fenced = !settings_->unfenced;
  progress().look([&](const Standing& now) {
    kafka.reachable = !now.is_cut_off;
    kafka.skipped_records = now.read.skipped;
  });
  about.kafka = std::move(kafka);
}

std::vector<Cluster::Measure> Cluster::measures() const {
  const auto is_up = [](const api::NodeInfo& it) { return it.role != api::NodeRole::unreachable; };
  const int64_t nodes_up = std::ranges::count_if(nodes(), is_up);
  return progress().look([&](const Standing& now) {
    const int64_t end = now.read.position + now.lag();
    return std::vector<Measure>{
        {"tenet_cluster_primary", now.leads(), "1 on the primary."},
        {"tenet_cluster_ready", now.is_ready(), "0 while this node lags or is stopping."},
        {"tenet_cluster_nodes", nodes_up, "Nodes heard from lately, this one too."},
        {"tenet_cluster_offset", now.read.position, "How far this node has read the topic."},
        {"tenet_cluster_lag", now.lag(), "Offsets that this node has yet to read."},
        {"tenet_cluster_takeovers_total", static_cast<int64_t>(now.takeovers),
         "Times that this node became the primary."},
        {"tenet_cluster_forwarded_total", forwarded_, "Requests sent on to a primary."},
        {"tenet_kafka_reachable", !now.is_cut_off, "0 while Kafka does not answer."},
        {"tenet_kafka_uncommitted_offsets", std::max<int64_t>(now.high_watermark - end, 0),
         "Offsets hidden behind an open transaction."},
        {"tenet_kafka_skipped_records_total", now.read.skipped, "Unreadable or rejected records."},
        {"tenet_checkpoint_failing", log_.is_checkpoint_failing(),
         "1 while the checkpoint cannot be written."}};
  });
}

}  // namespace tenet::server
