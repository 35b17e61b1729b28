// Messages are matched by name, level by level, and fields by number.
#include <algorithm>
#include <deque>
#include <map>
#include <ranges>
#include <unordered_set>

#include "protobuf/members.h"
#include "protobuf/program.h"
#include "protobuf/protobuf.h"
#include "protobuf/rules.h"

namespace tenet::protobuf {
namespace {

// Where a difference is. It becomes text only if it is reported.
struct Place {
  const std::string* message;  // "Outer/Inner"
  const Oneof* oneof = nullptr;
  std::optional<int32_t> number;

  [[nodiscard]] std::string path() const {
    return "#/" + *message + (oneof != nullptr ? "/" + excerpt(oneof->name, 1024) : "") +
           (number ? "/" + std::to_string(*number) : "");
  }
};

// The two files, or two imported messages that a field leads to. These form a graph of any depth,
// so they are queued and not recursed into.
struct Comparison {
  struct Finding {
    const Rule* rule;
    Place place;
    const Comparison* only_if_failed = nullptr;
  };

  const Type* reader = nullptr;
  const Type* writer = nullptr;
  std::vector<Finding> findings;
  std::vector<Comparison*> users;
  bool failed = false;
};

class Checker {
 public:
  Checker(const Program& reader, const Program& writer, Budget& budget)
      : reader_(reader), writer_(writer), budget_(budget) {}

  Result<Incompatibilities> run(const CheckOptions& options) {
    current_ = &comparisons_.emplace_back();
    const std::string* root = &paths_.emplace_back();
    enter_files(reader_.file(), writer_.file());
    if (reader_.file().package != writer_.file().package) report(package_changed, {root});
    compare_scopes(reader_.file(), writer_.file(), *root);
    compare_extensions();
    for (size_t next = 1; next < comparisons_.size() && !budget_.used_up(); ++next) {
      current_ = &comparisons_[next];
      enter_files(current_->reader->unit->file, current_->writer->unit->file);
      compare_messages(*current_->reader->message, *current_->writer->message,
                       path_of(*current_->writer));
    }
    if (budget_.used_up()) return budget_.exceeded();
    spread_failures();
    return describe(options);
  }

 private:
  void enter_files(const File& reader, const File& writer) {
    if (!budget_.spend(reader.options.size() + writer.options.size())) return;
    make_read_ = MemberMaker(reader);
    make_written_ = MemberMaker(writer);
  }

  const std::string& path_of(const Type& type) {
    std::string& path = paths_.emplace_back(type.local_name());
    std::ranges::replace(path, '.', '/');
    return path;
  }

  void report(const Rule& rule, const Place& place) {
    current_->failed = true;
    if (reported_++ < max_incompatibilities) current_->findings.push_back({&rule, place});
  }

  void compare_scopes(const Scope& reader, const Scope& writer, const std::string& path) {
    if (writer.messages.empty() || !budget_.spend(3 * reader.messages.size())) return;
    std::unordered_map<std::string_view, const Message*> read;
    for (const Message& message : reader.messages) {
      if (!message.implied) read[message.name] = &message;
    }
    for (const Message& written : writer.messages) {
      if (written.implied || !budget_.spend(10 + path.size() + written.name.size())) continue;
      const std::string& inner =
          paths_.emplace_back(path.empty() ? written.name : path + "/" + written.name);
      if (const auto found = read.find(written.name); found != read.end()) {
        compare_messages(*found->second, written, inner);
      } else if (map_entry_fields(written).first == nullptr) {
        report(message_removed, {&inner});
      }
    }
  }

