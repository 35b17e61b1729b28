#include "avro/codec/program.h"

#include <algorithm>

namespace tenet::avro::detail {
namespace {

Action action_of(Op op) {
  switch (op) {
    case Op::copy: return Action::same;
    case Op::promote: return Action::promote;
    case Op::enumeration: return Action::enumeration;
    case Op::array: return Action::array;
    case Op::map: return Action::map;
    case Op::record: return Action::record;
    case Op::writer_union: return Action::writer_union;
    case Op::reader_branch: return Action::reader_branch;
    case Op::default_value: return Action::default_value;
    case Op::fail: break;
  }
  return Action::fail;
}

// Whether the step leaves bytes as they are, provided that those it passes to `needs` do.
template <class Needs>
bool keeps_bytes(const Plan& plan, const Step& step, const Layout& writer, const Layout& reader,
                 Needs needs) {
  const Shape& to = reader.shapes[step.reader];
  const bool same_size = writer.shapes[step.writer].size == to.size;
  uint32_t position = 0;
  switch (step.op) {
    case Op::copy: return true;
    case Op::array:
    case Op::map: needs(step.next); return true;
    case Op::enumeration:
      return same_size && std::ranges::all_of(plan.symbols(step), [&](uint32_t symbol) {
               return symbol == position++;
             });
    case Op::record:
      return same_size && std::ranges::all_of(plan.fields(step), [&](const FieldStep& field) {
               needs(field.step);
               return field.writer_field == position++;
             });
    case Op::writer_union:
      return same_size && to.type == Type::union_ &&
             std::ranges::all_of(plan.branches(step), [&](StepId id) {
               const Step& branch = plan.steps[id];
               if (branch.op != Op::reader_branch) return false;
               needs(branch.next);
               return branch.index == position++;
             });
    default: return false;
  }
}

// Every step is taken to keep bytes until one inside it proves not to, which settles recursion.
std::vector<bool> find_changing_steps(const Plan& plan, const Layout& writer,
                                      const Layout& reader) {
  std::vector<std::pair<StepId, StepId>> uses;  // A part, and the whole that needs it.
  std::vector<StepId> pending;
  for (StepId id = 0; id < plan.steps.size(); ++id) {
    const auto needs = [&](StepId part) { uses.emplace_back(part, id); };
    if (!keeps_bytes(plan, plan.steps[id], writer, reader, needs)) pending.push_back(id);
  }
  std::ranges::sort(uses);
  std::vector<bool> changes(plan.steps.size());
  while (!pending.empty()) {
    const StepId id = pending.back();
    pending.pop_back();
    if (changes[id]) continue;
    changes[id] = true;
    for (const auto& use :
         std::ranges::equal_range(uses, id, {}, &std::pair<StepId, StepId>::first)) {
      pending.push_back(use.second);
    }
  }
  return changes;
}

void link_fields(Program& program, const Step& step, Move& move) {
  const std::span<FieldMove> fields =
      std::span(program.field_table).subspan(step.first, step.count);
  uint32_t next = 0;
  for (size_t i = 0; i < fields.size(); ++i) {
    const auto [source, id] = program.plan.fields(step)[i];
    const bool seeks = source != absent && (source != next || (!step.in_order && next == 0));
    fields[i] = {.move = &program.moves[id],
                 .reader = move.reader->parts[i],
                 .direct = !seeks && program.moves[id].action == Action::same,
                 .seeks = seeks,
                 .next_writer_field = next,
                 .writer_field = source};
    if (source != absent) next = source + 1;
  }
  move.fields = fields;
  move.in_order = step.in_order;
  move.index = next;
  move.skips_last = !step.in_order || next != move.writer->size;
}

void link(Program& program, const Step& step, Move& move) {
  const Plan& plan = program.plan;
  switch (move.action) {
    case Action::record: return link_fields(program, step, move);
    case Action::enumeration: move.symbols = plan.symbols(step); return;
    case Action::array: move.items_take_bytes = move.writer->element().takes_bytes; return;
    case Action::default_value:
      move.default_bytes = plan.default_bytes(step);
      move.reader = move.reader->parts[step.index];
      return;
    case Action::writer_union:
      for (uint32_t i = 0; i < step.count; ++i) {
        program.branch_table[step.first + i] = &program.moves[plan.branches(step)[i]];
      }
      move.branches = std::span(program.branch_table).subspan(step.first, step.count);
      return;
    default: return;
  }
}

}  // namespace

Program::Program(Plan resolved, const Layout& writer, const Layout& reader)
    : plan(std::move(resolved)),
      moves(plan.steps.size()),
      field_table(plan.field_table.size()),
      branch_table(plan.index_table.size()) {
  const std::vector<bool> changes = find_changing_steps(plan, writer, reader);
  for (StepId id = 0; id < moves.size(); ++id) {
    const Step& step = plan.steps[id];
    moves[id] = {.action = changes[id] ? action_of(step.op) : Action::same,
                 .from = writer.shapes[step.writer].type,
                 .index = step.index,
                 .step = id,
                 .writer = &writer.shapes[step.writer],
                 .reader = &reader.shapes[step.reader],
                 .next = &moves[step.next]};
  }
  for (StepId id = 0; id < moves.size(); ++id) link(*this, plan.steps[id], moves[id]);
}

const char* fail_to_resolve(const char* at, Input* input, const Move& move, int64_t symbol) {
  if (input->flaw == Flaw::none) input->move = &move;
  return input->fail(Flaw::unresolved, symbol < 0 ? at : at - 1, symbol);
}

}  // namespace tenet::avro::detail
