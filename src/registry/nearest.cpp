#include "registry/nearest.h"

#include <algorithm>

#include "base/digest.h"
#include "explain/differences.h"
#include "registry/configure.h"
#include "registry/errors.h"
#include "registry/explanation.h"

namespace tenet::registry {
namespace {

using explain::Nearest;
using Versions = std::vector<const Version*>;

// Texts are ranked by their words, and only the best few are parsed and compared.
constexpr size_t most_ranked = 256;
constexpr size_t most_ranked_bytes = 8 << 20;
constexpr size_t most_compared = 6;
constexpr size_t most_compared_bytes = 2 << 20;
constexpr size_t most_holders = 1000;

// Those with the same words, however old, and then the newest.
Versions worth_ranking(const State& state, const Subject& subject, uint32_t shape) {
  Versions versions;
  const auto same_shape = state.shapes.matching([&](const ShapeKey& key) {
    return std::tie(key.subject, key.shape) <=> std::tie(subject.key, shape);
  });
  for (const auto& [key, unused] : same_shape.reversed()) {
    if (versions.size() == most_compared) break;
    versions.push_back(state.version(&subject, key.number));
  }
  for (const auto& [key, version] : state.versions_of(&subject).reversed()) {
    if (versions.size() == most_ranked) break;
    if (std::ranges::count(versions, &version) == 0) versions.push_back(&version);
  }
  return versions;
}

std::string words_of(const Body& body) {
  return api::to_json(body.attributes().references) + body.text();
}

Result<Versions> ranked(Facts& facts, const Versions& versions, const Body& given) {
  const explain::Vocabulary wanted(words_of(given));
  std::vector<std::pair<size_t, const Version*>> distances;
  size_t bytes = 0;
  for (const Version* version : versions) {
    if (bytes > most_ranked_bytes) break;
    TENET_ASSIGN(const Ref<Body> body, facts.peek_body(*version->schema));
    bytes += body->json().size();
    distances.emplace_back(wanted.distance_to(explain::Vocabulary(words_of(*body))), version);
  }
  std::ranges::stable_sort(distances, {}, [](const auto& entry) { return entry.first; });
  Versions best;
  for (const auto& [distance, version] : distances) best.push_back(version);
  return best;
}

class Search {
 public:
  Search(Transaction& txn, const Lookup& lookup, const Submission& submission, api::Config config)
      : txn_(txn), lookup_(lookup), submission_(submission), config_(std::move(config)) {}

  Result<Nearest> among(const Versions& versions) {
    std::optional<Nearest> best;
    size_t least = SIZE_MAX;
    size_t compared = 0;
    size_t bytes = 0;
    for (const Version* version : versions) {
      if (compared == most_compared || bytes > most_compared_bytes) break;
      TENET_ASSIGN(const Linked stored, link(txn_, *version->schema));
      if (stored.concealed) continue;
      ++compared;
      bytes += stored.body->json().size();
      for (const Linked::Dependency& dependency : stored.closure)
        bytes += dependency.body->json().size();
      Result<std::vector<explain::Change>> changes = differences_from(stored, *version);
      if (!changes && !best && budget_.used_up()) {
        // The best by words is better than none.
        best = Nearest{std::string(lookup_.subject.text()),
                       version->number,
                       version->schema->id(),
                       {{.kind = explain::Change::Kind::text,
                         .message = "The two are too large to compare field by field."}}};
      }
      if (!changes) continue;
      size_t weight = 0;
      for (const explain::Change& change : *changes) weight += weight_of(change);
      if (weight >= least) continue;
      least = weight;
      best = {std::string(lookup_.subject.text()), version->number, version->schema->id(),
              std::move(*changes)};
    }
    if (!best) return errors::schema_not_found();
    // The first few are all that a message has room for.
    std::ranges::stable_sort(best->differences, std::greater(), explain::weight_of);
    TENET_ASSIGN(best->held_by, other_holder());
    return std::move(*best);
  }

 private:
  Result<std::vector<explain::Change>> differences_from(const Linked& stored,
                                                        const Version& version) {
    Facts& facts = txn_.facts();
    TENET_ASSIGN(const explain::Operand was, operand_of(facts, stored));
    TENET_ASSIGN(const explain::Operand is, operand_of(facts, submission_.linked));
    TENET_ASSIGN(std::vector<explain::Change> changes, differences(was, is, budget_));
    if (!changes.empty() && changes.back().kind == explain::Change::Kind::spelling) {
      std::erase_if(changes, [](const explain::Change& it) {
        return it.kind == explain::Change::Kind::order;
      });
      changes.back().message = advice_on_spelling(stored, *was.schema);
    }
    api::Attributes kept = stored.body->attributes();
    TENET_ASSIGN(api::Attributes given, attributes_like(kept));
    // The registry adds this property itself, so a lookup need not state it.
    if (api::property_of(kept.metadata, api::version_property) &&
        !api::property_of(given.metadata, api::version_property)) {
      kept.metadata = api::without_version_property(kept.metadata);
      given.metadata = api::without_version_property(given.metadata);
    }
    explain::add_differences(kept, given, changes);
    if (version.deleted && lookup_.deleted == Deleted::hidden) {
      changes.push_back(
          {.kind = explain::Change::Kind::deleted, .message = "That version is soft-deleted."});
    }
    if (changes.empty()) {
      changes.push_back(
          {.kind = explain::Change::Kind::text, .message = "It is stored in another spelling."});
    }
    return changes;
  }

