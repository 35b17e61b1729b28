// What a view shows while it waits, when it has nothing, and when it fails.
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { ApiError } from "../api/request";
import { type Action, type Loaded, refresh } from "../load";
import { Button } from "./button";
import { Icon, type IconName } from "./icon";

export function Loading() {
  return (
    <div class="skeleton" role="progressbar" aria-label="Loading">
      <i />
      <i />
      <i />
      <i />
    </div>
  );
}

interface EmptyProps {
  icon: IconName;
  title: string;
  children?: ComponentChildren;
  actions?: ComponentChildren;
}

export function Empty({ icon, title, children, actions }: EmptyProps) {
  return (
    <div class="empty">
      <span class="emblem">
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {actions && <div class="row">{actions}</div>}
    </div>
  );
}

export function Failure({ error, onRetry = refresh }: { error: Error; onRetry?(): void }) {
  const status = error instanceof ApiError ? error.status : 0;
  const title =
    status === 404 ? "Not found" : status === 403 ? "You may not see this" : "This did not load";
  return (
    <div role="alert">
      <Empty
        icon={status === 404 ? "search" : status === 403 ? "ban" : "alert"}
        title={title}
        actions={
          <Button icon="refresh" onClick={onRetry}>
            Try again
          </Button>
        }
      >
        {error.message}
      </Empty>
    </div>
  );
}

export function Await<T>({
  on,
  children,
}: {
  on: Loaded<T>;
  children(data: T): ComponentChildren;
}) {
  if (on.error) return <Failure error={on.error} />;
  return on.data === undefined ? <Loading /> : children(on.data);
}

const NOTICE_ICONS = { info: "info", good: "passed", warning: "alert", bad: "failed" } as const;

interface NoticeProps {
  tone: keyof typeof NOTICE_ICONS;
  title?: string;
  children?: ComponentChildren;
  /** A button, for what to do about it. */
  action?: ComponentChildren;
}

export function Notice({ tone, title, children, action }: NoticeProps) {
  return (
    <div class={`notice ${tone}`}>
      <Icon name={NOTICE_ICONS[tone]} />
      <div class="grow">
        {title && <strong>{title}</strong>}
        {children && <div>{children}</div>}
        {action && <div class="notice-action">{action}</div>}
      </div>
    </div>
  );
}

/** Why an action failed, if it did. */
export function Refusal({ error }: { error?: Error }) {
  if (!error) return null;
  return (
    <div role="alert">
      <Notice tone="bad">{error.message}</Notice>
    </div>
  );
}

/** The foot of a paged list. With `auto`, it presses itself on coming into view. */
export function More({ action, auto }: { action?: Action<[]>; auto?: boolean }) {
  const foot = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!auto || !action || action.busy || action.error || !foot.current) return;
    const observer = new IntersectionObserver(([entry]) => entry?.isIntersecting && action.run());
    observer.observe(foot.current);
    return () => observer.disconnect();
  }, [auto, action]);
  if (!action) return null;
  return (
    <div class="more" ref={foot}>
      <Refusal error={action.error} />
      <Button busy={action.busy} onClick={action.run}>
        Show more
      </Button>
    </div>
  );
}
