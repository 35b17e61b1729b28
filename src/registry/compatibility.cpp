#include "registry/compatibility.h"

#include "base/digest.h"
#include "registry/configure.h"
#include "registry/errors.h"
#include "registry/lookup.h"

namespace tenet::registry {
namespace {

using api::Level;

bool is_transitive(Level level) { return level >= Level::backward_transitive; }

bool checks(Level level, Direction direction) {
  if (level == Level::full || level == Level::full_transitive) return true;
  if (direction == Direction::forward) {
    return level == Level::forward || level == Level::forward_transitive;
  }
  return level == Level::backward || level == Level::backward_transitive;
}

// Each format's shape is Confluent's, down to JSON Schema's mismatched closing quote.
std::string describe(Format format, const Incompatibility& it) {
  if (format == Format::avro) {
    return fmt::format("{{errorType:'{}', description:'{}', additionalInfo:'{}'}}", it.kind,
                       it.message, it.detail);
  }
  return fmt::format(R"({{errorType:"{}", description:"{}{}}})", it.kind, it.message,
                     format == Format::json ? '\'' : '"');
}

std::string describe_old(const Body& body) {
  constexpr size_t longest = 10 * 1024;
  const std::string text = body.text();
  return fmt::format("{{oldSchema: {}'{}'}}", text.size() > longest ? "<truncated> " : "",
                     excerpt(text, longest));
}

Result<Reasons> compare(Facts& facts, const Linked& fresh, const Linked& old, int32_t old_number,
                        Level level, Policy policy) {
  const Format format = fresh.body->attributes().format;
  if (format != old.body->attributes().format) {
    return Reasons{"Incompatible because of different schema type"};
  }
  TENET_ASSIGN(const Facts::Parsed newer, facts.parsed(fresh));
  TENET_ASSIGN(const Facts::Parsed older, facts.parsed(old));
  Reasons reasons;
  bool last_failed = false;
  for (const Direction direction : {Direction::forward, Direction::backward}) {
    if (!checks(level, direction)) continue;
    const auto [reader, writer] =
        direction == Direction::backward ? std::pair(newer, older) : std::pair(older, newer);
    TENET_ASSIGN(const Incompatibilities found,
                 reader->can_read(*writer, {direction, policy}, facts.budget()));
    for (const Incompatibility& it : found) reasons.push_back(describe(format, it));
    last_failed = !found.empty();
  }
  // Under FULL, Confluent shows the old schema only if the backward check failed.
  if (last_failed) {
    reasons.push_back(fmt::format("{{oldSchemaVersion: {}}}", old_number));
    reasons.push_back(describe_old(*old.body));
  }
  return reasons;
}

std::set<std::string_view> reserved_names(const Body& body) {
  const auto list = api::property_of(body.attributes().metadata, api::reserved_property);
  std::set<std::string_view> names;
  for (const std::string_view name : split(list.value_or(""), ',')) names.insert(trim(name));
  names.erase("");
  return names;
}

Result<Reasons> check_reserved(Facts& facts, const Linked& schema, const Body* previous) {
  Reasons reasons;
  const std::set<std::string_view> reserved = reserved_names(*schema.body);
  for (const std::string_view name : reserved_names(previous ? *previous : *schema.body)) {
    if (reserved.contains(name)) continue;
    reasons.push_back(fmt::format(
        "The new schema has reserved field {} removed from its metadata, but the old one has it.",
        name));
  }
  if (reserved.empty()) return reasons;
  TENET_ASSIGN(const Facts::Parsed parsed, facts.parsed(schema));
  for (const std::string_view name : reserved) {
    if (!parsed->has_top_level_field(name)) continue;
    reasons.push_back(
        fmt::format("The new schema has a field that conflicts with the reserved field {}.", name));
  }
  return reasons;
}