  // A lookup is also tried with the metadata and rules that a new version would inherit.
  Result<api::Attributes> attributes_like(const api::Attributes& stored) {
    const api::Attributes& given = submission_.linked.body->attributes();
    const Version* latest =
        select_version(txn_.state(), lookup_.subject, latest_version, Deleted::hidden);
    TENET_ASSIGN(api::Attributes inherited, inherit_attributes(txn_, given, latest, config_));
    return inherited.metadata == stored.metadata && inherited.rule_set == stored.rule_set
               ? inherited
               : given;
  }

  [[nodiscard]] std::string advice_on_spelling(const Linked& stored,
                                               const ParsedSchema& parsed) const {
    const bool is_normal = parsed.normalized_text() == stored.body->text();
    return fmt::format("Only normalisation differs: {}.",
                       is_normal ? "look it up with `normalize=true`"
                                 : "that version was stored without it, so send its text as it is, "
                                   "or register the schema with `normalize=true`");
  }

  // A producer with another subject name strategy than was used to register meets this.
  Result<std::optional<Nearest::Holder>> other_holder() {
    const Candidate& candidate = *submission_.candidate;
    size_t seen = 0;
    for (const auto& [key, unused] :
         txn_.state().with_guid(candidate.outline.guid, lookup_.subject)) {
      for (const auto entry : txn_.state().holders_of(key.schema)) {
        const VersionName& name = entry.key.version;
        if (entry.key.deleted || ++seen > most_holders) break;
        if (name.subject == lookup_.subject || !txn_.may(Right::read, name.subject)) continue;
        TENET_ASSIGN(const bool identical, is_identical(txn_.facts(), candidate,
                                                        *found_holder(txn_.state(), entry).schema));
        if (!identical) break;
        return Nearest::Holder{std::string(name.subject.text()), name.number};
      }
    }
    return std::nullopt;
  }

  Transaction& txn_;
  const Lookup& lookup_;
  const Submission& submission_;
  api::Config config_;
  Budget budget_{explain::explanation_steps};
};

Result<Nearest> nearest_to_miss(Transaction& txn, const Lookup& lookup) {
  const Subject* subject = txn.state().subjects.find(lookup.subject);
  if (subject == nullptr) return errors::subject_not_found(lookup.subject);
  if (trim(lookup.content.text).empty()) return errors::empty_schema();
  api::Config config = effective_config(txn, lookup.subject);
  TENET_ASSIGN(const Submission submission,
               submit(txn, lookup.subject, lookup.content.attributes, lookup.content.text,
                      candidate_options(config, lookup.normalize)));
  TENET_ASSIGN(
      const Versions versions,
      ranked(txn.facts(), worth_ranking(txn.state(), *subject, submission.candidate->outline.shape),
             *submission.linked.body));
  return Search(txn, lookup, submission, std::move(config)).among(versions);
}

}  // namespace

Result<Nearest> nearest_version(Transaction& txn, const Lookup& lookup) {
  TENET_TRY(txn.require(Right::read, lookup.subject));
  const Result<Match> found = look_up(txn, lookup);
  if (found) {
    const Found& version = found->version;
    return Nearest{std::string(version.subject.text()), version.number, version.schema->id()};
  }
  const Code code = found.error().code;
  if (code != Code::schema_not_found && code != Code::subject_not_found) {
    return Failure(found.error());
  }
  return nearest_to_miss(txn, lookup);
}

// The answer depends on versions, configs and rules anywhere, and every change to those is audited.
std::string remark_on_miss(Transaction& txn, const Lookup& lookup) {
  const Subject* subject = txn.state().subjects.find(lookup.subject);
  if (subject == nullptr || !txn.may(Right::read, lookup.subject)) return "";
  const Caller& caller = txn.caller();
  const std::string circumstances = fmt::format(
      "miss:{}:{}:{}:{}:{}:{}:{}:{}:{}{}", txn.state().audit_sequence, subject->key,
      subject->versions, subject->live_versions, lookup.normalize, lookup.deleted == Deleted::shown,
      caller.superuser, caller.name.size(), caller.name, api::to_json(lookup.content.attributes));
  // A rule may hold for one host.
  const std::string host = caller.superuser ? "\n" : caller.address + '\n';
  const Sha256 key = sha256({host, circumstances, lookup.content.text});
  return txn.facts().remark(bytes_of(key), [&]() -> Result<std::string> {
    TENET_ASSIGN(const Nearest nearest, nearest_to_miss(txn, lookup));
    return as_remark(summary(nearest));
  });
}

}  // namespace tenet::registry
