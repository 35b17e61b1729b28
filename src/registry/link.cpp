#include "registry/link.h"

#include <unordered_set>

#include "registry/lifecycle.h"

namespace tenet::registry {
namespace {

Failure missing(const SubjectName& subject, const Reference& reference, std::string_view why) {
  return fail(Code::invalid_schema, "No schema reference found for subject \"{}\" and version {}{}",
              excerpt(subject.text()), reference.version, why);
}

// As in Confluent, the first schema met under a name stands for that name everywhere.
class Linker {
 public:
  explicit Linker(Transaction& txn) : txn_(txn), limits_(txn.facts().limits()) {}

  Status follow(const SubjectName& context, const std::vector<Reference>& references,
                size_t depth = 1) {
    if (references.empty()) return {};
    if (depth > limits_.reference_depth) {
      return over_limit("references in a chain", limits_.reference_depth, "max-reference-depth");
    }
    for (const Reference& reference : references) TENET_TRY(follow(context, reference, depth));
    return {};
  }

  Linked::Closure closure;
  std::optional<Error> deleted_target;
  std::optional<Error> disabled_target;
  bool concealed = false;

 private:
  Status follow(const SubjectName& context, const Reference& reference, size_t depth) {
    constexpr size_t few = 64;
    if (++followed_ > few) TENET_TRY(txn_.facts().may_take_long());
    const SubjectName subject(context, reference.subject);
    concealed = concealed || !txn_.may(Right::read, subject);
    const Version* target =
        select_version(txn_.state(), subject, reference.version, Deleted::shown);
    if (target == nullptr) return missing(subject, reference, "");
    if (target->deleted && !deleted_target) {
      deleted_target = missing(subject, reference, ": it is soft-deleted").value();
    }
    if (!disabled_target && standing_of(txn_.state(), Found::of(subject, *target)).is_disabled()) {
      disabled_target = missing(subject, reference, ": it is disabled").value();
    }
    if (!names_.insert(reference.name).second) return {};
    if (names_.size() > limits_.reference_closure) {
      return over_limit("schemas reached through references", limits_.reference_closure,
                        "max-reference-closure");
    }
    TENET_ASSIGN(const Body* body, txn_.facts().body(*target->schema));
    TENET_TRY(follow(subject, body->attributes().references, depth + 1));
    closure.push_back({&reference, body});
    return {};
  }

  Transaction& txn_;
  const Limits& limits_;
  std::unordered_set<std::string_view> names_;
  size_t followed_ = 0;
};

template <class T>
size_t json_bytes(const std::optional<T>& value) {
  return value ? api::to_json(*value).size() : 0;
}

// From the references in `old` to their equals in `kept`.
void repoint(Linked::Closure& closure, const std::vector<Reference>& old,
             const std::vector<Reference>& kept) {
  const std::less<> is_before;
  for (auto& [reference, body] : closure) {
    if (is_before(reference, old.data()) || !is_before(reference, old.data() + old.size()))
      continue;
    reference = kept.data() + (reference - old.data());
  }
}

Status pin(const Access& access, const SubjectName& referrer, Reference& reference) {
  if (reference.name.empty() || reference.subject.empty() || reference.version == 0) {
    return fail(Code::invalid_schema,
                "Invalid reference '{}': it needs a name, subject and version",
                excerpt(reference.name));
  }
  const SubjectName subject(referrer, reference.subject);
  TENET_TRY(access.require(Right::read, subject));
  if (reference.version != latest_version) return {};
  const Version* latest = select_version(access.state(), subject, latest_version, Deleted::hidden);
  if (latest == nullptr) return missing(subject, reference, "");
  reference.version = latest->number;
  return {};
}

}  // namespace

Result<Linked> link(Transaction& txn, const Schema& schema) {
  TENET_ASSIGN(const Body* body, txn.facts().body(schema));
  Linker linker(txn);
  TENET_TRY(linker.follow(schema.key().context, body->attributes().references));
  return Linked{body, std::move(linker.closure), linker.concealed};
}

Result<Submission> submit(Transaction& txn, const SubjectName& subject, api::Attributes attributes,
                          std::string_view text, CandidateOptions options) {
  const size_t most = txn.facts().limits().references;
  if (attributes.references.size() > most) return over_limit("references", most, "max-references");
  TENET_TRY(txn.admit_metadata(json_bytes(attributes.metadata) + json_bytes(attributes.rule_set)));
  for (Reference& reference : attributes.references) {
    TENET_TRY(pin(txn, subject, reference));
  }
  Linker given(txn);
  const Status followed = given.follow(subject, attributes.references);
  if (given.concealed) return txn.denied("operation Read on a subject that a reference leads to");
  TENET_TRY(followed);
  TENET_ASSIGN(const Candidate* candidate,
               txn.facts().candidate(attributes, text, given.closure, options));

  const std::vector<Reference>& kept = candidate->body->attributes().references;
  Submission submission{candidate,
                        {candidate->body.get(), std::move(given.closure)},
                        std::move(given.deleted_target),
                        std::move(given.disabled_target)};
  if (kept == attributes.references) {
    repoint(submission.linked.closure, attributes.references, kept);
    return submission;
  }
  // Normalising has reordered the references, and so perhaps what they lead to.
  Linker stored(txn);
  TENET_TRY(stored.follow(subject, kept));
  submission.linked.closure = std::move(stored.closure);
  return submission;
}

Status Submission::require_sound(const api::Config& config) const {
  if (disabled_target) return Failure(*disabled_target);
  const bool validate = config.validate_new_schemas.value_or(true);
  if (validate && deleted_target) return Failure(*deleted_target);
  // In Confluent the setting relaxes only Avro's rules.
  if (candidate->objection && (validate || candidate->outline.format != Format::avro)) {
    return Failure(*candidate->objection);
  }
  return {};
}

}  // namespace tenet::registry
