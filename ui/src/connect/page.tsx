// What an application needs in order to reach this registry and its Kafka.
import { CERTIFICATE_FILES, getEndpoints } from "../api/calls";
import type { Certificates, Endpoints } from "../api/types";
import { Button } from "../components/button";
import { Icon } from "../components/icon";
import { Card, Copyable, Facts, Page } from "../components/layout";
import { Await } from "../components/states";
import { useLoad } from "../load";
import { href } from "../router";
import { useSession } from "../session";
import { ClientSettings } from "./settings";

function CertificateFiles({ certificates }: { certificates: Certificates }) {
  const file = (name: string, text: string) => (
    <a class="button" href={`${CERTIFICATE_FILES}/${name}`} download={name}>
      <Icon name="download" />
      {text}
    </a>
  );
  return (
    <>
      <div class="row">
        {file("ca.pem", "PEM certificate")}
        {file("truststore.p12", "PKCS12 truststore")}
      </div>
      <Facts
        of={[
          [
            "Store password",
            <Copyable
              key="password"
              text={certificates.truststorePassword}
              what="truststore password"
            />,
          ],
          ["SHA-256", <code key="fingerprint">{certificates.fingerprint}</code>],
        ]}
      />
    </>
  );
}

function Overview({ info, certificates }: Endpoints) {
  const { administrator } = useSession();
  const nodes = info.nodes.length > 1 && info.nodes.map((node) => node.url).join(",");
  return (
    <>
      <Card title="Addresses">
        <Facts
          of={[
            ["Registry URL", <Copyable key="url" text={location.origin} what="registry URL" />],
            ["Every node", nodes && <Copyable text={nodes} what="node URLs" />],
            [
              "Kafka bootstrap",
              info.kafka ? (
                <Copyable text={info.kafka.bootstrap} what="bootstrap address" />
              ) : (
                <span class="muted">
                  No Kafka cluster is attached. Use your own broker's address.
                </span>
              ),
            ],
            ["Kafka protocol", info.kafka?.securityProtocol.toUpperCase()],
          ]}
        />
      </Card>
      <div class="columns">
        <Card title="Credentials">
          <p class="muted">
            {!info.signIn
              ? "Sign-in is off, so applications need none. Start Tenet with --auth to require it."
              : administrator
                ? "Give each application a user of its own, allowed only what it needs."
                : "Ask an administrator for a user for your application."}
          </p>
          {info.signIn && administrator && (
            <div>
              <Button look="primary" icon="key" href={href(["connect", "credentials"])}>
                Generate credentials
              </Button>
            </div>
          )}
        </Card>
        <Card title="Certificate">
          {certificates ? (
            <CertificateFiles certificates={certificates} />
          ) : (
            <p class="muted">
              {info.tls
                ? "This registry's certificate comes from an authority that Tenet does not hold."
                : "Tenet is not using TLS, so there is none to install. Start it with --tls to turn that on."}
            </p>
          )}
        </Card>
      </div>
      <Card title="Client settings">
        <ClientSettings info={info} certificates={certificates} />
      </Card>
    </>
  );
}

export function ConnectPage() {
  const endpoints = useLoad(getEndpoints, []);
  return (
    <Page
      title="Connect"
      lead="Any client made for Confluent's Schema Registry works with Tenet as it is."
    >
      <Await on={endpoints}>{(loaded) => <Overview {...loaded} />}</Await>
    </Page>
  );
}
