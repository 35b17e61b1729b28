#include "registry/register.h"

#include "registry/compatibility.h"
#include "registry/configure.h"
#include "registry/derived_text.h"
#include "registry/errors.h"
#include "registry/explanation.h"
#include "registry/issue_id.h"
#include "registry/lifecycle.h"
#include "registry/remove.h"

namespace tenet::registry {
namespace {

// One registration. The order of its steps is Confluent's, since it decides which error is given.
class Registration {
 public:
  Registration(Transaction& txn, const SubjectName& subject, const api::SchemaRequest& request,
               RegisterOptions options)
      : txn_(txn),
        state_(txn.state()),
        name_(subject),
        request_(request),
        force_(options.force),
        notes_(options.notes),
        keeps_naming_(options.keeps_naming),
        config_(effective_config(txn, subject)),
        how_(candidate_options(config_, options.normalize)),
        wanted_number_(request.version),
        text_(request.content.text) {}

  // Confluent's tags route ignores `normalize` in the config, and the GUID depends on that.
  Registration& without_normalizing() {
    how_.normalize = false;
    return *this;
  }

  Result<Match> run() {
    if (!txn_.may(Right::read, name_)) TENET_TRY(txn_.require(Right::alter, name_));
    TENET_ASSIGN(Match match, find_or_add());
    const Standing standing = standing_of(state_, match.version);
    if (standing.is_disabled() && !match.created && !request_.id)
      return disabled(match.version, standing);
    return match;
  }

 private:
  Result<Match> find_or_add() {
    TENET_TRY(name_.validate_as_subject());
    TENET_ASSIGN(std::optional<Match> known, already_registered());
    if (known) return std::move(*known);

    subject_ = state_.subjects.find(name_);
    attributes_ = request_.content.attributes;
    if (!request_.tag_edits.empty()) {
      TENET_TRY(edit_tags(request_.tag_edits));
      if (!wanted_number_) wanted_number_ = latest_version;
    }
    TENET_TRY(check_mode());
    if (!request_.id) TENET_TRY(inherit());
    if (trim(text_).empty()) return errors::empty_schema();
    if (!submission_ || text_ != request_.content.text ||
        attributes_ != request_.content.attributes) {
      TENET_ASSIGN(submission_, submit(txn_, name_, attributes_, text_, how_));
      TENET_ASSIGN(known, wanted_number_ ? std::nullopt
                                         : match(txn_, name_, *submission_, {.id = request_.id}));
      if (known) return Match{std::move(known->version)};
    }
    TENET_TRY(txn_.require(Right::alter, name_));
    if (force_) TENET_TRY(txn_.require(Right::alter_configs, name_));
    TENET_TRY(txn_.facts().may_take_long());
    if (!request_.id) TENET_TRY(submission_->require_sound(config_));
    if (!request_.id && !force_) {
      TENET_TRY(require_compatible(txn_, name_, submission_->linked, config_));
    }
    return store(*submission_->candidate);
  }

  // What every producer asks at start-up. It changes nothing, so the mode does not matter.
  Result<std::optional<Match>> already_registered() {
    const bool content_will_change = !request_.tag_edits.empty() || request_.propagate_tags ||
                                     config_.default_metadata || config_.override_metadata ||
                                     config_.default_rule_set || config_.override_rule_set;
    if (content_will_change || trim(text_).empty()) return std::nullopt;
    TENET_ASSIGN(submission_, submit(txn_, name_, request_.content.attributes, text_, how_));
    if (!wanted_number_) return match(txn_, name_, *submission_, {.id = request_.id});

    // A numbered version is a repeat only when it is an import.
    if (wanted_number_ != latest_version && !request_.id) return std::nullopt;
    const Version* version = select_version(state_, name_, *wanted_number_, Deleted::hidden);
    if (version == nullptr || (request_.id && request_.id != version->schema->id())) {
      return std::nullopt;
    }
    TENET_ASSIGN(const bool equivalent, is_equivalent(txn_, *submission_, *version));
    if (!equivalent) return std::nullopt;
    return Match{Found::of(name_, *version), wanted_number_ != latest_version};
  }

