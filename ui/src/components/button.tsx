import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Icon, type IconName } from "./icon";
import { toast } from "./toast";

interface ButtonProps {
  children?: ComponentChildren;
  icon?: IconName;
  /** The name of a button that shows only its icon. */
  label?: string;
  look?: "primary" | "danger" | "quiet";
  small?: boolean;
  /** Makes it a link. */
  href?: string;
  submit?: boolean;
  disabled?: boolean;
  busy?: boolean;
  onClick?: () => void;
}

export function Button({ children, icon, label, look, small, href, ...action }: ButtonProps) {
  const shared = {
    class: ["button", look, small && "small", !children && "square"].filter(Boolean).join(" "),
    "aria-label": label,
    title: children ? undefined : label,
  };
  const content = (
    <>
      {action.busy ? <span class="spinner" /> : icon && <Icon name={icon} />}
      {children}
    </>
  );
  return href ? (
    <a {...shared} href={href}>
      {content}
    </a>
  ) : (
    <button
      {...shared}
      type={action.submit ? "submit" : "button"}
      disabled={action.disabled}
      aria-busy={action.busy}
      onClick={action.onClick}
    >
      {content}
    </button>
  );
}

/** Opens and closes what lies under a row. */
export function Twisty(props: {
  label: string;
  open: boolean;
  disabled?: boolean;
  onClick(): void;
}) {
  const { label, open, ...action } = props;
  return (
    <button type="button" class="twisty" aria-expanded={open} aria-label={label} {...action}>
      <Icon name="right" />
    </button>
  );
}

// Pages served over plain HTTP beyond loopback have no navigator.clipboard, but may do this.
function copy(text: string): boolean {
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("copy", fill, true);
  const copied = document.execCommand("copy");
  removeEventListener("copy", fill, true);
  return copied;
}

export function CopyButton({ text, what }: { text: string; what: string }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <Button
      look="quiet"
      small
      icon={copied ? "check" : "copy"}
      label={copied ? "Copied" : `Copy ${what}`}
      onClick={() => (copy(text) ? setCopied(true) : toast("The browser did not allow copying"))}
    />
  );
}