  void compare_messages(const Message& reader, const Message& writer, const std::string& path) {
    const std::vector<Member> read = make_read_.all_of(reader);
    const std::vector<Member> written = make_written_.all_of(writer);
    size_t steps = 10 + path.size() + reader.oneofs.size() + writer.oneofs.size();
    for (const Message* side : {&reader, &writer}) {
      for_each_field(*side, [&](const Field& field) { steps += 3 + field.options.size(); });
    }
    if (!budget_.spend(steps)) return;

    for (const Oneof& oneof : reader.oneofs) check_exclusion(oneof, written, path);
    const std::unordered_set<const Oneof*> surviving = surviving_oneofs(reader, writer, read);
    auto next_read = read.begin();
    const auto skip_added = [&](int64_t before) {
      for (; next_read != read.end() && next_read->field->number < before; ++next_read) {
        if (next_read->required) report(required_added, {&path, {}, next_read->field->number});
      }
    };
    for (const Member& old : written) {
      const int32_t number = old.field->number;
      skip_added(number);
      if (next_read != read.end() && next_read->field->number == number) {
        compare_fields(*next_read, old, {&path, next_read->oneof, number});
        ++next_read;
      } else if (old.field->group) {
        continue;  // Readers skip it, and Confluent never compares groups.
      } else if (surviving.contains(old.oneof)) {
        report(member_removed, {&path, old.oneof, number});
      } else if (old.required) {
        report(required_removed, {&path, {}, number});
      }
    }
    skip_added(INT64_MAX);
    compare_scopes(reader, writer, path);
  }

  // The writer's oneofs whose name, or any of whose members, the reader still has.
  static std::unordered_set<const Oneof*> surviving_oneofs(const Message& reader,
                                                           const Message& writer,
                                                           const std::vector<Member>& read) {
    std::unordered_set<std::string_view> names;
    for (const Oneof& oneof : reader.oneofs) names.insert(oneof.name);
    std::unordered_set<const Oneof*> surviving;
    const auto is_read = [&](const Field& f) { return find_member(read, f.number) != nullptr; };
    for (const Oneof& oneof : writer.oneofs) {
      if (names.contains(oneof.name) || std::ranges::any_of(oneof.fields, is_read)) {
        surviving.insert(&oneof);
      }
    }
    return surviving;
  }

  // A reader keeps one member of a oneof, so the writer must not be able to set two.
  void check_exclusion(const Oneof& oneof, const std::vector<Member>& written,
                       const std::string& path) {
    std::unordered_set<const Oneof*> from_oneofs;
    std::unordered_set<const Member*> from_outside;
    for (const Field& field : oneof.fields) {
      const Member* old = find_member(written, field.number);
      if (old != nullptr && old->oneof != nullptr) from_oneofs.insert(old->oneof);
      if (old != nullptr && old->oneof == nullptr) from_outside.insert(old);
    }
    if (from_oneofs.size() + from_outside.size() < 2) return;
    report(from_outside.size() > 1 ? several_joined : one_joined, {&path, &oneof});
  }

  void compare_fields(const Member& reader, const Member& writer, const Place& place) {
    const Shape read = shape_of(*reader.field);
    const Shape written = shape_of(*writer.field);
    const bool message = read.kind == Shape::Kind::message;
    if (read.kind != written.kind || (message && reader.delimited != writer.delimited)) {
      return report(kind_changed, place);
    }
    if (read.kind == Shape::Kind::map) {
      if (read.family != written.family) report(scalar_changed, place);
      return compare_types(shape_of(*read.type), shape_of(*written.type), place);
    }
    // A group's name is not on the wire, and Confluent lets it change.
    if (reader.field->group || writer.field->group) {
      require_compatible(read.type->target, written.type->target, place);
    } else {
      compare_types(read, written, place);
    }
    if (read.family == written.family) {
      compare_labels(reader, writer, !message && read.family != Scalar::Family::text, place);
    }
  }

  void compare_labels(const Member& reader, const Member& writer, bool numeric,
                      const Place& place) {
    const Label read = reader.field->label;
    const Label written = writer.field->label;
    if (numeric && read != written && read != Label::none && written != Label::none) {
      report(label_changed, place);
    } else if (numeric && written == Label::repeated && read != Label::repeated) {
      report(made_singular, place);
    } else if (reader.required && !writer.required) {
      report(made_required, place);
    }
  }

