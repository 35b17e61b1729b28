#include "registry/schema.h"

#include <array>
#include <map>

#include <boost/endian/conversion.hpp>

#include "base/digest.h"
#include "json/parse.h"
#include "json/unquote.h"

namespace tenet::registry {
namespace {

constexpr std::string_view text_key = R"(,"schema":")";

// A metadata property may be named `schema` too, but inside the text every quote is escaped.
size_t text_key_place(std::string_view json) {
  const size_t place = json.find(text_key);
  // With only a format before it, the first is the one, and the long text need not be searched.
  if (place == std::string_view::npos || json.find(',') == place) return place;
  return json.rfind(text_key);
}

uint64_t first_word(const Sha256& digest) { return boost::endian::load_big_u64(digest.data()); }

uint64_t next_serial() {
  static std::atomic<uint64_t> last;
  return ++last;
}

// Most schemas have nothing but a format, and share these.
std::shared_ptr<const api::Attributes> plain_attributes(Format format) {
  static const std::array<api::Attributes, 3> plain = {
      {{Format::avro}, {Format::json}, {Format::protobuf}}};
  return {std::shared_ptr<void>(), &plain.at(static_cast<size_t>(format))};
}

// `head` is a body up to its text.
Result<api::Attributes> attributes_in(std::string_view head) {
  static const auto plain_heads = [] {
    std::map<std::string, Format, std::less<>> heads;
    for (const Format format : {Format::avro, Format::json, Format::protobuf}) {
      const std::string whole = api::to_json(*plain_attributes(format));
      heads[whole.substr(0, whole.size() - 1)] = format;
    }
    return heads;
  }();
  const auto plain = plain_heads.find(head);
  if (plain != plain_heads.end()) return api::Attributes{plain->second};
  TENET_ASSIGN(const json::Value members, json::parse(std::string(head) + "}"));
  return api::read_as<api::Attributes>(members);
}

// The sum of the FNV-1a hashes, each mixed once more, of the runs of bytes that are not ASCII
// punctuation or space.
uint64_t sum_of_words(std::string_view text) {
  constexpr uint64_t empty = 0xCBF29CE484222325;
  static constexpr auto in_word = [] {
    std::array<bool, 256> table{};
    for (size_t c = 0; c < table.size(); ++c) {
      table[c] = c >= 0x80 || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
    }
    return table;
  }();
  const auto mixed = [](uint64_t hash) {
    return hash == empty ? 0 : (hash ^ (hash >> 32)) * 0x9E3779B97F4A7C15;
  };
  uint64_t sum = 0;
  uint64_t word = empty;
  for (const unsigned char byte : text) {
    if (in_word[byte]) {
      word = (word ^ byte) * 0x100000001B3;
    } else {
      sum += mixed(std::exchange(word, empty));
    }
  }
  return sum + mixed(word);
}

}  // namespace

Body::Body(const api::Attributes& attributes, std::string_view canonical_text)
    : serial_(next_serial()) {
  std::string text;
  text.reserve(canonical_text.size() * 3 / 2 + 64);
  json::Writer out(text);
  api::write_content(out.begin_object(), attributes, canonical_text);
  out.end_object();
  json_ = std::string(text.data(), text.size());  // Kept for good, so with no spare capacity.
  keep(attributes);
}

Body::Body(std::string json) : json_(std::move(json)), serial_(next_serial()) {}

Result<Ref<Body>> Body::from_json(std::string json) {
  const size_t text_at = text_key_place(json);
  if (text_at == std::string::npos) return fail(Code::store_failed, "it has no schema text");
  TENET_ASSIGN(const auto attributes, attributes_in(std::string_view(json).substr(0, text_at)));
  auto* body = new Body(std::move(json));
  body->keep(attributes);
  return Ref<Body>(body);
}

void Body::keep(const api::Attributes& attributes) {
  text_at_ = text_key_place(members()) + text_key.size() - 1;
  attributes_ = plain_attributes(attributes.format);
  if (*attributes_ != attributes) attributes_ = std::make_shared<api::Attributes>(attributes);
}

std::string Body::text() const {
  if (auto usual = json::unquote(quoted_text())) return std::move(usual->text);
  Result<json::Value> text = json::parse(quoted_text());
  TENET_ASSERT(text && text->if_string() != nullptr);
  return std::move(*text->if_string());
}

uint32_t shape_of(const api::Attributes& attributes, std::string_view canonical_text) {
  uint64_t sum = sum_of_words(canonical_text);
  if (attributes.metadata) {
    sum += sum_of_words(api::to_json(api::without_version_property(attributes.metadata)));
  }
  if (attributes.rule_set) sum += sum_of_words(api::to_json(*attributes.rule_set));
  return static_cast<uint32_t>(sum >> 32) | 1U;
}

uint64_t meaning_of(const Body& body) { return first_word(sha256({body.json()})); }

uint64_t meaning_with(uint64_t so_far, uint64_t target) {
  return first_word(sha256({bytes_of(boost::endian::native_to_big(so_far)),
                            bytes_of(boost::endian::native_to_big(target))}));
}

Schema::Schema(SchemaKey key, Outline outline, const std::vector<Reference>& references,
               const Ref<Body>& body)
    : outline_(outline), key_(std::move(key)) {
  if (body != nullptr) fill(body);
  if (references.empty()) return;
  auto targets = std::make_unique<std::vector<VersionName>>();
  targets->reserve(references.size());
  for (const Reference& reference : references) {
    targets->push_back({SubjectName(key_.context, reference.subject), reference.version});
  }
  targets_ = std::move(targets);
}

Schema::~Schema() {
  if (const Body* held = body()) intrusive_ptr_release(held);
}

std::span<const VersionName> Schema::targets() const {
  return targets_ == nullptr ? std::span<const VersionName>() : *targets_;
}

const Body& Schema::fill(const Ref<Body>& body) const {
  const Body* held = nullptr;
  if (!body_.compare_exchange_strong(held, body.get())) return *held;
  intrusive_ptr_add_ref(body.get());
  return *body;
}

}  // namespace tenet::registry
