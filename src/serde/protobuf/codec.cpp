#include "serde/protobuf/codec.h"

#include <google/protobuf/util/json_util.h>

#include "base/text.h"
#include "protobuf/library.h"
#include "serde/protobuf/indexes.h"
#include "serde/protobuf/json_guard.h"
#include "serde/protobuf/model.h"
#include "serde/protobuf/plain_json.h"

namespace tenet::serde::detail {
namespace {

using SharedTypes = std::shared_ptr<const Types>;

// Leaves in `record.body` only the message.
Result<const gp::Descriptor*> take_type(const Types& writer, Framed& record) {
  return take_message_type(writer.file(), record.header_rest ? *record.header_rest : record.body);
}

class ProtobufEncoder final : public Encoder {
 public:
  ProtobufEncoder(SharedTypes types, const gp::Descriptor& type, std::string indexes)
      : types_(std::move(types)), type_(type), names_(type), indexes_(std::move(indexes)) {}

  std::string frame_suffix() const override { return indexes_; }

  Status from_json(std::string_view json, std::string& out) const override {
    TENET_ASSIGN(json::Value value, parse_json_input(json));
    [[maybe_unused]] const protobuf::Silence silence;
    const DynamicMessage message = types_->make(type_);
    if (fill_from_plain_json(names_, value, *message)) return append_message(*message, {}, out);
    TENET_ASSIGN(const std::string text, guarded_json(names_, type_, std::move(value)));
    message->Clear();
    const auto status = gp::util::JsonStringToMessage(text, message.get());
    if (status.ok()) return append_message(*message, {}, out);
    const std::string cause(status.message());
    return fail(Code::invalid_data, "The record does not fit {}: {}",
                std::string(type_.full_name()),
                excerpt(trim(std::string_view(cause).substr(cause.starts_with(':') ? 1 : 0)), 400));
  }

 private:
  SharedTypes types_;
  const gp::Descriptor& type_;
  FieldNames names_;
  std::string indexes_;
};

class ProtobufModel final : public Model {
 public:
  ProtobufModel(SharedTypes types, std::string message_name, SharedTypes owner = nullptr)
      : types_(std::move(types)),
        message_name_(std::move(message_name)),
        owner_(std::move(owner)) {}

  static const SharedTypes& types_of(const Model& model) {
    return static_cast<const ProtobufModel&>(model).types_;
  }

  Format format() const override { return Format::protobuf; }
  std::string record_name(const Framed* record) const override {
    Framed rest = record ? *record : Framed();
    const auto type = record ? take_type(*types_, rest) : types_->find(message_name_);
    return type ? std::string((*type)->full_name()) : "";
  }
  // A descriptor spells its types in full, and a file seldom does.
  bool is_equivalent(const Model& other) const override {
    const auto own = normalized_text(types_->schema());
    const auto others = normalized_text(types_of(other)->schema());
    return own && others && *own == *others;
  }
  Result<Incompatibilities> can_read(const Model& writer, Budget& budget) const override {
    return check(types_->schema(), types_of(writer)->schema(), {}, budget);
  }
  // The indexes are those of the registered text, where messages may stand in other places.
  Result<std::unique_ptr<const Encoder>> encoder(const Model& registered,
                                                 const Options& /*options*/) const override {
    TENET_ASSIGN(const gp::Descriptor* own, types_->find(message_name_));
    TENET_ASSIGN(const gp::Descriptor* sent, types_of(registered)->find(own->full_name()));
    return std::make_unique<ProtobufEncoder>(types_, *own, message_indexes(*sent));
  }
  Result<std::unique_ptr<const Decoder>> decoder(const Model& writer,
                                                 const Options& options) const override {
    return std::make_unique<ProtobufDecoder>(types_of(writer), types_, message_name_, options);
  }