  void compare_types(const Shape& read, const Shape& written, const Place& place) {
    if (read.kind != written.kind) return report(kind_changed, place);
    if (read.family != written.family) return report(scalar_changed, place);
    if (read.kind == Shape::Kind::scalar) return;
    const Type* reader = read.type->target;
    const Type* writer = written.type->target;
    if (reader == nullptr || writer == nullptr) {
      if (read.type->text != written.type->text) report(named_type_changed, place);
    } else if (reader->local_name() != writer->local_name()) {
      report(named_type_changed, place);
    } else if (reader->unit != &reader_.units.back() || writer->unit != &writer_.units.back()) {
      require_compatible(reader, writer, place);
    }
  }

  void require_compatible(const Type* reader, const Type* writer, const Place& place) {
    if (reader == writer || reader == nullptr || writer == nullptr || !budget_.spend(50)) return;
    if (reader->message == nullptr || writer->message == nullptr) return;
    Comparison*& comparison = known_[{reader, writer}];
    if (comparison == nullptr) comparison = &comparisons_.emplace_back(Comparison{reader, writer});
    if (comparison == current_) return;
    comparison->users.push_back(current_);
    current_->findings.push_back({&named_type_changed, place, comparison});
  }

  // Confluent never compares extensions. Those that define options are in no record.
  void compare_extensions() {
    using Key = std::pair<std::string_view, int32_t>;
    const auto index = [&](const Program& program) {
      std::map<Key, const Extension*> own;
      for (const auto& [name, extension] : program.extensions) {
        const Type* extendee = extension.block->extendee.target;
        if (!budget_.spend(10) || extension.unit != &program.units.back() || extendee == nullptr ||
            extendee->full_name.starts_with("google.protobuf.")) {
          continue;
        }
        own[{extendee->full_name, extension.field->number}] = &extension;
      }
      return own;
    };
    const auto read = index(reader_);
    for (const auto& [key, written] : index(writer_)) {
      const auto found = read.find(key);
      if (found == read.end() || !budget_.spend(key.first.size())) continue;
      compare_fields(make_read_(*found->second->field), make_written_(*written->field),
                     {&path_of(*written->block->extendee.target), {}, key.second});
    }
  }

  void spread_failures() {
    std::vector<Comparison*> pending;
    for (Comparison& comparison : comparisons_) {
      if (comparison.failed) pending.push_back(&comparison);
    }
    while (!pending.empty()) {
      const Comparison* failed = pending.back();
      pending.pop_back();
      for (Comparison* user : failed->users) {
        if (!std::exchange(user->failed, true)) pending.push_back(user);
      }
    }
  }

  // Causes come before the fields that lead to them.
  [[nodiscard]] Incompatibilities describe(const CheckOptions& options) const {
    Incompatibilities found;
    for (const Comparison& comparison : std::views::reverse(comparisons_)) {
      for (const auto& [rule, place, only_if_failed] : comparison.findings) {
        if (only_if_failed != nullptr && !only_if_failed->failed) continue;
        const std::string path = place.path();
        Incompatibility entry{std::string(rule->kind), path,
                              fmt::format(fmt::runtime(rule->description), path,
                                          options.reader_side(), options.writer_side())};
        if (std::ranges::find(found, entry) == found.end()) found.push_back(std::move(entry));
        if (found.size() == max_incompatibilities) return found;
      }
    }
    return found;
  }

  const Program& reader_;
  const Program& writer_;
  Budget& budget_;
  MemberMaker make_read_;
  MemberMaker make_written_;
  std::deque<Comparison> comparisons_;
  std::map<std::pair<const Type*, const Type*>, Comparison*> known_;
  Comparison* current_ = nullptr;
  size_t reported_ = 0;
  std::deque<std::string> paths_;
};

}  // namespace

Result<Incompatibilities> check(const Schema& reader, const Schema& writer,
                                const CheckOptions& options, Budget& budget) {
  return Checker(reader.program(), writer.program(), budget).run(options);
}

}  // namespace tenet::protobuf
