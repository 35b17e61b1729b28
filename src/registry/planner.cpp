#include "registry/planner.h"

#include <map>

#include "base/digest.h"
#include "base/hex.h"
#include "registry/configure.h"
#include "registry/errors.h"
#include "registry/explanation.h"
#include "registry/lifecycle.h"
#include "registry/register.h"

namespace tenet::registry {
namespace {

using Action = PlanStep::Action;

// Each search for an example may take a good part of a second.
constexpr size_t most_explained_refusals = 20;
constexpr size_t longest_error_bytes = 2000;
constexpr size_t digest_bytes = 16;

class Planner {
 public:
  enum class Run { trial, real };

  // `writer` makes the changes. Whatever is read is read with the rights of `caller`.
  Planner(Transaction& writer, const Caller& caller, const PlanRequest& request, Run run)
      : writer_(writer), caller_(caller), request_(request), is_trial_(run == Run::trial) {}

  Result<Plan> run() {
    TENET_TRY(writer_.facts().may_take_long());
    TENET_TRY(list_subjects());
    Plan plan;
    for (const WantedSubject& wanted : request_.subjects) {
      PlanStep& step = plan.steps.emplace_back(PlanStep{.subject = wanted.subject});
      Outcome& outcome = outcomes_.at(SubjectName(wanted.subject));
      const Status status = take(wanted, step, outcome);
      outcome.is_done = true;
      if (status) continue;
      const Error& error = status.error();
      if (error.code == Code::need_facts || http_status(error.code) >= 500) return Failure(error);
      if (!is_trial_) {
        return fail(error.code, "Nothing was applied. Subject '{}': {}", excerpt(wanted.subject),
                    error.message);
      }
      step.action = Action::refused;
      step.error_code = error.code;
      step.error = excerpt(error.message, longest_error_bytes);
    }
    if (plan.count_refusals() == 0) plan.digest = digest();
    return plan;
  }

 private:
  struct Outcome {
    SubjectName subject;  // After its alias.
    int32_t version = 0;  // That holds the wanted content; 0 if none can.
    bool is_done = false;
  };

  // It is valid until the next change.
  [[nodiscard]] Transaction reader() const {
    return {writer_.state(), caller_, writer_.facts(), writer_.rules(), writer_.now()};
  }

  Status list_subjects() {
    for (const WantedSubject& wanted : request_.subjects) {
      const SubjectName name(wanted.subject);
      if (outcomes_.try_emplace(name, Outcome{name}).second) continue;
      return fail(Code::unprocessable, "The subject '{}' is listed twice", excerpt(name.text()));
    }
    return {};
  }

  Status take(const WantedSubject& wanted, PlanStep& step, Outcome& outcome) {
    SubjectName& name = outcome.subject;
    TENET_TRY(name.validate_as_subject());
    if (name.is_context()) return fail(Code::invalid_subject, "A subject needs a name");
    TENET_TRY(reader().require(Right::read, name));
    name = follow_alias(writer_.state(), name);
    if (!reader().may(Right::read, name))
      return reader().denied("operation Read on the alias's target");
    if (const auto [first, is_new] = taken_.try_emplace(name, wanted.subject); !is_new) {
      return fail(Code::conflict, "Through an alias, it is the same subject as '{}'",
                  first->second);
    }
    if (trim(wanted.content.text).empty()) return errors::empty_schema();
    if (wanted.level) TENET_TRY(set_level(name, *wanted.level, step));

    api::SchemaRequest request{wanted.content};
    for (Reference& reference : request.content.attributes.references) {
      TENET_TRY(pin(name, reference));
    }
    step.references = request.content.attributes.references;
    TENET_ASSIGN(std::optional<Found> held, latest_holding(name, request.content));
    if (!held) {
      TENET_ASSIGN(held, add_version(name, request, step, outcome));
    }
    note(*held, step);
    outcome.version = held->number;
    return {};
  }

