// The frame around every page: navigation, theme and the signed-in user.
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { signOut } from "./api/calls";
import { Button } from "./components/button";
import { Icon, type IconName } from "./components/icon";
import { toast } from "./components/toast";
import { href } from "./router";
import { useSession } from "./session";
import { applyTheme, THEMES } from "./theme";

type Link = [page: string, text: string, icon: IconName];

const DATA_LINKS: Link[] = [
  ["schemas", "Schemas", "schemas"],
  ["topics", "Topics", "topics"],
  ["connect", "Connect", "connect"],
];
const ACCESS_LINKS: Link[] = [
  ["users", "Users", "users"],
  ["rules", "Rules", "shield"],
];
const STATUS_LINKS: Link[] = [
  ["audit", "Audit trail", "audit"],
  ["cluster", "Cluster", "cluster"],
];

export function Brand() {
  return (
    <span class="brand">
      <i />
      Tenet
    </span>
  );
}

function Account() {
  const session = useSession();
  const [theme, setTheme] = useState(() => applyTheme());
  // Loading the page anew leaves nothing of this user's in memory.
  const leave = () =>
    signOut().then(
      () => location.assign(href([])),
      (error) => toast(error.message),
    );
  return (
    <div class="account">
      <span class="grow clipped" title={session.name}>
        {session.signIn ? session.name : <span class="muted">Sign-in is off</span>}
      </span>
      <Button
        look="quiet"
        icon={THEMES[theme].icon}
        label={`Theme: ${theme}`}
        onClick={() => setTheme(applyTheme(THEMES[theme].next))}
      />
      {session.method === "session" && (
        <Button look="quiet" icon="leave" label="Sign out" onClick={leave} />
      )}
    </div>
  );
}

function focusSearch(event: KeyboardEvent) {
  const target = event.composedPath()[0] as HTMLElement;
  if (event.key !== "/" || target.isContentEditable || target.matches("input, select")) return;
  const search = document.querySelector<HTMLInputElement>("input[type=search]");
  if (search) event.preventDefault();
  search?.select();
}

export function Shell({ page, children }: { page: string; children: ComponentChildren }) {
  const { administrator } = useSession();
  const [open, setOpen] = useState(false);
  const main = useRef<HTMLElement>(null);
  const shown = useRef(location.pathname);
  useEffect(() => {
    addEventListener("keydown", focusSearch);
    return () => removeEventListener("keydown", focusSearch);
  }, []);
  useLayoutEffect(() => {
    if (shown.current === location.pathname) return;
    shown.current = location.pathname;
    setOpen(false);
    main.current?.focus({ preventScroll: true });
  });
  const current = page === "add" ? "schemas" : page;
  const links = (group: Link[]) =>
    group.map(([name, text, icon]) => (
      <a key={name} href={href([name])} aria-current={name === current ? "page" : undefined}>
        <Icon name={icon} />
        {text}
      </a>
    ));
  return (
    <div class="shell">
      <header class={open ? "side open" : "side"}>
        <button type="button" class="button skip" onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <div class="side-head">
          <a href={href([])}>
            <Brand />
          </a>
          <button
            type="button"
            class="button quiet square"
            aria-label="Menu"
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            <Icon name={open ? "close" : "menu"} />
          </button>
        </div>
        <nav aria-label="Main">
          {links(DATA_LINKS)}
          <span class="eyebrow">Manage</span>
          {links([...(administrator ? ACCESS_LINKS : []), ...STATUS_LINKS])}
        </nav>
        <Account />
      </header>
      <main ref={main} tabIndex={-1}>
        {children}
      </main>
    </div>
  );
}
