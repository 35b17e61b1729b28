#include "explain/protobuf/example.h"

#include <algorithm>
#include <map>

#include "explain/protobuf/trial.h"
#include "protobuf/descriptor_writer.h"

namespace tenet::protobuf::advice {
namespace {

using explain::NoExample;
using Messages = Both<gp::Descriptor>;
using Fields = Both<FieldType>;
using Verdict = Trials::Verdict;

// Whether the reader takes the writer's bytes there for a message, so that they differ only inside.
bool are_both_messages(const Fields& field) {
  return field.reader != nullptr && field.writer != nullptr &&
         field.writer->message_type() != nullptr && field.reader->type() == field.writer->type();
}

// Whether every value is read as it was written, not only the samples.
bool is_harmless(const Fields& field) {
  const auto [to, from] = field;
  if (to == nullptr || (from->is_repeated() && !to->is_repeated())) return false;
  if (from->type() == FieldType::TYPE_MESSAGE && to->type() == FieldType::TYPE_BYTES) return true;
  return to->type() == from->type() && (from->is_map() || !to->is_map());
}

Fields numbered(const Messages& messages, int number) {
  return {field_numbered(*messages.reader, number), field_numbered(*messages.writer, number)};
}

// Pairs of messages, breadth first through the fields that both have.
class Walk {
 public:
  void start_at(const Messages& messages) { add(messages, {}); }

  // Nothing at the end.
  std::optional<Messages> next(Budget& budget) {
    if (next_ == order_.size()) return std::nullopt;
    const Messages messages = order_[next_++];
    for (const FieldType* written : fields_of(*messages.writer)) {
      const Fields field = numbered(messages, written->number());
      if (!budget.spend(5)) return std::nullopt;
      if (are_both_messages(field))
        add({field.reader->message_type(), written->message_type()}, field);
    }
    return messages;
  }

  // From the start that it was reached from. Nothing if it has not been.
  [[nodiscard]] std::optional<Route> route_to(Messages messages) const {
    if (!entered_by_.contains(messages)) return std::nullopt;
    Route route{messages, {}};
    for (Fields field = entered_by_.at(messages); field.writer != nullptr;
         field = entered_by_.at(route.root)) {
      route.fields.push_back(field);
      route.root = {field.reader->containing_type(), field.writer->containing_type()};
    }
    std::ranges::reverse(route.fields);
    return route;
  }

 private:
  void add(const Messages& messages, const Fields& field) {
    if (entered_by_.emplace(messages, field).second) order_.push_back(messages);
  }

  std::vector<Messages> order_;
  size_t next_ = 0;
  std::map<Messages, Fields> entered_by_;
};

class ExampleMaker {
 public:
  ExampleMaker(const Clash& clash, Budget& budget)
      : clash_(clash), budget_(budget), trials_(clash.options.reader_side(), budget) {
    if (!build(clash.reader, reader_pool_) || !build(clash.writer, writer_pool_)) return;
    is_built_ = true;
    add_records(clash.writer.record_unit().file);
  }

  void illustrate(const Finding& finding, explain::Problem& problem) {
    problem_ = &problem;
    in_doubt_ = false;
    if (search(finding) || budget_.used_up()) return;
    problem.no_example = in_doubt_ ? NoExample::not_found : NoExample::rule;
  }

 private:
  bool build(const Program& program, gp::DescriptorPool& pool) {
    size_t steps = 0;
    for (const auto& [name, type] : program.types) {
      steps += 40 + 20 * (type.message != nullptr ? type.message->fields.size()
                                                  : type.enumeration->constants.size());
    }
    return budget_.spend(steps) && build_descriptors(program, pool);
  }

  const gp::Descriptor* descriptor(const gp::DescriptorPool& pool, const Type* type) const {
    return is_built_ && type != nullptr ? pool.FindMessageTypeByName(std::string(type->full_name))
                                        : nullptr;
  }

  // Any message of the file can be a record.
  void add_records(const Scope& scope) {
    for (const Message& message : scope.messages) {
      const Type* written = clash_.type_of(&message);
      if (written == nullptr || message.implied || written->key != nullptr) continue;
      const Messages messages{
          descriptor(reader_pool_, own_type(clash_.reader, written->local_name())),
          descriptor(writer_pool_, written)};
      if (messages.reader != nullptr && messages.writer != nullptr)
        from_records_.start_at(messages);
      add_records(message);
    }
  }

  bool doubt() {
    in_doubt_ = true;
    return false;
  }

  bool breaks(Verdict verdict) {
    return verdict == Verdict::untested ? doubt() : verdict == Verdict::breaks;
  }

  bool attempt(const Route& route, const Probe& probe) {
    constexpr size_t longest_route = 100;
    return route.fields.size() > longest_route ? doubt()
                                               : breaks(trials_.run(route, probe, *problem_));
  }

