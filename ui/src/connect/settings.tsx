// The settings of each kind of client, filled in for this registry.
import { getEndpoints } from "../api/calls";
import type { Credentials, Endpoints, Version } from "../api/types";
import { Choices } from "../components/form";
import { Snippet } from "../components/layout";
import { Await } from "../components/states";
import { useLoad } from "../load";
import { parameter, setParameters } from "../router";
import { CLIENTS, inContext } from "./snippets";

type Client = keyof typeof CLIENTS;

interface SettingsProps {
  version?: Version;
  credentials?: Credentials;
}

export function ClientSettings({
  info,
  certificates,
  version,
  credentials,
}: Endpoints & SettingsProps) {
  const clients = Object.keys(CLIENTS) as Client[];
  const client = clients.find((name) => name === parameter("client")) ?? "java";
  const user = { name: credentials?.name ?? "USER", password: credentials?.password ?? "PASSWORD" };
  const certificateOf = credentials?.certificate && credentials.name;
  const connection = inContext({
    // The address that reached the registry; the server may not know its own behind a proxy.
    url: location.origin,
    kafka: info.kafka,
    user: info.signIn && !certificateOf ? user : undefined,
    certificateOf,
    truststorePassword: certificates?.truststorePassword,
    version,
  });
  return (
    <>
      <Choices
        look="segments"
        label="Client"
        value={client}
        onChange={(client) => setParameters({ client })}
        options={clients.map((value) => ({ value, title: CLIENTS[value].title }))}
      />
      <Snippet text={CLIENTS[client].write(connection)} what="settings" />
    </>
  );
}

export function VersionSettings({ version }: { version: Version }) {
  const endpoints = useLoad(getEndpoints, []);
  return (
    <div class="stack padded">
      <p class="muted">
        With these settings a producer writes with this version and registers nothing. Consumers
        need no version: each record names its own.
      </p>
      <Await on={endpoints}>{(loaded) => <ClientSettings {...loaded} version={version} />}</Await>
    </div>
  );
}
