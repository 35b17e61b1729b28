#include "registry/lookup.h"

#include <algorithm>

#include "registry/configure.h"
#include "registry/errors.h"
#include "registry/lifecycle.h"
#include "registry/nearest.h"

namespace tenet::registry {
namespace {

std::optional<int32_t> version_property_of(const api::Attributes& attributes) {
  const auto text = api::property_of(attributes.metadata, api::version_property);
  return text ? parse_integer<int32_t>(*text) : std::nullopt;
}

// The registry adds `confluent:version` itself, so a client may leave it out, or state the number.
bool same_metadata(const api::Attributes& given, const api::Attributes& stored, int32_t number) {
  const std::optional<int32_t> given_version = version_property_of(given);
  if (given_version.has_value() == version_property_of(stored).has_value()) {
    return given.metadata == stored.metadata;
  }
  return given_version.value_or(number) == number &&
         api::without_version_property(given.metadata) ==
             api::without_version_property(stored.metadata);
}

Result<std::optional<Match>> match_identical(Transaction& txn, const SubjectName& subject,
                                             const Candidate& candidate, MatchOptions options) {
  std::optional<Match> best;
  for (const auto& [key, unused] : txn.state().with_guid(candidate.outline.guid, subject)) {
    if (options.id && key.schema.id != options.id) continue;
    std::optional<Found> found = find_holder(txn.state(), subject, key.schema.id, options.deleted);
    if (!found || (best && best->version.number > found->number)) continue;
    TENET_ASSIGN(const bool identical, is_identical(txn.facts(), candidate, *found->schema));
    if (identical) best = Match{std::move(*found)};
  }
  return best;
}

Result<std::optional<Match>> match_shape(Transaction& txn, const SubjectName& name, uint32_t shape,
                                         const Submission& submission, MatchOptions options) {
  const State& state = txn.state();
  const Subject* subject = state.subjects.find(name);
  if (subject == nullptr) return std::nullopt;
  const auto same_shape = state.shapes.matching([&](const ShapeKey& key) {
    return std::tie(key.subject, key.shape) <=> std::tie(subject->key, shape);
  });
  size_t seen = 0;
  for (const auto& [key, unused] : same_shape.reversed()) {
    if (++seen > 16) TENET_TRY(txn.facts().may_take_long());
    const Version& version = *state.version(subject, key.number);
    if (version.deleted && options.deleted == Deleted::hidden) continue;
    if (options.id && version.schema->id() != options.id) continue;
    TENET_ASSIGN(const bool equivalent, is_equivalent(txn, submission, version));
    if (equivalent) return Match{Found::of(name, version), false};
  }
  return std::nullopt;
}

Result<std::optional<Match>> look_up_in(Transaction& txn, const SubjectName& subject,
                                        const Lookup& lookup, CandidateOptions how,
                                        std::optional<Error>& objection) {
  const auto attempt = [&](const api::Attributes& attributes) -> Result<std::optional<Match>> {
    TENET_ASSIGN(const Submission submission,
                 submit(txn, subject, attributes, lookup.content.text, how));
    objection = submission.candidate->objection;
    return match(txn, subject, submission, {.deleted = lookup.deleted});
  };
  const api::Attributes& given = lookup.content.attributes;
  TENET_ASSIGN(std::optional<Match> found, attempt(given));
  if (found) return found;

  // The client does not know what its version inherited when it was registered.
  const Version* latest = select_version(txn.state(), subject, latest_version, Deleted::hidden);
  if (latest == nullptr) return std::nullopt;
  TENET_ASSIGN(const api::Attributes inherited,
               inherit_attributes(txn, given, latest, effective_config(txn, subject)));
  if (inherited == given) return std::nullopt;
  return attempt(inherited);
}

Failure nothing_matches(const State& state, const SubjectName& subject, Deleted deleted) {
  return has_subject(state, subject, deleted) ? errors::schema_not_found()
                                              : errors::subject_not_found(subject);
}

}  // namespace

Result<bool> is_identical(Facts& facts, const Candidate& candidate, const Schema& schema) {
  if (schema.outline().guid != candidate.outline.guid) return false;
  TENET_ASSIGN(const Body* body, facts.body(schema));
  return body == candidate.body.get() || body->json() == candidate.body->json();
}

Result<bool> is_equivalent(Transaction& txn, const Submission& submission, const Version& version) {
  const api::Attributes& ours = submission.linked.body->attributes();
  // Versions that differ only in what they refer to have one shape, and are told apart unread.
  if (!ours.references.empty() &&
      !std::ranges::equal(ours.references, version.schema->targets(), {}, &Reference::version,
                          &VersionName::number)) {
    return false;
  }
  Facts& facts = txn.facts();
  TENET_ASSIGN(const Body* body, facts.body(*version.schema));
  const api::Attributes& theirs = body->attributes();
  // A schema with everything written inline matches its form with references.
  if (ours.format != theirs.format || ours.rule_set != theirs.rule_set ||
      (!ours.references.empty() && ours.references != theirs.references) ||
      !same_metadata(ours, theirs, version.number)) {
    return false;
  }
  if (ours.references == theirs.references &&
      submission.linked.body->quoted_text() == body->quoted_text()) {
    return true;
  }
  TENET_ASSIGN(const Linked stored, link(txn, *version.schema));
  const auto compare = [&]() -> Result<bool> {
    TENET_ASSIGN(const Facts::Parsed given, facts.parsed(submission.linked));
    const Result<Facts::Parsed> old = facts.parsed(stored);
    if (facts.budget().used_up()) return facts.budget().exceeded();
    return old && given->equivalent(**old);
  };
  TENET_ASSIGN(const bool* same,
               facts.remember<bool>("same:" + submission.linked.key() + stored.key(), compare));
  return *same;
}

Result<std::optional<Match>> match(Transaction& txn, const SubjectName& subject,
                                   const Submission& submission, MatchOptions options) {
  const Candidate& candidate = *submission.candidate;
  TENET_ASSIGN(std::optional<Match> found, match_identical(txn, subject, candidate, options));
  if (found) return found;
  TENET_ASSIGN(found, match_shape(txn, subject, candidate.outline.shape, submission, options));
  if (found || candidate.outline.format != Format::avro || !submission.linked.closure.empty()) {
    return found;
  }
  return match_shape(txn, subject, ShapeKey::has_references, submission, options);
}

Result<Match> look_up(Transaction& txn, const Lookup& lookup) {
  const State& state = txn.state();
  if (trim(lookup.content.text).empty()) {
    return nothing_matches(state, lookup.subject, lookup.deleted);
  }
  const CandidateOptions how =
      candidate_options(effective_config(txn, lookup.subject), lookup.normalize);
  std::optional<Error> objection;
  TENET_ASSIGN(std::optional<Match> own, look_up_in(txn, lookup.subject, lookup, how, objection));
  if (own) return std::move(*own);
  // Confluent checks Avro's names and defaults only when registering, and the rest always.
  if (objection && lookup.content.attributes.format != Format::avro &&
      !is_importing(effective_mode(state, lookup.subject))) {
    return Failure(std::move(*objection));
  }
  const std::vector<SubjectName> others = in_other_contexts(txn, lookup.subject);
  if (others.size() > 2) TENET_TRY(txn.facts().may_take_long());
  for (const SubjectName& other : others) {
    Result<std::optional<Match>> found = look_up_in(txn, other, lookup, how, objection);
    if (!found &&
        (found.error().code == Code::invalid_schema || found.error().code == Code::access_denied))
      continue;
    TENET_TRY(found);
    if (*found) return std::move(**found);
  }
  Failure miss = nothing_matches(state, lookup.subject, lookup.deleted);
  if (miss.value().code == Code::schema_not_found)
    miss.value().message += remark_on_miss(txn, lookup);
  return miss;
}

Result<Found> find_by_properties(Transaction& txn, const SubjectName& subject,
                                 const api::StringMap<std::string>& properties, Deleted deleted) {
  const State& state = txn.state();
  for (const auto& [key, version] : state.versions_of(state.subjects.find(subject)).reversed()) {
    if (version.deleted && deleted == Deleted::hidden) continue;
    if (standing_of(state, Found::of(subject, version)).is_disabled()) continue;
    TENET_ASSIGN(const Ref<Body> body, txn.facts().peek_body(*version.schema));
    const std::optional<api::Metadata>& metadata = body->attributes().metadata;
    const auto is_held = [&](const auto& wanted) {
      return api::property_of(metadata, wanted.first) == wanted.second;
    };
    if (metadata && std::ranges::all_of(properties, is_held)) return Found::of(subject, version);
  }
  return nothing_matches(state, subject, deleted);
}

CandidateOptions candidate_options(const api::Config& config, bool normalize) {
  return {.normalize = normalize || config.normalize.value_or(false),
          .validate_fields = config.validate_fields.value_or(false)};
}

Result<api::Attributes> inherit_attributes(Transaction& txn, api::Attributes own,
                                           const Version* previous, const api::Config& config) {
  if (previous != nullptr) {
    TENET_ASSIGN(const Body* body, txn.facts().body(*previous->schema));
    if (body->attribute_bytes() > few_attribute_bytes) TENET_TRY(txn.facts().may_take_long());
    if (!own.metadata) own.metadata = body->attributes().metadata;
    if (!own.rule_set) own.rule_set = body->attributes().rule_set;
  }
  own.metadata = merge(merge(config.default_metadata, own.metadata), config.override_metadata);
  own.rule_set = merge(merge(config.default_rule_set, own.rule_set), config.override_rule_set);
  return own;
}

}  // namespace tenet::registry
