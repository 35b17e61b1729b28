#include "avro/plan.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "avro/defaults.h"
#include "avro/union_match.h"

namespace tenet::avro {
namespace {

Fault logical_fault(const LogicalType& writer, const LogicalType& reader) {
  if (writer.kind == Logical::none || reader.kind == Logical::none) return Fault::none;
  if (differ_only_in_unit(writer.kind, reader.kind)) return Fault::time_unit;
  if (writer.kind != reader.kind) return Fault::logical_type;
  if (writer.scale != reader.scale) return Fault::decimal_scale;
  return writer.precision > reader.precision ? Fault::decimal_precision : Fault::none;
}

// Works through lists and not by recursion, since names can chain types to any depth. Every step
// is taken to be readable until one inside it proves not to be, which settles recursive types.
class Resolver {
 public:
  Resolver(const Schema& writer, const Schema& reader, Budget& budget)
      : writer_(writer),
        reader_(reader),
        budget_(budget),
        matcher_(reader, budget),
        defaults_(reader.nodes(), Defaults::Rule::usable, budget) {
    bare_steps_.fill(absent);
  }

  Result<Plan> run() && {
    plan_.root = step_for(writer_.root(), reader_.root());
    while (!budget_.used_up()) {
      if (!spoiled_.empty()) {
        on_unreadable_part(pop(spoiled_));
      } else if (!unfinished_.empty()) {
        finish(pop(unfinished_));
      } else {
        return std::move(plan_);
      }
    }
    return budget_.exceeded();
  }

 private:
  // One of the steps that contain a step, in a linked list.
  struct User {
    StepId step;
    uint32_t next;
  };
  struct Progress {
    uint32_t first_user = absent;
    uint32_t union_cursor = 0;
  };

  static StepId pop(std::vector<StepId>& list) {
    const StepId id = list.back();
    list.pop_back();
    return id;
  }

  // A plan far larger than any honest one costs more, so that the budget also bounds memory.
  bool charge(size_t entries) {
    constexpr size_t ordinary_entries = 2'000'000;
    entries_ += entries;
    return budget_.spend(entries * (entries_ > ordinary_entries ? 32 : 2));
  }

  StepId add(const Step& step) {
    charge(4);
    plan_.steps.push_back(step);
    progress_.emplace_back();
    return static_cast<StepId>(plan_.steps.size() - 1);
  }

  StepId add_fault(Fault fault, NodeId writer, NodeId reader, uint32_t index = 0) {
    plan_.can_fail = true;
    return add({.op = Op::fail,
                .fault = fault,
                .unreadable = fault < Fault::ambiguous_alias,
                .writer = writer,
                .reader = reader,
                .index = index});
  }

  StepId add_unfinished(Op op, NodeId writer, NodeId reader) {
    unfinished_.push_back(add({.op = op, .writer = writer, .reader = reader}));
    return unfinished_.back();
  }

  StepId step_for(NodeId writer, NodeId reader) {
    const Type from = writer_[writer].type;
    const Type to = reader_[reader].type;
    if (from == Type::union_) return add_unfinished(Op::writer_union, writer, reader);
    if (to == Type::union_) return add_unfinished(Op::reader_branch, writer, reader);
    if (from != to && !promotes(from, to)) return add_fault(Fault::type_mismatch, writer, reader);
    if (is_primitive(from)) return primitive_step(writer, reader);
    if (from == Type::array) return add_unfinished(Op::array, writer, reader);
    if (from == Type::map) return add_unfinished(Op::map, writer, reader);
    // Only names can lead to a pair by ever more paths.
    const auto [known, is_new] = named_steps_.try_emplace(uint64_t{writer} << 32 | reader);
    if (is_new) known->second = named_step(writer, reader);
    return known->second;
  }

  StepId leaf_step(Op op, NodeId writer, NodeId reader) {
    const Fault fault = logical_fault(writer_[writer].logical, reader_[reader].logical);
    if (fault != Fault::none) return add_fault(fault, writer, reader);
    return add({.op = op, .writer = writer, .reader = reader});
  }

