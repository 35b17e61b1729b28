#include <tenet/guid.h>

#include "base/text.h"
#include "cli/kafka_options.h"
#include "cli/output.h"
#include "cli/record_formatter.h"
#include "cli/record_output.h"
#include "cli/schema_options.h"

namespace tenet::cli {
namespace {

using Clock = std::chrono::steady_clock;
using kafka::milliseconds;

struct ConsumeRequest {
  std::string topic;
  std::string pattern;
  std::optional<int32_t> partition;
  std::optional<int64_t> offset;
  bool from_beginning = false;
  size_t max_records = 0;
  size_t idle_ms = 0;
  bool skips_errors = false;
  std::string format;
  Properties properties;
};

Status check(const ConsumeRequest& request, const Properties& kafka) {
  const auto refuse = [](std::string_view why) { return fail(Code::invalid_setting, "{}", why); };
  if (request.topic.empty() == request.pattern.empty())
    return refuse("Give exactly one of --topic and --include");
  if (request.partition && request.topic.empty()) return refuse("--partition needs --topic");
  if (request.partition && kafka.contains("group.id"))
    return refuse("--partition cannot be used with a group");
  if (request.offset && !request.partition) return refuse("--offset needs --partition");
  if (request.offset && request.from_beginning)
    return refuse("Give only one of --offset and --from-beginning");
  return {};
}

void add_defaults(const ConsumeRequest& request, Properties& properties) {
  if (!properties.contains("group.id")) {
    properties["group.id"] = "console-consumer-" + Guid::random().text();
    properties["enable.auto.commit"] = "false";
  }
  if (request.from_beginning) properties["auto.offset.reset"] = "earliest";
  properties.try_emplace("isolation.level", "read_uncommitted");
  // Leaving waits for a fetch that is under way.
  properties.try_emplace("fetch.wait.max.ms", "100");
  if (!request.pattern.empty()) {
    properties.try_emplace("topic.metadata.refresh.interval.ms", "5000");
    properties.try_emplace("topic.blacklist",
                           "^__(consumer_offsets|transaction_state|share_group_state)$");
  }
}

Status start(const ConsumeRequest& request, kafka::Consumer& consumer) {
  if (!request.pattern.empty()) return consumer.subscribe(fmt::format("^({})$", request.pattern));
  TENET_ASSIGN(const std::optional<kafka::Topic> topic, consumer.connection().topic(request.topic));
  if (!topic) {
    return fail(Code::io_failed, "There is no topic '{0}'; `tenet topic create {0}` makes one",
                request.topic);
  }
  if (!request.partition) return consumer.subscribe(request.topic);
  if (*request.partition >= topic->partitions) {
    return fail(Code::io_failed, "Topic '{}' has no partition {}: its last is {}", request.topic,
                *request.partition, topic->partitions - 1);
  }
  const int64_t edge = request.from_beginning ? RD_KAFKA_OFFSET_BEGINNING : RD_KAFKA_OFFSET_END;
  return consumer.assign({request.topic, *request.partition, request.offset.value_or(edge)});
}

// A registry that is down or refuses us says nothing about a record, so that is never skipped.
bool is_fault_of_record(Code code) {
  return code == Code::invalid_data || code == Code::schema_not_found ||
         code == Code::invalid_schema || code == Code::incompatible_schema ||
         code == Code::unprocessable || code == Code::rules_not_run || code == Code::not_permitted;
}

class Session {
 public:
  Session(const ConsumeRequest& request, RecordFormatter& formatter, kafka::Consumer& consumer,
          RecordOutput& output)
      : request_(request), formatter_(formatter), consumer_(consumer), output_(output) {}

  Status run() {
    for (bool was_busy = false; !interrupted() && !output_.has_ended();) {
      TENET_ASSIGN(const std::optional<kafka::Record> record,
                   consumer_.poll(milliseconds(was_busy ? 0 : 50)));
      if (record) {
        TENET_TRY(print(*record));
        if (++taken_ == request_.max_records) break;
      } else if (was_busy) {
        TENET_TRY(output_.flush());
        idle_since_ = Clock::now();
      } else if (output_is_closed()) {
        break;
      } else if (has_idled_enough()) {
        // Silence means "no more records" only if there was a broker to send them.
        return consumer_.connection().trouble().empty() ? Status() : consumer_.connection().check();
      }
      was_busy = record.has_value();
    }
    return {};
  }

 private:
  Status print(const kafka::Record& record) {
    std::string& buffer = output_.buffer();
    const size_t start = buffer.size();
    if (const Status added = formatter_.append(record, buffer); !added) {
      buffer.resize(start);
      const Failure failure =
          fail(added.error().code, "{}, partition {}, offset {}: {}", record.topic(),
               record.partition(), record.offset(), added.error().message);
      if (!request_.skips_errors || !is_fault_of_record(added.error().code)) return failure;
      warn("Skipping " + failure.value().message);
    }
    return output_.end_record(record);
  }

