// The structural diff.
#include <algorithm>
#include <deque>
#include <set>
#include <unordered_map>

#include "explain/phrases.h"
#include "explain/structure.h"

namespace tenet::explain {
namespace {

using ChangeKind = Change::Kind;
using Fields = std::vector<Field>;

constexpr size_t most_changes = 1000;
constexpr size_t longest_value = 200;
constexpr size_t unpaired = SIZE_MAX;

std::vector<std::string> lacking(const std::vector<std::string>& words,
                                 const std::vector<std::string>& others) {
  const std::set<std::string_view> known(others.begin(), others.end());
  std::vector<std::string> rest;
  for (const std::string& word : words) {
    if (!known.contains(word)) rest.push_back(word);
  }
  return rest;
}

size_t steps_to_compare(const Field& field) {
  size_t bytes = field.doc.size() + field.type.size();
  for (const auto& [name, value] : field.properties) bytes += 256 + name.size() + value.size();
  if (field.default_value) bytes += field.default_value->memory_bytes();
  return 16 + bytes / 64 + 4 * (field.symbols.size() + field.aliases.size());
}

// For each field of `after`, its place in `before`: by number, by name, by alias, and at last by
// having the same type and place as a field that is gone.
std::vector<size_t> pair_up(const Fields& before, const Fields& after) {
  const auto key_of = [](const Field& field) {
    return field.number ? "#" + std::to_string(*field.number) : "=" + field.name;
  };
  std::unordered_multimap<std::string, size_t> free;
  for (size_t i = before.size(); i-- > 0;) free.emplace(key_of(before[i]), i);
  std::vector<size_t> partners(after.size(), unpaired);
  std::vector<bool> taken(before.size());
  const auto take = [&](size_t index, const std::string& key) {
    const auto found = free.find(key);
    if (partners[index] != unpaired || found == free.end()) return;
    partners[index] = found->second;
    taken[found->second] = true;
    free.erase(found);
  };
  for (size_t i = 0; i < after.size(); ++i) take(i, key_of(after[i]));
  for (size_t i = 0; i < after.size(); ++i) {
    for (const std::string& alias : after[i].aliases) take(i, "=" + alias);
  }
  for (size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
    if (partners[i] != unpaired || taken[i] || after[i].number) continue;
    if (before[i].type == after[i].type) partners[i] = i;
  }
  return partners;
}

class Comparison {
 public:
  Comparison(const Structure& before, const Structure& after, Budget& budget)
      : before_(before), after_(after), budget_(budget) {}

  // Breadth first, so that a shared type is reported at its shortest path.
  Result<std::vector<Change>> run() && {
    compare(before_.root, after_.root, "");
    for (; !pending_.empty() && changes_.size() < most_changes; pending_.pop_front()) {
      const auto& [groups, path] = pending_.front();
      compare(before_.groups[groups.first], after_.groups[groups.second], path);
      if (budget_.used_up()) return budget_.exceeded();
    }
    return std::move(changes_);
  }

 private:
  using Groups = std::pair<size_t, size_t>;

  static std::string label(const std::string& path) {
    return path.empty() ? "the schema" : fmt::format("`{}`", path);
  }

  static std::string path_to(const std::string& parent, const Field& field) {
    constexpr size_t longest_path = 400;
    return (parent.empty() ? "" : excerpt(parent, longest_path) + ".") + excerpt(field.name);
  }

  void add(ChangeKind kind, const std::string& path, std::string_view was, std::string_view is,
           std::string message) {
    if (changes_.size() == most_changes) return;
    changes_.push_back(
        {kind, path, excerpt(was, longest_value), excerpt(is, longest_value), std::move(message)});
  }

  // An absent value is null.
  void compare_value(ChangeKind kind, const std::string& path, std::string_view what,
                     const std::string* was, const std::string* is) {
    if (was && is ? *was == *is : was == is) return;
    std::string outcome = "is removed";
    if (is) outcome = fmt::format("is {}`{}`", was ? "" : "added, as ", excerpt(*is));
    if (is && was) outcome += fmt::format(", not `{}`", excerpt(*was));
    add(kind, path, was ? *was : "", is ? *is : "",
        fmt::format("The {} of {} {}.", what, label(path), outcome));
  }

