// Shown in place of any page, so that the address is still there afterwards.
import { useState } from "preact/hooks";
import { getSession, signIn } from "../api/calls";
import { Button } from "../components/button";
import { Form, TextField } from "../components/form";
import { Card, useTitle } from "../components/layout";
import { Refusal } from "../components/states";
import { useAction } from "../load";
import { Brand } from "../shell";
import { basicAuthorization } from "../text/bytes";

export function SignInPage({ onSignedIn }: { onSignedIn(): void }) {
  useTitle("Sign in");
  const [name, setName] = useState("");
  const [secret, setSecret] = useState("");
  const [withToken, setWithToken] = useState(false);
  const submit = useAction(async () => {
    await signIn(withToken ? `Bearer ${secret.trim()}` : basicAuthorization(name.trim(), secret));
    if (!(await getSession()).name) throw new Error("Allow cookies for this site, then try again.");
    onSignedIn();
  });
  const switchMethod = () => {
    setSecret("");
    setWithToken(!withToken);
  };
  return (
    <main class="sign-in">
      <Brand />
      <Card>
        <Form onSubmit={submit.run}>
          <h1>Sign in</h1>
          {!withToken && (
            <TextField
              label="User name"
              autocomplete="username"
              required
              value={name}
              onChange={setName}
            />
          )}
          <TextField
            label={withToken ? "Access token" : "Password"}
            autocomplete={withToken ? "off" : "current-password"}
            secret
            required
            value={secret}
            onChange={setSecret}
          />
          <Refusal error={submit.error} />
          <Button submit look="primary" busy={submit.busy}>
            Sign in
          </Button>
          <Button look="quiet" onClick={switchMethod}>
            {withToken ? "Use a password" : "Use an access token"}
          </Button>
        </Form>
      </Card>
      <small>
        First time here? The user is <code>admin</code>, and its password is in the file{" "}
        <code>admin-password</code> in Tenet's data folder.
      </small>
    </main>
  );
}
