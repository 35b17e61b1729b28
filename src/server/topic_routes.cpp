// /tenet/v1/topics
#include "server/brokers.h"
#include "server/record_reader.h"

namespace tenet::server {
namespace {

using kafka::Order;
using registry::Transaction;

constexpr size_t record_page_bytes = 4 << 20;
constexpr std::chrono::seconds page_time(10);

// Named hosts are a sign of a proxy in front.
Result<const Brokers*> browsable_brokers(const Call& call) {
  const Node& node = call.node();
  if (node.brokers == nullptr) {
    return fail(Code::not_configured,
                "No Kafka is attached: start the server with --attach-kafka or --kafka");
  }
  const bool is_local = node.http.is_loopback() && node.settings.allowed_hosts.empty();
  if (node.settings.auth || is_local) return node.brokers.get();
  return fail(Code::not_configured,
              "Anyone could read topics through this server, so it shows them only with --auth");
}

bool is_reserved(const Brokers& brokers, std::string_view topic) {
  return std::ranges::count(brokers.reserved().topics, topic) > 0;
}

bool may_read(const Transaction& txn, const Brokers& brokers, std::string_view topic) {
  return txn.may(api::Right::read, api::ResourceType::topic, topic) &&
         (!is_reserved(brokers, topic) || txn.may_administer());
}

Result<int64_t> page_size(const Call& call, int64_t usual, int64_t most) {
  return call.number("limit", usual, most).map([&](int64_t size) {
    return size == 0 ? usual : size;
  });
}

void write_subjects(json::Writer& out, const Transaction& txn, std::string_view topic) {
  for (const serde::Role role : {serde::Role::key, serde::Role::value}) {
    const registry::SubjectName subject = subject_of(txn.state(), topic, role);
    const registry::Version* latest = txn.state().latest(txn.state().subjects.find(subject));
    if (latest == nullptr || !txn.may(api::Right::read, subject)) continue;
    out.key(role == serde::Role::key ? "keySchema" : "valueSchema").begin_object();
    out.key("subject").string(subject.text()).key("version").integer(latest->number);
    out.key("id").integer(latest->schema->id());
    out.key("format").string(api::name_of(latest->schema->outline().format)).end_object();
  }
}

bool contains_ignoring_case(std::string_view text, std::string_view part) {
  const auto same = [](uint8_t a, uint8_t b) { return std::tolower(a) == std::tolower(b); };
  return part.empty() || !std::ranges::search(text, part, same).empty();
}

Status list_topics(Call& call, Transaction& txn) {
  TENET_ASSIGN(const Brokers* brokers, browsable_brokers(call));
  TENET_ASSIGN(int64_t room, page_size(call, 200, 10'000));
  const auto ask = [](kafka::Browser browser) { return browser.connection().topics(); };
  TENET_ASSIGN(const std::vector<kafka::Topic> topics,
               kafka::Browser::open(brokers->settings()).and_then(ask).map_error(as_reply));
  const std::string_view after = call.query("after").value_or("");
  const std::string_view sought = trim(call.query("q").value_or(""));
  std::string_view last;
  json::Writer out = call.out();
  out.begin_object().key("topics").begin_array();
  for (const kafka::Topic& topic : topics) {
    const bool is_internal = topic.name.starts_with("__") || is_reserved(*brokers, topic.name);
    if (topic.name <= after || (is_internal && !call.flag("internal"))) continue;
    if (!contains_ignoring_case(topic.name, sought) || !may_read(txn, *brokers, topic.name))
      continue;
    if (--room < 0) break;
    out.begin_object().key("name").string(topic.name).key("partitions").integer(topic.partitions);
    out.key("replicas").integer(topic.replicas);
    if (is_internal) out.key("internal").boolean(true);
    write_subjects(out, txn, topic.name);
    out.end_object();
    last = topic.name;
  }
  out.end_array();
  if (room < 0) out.key("next").string(last);
  out.end_object();
  return {};
}

struct Opened {
  kafka::Browser browser;
  kafka::Topic topic;
};

Result<Opened> open_topic(const Call& call, const Transaction& txn) {
  TENET_ASSIGN(const Brokers* brokers, browsable_brokers(call));
  const std::string name(call.parameter("topic"));
  if (!may_read(txn, *brokers, name)) {
    return txn.denied(fmt::format("operation Read on topic '{}'", excerpt(name)));
  }
  const Failure absent = fail(Code::not_found, "There is no topic '{}'", excerpt(name));
  if (!registry::is_topic_name(name)) return absent;
  TENET_ASSIGN(auto browser, kafka::Browser::open(brokers->settings()).map_error(as_reply));
  TENET_ASSIGN(auto topic, browser.connection().topic(name).map_error(as_reply));
  if (!topic) return absent;
  return Opened{std::move(browser), std::move(*topic)};
}

Status show_topic(Call& call, Transaction& txn) {
  TENET_ASSIGN(Opened opened, open_topic(call, txn));
  TENET_ASSIGN(const auto extents, opened.browser.extents(opened.topic).map_error(as_reply));
  json::Writer out = call.out();
  out.begin_object().key("name").string(opened.topic.name);
  out.key("replicas").integer(opened.topic.replicas).key("partitions").begin_array();
  for (int64_t partition = 0; const kafka::Extent& extent : extents) {
    out.begin_object().key("partition").integer(partition++);
    out.key("start").integer(extent.start).key("end").integer(extent.end).end_object();
  }
  write_subjects(out.end_array(), txn, opened.topic.name);
  out.end_object();
  return {};
}

// A letter for the order, then PARTITION-OFFSET for each partition, with dots between.
std::string text_of(const kafka::Cursor& cursor) {
  std::string text = cursor.order == Order::oldest_first ? "o" : "n";
  for (const auto& [partition, offset] : cursor.offsets) {
    text += fmt::format("{}{}-{}", text.size() > 1 ? "." : "", partition, offset);
  }
  return text;
}

Result<kafka::Cursor> parse_cursor(std::string_view text, const kafka::Topic& topic) {
  const Failure malformed = fail(Code::bad_request, "The cursor is not the `next` of a page");
  if (!text.starts_with('o') && !text.starts_with('n')) return malformed;
  kafka::Cursor cursor{text.starts_with('o') ? Order::oldest_first : Order::newest_first};
  for (const std::string_view item : split(text.substr(1), '.')) {
    const std::vector<std::string_view> parts = split(item, '-');
    const auto partition = parse_integer<int32_t>(parts.front());
    const auto offset = parse_integer<int64_t>(parts.back());
    if (parts.size() != 2 || !partition || !offset) return malformed;
    if (*partition >= topic.partitions) {
      return fail(Code::bad_request, "The topic has no partition {}", *partition);
    }
    cursor.offsets[*partition] = *offset;
  }
  return cursor;
}

Result<kafka::Cursor> requested_start(const Call& call, const kafka::Topic& topic) {
  constexpr int64_t far_end = std::numeric_limits<int64_t>::max();
  if (const auto cursor = call.query("cursor")) return parse_cursor(*cursor, topic);
  TENET_ASSIGN(const int64_t partition, call.number("partition", 0, topic.partitions - 1));
  TENET_ASSIGN(const int64_t offset, call.number("offset", 0, far_end));
  const bool has_partition = !call.query("partition").value_or("").empty();
  const bool has_offset = !call.query("offset").value_or("").empty();
  const std::string_view from = call.query("from").value_or("newest");
  if (from != "newest" && from != "oldest") {
    return fail(Code::bad_request, "The parameter from must be newest or oldest");
  }
  if (has_offset && !has_partition && topic.partitions > 1) {
    return fail(Code::bad_request, "An offset needs a partition, as this topic has several");
  }
  const bool forwards = has_offset || from == "oldest";
  kafka::Cursor cursor{forwards ? Order::oldest_first : Order::newest_first};
  for (int32_t each = 0; each < topic.partitions; ++each) {
    if (!has_partition || each == partition) cursor.offsets[each] = forwards ? offset : far_end;
  }
  return cursor;
}

Status list_messages(Call& call, Transaction& txn) {
  TENET_ASSIGN(const int64_t limit, page_size(call, 50, 500));
  TENET_ASSIGN(Opened opened, open_topic(call, txn));
  TENET_ASSIGN(const kafka::Cursor start, requested_start(call, opened.topic));
  const kafka::PageLimits limits{static_cast<size_t>(limit), record_page_bytes, page_time};
  TENET_ASSIGN(const kafka::Page page,
               opened.browser.read(opened.topic, start, limits).map_error(as_reply));
  TENET_ASSIGN(RecordReader reader, RecordReader::create(txn, opened.topic.name));
  json::Writer out = call.out();
  out.begin_object().key("messages").begin_array();
  for (const kafka::Message& message : page.messages) reader.write(out, message);
  out.end_array();
  if (!page.next.offsets.empty()) out.key("next").string(text_of(page.next));
  if (page.timed_out) out.key("incomplete").boolean(true);
  out.end_object();
  return {};
}

}  // namespace

Routes topic_routes() {
  using enum Effect;
  using enum Permission;
  using enum Route::Start;
  static constexpr Route routes[] = {
      {"GET", "/tenet/v1/topics", list_topics, signed_in, reads, with_kafka},
      {"GET", "/tenet/v1/topics/{topic}", show_topic, signed_in, reads, with_kafka},
      {"GET", "/tenet/v1/topics/{topic}/messages", list_messages, signed_in, reads, with_kafka},
  };
  return routes;
}

}  // namespace tenet::server