  void compare_symbols(const Field& was, const Field& is, const std::string& path) {
    if (was.symbols == is.symbols) return;
    const std::string gained = excerpt(joined(lacking(is.symbols, was.symbols)));
    const std::string lost = excerpt(joined(lacking(was.symbols, is.symbols)));
    std::string outcome = gained.empty() ? "" : fmt::format("gain `{}`", gained);
    if (!lost.empty()) outcome += fmt::format("{}lose `{}`", gained.empty() ? "" : " and ", lost);
    add(outcome.empty() ? ChangeKind::order : ChangeKind::symbols, path, joined(was.symbols),
        joined(is.symbols),
        fmt::format("The values of {} {}.", label(path),
                    outcome.empty() ? "are in another order" : outcome));
  }

  void compare_properties(const Field& was, const Field& is, const std::string& path) {
    const auto compare_one = [&](const std::string& name) {
      const auto value_in = [&](const Field& field) {
        const auto found = field.properties.find(name);
        return found == field.properties.end() ? nullptr : &found->second;
      };
      compare_value(name.ends_with(" doc") ? ChangeKind::doc : ChangeKind::property, path,
                    backquoted(name), value_in(was), value_in(is));
    };
    for (const auto& [name, value] : is.properties) compare_one(name);
    for (const auto& [name, value] : was.properties) {
      if (!is.properties.contains(name)) compare_one(name);
    }
  }

  void compare_texts(ChangeKind kind, const std::string& path, std::string_view what,
                     const std::string& was, const std::string& is) {
    compare_value(kind, path, what, was.empty() ? nullptr : &was, is.empty() ? nullptr : &is);
  }

  void compare(const Field& was, const Field& is, const std::string& path) {
    if (!budget_.spend(steps_to_compare(was) + steps_to_compare(is))) return;
    if (was.name != is.name) {
      const bool is_declared = is.number || std::ranges::count(is.aliases, was.name) > 0;
      add(ChangeKind::renamed, path, was.name, is.name,
          fmt::format("`{}` {} renamed to `{}`.", excerpt(was.name),
                      is_declared ? "is" : "seems to be", path));
    }
    compare_texts(ChangeKind::retyped, path, "type", was.type, is.type);
    if (was.required != is.required) {
      add(ChangeKind::required, path, was.required ? "true" : "false",
          is.required ? "true" : "false",
          fmt::format("{} is {} required.", label(path), is.required ? "now" : "no longer"));
    }
    const auto default_of = [](const Field& field) {
      return field.default_value ? json::to_text(*field.default_value) : "";
    };
    compare_texts(ChangeKind::default_value, path, "default", default_of(was), default_of(is));
    compare_symbols(was, is, path);
    compare_texts(ChangeKind::property, path, "alias list", joined(was.aliases),
                  joined(is.aliases));
    compare_properties(was, is, path);
    compare_texts(ChangeKind::doc, path, "doc", was.doc, is.doc);

    if (was.group && is.group) {
      const Groups groups(*was.group, *is.group);
      if (seen_.insert(groups).second) pending_.emplace_back(groups, path);
    } else if (was.type == is.type && (was.group || is.group)) {
      compare(was.group ? before_.groups[*was.group] : Fields(),
              is.group ? after_.groups[*is.group] : Fields(), path);
    }
  }

  void compare(const Fields& before, const Fields& after, const std::string& parent) {
    if (!budget_.spend(8 * (before.size() + after.size()))) return;
    const std::vector<size_t> partners = pair_up(before, after);
    std::vector<bool> kept(before.size());
    for (size_t i = 0; i < after.size(); ++i) {
      const std::string path = path_to(parent, after[i]);
      if (partners[i] == unpaired) {
        add(ChangeKind::added, path, "", after[i].type,
            fmt::format("`{}` is added, of type `{}`.", path, excerpt(after[i].type)));
      } else {
        kept[partners[i]] = true;
        compare(before[partners[i]], after[i], path);
      }
    }
    for (size_t i = 0; i < before.size(); ++i) {
      if (kept[i]) continue;
      const std::string path = path_to(parent, before[i]);
      add(ChangeKind::removed, path, before[i].type, "", fmt::format("`{}` is removed.", path));
    }
    std::vector<size_t> order = partners;
    std::erase(order, unpaired);
    if (std::ranges::is_sorted(order)) return;
    add(ChangeKind::order, parent, "", "",
        fmt::format("The fields of {} are in another order.", label(parent)));
  }

  const Structure& before_;
  const Structure& after_;
  Budget& budget_;
  std::deque<std::pair<Groups, std::string>> pending_;
  std::set<Groups> seen_;
  std::vector<Change> changes_;
};

}  // namespace

Result<std::vector<Change>> changes_between(const Structure& before, const Structure& after,
                                            Budget& budget) {
  return Comparison(before, after, budget).run();
}

}  // namespace tenet::explain
