// Stands in for generated Protobuf code, which would need a compiler plug-in to build.
import { create, createFileRegistry, type DescMessage } from "@bufbuild/protobuf";
import { FieldDescriptorProto_Type, FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";

const { INT32, STRING, MESSAGE } = FieldDescriptorProto_Type;

function field(name: string, number: number, type: FieldDescriptorProto_Type) {
  const typeName = type === MESSAGE ? ".shop.Customer" : undefined;
  return { name, jsonName: name, number, type, typeName, label: 1 };
}

/** shop.Order as a producer compiles it, in a file that imports `customerFile`. */
export function orderType(customerFile: string, withNote: boolean): DescMessage {
  const header = { syntax: "proto3", package: "shop" };
  const customer = { name: "Customer", field: [field("name", 1, STRING)] };
  const order = { name: "Order", field: [field("id", 1, INT32), field("customer", 2, MESSAGE)] };
  if (withNote) {
    order.field.push(field("note", 3, STRING));
  }
  const file = [
    { ...header, name: customerFile, messageType: [customer] },
    { ...header, name: "shop/order.proto", dependency: [customerFile], messageType: [order] },
  ];
  const registry = createFileRegistry(create(FileDescriptorSetSchema, { file }));
  const type = registry.getMessage("shop.Order");
  if (type === undefined) {
    throw new Error("shop.Order is missing from its own file");
  }
  return type;
}
