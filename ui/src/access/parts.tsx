// What the pages of users, rules and credentials have in common.
import type { ComponentChildren } from "preact";
import type { Credentials, KafkaOutcome } from "../api/types";
import { Button } from "../components/button";
import { Card, Copyable, Facts, Snippet } from "../components/layout";
import { Empty, Notice } from "../components/states";
import { ClientSettings, type Endpoints } from "../pages/connect";
import { href } from "../router";
import { useSession } from "../session";
import { basicAuthorization, download } from "../text/bytes";

/** Its children, if there are users to manage and this one may. */
export function ForAdministrators({ children }: { children: ComponentChildren }) {
  const { signIn, administrator } = useSession();
  if (signIn && administrator) return <>{children}</>;
  return (
    <Card flush>
      {signIn ? (
        <Empty icon="ban" title="For administrators">
          Managing users and rules needs the permission Alter on the cluster.
        </Empty>
      ) : (
        <Empty
          icon="key"
          title="Sign-in is off"
          actions={<Snippet what="command" text="tenet serve --auth --tls" />}
        >
          Whoever can connect may do anything. Turn sign-in on to give each person and application a
          user, with rules for what it may do.
        </Empty>
      )}
    </Card>
  );
}

export function BrokerNote({ outcome }: { outcome?: KafkaOutcome }) {
  if (!outcome?.note) return null;
  const tone = ({ none: "info", done: "good", manual: "warning" } as const)[outcome.state];
  return (
    <>
      <Notice tone={tone}>{outcome.note}</Notice>
      {outcome.commands?.length ? (
        <Snippet what="commands" text={outcome.commands.join("\n")} />
      ) : null}
    </>
  );
}

export function Secrets({
  credentials,
  endpoints,
}: {
  credentials: Credentials;
  endpoints?: Endpoints;
}) {
  const { name, password, certificate, privateKey, caCertificate } = credentials;
  const files = [
    [`${name}.pem`, certificate],
    [`${name}.key`, privateKey],
    [`${name}.keystore.pem`, privateKey && privateKey + certificate],
    ["ca.pem", caCertificate],
  ] as const;
  return (
    <>
      <Card title={`Credentials for ${name}`}>
        <Notice tone="warning" title={`Save the ${password ? "password" : "key"} now`}>
          Tenet does not keep it, so it cannot be shown again.
        </Notice>
        {password ? (
          <Facts
            of={[
              ["User name", <Copyable key="name" text={name} what="user name" />],
              ["Password", <Copyable key="password" text={password} what="password" />],
              [
                "Authorization header",
                <Copyable key="header" text={basicAuthorization(name, password)} what="header" />,
              ],
            ]}
          />
        ) : (
          <div class="row">
            {files.map(
              ([file, text]) =>
                text && (
                  <Button key={file} icon="download" onClick={() => download(file, text)}>
                    {file}
                  </Button>
                ),
            )}
          </div>
        )}
        <BrokerNote outcome={credentials.kafka} />
        <div>
          <Button href={href(["users"])}>I have saved it</Button>
        </div>
      </Card>
      {endpoints && (
        <Card title="Client settings">
          <ClientSettings {...endpoints} credentials={credentials} />
        </Card>
      )}
    </>
  );
}
