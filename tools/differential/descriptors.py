"""Compares serialized Protobuf descriptors without regard to how map entries are named."""

import base64

from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto
from google.protobuf.message import DecodeError


def equal_but_for_map_entries(ours: str, theirs: str) -> bool:
    try:
        files = [FileDescriptorProto.FromString(base64.b64decode(text)) for text in (ours, theirs)]
    except (ValueError, DecodeError):
        return False
    for file in files:
        for message in file.message_type:
            _number_map_entries(message)
    return bool(files[0] == files[1])


def _number_map_entries(message: DescriptorProto) -> None:
    for index, nested in enumerate(message.nested_type):
        _number_map_entries(nested)
        if nested.options.map_entry:
            for field in message.field:
                if field.type_name == nested.name:
                    field.type_name = str(index)
                    field.ClearField("type")
            nested.name = str(index)
