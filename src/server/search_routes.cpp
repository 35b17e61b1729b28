// GET /tenet/v1/subjects: the list of subjects, and the search among them.
#include "registry/lifecycle.h"
#include "server/search_index.h"
#include "server/search_words.h"

namespace tenet::server {
namespace {

using registry::Found;
using registry::SubjectName;
using registry::Transaction;

constexpr int64_t most_subjects = 10'000;

struct Hit {
  std::string_view place;
  std::string_view text;
};

// The line of `lines` at `position`; of a long one, only the part around it.
std::string_view line_at(std::string_view lines, size_t position) {
  constexpr size_t before = 60;
  constexpr size_t longest = 200;
  size_t start = lines.rfind('\n', position) + 1;
  if (start > position) start = position;
  if (position - start > before) start = utf8_prefix(lines, position - before).size();
  return utf8_prefix(lines.substr(start, lines.find('\n', position) - start), longest);
}

template <class T>
Result<std::optional<T>> choice(const Call& call, std::string_view name) {
  const std::string_view text = call.query(name).value_or("");
  if (text.empty()) return std::nullopt;
  const Result<T> value = api::parse_name<T>(text);
  if (!value) return fail(Code::bad_request, "The parameter {}: {}", name, value.error().message);
  return *value;
}

// Subjects whose names match come first, and then those that match by content. A cursor is the
// letter of its pass and the last name given.
class Search {
 public:
  Search(Call& call, Transaction& txn) : call_(call), txn_(txn), out_(call.out()) {}

  Status run() {
    TENET_TRY(read_parameters());
    const std::string_view cursor = call_.query("after").value_or("");
    if (!cursor.empty() && cursor.front() != by_name && cursor.front() != by_content) {
      return fail(Code::bad_request, "The parameter after must be the `next` of an earlier page");
    }
    const std::string_view after = cursor.substr(cursor.empty() ? 0 : 1);
    const bool past_names = cursor.starts_with(by_content);
    out_.begin_object().key("subjects").begin_array();
    if (!past_names) TENET_TRY(scan(by_name, cursor.empty() ? std::nullopt : std::optional(after)));
    if (!words_.empty() && !has_more_) {
      call_.node().search->prune(txn_.state());
      TENET_TRY(scan(by_content, past_names ? std::optional(after) : std::nullopt));
    }
    out_.end_array();
    if (has_more_) out_.key("next").string(last_pass_ + std::string(last_name_));
    out_.end_object();
    return {};
  }

 private:
  static constexpr char by_name = 'n';
  static constexpr char by_content = 'c';

  Status read_parameters() {
    TENET_ASSIGN(words_, SearchWord::all_of(call_.query("q").value_or("")));
    TENET_ASSIGN(format_, choice<Format>(call_, "format"));
    TENET_ASSIGN(state_, choice<api::SchemaState>(call_, "state"));
    TENET_ASSIGN(room_, call_.number("limit", 50, most_subjects));
    if (room_ == 0) room_ = most_subjects;
    if (call_.context().is_qualified()) {
      context_ = call_.context();
    } else if (const std::string_view name = call_.query("context").value_or(""); !name.empty()) {
      TENET_ASSIGN(context_, SubjectName::for_context(name));
    }
    return {};
  }

  Status scan(char pass, std::optional<std::string_view> after) {
    const registry::State& state = txn_.state();
    const bool with_deleted = call_.flag("deleted");
    const std::string_view prefix = context_ ? context_->text() : "";
    const auto rest = state.subjects.matching([&](const SubjectName& name) {
      if (after && name <= *after) return std::strong_ordering::less;
      return name.text().substr(0, prefix.size()) <=> prefix;
    });
    for (const auto& [name, subject] : rest) {
      if (context_ && name.prefix() != context_->text()) continue;
      if (subject.live_versions == 0 && !with_deleted) continue;
      if ((pass == by_name && !is_named(name)) || !txn_.may(registry::Right::read, name)) continue;
      const Found newest = Found::of(name, newest_version(state, subject));
      if (format_ && newest.schema->outline().format != format_) continue;
      if (state_ && standing_of(state, newest).state != state_) continue;
      std::optional<Hit> hit = Hit{"name", name.text()};
      if (pass == by_content) {
        TENET_ASSIGN(hit, hit_in_content(subject, newest));
      }
      if (!hit) continue;
      has_more_ = room_-- == 0;
      if (has_more_) break;
      write(newest, subject, *hit);
      last_pass_ = pass;
      last_name_ = name.text();
    }
    return {};
  }

  [[nodiscard]] bool is_named(const SubjectName& name) const {
    return std::ranges::all_of(
        words_, [&](const SearchWord& word) { return word.find_in(name.text()).has_value(); });
  }

  // Every word must be somewhere, and not all in the name. The hit is the first that is not.
  Result<std::optional<Hit>> hit_in_content(const registry::Subject& subject, const Found& newest) {
    TENET_ASSIGN(const auto* terms,
                 call_.node().search->terms_of(subject, *newest.schema, txn_.facts()));
    const std::string_view name = newest.subject.text();
    std::optional<Hit> first;
    for (const SearchWord& word : words_) {
      const std::optional<size_t> position = word.find_in(terms->lines);
      if (!position && words_.size() == 1) break;
      if (word.find_in(name)) continue;
      if (!position) return std::nullopt;
      if (!first) first = {terms->kind_at(*position), line_at(terms->lines, *position)};
    }
    return first;
  }

  void write(const Found& newest, const registry::Subject& subject, const Hit& hit) {
    const registry::State& state = txn_.state();
    out_.begin_object().key("subject").string(newest.subject.text());
    api::write_member(out_, "format", newest.schema->outline().format);
    api::write_member(out_, "state", standing_of(state, newest).state);
    out_.key("version").integer(newest.number);
    if (const api::Annotation* notes = annotation_of(state, newest))
      api::write_member(out_, "versionName", notes->name);
    out_.key("id").integer(newest.schema->id());
    out_.key("versions").integer(newest.deleted ? subject.versions : subject.live_versions);
    out_.key("updated").integer(newest.registered.time_since_epoch().count());
    out_.key("deleted").boolean(newest.deleted);
    if (!words_.empty()) {
      out_.key("match")
          .begin_object()
          .key("in")
          .string(hit.place)
          .key("text")
          .string(hit.text)
          .end_object();
    }
    out_.end_object();
  }

  Call& call_;
  Transaction& txn_;
  json::Writer out_;

  std::vector<SearchWord> words_;
  std::optional<Format> format_;
  std::optional<api::SchemaState> state_;
  std::optional<SubjectName> context_;

  int64_t room_ = 0;
  bool has_more_ = false;
  char last_pass_ = by_name;
  std::string_view last_name_;
};

Status search(Call& call, Transaction& txn) {
  TENET_TRY(Search(call, txn).run());
  if (call.flag("prepare")) call.node().search->prepare(call.node());
  return {};
}

}  // namespace

bool searches_text(const Call& call) { return !trim(call.query("q").value_or("")).empty(); }

Routes search_routes() {
  static constexpr Route routes[] = {
      {"GET", "/tenet/v1/subjects", search, Permission::signed_in, Effect::reads,
       Route::Start::with_index},
  };
  return routes;
}

}  // namespace tenet::server
