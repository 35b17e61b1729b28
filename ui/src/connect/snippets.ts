// Settings to paste into a client. Every name and address is quoted for the language it lands in.
import type { Format, Info, Version } from "../api/types";
import { FORMATS } from "../schema/formats";
import { hex } from "../text/bytes";

interface Connection {
  url: string;
  kafka?: Info["kafka"];
  /** Absent if the registry needs no sign-in. */
  user?: { name: string; password: string };
  /** The user signs in with a client certificate, in NAME.pem and NAME.key. */
  certificateOf?: string;
  /** Present if the registry has a CA of its own to trust. */
  truststorePassword?: string;
  /** Pins producers to this version. */
  version?: Version;
}

type Settings = Record<string, string | undefined | false>;

const NO_BROKER = "localhost:9092";
const present = (settings: Settings) =>
  Object.entries(settings).filter((entry): entry is [string, string] => Boolean(entry[1]));
const quoted = (text: string) => JSON.stringify(text);
const shell = (text: string) =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
const userInfo = ({ user }: Connection) => user && `${user.name}:${user.password}`;
const topicOf = ({ version }: Connection) =>
  /^([\w.-]+)-(key|value)$/.exec(version?.subject ?? "")?.[1] ?? "TOPIC";
const sideOf = ({ version }: Connection) => (version?.subject.endsWith("-key") ? "key" : "value");

/** Each context numbers its own schemas, so a pinned ID needs the URL of its context. */
export function inContext(connection: Connection): Connection {
  const { url, version } = connection;
  const [, context, subject] = /^:(\.[^:]+):(.+)$/s.exec(version?.subject ?? "") ?? [];
  if (!version || !context || !subject) return connection;
  return {
    ...connection,
    url: `${url}/contexts/${encodeURIComponent(context)}`,
    version: { ...version, subject },
  };
}

function brokerOf({ kafka, certificateOf }: Connection) {
  const attached = kafka?.securityProtocol.toUpperCase() ?? "PLAINTEXT";
  // A certificate signs in at another listener than the one that Tenet knows of.
  const elsewhere = certificateOf && attached.startsWith("SASL");
  const protocol = elsewhere ? "SSL" : attached;
  return {
    sasl: protocol.startsWith("SASL"),
    tls: protocol.endsWith("SSL"),
    common: {
      "bootstrap.servers": elsewhere ? "SSL_LISTENER:PORT" : (kafka?.bootstrap ?? NO_BROKER),
      "security.protocol": protocol !== "PLAINTEXT" && protocol,
    },
  };
}

function pin({ version }: Connection): Settings {
  return version ? { "auto.register.schemas": "false", "use.schema.id": `${version.id}` } : {};
}

function pemFiles({ truststorePassword, certificateOf }: Connection): Settings {
  return {
    "ssl.ca.location": truststorePassword && "ca.pem",
    "ssl.certificate.location": certificateOf && `${certificateOf}.pem`,
    "ssl.key.location": certificateOf && `${certificateOf}.key`,
  };
}

function librdkafka(connection: Connection): Settings {
  const { sasl, tls, common } = brokerOf(connection);
  return {
    ...common,
    ...(sasl && {
      "sasl.mechanisms": "SCRAM-SHA-512",
      "sasl.username": connection.user?.name ?? "USER",
      "sasl.password": connection.user?.password ?? "PASSWORD",
    }),
    ...(tls && pemFiles(connection)),
  };
}

function properties(settings: Settings): string {
  const escaped = (letter: string) => `\\u${hex(letter.charCodeAt(0), 4)}`;
  return present(settings)
    .map(([name, value]) => `${name}=${value.replace(/[^ -~]|\\/g, escaped)}`)
    .join("\n");
}

const JAVA_CLASSES: Record<Format, string> = {
  AVRO: "KafkaAvro",
  PROTOBUF: "protobuf.KafkaProtobuf",
  JSON: "json.KafkaJsonSchema",
};