  // From here on, a request has an ID exactly when it is an import.
  [[nodiscard]] Status check_mode() const {
    TENET_TRY(require_writable(state_, name_));
    const bool importing = is_importing(effective_mode(state_, name_));
    if (importing == request_.id.has_value()) return {};
    return fail(Code::not_permitted, "Subject {} is not in {}", name_.text(),
                importing ? "read-write mode: an import must give an id"
                          : "import mode, so the request may not give an id");
  }

  Status edit_tags(const TagEdits& edits) {
    if (trim(text_).empty()) return errors::empty_schema();
    TENET_ASSIGN(const Submission before, submit(txn_, name_, attributes_, text_, {}));
    TENET_ASSIGN(const std::string* after, retagged_text(txn_.facts(), before.linked, edits));
    text_ = *after;
    return {};
  }

  Status inherit() {
    const Version* previous = state_.latest(subject_);
    if (previous != nullptr && trim(text_).empty()) {
      TENET_TRY(txn_.require(Right::read, name_));
      TENET_TRY(txn_.facts().may_take_long());
      TENET_ASSIGN(const Body* body, txn_.facts().body(*previous->schema));
      text_ = inherited_text_ = body->text();
      attributes_.format = body->attributes().format;
      attributes_.references = body->attributes().references;
    }
    if (previous != nullptr && request_.propagate_tags) {
      TENET_ASSIGN(const Linked linked, link(txn_, *previous->schema));
      TENET_ASSIGN(const auto* tags, inline_tags(txn_.facts(), linked));
      if (!tags->empty()) {
        // A tag that finds no place is refused by its path.
        TENET_TRY(txn_.require(Right::read, name_));
        TENET_TRY(require_in_sight(txn_, linked));
        TENET_TRY(edit_tags({.add = *tags}));
      }
    }
    TENET_ASSIGN(attributes_, inherit_attributes(txn_, attributes_, previous, config_));
    if (wanted_number_ || api::property_of(attributes_.metadata, api::version_property)) {
      TENET_ASSIGN(const int32_t next, next_number());
      attributes_.metadata = api::with_version_property(attributes_.metadata, next);
    }
    return {};
  }

  // Soft-deleted versions keep their numbers.
  [[nodiscard]] Result<int32_t> next_number() const {
    const State::Versions newest = state_.versions_of(subject_).reversed();
    if (newest.empty()) return 1;
    if ((*newest).key.number < highest_number) return (*newest).key.number + 1;
    return fail(Code::not_permitted, "Subject {} has used its last version number", name_.text());
  }

  [[nodiscard]] Result<int32_t> choose_number() const {
    const bool given = wanted_number_ > 0;
    if (given && request_.id) return *wanted_number_;
    TENET_ASSIGN(const int32_t next, next_number());
    if (!given || wanted_number_ == next) return next;
    return fail(Code::invalid_schema,
                "Version is not one more than previous version: the next one is {}", next);
  }

  Result<Match> store(const Candidate& candidate) {
    TENET_ASSIGN(const int32_t number, choose_number());
    TENET_ASSIGN(const Ref<Schema> schema, schema_for(txn_, name_, candidate, request_.id));
    const Version* existing = state_.version(subject_, number);
    if (existing != nullptr && existing->schema->id() != schema->id()) {
      return fail(Code::not_permitted,
                  "Version {} of subject {} has the ID {}, and a stored version is never replaced",
                  number, name_.text(), existing->schema->id());
    }
    if (existing != nullptr && !existing->deleted) return Match{Found::of(name_, *existing)};

    const SubjectName& context = schema->key().context;
    if (name_.is_qualified() && state_.contexts.find(context) == nullptr) {
      txn_.add(PutContext{context});
    }
    const Version version{schema, txn_.now(), number};
    txn_.add(PutVersion{name_, version});
    if (subject_ != nullptr) drop_superseded(version);
    const Found made = Found::of(name_, version);
    TENET_TRY(annotate_and_audit(made));
    return Match{.version = made, .created = true};
  }

