#include "registry/acl_index.h"

#include <endian.h>

#include "base/digest.h"
#include "base/quick_hash.h"

namespace tenet::registry {
namespace {

using api::Acl;
using api::Right;

std::string_view user_of(std::string_view principal) {
  return principal.substr(std::min(principal.size(), api::principal_prefix.size()));
}

char letter_of(api::ResourceType type) { return static_cast<char>('0' + static_cast<int>(type)); }

bool names_everything(const Acl& rule) {
  return rule.pattern == api::Pattern::literal && rule.name == api::wildcard;
}

std::string resource_of(const Acl& rule) {
  return letter_of(rule.resource_type) + (names_everything(rule) ? "" : rule.name);
}

// A literal rule for one name is filed under a hash of its resource, after all other keys. Such a
// key lies inside its string and compares as one word, where a name costs a cache miss each step.
struct Hashed {
  static constexpr char mark = '~';

  explicit Hashed(std::string_view resource) : hash(quick_hash(resource)) {}

  [[nodiscard]] std::string key() const { return mark + std::string(bytes_of(htobe64(hash))); }
  std::strong_ordering operator<=>(const std::string& other) const {
    if (!other.starts_with(mark)) return std::strong_ordering::greater;
    return hash <=> be64toh(word_at<uint64_t>(other.data() + 1));
  }

  uint64_t hash;
};

std::string key_of(const Acl& rule) {
  const bool names_one = rule.pattern == api::Pattern::literal && !names_everything(rule);
  return names_one ? Hashed(resource_of(rule)).key() : resource_of(rule);
}

// As in Kafka, an allowed operation brings the right to describe with it. A denial implies nothing.
bool covers(const Acl& rule, Right right) {
  if (rule.operation == right || rule.operation == Right::all) return true;
  if (rule.permission == api::Grant::deny) return false;
  if (right == Right::describe_configs) return rule.operation == Right::alter_configs;
  return right == Right::describe &&
         (rule.operation == Right::read || rule.operation == Right::write ||
          rule.operation == Right::remove || rule.operation == Right::alter);
}

// Visits the entries whose keys `key` starts with, longest first.
template <class Rules, class Visit>
void for_each_prefix(const Rules& rules, std::string_view key, Visit visit) {
  while (!key.empty()) {
    const auto up_to_key = rules.matching([&](std::string_view other) {
      return other <= key ? std::strong_ordering::equal : std::strong_ordering::greater;
    });
    if (up_to_key.empty()) return;
    const auto nearest = *up_to_key.reversed();
    const auto shared =
        static_cast<size_t>(std::ranges::mismatch(key, nearest.key).in1 - key.begin());
    const bool is_prefix = shared == nearest.key.size();
    if (is_prefix) visit(nearest);
    key = key.substr(0, is_prefix ? shared - 1 : shared);
  }
}

}  // namespace

std::vector<Acl> AclIndex::beside(const Acl& rule) const {
  const ByResource* own = by_user_.find(user_of(rule.principal));
  const auto* rules = own != nullptr ? own->find(key_of(rule)) : nullptr;
  return rules != nullptr ? **rules : std::vector<Acl>();
}

void AclIndex::replace_beside(const Acl& rule, std::vector<Acl> rules) {
  const std::string user(user_of(rule.principal));
  const ByResource* known = by_user_.find(user);
  ByResource own = known != nullptr ? *known : ByResource();
  if (rules.empty()) {
    own.erase(key_of(rule));
  } else {
    std::ranges::sort(rules);
    own.set(key_of(rule), std::make_shared<const std::vector<Acl>>(std::move(rules)));
  }
  own.empty() ? by_user_.erase(user) : by_user_.set(user, std::move(own));
}

void AclIndex::put(const Acl& rule) {
  std::vector<Acl> rules = beside(rule);
  std::erase(rules, rule);
  rules.push_back(rule);
  replace_beside(rule, std::move(rules));
}

void AclIndex::erase(const Acl& rule) {
  std::vector<Acl> rules = beside(rule);
  std::erase(rules, rule);
  replace_beside(rule, std::move(rules));
}

bool AclIndex::contains(const Acl& rule) const {
  return std::ranges::binary_search(beside(rule), rule);
}

std::vector<Acl> AclIndex::of_principal(std::string_view principal) const {
  std::vector<Acl> found;
  const ByResource* own = by_user_.find(user_of(principal));
  if (own == nullptr) return found;
  for (const auto& [key, rules] : own->all())
    found.insert(found.end(), rules->begin(), rules->end());
  std::ranges::sort(found, [](const Acl& a, const Acl& b) {
    const auto order = resource_of(a) <=> resource_of(b);
    return std::is_eq(order) ? a < b : std::is_lt(order);
  });
  return found;
}

std::vector<Acl> AclIndex::all() const {
  std::vector<Acl> found;
  for (const auto& [user, own] : by_user_.all()) {
    std::ranges::move(of_principal(std::string(api::principal_prefix) + user),
                      std::back_inserter(found));
  }
  return found;
}

bool AclIndex::allows(const Question& question) const {
  thread_local std::string key;
  key.assign(1, letter_of(question.type)).append(question.name_start).append(question.name_end);
  bool allowed = false;
  bool denied = false;
  const auto weigh = [&](const Acl& rule) {
    if (!covers(rule, question.right)) return;
    if (rule.host != api::wildcard && rule.host != question.host) return;
    (rule.permission == api::Grant::allow ? allowed : denied) = true;
  };
  for (const std::string_view user : {question.user, api::wildcard}) {
    const ByResource* own = by_user_.find(user);
    if (own == nullptr) continue;
    for_each_prefix(*own, key,
                    [&](const auto& entry) { std::ranges::for_each(*entry.value, weigh); });
    const auto* same_hash = own->find(Hashed(key));
    if (same_hash == nullptr) continue;
    for (const Acl& rule : **same_hash) {
      const bool is_it =
          rule.resource_type == question.type && rule.name == std::string_view(key).substr(1);
      if (is_it) weigh(rule);
    }
  }
  return allowed && !denied;
}

}  // namespace tenet::registry
