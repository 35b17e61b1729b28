// Messages are matched by name, level by level, and fields by number.
#include <algorithm>
#include <deque>
#include <map>
#include <ranges>
#include <set>
#include <unordered_set>

#include "protobuf/findings.h"
#include "protobuf/members.h"
#include "protobuf/protobuf.h"

namespace tenet::protobuf {
namespace {

struct Messages {
  std::string path;  // "Outer/Inner"
  const Message* reader = nullptr;
  const Message* writer = nullptr;
};

// Where a difference is. It becomes text only if it is reported.
struct Place {
  const Messages* messages;
  const Oneof* oneof = nullptr;
  std::optional<int32_t> number;

  [[nodiscard]] std::string path() const {
    return "#/" + messages->path + (oneof != nullptr ? "/" + excerpt(oneof->name, 1024) : "") +
           (number ? "/" + std::to_string(*number) : "");
  }
};

// The two files, or two imported messages that a field leads to. These form a graph of any depth,
// so they are queued and not recursed into.
struct Comparison {
  struct Difference {
    const Rule* rule;
    Place place;
    const Comparison* only_if_failed = nullptr;
  };

  const Type* reader = nullptr;
  const Type* writer = nullptr;
  std::vector<Difference> findings;
  std::vector<Comparison*> users;
  bool failed = false;
};

class Checker {
 public:
  Checker(const Program& reader, const Program& writer, Budget& budget)
      : reader_(reader),
        writer_(writer),
        budget_(budget),
        read_extensions_(extensions_of(reader)),
        written_extensions_(extensions_of(writer)) {}

