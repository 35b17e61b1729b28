#include "avro/avro.h"

#include <tenet/avro/json.h>
#include <tenet/serde/avro.h>

#include "serde/avro/model.h"
#include "serde/core/reading.h"
#include "serde/core/writing.h"

namespace tenet::serde {
namespace detail {
namespace {

// Confluent quirk: a record whose whole schema is `bytes` is sent with no length in front.
bool is_sent_raw(const avro::Schema& schema, const Options& options) {
  return schema.type().type() == avro::Type::bytes && options.framing != Framing::bare;
}

// For the rare record that takes two passes.
std::string& scratch() {
  constexpr size_t kept_bytes = 4 << 20;
  thread_local std::string bytes;
  if (bytes.capacity() > kept_bytes) std::string().swap(bytes);
  bytes.clear();
  return bytes;
}

class AvroEncoder final : public Encoder {
 public:
  AvroEncoder(avro::Schema own, std::optional<avro::Decoder> conversion, bool raw)
      : own_(std::move(own)), conversion_(std::move(conversion)), raw_(raw) {}

  // `encode(out)` appends the record in its own schema.
  template <class Encode>
  Status write(const Encode& encode, std::string& out) const {
    const size_t start = out.size();
    TENET_TRY(conversion_ ? convert(encode, out) : encode(out));
    if (raw_) {
      size_t length_bytes = 1;
      while (static_cast<uint8_t>(out[start + length_bytes - 1]) >= 0x80) ++length_bytes;
      out.erase(start, length_bytes);
    }
    return {};
  }

  Status from_json(std::string_view json, std::string& out) const override {
    return write([&](std::string& bytes) { return json_to_binary(own_, json, bytes); }, out);
  }

 private:
  template <class Encode>
  Status convert(const Encode& encode, std::string& out) const {
    std::string& bytes = scratch();
    TENET_TRY(encode(bytes));
    TENET_TRY(conversion_->to_binary(bytes, out));
    return {};
  }

  avro::Schema own_;
  std::optional<avro::Decoder> conversion_;
  bool raw_;
};

class AvroDecoder final : public Decoder {
 public:
  AvroDecoder(avro::Decoder decoder, const Options& options)
      : decoder_(std::move(decoder)),
        raw_(is_sent_raw(decoder_.writer(), options)),
        refuses_trailing_bytes_(options.refuse_trailing_bytes) {}

  // `decode(decoder, bytes)` says how many bytes it used.
  template <class Decode>
  Status read(std::string_view body, const Decode& decode) const {
    if (raw_) [[unlikely]] {
      std::string& bytes = scratch();
      TENET_TRY(avro::encode(static_cast<int64_t>(body.size()), bytes));
      body = bytes += body;
    }
    TENET_ASSIGN(const size_t used, decode(decoder_, body));
    if (!refuses_trailing_bytes_ || used == body.size()) return {};
    return avro::detail::trailing_bytes(body.size() - used);
  }

  Status to_json(const Framed& record, std::string& out) const override {
    return read(record.body, [&](const avro::Decoder& decoder, std::string_view bytes) {
      return decoder.to_json(bytes, out, {.unions = avro::JsonOptions::Unions::bare_at_top});
    });
  }

 private:
  avro::Decoder decoder_;
  bool raw_;
  bool refuses_trailing_bytes_;
};

class AvroModel final : public Model {
 public:
  explicit AvroModel(avro::Schema schema) : schema_(std::move(schema)) {}

  Format format() const override { return Format::avro; }
  std::string record_name(const Framed* /*record*/) const override {
    return is_named(schema_.type().type()) ? std::string(schema_.name()) : "";
  }
  bool is_equivalent(const Model& other) const override {
    return equivalent(schema_, schema_of(other));
  }
  Result<Incompatibilities> can_read(const Model& writer, Budget& budget) const override {
    return check(schema_, schema_of(writer), {}, budget);
  }
  Result<std::unique_ptr<const Encoder>> encoder(const Model& registered,
                                                 const Options& options) const override {
    const avro::Schema& target = schema_of(registered);
    std::optional<avro::Decoder> conversion;
    if (!is_equivalent(registered)) {
      TENET_ASSIGN(conversion, avro::Decoder::create(schema_, target));
    }
    return std::make_unique<AvroEncoder>(schema_, std::move(conversion),
                                         is_sent_raw(target, options));
  }
  Result<std::unique_ptr<const Decoder>> decoder(const Model& writer,
                                                 const Options& options) const override {
    TENET_ASSIGN(avro::Decoder resolved, avro::Decoder::create(schema_of(writer), schema_));
    return std::make_unique<AvroDecoder>(std::move(resolved), options);
  }

 private:
  static const avro::Schema& schema_of(const Model& other) {
    return static_cast<const AvroModel&>(other).schema_;
  }

  avro::Schema schema_;
};

constexpr Parsers parsers = {parse_avro_schema, nullptr, nullptr};

Result<OwnSchema> describe(const Writing& writing, const avro::Schema& schema) {
  OwnSchema own{std::make_shared<AvroModel>(schema), {.text = schema.text()}};
  const OwnSchema& fixed = writing.schema();
  if (!fixed.model) return own;
  TENET_TRY(check_readable(*fixed.model, *own.model));
  own.content = fixed.content;
  return own;
}

}  // namespace

Result<SharedModel> parse_avro_schema(const Source& source) {
  TENET_ASSIGN(avro::Schema schema, avro::parse(source, {}));
  return std::make_shared<AvroModel>(std::move(schema));
}

}  // namespace detail

Result<AvroSerializer> AvroSerializer::create(const Setup& setup) {
  TENET_ASSIGN(auto writing, detail::Writing::create(setup, detail::parsers));
  return AvroSerializer(std::move(writing));
}

Result<AvroSerializer> AvroSerializer::create(const Setup& setup, const api::Content& schema) {
  TENET_ASSIGN(auto writing, detail::Writing::create(setup, detail::parsers, &schema));
  return AvroSerializer(std::move(writing));
}

Result<Payload> AvroSerializer::write(std::string_view topic, const avro::Schema& schema,
                                      const void* record, Encode encode, std::string& out,
                                      SchemaHeader* header) const {
  return writing_->write(
      topic, schema.identity(), [&] { return detail::describe(*writing_, schema); },
      [&](const detail::Encoder& encoder, std::string_view prefix, std::string& bytes) {
        return static_cast<const detail::AvroEncoder&>(encoder).write(
            [&](std::string& target) { return encode(record, target); }, bytes += prefix);
      },
      out, header);
}

Result<AvroDeserializer> AvroDeserializer::create(const Setup& setup,
                                                  const std::optional<api::Content>& reader) {
  TENET_ASSIGN(auto reading, detail::Reading::create(setup, detail::parsers, reader));
  return AvroDeserializer(std::move(reading));
}

Result<AvroDeserializer> AvroDeserializer::create(const Setup& setup, const avro::Schema& reader) {
  return create(setup, api::Content{.text = reader.text()});
}

Result<Decoded> AvroDeserializer::read(const Received& received, const avro::Schema* reader,
                                       void* record, Decode decode) const {
  return reading_->read(
      received, reader,
      [&]() -> Result<detail::SharedModel> {
        return reader == nullptr ? nullptr : std::make_shared<detail::AvroModel>(*reader);
      },
      [&](const detail::Decoder& decoder, const detail::Framed& framed) {
        return static_cast<const detail::AvroDecoder&>(decoder).read(
            framed.body, [&](const avro::Decoder& resolved, std::string_view bytes) {
              return decode(resolved, bytes, record);
            });
      });
}

}  // namespace tenet::serde