  bool search(const Finding& finding) {
    // Names are not on the wire, and a reader skips a field that it does not know.
    if (finding.rule == &package_changed || finding.rule == &required_removed) return false;
    const Type* written = clash_.type_of(finding.writer);
    const Messages messages{descriptor(reader_pool_, clash_.type_of(finding.reader)),
                            descriptor(writer_pool_, written)};
    if (messages.writer == nullptr) return doubt();
    if (finding.rule == &message_removed) {
      return written->unit == &clash_.writer.record_unit() &&
             under_another_name(*written, clash_.writer, clash_.reader, budget_) == nullptr &&
             breaks(trials_.run_without_reader(*messages.writer, *problem_));
    }
    if (messages.reader == nullptr) return doubt();
    std::optional<Route> route = from_records_.route_to(messages);
    while (!route && from_records_.next(budget_)) route = from_records_.route_to(messages);
    if (!route) return false;  // No record holds this message.
    if (!finding.number) {
      const gp::OneofDescriptor* oneof = messages.reader->FindOneofByName(finding.oneof->name);
      return (oneof != nullptr && try_oneof(*route, messages, *oneof)) || doubt();
    }
    const Fields field = numbered(messages, *finding.number);
    if (finding.rule == &member_removed && field.reader == nullptr && field.writer != nullptr) {
      return attempt(*route, {Probe::Kind::set, field}) || doubt();
    }
    const bool is_about_presence =
        finding.rule == &made_required || finding.rule == &required_added;
    if (is_about_presence) return try_omitting(*route, field) || doubt();
    return try_values(*route, field) || try_omitting(*route, field) || try_inside(*route, field) ||
           try_as_entry(*route, field);
  }

  // A map's entry has only the fields 1 and 2.
  bool try_as_entry(const Route& route, const Fields& field) {
    if (!are_both_messages(field) || !field.reader->is_map()) return false;
    const FieldType* filled = first_scalar(*field.writer->message_type());
    return filled != nullptr && filled->number() > 2 && attempt(route, {Probe::Kind::set, field});
  }

  bool try_omitting(const Route& route, const Fields& field) {
    if (field.reader == nullptr || !field.reader->is_required()) return false;
    if (field.writer != nullptr && field.writer->is_required()) return false;
    return attempt(route, {Probe::Kind::omitted, field});
  }

  bool try_values(const Route& route, const Fields& field) {
    if (field.writer == nullptr) return false;
    if (!is_harmless(field)) {
      doubt();
    } else if (field.writer->enum_type() == nullptr) {
      return false;
    }
    return field.reader != nullptr && !are_both_messages(field) &&
           attempt(route, {Probe::Kind::set, field});
  }

  // Two members that the writer can set together. The one with the lower number is lost.
  bool try_oneof(const Route& route, const Messages& messages, const gp::OneofDescriptor& oneof) {
    Fields first;
    for (int i = 0; i < oneof.field_count(); ++i) {
      Fields field = numbered(messages, oneof.field(i)->number());
      if (field.writer == nullptr) continue;
      if (first.writer == nullptr) first = field;
      const gp::OneofDescriptor* home = field.writer->containing_oneof();
      if (field == first || (home != nullptr && home == first.writer->containing_oneof())) continue;
      if (field.writer->number() < first.writer->number()) std::swap(field, first);
      return attempt(route, {Probe::Kind::rivals, first, field});
    }
    return false;
  }

  // Two messages of other names, or from other files, may or may not agree on the wire.
  bool try_inside(Route outer, const Fields& entrance) {
    if (!are_both_messages(entrance)) return false;
    outer.fields.push_back(entrance);
    Walk walk;
    walk.start_at({entrance.reader->message_type(), entrance.writer->message_type()});
    while (const std::optional<Messages> messages = walk.next(budget_)) {
      Route route = outer;
      std::ranges::copy(walk.route_to(*messages)->fields, std::back_inserter(route.fields));
      if (!budget_.spend(10 * route.fields.size())) return false;
      if (try_message(route, *messages)) return true;
    }
    return false;
  }

  bool try_message(const Route& route, const Messages& messages) {
    for (const FieldType* written : fields_of(*messages.writer)) {
      const Fields field = numbered(messages, written->number());
      const gp::OneofDescriptor* oneof = written->real_containing_oneof();
      const bool is_lost_member = field.reader == nullptr && oneof != nullptr &&
                                  written->type() != FieldType::TYPE_GROUP &&
                                  messages.reader->FindOneofByName(oneof->name()) != nullptr;
      if (is_lost_member && attempt(route, {Probe::Kind::set, field})) return true;
      if (try_values(route, field)) return true;
    }
    for (const FieldType* field : fields_of(*messages.reader)) {
      if (try_omitting(route, numbered(messages, field->number()))) return true;
    }
    for (int i = 0; i < messages.reader->oneof_decl_count(); ++i) {
      if (try_oneof(route, messages, *messages.reader->oneof_decl(i))) return true;
    }
    return false;
  }

  const Clash& clash_;
  Budget& budget_;
  gp::DescriptorPool reader_pool_;
  gp::DescriptorPool writer_pool_;
  bool is_built_ = false;  // Other registries have stored files that libprotobuf refuses.
  Trials trials_;
  Walk from_records_;
  explain::Problem* problem_ = nullptr;
  bool in_doubt_ = false;  // Something was seen that a record might break, though none did.
};

}  // namespace

void illustrate(const Clash& clash, std::span<const Finding> findings,
                std::span<explain::Problem> problems, Budget& budget) {
  [[maybe_unused]] const Silence silence;
  ExampleMaker maker(clash, budget);
  for (size_t i = 0; i < findings.size() && !budget.used_up(); ++i) {
    maker.illustrate(findings[i], problems[i]);
  }
}

}  // namespace tenet::protobuf::advice
