#include <unistd.h>

#include "cli/kafka_options.h"
#include "cli/line_reader.h"
#include "cli/line_splitter.h"
#include "cli/output.h"
#include "cli/plain_type.h"
#include "cli/schema_options.h"
#include "kafka/admin.h"
#include "kafka/producer.h"

namespace tenet::cli {
namespace {

struct ProduceRequest {
  std::string topic;
  std::string format;
  Properties properties;
  bool sync = false;
};

// Scripts tell an incompatible schema from other refusals by Confluent's number.
Failure with_registry_code(const Error& error) {
  if (error.code < Code::bad_request) return Failure(error);
  return fail(error.code, "{} (error code {})", error.message, static_cast<int>(error.code));
}

// Turns the text of a key or a value into its bytes.
class PartEncoder {
 public:
  PartEncoder() = default;

  static Result<PartEncoder> create(const serde::Setup& setup, std::string_view format) {
    const std::string prefix = prefix_of(setup.role);
    const std::string_view part(prefix.data(), prefix.size() - 1);
    PartEncoder encoder;
    if (setup.role == serde::Role::key) {
      client::PropertyReader reader(setup.properties, "");
      const std::optional<PlainType> plain = plain_type_in(reader, "key.serializer");
      TENET_TRY(reader.status());
      encoder.plain_ = plain.value_or(PlainType::text);
      if (plain) return encoder;
    }
    TENET_ASSIGN(const std::optional<serde::TextSchema> schema, schema_in(setup, format));
    if (!schema) {
      return fail(Code::invalid_setting,
                  "Must provide the {0} schema: set the property {0}.schema, {0}.schema.file or "
                  "{0}.schema.id{1}",
                  part, setup.role == serde::Role::key ? ", or key.serializer=String" : "");
    }
    Result<serde::TextSerializer> serializer = serde::TextSerializer::create(setup, *schema);
    if (!serializer)
      return fail(serializer.error().code, "The {} schema: {}", part, serializer.error().message);
    encoder.serializer_ = std::move(*serializer);
    return encoder;
  }

  // The result, and the header that this may add, are valid until the next call.
  Result<serde::Payload> encode(std::string_view topic, const serde::Payload& text,
                                std::vector<serde::Header>& headers) {
    if (!text) return std::nullopt;
    bytes_.clear();
    if (!serializer_) {
      TENET_TRY(append_encoded(plain_, *text, bytes_));
      return bytes_;
    }
    Result<serde::Payload> payload = serializer_->serialize(topic, *text, bytes_, &header_);
    if (!payload) return with_registry_code(payload.error());
    if (!header_.name.empty()) headers.push_back({header_.name, header_.value});
    return payload;
  }

 private:
  std::optional<serde::TextSerializer> serializer_;
  PlainType plain_ = PlainType::text;
  std::string bytes_;
  serde::SchemaHeader header_;
};

class LineEncoder {
 public:
  static Result<LineEncoder> create(ProduceRequest& request) {
    if (const auto alias = request.properties.find("auto.register");
        alias != request.properties.end()) {
      request.properties.try_emplace("auto.register.schemas", alias->second);
    }
    TENET_ASSIGN(LineSplitter splitter, LineSplitter::create(request.properties));
    TENET_ASSIGN(const auto registry, open_registry(request.properties));
    LineEncoder encoder(request.topic, std::move(splitter));
    TENET_ASSIGN(
        encoder.values_,
        PartEncoder::create({request.properties, serde::Role::value, registry}, request.format));
    if (encoder.splitter_.has_keys()) {
      TENET_ASSIGN(
          encoder.keys_,
          PartEncoder::create({request.properties, serde::Role::key, registry}, request.format));
    }
    return encoder;
  }

  // The record is valid until the next call, and while the line is.
  Result<kafka::Outgoing> encode(std::string_view line) {
    TENET_TRY(splitter_.split(line, parts_));
    const Result<serde::Payload> key = keys_.encode(topic_, parts_.key, parts_.headers);
    if (!key) return fail(key.error().code, "In the key: {}", key.error().message);
    TENET_ASSIGN(const serde::Payload value, values_.encode(topic_, parts_.value, parts_.headers));
    return kafka::Outgoing{*key, value, parts_.headers};
  }

 private:
  LineEncoder(std::string topic, LineSplitter splitter)
      : topic_(std::move(topic)), splitter_(std::move(splitter)) {}

  std::string topic_;
  LineSplitter splitter_;
  PartEncoder keys_;
  PartEncoder values_;
  LineParts parts_;
};

// The records that Kafka did not take.
struct Losses {
  size_t count = 0;
  size_t first_line = 0;
  Error first;