 private:
  SharedTypes types_;
  std::string message_name_;
  SharedTypes owner_;
};

}  // namespace

Failure unwritable(const gp::Message& message) {
  if (!message.IsInitialized()) return unreadable(message, true);
  return fail(Code::invalid_data, "A Protobuf message must be smaller than 2 GiB");
}

Status check_text(const gp::Message& message, std::string_view bytes) {
  if (parse_message(bytes, *std::unique_ptr<gp::Message>(message.New()))) return {};
  return fail(Code::invalid_data, "The {} has a string field that is not UTF-8",
              std::string(message.GetDescriptor()->full_name()));
}

Failure unreadable(const gp::Message& message, bool parsed) {
  const std::string name(message.GetDescriptor()->full_name());
  if (!parsed) {
    return fail(Code::invalid_data,
                "The record is not a valid {}: it is truncated, damaged, nested too deeply, or has "
                "a string that is not UTF-8",
                name);
  }
  return fail(Code::invalid_data, "The {} lacks required fields: {}", name,
              excerpt(message.InitializationErrorString(), 400));
}

ProtobufDecoder::ProtobufDecoder(SharedTypes writer, SharedTypes reader, std::string_view expected,
                                 const Options& options)
    : writer_(std::move(writer)),
      reader_(std::move(reader)),
      spelling_(options.proto_field_names ? FieldSpelling::proto : FieldSpelling::json) {
  if (!reader_) {
    if (const auto type = writer_->find(expected)) expected_indexes_ = message_indexes(**type);
    return;
  }
  std::vector<const gp::Descriptor*> pending(writer_->file().message_type_count());
  for (int i = 0; i < std::ssize(pending); ++i) pending[i] = writer_->file().message_type(i);
  while (!pending.empty()) {
    const gp::Descriptor* type = pending.back();
    pending.pop_back();
    if (const auto found = reader_->find(type->full_name())) counterparts_[type] = *found;
    for (int i = 0; i < type->nested_type_count(); ++i) pending.push_back(type->nested_type(i));
  }
}

Status ProtobufDecoder::read_unexpected(const Framed& record, gp::Message& message) const {
  Framed rest = record;
  TENET_ASSIGN(const gp::Descriptor* type, take_type(*writer_, rest));
  const std::string_view wanted = message.GetDescriptor()->full_name();
  if (type->full_name() == wanted) return parse_message(rest.body, message);
  return fail(Code::incompatible_schema, "The record is a {}, not a {}", excerpt(type->full_name()),
              wanted);
}

Result<const gp::Descriptor*> ProtobufDecoder::take_reader_type(Framed& record) const {
  TENET_ASSIGN(const gp::Descriptor* written, take_type(*writer_, record));
  const auto found = counterparts_.find(written);
  if (found != counterparts_.end()) return found->second;
  return fail(Code::incompatible_schema, "The record is a {}, which the reader schema lacks",
              excerpt(written->full_name()));
}

Status ProtobufDecoder::read(const Framed& record, DynamicMessage& message) const {
  Framed rest = record;
  TENET_ASSIGN(const gp::Descriptor* type, take_reader_type(rest));
  if (message.use_count() != 1 || message->GetDescriptor() != type) message = reader_->make(*type);
  return parse_message(rest.body, *message);
}

Status ProtobufDecoder::to_json(const Framed& record, std::string& out) const {
  Framed rest = record;
  TENET_ASSIGN(const gp::Descriptor* type, take_reader_type(rest));
  return append_json(*reader_, *type, rest.body, spelling_, out);
}

SharedModel model_of(const gp::Descriptor& type, SharedTypes types) {
  return std::make_shared<ProtobufModel>(std::move(types), std::string(type.full_name()),
                                         Types::owner_of(type));
}

Result<SharedModel> parse_protobuf_schema(const Source& source) {
  TENET_ASSIGN(SharedTypes types, Types::parse(source));
  return std::make_shared<ProtobufModel>(std::move(types), "");
}

Result<SharedModel> with_message(const Model& model, std::string_view full_name) {
  const SharedTypes& types = ProtobufModel::types_of(model);
  TENET_TRY(types->find(full_name));
  return std::make_shared<ProtobufModel>(types, std::string(full_name));
}

}  // namespace tenet::serde::detail