function java(connection: Connection): string {
  const {
    user = { name: "USER", password: "PASSWORD" },
    truststorePassword,
    certificateOf,
  } = connection;
  const { sasl, tls, common } = brokerOf(connection);
  const classes = `io.confluent.kafka.serializers.${JAVA_CLASSES[connection.version?.format ?? "AVRO"]}`;
  const stores = (prefix: string): Settings => ({
    [`${prefix}ssl.truststore.type`]: truststorePassword && "PKCS12",
    [`${prefix}ssl.truststore.location`]: truststorePassword && "truststore.p12",
    [`${prefix}ssl.truststore.password`]: truststorePassword,
    [`${prefix}ssl.keystore.type`]: certificateOf && "PEM",
    [`${prefix}ssl.keystore.location`]: certificateOf && `${certificateOf}.keystore.pem`,
  });
  const login = `org.apache.kafka.common.security.scram.ScramLoginModule required username=${quoted(user.name)} password=${quoted(user.password)};`;
  return [
    {
      ...common,
      ...(sasl && { "sasl.mechanism": "SCRAM-SHA-512", "sasl.jaas.config": login }),
      ...(tls && stores("")),
    },
    {
      "schema.registry.url": connection.url,
      "basic.auth.credentials.source": connection.user && "USER_INFO",
      "basic.auth.user.info": userInfo(connection),
      ...stores("schema.registry."),
    },
    {
      [`${sideOf(connection)}.serializer`]: `${classes}Serializer`,
      [`${sideOf(connection)}.deserializer`]: `${classes}Deserializer`,
      ...pin(connection),
    },
  ]
    .map(properties)
    .join("\n\n");
}

function python(connection: Connection): string {
  const dictionary = (settings: Settings) =>
    `{\n${present(settings)
      .map(([name, value]) => `    ${quoted(name)}: ${quoted(value)},\n`)
      .join("")}}`;
  const registry = {
    url: connection.url,
    "basic.auth.user.info": userInfo(connection),
    ...pemFiles(connection),
  };
  const { version } = connection;
  return [
    "from confluent_kafka import Producer",
    "from confluent_kafka.schema_registry import SchemaRegistryClient",
    "",
    `producer = Producer(${dictionary(librdkafka(connection))})`,
    `registry = SchemaRegistryClient(${dictionary(registry)})`,
    ...(version
      ? [
          "",
          "# Give these to the serializer, as its schema and its conf.",
          `schema = registry.get_version(${quoted(version.subject)}, ${version.version}).schema`,
          `conf = {"auto.register.schemas": False, "use.schema.id": ${version.id}}`,
        ]
      : []),
  ].join("\n");
}

const CPP_NAMES: Record<Format, string> = { AVRO: "Avro", PROTOBUF: "Protobuf", JSON: "Json" };

function cpp(connection: Connection): string {
  const name = CPP_NAMES[connection.version?.format ?? "AVRO"];
  const settings = present({
    "schema.registry.url": connection.url,
    "basic.auth.user.info": userInfo(connection),
    ...pemFiles(connection),
    ...pin(connection),
  });
  return [
    `#include <tenet/serde/${name.toLowerCase()}.h>`,
    "",
    "const tenet::serde::Setup setup{{",
    ...settings.map(([key, value]) => `    {${quoted(key)}, ${quoted(value)}},`),
    "}};",
    `const auto deserializer = tenet::serde::${name}Deserializer::create(setup).value();`,
  ].join("\n");
}

function commandLine(connection: Connection): string {
  const { url, user, truststorePassword, certificateOf, version } = connection;
  const login = user && [user.name, user.password].map(encodeURIComponent).join(":");
  const address = login ? url.replace("://", `://${login}@`) : url;
  const flags = (flag: string, settings: Settings) =>
    present(settings).map(([name, value]) => `${flag} ${shell(`${name}=${value}`)}`);
  const command = (verb: string, ...more: string[]) => {
    const { "bootstrap.servers": servers, ...broker } = librdkafka(connection);
    return [
      `tenet ${verb} --topic ${shell(topicOf(connection))} --bootstrap-server ${shell(servers || NO_BROKER)}`,
      `--url ${shell(address)}`,
      ...flags("--property", pemFiles({ url, truststorePassword, certificateOf })),
      ...flags(`--${verb}r-property`, broker),
      ...more,
    ].join(" \\\n  ");
  };
  const format = version?.format ?? "AVRO";
  const keyed = sideOf(connection) === "key";
  const schemas = flags("--property", {
    "parse.key": keyed && "true",
    [`${sideOf(connection)}.schema.id`]: version && `${version.id}`,
    "value.schema.file": (keyed || !version) && `schema.${FORMATS[format].extension}`,
  });
  return [
    keyed
      ? "# Write records, a line each: the key's JSON, a tab, and the value's JSON"
      : "# Write records, one line of JSON each",
    command("produce", `--format ${format.toLowerCase()}`, ...schemas),
    "",
    "# Read them",
    command(
      "consume",
      ...flags("--property", { "print.key": keyed && "true" }),
      "--from-beginning",
    ),
  ].join("\n");
}

export const CLIENTS = {
  java: { title: "Java", write: java },
  python: { title: "Python", write: python },
  cpp: { title: "C++", write: cpp },
  cli: { title: "Command line", write: commandLine },
};