  // Joining a group takes seconds on most brokers, which is not yet idleness.
  bool has_idled_enough() {
    if (request_.idle_ms == 0) return false;
    const Clock::time_point now = Clock::now();
    if (is_joining_) {
      const milliseconds patience(consumer_.connection().timeout_ms());
      is_joining_ = taken_ == 0 && now - idle_since_ < patience && !consumer_.has_partitions();
      if (is_joining_) return false;
      idle_since_ = now;
    }
    return now - idle_since_ >= milliseconds(request_.idle_ms);
  }

  const ConsumeRequest& request_;
  RecordFormatter& formatter_;
  kafka::Consumer& consumer_;
  RecordOutput& output_;
  size_t taken_ = 0;
  bool is_joining_ = true;
  Clock::time_point idle_since_ = Clock::now();
};

Status run(ConsumeRequest& request, const KafkaOptions& kafka_options) {
  TENET_ASSIGN(kafka::Settings settings, kafka_options.settings(request.properties));
  TENET_TRY(check(request, settings.properties));
  add_defaults(request, settings.properties);
  TENET_ASSIGN(RecordFormatter formatter,
               RecordFormatter::create(request.properties, request.format));
  TENET_ASSIGN(kafka::Consumer consumer, kafka::Consumer::open(settings));
  TENET_TRY(start(request, consumer));

  catch_interrupts();
  RecordOutput output(consumer);
  const Status ran = Session(request, formatter, consumer, output).run();
  const Status flushed = output.flush();
  Status closed = consumer.close();
  fmt::print(stderr, "Processed a total of {} messages\n", output.records_written());
  return !ran ? ran : !flushed ? flushed : closed;
}

void add_start(Options& options, ConsumeRequest& request) {
  options.add_switch("from-beginning", request.from_beginning,
                     "Start at the oldest record, unless the group has an offset");
  options.add({"partition", "N", "Read this partition alone, in no group", "",
               [&](std::string_view text) -> Status {
                 request.partition = parse_integer<int32_t>(text);
                 if (request.partition >= 0) return {};
                 return fail(Code::invalid_setting, "'{}' is not a partition's number", text);
               }});
  options.add({"offset", "N|earliest|latest", "Where to start in that partition", "latest",
               [&](std::string_view text) -> Status {
                 request.offset = parse_integer<int64_t>(text);
                 if (request.offset >= 0) return {};
                 const bool is_earliest = equals_ignoring_case(text, "earliest");
                 request.offset = is_earliest ? RD_KAFKA_OFFSET_BEGINNING : RD_KAFKA_OFFSET_END;
                 if (is_earliest || equals_ignoring_case(text, "latest")) return {};
                 return fail(Code::invalid_setting, "'{}' is not an offset, earliest or latest",
                             text);
               }});
}

void add_formatting(Options& options, ConsumeRequest& request) {
  options.add_choice("format", {"avro", "json", "protobuf", "raw"}, request.format,
                     "The kind of a reader schema, if any; raw prints the bytes untouched");
  add_properties_file(options, "formatter-config", request.properties, "Properties, as a file");
  add_property_flag(options, "property", request.properties,
                    "print.key, print.schema.ids, value.schema.file, any deserializer setting...")
      .also("formatter-property");
  for (const std::string part : {"key", "value"}) {
    add_property_alias(
        options, part + "-deserializer", "TYPE", request.properties, part + ".deserializer",
        fmt::format("For a {} with no schema: String, Short, Integer or Long", part));
  }
  add_url(options, request.properties);
}

}  // namespace

Exit consume(Arguments arguments) {
  ConsumeRequest request;
  Options options("consume", "Print each record, whatever its format, as one line of JSON");
  options.add_text("topic", "NAME", request.topic, "The topic to read");
  options.add_text("include", "REGEX", request.pattern, "Read every topic whose whole name matches")
      .also("whitelist");
  add_start(options, request);
  options.add_number("max-messages", request.max_records, INT64_MAX,
                     "Stop after this many records");
  options.add_number("timeout-ms", request.idle_ms, INT32_MAX,
                     "Stop after this long with no record");
  options.add_switch("skip-message-on-error", request.skips_errors,
                     "Report a bad record and go on");
  add_formatting(options, request);
  KafkaOptions kafka_options(options, "consumer");
  add_property_alias(options, "group", "NAME", kafka_options.properties(), "group.id",
                     "Join this group, and commit what was printed");
  add_property_alias(options, "isolation-level", "LEVEL", kafka_options.properties(),
                     "isolation.level", "read_committed hides open and aborted transactions")
      .shown_default = "read_uncommitted";
  options.add_example("tenet consume --topic parcels --from-beginning");
  options.add_example(
      "tenet consume --topic parcels --group audit --property print.key=true --key-deserializer "
      "String");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;
  return conclude(run(request, kafka_options));
}

}  // namespace tenet::cli