  void note(const kafka::Delivery& delivery) {
    if (delivery.offset) return;
    if (count++ > 0 && delivery.tag > first_line) return;
    first_line = delivery.tag;
    first = delivery.offset.error();
  }
};

// Java's placement of keys, and its promise of no duplicates and no reordering.
void add_defaults(Properties& properties) {
  const auto is = [&](const char* name, std::string_view value) {
    return properties.contains(name) && properties.at(name) == value;
  };
  const bool rules_out_idempotence = is("acks", "0") || is("acks", "1") || is("retries", "0") ||
                                     properties.contains("max.in.flight");
  properties.try_emplace("enable.idempotence", rules_out_idempotence ? "false" : "true");
  properties.try_emplace("partitioner", "murmur2_random");
  properties.try_emplace("message.timeout.ms", "30000");
  properties.try_emplace("queue.buffering.max.kbytes", "131072");
  properties["delivery.report.only.error"] = "true";
}

// Stops at the first line that cannot be sent, and soon after a failed delivery.
Status send_lines(const ProduceRequest& request, LineReader& lines, LineEncoder& encoder,
                  kafka::Producer& producer, const Losses& losses) {
  for (bool is_first = true; losses.count == 0; is_first = false) {
    TENET_ASSIGN(const std::optional<std::string_view> line, lines.next());
    if (!line) break;
    Result<kafka::Outgoing> record = encoder.encode(*line);
    if (!record) return Failure(lines.at_line(lines.number(), record.error()));
    if (is_first) TENET_TRY(kafka::await_topic(producer.connection(), request.topic));
    record->tag = lines.number();
    const Status sent = producer.send(*record);
    if (!sent) return Failure(lines.at_line(lines.number(), sent.error()));
    if (request.sync) producer.flush();
    if (interrupted()) break;
  }
  // Ctrl-C is one way to finish typing, but it cuts a file or a pipe short.
  if (!interrupted() || isatty(STDIN_FILENO) != 0) return {};
  return fail(Code::io_failed, "Interrupted after line {}", lines.number());
}

Status run(ProduceRequest& request, const KafkaOptions& kafka_options) {
  TENET_ASSIGN(kafka::Settings settings, kafka_options.settings(request.properties));
  add_defaults(settings.properties);
  TENET_ASSIGN(LineEncoder encoder, LineEncoder::create(request));
  TENET_ASSIGN(Input input, Input::open("-"));
  Losses losses;
  TENET_ASSIGN(kafka::Producer producer,
               kafka::Producer::open(settings, request.topic, [&](const kafka::Delivery& delivery) {
                 losses.note(delivery);
               }));
  LineReader lines(std::move(input), [&] {
    producer.connection().serve();
    return losses.count == 0 && !interrupted();
  });

  catch_interrupts();
  if (isatty(STDIN_FILENO) != 0) fmt::print(stderr, "Type one record a line; Ctrl-D ends.\n");
  Status sent = send_lines(request, lines, encoder, producer, losses);
  producer.flush();
  if (losses.count == 0) return sent;
  if (!sent) report(sent.error());
  losses.first.message +=
      fmt::format(". Records not delivered: {}; lines read: {}", losses.count, lines.number());
  return Failure(lines.at_line(losses.first_line, losses.first));
}

void add_producer_flags(Options& options, Properties& properties) {
  add_property_alias(options, "compression-codec", "CODEC", properties, "compression.type",
                     "none, gzip (if bare), snappy, lz4 or zstd")
      .if_bare("gzip");
  add_property_alias(options, "request-required-acks", "N", properties, "acks",
                     "0, 1, or -1 for every replica in sync")
      .shown_default = "-1";
  for (const auto& [flag, property] : {std::pair{"batch-size", "batch.size"},
                                       {"timeout", "linger.ms"},
                                       {"message-send-max-retries", "retries"},
                                       {"request-timeout-ms", "request.timeout.ms"},
                                       {"retry-backoff-ms", "retry.backoff.ms"}}) {
    add_property_alias(options, flag, "N", properties, property,
                       fmt::format("Kafka's {}", property));
  }
}

}  // namespace

Exit produce(Arguments arguments) {
  ProduceRequest request;
  Options options("produce", "Send each line of standard input, in JSON, as one record");
  options.add_text("topic", "NAME", request.topic, "Where the records go").required();
  options.add_choice("format", {"avro", "json", "protobuf"}, request.format,
                     "The kind of schema [avro, unless its file ends in .proto or .jsonschema]");
  add_properties_file(options, "reader-config", request.properties, "Properties, as a file");
  add_property_flag(options, "property", request.properties,
                    "value.schema, value.schema.file, parse.key, any serializer setting...")
      .also("reader-property");
  add_url(options, request.properties);
  KafkaOptions kafka_options(options, "producer");
  options.add_switch("sync", request.sync, "Wait for each record before reading the next");
  add_producer_flags(options, kafka_options.properties());
  options.add_example(
      "tenet produce --topic parcels --property value.schema.file=parcel.avsc < parcels.jsonl");
  options.add_example(
      "tenet produce --topic ticks --format protobuf --property value.schema.file=tick.proto \\\n"
      "    --property parse.key=true --property key.serializer=String");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;
  return conclude(run(request, kafka_options));
}

}  // namespace tenet::cli