  Status annotate_and_audit(const Found& made) {
    api::AuditEntry entry{request_.id ? "import"
                          : force_    ? "force-register"
                                      : "register",
                          std::string(name_.text()), made.number, made.schema->id()};
    if (notes_ != nullptr) {
      TENET_ASSIGN(api::Annotation notes, first_annotation(state_, made, *notes_));
      if (keeps_naming_ && notes.name.empty()) TENET_TRY(require_unnamed_latest(txn_, name_));
      entry.new_value = notes.name;
      entry.message = notes.comment;
      if (!notes.is_blank()) txn_.add(PutAnnotation{{name_, made.number}, std::move(notes)});
    }
    txn_.audit(std::move(entry));
    return {};
  }

  // The new version takes the place of soft-deleted ones with its ID.
  void drop_superseded(const Version& version) {
    for (const auto& [holder, registered] : state_.holders_in(name_, version.schema->id(), true)) {
      if (holder.version.number < version.number && state_.referrers_of(holder.version).empty()) {
        erase_version(txn_, holder.version);
        txn_.audit({.action = "purge",
                    .subject = std::string(name_.text()),
                    .version = holder.version.number,
                    .id = version.schema->id(),
                    .message = fmt::format("registered again as version {}", version.number)});
      }
    }
  }

  Transaction& txn_;
  const State& state_;
  const SubjectName& name_;
  const api::SchemaRequest& request_;
  bool force_;
  const api::AnnotationEdit* notes_;
  bool keeps_naming_;
  api::Config config_;
  CandidateOptions how_;
  const Subject* subject_ = nullptr;

  // The request, as the steps have amended it.
  std::optional<int32_t> wanted_number_;
  api::Attributes attributes_;
  std::string_view text_;
  std::string inherited_text_;
  std::optional<Submission> submission_;
};

Result<std::optional<api::RuleSet>> edited_rules(Transaction& txn, const SubjectName& subject,
                                                 const api::TagRequest& request) {
  if (!request.rules_to_merge && !request.rules_to_remove) return request.rule_set;
  const int32_t number = request.new_version > 0 ? *request.new_version - 1 : latest_version;
  std::optional<api::RuleSet> rules;
  if (const Version* previous = select_version(txn.state(), subject, number, Deleted::hidden)) {
    TENET_ASSIGN(const Body* body, txn.facts().body(*previous->schema));
    rules = body->attributes().rule_set;
  }
  rules = merge(rules, request.rules_to_merge);
  if (rules && request.rules_to_remove) rules->remove_rules(*request.rules_to_remove);
  return rules;
}

}  // namespace

Result<Match> register_schema(Transaction& txn, const SubjectName& subject,
                              const api::SchemaRequest& request, RegisterOptions options) {
  return Registration(txn, subject, request, options).run();
}

Result<Match> retag_version(Transaction& txn, const VersionName& name,
                            const api::TagRequest& request) {
  TENET_TRY(name.subject.validate_as_subject());
  TENET_TRY(txn.require(Right::read, name.subject));
  TENET_ASSIGN(const Found source, find_version(txn, name.subject, name.number, Deleted::hidden));
  TENET_ASSIGN(const Linked linked, link(txn, *source.schema));
  TENET_TRY(require_in_sight(txn, linked));
  TENET_ASSIGN(const std::string* text, retagged_text(txn.facts(), linked, request.tag_edits));

  api::SchemaRequest copy{{linked.body->attributes(), *text}, {}, request.new_version};
  api::Attributes& attributes = copy.content.attributes;
  // Always a new version: no stored one has the number 0, and registering fills in the real one.
  attributes.metadata =
      api::with_version_property(request.metadata ? request.metadata : attributes.metadata, 0);
  TENET_ASSIGN(const std::optional<api::RuleSet> rules, edited_rules(txn, name.subject, request));
  if (rules) attributes.rule_set = rules;
  return Registration(txn, name.subject, copy, {}).without_normalizing().run();
}

}  // namespace tenet::registry
