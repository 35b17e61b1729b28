import type { ComponentChildren } from "preact";
import { Card, Snippet } from "../components/layout";
import { Empty } from "../components/states";
import { useSession } from "../session";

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
