#include "serde/core/options.h"

#include "api/codec.h"
#include "client/property_reader.h"
#include "json/parse.h"

namespace tenet::serde::detail {
namespace {

using client::PropertyReader;

Framing read_framing(PropertyReader& reader, Options::Side side) {
  if (side == Options::Side::writing) {
    return reader.choice("schema.id.serializer", Framing::prefix, {"prefix", "header", "bare"},
                         "SchemaIdSerializer");
  }
  return reader.choice("schema.id.deserializer", Framing::header, {"prefix", "dual", "bare"},
                       "SchemaIdDeserializer");
}

void read_strategy(PropertyReader& reader, Options& options) {
  // In the list below, `associated` stands where `none` is: it names no subject by itself.
  const char* name =
      reader.find("subject.name.strategy") ? "subject.name.strategy" : "subject.name.strategy.type";
  options.strategy = reader.choice(
      name, Strategy::none, {"topic", "record", "topic_record", "associated"}, "NameStrategy");
  options.associated = options.strategy == Strategy::none;
  if (!options.associated) return;
  options.strategy = reader.choice("subject.name.strategy.fallback.type", Strategy::topic,
                                   {"topic", "record", "topic_record", "none"});
  const std::string cluster = reader.text("subject.name.strategy.kafka.cluster.id");
  if (!cluster.empty()) options.cluster = cluster;
}

// Java's `a=1,b=2`, or a JSON object.
Properties read_metadata(PropertyReader& reader, std::string_view name) {
  const std::string_view text = trim(reader.find(name).value_or(""));
  Properties pairs;
  bool sound = true;
  if (text.starts_with('{')) {
    const Result<json::Value> object = json::parse(text);
    sound = object && api::read(*object, pairs);
  } else if (!text.empty()) {
    for (const std::string_view pair : split(text, ',')) {
      const size_t equals = pair.find('=');
      sound &= equals != std::string_view::npos;
      pairs.emplace(trim(pair.substr(0, equals)), trim(pair.substr(equals + 1)));
    }
  }
  if (!sound) reader.refuse(name, "must be KEY=VALUE pairs with commas between, or a JSON object");
  return pairs;
}

// Each row overrides the ones before it, which gives Java's order.
void read_selection(PropertyReader& reader, Options::Side side, Options& options) {
  std::string_view chosen_by;
  const auto choose = [&](bool applies, std::string_view name, Selection selection) {
    if (applies) std::tie(chosen_by, options.selection) = std::pair(name, selection);
  };
  choose(reader.flag("use.latest.version", false), "use.latest.version", Selection::latest);
  options.metadata = read_metadata(reader, "use.latest.with.metadata");
  choose(!options.metadata.empty(), "use.latest.with.metadata", Selection::latest_with_metadata);
  if (side == Options::Side::reading) return;

  if (const std::string text = reader.text("use.schema.guid"); !text.empty()) {
    const std::optional<Guid> guid = Guid::parse(trim(text));
    if (!guid) reader.refuse("use.schema.guid", fmt::format("is not a GUID: '{}'", excerpt(text)));
    options.guid = guid.value_or(Guid());
    choose(true, "use.schema.guid", Selection::by_guid);
  }
  options.id = reader.integer("use.schema.id", -1, -1);
  choose(options.id >= 0, "use.schema.id", Selection::by_id);

  const bool registers = reader.flag("auto.register.schemas", chosen_by.empty());
  if (registers && !chosen_by.empty()) {
    reader.refuse(chosen_by, "has no effect with auto.register.schemas=true: remove one of them");
  }
  if (!registers && chosen_by.empty()) options.selection = Selection::looked_up;
  const bool latest_strict = reader.flag("latest.compatibility.strict", true);
  const bool id_strict = reader.flag("id.compatibility.strict", true);
  options.strict = options.follows_latest() ? latest_strict : id_strict;
}

std::map<std::string, int32_t> read_pins(PropertyReader& reader, const Properties& properties) {
  constexpr std::string_view lead = "schemaversion.";
  std::map<std::string, int32_t> pins;
  for (const auto& [name, value] : properties) {
    if (name.starts_with(lead)) pins[name.substr(lead.size())] = reader.integer(name, 1, 1);
  }
  return pins;
}

}  // namespace

Result<Options> Options::from(const Setup& setup, Side side) {
  PropertyReader reader(setup.properties, setup.role == Role::key ? "key." : "value.");
  Options options{.role = setup.role, .framing = read_framing(reader, side)};
  read_strategy(reader, options);
  read_selection(reader, side, options);
  options.normalize = reader.flag("normalize.schemas", false);
  options.ignore_rules = reader.flag("ignore.schema.rules", false);
  if (side == Side::reading) options.pins = read_pins(reader, setup.properties);

  options.cache_capacity =
      reader.integer("cache.capacity", reader.integer("max.schemas.per.subject", 1000, 1), 1);
  const int32_t life =
      reader.integer("latest.cache.ttl.sec", reader.integer("cache.latest.ttl.sec", 60, -1), -1);
  if (life >= 0 && options.follows_latest()) options.latest_life = std::chrono::seconds(life);
  const int32_t state_life = reader.integer("state.cache.ttl.sec", 300, -1);
  if (state_life >= 0) options.state_life = std::chrono::seconds(std::max(state_life, 1));

  options.refuse_trailing_bytes = reader.flag("avro.fail.on.trailing.data", false);
  options.validate_json = reader.flag("json.fail.invalid.schema", reader.flag("validate", true));
  options.skip_known_types = reader.flag("skip.known.types", true);
  options.qualified_references =
      reader.choice("reference.subject.name.strategy", false, {"default", "qualified"},
                    "ReferenceSubjectNameStrategy");
  options.proto_field_names = reader.flag("preserve.json.field.name", false);
  TENET_TRY(reader.status());
  return options;
}

}  // namespace tenet::serde::detail
