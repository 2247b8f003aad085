// Asking the user for a line of text, and menus.
import { type ReactNode, useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import { create } from "zustand";

interface Question {
  title: string;
  label: string;
  /** Shown in the empty field. */
  hint: string;
}

const useQuestion = create<{ open?: Question & { answer: (text: string | undefined) => void } }>(() => ({}));

/** Gives nothing if the user cancels. */
export function ask(question: Question): Promise<string | undefined> {
  return new Promise((answer) => useQuestion.setState({ open: { ...question, answer } }));
}

export function Modal({
  label,
  onClose,
  children,
}: {
  label: string;
  onClose: () => void;
  children: ReactNode;
}): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => void (opener instanceof HTMLElement && opener.focus());
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-label={label}
      onClose={onClose}
      onPointerDown={({ target }) => target === dialog.current && onClose()}
    >
      {children}
    </dialog>
  );
}

export function QuestionDialog(): ReactNode {
  const { open } = useQuestion();
  const input = useRef<HTMLInputElement>(null);
  if (!open) return null;
  const close = (text?: string): void => {
    useQuestion.setState({ open: undefined });
    open.answer(text);
  };
  return (
    <Modal label={open.title} onClose={close}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          close(input.current?.value.trim());
        }}
      >
        <h2>{open.title}</h2>
        <label className="field">
          <span>{open.label}</span>
          <input ref={input} placeholder={open.hint} spellCheck={false} />
        </label>
        <div className="buttons end">
          <button type="button" onClick={() => close()}>
            Cancel
          </button>
          <button className="primary">OK</button>
        </div>
      </form>
    </Modal>
  );
}

export interface MenuItem {
  title: string;
  run: () => void;
}

export function Menu({ title, items, className }: { title: string; items: MenuItem[]; className?: string }): ReactNode {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const [isOpen, setIsOpen] = useState(false);
  const position = (): void => {
    const box = button.current?.getBoundingClientRect();
    if (!box || !list.current) return;
    const { offsetWidth, offsetHeight, style } = list.current;
    style.left = `${Math.max(4, Math.min(box.left, innerWidth - offsetWidth - 4))}px`;
    style.top = `${Math.max(4, Math.min(box.bottom + 2, innerHeight - offsetHeight - 4))}px`;
    list.current.querySelector("button")?.focus();
  };
  useLayoutEffect(() => void (isOpen && position()), [isOpen]);
  return (
    items.length > 0 && (
      <>
        <button ref={button} className={className} popoverTarget={id} aria-haspopup="menu">
          {title} <span aria-hidden>▾</span>
        </button>
        <div
          ref={list}
          id={id}
          popover="auto"
          role="menu"
          className="menu"
          onToggle={({ newState }) => setIsOpen(newState === "open")}
          onKeyDown={(event) => {
            const next = {
              ArrowDown: document.activeElement?.nextElementSibling,
              ArrowUp: document.activeElement?.previousElementSibling,
            }[event.key];
            if (next instanceof HTMLElement) next.focus();
            if (event.key.startsWith("Arrow")) event.preventDefault();
            event.stopPropagation();
          }}
        >
          {isOpen &&
            items.map(({ title: itemTitle, run }) => (
              <button
                key={itemTitle}
                role="menuitem"
                onClick={() => {
                  list.current?.hidePopover();
                  run();
                }}
              >
                {itemTitle}
              </button>
            ))}
        </div>
      </>
    )
  );
}

export function Tabs<Name extends string>({
  names,
  chosen,
  onChoose,
}: {
  names: [Name, string][];
  chosen: Name;
  onChoose: (name: Name) => void;
}): ReactNode {
  return (
    <div className="tabs" role="tablist">
      {names.map(([name, title]) => (
        <button key={name} role="tab" aria-selected={name === chosen} onClick={() => onChoose(name)}>
          {title}
        </button>
      ))}
    </div>
  );
}