  Status set_level(const SubjectName& name, api::Level level, PlanStep& step) {
    const auto* own = writer_.state().configs.find(name);
    if (own != nullptr && (*own)->level == level) return {};
    step.action = Action::configure;
    step.old_level = effective_config(writer_, name).level;
    step.new_level = level;
    TENET_TRY(require(Right::alter_configs, name, step));
    TENET_ASSIGN(const api::ConfigUpdate update,
                 api::ConfigUpdate::from_json(
                     json::Object{{"compatibility", std::string(api::name_of(level))}}));
    TENET_TRY(update_config(writer_, name, update));
    writer_.settle();
    return {};
  }

  Status require(Right right, const SubjectName& name, PlanStep& step) const {
    Status allowed = reader().require(right, name);
    if (allowed || !is_trial_) return allowed;
    step.warnings.push_back("You could not apply this. " + allowed.error().message);
    return {};
  }

  Status pin(const SubjectName& user, Reference& reference) const {
    if (reference.version != 0) return {};
    const SubjectName target(user, reference.subject);
    const auto planned = outcomes_.find(target);
    if (planned == outcomes_.end()) {
      TENET_TRY(reader().require(Right::read, target));
      if (const Version* latest =
              select_version(writer_.state(), target, latest_version, Deleted::hidden)) {
        reference.version = latest->number;
        return {};
      }
      return fail(Code::invalid_schema,
                  "It refers to the subject '{}', which neither the plan nor the registry has",
                  excerpt(target.text()));
    }
    const auto& [subject, version, is_done] = planned->second;
    if (version == 0) {
      return fail(Code::unprocessable, "It refers to the subject '{}', which {}",
                  excerpt(target.text()), is_done ? "is refused" : "must come before it");
    }
    reference.version = version;
    // References do not follow aliases.
    if (subject != target) {
      reference.subject = reference_subject(user.text(), subject.text());
    }
    return {};
  }

  // The latest version, or the one that clients get as the latest, if it has that content.
  Result<std::optional<Found>> latest_holding(const SubjectName& name,
                                              const api::Content& content) const {
    Transaction txn = reader();
    const State& state = txn.state();
    const api::Config config = effective_config(txn, name);
    const Subject* subject = state.subjects.find(name);
    TENET_ASSIGN(api::Attributes attributes,
                 inherit_attributes(txn, content.attributes, state.latest(subject), config));
    // Also for a new subject, since this checks the caller's right to read the references.
    TENET_ASSIGN(const Submission submission, submit(txn, name, std::move(attributes), content.text,
                                                     candidate_options(config, false)));
    const api::Annotation* whole = annotation_of(state, name);
    for (const auto& [key, version] : state.versions_of(subject).reversed()) {
      if (version.deleted) continue;
      Found found = Found::of(name, version);
      TENET_ASSIGN(const bool is_same, is_equivalent(txn, submission, version));
      if (is_same) return found;
      if (!standing_of(state, found).is_disabled()) break;
      if (whole != nullptr && whole->state == api::SchemaState::disabled) break;
    }
    return std::nullopt;
  }

  Result<Found> add_version(const SubjectName& name, api::SchemaRequest& request, PlanStep& step,
                            Outcome& outcome) {
    const State& before = writer_.state();
    if (const Version* latest = before.latest(before.subjects.find(name))) {
      step.previous = latest->number;
    }
    const api::AnnotationEdit notes{.comment = request_.comment};
    Result<Match> match = register_schema(writer_, name, request, {.notes = &notes});
    if (match && !match->created) {
      if (match->version.number == step.previous) {
        step.previous.reset();
        return match->version;
      }
      // Registering again would leave the newer version as the latest. Asking for the next number
      // makes a new one, which differs from the old by its `confluent:version` property.
      step.restores = match->version.number;
      request.version = latest_version;
      match = register_schema(writer_, name, request, {.notes = &notes});
    }
    const bool is_incompatible = !match && match.error().code == Code::incompatible_schema;
    if (is_trial_ && step.previous && (match || is_incompatible)) {
      TENET_TRY(explain(name, request.content, is_incompatible, step));
    }
    if (is_trial_ && is_incompatible) {
      TENET_ASSIGN(const bool concealed, refers_out_of_sight(name));
      if (concealed) {
        match = incompatible(name, {"The reasons need Read on the subjects that it refers to"});
      }
      // So that the schemas which refer to it are checked too.
      const Result<Match> forced = register_schema(writer_, name, request, {.force = true});
      if (forced) outcome.version = forced->version.number;
      writer_.settle();
    }
    TENET_TRY(match);
    writer_.settle();
    TENET_TRY(require(Right::alter, name, step));
    step.action = step.restores ? Action::revert : step.previous ? Action::update : Action::create;
    return match->version;
  }