  StepId primitive_step(NodeId writer, NodeId reader) {
    const Node& from = writer_[writer];
    const Node& to = reader_[reader];
    if (from.type != to.type) {
      const bool to_floating = to.type == Type::float32 || to.type == Type::float64;
      return leaf_step(to_floating ? Op::promote : Op::copy, writer, reader);
    }
    if (!from.properties.empty() || !to.properties.empty()) {
      return leaf_step(Op::copy, writer, reader);
    }
    StepId& shared = bare_steps_[static_cast<size_t>(to.type)];
    if (shared == absent) shared = leaf_step(Op::copy, writer, reader);
    return shared;
  }

  StepId named_step(NodeId writer, NodeId reader) {
    const Node& from = writer_[writer];
    const Node& to = reader_[reader];
    StepId body = 0;
    if (from.type != Type::fixed) {
      body =
          add_unfinished(from.type == Type::record ? Op::record : Op::enumeration, writer, reader);
    } else if (from.size != to.size) {
      body = add_fault(Fault::fixed_size_mismatch, writer, reader);
    } else {
      body = leaf_step(Op::copy, writer, reader);
    }
    if (names_match(from, to)) return body;
    const StepId mismatch = add_fault(Fault::name_mismatch, writer, reader);
    plan_.steps[mismatch].next = body;
    return mismatch;
  }

  // Confluent quirk: namespaces count only in aliases, and an alias such as ".Old" matches nothing.
  bool names_match(const Node& from, const Node& to) {
    if (!budget_.spend(from.name.size() / 64)) return false;
    if (from.short_name() == to.short_name()) return true;
    return budget_.spend(to.aliases.size() * (1 + from.name.size() / 64)) &&
           std::ranges::find(to.aliases, from.name) != to.aliases.end();
  }

  // The step for a part of `whole`, which will hear if that part is or turns out unreadable.
  StepId part_of(StepId whole, StepId part) {
    if (plan_.steps[part].unreadable) {
      spoiled_.push_back(whole);
    } else if (plan_.steps[part].op != Op::copy) {
      users_.push_back({whole, progress_[part].first_user});
      progress_[part].first_user = static_cast<uint32_t>(users_.size() - 1);
    }
    return part;
  }

  void on_unreadable_part(StepId id) {
    if (plan_.steps[id].op == Op::reader_branch) return try_next_branch(id);
    mark_unreadable(id);
  }

  void mark_unreadable(StepId id) {
    plan_.can_fail = true;
    if (std::exchange(plan_.steps[id].unreadable, true)) return;
    for (uint32_t user = progress_[id].first_user; user != absent; user = users_[user].next) {
      spoiled_.push_back(users_[user].step);
    }
  }

  void finish(StepId id) {
    const Node& from = writer_[plan_.steps[id].writer];
    const Node& to = reader_[plan_.steps[id].reader];
    switch (plan_.steps[id].op) {
      case Op::record: return finish_record(id, from, to);
      case Op::enumeration: return finish_enum(id, from, to);
      case Op::writer_union: return finish_writer_union(id, from);
      case Op::reader_branch: return try_next_branch(id);
      default: {
        const StepId element = part_of(id, step_for(from.element, to.element));
        plan_.steps[id].next = element;
      }
    }
  }

  // Gives the step the next `count` entries of a table.
  bool claim(StepId id, size_t table_size, size_t count) {
    plan_.steps[id].first = static_cast<uint32_t>(table_size);
    plan_.steps[id].count = static_cast<uint32_t>(count);
    return charge(count);
  }

  void finish_writer_union(StepId id, const Node& from) {
    if (!claim(id, plan_.index_table.size(), from.branches.size())) return;
    for (const NodeId branch : from.branches) {
      plan_.index_table.push_back(part_of(id, step_for(branch, plan_.steps[id].reader)));
    }
  }

  // Takes the first branch that reads every value. If none does, the best match still reads some.
  void try_next_branch(StepId id) {
    const NodeId writer = plan_.steps[id].writer;
    const Node& to = reader_[plan_.steps[id].reader];
    auto position = matcher_.next(writer_[writer], to, progress_[id].union_cursor);
    const bool exhausted = !position;
    if (exhausted) {
      mark_unreadable(id);
      uint32_t from_start = 0;
      position = matcher_.next(writer_[writer], to, from_start);
    }
    if (!position) {
      plan_.steps[id].op = Op::fail;
      plan_.steps[id].fault = Fault::missing_union_branch;
      return;
    }
    // A type without a name has one candidate, which is already in place.
    if (exhausted && !is_named(writer_[writer].type)) return;
    const StepId branch = step_for(writer, to.branches[*position]);
    plan_.steps[id].index = *position;
    plan_.steps[id].next = exhausted ? branch : part_of(id, branch);
  }

