// A new password or key, which is shown this once.
import type { Credentials, Endpoints } from "../api/types";
import { Button } from "../components/button";
import { Card, Copyable, Facts } from "../components/layout";
import { Notice } from "../components/states";
import { ClientSettings } from "../connect/settings";
import { download } from "../files";
import { href } from "../router";
import { basicAuthorization } from "../text/bytes";
import { BrokerNote } from "./broker-note";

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