  // A trial registers with every right, so its reasons may quote what the caller may not read.
  Result<bool> refers_out_of_sight(const SubjectName& name) const {
    if (caller_.superuser) return false;
    Transaction txn = reader();
    for (const auto& [key, version] : txn.state().versions_of(txn.state().subjects.find(name))) {
      if (version.deleted || version.schema->targets().empty()) continue;
      TENET_ASSIGN(const Linked linked, link(txn, *version.schema));
      if (linked.concealed) return true;
    }
    return false;
  }

  // The state must not show the new version yet.
  Status explain(const SubjectName& name, const api::Content& content, bool is_refused,
                 PlanStep& step) {
    if (is_refused && ++explained_refusals_ > most_explained_refusals) return {};
    Transaction txn = reader();
    Result<explain::Report> report = explain_compatibility(txn, {name, content});
    if (!report && report.error().code == Code::need_facts) return Failure(report.error());
    if (report && report->compatible != is_refused) step.report = std::move(*report);
    return {};
  }

  void note(const Found& held, PlanStep& step) {
    const bool is_new = step.action > Action::configure;
    step.version = held.number;
    if (!is_new || !is_trial_) step.id = held.schema->id();
    if (const Standing standing = standing_of(writer_.state(), held); standing.is_disabled()) {
      step.warnings.push_back(fmt::format("Version {} is disabled", held.number));
    }
    // IDs are left out, since a registration under any other subject moves them.
    const auto level_of = [](std::optional<api::Level> it) { return it ? api::name_of(*it) : ""; };
    summary_ += fmt::format("{}:{} {} {} {} {} {} {}\n", held.subject.text().size(),
                            held.subject.text(), name_of(step.action), step.previous.value_or(0),
                            held.number, held.schema->outline().meaning, level_of(step.old_level),
                            level_of(step.new_level));
  }

  [[nodiscard]] std::string digest() const {
    return hex_of(bytes_of(sha256({summary_})).substr(0, digest_bytes));
  }

  Transaction& writer_;
  const Caller& caller_;
  const PlanRequest& request_;
  bool is_trial_;
  std::map<SubjectName, Outcome> outcomes_;        // By the name in the request.
  std::map<SubjectName, std::string_view> taken_;  // That name, by the one after its alias.
  size_t explained_refusals_ = 0;
  std::string summary_;
};

}  // namespace

Result<Plan> make_plan(Transaction& txn, const PlanRequest& request) {
  Caller unhindered = txn.caller();
  unhindered.superuser = true;
  Transaction trial(txn.state(), unhindered, txn.facts(), txn.rules(), txn.now());
  return Planner(trial, txn.caller(), request, Planner::Run::trial).run();
}

Result<Plan> apply_plan(Transaction& txn, const PlanRequest& request) {
  TENET_ASSIGN(Plan plan, Planner(txn, txn.caller(), request, Planner::Run::real).run());
  if (plan.count_changes() > 0 && !request.digest.empty() && request.digest != plan.digest) {
    return fail(Code::conflict,
                "The registry has changed since the plan was made, so nothing was applied. Make a "
                "new plan");
  }
  plan.applied = true;
  return plan;
}

}  // namespace tenet::registry