  void finish_enum(StepId id, const Node& from, const Node& to) {
    if (!claim(id, plan_.index_table.size(), from.symbols.size())) return;
    for (uint32_t i = 0; i < from.symbols.size(); ++i) {
      const std::string& symbol = from.symbols[i];
      if (!budget_.spend(symbol.size() / 64)) return;
      const bool in_place = i < to.symbols.size() && to.symbols[i] == symbol;
      const uint32_t target =
          in_place ? i : to.find_symbol(symbol).value_or(to.default_symbol.value_or(absent));
      plan_.index_table.push_back(target);
      if (target == absent) mark_unreadable(id);
    }
  }

  void finish_record(StepId id, const Node& from, const Node& to) {
    if (!claim(id, plan_.field_table.size(), to.fields.size())) return;
    bool in_order = true;
    uint32_t expected = 0;
    std::unordered_set<uint32_t> aliased;
    for (uint32_t i = 0; i < to.fields.size() && !budget_.used_up(); ++i) {
      const FieldStep field =
          field_step(plan_.steps[id].writer, plan_.steps[id].reader, i,
                     expected < from.fields.size() ? expected : absent, aliased);
      plan_.field_table.push_back({field.writer_field, part_of(id, field.step)});
      if (field.writer_field == absent) continue;
      in_order = in_order && field.writer_field >= expected;
      expected = field.writer_field + 1;
    }
    plan_.steps[id].in_order = in_order;
  }

  // `likely` is the writer's field to try before searching. `aliased` holds those that aliases
  // took.
  FieldStep field_step(NodeId writer, NodeId reader, uint32_t index, uint32_t likely,
                       std::unordered_set<uint32_t>& aliased) {
    const Node& from = writer_[writer];
    const Field& field = reader_[reader].fields[index];
    const auto find = [&](const std::string& name) -> std::optional<uint32_t> {
      if (!budget_.spend(1 + name.size() / 64)) return std::nullopt;
      return likely != absent && from.fields[likely].name == name ? likely : from.find_field(name);
    };
    std::optional<uint32_t> source = find(field.name);
    const bool by_alias = !source;
    for (const std::string& alias : field.aliases) {
      const std::optional<uint32_t> other = find(alias);
      if (other && source && other != source) {
        return {absent, add_fault(Fault::ambiguous_alias, writer, reader, index)};
      }
      if (other) source = other;
    }
    if (!source) return {absent, default_step(writer, reader, index)};
    if (by_alias && (reader_[reader].find_field(from.fields[*source].name) ||
                     !aliased.insert(*source).second)) {
      return {absent, add_fault(Fault::shared_alias, writer, reader, index)};
    }
    return {*source, step_for(from.fields[*source].type, field.type)};
  }

  StepId default_step(NodeId writer, NodeId reader, uint32_t index) {
    const Field& field = reader_[reader].fields[index];
    if (!field.default_value) return add_fault(Fault::missing_default, writer, reader, index);
    if (!defaults_.fits(field.type, *field.default_value)) {
      return add_fault(Fault::unusable_default, writer, reader, index);
    }
    const size_t first = plan_.default_table.size();
    defaults_.encode(field.type, *field.default_value, plan_.default_table);
    return add({.op = Op::default_value,
                .writer = writer,
                .reader = reader,
                .index = index,
                .first = static_cast<uint32_t>(first),
                .count = static_cast<uint32_t>(plan_.default_table.size() - first)});
  }

  const Schema& writer_;
  const Schema& reader_;
  Budget& budget_;
  UnionMatcher matcher_;
  Defaults defaults_;
  Plan plan_;
  size_t entries_ = 0;
  std::vector<Progress> progress_;  // One for each step.
  std::vector<User> users_;
  std::vector<StepId> unfinished_;
  std::vector<StepId> spoiled_;  // Steps that have yet to hear of an unreadable part.
  std::array<StepId, primitive_count> bare_steps_;
  std::unordered_map<uint64_t, StepId> named_steps_;
};

}  // namespace

Result<Plan> resolve(const Schema& writer, const Schema& reader, Budget& budget) {
  return Resolver(writer, reader, budget).run();
}

}  // namespace tenet::avro
