import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { refresh, useAction } from "../load";
import { Button } from "./button";
import { Form } from "./form";
import { Refusal } from "./states";

interface DialogProps {
  title: string;
  children: ComponentChildren;
  confirm: string;
  danger?: boolean;
  /** Leaves the page as it is afterwards. */
  stay?: boolean;
  /** Once it succeeds, the dialog closes and the page refreshes. A failure is shown in place. */
  onConfirm: () => Promise<unknown>;
  onClose: () => void;
}

/** Open for as long as it is drawn. */
export function Dialog(props: DialogProps) {
  const { title, children, confirm, danger, stay, onConfirm, onClose } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const action = useAction(async () => {
    await onConfirm();
    dialog.current?.close();
    if (!stay) refresh();
  });
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <Form onSubmit={action.run}>
        <h2 id={titleId}>{title}</h2>
        {children}
        <Refusal error={action.error} />
        <div class="row end">
          <Button onClick={() => dialog.current?.close()}>Cancel</Button>
          <Button submit look={danger ? "danger" : "primary"} busy={action.busy}>
            {confirm}
          </Button>
        </div>
      </Form>
    </dialog>
  );
}
