#include "explain/protobuf/remedy.h"

#include <algorithm>

#include "explain/phrases.h"
#include "explain/protobuf/wording.h"
#include "protobuf/members.h"

namespace tenet::protobuf::advice {

using explain::backquoted;

// One message in both schemas.
struct Sides {
  const Message& now;
  const Message& old;
  std::string_view name;
  std::vector<Member> new_members;
  std::vector<Member> old_members;
  // The finding's field. Null on a side that lacks it, or has it as an extension.
  const Member* new_member = nullptr;
  const Member* old_member = nullptr;
};

namespace {

std::string_view name_of(const Oneof* oneof) {
  return oneof != nullptr ? std::string_view(oneof->name) : std::string_view();
}

// The newer message's oneof that has the name, or else a member, of this one.
const Oneof* successor(const Sides& sides, const Oneof& old) {
  const auto named = std::ranges::find(sides.now.oneofs, old.name, &Oneof::name);
  if (named != sides.now.oneofs.end()) return &*named;
  for (const Field& field : old.fields) {
    const Member* member = find_member(sides.new_members, field.number);
    if (member != nullptr && member->oneof != nullptr) return member->oneof;
  }
  return nullptr;
}

void rename(Field& field, const std::string& name) {
  if (std::exchange(field.name, name) == name) return;
  std::erase_if(field.options,
                [](const Option& option) { return option.name.text == "json_name"; });
}

Remedy for_renamed_message(const Type& now, const Type& old) {
  return {fmt::format("Keep the name {} instead of {}", backquoted(old.message->name),
                      backquoted(now.message->name)),
          [&now, &old](Restorer& out) { out.restore_name(now, old); }};
}

Remedy for_dropped_field(const Sides& sides) {
  Field field = *sides.old_member->field;
  const std::string name = backquoted(field.name);
  const auto has_name = [&](const Member& member) { return member.field->name == field.name; };
  if (std::ranges::any_of(sides.new_members, has_name)) {
    rename(field, fmt::format("{}_{}", field.name, field.number));
  }
  const Oneof* was_in = sides.old_member->oneof;
  const std::string_view oneof = was_in != nullptr ? name_of(successor(sides, *was_in)) : "";
  return {
      was_in != nullptr
          ? fmt::format("Keep {} in the oneof {}, and mark it `deprecated` if it is no longer used",
                        name, backquoted(was_in->name))
          : fmt::format("Keep {}: a required field can never be dropped", name),
      [message = sides.name, old = &sides.old, field, oneof](Restorer& out) {
        out.text.add(message, oneof, out.declaration_of(field, *old, !oneof.empty()));
        out.text.release(message, field);
      }};
}

// Gives the field its old type and label. A oneof cannot hold every label, nor a map.
std::function<void(Restorer&)> restoring(const Sides& sides) {
  const Field* field = sides.new_member->field;
  Field restored = *sides.old_member->field;
  rename(restored, field->name);
  const bool in_oneof = sides.new_member->oneof != nullptr;
  const bool leaves = in_oneof && (restored.label > Label::optional || !restored.map_key.empty());
  return [=, message = sides.name, scope = &sides.old](Restorer& out) {
    const std::string declaration = out.declaration_of(restored, *scope, in_oneof && !leaves);
    if (!leaves) return out.text.replace(message, *field, declaration);
    if (out.text.remove(message, *field)) out.text.add(message, "", declaration);
  };
}

Remedy relabelled(const Sides& sides, std::string_view label) {
  const Field* field = sides.new_member->field;
  const std::string sentence = fmt::format("Make {} {}", backquoted(field->name), label);
  if (sides.new_member->oneof != nullptr) {
    return {sentence + " again, outside any oneof", restoring(sides)};
  }
  return {sentence, [message = sides.name, field, label](Restorer& out) {
            out.text.set_label(message, *field, label);
          }};
}

// Each field goes to the oneof beside it.
using Moves = std::vector<std::pair<const Field*, std::string_view>>;

Remedy moved(const Sides& sides, Moves moves, std::string_view direction, std::string_view oneof) {
  std::vector<std::string_view> names;
  for (const auto& [field, target] : moves) names.emplace_back(field->name);
  return {
      fmt::format("Keep {} {} the oneof {}", explain::listed(names), direction, backquoted(oneof)),
      [message = sides.name, moves = std::move(moves)](Restorer& out) {
        for (const auto& [field, target] : moves) out.text.move(message, *field, target);
      }};
}

// One source of the new oneof's members stays in it, and the rest go back where they were.
Remedy for_joined_fields(const Sides& sides, const Oneof& oneof) {
  std::vector<std::pair<const Field*, const Member*>> known;
  const Member* kept = nullptr;
  for (const Field& field : oneof.fields) {
    const Member* old = find_member(sides.old_members, field.number);
    if (old == nullptr) continue;
    known.emplace_back(&field, old);
    const bool is_better = kept == nullptr || name_of(old->oneof) == oneof.name ||
                           (kept->oneof == nullptr && old->oneof != nullptr);
    if (is_better) kept = old;
  }
  Moves moves;
  for (const auto& [field, old] : known) {
    const bool stays = old == kept || (old->oneof != nullptr && old->oneof == kept->oneof);
    if (!stays) moves.emplace_back(field, name_of(old->oneof));
  }
  return moved(sides, std::move(moves), "out of", oneof.name);
}

Remedy for_parted_fields(const Sides& sides, const Oneof& old) {
  const Oneof* home = successor(sides, old);
  const std::string_view name = name_of(home != nullptr ? home : &old);
  Moves moves;
  for (const Field& field : old.fields) {
    const Member* now = find_member(sides.new_members, field.number);
    if (now != nullptr && name_of(now->oneof) != name) moves.emplace_back(now->field, name);
  }
  return moved(sides, std::move(moves), "in", name);
}

}  // namespace

Remedy Adviser::remedy(const Finding& finding) {
  if (finding.rule == &package_changed) {
    const std::string& package = clash_.older().file().package;
    return {package.empty() ? "Leave out the package."
                            : fmt::format("Keep the package {}.", backquoted(package)),
            &Restorer::restore_package};
  }
  const Type* written = clash_.type_of(finding.writer);
  const Type* read = finding.reader != nullptr ? clash_.type_of(finding.reader) : written;
  if (written == nullptr || read == nullptr) return {"Define each message only once.", {}};
  const Type& now = clash_.is_backward() ? *read : *written;
  const Type& old = clash_.is_backward() ? *written : *read;
  Remedy found;
  if (finding.rule == &message_removed) {
    found = for_missing_message(*written);
  } else {
    Sides sides{*now.message, *old.message, now.local_name(),
                MemberMaker(now.unit->file).all_of(*now.message),
                MemberMaker(old.unit->file).all_of(*old.message)};
    std::ignore = budget_.spend(8 * (sides.new_members.size() + sides.old_members.size()));
    if (finding.number) {
      sides.new_member = find_member(sides.new_members, *finding.number);
      sides.old_member = find_member(sides.old_members, *finding.number);
    }
    found = for_members(finding, sides);
  }
  // Only the schema's own file has no path.
  if (!now.unit->path.empty()) {
    found = {
        fmt::format("{} (in the imported file {})", found.sentence, backquoted(now.unit->path)),
        {}};
  }
  found.sentence += '.';
  return found;
}

Remedy Adviser::for_missing_message(const Type& type) {
  const bool backward = clash_.is_backward();
  if (const Type* other = under_another_name(type, clash_.writer, clash_.reader, budget_)) {
    return backward ? for_renamed_message(*other, type) : for_renamed_message(type, *other);
  }
  const std::string name = backquoted(type.local_name());
  if (backward) {
    return {fmt::format("Keep the message {}, even if nothing uses it", name),
            [&type](Restorer& out) { out.restore_type(type); }};
  }
  return {fmt::format("Define {} in a schema of its own and import it, or use the level BACKWARD",
                      name),
          {}};
}

Remedy Adviser::for_members(const Finding& finding, const Sides& sides) {
  const Rule* rule = finding.rule;
  if (!finding.number) {
    return clash_.is_backward() ? for_joined_fields(sides, *finding.oneof)
                                : for_parted_fields(sides, *finding.oneof);
  }
  const Member* now = sides.new_member;
  const Member* old = sides.old_member;
  if (std::optional<Remedy> remedy = for_moved_numbers(sides)) return std::move(*remedy);
  if (rule == &required_added || rule == &required_removed || rule == &member_removed) {
    if (now == nullptr) return for_dropped_field(sides);
    if (rule != &member_removed) return relabelled(sides, "optional");
    return moved(sides, {{now->field, ""}}, "out of", now->oneof->name);
  }
  if (now == nullptr || old == nullptr) {
    return {
        fmt::format("Keep the type and label of the extension {} of {}, or give it another number",
                    *finding.number, backquoted(sides.name)),
        {}};
  }
  const bool is_about_label =
      rule == &made_required || rule == &label_changed || rule == &made_singular;
  if (is_about_label && (now->required || old->required)) {
    const bool was_repeated = old->field->label == Label::repeated;
    return relabelled(sides, old->required ? "required" : was_repeated ? "repeated" : "optional");
  }
  return for_other_type(finding, sides);
}

// Numbering the fields anew, to fit one in between, shows as changes of type. Mending those instead
// would pass the check and lose the data.
std::optional<Remedy> Adviser::for_moved_numbers(const Sides& sides) {
  std::unordered_map<std::string_view, const Field*> old_fields;
  for (const Member& member : sides.old_members) old_fields[member.field->name] = member.field;
  std::map<int32_t, const Field*> moved_from;
  const Field* cause = nullptr;
  for (const Member& member : sides.new_members) {
    const auto found = old_fields.find(member.field->name);
    if (found == old_fields.end() || found->second->number == member.field->number) continue;
    const Field* old = found->second;
    if (spelled(clash_.older(), *old) != spelled(clash_.newer(), *member.field)) continue;
    moved_from[old->number] = member.field;
    if (&member == sides.new_member ||
        (sides.old_member != nullptr && sides.old_member->field == old))
      cause = old;
  }
  if (cause == nullptr) return std::nullopt;
  Remedy remedy{fmt::format("Give {} its number {} again, and any new field an unused number",
                            backquoted(cause->name), cause->number)};
  if (!renumbered_.insert(&sides.now).second ||
      !budget_.spend(moved_from.size() * sides.new_members.size() / 4))
    return remedy;

  std::map<const Field*, int32_t> numbers;
  for (const auto& [number, field] : moved_from) numbers[field] = number;
  for (const Member& member : sides.new_members) {
    if (numbers.contains(member.field) || !moved_from.contains(member.field->number)) continue;
    const std::optional<int32_t> unused = free_number(sides);
    if (!unused) return remedy;
    numbers[member.field] = *unused;
  }
  remedy.edit = [message = sides.name, numbers = std::move(numbers)](Restorer& out) {
    for (const auto& [field, number] : numbers) {
      if (out.text.set_number(message, *field, number))
        out.text.release(message, {.number = number});
    }
  };
  return remedy;
}

Remedy Adviser::for_other_type(const Finding& finding, const Sides& sides) {
  const Member& now = *sides.new_member;
  const Member& old = *sides.old_member;
  const Field* field = now.field;
  const std::string name = backquoted(field->name);
  const std::string old_spelling = backquoted(spelled(clash_.older(), *old.field));
  const Type* new_type = shape_of(*field).type->target;
  const Type* old_type = shape_of(*old.field).type->target;
  const bool has_two_types = new_type != nullptr && old_type != nullptr;
  std::string keep = fmt::format("Change the type of {} back to {}", name, old_spelling);
  bool can_restore = true;
  if (finding.rule == &required_enum_narrowed && has_two_types &&
      new_type->local_name() == old_type->local_name()) {
    return {fmt::format("Keep the constants of {} as they were, since {} is required", old_spelling,
                        name),
            {}};
  }
  if (finding.rule == &named_type_changed && has_two_types) {
    if (under_another_name(*old_type, clash_.older(), clash_.newer(), budget_) == new_type) {
      return for_renamed_message(*new_type, *old_type);
    }
    if (field->group || new_type->local_name() == old_type->local_name()) {
      keep =
          fmt::format("Make the fields of {} compatible again", backquoted(new_type->local_name()));
      can_restore = false;
      if (new_type->unit->path.empty()) return {keep, {}};
    }
  }
  // A new number drops one field and adds another, which the rules must allow.
  const bool drops = clash_.is_backward() || clash_.both_directions;
  const bool adds = !clash_.is_backward() || clash_.both_directions;
  const bool can_renumber = !now.required && !old.required && !(drops && old.oneof != nullptr) &&
                            !(adds && now.oneof != nullptr);
  if (const std::optional<int32_t> number = can_renumber ? free_number(sides) : std::nullopt) {
    return {fmt::format("{}, or give {} the new number {} and reserve {}", keep,
                        can_restore ? "it" : name, *number, field->number),
            [message = sides.name, field, number](Restorer& out) {
              if (!out.text.set_number(message, *field, *number)) return;
              out.text.add(message, "", fmt::format("reserved {};", field->number));
            }};
  }
  if (!can_restore) return {keep, {}};
  return {keep + ", and put the new type in a new field", restoring(sides)};
}

// The next after all the fields of both messages that neither has set aside.
std::optional<int32_t> Adviser::free_number(const Sides& sides) {
  std::vector<std::pair<int64_t, int64_t>> taken = {{19'000, 19'999}};
  for (const auto* statements :
       {&sides.now.reserved, &sides.old.reserved, &sides.now.extensions, &sides.old.extensions}) {
    for (const Ranges& statement : *statements) {
      for (const Range& range : statement.items)
        taken.emplace_back(range.first, range.last.value_or(range.first));
    }
  }
  if (!budget_.spend(4 * taken.size())) return std::nullopt;
  std::ranges::sort(taken);
  int64_t& last = last_numbers_[&sides.now];
  last = 1 + std::max<int64_t>({last, sides.new_members.back().field->number,
                                sides.old_members.back().field->number});
  for (const auto& [first, end] : taken) {
    if (first <= last && last <= end) last = std::min(end, max_field_number) + 1;
  }
  return last <= max_field_number ? std::optional(static_cast<int32_t>(last)) : std::nullopt;
}

}  // namespace tenet::protobuf::advice
