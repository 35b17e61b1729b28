#include "codegen/names.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.h"

namespace tenet::codegen {
namespace {

constexpr std::string_view keywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue contract_assert decltype default defined delete do double dynamic_cast "
    "else enum explicit"
    " export extern false float for friend goto if inline int long mutable namespace new noexcept "
    "not"
    " not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires"
    " return short signed sizeof static static_assert static_cast struct switch template this"
    " thread_local throw true try typedef typeid typename typeof union unsigned using virtual void"
    " volatile wchar_t while xor xor_eq ";

// Those of the standard library, POSIX and common builds that a schema is likely to use as a name.
// The list is fixed, so that the output does not depend on the machine.
constexpr std::string_view macros =
    " errno stdin stdout stderr linux unix i386 math_errhandling st_atime st_ctime st_mtime"
    " sa_handler si_pid si_uid si_addr si_status si_value s6_addr h_addr h_errno d_fileno L_tmpnam "
    "P_tmpdir"
    " NULL EOF WEOF BUFSIZ TRUE FALSE NAN INFINITY HUGE_VAL NDEBUG DEBUG BIG_ENDIAN LITTLE_ENDIAN"
    " PDP_ENDIAN BYTE_ORDER EXIT_SUCCESS EXIT_FAILURE SEEK_SET SEEK_CUR SEEK_END TIME_UTC"
    " CLOCK_REALTIME CLOCK_MONOTONIC LC_ALL LC_TIME CHAR_BIT CHAR_MIN CHAR_MAX INT_MIN INT_MAX"
    " LONG_MIN LONG_MAX SIZE_MAX RAND_MAX PATH_MAX NAME_MAX LINE_MAX MAX_INPUT M_E M_PI"
    " EACCES EAGAIN EBUSY EDOM EEXIST EFAULT EINTR EINVAL EIO ENOENT ENOMEM EPERM EPIPE ERANGE "
    "ETIME ETIMEDOUT"
    " SIGABRT SIGHUP SIGINT SIGKILL SIGQUIT SIGSEGV SIGTERM ";

// What the standard headers declare outside any namespace, and a schema might too.
constexpr std::string_view globals =
    " std posix tenet tl main FILE DIR tm timespec timeval timezone daylight stat time clock index"
    " log exp pow round floor abs div signal system random read write open close link unlink "
    "remove rename"
    " select poll socket send connect accept bind listen access alarm pause sleep sync pipe exit"
    " abort free malloc printf rand raise wait kill nice gamma y0 y1 j0 j1 size_t int32_t int64_t "
    "uint8_t uint ushort ulong ";

bool is_listed(std::string_view list, std::string_view name) {
  return list.find(fmt::format(" {} ", name)) != std::string_view::npos;
}

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Also keeps clear of the names that belong to the compiler, such as __LINE__ and _Bool.
std::string spelled(std::string_view name) {
  std::string text;
  for (const char c : name) {
    const bool is_allowed = is_upper(c) || is_lower(c) || is_digit(c) || c == '_';
    text += is_allowed ? std::string(1, c) : fmt::format("_{:02x}", static_cast<uint8_t>(c));
  }
  const bool is_reserved =
      text.size() > 1 && text[0] == '_' && (text[1] == '_' || is_upper(text[1]));
  return text.empty() || is_digit(text[0]) || is_reserved ? "x" + text : text;
}

// Names the namespaces and types directly inside one namespace, and then those further in.
// Each entry is what is left of a full name, and the full name.
using Entries = std::vector<std::pair<std::string_view, std::string_view>>;

struct Scope {
  std::string space;
  Entries entries;
};

void name_scope(const Scope& scope, std::vector<Scope>& pending,
                std::map<std::string, TypeName>& result) {
  std::map<std::string, Entries> inner;
  std::vector<std::string> names;
  Entries types;
  for (const auto& [rest, full] : scope.entries) {
    const size_t dot = rest.find('.');
    if (dot == std::string_view::npos) {
      types.emplace_back(rest, full);
    } else {
      inner[std::string(rest.substr(0, dot))].emplace_back(rest.substr(dot + 1), full);
    }
  }
  names.reserve(inner.size() + types.size());
  for (const auto& [name, entries] : inner) names.push_back(name);
  for (const auto& [name, full] : types) names.emplace_back(name);
  std::set<std::string> taken;
  if (scope.space.empty()) {
    for (const std::string_view name : split(trim(globals), ' ')) taken.emplace(name);
  }
  const std::vector<std::string> identifiers = identifiers_for(names, std::move(taken));
  auto identifier = identifiers.begin();
  for (auto& [name, entries] : inner) {
    const std::string_view separator = scope.space.empty() ? "" : "::";
    pending.push_back(
        {fmt::format("{}{}{}", scope.space, separator, *identifier++), std::move(entries)});
  }
  for (const auto& [name, full] : types) result[std::string(full)] = {scope.space, *identifier++};
}

}  // namespace

bool is_usable(std::string_view name) {
  return spelled(name) == name && !is_listed(keywords, name) && !is_listed(macros, name);
}

bool looks_like_macro(std::string_view name) {
  return !name.empty() && is_upper(name[0]) && std::ranges::none_of(name, is_lower);
}

std::vector<std::string> identifiers_for(std::span<const std::string> names,
                                         std::set<std::string> taken) {
  std::vector<std::string> identifiers(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    if (is_usable(names[i]) && taken.insert(names[i]).second) identifiers[i] = names[i];
  }
  for (size_t i = 0; i < names.size(); ++i) {
    if (!identifiers[i].empty()) continue;
    std::string name = spelled(names[i]);
    while (!is_usable(name) || !taken.insert(name).second) name = spelled(name.append("_"));
    identifiers[i] = std::move(name);
  }
  return identifiers;
}

std::map<std::string, TypeName> type_names_for(const std::set<std::string>& full_names,
                                               std::string_view outer_namespace) {
  std::vector<Scope> pending = {{std::string(outer_namespace)}};
  for (const std::string& name : full_names) pending[0].entries.emplace_back(name, name);
  std::map<std::string, TypeName> result;
  while (!pending.empty()) {
    const Scope scope = std::move(pending.back());
    pending.pop_back();
    name_scope(scope, pending, result);
  }
  return result;
}

}  // namespace tenet::codegen
