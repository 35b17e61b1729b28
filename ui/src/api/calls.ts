// One function for each route that the UI uses.
import type { Page } from "../load";
import type { Parameters } from "../router";
import { type Options, request, SESSION, unless } from "./request";
import type * as Api from "./types";

const NOT_CONFIGURED = 42290;
export const CERTIFICATE_FILES = "/tenet/v1/certs";

const own = <T>(method: string, path: string, options?: Options) =>
  request<T>(method, `/tenet/v1${path}`, options);

// A browser resolves the segments "." and "..", so those subjects go by their qualified names.
const segment = (name: string) => encodeURIComponent(/^\.\.?$/.test(name) ? `:.:${name}` : name);

function pathOf(subject: string, version?: number): string {
  return `/subjects/${segment(subject)}${version ? `/versions/${version}` : ""}`;
}

/** A reply that has its list in `member`, and a `next` if there is more. */
async function page<Item, Cursor>(path: string, member: string, options: Options) {
  const reply = await own<Record<string, unknown>>("GET", path, options);
  const next = reply.more === false ? undefined : reply.next;
  return { items: reply[member] ?? [], next } as Page<Item, Cursor>;
}

// Schemas

export const listSubjects = (query: Parameters, signal?: AbortSignal) =>
  page<Api.SubjectRow, string>("/subjects", "subjects", { query, signal });

export const listContexts = () => request<string[]>("GET", "/contexts");

/** With its removed versions. */
export const getSubject = (subject: string, query: Parameters = {}) =>
  own<Api.Subject>("GET", pathOf(subject), { query: { deleted: true, ...query } });

export const getVersion = ({ subject, version }: Api.VersionKey, signal?: AbortSignal) =>
  own<Api.FullVersion>("GET", pathOf(subject, version), {
    signal,
    verbatim: ["metadata", "ruleSet"],
  });

export const getFields = ({ subject, version }: Api.VersionKey) =>
  own<{ tree: Api.Field }>("GET", `${pathOf(subject, version)}/fields`, { verbatim: ["default"] });

export const getChanges = (subject: string, from: number, to: number) =>
  own<{ changes?: Api.Change[] }>("GET", `${pathOf(subject)}/diff`, { query: { from, to } });

export const check = (subject: string, body: Api.Content, signal: AbortSignal) =>
  own<Api.Check>("POST", `${pathOf(subject)}/check`, {
    body,
    signal,
    verbatim: ["default", "example"],
  });

export const addVersion = (
  subject: string,
  body: Api.Content & { versionName?: string; comment?: string },
  force = false,
) => own<Api.Version>("POST", `${pathOf(subject)}/versions`, { body, query: { force } });

/** Changes a version, or with none the whole subject. */
export const annotate = (
  subject: string,
  version: number | undefined,
  body: { name?: string; comment?: string; state?: Api.State; message?: string },
) => own("PUT", pathOf(subject, version), { body });

export const remove = (subject: string, version: number | undefined, permanent: boolean) =>
  own("DELETE", pathOf(subject, version), { query: { permanent } });

export const restore = (subject: string, version: number | undefined, force: boolean) =>
  own("POST", `${pathOf(subject, version)}/restore`, { body: {}, query: { force } });

// Compatibility

export const getDefaultLevel = () => request<{ compatibilityLevel: Api.Level }>("GET", "/config");

/** With no subject, the registry's default. */
export const setLevel = (subject: string | undefined, compatibility: Api.Level) =>
  request("PUT", subject ? `/config/${segment(subject)}` : "/config", { body: { compatibility } });

/** Deleting a config would drop the subject's other settings too; a null clears just the one. */
export const inheritLevel = (subject: string) =>
  request("PUT", `/config/${segment(subject)}`, { body: { compatibility: null } });

// Topics

export const listTopics = (query: Parameters, signal?: AbortSignal) =>
  page<Api.TopicRow, string>("/topics", "topics", { query, signal });

export const getTopic = (topic: string) => own<Api.Topic>("GET", `/topics/${segment(topic)}`);

export const listMessages = (topic: string, query: Parameters, signal?: AbortSignal) =>
  own<{ messages?: Api.Message[]; next?: string; incomplete?: boolean }>(
    "GET",
    `/topics/${segment(topic)}/messages`,
    { query, signal },
  );

// The registry itself

export const getInfo = () => own<Api.Info>("GET", "/info");

export async function getEndpoints(): Promise<Api.Endpoints> {
  const info = await getInfo();
  if (!info.tls) return { info };
  const certificates = await unless([NOT_CONFIGURED], own<Api.Certificates>("GET", "/certs"));
  return { info, certificates };
}

export const listAudit = (query: Parameters, signal?: AbortSignal) =>
  page<Api.AuditEntry, number>("/audit", "entries", {
    query: { order: "newest", ...query },
    signal,
  });

// Access

export const getSession = () => request<Api.Session>("GET", SESSION);

export const signIn = (authorization: string) =>
  request<Api.Session>("POST", SESSION, { body: {}, authorization });

export const signOut = () => request("DELETE", SESSION);

export const listUsers = () => own<{ users?: Api.User[] }>("GET", "/users");

export const getUser = (name: string) => own<Api.User>("GET", `/users/${segment(name)}`);

export const previewUser = (body: Api.NewUser, signal: AbortSignal) =>
  own<Api.User>("POST", "/users", { body, signal, query: { dryRun: true } });

export const createUser = (body: Api.NewUser) => own<Api.Credentials>("POST", "/users", { body });

export const rotateUser = (name: string) =>
  own<Api.Credentials>("POST", `/users/${segment(name)}/rotate`, { body: {} });

export const removeUser = (name: string) =>
  own<{ kafka: Api.KafkaOutcome }>("DELETE", `/users/${segment(name)}`);

export const listRules = () => own<{ rules?: Api.Rule[] }>("GET", "/acls");

export const addRule = (rule: Api.Rule) =>
  own<{ kafka: Api.KafkaOutcome }>("POST", "/acls", { body: { rules: [rule] } });

export const removeRule = (rule: Api.Rule) =>
  own<{ kafka: Api.KafkaOutcome }>("POST", "/acls/remove", { body: { rules: [rule] } });
