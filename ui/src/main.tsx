import { render } from "preact";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import { CredentialsPage } from "./access/credentials";
import { RulesPage } from "./access/rules";
import { SignInPage } from "./access/sign-in";
import { UserPage, UsersPage } from "./access/users";
import { AddSchemaPage, AddVersionPage } from "./add/page";
import { getSession } from "./api/calls";
import { SIGNED_OUT } from "./api/request";
import { Button } from "./components/button";
import { Page } from "./components/layout";
import { Await, Empty, Failure } from "./components/states";
import { Toasts } from "./components/toast";
import { ConnectPage } from "./connect/page";
import { refresh, useLoad } from "./load";
import { AuditPage } from "./pages/audit";
import { ClusterPage } from "./pages/cluster";
import { href, segments, useRouter } from "./router";
import { SchemaListPage } from "./schema/list";
import { SchemaPage } from "./schema/page";
import { SessionContext } from "./session";
import { Shell } from "./shell";
import { applyTheme } from "./theme";
import { TopicListPage } from "./topics/list";
import { TopicPage } from "./topics/page";

function pageAt([page = "schemas", name, part]: string[]) {
  if (page === "schemas" && !name) return <SchemaListPage />;
  if (page === "schemas" && name && part === "add") return <AddVersionPage subject={name} />;
  if (page === "schemas" && name) return <SchemaPage subject={name} />;
  if (page === "add") return <AddSchemaPage />;
  if (page === "topics") return name ? <TopicPage name={name} tab={part} /> : <TopicListPage />;
  if (page === "connect") return name === "credentials" ? <CredentialsPage /> : <ConnectPage />;
  if (page === "users") return name ? <UserPage name={name} /> : <UsersPage />;
  if (page === "rules") return <RulesPage />;
  if (page === "audit") return <AuditPage />;
  if (page === "cluster") return <ClusterPage />;
  return (
    <Page title="Not found">
      <Empty
        icon="search"
        title="No page has this address"
        actions={<Button href={href(["schemas"])}>Go to the schemas</Button>}
      />
    </Page>
  );
}

/** A page that fails to draw leaves the navigation standing. */
function Guarded({ path }: { path: string[] }) {
  const [error, reset] = useErrorBoundary((caught) => console.error(caught));
  return error ? <Failure error={error} onRetry={reset} /> : pageAt(path);
}

// Kept, so that a moment's outage does not take down the page and what was typed into it.
let lastSession: ReturnType<typeof getSession> | undefined;

function loadSession() {
  const earlier = lastSession;
  lastSession = getSession().catch((error) => earlier ?? Promise.reject(error));
  return lastSession;
}

function App() {
  useRouter();
  const [refusals, setRefusals] = useState(0);
  const session = useLoad(loadSession, [refusals], { keep: true });
  useEffect(() => addEventListener(SIGNED_OUT, () => setRefusals((count) => count + 1)), []);
  const path = segments();
  return (
    <Await on={session}>
      {(known) => (
        <SessionContext.Provider value={known}>
          {known.name ? (
            <Shell page={path[0] ?? "schemas"}>
              <Guarded key={JSON.stringify(path.slice(0, 2))} path={path} />
            </Shell>
          ) : (
            <SignInPage onSignedIn={refresh} />
          )}
          <Toasts />
        </SessionContext.Provider>
      )}
    </Await>
  );
}

applyTheme();
render(<App />, document.body);
