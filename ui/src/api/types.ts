// The bodies of the REST API. The registry may leave out a member that is empty, zero or false.

export type Format = "AVRO" | "JSON" | "PROTOBUF";
export type State = "active" | "deprecated" | "disabled";
export type Level = "NONE" | `${"BACKWARD" | "FORWARD" | "FULL"}${"" | "_TRANSITIVE"}`;
/** A JSON value that was not parsed. */
type JsonText = string;

export interface VersionKey {
  subject: string;
  version: number;
}

export interface Reference extends VersionKey {
  name: string;
}

export interface SubjectRow extends VersionKey {
  format: Format;
  state: State;
  versionName?: string;
  id: number;
  versions: number;
  updated?: number;
  deleted?: boolean;
  match?: { in: "name" | "field" | "type" | "doc"; text: string };
}

export interface Version extends VersionKey {
  id: number;
  guid: string;
  format: Format;
  name?: string;
  comment?: string;
  state: State;
  ownState?: State;
  message?: string;
  author?: string;
  time?: number;
  deleted?: boolean;
}

export interface FullVersion extends Version {
  schema: string;
  references?: Reference[];
  referencedBy?: VersionKey[];
  metadata?: JsonText;
  ruleSet?: JsonText;
}

export interface Subject {
  subject: string;
  state: State;
  message?: string;
  compatibility: Level;
  ownCompatibility?: boolean;
  mode: string;
  permissions: ("read" | "alter" | "delete" | "configure")[];
  /** Newest first. */
  versions: Version[];
  next?: number;
}

export interface Content {
  schema: string;
  schemaType: Format;
  references: Reference[];
}

export interface Field {
  name?: string;
  type: string;
  number?: number;
  required?: boolean;
  doc?: string;
  default?: JsonText;
  aliases?: string[];
  symbols?: string[];
  properties?: Record<string, string>;
  fields?: Field[];
  recursive?: boolean;
  truncated?: boolean;
}

export interface Change {
  kind: string;
  path?: string;
  message: string;
}

export interface Problem {
  kind: string;
  path?: string;
  message: string;
  direction?: "backward" | "forward";
  version?: number;
  fix?: string;
  example?: JsonText;
  exampleType?: string;
  outcome?: string;
  noExample?: "rule" | "not-found" | "skipped";
}

export interface Check {
  valid?: boolean;
  error?: { message: string; line?: number; column?: number };
  compatible?: boolean;
  level?: Level;
  problems?: Problem[];
  corrected?: string;
  comparedWith?: number;
  changes?: Change[];
  existing?: { version: number; id: number };
  tree?: Field;
}

export interface AuditEntry {
  sequence: number;
  time: number;
  principal: string;
  address?: string;
  action: string;
  subject?: string;
  version?: number;
  id?: number;
  target?: string;
  message?: string;
  old?: string;
  new?: string;
}

export interface Session {
  signIn?: boolean;
  name?: string;
  administrator?: boolean;
  method?: "password" | "certificate" | "token" | "session";
}

export interface Info {
  version: string;
  store: "sqlite" | "kafka";
  id: string;
  signIn?: boolean;
  tls?: boolean;
  writable?: boolean;
  kafka?: { bootstrap: string; securityProtocol: string; topic?: string };
  counts?: { subjects?: number; versions?: number; schemas?: number };
  nodes: {
    url: string;
    role: "primary" | "follower" | "single" | "unreachable";
    self?: boolean;
    ready?: boolean;
    lag?: number;
    version?: string;
  }[];
}

export interface Certificates {
  pem: string;
  fingerprint: string;
  truststorePassword: string;
}

/** What a client needs to know in order to connect. */
export interface Endpoints {
  info: Info;
  certificates?: Certificates;
}

export interface Rule {
  principal: string;
  host: string;
  resourceType: string;
  name: string;
  pattern: string;
  operation: string;
  permission: string;
}

export type AuthType = "scram-sha-512" | "tls";

export interface User {
  name: string;
  authType: AuthType;
  created?: number;
  administrator?: boolean;
  onBroker?: boolean;
  rules?: Rule[];
}

export interface NewUser {
  name: string;
  authType: AuthType;
  administrator: boolean;
  consumer: boolean;
  producer: boolean;
  schemaTopicCreate: boolean;
  topics: string[];
  topicPrefixes: string[];
  groups: string[];
  groupPrefixes: string[];
  transactionalIds: string[];
  transactionalIdPrefixes: string[];
  registryOnly: boolean;
}

/** What became of a change on the broker. */
export interface KafkaOutcome {
  state: "none" | "done" | "manual";
  note?: string;
  commands?: string[];
}

export interface Credentials extends User {
  password?: string;
  certificate?: string;
  privateKey?: string;
  caCertificate?: string;
  kafka: KafkaOutcome;
}

export interface TopicSchemas {
  keySchema?: VersionKey & { format: Format };
  valueSchema?: VersionKey & { format: Format };
}

export interface TopicRow extends TopicSchemas {
  name: string;
  partitions: number;
  replicas: number;
  internal?: boolean;
}

export interface Topic extends TopicSchemas {
  name: string;
  replicas: number;
  partitions: { partition: number; start: number; end: number }[];
}

export interface Data {
  size?: number;
  bytes?: string;
  truncated?: boolean;
  encoding: Format | "text" | "binary";
  text?: string;
  schema?: Partial<VersionKey> & { id: number };
  error?: string;
}

export interface Message {
  partition: number;
  offset: number;
  time?: number;
  headers?: { name: string; value: Data | null }[];
  key: Data | null;
  value: Data | null;
}
