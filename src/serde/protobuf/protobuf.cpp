#include <algorithm>
#include <deque>

#include <google/protobuf/descriptor.pb.h>
#include <tenet/serde/protobuf.h>

#include "protobuf/base64.h"
#include "protobuf/built_in.h"
#include "serde/core/reading.h"
#include "serde/core/writing.h"
#include "serde/protobuf/codec.h"
#include "serde/protobuf/model.h"

namespace tenet::serde {
namespace detail {
namespace {

constexpr Parsers parsers = {nullptr, nullptr, parse_protobuf_schema};

// Turns a file's descriptor into a schema, and its imports into references.
class Export {
 public:
  explicit Export(const Writing& writing)
      : writing_(writing), options_(writing.catalog().options()) {}

  Result<OwnSchema> schema_of(const gp::Descriptor& type) {
    TENET_ASSIGN(auto described, describe(*type.file()));
    return OwnSchema{model_of(type, std::move(described.types)), std::move(described.content)};
  }

 private:
  struct Described {
    std::shared_ptr<const Types> types;
    api::Content content;
  };

  Result<Described> describe(const gp::FileDescriptor& file) {
    Described described{.content = {{.format = Format::protobuf}}};
    for (int i = 0; i < file.dependency_count(); ++i) {
      const gp::FileDescriptor& import = *file.dependency(i);
      if (options_.skip_known_types && protobuf::built_in_files().imports.contains(import.name())) {
        continue;
      }
      TENET_ASSIGN(Reference reference, reference_to(import));
      described.content.attributes.references.push_back(std::move(reference));
    }
    gp::FileDescriptorProto proto;
    file.CopyTo(&proto);
    TENET_ASSIGN(described.types,
                 Types::parse({protobuf::encode_base64(proto.SerializeAsString()), imports_}));
    described.content.text = canonical_text(described.types->schema());
    return described;
  }

  Result<Reference> reference_to(const gp::FileDescriptor& file) {
    Reference reference{std::string(file.name()), subject_of(std::string(file.name()))};
    for (const Import& done : imports_) {
      if (done.reference.name == reference.name) return done.reference;
    }
    TENET_ASSIGN(Described described, describe(file));
    if (options_.uses_own_schema()) {
      TENET_ASSIGN(reference.version, version_of(reference.subject, described.content));
    }
    imports_.push_back({reference, texts_.emplace_back(std::move(described.content.text))});
    return reference;
  }

  Result<int32_t> version_of(const std::string& subject, const api::Content& content) const {
    const Catalog& catalog = writing_.catalog();
    OwnSchema own{.content = content};
    TENET_ASSIGN(own.model, parse_protobuf_schema({content.text, imports_}));
    TENET_ASSIGN(RegisteredSchema held, writing_.identify(subject, own));
    if (!held.version) {
      // Older registries answer a registration with the ID alone.
      TENET_ASSIGN(held,
                   catalog.provider().by_content(subject, content, catalog.matching(*own.model)));
    }
    return held.version.value_or(latest_version);
  }

  [[nodiscard]] std::string subject_of(std::string path) const {
    if (!options_.qualified_references) return path;
    if (path.ends_with(".proto")) path.resize(path.rfind('.'));
    std::ranges::replace(path, '/', '.');
    return path;
  }

  const Writing& writing_;
  const Options& options_;
  std::deque<std::string> texts_;
  std::vector<Import> imports_;
};

const ProtobufDecoder& as_protobuf(const Decoder& decoder) {
  return static_cast<const ProtobufDecoder&>(decoder);
}

}  // namespace
}  // namespace detail

using google::protobuf::Message;

Result<ProtobufSerializer> ProtobufSerializer::create(const Setup& setup) {
  TENET_ASSIGN(auto writing, detail::Writing::create(setup, detail::parsers));
  detail::watch_utf8_complaints();
  return ProtobufSerializer(std::move(writing));
}

Result<Payload> ProtobufSerializer::write(std::string_view topic, const Message& message,
                                          const void* type, std::string& out,
                                          SchemaHeader* header) const {
  return writing_->write(
      topic, type, [&] { return detail::Export(*writing_).schema_of(*message.GetDescriptor()); },
      [&](const detail::Encoder&, std::string_view prefix, std::string& bytes) {
        return detail::append_message(message, prefix, bytes);
      },
      out, header);
}

Result<ProtobufDeserializer> ProtobufDeserializer::create(
    const Setup& setup, const std::optional<api::Content>& reader) {
  std::optional<api::Content> content = reader;
  if (content) content->attributes.format = Format::protobuf;
  TENET_ASSIGN(auto reading, detail::Reading::create(setup, detail::parsers, content));
  return ProtobufDeserializer(std::move(reading));
}

Result<Decoded> ProtobufDeserializer::read(const Received& record, Message& message,
                                           const void* type) const {
  return reading_->read(
      record, type,
      [&] {
        return Result<detail::SharedModel>(detail::model_of(*message.GetDescriptor(), nullptr));
      },
      [&](const detail::Decoder& decoder, const detail::Framed& framed) {
        return detail::as_protobuf(decoder).read(framed, message);
      });
}

Result<Decoded> ProtobufDeserializer::deserialize(const Received& record,
                                                  DynamicMessage& message) const {
  return reading_->read(record, [&](const detail::Decoder& decoder, const detail::Framed& framed) {
    return detail::as_protobuf(decoder).read(framed, message);
  });
}

}  // namespace tenet::serde