  Result<std::vector<Finding>> run(const CheckOptions& options) {
    current_ = &comparisons_.emplace_back();
    const Messages* root = &pairs_.emplace_back();
    enter_files(reader_.file(), writer_.file());
    if (reader_.file().package != writer_.file().package) report(package_changed, {root});
    compare_scopes(reader_.file(), writer_.file(), "");
    compare_own_extensions();
    // Confluent sees no message in a file that only stands for another.
    if (const File& written = writer_.record_unit().file; &written != &writer_.file()) {
      enter_files(reader_.record_unit().file, written);
      compare_scopes(reader_.record_unit().file, written, "");
    }
    for (size_t next = 1; next < comparisons_.size() && !budget_.used_up(); ++next) {
      current_ = &comparisons_[next];
      enter_files(current_->reader->unit->file, current_->writer->unit->file);
      compare_messages(pair_of(*current_->reader, *current_->writer));
      compare_extensions(*current_->reader, *current_->writer);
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

  const Messages& pair_of(const Type& reader, const Type& writer) {
    std::string path(writer.local_name());
    std::ranges::replace(path, '.', '/');
    return pairs_.emplace_back(Messages{std::move(path), reader.message, writer.message});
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
      Messages& inner = pairs_.emplace_back(
          Messages{path.empty() ? written.name : path + "/" + written.name, nullptr, &written});
      if (const auto found = read.find(written.name); found != read.end()) {
        inner.reader = found->second;
        compare_messages(inner);
      } else if (map_entry_fields(written).first == nullptr) {
        report(message_removed, {&inner});
      }
    }
  }

  void compare_messages(const Messages& pair) {
    const Message& reader = *pair.reader;
    const Message& writer = *pair.writer;
    const std::vector<Member> read = make_read_.all_of(reader);
    const std::vector<Member> written = make_written_.all_of(writer);
    size_t steps = 10 + pair.path.size() + reader.oneofs.size() + writer.oneofs.size();
    for (const Message* side : {&reader, &writer}) {
      for_each_field(*side, [&](const Field& field) { steps += 3 + field.options.size(); });
    }
    if (!budget_.spend(steps)) return;

    for (const Oneof& oneof : reader.oneofs) check_exclusion(oneof, read, written, pair);
    const std::unordered_set<const Oneof*> surviving = surviving_oneofs(reader, writer, read);
    auto next_read = read.begin();
    const auto skip_added = [&](int64_t before) {
      for (; next_read != read.end() && next_read->field->number < before; ++next_read) {
        if (next_read->required) report(required_added, {&pair, {}, next_read->field->number});
      }
    };
    for (const Member& old : written) {
      const int32_t number = old.field->number;
      skip_added(number);
      if (next_read != read.end() && next_read->field->number == number) {
        compare_fields(*next_read, old, {&pair, next_read->oneof, number});
        ++next_read;
      } else if (old.field->group) {
        continue;  // Readers skip it, and Confluent never compares groups.
      } else if (surviving.contains(old.oneof)) {
        report(member_removed, {&pair, old.oneof, number});
      } else if (old.required) {
        report(required_removed, {&pair, {}, number});
      }
    }
    skip_added(INT64_MAX);
    compare_scopes(reader, writer, pair.path);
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
  void check_exclusion(const Oneof& oneof, const std::vector<Member>& read,
                       const std::vector<Member>& written, const Messages& pair) {
    std::unordered_set<const Oneof*> from_oneofs;
    std::unordered_set<const Member*> from_outside;
    for (const Field& field : oneof.fields) {
      // Of fields that share a number, only the last counts.
      if (find_member(read, field.number)->field != &field) continue;
      const Member* old = find_member(written, field.number);
      if (old != nullptr && old->oneof != nullptr) from_oneofs.insert(old->oneof);
      if (old != nullptr && old->oneof == nullptr) from_outside.insert(old);
    }
    if (from_oneofs.size() + from_outside.size() < 2) return;
    report(from_outside.size() > 1 ? several_joined : one_joined, {&pair, &oneof});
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
    } else if (numeric && reader.required && !takes_every_value(*reader.field, *writer.field)) {
      report(required_enum_narrowed, place);
    }
  }

  // A number that a closed enum lacks leaves the field unset.
  bool takes_every_value(const Field& reader, const Field& writer) {
    const Type* read = reader.type.target;
    if (read == nullptr || !is_closed_enum(*read)) return true;
    const Type* written = writer.type.target;
    const auto [known, is_new] = enum_verdicts_.try_emplace({read, written}, false);
    if (written != nullptr && !is_new) return known->second;
    if (!budget_.spend(3 * read->enumeration->constants.size())) return true;
    std::unordered_set<int32_t> numbers;
    for (const Constant& constant : read->enumeration->constants) numbers.insert(constant.number);
    if (written == nullptr) {
      return writer.type.text == "bool" && numbers.contains(0) && numbers.contains(1);
    }
    return known->second = std::ranges::all_of(
               written->enumeration->constants,
               [&](const Constant& it) { return budget_.spend() && numbers.contains(it.number); });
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

  // By the extended message's full name, and number. Those that define options are in no record.
  using Extensions = std::map<std::pair<std::string_view, int32_t>, const Extension*>;

  Extensions extensions_of(const Program& program) {
    Extensions all;
    for (const auto& [name, extension] : program.extensions) {
      const Type* extendee = extension.block->extendee.target;
      if (!budget_.spend(10) || extendee == nullptr || extendee->message == nullptr ||
          extendee->full_name.starts_with("google.protobuf.")) {
        continue;
      }
      all[{extendee->full_name, extension.field->number}] = &extension;
    }
    return all;
  }

  // The extension of `type` with this number, or else its ordinary field. Null if it has neither.
  const Field* field_of(const Type& type, int32_t number, const Extensions& extensions) {
    const auto extension = extensions.find({type.full_name, number});
    if (extension != extensions.end()) return extension->second->field;
    const Field* found = nullptr;
    for_each_field(*type.message, [&](const Field& field) {
      if (budget_.spend() && field.number == number) found = &field;
    });
    return found;
  }

  // Confluent never compares extensions. A field may also become one, or stop being one.
  void compare_extensions(const Type& reader, const Type& writer) {
    std::set<int32_t> numbers;
    const auto collect = [&](const Extensions& extensions, std::string_view name) {
      auto next = extensions.lower_bound({name, INT32_MIN});
      for (; next != extensions.end() && next->first.first == name; ++next) {
        if (budget_.spend(10)) numbers.insert(next->first.second);
      }
    };
    collect(read_extensions_, reader.full_name);
    collect(written_extensions_, writer.full_name);
    if (numbers.empty() || !budget_.spend(writer.full_name.size())) return;
    const Messages& pair = pair_of(reader, writer);
    for (const int32_t number : numbers) {
      if (budget_.used_up()) return;
      const Field* to = field_of(reader, number, read_extensions_);
      const Field* from = field_of(writer, number, written_extensions_);
      if (to == nullptr || from == nullptr) continue;
      compare_fields(make_read_(*to), make_written_(*from), {&pair, {}, number});
    }
  }

  // Those in imported files count only where a field leads to the message that they extend.
  void compare_own_extensions() {
    std::set<std::string_view> extended;
    for (const Extensions* extensions : {&read_extensions_, &written_extensions_}) {
      for (const auto& [key, extension] : *extensions) {
        if (extension->unit->path.empty()) extended.insert(key.first);
      }
    }
    for (const std::string_view name : extended) {
      const Type* reader = reader_.find_type("", name, budget_);
      const Type* writer = writer_.find_type("", name, budget_);
      if (reader == nullptr || writer == nullptr) continue;
      if (reader->message != nullptr && writer->message != nullptr)
        compare_extensions(*reader, *writer);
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
  [[nodiscard]] std::vector<Finding> describe(const CheckOptions& options) const {
    std::vector<Finding> found;
    for (const Comparison& comparison : std::views::reverse(comparisons_)) {
      for (const auto& [rule, place, only_if_failed] : comparison.findings) {
        if (only_if_failed != nullptr && !only_if_failed->failed) continue;
        const std::string path = place.path();
        Incompatibility entry{std::string(rule->kind), path,
                              fmt::format(fmt::runtime(rule->description), path,
                                          options.reader_side(), options.writer_side())};
        if (std::ranges::find(found, entry, &Finding::incompatibility) != found.end()) continue;
        found.push_back({std::move(entry), rule, place.messages->reader, place.messages->writer,
                         place.number, place.oneof});
        if (found.size() == max_incompatibilities) return found;
      }
    }
    return found;
  }

  const Program& reader_;
  const Program& writer_;
  Budget& budget_;
  Extensions read_extensions_;
  Extensions written_extensions_;
  MemberMaker make_read_;
  MemberMaker make_written_;
  std::deque<Comparison> comparisons_;
  std::map<std::pair<const Type*, const Type*>, Comparison*> known_;
  Comparison* current_ = nullptr;
  size_t reported_ = 0;
  std::deque<Messages> pairs_;
  std::map<std::pair<const Type*, const Type*>, bool> enum_verdicts_;
};

}  // namespace

Result<std::vector<Finding>> findings_of(const Program& reader, const Program& writer,
                                         const CheckOptions& options, Budget& budget) {
  return Checker(reader, writer, budget).run(options);
}

Result<Incompatibilities> check(const Schema& reader, const Schema& writer,
                                const CheckOptions& options, Budget& budget) {
  TENET_ASSIGN(auto findings, findings_of(reader.program(), writer.program(), options, budget));
  Incompatibilities found;
  for (Finding& finding : findings) found.push_back(std::move(finding.incompatibility));
  return found;
}

}  // namespace tenet::protobuf
