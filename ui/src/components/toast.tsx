// A short confirmation in a corner, which screen readers also announce.
import { useEffect, useState } from "preact/hooks";
import { Icon } from "./icon";

let show: (text: string) => void = () => {};

export function toast(text: string) {
  show(text);
}

export function Toasts() {
  const [message, setMessage] = useState<{ text: string }>();
  show = (text) => setMessage({ text });
  useEffect(() => {
    const timer = setTimeout(() => setMessage(undefined), 5000);
    return () => clearTimeout(timer);
  }, [message]);
  return (
    <div class="toasts" role="status">
      {message && (
        <p class="toast">
          <Icon name="info" />
          {message.text}
        </p>
      )}
    </div>
  );
}
