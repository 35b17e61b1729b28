#include "registry/compatibility.h"

#include "base/digest.h"
#include "explain/verdict.h"
#include "registry/configure.h"
#include "registry/errors.h"
#include "registry/explanation.h"
#include "registry/lookup.h"

namespace tenet::registry {
namespace {

using api::Level;

// What a check pays for each version that it reads, and for each schema that one refers to.
constexpr size_t steps_per_comparand = 30;
constexpr size_t steps_per_link = 10;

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
    if (!explain::checks(level, direction)) continue;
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

struct Verdict {
  Reasons reasons;
  std::optional<Comparand> refuser;
};

Result<Verdict> verdict_on(Transaction& txn, const Linked& schema, const State::Versions& versions,
                           const api::Config& config) {
  Facts& facts = txn.facts();
  TENET_TRY(facts.may_take_long());
  const Level level = *config.level;
  const Policy policy = config.policy.value_or(Policy::strict);
  Verdict verdict;
  TENET_ASSIGN(verdict.reasons, reserved_reasons(facts, schema, versions, config));
  const std::string question = fmt::format("check:{}:{}:{}", api::name_of(level),
                                           api::name_of(policy), bytes_of(sha256({schema.key()})));
  const auto passes = [&](const Version& old) -> Result<bool> {
    const auto check = [&]() -> Result<Reasons> {
      TENET_ASSIGN(const Linked linked, link_comparand(txn, old));
      return compare(facts, schema, linked, old.number, level, policy);
    };
    TENET_ASSIGN(const Reasons* found,
                 facts.remember<Reasons>(question + comparand_key(old), check));
    if (found->empty()) return true;
    TENET_ASSIGN(Linked linked, link(txn, *old.schema));
    const Reasons shown = linked.concealed ? Reasons{withheld_reason(old.number)} : *found;
    verdict.reasons.insert(verdict.reasons.end(), shown.begin(), shown.end());
    verdict.refuser = Comparand{std::move(linked), old.number};
    return false;
  };
  if (level != Level::none) TENET_TRY(for_each_comparand(facts, schema, versions, config, passes));
  if (verdict.reasons.empty()) return verdict;
  verdict.reasons.push_back(fmt::format("{{validateFields: '{}', compatibility: '{}'}}",
                                        config.validate_fields.value_or(false),
                                        api::name_of(level)));
  return verdict;
}

}  // namespace

Result<Reasons> reserved_reasons(Facts& facts, const Linked& schema,
                                 const State::Versions& versions, const api::Config& config) {
  if (!config.validate_fields.value_or(false)) return Reasons();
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

std::string withheld_reason(int32_t version) {
  return fmt::format(
      "Incompatible with version {}, which refers to a subject that you may not read", version);
}

Status for_each_comparand(Facts& facts, const Linked& schema, const State::Versions& versions,
                          const api::Config& config,
                          const std::function<Result<bool>(const Version&)>& visit) {
  const auto group_of = [&](const Body& body) {
    return api::property_of(body.attributes().metadata, *config.group);
  };
  for (const auto& [key, version] : versions) {
    if (version.deleted) continue;
    if (config.group) {
      TENET_ASSIGN(const Body* body, facts.body(*version.schema));
      if (group_of(*body) != group_of(*schema.body)) continue;
    }
    TENET_ASSIGN(const bool go_on, visit(version));
    if (!go_on || !explain::is_transitive(*config.level)) break;
  }
  return {};
}

std::string comparand_key(const Version& version) {
  std::string key(bytes_of(version.schema->outline().meaning));
  return key.append(bytes_of(version.schema->id())).append(bytes_of(version.number));
}

Result<Linked> link_comparand(Transaction& txn, const Version& version) {
  TENET_ASSIGN(Linked linked, link(txn, *version.schema));
  Budget& budget = txn.facts().budget();
  if (budget.spend(steps_per_comparand + steps_per_link * linked.closure.size())) return linked;
  return budget.exceeded();
}

Result<Reasons> reasons_against(Transaction& txn, const Linked& schema,
                                const State::Versions& versions, const api::Config& config) {
  TENET_ASSIGN(Verdict verdict, verdict_on(txn, schema, versions, config));
  return std::move(verdict.reasons);
}

Failure incompatible(const SubjectName& subject, const Reasons& reasons, std::string_view remark) {
  std::string details;
  for (const std::string& reason : reasons) details.append(details.empty() ? "" : ", ") += reason;
  return fail(Code::incompatible_schema,
              "Schema being registered is incompatible with an earlier schema for subject \"{}\", "
              "details: [{}]{}",
              subject.text(), details, remark);
}

Status require_compatible(Transaction& txn, const SubjectName& subject, const Linked& schema,
                          const api::Config& config) {
  const State::Versions versions = txn.state().versions_of(txn.state().subjects.find(subject));
  TENET_ASSIGN(const Verdict verdict, verdict_on(txn, schema, versions.reversed(), config));
  if (verdict.reasons.empty()) return {};
  // The reasons quote the subject's schemas.
  if (!txn.may(Right::read, subject)) {
    return incompatible(subject, {"The reasons need Read on the subject"});
  }
  return incompatible(
      subject, verdict.reasons,
      verdict.refuser ? remark_on_refusal(txn, schema, *verdict.refuser, config) : "");
}

Result<PreparedTest> prepare(Transaction& txn, const CompatibilityTest& test) {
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
  api::Config config = effective_config(txn, test.subject);
  if (test.level) config.level = test.level;
  TENET_ASSIGN(Submission submission,
               submit(txn, test.subject, test.content.attributes, test.content.text,
                      candidate_options(config, test.normalize)));
  TENET_TRY(submission.require_sound(config));
  return PreparedTest{std::move(submission), versions, std::move(config)};
}

Result<Reasons> test_compatibility(Transaction& txn, const CompatibilityTest& test) {
  TENET_ASSIGN(const PreparedTest prepared, prepare(txn, test));
  return reasons_against(txn, prepared.submission.linked, prepared.versions, prepared.config);
}

}  // namespace tenet::registry