Result<Reasons> reserved_reasons(Facts& facts, const Linked& schema,
                                 const State::Versions& versions) {
  const Body* previous = nullptr;
  for (const auto& [key, version] : versions) {
    if (version.deleted) continue;
    TENET_ASSIGN(previous, facts.body(*version.schema));
    break;
  }
  const uint64_t serial = previous != nullptr ? previous->serial() : 0;
  TENET_ASSIGN(const Reasons* reasons,
               facts.remember<Reasons>(("reserved:" + schema.key()).append(bytes_of(serial)),
                                       [&] { return check_reserved(facts, schema, previous); }));
  return *reasons;
}

Result<Reasons> level_reasons(Transaction& txn, const Linked& schema,
                              const State::Versions& versions, const api::Config& config) {
  const Level level = *config.level;
  const Policy policy = config.policy.value_or(Policy::strict);
  const auto group_of = [&](const Body& body) {
    return config.group ? api::property_of(body.attributes().metadata, *config.group)
                        : std::nullopt;
  };
  if (level == Level::none) return Reasons();
  Facts& facts = txn.facts();
  for (const auto& entry : versions) {
    const Version& version = entry.value;
    if (version.deleted) continue;
    TENET_ASSIGN(const Linked old, link(txn, *version.schema));
    if (group_of(*old.body) != group_of(*schema.body)) continue;
    std::string key = fmt::format("check:{}:{}:{}:{}{}", api::name_of(level), api::name_of(policy),
                                  version.number, schema.key(), old.key());
    TENET_ASSIGN(const Reasons* reasons, facts.remember<Reasons>(std::move(key), [&] {
      return compare(facts, schema, old, version.number, level, policy);
    }));
    if (!reasons->empty() && old.concealed) {
      return Reasons{fmt::format(
          "Incompatible with version {}, which refers to a subject that you may not read",
          version.number)};
    }
    if (!reasons->empty() || !is_transitive(level)) return *reasons;
  }
  return Reasons();
}

}  // namespace

Result<Reasons> reasons_against(Transaction& txn, const Linked& schema,
                                const State::Versions& versions, const api::Config& config) {
  TENET_TRY(txn.facts().may_take_long());
  const bool validate_fields = config.validate_fields.value_or(false);
  Reasons reasons;
  if (validate_fields) {
    TENET_ASSIGN(reasons, reserved_reasons(txn.facts(), schema, versions));
  }
  TENET_ASSIGN(const Reasons by_level, level_reasons(txn, schema, versions, config));
  reasons.insert(reasons.end(), by_level.begin(), by_level.end());
  if (reasons.empty()) return reasons;
  reasons.push_back(fmt::format("{{validateFields: '{}', compatibility: '{}'}}", validate_fields,
                                api::name_of(*config.level)));
  return reasons;
}

Failure incompatible(const SubjectName& subject, const Reasons& reasons) {
  std::string details;
  for (const std::string& reason : reasons) details.append(details.empty() ? "" : ", ") += reason;
  return fail(Code::incompatible_schema,
              "Schema being registered is incompatible with an earlier schema for subject \"{}\", "
              "details: [{}]",
              subject.text(), details);
}

Result<Reasons> test_compatibility(Transaction& txn, const CompatibilityTest& test) {
  TENET_TRY(txn.require(Right::read, test.subject));
  const State& state = txn.state();
  const Subject* subject = state.subjects.find(test.subject);
  State::Versions versions = state.versions_of(subject).reversed();
  if (test.version) {
    const Version* one = select_version(state, test.subject, *test.version, Deleted::hidden);
    if (one != nullptr) {
      const VersionKey wanted{subject->key, one->number};
      versions = state.versions.matching([&](const VersionKey& key) { return key <=> wanted; });
    } else if (*test.version != latest_version) {
      return errors::version_not_found(*test.version);
    }
  }
  if (trim(test.content.text).empty()) return errors::empty_schema();
  const api::Config config = effective_config(txn, test.subject);
  TENET_ASSIGN(const Submission submission,
               submit(txn, test.subject, test.content.attributes, test.content.text,
                      candidate_options(config, test.normalize)));
  TENET_TRY(submission.require_sound(config));
  return reasons_against(txn, submission.linked, versions, config);
}

}  // namespace tenet::registry
